package parser

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

// tupleOf reads one item, or several as a tuple without parentheses.
func (p *parser) tupleOf(item rule) ast.Expr {
	start := p.pos
	first := item(p)
	if first == nil || !p.at(token.Comma) {
		return first
	}
	elts := p.commaList(first, item)
	return &ast.Tuple{Span: p.span(start), Elts: elts}
}

func (p *parser) expressions() ast.Expr     { return p.tupleOf((*parser).expression) }
func (p *parser) starExpressions() ast.Expr { return p.tupleOf((*parser).starExpression) }

// value reads the right side of an assignment.
func (p *parser) value() ast.Expr {
	if p.at(token.Yield) {
		return p.yield()
	}
	return p.starExpressions()
}

func (p *parser) yield() ast.Expr {
	start := p.pos
	p.pos++
	if value := p.after(token.From, (*parser).expression); value != nil {
		return &ast.YieldFrom{Span: p.span(start), Value: value}
	}
	value := p.optional((*parser).starExpressions)
	return &ast.Yield{Span: p.span(start), Value: value}
}

// starred reads a star and then its operand.
func (p *parser) starred(operand rule) ast.Expr {
	start := p.pos
	if value := p.after(token.Star, operand); value != nil {
		return &ast.Starred{Span: p.span(start), Value: value}
	}
	return nil
}

func (p *parser) starExpression() ast.Expr {
	if p.at(token.Star) {
		return p.starred((*parser).bitwiseOr)
	}
	return p.expression()
}

func (p *parser) starNamedExpression() ast.Expr {
	if p.at(token.Star) {
		return p.starred((*parser).bitwiseOr)
	}
	return p.namedExpression()
}

// unpacking reads *value in a call or a subscript, where any expression may follow.
func (p *parser) unpacking() ast.Expr {
	e := p.starred((*parser).expression)
	if p.diagnose {
		p.checkUnpacking(e)
	}
	return e
}

func (p *parser) namedExpression() ast.Expr {
	start := p.pos
	e := p.walrusOrExpression()
	if p.diagnose && e != nil {
		p.checkNamedExpression(start, e)
	}
	return e
}

func (p *parser) walrusOrExpression() ast.Expr {
	if !p.at(token.Name) || p.peekNext() != token.ColonEqual {
		return p.expression()
	}
	start := p.pos
	target := p.name(ast.Store)
	value := p.after(token.ColonEqual, (*parser).expression)
	if value == nil {
		return nil
	}
	p.since(8, "Assignment expressions are")
	return &ast.NamedExpr{Span: p.span(start), Target: target, Value: value}
}

func (p *parser) expression() ast.Expr {
	if p.at(token.Lambda) {
		return p.nested(2, (*parser).lambda)
	}
	start := p.pos
	body := p.disjunction()
	if body == nil {
		return nil
	}
	if p.diagnose {
		p.checkJuxtaposition(start, body)
	}
	end := p.pos
	test := p.after(token.If, (*parser).disjunction)
	if test == nil {
		return body
	}
	if p.accept(token.Else) {
		if orelse := p.nested(1, (*parser).expression); orelse != nil {
			return &ast.IfExp{Span: p.span(start), Test: test, Body: body, Orelse: orelse}
		}
	} else if p.diagnose && !p.at(token.Colon) {
		p.failRange(body, test, "expected 'else' after 'if' expression")
	}
	p.pos = end
	return body
}

func (p *parser) lambda() ast.Expr {
	start := p.pos
	p.pos++
	args := p.parameters(token.Colon)
	if args == nil {
		return nil
	}
	if p.diagnose && p.at(token.FStringMiddle) {
		p.failAt(p.span(start), "f-string: lambda expressions are not allowed without parentheses")
	}
	body := p.expression()
	if body == nil {
		return nil
	}
	return &ast.Lambda{Span: p.span(start), Args: args, Body: body}
}

func (p *parser) disjunction() ast.Expr {
	start := p.pos
	first := p.conjunction()
	if first == nil || !p.at(token.Or) {
		return first
	}
	return p.boolOp(start, first, token.Or, ast.Or, (*parser).conjunction)
}

func (p *parser) conjunction() ast.Expr {
	start := p.pos
	first := p.inversion()
	if first == nil || !p.at(token.And) {
		return first
	}
	return p.boolOp(start, first, token.And, ast.And, (*parser).inversion)
}

func (p *parser) boolOp(start int, first ast.Expr, k token.Kind, op ast.BoolOperator, operand rule) ast.Expr {
	base := len(p.exprs)
	for e := first; e != nil; e = p.after(k, operand) {
		p.exprs = append(p.exprs, e)
	}
	if values := p.popExprs(base); len(values) > 1 {
		return &ast.BoolOp{Span: p.span(start), Op: op, Values: values}
	}
	return first
}

func (p *parser) inversion() ast.Expr {
	if p.at(token.Not) {
		return p.unary(ast.Not, (*parser).inversion)
	}
	start := p.pos
	left := p.bitwiseOr()
	if left == nil {
		return nil
	}
	var ops []ast.CmpOperator
	var comparators []ast.Expr
	for {
		end := p.pos
		op, ok := p.comparisonOperator()
		var right ast.Expr
		if ok {
			right = p.bitwiseOr()
		}
		if right == nil {
			p.pos = end
			break
		}
		ops, comparators = append(ops, op), append(comparators, right)
	}
	if ops == nil {
		return left
	}
	return &ast.Compare{Span: p.span(start), Left: left, Ops: ops, Comparators: comparators}
}

func (p *parser) comparisonOperator() (ast.CmpOperator, bool) {
	k := p.peek()
	p.pos++
	switch k {
	case token.EqualEqual:
		return ast.Eq, true
	case token.NotEqual:
		diamond := p.text(p.previous()) == "<>"
		if p.opts.BarryAsFLUFL && !diamond {
			p.fail("with Barry as BDFL, use '<>' instead of '!='")
		}
		return ast.NotEq, diamond == p.opts.BarryAsFLUFL
	case token.Less:
		return ast.Lt, true
	case token.LessEqual:
		return ast.LtE, true
	case token.Greater:
		return ast.Gt, true
	case token.GreaterEqual:
		return ast.GtE, true
	case token.In:
		return ast.In, true
	case token.Not:
		return ast.NotIn, p.accept(token.In)
	case token.Is:
		if p.accept(token.Not) {
			return ast.IsNot, true
		}
		return ast.Is, true
	}
	return 0, false
}

// sumPrecedence is the precedence of + and -.
const sumPrecedence = 5

// binaryOperators gives the left-associative operators; precedence 0 marks other tokens.
var binaryOperators = [256]struct {
	op         ast.Operator
	precedence uint8
}{
	token.Bar:         {ast.BitOr, 1},
	token.Caret:       {ast.BitXor, 2},
	token.Amper:       {ast.BitAnd, 3},
	token.LShift:      {ast.LShift, 4},
	token.RShift:      {ast.RShift, 4},
	token.Plus:        {ast.Add, sumPrecedence},
	token.Minus:       {ast.Sub, sumPrecedence},
	token.Star:        {ast.Mult, 6},
	token.Slash:       {ast.Div, 6},
	token.DoubleSlash: {ast.FloorDiv, 6},
	token.Percent:     {ast.Modulo, 6},
	token.At:          {ast.MatMult, 6},
}

func (p *parser) bitwiseOr() ast.Expr { return p.binary(1) }

// binary reads operands joined by operators of at least the given precedence.
func (p *parser) binary(precedence uint8) ast.Expr {
	start := p.pos
	left := p.factor()
	for left != nil {
		b, end := binaryOperators[p.peek()], p.pos
		if b.precedence < precedence {
			break
		}
		p.pos++
		if p.diagnose && b.precedence >= sumPrecedence {
			p.checkNotAfterOperator()
		}
		right := p.binary(b.precedence + 1)
		if right == nil {
			p.pos = end
			break
		}
		if b.op == ast.MatMult {
			p.since(5, "The '@' operator is")
		}
		left = &ast.BinOp{Span: p.span(start), Left: left, Op: b.op, Right: right}
		if binaryOperators[p.peek()].precedence > b.precedence {
			break // That operator's operand has just failed; trying again would take exponential time.
		}
	}
	return left
}

func (p *parser) unary(op ast.UnaryOperator, operand rule) ast.Expr {
	start := p.pos
	p.pos++
	if p.diagnose && op != ast.Not {
		p.checkNotAfterOperator()
	}
	e := p.nested(1, operand)
	if e == nil {
		return nil
	}
	return &ast.UnaryOp{Span: p.span(start), Op: op, Operand: e}
}

func (p *parser) factor() ast.Expr {
	start := p.pos
	var base ast.Expr
	switch p.peek() {
	case token.Plus:
		return p.unary(ast.UAdd, (*parser).factor)
	case token.Minus:
		return p.unary(ast.USub, (*parser).factor)
	case token.Tilde:
		return p.unary(ast.Invert, (*parser).factor)
	case token.Await:
		if value := p.after(token.Await, (*parser).primary); value != nil {
			p.since(5, "Await expressions are")
			base = &ast.Await{Span: p.span(start), Value: value}
		}
	default:
		base = p.primary()
	}
	end := p.pos
	if base == nil || !p.accept(token.DoubleStar) {
		return base
	}
	exponent := p.nested(2, (*parser).factor)
	if exponent == nil {
		p.pos = end
		return base
	}
	return &ast.BinOp{Span: p.span(start), Left: base, Op: ast.Pow, Right: exponent}
}

// primary reads an atom with its attributes, calls and subscripts.
func (p *parser) primary() ast.Expr {
	start := p.pos
	e := p.atom()
	for e != nil {
		end := p.pos
		switch p.peek() {
		case token.Dot:
			if p.peekNext() != token.Name {
				return e
			}
			p.pos++
			attr := p.identifier()
			e = p.attributes.new(ast.Attribute{Span: p.span(start), Value: e, Attr: attr})
		case token.LParen:
			p.descend(bracketDepth)
			args, keywords, ok := p.arguments(true)
			p.depth -= bracketDepth
			if !ok {
				p.pos = end
				return e
			}
			e = p.calls.new(ast.Call{Span: p.span(start), Func: e, Args: args, Keywords: keywords})
		case token.LBracket:
			p.pos++
			slice := p.nested(bracketDepth, (*parser).slices)
			if slice == nil || !p.accept(token.RBracket) {
				p.pos = end
				return e
			}
			e = &ast.Subscript{Span: p.span(start), Value: e, Slice: slice}
		default:
			return e
		}
	}
	return nil
}

func (p *parser) slices() ast.Expr {
	e := p.tupleOf((*parser).slice)
	if _, ok := e.(*ast.Starred); ok {
		return &ast.Tuple{Span: e.Pos(), Elts: []ast.Expr{e}}
	}
	return e
}

func (p *parser) slice() ast.Expr {
	start := p.pos
	if p.at(token.Star) {
		return p.unpacking()
	}
	var lower ast.Expr
	if !p.at(token.Colon) {
		if lower = p.namedExpression(); lower == nil || p.toks[start+1].Kind == token.ColonEqual {
			return lower
		}
	}
	if !p.accept(token.Colon) {
		return lower
	}
	s := &ast.Slice{Lower: lower, Upper: p.optional((*parser).expression)}
	if p.accept(token.Colon) {
		s.Step = p.optional((*parser).expression)
	}
	s.Span = p.span(start)
	return s
}

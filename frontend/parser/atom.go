package parser

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/token"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

func (p *parser) atom() ast.Expr {
	switch p.peek() {
	case token.Name:
		return p.name(ast.Load)
	case token.Number:
		return p.literal(p.number(p.current()))
	case token.String, token.FStringStart:
		return p.strings()
	case token.True:
		return p.literal(true)
	case token.False:
		return p.literal(false)
	case token.None:
		return p.literal(constant.None{})
	case token.Ellipsis:
		return p.literal(constant.Ellipsis{})
	case token.LParen:
		return p.nested(bracketDepth, (*parser).parenthesized)
	case token.LBracket:
		return p.nested(bracketDepth, (*parser).list)
	case token.LBrace:
		return p.nested(bracketDepth, (*parser).dictOrSet)
	}
	return nil
}

// literal passes the current token, which stands for value.
func (p *parser) literal(value any) *ast.Constant {
	p.pos++
	return p.constants.new(ast.Constant{Span: p.previous().Span, Value: value})
}

// identifier reads a name in its normal form, or returns "" if none is there.
func (p *parser) identifier() string {
	if !p.accept(token.Name) {
		return ""
	}
	name := p.text(p.previous())
	if wtf8.IsASCII(name) {
		return name
	}
	return ucd.Normalize(ucd.NFKC, name)
}

// name reads the current token, a name.
func (p *parser) name(ctx ast.Context) *ast.Name {
	id := p.identifier()
	return p.names.new(ast.Name{Span: p.previous().Span, ID: id, Ctx: ctx})
}

// parenthesized reads a tuple, a generator expression or an expression in parentheses.
func (p *parser) parenthesized() ast.Expr {
	start := p.pos
	p.pos++
	var first ast.Expr
	switch p.peek() {
	case token.RParen:
		p.pos++
		return &ast.Tuple{Span: p.span(start)}
	case token.Yield:
		if e := p.yield(); p.accept(token.RParen) {
			return e
		}
		return nil
	case token.DoubleStar:
		if stars := p.current(); p.diagnose && p.after(token.DoubleStar, (*parser).expression) != nil && p.at(token.RParen) {
			p.failAt(stars, "cannot use double starred expression here")
		}
	default:
		first = p.firstElement()
	}
	if first == nil {
		return nil
	}
	if p.at(token.Comma) {
		if elts := p.commaList(first, (*parser).starNamedExpression); p.accept(token.RParen) {
			return &ast.Tuple{Span: p.span(start), Elts: elts}
		}
		return nil
	}
	if isStarred(first) {
		return nil
	}
	if p.accept(token.RParen) {
		return first
	}
	if generators := p.comprehensions(); generators != nil && p.accept(token.RParen) {
		return &ast.GeneratorExp{Span: p.span(start), Elt: first, Generators: generators}
	}
	return nil
}

func isStarred(e ast.Expr) bool {
	_, ok := e.(*ast.Starred)
	return ok
}

// firstElement reads the first element of a display or a comprehension.
func (p *parser) firstElement() ast.Expr {
	start := p.pos
	e := p.starNamedExpression()
	if p.diagnose && p.toks[start].Kind == token.Star && (e == nil || !p.at(token.Comma)) {
		p.checkStarredElement(start)
	}
	return e
}

// elements reads the rest of a list or a set through its closing bracket: more
// elements, or the clauses of a comprehension. Both results are nil on failure.
func (p *parser) elements(first ast.Expr, closer token.Kind) ([]ast.Expr, []*ast.Comprehension) {
	if first == nil {
		return nil, nil
	}
	if p.atComprehension() && !isStarred(first) {
		if generators := p.comprehensions(); generators != nil && p.accept(closer) {
			return nil, generators
		}
		return nil, nil
	}
	elts := p.commaList(first, (*parser).starNamedExpression)
	if p.accept(closer) {
		return elts, nil
	}
	if last := p.previous().Span; p.diagnose && p.comprehensions() != nil {
		if len(elts) > 1 {
			last = elts[len(elts)-1].Pos()
		}
		p.failRange(first, last, "did you forget parentheses around the comprehension target?")
	}
	return nil, nil
}

func (p *parser) list() ast.Expr {
	start := p.pos
	if p.pos++; p.accept(token.RBracket) {
		return &ast.List{Span: p.span(start)}
	}
	first := p.firstElement()
	if elts, generators := p.elements(first, token.RBracket); elts != nil {
		return &ast.List{Span: p.span(start), Elts: elts}
	} else if generators != nil {
		return &ast.ListComp{Span: p.span(start), Elt: first, Generators: generators}
	}
	return nil
}

func (p *parser) dictOrSet() ast.Expr {
	start := p.pos
	if p.pos++; p.at(token.RBrace) || p.at(token.DoubleStar) {
		return p.dict(start, nil)
	}
	first := p.firstElement()
	if first != nil && p.at(token.Colon) && !isStarred(first) && p.toks[start+2].Kind != token.ColonEqual {
		return p.dict(start, first)
	}
	if elts, generators := p.elements(first, token.RBrace); elts != nil {
		return &ast.Set{Span: p.span(start), Elts: elts}
	} else if generators != nil {
		return &ast.SetComp{Span: p.span(start), Elt: first, Generators: generators}
	}
	return nil
}

// dict reads the rest of a dict or its comprehension; key is its first key, if already read.
func (p *parser) dict(start int, key ast.Expr) ast.Expr {
	d := &ast.Dict{}
	for ; key != nil || !p.at(token.RBrace); key = nil {
		var value ast.Expr
		if key == nil && p.accept(token.DoubleStar) {
			value = p.bitwiseOr()
		} else {
			if key == nil {
				key = p.dictKey()
			}
			if key != nil {
				value = p.dictValue(key)
			}
		}
		if value == nil {
			return nil
		}
		if d.Values == nil && p.atComprehension() {
			return p.dictComprehension(start, key, value)
		}
		d.Keys, d.Values = append(d.Keys, key), append(d.Values, value)
		if !p.accept(token.Comma) {
			break
		}
	}
	if !p.accept(token.RBrace) {
		return nil
	}
	d.Span = p.span(start)
	return d
}

func (p *parser) dictKey() ast.Expr {
	if p.diagnose {
		// A key that runs into another expression lacks a colon, not a comma.
		start := p.pos
		if key := p.quietly((*parser).expression); key != nil && !p.at(token.Colon) {
			return key
		}
		p.pos = start
	}
	return p.expression()
}

func (p *parser) dictValue(key ast.Expr) ast.Expr {
	if p.diagnose {
		p.checkDictValue(key)
	}
	return p.after(token.Colon, (*parser).expression)
}

func (p *parser) dictComprehension(start int, key, value ast.Expr) ast.Expr {
	if key == nil && !p.diagnose {
		return nil
	}
	generators := p.comprehensions()
	if generators == nil || !p.accept(token.RBrace) {
		return nil
	}
	if key == nil {
		p.failAt(p.toks[start+1], "dict unpacking cannot be used in dict comprehension")
	}
	return &ast.DictComp{Span: p.span(start), Key: key, Value: value, Generators: generators}
}

func (p *parser) atComprehension() bool { return p.at(token.For) || p.at(token.Async) }

// comprehensions reads the for clauses of a comprehension, if there are any.
func (p *parser) comprehensions() []*ast.Comprehension {
	var clauses []*ast.Comprehension
	for p.atComprehension() {
		start := p.pos
		c := p.comprehension()
		if c == nil {
			p.pos = start
			break
		}
		clauses = append(clauses, c)
	}
	return clauses
}

func (p *parser) comprehension() *ast.Comprehension {
	c := &ast.Comprehension{}
	if p.accept(token.Async) {
		c.IsAsync = 1
	}
	if !p.accept(token.For) {
		return nil
	}
	start := p.pos
	if c.Target = p.targets(); c.Target == nil || !p.accept(token.In) {
		if p.diagnose {
			p.checkLoopVariables(start)
		}
		return nil
	}
	if c.Iter = p.disjunction(); c.Iter == nil {
		return nil
	}
	for {
		test := p.after(token.If, (*parser).disjunction)
		if test == nil {
			break
		}
		c.Ifs = append(c.Ifs, test)
	}
	if c.IsAsync == 1 {
		p.since(6, "Async comprehensions are")
	}
	return c
}

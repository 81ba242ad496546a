package parser

import (
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

// simpleStatements appends a line of statements to body, or returns nil.
func (p *parser) simpleStatements(body []ast.Stmt) []ast.Stmt {
	for {
		stmt := p.simpleStatement()
		if stmt == nil {
			return nil
		}
		body = append(body, stmt)
		separated := p.accept(token.Semicolon)
		if p.accept(token.Newline) {
			return body
		} else if !separated {
			return nil
		}
	}
}

func (p *parser) simpleStatement() ast.Stmt {
	start := p.pos
	k := p.peek()
	p.pos++
	switch k {
	case token.Pass:
		return &ast.Pass{Span: p.span(start)}
	case token.Break:
		return &ast.Break{Span: p.span(start)}
	case token.Continue:
		return &ast.Continue{Span: p.span(start)}
	case token.Return:
		value := p.optional((*parser).starExpressions)
		return &ast.Return{Span: p.span(start), Value: value}
	case token.Raise:
		var cause ast.Expr
		exc := p.optional((*parser).expression)
		if exc != nil {
			cause = p.after(token.From, (*parser).expression)
		}
		return &ast.Raise{Span: p.span(start), Exc: exc, Cause: cause}
	case token.Assert:
		test := p.expression()
		if test == nil {
			return nil
		}
		msg := p.after(token.Comma, (*parser).expression)
		return &ast.Assert{Span: p.span(start), Test: test, Msg: msg}
	case token.Global, token.Nonlocal:
		return p.declaration(start)
	case token.Del:
		return p.delete(start)
	case token.Import:
		return p.importModules(start)
	case token.From:
		return p.importFrom(start)
	}
	if p.pos = start; p.atWord("type") && p.peekNext() == token.Name {
		return p.typeAlias()
	}
	return p.expressionStatement()
}

func (p *parser) declaration(start int) ast.Stmt {
	var names []string
	for more := true; more; more = p.accept(token.Comma) {
		name := p.identifier()
		if name == "" {
			return nil
		}
		names = append(names, name)
	}
	if p.toks[start].Kind == token.Global {
		return &ast.Global{Span: p.span(start), Names: names}
	}
	return &ast.Nonlocal{Span: p.span(start), Names: names}
}

func (p *parser) delete(start int) ast.Stmt {
	if p.diagnose {
		p.checkTarget(p.starExpressions(), ast.Del)
		p.pos = start + 1
	}
	targets := p.commaList(p.primary(), (*parser).primary)
	for _, target := range targets {
		if makeTarget(target, ast.Del) != nil {
			return nil
		}
	}
	if targets == nil {
		return nil
	}
	return &ast.Delete{Span: p.span(start), Targets: targets}
}

func (p *parser) typeAlias() ast.Stmt {
	start := p.pos
	p.pos++
	name := p.name(ast.Store)
	params := p.typeParams()
	value := p.after(token.Equal, (*parser).expression)
	if value == nil {
		return nil
	}
	p.since(12, "Type statement is")
	return &ast.TypeAlias{Span: p.span(start), Name: name, TypeParams: params, Value: value}
}

// expressionStatement reads an expression or any kind of assignment.
func (p *parser) expressionStatement() ast.Stmt {
	start := p.pos
	e := p.value()
	if e == nil {
		return nil
	}
	end := p.pos
	if stmt := p.assignment(start, e); stmt != nil {
		return stmt
	}
	if p.diagnose {
		p.checkAssignment(start)
	}
	p.pos = end
	return &ast.ExprStmt{Span: p.span(start), Value: e}
}

// assignment reads the rest of an assignment whose first target is e.
func (p *parser) assignment(start int, e ast.Expr) ast.Stmt {
	if p.at(token.Equal) {
		var targets []ast.Expr
		for p.at(token.Equal) {
			if makeTarget(e, ast.Store) != nil {
				return nil
			}
			targets = append(targets, e)
			if e = p.after(token.Equal, (*parser).value); e == nil {
				return nil
			}
		}
		comment := p.typeComment()
		return &ast.Assign{Span: p.span(start), Targets: targets, Value: e, TypeComment: comment}
	}
	if !isSingleTarget(e) {
		return nil
	}
	if op, ok := augmentedOperator(p.peek()); ok {
		value := p.after(p.peek(), (*parser).value)
		if value == nil {
			return nil
		}
		if op == ast.MatMult {
			p.since(5, "The '@' operator is")
		}
		makeTarget(e, ast.Store)
		return &ast.AugAssign{Span: p.span(start), Target: e, Op: op, Value: value}
	}
	bare := p.pos == start+1
	annotation := p.after(token.Colon, (*parser).expression)
	if annotation == nil {
		return nil
	}
	stmt := &ast.AnnAssign{Target: e, Annotation: annotation, Value: p.after(token.Equal, (*parser).value)}
	if stmt.Span = p.span(start); bare {
		stmt.Simple = 1
	}
	p.since(6, "Variable annotation syntax is")
	makeTarget(e, ast.Store)
	return stmt
}

func augmentedOperator(k token.Kind) (ast.Operator, bool) {
	switch k {
	case token.PlusEqual:
		return ast.Add, true
	case token.MinusEqual:
		return ast.Sub, true
	case token.StarEqual:
		return ast.Mult, true
	case token.AtEqual:
		return ast.MatMult, true
	case token.SlashEqual:
		return ast.Div, true
	case token.PercentEqual:
		return ast.Modulo, true
	case token.AmperEqual:
		return ast.BitAnd, true
	case token.BarEqual:
		return ast.BitOr, true
	case token.CaretEqual:
		return ast.BitXor, true
	case token.LShiftEqual:
		return ast.LShift, true
	case token.RShiftEqual:
		return ast.RShift, true
	case token.DoubleStarEqual:
		return ast.Pow, true
	case token.DoubleSlashEqual:
		return ast.FloorDiv, true
	}
	return 0, false
}

// typeComment reads a type comment, if one is there.
func (p *parser) typeComment() *string {
	if !p.opts.TypeComments || !p.accept(token.TypeComment) {
		return nil
	}
	text := p.comment(p.previous())
	return &text
}

func (p *parser) comment(t token.Token) string { return strings.ToValidUTF8(p.text(t), "\ufffd") }

func (p *parser) importModules(start int) ast.Stmt {
	names := p.aliases((*parser).dottedName)
	if names == nil || p.previous().Kind == token.Comma {
		return nil
	}
	if p.diagnose && p.accept(token.From) {
		if p.dottedName() != "" && names[len(names)-1].Asname == "" {
			p.failFrom(p.toks[start], "Did you mean to use 'from ... import ...' instead?")
		}
		return nil
	}
	return &ast.Import{Span: p.span(start), Names: names}
}

func (p *parser) importFrom(start int) ast.Stmt {
	stmt := &ast.ImportFrom{}
	for p.accept(token.Dot) || p.accept(token.Ellipsis) {
		stmt.Level += len(p.text(p.previous()))
	}
	if stmt.Module = p.dottedName(); stmt.Module == "" && stmt.Level == 0 || !p.accept(token.Import) {
		return nil
	}
	if p.accept(token.Star) {
		stmt.Names = []*ast.Alias{{Span: p.previous().Span, Name: "*"}}
	} else {
		enclosed := p.accept(token.LParen)
		if stmt.Names = p.aliases((*parser).identifier); stmt.Names == nil || enclosed && !p.accept(token.RParen) {
			return nil
		}
		if p.previous().Kind == token.Comma {
			if p.diagnose && p.at(token.Newline) {
				p.fail("trailing comma not allowed without surrounding parentheses")
			}
			return nil
		}
	}
	stmt.Span = p.span(start)
	return stmt
}

// aliases reads the names of an import, and a trailing comma.
func (p *parser) aliases(name func(*parser) string) []*ast.Alias {
	if p.diagnose && p.at(token.Newline) {
		p.failFrom(p.current(), "Expected one or more names after 'import'")
	}
	var names []*ast.Alias
	for more := true; more && p.at(token.Name); more = p.accept(token.Comma) {
		start := p.pos
		alias := &ast.Alias{Name: name(p), Asname: p.asName()}
		alias.Span = p.span(start)
		names = append(names, alias)
	}
	return names
}

// asName reads "as name", if it is there.
func (p *parser) asName() string {
	if !p.at(token.As) || p.peekNext() != token.Name {
		return ""
	}
	p.pos++
	return p.identifier()
}

func (p *parser) dottedName() string {
	first := p.identifier()
	if first == "" || !p.at(token.Dot) {
		return first
	}
	parts := []string{first}
	for p.at(token.Dot) && p.peekNext() == token.Name {
		p.pos++
		parts = append(parts, p.identifier())
	}
	return strings.Join(parts, ".")
}

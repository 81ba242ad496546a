package parser

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

// statement appends a compound statement or a line of simple ones to body, or returns nil.
func (p *parser) statement(body []ast.Stmt) []ast.Stmt {
	stmt, isCompound := p.compoundStatement()
	if !isCompound {
		return p.simpleStatements(body)
	} else if stmt == nil {
		return nil
	}
	return append(body, stmt)
}

// compoundStatement reads a compound statement, if one starts here.
func (p *parser) compoundStatement() (stmt ast.Stmt, isCompound bool) {
	start := p.pos
	switch p.peek() {
	case token.If:
		return p.ifStatement(), true
	case token.While:
		return p.while(), true
	case token.For:
		return p.forLoop(start), true
	case token.With:
		return p.with(start), true
	case token.Try:
		return p.tryStatement(), true
	case token.Def, token.Class, token.At:
		return p.definition(), true
	case token.Async:
		switch p.peekNext() {
		case token.For:
			p.pos++
			return p.forLoop(start), true
		case token.With:
			p.pos++
			return p.with(start), true
		}
		return p.definition(), true
	}
	if p.atWord("match") {
		if subject := p.matchHead(); subject != nil {
			return p.match(start, subject), true
		}
		p.pos = start
	}
	return nil, false
}

// blockSpan is span for a statement that ends with a block.
func (p *parser) blockSpan(start int) ast.Span {
	end := p.pos - 1
	for p.toks[end].Kind == token.Newline || p.toks[end].Kind == token.Dedent {
		end--
	}
	return join(p.toks[start].Span, p.toks[end].Span)
}

// colon passes the colon that ends a clause's head.
func (p *parser) colon() bool {
	if p.diagnose && p.at(token.Newline) {
		p.fail("expected ':'")
	}
	return p.accept(token.Colon)
}

// clause reads the colon and the block of the clause whose keyword is token number head.
func (p *parser) clause(head int) []ast.Stmt {
	if !p.colon() {
		return nil
	}
	return p.block(head)
}

// bareClause reads a clause that is only the keyword k, if one is there.
func (p *parser) bareClause(k token.Kind) (body []ast.Stmt, ok bool) {
	head := p.pos
	if !p.accept(k) {
		return nil, true
	}
	p.require(token.Colon, ":")
	body = p.block(head)
	return body, body != nil
}

func (p *parser) block(head int) []ast.Stmt {
	if !p.accept(token.Newline) {
		return p.simpleStatements(nil)
	}
	if !p.indent(head) {
		return nil
	}
	var body []ast.Stmt
	for {
		if body = p.statement(body); body == nil || p.accept(token.Dedent) {
			return body
		}
	}
}

// indent passes the indent of the block of the clause whose keyword is token number head.
func (p *parser) indent(head int) bool {
	if p.accept(token.Indent) {
		return true
	}
	if t := p.toks[head]; p.diagnose {
		what := "'" + p.text(t) + "' statement"
		switch {
		case t.Kind == token.Def:
			what = "function definition"
		case t.Kind == token.Class:
			what = "class definition"
		case t.Kind == token.Except && p.toks[head+1].Kind == token.Star:
			what = "'except*' statement"
		}
		p.failIndent("expected an indented block after %s on line %d", what, t.Line)
	}
	return false
}

// ifStatement reads an if statement, or the rest of one from an elif.
func (p *parser) ifStatement() ast.Stmt {
	start := p.pos
	test, body := p.conditional()
	if body == nil {
		return nil
	}
	orelse, ok := p.bareClause(token.Else)
	if ok && orelse == nil && p.at(token.Elif) {
		p.descend(1)
		orelse = []ast.Stmt{p.ifStatement()}
		p.depth--
		ok = orelse[0] != nil
	}
	if !ok {
		return nil
	}
	return &ast.If{Span: p.blockSpan(start), Test: test, Body: body, Orelse: orelse}
}

// conditional reads a keyword, a condition and a block.
func (p *parser) conditional() (ast.Expr, []ast.Stmt) {
	head := p.pos
	p.pos++
	test := p.namedExpression()
	if test == nil {
		return nil, nil
	}
	return test, p.clause(head)
}

func (p *parser) while() ast.Stmt {
	start := p.pos
	test, body := p.conditional()
	if body == nil {
		return nil
	}
	orelse, ok := p.bareClause(token.Else)
	if !ok {
		return nil
	}
	return &ast.While{Span: p.blockSpan(start), Test: test, Body: body, Orelse: orelse}
}

// forLoop reads a for loop; token number start is its "async", if it has one.
func (p *parser) forLoop(start int) ast.Stmt {
	head := p.pos
	p.pos++
	stmt := &ast.For{Target: p.targets()}
	if stmt.Target == nil || !p.accept(token.In) {
		if p.diagnose {
			p.checkLoopTarget(head + 1)
		}
		return nil
	}
	if stmt.Iter = p.starExpressions(); stmt.Iter == nil || !p.colon() {
		return nil
	}
	stmt.TypeComment = p.typeComment()
	if stmt.Body = p.block(head); stmt.Body == nil {
		return nil
	}
	var ok bool
	if stmt.Orelse, ok = p.bareClause(token.Else); !ok {
		return nil
	}
	if stmt.Span = p.blockSpan(start); start == head {
		return stmt
	}
	p.since(5, "Async for loops are")
	return (*ast.AsyncFor)(stmt)
}

// with reads a with statement; token number start is its "async", if it has one.
func (p *parser) with(start int) ast.Stmt {
	head := p.pos
	p.pos++
	stmt := &ast.With{}
	// Parentheses may hold the items, or only begin the first one.
	if p.accept(token.LParen) {
		stmt.Items = p.withItems(true)
	}
	if stmt.Items == nil || !p.accept(token.RParen) || !p.colon() {
		p.pos = head + 1
		if stmt.Items = p.withItems(false); stmt.Items == nil || !p.colon() {
			return nil
		}
	}
	stmt.TypeComment = p.typeComment()
	if stmt.Body = p.block(head); stmt.Body == nil {
		return nil
	}
	if stmt.Span = p.blockSpan(start); start == head {
		return stmt
	}
	p.since(5, "Async with statements are")
	return (*ast.AsyncWith)(stmt)
}

func (p *parser) withItems(enclosed bool) []*ast.WithItem {
	var items []*ast.WithItem
	for {
		item := &ast.WithItem{ContextExpr: p.expression()}
		if item.ContextExpr == nil {
			return nil
		}
		if start := p.pos; p.diagnose {
			if e := p.after(token.As, (*parser).expression); p.at(token.Comma) || p.at(token.RParen) || p.at(token.Colon) {
				p.checkTarget(e, ast.Store)
			}
			p.pos = start
		}
		item.OptionalVars = p.after(token.As, (*parser).target)
		items = append(items, item)
		if !p.accept(token.Comma) || enclosed && p.at(token.RParen) {
			return items
		}
	}
}

func (p *parser) tryStatement() ast.Stmt {
	start := p.pos
	stmt := &ast.Try{}
	var ok, star bool
	if stmt.Body, ok = p.bareClause(token.Try); !ok {
		return nil
	}
	if p.diagnose && !p.at(token.Except) && !p.at(token.Finally) {
		p.fail("expected 'except' or 'finally' block")
	}
	for p.at(token.Except) {
		head := p.pos
		p.pos++
		if isStar := p.accept(token.Star); stmt.Handlers == nil {
			star = isStar
		} else if isStar != star {
			if keyword := p.span(head); p.diagnose && p.handler(head, isStar) != nil {
				p.failAt(keyword, "cannot have both 'except' and 'except*' on the same 'try'")
			}
			return nil
		}
		handler := p.handler(head, star)
		if handler == nil {
			return nil
		}
		stmt.Handlers = append(stmt.Handlers, handler)
	}
	if stmt.Handlers != nil {
		if stmt.Orelse, ok = p.bareClause(token.Else); !ok {
			return nil
		}
	}
	if stmt.Finalbody, ok = p.bareClause(token.Finally); !ok || stmt.Finalbody == nil && stmt.Handlers == nil {
		return nil
	}
	if stmt.Span = p.blockSpan(start); !star {
		return stmt
	}
	p.since(11, "Except* expressions are")
	return (*ast.TryStar)(stmt)
}

// handler reads an except clause from after its keyword and star.
func (p *parser) handler(head int, star bool) *ast.ExceptHandler {
	h := &ast.ExceptHandler{Type: p.optional((*parser).expression)}
	if h.Type == nil && star {
		if p.diagnose && (p.at(token.Newline) || p.at(token.Colon)) {
			p.fail("expected one or more exception types")
		}
		return nil
	}
	if h.Type != nil {
		if p.diagnose && p.after(token.Comma, (*parser).expressions) != nil {
			if p.asName(); p.at(token.Colon) {
				p.failFrom(h.Type, "multiple exception types must be parenthesized")
			}
			return nil
		}
		h.Name = p.asName()
	}
	if h.Body = p.clause(head); h.Body == nil {
		return nil
	}
	h.Span = p.blockSpan(head)
	return h
}

package parser

// The checks in this file run only while diagnosing. Each looks ahead for one
// family of mistakes in expressions and aborts if it finds one; otherwise it
// leaves the position as it was.

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

const starredComprehension = "iterable unpacking cannot be used in comprehension"

func (p *parser) seek(pos int) { p.pos = pos }

// checkJuxtaposition looks for an expression right after e, which began at
// token number start: a missing comma, or the print statement of Python 2.
func (p *parser) checkJuxtaposition(start int, e ast.Expr) {
	defer p.seek(p.pos)
	first, word := p.toks[start], ""
	if first.Kind == token.Name {
		word = p.text(first)
	}
	legacy := word == "print" || word == "exec"
	_, isName := e.(*ast.Name)
	switch {
	case legacy && isName:
	case word == "match", word == "case", word == "type", word == "_":
	case word != "" && p.toks[start+1].Kind == token.String: // a mistyped string prefix
	default:
		if next := p.quietly((*parser).expression); next != nil && p.previous().Depth > 0 {
			p.failRange(e, next, "invalid syntax. Perhaps you forgot a comma?")
		}
	}
	if p.pos = start + 1; legacy && !p.at(token.LParen) {
		if operand := p.quietly((*parser).starExpressions); operand != nil {
			p.failRange(first, operand, "Missing parentheses in call to '%s'. Did you mean %[1]s(...)?", word)
		}
	}
}

// checkNamedExpression looks for an assignment to e where a value is wanted.
func (p *parser) checkNamedExpression(start int, e ast.Expr) {
	end := p.pos
	defer p.seek(end)
	if p.toks[start+1].Kind == token.ColonEqual && end > start+1 {
		return
	}
	if p.after(token.ColonEqual, (*parser).expression) != nil {
		p.failAt(e, "cannot use assignment expressions with %s", describe(e))
	}
	if !p.at(token.Equal) {
		return
	}
	if p.pos = start; p.quietly((*parser).bitwiseOr) == nil || p.pos != end {
		return
	}
	p.pos = start
	switch p.quietly((*parser).atom).(type) {
	case *ast.List, *ast.Tuple, *ast.GeneratorExp:
		return
	}
	if k := p.toks[start].Kind; k == token.True || k == token.False || k == token.None {
		return
	}
	p.pos = end
	value := p.after(token.Equal, (*parser).bitwiseOr)
	if value == nil || p.at(token.Equal) || p.at(token.ColonEqual) {
		return
	}
	if end == start+1 && p.toks[start].Kind == token.Name {
		p.failRange(e, value, misplacedEqual)
	}
	p.failAt(e, "cannot assign to %s here. Maybe you meant '==' instead of '='?", describe(e))
}

func (p *parser) checkNotAfterOperator() {
	defer p.seek(p.pos)
	not := p.current()
	if p.accept(token.Not) {
		if operand := p.nested(1, (*parser).inversion); operand != nil {
			p.failRange(not, operand, "'not' after an operator must be parenthesized")
		}
	}
}

// checkUnpacking checks what was read after a star: e, or nil.
func (p *parser) checkUnpacking(e ast.Expr) {
	if e == nil {
		p.fail("Invalid star expression")
	}
	if value := p.after(token.Equal, (*parser).expression); value != nil {
		p.failRange(e, value, "cannot assign to iterable argument unpacking")
	}
}

// checkStarredElement looks at a starred expression that is alone in its brackets.
func (p *parser) checkStarredElement(start int) {
	defer p.seek(p.pos)
	p.pos = start
	e := p.quietly((*parser).unpacking)
	p.checkUnpacking(e)
	if p.at(token.RParen) {
		p.failAt(e, "cannot use starred expression here")
	}
	if p.comprehensions() != nil {
		p.failAt(e, starredComprehension)
	}
}

// checkDictValue looks at what follows a key.
func (p *parser) checkDictValue(key ast.Expr) {
	defer p.seek(p.pos)
	if !p.accept(token.Colon) {
		s := key.Pos()
		s.Col, s.EndCol = s.EndCol-1, -1
		p.failAt(s, "':' expected after dictionary key")
	}
	if p.at(token.RBrace) || p.at(token.Comma) {
		p.failAt(p.previous(), "expression expected after dictionary key and ':'")
	}
	if e := p.starred((*parser).bitwiseOr); e != nil {
		p.failFrom(e, "cannot use a starred expression in a dictionary value")
	}
}

// checkAssignment looks at a statement that starts at token number start and is
// no valid assignment.
func (p *parser) checkAssignment(start int) {
	defer p.seek(p.pos)
	annotated := func() bool { return p.after(token.Colon, (*parser).expression) != nil }
	p.pos = start
	if first := p.starNamedExpression(); first != nil && p.at(token.Comma) {
		if p.commaList(first, (*parser).starNamedExpression); annotated() {
			p.failAt(first, "only single target (not tuple) can be annotated")
		}
	}
	p.pos = start
	if e := p.expression(); e != nil && annotated() {
		switch e.(type) {
		case *ast.List, *ast.Tuple:
			p.failAt(e, "only single target (not %s) can be annotated", describe(e))
		}
		p.failAt(e, "illegal target for annotation")
	}
	for p.pos = start; ; {
		isYield := p.at(token.Yield)
		e := p.value()
		if e == nil || !p.accept(token.Equal) {
			break
		} else if isYield {
			p.failAt(e, "assignment to yield expression not possible")
		}
		p.checkTarget(e, ast.Store)
	}
	p.pos = start
	if e := p.starExpressions(); e != nil {
		if _, ok := augmentedOperator(p.peek()); ok && p.after(p.peek(), (*parser).value) != nil {
			p.failAt(e, "'%s' is an illegal expression for augmented assignment", describe(e))
		}
	}
}

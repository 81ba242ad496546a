package parser

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

const (
	bareGenerator  = "Generator expression must be parenthesized"
	misplacedEqual = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?"
)

// arguments reads the parenthesized arguments of a call or a class. Only a call
// may share its parentheses with a generator expression.
func (p *parser) arguments(isCall bool) (args []ast.Expr, keywords []*ast.Keyword, ok bool) {
	open, base := p.pos, len(p.exprs)
	p.pos++
	for !p.at(token.RParen) {
		start := p.pos
		if p.at(token.DoubleStar) || p.at(token.Name) && p.peekNext() == token.Equal {
			k := p.keyword()
			if k == nil {
				p.pos = start
				break
			}
			keywords = append(keywords, k)
		} else {
			e := p.positional(keywords)
			if e == nil {
				p.pos = start
				break
			}
			if start == open+1 && isCall && p.atComprehension() {
				p.exprs = p.exprs[:base]
				e = p.soleGenerator(open, e)
				return []ast.Expr{e}, nil, e != nil
			}
			p.exprs = append(p.exprs, e)
			if p.diagnose {
				p.checkBareGenerator(e, start == open+1)
			}
		}
		if !p.accept(token.Comma) {
			break
		}
	}
	return p.popExprs(base), keywords, p.accept(token.RParen)
}

// soleGenerator reads the clauses of a generator expression that is a call's only argument.
func (p *parser) soleGenerator(open int, elt ast.Expr) ast.Expr {
	generators := p.comprehensions()
	switch {
	case generators == nil:
	case isStarred(elt):
		if p.diagnose {
			p.failAt(elt, starredComprehension)
		}
	case p.accept(token.RParen):
		return &ast.GeneratorExp{Span: p.span(open), Elt: elt, Generators: generators}
	case p.diagnose && p.at(token.Comma):
		p.failRange(elt, lastClause(generators), bareGenerator)
	}
	return nil
}

func (p *parser) checkBareGenerator(elt ast.Expr, isFirst bool) {
	end := p.pos
	if generators := p.comprehensions(); generators != nil && (!isFirst || p.at(token.Comma)) {
		p.failRange(elt, lastClause(generators), bareGenerator)
	}
	p.pos = end
}

func lastClause(generators []*ast.Comprehension) ast.Expr {
	last := generators[len(generators)-1]
	if len(last.Ifs) > 0 {
		return last.Ifs[len(last.Ifs)-1]
	}
	return last.Iter
}

func isUnpacking(k *ast.Keyword) bool { return k.Arg == "" }

// positional reads a positional argument that comes after the given keywords.
func (p *parser) positional(keywords []*ast.Keyword) ast.Expr {
	start := p.pos
	if p.at(token.Star) {
		if !slices.ContainsFunc(keywords, isUnpacking) {
			return p.unpacking()
		}
		if p.diagnose {
			for e := p.unpacking(); e != nil && p.accept(token.Comma) && p.at(token.Star); {
				e = p.unpacking()
			}
			p.failFrom(p.toks[start-1], "iterable argument unpacking follows keyword argument unpacking")
		}
		return nil
	}
	if keywords != nil && !p.diagnose {
		return nil
	}
	e := p.walrusOrExpression()
	if e == nil || !p.diagnose {
		return e
	}
	if p.at(token.Equal) {
		if t := p.toks[start]; p.pos == start+1 && (t.Kind == token.True || t.Kind == token.False || t.Kind == token.None) {
			p.failRange(t, p.current(), "cannot assign to %s", p.text(t))
		}
		p.failRange(e, p.current(), `expression cannot contain assignment, perhaps you meant "=="?`)
	}
	if keywords == nil {
		return e
	}
	p.checkBareGenerator(e, false)
	if p.at(token.Comma) {
		// CPython reads the remaining arguments first, and points at where they end.
		p.descend(1)
		p.arguments(false)
	}
	if slices.ContainsFunc(keywords, isUnpacking) {
		p.fail("positional argument follows keyword argument unpacking")
	}
	p.fail("positional argument follows keyword argument")
	return nil
}

// keyword reads name=value or **value.
func (p *parser) keyword() *ast.Keyword {
	start := p.pos
	name := p.identifier()
	p.pos++
	head := p.span(start)
	if p.diagnose && name != "" && (p.at(token.Comma) || p.at(token.RParen)) {
		p.failAt(head, "expected argument value expression")
	}
	value := p.expression()
	if value == nil {
		return nil
	}
	if end := p.pos; p.diagnose {
		if name != "" && p.comprehensions() != nil {
			p.failAt(head, misplacedEqual)
		} else if name == "" {
			if e := p.after(token.Equal, (*parser).expression); e != nil {
				p.failRange(head, e, "cannot assign to keyword argument unpacking")
			}
		}
		p.pos = end
	}
	return &ast.Keyword{Span: p.span(start), Arg: name, Value: value}
}

package parser

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/token"
)

// targets reads the variables of a loop.
func (p *parser) targets() ast.Expr {
	e := p.tupleOf((*parser).target)
	if t, ok := e.(*ast.Tuple); ok {
		t.Ctx = ast.Store
	}
	return e
}

// target reads one assignment target, which may be starred.
func (p *parser) target() ast.Expr {
	var e ast.Expr
	if p.at(token.Star) {
		e = p.starred((*parser).primary)
	} else {
		e = p.primary()
	}
	if e == nil || makeTarget(e, ast.Store) != nil {
		return nil
	}
	return e
}

// makeTarget gives e the context ctx. It returns the first part of e that
// cannot be assigned or deleted, or nil.
func makeTarget(e ast.Expr, ctx ast.Context) ast.Expr {
	var parts []ast.Expr
	switch e := e.(type) {
	case *ast.Name:
		e.Ctx = ctx
	case *ast.Attribute:
		e.Ctx = ctx
	case *ast.Subscript:
		e.Ctx = ctx
	case *ast.Starred:
		if ctx == ast.Del {
			return e
		}
		e.Ctx = ctx
		return makeTarget(e.Value, ctx)
	case *ast.List:
		e.Ctx, parts = ctx, e.Elts
	case *ast.Tuple:
		e.Ctx, parts = ctx, e.Elts
	default:
		return e
	}
	for _, part := range parts {
		if bad := makeTarget(part, ctx); bad != nil {
			return bad
		}
	}
	return nil
}

// isSingleTarget reports whether e may be annotated or updated in place.
func isSingleTarget(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Name, *ast.Attribute, *ast.Subscript:
		return true
	}
	return false
}

// checkTarget aborts if part of e cannot be assigned or deleted.
func (p *parser) checkTarget(e ast.Expr, ctx ast.Context) {
	if e == nil {
		return
	}
	if bad := makeTarget(e, ctx); bad != nil && ctx == ast.Del {
		p.failAt(bad, "cannot delete %s", describe(bad))
	} else if bad != nil {
		p.failAt(bad, "cannot assign to %s", describe(bad))
	}
}

// checkLoopTarget diagnoses the variables of a loop, which start at token
// number start. Read as an expression, they run on through "in" and the iterable.
func (p *parser) checkLoopTarget(start int) {
	p.pos = start
	e := p.quietly((*parser).starExpressions)
	parts := []ast.Expr{e}
	if t, ok := e.(*ast.Tuple); ok {
		parts = t.Elts
	}
	for _, part := range parts {
		if c, ok := part.(*ast.Compare); !ok {
			p.checkTarget(part, ast.Store)
		} else if c.Ops[0] == ast.In {
			p.checkTarget(c.Left, ast.Store)
		}
	}
}

// checkLoopVariables is checkLoopTarget for a comprehension.
func (p *parser) checkLoopVariables(start int) {
	p.pos = start
	variables := func(p *parser) ast.Expr { return p.tupleOf((*parser).bitwiseOr) }
	if p.quietly(variables) != nil && !p.at(token.In) {
		p.fail("'in' expected after for-loop variables")
	}
	p.checkLoopTarget(start)
}

// describe names the kind of an expression for a message.
func describe(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Attribute:
		return "attribute"
	case *ast.Subscript:
		return "subscript"
	case *ast.Starred:
		return "starred"
	case *ast.Name:
		return "name"
	case *ast.List:
		return "list"
	case *ast.Tuple:
		return "tuple"
	case *ast.Lambda:
		return "lambda"
	case *ast.Call:
		return "function call"
	case *ast.GeneratorExp:
		return "generator expression"
	case *ast.Yield, *ast.YieldFrom:
		return "yield expression"
	case *ast.Await:
		return "await expression"
	case *ast.ListComp:
		return "list comprehension"
	case *ast.SetComp:
		return "set comprehension"
	case *ast.DictComp:
		return "dict comprehension"
	case *ast.Dict:
		return "dict literal"
	case *ast.Set:
		return "set display"
	case *ast.JoinedStr:
		return "f-string expression"
	case *ast.Compare:
		return "comparison"
	case *ast.IfExp:
		return "conditional expression"
	case *ast.NamedExpr:
		return "named expression"
	case *ast.Constant:
		switch e.Value {
		case constant.None{}:
			return "None"
		case true:
			return "True"
		case false:
			return "False"
		case constant.Ellipsis{}:
			return "ellipsis"
		}
		return "literal"
	}
	return "expression"
}

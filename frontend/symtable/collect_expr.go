package symtable

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/diag"
)

func (c *collector) exprs(list ...ast.Expr) {
	for _, e := range list {
		c.expr(e)
	}
}

func (c *collector) keywords(list []*ast.Keyword) {
	for _, k := range list {
		c.expr(k.Value)
	}
}

// expr walks an expression, which may be nil.
func (c *collector) expr(expr ast.Expr) {
	if expr == nil {
		return
	}
	c.depth.Enter()
	switch e := expr.(type) {
	case *ast.Name:
		if e.Ctx != ast.Load {
			c.note(e.ID, Assigned, e.Span)
			break
		}
		c.note(e.ID, Read, e.Span)
		if e.ID == "super" && c.block.IsFunction() {
			c.note("__class__", Read, e.Span)
		}
	case *ast.NamedExpr:
		c.namedExpr(e)
	case *ast.BoolOp:
		c.exprs(e.Values...)
	case *ast.BinOp:
		c.exprs(e.Left, e.Right)
	case *ast.UnaryOp:
		c.expr(e.Operand)
	case *ast.Lambda:
		c.exprs(e.Args.Defaults...)
		c.exprs(e.Args.KwDefaults...)
		c.open(e, Function, "lambda")
		c.params(e.Args)
		c.expr(e.Body)
		c.close()
	case *ast.IfExp:
		c.exprs(e.Test, e.Body, e.Orelse)
	case *ast.Dict:
		c.exprs(e.Keys...)
		c.exprs(e.Values...)
	case *ast.Set:
		c.exprs(e.Elts...)
	case *ast.List:
		c.exprs(e.Elts...)
	case *ast.Tuple:
		c.exprs(e.Elts...)
	case *ast.GeneratorExp:
		c.comprehension(e, "genexpr", "generator expression", e.Generators, e.Elt)
	case *ast.ListComp:
		c.comprehension(e, "listcomp", "list comprehension", e.Generators, e.Elt)
	case *ast.SetComp:
		c.comprehension(e, "setcomp", "set comprehension", e.Generators, e.Elt)
	case *ast.DictComp:
		c.comprehension(e, "dictcomp", "dict comprehension", e.Generators, e.Value, e.Key)
	case *ast.Yield:
		c.yield(e.Value, e.Span)
	case *ast.YieldFrom:
		c.yield(e.Value, e.Span)
	case *ast.Await:
		c.refuseInAnnotation("await expression", e.Span)
		c.expr(e.Value)
		c.block.Coroutine = true
	case *ast.Compare:
		c.expr(e.Left)
		c.exprs(e.Comparators...)
	case *ast.Call:
		c.expr(e.Func)
		c.exprs(e.Args...)
		c.keywords(e.Keywords)
	case *ast.FormattedValue:
		c.exprs(e.Value, e.FormatSpec)
	case *ast.JoinedStr:
		c.exprs(e.Values...)
	case *ast.Attribute:
		c.expr(e.Value)
	case *ast.Subscript:
		c.exprs(e.Value, e.Slice)
	case *ast.Starred:
		c.expr(e.Value)
	case *ast.Slice:
		c.exprs(e.Lower, e.Upper, e.Step)
	}
	c.depth.Leave()
}

func (c *collector) refuseInAnnotation(construct string, at ast.Span) {
	switch c.block.Kind {
	case Annotation:
		diag.Fail(at, "%s cannot be used within an annotation", construct)
	case TypeVariable:
		diag.Fail(at, "%s cannot be used within %s", construct, c.block.what)
	case TypeAlias:
		diag.Fail(at, "%s cannot be used within a type alias", construct)
	case TypeParameters:
		diag.Fail(at, "%s cannot be used within the definition of a generic", construct)
	}
}

func (c *collector) yield(value ast.Expr, at ast.Span) {
	c.refuseInAnnotation("yield expression", at)
	c.expr(value)
	c.block.Generator = true
	if c.block.isComp {
		diag.Fail(at, "'yield' inside %s", c.block.what)
	}
}

func (c *collector) comprehension(e ast.Expr, name, what string, loops []*ast.Comprehension, results ...ast.Expr) {
	c.iterable(loops[0].Iter)
	b := c.open(e, Function, name)
	b.isComp, b.what = true, what
	c.note(".0", Parameter, e.Pos())
	for i, loop := range loops {
		outer := c.targetOf
		c.targetOf = b
		c.expr(loop.Target)
		c.targetOf = outer
		if i > 0 {
			c.iterable(loop.Iter)
		}
		c.exprs(loop.Ifs...)
		b.Coroutine = b.Coroutine || loop.IsAsync != 0
	}
	c.exprs(results...)
	_, b.Generator = e.(*ast.GeneratorExp)
	c.close()
	if b.Coroutine && !b.Generator {
		c.block.Coroutine = true
	}
}

func (c *collector) iterable(e ast.Expr) {
	c.inIterable++
	c.expr(e)
	c.inIterable--
}

func (c *collector) namedExpr(e *ast.NamedExpr) {
	c.refuseInAnnotation("named expression", e.Span)
	if c.inIterable > 0 {
		diag.Fail(e.Span, "assignment expression cannot be used in a comprehension iterable expression")
	}
	if target, ok := e.Target.(*ast.Name); ok && c.block.isComp {
		c.bindOutsideComprehension(target.ID, target.Span)
	}
	c.exprs(e.Value, e.Target)
}

// bindOutsideComprehension makes the target of := a variable of the block around the comprehensions.
func (c *collector) bindOutsideComprehension(name string, at ast.Span) {
	const refusal = "assignment expression within a comprehension cannot be used "
	for b := c.block; ; b = b.parent {
		use := c.useOf(b, name)
		switch {
		case b.isComp:
			if use&LoopTarget != 0 && use&Assigned != 0 {
				diag.Fail(at, "assignment expression cannot rebind comprehension iteration variable '%s'", name)
			}
		case b.Kind == Function:
			if use&DeclaredGlobal != 0 {
				c.note(name, DeclaredGlobal, at)
			} else {
				c.note(name, DeclaredNonlocal, at)
			}
			c.noteIn(b, name, Assigned, at)
			return
		case b.Kind == Module:
			c.note(name, DeclaredGlobal, at)
			return
		case b.Kind == Class:
			diag.Fail(at, refusal+"in a class body")
		case b.Kind == TypeParameters:
			diag.Fail(at, refusal+"within the definition of a generic")
		case b.Kind == TypeAlias:
			diag.Fail(at, refusal+"in a type alias")
		case b.Kind == TypeVariable:
			diag.Fail(at, refusal+"in a TypeVar bound")
		}
	}
}

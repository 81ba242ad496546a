// Package fold evaluates the parts of a syntax tree that are constant.
//
// It is part of the engine's insides and is not offered as an API.
package fold

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
)

// Options are the choices that folding depends on.
type Options struct {
	Debug           bool // the value of __debug__
	LazyAnnotations bool // annotations are kept as they were written
}

// Tree folds a tree in place. It fails only on one that is too deep.
func Tree(mod ast.Mod, opts Options) (err error) {
	defer diag.Catch(&err)
	f := folder{Options: opts}
	switch m := mod.(type) {
	case *ast.Module:
		f.body(m.Body)
	case *ast.Interactive:
		f.stmts(m.Body)
	case *ast.Expression:
		f.fold(&m.Body)
	}
	return nil
}

type folder struct {
	Options
	depth diag.Depth
}

// body folds statements that may start with a docstring. A string that only folding made must not become one.
func (f *folder) body(list []ast.Stmt) {
	had := ast.Docstring(list) != nil
	f.stmts(list)
	if !had && ast.Docstring(list) != nil {
		s := list[0].(*ast.ExprStmt)
		s.Value = &ast.JoinedStr{Span: s.Span, Values: []ast.Expr{s.Value}}
	}
}

func (f *folder) stmts(lists ...[]ast.Stmt) {
	f.depth.Enter()
	for _, list := range lists {
		for _, s := range list {
			f.stmt(s)
		}
	}
	f.depth.Leave()
}

func (f *folder) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.FunctionDef:
		f.arguments(s.Args)
		f.body(s.Body)
		f.each(s.DecoratorList)
		f.annotation(&s.Returns)
		f.typeParams(s.TypeParams)
	case *ast.AsyncFunctionDef:
		f.stmt((*ast.FunctionDef)(s))
	case *ast.ClassDef:
		f.each(s.Bases, s.DecoratorList)
		f.keywords(s.Keywords)
		f.body(s.Body)
		f.typeParams(s.TypeParams)
	case *ast.TypeAlias:
		f.typeParams(s.TypeParams)
		f.fold(&s.Value)
	case *ast.Return:
		f.fold(&s.Value)
	case *ast.Delete:
		f.each(s.Targets)
	case *ast.Assign:
		f.each(s.Targets)
		f.fold(&s.Value)
	case *ast.AugAssign:
		f.fold(&s.Target, &s.Value)
	case *ast.AnnAssign:
		f.fold(&s.Target, &s.Value)
		f.annotation(&s.Annotation)
	case *ast.For:
		f.fold(&s.Target, &s.Iter)
		f.stmts(s.Body, s.Orelse)
		s.Iter = frozen(s.Iter)
	case *ast.AsyncFor:
		f.fold(&s.Target, &s.Iter)
		f.stmts(s.Body, s.Orelse)
	case *ast.While:
		f.fold(&s.Test)
		f.stmts(s.Body, s.Orelse)
	case *ast.If:
		f.fold(&s.Test)
		f.stmts(s.Body, s.Orelse)
	case *ast.With:
		for _, item := range s.Items {
			f.fold(&item.ContextExpr, &item.OptionalVars)
		}
		f.stmts(s.Body)
	case *ast.AsyncWith:
		f.stmt((*ast.With)(s))
	case *ast.Match:
		f.fold(&s.Subject)
		for _, c := range s.Cases {
			f.patterns(c.Pattern)
			f.fold(&c.Guard)
			f.stmts(c.Body)
		}
	case *ast.Raise:
		f.fold(&s.Exc, &s.Cause)
	case *ast.Try:
		f.stmts(s.Body, s.Orelse, s.Finalbody)
		for _, h := range s.Handlers {
			f.fold(&h.Type)
			f.stmts(h.Body)
		}
	case *ast.TryStar:
		f.stmt((*ast.Try)(s))
	case *ast.Assert:
		f.fold(&s.Test, &s.Msg)
	case *ast.ExprStmt:
		f.fold(&s.Value)
	}
}

func (f *folder) annotation(e *ast.Expr) {
	if !f.LazyAnnotations {
		f.fold(e)
	}
}

func (f *folder) arguments(a *ast.Arguments) {
	for _, group := range [...][]*ast.Arg{a.Posonlyargs, a.Args, a.Kwonlyargs, {a.Vararg, a.Kwarg}} {
		for _, arg := range group {
			if arg != nil {
				f.annotation(&arg.Annotation)
			}
		}
	}
	f.each(a.Defaults, a.KwDefaults)
}

func (f *folder) keywords(list []*ast.Keyword) {
	for _, k := range list {
		f.fold(&k.Value)
	}
}

func (f *folder) typeParams(list []ast.TypeParam) {
	for _, param := range list {
		switch p := param.(type) {
		case *ast.TypeVar:
			f.fold(&p.Bound)
			f.fold(&p.DefaultValue)
		case *ast.ParamSpec:
			f.fold(&p.DefaultValue)
		case *ast.TypeVarTuple:
			f.fold(&p.DefaultValue)
		}
	}
}

func (f *folder) patterns(list ...ast.Pattern) {
	f.depth.Enter()
	for _, pattern := range list {
		switch p := pattern.(type) {
		case *ast.MatchValue:
			f.fold(&p.Value)
		case *ast.MatchSequence:
			f.patterns(p.Patterns...)
		case *ast.MatchMapping:
			f.each(p.Keys)
			f.patterns(p.Patterns...)
		case *ast.MatchClass:
			f.patterns(p.Patterns...)
			f.patterns(p.KwdPatterns...)
		case *ast.MatchAs:
			f.patterns(p.Pattern)
		case *ast.MatchOr:
			f.patterns(p.Patterns...)
		}
	}
	f.depth.Leave()
}

func (f *folder) loops(list []*ast.Comprehension) {
	for _, loop := range list {
		f.fold(&loop.Target, &loop.Iter)
		f.each(loop.Ifs)
		loop.Iter = frozen(loop.Iter)
	}
}

func (f *folder) each(lists ...[]ast.Expr) {
	for _, list := range lists {
		for i := range list {
			f.fold(&list[i])
		}
	}
}

// fold replaces expressions, which may be nil, by their folded forms.
func (f *folder) fold(places ...*ast.Expr) {
	f.depth.Enter()
	for _, place := range places {
		if *place != nil {
			f.operands(*place)
			*place = f.evaluate(*place)
		}
	}
	f.depth.Leave()
}

func (f *folder) operands(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.BoolOp:
		f.each(e.Values)
	case *ast.NamedExpr:
		f.fold(&e.Value)
	case *ast.BinOp:
		f.fold(&e.Left, &e.Right)
	case *ast.UnaryOp:
		f.fold(&e.Operand)
	case *ast.Lambda:
		f.arguments(e.Args)
		f.fold(&e.Body)
	case *ast.IfExp:
		f.fold(&e.Test, &e.Body, &e.Orelse)
	case *ast.Dict:
		f.each(e.Keys, e.Values)
	case *ast.Set:
		f.each(e.Elts)
	case *ast.List:
		f.each(e.Elts)
	case *ast.Tuple:
		f.each(e.Elts)
	case *ast.ListComp:
		f.fold(&e.Elt)
		f.loops(e.Generators)
	case *ast.SetComp:
		f.fold(&e.Elt)
		f.loops(e.Generators)
	case *ast.GeneratorExp:
		f.fold(&e.Elt)
		f.loops(e.Generators)
	case *ast.DictComp:
		f.fold(&e.Key, &e.Value)
		f.loops(e.Generators)
	case *ast.Await:
		f.fold(&e.Value)
	case *ast.Yield:
		f.fold(&e.Value)
	case *ast.YieldFrom:
		f.fold(&e.Value)
	case *ast.Compare:
		f.fold(&e.Left)
		f.each(e.Comparators)
	case *ast.Call:
		f.fold(&e.Func)
		f.each(e.Args)
		f.keywords(e.Keywords)
	case *ast.FormattedValue:
		f.fold(&e.Value, &e.FormatSpec)
	case *ast.JoinedStr:
		f.each(e.Values)
	case *ast.Attribute:
		f.fold(&e.Value)
	case *ast.Subscript:
		f.fold(&e.Value, &e.Slice)
	case *ast.Starred:
		f.fold(&e.Value)
	case *ast.Slice:
		f.fold(&e.Lower, &e.Upper, &e.Step)
	}
}

// valueOf returns a literal's value, and nil for any other expression.
func valueOf(e ast.Expr) any {
	if literal, ok := e.(*ast.Constant); ok {
		return literal.Value
	}
	return nil
}

// evaluate simplifies an expression whose operands are folded.
func (f *folder) evaluate(expr ast.Expr) ast.Expr {
	var value any
	switch e := expr.(type) {
	case *ast.Name:
		if e.ID == "__debug__" && e.Ctx == ast.Load {
			value = f.Debug
		}
	case *ast.UnaryOp:
		if test, ok := e.Operand.(*ast.Compare); ok && e.Op == ast.Not && len(test.Ops) == 1 && test.Ops[0] >= ast.Is {
			test.Ops[0] = negations[test.Ops[0]]
			return test
		}
		value = unary(e.Op, valueOf(e.Operand))
	case *ast.BinOp:
		format, isString := valueOf(e.Left).(string)
		if args, ok := e.Right.(*ast.Tuple); ok && isString && e.Op == ast.Modulo {
			return percentToFString(e, format, args.Elts)
		}
		value = binary(e.Op, valueOf(e.Left), valueOf(e.Right))
	case *ast.Tuple:
		if items, ok := ast.Constants(e.Elts); ok && e.Ctx == ast.Load {
			value = constant.Tuple(items)
		}
	case *ast.Subscript:
		if e.Ctx == ast.Load {
			value = item(valueOf(e.Value), valueOf(e.Slice))
		}
	case *ast.Compare:
		if last := len(e.Ops) - 1; e.Ops[last] == ast.In || e.Ops[last] == ast.NotIn {
			e.Comparators[last] = frozen(e.Comparators[last])
		}
	}
	if value == nil {
		return expr
	}
	return &ast.Constant{Span: expr.Pos(), Value: value}
}

var negations = [...]ast.CmpOperator{ast.Is: ast.IsNot, ast.IsNot: ast.Is, ast.In: ast.NotIn, ast.NotIn: ast.In}

// frozen returns the immutable form of a display that is only iterated over or searched.
func frozen(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.List:
		if items, ok := ast.Constants(e.Elts); ok {
			return &ast.Constant{Span: e.Span, Value: constant.Tuple(items)}
		} else if !slices.ContainsFunc(e.Elts, ast.IsStarred) {
			return (*ast.Tuple)(e)
		}
	case *ast.Set:
		if items, ok := ast.Constants(e.Elts); ok {
			return &ast.Constant{Span: e.Span, Value: constant.NewFrozenSet(items)}
		}
	}
	return expr
}

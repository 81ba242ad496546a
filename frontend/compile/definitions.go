package compile

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/symtable"
	"github.com/krait/krait/frontend/unparse"
)

// body compiles the statements of a module or a class.
func (u *unit) body(at ast.Span, list []ast.Stmt) {
	u.setUpAnnotations(at, list)
	if doc := ast.Docstring(list); doc != nil {
		if list = list[1:]; u.Optimize < 2 {
			u.constant(doc.Span, dedent(doc.Value.(string)))
			u.store(nowhere, "__doc__")
		}
	}
	u.stmts(list)
}

func (u *unit) setUpAnnotations(at ast.Span, list []ast.Stmt) {
	if annotates(list) {
		u.op(at, bc.SetupAnnotations)
	}
}

// annotates reports whether the statements annotate anything in their own block.
func annotates(list []ast.Stmt) bool {
	try := func(s *ast.Try) bool {
		return annotates(s.Body) || annotates(s.Orelse) || annotates(s.Finalbody) ||
			slices.ContainsFunc(s.Handlers, func(h *ast.ExceptHandler) bool { return annotates(h.Body) })
	}
	return slices.ContainsFunc(list, func(stmt ast.Stmt) bool {
		switch s := stmt.(type) {
		case *ast.AnnAssign:
			return true
		case *ast.For:
			return annotates(s.Body) || annotates(s.Orelse)
		case *ast.AsyncFor:
			return annotates(s.Body) || annotates(s.Orelse)
		case *ast.While:
			return annotates(s.Body) || annotates(s.Orelse)
		case *ast.If:
			return annotates(s.Body) || annotates(s.Orelse)
		case *ast.With:
			return annotates(s.Body)
		case *ast.AsyncWith:
			return annotates(s.Body)
		case *ast.Try:
			return try(s)
		case *ast.TryStar:
			return try((*ast.Try)(s))
		case *ast.Match:
			return slices.ContainsFunc(s.Cases, func(m *ast.MatchCase) bool { return annotates(m.Body) })
		}
		return false
	})
}

// dedent expands a docstring's tabs, and removes the first line's indentation and what the others have in common.
func dedent(doc string) string {
	lines := strings.Split(expandTabs(doc), "\n")
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	margin := -1
	for _, line := range lines[1:] {
		if n := indent(line); n < len(line) && (margin < 0 || n < margin) {
			margin = n
		}
	}
	lines[0] = lines[0][indent(lines[0]):]
	for i := 1; i < len(lines); i++ {
		lines[i] = lines[i][min(max(margin, 0), indent(lines[i])):]
	}
	return strings.Join(lines, "\n")
}

func expandTabs(s string) string {
	if !strings.Contains(s, "\t") {
		return s
	}
	var out []byte
	column := 0
	for _, b := range []byte(s) {
		switch {
		case b == '\t':
			out = append(out, "        "[column%8:]...)
			column = 0
			continue
		case b == '\n' || b == '\r':
			column = 0
		case b&0xC0 != 0x80:
			column++
		}
		out = append(out, b)
	}
	return string(out)
}

// decorators evaluates them, and returns the line where the definition starts.
func (u *unit) decorators(list []ast.Expr, line int32) int32 {
	if len(list) == 0 {
		return line
	}
	u.exprs(list)
	return list[0].Pos().Line
}

func (u *unit) decorateAndStore(at ast.Span, decorators []ast.Expr, name string) {
	for _, d := range slices.Backward(decorators) {
		u.Emit(d.Pos(), bc.Call, 0)
	}
	u.store(at, name)
}

func (u *unit) function(s *ast.FunctionDef, r role) {
	at := s.Span
	checkParams(s.Args)
	checkAssignable(at, s.Name)
	line := u.decorators(s.DecoratorList, s.Line)
	attrs := u.defaults(at, s.Args)

	// The defaults are evaluated outside the scope of the type parameters, and passed into it.
	passed := bits.OnesCount(uint(attrs))
	if len(s.TypeParams) > 0 && passed == 2 {
		u.Emit(at, bc.Swap, 2)
	}
	home := u.enterGeneric(s, s.Name, line, s.TypeParams)
	if home != u {
		home.typeParams(s.TypeParams)
		home.code.ArgCount = passed
		for i := range passed {
			home.Emit(at, bc.LoadFast, i)
		}
	}
	attrs |= home.annotations(at, s.Args, s.Returns)
	home.makeFunction(at, home.functionBody(s, r, line), attrs)
	if home != u {
		home.Emit(at, bc.Swap, 2)
		home.Emit(at, bc.CallIntrinsic2, bc.IntrinsicSetFunctionTypeParams)
		u.leaveGeneric(at, home, passed)
	}
	u.decorateAndStore(at, s.DecoratorList, s.Name)
}

func (u *unit) functionBody(s *ast.FunctionDef, r role, line int32) *bc.Code {
	f := u.newUnit(u, u.table.BlockOf(s, symtable.Function), r, s.Name, line)
	body := s.Body
	var doc any = none
	if literal := ast.Docstring(body); literal != nil {
		if body = body[1:]; u.Optimize < 2 {
			doc = dedent(literal.Value.(string))
		}
	}
	f.Const(doc)
	f.countParams(s.Args)
	f.guardStopIteration(func() { f.stmts(body) })
	return f.finish()
}

// guardStopIteration starts a function and compiles its body. A StopIteration
// that escapes a generator or a coroutine becomes a RuntimeError.
func (u *unit) guardStopIteration(body func()) {
	start := lineStart(int32(u.code.FirstLine))
	if !u.block.Generator && !u.block.Coroutine {
		u.Emit(start, bc.Resume, bc.ResumeAtStart)
		body()
		return
	}
	handler := u.forward(nowhere, bc.SetupCleanup)
	u.Emit(start, bc.Resume, bc.ResumeAtStart)
	u.enter(start, region{kind: plainRegion})
	body()
	u.leave()
	u.constant(nowhere, none)
	u.op(nowhere, bc.ReturnValue)
	u.Bind(handler)
	u.Emit(nowhere, bc.CallIntrinsic1, bc.IntrinsicStopIterationError)
	u.Emit(nowhere, bc.Reraise, 1)
}

func (u *unit) lambda(e *ast.Lambda) {
	checkParams(e.Args)
	attrs := u.defaults(e.Span, e.Args)
	f := u.nest(e, symtable.Function, functionRole, "<lambda>", e.Line)
	f.Const(none) // so that a string in the body is not taken for a docstring
	f.countParams(e.Args)
	f.expr(e.Body)
	if f.block.Generator {
		f.op(nowhere, bc.ReturnValue)
	} else {
		f.op(e.Body.Pos(), bc.ReturnValue)
	}
	u.makeFunction(e.Span, f.finish(), attrs)
}

func (u *unit) countParams(args *ast.Arguments) {
	u.code.PosOnlyArgCount = len(args.Posonlyargs)
	u.code.ArgCount = len(args.Posonlyargs) + len(args.Args)
	u.code.KwOnlyArgCount = len(args.Kwonlyargs)
}

// params lists the parameters in the order of __annotations__.
func params(args *ast.Arguments) []*ast.Arg {
	all := slices.Concat(args.Args, args.Posonlyargs, []*ast.Arg{args.Vararg}, args.Kwonlyargs, []*ast.Arg{args.Kwarg})
	return slices.DeleteFunc(all, func(arg *ast.Arg) bool { return arg == nil })
}

func checkParams(args *ast.Arguments) {
	for _, arg := range params(args) {
		checkAssignable(arg.Span, arg.Arg)
	}
}

func (u *unit) defaults(at ast.Span, args *ast.Arguments) (attrs int) {
	if len(args.Defaults) > 0 {
		u.exprs(args.Defaults)
		u.Emit(at, bc.BuildTuple, len(args.Defaults))
		attrs |= bc.FuncDefaults
	}
	var names constant.Tuple
	for i, value := range args.KwDefaults {
		if value != nil {
			names = append(names, u.block.Mangle(args.Kwonlyargs[i].Arg))
			u.expr(value)
		}
	}
	if len(names) > 0 {
		u.constant(at, names)
		u.Emit(at, bc.BuildConstKeyMap, len(names))
		attrs |= bc.FuncKwDefaults
	}
	return attrs
}

func (u *unit) annotations(at ast.Span, args *ast.Arguments, returns ast.Expr) (attrs int) {
	count := 0
	for _, arg := range append(params(args), &ast.Arg{Arg: "return", Annotation: returns}) {
		if arg.Annotation == nil {
			continue
		}
		count += 2
		u.constant(at, u.block.Mangle(arg.Arg))
		if u.lazyAnnotations() {
			u.annotation(arg.Annotation)
		} else {
			u.soleValue(at, arg.Annotation)
		}
	}
	if count == 0 {
		return 0
	}
	u.Emit(at, bc.BuildTuple, count)
	return bc.FuncAnnotations
}

func (u *unit) lazyAnnotations() bool { return u.Futures&bc.FutureAnnotations != 0 }

func (u *unit) annotation(e ast.Expr) {
	if u.lazyAnnotations() {
		u.constant(e.Pos(), unparse.Expr(e))
	} else {
		u.expr(e)
	}
}

// soleValue evaluates e, which may be *Ts: that stands for the one item of Ts.
func (u *unit) soleValue(at ast.Span, e ast.Expr) {
	if starred, ok := e.(*ast.Starred); ok {
		u.expr(starred.Value)
		u.Emit(at, bc.UnpackSequence, 1)
	} else {
		u.expr(e)
	}
}

func (u *unit) class(s *ast.ClassDef) {
	at := s.Span
	line := u.decorators(s.DecoratorList, s.Line)
	home := u.enterGeneric(s, s.Name, line, s.TypeParams)
	if home != u {
		home.typeParams(s.TypeParams)
		home.store(at, ".type_params")
	}
	code := home.classBody(s, line)
	home.op(at, bc.LoadBuildClass, bc.PushNull)
	home.makeFunction(at, code, 0)
	home.constant(at, s.Name)
	if home == u {
		u.arguments(at, 2, s.Bases, s.Keywords)
	} else {
		home.load(at, ".type_params")
		home.Emit(at, bc.CallIntrinsic1, bc.IntrinsicSubscriptGeneric)
		home.store(at, ".generic_base")
		home.arguments(at, 2, append(slices.Clip(s.Bases), &ast.Name{Span: at, ID: ".generic_base"}), s.Keywords)
		u.leaveGeneric(at, home, 0)
	}
	u.decorateAndStore(at, s.DecoratorList, s.Name)
}

func (u *unit) classBody(s *ast.ClassDef, line int32) *bc.Code {
	c := u.nest(s, symtable.Class, classRole, s.Name, line)
	at := lineStart(line)
	c.load(at, "__name__")
	c.store(at, "__module__")
	c.constant(at, c.code.QualName)
	c.store(at, "__qualname__")
	c.constant(at, int64(line))
	c.store(at, "__firstlineno__")
	if len(s.TypeParams) > 0 {
		c.load(at, ".type_params")
		c.store(at, "__type_params__")
	}
	if c.block.NeedsClassDict {
		c.op(at, bc.LoadLocals)
		c.Emit(at, bc.StoreDeref, c.cellIndex("__classdict__", symtable.Cell))
	}
	c.body(at, s.Body)

	slices.Sort(c.selfStores)
	c.constant(nowhere, constant.Strings(slices.Compact(c.selfStores)))
	c.store(nowhere, "__static_attributes__")
	if c.block.NeedsClassDict {
		c.Emit(nowhere, bc.LoadClosure, c.cellIndex("__classdict__", symtable.Cell))
		c.store(nowhere, "__classdictcell__")
	}
	if c.block.NeedsClassCell {
		c.Emit(nowhere, bc.LoadClosure, c.cellIndex("__class__", symtable.Cell))
		c.Emit(nowhere, bc.Copy, 1)
		c.store(nowhere, "__classcell__")
		c.op(nowhere, bc.ReturnValue)
	}
	return c.finish()
}

func (u *unit) typeAlias(s *ast.TypeAlias) {
	at, name := s.Span, s.Name.(*ast.Name).ID
	home := u.enterGeneric(s, name, s.Line, s.TypeParams)
	home.constant(at, name)
	if home == u {
		u.constant(at, none)
	} else {
		home.typeParams(s.TypeParams)
	}
	value := home.nest(s, symtable.TypeAlias, functionRole, name, s.Line)
	value.Const(none)
	value.expr(s.Value)
	value.op(at, bc.ReturnValue)
	home.makeFunction(at, value.finish(), 0)
	home.Emit(at, bc.BuildTuple, 3)
	home.Emit(at, bc.CallIntrinsic1, bc.IntrinsicTypeAlias)
	if home != u {
		u.leaveGeneric(at, home, 0)
	}
	u.store(at, name)
}

// enterGeneric returns the unit in which a definition is made: a function of its own if it has type parameters, else u.
func (u *unit) enterGeneric(s ast.Stmt, name string, line int32, params []ast.TypeParam) *unit {
	if len(params) == 0 {
		return u
	}
	return u.nest(s, symtable.TypeParameters, typeParamsRole, "<generic parameters of "+name+">", line)
}

// leaveGeneric ends that function and calls it with the values on the stack.
func (u *unit) leaveGeneric(at ast.Span, home *unit, args int) {
	home.op(nowhere, bc.ReturnValue)
	u.makeFunction(at, home.finish(), 0)
	if args == 0 {
		u.op(at, bc.PushNull)
		u.Emit(at, bc.Call, 0)
	} else {
		u.Emit(at, bc.Swap, args+1)
		u.Emit(at, bc.Call, args-1)
	}
}

func (u *unit) typeParams(list []ast.TypeParam) {
	seenDefault := false
	for _, param := range list {
		var (
			name      string
			bound     ast.Expr
			fallback  ast.Expr
			intrinsic int
		)
		switch p := param.(type) {
		case *ast.TypeVar:
			name, bound, fallback, intrinsic = p.Name, p.Bound, p.DefaultValue, bc.IntrinsicTypeVar
		case *ast.ParamSpec:
			name, fallback, intrinsic = p.Name, p.DefaultValue, bc.IntrinsicParamSpec
		case *ast.TypeVarTuple:
			name, fallback, intrinsic = p.Name, p.DefaultValue, bc.IntrinsicTypeVarTuple
		}
		at := param.Pos()
		u.constant(at, name)
		if bound == nil {
			u.Emit(at, bc.CallIntrinsic1, intrinsic)
		} else {
			u.deferred(name, bound, false)
			intrinsic = bc.IntrinsicTypeVarWithBound
			if _, ok := bound.(*ast.Tuple); ok {
				intrinsic = bc.IntrinsicTypeVarWithConstraints
			}
			u.Emit(at, bc.CallIntrinsic2, intrinsic)
		}
		if fallback != nil {
			seenDefault = true
			_, variadic := param.(*ast.TypeVarTuple)
			u.deferred(name, fallback, variadic)
			u.Emit(at, bc.CallIntrinsic2, bc.IntrinsicSetTypeParamDefault)
		} else if seenDefault {
			diag.Fail(at, "non-default type parameter '%s' follows default type parameter", name)
		}
		u.Emit(at, bc.Copy, 1)
		u.store(at, name)
	}
	u.Emit(list[0].Pos(), bc.BuildTuple, len(list))
}

// deferred makes the function that evaluates a type parameter's bound or default when it is first asked for.
func (u *unit) deferred(name string, e ast.Expr, allowStar bool) {
	at := e.Pos()
	f := u.nest(e, symtable.TypeVariable, typeParamsRole, name, at.Line)
	if allowStar {
		f.soleValue(at, e)
	} else {
		f.expr(e)
	}
	f.op(at, bc.ReturnValue)
	u.makeFunction(at, f.finish(), 0)
}

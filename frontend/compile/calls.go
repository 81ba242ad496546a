package compile

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/symtable"
)

func (u *unit) call(e *ast.Call) {
	checkKeywords(e.Keywords)
	if method, ok := e.Func.(*ast.Attribute); ok && u.isMethodCall(e, method) {
		u.loadAttribute(method, true)
		u.plainArguments(atAttribute(e.Span, method), atAttribute(method.Span, method), 0, e.Args, e.Keywords)
		return
	}
	u.checkCallable(e.Func)
	u.expr(e.Func)
	u.op(e.Func.Pos(), bc.PushNull)
	u.arguments(e.Span, 0, e.Args, e.Keywords)
}

func unpacksArguments(args []ast.Expr, keywords []*ast.Keyword) bool {
	return slices.ContainsFunc(args, ast.IsStarred) ||
		slices.ContainsFunc(keywords, func(k *ast.Keyword) bool { return k.Arg == "" })
}

// isMethodCall reports whether the call should avoid making a bound method. An imported name is probably a module.
func (u *unit) isMethodCall(e *ast.Call, method *ast.Attribute) bool {
	if owner, ok := method.Value.(*ast.Name); ok && u.module.symbol(owner.ID).Use&symtable.Imported != 0 {
		return false
	}
	return len(e.Args)+len(e.Keywords)+min(len(e.Keywords), 1) < stackBudget && !unpacksArguments(e.Args, e.Keywords)
}

func (u *unit) loadAttribute(e *ast.Attribute, asMethod bool) {
	flags := 0
	if asMethod {
		flags = 1
	}
	super, ok := e.Value.(*ast.Call)
	if !ok || e.Attr == "__class__" || !u.isBuiltinSuper(super) {
		u.expr(e.Value)
		u.Emit(atAttribute(e.Span, e), bc.LoadAttr, u.nameIndex(e.Attr)<<1|flags)
		return
	}
	u.expr(super.Func)
	if len(super.Args) == 2 {
		flags |= 2
		u.exprs(super.Args)
	} else {
		u.load(super.Span, "__class__")
		u.load(super.Span, u.Locals.List[0])
	}
	u.Emit(e.Span, bc.LoadSuperAttr, u.nameIndex(e.Attr)<<2|flags)
	u.op(atAttribute(e.Span, e), bc.Nop)
}

// isBuiltinSuper reports whether a call is super() in a method or super(a, b), and the module does not mention the name.
func (u *unit) isBuiltinSuper(e *ast.Call) bool {
	name, ok := e.Func.(*ast.Name)
	if !ok || name.ID != "super" || len(e.Keywords) > 0 ||
		u.scopeOf("super") != symtable.GlobalImplicit || u.module.scopeOf("super") != symtable.Unknown {
		return false
	}
	if len(e.Args) == 0 {
		return u.code.ArgCount > 0 && u.scopeOf("__class__") == symtable.Free
	}
	return len(e.Args) == 2 && !slices.ContainsFunc(e.Args, ast.IsStarred)
}

func checkKeywords(keywords []*ast.Keyword) {
	count := map[string]int{}
	for _, k := range keywords {
		count[k.Arg]++
	}
	for i, k := range keywords {
		if checkAssignable(k.Span, k.Arg); k.Arg != "" && count[k.Arg] > 1 {
			later := keywords[i+1:]
			again := slices.IndexFunc(later, func(other *ast.Keyword) bool { return other.Arg == k.Arg })
			diag.Fail(later[again].Span, "keyword argument repeated: %s", k.Arg)
		}
	}
}

// arguments finishes a call, of which the function and the first pushed arguments are on the stack.
func (u *unit) arguments(at ast.Span, pushed int, args []ast.Expr, keywords []*ast.Keyword) {
	checkKeywords(keywords)
	if len(args)+2*len(keywords) <= stackBudget && !unpacksArguments(args, keywords) {
		u.plainArguments(at, at, pushed, args, keywords)
		return
	}
	if pushed == 0 && len(args) == 1 && ast.IsStarred(args[0]) {
		u.expr(args[0].(*ast.Starred).Value)
	} else {
		u.display(at, tupleDisplay, pushed, args)
	}
	if len(keywords) == 0 {
		u.Emit(at, bc.CallFunctionEx, 0)
		return
	}
	keys, values := make([]ast.Expr, len(keywords)), make([]ast.Expr, len(keywords))
	for i, k := range keywords {
		if values[i] = k.Value; k.Arg != "" {
			keys[i] = &ast.Constant{Span: at, Value: k.Arg}
		}
	}
	u.mapping(at, nowhere, keys, values, bc.DictMerge, len(keys))
	u.Emit(at, bc.CallFunctionEx, 1)
}

func (u *unit) plainArguments(at, namesAt ast.Span, pushed int, args []ast.Expr, keywords []*ast.Keyword) {
	u.exprs(args)
	if len(keywords) == 0 {
		u.Emit(at, bc.Call, pushed+len(args))
		return
	}
	names := make(constant.Tuple, len(keywords))
	for i, k := range keywords {
		names[i] = k.Arg
		u.expr(k.Value)
	}
	u.constant(namesAt, names)
	u.Emit(at, bc.CallKw, pushed+len(args)+len(keywords))
}

package codes

import (
	"bytes"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/object"
)

var (
	nameBuiltins = object.Name("__builtins__")
	nameDict     = object.Name("__dict__")
	nameDir      = object.Name("__dir__")
	nameSort     = object.Name("sort")
)

// Builtins returns the built-in functions that this package implements.
func Builtins() []*object.Spec {
	return []*object.Spec{
		object.Fn7("compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1, *, _feature_version=-1)", compile).
			WithDoc("Compile source into a code object that can be executed by exec() or eval()."),
		object.Fn3("eval(source, /, globals=None, locals=None)", eval).
			WithDoc("Evaluate the given source in the context of globals and locals."),
		object.Fn4("exec(source, /, globals=None, locals=None, *, closure=None)", exec).
			WithDoc("Execute the given source in the context of globals and locals."),
		object.Fn0("globals()", func(t *object.Thread) (object.Value, error) {
			if f := t.Top(); f.Code != nil {
				return t.Current().Func.Globals.Value(), nil
			}
			return object.Nil, errNoFrame()
		}).WithDoc("Return the dictionary containing the current scope's global variables."),
		object.Fn0("locals()", currentLocals).WithDoc("Return a dictionary containing the current scope's local variables."),
		object.Fn1("vars(object=?, /)", vars).WithDoc("Return object.__dict__ or, without an argument, locals()."),
		object.Fn1("dir(object=?, /)", dir).WithDoc("Return a sorted list of an object's attributes or, without an argument, of the names in the current scope."),
	}
}

func errNoFrame() error { return object.SystemError.Exception("frame does not exist") }

func currentLocals(t *object.Thread) (object.Value, error) {
	if f := t.Current(); f != nil {
		return Locals(t, f)
	}
	return object.Nil, errNoFrame()
}

func vars(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNil() {
		return currentLocals(t)
	}
	dict, err := t.OptionalAttr(v, nameDict)
	if dict.IsNil() && err == nil {
		err = object.TypeError.Exception("vars() argument must have __dict__ attribute")
	}
	return dict, err
}

func dir(t *object.Thread, v object.Value) (_ object.Value, err error) {
	var found []object.Value
	if v.IsNil() {
		if v, err = currentLocals(t); err == nil {
			found, err = t.Keys(v)
		}
	} else if v, err = t.CallSpecial(v, nameDir); !v.IsNil() {
		found, err = t.Collect(v)
	} else if err == nil {
		err = object.TypeError.Exception("object does not provide __dir__")
	}
	if err != nil {
		return object.Nil, err
	}
	list := object.NewList(found...).Value()
	_, err = t.CallMethod(list, nameSort)
	return list, err
}

func isMapping(v object.Value) bool { return v.Type().GetItem != nil }

// scopes fills in the namespaces that eval or exec was not given.
func scopes(t *object.Thread, globals, locals object.Value) (_ *object.Dict, _ object.Value, err error) {
	dict := globals.Dict()
	if dict == nil {
		if t.Current() == nil {
			return nil, object.Nil, errNoFrame()
		}
		if dict = t.Current().Func.Globals; locals.IsNone() {
			locals, err = currentLocals(t)
		}
	} else if locals.IsNone() {
		locals = globals
	}
	if dict.GetStr(nameBuiltins).IsNil() {
		dict.SetStr(nameBuiltins, t.CurrentBuiltins())
	}
	return dict, locals, err
}

// compileText compiles the string that eval or exec was given.
func compileText(t *object.Thread, source object.Value, caller string, mode parser.Mode) (*object.Code, error) {
	opts := Options(t, "<string>", mode)
	opts.Futures = inheritedFutures(t)
	src, err := SourceText(t, source, &opts, caller, "string, bytes or code")
	if err != nil {
		return nil, err
	}
	if mode == parser.Eval {
		src = bytes.TrimLeft(src, " \t")
	}
	return Compile(t, src, opts)
}

func eval(t *object.Thread, source, globals, locals object.Value) (object.Value, error) {
	switch {
	case !locals.IsNone() && !isMapping(locals):
		return object.Nil, object.TypeError.Exception("locals must be a mapping")
	case globals.IsNone() || globals.Kind() == object.KindDict:
	case isMapping(globals):
		return object.Nil, object.TypeError.Exception("globals must be a real dict; try eval(expr, {}, mapping)")
	default:
		return object.Nil, object.TypeError.Exception("globals must be a dict")
	}
	dict, locals, err := scopes(t, globals, locals)
	if err != nil {
		return object.Nil, err
	}
	code := object.Cast[object.Code](source, object.CodeType)
	if code == nil {
		if code, err = compileText(t, source, "eval", parser.Eval); err != nil {
			return object.Nil, err
		}
	} else if code.CountOfKind(bytecode.KindFree) > 0 {
		return object.Nil, object.TypeError.Exception("code object passed to eval() may not contain free variables")
	}
	return t.Exec(code, dict, locals, nil)
}

func exec(t *object.Thread, source, globals, locals, closure object.Value) (object.Value, error) {
	switch {
	case !globals.IsNone() && globals.Kind() != object.KindDict:
		return object.Nil, object.TypeError.Errorf("exec() globals must be a dict, not %s", globals.TypeName())
	case !locals.IsNone() && !isMapping(locals):
		return object.Nil, object.TypeError.Errorf("locals must be a mapping or None, not %s", locals.TypeName())
	}
	dict, locals, err := scopes(t, globals, locals)
	if err != nil {
		return object.Nil, err
	}
	code := object.Cast[object.Code](source, object.CodeType)
	switch {
	case code != nil:
		err = checkClosure(code.CountOfKind(bytecode.KindFree), closure)
	case !closure.IsNone():
		err = object.TypeError.Exception("closure can only be used when source is a code object")
	default:
		code, err = compileText(t, source, "exec", parser.Exec)
	}
	if err == nil {
		_, err = t.Exec(code, dict, locals, closure.Tuple())
	}
	return object.None, err
}

func checkClosure(frees int, closure object.Value) error {
	switch {
	case frees == 0 && !closure.IsNone():
		return object.TypeError.Exception("cannot use a closure with this code object")
	case closure.Tuple().Len() != frees || !firstNonCell(closure.Tuple()).IsNil():
		return object.TypeError.Errorf("code object requires a closure of exactly length %d", frees)
	}
	return nil
}

package ops

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// MakeFunction returns a new function.
func MakeFunction(t *object.Thread, code object.Value, globals *object.Dict) (object.Value, error) {
	if code.Type() != object.CodeType {
		return object.Nil, object.SystemError.Exception("bad bytecode: a function needs a code object")
	}
	return t.NewFunction(object.As[object.Code](code), globals).Value(), nil
}

// SetFunctionAttr completes a new function.
func SetFunctionAttr(function object.Value, which int, v object.Value) error {
	switch fn := function.Function(); {
	case fn == nil:
	case which == bytecode.FuncDefaults && v.Kind() == object.KindTuple:
		fn.Defaults = v.Tuple()
		return nil
	case which == bytecode.FuncKwDefaults && v.Kind() == object.KindDict:
		fn.KwDefaults = v.Dict()
		return nil
	case which == bytecode.FuncClosure && v.Kind() == object.KindTuple:
		fn.Closure = v.Tuple()
		return nil
	case which == bytecode.FuncAnnotations:
		fn.Annotations = v
		return nil
	}
	return object.SystemError.Exception("bad bytecode: no such attribute of a function")
}

// Closure returns the n cells of a function.
func Closure(fn *object.Function, n int) (object.Value, error) {
	if n == 0 || fn.Closure.Len() != n {
		return object.Nil, object.SystemError.Exception("bad bytecode: the closure does not fit the code")
	}
	return fn.Closure.Value(), nil
}

// SpreadArguments returns the arguments of callee(*iterable, **keywords). keywords may be Nil.
func SpreadArguments(t *object.Thread, callee, iterable, keywords object.Value) ([]object.Value, *object.Tuple, error) {
	if !keywords.IsNil() && keywords.Exact() != object.KindDict {
		merged := object.NewDict().Value()
		if err := DictMerge(t, merged, keywords, callee); err != nil {
			return nil, nil, err
		}
		keywords = merged
	}
	if !object.Iterable(iterable) {
		return nil, nil, object.TypeError.Errorf("%s argument after * must be an iterable, not %s", FunctionName(t, callee), iterable.TypeName())
	}
	args, err := t.Collect(iterable)
	if err != nil || keywords.IsNil() {
		return args, nil, err
	}
	return object.SpreadKeywords(args, keywords.Dict())
}

// CheckInit checks what an __init__ returned.
func CheckInit(result object.Value) error {
	if result.IsNone() {
		return nil
	}
	return object.TypeError.Errorf("__init__() should return None, not '%s'", result.TypeName())
}

// WithNames has the methods that enter and exit a "with", and an "async with".
var WithNames = [2][2]*object.Str{
	{object.Name("__enter__"), object.Name("__exit__")},
	{object.Name("__aenter__"), object.Name("__aexit__")},
}

// LoadWith returns the bound methods of a context manager.
func LoadWith(t *object.Thread, manager object.Value, async bool) (exit, enter object.Value, err error) {
	names, protocol := WithNames[0], "context manager protocol"
	if async {
		names, protocol = WithNames[1], "asynchronous context manager protocol"
	}
	var methods [2]object.Value
	for i, name := range names {
		if methods[i], err = t.LookupSpecial(manager, name); err != nil {
			return exit, enter, err
		}
		if methods[i].IsNil() {
			if i == 1 {
				protocol += " (missed " + name.String() + " method)"
			}
			return exit, enter, object.TypeError.Errorf("'%s' object does not support the %s", manager.TypeName(), protocol)
		}
	}
	return methods[1], methods[0], nil
}

// ExitWith calls a context manager's exit method for an exception.
func ExitWith(t *object.Thread, exit, exception object.Value) (object.Value, error) {
	traceback := object.None
	if e := exception.Exception(); e != nil && e.Traceback != nil {
		traceback = e.Traceback.Value()
	}
	return t.Call(exit, exception.Type().Value(), exception, traceback)
}

// CallInGo calls anything. args is on the heap, and its first item is a receiver or Nil.
func CallInGo(t *object.Thread, callee object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	self := args[0]
	switch callee.Kind() {
	case object.KindBuiltin:
		if f := object.As[object.Builtin](callee); self.IsNil() {
			return f.Spec.Call(t, f.Self, args[1:], kw)
		}
	case object.KindMethodDescriptor:
		if spec := object.As[object.MethodDescriptor](callee).Spec; !self.IsNil() && self.Type() == spec.Owner {
			return spec.Call(t, self, args[1:], kw)
		}
	}
	if self.IsNil() {
		args = args[1:]
	}
	return t.CallSlot(callee, args, kw)
}

// Yielded finishes a call of next or send, given what the generator handed back: Nil if it has ended.
func Yielded(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNil() {
		return v, object.NewStopIteration(t.Returned)
	}
	return v, nil
}

package codes

import (
	"fmt"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.FunctionType
	typ.Doc = "Create a function object."
	typ.New = object.Fn7("function($type, /, code, globals, name=None, argdefs=None, closure=None, kwdefaults=None)", newFunction).Call
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.String(fmt.Sprintf("<function %s at %#x>", self.Function().QualName, self.Address())), nil
	}
	typ.Define(defineFunction)

	cell := object.CellType
	cell.Doc = "Create a new cell object."
	cell.New = object.Fn2("cell($type, contents=?, /)", func(_ *object.Thread, _, contents object.Value) (object.Value, error) {
		return object.NewCell(contents).Value(), nil
	}).Call
	cell.Repr, cell.Compare = reprCell, compareCells
	cell.Define(func(d *object.Definition) {
		d.GetSet("cell_contents", func(_ *object.Thread, self object.Value) (object.Value, error) {
			if v := object.As[object.Cell](self).V; !v.IsNil() {
				return v, nil
			}
			return object.Nil, object.ValueError.Exception("Cell is empty")
		}, func(_ *object.Thread, self, v object.Value) error {
			object.As[object.Cell](self).V = v
			return nil
		})
	})
}

func newFunction(t *object.Thread, _ object.Value, code *object.Code, globals *object.Dict, name, defaults, closure, kwDefaults object.Value) (object.Value, error) {
	frees := code.CountOfKind(bytecode.KindFree)
	problem := ""
	switch {
	case !name.IsNone() && name.Str() == nil:
		problem = "arg 3 (name) must be None or string"
	case !defaults.IsNone() && defaults.Tuple() == nil:
		problem = "arg 4 (defaults) must be None or tuple"
	case closure.IsNone() && frees > 0:
		problem = "arg 5 (closure) must be tuple"
	case !closure.IsNone() && closure.Tuple() == nil:
		problem = "arg 5 (closure) must be None or tuple"
	case !kwDefaults.IsNone() && kwDefaults.Dict() == nil:
		problem = "arg 6 (kwdefaults) must be None or dict"
	case closure.Tuple().Len() != frees:
		return object.Nil, object.ValueError.Errorf("%s requires closure of length %d, not %d", code.Name, frees, closure.Tuple().Len())
	default:
		if stray := firstNonCell(closure.Tuple()); !stray.IsNil() {
			problem = "arg 5 (closure) expected cell, found " + stray.TypeName()
		}
	}
	if problem != "" {
		return object.Nil, object.TypeError.Exception(problem)
	}
	fn := t.NewFunction(code, globals)
	fn.Defaults, fn.Closure, fn.KwDefaults = defaults.Tuple(), closure.Tuple(), kwDefaults.Dict()
	if !name.IsNone() {
		fn.Name = name.Str()
	}
	return fn.Value(), nil
}

func firstNonCell(closure *object.Tuple) object.Value {
	for _, v := range closure.Items() {
		if v.Type() != object.CellType {
			return v
		}
	}
	return object.Nil
}

// orNone returns None for a nil pointer.
func orNone[T any, P interface {
	*T
	Value() object.Value
}](p P) object.Value {
	if p == nil {
		return object.None
	}
	return p.Value()
}

func defineFunction(d *object.Definition) {
	type function = *object.Function
	// attribute adds one that takes instances of typ. If clearable, set also gets None, which stands for a deletion too.
	attribute := func(name string, typ *object.Type, clearable bool, get func(function) object.Value, set func(function, object.Value)) {
		noun := map[string]string{"str": "string object", "tuple": "tuple object", "dict": "dict object"}[typ.Name]
		if name == "__type_params__" {
			noun = "tuple"
		}
		d.GetSet(name, func(_ *object.Thread, self object.Value) (object.Value, error) { return get(self.Function()), nil },
			func(_ *object.Thread, self, v object.Value) error {
				if v = v.OrNone(); !v.HasType(typ) && !(clearable && v.IsNone()) {
					return object.TypeError.Errorf("%s must be set to a %s", name, noun)
				}
				set(self.Function(), v)
				return nil
			})
	}
	attribute("__name__", object.StrType, false,
		func(fn function) object.Value { return fn.Name.Value() }, func(fn function, v object.Value) { fn.Name = v.Str() })
	attribute("__qualname__", object.StrType, false,
		func(fn function) object.Value { return fn.QualName.Value() }, func(fn function, v object.Value) { fn.QualName = v.Str() })
	attribute("__defaults__", object.TupleType, true,
		func(fn function) object.Value { return orNone(fn.Defaults) }, func(fn function, v object.Value) { fn.SetDefaults(v.Tuple()) })
	attribute("__kwdefaults__", object.DictType, true,
		func(fn function) object.Value { return orNone(fn.KwDefaults) }, func(fn function, v object.Value) { fn.SetKwDefaults(v.Dict()) })
	attribute("__annotations__", object.DictType, true, annotations, func(fn function, v object.Value) { fn.Annotations = v })
	attribute("__type_params__", object.TupleType, false, func(fn function) object.Value {
		if fn.TypeParams == nil {
			return object.EmptyTuple.Value()
		}
		return fn.TypeParams.Value()
	}, func(fn function, v object.Value) { fn.TypeParams = v.Tuple() })

	d.GetSet("__code__", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return self.Function().Code.Value(), nil
	}, setCode)
	d.Set("__doc__", object.NewGetSet(object.MemberType, d.Type, "__doc__",
		func(t *object.Thread, self object.Value) (object.Value, error) {
			return self.Function().Docstring(t), nil
		},
		func(_ *object.Thread, self, v object.Value) error { self.Function().Doc = v.OrNone(); return nil }).Value())
	object.MutableField(d, "__module__", func(fn function) *object.Value { return &fn.Module })
	object.Field(d, "__globals__", func(fn function) object.Value { return fn.Globals.Value() })
	object.Field(d, "__builtins__", func(fn function) object.Value { return fn.Builtins })
	object.Field(d, "__closure__", func(fn function) object.Value { return orNone(fn.Closure) })
}

func annotations(fn *object.Function) object.Value {
	if pairs := fn.Annotations.OrNone(); pairs.Kind() != object.KindDict {
		dict := object.NewDict()
		for items := pairs.Tuple().Items(); len(items) >= 2; items = items[2:] {
			if name := items[0].Str(); name != nil {
				dict.SetStr(name, items[1])
			}
		}
		fn.Annotations = dict.Value()
	}
	return fn.Annotations
}

func setCode(t *object.Thread, self, v object.Value) error {
	fn, code := self.Function(), object.Cast[object.Code](v, object.CodeType)
	if code == nil {
		return object.TypeError.Exception("__code__ must be set to a code object")
	}
	if frees := code.CountOfKind(bytecode.KindFree); frees != fn.Closure.Len() {
		return object.ValueError.Errorf("%s() requires a code object with %d free vars, not %d", fn.Name, fn.Closure.Len(), frees)
	}
	if (code.Flags^fn.Code.Flags)&bytecode.Suspendable != 0 {
		const message = "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)"
		if err := t.Warn(object.DeprecationWarning, message); err != nil {
			return err
		}
	}
	fn.SetCode(t, code)
	return nil
}

func reprCell(_ *object.Thread, self object.Value) (object.Value, error) {
	contents := "empty"
	if v := object.As[object.Cell](self).V; !v.IsNil() {
		contents = fmt.Sprintf("%s object at %#x", v.TypeName(), v.Address())
	}
	return object.String(fmt.Sprintf("<cell at %#x: %s>", self.Address(), contents)), nil
}

// compareCells compares the contents. An empty cell comes before any other.
func compareCells(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Type() != object.CellType {
		return object.NotImplemented, nil
	}
	switch a, b := object.As[object.Cell](self).V, object.As[object.Cell](other).V; {
	case a.IsNil() && b.IsNil():
		return object.Bool(op.Holds(0)), nil
	case a.IsNil():
		return object.Bool(op.Holds(-1)), nil
	case b.IsNil():
		return object.Bool(op.Holds(1)), nil
	default:
		return t.Compare(a, b, op)
	}
}

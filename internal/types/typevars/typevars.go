// Package typevars implements the objects that type parameter lists and type statements make. As in
// CPython, the typing module does the work of substituting for them.
//
// It is part of the engine's insides and is not offered as an API.
package typevars

import (
	"github.com/krait/krait/internal/object"
)

// lazy is a value that a function may have to compute first.
type lazy struct{ value, compute object.Value }

func (l *lazy) exists() bool { return !l.value.IsNil() || !l.compute.IsNil() }

func (l *lazy) get(t *object.Thread, fallback object.Value) (object.Value, error) {
	if !l.exists() {
		return fallback, nil
	}
	if l.value.IsNil() {
		v, err := t.Call(l.compute)
		if err != nil {
			return object.Nil, err
		}
		l.value = v
	}
	return l.value, nil
}

// variable is a TypeVar, a ParamSpec or a TypeVarTuple.
type variable struct {
	object.Header
	name                               object.Value
	bound, constraints, preset         lazy
	covariant, contravariant, inferred bool
}

// component is the args or the kwargs of a ParamSpec.
type component struct {
	object.Header
	origin object.Value
}

const variableFlags = object.HasDict | object.WeakReferable

// The types.
var (
	TypeVar         = object.NewType[variable]("typing.TypeVar", object.ObjectType, variableFlags)
	ParamSpec       = object.NewType[variable]("typing.ParamSpec", object.ObjectType, variableFlags)
	TypeVarTuple    = object.NewType[variable]("typing.TypeVarTuple", object.ObjectType, variableFlags)
	ParamSpecArgs   = object.NewType[component]("typing.ParamSpecArgs", object.ObjectType, object.WeakReferable)
	ParamSpecKwargs = object.NewType[component]("typing.ParamSpecKwargs", object.ObjectType, object.WeakReferable)
	noDefaultType   = object.NewType[object.Header]("NoDefaultType", object.ObjectType, 0)
)

// NoDefault is typing.NoDefault.
var NoDefault = object.New[object.Header](noDefaultType).Value()

// NewParameter returns a variable of type typ, as a type parameter list declares it. bound and
// constraints are functions, or Nil.
func NewParameter(typ *object.Type, name, bound, constraints object.Value) object.Value {
	v := object.New[variable](typ)
	v.name, v.inferred, v.bound.compute, v.constraints.compute = name, true, bound, constraints
	return v.Value()
}

// SetDefault gives a type parameter the function that computes its default.
func SetDefault(t *object.Thread, parameter, compute object.Value) error {
	if parameter.Type().Layout != TypeVar.Layout {
		return object.TypeError.Errorf("Expected a type param, got %s", t.Show(parameter))
	}
	object.As[variable](parameter).preset = lazy{compute: compute}
	return nil
}

func callTyping(t *object.Thread, function string, args ...object.Value) (object.Value, error) {
	f, err := t.ImportFrom("typing", function)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(f, args...)
}

// delegated returns a method that passes self and its arguments to a function of typing.
func delegated(signature, function string) *object.Spec {
	return object.FnN(signature, func(t *object.Thread, self object.Value, args []object.Value) (object.Value, error) {
		return callTyping(t, function, append([]object.Value{self}, args...)...)
	})
}

func init() {
	TypeVar.Doc, ParamSpec.Doc, TypeVarTuple.Doc = "Type variable.", "Parameter specification variable.", "Type variable tuple."
	TypeVar.New = object.Fn8("typevar($type, /, name, *constraints, bound=None, default=?, covariant=False, contravariant=False, infer_variance=False)", newVariable).Call
	ParamSpec.New = object.Fn7("paramspec($type, /, name, *, bound=None, default=?, covariant=False, contravariant=False, infer_variance=False)",
		func(t *object.Thread, typ *object.Type, name *object.Str, bound, preset object.Value, covariant, contravariant, inferred bool) (object.Value, error) {
			return newVariable(t, typ, name, nil, bound, preset, covariant, contravariant, inferred)
		}).Call
	TypeVarTuple.New = object.Fn3("typevartuple($type, /, name, *, default=?)", func(t *object.Thread, typ *object.Type, name *object.Str, preset object.Value) (object.Value, error) {
		return newVariable(t, typ, name, nil, object.None, preset, false, false, false)
	}).Call
	for _, typ := range [...]*object.Type{TypeVar, ParamSpec} {
		typ.SetBinary(object.Or, func(t *object.Thread, a, b object.Value) (object.Value, error) {
			return callTyping(t, "_make_union", a, b)
		})
		typ.Define(defineVariance)
	}
	for _, typ := range [...]*object.Type{TypeVar, ParamSpec, TypeVarTuple} {
		typ.Repr = variableRepr
		typ.Define(defineVariable)
	}
	TypeVar.Define(defineTypeVar)
	ParamSpec.Define(defineParamSpec)
	TypeVarTuple.Define(defineTypeVarTuple)
	TypeVarTuple.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		unpacked, err := unpack(t, self)
		if err != nil {
			return object.Nil, err
		}
		return t.Iter(object.TupleOf(unpacked))
	}
	initComponent(ParamSpecArgs, "args")
	initComponent(ParamSpecKwargs, "kwargs")

	noDefaultType.Doc = "The type of the NoDefault singleton."
	noDefaultType.New = object.Fn1("NoDefaultType($type, /)", func(*object.Thread, object.Value) (object.Value, error) { return NoDefault, nil }).Call
	noDefaultType.Repr = func(*object.Thread, object.Value) (object.Value, error) {
		return object.String("typing.NoDefault"), nil
	}
	noDefaultType.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__reduce__($self, /)", func(*object.Thread, object.Value) (object.Value, error) { return object.String("NoDefault"), nil }))
	})
}

func unpack(t *object.Thread, v object.Value) (object.Value, error) {
	form, err := t.ImportFrom("typing", "Unpack")
	if err != nil {
		return object.Nil, err
	}
	return t.GetItem(form, v)
}

// callerModule returns the name of the module whose code is running.
func callerModule(t *object.Thread) object.Value {
	if f := t.Current(); f != nil {
		return f.Func.Module.OrNone()
	}
	return object.None
}

func newVariable(t *object.Thread, typ *object.Type, name *object.Str, constraints []object.Value, bound, preset object.Value, covariant, contravariant, inferred bool) (object.Value, error) {
	switch {
	case covariant && contravariant:
		return object.Nil, object.ValueError.Exception("Bivariant types are not supported.")
	case inferred && (covariant || contravariant):
		return object.Nil, object.ValueError.Exception("Variance cannot be specified with infer_variance.")
	case len(constraints) == 1:
		return object.Nil, object.TypeError.Exception("A single constraint is not allowed")
	case len(constraints) > 0 && !bound.IsNone():
		return object.Nil, object.TypeError.Exception("Constraints cannot be combined with bound=...")
	}
	v := object.New[variable](typ)
	v.name, v.covariant, v.contravariant, v.inferred = name.Value(), covariant, contravariant, inferred
	if v.constraints.value = object.TupleOf(constraints...); preset != NoDefault {
		v.preset.value = preset
	}
	if !bound.IsNone() {
		var err error
		if v.bound.value, err = callTyping(t, "_type_check", bound, object.String("Bound must be a type.")); err != nil {
			return object.Nil, err
		}
	}
	object.InstanceDict(v.Value()).SetString("__module__", callerModule(t))
	return v.Value(), nil
}

func variableRepr(t *object.Thread, self object.Value) (object.Value, error) {
	v, prefix := object.As[variable](self), "~"
	switch {
	case v.inferred || self.Type() == TypeVarTuple:
		prefix = ""
	case v.covariant:
		prefix = "+"
	case v.contravariant:
		prefix = "-"
	}
	name, err := t.Str(v.name)
	if err != nil {
		return object.Nil, err
	}
	return object.String(prefix + name.String()), nil
}

func lazyAttribute[T any](d *object.Definition, name string, at func(*T) *lazy, fallback object.Value) {
	d.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
		return at(object.As[T](self)).get(t, fallback)
	})
}

// defineFinal keeps instances from serving as bases.
func defineFinal(d *object.Definition) {
	d.Set("__module__", object.Name("typing").Value())
	d.Methods(object.Fn2("__mro_entries__($self, object, /)", func(_ *object.Thread, self, _ object.Value) (object.Value, error) {
		return object.Nil, object.TypeError.Errorf("Cannot subclass an instance of %s", self.Type().Name)
	}))
}

func defineVariable(d *object.Definition) {
	defineFinal(d)
	object.Field(d, "__name__", func(v *variable) object.Value { return v.name })
	lazyAttribute(d, "__default__", func(v *variable) *lazy { return &v.preset }, NoDefault)
	d.Methods(
		object.Fn1("__reduce__($self, /)", func(_ *object.Thread, v *variable) (object.Value, error) { return v.name, nil }),
		object.Fn1("has_default($self, /)", func(_ *object.Thread, v *variable) (object.Value, error) {
			return object.Bool(v.preset.exists()), nil
		}).WithDoc("Return whether or not this type parameter has a default value."),
	)
}

func defineVariance(d *object.Definition) {
	lazyAttribute(d, "__bound__", func(v *variable) *lazy { return &v.bound }, object.None)
	object.Field(d, "__covariant__", func(v *variable) object.Value { return object.Bool(v.covariant) })
	object.Field(d, "__contravariant__", func(v *variable) object.Value { return object.Bool(v.contravariant) })
	object.Field(d, "__infer_variance__", func(v *variable) object.Value { return object.Bool(v.inferred) })
}

const (
	substitution = "__typing_subst__($self, arg, /)"
	preparation  = "__typing_prepare_subst__($self, alias, args, /)"
)

func defineTypeVar(d *object.Definition) {
	lazyAttribute(d, "__constraints__", func(v *variable) *lazy { return &v.constraints }, object.EmptyTuple.Value())
	d.Methods(delegated(substitution, "_typevar_subst"), object.Fn3(preparation, supplyDefault))
}

// supplyDefault completes arguments that end just before v's own.
func supplyDefault(t *object.Thread, v *variable, generic, given object.Value) (object.Value, error) {
	args, err := t.Collect(given)
	if err != nil {
		return object.Nil, err
	}
	position, err := t.GetAttrString(generic, "__parameters__")
	if err == nil {
		position, err = t.CallMethod(position, t.Intern("index"), v.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	i, err := t.AsInt(position)
	switch {
	case err != nil || i < len(args):
		return given, err
	case i > len(args) || !v.preset.exists():
		return object.Nil, object.TypeError.Errorf("Too few arguments for %s; actual %d, expected at least %d", t.Show(generic), len(args), i+1)
	}
	preset, err := v.preset.get(t, NoDefault)
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(append(args[:i:i], preset)...), nil
}

func defineParamSpec(d *object.Definition) {
	d.Methods(delegated(substitution, "_paramspec_subst"), delegated(preparation, "_paramspec_prepare_subst"))
	d.Getter("args", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return newComponent(nil, ParamSpecArgs, self)
	})
	d.Getter("kwargs", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return newComponent(nil, ParamSpecKwargs, self)
	})
}

func defineTypeVarTuple(d *object.Definition) {
	d.Methods(delegated(preparation, "_typevartuple_prepare_subst"), object.Fn2(substitution, func(_ *object.Thread, _, _ object.Value) (object.Value, error) {
		return object.Nil, object.TypeError.Exception("Substitution of bare TypeVarTuple is not supported")
	}))
}

func newComponent(_ *object.Thread, typ *object.Type, origin object.Value) (object.Value, error) {
	c := object.New[component](typ)
	c.origin = origin
	return c.Value(), nil
}

func initComponent(typ *object.Type, name string) {
	typ.Doc = "The " + name + " for a ParamSpec object."
	typ.New = object.Fn2("paramspec"+name+"($type, /, origin)", newComponent).Call
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		origin, convert := object.As[component](self).origin, t.Repr
		if origin.Type() == ParamSpec {
			origin, convert = object.As[variable](origin).name, t.Str
		}
		text, err := convert(origin)
		if err != nil {
			return object.Nil, err
		}
		return object.String(text.String() + "." + name), nil
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Type() != typ || op != object.Eq && op != object.Ne {
			return object.NotImplemented, nil
		}
		return t.Compare(object.As[component](self).origin, object.As[component](other).origin, op)
	}
	typ.Define(func(d *object.Definition) {
		defineFinal(d)
		object.Field(d, "__origin__", func(c *component) object.Value { return c.origin })
	})
}

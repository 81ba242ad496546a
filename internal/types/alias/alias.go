// Package alias implements the types that annotations make: list[int] and int | None.
//
// It is part of the engine's insides and is not offered as an API.
package alias

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

// genericAlias is a class with type arguments.
type genericAlias struct {
	object.Header
	origin     object.Value
	args       *object.Tuple
	parameters *object.Tuple // nil until needed
	starred    bool
}

// unpacker is the iterator behind *tuple[int], which yields the starred alias once.
type unpacker struct {
	object.Header
	alias *genericAlias
}

var (
	// Type is types.GenericAlias.
	Type         = object.NewType[genericAlias]("types.GenericAlias", object.ObjectType, object.Subclassable|object.WeakReferable)
	unpackerType = object.NewType[unpacker]("generic_alias_iterator", object.ObjectType, 0)
)

// ownAttributes are those that an alias does not take from its origin.
var ownAttributes = [...]string{
	"__class__", "__bases__", "__origin__", "__args__", "__unpacked__", "__parameters__",
	"__typing_unpacked_tuple_args__", "__mro_entries__", "__reduce_ex__", "__reduce__", "__copy__", "__deepcopy__",
}

// Generic gives the type being defined a __class_getitem__ that makes an alias.
func Generic(d *object.Definition) {
	d.Methods(object.Fn2("__class_getitem__($type, object, /)", func(_ *object.Thread, class, args object.Value) (object.Value, error) {
		return New(class, args), nil
	}).WithDoc("See PEP 585"))
}

// New returns origin[args].
func New(origin, args object.Value) object.Value { return newAlias(Type, origin, args).Value() }

func newAlias(typ *object.Type, origin, args object.Value) *genericAlias {
	a := object.New[genericAlias](typ)
	if a.origin, a.args = origin, args.Tuple(); a.args == nil {
		a.args = object.NewTuple(args)
	}
	return a
}

func init() {
	Type.Doc = "Represent a PEP 585 generic type\n\nE.g. for t = list[int], t.__origin__ is list and t.__args__ is (int,)."
	Type.New = object.Fn3("GenericAlias($type, origin, args, /)", func(_ *object.Thread, typ *object.Type, origin, args object.Value) (object.Value, error) {
		return newAlias(typ, origin, args).Value(), nil
	}).Call
	Type.Repr, Type.Hash, Type.Compare = aliasRepr, aliasHash, aliasCompare
	Type.Call, Type.GetAttr, Type.GetItem = aliasCall, aliasGetAttr, aliasGetItem
	Type.SetBinary(object.Or, Or)
	Type.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.New[unpacker](unpackerType)
		it.alias = object.As[genericAlias](self)
		return it.Value(), nil
	}
	Type.Define(defineAlias)

	unpackerType.Iter = object.SelfIter
	unpackerType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[unpacker](self)
		if it.alias == nil {
			return object.Nil, nil
		}
		starred := newAlias(Type, it.alias.origin, it.alias.args.Value())
		starred.starred, it.alias = true, nil
		return starred.Value(), nil
	}
	unpackerType.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__reduce__($self, /)", func(t *object.Thread, it *unpacker) (object.Value, error) {
			iter, err := t.GetItem(t.CurrentBuiltins(), object.String("iter"))
			if err != nil {
				return object.Nil, err
			}
			source := object.EmptyTuple.Value()
			if it.alias != nil {
				source = it.alias.Value()
			}
			return object.TupleOf(iter, object.TupleOf(source)), nil
		}))
	})
}

func defineAlias(d *object.Definition) {
	object.Field(d, "__origin__", func(a *genericAlias) object.Value { return a.origin })
	object.Field(d, "__args__", func(a *genericAlias) object.Value { return a.args.Value() })
	object.Field(d, "__unpacked__", func(a *genericAlias) object.Value { return object.Bool(a.starred) })
	d.Getter("__parameters__", func(t *object.Thread, self object.Value) (object.Value, error) {
		a := object.As[genericAlias](self)
		return object.Result(cachedParameters(t, &a.parameters, a.args))
	})
	d.Getter("__typing_unpacked_tuple_args__", func(_ *object.Thread, self object.Value) (object.Value, error) {
		if a := object.As[genericAlias](self); a.starred && a.origin == object.TupleType.Value() {
			return a.args.Value(), nil
		}
		return object.None, nil
	})
	refuse := func(check string) *object.Spec {
		return object.Fn2("__"+check+"check__($self, object, /)", func(_ *object.Thread, _, _ object.Value) (object.Value, error) {
			return object.Nil, object.TypeError.Errorf("is%s() argument 2 cannot be a parameterized generic", check)
		})
	}
	d.Methods(
		refuse("instance"), refuse("subclass"),
		object.Fn2("__mro_entries__($self, object, /)", func(_ *object.Thread, a *genericAlias, _ object.Value) (object.Value, error) {
			return object.TupleOf(a.origin), nil
		}),
		object.Fn1("__reduce__($self, /)", aliasReduce),
		object.Fn1("__dir__($self, /)", aliasDir),
	)
}

func aliasRepr(t *object.Thread, self object.Value) (object.Value, error) {
	a := object.As[genericAlias](self)
	origin, err := describe(t, a.origin)
	if err != nil {
		return object.Nil, err
	}
	args := []string{"()"}
	if a.args.Len() > 0 {
		if args, err = describeAll(t, a.args.Items(), describeArgument); err != nil {
			return object.Nil, err
		}
	}
	if a.starred {
		origin = "*" + origin
	}
	return object.String(origin + "[" + strings.Join(args, ", ") + "]"), nil
}

func describeAll(t *object.Thread, items []object.Value, one func(*object.Thread, object.Value) (string, error)) ([]string, error) {
	texts := make([]string, len(items))
	for i, item := range items {
		var err error
		if texts[i], err = one(t, item); err != nil {
			return nil, err
		}
	}
	return texts, nil
}

// describeArgument also takes the list that stands for a ParamSpec.
func describeArgument(t *object.Thread, v object.Value) (string, error) {
	if v.Exact() != object.KindList {
		return describe(t, v)
	}
	texts, err := describeAll(t, v.List().Snapshot(), describe)
	return "[" + strings.Join(texts, ", ") + "]", err
}

// describe spells a class by its name, and anything else by its repr.
func describe(t *object.Thread, v object.Value) (string, error) {
	if v == object.Ellipsis {
		return "...", nil
	}
	var origin, args, name, module object.Value
	err := optionalAttrs(t, v, []string{"__origin__", "__args__"}, &origin, &args)
	if err == nil && args.IsNil() {
		err = optionalAttrs(t, v, []string{"__qualname__", "__module__"}, &name, &module)
	}
	if err != nil {
		return "", err
	}
	if module.Absent() {
		return text(t.Repr(v))
	}
	qualified, err := text(t.Str(name))
	if s := module.Str(); err != nil || s != nil && s.String() == "builtins" {
		return qualified, err
	}
	prefix, err := text(t.Str(module))
	return prefix + "." + qualified, err
}

// optionalAttrs loads attributes up to the first that is missing.
func optionalAttrs(t *object.Thread, v object.Value, names []string, into ...*object.Value) (err error) {
	for i, name := range names {
		if *into[i], err = t.OptionalAttr(v, t.Intern(name)); into[i].IsNil() {
			break
		}
	}
	return err
}

func text(s *object.Str, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return s.String(), nil
}

func aliasHash(t *object.Thread, self object.Value) (int64, error) {
	a := object.As[genericAlias](self)
	if err := t.Enter(" while hashing"); err != nil {
		return 0, err
	}
	defer t.Leave()
	origin, err := t.Hash(a.origin)
	if err != nil {
		return 0, err
	}
	args, err := t.Hash(a.args.Value())
	if origin^args == -1 {
		return -2, err
	}
	return origin ^ args, err
}

func aliasCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	a, b := object.As[genericAlias](self), object.Cast[genericAlias](other, Type)
	if b == nil || op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	if a.starred != b.starred {
		return object.Bool(op == object.Ne), nil
	}
	if equal, err := t.Equal(a.origin, b.origin); err != nil {
		return object.Nil, err
	} else if !equal {
		return object.Bool(op == object.Ne), nil
	}
	return t.Compare(a.args.Value(), b.args.Value(), op)
}

func aliasCall(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	instance, err := t.CallWith(object.As[genericAlias](self).origin, object.Nil, args, kw)
	if err != nil {
		return object.Nil, err
	}
	err = t.SetAttrString(instance, "__orig_class__", self)
	if err != nil && !object.Matches(err, object.AttributeError) && !object.Matches(err, object.TypeError) {
		return object.Nil, err
	}
	return instance, nil
}

func aliasGetAttr(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
	if slices.Contains(ownAttributes[:], name.String()) {
		return t.StandardGetAttr(self, name, object.KindOther)
	}
	if err := t.Enter(""); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	return t.GetAttr(object.As[genericAlias](self).origin, name)
}

func aliasGetItem(t *object.Thread, self, item object.Value) (object.Value, error) {
	a := object.As[genericAlias](self)
	args, err := substitute(t, self, a.args, &a.parameters, item)
	if err != nil {
		return object.Nil, err
	}
	result := newAlias(Type, a.origin, object.TupleOf(args...))
	result.starred = a.starred
	return result.Value(), nil
}

func aliasReduce(t *object.Thread, a *genericAlias) (object.Value, error) {
	if !a.starred {
		return object.TupleOf(a.Class().Value(), object.TupleOf(a.origin, a.args.Value())), nil
	}
	it, err := t.Iter(New(a.origin, a.args.Value()))
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(t.Engine.Builtins.Get("next").OrNone(), object.TupleOf(it)), nil
}

func aliasDir(t *object.Thread, a *genericAlias) (object.Value, error) {
	listed, err := t.CallSpecial(a.origin, t.Intern("__dir__"))
	if listed.IsNil() {
		return object.NewList().Value(), err
	}
	names := object.NewList()
	err = t.Extend(names, listed)
	for _, name := range ownAttributes {
		if err != nil {
			return object.Nil, err
		}
		var found bool
		if found, err = t.Contains(names.Value(), object.String(name)); !found {
			names.Append(object.String(name))
		}
	}
	return names.Value(), err
}

package alias

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.UnionType
	typ.Doc = "Represent a PEP 604 union type\n\nE.g. for int | str"
	typ.Repr, typ.Hash, typ.Compare, typ.GetItem = unionRepr, unionHash, unionCompare, unionGetItem
	typ.GetAttr = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		if name.String() == "__module__" {
			return object.String(typ.Module), nil
		}
		return t.StandardGetAttr(self, name, object.KindOther)
	}
	typ.SetBinary(object.Or, Or)
	typ.Define(func(d *object.Definition) {
		object.Field(d, "__args__", func(u *object.Union) object.Value { return u.Args.Value() })
		d.Getter("__parameters__", func(t *object.Thread, self object.Value) (object.Value, error) {
			u := object.As[object.Union](self)
			return object.Result(cachedParameters(t, &u.Parameters, u.Args))
		})
	})
}

// Or is the | of types. An object whose type has it as its slot can be part of a union.
func Or(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !unitable(a) || !unitable(b) {
		return object.NotImplemented, nil
	}
	var members []object.Value
	for _, operand := range [...]object.Value{a, b} {
		parts := []object.Value{operand}
		if u := object.Cast[object.Union](operand, object.UnionType); u != nil {
			parts = u.Args.Items()
		} else if operand.IsNone() {
			parts[0] = object.NoneType.Value()
		}
		known := members
		for _, part := range parts {
			if found, err := includes(t, known, part); err != nil {
				return object.Nil, err
			} else if !found {
				members = append(members, part)
			}
		}
	}
	if len(members) == 1 {
		return members[0], nil
	}
	u := object.New[object.Union](object.UnionType)
	u.Args = object.NewTuple(members...)
	return u.Value(), nil
}

func unitable(v object.Value) bool {
	return v.IsNone() || v.Kind() == object.KindType || v.HasType(Type) || object.SameFunc(v.Type().Left[object.Or], Or)
}

func includes(t *object.Thread, members []object.Value, v object.Value) (found bool, err error) {
	for _, member := range members {
		if found = member == v; !found && member.HasType(Type) && v.HasType(Type) {
			found, err = t.Equal(member, v)
		}
		if found || err != nil {
			break
		}
	}
	return found, err
}

func unionRepr(t *object.Thread, self object.Value) (object.Value, error) {
	texts, err := describeAll(t, object.As[object.Union](self).Args.Items(), func(t *object.Thread, v object.Value) (string, error) {
		if v == object.NoneType.Value() {
			return "None", nil
		}
		return describe(t, v)
	})
	if err != nil {
		return object.Nil, err
	}
	return object.String(strings.Join(texts, " | ")), nil
}

func memberSet(t *object.Thread, union object.Value) (object.Value, error) {
	return t.Call(object.FrozenSetType.Value(), object.As[object.Union](union).Args.Value())
}

func unionHash(t *object.Thread, self object.Value) (int64, error) {
	members, err := memberSet(t, self)
	if err != nil {
		return 0, err
	}
	return t.Hash(members)
}

func unionCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Type() != object.UnionType || op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	a, err := memberSet(t, self)
	if err != nil {
		return object.Nil, err
	}
	b, err := memberSet(t, other)
	if err != nil {
		return object.Nil, err
	}
	return t.Compare(a, b, op)
}

func unionGetItem(t *object.Thread, self, item object.Value) (object.Value, error) {
	u := object.As[object.Union](self)
	members, err := substitute(t, self, u.Args, &u.Parameters, item)
	if len(members) == 0 {
		return self, err
	}
	result := members[0]
	for _, member := range members[1:] {
		if result, err = t.Binary(object.Or, result, member); err != nil {
			return object.Nil, err
		}
	}
	return result, nil
}

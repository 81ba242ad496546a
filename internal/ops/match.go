package ops

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

var (
	nameGet       = object.Name("get")
	nameMatchArgs = object.Name("__match_args__")
)

// MatchKeys returns the tuple of the subject's values for a mapping pattern's keys, or None.
func MatchKeys(t *object.Thread, subject, keys object.Value) (object.Value, error) {
	if keys.Tuple() == nil {
		return object.Nil, misused("a mapping pattern", "tuple", keys)
	}
	wanted := keys.Tuple().Items()
	values := make([]object.Value, 0, 8)
	var seen object.Set
	missing := object.Nil
	if subject.Exact() != object.KindDict {
		// Unlike a subscript, get does not make a defaultdict grow.
		missing = object.New[object.Instance](object.ObjectType).Value()
	}
	for i, key := range wanted {
		if len(wanted) > 1 {
			if err := seen.Add(t, key); err != nil {
				return object.Nil, err
			}
			if seen.Len() == i {
				return object.Nil, object.ValueError.Errorf("mapping pattern checks duplicate key (%s)", t.Show(key))
			}
		}
		var v object.Value
		var err error
		if missing.IsNil() {
			v, err = subject.Dict().Get(t, key)
		} else {
			v, err = t.CallMethod(subject, nameGet, key, missing)
		}
		if err != nil {
			return object.Nil, err
		}
		if v == missing {
			return object.None, nil
		}
		values = append(values, v)
	}
	return object.TupleOf(values...), nil
}

// MatchClass returns the tuple of the subject's attributes that a class pattern takes apart, or None.
func MatchClass(t *object.Thread, subject, class, names object.Value, positional int) (object.Value, error) {
	typ := class.AsType()
	if typ == nil {
		return object.Nil, object.TypeError.Exception("called match pattern must be a class")
	}
	if names.Tuple() == nil {
		return object.Nil, misused("a class pattern", "tuple", names)
	}
	if ok, err := t.IsInstance(subject, class); err != nil {
		return object.Nil, err
	} else if !ok {
		return object.None, nil
	}
	values, wanted := make([]object.Value, 0, 8), make([]object.Value, 0, 8)
	if positional > 0 {
		byPosition, self, err := positionalNames(t, typ, positional)
		if err != nil {
			return object.Nil, err
		}
		if wanted = append(wanted, byPosition...); self {
			values = append(values, subject)
		}
	}
	wanted = append(wanted, names.Tuple().Items()...)
	for i, v := range wanted {
		if v.Exact() != object.KindStr {
			return object.Nil, object.TypeError.Errorf("__match_args__ elements must be strings (got %s)", v.TypeName())
		}
		name := v.Str()
		if slices.ContainsFunc(wanted[:i], func(earlier object.Value) bool { return earlier.Str().Equal(name) }) {
			return object.Nil, object.TypeError.Errorf("%s() got multiple sub-patterns for attribute %s", typ.FullName(), t.Show(v))
		}
		attr, err := t.OptionalAttr(subject, name)
		if err != nil {
			return object.Nil, err
		}
		if attr.IsNil() {
			return object.None, nil
		}
		values = append(values, attr)
	}
	return object.TupleOf(values...), nil
}

// positionalNames returns the attributes for n positional sub-patterns, or reports that the one
// sub-pattern takes the subject itself.
func positionalNames(t *object.Thread, typ *object.Type, n int) (names []object.Value, self bool, err error) {
	declared, err := t.OptionalAttr(typ.Value(), nameMatchArgs)
	allowed := 0
	switch {
	case err != nil:
		return nil, false, err
	case declared.IsNil() && typ.Is(object.MatchesSelf):
		allowed, self = 1, true
	case declared.IsNil():
	case declared.Exact() != object.KindTuple:
		return nil, false, object.TypeError.Errorf("%s.__match_args__ must be a tuple (got %s)", typ.FullName(), declared.TypeName())
	default:
		names = declared.Tuple().Items()
		allowed = len(names)
	}
	if n > allowed {
		plural := "s"
		if allowed == 1 {
			plural = ""
		}
		return nil, false, object.TypeError.Errorf("%s() accepts %d positional sub-pattern%s (%d given)", typ.FullName(), allowed, plural, n)
	}
	return names[:min(n, len(names))], self, nil
}

// Package containers gives the built-in containers and their iterators their methods, and holds the
// built-in functions that work on iterables.
//
// It is part of the engine's insides and is not offered as an API.
package containers

import (
	"strconv"

	"github.com/krait/krait/internal/object"
)

// Types returns the types that the builtins module shows.
func Types() []*object.Type {
	return []*object.Type{
		object.DictType, object.EnumerateType, filterType, object.FrozenSetType, object.ListType, mapType,
		object.RangeType, reversedType, object.SetType, object.SliceType, object.TupleType, object.ZipType,
	}
}

// Positional returns the New slot of a type that takes no keywords, but lets them pass for a
// subclass with an __init__ of its own.
func Positional(typ *object.Type, spec *object.Spec) object.Func {
	return func(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw != nil && !object.SameFunc(class.AsType().Init, typ.Init) {
			args, kw = args[:len(args)-kw.Len()], nil
		}
		return spec.Call(t, class, args, kw)
	}
}

// Allocate is the New slot of a type with the layout T whose __init__ does all the work.
func Allocate[T any, P interface {
	*T
	Value() object.Value
}](_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	return P(object.New[T](object.As[object.Type](class))).Value(), nil
}

// Done is the result of a method that returns None unless it fails.
func Done(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

// Truth is the result of a method that returns a bool unless it fails.
func Truth(b bool, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.Bool(b), nil
}

// AppendRepr appends repr(v).
func AppendRepr(t *object.Thread, text []byte, v object.Value) ([]byte, error) {
	if i, ok := v.Small(); ok {
		return strconv.AppendInt(text, i, 10), nil
	}
	s, err := t.Repr(v)
	if err == nil {
		err = t.CheckSize(len(text)+len(s.String()), 1)
	}
	if err != nil {
		return nil, err
	}
	return append(text, s.String()...), nil
}

// sequence is what lists and tuples have in common. Its length may change whenever Python code runs.
type sequence interface {
	Len() int
	At(int) object.Value
}

// values is a sequence that does not change.
type values []object.Value

func (s values) Len() int              { return len(s) }
func (s values) At(i int) object.Value { return s[i] }

// reprItems returns the repr of self, which shows the items of s between brackets, or is cyclic if
// self is being shown already.
func reprItems[S sequence](t *object.Thread, self object.Value, s S, opening, closing, cyclic string) (object.Value, error) {
	if !t.EnterRepr(self) {
		return object.String(cyclic), nil
	}
	defer t.LeaveRepr()
	return joinReprs(t, s, opening, closing)
}

func joinReprs[S sequence](t *object.Thread, s S, opening, closing string) (object.Value, error) {
	text := append(make([]byte, 0, 128), opening...)
	for i := 0; i < s.Len(); i++ {
		if i > 0 {
			text = append(text, ", "...)
		}
		var err error
		if text, err = AppendRepr(t, text, s.At(i)); err != nil {
			return object.Nil, err
		}
	}
	return object.StrFromBytes(append(text, closing...)).Value(), nil
}

// find returns the position of the first item from start up to stop that equals v, or -1.
func find[S sequence](t *object.Thread, s S, v object.Value, start, stop int) (int, error) {
	for i := start; i < stop && i < s.Len(); i++ {
		if equal, err := t.Equal(s.At(i), v); err != nil {
			return -1, err
		} else if equal {
			return i, nil
		}
	}
	return -1, nil
}

// SearchBounds converts the start and stop of an index method.
func SearchBounds(t *object.Thread, start, stop object.Value, length func() int) (lo, hi int, err error) {
	var bounds [2]int
	for i, v := range [...]object.Value{start, stop} {
		if v.Type().Index == nil {
			return 0, 0, object.TypeError.Exception("slice indices must be integers or have an __index__ method")
		}
		if bounds[i], err = t.AsIndex(v, nil); err != nil {
			return 0, 0, err
		}
	}
	for i, bound := range bounds {
		if bound < 0 {
			bounds[i] = max(bound+length(), 0)
		}
	}
	return bounds[0], bounds[1], nil
}

// CountMatches returns how many items find, which gives the next match from a position on, comes to.
func CountMatches(find func(start int) (int, error)) (object.Value, error) {
	for n, i := 0, -1; ; n++ {
		var err error
		if i, err = find(i + 1); err != nil {
			return object.Nil, err
		} else if i < 0 {
			return object.Int(n), nil
		}
	}
}

// subscript converts the key of a sequence called noun, which is not a slice.
func subscript(t *object.Thread, noun string, key object.Value) (int, error) {
	if key.Type().Index == nil {
		return 0, object.TypeError.Errorf("%s indices must be integers or slices, not %s", noun, key.TypeName())
	}
	return t.AsIndex(key, object.IndexError)
}

// Position counts a negative index from the end, and reports whether it is in range.
func Position(i, length int) (int, bool) {
	if i < 0 {
		i += length
	}
	return i, uint(i) < uint(length)
}

// tile fills s with copies of its first n items.
func tile[T any](s []T, n int) {
	for n < len(s) {
		n += copy(s[n:], s[:n])
	}
}

// sizeOf declares __sizeof__.
func sizeOf[T any](size func(*T) int) *object.Spec {
	return object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Int(int(self.Type().Layout.Size()) + size(object.As[T](self))), nil
	}).WithDoc("Return the size of the object in memory, in bytes.")
}

// Count is the result of a method that returns an int unless it fails.
func Count(n int, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.Int(n), nil
}

// ReprCall returns the text of a call with the reprs of the arguments.
func ReprCall(t *object.Thread, name string, args ...object.Value) (object.Value, error) {
	return joinReprs(t, values(args), name+"(", ")")
}

// ReprCallWith is ReprCall for at least one positional argument, and keyword arguments that may be nil.
func ReprCallWith(t *object.Thread, name string, args []object.Value, keywords *object.Dict) (object.Value, error) {
	head, err := joinReprs(t, values(args), name+"(", "")
	if err != nil {
		return object.Nil, err
	}
	text := []byte(head.Str().String())
	for key, v := range keywords.All() {
		name, err := t.Str(key)
		if err != nil {
			return object.Nil, err
		}
		if text, err = AppendRepr(t, append(text, ", "+name.String()+"="...), v); err != nil {
			return object.Nil, err
		}
	}
	return object.StrFromBytes(append(text, ')')).Value(), nil
}

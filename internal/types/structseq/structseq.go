// Package structseq declares the built-in named tuples, such as sys.flags and os.stat_result.
//
// It is part of the engine's insides and is not offered as an API.
package structseq

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

// Struct is a subclass of tuple whose items have names, and which may have further fields that are
// reached by name only.
type Struct struct {
	Type    *object.Type
	fields  []string
	visible int
}

// Declare declares a Struct whose first visible fields are the tuple's items. An item may be
// nameless, as "". It is for package-level variables only.
func Declare(name string, visible int, fields ...string) *Struct {
	s := &Struct{object.NewType[object.Tuple](name, object.TupleType, 0), fields, visible}
	s.Type.New, s.Type.Repr = s.construct, s.repr
	s.Type.Define(s.define)
	return s
}

// Sealed forbids Python code to make instances, and returns s.
func (s *Struct) Sealed() *Struct {
	s.Type.New = func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
		return object.Nil, object.TypeError.Errorf("cannot create '%s' instances", s.Type.FullName())
	}
	return s
}

// Make returns an instance. It needs a value for each item; other fields that lack one are None.
func (s *Struct) Make(values ...object.Value) object.Value {
	v := object.NewTupleOf(s.Type, values[:s.visible]).Value()
	for i := len(values) - 1; i >= s.visible; i-- {
		s.Set(v, i, values[i])
	}
	return v
}

// Get returns field i of an instance.
func (s *Struct) Get(v object.Value, i int) object.Value {
	if i < s.visible {
		return v.Tuple().Items()[i]
	}
	return v.Slot(i - s.visible).OrNone()
}

// Set fills field i, which is not an item, of a new instance.
func (s *Struct) Set(v object.Value, i int, value object.Value) { *v.Slot(i - s.visible) = value }

func (s *Struct) unnamed() (n int) {
	for _, name := range s.fields {
		if name == "" {
			n++
		}
	}
	return n
}

func (s *Struct) define(d *object.Definition) {
	var positional []object.Value
	for i, name := range s.fields {
		if name == "" {
			continue
		}
		object.Field(d, name, func(tuple *object.Tuple) object.Value { return s.Get(tuple.Value(), i) })
		if i < s.visible {
			positional = append(positional, object.Name(name).Value())
		}
	}
	d.Set("__match_args__", object.TupleOf(positional...))
	d.Set("n_sequence_fields", object.Int(s.visible))
	d.Set("n_fields", object.Int(len(s.fields)))
	d.Set("n_unnamed_fields", object.Int(s.unnamed()))
	d.Methods(
		object.Fn1("__reduce__($self, /)", s.reduce),
		object.Fn2("__replace__($self, /, **changes)", s.replace),
	)
}

var constructor = object.FnN("structseq($type, /, sequence, dict=?)", func(_ *object.Thread, _ object.Value, params []object.Value) (object.Value, error) {
	if params[1].IsNil() {
		params = params[:1]
	}
	return object.TupleOf(params...), nil
})

func (s *Struct) construct(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	bound, err := constructor.Call(t, class, args, kw)
	if err != nil {
		return object.Nil, err
	}
	name, params := s.Type.FullName(), bound.Tuple().Items()
	if !object.Iterable(params[0]) {
		return object.Nil, object.TypeError.Exception("constructor requires a sequence")
	}
	values, err := t.Collect(params[0])
	if err != nil {
		return object.Nil, err
	}
	var named *object.Dict
	if len(params) > 1 {
		if named = params[1].Dict(); named == nil {
			return object.Nil, object.TypeError.Errorf("%s() takes a dict as second arg, if any", name)
		}
	}
	switch n := len(values); {
	case s.visible == len(s.fields) && n != s.visible:
		return object.Nil, object.TypeError.Errorf("%s() takes a %d-sequence (%d-sequence given)", name, s.visible, n)
	case n < s.visible:
		return object.Nil, object.TypeError.Errorf("%s() takes an at least %d-sequence (%d-sequence given)", name, s.visible, n)
	case n > len(s.fields):
		return object.Nil, object.TypeError.Errorf("%s() takes an at most %d-sequence (%d-sequence given)", name, len(s.fields), n)
	}
	v, used := s.Make(values...), 0
	for i := len(values); i < len(s.fields); i++ {
		if value := named.GetString(s.fields[i]); !value.IsNil() {
			s.Set(v, i, value)
			used++
		}
	}
	if used < named.Len() {
		return object.Nil, object.TypeError.Errorf("%s() got duplicate or unexpected field name(s)", name)
	}
	return v, nil
}

func (s *Struct) repr(t *object.Thread, self object.Value) (object.Value, error) {
	// A nameless item is shown under the name of the later field that refines it.
	names := slices.DeleteFunc(slices.Clone(s.fields), func(name string) bool { return name == "" })
	parts := make([]string, min(s.visible, len(names)))
	for i := range parts {
		text, err := t.Repr(s.Get(self, i))
		if err != nil {
			return object.Nil, err
		}
		parts[i] = names[i] + "=" + text.String()
	}
	return object.String(s.Type.FullName() + "(" + strings.Join(parts, ", ") + ")"), nil
}

func (s *Struct) reduce(_ *object.Thread, self object.Value) (object.Value, error) {
	named := object.NewDict()
	for i := s.visible; i < len(s.fields); i++ {
		named.SetString(s.fields[i], s.Get(self, i))
	}
	return object.TupleOf(s.Type.Value(), object.TupleOf(object.TupleOf(self.Tuple().Items()...), named.Value())), nil
}

func (s *Struct) replace(t *object.Thread, self object.Value, changes *object.Dict) (object.Value, error) {
	if s.unnamed() > 0 {
		return object.Nil, object.TypeError.Errorf("__replace__() is not supported for %s because it has unnamed field(s)", s.Type.FullName())
	}
	values := make([]object.Value, len(s.fields))
	for i := range values {
		values[i] = s.Get(self, i)
	}
	stray := object.NewList()
	for name, value := range changes.All() {
		if i := slices.Index(s.fields, name.Str().String()); i >= 0 {
			values[i] = value
		} else {
			stray.Append(name)
		}
	}
	if stray.Len() > 0 {
		return object.Nil, object.TypeError.Errorf("got unexpected field name(s): %s", t.Show(stray.Value()))
	}
	return s.Make(values...), nil
}

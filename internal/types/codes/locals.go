package codes

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// localsProxy is the f_locals of a function's frame: a mapping that reads and writes its variables.
type localsProxy struct {
	object.Header
	frame *object.FrameObject
}

var localsProxyType = object.NewType[localsProxy]("FrameLocalsProxy", object.ObjectType, object.IsMapping)

func newLocalsProxy(o *object.FrameObject) object.Value {
	p := object.New[localsProxy](localsProxyType)
	p.frame = o
	return p.Value()
}

func init() {
	typ := localsProxyType
	typ.New = object.Fn2("FrameLocalsProxy($type, frame, /)", func(_ *object.Thread, _ object.Value, o *object.FrameObject) (object.Value, error) {
		return newLocalsProxy(o), nil
	}).Call
	typ.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		v, err := object.As[localsProxy](self).get(t, key)
		if v.IsNil() && err == nil {
			err = object.KeyError.Errorf("local variable '%s' is not defined", t.Show(key))
		}
		return v, err
	}
	typ.SetItem = func(t *object.Thread, self, key, v object.Value) error {
		return object.As[localsProxy](self).set(t, key, v)
	}
	typ.Contains = func(t *object.Thread, self, key object.Value) (bool, error) {
		v, err := object.As[localsProxy](self).get(t, key)
		return !v.IsNil(), err
	}
	typ.Len = func(t *object.Thread, self object.Value) (int, error) { return snapshot(t, self).Len(), nil }
	typ.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Iter(snapshot(t, self).Value())
	}
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if !t.EnterRepr(self) {
			return object.String("{...}"), nil
		}
		defer t.LeaveRepr()
		return object.Result(t.Repr(snapshot(t, self).Value()))
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		switch {
		case other.Kind() == object.KindDict:
			return t.Compare(snapshot(t, self).Value(), other, op)
		case other.Type() != typ || op != object.Eq && op != object.Ne:
			return object.NotImplemented, nil
		}
		return object.Bool((object.As[localsProxy](self).frame == object.As[localsProxy](other).frame) == (op == object.Eq)), nil
	}
	typ.SetBinary(object.Or, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		left, right := snapshot(t, a), snapshot(t, b)
		if left == nil || right == nil {
			return object.NotImplemented, nil
		}
		return left.Value(), left.Merge(t, right.Value(), nil)
	})
	typ.InPlace[object.Or] = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		if snapshot(t, other) == nil {
			return object.NotImplemented, nil
		}
		_, err := updateLocals(t, object.As[localsProxy](self), other)
		return self, err
	}
	typ.Define(defineLocalsProxy)
}

func defineLocalsProxy(d *object.Definition) {
	listing := func(signature string, backwards bool, item func(key, value object.Value) object.Value) *object.Spec {
		return object.Fn1(signature, func(t *object.Thread, self object.Value) (object.Value, error) {
			var items []object.Value
			for key, value := range snapshot(t, self).All() {
				items = append(items, item(key, value))
			}
			if backwards {
				slices.Reverse(items)
			}
			return object.ListOf(items).Value(), nil
		})
	}
	keyOf := func(key, _ object.Value) object.Value { return key }
	d.Methods(
		listing("keys($self, /)", false, keyOf),
		listing("__reversed__($self, /)", true, keyOf),
		listing("values($self, /)", false, func(_, value object.Value) object.Value { return value }),
		listing("items($self, /)", false, func(key, value object.Value) object.Value { return object.TupleOf(key, value) }),
		object.Fn1("copy($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) { return snapshot(t, self).Value(), nil }),
		object.Fn2("update($self, other, /)", updateLocals),
		object.Fn3("get($self, key, default=None, /)", func(t *object.Thread, p *localsProxy, key, fallback object.Value) (object.Value, error) {
			if v, err := p.get(t, key); !v.IsNil() || err != nil {
				return v, err
			}
			return fallback, nil
		}),
		object.Fn3("setdefault($self, key, default=None, /)", func(t *object.Thread, p *localsProxy, key, fallback object.Value) (object.Value, error) {
			if v, err := p.get(t, key); !v.IsNil() || err != nil {
				return v, err
			}
			return fallback, p.set(t, key, fallback)
		}),
	)
}

// slot returns the index of the variable that a key names, or -1. Reading passes over
// variables without a value, and writing over those of comprehensions in a module or a class.
func (p *localsProxy) slot(t *object.Thread, key object.Value, reading bool) (int, error) {
	hash, err := t.Hash(key)
	if err != nil {
		return -1, err
	}
	code := p.frame.Code()
	for i, name := range code.LocalStrs(t) {
		if name.Hash() != hash {
			continue
		}
		if same, err := t.Equal(name.Value(), key); err != nil {
			return -1, err
		} else if same && (reading && !variable(p.frame.Frame(), i).IsNil() || !reading && code.LocalsPlusKinds[i]&bytecode.KindHidden == 0) {
			return i, nil
		}
	}
	return -1, nil
}

func (p *localsProxy) extra() *object.Dict {
	if p.frame.ExtraLocals == nil {
		p.frame.ExtraLocals = object.NewDict()
	}
	return p.frame.ExtraLocals
}

func (p *localsProxy) get(t *object.Thread, key object.Value) (object.Value, error) {
	switch i, err := p.slot(t, key, true); {
	case err != nil:
		return object.Nil, err
	case i >= 0:
		return *variable(p.frame.Frame(), i), nil
	}
	return p.extra().Get(t, key)
}

func (p *localsProxy) set(t *object.Thread, key, v object.Value) error {
	if v.IsNil() {
		return object.TypeError.Exception("cannot remove variables from FrameLocalsProxy")
	}
	switch i, err := p.slot(t, key, false); {
	case err != nil:
		return err
	case i >= 0:
		*variable(p.frame.Frame(), i) = v
		return nil
	}
	return p.extra().Set(t, key, v)
}

func updateLocals(t *object.Thread, p *localsProxy, other object.Value) (object.Value, error) {
	changes := snapshot(t, other)
	if changes == nil {
		return object.Nil, object.TypeError.Exception("update() argument must be dict or another FrameLocalsProxy")
	}
	for key, v := range changes.All() {
		if err := p.set(t, key, v); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

// snapshot returns a new dict with the contents of a dict or a localsProxy, and nil for anything else.
func snapshot(t *object.Thread, mapping object.Value) *object.Dict {
	if d := mapping.Dict(); d != nil {
		return d.Copy()
	} else if mapping.Type() != localsProxyType {
		return nil
	}
	d := object.NewDict()
	copyVariables(t, d, object.As[localsProxy](mapping).frame.Frame())
	return d
}

// copyVariables adds a frame's variables to d, with what was written through f_locals under other keys.
func copyVariables(t *object.Thread, d *object.Dict, f *object.Frame) {
	for i, name := range f.Code.LocalStrs(t) {
		if v := *variable(f, i); !v.IsNil() {
			d.SetStr(name, v)
		}
	}
	if f.Extra == nil || f.Extra.Object == nil || f.Extra.Object.ExtraLocals == nil {
		return
	}
	for _, e := range f.Extra.Object.ExtraLocals.Entries() {
		if e.Key.IsNil() {
			continue
		}
		if name := e.Key.Str(); name != nil {
			d.SetStr(name, e.Value)
		} else {
			d.Add(e.Key, e.Hash, e.Value)
		}
	}
}

// Locals returns what locals() gives in a frame: the namespace of a module or a class, or a copy of the variables of a function or a comprehension.
func Locals(t *object.Thread, f *object.Frame) (object.Value, error) {
	if !keepsVariables(f) {
		return namespace(f), nil
	}
	d := object.NewDict()
	copyVariables(t, d, f)
	return d.Value(), nil
}

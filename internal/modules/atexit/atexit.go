// Package atexit is the module atexit.
//
// It is part of the engine's insides and is not offered as an API.
package atexit

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

type callback struct {
	function object.Value
	args     []object.Value
	kw       *object.Tuple
}

type registry struct{ callbacks []*callback }

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Functions(
		object.Raw("register(func, /, *args, **kwargs)", register),
		object.Fn1("unregister(func, /)", unregister),
		object.Fn0("_run_exitfuncs()", func(t *object.Thread) (object.Value, error) {
			Run(t)
			return object.None, nil
		}),
		object.Fn0("_clear()", func(t *object.Thread) (object.Value, error) {
			object.State[registry](t).callbacks = nil
			return object.None, nil
		}),
		object.Fn0("_ncallbacks()", func(t *object.Thread) (object.Value, error) {
			return object.Int(len(object.State[registry](t).callbacks)), nil
		}),
	)
	return nil
}

func register(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if len(args) == kw.Len() {
		return object.Nil, object.TypeError.Exception("register() takes at least 1 argument (0 given)")
	}
	if !object.Callable(args[0]) {
		return object.Nil, object.TypeError.Exception("the first argument must be callable")
	}
	r := object.State[registry](t)
	r.callbacks = append(r.callbacks, &callback{args[0], slices.Clone(args[1:]), kw})
	return args[0], nil
}

func unregister(t *object.Thread, function object.Value) (object.Value, error) {
	r := object.State[registry](t)
	for _, c := range slices.Clone(r.callbacks) {
		if same, err := t.Equal(c.function, function); err != nil {
			return object.Nil, err
		} else if same {
			r.callbacks = slices.DeleteFunc(r.callbacks, func(other *callback) bool { return other == c })
		}
	}
	return object.None, nil
}

// Run calls the registered functions, the latest first, and forgets them.
func Run(t *object.Thread) {
	r := object.State[registry](t)
	for _, c := range slices.Backward(slices.Clone(r.callbacks)) {
		if !slices.Contains(r.callbacks, c) {
			continue // an earlier one has unregistered it
		}
		if _, err := t.CallWith(c.function, object.Nil, c.args, c.kw); err != nil {
			t.Engine.Unraisable(t, err, "Exception ignored in atexit callback "+t.Show(c.function), object.Nil)
		}
	}
	r.callbacks = nil
}

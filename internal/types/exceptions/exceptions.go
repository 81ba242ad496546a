// Package exceptions gives the built-in exception classes their constructors and attributes.
//
// It is part of the engine's insides and is not offered as an API.
package exceptions

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// Types returns the exception classes that the builtins module shows. It also calls OSError by
// the names EnvironmentError and IOError.
func Types() []*object.Type {
	var types []*object.Type
	for _, typ := range object.BuiltinTypes() {
		if typ.Module == "builtins" && typ.IsSubtype(object.BaseException) {
			types = append(types, typ)
		}
	}
	return types
}

func init() {
	typ := object.BaseException
	typ.Doc = "Common base class for all exceptions"
	typ.New, typ.Init, typ.Str, typ.Repr = baseNew, baseInit, baseStr, baseRepr
	typ.Define(defineBase)
	// Each class has an __init__ of its own, which hides that of a later base.
	for _, typ := range [...]*object.Type{object.ExceptionType, object.ValueError, object.TypeError, object.RuntimeError, object.LookupError, object.KeyError} {
		typ.Init = baseInit
	}
	object.ExceptionType.Doc = "Common base class for all non-exit exceptions."
}

func baseNew(_ *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	return object.NewException(class.AsType(), args[:len(args)-kw.Len()]...).Value(), nil
}

func baseInit(_ *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if kw.Len() > 0 {
		return object.Nil, object.NoKeywords(self.TypeName(), kw)
	}
	setArgs(self.Exception(), args)
	return object.None, nil
}

// setArgs spares the tuple in the usual case, that __new__ has stored the same arguments.
func setArgs(e *object.Exception, args []object.Value) {
	old := e.Args.Items()
	same := len(old) == len(args)
	for i := 0; same && i < len(args); i++ {
		same = old[i] == args[i]
	}
	if !same {
		e.Args = object.NewTuple(args...)
	}
}

func baseStr(t *object.Thread, self object.Value) (object.Value, error) {
	switch args := self.Exception().Args; args.Len() {
	case 0:
		return object.EmptyStr.Value(), nil
	case 1:
		return object.Result(t.Str(args.Items()[0]))
	default:
		return object.Result(t.Str(args.Value()))
	}
}

func baseRepr(t *object.Thread, self object.Value) (object.Value, error) {
	name := self.Type().Name
	name = name[strings.LastIndexByte(name, '.')+1:]
	w := writer{t: t}
	if args := self.Exception().Args; args.Len() == 1 {
		return w.finish(name + "(" + w.repr(args.Items()[0]) + ")")
	}
	return w.finish(name + w.repr(self.Exception().Args.Value()))
}

// writer converts the parts of a message, and keeps the first error.
type writer struct {
	t   *object.Thread
	err error
}

func (w *writer) str(v object.Value) string  { return w.convert(w.t.Str, v) }
func (w *writer) repr(v object.Value) string { return w.convert(w.t.Repr, v) }

func (w *writer) convert(f func(object.Value) (*object.Str, error), v object.Value) string {
	if w.err != nil {
		return ""
	}
	s, err := f(v.OrNone())
	if w.err = err; err != nil {
		return ""
	}
	return s.String()
}

func (w *writer) finish(message string) (object.Value, error) {
	if w.err != nil {
		return object.Nil, w.err
	}
	return object.String(message), nil
}

func optional(e *object.Exception) object.Value {
	if e == nil {
		return object.None
	}
	return e.Value()
}

// attribute adds an attribute that cannot be deleted.
func attribute(d *object.Definition, name string, get func(*object.Exception) object.Value, set func(*object.Thread, *object.Exception, object.Value) error) {
	d.GetSet(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return get(self.Exception()), nil
	}, func(t *object.Thread, self, value object.Value) error {
		if value.IsNil() {
			return object.TypeError.Errorf("%s may not be deleted", name)
		}
		return set(t, self.Exception(), value)
	})
}

func setLink(link **object.Exception, role string, v object.Value) error {
	if !v.IsNone() && v.Kind() != object.KindException {
		return object.TypeError.Errorf("exception %s must be None or derive from BaseException", role)
	}
	*link = v.Exception()
	return nil
}

func setTraceback(_ *object.Thread, e *object.Exception, v object.Value) error {
	if !v.IsNone() && v.Type() != object.TracebackType {
		return object.TypeError.Exception("__traceback__ must be a traceback or None")
	}
	e.Traceback = object.Cast[object.Traceback](v, object.TracebackType)
	return nil
}

func defineBase(d *object.Definition) {
	type exception = *object.Exception
	attribute(d, "args", func(e exception) object.Value { return e.Args.Value() }, func(t *object.Thread, e exception, v object.Value) error {
		items, err := t.Collect(v)
		if err == nil {
			e.Args = object.NewTuple(items...)
		}
		return err
	})
	attribute(d, "__traceback__", func(e exception) object.Value {
		if e.Traceback == nil {
			return object.None
		}
		return e.Traceback.Value()
	}, setTraceback)
	attribute(d, "__context__", func(e exception) object.Value { return optional(e.Context) }, func(_ *object.Thread, e exception, v object.Value) error {
		return setLink(&e.Context, "context", v)
	})
	attribute(d, "__cause__", func(e exception) object.Value { return optional(e.Cause) }, func(_ *object.Thread, e exception, v object.Value) error {
		err := setLink(&e.Cause, "cause", v)
		e.SuppressContext = e.SuppressContext || err == nil
		return err
	})
	attribute(d, "__suppress_context__", func(e exception) object.Value { return object.Bool(e.SuppressContext) }, func(_ *object.Thread, e exception, v object.Value) error {
		if !v.IsBool() {
			return object.TypeError.Exception("attribute value type must be bool")
		}
		e.SuppressContext = v == object.True
		return nil
	})
	d.Methods(
		object.Fn1("__reduce__($self, /)", func(_ *object.Thread, e exception) (object.Value, error) {
			return reduction(e, e.Args, object.InstanceDict(e.Value())), nil
		}),
		object.Fn2("__setstate__($self, object, /)", setState),
		object.Fn2("with_traceback($self, object, /)", func(t *object.Thread, e exception, tb object.Value) (object.Value, error) {
			return object.Result(e, setTraceback(t, e, tb))
		}).WithDoc("Exception.with_traceback(tb) --\n    set self.__traceback__ to tb and return self."),
		object.Fn2("add_note($self, object, /)", func(t *object.Thread, e exception, note object.Value) (object.Value, error) {
			if note.Kind() != object.KindStr {
				return object.Nil, object.TypeError.Errorf("note must be a str, not '%s'", note.TypeName())
			}
			return none(t.AddNote(e, note))
		}).WithDoc("Exception.add_note(note) --\n    add a note to the exception"),
	)
}

func none(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

// reduction returns what __reduce__ does.
func reduction(e *object.Exception, args *object.Tuple, state *object.Dict) object.Value {
	if state.Len() == 0 {
		return object.TupleOf(e.Class().Value(), args.Value())
	}
	return object.TupleOf(e.Class().Value(), args.Value(), state.Value())
}

func setState(t *object.Thread, self, state object.Value) (object.Value, error) {
	if !state.IsNone() && state.Kind() != object.KindDict {
		return object.Nil, object.TypeError.Exception("state is not a dictionary")
	}
	for key, v := range state.Dict().All() {
		if key.Kind() != object.KindStr {
			return object.Nil, object.TypeError.Errorf("attribute name must be string, not '%s'", key.TypeName())
		}
		if err := t.SetAttr(self, key.Str(), v); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

// Package pickle implements the module _pickle.
//
// It is part of the engine's insides and is not offered as an API.
package pickle

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
)

var (
	pickleError     = object.NewExceptionType("_pickle.PickleError", object.ExceptionType)
	picklingError   = object.NewExceptionType("_pickle.PicklingError", pickleError)
	unpicklingError = object.NewExceptionType("_pickle.UnpicklingError", pickleError)

	picklerType   = object.NewType[pickler]("_pickle.Pickler", object.ObjectType, object.Subclassable)
	unpicklerType = object.NewType[unpickler]("_pickle.Unpickler", object.ObjectType, object.Subclassable)
	memoType      = object.NewType[memoProxy]("_pickle.MemoProxy", object.ObjectType, 0)
	bufferType    = object.NewType[pickleBuffer]("pickle.PickleBuffer", object.ObjectType, object.WeakReferable)
)

// registries holds the tables of copyreg.
type registries struct{ reducers, codes, extensions, loaded *object.Dict }

const (
	dumpOptions = "protocol=None, *, fix_imports=True, buffer_callback=None)"
	loadOptions = "*, fix_imports=True, encoding='ASCII', errors='strict', buffers=())"
)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) (err error) {
	r := object.State[registries](t)
	for name, table := range map[string]**object.Dict{
		"dispatch_table": &r.reducers, "_extension_registry": &r.codes, "_inverted_registry": &r.extensions, "_extension_cache": &r.loaded,
	} {
		if *table, err = importDict(t, "copyreg", name); err != nil {
			return err
		}
	}
	m.Types(pickleError, picklingError, unpicklingError, picklerType, unpicklerType, bufferType)
	m.Functions(
		object.Fn5("dump(obj, file, "+dumpOptions, dump).WithDoc("Write a pickled representation of obj to the open file object file."),
		object.Fn4("dumps(obj, "+dumpOptions, func(t *object.Thread, v, protocol object.Value, fixImports bool, callback object.Value) (object.Value, error) {
			return dump(t, v, object.Nil, protocol, fixImports, callback)
		}).WithDoc("Return the pickled representation of the object as a bytes object."),
		object.Fn5("load(file, "+loadOptions, func(t *object.Thread, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
			return load(t, file, "", fixImports, encoding, errors, buffers)
		}).WithDoc("Read and return an object from the pickle data stored in a file."),
		object.Fn5("loads(data, /, "+loadOptions, func(t *object.Thread, data []byte, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
			return load(t, object.Nil, string(data), fixImports, encoding, errors, buffers)
		}).WithDoc("Read and return an object from the given pickle data."),
	)
	return nil
}

func importDict(t *object.Thread, module, name string) (*object.Dict, error) {
	v, err := t.ImportFrom(module, name)
	if err != nil {
		return nil, err
	}
	if v.Kind() != object.KindDict {
		return nil, object.RuntimeError.Errorf("%s.%s should be a dict, not %s", module, name, v.TypeName())
	}
	return v.Dict(), nil
}

// dump returns the pickle if file is Nil.
func dump(t *object.Thread, v, file, protocol object.Value, fixImports bool, callback object.Value) (object.Value, error) {
	p := object.New[pickler](picklerType)
	defer t.Unpin(t.Pin(p.Value()))
	_, err := initPickler(t, p, file, protocol, fixImports, callback)
	if err == nil {
		err = p.dump(t, v)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case file.IsNil():
		return object.NewBytes(p.out), nil
	}
	return object.None, nil
}

// load reads data if file is Nil.
func load(t *object.Thread, file object.Value, data string, fixImports bool, encoding, errors string, buffers object.Value) (object.Value, error) {
	u := object.New[unpickler](unpicklerType)
	defer t.Unpin(t.Pin(u.Value()))
	if _, err := initUnpickler(t, u, file, fixImports, encoding, errors, buffers); err != nil {
		return object.Nil, err
	}
	u.data = data
	return u.load(t)
}

func none(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

func init() {
	picklerType.Doc = "Pickler(file, protocol=None, fix_imports=True, buffer_callback=None)\n--\n\nThis takes a binary file for writing a pickle data stream."
	picklerType.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[pickler](class.AsType()).Value(), nil
	}
	picklerType.Init = object.Fn5("Pickler($self, /, file, protocol=None, fix_imports=True, buffer_callback=None)", initPickler).Call
	picklerType.Define(definePickler)

	unpicklerType.Doc = "Unpickler(file, " + loadOptions + "\n--\n\nThis takes a binary file for reading a pickle data stream."
	unpicklerType.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[unpickler](class.AsType()).Value(), nil
	}
	unpicklerType.Init = object.Fn6("Unpickler($self, /, file, "+loadOptions, initUnpickler).Call
	unpicklerType.Define(defineUnpickler)

	memoType.Define(defineMemo)
	bufferType.Doc = "Wrapper for potentially out-of-band buffers"
	bufferType.New = object.Fn2("PickleBuffer($type, buffer, /)", newBuffer).Call
	bufferType.Buffer = func(t *object.Thread, self object.Value) (object.Buffer, error) {
		view, err := object.As[pickleBuffer](self).open()
		if err != nil {
			return object.Buffer{}, err
		}
		buffer, err := t.Buffer(view)
		if err == nil {
			buffer.Lender, _ = t.GetAttrString(view, "obj") // which only a released view lacks
		}
		return buffer, err
	}
	bufferType.Define(defineBuffer)
}

func uninitialized(class string, self object.Value) string {
	return fmt.Sprintf("%s.__init__() was not called by %s.__init__()", class, self.TypeName())
}

// hook returns a method that a subclass or an instance has put in place of the built-in one, or Nil.
func hook(t *object.Thread, self object.Value, name string) (object.Value, error) {
	if !self.Type().Is(object.HeapType) {
		return object.Nil, nil
	}
	method, err := t.OptionalAttr(self, t.Intern(name))
	if method.OrNone().Kind() == object.KindBuiltin && object.As[object.Builtin](method).Self == self {
		return object.Nil, nil
	}
	return method, err
}

// hookAttribute adds a method that can be replaced on an instance.
func hookAttribute[T any](d *object.Definition, standard *object.Spec, at func(*T) *object.Value) {
	standard.Owner = d.Type
	d.GetSet(standard.Name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		if own := *at(object.As[T](self)); !own.IsNil() {
			return own, nil
		}
		return object.NewBuiltin(standard, self).Value(), nil
	}, func(_ *object.Thread, self, value object.Value) error {
		*at(object.As[T](self)) = value
		return nil
	})
}

// memo is the record that a pickler or an unpickler keeps of the objects so far.
type memo interface {
	clearMemo()
	memoDict(t *object.Thread) (*object.Dict, error)
	restoreMemo(t *object.Thread, from *object.Dict) error
}

// memoProxy shows a memo to Python code.
type memoProxy struct {
	object.Header
	memo memo
}

func memoAttribute(d *object.Definition, of func(object.Value) memo) {
	d.GetSet("memo", func(_ *object.Thread, self object.Value) (object.Value, error) {
		proxy := object.New[memoProxy](memoType)
		proxy.memo = of(self)
		return proxy.Value(), nil
	}, func(t *object.Thread, self, value object.Value) (err error) {
		if value.IsNil() {
			return object.TypeError.Exception("attribute deletion is not supported")
		}
		source := value.Dict()
		if proxy := object.Cast[memoProxy](value, memoType); proxy != nil {
			source, err = proxy.memo.memoDict(t)
		} else if source == nil {
			err = object.TypeError.Errorf("'memo' attribute must be a %sMemoProxy object or dict, not %s", d.Type.Name, value.TypeName())
		}
		if err != nil {
			return err
		}
		return of(self).restoreMemo(t, source)
	})
}

func defineMemo(d *object.Definition) {
	d.Methods(
		object.Fn1("clear($self, /)", func(_ *object.Thread, m *memoProxy) (object.Value, error) {
			m.memo.clearMemo()
			return object.None, nil
		}).WithDoc("Remove all items from memo."),
		object.Fn1("copy($self, /)", func(t *object.Thread, m *memoProxy) (object.Value, error) {
			return object.Result(m.memo.memoDict(t))
		}).WithDoc("Copy the memo to a new object."),
		object.Fn1("__reduce__($self, /)", func(t *object.Thread, m *memoProxy) (object.Value, error) {
			contents, err := m.memo.memoDict(t)
			if err != nil {
				return object.Nil, err
			}
			return object.TupleOf(object.DictType.Value(), object.TupleOf(contents.Value())), nil
		}),
	)
}

// pickleBuffer offers memory for transfer outside the pickle.
type pickleBuffer struct {
	object.Header
	view object.Value // Nil once released
}

func newBuffer(t *object.Thread, typ *object.Type, source object.Value) (_ object.Value, err error) {
	b := object.New[pickleBuffer](typ)
	b.view, err = binary.NewMemoryView(t, source)
	return object.Result(b, err)
}

func (b *pickleBuffer) open() (object.Value, error) {
	if b.view.IsNil() {
		return object.Nil, object.ValueError.Exception("operation forbidden on released PickleBuffer object")
	}
	return b.view, nil
}

func defineBuffer(d *object.Definition) {
	d.Methods(
		object.Fn1("raw($self, /)", func(t *object.Thread, b *pickleBuffer) (object.Value, error) {
			buffer, err := t.Buffer(b.Value())
			if err != nil {
				return object.Nil, err
			}
			buffer.Format, buffer.ItemSize = "", 0
			return binary.ViewOf(t, buffer.Lender, buffer), nil
		}).WithDoc("Return a memoryview of the raw memory underlying this buffer."),
		object.Fn1("release($self, /)", func(t *object.Thread, b *pickleBuffer) (object.Value, error) {
			view := b.view
			if b.view = object.Nil; view.IsNil() {
				return object.None, nil
			}
			// Views taken from this one keep the memory until they die.
			if _, err := t.CallMethod(view, t.Intern("release")); !object.Matches(err, object.BufferError) {
				return none(err)
			}
			return object.None, nil
		}).WithDoc("Release the underlying buffer exposed by the PickleBuffer object."),
	)
}

package generators

import "github.com/krait/krait/internal/object"

// Builtins returns the built-in functions for asynchronous iteration.
func Builtins() []*object.Spec {
	return []*object.Spec{
		object.Fn1("aiter(async_iterable, /)", aiter).WithDoc("Return an asynchronous iterator for an asynchronous iterable."),
		object.Fn2("anext(aiterator, default=?, /)", anext).
			WithDoc("Return an awaitable for the next item of an asynchronous iterator, or for default if it is exhausted."),
	}
}

func aiter(t *object.Thread, v object.Value) (object.Value, error) {
	slot := v.Type().AIter
	if slot == nil {
		return object.Nil, object.TypeError.Errorf("'%s' object is not an async iterable", v.TypeName())
	}
	it, err := slot(t, v)
	if err == nil && it.Type().ANext == nil {
		return object.Nil, object.TypeError.Errorf("aiter() returned not an async iterator of type '%s'", it.TypeName())
	}
	return it, err
}

func anext(t *object.Thread, it, fallback object.Value) (object.Value, error) {
	slot := it.Type().ANext
	if slot == nil {
		return object.Nil, object.TypeError.Errorf("'%s' object is not an async iterator", it.TypeName())
	}
	awaitable, err := slot(t, it)
	if err != nil || fallback.IsNil() {
		return awaitable, err
	}
	d := object.New[defaulted](defaultedType)
	d.awaitable, d.fallback = awaitable, fallback
	return d.Value(), nil
}

// defaulted is an awaitable that gives a value in place of StopAsyncIteration.
type defaulted struct {
	object.Header
	awaitable, fallback object.Value
	it                  object.Value // the awaitable's iterator, once needed
}

var defaultedType = object.NewType[defaulted]("anext_awaitable", object.ObjectType, 0)

var nameNext = object.Name("__next__")

func init() {
	defaultedType.Iter, defaultedType.Await = object.SelfIter, object.SelfIter
	defaultedType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.As[defaulted](self).forward(t, nameNext)
	}
	defaultedType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn2("send($self, value, /)", func(t *object.Thread, d *defaulted, v object.Value) (object.Value, error) {
				return d.forward(t, nameSend, v)
			}),
			object.Fn2("throw($self, /, *args)", func(t *object.Thread, d *defaulted, args []object.Value) (object.Value, error) {
				return d.forward(t, nameThrow, args...)
			}),
			object.Fn1("close($self, /)", func(t *object.Thread, d *defaulted) (object.Value, error) {
				return d.forward(t, nameClose)
			}),
		)
	})
}

func (d *defaulted) forward(t *object.Thread, method *object.Str, args ...object.Value) (object.Value, error) {
	if d.it.IsNil() {
		it, err := Awaitable(t, d.awaitable)
		if err == nil && it.Type() == object.CoroutineType {
			it, err = object.CoroutineType.Await(t, it)
		}
		if err != nil {
			return object.Nil, err
		}
		d.it = it
	}
	v, err := t.CallMethod(d.it, method, args...)
	if object.Matches(err, object.StopAsyncIteration) {
		return object.Nil, object.NewStopIteration(d.fallback)
	}
	return v, err
}

package ops

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/generators"
)

// GetAwaitable returns what an "await" drives. where is 1 for the result of __aenter__, 2 for that
// of __aexit__, and otherwise 0.
func GetAwaitable(t *object.Thread, v object.Value, where int) (object.Value, error) {
	it, err := generators.Awaitable(t, v)
	switch {
	case err != nil && v.Type().Await == nil && (where == 1 || where == 2):
		method := [...]string{1: "__aenter__", 2: "__aexit__"}[where]
		return object.Nil, object.TypeError.Errorf("'async with' received an object from %s that does not implement __await__: %s", method, v.TypeName())
	case err == nil && it.Type() == object.CoroutineType && !it.Generator().Delegate().IsNil():
		return object.Nil, object.RuntimeError.Exception("coroutine is being awaited already")
	}
	return it, err
}

// GetAIter starts an "async for".
func GetAIter(t *object.Thread, v object.Value) (object.Value, error) {
	slot := v.Type().AIter
	if slot == nil {
		return object.Nil, object.TypeError.Errorf("'async for' requires an object with __aiter__ method, got %s", v.TypeName())
	}
	it, err := slot(t, v)
	if err == nil && it.Type().ANext == nil {
		return object.Nil, object.TypeError.Errorf("'async for' received an object from __aiter__ that does not implement __anext__: %s", it.TypeName())
	}
	return it, err
}

// GetANext returns what the next round of an "async for" drives.
func GetANext(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Type() == object.AsyncGeneratorType {
		return generators.NextStep(t, v.Generator())
	}
	slot := v.Type().ANext
	if slot == nil {
		return object.Nil, object.TypeError.Errorf("'async for' requires an iterator with __anext__ method, got %s", v.TypeName())
	}
	next, err := slot(t, v)
	if err != nil {
		return object.Nil, err
	}
	it, err := generators.Awaitable(t, next)
	if err != nil {
		return object.Nil, object.TypeError.Exception("'async for' received an invalid object from __anext__: " + next.TypeName()).From(err)
	}
	return it, nil
}

// YieldFromIter returns what a "yield from" drives.
func YieldFromIter(t *object.Thread, v object.Value, inCoroutine bool) (object.Value, error) {
	switch {
	case v.Type() != object.CoroutineType:
		return t.Iter(v)
	case !inCoroutine:
		return object.Nil, object.TypeError.Exception("cannot 'yield from' a coroutine object in a non-coroutine generator")
	}
	return v, nil
}

// Send gives v to what a "yield from" or an "await" drives. The result is the next item or, when
// done, the value of the expression.
func Send(t *object.Thread, receiver, v object.Value) (result object.Value, done bool, err error) {
	return generators.Send(t, receiver, v)
}

// StopIterationError returns the exception that leaves a generator's code in place of exc, which
// must not be mistaken for its end.
func StopIterationError(_ *object.Thread, code *object.Code, exc object.Value) object.Value {
	var message string
	switch async := code.Flags&bytecode.AsyncGenerator != 0; {
	case async && exc.HasType(object.StopAsyncIteration):
		message = "async generator raised StopAsyncIteration"
	case !exc.HasType(object.StopIteration):
		return exc
	case async:
		message = "async generator raised StopIteration"
	case code.Flags&bytecode.Coroutine != 0:
		message = "coroutine raised StopIteration"
	default:
		message = "generator raised StopIteration"
	}
	return object.RuntimeError.Exception(message).From(exc.Exception()).Value()
}

package asyncio

import (
	"slices"

	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/internal/types/generators"
)

type future struct {
	object.Header
	loop      object.Value // Nil until __init__ has run
	callbacks []callback

	result    object.Value
	exception *object.Exception
	traceback *object.Traceback // of the exception when it was set, from which each raise starts again

	cancelMessage object.Value
	cancellation  *object.Exception // the one that ended a task, until someone has raised it
	origin        object.Value      // where it was made, in debug mode

	state    state
	blocking bool // it has been yielded by an await that its task has yet to take up
	unheeded bool // nobody has looked at the exception
	watched  bool // it will be finalised
}

type callback struct{ function, context object.Value }

type state uint8

const (
	pending state = iota
	cancelled
	finished
)

// awaiter is the iterator that awaits a future.
type awaiter struct {
	object.Header
	future *future // nil once closed
}

const futureFlags = object.Subclassable | object.HasDict | object.WeakReferable

var (
	futureType  = object.NewType[future]("_asyncio.Future", object.ObjectType, futureFlags)
	awaiterType = object.NewType[awaiter]("_asyncio.FutureIter", object.ObjectType, 0)
)

func init() {
	typ := futureType
	typ.Doc = "Future(*, loop=None)\n--\n\nThe eventual result of an asynchronous operation. It is not thread-safe."
	typ.New, typ.Del, typ.Iter, typ.Await = containers.Allocate[future], finalizeFuture, await, await
	typ.Init = object.Fn2("Future($self, /, *, loop=None)", func(t *object.Thread, f *future, loop object.Value) (object.Value, error) {
		return containers.Done(f.attach(t, loop))
	}).Call
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if err := object.As[future](self).attached(); err != nil {
			return object.Nil, err
		}
		return library(t, "asyncio.base_futures", "_future_repr", self)
	}
	typ.Define(defineFutureMethods)
	typ.Define(defineFutureAttributes)

	containers.Iterator(awaiterType, nextAwaited)
	awaiterType.Define(defineAwaiter)
}

func defineFutureMethods(d *object.Definition) {
	alias.Generic(d)
	d.Methods(
		object.Fn1("result($self, /)", func(t *object.Thread, f *future) (object.Value, error) { return f.outcome(t) }).
			WithDoc("Return the result of a future that is done, or raise its exception."),
		object.Fn1("exception($self, /)", func(t *object.Thread, f *future) (object.Value, error) {
			if err := f.heed(t, "Exception is not set."); err != nil {
				return object.Nil, err
			}
			return f.exceptionValue(), nil
		}).WithDoc("Return the exception of a future that is done, or None."),
		object.Fn2("set_result($self, result, /)", func(t *object.Thread, f *future, v object.Value) (object.Value, error) {
			return containers.Done(f.finish(t, v, nil))
		}).WithDoc("Mark the future done and set its result."),
		object.Fn2("set_exception($self, exception, /)", setException).WithDoc("Mark the future done and set an exception."),
		object.Fn3("add_done_callback($self, fn, /, *, context=None)", func(t *object.Thread, f *future, function, context object.Value) (object.Value, error) {
			if context.IsNone() {
				context = contextvars.Copy(t)
			}
			return containers.Done(f.whenDone(t, callback{function, context}))
		}).WithDoc("Have fn called with the future once that is done."),
		object.Fn2("remove_done_callback($self, fn, /)", removeCallback).WithDoc("Remove all callbacks that equal fn, and return their number."),
		object.Fn2("cancel($self, /, msg=None)", func(t *object.Thread, f *future, message object.Value) (object.Value, error) {
			return containers.Truth(f.cancel(t, message))
		}).WithDoc("Cancel the future and schedule its callbacks, unless it is done. Return whether it was cancelled."),
		object.Fn1("cancelled($self, /)", func(_ *object.Thread, f *future) (object.Value, error) { return object.Bool(f.state == cancelled), nil }).
			WithDoc("Return True if the future was cancelled."),
		object.Fn1("done($self, /)", func(_ *object.Thread, f *future) (object.Value, error) { return object.Bool(f.state != pending), nil }).
			WithDoc("Return True if the future has a result or an exception, or was cancelled."),
		object.Fn1("get_loop($self, /)", func(_ *object.Thread, f *future) (object.Value, error) { return f.loop, f.attached() }).
			WithDoc("Return the event loop that the future is bound to."),
		object.Fn1("_make_cancelled_error($self, /)", func(t *object.Thread, f *future) (object.Value, error) {
			return f.cancelledError(t).Value(), nil
		}),
	)
}

func defineFutureAttributes(d *object.Definition) {
	object.Field(d, "_loop", func(f *future) object.Value { return f.loop })
	object.Field(d, "_result", func(f *future) object.Value { return f.result })
	object.Field(d, "_exception", (*future).exceptionValue)
	object.Field(d, "_source_traceback", func(f *future) object.Value { return f.origin })
	object.MutableField(d, "_cancel_message", func(f *future) *object.Value { return &f.cancelMessage })
	names := [...]*object.Str{pending: object.Name("PENDING"), cancelled: object.Name("CANCELLED"), finished: object.Name("FINISHED")}
	object.Field(d, "_state", func(f *future) object.Value { return names[f.state].Value() })
	object.Field(d, "_callbacks", func(f *future) object.Value {
		if len(f.callbacks) == 0 {
			return object.None
		}
		pairs := object.NewList()
		for _, c := range f.callbacks {
			pairs.Append(object.TupleOf(c.function, c.context))
		}
		return pairs.Value()
	})
	flag(d, nameBlocking.String(), true, func(f *future) *bool { return &f.blocking })
	flag(d, "_log_traceback", false, func(f *future) *bool { return &f.unheeded })
}

// flag adds a boolean attribute, which Python code may clear and, if raisable, set.
func flag[T any](d *object.Definition, name string, raisable bool, at func(*T) *bool) {
	d.GetSet(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(*at(object.As[T](self))), nil
	}, func(t *object.Thread, self, v object.Value) error {
		if v.IsNil() {
			return object.AttributeError.Exception("cannot delete attribute")
		}
		raised, err := t.Truth(v)
		switch {
		case err != nil:
			return err
		case raised && !raisable:
			return object.ValueError.Errorf("%s can only be set to False", name)
		}
		*at(object.As[T](self)) = raised
		return nil
	})
}

// attach makes f a pending future of a loop, or of the current loop for None.
func (f *future) attach(t *object.Thread, loop object.Value) (err error) {
	if loop.IsNone() {
		if loop, err = eventLoop(t); err != nil {
			return err
		}
	}
	*f = future{Header: f.Header, loop: loop, watched: f.watched}
	debugging, err := ask(t, loop, nameGetDebug, nil)
	if debugging && t.Current() != nil {
		f.origin, err = library(t, "traceback", "extract_stack", t.ObjectOf(t.Current()).Value())
	}
	return err
}

func (f *future) attached() error {
	if f.loop.IsNil() {
		return object.RuntimeError.Exception("Future object is not initialized.")
	}
	return nil
}

// watch has the future finalised, which most need not be. An instance of a subclass always is.
func (f *future) watch(t *object.Thread) {
	if !f.watched && !f.Class().Is(object.HeapType) {
		f.watched = true
		t.Engine.Mortal(t, f.Value())
	}
}

func (f *future) exceptionValue() object.Value {
	if f.exception == nil {
		return object.None
	}
	return f.exception.Value()
}

// soon has the loop call a function in a context, with an argument unless that is Nil.
func (f *future) soon(t *object.Thread, c callback, argument object.Value) (err error) {
	if argument.IsNil() {
		_, err = callMethod(t, f.loop, nameCallSoon, contextKeyword, c.function, c.context)
	} else {
		_, err = callMethod(t, f.loop, nameCallSoon, contextKeyword, c.function, argument, c.context)
	}
	return err
}

func (f *future) whenDone(t *object.Thread, c callback) error {
	if f.state != pending {
		return f.soon(t, c, f.Value())
	}
	if err := f.attached(); err != nil {
		return err
	}
	f.callbacks = append(f.callbacks, c)
	return nil
}

func removeCallback(t *object.Thread, f *future, function object.Value) (object.Value, error) {
	removed := 0
	for _, c := range slices.Clone(f.callbacks) { // comparing may change them
		equal, err := t.Equal(c.function, function)
		if err != nil {
			return object.Nil, err
		}
		if equal {
			if i := slices.Index(f.callbacks, c); i >= 0 {
				f.callbacks = slices.Delete(f.callbacks, i, i+1)
				removed++
			}
		}
	}
	return containers.Count(removed, f.attached())
}

// settle ends the pending state and schedules the callbacks.
func (f *future) settle(t *object.Thread, s state) error {
	callbacks := f.callbacks
	f.state, f.callbacks = s, nil
	for _, c := range callbacks {
		if err := f.soon(t, c, f.Value()); err != nil {
			return err
		}
	}
	return nil
}

func (f *future) unfinished(t *object.Thread) error {
	if f.state != pending {
		return libraryError(t, "InvalidStateError", object.String("invalid state"))
	}
	return f.attached()
}

// finish sets the result or, if that is Nil, the exception.
func (f *future) finish(t *object.Thread, result object.Value, e *object.Exception) error {
	if err := f.unfinished(t); err != nil {
		return err
	}
	if f.result = result; e != nil {
		if e.Value().HasType(object.StopIteration) {
			e = object.RuntimeError.Exception("StopIteration interacts badly with generators and cannot be raised into a Future").From(e)
		}
		f.exception, f.traceback, f.unheeded = e, e.Traceback, true
		f.watch(t)
	}
	return f.settle(t, finished)
}

func setException(t *object.Thread, f *future, e object.Value) (_ object.Value, err error) {
	if err := f.unfinished(t); err != nil {
		return object.Nil, err
	}
	if class := e.AsType(); class != nil && class.IsSubtype(object.BaseException) {
		if e, err = t.Call(e); err != nil {
			return object.Nil, err
		}
	}
	if e.Exception() == nil {
		return object.Nil, object.TypeError.Exception("invalid exception object")
	}
	return containers.Done(f.finish(t, object.Nil, e.Exception()))
}

func (f *future) cancel(t *object.Thread, message object.Value) (bool, error) {
	if err := f.attached(); err != nil {
		return false, err
	}
	if f.unheeded = false; f.state != pending {
		return false, nil
	}
	f.cancelMessage = message
	return true, f.settle(t, cancelled)
}

func (f *future) cancelledError(t *object.Thread) *object.Exception {
	if e := f.cancellation; e != nil {
		f.cancellation = nil
		return e
	}
	if f.cancelMessage.Absent() {
		return object.AsException(libraryError(t, "CancelledError"))
	}
	return object.AsException(libraryError(t, "CancelledError", f.cancelMessage))
}

// heed notes that the outcome has been looked at, or returns why there is none.
func (f *future) heed(t *object.Thread, unset string) error {
	switch f.state {
	case cancelled:
		return f.cancelledError(t)
	case pending:
		return libraryError(t, "InvalidStateError", object.String(unset))
	}
	f.unheeded = false
	return nil
}

func (f *future) outcome(t *object.Thread) (object.Value, error) {
	if err := f.heed(t, "Result is not set."); err != nil {
		return object.Nil, err
	}
	if e := f.exception; e != nil {
		e.Traceback, e.Chained = f.traceback, false
		return object.Nil, e
	}
	return f.result, nil
}

// report tells the loop's exception handler of a future that has died in a bad state.
func (f *future) report(t *object.Thread, role, message string) error {
	context := object.NewDict()
	context.SetString("message", object.String(message))
	if f.exception != nil {
		context.SetString("exception", f.exception.Value())
	}
	context.SetString(role, f.Value())
	if !f.origin.IsNil() {
		context.SetString("source_traceback", f.origin)
	}
	_, err := t.CallMethod(f.loop, t.Intern("call_exception_handler"), context.Value())
	return err
}

func finalizeFuture(t *object.Thread, self object.Value) (object.Value, error) {
	f := object.As[future](self)
	if !f.unheeded {
		return object.None, nil
	}
	f.unheeded = false
	return containers.Done(f.report(t, "future", self.Type().Name+" exception was never retrieved"))
}

func await(_ *object.Thread, self object.Value) (object.Value, error) {
	a := object.New[awaiter](awaiterType)
	a.future = object.As[future](self)
	return object.Result(a, a.future.attached())
}

func nextAwaited(t *object.Thread, a *awaiter) (object.Value, error) {
	switch f := a.future; {
	case f == nil:
		return object.Nil, nil
	case f.state == pending && f.blocking:
		return object.Nil, object.RuntimeError.Exception("await wasn't used with future")
	case f.state == pending:
		f.blocking = true
		return f.Value(), nil
	}
	result, err := a.future.outcome(t)
	if err != nil || result.IsNone() {
		return object.Nil, err
	}
	return object.Nil, object.NewStopIteration(result)
}

func defineAwaiter(d *object.Definition) {
	d.Methods(
		object.Fn2("send($self, value, /)", func(t *object.Thread, a *awaiter, _ object.Value) (object.Value, error) {
			v, err := nextAwaited(t, a)
			if v.IsNil() && err == nil {
				err = object.NewStopIteration(object.None)
			}
			return v, err
		}),
		object.Fn2("throw($self, /, *args)", func(t *object.Thread, a *awaiter, args []object.Value) (object.Value, error) {
			e, err := generators.Thrown(t, args)
			if err != nil {
				return object.Nil, err
			}
			a.future = nil
			return object.Nil, e
		}),
		object.Fn1("close($self, /)", func(_ *object.Thread, a *awaiter) (object.Value, error) {
			a.future = nil
			return object.None, nil
		}),
	)
}

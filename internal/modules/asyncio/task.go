package asyncio

import (
	"cmp"
	"strconv"

	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/internal/types/generators"
)

// task is a future that drives a coroutine. Each step runs that up to its next await, and arranges
// for the step after.
type task struct {
	future
	tasks              *registry
	coroutine, context object.Value
	name               object.Value // a str or, until someone asks for that, the task's number
	awaited            object.Value // the future that it is waiting for, or Nil
	cancelRequests     int
	mustCancel         bool // the next step throws CancelledError
	reportIfPending    bool
}

var taskType = object.NewType[task]("_asyncio.Task", futureType, futureFlags)

func init() {
	typ := taskType
	typ.Doc = "Task(coro, *, loop=None, name=None, context=None, eager_start=False)\n--\n\nA coroutine wrapped in a Future."
	typ.New = containers.Allocate[task]
	typ.Init = object.Fn6("Task($self, /, coro, *, loop=None, name=None, context=None, eager_start=False)", initTask).Call
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return library(t, "asyncio.base_tasks", "_task_repr", self)
	}
	typ.Del = func(t *object.Thread, self object.Value) (object.Value, error) {
		if k := object.As[task](self); k.state == pending && k.reportIfPending {
			return containers.Done(k.report(t, "task", "Task was destroyed but it is pending!"))
		}
		return finalizeFuture(t, self)
	}
	typ.Define(defineTask)
}

func defineTask(d *object.Definition) {
	object.Field(d, "_coro", func(k *task) object.Value { return k.coroutine })
	object.Field(d, "_fut_waiter", func(k *task) object.Value { return k.awaited })
	object.Field(d, "_must_cancel", func(k *task) object.Value { return object.Bool(k.mustCancel) })
	flag(d, "_log_destroy_pending", true, func(k *task) *bool { return &k.reportIfPending })
	accessor := func(name, doc string, get func(*task) object.Value) {
		d.Methods(object.Fn1(name+"($self, /)", func(_ *object.Thread, k *task) (object.Value, error) { return get(k).OrNone(), nil }).WithDoc(doc))
	}
	accessor("get_coro", "Return the coroutine.", func(k *task) object.Value { return k.coroutine })
	accessor("get_context", "Return the context in which the coroutine runs.", func(k *task) object.Value { return k.context })
	accessor("cancelling", "Return the number of pending requests to cancel.", func(k *task) object.Value { return object.Int(k.cancelRequests) })
	accessor("uncancel", "Withdraw a request to cancel, and return how many remain.", func(k *task) object.Value {
		if k.cancelRequests > 0 {
			k.cancelRequests--
			k.mustCancel = k.mustCancel && k.cancelRequests > 0
		}
		return object.Int(k.cancelRequests)
	})
	accessor("get_name", "Return the name.", func(k *task) object.Value {
		if number, ok := k.name.Small(); ok {
			k.name = object.String("Task-" + strconv.FormatInt(number, 10))
		}
		return k.name
	})
	for _, name := range []string{"set_result", "set_exception"} {
		d.Methods(object.Fn2(name+"($self, value, /)", func(*object.Thread, *task, object.Value) (object.Value, error) {
			return object.Nil, object.RuntimeError.Errorf("Task does not support %s operation", name)
		}))
	}
	d.Methods(
		object.Fn2("set_name($self, value, /)", func(t *object.Thread, k *task, name object.Value) (object.Value, error) {
			return containers.Done(k.rename(t, name))
		}).WithDoc("Set the name."),
		object.Fn2("cancel($self, /, msg=None)", cancelTask).
			WithDoc("Have CancelledError thrown into the coroutine on the loop's next round, unless the task is done."),
		object.Fn2("get_stack($self, /, *, limit=None)", func(t *object.Thread, self, limit object.Value) (object.Value, error) {
			return library(t, "asyncio.base_tasks", "_task_get_stack", self, limit)
		}).WithDoc("Return the list of the coroutine's stack frames."),
		object.Fn3("print_stack($self, /, *, limit=None, file=None)", func(t *object.Thread, self, limit, file object.Value) (object.Value, error) {
			return library(t, "asyncio.base_tasks", "_task_print_stack", self, limit, file)
		}).WithDoc("Print the coroutine's stack or traceback."),
	)
}

func (k *task) rename(t *object.Thread, name object.Value) error {
	s, err := t.Str(name)
	if err == nil {
		k.name = s.Value()
	}
	return err
}

func checkCoroutine(t *object.Thread, v object.Value) error {
	if v.Type() == object.CoroutineType {
		return nil
	}
	verdict, err := library(t, "asyncio.coroutines", "iscoroutine", v)
	if verdict == object.False {
		return object.TypeError.Errorf("a coroutine was expected, got %s", t.Show(v))
	}
	return err
}

func initTask(t *object.Thread, k *task, coroutine, loop, name, context object.Value, eager bool) (_ object.Value, err error) {
	if err := k.attach(t, loop); err != nil {
		return object.Nil, err
	}
	if err := checkCoroutine(t, coroutine); err != nil {
		return object.Nil, err
	}
	if context.IsNone() {
		context = contextvars.Copy(t)
	}
	*k = task{future: k.future, tasks: tasksOf(t), coroutine: coroutine, context: context, reportIfPending: true}
	if name.IsNone() {
		k.tasks.named++
		k.name = object.Int(k.tasks.named)
	} else {
		err = k.rename(t, name)
	}
	if eager && err == nil {
		eager, err = ask(t, k.loop, nameIsRunning, nil)
	}
	switch {
	case err != nil:
	case eager:
		err = k.startNow(t)
	default:
		err = k.stepSoon(t, object.Nil)
	}
	if k.state == pending {
		k.watch(t)
	}
	if k.state == pending && err == nil {
		_, err = t.CallMethod(k.tasks.scheduled, nameAdd, k.Value())
	}
	return containers.Done(err)
}

// bound returns one of the task's callbacks.
func (k *task) bound(spec *object.Spec) callback {
	return callback{object.NewBuiltin(spec, k.Value()).Value(), k.context}
}

// stepSoon schedules a step, which throws e unless that is Nil.
func (k *task) stepSoon(t *object.Thread, e object.Value) error {
	return k.soon(t, k.bound(k.tasks.step), e)
}

// startNow takes the first step inside whichever task is running.
func (k *task) startNow(t *object.Thread) error {
	r := k.tasks
	outer, err := r.swap(t, k.loop, k.Value())
	if err != nil {
		return err
	}
	if err = r.eager.Add(t, k.Value()); err == nil {
		_, err = t.CallMethod(k.context, nameRun, k.bound(r.firstStep).function)
	}
	_, errSwap := r.swap(t, k.loop, outer)
	_, errDiscard := r.eager.Discard(t, k.Value())
	if k.state != pending {
		k.coroutine = object.Nil
	}
	return cmp.Or(err, errSwap, errDiscard)
}

// wake is the callback of the awaited future.
func wake(t *object.Thread, k *task, awaited object.Value) (_ object.Value, err error) {
	if f := plainFuture(awaited); f != nil {
		_, err = f.outcome(t)
	} else {
		_, err = t.CallMethod(awaited, nameResult)
	}
	if err != nil {
		return containers.Done(k.step(t, object.AsException(err).Value()))
	}
	return containers.Done(k.step(t, object.Nil))
}

// plainFuture returns v if it is a future whose methods cannot have been overridden, and otherwise nil.
func plainFuture(v object.Value) *future {
	if typ := v.Type(); typ != futureType && typ != taskType {
		return nil
	}
	return object.As[future](v)
}

func (k *task) step(t *object.Thread, e object.Value) error {
	if err := k.tasks.enter(t, k.loop, k.Value()); err != nil {
		return err
	}
	err := k.advance(t, e)
	return cmp.Or(k.tasks.leave(t, k.loop, k.Value()), err)
}

// advance resumes the coroutine, with the exception e unless that is Nil, and deals with what it does.
func (k *task) advance(t *object.Thread, e object.Value) error {
	if k.state != pending {
		return libraryError(t, "InvalidStateError", object.String("_step(): already done: "+t.Show(k.Value())+" "+t.Show(e.OrNone())))
	}
	if k.mustCancel && (e.IsNil() || !isCancellation(t, e)) {
		e = k.cancelledError(t).Value()
	}
	k.mustCancel, k.awaited = false, object.Nil
	v, returned, err := k.resume(t, e)
	switch {
	case err != nil:
		return k.fail(t, object.AsException(err))
	case returned && k.mustCancel:
		k.mustCancel = false
		_, err = k.cancel(t, k.cancelMessage)
		return err
	case returned:
		return k.finish(t, v, nil)
	case v.IsNone():
		return k.stepSoon(t, object.Nil)
	}
	mistake, err := k.waitFor(t, v)
	if mistake != "" {
		return k.stepSoon(t, object.RuntimeError.Exception(mistake).Value())
	}
	return err
}

func (k *task) resume(t *object.Thread, e object.Value) (v object.Value, returned bool, err error) {
	if e.IsNil() {
		return generators.Send(t, k.coroutine, object.None)
	}
	v, err = t.CallMethod(k.coroutine, nameThrow, e)
	if stop := object.Caught(err, object.StopIteration); stop != nil {
		return stop.Field("value").OrNone(), true, nil
	}
	return v, false, err
}

// fail ends the task with the exception that left its coroutine.
func (k *task) fail(t *object.Thread, e *object.Exception) error {
	if isCancellation(t, e.Value()) {
		k.cancellation = e
		_, err := k.cancel(t, object.Nil)
		return err
	}
	err := k.finish(t, object.Nil, e)
	if err == nil && (object.Matches(e, object.KeyboardInterrupt) || object.Matches(e, object.SystemExit)) {
		return e
	}
	return err
}

// inspect returns the loop of what a coroutine has yielded, and whether an await yielded it. The loop
// is Nil if it is no kind of future.
func inspect(t *object.Thread, v object.Value) (loop object.Value, blocking bool, err error) {
	if f := plainFuture(v); f != nil {
		return f.loop.OrNone(), f.blocking, nil
	}
	mark, err := t.OptionalAttr(v, nameBlocking)
	if mark.Absent() {
		return object.Nil, false, err
	}
	if blocking, err = t.Truth(mark); err != nil {
		return object.Nil, false, err
	}
	if loop, err = t.OptionalAttr(v, nameGetLoop); !loop.IsNil() {
		loop, err = t.Call(loop)
	} else if err == nil {
		loop, err = t.GetAttrString(v, "_loop")
	}
	return loop, blocking, err
}

// waitFor has the task woken by what its coroutine has yielded, or says why it cannot be.
func (k *task) waitFor(t *object.Thread, v object.Value) (mistake string, err error) {
	switch loop, blocking, err := inspect(t, v); {
	case err != nil:
		return "", err
	case loop.IsNil() && v.Type() == object.GeneratorType:
		return "yield was used instead of yield from for generator in task " + t.Show(k.Value()) + " with " + t.Show(v), nil
	case loop.IsNil():
		return "Task got bad yield: " + t.Show(v), nil
	case loop != k.loop:
		return "Task " + t.Show(k.Value()) + " got Future " + t.Show(v) + " attached to a different loop", nil
	case !blocking:
		return "yield was used instead of yield from in task " + t.Show(k.Value()) + " with " + t.Show(v), nil
	case v == k.Value():
		return "Task cannot await on itself: " + t.Show(v), nil
	}
	wake := k.bound(k.tasks.wake)
	if f := plainFuture(v); f != nil {
		f.blocking = false
		err = f.whenDone(t, wake)
	} else if err = t.SetAttr(v, nameBlocking, object.False); err == nil {
		_, err = callMethod(t, v, nameAddCallback, contextKeyword, wake.function, wake.context)
	}
	if k.awaited = v; err == nil && k.mustCancel {
		var passed bool
		passed, err = ask(t, v, nameCancel, messageKeyword, k.cancelMessage.OrNone())
		k.mustCancel = !passed
	}
	return "", err
}

// cancelTask passes the request on to the awaited future or, if that cannot take it, keeps it for
// the next step.
func cancelTask(t *object.Thread, k *task, message object.Value) (object.Value, error) {
	if k.unheeded = false; k.state != pending {
		return object.False, nil
	}
	k.cancelRequests++
	if !k.awaited.IsNil() {
		if passed, err := ask(t, k.awaited, nameCancel, messageKeyword, message); passed || err != nil {
			return containers.Truth(passed, err)
		}
	}
	k.mustCancel, k.cancelMessage = true, message
	return object.True, nil
}

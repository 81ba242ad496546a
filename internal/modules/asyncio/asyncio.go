// Package asyncio is the module _asyncio: futures, tasks, and the record of which loop and which
// task are running. The event loops themselves are in the library.
//
// It is part of the engine's insides and is not offered as an API.
package asyncio

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

var (
	nameAdd         = object.Name("add")
	nameDiscard     = object.Name("discard")
	nameCallSoon    = object.Name("call_soon")
	nameGetDebug    = object.Name("get_debug")
	nameGetLoop     = object.Name("get_loop")
	nameIsRunning   = object.Name("is_running")
	nameAddCallback = object.Name("add_done_callback")
	nameBlocking    = object.Name("_asyncio_future_blocking")
	nameCancel      = object.Name("cancel")
	nameResult      = object.Name("result")
	nameThrow       = object.Name("throw")
	nameRun         = object.Name("run")
	contextKeyword  = object.NewTuple(object.Name("context").Value())
	messageKeyword  = object.NewTuple(object.Name("msg").Value())
)

// registry is an engine's record of its tasks.
type registry struct {
	scheduled object.Value // a WeakSet
	eager     *object.Set  // tasks in their first step, which is too short to need weak references
	current   *object.Dict // by loop
	named     int          // how many tasks have been numbered

	step, wake, firstStep *object.Spec // a task's callbacks
}

func tasksOf(t *object.Thread) *registry { return object.State[registry](t) }

// Init fills the module.
func Init(t *object.Thread, m *object.Module) (err error) {
	r := tasksOf(t)
	if r.current == nil {
		if r.scheduled, err = library(t, "weakref", "WeakSet"); err != nil {
			return err
		}
		r.eager, r.current = object.NewSet(), object.NewDict()
		r.step = object.Fn2("task_step($self, exception=?, /)", func(t *object.Thread, k *task, e object.Value) (object.Value, error) {
			return containers.Done(k.step(t, e))
		})
		r.wake = object.Fn2("task_wakeup($self, future, /)", wake)
		r.firstStep = object.Fn1("task_start($self, /)", func(t *object.Thread, k *task) (object.Value, error) {
			return containers.Done(k.advance(t, object.Nil))
		})
	}
	m.Set("__doc__", object.String("Accelerator module for asyncio"))
	m.Set("_scheduled_tasks", r.scheduled)
	m.Set("_eager_tasks", r.eager.Value())
	m.Set("_current_tasks", r.current.Value())
	m.Types(futureType, taskType)
	m.Functions(
		object.Fn0("get_event_loop()", eventLoop).WithDoc("Return the running event loop, or else that of the current policy."),
		object.Fn0("get_running_loop()", runningLoop).WithDoc("Return the thread's running event loop, or raise RuntimeError."),
		object.Fn0("_get_running_loop()", func(t *object.Thread) (object.Value, error) { return t.Async.Loop.OrNone(), nil }),
		object.Fn1("_set_running_loop(loop, /)", func(t *object.Thread, loop object.Value) (object.Value, error) {
			t.Async.Loop = loop
			return object.None, nil
		}),
		object.Fn1("current_task(loop=None)", r.currentTask).WithDoc("Return the task that is running, or None."),
		object.Fn2("_swap_current_task(loop, task)", r.swap),
		object.Fn2("_enter_task(loop, task)", func(t *object.Thread, loop, task object.Value) (object.Value, error) {
			return containers.Done(r.enter(t, loop, task))
		}),
		object.Fn2("_leave_task(loop, task)", func(t *object.Thread, loop, task object.Value) (object.Value, error) {
			return containers.Done(r.leave(t, loop, task))
		}),
		recorder("_register_task", r.scheduled, nameAdd), recorder("_unregister_task", r.scheduled, nameDiscard),
		recorder("_register_eager_task", r.eager.Value(), nameAdd), recorder("_unregister_eager_task", r.eager.Value(), nameDiscard),
	)
	return nil
}

func recorder(name string, set object.Value, method *object.Str) *object.Spec {
	return object.Fn1(name+"(task)", func(t *object.Thread, task object.Value) (object.Value, error) {
		return t.CallMethod(set, method, task)
	})
}

// library calls a function or a class of the library's Python half.
func library(t *object.Thread, module, name string, args ...object.Value) (object.Value, error) {
	callee, err := t.ImportFrom(module, name)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(callee, args...)
}

// libraryError returns an instance of one of asyncio's exception classes.
func libraryError(t *object.Thread, class string, args ...object.Value) error {
	typ, err := exceptionClass(t, class)
	if err != nil {
		return err
	}
	return t.Raise(typ, args...)
}

func exceptionClass(t *object.Thread, name string) (*object.Type, error) {
	class, err := t.ImportFrom("asyncio.exceptions", name)
	if err != nil {
		return nil, err
	}
	if class.AsType() == nil {
		return nil, object.TypeError.Errorf("asyncio.%s is not a class", name)
	}
	return class.AsType(), nil
}

func isCancellation(t *object.Thread, v object.Value) bool {
	class, err := exceptionClass(t, "CancelledError")
	return err == nil && v.HasType(class)
}

// callMethod calls a method whose last arguments kw names.
func callMethod(t *object.Thread, v object.Value, name *object.Str, kw *object.Tuple, args ...object.Value) (object.Value, error) {
	callee, self, err := t.LoadRule(v.Shape(), name).Method(t, v)
	if err != nil {
		return object.Nil, err
	}
	return t.CallWith(callee, self, args, kw)
}

// ask returns the truth of a method's result.
func ask(t *object.Thread, v object.Value, name *object.Str, kw *object.Tuple, args ...object.Value) (bool, error) {
	answer, err := callMethod(t, v, name, kw, args...)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

func runningLoop(t *object.Thread) (object.Value, error) {
	if t.Async.Loop.Absent() {
		return object.Nil, object.RuntimeError.Exception("no running event loop")
	}
	return t.Async.Loop, nil
}

func eventLoop(t *object.Thread) (object.Value, error) {
	if !t.Async.Loop.Absent() {
		return t.Async.Loop, nil
	}
	policy, err := library(t, "asyncio.events", "get_event_loop_policy")
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(policy, t.Intern("get_event_loop"))
}

func (r *registry) currentTask(t *object.Thread, loop object.Value) (_ object.Value, err error) {
	if loop.IsNone() {
		if loop, err = runningLoop(t); err != nil {
			return object.Nil, err
		}
	}
	task, err := r.current.Get(t, loop)
	if err != nil {
		return object.Nil, err
	}
	return task.OrNone(), nil
}

// swap makes a task, or None, the loop's current one, and returns the one that was.
func (r *registry) swap(t *object.Thread, loop, task object.Value) (object.Value, error) {
	previous, err := r.current.Get(t, loop)
	switch {
	case err != nil:
	case task.IsNone():
		err = t.DelItem(r.current.Value(), loop)
	default:
		err = r.current.Set(t, loop, task)
	}
	if err != nil {
		return object.Nil, err
	}
	return previous.OrNone(), nil
}

func (r *registry) enter(t *object.Thread, loop, task object.Value) error {
	i, hash, err := r.current.Find(t, loop)
	if i >= 0 {
		return object.RuntimeError.Errorf("Cannot enter into task %s while another task %s is being executed.",
			t.Show(task), t.Show(r.current.Entries()[i].Value))
	}
	if err == nil {
		r.current.Add(loop, hash, task)
	}
	return err
}

func (r *registry) leave(t *object.Thread, loop, task object.Value) error {
	i, _, err := r.current.Find(t, loop)
	current := object.None
	if i >= 0 {
		current = r.current.Entries()[i].Value
	}
	switch {
	case err != nil:
		return err
	case i < 0 || current != task:
		return object.RuntimeError.Errorf("Leaving task %s does not match the current task %s.", t.Show(task), t.Show(current))
	}
	r.current.DeleteAt(i)
	return nil
}

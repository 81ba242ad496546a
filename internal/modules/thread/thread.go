// Package thread is the module _thread. A Python thread is a goroutine that runs under its engine's lock.
//
// It is part of the engine's insides and is not offered as an API.
package thread

import (
	"fmt"
	"os"
	"slices"
	"syscall"

	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/structseq"
)

type threads struct {
	running   int
	awaited   []*handle // those that are no daemons
	stackSize int
	// cleanups holds, for each thread's ident, what forgets its thread-local data.
	cleanups map[int64][]func()
}

func of(t *object.Thread) *threads { return object.State[threads](t) }

// handle is _ThreadHandle.
type handle struct {
	object.Header
	ident int64         // zero until it starts
	done  chan struct{} // closed when it ends
}

var (
	handleType = object.NewType[handle]("_thread._ThreadHandle", object.ObjectType, 0)
	hookArgs   = structseq.Declare("_thread._ExceptHookArgs", 4, "exc_type", "exc_value", "exc_traceback", "thread")
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(handleType, lockType, reentrantType, localType, hookArgs.Type)
	m.Set("LockType", lockType.Value())
	m.Set("error", object.RuntimeError.Value())
	m.Set("TIMEOUT_MAX", object.Float(maxTimeout))
	reading := func(name string, get func(*object.Thread) object.Value) *object.Spec {
		return object.Fn0(name+"()", func(t *object.Thread) (object.Value, error) { return get(t), nil })
	}
	yes := func(*object.Thread) object.Value { return object.True }
	m.Functions(
		object.Fn3("start_new_thread(function, args, kwargs=?, /)", startNew),
		object.Fn3("start_joinable_thread(function, handle=None, daemon=True)", startJoinable),
		reading("allocate_lock", func(*object.Thread) object.Value { return object.New[lock](lockType).Value() }),
		reading("get_ident", func(t *object.Thread) object.Value { return object.Int(t.Ident) }),
		// Goroutines move between the system's threads, so this is only sure to be distinct within the process.
		reading("get_native_id", func(t *object.Thread) object.Value {
			return object.Int(int64(os.Getpid()) + t.Ident - t.Engine.Main.Ident)
		}),
		reading("_get_main_thread_ident", func(t *object.Thread) object.Value { return object.Int(t.Engine.Main.Ident) }),
		reading("_count", func(t *object.Thread) object.Value { return object.Int(of(t).running) }),
		reading("daemon_threads_allowed", yes), reading("_is_main_interpreter", yes),
		object.Fn0("exit()", func(t *object.Thread) (object.Value, error) { return object.Nil, t.Raise(object.SystemExit) }),
		object.Fn1(fmt.Sprintf("interrupt_main(signum=%d, /)", syscall.SIGINT), func(t *object.Thread, number int) (object.Value, error) {
			return object.None, signal.Simulate(t, number)
		}),
		object.Fn1("stack_size(size=0, /)", stackSize),
		object.Fn1("_excepthook(args, /)", exceptHook),
		object.Fn0("_shutdown()", awaitAll),
		object.Fn1("_make_thread_handle(ident, /)", func(_ *object.Thread, ident int64) (object.Value, error) {
			h := newHandle()
			h.ident = ident
			return h.Value(), nil
		}),
	)
	m.Set("start_new", m.Get("start_new_thread"))
	m.Set("allocate", m.Get("allocate_lock"))
	m.Set("exit_thread", m.Get("exit"))
	return nil
}

func init() {
	handleType.New = object.Fn1("_ThreadHandle($type, /)", func(*object.Thread, object.Value) (object.Value, error) { return newHandle().Value(), nil }).Call
	handleType.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.String(fmt.Sprintf("<_thread._ThreadHandle object: ident=%d>", object.As[handle](self).ident)), nil
	}
	handleType.Define(func(d *object.Definition) {
		object.Field(d, "ident", func(h *handle) object.Value { return object.Int(h.ident) })
		d.Methods(
			object.Fn2("join($self, timeout=None, /)", join),
			object.Fn1("is_done($self, /)", func(_ *object.Thread, h *handle) (object.Value, error) { return object.Bool(h.ended()), nil }),
			object.Fn1("_set_done($self, /)", func(t *object.Thread, h *handle) (object.Value, error) {
				if h.ident == 0 {
					return object.Nil, object.RuntimeError.Exception("thread not started")
				}
				h.end(t)
				return object.None, nil
			}),
		)
	})
}

func newHandle() *handle {
	h := object.New[handle](handleType)
	h.done = make(chan struct{})
	return h
}

func (h *handle) ended() bool {
	select {
	case <-h.done:
		return true
	default:
		return false
	}
}

func (h *handle) end(t *object.Thread) {
	if s := of(t); !h.ended() {
		s.awaited = slices.DeleteFunc(s.awaited, func(other *handle) bool { return other == h })
		close(h.done)
	}
}

func join(t *object.Thread, h *handle, limit object.Value) (object.Value, error) {
	timeout := object.Forever
	if !limit.IsNone() {
		seconds, err := t.AsFloat(limit)
		if err == nil && !(seconds < 0) {
			timeout, err = duration(seconds)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	switch {
	case h.ident == 0:
		return object.Nil, object.RuntimeError.Exception("thread not started")
	case h.ended():
		return object.None, nil
	case h.ident == t.Ident:
		return object.Nil, object.RuntimeError.Exception("Cannot join current thread")
	case t.Finalizing():
		return object.Nil, object.PythonFinalizationError.Exception("cannot join thread at interpreter shutdown")
	}
	_, err := t.Wait(h.done, timeout)
	return object.None, err
}

func awaitAll(t *object.Thread) (object.Value, error) {
	for s := of(t); ; {
		i := slices.IndexFunc(s.awaited, func(h *handle) bool { return h.ident != t.Ident })
		if i < 0 {
			return object.None, nil
		}
		if _, err := t.Wait(s.awaited[i].done, object.Forever); err != nil {
			t.Engine.Unraisable(t, err, "", object.Nil)
			return object.None, nil
		}
	}
}

func startNew(t *object.Thread, function, args, keywords object.Value) (object.Value, error) {
	switch {
	case !object.Callable(function):
		return object.Nil, object.TypeError.Exception("first arg must be callable")
	case args.Tuple() == nil:
		return object.Nil, object.TypeError.Exception("2nd arg must be a tuple")
	case !keywords.IsNil() && keywords.Dict() == nil:
		return object.Nil, object.TypeError.Exception("optional 3rd arg must be a dictionary")
	}
	h := newHandle()
	err := start(t, h, function, args.Tuple(), keywords.OrNone())
	return object.Int(h.ident), err
}

func startJoinable(t *object.Thread, function object.Value, h *handle, daemon bool) (object.Value, error) {
	if !object.Callable(function) {
		return object.Nil, object.TypeError.Exception("thread function must be callable")
	}
	if h == nil {
		h = newHandle()
	}
	err := start(t, h, function, object.EmptyTuple, object.None)
	if s := of(t); err == nil && !daemon {
		s.awaited = append(s.awaited, h)
	}
	return object.Result(h, err)
}

// maxThreads keeps below the number of blocked system threads at which Go ends the process.
const maxThreads = 9000

func start(parent *object.Thread, h *handle, function object.Value, args *object.Tuple, keywords object.Value) error {
	if err := importer.PrepareForThreads(parent); err != nil {
		return err
	}
	switch {
	case parent.Finalizing():
		return object.PythonFinalizationError.Exception("can't create new thread at interpreter shutdown")
	case h.ident != 0:
		return object.RuntimeError.Exception("thread already started")
	case len(parent.Engine.Threads()) >= maxThreads:
		return object.RuntimeError.Exception("can't start new thread")
	}
	s, t := of(parent), parent.Engine.NewThread()
	h.ident = t.Ident
	t.Pin(function, args.Value(), keywords)
	go func() {
		t.Lock()
		defer t.Unlock()
		s.running++
		if _, err := t.CallDict(function, args.Items(), keywords.Dict()); err != nil && !object.Matches(err, object.SystemExit) {
			t.Engine.Unraisable(t, err, "Exception ignored in thread started by "+t.Show(function), object.Nil)
		}
		for _, cleanup := range s.cleanups[t.Ident] {
			cleanup()
		}
		delete(s.cleanups, t.Ident)
		s.running--
		t.Engine.RemoveThread(t)
		h.end(t)
	}()
	return nil
}

// stackSize only keeps the setting: stacks grow as they need to.
func stackSize(t *object.Thread, size int) (object.Value, error) {
	const smallest = 32768
	if size < 0 {
		return object.Nil, object.ValueError.Exception("size must be 0 or a positive value")
	}
	if size != 0 && size < smallest {
		return object.Nil, object.ValueError.Errorf("size not valid: %d bytes", size)
	}
	s := of(t)
	size, s.stackSize = s.stackSize, size
	return object.Int(size), nil
}

func exceptHook(t *object.Thread, args object.Value) (object.Value, error) {
	if args.Type() != hookArgs.Type {
		return object.Nil, object.TypeError.Exception("_thread.excepthook argument type must be ExceptHookArgs")
	}
	fields := args.Tuple().Items()
	class, e, thread := fields[0].AsType(), fields[1].Exception(), fields[3]
	if class != nil && class.IsSubtype(object.SystemExit) {
		return object.None, nil
	}
	stream := t.Engine.Sys.Get("stderr")
	if stream.Absent() {
		stream, _ = t.OptionalAttr(thread, t.Intern("_stderr")) // the stream of when the thread was made
	}
	if stream.Absent() {
		return object.None, nil
	}
	name, err := t.OptionalAttr(thread, t.Intern("name"))
	if err != nil {
		return object.Nil, err
	}
	if name.IsNil() {
		name = object.Int(t.Ident)
	}
	label, err := t.Str(name)
	if err != nil {
		return object.Nil, err
	}
	report := "Exception in thread " + label.String() + ":\n"
	if e != nil {
		report += traceback.Format(t, e)
	}
	if err := io.WriteTo(t, stream, object.NewStr(report)); err != nil {
		return object.Nil, err
	}
	return object.None, io.Flush(t, stream)
}

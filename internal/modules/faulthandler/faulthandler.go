// Package faulthandler is the module faulthandler. It dumps Python tracebacks on request and after
// a timeout. A fatal signal is always reported by Go's runtime, so enable only records the wish.
//
// It is part of the engine's insides and is not offered as an API.
package faulthandler

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

const maxFrames = 100

type state struct {
	enabled bool
	cancel  chan struct{} // ends the watchdog, or nil
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s := object.State[state](t)
	s.enabled = host.ConfigOf(t).FaultHandler
	m.Functions(
		object.Fn2("enable(file=None, all_threads=True)", func(t *object.Thread, file object.Value, _ bool) (object.Value, error) {
			_, err := descriptor(t, file)
			s.enabled = s.enabled || err == nil
			return host.Done(t, err)
		}).WithDoc("Ask for a report of fatal signals, which Go's runtime writes to standard error."),
		object.Fn0("disable()", func(*object.Thread) (object.Value, error) {
			was := s.enabled
			s.enabled = false
			return object.Bool(was), nil
		}).WithDoc("Undo enable, and return whether it had been called."),
		object.Fn0("is_enabled()", func(*object.Thread) (object.Value, error) { return object.Bool(s.enabled), nil }).
			WithDoc("Return whether enable has been called."),
		object.Fn2("dump_traceback(file=None, all_threads=True)", dumpNow).WithDoc("Write the traceback of this thread, or of all."),
		object.Fn4("dump_traceback_later(timeout, repeat=False, file=None, exit=False)", s.dumpLater).
			WithDoc("Write the tracebacks of all threads after so many seconds, and then perhaps exit or start again."),
		object.Fn0("cancel_dump_traceback_later()", func(*object.Thread) (object.Value, error) {
			s.stopWatchdog()
			return object.None, nil
		}).WithDoc("Undo dump_traceback_later."),
	)
	return nil
}

// descriptor returns that of a file, which it flushes. None stands for sys.stderr.
func descriptor(t *object.Thread, file object.Value) (int, error) {
	if file.IsNone() {
		if file = t.Engine.Sys.Get("stderr"); file.Absent() {
			return 0, object.RuntimeError.Exception("sys.stderr is None")
		}
	}
	fd, err := host.Descriptor(t, file)
	if err == nil && !file.IsInt() {
		_, _ = t.CallMethod(file, t.Intern("flush")) // the dump matters more than what is buffered
	}
	return fd, err
}

// write goes through the os module, which reaches only the files that the engine may use.
func write(t *object.Thread, fd int, text []byte) error {
	_, err := call(t, "os", "write", object.Int(fd), object.NewBytes(text))
	return err
}

func appendStack(text []byte, thread *object.Thread, title string) []byte {
	text = append(text, title+" (most recent call first):\n"...)
	f := thread.Current()
	if f == nil {
		return append(text, "  <no Python frame>\n"...)
	}
	for range maxFrames {
		text = fmt.Appendf(text, "  File \"%s\", line %d in %s\n", f.Code.Filename, f.Line(), f.Code.Name)
		if f = thread.Caller(f); f == nil {
			return text
		}
	}
	return append(text, "  ...\n"...)
}

// appendThreads appends the stacks of all threads, the newest first. A watchdog leaves itself out.
func appendThreads(text []byte, t *object.Thread, watchdog bool) []byte {
	separator := ""
	for _, thread := range slices.Backward(t.Engine.Threads()) {
		title := "Thread"
		if thread == t && watchdog {
			continue
		} else if thread == t {
			title = "Current thread"
		}
		text, separator = appendStack(text, thread, fmt.Sprintf("%s%s 0x%016x", separator, title, thread.Ident)), "\n"
	}
	return text
}

func dumpNow(t *object.Thread, file object.Value, allThreads bool) (object.Value, error) {
	fd, err := descriptor(t, file)
	switch {
	case err != nil:
	case allThreads:
		err = write(t, fd, appendThreads(nil, t, false))
	default:
		err = write(t, fd, appendStack(nil, t, "Stack"))
	}
	return host.Done(t, err)
}

func (s *state) stopWatchdog() {
	if s.cancel != nil {
		close(s.cancel)
		s.cancel = nil
	}
}

func (s *state) dumpLater(t *object.Thread, seconds float64, repeat bool, file object.Value, exit bool) (object.Value, error) {
	switch {
	case !(seconds > 0):
		return object.Nil, object.ValueError.Exception("timeout must be greater than 0")
	case seconds >= time.Duration(math.MaxInt64).Seconds():
		return object.Nil, object.OverflowError.Exception("timeout value is too large")
	}
	fd, err := descriptor(t, file)
	if err != nil {
		return object.Nil, err
	}
	s.stopWatchdog()
	cancel, timeout := make(chan struct{}), time.Duration(seconds*float64(time.Second)).Round(time.Microsecond)
	s.cancel = cancel
	watch := object.Fn0("watchdog()", func(t *object.Thread) (object.Value, error) {
		for again := true; again; again = repeat {
			if _, err := t.Wait(cancel, timeout); err != nil || s.cancel != cancel {
				return host.Done(t, err)
			}
			if err := write(t, fd, appendThreads([]byte(heading(timeout)), t, true)); err != nil {
				return object.Nil, err
			}
			if exit {
				return call(t, "os", "_exit", object.Int(1))
			}
		}
		return object.None, nil
	})
	_, err = call(t, "_thread", "start_new_thread", object.NewBuiltin(watch, object.Nil).Value(), object.TupleOf())
	return host.Done(t, err)
}

func heading(timeout time.Duration) string {
	fraction := ""
	if micros := (timeout % time.Second).Microseconds(); micros > 0 {
		fraction = fmt.Sprintf(".%06d", micros)
	}
	return fmt.Sprintf("Timeout (%d:%02d:%02d%s)!\n", int(timeout.Hours()), int(timeout.Minutes())%60, int(timeout.Seconds())%60, fraction)
}

func call(t *object.Thread, module, name string, args ...object.Value) (object.Value, error) {
	function, err := t.ImportFrom(module, name)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(function, args...)
}

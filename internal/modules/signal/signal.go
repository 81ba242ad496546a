// Package signal is the module _signal. A goroutine notes the signals that arrive, and the main thread
// runs their handlers when it next polls.
//
// It is part of the engine's insides and is not offered as an API.
package signal

import (
	"math/bits"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// limit is NSIG.
const limit = 65

var (
	defaultAction = object.Int(0)
	ignore        = object.Int(1)
)

type signals struct {
	handlers [limit]object.Value // Nil until set
	arrivals chan os.Signal
	// listening is closed once Start's goroutine has asked for SIGINT.
	listening chan struct{}
	pending   atomic.Uint64 // bit n-1 for signal n
	wakeup    atomic.Int64  // one more than the descriptor to write arrivals to
	main      *host.MainThread
	timer     intervalTimer
}

func of(t *object.Thread) *signals { return object.State[signals](t) }

var defaultIntSpec = object.Fn2("default_int_handler(signalnum, frame, /)", func(*object.Thread, int, object.Value) (object.Value, error) {
	return object.Nil, object.NewException(object.KeyboardInterrupt)
})

type interruptHandler struct{ function object.Value }

func defaultIntHandler(t *object.Thread) object.Value {
	h := object.State[interruptHandler](t)
	if h.function.IsNil() {
		h.function = object.NewBuiltin(defaultIntSpec, object.None).Value()
	}
	return h.function
}

// Start makes Ctrl-C raise KeyboardInterrupt in t, the main thread, if the engine may handle signals.
func Start(t *object.Thread) {
	s := of(t)
	s.main = object.State[host.MainThread](t)
	s.handlers[syscall.SIGINT], s.handlers[syscall.SIGPIPE] = defaultAction, ignore
	if host.May(t, host.Signals) { // asyncio would try to replace the handler
		s.handlers[syscall.SIGINT] = defaultIntHandler(t)
	}
	if !host.ConfigOf(t).Signals {
		return
	}
	guest := host.IsGuest(t)
	s.arrivals, s.listening, s.main.Interruptible = make(chan os.Signal, limit), make(chan struct{}), !guest
	if guest {
		s.timer.confine(t)
	}
	ignored := signal.Ignored(os.Interrupt)
	if ignored {
		s.handlers[syscall.SIGINT] = ignore
	}
	go func() { // asking takes a new thread, which the script need not wait for
		if !ignored {
			signal.Notify(s.arrivals, os.Interrupt)
		}
		for _, number := range fatalByDefault {
			if !guest {
				restoreDefault(number)
			}
		}
		close(s.listening)
		for arrival := range s.arrivals {
			s.note(t, int(arrival.(syscall.Signal)))
		}
	}()
}

// Stop undoes Start, and all that Python code has asked for since.
func Stop(t *object.Thread) {
	if s := of(t); s.arrivals != nil {
		<-s.listening
		s.timer.set(0, 0)
		signal.Stop(s.arrivals)
		close(s.arrivals)
	}
}

// note makes a signal pending. Any goroutine may call it.
func (s *signals) note(main *object.Thread, number int) {
	s.pending.Or(1 << (number - 1))
	if fd := s.wakeup.Load(); fd > 0 {
		_, _ = host.Write(int(fd-1), []byte{byte(number)}) // a full pipe has woken its reader already
	}
	s.main.Interrupt(main)
}

// Serve runs the handlers of pending signals, if t is the main thread.
func Serve(t *object.Thread) error {
	if t != t.Engine.Main {
		return nil
	}
	s := of(t)
	for pending := s.pending.Load(); pending != 0; pending = s.pending.Load() {
		number := bits.TrailingZeros64(pending) + 1
		s.pending.And(^(1 << (number - 1)))
		handler, frame := s.handlers[number], object.None
		if handler.IsNil() || handler.IsInt() {
			continue
		}
		if f := t.Current(); f != nil {
			frame = t.ObjectOf(f).Value()
		}
		if _, err := t.Call(handler, object.Int(number), frame); err != nil {
			if s.pending.Load() != 0 {
				t.Alert()
			}
			return err
		}
	}
	return nil
}

func checkNumber(number int) error {
	if number < 1 || number >= limit {
		return object.ValueError.Exception("signal number out of range")
	}
	return nil
}

func (s *signals) handled(number int) bool {
	return checkNumber(number) == nil && !s.handlers[number].IsNil() && !s.handlers[number].IsInt()
}

// Simulate acts as though a signal had arrived, if it has a handler in Python.
func Simulate(t *object.Thread, number int) error {
	if err := checkNumber(number); err != nil {
		return err
	}
	if s := of(t); s.handled(number) {
		s.note(t.Engine.Main, number)
	}
	return t.Poll()
}

// Raise sends a signal to this process. Its handler has run by the time the main thread gets back.
func Raise(t *object.Thread, number int) error {
	s := of(t)
	if s.handled(number) {
		return Simulate(t, number)
	}
	if host.IsGuest(t) && number != 0 {
		if checkNumber(number) == nil && s.handlers[number] == ignore {
			return nil
		}
		return host.Require(t, host.Ownership, object.String("a signal without a handler"))
	}
	if s.listening != nil {
		<-s.listening
	}
	return host.Error(t, killSelf(syscall.Signal(number)))
}

// Die ends the process as a signal does by default, so that its parent can tell.
func Die(number syscall.Signal) {
	restoreDefault(number)
	if killSelf(number) == nil {
		time.Sleep(time.Second) // the signal may go to another thread
	}
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	m.Set("SIG_DFL", defaultAction)
	m.Set("SIG_IGN", ignore)
	m.Set("NSIG", object.Int(limit))
	m.Set("default_int_handler", defaultIntHandler(t))
	m.Functions(
		object.Fn2("signal(signalnum, handler, /)", setHandler),
		object.Fn1("getsignal(signalnum, /)", getHandler),
		object.Fn1("raise_signal(signalnum, /)", func(t *object.Thread, number int) (object.Value, error) { return object.None, Raise(t, number) }),
		object.Fn1("strsignal(signalnum, /)", describe),
		object.Fn2("set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)", setWakeup),
		object.Fn0("valid_signals()", func(t *object.Thread) (object.Value, error) {
			numbers := object.NewList()
			for number := 1; number < limit; number++ {
				if nameOf(syscall.Signal(number)) != "" {
					numbers.Append(object.Int(number))
				}
			}
			return t.Call(object.SetType.Value(), numbers.Value())
		}),
	)
	for number := 1; number < limit; number++ {
		if name := nameOf(syscall.Signal(number)); name != "" {
			m.Set(name, object.Int(number))
		}
	}
	initPlatform(m)
	return nil
}

func getHandler(t *object.Thread, number int) (object.Value, error) {
	if err := checkNumber(number); err != nil {
		return object.Nil, err
	}
	if handler := of(t).handlers[number]; !handler.IsNil() {
		return handler, nil
	}
	if signal.Ignored(syscall.Signal(number)) && !isFatalByDefault(number) {
		return ignore, nil
	}
	return defaultAction, nil
}

func isFatalByDefault(number int) bool {
	for _, fatal := range fatalByDefault {
		if int(fatal) == number {
			return true
		}
	}
	return false
}

func setHandler(t *object.Thread, number int, handler object.Value) (object.Value, error) {
	if t != t.Engine.Main {
		return object.Nil, object.ValueError.Exception("signal only works in main thread of the main interpreter")
	}
	previous, err := getHandler(t, number)
	if err != nil {
		return object.Nil, err
	}
	if handler != defaultAction && handler != ignore && !object.Callable(handler) {
		return object.Nil, object.TypeError.Exception("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object")
	}
	s, sig := of(t), syscall.Signal(number)
	if name := nameOf(sig); name == "SIGKILL" || name == "SIGSTOP" {
		return object.Nil, host.Error(t, syscall.EINVAL)
	}
	if err := t.Poll(); err != nil {
		return object.Nil, err
	}
	if s.handlers[number] = handler; s.listening == nil {
		return previous, nil
	}
	<-s.listening
	switch {
	case handler.IsInt() && host.IsGuest(t): // what the process does is the host's to choose
		s.listenAnew()
	case handler == defaultAction:
		restoreDefault(sig)
	case handler == ignore:
		signal.Ignore(sig)
	default:
		signal.Notify(s.arrivals, sig)
	}
	return previous, nil
}

// listenAnew stops listening for the signals that no longer have handlers.
func (s *signals) listenAnew() {
	bridge := make(chan os.Signal, 1) // so that none of the others takes its default action meanwhile
	listen := func(c chan os.Signal) {
		for number := range limit {
			if s.handled(number) {
				signal.Notify(c, syscall.Signal(number))
			}
		}
	}
	listen(bridge)
	signal.Stop(s.arrivals)
	listen(s.arrivals)
	signal.Stop(bridge)
}

func describe(_ *object.Thread, number int) (object.Value, error) {
	if err := checkNumber(number); err != nil || nameOf(syscall.Signal(number)) == "" {
		return object.None, err
	}
	text := []byte(syscall.Signal(number).String())
	text[0] &^= 'a' - 'A'
	return object.String(string(text)), nil
}

func setWakeup(t *object.Thread, fd int, _ bool) (object.Value, error) {
	if t != t.Engine.Main {
		return object.Nil, object.ValueError.Exception("set_wakeup_fd only works in main thread of the main interpreter")
	}
	if fd != -1 {
		if blocking, err := isBlocking(fd); err != nil {
			return object.Nil, host.Error(t, err)
		} else if blocking {
			return object.Nil, object.ValueError.Errorf("the fd %d must be in non-blocking mode", fd)
		}
	}
	return object.Int(of(t).wakeup.Swap(int64(fd)+1) - 1), nil
}

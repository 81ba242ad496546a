//go:build unix

package signal

import (
	"math"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
)

// fatalByDefault lists the signals that end a C program quietly, and that Go treats otherwise.
var fatalByDefault = [...]syscall.Signal{unix.SIGALRM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGABRT, unix.SIGQUIT}

func nameOf(number syscall.Signal) string { return unix.SignalName(number) }

func killSelf(number syscall.Signal) error { return unix.Kill(unix.Getpid(), number) }

func isBlocking(fd int) (bool, error) {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return flags&unix.O_NONBLOCK == 0, err
}

var itimerError = object.NewExceptionType("signal.ItimerError", object.OSError)

func initPlatform(m *object.Module) {
	m.Types(itimerError)
	m.Set("ITIMER_REAL", object.Int(0))
	m.Functions(
		object.Fn1("alarm(seconds, /)", func(t *object.Thread, seconds int) (object.Value, error) {
			left, _ := of(t).timer.set(float64(seconds), 0)
			return object.Int(int(math.Ceil(left))), nil
		}),
		object.Fn3("setitimer(which, seconds, interval=0.0, /)", func(t *object.Thread, which int, seconds, interval float64) (object.Value, error) {
			if which != 0 || !(seconds >= 0 && interval >= 0) {
				return object.Nil, badTimer(t)
			}
			return timerState(of(t).timer.set(seconds, interval))
		}),
		object.Fn1("getitimer(which, /)", func(t *object.Thread, which int) (object.Value, error) {
			if which != 0 {
				return object.Nil, badTimer(t)
			}
			return timerState(of(t).timer.get())
		}),
		object.Fn0("pause()", func(t *object.Thread) (object.Value, error) {
			for s := of(t); s.pending.Load() == 0; {
				if err := t.Halted(); err != nil {
					return object.Nil, err
				}
				t.Blocking(func() { time.Sleep(5 * time.Millisecond) })
			}
			return object.None, t.Poll()
		}),
		// Handlers run in the main thread whichever thread gets the signal, and waits are broken off there.
		object.Fn2("pthread_kill(thread_id, signalnum, /)", func(t *object.Thread, _, number int) (object.Value, error) {
			return object.None, Raise(t, number)
		}),
		object.Fn2("siginterrupt(signalnum, flag, /)", func(_ *object.Thread, number, _ int) (object.Value, error) {
			return object.None, checkNumber(number) // interrupted calls are always made again
		}),
	)
}

func badTimer(t *object.Thread) error {
	return t.Raise(itimerError, object.Int(int(unix.EINVAL)), object.String("Invalid argument"))
}

func timerState(left, interval float64) (object.Value, error) {
	return object.TupleOf(object.Float(left), object.Float(interval)), nil
}

// intervalTimer is ITIMER_REAL.
type intervalTimer struct {
	mu       sync.Mutex
	due      time.Time
	interval float64
	stop     func() bool // nil unless it is running
	ring     func()      // if set, it stands in for the signal
}

// confine makes the timer reach only the engine whose main thread is t.
func (it *intervalTimer) confine(t *object.Thread) {
	s := of(t)
	it.ring = func() { s.note(t, int(unix.SIGALRM)) }
}

func (it *intervalTimer) get() (left, interval float64) {
	it.mu.Lock()
	defer it.mu.Unlock()
	if it.stop == nil {
		return 0, 0
	}
	return max(time.Until(it.due), time.Microsecond).Seconds(), it.interval
}

// set starts or stops the timer, and returns what get gave before.
func (it *intervalTimer) set(seconds, interval float64) (left, oldInterval float64) {
	left, oldInterval = it.get()
	it.mu.Lock()
	defer it.mu.Unlock()
	it.interval = interval
	it.schedule(seconds)
	return left, oldInterval
}

func (it *intervalTimer) schedule(seconds float64) {
	if it.stop != nil {
		it.stop()
	}
	if it.stop, it.due = nil, (time.Time{}); seconds <= 0 {
		return
	}
	const longest = 1e9
	delay := time.Duration(min(seconds, longest) * float64(time.Second))
	due := time.Now().Add(delay)
	it.due = due
	it.stop = time.AfterFunc(delay, func() {
		it.mu.Lock()
		defer it.mu.Unlock()
		if it.due.Equal(due) { // and so has not been set anew
			if it.ring != nil {
				it.ring()
			} else {
				_ = killSelf(unix.SIGALRM) // a process may always signal itself
			}
			it.schedule(it.interval)
		}
	}).Stop
}

package thread

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/krait/krait/internal/object"
)

// lock is a lock or an RLock. The engine's lock guards it, so taking a free one costs next to nothing.
type lock struct {
	object.Header
	depth   int   // zero if it is free
	owner   int64 // of an RLock
	waiters []chan struct{}
}

var (
	lockType      = object.NewType[lock]("_thread.lock", object.ObjectType, object.WeakReferable)
	reentrantType = object.NewType[lock]("_thread.RLock", object.ObjectType, object.Subclassable|object.WeakReferable)
)

const maxTimeout = float64(math.MaxInt64 / int64(time.Second))

func duration(seconds float64) (time.Duration, error) {
	switch {
	case math.IsNaN(seconds):
		return 0, object.ValueError.Exception("Invalid value NaN (not a number)")
	case math.Abs(seconds) > maxTimeout:
		return 0, object.OverflowError.Exception("timeout value is too large")
	}
	return time.Duration(math.Ceil(seconds * float64(time.Second))), nil
}

func init() {
	lockType.New = object.Fn1("lock($type, /)", func(*object.Thread, object.Value) (object.Value, error) {
		return object.New[lock](lockType).Value(), nil
	}).Call
	reentrantType.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[lock](class.AsType()).Value(), nil
	}
	lockType.Repr, reentrantType.Repr = lockRepr, lockRepr
	lockType.Define(func(d *object.Definition) {
		defineLock(d)
		locked := func(_ *object.Thread, l *lock) (object.Value, error) { return object.Bool(l.depth > 0), nil }
		d.Methods(object.Fn1("locked($self, /)", locked), object.Fn1("locked_lock($self, /)", locked),
			object.Fn3("acquire_lock($self, /, blocking=True, timeout=-1)", acquire), object.Fn1("release_lock($self, /)", release))
	})
	reentrantType.Define(func(d *object.Definition) {
		defineLock(d)
		d.Methods(
			object.Fn1("_is_owned($self, /)", func(t *object.Thread, l *lock) (object.Value, error) { return object.Bool(l.owner == t.Ident), nil }),
			object.Fn1("_recursion_count($self, /)", func(t *object.Thread, l *lock) (object.Value, error) {
				if l.owner != t.Ident {
					return object.Int(0), nil
				}
				return object.Int(l.depth), nil
			}),
			object.Fn1("_release_save($self, /)", releaseAll),
			object.Fn2("_acquire_restore($self, state, /)", restore),
		)
	})
}

func defineLock(d *object.Definition) {
	d.Methods(
		object.Fn3("acquire($self, /, blocking=True, timeout=-1)", acquire),
		object.Fn3("__enter__($self, /, blocking=True, timeout=-1)", acquire),
		object.Fn1("release($self, /)", release),
		object.Raw("__exit__($self, /, *args)", func(t *object.Thread, self object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
			return release(t, object.As[lock](self))
		}),
		object.Fn1("_at_fork_reinit($self, /)", func(_ *object.Thread, l *lock) (object.Value, error) {
			l.free()
			return object.None, nil
		}),
	)
}

func (l *lock) reentrant() bool { return l.Class() != lockType }

func acquire(t *object.Thread, l *lock, blocking bool, seconds float64) (object.Value, error) {
	timeout := object.Forever
	if seconds != -1 {
		var err error
		switch timeout, err = duration(seconds); {
		case err != nil:
			return object.Nil, err
		case !blocking:
			return object.Nil, object.ValueError.Exception("can't specify a timeout for a non-blocking call")
		case seconds < 0:
			return object.Nil, object.ValueError.Exception("timeout value must be a non-negative number")
		}
	}
	if l.depth > 0 && l.owner != t.Ident {
		if !blocking {
			return object.False, nil
		}
		if err := l.await(t, timeout); err != nil || l.depth > 0 {
			return object.False, err
		}
	}
	if l.depth++; l.reentrant() {
		l.owner = t.Ident
	}
	return object.True, nil
}

// await waits until the lock is free or the timeout ends.
func (l *lock) await(t *object.Thread, timeout time.Duration) error {
	turn, start := make(chan struct{}, 1), time.Now()
	for left := timeout; l.depth > 0; {
		l.waiters = append(l.waiters, turn)
		woken, err := t.Wait(turn, left)
		if woken {
			err = t.Poll() // a signal that came during the wait belongs to this call, not to what follows it
		}
		if !woken || err != nil {
			l.waiters = slices.DeleteFunc(l.waiters, func(other chan struct{}) bool { return other == turn })
			if err != nil && l.depth == 0 {
				l.free() // the wake-up that was meant for this thread goes to the next
			}
			return err
		}
		if timeout >= 0 {
			left = max(timeout-time.Since(start), 0)
		}
	}
	return nil
}

func (l *lock) free() {
	if l.depth, l.owner = 0, 0; len(l.waiters) > 0 {
		l.waiters[0] <- struct{}{}
		l.waiters = l.waiters[1:]
	}
}

func errNotAcquired() error { return object.RuntimeError.Exception("cannot release un-acquired lock") }

func release(t *object.Thread, l *lock) (object.Value, error) {
	switch {
	case l.reentrant() && l.owner != t.Ident:
		return object.Nil, errNotAcquired()
	case l.depth == 0:
		return object.Nil, object.RuntimeError.Exception("release unlocked lock")
	}
	if l.depth--; l.depth == 0 {
		l.free()
	}
	return object.None, nil
}

func releaseAll(_ *object.Thread, l *lock) (object.Value, error) {
	if l.depth == 0 {
		return object.Nil, errNotAcquired()
	}
	defer l.free()
	return object.TupleOf(object.Int(l.depth), object.Int(l.owner)), nil
}

func restore(t *object.Thread, l *lock, state *object.Tuple) (object.Value, error) {
	if state.Len() != 2 {
		return object.Nil, object.TypeError.Exception("_acquire_restore() argument must be a pair")
	}
	depth, err := t.AsInt(state.Items()[0])
	if err != nil {
		return object.Nil, err
	}
	owner, err := t.AsInt(state.Items()[1])
	if err != nil {
		return object.Nil, err
	}
	// The caller relies on having the lock, so a signal handler's exception waits until it does.
	for l.depth > 0 {
		if interruption := l.await(t, object.Forever); interruption != nil {
			err = interruption
		}
	}
	l.depth, l.owner = depth, int64(owner)
	return object.None, err
}

func lockRepr(_ *object.Thread, self object.Value) (object.Value, error) {
	l, state, details := object.As[lock](self), "unlocked", ""
	if l.depth > 0 {
		state = "locked"
	}
	if l.reentrant() {
		details = fmt.Sprintf(" owner=%d count=%d", l.owner, l.depth)
	}
	return object.String(fmt.Sprintf("<%s %s object%s at %#x>", state, self.TypeName(), details, self.Address())), nil
}

package object

import (
	"sync"
	"time"
)

// engineLock lets one of an engine's threads run at a time. It is handed to waiters in turn, and one
// that has waited for a switch interval asks the holder to yield.
type engineLock struct {
	mu       sync.Mutex
	holder   *Thread
	since    time.Time // when the holder took over from another thread
	waiters  []*Thread
	interval time.Duration
}

const defaultSwitchInterval = 5 * time.Millisecond

// Lock takes the engine's lock for the thread.
func (t *Thread) Lock() {
	l := &t.Engine.lock
	l.mu.Lock()
	if l.holder == nil {
		l.holder = t
		l.mu.Unlock()
		return
	}
	l.waiters = append(l.waiters, t)
	patience := l.interval
	l.mu.Unlock()
	for timer := time.NewTimer(patience); ; timer.Reset(patience) {
		select {
		case <-t.turn:
			return
		case <-timer.C:
			patience = l.nudge()
		}
	}
}

// nudge asks the holder to yield if it has had its interval, and returns when to ask next.
func (l *engineLock) nudge() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holder != nil && time.Since(l.since) >= l.interval {
		l.holder.Interrupt.Store(1)
	}
	return max(l.interval, 50*time.Microsecond) * time.Duration(1+len(l.waiters)/4)
}

// Unlock lets other threads run. Until Lock, the thread must touch no object.
func (t *Thread) Unlock() {
	l := &t.Engine.lock
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiters) == 0 {
		l.holder = nil
		return
	}
	l.holder, l.since = l.waiters[0], time.Now()
	l.waiters = l.waiters[1:]
	l.holder.turn <- struct{}{}
}

// Blocking runs f, which touches no object, while other threads run.
func (t *Thread) Blocking(f func()) {
	if t.last {
		f()
		return
	}
	t.Unlock()
	defer t.Lock()
	f()
}

// KeepLock makes t the last thread to run: from now on it never lets go of the lock.
func (t *Thread) KeepLock() { t.last = true }

// Finalizing reports whether the engine is shutting down, so that no other thread will run again.
func (t *Thread) Finalizing() bool { return t.last }

// SwitchInterval returns how long a thread may run while another waits.
func (e *Engine) SwitchInterval() time.Duration { return e.lock.interval }

// SetSwitchInterval sets that.
func (e *Engine) SetSwitchInterval(d time.Duration) {
	e.lock.mu.Lock()
	defer e.lock.mu.Unlock()
	e.lock.interval = d
}

// Alert makes the thread serve its interrupts soon, even in Wait. Any goroutine may call it.
func (t *Thread) Alert() {
	t.Interrupt.Store(1)
	select {
	case t.alerts <- struct{}{}:
	default:
	}
}

// Forever is the timeout that never ends.
const Forever time.Duration = -1

// Wait receives from ready, which may be nil, while other threads and signal handlers run. It
// reports false if the timeout ends first.
func (t *Thread) Wait(ready <-chan struct{}, timeout time.Duration) (received bool, err error) {
	var expiry <-chan time.Time
	if timeout >= 0 {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		expiry = timer.C
	}
	for alerted := true; alerted; {
		if err := t.Poll(); err != nil {
			return false, err
		}
		alerted = false
		t.Blocking(func() {
			select {
			case <-ready:
				received = true
			case <-expiry:
			case <-t.alerts:
				alerted = true
			}
		})
	}
	return received, nil
}

// Sleep pauses the thread while others and signal handlers run.
func (t *Thread) Sleep(d time.Duration) error {
	_, err := t.Wait(nil, max(d, 0))
	return err
}

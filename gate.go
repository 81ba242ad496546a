package krait

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/object"
)

// The errors of an engine that cannot take a call.
var (
	ErrBusy   = errors.New("krait: the engine is in use by another call")
	ErrClosed = errors.New("krait: the engine is closed")
)

// gate lets one goroutine at a time use an engine's main thread. It is open between calls, and
// while Python waits for a Go function; a call that comes then nests inside that wait.
type gate struct {
	// turn counts the calls and the waits that are under way, so it is even while the gate is open.
	turn atomic.Int32
	// unlocked is set while the engine's lock is left to its other threads.
	unlocked bool
}

const closed = -1

// visit is a call from Go that is under way.
type visit struct {
	e        *Engine
	turn     int32 // before it
	handling int
	contexts int
}

func (e *Engine) enter(ctx context.Context) (visit, error) {
	turn := e.turn.Load()
	switch {
	case turn == closed:
		return visit{}, ErrClosed
	case ctx.Err() != nil:
		return visit{}, stopped(ctx)
	case turn%2 != 0 || !e.turn.CompareAndSwap(turn, turn+1):
		return visit{}, ErrBusy
	}
	e.lock()
	e.pins.sweep()
	c := visit{e, turn, len(e.t.Handling), len(e.contexts)}
	e.begin(ctx)
	return c, nil
}

func (e *Engine) lock() {
	if e.unlocked {
		e.t.Lock()
		e.unlocked = false
	}
}

// open lets the engine's other threads run, and the next call in.
func (e *Engine) open(turn int32) {
	if len(e.t.Engine.Threads()) > 1 {
		e.unlocked = true
		e.t.Unlock()
	}
	e.turn.Store(turn)
}

// leave ends the visit, and returns err as Go code should see it.
func (c visit) leave(err error) error {
	e := c.e
	if err != nil && !e.t.Halting {
		err = e.export(err)
	}
	if e.t.Halting {
		err = e.cancellation()
		e.t.Halting, e.t.Handling = false, e.t.Handling[:min(c.handling, len(e.t.Handling))]
	}
	e.end(c.contexts)
	e.open(c.turn)
	return err
}

// result is leave for a call that has a value.
func (c visit) result(v object.Value, err error) (any, error) {
	var result any
	if err == nil {
		result, err = c.e.toGo(c.e.t, v)
	}
	if err = c.leave(err); err != nil {
		return nil, err
	}
	return result, nil
}

// outside runs the host's code for a Python thread, and returns its error or its panic.
func (e *Engine) outside(t *object.Thread, name string, f func() error) (err error) {
	var turn int32
	if t == e.t {
		turn = e.turn.Load()
		e.open(turn + 1)
	} else {
		t.Unlock()
	}
	defer func() {
		if fault := recover(); fault != nil {
			if err, _ = fault.(error); err == nil {
				err = fmt.Errorf("%v", fault)
			}
			err = fmt.Errorf("panic in %s: %w", name, err)
		}
		if t != e.t {
			t.Lock()
			return
		}
		for !e.turn.CompareAndSwap(turn+1, turn) { // another goroutine's call has nested here
			time.Sleep(50 * time.Microsecond)
		}
		e.lock()
	}()
	return f()
}

// watcher notices cancelled contexts. Registering with one would cost more than a short call does,
// so a timer interrupts calls that last, and the thread then looks at its contexts itself.
type watcher struct {
	contexts []context.Context // of the calls under way, the innermost last
	closing  bool

	timer         *time.Timer
	wanted, armed atomic.Bool
	wantedFrom    int // the first of the contexts that can be cancelled
}

const watchInterval = 5 * time.Millisecond

// watch installs the hooks through which threads are halted.
func (e *Engine) watch(t *object.Thread) {
	hooks := t.Engine.Hooks
	t.Engine.Interrupted = func(t *object.Thread) error {
		if err := e.halt(t); err != nil {
			return err
		}
		return hooks.Interrupted(t)
	}
	t.Engine.Unraisable = func(t *object.Thread, err error, context string, culprit object.Value) {
		if !t.Halting {
			hooks.Unraisable(t, err, context, culprit)
		}
	}
}

// halt returns the exception that unwinds a thread, if that must stop.
func (e *Engine) halt(t *object.Thread) error {
	if t == e.t && e.cancellation() == nil || t != e.t && !e.closing {
		return nil
	}
	t.Halting = true
	t.Interrupt.Store(1) // in case Go code drops the exception
	return object.NewException(object.KeyboardInterrupt)
}

func (w *watcher) cancellation() error {
	for _, ctx := range w.contexts {
		if ctx.Err() != nil {
			return stopped(ctx)
		}
	}
	return nil
}

func stopped(ctx context.Context) error { return fmt.Errorf("krait: %w", ctx.Err()) }

// context returns the context for a Go function that a thread calls.
func (e *Engine) context(t *object.Thread) context.Context {
	if t != e.t || len(e.contexts) == 0 {
		return context.Background()
	}
	return e.contexts[len(e.contexts)-1]
}

func (e *Engine) begin(ctx context.Context) {
	e.contexts = append(e.contexts, ctx)
	if ctx.Done() == nil || e.wanted.Load() {
		return
	}
	e.wantedFrom = len(e.contexts) - 1
	e.wanted.Store(true)
	if e.timer == nil {
		e.timer = time.AfterFunc(time.Hour, e.tick)
	}
	e.arm()
}

func (w *watcher) arm() {
	if !w.armed.Load() && w.armed.CompareAndSwap(false, true) {
		w.timer.Reset(watchInterval)
	}
}

func (e *Engine) tick() {
	if e.armed.Store(false); e.wanted.Load() {
		e.t.Alert()
		e.arm()
	}
}

// end keeps the first n contexts.
func (w *watcher) end(n int) {
	for i := len(w.contexts) - 1; i >= n; i-- {
		w.contexts[i] = nil
	}
	if w.contexts = w.contexts[:n]; n <= w.wantedFrom && w.wanted.Load() {
		w.wanted.Store(false)
	}
}

func (w *watcher) stopWatching() {
	if w.end(0); w.timer != nil {
		w.timer.Stop()
	}
}

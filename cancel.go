package krait

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/object"
)

// watcher notices cancelled contexts. Registering with one would cost more than a short call does,
// so a timer interrupts a call that lasts, and only then does the main thread register.
type watcher struct {
	contexts []context.Context // of the calls under way, the innermost last
	stops    []func() bool     // for those at the start of contexts that have been registered with

	timer *time.Timer
	armed atomic.Bool

	halts map[*object.Thread]halt
	grace time.Duration // the length of a round

	// lifetime is the context of the other Python threads, which Close cancels.
	lifetime    context.Context
	endLifetime context.CancelFunc
}

// halt is how far the stopping of a thread has got. Clean-up that outlasts a round is itself stopped
// by a new exception, for which the clauses inside and around it run in the next round.
type halt struct {
	round int
	until time.Time
}

const (
	watchDelay    = 2 * time.Millisecond
	cleanUpRounds = 3
	cleanUpRound  = 5 * time.Millisecond
)

// watch installs the hooks through which threads are halted.
func (e *Engine) watch(t *object.Thread) {
	e.lifetime, e.endLifetime = context.WithCancel(context.Background())
	e.halts, e.grace = map[*object.Thread]halt{}, cleanUpRound
	report := t.Engine.Unraisable
	t.Engine.Halt = e.halt
	t.Engine.Unraisable = func(t *object.Thread, err error, context string, culprit object.Value) {
		if t.Halting == nil {
			report(t, err, context, culprit)
		}
	}
}

// halt returns the exception that unwinds a thread, if that must stop.
func (e *Engine) halt(t *object.Thread) error {
	if t == e.t {
		for _, ctx := range e.contexts[len(e.stops):] {
			e.stops = append(e.stops, context.AfterFunc(ctx, t.Alert))
		}
		if e.cancellation() == nil {
			return nil
		}
	} else if e.lifetime.Err() == nil {
		return nil
	}
	t.Interrupt.Store(1) // in case Go code drops the exception
	if t.Halting == nil {
		e.halts[t] = halt{}
	}
	if h := e.halts[t]; !t.Overdue && !time.Now().Before(h.until) {
		e.halts[t] = halt{h.round + 1, time.Now().Add(e.grace)}
		t.Halting, t.Overdue = object.NewException(object.KeyboardInterrupt), h.round == cleanUpRounds
		time.AfterFunc(e.grace, t.Alert)
	}
	if t.CleaningUp() {
		return nil
	}
	return t.Halting
}

func (w *watcher) cancellation() error {
	for _, ctx := range w.contexts {
		if ctx.Err() != nil {
			return stopped(ctx)
		}
	}
	return nil
}

func stopped(ctx context.Context) error {
	if cause := context.Cause(ctx); cause != nil && !errors.Is(ctx.Err(), cause) {
		return fmt.Errorf("krait: %w: %w", ctx.Err(), cause)
	}
	return fmt.Errorf("krait: %w", ctx.Err())
}

// context returns the context for a Go function that a thread calls.
func (e *Engine) context(t *object.Thread) context.Context {
	if t != e.t || len(e.contexts) == 0 {
		return e.lifetime
	}
	return e.contexts[len(e.contexts)-1]
}

// begin adds the context of a call that has passed the gate.
func (e *Engine) begin(ctx context.Context) {
	if e.contexts = append(e.contexts, ctx); !e.armed.Load() && ctx.Done() != nil {
		e.arm()
	}
}

// arm starts the timer. That disarms itself before it looks at the gate, so a call either finds it
// disarmed or is seen by it.
func (e *Engine) arm() {
	if e.armed.Store(true); e.timer != nil {
		e.timer.Reset(watchDelay)
		return
	}
	t := e.t
	e.timer = time.AfterFunc(watchDelay, func() {
		if e.armed.Store(false); e.turn.Load() > 0 {
			t.Alert()
		}
	})
}

// end keeps the first n contexts.
func (w *watcher) end(n int) {
	for i := len(w.contexts) - 1; i >= n; i-- {
		if w.contexts[i] = nil; i < len(w.stops) {
			w.stops[i]()
			w.stops[i], w.stops = nil, w.stops[:i]
		}
	}
	w.contexts = w.contexts[:n]
}

func (w *watcher) stopWatching() {
	if w.end(0); w.timer != nil {
		w.timer.Stop()
	}
}

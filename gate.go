package krait

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/krait/krait/internal/importer"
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
	if len(e.pins.held) > 0 {
		e.pins.sweep()
	}
	c := visit{e, turn, len(e.t.Handling), len(e.contexts)}
	e.begin(ctx)
	if e.t.Interrupt.Load() != 0 { // left by a call that was too short to poll, and dear for each later one
		if err := e.t.Poll(); err != nil {
			return visit{}, c.leave(err)
		}
	}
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
	if err != nil && e.t.Halting == nil {
		err = e.export(err)
	}
	if e.t.Halting != nil {
		err = c.halted()
	}
	e.end(c.contexts)
	e.open(c.turn)
	return err
}

// halted ends a visit that was cancelled. The halt goes on if it is also that of a visit further out.
func (c visit) halted() error {
	e, t := c.e, c.e.t
	err := e.cancellation()
	t.Handling = t.Handling[:min(c.handling, len(t.Handling))]
	if e.end(c.contexts); e.cancellation() == nil {
		if t.Halting, t.Overdue = nil, false; c.turn == 0 {
			importer.Abandon(t)
		}
	}
	return err
}

// result is leave for a call that has a value.
func (c visit) result(v object.Value, err error) (any, error) {
	var result any
	if err == nil {
		result, err = c.e.toGo(c.e.t, v, nil)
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
			err = panicked(name, fault)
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

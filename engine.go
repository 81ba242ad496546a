package krait

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/codes"
)

// Engine is a Python interpreter, whose globals are those of its module __main__.
//
// Engines share nothing, and run in parallel. One engine serves one call at a time: another that
// comes meanwhile fails with [ErrBusy]. A Go function that Python has called may use the engine.
//
// Each method that takes a context stops soon after that is cancelled, and returns an error that
// matches ctx.Err(). Python code cannot catch that, though its finally clauses and __exit__ methods
// get a few milliseconds to run. The engine stays usable.
type Engine struct {
	core    *engine.Engine
	t       *object.Thread
	globals *object.Dict
	gate
	watcher
	pins *pins
	// programs keeps what has been run lately, so that running it again finds it warm.
	programs map[*Program]*object.Code
}

// New returns an engine, which the caller must close.
func New(options ...Option) (*Engine, error) {
	changes := make([]engine.Option, 0, 8)
	for _, option := range options {
		changes = append(changes, option)
	}
	core, err := engine.New(guestOptions(), append(changes, shieldStreams)...)
	if err != nil {
		return nil, err
	}
	t := core.Thread()
	e := &Engine{core: core, t: t, globals: core.Globals(), pins: object.State[pins](t)}
	e.watch(t)
	return e, nil
}

// closeTimeout bounds each step of Close that runs Python code.
const closeTimeout = 2 * time.Second

// Close stops the engine's Python threads, runs its exit functions and finalisers, closes its files
// and frees its native code. Closing again does nothing. While a call is under way it fails with
// [ErrBusy]: cancel that first.
func (e *Engine) Close() error {
	if !e.turn.CompareAndSwap(0, 1) {
		if e.turn.Load() == closed {
			return nil
		}
		return ErrBusy
	}
	var failures []error
	if !e.stopThreads() {
		failures = append(failures, errors.New("krait: a Python thread is blocked outside the engine, and was left behind"))
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	e.begin(ctx)
	switch flushed := e.core.Close(); {
	case e.t.Halting != nil:
		failures = append(failures, errors.New("krait: exit functions and finalisers were stopped after "+closeTimeout.String()))
	case !flushed:
		failures = append(failures, errors.New("krait: cannot flush the standard streams"))
	}
	e.stopWatching()
	if len(e.t.Engine.Threads()) == 1 { // so that a handle or an error which is kept does not keep the whole heap
		e.pins.release()
		e.core, e.t, e.globals, e.programs = nil, nil, nil, nil
	}
	e.turn.Store(closed)
	return errors.Join(failures...)
}

// stopThreads reports whether all other threads have ended.
func (e *Engine) stopThreads() bool {
	t := e.t
	e.endLifetime()
	e.lock()
	for start := time.Now(); len(t.Engine.Threads()) > 1; {
		if time.Since(start) > closeTimeout {
			return false
		}
		for _, other := range t.Engine.Threads() {
			other.Alert()
		}
		t.Blocking(func() { time.Sleep(100 * time.Microsecond) })
	}
	return true
}

// Set sets a global.
func (e *Engine) Set(name string, value any) error {
	c, err := e.enter(context.Background())
	if err != nil {
		return err
	}
	return c.leave(e.define(e.globals, name, value))
}

func (e *Engine) define(namespace *object.Dict, name string, value any) error {
	v, err := e.named(e.t, name, value)
	if err == nil {
		namespace.SetStr(e.t.InternStr(text(name).Str()), v)
	}
	return err
}

// SetModule makes a module that Python code can import. If the name is dotted, the package must
// have been imported or set before.
func (e *Engine) SetModule(name string, members map[string]any) error {
	c, err := e.enter(context.Background())
	if err != nil {
		return err
	}
	m := object.NewModule(text(name).Str().String())
	for _, member := range slices.Sorted(maps.Keys(members)) {
		if err := e.define(m.Dict(), member, members[member]); err != nil {
			return c.leave(err)
		}
	}
	if dot := strings.LastIndexByte(m.Name(), '.'); dot >= 0 {
		parent, err := e.t.Import(m.Name()[:dot])
		if err == nil {
			err = e.t.SetAttrString(parent, m.Name()[dot+1:], m.Value())
		}
		if err != nil {
			return c.leave(err)
		}
	}
	importer.Register(e.t, m)
	return c.leave(nil)
}

// lookup finds a global or a built-in.
func (e *Engine) lookup(name string) (object.Value, error) {
	v := e.globals.GetString(name)
	if v.IsNil() {
		if v = e.t.Engine.Builtins.Get(name); v.IsNil() {
			return v, object.NameError.Exception("name '" + text(name).Str().String() + "' is not defined")
		}
	}
	return v, nil
}

// Get converts a global to the type that dst points to, and stores it there. That may be the type of
// a function:
//
//	var area func(context.Context, float64) (float64, error)
//	err := e.Get(ctx, "area", &area)
func (e *Engine) Get(ctx context.Context, name string, dst any) error {
	c, err := e.enter(ctx)
	if err != nil {
		return err
	}
	v, err := e.lookup(name)
	if err == nil {
		err = e.decodeTo(v, dst)
	}
	return c.leave(err)
}

// Call calls a global.
func (e *Engine) Call(ctx context.Context, name string, args ...any) (any, error) {
	c, err := e.enter(ctx)
	if err != nil {
		return nil, err
	}
	callee, err := e.lookup(name)
	if err != nil {
		return nil, c.leave(err)
	}
	return c.result(e.call(callee, args))
}

func (e *Engine) call(callee object.Value, args []any) (object.Value, error) {
	values := make([]object.Value, 0, 8)
	for _, arg := range args {
		v, err := e.toPython(e.t, arg)
		if err != nil {
			return object.Nil, err
		}
		values = append(values, v)
	}
	return e.t.Call(callee, values...)
}

// Exec runs statements.
func (e *Engine) Exec(ctx context.Context, source string) error {
	c, err := e.enter(ctx)
	if err != nil {
		return err
	}
	_, err = e.run(e.compile("<string>", source, parser.Exec))
	return c.leave(err)
}

// Eval returns the value of an expression.
func (e *Engine) Eval(ctx context.Context, expression string) (any, error) {
	c, err := e.enter(ctx)
	if err != nil {
		return nil, err
	}
	return c.result(e.run(e.compile("<string>", strings.TrimLeft(expression, " \t"), parser.Eval)))
}

const byteOrderMark = "\ufeff"

func (e *Engine) compile(filename, source string, mode parser.Mode) (*object.Code, error) {
	options := codes.Options(e.t, filename, mode)
	options.Decoded = utf8.ValidString(source)
	return codes.Compile(e.t, []byte(strings.TrimPrefix(source, byteOrderMark)), options)
}

func (e *Engine) run(code *object.Code, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return e.t.Exec(code, e.globals, e.globals.Value(), nil)
}

package object

import (
	"math/big"
	"slices"

	"github.com/krait/krait/internal/native"
)

// Thread is a Python thread. Whoever has one in hand holds its engine's lock.
type Thread struct {
	native.Context // first, so that native code's context is the thread
	stack
	Engine *Engine

	// Handling holds the exceptions whose handlers are running, the innermost last.
	Handling []*Exception

	// Ident is what _thread.get_ident returns. No two of an engine's threads ever share one.
	Ident int64

	turn, alerts chan struct{} // see Lock and Alert
	last         bool          // see KeepLock

	// Halting is the exception by which the host is stopping the thread, or nil. No except clause
	// gets it, and no other handler can swallow it.
	Halting *Exception
	// Overdue is set when a thread that is halting has no time left for clean-up in Python.
	Overdue bool

	Async   AsyncSettings
	Tracing Tracing
	// Variables is the contextvars.Context that is current, or Nil.
	Variables Value

	// Transfer and Failure carry a result between the steps of the interpreter.
	Transfer Value
	Failure  error
	// Returned is what a generator returned, when its consumer has just been given Nil.
	Returned Value
	// Pushed is a frame that Go has made ready for native code to call.
	Pushed *Frame

	// Strs makes the strs that most likely will not live long.
	Strs StrStream

	drafts     []*List
	spareBatch *List
	pair       *Tuple
	nesting    int     // of Go calls that recurse on the user's behalf
	scratch    []Value // the arguments of calls from Go
	showing    []Value // the containers whose repr is being made
	// walked holds the iterator that Go code last asked for at each level of nesting, and may be
	// the only one to have.
	walked [32]Value
	errand func(*Thread) // see Soon

	// Bigs are scratch numbers for int arithmetic, good until the next operation on ints.
	Bigs [4]big.Int
	// SpareBigs are ints that nothing refers to any more, or nil.
	SpareBigs [2]*BigInt
}

// AsyncSettings is what an event loop sets for the thread that runs it.
type AsyncSettings struct {
	FirstIter, Finalizer Value // the hooks for asynchronous generators, or Nil
	Loop                 Value // the running event loop, None or Nil
	OriginDepth          int   // how many frames a new coroutine records in cr_origin
}

// maxNesting keeps Go's stack far below its limit, at which Go ends the process.
const maxNesting = 10000

// Enter counts a level of recursion in Go. where completes the message, as in " in comparison".
// If it succeeds, the caller later calls Leave.
func (t *Thread) Enter(where string) error {
	if t.nesting >= maxNesting {
		return tooNested(where)
	}
	t.nesting++
	return nil
}

//go:noinline
func tooNested(where string) error {
	return RecursionError.Exception("maximum recursion depth exceeded" + where)
}

// Leave undoes Enter.
func (t *Thread) Leave() { t.nesting-- }

// EnterRepr reports whether v's repr is not being made already. If so, the caller later calls LeaveRepr.
func (t *Thread) EnterRepr(v Value) bool {
	if slices.Contains(t.showing, v) {
		return false
	}
	t.showing = append(t.showing, v)
	return true
}

// LeaveRepr undoes EnterRepr.
func (t *Thread) LeaveRepr() {
	t.showing[len(t.showing)-1] = Nil
	t.showing = t.showing[:len(t.showing)-1]
}

// Handled returns the exception being handled, or nil.
func (t *Thread) Handled() *Exception {
	if len(t.Handling) == 0 {
		return nil
	}
	e := t.Handling[len(t.Handling)-1]
	if e != nil {
		e.Publish()
	}
	return e
}

// EachHeld visits what the thread keeps alive outside its frames. Some of that may be Nil.
func (t *Thread) EachHeld(visit func(Value)) {
	for _, e := range t.Handling {
		visit(e.Value())
	}
	for level := max(t.nesting-len(t.walked)+1, 0); level < t.nesting; level++ {
		visit(t.walked[level%len(t.walked)])
	}
	for _, v := range slices.Concat(t.scratch, t.showing, []Value{t.Async.FirstIter, t.Async.Finalizer, t.Variables}) {
		visit(v)
	}
}

// Soon has the thread run errand when it next polls.
func (t *Thread) Soon(errand func(*Thread)) {
	t.errand = errand
	t.Interrupt.Store(1)
}

// Poll lets signal handlers and other threads run, if any are waiting.
func (t *Thread) Poll() error {
	if t.Interrupt.Load() == 0 {
		return nil
	}
	return t.serveInterrupt()
}

// Halted is Poll for a long computation during which no other code may run: it only notices that the
// host wants the thread stopped.
func (t *Thread) Halted() error {
	if t.Interrupt.Load() == 0 {
		return nil
	}
	return t.halt()
}

// CleaningUp reports whether a thread that is halting is in a finally clause or an __exit__ method.
func (t *Thread) CleaningUp() bool { return !t.Overdue && slices.Contains(t.Handling, t.Halting) }

//go:noinline
func (t *Thread) halt() error {
	if t.Engine.Halt == nil {
		return nil
	}
	return t.Engine.Halt(t)
}

func (t *Thread) serveInterrupt() error {
	t.Interrupt.Store(0)
	t.Blocking(func() {}) // any thread that is waiting gets its turn
	if err := t.halt(); err != nil {
		return err
	}
	if errand := t.errand; errand != nil {
		t.errand = nil
		errand(t)
	}
	return t.Engine.Interrupted(t)
}

// Import imports a module by its absolute name.
func (t *Thread) Import(name string) (Value, error) { return t.Engine.Import(t, name) }

// ImportFrom returns an attribute of a module, which it imports.
func (t *Thread) ImportFrom(module, name string) (Value, error) {
	m, err := t.Import(module)
	if err != nil {
		return Nil, err
	}
	return t.GetAttrString(m, name)
}

// Warn issues a warning against the running Python code.
func (t *Thread) Warn(category *Type, message string) error {
	return t.Engine.Warn(t, category, message, 1)
}

// Pair returns two results as a tuple, which is good only until the next Pair.
func (t *Thread) Pair(first, second Value, err error) (Value, error) {
	items := t.pair.Items()
	items[0], items[1] = first, second
	return t.pair.Value(), err
}

// Reserve pins n values for the caller to fill, until Unpin is given mark.
func (t *Thread) Reserve(n int) (values []Value, mark int) {
	mark = len(t.scratch)
	if mark+n > cap(t.scratch) {
		t.scratch = slices.Grow(t.scratch, n)
	}
	t.scratch = t.scratch[:mark+n]
	return t.scratch[mark : mark+n : mark+n], mark
}

// Nesting returns the state of Enter and Pin, for Unnest to go back to after a panic.
func (t *Thread) Nesting() (entered, pinned int) { return t.nesting, len(t.scratch) }

// Unnest is described at Nesting.
func (t *Thread) Unnest(entered, pinned int) { t.nesting, t.scratch = entered, t.scratch[:pinned] }

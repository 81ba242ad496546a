package object

import (
	"reflect"
	"slices"
	"weak"

	"github.com/krait/krait/internal/fmtplan"
)

// Engine is one Python interpreter. All but its lock is guarded by that lock.
type Engine struct {
	Hooks

	Builtins, Sys *Module
	Modules       *Dict // the original sys.modules
	Main          *Thread
	SizeLimit     int // in bytes, of a single object; at most MaxAllocation
	MaxStrDigits  int // of an int that is converted from or to decimal text; zero means any number
	// CheckCodecNames and WarnOfBytes are the checks that -X dev and -b ask of str and bytes.
	CheckCodecNames, WarnOfBytes bool

	Scratch [1024]byte    // for Go code that runs no Python code while it uses it
	Plans   fmtplan.Cache // of the format templates that are known only at run time

	lock           engineLock
	lastIdent      int64
	threads        []*Thread
	recursionLimit int32

	interned   map[string]*Str
	states     map[reflect.Type]any
	subclasses map[*Type]*[]weak.Pointer[Type] // of built-in types

	lookups               cache[cachedLookup]
	loadRules, storeRules cache[*Rule]
}

// Hooks lead to the layers above this package. Package engine sets all but Halt.
type Hooks struct {
	Runner Runner
	// Import imports a module by its absolute name, and returns that module itself.
	Import func(t *Thread, name string) (Value, error)
	// Warn issues a warning; a stack level of 1 blames the running Python code.
	Warn func(t *Thread, category *Type, message string, stackLevel int) error
	// Unraisable reports an error that has nowhere to go. context may be empty, and culprit Nil.
	Unraisable func(t *Thread, err error, context string, culprit Value)
	// Interrupted serves a thread whose Interrupt word was set, once other threads have had their turns.
	Interrupted func(t *Thread) error
	// Halt is nil unless the engine is embedded. If a thread must stop, it sets Halting and returns
	// that. It runs no Python code.
	Halt func(t *Thread) error
	// Mortal is told of each new object that has work to do when it dies: see Slots.Del.
	Mortal func(t *Thread, v Value)
	// Collect finalises the objects that can no longer be reached, as gc.collect does.
	Collect func(t *Thread)
}

// Runner runs frames.
type Runner interface {
	// Run runs f, the innermost frame, until it returns or yields. A generator's frame gets sent,
	// or throw if that is not nil; for a new frame sent is Nil.
	Run(t *Thread, f *Frame, sent Value, throw error) (Value, error)
	// Settle brings up to date a native frame that is in a call, and leaves the rest of it to the
	// interpreter. It returns the innermost of the frames that it stood for.
	Settle(t *Thread, f *Frame) *Frame
	// StartTracing is told that a thread has been given a trace or a profile function.
	StartTracing(t *Thread)
}

const defaultRecursionLimit = 1000

// DefaultMaxStrDigits is where Engine.MaxStrDigits starts.
const DefaultMaxStrDigits = 4300

// NewEngine returns an engine with empty builtins and sys modules, and a Main thread that holds
// its lock.
func NewEngine() *Engine {
	sealTypes()
	e := &Engine{
		Builtins: NewModule("builtins"), Sys: NewModule("sys"), Modules: NewDict(),
		recursionLimit: defaultRecursionLimit,
		SizeLimit:      MaxAllocation,
		MaxStrDigits:   DefaultMaxStrDigits,
		interned:       map[string]*Str{},
		states:         map[reflect.Type]any{},
		subclasses:     map[*Type]*[]weak.Pointer[Type]{},
		lookups:        newCache[cachedLookup](),
		loadRules:      newCache[*Rule](),
		storeRules:     newCache[*Rule](),
	}
	e.Main = e.NewThread()
	e.lock.holder, e.lock.interval = e.Main, defaultSwitchInterval
	return e
}

// NewThread adds a thread.
func (e *Engine) NewThread() *Thread {
	e.lastIdent++
	t := &Thread{Engine: e, pair: MakeTuple(2), Ident: e.lastIdent, turn: make(chan struct{}, 1), alerts: make(chan struct{}, 1)}
	t.MaxDepth = e.recursionLimit
	t.initStack()
	e.threads = append(e.threads, t)
	return t
}

// RemoveThread forgets a thread that has ended.
func (e *Engine) RemoveThread(t *Thread) {
	e.threads = slices.DeleteFunc(slices.Clone(e.threads), func(other *Thread) bool { return other == t })
}

// Threads returns the engine's threads.
func (e *Engine) Threads() []*Thread { return e.threads }

// RecursionLimit returns how deep Python calls may nest.
func (e *Engine) RecursionLimit() int { return int(e.recursionLimit) }

// SetRecursionLimit sets that for all threads.
func (e *Engine) SetRecursionLimit(limit int32) {
	e.recursionLimit = limit
	for _, t := range e.threads {
		t.MaxDepth = limit
	}
}

// DropCaches empties the caches that would keep dead classes from Go's collector.
func (e *Engine) DropCaches() {
	clear(e.lookups.slots)
	clear(e.loadRules.slots)
	clear(e.storeRules.slots)
}

// State returns the engine's one T, which starts zeroed. It is where a module keeps what changes.
func State[T any](t *Thread) *T {
	key := reflect.TypeFor[T]()
	state, ok := t.Engine.states[key].(*T)
	if !ok {
		state = new(T)
		t.Engine.states[key] = state
	}
	return state
}

// EachState visits all that State has made.
func (e *Engine) EachState(visit func(state any)) {
	for _, state := range e.states {
		visit(state)
	}
}

// Intern returns the engine's one str with the content s. It only makes look-ups quicker: names
// are compared by content wherever their pointers differ.
func (t *Thread) Intern(s string) *Str {
	if known := t.Engine.interned[s]; known != nil {
		return known
	}
	return t.InternStr(NewStr(s))
}

// Interned returns the engine's one str with the content s, if it has one already.
func (t *Thread) Interned(s string) *Str { return t.Engine.interned[s] }

// InternStr is Intern for an exact str.
func (t *Thread) InternStr(s *Str) *Str {
	if known := t.Engine.interned[s.s]; known != nil {
		return known
	}
	s.Hash()
	t.Engine.interned[s.s] = s
	return s
}

package object

import "github.com/krait/krait/frontend/bytecode"

// Generator is a generator, a coroutine or an asynchronous generator.
type Generator struct {
	Header
	Frame *Frame      // nil once it has finished
	At    *EntryPoint // where the frame continues
	State GeneratorState
	Code  *Code

	Name, QualName *Str
	// Handling holds the exceptions that it was handling when it yielded.
	Handling []*Exception
	// Async is the state that only a coroutine or an asynchronous generator has.
	Async any

	// While Go drains a generator, a yield need not suspend it. It goes on if Sink has room for the
	// item as it is, or if the item is Skip.
	Sink *List
	Skip Value

	extra FrameExtra
}

// GeneratorState is how far a Generator has come.
type GeneratorState int64

// The states.
const (
	Created GeneratorState = iota
	Suspended
	Running
	Finished
)

// AsyncYield is what an asynchronous generator's frame yields for a "yield", as against an "await".
type AsyncYield struct {
	Header
	V Value
}

// The types of these layouts.
var (
	GeneratorType      = coreType[Generator]("generator", KindGenerator, WeakReferable)
	CoroutineType      = coreType[Generator]("coroutine", KindGenerator, WeakReferable)
	AsyncGeneratorType = coreType[Generator]("async_generator", KindGenerator, WeakReferable)
	AsyncYieldType     = NewType[AsyncYield]("async_generator_wrapped_value", ObjectType, 0)
)

// NewGenerator returns a generator that starts at at, for the caller to set its variables.
func NewGenerator(fn *Function, code *Code, at *EntryPoint) *Generator {
	typ := GeneratorType
	if code.Flags&bytecode.Coroutine != 0 {
		typ = CoroutineType
	} else if code.Flags&bytecode.AsyncGenerator != 0 {
		typ = AsyncGeneratorType
	}
	own, slots := code.spareFrames, max(code.FrameSlots, code.NativeSlots)
	if own != nil {
		code.spareFrames, own.Back, own.Depth = own.Back, nil, 0
	}
	if own == nil || int(own.Capacity) < slots {
		own = HeapFrame(code, slots)
	}
	g := &Generator{Header: Header{typ.instances}, Frame: own, At: at, Code: code, Name: fn.Name, QualName: fn.QualName}
	g.extra.Generator = g
	own.Func, own.Extra, own.PC, own.Flags = fn, &g.extra, at.PC, InGenerator
	return g
}

const maxSpareFrames = 32

// recycle keeps the frame of a finished generator for the next one. Depth counts those kept.
func (f *Frame) recycle() {
	code, capacity, kept := f.Code, f.Capacity, int32(1)
	if code.spareFrames != nil {
		kept += code.spareFrames.Depth
	}
	if kept <= maxSpareFrames {
		clear(f.slots(int(capacity)))
		f.Code, f.Capacity, f.Depth, f.Back, code.spareFrames = code, capacity, kept, code.spareFrames, f
	}
}

// Finish ends a generator whose frame has returned in native code, unless that has been done.
func (g *Generator) Finish() {
	if f := g.Frame; g.State == Running {
		g.State, g.Frame = Finished, nil
		f.recycle()
	}
}

// Noun names the kind of generator in messages.
func (g *Generator) Noun() string {
	if g.Class() == AsyncGeneratorType {
		return "async generator"
	}
	return g.Class().Name
}

// Delegate returns the iterator that a suspended "yield from" or "await" is waiting on, or Nil.
func (g *Generator) Delegate() Value {
	if g.State == Suspended {
		if register := g.Code.Program.Delegate(g.Frame.PC); register >= 0 {
			return *g.Frame.Register(register)
		}
	}
	return Nil
}

// Link makes the frame of a created or suspended generator the innermost one.
func (t *Thread) Link(g *Generator) (*Frame, error) {
	back, f := t.Top(), g.Frame
	if back.Depth >= t.MaxDepth {
		return nil, TooDeep()
	}
	f.Back, f.Resume, f.Top, f.Depth = back, 0, back.Top, back.Depth+1
	g.State = Running
	if len(g.Handling) > 0 {
		t.Handling, g.Handling = append(t.Handling, g.Handling...), nil
	}
	t.SetTop(f)
	return f, nil
}

// Suspend undoes Link for a frame that yields inside so many exception handlers.
func (t *Thread) Suspend(f *Frame, at *EntryPoint, handlers int) {
	g := f.Extra.Generator
	g.State, g.At = Suspended, at
	if handlers > 0 {
		kept := max(len(t.Handling)-handlers, 0)
		t.Handling, g.Handling = t.Handling[:kept], append(g.Handling, t.Handling[kept:]...)
	}
	t.SetTop(f.Back)
	f.Back = nil
	f.Flags &^= ReturnsToGo
}

// Resume runs a generator's own frame up to its next yield, or to its end, which done reports. The
// yield that it is at gives sent or, if throw is not nil, raises that.
func (t *Thread) Resume(g *Generator, sent Value, throw error) (v Value, done bool, err error) {
	switch {
	case g.State == Suspended:
	case g.State == Running:
		return Nil, false, ValueError.Errorf("%s already executing", g.Noun())
	case g.State == Finished && g.Class() == CoroutineType:
		return Nil, true, RuntimeError.Exception("cannot reuse already awaited coroutine")
	case g.State == Finished:
		return None, true, throw
	case throw == nil && !sent.IsNone():
		return Nil, false, TypeError.Errorf("can't send non-None value to a just-started %s", g.Noun())
	}
	if err := t.Enter(""); err != nil {
		return Nil, false, err
	}
	f, err := t.Link(g)
	if err == nil {
		f.Flags |= ReturnsToGo
		v, err = t.Engine.Runner.Run(t, f, sent, throw)
	}
	t.Leave()
	return v, g.State == Finished, err
}

// Abandon finishes a created or suspended generator without running it.
func (t *Thread) Abandon(g *Generator) {
	g.Handling, g.Frame.Back = nil, nil
	t.release(g.Frame)
}

// Absorb takes a yielded item, if the generator's consumer lets it go on without suspending.
func (g *Generator) Absorb(v Value) bool {
	if l := g.Sink; l != nil && l.length < l.capacity && (l.tag == v.p || l.tag == nil) {
		l.Append(v)
		return true
	}
	return v == g.Skip
}

// NextPast is Next, but a generator may first append items to sink, which can be nil, and drop
// those that are skip, which can be Nil.
func (t *Thread) NextPast(it Value, sink *List, skip Value) (Value, error) {
	g := it.Generator()
	if g == nil || g.Class() != GeneratorType || g.State > Suspended {
		return t.Next(it)
	}
	g.Sink, g.Skip = sink, skip
	v, done, err := t.Resume(g, None, nil)
	if g.Sink, g.Skip = nil, Nil; done || err != nil {
		return Nil, err
	}
	return v, t.Poll()
}

const batchSize = 128

// EachBatch is Each for a consumer that can take a run of small ints, or of floats, late and all
// at once without anyone noticing, whenever ready says so.
func (t *Thread) EachBatch(iterable Value, ready func() bool, visit func(Value) error, visitRun func(*List) error) error {
	if iterable.Type() != GeneratorType {
		return t.Each(iterable, visit)
	}
	run := t.spareBatch
	if t.spareBatch = nil; run == nil {
		run = MakeList(&intTag, batchSize)
	}
	defer func() { t.spareBatch = run }()
	for run.tag = &intTag; ; {
		sink := run
		if run.length = 0; !ready() {
			sink = nil
		}
		v, err := t.NextPast(iterable, sink, Nil)
		if run.length > 0 {
			if err := visitRun(run); err != nil {
				return err
			}
		}
		if v.IsNil() || err != nil {
			return err
		}
		if bare(v) {
			run.tag = v.p
		}
		if err := visit(v); err != nil {
			return err
		}
	}
}

package object

import (
	"sync"
	"unsafe"

	"github.com/krait/krait/internal/native"
)

// Frame is the head of an activation. It overlays the first HeaderSlots of an array of Values; the
// rest are its registers, of which the first are the variables. Frames lie end to end in their
// thread's stack, except those of generators and those that had to grow, which are on the heap.
//
// While native code runs a frame, its registers and PC are out of date and it may stand for several
// inlined calls. Thread.Current and Thread.Caller return only frames that are up to date.
type Frame struct {
	Back *Frame
	// Resume is where native code continues after a call, or zero if the frame is interpreted.
	Resume uintptr

	Func *Function
	// Top is the address in the thread's stack at which a callee's frame goes.
	Top uintptr

	Extra *FrameExtra
	PC    int32
	Depth int32

	Code     *Code
	Flags    FrameFlags
	Await    Await
	Capacity int32 // in slots, of a frame on the heap
}

// The layout of a frame.
const (
	ValueSize   = int(unsafe.Sizeof(Value{}))
	HeaderSlots = int(unsafe.Sizeof(Frame{})) / ValueSize
	// StackSlack is how many slots past the stack's limit a native caller may write.
	StackSlack = 64
)

// FrameFlags marks the frames that need more than a jump to return.
type FrameFlags uint16

// The flags.
const (
	ReturnsToGo FrameFlags = 1 << iota
	StartsChunk
	HasObject
	InGenerator
)

// Await says what a frame will do with the result of the frame that it called.
type Await uint16

// The kinds of Await.
const (
	AwaitValue      Await = iota // it is the instruction's result
	AwaitInit                    // it comes from __init__, and the instance is already in place
	AwaitOperator                // it comes from the left operand's method, and may be NotImplemented
	AwaitNew                     // it comes from __new__, and may need its __init__
	AwaitYield                   // it comes from a generator, whose end is a StopIteration
	AwaitEnumerated              // it comes from the generator behind an enumerate
	AwaitPoll                    // there is none: the instruction has yet to run
)

// The codes with which native code leaves for Go.
const (
	LeaveToInterpret = iota // the frame continues at its entry point, which has no native code
	LeaveReturning          // the frame returns a value
	LeaveYielding           // the frame has yielded a value
	LeaveOverflowing        // the frame, just called, has no room in the stack or is too deep
)

var interpretStub = sync.OnceValue(func() uintptr { return native.LeaveStub(LeaveToInterpret) })

// Reset leaves the entry point without native code.
func (e *EntryPoint) Reset() { e.Address, e.Compiled, e.Heat = interpretStub(), nil, 0 }

// FrameExtra holds what few frames need.
type FrameExtra struct {
	Object    *FrameObject
	Generator *Generator
	// Locals is the namespace of a module's or a class's body. In a function it is Nil.
	Locals Value
}

// Register returns register i.
func (f *Frame) Register(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(f), (HeaderSlots+i)*ValueSize))
}

// Registers returns n registers from the first on.
func (f *Frame) Registers(first, n int) []Value {
	if n == 0 {
		return nil
	}
	return unsafe.Slice(f.Register(first), n)
}

// Variables returns the variables, in the order of Code.LocalsPlusNames. One that inner functions
// share holds a Cell once the frame has started.
func (f *Frame) Variables() []Value { return f.Registers(0, len(f.Code.LocalsPlusNames)) }

// Locals returns the namespace of a module's or a class's body, or Nil.
func (f *Frame) Locals() Value {
	if f.Extra == nil {
		return Nil
	}
	return f.Extra.Locals
}

// Offset returns f_lasti.
func (f *Frame) Offset() int {
	if f.Code.Program == nil {
		return 0
	}
	if f.Flags&HasObject != 0 && f.Extra.Object.Shown > 0 {
		return f.Extra.Object.Shown - 1
	}
	return f.Code.Program.Offset(f.PC)
}

// Line returns f_lineno, or -1.
func (f *Frame) Line() int {
	if c, offset := f.Code, f.Offset(); c.lastOffset != offset+1 { // a call that logs asks each time
		c.lastOffset, c.lastLine = offset+1, c.LineAt(offset)
	}
	return f.Code.lastLine
}

// EachValue visits what an up-to-date frame keeps alive.
func (f *Frame) EachValue(visit func(Value)) {
	if f.Func == nil { // it is waiting to be used again
		return
	}
	visit(f.Func.Value())
	visit(f.Locals())
	for _, v := range f.Variables() {
		visit(v)
	}
	if f.Code.Program != nil && f.Await != finished {
		f.Code.Program.EachLive(f.PC, func(register int) { visit(*f.Register(register)) })
	}
}

// finished is the Await of a frame that only its FrameObject still holds.
const finished = ^Await(0)

func (f *Frame) slots(n int) []Value { return unsafe.Slice((*Value)(unsafe.Pointer(f)), n) }

func (f *Frame) address() uintptr { return uintptr(unsafe.Pointer(f)) }

// frameAt returns the frame at an address in a stack chunk, which its thread keeps alive.
func frameAt(address uintptr) *Frame { return *(**Frame)(unsafe.Pointer(&address)) }

// HeapFrame returns a frame on the heap for code, with only its Code and Capacity set.
func HeapFrame(code *Code, capacity int) *Frame {
	f := (*Frame)(unsafe.Pointer(&make([]Value, capacity)[0]))
	f.Code, f.Capacity = code, int32(capacity)
	return f
}

// MoveToHeap copies an up-to-date frame into one with capacity slots, which takes its place for its
// FrameObject and its Generator.
func (f *Frame) MoveToHeap(capacity int) *Frame {
	moved := HeapFrame(f.Code, capacity)
	copy(moved.slots(capacity), f.slots(min(capacity, f.Code.FrameSlots)))
	moved.Capacity = int32(capacity)
	if extra := f.Extra; extra != nil {
		if extra.Object != nil {
			extra.Object.frame = moved
		}
		if extra.Generator != nil {
			extra.Generator.Frame = moved
		}
	}
	return moved
}

// FrameObject is a frame as Python code sees it. It outlives the call.
type FrameObject struct {
	Header
	frame  *Frame
	thread *Thread      // that last ran it
	back   *FrameObject // once the frame has finished
	loose  bool         // only the traceback of a private exception has it

	Trace                      Value
	NoTraceLines, TraceOpcodes bool
	// Traced is the interpreter's record of a frame that is traced. During an event, Shown is one more than its offset.
	Traced any
	Shown  int
	// ExtraLocals holds what was written through f_locals under names that are no variables.
	ExtraLocals *Dict
}

// Traceback is an entry of a traceback.
type Traceback struct {
	Header
	Next  *Traceback
	Frame *FrameObject
	Lasti int
	line  int // zero until needed
}

// The types of these layouts.
var (
	FrameType     = NewType[FrameObject]("frame", ObjectType, 0)
	TracebackType = NewType[Traceback]("traceback", ObjectType, 0)
)

// NewTraceback returns a traceback entry. A line of zero is found from lasti.
func NewTraceback(next *Traceback, frame *FrameObject, lasti, line int) *Traceback {
	return &Traceback{Header{TracebackType.instances}, next, frame, lasti, line}
}

// Line returns tb_lineno, or -1.
func (tb *Traceback) Line() int {
	if tb.line == 0 {
		tb.line = tb.Frame.frame.Code.LineAt(tb.Lasti)
	}
	return tb.line
}

// ObjectOf returns the FrameObject of one of the thread's up-to-date frames, or nil for nil.
func (t *Thread) ObjectOf(f *Frame) *FrameObject {
	if f == nil {
		return nil
	}
	if f.Extra == nil {
		both := new(struct {
			FrameObject
			extra FrameExtra
		})
		f.Extra, both.extra.Object = &both.extra, &both.FrameObject
	} else if f.Extra.Object == nil {
		f.Extra.Object = new(FrameObject)
	}
	o := f.Extra.Object
	o.shape, o.frame, o.thread, o.loose = FrameType.instances, f, t, false
	f.Flags |= HasObject
	return o
}

// Code returns f_code.
func (o *FrameObject) Code() *Code { return o.frame.Code }

// Finished reports whether the call has ended.
func (o *FrameObject) Finished() bool { return o.frame.Await == finished }

// Generator returns the generator whose frame this is, or nil.
func (o *FrameObject) Generator() *Generator { return o.frame.Extra.Generator }

// Running reports whether the frame is on a thread's stack.
func (o *FrameObject) Running() bool {
	if g := o.Generator(); g != nil {
		return g.State == Running
	}
	return !o.Finished()
}

// Frame returns the frame, up to date. It may be read and written until Python code runs again.
func (o *FrameObject) Frame() *Frame {
	if o.Running() && o.frame.Resume != 0 {
		threads := append([]*Thread{o.thread}, o.thread.Engine.threads...)
		for _, t := range threads {
			if t.settle(o.frame) {
				o.thread = t
				break
			}
		}
	}
	return o.frame
}

// Back returns f_back, or nil.
func (o *FrameObject) Back() *FrameObject {
	if o.Running() {
		return o.thread.ObjectOf(o.thread.Caller(o.frame))
	}
	return o.back
}

// detach lets the FrameObject of a frame that is ending keep its variables and its caller.
func (t *Thread) detach(f *Frame) {
	o := f.Extra.Object
	if f.Back != nil { // which is the innermost frame again
		o.back = t.ObjectOf(t.Current())
	}
	f.Extra.Generator = nil
	kept := f.MoveToHeap(HeaderSlots + len(f.Code.LocalsPlusNames))
	kept.Back, kept.Resume, kept.Await = nil, 0, finished
}

package lower

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// Reason is why native code leaves an instruction to the interpreter.
type Reason uint8

// The reasons. Those from Planned on are no fault of the compilation.
const (
	TypeChanged Reason = iota
	CalleeChanged
	Overflow
	NaN
	RareCase
	NeverRan
	Planned // the interpreter raises exceptions, and starts the outer loop of one that was entered running
	Stressed
	InCall // not an exit: the state during a call
)

func (r Reason) String() string {
	return [...]string{"type changed", "callee changed", "overflow", "NaN", "rare case", "never ran", "planned", "stressed", "in call"}[r]
}

// Snapshot says how to get from the values of an ssa.State to the interpreter's frames.
type Snapshot struct {
	Reason Reason
	// Instr is the instruction that the innermost frame is at.
	Instr *ir.Instr
	// Count is for the JIT to count exits.
	Count int
	*frames
}

func (s *Snapshot) String() string { return fmt.Sprintf("%v at %d", s.Reason, s.Instr.PC) }

type frames struct {
	activations []savedFrame
	objects     []savedObject
}

type savedFrame struct {
	code      *object.Code
	function  ref // of an inlined call
	pc        int32
	await     object.Await
	registers []savedRegister // but for those that are dead or at home
}

type savedRegister struct {
	number int32
	ref
}

type savedObject struct {
	obj    *virtual
	shape  *object.Shape
	values []ref
}

// ref locates a value: two words of the state from index on, one that is a float, or an object.
type ref struct {
	sort  refSort
	index int32
}

type refSort uint8

const (
	twoWords refSort = iota
	floatWord
	savedVirtual
)

// exitState returns the state from which the interpreter runs the instruction in hand.
func (b *builder) exitState(reason Reason) *ssa.State {
	if b.exit == nil {
		b.exit = b.capture(b.act.liveness.Before(b.in), object.AwaitValue)
	}
	if snapshot := b.exit.Info.(*Snapshot); snapshot.Reason == InCall {
		snapshot.Reason = reason
	} else if (snapshot.Reason >= Planned) != (reason >= Planned) || snapshot.Reason != reason && b.GoCalls != nil { // a report tells them apart
		return &ssa.State{Values: slices.Clone(b.exit.Values), Info: &Snapshot{Reason: reason, Instr: b.in, frames: snapshot.frames}}
	}
	return b.exit
}

// callState returns the state of the frame while the instruction in hand waits for a result.
func (b *builder) callState(await object.Await) *ssa.State {
	return b.capture(b.liveDuring(await), await)
}

func (b *builder) liveDuring(await object.Await) ir.Registers {
	live := b.act.liveness.During(b.in)
	switch await {
	case object.AwaitInit:
		live.Add(b.in.Scratch().Number())
	case object.AwaitOperator, object.AwaitNew, object.AwaitEnumerated, object.AwaitPoll:
		for r := range b.act.liveness.Before(b.in).All {
			live.Add(r)
		}
	}
	return live
}

type capture struct {
	*builder
	frames
	values []*ssa.Value
}

func (b *builder) capture(live ir.Registers, await object.Await) *ssa.State {
	c := capture{builder: b, values: make([]*ssa.Value, 0, 2*len(b.regs))}
	c.activations = make([]savedFrame, b.act.depth+1)
	for act, in := b.act, b.in; act != nil; act, in, live, await = act.caller, act.site, act.callerLive, act.await {
		saved := savedFrame{code: act.program.Code, pc: in.PC, await: await}
		if act.caller != nil {
			saved.function = c.ref(b.regs[act.base-1])
		}
		saved.registers = make([]savedRegister, 0, act.program.Registers)
		for r, v := range b.regs[act.base:][:act.program.Registers] {
			if !v.atHome && (r < act.program.Variables || live.Has(r)) && (v.p != nil || v.obj != nil) {
				saved.registers = append(saved.registers, savedRegister{int32(r), c.ref(v)})
			}
		}
		c.activations[act.depth] = saved
	}
	return &ssa.State{Values: c.values, Info: &Snapshot{Reason: InCall, Instr: b.in, frames: &frames{c.activations, c.frames.objects}}}
}

func (c *capture) ref(v val) ref {
	v = c.resolve(v)
	if v.obj != nil {
		return ref{savedVirtual, int32(c.object(v.obj))}
	}
	if v.n.Type != ssa.Float {
		c.values = append(c.values, v.p, v.n)
		return ref{twoWords, int32(len(c.values) - 2)}
	}
	// Registers that share a NaN must go on sharing it.
	i := slices.Index(c.values, v.n)
	if i < 0 {
		i, c.values = len(c.values), append(c.values, v.n)
	}
	return ref{floatWord, int32(i)}
}

func (c *capture) object(o *virtual) int {
	i := slices.IndexFunc(c.frames.objects, func(saved savedObject) bool { return saved.obj == o })
	if i >= 0 {
		return i
	}
	s := c.state(o)
	values := make([]ref, len(s.values))
	i, c.frames.objects = len(c.frames.objects), append(c.frames.objects, savedObject{o, s.shape, values})
	for j, v := range s.values {
		values[j] = c.ref(v)
	}
	return i
}

// Restore brings up to date the frame f, in which native code stopped, and makes a frame for each
// call that was inlined there. It returns the innermost. read gives the state's values.
func (s *Snapshot) Restore(t *object.Thread, f *object.Frame, read func(int) native.Slot) *object.Frame {
	r := restoration{frames: s.frames, t: t, read: read}
	if len(s.objects) > 0 {
		r.made = make([]object.Value, len(s.objects))
	}
	f.Resume = 0
	for depth := range s.activations {
		saved := &s.activations[depth]
		if depth > 0 {
			caller := f
			f = object.HeapFrame(saved.code, saved.code.FrameSlots)
			f.Back, f.Top, f.Depth, f.Func = caller, caller.Top, caller.Depth+1, r.value(saved.function).Function()
		}
		f.PC, f.Await = saved.pc, saved.await
		for _, register := range saved.registers {
			*f.Register(int(register.number)) = r.value(register.ref)
		}
	}
	return f
}

type restoration struct {
	*frames
	t    *object.Thread
	read func(int) native.Slot
	made []object.Value
	nans map[int32]object.Value
}

func (r *restoration) value(at ref) object.Value {
	switch at.sort {
	case twoWords:
		return object.FromWords((*object.Header)(r.read(int(at.index)).P), r.read(int(at.index)+1).N)
	case savedVirtual:
		return r.object(at.index)
	}
	f := math.Float64frombits(r.read(int(at.index)).N)
	if f == f {
		return object.Float(f)
	}
	if r.nans == nil {
		r.nans = map[int32]object.Value{}
	}
	if r.nans[at.index].IsNil() {
		r.nans[at.index] = object.Float(f)
	}
	return r.nans[at.index]
}

func (r *restoration) object(i int32) object.Value {
	if !r.made[i].IsNil() {
		return r.made[i]
	}
	saved := &r.objects[i]
	if saved.obj.layout == pendingInt {
		r.made[i] = computeInt(r.t, saved.obj.op, r.value(saved.values[0]), r.value(saved.values[1]))
		return r.made[i]
	}
	if saved.obj.layout == keywordsLayout {
		items := make([]object.Value, len(saved.values))
		for j, at := range saved.values {
			items[j] = r.value(at)
		}
		r.made[i] = keywordsDict(items).Value()
		return r.made[i]
	}
	head := saved.obj.layout.allocate(saved.shape, len(saved.values))
	r.made[i] = head.Value()
	for j, f := range saved.obj.fields {
		switch place, v := unsafe.Add(unsafe.Pointer(head), f.offset), r.value(saved.values[j]); f.content {
		case aValue:
			*(*object.Value)(place) = v
		case aPointer:
			*(**object.Header)(place) = v.Head()
		default:
			*(*uint64)(place) = v.Payload()
		}
	}
	return r.made[i]
}

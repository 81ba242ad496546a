// Package ssa is the JIT's machine-level SSA form. It knows words, pointers,
// floats, memory and calls, and nothing of Python.
//
// A builder makes a [Func] with [NewFunc], adds values to blocks with the methods
// of [Block], and ends each reachable block with a terminator. Any control flow
// is allowed, irreducible loops included, but nothing may jump to the entry
// block. Values and phis may be added to a block that already has its terminator.
// The builder's methods neither fold nor share values; [Op.Fold] and [Cond.Holds]
// give the meanings for a builder that does.
//
// # Frames
//
// Compiled code runs in a frame of 16-byte slots. The word at byte 8 is the
// frame's resume address, and the slots from [Func.FirstSpill] up to
// [Func.FrameSize] are the register allocator's; the rest is the builder's. The P
// and N words of a spill slot are unrelated, are not cleared, and need no initial
// value. Nothing is spilled in the entry block, so it can check that the frame
// has room: it must make no call and keep only a few values live.
//
// # Pointers
//
// A Ptr may be spilled where Go's collector sees it, so it must be nil or point
// into an object, never just past one. An Int keeps nothing alive across a call or
// a poll.
//
// It is part of the engine's insides and is not offered as an API.
package ssa

import (
	"math"
	"unsafe"
)

// Func is one unit of compilation.
type Func struct {
	Name   string
	Entry  *Block
	Blocks []*Block
	// Loops has outer loops before the loops in them. The "order" pass fills it in.
	Loops []*Loop

	// FirstSpill is the first slot of the frame that spills may use; at least 1.
	// It may be set at any time before compilation.
	FirstSpill int

	// Context and Frame are the pointers in the two fixed registers. They belong
	// to no block, and may be used anywhere but in a State.
	Context, Frame *Value
	// EntryP and EntryN are the value (p, n) that the code was entered with.
	EntryP, EntryN *Value

	// Line is given to the values made from now on.
	Line int32

	// DescribePointer, if set, names pointer constants in dumps. It may return "".
	DescribePointer func(unsafe.Pointer) string

	constants      map[constantKey]*Value
	values, blocks int32
	valueArena     []Value
	blockArena     []Block
	listArena      []*Value
	scratch        []*Value
}

// Block is a basic block.
type Block struct {
	ID int32
	// Cold marks a block that rarely runs. It is laid out last and costs hot paths
	// no spills. Blocks that only cold blocks lead to become cold, up to a loop.
	Cold    bool
	Func    *Func
	Phis    []*Value
	Values  []*Value
	Control *Value // the terminator
	// Preds grows by one whenever a Jump or If names this block.
	Preds []*Block
	Succs []*Block
	// Loop is the innermost loop around the block. The "order" pass sets it.
	Loop *Loop

	predStorage, succStorage [2]*Block
}

// Value is an instruction and its result. Which fields matter depends on Op.
type Value struct {
	ID     int32 // dense, below [Func.NumValues]
	Op     Op
	Type   Type
	Cond   Cond
	Width  Width
	Scale  uint8
	Offset int32
	Line   int32 // of the source, for listings; or zero
	// Bits is a constant's bits, which register a Result takes, or a Load's bound.
	Bits    uint64
	Pointer unsafe.Pointer // a pointer constant
	Args    []*Value
	State   *State
	Helper  *Helper
	Block   *Block // nil for constants, FrameSize, Context and Frame
}

// State lists values that Go must be able to recover at an exit or during a call.
// They stay wherever they are: in a register (at exits only), in a spill slot, or
// nowhere if constant. Instructions may share a State, and exits that do often
// share their code.
type State struct {
	// Values may hold nils, which read as zero. Passes rewrite it in place.
	Values []*Value
	// Info is the builder's own. Dumps show it if it is a string or a fmt.Stringer.
	Info any
}

type constantKey struct {
	bits   uint64
	offset int32
	op     Op
	typ    Type
}

// NewFunc returns a function with an empty entry block.
func NewFunc(name string) *Func {
	f := &Func{Name: name, FirstSpill: 1, constants: make(map[constantKey]*Value, 32)}
	f.Entry = f.NewBlock()
	f.Context, f.Frame = f.newValue(Context, Ptr), f.newValue(Frame, Ptr)
	f.EntryP, f.EntryN = f.Entry.result(Ptr, 0), f.Entry.result(Int, 1)
	return f
}

// NumValues is greater than the ID of every value made so far.
func (f *Func) NumValues() int { return int(f.values) }

// NumBlocks is greater than the ID of every block made so far.
func (f *Func) NumBlocks() int { return int(f.blocks) }

// NewBlock adds an empty block. Blocks that nothing reaches are dropped, and need
// no terminator.
func (f *Func) NewBlock() *Block {
	if len(f.blockArena) == 0 {
		f.blockArena = make([]Block, min(8+f.blocks, 64))
	}
	b := &f.blockArena[0]
	f.blockArena = f.blockArena[1:]
	b.ID, b.Func = f.blocks, f
	b.Preds, b.Succs = b.predStorage[:0], b.succStorage[:0]
	f.blocks++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewColdBlock adds an empty block that is marked [Block.Cold].
func (f *Func) NewColdBlock() *Block {
	b := f.NewBlock()
	b.Cold = true
	return b
}

func (f *Func) newValue(op Op, t Type, args ...*Value) *Value {
	if len(f.valueArena) == 0 {
		f.valueArena = make([]Value, min(32+f.values, 256))
	}
	v := &f.valueArena[0]
	f.valueArena = f.valueArena[1:]
	v.ID, v.Op, v.Type, v.Line = f.values, op, t, f.Line
	v.Args = append(f.newList(len(args)), args...)
	f.values++
	return v
}

// newList returns an empty list with room for n values.
func (f *Func) newList(n int) []*Value {
	if len(f.listArena) < n {
		f.listArena = make([]*Value, max(n, 256))
	}
	list := f.listArena[:0:n]
	f.listArena = f.listArena[n:]
	return list
}

func (f *Func) constant(key constantKey) *Value {
	v := f.constants[key]
	if v == nil {
		v = f.newValue(key.op, key.typ)
		v.Bits, v.Offset = key.bits, key.offset
		f.constants[key] = v
	}
	return v
}

// ConstInt returns an integer constant. Equal constants are the same Value.
func (f *Func) ConstInt(n int64) *Value { return f.ConstBits(Int, uint64(n)) }

// ConstFloat returns a float constant.
func (f *Func) ConstFloat(x float64) *Value { return f.ConstBits(Float, math.Float64bits(x)) }

// ConstBits returns the Int or Float constant with the given bits.
func (f *Func) ConstBits(t Type, bits uint64) *Value {
	return f.constant(constantKey{op: Const, typ: t, bits: bits})
}

// ConstPtr returns a pointer constant. The compiled code keeps p alive.
func (f *Func) ConstPtr(p unsafe.Pointer) *Value {
	v := f.constant(constantKey{op: Const, typ: Ptr, bits: uint64(uintptr(p))})
	v.Pointer = p
	return v
}

// FrameSize returns the number of slots in the frame, spills included. It becomes
// a constant once registers are allocated, and so does any constant multiple of
// it plus a constant: AddPtr(Frame, Shl(FrameSize, 4)) costs nothing in an address.
func (f *Func) FrameSize() *Value { return f.scaledFrameSize(1, 0) }

func (f *Func) scaledFrameSize(scale int32, plus uint64) *Value {
	return f.constant(constantKey{op: FrameSize, typ: Int, offset: scale, bits: plus})
}

// IsConst reports whether v is a constant whose Bits are known.
func (v *Value) IsConst() bool { return v.Op == Const }

// Int returns the value of an Int constant.
func (v *Value) Int() int64 { return int64(v.Bits) }

// Float returns the value of a Float constant.
func (v *Value) Float() float64 { return math.Float64frombits(v.Bits) }

// AddArg gives a phi its value for the next predecessor, in the order of Preds.
func (v *Value) AddArg(arg *Value) { v.Args = append(v.Args, arg) }

// ReplaceWith makes all uses of v, past and future, mean w.
func (v *Value) ReplaceWith(w *Value) {
	if w = w.Resolved(); w != v {
		v.Op, v.Args, v.State = Copy, append(v.Args[:0], w), nil
	}
}

// Resolved returns what v has been replaced with, or v.
func (v *Value) Resolved() *Value {
	root := v
	for root.Op == Copy {
		root = root.Args[0]
	}
	for v != root {
		next := v.Args[0]
		v.Args[0] = root
		v = next
	}
	return root
}

// All yields the block's phis, values and terminator, in order.
func (b *Block) All(yield func(*Value) bool) {
	for _, v := range b.Phis {
		if !yield(v) {
			return
		}
	}
	for _, v := range b.Values {
		if !yield(v) {
			return
		}
	}
	if b.Control != nil {
		yield(b.Control)
	}
}

// Uses yields v's arguments, then the values of its state.
func (v *Value) Uses(yield func(*Value) bool) {
	for _, arg := range v.Args {
		if !yield(arg) {
			return
		}
	}
	if v.State != nil {
		for _, held := range v.State.Values {
			if held != nil && !yield(held) {
				return
			}
		}
	}
}

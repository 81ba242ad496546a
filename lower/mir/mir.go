// Package mir is the machine IR that both architectures share. Its ops are those
// of package ssa, but an instruction has operands that a machine can encode and
// may have a memory access folded into it. Registers are virtual until the
// allocator has rewritten them.
// It is part of the engine's insides and is not offered as an API.
package mir

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/krait/krait/internal/arena"
	"github.com/krait/krait/ir/ssa"
)

// Target is what selection and allocation know about an architecture.
type Target struct {
	// Allocatable starts with the registers that fixed results need.
	Allocatable    RegSet
	Context, Frame Reg
	// The scratch registers hold nothing from one instruction to the next.
	Scratch, FloatScratch Reg
	// Words lists the integer registers of Go's ABI, for arguments and results.
	// Floats go in the float registers from 0 up.
	Words []Reg
	// TwoAddress says that an instruction is cheapest if its result replaces its
	// first operand, and that its flexible operand may be in memory.
	TwoAddress bool
	// Constrain, if set, returns the registers that an instruction destroys and the
	// one that must take its result, or NoReg.
	Constrain func(*Inst) (destroyed RegSet, result Reg)
}

// Func is a function. Its zero value is ready for [Func.Select], and it may be
// used again after [Func.Reset].
type Func struct {
	Target *Target
	// Blocks is in the order of the SSA form until [Func.Layout].
	Blocks []*Block
	Loops  []*ssa.Loop
	// Types gives the type of each virtual register.
	Types     []ssa.Type
	Constants []Const

	FirstSpill int
	// The allocator fills in the rest.
	FrameSize int
	// Exits has one site for each exit number; instructions may share them.
	Exits []*Site

	NumBlocks int
	selector  selector
	blocks    arena.Arena[Block]
	edges     arena.Arena[*Block]
	insts     arena.Arena[Inst]
	phis      arena.Arena[Phi]
	sites     arena.Arena[Site]
	operands  arena.Arena[Operand]
}

// Const is a constant: Bits plus PerSlot for each slot of the frame.
type Const struct {
	Bits    uint64
	PerSlot int32
	Pointer unsafe.Pointer
}

// Block is a basic block. Its last instruction is its terminator.
type Block struct {
	ID    int32
	Phis  []Phi // none after allocation
	Insts []Inst
	Preds []*Block // not kept up after allocation
	Succs []*Block
	// PredIndex gives, for each successor, this block's index in its Preds.
	PredIndex [2]int32
	Loop      *ssa.Loop
	Header    bool // of Loop
	Cold      bool
	// UsesFloats says that some float register may be live in the block.
	UsesFloats bool
	// Aligned marks the top of an inner loop.
	Aligned bool
}

// Phi has an argument for each predecessor.
type Phi struct {
	Dst  Operand
	Args []Operand
}

// Move copies Args[0] to Dst, from any place to any other.
const Move = ssa.Copy

// The places in [Inst.Args] of an address, for any op but Select.
const (
	Base  = 2
	Index = 3
)

// Inst is an instruction. After allocation its operands are in registers, except
// as [Inst.Flexible] allows. Dst may be any register, also one that it reads; if it
// exits, its site's registers must be as they were before it.
type Inst struct {
	Op    ssa.Op
	Cond  ssa.Cond
	Width ssa.Width // of the memory access
	Scale uint8
	// SmallIndex says that the index is a constant that can join the offset.
	SmallIndex bool
	// Offset is the address's, a Leave's code, or the register of a Result.
	Offset int32
	Line   int32 // of the source, for listings; or zero
	Dst    Operand
	Args   [4]Operand
	Site   *Site
}

// Site is the part of an instruction that exits, calls or leaves the function.
type Site struct {
	State *ssa.State // may be nil
	// Values are the state's; sites with one State share them.
	Values []Operand
	// Places says where each of Values is. The allocator sets it.
	Places []Operand
	// Exit is the index in [Func.Exits] of the site that stands for this one.
	Exit int32

	Helper *ssa.Helper
	// Args go in the registers that [Func.ArgumentRegs] gives.
	Args []Operand
}

// Reads reports whether one of the site's places is r.
func (s *Site) Reads(r Reg) bool {
	return slices.ContainsFunc(s.Places, func(o Operand) bool { return o.Reg() == r })
}

// The order of a transfer's registers in [Target.Words].
const (
	TransferP = iota
	TransferN
	TransferFrame
	TransferAddress
)

// ArgumentRegs yields each of a site's arguments with its register.
func (f *Func) ArgumentRegs(s *Site) func(func(Operand, Reg) bool) {
	return func(yield func(Operand, Reg) bool) {
		words, floats := 0, FirstFloat
		for _, arg := range s.Args {
			r := floats
			if arg.Type == ssa.Float {
				floats++
			} else {
				r = f.Target.Words[words]
				words++
			}
			if !yield(arg, r) {
				return
			}
		}
	}
}

// Flexible reports whether argument i may be a constant and, if the target has
// two-address instructions, whether it may be in a slot or in memory.
func (in *Inst) Flexible(i int) (constant, memory bool) {
	switch {
	case in.Op == ssa.Select:
		return i == 1, i == 1
	case i >= Base:
		return i == Index && in.SmallIndex, false
	case in.Op == ssa.Store:
		return true, false
	case i == 0:
		return false, in.Op.Is(ssa.Conditional) && !in.Cond.IsFloat() && in.Args[1].Kind == Constant
	}
	return true, true
}

// StoresPointer reports whether the instruction needs the write barrier.
func (in *Inst) StoresPointer() bool {
	return in.Op == ssa.Store && in.Width == ssa.Pointer || in.Op == Move && in.Dst.Kind == InSlot && in.Dst.IsPointer()
}

// Bits returns the bits of a [Constant] operand, once the frame's size is known.
func (f *Func) Bits(o Operand) uint64 {
	c := &f.Constants[o.N]
	return c.Bits + uint64(int(c.PerSlot)*f.FrameSize)
}

// Terminator returns the block's last instruction.
func (b *Block) Terminator() *Inst { return &b.Insts[len(b.Insts)-1] }

// In reports whether the block is in l or one of its inner loops. Every block is
// in the nil loop.
func (b *Block) In(l *ssa.Loop) bool { return l == nil || l.Encloses(b.Loop) }

// NewInsts returns room for n instructions, valid until [Func.Reset].
func (f *Func) NewInsts(n int) []Inst { return f.insts.Make(n) }

// NewOperands returns room for n operands, valid until [Func.Reset].
func (f *Func) NewOperands(n int) []Operand { return f.operands.Make(n) }

// SplitEdge returns a new block, with no instructions yet, between b and its i'th
// successor.
func (f *Func) SplitEdge(b *Block, i int) *Block {
	to, edge := b.Succs[i], f.blocks.New()
	*edge = Block{ID: int32(f.NumBlocks), Preds: f.edges.Make(1), Succs: f.edges.Make(1), Loop: to.Loop, Cold: b.Cold || to.Cold}
	edge.Preds[0], edge.Succs[0], b.Succs[i] = b, to, edge
	for !b.In(edge.Loop) {
		edge.Loop = edge.Loop.Parent
	}
	f.NumBlocks++
	return edge
}

// Reset empties the function, and keeps its memory for the next.
func (f *Func) Reset() {
	clear(f.Blocks)
	clear(f.Constants)
	clear(f.Exits)
	f.Blocks, f.Constants, f.Exits, f.Loops = f.Blocks[:0], f.Constants[:0], f.Exits[:0], nil
	f.selector.reset()
	f.blocks.Reset()
	f.edges.Reset()
	f.insts.Reset()
	f.phis.Reset()
	f.sites.Reset()
	f.operands.Reset()
}

func (b *Block) String() string { return fmt.Sprint("b", b.ID) }

// String prints the function. The text holds no addresses.
func (f *Func) String() string {
	var s strings.Builder
	for _, b := range f.Blocks {
		fmt.Fprintf(&s, "%v:", b)
		if b.Cold {
			s.WriteString(" (cold)")
		}
		for _, phi := range b.Phis {
			fmt.Fprintf(&s, "\n    %v = Phi %v", phi.Dst, phi.Args)
		}
		for i := range b.Insts {
			fmt.Fprintf(&s, "\n    %v", &b.Insts[i])
		}
		for _, to := range b.Succs {
			fmt.Fprintf(&s, " %v", to)
		}
		s.WriteByte('\n')
	}
	return s.String()
}

func (in *Inst) String() string {
	var words []string
	if in.Dst.Kind != Absent {
		words = append(words, in.Dst.String(), "=")
	}
	words = append(words, in.Op.String())
	if in.Op.Is(ssa.Conditional) {
		words = append(words, in.Cond.String())
	}
	for i, arg := range in.Args {
		switch {
		case arg.Kind == Absent:
		case i < Base || in.Op == ssa.Select:
			words = append(words, arg.String())
		case i == Base:
			words = append(words, fmt.Sprintf("%v[%v%+d]", in.Width, arg, in.Offset))
		default:
			words = append(words, fmt.Sprintf("+%v*%d", arg, in.Scale))
		}
	}
	if in.Site != nil && in.Site.State != nil {
		words = append(words, fmt.Sprint(in.Site.Places))
	}
	return strings.Join(words, " ")
}

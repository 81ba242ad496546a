// Package regalloc assigns registers and spill slots to machine IR.
//
// It walks the blocks once, each after one of its predecessors, in the manner of
// Braun and Hack. At any point a live value is in one register, in its slot, or in
// both. When a register is needed, it takes the one whose value's next use is
// furthest away; calls, loop exits and cold edges count as long distances, and
// being part of a state counts as no use at all. A value is stored when it loses
// its register, unless it already was on that path.
//
// A block where paths join chooses its registers from its hot predecessors alone,
// so cold paths pay for their own spills and reloads. A loop's header loads what
// the loop uses and, if the loop will run out of registers, stores what does not
// change before the loop starts. Slots are assigned after the walk, and last the
// edges get the moves that reconcile their two ends.
//
// Constants are never live: they are operands, or are loaded where they are needed.
//
// It is part of the engine's insides and is not offered as an API.
package regalloc

import (
	"errors"
	"slices"

	"github.com/krait/krait/internal/arena"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

// Allocator holds the memory that allocation reuses. Its zero value is ready.
type Allocator struct {
	f       *mir.Func
	allowed mir.RegSet
	values  []value
	blocks  []block // by ID
	loops   []loop

	// The registers at the current point.
	used, saved mir.RegSet // saved: the value is in its slot as well
	holder      [mir.NumRegs]int32
	// Unused registers that still have a constant in them.
	cached   mir.RegSet
	constant [mir.NumRegs]int32

	block    *mir.Block
	position int32      // of the current instruction in it
	locked   mir.RegSet // what that instruction reads
	out      []mir.Inst
	after    [][4]int32 // for each instruction and argument: the following use
	firstUse []int32    // for each instruction: the first use of its result
	places   []mir.Operand

	set        distanceSet
	candidates []candidate
	mover      mover
	freeAt     [2][]int32
	order      []*mir.Block
	lives      arena.Arena[live]
	holdings   arena.Arena[holding]
}

// value is what is known about a virtual register.
type value struct {
	block int32 // the ID of the block that defines it
	phi   int32 // its index among that block's phis, from 1; 0 if it is none
	feeds int32 // a phi that it is an argument of, or none
	// Within the current block: its next use as an operand, and its last of any kind.
	next, last int32
	slot       int32
	reg        mir.Reg // where it is now, or NoReg
	home       mir.Reg // where it was last, or would like to be
	needsSlot  bool
}

const none = -1

type block struct {
	liveIn      []live // phis included
	defined     []live // by its instructions, in order
	exposed     []live // what it uses and does not define
	length      int32
	entry, exit []holding
	dirty, done bool
}

// holding is the content of one register.
type holding struct {
	value int32
	reg   mir.Reg
	saved bool
}

// starvedRegisters is what a Select needs at once, in each register file.
const starvedRegisters = 4

// Allocate rewrites f to use machine registers and slots, and sets its FrameSize
// and Exits. If starve is set, it uses as few registers as it can.
func (a *Allocator) Allocate(f *mir.Func, starve bool) error {
	a.start(f, starve)
	defer a.finish()
	a.computeLiveness()
	a.measureLoops()
	a.findHints()
	for i, b := range f.Blocks {
		a.allocateBlock(b)
		if i == 0 && slices.ContainsFunc(b.Insts, func(in mir.Inst) bool { return in.Dst.Kind == mir.InSlot }) {
			return errors.New("the entry block needs too many registers")
		}
	}
	a.assignSlots()
	a.resolveEdges()
	return nil
}

func (a *Allocator) start(f *mir.Func, starve bool) {
	a.f, a.allowed, a.used = f, f.Target.Allocatable, 0
	if starve {
		a.allowed = lowest(a.allowed&mir.IntRegs, starvedRegisters) | lowest(a.allowed&mir.FloatRegs, starvedRegisters)
	}
	a.values = arena.Zeroed(a.values, len(f.Types))
	for i := range a.values {
		a.values[i] = value{block: none, feeds: none, slot: none, reg: mir.NoReg, home: mir.NoReg}
	}
	a.blocks = arena.Zeroed(a.blocks, f.NumBlocks)
	a.loops = arena.Zeroed(a.loops, len(f.Loops))
	a.set.index = arena.Zeroed(a.set.index, len(f.Types))
	a.mover.reset()
}

func (a *Allocator) finish() {
	a.f, a.block = nil, nil
	clear(a.out[:cap(a.out)])
	clear(a.order)
	a.lives.Reset()
	a.holdings.Reset()
}

func lowest(s mir.RegSet, n int) (low mir.RegSet) {
	for range n {
		low |= (s &^ low).First().Set()
	}
	return low
}

// file returns the registers that a value of type t may have.
func (a *Allocator) file(t ssa.Type) mir.RegSet {
	if t == ssa.Float {
		return a.allowed & mir.FloatRegs
	}
	return a.allowed & mir.IntRegs
}

// findHints notes which phi each value flows into, and the registers of values
// that are computed to be arguments.
func (a *Allocator) findHints() {
	for _, b := range a.f.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				if arg.Kind != mir.Virtual || arg.N == phi.Dst.N {
					continue
				}
				if v := &a.values[arg.N]; v.feeds == none || !b.Preds[i].Cold && b.Header && b.Preds[i].In(b.Loop) {
					v.feeds = phi.Dst.N
				}
			}
		}
		for i := range b.Insts {
			if site := b.Insts[i].Site; site != nil && !b.Cold {
				for arg, r := range a.f.ArgumentRegs(site) {
					if arg.Kind == mir.Virtual && (a.values[arg.N].block == b.ID || b.Insts[i].Op == ssa.Return) {
						a.values[arg.N].home = r
					}
				}
			}
		}
	}
}

// hintReach bounds how many phis a hint is followed through.
const hintReach = 4

// preferred returns the register that would save v a move later, or NoReg.
func (a *Allocator) preferred(v int32) mir.Reg {
	for step := 0; step < hintReach && v != none; step++ {
		if home := a.values[v].home; home != mir.NoReg {
			return home
		}
		v = a.values[v].feeds
	}
	return mir.NoReg
}

// assign records that r now holds v.
func (a *Allocator) assign(v int32, r mir.Reg, saved bool) {
	a.holder[r], a.values[v].reg = v, r
	a.used |= r.Set()
	a.cached &^= r.Set()
	a.saved &^= r.Set()
	if saved {
		a.saved |= r.Set()
	}
	if r.IsFloat() {
		a.block.UsesFloats = true
	}
}

// settle is assign for a choice that later choices should follow.
func (a *Allocator) settle(v int32, r mir.Reg, saved bool) {
	a.assign(v, r, saved)
	info := &a.values[v]
	if !a.block.Cold || info.block == a.block.ID {
		info.home = r
	}
	if !a.block.Cold && info.feeds != none && a.preferred(info.feeds) == mir.NoReg {
		a.values[info.feeds].home = r
	}
}

func (a *Allocator) release(regs mir.RegSet) {
	for r := range (regs & a.used).All {
		a.values[a.holder[r]].reg = mir.NoReg
	}
	a.used &^= regs
}

// releaseDead frees the registers of values that are not used after position.
func (a *Allocator) releaseDead(position int32) {
	var dead mir.RegSet
	for r := range a.used.All {
		if a.values[a.holder[r]].last <= position {
			dead |= r.Set()
		}
	}
	a.release(dead)
}

// save stores the value in r, unless its slot already has it.
func (a *Allocator) save(r mir.Reg) {
	if !a.saved.Has(r) {
		v := a.holder[r]
		a.move(a.slotOf(v), mir.Register(r, a.f.Types[v]))
		a.saved |= r.Set()
	}
}

// slotOf returns v's slot. Until slots are assigned, it has v's own number.
func (a *Allocator) slotOf(v int32) mir.Operand {
	a.values[v].needsSlot = true
	return mir.Operand{Kind: mir.InSlot, Type: a.f.Types[v], N: v}
}

// place returns where an operand is now.
func (a *Allocator) place(o mir.Operand) mir.Operand {
	switch {
	case o.Kind != mir.Virtual:
		return o
	case a.values[o.N].reg != mir.NoReg:
		return mir.Register(a.values[o.N].reg, o.Type)
	}
	return a.slotOf(o.N)
}

func (a *Allocator) move(to, from mir.Operand) {
	a.out = append(a.out, mir.Inst{Op: mir.Move, Dst: to, Args: [4]mir.Operand{from}})
}

// take returns a register of the given ones that is free or has been made so.
func (a *Allocator) take(from mir.RegSet, preferred mir.Reg) mir.Reg {
	free := from &^ a.used
	if free == 0 {
		r := a.victim(from)
		a.save(r)
		a.release(r.Set())
		return r
	}
	if free.Has(preferred) {
		return preferred
	}
	if l := a.block.Loop; l != nil && free&^a.loops[l.ID].taken != 0 {
		// The back edge will want the others.
		free &^= a.loops[l.ID].taken
	}
	if free&^a.cached != 0 {
		free &^= a.cached
	}
	// The lowest registers are the ones that calls and divisions want.
	return free.Last()
}

// victim picks the value that can best do without a register.
func (a *Allocator) victim(from mir.RegSet) mir.Reg {
	best, bestScore := mir.NoReg, int64(-1)
	for r := range from.All {
		// Even if only states need it, a value that dies soon is not worth a store.
		v := &a.values[a.holder[r]]
		score := int64(min(v.next, v.last) - a.position)
		if a.saved.Has(r) {
			score = 2*score + 1 // it costs a load, and no store
		}
		if score > bestScore {
			best, bestScore = r, score
		}
	}
	return best
}

// snapshot lists the registers' contents.
func (a *Allocator) snapshot() []holding {
	list := a.holdings.Make(a.used.Len())[:0]
	for r := range a.used.All {
		list = append(list, holding{a.holder[r], r, a.saved.Has(r)})
	}
	return list
}

// restore makes the registers hold what a snapshot says.
func (a *Allocator) restore(list []holding) {
	a.release(a.used)
	for _, h := range list {
		a.assign(h.value, h.reg, h.saved)
	}
}

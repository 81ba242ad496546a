package regalloc

import (
	"slices"

	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

// assignSlots gives a slot, for all its life, to each value that needs one. SSA
// values can be coloured greedily at their definitions, if dominators come first.
// A phi and its arguments share a slot where they can, which saves copying.
func (a *Allocator) assignSlots() {
	a.freeAt = [2][]int32{a.freeAt[0][:0], a.freeAt[1][:0]}
	for _, b := range a.f.Blocks {
		a.colour(b, &a.blocks[b.ID])
	}
	a.f.FrameSize = a.f.FirstSpill + max(len(a.freeAt[0]), len(a.freeAt[1]))

	for _, b := range a.f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			if in.Dst.Kind == mir.InSlot {
				in.Dst = a.finalSlot(in.Dst.N)
			}
			a.renumber(in.Args[:mir.Base])
			if in.Op.Is(ssa.Calls) {
				a.renumber(in.Site.Places)
			}
		}
	}
	for _, site := range a.f.Exits {
		a.renumber(site.Places)
	}
}

func (a *Allocator) finalSlot(v int32) mir.Operand {
	return mir.Operand{Kind: mir.InSlot, Type: a.f.Types[v], N: int32(a.f.FirstSpill) + a.values[v].slot}
}

func (a *Allocator) renumber(operands []mir.Operand) {
	for i, o := range operands {
		if o.Kind == mir.InSlot {
			operands[i] = a.finalSlot(o.N)
		}
	}
}

// words returns, for each slot, the position in the current block from which the
// word that v would take is free.
func (a *Allocator) words(v int32) *[]int32 {
	if a.f.Types[v] == ssa.Ptr {
		return &a.freeAt[1]
	}
	return &a.freeAt[0]
}

// blockStart is the position at which phis are defined.
const blockStart = -1

func (a *Allocator) colour(b *mir.Block, info *block) {
	waiting := func(l live) bool { return a.values[l.value].needsSlot && a.values[l.value].slot == none }
	if len(b.Phis) == 0 && !slices.ContainsFunc(info.defined, waiting) {
		return
	}
	for _, words := range a.freeAt {
		for i := range words {
			words[i] = blockStart
		}
	}
	for _, l := range info.liveIn {
		if slot := a.values[l.value].slot; slot != none {
			(*a.words(l.value))[slot] = l.last
		}
	}
	// No phi may take a slot that another could share with its argument.
	for _, l := range info.liveIn {
		if waiting(l) {
			for _, arg := range b.Phis[a.values[l.value].phi-1].Args {
				if arg.Kind == mir.Virtual && a.trySlot(l, blockStart, a.values[arg.N].slot) {
					break
				}
			}
		}
	}
	for _, l := range info.liveIn {
		if waiting(l) {
			a.chooseSlot(l, blockStart)
		}
	}
	for _, l := range info.defined {
		if waiting(l) {
			a.chooseSlot(l, l.distance)
		}
	}
}

func (a *Allocator) trySlot(l live, position, slot int32) bool {
	words := *a.words(l.value)
	if slot == none || words[slot] > position {
		return false
	}
	words[slot], a.values[l.value].slot = l.last, slot
	return true
}

func (a *Allocator) chooseSlot(l live, position int32) {
	for step, phi := 0, a.values[l.value].feeds; step < hintReach && phi != none; step, phi = step+1, a.values[phi].feeds {
		if a.trySlot(l, position, a.values[phi].slot) {
			return
		}
	}
	words := a.words(l.value)
	slot := slices.IndexFunc(*words, func(free int32) bool { return free <= position })
	if slot < 0 {
		slot, *words = len(*words), append(*words, blockStart)
	}
	a.trySlot(l, position, int32(slot))
}

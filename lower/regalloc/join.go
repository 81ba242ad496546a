package regalloc

import (
	"cmp"
	"slices"

	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

// candidate is a value that may have a register at the start of a block.
type candidate struct {
	value, distance int32
	reg             mir.Reg // the one that it has in the model predecessor
	phi             bool
	// In how many of the predecessors that count it has a register, and in how
	// many it has not been stored.
	inRegister, unsaved int32
}

// enter decides what the registers hold at the start of b.
func (a *Allocator) enter(b *mir.Block, info *block) {
	a.cached = 0
	a.set.clear()
	for _, l := range info.liveIn {
		a.set.add(l.value, l.distance)
	}
	if len(b.Preds) > 1 {
		a.join(b, info)
		return
	}
	a.release(a.used)
	for _, p := range b.Preds {
		for _, h := range a.blocks[p.ID].exit {
			if a.set.find(h.value) != nil {
				a.assign(h.value, h.reg, h.saved)
			}
		}
	}
}

func (a *Allocator) join(b *mir.Block, info *block) {
	model, counted := a.survey(b, info)
	a.restore(a.blocks[b.Preds[model].ID].exit)
	demand := loop{}
	if b.Header {
		demand = a.loops[b.Loop.ID]
	}
	// By how many values the loop exceeds each register file.
	excess := [2]int{demand.pressure[0] - a.file(ssa.Int).Len(), demand.pressure[1] - a.file(ssa.Float).Len()}
	spills := [2]bool{demand.calls || excess[0] > 0, demand.calls || excess[1] > 0}

	wanted := a.candidates[:0]
	for _, c := range a.candidates {
		source := a.incoming(c.value, b, int32(model))
		inSlot := source.Kind == mir.Virtual && a.values[source.N].reg == mir.NoReg
		if c.reg = mir.NoReg; source.Kind == mir.Virtual {
			c.reg = a.values[source.N].reg
		}
		if a.wantsRegister(c, b, inSlot, counted, demand.calls) {
			wanted = append(wanted, c)
		} else {
			excess[fileIndex(source.Type)]--
			a.values[c.value].needsSlot = true
		}
	}
	a.release(a.used)
	a.seat(a.shortlist(wanted, excess), spills, a.allowed&^demand.destroyed)
	if b.Header {
		a.loops[b.Loop.ID].taken = a.used
	}
}

// survey fills in the candidates from the predecessors that count: those that are
// done and, if there are any, hot. It returns the index of the one to take as a
// model, which has the most in registers, and how many count.
func (a *Allocator) survey(b *mir.Block, info *block) (model int, counted int32) {
	a.candidates = a.candidates[:0]
	for _, l := range info.liveIn {
		v := &a.values[l.value]
		a.candidates = append(a.candidates, candidate{value: l.value, distance: l.distance, phi: v.block == b.ID})
	}
	anyHot := slices.ContainsFunc(b.Preds, func(p *mir.Block) bool { return a.blocks[p.ID].done && !p.Cold })
	most := -1
	for i, p := range b.Preds {
		from := &a.blocks[p.ID]
		if !from.done || anyHot && p.Cold {
			continue
		}
		counted++
		held := 0
		for _, h := range from.exit {
			if a.set.find(h.value) == nil {
				continue
			}
			held++
			c := &a.candidates[a.set.index[h.value]]
			c.inRegister++
			if !h.saved {
				c.unsaved++
			}
		}
		if held > most {
			model, most = i, held
		}
	}
	return model, counted
}

func (a *Allocator) wantsRegister(c candidate, b *mir.Block, inSlot bool, counted int32, loopCalls bool) bool {
	soon := c.distance < far
	switch {
	case b.Header:
		// Even a phi that only states need is cheaper in a register than stored on
		// every iteration.
		return soon || !loopCalls && (c.phi || !inSlot)
	case c.phi:
		return soon || !inSlot
	}
	// Loading on one path what another has at hand pays only if it is needed soon.
	// Storing on one path what another has stored never does.
	return !inSlot && (soon || c.inRegister == counted || c.unsaved > 0)
}

// shortlist drops candidates until the rest fit in the registers, and until a
// loop has room for its own values. What does not change in it can then be read
// from its slot, where instructions take such operands.
func (a *Allocator) shortlist(wanted []candidate, excess [2]int) []candidate {
	over := [2]int{-a.file(ssa.Int).Len(), -a.file(ssa.Float).Len()}
	for _, c := range wanted {
		over[fileIndex(a.f.Types[c.value])]++
	}
	if max(over[0], over[1], excess[0], excess[1]) <= 0 {
		return wanted
	}
	// Those that can best do without come first. A far phi costs a store on every
	// path, so it outranks far values that do not change.
	rank := func(c candidate) int32 {
		if c.phi {
			return min(c.distance, far)
		}
		return c.distance + 1
	}
	slices.SortStableFunc(wanted, func(x, y candidate) int { return cmp.Compare(rank(y), rank(x)) })
	return slices.DeleteFunc(wanted, func(c candidate) bool {
		i := fileIndex(a.f.Types[c.value])
		if over[i] <= 0 && (excess[i] <= 0 || c.distance < far && (c.phi || !a.f.Target.TwoAddress)) {
			return false
		}
		over[i]--
		excess[i]--
		a.values[c.value].needsSlot = true
		return true
	})
}

// seat gives each candidate a register: if possible, the one that it arrives in,
// and one of the good ones. In a loop that spills, what does not change is stored
// before the loop.
func (a *Allocator) seat(list []candidate, spills [2]bool, good mir.RegSet) {
	sit := func(c candidate, r mir.Reg) {
		saved := !c.phi && (c.unsaved == 0 || spills[fileIndex(a.f.Types[c.value])])
		a.values[c.value].needsSlot = a.values[c.value].needsSlot || saved
		a.settle(c.value, r, saved)
	}
	for _, phis := range [...]bool{false, true} {
		for _, c := range list {
			if c.phi == phis && (good &^ a.used).Has(c.reg) {
				sit(c, c.reg)
			}
		}
	}
	for _, c := range list {
		if r := a.preferred(c.value); a.values[c.value].reg == mir.NoReg && (good &^ a.used).Has(r) {
			sit(c, r)
		}
	}
	for _, c := range list {
		if from := a.file(a.f.Types[c.value]); a.values[c.value].reg == mir.NoReg {
			if from&good&^a.used != 0 {
				from &= good
			}
			sit(c, a.take(from, mir.NoReg))
		}
	}
}

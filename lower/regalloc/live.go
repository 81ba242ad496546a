package regalloc

import (
	"math"
	"slices"

	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

// Distances are counted in instructions.
const (
	// far is added for a call or the exit of a loop: nothing is gained by holding
	// a register across either.
	far     = 1 << 16
	veryFar = 1 << 20 // added for an edge to a cold block
	// never is the distance of a value that only states need.
	never = 1 << 29

	liveOut = math.MaxInt32 // as a last use
)

func addDistance(a, b int32) int32 { return min(a+b, never) }

// live is a value that is live at some point of a block.
type live struct {
	value int32
	// distance is to its next use; in a block's defined list, it is the position
	// of the definition.
	distance int32
	last     int32 // its last use in the block; set when the block is allocated
}

// distanceSet is a sparse set of values, with a distance for each.
type distanceSet struct {
	list  []live
	index []int32
}

func (s *distanceSet) clear() { s.list = s.list[:0] }

func (s *distanceSet) find(v int32) *live {
	if i := s.index[v]; int(i) < len(s.list) && s.list[i].value == v {
		return &s.list[i]
	}
	return nil
}

// add keeps the shorter distance, and reports whether v is new.
func (s *distanceSet) add(v, distance int32) bool {
	if l := s.find(v); l != nil {
		l.distance = min(l.distance, distance)
		return false
	}
	s.index[v] = int32(len(s.list))
	s.list = append(s.list, live{value: v, distance: distance})
	return true
}

// uses yields the virtual registers that the instruction reads, and whether each
// is an operand. It skips a state that is the same as *previous.
func uses(in *mir.Inst, previous **ssa.State) func(func(int32, bool) bool) {
	return func(yield func(int32, bool) bool) {
		lists := [3][]mir.Operand{in.Args[:]}
		if site := in.Site; site != nil {
			if lists[1] = site.Args; site.State != *previous {
				*previous, lists[2] = site.State, site.Values
			}
		}
		for i, list := range lists {
			for _, o := range list {
				if o.Kind == mir.Virtual && !yield(o.N, i < 2) {
					return
				}
			}
		}
	}
}

// computeLiveness finds each block's live values, with the distances to their
// next uses.
func (a *Allocator) computeLiveness() {
	for _, b := range a.f.Blocks {
		a.summarize(b)
	}
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(a.f.Blocks) {
			info := &a.blocks[b.ID]
			if !info.dirty {
				continue
			}
			info.dirty = false
			if a.updateLiveIn(b, info) {
				again = true
				for _, p := range b.Preds {
					a.blocks[p.ID].dirty = true
				}
			}
		}
	}
}

// summarize records what b defines and what it needs from elsewhere. The blocks
// that dominate it have been summarized.
func (a *Allocator) summarize(b *mir.Block) {
	for i, phi := range b.Phis {
		v := &a.values[phi.Dst.N]
		v.block, v.phi = b.ID, int32(i+1)
	}
	a.set.clear()
	distance := int32(0)
	var state *ssa.State
	for i := range b.Insts {
		in := &b.Insts[i]
		for v, operand := range uses(in, &state) {
			switch {
			case a.computedIn(v, b):
			case operand:
				a.set.add(v, distance)
			default:
				a.set.add(v, never)
			}
		}
		if in.Dst.Kind == mir.Virtual {
			a.values[in.Dst.N].block = b.ID
		}
		distance = addDistance(distance, span(in))
	}
	a.blocks[b.ID] = block{exposed: a.lives.Clone(a.set.list), length: distance, dirty: true}
}

func span(in *mir.Inst) int32 {
	if in.Op.Is(ssa.Calls) {
		return far
	}
	return 1
}

func (a *Allocator) computedIn(v int32, b *mir.Block) bool {
	return a.values[v].block == b.ID && a.values[v].phi == 0
}

// incoming returns what v, which is live into b, is at the end of a predecessor.
func (a *Allocator) incoming(v int32, b *mir.Block, predIndex int32) mir.Operand {
	if info := &a.values[v]; info.block == b.ID && info.phi != 0 {
		return b.Phis[info.phi-1].Args[predIndex]
	}
	return mir.Operand{Kind: mir.Virtual, Type: a.f.Types[v], N: v}
}

// gatherLiveOut fills the set with the values that are live at the end of b.
func (a *Allocator) gatherLiveOut(b *mir.Block) {
	a.set.clear()
	for i, to := range b.Succs {
		penalty := int32(0)
		if to.Cold && !b.Cold {
			penalty = veryFar
		} else if !to.In(b.Loop) {
			penalty = far
		}
		for _, l := range a.blocks[to.ID].liveIn {
			if o := a.incoming(l.value, to, b.PredIndex[i]); o.Kind == mir.Virtual {
				a.set.add(o.N, addDistance(l.distance, penalty))
			}
		}
	}
}

// updateLiveIn reports whether anything changed. Sets only grow and distances only
// shrink, so their size and sum tell.
func (a *Allocator) updateLiveIn(b *mir.Block, info *block) bool {
	a.gatherLiveOut(b)
	for i := range a.set.list {
		a.set.list[i].distance = addDistance(a.set.list[i].distance, info.length)
	}
	for _, l := range info.exposed {
		a.set.add(l.value, l.distance)
	}
	list, gain := a.set.list[:0], int64(0)
	for _, l := range a.set.list {
		if !a.computedIn(l.value, b) {
			list, gain = append(list, l), gain-int64(l.distance)
		}
	}
	for _, l := range info.liveIn {
		gain += int64(l.distance)
	}
	if len(list) == len(info.liveIn) {
		copy(info.liveIn, list)
		return gain != 0
	}
	info.liveIn = a.lives.Clone(list)
	return true
}

// loop is what the hot blocks of a loop, and of those in it, demand.
type loop struct {
	pressure  [2]int // the most values that are live at once, by register file
	calls     bool
	destroyed mir.RegSet // by its instructions
	taken     mir.RegSet // the registers in use at its header
}

func fileIndex(t ssa.Type) int {
	if t == ssa.Float {
		return 1
	}
	return 0
}

func (a *Allocator) measureLoops() {
	for _, b := range a.f.Blocks {
		if b.Loop != nil && !b.Cold {
			a.measure(b, &a.loops[b.Loop.ID])
		}
	}
	for _, l := range slices.Backward(a.f.Loops) {
		if l.Parent != nil {
			inner, outer := &a.loops[l.ID], &a.loops[l.Parent.ID]
			outer.calls, outer.destroyed = outer.calls || inner.calls, outer.destroyed|inner.destroyed
			outer.note(inner.pressure)
		}
	}
}

func (l *loop) note(pressure [2]int) {
	l.pressure = [2]int{max(l.pressure[0], pressure[0]), max(l.pressure[1], pressure[1])}
}

func (a *Allocator) measure(b *mir.Block, l *loop) {
	var count [2]int
	a.gatherLiveOut(b)
	for _, out := range a.set.list {
		count[fileIndex(a.f.Types[out.value])]++
	}
	l.note(count)
	var state *ssa.State
	for i := len(b.Insts) - 1; i >= 0; i-- {
		in := &b.Insts[i]
		l.calls = l.calls || in.Op.Is(ssa.Calls)
		if in.Dst.Kind == mir.Virtual && a.set.find(in.Dst.N) != nil {
			count[fileIndex(in.Dst.Type)]--
		}
		for v := range uses(in, &state) {
			if a.set.add(v, 0) {
				count[fileIndex(a.f.Types[v])]++
			}
		}
		needed := count
		for j, arg := range in.Args {
			if constant, _ := in.Flexible(j); arg.Kind == mir.Constant && !constant {
				needed[fileIndex(arg.Type)]++
			}
		}
		if constrain := a.f.Target.Constrain; constrain != nil {
			destroyed, _ := constrain(in)
			needed[0] += destroyed.Len()
			l.destroyed |= destroyed
		}
		l.note(needed)
	}
}

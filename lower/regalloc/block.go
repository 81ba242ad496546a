package regalloc

import (
	"slices"

	"github.com/krait/krait/internal/arena"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

func (a *Allocator) allocateBlock(b *mir.Block) {
	info := &a.blocks[b.ID]
	a.block, a.out, a.position = b, a.out[:0], 0
	a.scan(b, info)
	a.enter(b, info)
	info.entry = a.snapshot()
	for i := range b.Insts {
		a.position, a.locked = int32(i), 0
		if in := &b.Insts[i]; in.Op.Is(ssa.Calls) || in.Op == ssa.Return || in.Op == ssa.Leave {
			a.transfer(in)
		} else {
			a.instruction(in)
		}
	}
	info.exit, info.done = a.snapshot(), true
	if len(a.out) > len(b.Insts) {
		b.Insts = a.f.NewInsts(len(a.out))
	}
	b.Insts = b.Insts[:copy(b.Insts, a.out)]
}

// scan walks b backwards, to find each value's last use and to chain its others.
// A use beyond a call is far.
func (a *Allocator) scan(b *mir.Block, info *block) {
	n := int32(len(b.Insts))
	a.after, a.firstUse = arena.Zeroed(a.after, int(n)), arena.Zeroed(a.firstUse, int(n))
	a.gatherLiveOut(b)
	for _, l := range a.set.list {
		a.values[l.value].next, a.values[l.value].last = addDistance(n, l.distance), liveOut
	}
	info.defined = a.lives.Make(int(n))[:0]
	nextCall := int32(liveOut)
	upcoming := func(v *value) int32 {
		if v.next > nextCall {
			return addDistance(v.next, far)
		}
		return v.next
	}
	var state *ssa.State
	for i := n - 1; i >= 0; i-- {
		in := &b.Insts[i]
		if in.Dst.Kind == mir.Virtual {
			v := &a.values[in.Dst.N]
			if a.set.add(in.Dst.N, 0) {
				v.next, v.last = never, i
			}
			a.firstUse[i] = upcoming(v)
			info.defined = append(info.defined, live{in.Dst.N, i, v.last})
		}
		if in.Op.Is(ssa.Calls) {
			nextCall = i
		}
		for v := range uses(in, &state) {
			if a.set.add(v, 0) {
				a.values[v].next, a.values[v].last = never, i
			}
		}
		for j, arg := range in.Args {
			if arg.Kind == mir.Virtual {
				a.after[i][j] = upcoming(&a.values[arg.N])
			}
		}
		a.useAt(i, in.Args[:])
		if in.Site != nil {
			a.useAt(i, in.Site.Args)
		}
	}
	slices.Reverse(info.defined)
	for i := range info.liveIn {
		l := &info.liveIn[i]
		l.last, a.values[l.value].next = a.values[l.value].last, l.distance
	}
}

func (a *Allocator) useAt(position int32, operands []mir.Operand) {
	for _, o := range operands {
		if o.Kind == mir.Virtual {
			a.values[o.N].next = position
		}
	}
}

func (a *Allocator) instruction(in *mir.Inst) {
	destroyed, result := mir.RegSet(0), mir.NoReg
	if in.Op == ssa.Result {
		result = mir.Reg(in.Offset)
	} else if constrain := a.f.Target.Constrain; constrain != nil {
		destroyed, result = constrain(in)
	}
	a.vacate(destroyed)
	original := in.Args
	a.placeArguments(in)
	for j, arg := range original {
		if arg.Kind == mir.Virtual {
			a.values[arg.N].next = a.after[a.position][j]
		}
	}
	if in.Site != nil {
		a.recordExit(in.Site)
	}
	a.releaseDead(a.position)
	a.release(destroyed)
	a.cached &^= destroyed
	if in.Dst.Kind == mir.Virtual {
		v := in.Dst.N
		if result == mir.NoReg {
			result = a.chooseResult(in)
		}
		in.Dst = mir.Register(result, in.Dst.Type)
		if a.values[v].last > a.position {
			a.values[v].next = a.firstUse[a.position]
			a.settle(v, result, false)
		}
		a.cached &^= result.Set()
	}
	if in.Op != ssa.Result {
		a.out = append(a.out, *in)
	}
}

// vacate finds other homes for the values that must outlive the destruction of
// their registers. One that has to go to its slot stays readable until then.
func (a *Allocator) vacate(destroyed mir.RegSet) {
	for r := range (destroyed & a.used).All {
		v := a.holder[r]
		if a.values[v].last <= a.position {
			continue
		}
		t := a.f.Types[v]
		others := a.file(t) &^ destroyed
		if others&^a.used == 0 && a.values[a.holder[a.victim(others)]].next <= a.values[v].next {
			a.save(r)
			continue
		}
		to, saved := a.take(others, mir.NoReg), a.saved.Has(r)
		a.move(mir.Register(to, t), mir.Register(r, t))
		a.release(r.Set())
		a.assign(v, to, saved)
	}
}

func (a *Allocator) placeArguments(in *mir.Inst) {
	inMemory := !a.f.Target.TwoAddress || in.Args[0].Kind == mir.InMemory || in.Args[1].Kind == mir.InMemory
	for _, arg := range in.Args {
		if arg.Kind == mir.Virtual {
			a.locked |= a.values[arg.N].reg.Set()
		}
	}
	for j := range in.Args {
		arg := &in.Args[j]
		if arg.Kind != mir.Virtual && arg.Kind != mir.Constant {
			continue
		}
		mayBeConstant, mayBeMemory := in.Flexible(j)
		switch {
		case arg.Kind == mir.Constant && mayBeConstant:
		case arg.Kind == mir.Constant:
			*arg = mir.Register(a.loadConstant(*arg), arg.Type)
		case a.values[arg.N].reg != mir.NoReg:
			*arg = a.place(*arg)
		case mayBeMemory && !inMemory && !a.worthLoading(*arg, j):
			*arg, inMemory = a.slotOf(arg.N), true
		default:
			r := a.take(a.file(arg.Type)&^a.locked, a.preferred(arg.N))
			a.move(mir.Register(r, arg.Type), a.slotOf(arg.N))
			a.settle(arg.N, r, true)
			*arg = mir.Register(r, arg.Type)
		}
		a.locked |= arg.Reg().Set()
	}
}

// worthLoading reports whether argument j is needed again soon, and can have a
// register for nothing.
func (a *Allocator) worthLoading(arg mir.Operand, j int) bool {
	return a.after[a.position][j] < far && a.file(arg.Type)&^a.used&^a.locked != 0
}

func (a *Allocator) loadConstant(c mir.Operand) mir.Reg {
	for r := range a.cached.All {
		if a.constant[r] == c.N {
			return r
		}
	}
	r := a.take(a.file(c.Type)&^a.locked, mir.NoReg)
	a.move(mir.Register(r, c.Type), c)
	a.cached |= r.Set()
	a.constant[r] = c.N
	a.block.UsesFloats = a.block.UsesFloats || r.IsFloat()
	return r
}

func (a *Allocator) chooseResult(in *mir.Inst) mir.Reg {
	file := a.file(in.Dst.Type)
	free, r := file&^a.used, a.preferred(in.Dst.N)
	first, second := in.Args[0].Reg(), in.Args[1].Reg()
	if in.Op == ssa.Select {
		first, second = in.Args[3].Reg(), in.Args[2].Reg()
	}
	swaps := in.Op.Is(ssa.Commutative) || in.Op == ssa.Select
	switch {
	case free.Has(r) && (in.Site == nil || !in.Site.Reads(r) || !free.Has(first)):
	case free.Has(first):
		r = first
	case free.Has(second) && swaps:
		r = second
	case free&^second.Set() != 0:
		r = a.take(free&^second.Set(), mir.NoReg)
	default:
		r = a.take(file, mir.NoReg)
	}
	if r == second && in.Op.Is(ssa.Commutative) {
		in.Args[0], in.Args[1] = in.Args[1], in.Args[0]
	}
	return r
}

// recordExit notes where a state's values are. An exit just like the previous one
// shares its number.
func (a *Allocator) recordExit(site *mir.Site) {
	a.places = a.places[:0]
	for _, o := range site.Values {
		a.places = append(a.places, a.place(o))
	}
	exits := a.f.Exits
	if n := len(exits); n > 0 && exits[n-1].State == site.State && slices.Equal(exits[n-1].Places, a.places) {
		site.Exit, site.Places = int32(n-1), exits[n-1].Places
		return
	}
	site.Exit, site.Places = int32(len(exits)), a.f.NewOperands(len(a.places))
	copy(site.Places, a.places)
	a.f.Exits = append(exits, site)
}

// transfer handles an instruction that takes its arguments in fixed registers and
// that no register survives.
func (a *Allocator) transfer(in *mir.Inst) {
	site := in.Site
	var keep mir.RegSet
	for r := range a.used.All {
		if a.values[a.holder[r]].last > a.position {
			keep |= r.Set()
		}
	}
	site.Places = a.f.NewOperands(len(site.Values))
	for i, o := range site.Values {
		if o.Kind == mir.Virtual {
			keep |= a.values[o.N].reg.Set()
			o = a.slotOf(o.N)
		}
		site.Places[i] = o
	}
	// The pointers go together, to share a test of the write barrier.
	for _, pointers := range [...]bool{false, true} {
		for r := range keep.All {
			if (a.f.Types[a.holder[r]] == ssa.Ptr) == pointers {
				a.save(r)
			}
		}
	}
	for arg, r := range a.f.ArgumentRegs(site) {
		a.mover.add(mir.Register(r, arg.Type), a.place(arg))
	}
	a.out = append(a.mover.flush(a.out, a.f.Target), *in)
	a.release(a.used)
	a.cached = 0
}

package regalloc

import (
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

// resolveEdges adds the moves that turn the registers and slots at the end of each
// block into what its successors start with. Moves on an edge from a branch get a
// block of their own.
func (a *Allocator) resolveEdges() {
	before := map[*mir.Block][]*mir.Block{} // edges that wait for their target's turn
	a.order = append(a.order[:0], a.f.Blocks...)
	a.f.Blocks = a.f.Blocks[:0]
	for i, b := range a.order {
		a.f.Blocks = append(append(a.f.Blocks, before[b]...), b)
		a.blocks[b.ID].done = false
		for side, to := range b.Succs {
			if len(to.Preds) == 1 {
				continue
			}
			floats := a.edgeMoves(b, side)
			if len(a.out) == 0 {
				continue
			}
			host := b
			if len(b.Succs) > 1 {
				host = a.f.SplitEdge(b, side)
				if backward := !a.blocks[to.ID].done; backward || a.order[i+1] == to {
					a.f.Blocks = append(a.f.Blocks, host)
				} else {
					before[to] = append(before[to], host)
				}
			}
			body := host.Insts[:max(0, len(host.Insts)-1)]
			host.Insts = a.f.NewInsts(len(body) + len(a.out) + 1)
			copy(host.Insts[copy(host.Insts, body):], a.out)
			host.Terminator().Op = ssa.Jump
			host.UsesFloats = host.UsesFloats || floats
		}
	}
	for _, b := range a.order {
		b.Phis = nil
	}
}

// edgeMoves leaves an edge's moves in a.out, and reports whether float registers
// are live on it.
func (a *Allocator) edgeMoves(from *mir.Block, side int) (floats bool) {
	to, index := from.Succs[side], from.PredIndex[side]
	target := &a.blocks[to.ID]
	a.block = from
	a.restore(a.blocks[from.ID].exit)
	floats = a.used&mir.FloatRegs != 0
	locate := func(o mir.Operand) mir.Operand {
		if o = a.place(o); o.Kind == mir.InSlot {
			return a.finalSlot(o.N)
		}
		return o
	}

	a.set.clear() // the values whose slots need not be up to date
	for _, h := range target.entry {
		if !h.saved {
			a.set.add(h.value, 0)
		}
	}
	for _, l := range target.liveIn {
		if a.set.find(l.value) != nil {
			continue
		}
		slot, source := a.finalSlot(l.value), a.incoming(l.value, to, index)
		if source.Kind == mir.Virtual && a.saved.Has(a.values[source.N].reg) && a.finalSlot(source.N) == slot {
			continue
		}
		a.mover.add(slot, locate(source))
	}
	for _, h := range target.entry {
		source := a.incoming(h.value, to, index)
		a.mover.add(mir.Register(h.reg, source.Type), locate(source))
		floats = floats || h.reg.IsFloat()
	}
	a.out = a.mover.flush(a.out[:0], a.f.Target)
	return floats
}

// mover orders moves that are meant to happen at once.
type mover struct {
	moves  []move
	places []placeUse
}

type move struct {
	to, from mir.Operand
	done     bool
}

type placeUse struct {
	readers int32
	writer  int32 // the move's index, from 1
}

func (m *mover) reset() {
	clear(m.places)
	m.moves = m.moves[:0]
}

// use returns the record of a register or slot. All other places share one, which
// no move writes.
func (m *mover) use(o mir.Operand) *placeUse {
	i := mir.NumRegs
	switch o.Kind {
	case mir.InRegister:
		i = int(o.N)
	case mir.InSlot:
		i += 1 + int(o.SlotOffset()/8)
	}
	if i >= len(m.places) {
		m.places = append(m.places, make([]placeUse, i+1)...)
	}
	return &m.places[i]
}

func (m *mover) add(to, from mir.Operand) {
	if !to.SamePlace(from) {
		m.moves = append(m.moves, move{to: to, from: from})
		m.use(to).writer = int32(len(m.moves))
		m.use(from).readers++
	}
}

// flush appends the moves to out. Each waits until its destination has been read.
func (m *mover) flush(out []mir.Inst, t *mir.Target) []mir.Inst {
	for i := range m.moves {
		out = m.drain(out, &m.moves[i])
	}
	// Only cycles are left.
	for i := range m.moves {
		first := &m.moves[i]
		if first.done {
			continue
		}
		last, inRegisters := first, first.to.Kind == mir.InRegister
		for !last.from.SamePlace(first.to) {
			last = &m.moves[m.use(last.from).writer-1]
			inRegisters = inRegisters && last.to.Kind == mir.InRegister
		}
		// A move to or from a slot may need the scratch registers itself.
		temp := mir.Operand{Kind: mir.InTemp, Type: last.from.Type}
		if inRegisters && temp.Type == ssa.Float {
			temp = mir.Register(t.FloatScratch, temp.Type)
		} else if inRegisters {
			temp = mir.Register(t.Scratch, temp.Type)
		}
		out = append(out, mir.Inst{Op: mir.Move, Dst: temp, Args: [4]mir.Operand{last.from}})
		m.use(last.from).readers--
		m.use(temp).readers++
		last.from = temp
		out = m.drain(out, first)
	}
	m.moves = m.moves[:0]
	return out
}

// drain emits next if it is ready, and then the chain of moves that waited for it.
func (m *mover) drain(out []mir.Inst, next *move) []mir.Inst {
	for !next.done && m.use(next.to).readers == 0 {
		out = append(out, mir.Inst{Op: mir.Move, Dst: next.to, Args: [4]mir.Operand{next.from}})
		next.done, m.use(next.to).writer = true, 0
		source := m.use(next.from)
		if source.readers--; source.writer != 0 {
			next = &m.moves[source.writer-1]
		}
	}
	return out
}

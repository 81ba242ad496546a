package ir

import (
	"math/bits"
	"slices"
)

// Registers is a set of register numbers.
type Registers []uint64

// NewRegisters returns an empty set for the numbers below n.
func NewRegisters(n int) Registers { return make(Registers, (n+63)/64) }

// Has reports whether the set holds a register.
func (s Registers) Has(r int) bool { return s[r/64]>>(r%64)&1 != 0 }

// Add adds a register.
func (s Registers) Add(r int) { s[r/64] |= 1 << (r % 64) }

// Remove removes a register.
func (s Registers) Remove(r int) { s[r/64] &^= 1 << (r % 64) }

func (s Registers) addAll(other Registers) {
	for i, word := range other {
		s[i] |= word
	}
}

// All visits the registers in order.
func (s Registers) All(visit func(int) bool) {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			if !visit(i*64 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// Liveness tells which registers the code may still read, its exception handlers included. A dead
// variable can be seen all the same, through the frame.
type Liveness struct {
	program *Program
	words   int
	before  []uint64
}

// Liveness returns the program's liveness, which it computes once.
func (p *Program) Liveness() *Liveness {
	if p.liveness != nil {
		return p.liveness
	}
	live := NewRegisters(p.Registers)
	l := &Liveness{program: p, words: len(live), before: make([]uint64, len(live)*len(p.Instrs))}
	for changed := true; changed; {
		changed = false
		for pc := len(p.Instrs) - 1; pc >= 0; pc-- {
			in := &p.Instrs[pc]
			l.during(in, live)
			for o := range in.Uses {
				live.Add(o.Number())
			}
			if before := l.Before(in); !slices.Equal(before, live) {
				copy(before, live)
				changed = true
			}
		}
	}
	p.liveness = l
	return l
}

// Before returns the registers live on entry to an instruction. The set must not be changed.
func (l *Liveness) Before(in *Instr) Registers {
	return l.before[int(in.PC)*l.words:][:l.words]
}

// During returns the registers that must survive an instruction once it has read its operands.
func (l *Liveness) During(in *Instr) Registers {
	live := make(Registers, l.words)
	l.during(in, live)
	return live
}

func (l *Liveness) during(in *Instr, live Registers) {
	clear(live)
	if h := l.program.HandlerOf(in); h != nil && in.Op != Move && in.Op != Jump && in.Op != Return {
		copy(live, l.Before(h.Target))
		live.Remove(h.Exception.Number())
		live.Remove(h.Origin.Number())
	}
	if in.Target != nil {
		had := live.Has(in.Dst.Number())
		if live.addAll(l.Before(in.Target)); in.Op == Send && !had {
			live.Remove(in.Dst.Number())
		}
	}
	if !in.Op.Has(Ends) {
		var room [4]uint64
		after := append(Registers(room[:0]), l.Before(in.Next())...)
		for o := range in.Defs {
			after.Remove(o.Number())
		}
		live.addAll(after)
	}
}

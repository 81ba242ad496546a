package ir

import "slices"

// Nil stands in registers for unbound variables and for the receivers of plain calls. Neither tier
// tests for it anywhere else, so code that could use one as an object is refused.

// takesNil reports whether an op's nth operand, counting A as 0, may be Nil.
func (op Op) takesNil(n int) bool {
	switch op {
	case Move, CheckBound, MakeCell:
		return true
	case Call, Yield, Fuse:
		return n == 1
	case CallSpread:
		return n == 2
	}
	return false
}

func (tr *translator) refuseNil(operands ...Operand) {
	if slices.Contains(operands, NoOperand) {
		reject("NULL is used as a value at offset %d", tr.offset)
	}
}

// nilFlow finds the registers that may hold Nil, or nothing at all.
type nilFlow struct {
	maybe  Registers // at the instruction in hand
	joins  []int32   // by PC: one more than the index in sets of what jumps bring there
	sets   []uint64
	repeat bool // a backward jump has brought something new
}

// checkBound rejects a program in which an instruction may find Nil where it needs an object.
func (p *Program) checkBound() {
	fl := nilFlow{maybe: NewRegisters(p.Registers), joins: make([]int32, len(p.Instrs)), repeat: true}
	for fl.repeat {
		fl.repeat = false
		clear(fl.maybe)
		for r := p.Code.ParamCount(); r < p.Registers; r++ {
			fl.maybe.Add(r)
		}
		for pc := range p.Instrs {
			in := &p.Instrs[pc]
			if fl.joins[pc] > 0 {
				fl.maybe.addAll(fl.setAt(in.PC))
			}
			if h := p.HandlerOf(in); h != nil && in.Op != Move && in.Op != Jump && in.Op != Return && in.Op != MakeCell {
				fl.jump(in, h.Target, h.Exception, h.Origin)
			}
			fl.step(in)
		}
	}
}

func (fl *nilFlow) setAt(pc int32) Registers {
	if fl.joins[pc] == 0 {
		fl.joins[pc] = int32(len(fl.sets)) + 1
		fl.sets = append(fl.sets, make([]uint64, len(fl.maybe))...)
	}
	return fl.sets[fl.joins[pc]-1:][:len(fl.maybe)]
}

// jump passes the present state to a target, on the way to which two registers may be given objects.
func (fl *nilFlow) jump(from, to *Instr, first, second Operand) {
	set := fl.setAt(to.PC)
	for i, word := range fl.maybe {
		for _, o := range [...]Operand{first, second} {
			if o.IsRegister() && o.Number()/64 == i {
				word &^= 1 << (o.Number() % 64)
			}
		}
		fl.repeat = fl.repeat || to.PC <= from.PC && word&^set[i] != 0
		set[i] |= word
	}
}

func (fl *nilFlow) mayBeNil(o Operand) bool { return o.IsRegister() && fl.maybe.Has(o.Number()) }

func (fl *nilFlow) step(in *Instr) {
	misused := in.Op.Has(Variadic) && slices.ContainsFunc(in.List, fl.mayBeNil)
	for n, o := range [...]Operand{in.A, in.B, in.C} {
		misused = misused || fl.mayBeNil(o) && !in.Op.takesNil(n)
	}
	if misused {
		reject("an unbound variable or NULL may be used at offset %d", in.Offset)
	}
	if in.Target != nil && in.Op == Send {
		fl.jump(in, in.Target, in.Dst, NoOperand)
	} else if in.Target != nil {
		fl.jump(in, in.Target, NoOperand, NoOperand)
	}
	movesNil := in.Op == Move && (in.A == NoOperand || fl.mayBeNil(in.A))
	for o := range in.Defs {
		fl.maybe.Remove(o.Number())
	}
	switch {
	case movesNil:
		fl.maybe.Add(in.Dst.Number())
	case in.Op == LoadMethod || in.Op == LoadSuperMethod:
		fl.maybe.Add(in.List[1].Number())
	case in.Op == CheckBound:
		fl.maybe.Remove(in.A.Number())
	case in.Op.Has(Ends):
		clear(fl.maybe)
	}
}

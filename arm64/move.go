package arm64

import (
	"math/bits"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

var accesses = [...]obj.As{
	ssa.I64: arm64.AMOVD, ssa.Pointer: arm64.AMOVD, ssa.F64: arm64.AFMOVD,
	ssa.U8: arm64.AMOVBU, ssa.U16: arm64.AMOVHU, ssa.U32: arm64.AMOVWU,
	ssa.I8: arm64.AMOVB, ssa.I16: arm64.AMOVH, ssa.I32: arm64.AMOVW,
}

// constant loads a register of either file, with one instruction or from the pool.
func (m machine) constant(to mir.Reg, word uint64) {
	switch {
	case to.IsFloat() && word == 0:
		m.op(arm64.AFMOVD, reg(zero), reg(to))
	case to.IsFloat():
		m.Refer(&literal, opLDRLiteral|floatAccess|uint32(to.Number()), m.Pooled(word))
	case word == 0:
		m.copy(to, zero)
	case isHalfword(word) || isHalfword(^word):
		m.op(arm64.AMOVD, emit.Imm(int64(word)), reg(to))
	default:
		m.Refer(&literal, opLDRLiteral|uint32(to), m.Pooled(word))
	}
}

// isHalfword reports whether only one aligned quarter of the word has bits set.
func isHalfword(word uint64) bool { return word>>(bits.TrailingZeros64(word)&48) < 1<<16 }

// isArithmetic reports whether n can be the immediate of an addition.
func isArithmetic(n int64) bool { return n >= 0 && (n < 1<<12 || n < 1<<24 && n&0xfff == 0) }

// isLogical reports whether the word is one run of ones, perhaps rotated. These
// are the immediates of logical instructions that do not repeat.
func isLogical(word uint64) bool { return bits.OnesCount64(word^bits.RotateLeft64(word, 1)) == 2 }

func (m machine) copy(to, from mir.Reg) {
	switch {
	case to == from:
	case to.IsFloat() || from.IsFloat():
		m.op(arm64.AFMOVD, reg(from), reg(to))
	default:
		m.op(arm64.AMOVD, reg(from), reg(to))
	}
}

// addConstant computes x+n. It may use the far scratch register.
func (m machine) addConstant(to, x mir.Reg, n int64) {
	switch {
	case n == 0:
		m.copy(to, x)
	case isArithmetic(n):
		m.op3(arm64.AADD, emit.Imm(n), x, reg(to))
	case isArithmetic(-n):
		m.op3(arm64.ASUB, emit.Imm(-n), x, reg(to))
	default:
		m.constant(farScratch, uint64(n))
		m.op3(arm64.AADD, reg(farScratch), x, reg(to))
	}
}

// location is an address that may not fit in one instruction.
type location struct {
	base, index mir.Reg
	shift       int
	offset      int64
}

func at(base mir.Reg, offset int64) location {
	return location{base: base, index: mir.NoReg, offset: offset}
}

// address returns the location that a Load or a Store names.
func (m machine) address(in *mir.Inst) location {
	l, index := at(in.Args[mir.Base].Reg(), int64(in.Offset)), in.Args[mir.Index]
	if index.Kind == mir.Constant {
		l.offset += int64(m.Func.Bits(index)) * int64(in.Scale)
	} else {
		l.index, l.shift = index.Reg(), bits.TrailingZeros8(in.Scale)
	}
	return l
}

// home returns the location of an operand that is in a slot or the temporary word.
func home(o mir.Operand) location {
	if o.Kind == mir.InTemp {
		return at(context, native.TempOffset)
	}
	return at(frame, o.SlotOffset())
}

// memory returns the operand for an access, after computing what it cannot encode
// into the address scratch register.
func (m machine) memory(l location, w ssa.Width) emit.Arg {
	size := int64(w.Size())
	if l.index != mir.NoReg {
		if l.offset == 0 && w != ssa.F64 && (l.shift == 0 || 1<<l.shift == size) {
			a := emit.Mem(number(l.base), 0)
			if a.Index = number(l.index); l.shift != 0 {
				a.Index = arm64.REG_LSL + int16(l.index) + int16(l.shift)<<5
			}
			return a
		}
		m.op3(arm64.AADD, shifted(l.index, l.shift), l.base, reg(addressScratch))
		l.base = addressScratch
	}
	if l.offset >= -256 && l.offset < 256 || l.offset > 0 && l.offset%size == 0 && l.offset/size < 1<<12 {
		return emit.Mem(number(l.base), l.offset)
	}
	m.addConstant(addressScratch, l.base, l.offset)
	return emit.Mem(number(addressScratch), 0)
}

func (m machine) load(w ssa.Width, from location, to mir.Reg) {
	m.op(accesses[w], m.memory(from, w), reg(to))
}

// fetch puts any operand in a register.
func (m machine) fetch(to mir.Reg, from mir.Operand) {
	switch {
	case from.Kind == mir.InRegister:
		m.copy(to, from.Reg())
	case from.Kind == mir.Constant:
		m.constant(to, m.Func.Bits(from))
	case to.IsFloat():
		m.load(ssa.F64, home(from), to)
	default:
		m.load(ssa.I64, home(from), to)
	}
}

// inRegister returns a register that has the operand: its own, or else spare.
func (m machine) inRegister(o mir.Operand, spare mir.Reg) mir.Reg {
	if o.Kind == mir.InRegister {
		return o.Reg()
	}
	if o.Kind == mir.Constant && !spare.IsFloat() && m.Func.Bits(o) == 0 {
		return zero
	}
	m.fetch(spare, o)
	return spare
}

func (m machine) store(w ssa.Width, to location, from mir.Operand) {
	r := m.inRegister(from, scratch)
	if w == ssa.F64 && !r.IsFloat() {
		w = ssa.I64
	} else if w == ssa.U8 {
		w = ssa.I8 // the same store, which the assembler also takes with an index
	}
	m.op(accesses[w], reg(r), m.memory(to, w))
}

func (m machine) move(in *mir.Inst) {
	if in.Dst.Kind == mir.InRegister {
		m.fetch(in.Dst.Reg(), in.Args[0])
	} else {
		m.store(in.Dst.Type.Width(), home(in.Dst), in.Args[0])
	}
}

func (m machine) StoreWithBarrier(in *mir.Inst, keepFloats bool) {
	if in.Op == mir.Move {
		m.storeWithBarrier(home(in.Dst), in.Args[0], keepFloats)
	} else {
		m.storeWithBarrier(m.address(in), in.Args[0], keepFloats)
	}
}

func (m machine) storeWithBarrier(to location, from mir.Operand, keepFloats bool) {
	m.fetch(scratch, from)
	if to.index != mir.NoReg {
		m.op3(arm64.AADD, shifted(to.index, to.shift), to.base, reg(addressScratch))
		to.base = addressScratch
	}
	m.addConstant(addressScratch, to.base, to.offset)
	m.constant(farScratch, uint64(native.StorePointerRoutine(keepFloats)))
	m.op(obj.ACALL, emit.Arg{}, emit.Mem(number(farScratch), 0))
	m.copy(link, linkCopy)
}

package amd64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

var accesses = [...]struct{ load, store obj.As }{
	ssa.I64: {x86.AMOVQ, x86.AMOVQ}, ssa.Pointer: {x86.AMOVQ, x86.AMOVQ}, ssa.F64: {x86.AMOVSD, x86.AMOVSD},
	ssa.U8: {x86.AMOVBLZX, x86.AMOVB}, ssa.U16: {x86.AMOVWLZX, x86.AMOVW}, ssa.U32: {x86.AMOVL, x86.AMOVL},
	ssa.I8: {x86.AMOVBQSX, x86.AMOVB}, ssa.I16: {x86.AMOVWQSX, x86.AMOVW}, ssa.I32: {x86.AMOVLQSX, x86.AMOVL},
}

// constant loads an integer. It may change the flags.
func (m machine) constant(to mir.Reg, bits uint64) {
	switch {
	case bits == 0:
		m.op(x86.AXORL, reg(to), reg(to))
	case bits < 1<<32:
		m.op(x86.AMOVL, emit.Imm(int64(int32(bits))), reg(to))
	default:
		m.op(x86.AMOVQ, emit.Imm(int64(bits)), reg(to))
	}
}

// fetch puts any operand in a register of its own file. Only a constant may change
// the flags.
func (m machine) fetch(to mir.Reg, in *mir.Inst, from mir.Operand) {
	switch {
	case from.Reg() == to:
	case !to.IsFloat() && from.Kind == mir.Constant:
		m.constant(to, m.Func.Bits(from))
	case !to.IsFloat():
		m.op(x86.AMOVQ, m.operand(in, from), reg(to))
	case from.Kind == mir.InRegister:
		m.op(x86.AMOVAPS, reg(from.Reg()), reg(to))
	case from.Kind == mir.Constant && m.Func.Bits(from) == 0:
		m.op(x86.AXORPS, reg(to), reg(to))
	default:
		m.op(x86.AMOVSD, m.operand(in, from), reg(to))
	}
}

func (m machine) copy(to, from mir.Reg) { m.fetch(to, nil, mir.Register(from, ssa.Void)) }

// store writes any operand but a folded load to memory.
func (m machine) store(w ssa.Width, to emit.Arg, from mir.Operand) {
	if from.Kind == mir.InRegister {
		m.op(accesses[w].store, reg(from.Reg()), to)
		return
	}
	if w == ssa.F64 {
		w = ssa.I64
	}
	if from.Kind == mir.Constant {
		spare := 64 - 8*w.Size()
		if n := int64(m.Func.Bits(from)) << spare >> spare; fits32(n) {
			m.op(accesses[w].store, emit.Imm(n), to)
			return
		}
	}
	m.fetch(scratch, nil, from)
	m.op(accesses[w].store, reg(scratch), to)
}

func (m machine) move(in *mir.Inst) {
	if in.Dst.Kind == mir.InRegister {
		m.fetch(in.Dst.Reg(), in, in.Args[0])
	} else {
		m.store(in.Dst.Type.Width(), m.operand(in, in.Dst), in.Args[0])
	}
}

func (m machine) StoreWithBarrier(in *mir.Inst, keepFloats bool) {
	if in.Op == mir.Move {
		m.storeWithBarrier(m.operand(in, in.Dst), in.Args[0], keepFloats)
	} else {
		m.storeWithBarrier(m.address(in), in.Args[0], keepFloats)
	}
}

func (m machine) storeWithBarrier(to emit.Arg, from mir.Operand, keepFloats bool) {
	m.store(ssa.Pointer, mem(context, native.OperandOffset), from)
	m.op(x86.ALEAQ, to, reg(scratch))
	m.op(obj.ACALL, emit.Arg{}, at(m.Pooled(uint64(native.StorePointerRoutine(keepFloats)))))
}

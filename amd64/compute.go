package amd64

import (
	"fmt"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

// rule says how to write an op: by which method, with which instruction.
type rule struct {
	write func(machine, *mir.Inst, obj.As)
	as    obj.As
}

var rules = [ssa.NumOps]rule{
	mir.Move: {write: func(m machine, in *mir.Inst, _ obj.As) { m.move(in) }},
	ssa.Load: {write: func(m machine, in *mir.Inst, _ obj.As) {
		m.op(accesses[in.Width].load, m.address(in), reg(in.Dst.Reg()))
	}},
	ssa.Store: {write: func(m machine, in *mir.Inst, _ obj.As) { m.store(in.Width, m.address(in), in.Args[0]) }},

	ssa.Add:       {machine.add, x86.AADDQ},
	ssa.AddPtr:    {machine.add, x86.AADDQ},
	ssa.Sub:       {machine.add, x86.ASUBQ},
	ssa.Mul:       {machine.multiply, x86.AIMULQ},
	ssa.MulHi:     {machine.multiplyHigh, x86.AIMULQ},
	ssa.MulHiU:    {machine.multiplyHigh, x86.AMULQ},
	ssa.Div:       {machine.divide, x86.AIDIVQ},
	ssa.Rem:       {machine.divide, x86.AIDIVQ},
	ssa.DivU:      {machine.divide, x86.ADIVQ},
	ssa.RemU:      {machine.divide, x86.ADIVQ},
	ssa.And:       {machine.and, x86.AANDQ},
	ssa.Or:        {machine.binary, x86.AORQ},
	ssa.Xor:       {machine.binary, x86.AXORQ},
	ssa.Rotl:      {machine.shift, x86.AROLQ},
	ssa.Shl:       {machine.shift, x86.ASHLQ},
	ssa.Shr:       {machine.shift, x86.ASHRQ},
	ssa.Sar:       {machine.shift, x86.ASARQ},
	ssa.Neg:       {machine.inPlace, x86.ANEGQ},
	ssa.Not:       {machine.inPlace, x86.ANOTQ},
	ssa.BitLength: {machine.bitLength, x86.ABSRQ},

	ssa.FAdd:      {machine.binary, x86.AADDSD},
	ssa.FSub:      {machine.binary, x86.ASUBSD},
	ssa.FMul:      {machine.binary, x86.AMULSD},
	ssa.FDiv:      {machine.binary, x86.ADIVSD},
	ssa.FNeg:      {machine.signBit, x86.AXORPS},
	ssa.FAbs:      {machine.signBit, x86.AANDPS},
	ssa.Sqrt:      {machine.floatUnary, x86.ASQRTSD},
	ssa.Floor:     {machine.floatUnary, x86.AROUNDSD},
	ssa.Ceil:      {machine.floatUnary, x86.AROUNDSD},
	ssa.Trunc:     {machine.floatUnary, x86.AROUNDSD},
	ssa.RoundEven: {machine.floatUnary, x86.AROUNDSD},

	ssa.IntToFloat:    {machine.convert, x86.ACVTSQ2SD},
	ssa.FloatToInt:    {machine.convert, x86.ACVTTSD2SQ},
	ssa.FloatBits:     {machine.convert, x86.AMOVQ},
	ssa.FloatFromBits: {machine.convert, x86.AMOVQ},
	ssa.PtrToInt:      {machine.convert, x86.AMOVQ},
	ssa.IntToPtr:      {machine.convert, x86.AMOVQ},

	ssa.AddChecked: {machine.binary, x86.AADDQ},
	ssa.SubChecked: {machine.binary, x86.ASUBQ},
	ssa.MulChecked: {machine.multiply, x86.AIMULQ},

	ssa.Compare: {write: machine.compare},
	ssa.Select:  {write: machine.choose},
}

func (m machine) Compute(in *mir.Inst) {
	r := &rules[in.Op]
	if r.write == nil {
		panic(fmt.Sprintf("amd64 has no rule for %v", in.Op))
	}
	r.write(m, in, r.as)
}

// secondReads reports whether the second operand is in r, or is addressed by it.
func secondReads(in *mir.Inst, r mir.Reg) bool {
	return in.Args[1].Reg() == r || in.Args[mir.Base].Reg() == r || in.Args[mir.Index].Reg() == r
}

func scratchLike(r mir.Reg) mir.Reg {
	if r.IsFloat() {
		return floatScratch
	}
	return scratch
}

// binary writes a two-address instruction. It leaves that instruction's flags.
func (m machine) binary(in *mir.Inst, as obj.As) {
	dst := in.Dst.Reg()
	work := dst
	if dst != in.Args[0].Reg() && secondReads(in, dst) {
		work = scratchLike(dst)
	}
	m.copy(work, in.Args[0].Reg())
	m.op(as, m.operand(in, in.Args[1]), reg(work))
	m.copy(dst, work)
}

// immediate returns the second operand, if it is a constant that fits in 32 bits.
func (m machine) immediate(in *mir.Inst) (int64, bool) {
	if in.Args[1].Kind != mir.Constant {
		return 0, false
	}
	n := int64(m.Func.Bits(in.Args[1]))
	return n, fits32(n)
}

func (m machine) add(in *mir.Inst, as obj.As) {
	dst, x, y := in.Dst.Reg(), in.Args[0].Reg(), in.Args[1].Reg()
	n, isImmediate := m.immediate(in)
	if as == x86.ASUBQ {
		n = -n
	}
	switch {
	case dst != x && isImmediate && fits32(n):
		m.op(x86.ALEAQ, mem(x, n), reg(dst))
	case dst != x && y != mir.NoReg && as == x86.AADDQ:
		m.op(x86.ALEAQ, indexed(x, y, 1), reg(dst))
	default:
		m.binary(in, as)
	}
}

func (m machine) and(in *mir.Inst, as obj.As) {
	if in.Args[1].Kind == mir.Constant {
		for _, w := range [...]ssa.Width{ssa.U8, ssa.U16, ssa.U32} {
			if m.Func.Bits(in.Args[1]) == 1<<(8*w.Size())-1 {
				m.op(accesses[w].load, reg(in.Args[0].Reg()), reg(in.Dst.Reg()))
				return
			}
		}
	}
	m.binary(in, as)
}

func (m machine) multiply(in *mir.Inst, as obj.As) {
	dst, x := in.Dst.Reg(), in.Args[0].Reg()
	switch n, isImmediate := m.immediate(in); {
	case !isImmediate:
		m.binary(in, as)
	case in.Op == ssa.Mul && (n == 3 || n == 5 || n == 9):
		m.op(x86.ALEAQ, indexed(x, x, int16(n-1)), reg(dst))
	case n == 2:
		m.copy(dst, x)
		m.op(x86.AADDQ, reg(dst), reg(dst))
	default:
		m.Encode(emit.Instruction{As: x86.AIMUL3Q, From: emit.Imm(n), Third: reg(x), To: reg(dst)})
	}
}

// toAccumulator puts the first operand in RAX, and returns the register, neither
// RAX nor RDX, that then has the second.
func (m machine) toAccumulator(in *mir.Inst) mir.Reg {
	y := in.Args[1].Reg()
	if y == mir.NoReg || y == rax || y == rdx {
		y = scratch
	}
	m.fetch(y, in, in.Args[1])
	m.copy(rax, in.Args[0].Reg())
	return y
}

func (m machine) multiplyHigh(in *mir.Inst, as obj.As) {
	m.op(as, reg(m.toAccumulator(in)), emit.Arg{})
}

// divide uses 32-bit division if it can, which on many processors is several times
// as fast.
func (m machine) divide(in *mir.Inst, as obj.As) {
	y, wide, done := m.toAccumulator(in), m.NewLabel(), m.NewLabel()
	m.copy(rdx, rax)
	m.op(x86.AORQ, reg(y), reg(rdx))
	m.op(x86.ASHRQ, emit.Imm(32), reg(rdx))
	m.jumpIf(notEqual, wide)
	m.op(x86.ADIVL, reg(y), emit.Arg{})
	m.Jump(done)
	m.Bind(wide)
	if as == x86.AIDIVQ {
		m.op(x86.ACQO, emit.Arg{}, emit.Arg{})
	} else {
		m.constant(rdx, 0)
	}
	m.op(as, reg(y), emit.Arg{})
	m.Bind(done)
}

func (m machine) shift(in *mir.Inst, as obj.As) {
	dst, x := in.Dst.Reg(), in.Args[0].Reg()
	if in.Args[1].Kind == mir.Constant {
		m.copy(dst, x)
		m.op(as, emit.Imm(int64(m.Func.Bits(in.Args[1])&63)), reg(dst))
		return
	}
	work := dst
	if dst == rcx || secondReads(in, dst) {
		work = scratch
	}
	m.copy(work, x)
	m.fetch(rcx, in, in.Args[1])
	m.op(as, reg(rcx), reg(work))
	m.copy(dst, work)
}

func (m machine) inPlace(in *mir.Inst, as obj.As) {
	m.copy(in.Dst.Reg(), in.Args[0].Reg())
	m.op(as, emit.Arg{}, reg(in.Dst.Reg()))
}

func (m machine) bitLength(in *mir.Inst, as obj.As) {
	dst := reg(in.Dst.Reg())
	m.op(x86.AMOVQ, emit.Imm(-1), reg(scratch))
	m.op(as, reg(in.Args[0].Reg()), dst)
	m.op(x86.ACMOVQEQ, reg(scratch), dst)
	m.op(x86.AINCQ, emit.Arg{}, dst)
}

func (m machine) signBit(in *mir.Inst, as obj.As) {
	mask := uint64(1 << 63)
	if in.Op == ssa.FAbs {
		mask--
	}
	m.op(x86.AMOVSD, at(m.Pooled(mask)), reg(floatScratch))
	m.copy(in.Dst.Reg(), in.Args[0].Reg())
	m.op(as, reg(floatScratch), reg(in.Dst.Reg()))
}

// floatUnary works in place, because these instructions wait for their destination.
func (m machine) floatUnary(in *mir.Inst, as obj.As) {
	dst := reg(in.Dst.Reg())
	m.copy(in.Dst.Reg(), in.Args[0].Reg())
	if as != x86.AROUNDSD {
		m.op(as, dst, dst)
		return
	}
	mode := [...]int64{ssa.RoundEven: 0, ssa.Floor: 1, ssa.Ceil: 2, ssa.Trunc: 3}[in.Op]
	m.Encode(emit.Instruction{As: as, From: emit.Imm(mode), Third: dst, To: dst})
}

func (m machine) convert(in *mir.Inst, as obj.As) {
	from, to := reg(in.Args[0].Reg()), reg(in.Dst.Reg())
	if in.Op == ssa.IntToFloat {
		m.op(x86.AXORPS, to, to) // or it would wait for the old value
	}
	if from != to {
		m.op(as, from, to)
	}
}

func (m machine) Checked(in *mir.Inst, overflow emit.Label) {
	dst, work := in.Dst.Reg(), *in
	if in.Site.Reads(dst) {
		// The exit needs the old value: undo the operation there, or work elsewhere.
		if in.Op == ssa.MulChecked || dst != in.Args[0].Reg() || secondReads(in, dst) {
			work.Dst = mir.Register(scratch, ssa.Int)
		} else {
			overflow = m.undo(in, overflow)
		}
	}
	m.Compute(&work)
	end := m.beginBranch() // a jump on overflow is never fused
	m.jumpIf(overflowed, overflow)
	m.Bind(end)
	m.copy(dst, work.Dst.Reg())
}

func (m machine) undo(in *mir.Inst, then emit.Label) emit.Label {
	return m.Later(func() {
		if in.Op == ssa.AddChecked {
			m.binary(in, x86.ASUBQ)
		} else {
			m.binary(in, x86.AADDQ)
		}
		m.Jump(then)
	})
}

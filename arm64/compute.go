package arm64

import (
	"fmt"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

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
	mir.Move:  {write: func(m machine, in *mir.Inst, _ obj.As) { m.move(in) }},
	ssa.Load:  {write: func(m machine, in *mir.Inst, _ obj.As) { m.load(in.Width, m.address(in), in.Dst.Reg()) }},
	ssa.Store: {write: func(m machine, in *mir.Inst, _ obj.As) { m.store(in.Width, m.address(in), in.Args[0]) }},

	ssa.Add:       {machine.add, arm64.AADD},
	ssa.AddPtr:    {machine.add, arm64.AADD},
	ssa.Sub:       {machine.add, arm64.ASUB},
	ssa.Mul:       {machine.binary, arm64.AMUL},
	ssa.MulHi:     {machine.binary, arm64.ASMULH},
	ssa.MulHiU:    {machine.binary, arm64.AUMULH},
	ssa.Div:       {machine.binary, arm64.ASDIV},
	ssa.Rem:       {machine.remainder, arm64.ASDIV},
	ssa.DivU:      {machine.binary, arm64.AUDIV},
	ssa.RemU:      {machine.remainder, arm64.AUDIV},
	ssa.And:       {machine.logical, arm64.AAND},
	ssa.Or:        {machine.logical, arm64.AORR},
	ssa.Xor:       {machine.logical, arm64.AEOR},
	ssa.Rotl:      {machine.rotate, arm64.AROR},
	ssa.Shl:       {machine.shift, arm64.ALSL},
	ssa.Shr:       {machine.shift, arm64.ALSR},
	ssa.Sar:       {machine.shift, arm64.AASR},
	ssa.Neg:       {machine.unary, arm64.ANEG},
	ssa.Not:       {machine.unary, arm64.AMVN},
	ssa.BitLength: {machine.bitLength, arm64.ACLZ},

	ssa.FAdd:      {machine.binary, arm64.AFADDD},
	ssa.FSub:      {machine.binary, arm64.AFSUBD},
	ssa.FMul:      {machine.binary, arm64.AFMULD},
	ssa.FDiv:      {machine.binary, arm64.AFDIVD},
	ssa.FNeg:      {machine.unary, arm64.AFNEGD},
	ssa.FAbs:      {machine.unary, arm64.AFABSD},
	ssa.Sqrt:      {machine.unary, arm64.AFSQRTD},
	ssa.Floor:     {machine.unary, arm64.AFRINTMD},
	ssa.Ceil:      {machine.unary, arm64.AFRINTPD},
	ssa.Trunc:     {machine.unary, arm64.AFRINTZD},
	ssa.RoundEven: {machine.unary, arm64.AFRINTND},

	ssa.IntToFloat:    {machine.unary, arm64.ASCVTFD},
	ssa.FloatToInt:    {machine.unary, arm64.AFCVTZSD},
	ssa.FloatBits:     {write: machine.reinterpret},
	ssa.FloatFromBits: {write: machine.reinterpret},
	ssa.PtrToInt:      {write: machine.reinterpret},
	ssa.IntToPtr:      {write: machine.reinterpret},

	ssa.Compare: {write: machine.compare},
	ssa.Select:  {write: machine.choose},
}

func (m machine) Compute(in *mir.Inst) {
	r := &rules[in.Op]
	if r.write == nil {
		panic(fmt.Sprintf("arm64 has no rule for %v", in.Op))
	}
	r.write(m, in, r.as)
}

// second returns a register that has the second operand.
func (m machine) second(in *mir.Inst) mir.Reg {
	if in.Args[1].Type == ssa.Float {
		return m.inRegister(in.Args[1], floatScratch)
	}
	return m.inRegister(in.Args[1], scratch)
}

// immediate returns the second operand, if it is a constant.
func (m machine) immediate(in *mir.Inst) (int64, bool) {
	if in.Args[1].Kind != mir.Constant {
		return 0, false
	}
	return int64(m.Func.Bits(in.Args[1])), true
}

func (m machine) unary(in *mir.Inst, as obj.As) {
	m.op(as, reg(in.Args[0].Reg()), reg(in.Dst.Reg()))
}

func (m machine) reinterpret(in *mir.Inst, _ obj.As) { m.copy(in.Dst.Reg(), in.Args[0].Reg()) }

func (m machine) binary(in *mir.Inst, as obj.As) {
	m.op3(as, reg(m.second(in)), in.Args[0].Reg(), reg(in.Dst.Reg()))
}

// opposite returns the instruction that does the same with a negated operand.
func opposite(as obj.As) obj.As {
	switch as {
	case arm64.AADD:
		return arm64.ASUB
	case arm64.ASUB:
		return arm64.AADD
	case arm64.AADDS:
		return arm64.ASUBS
	case arm64.ASUBS:
		return arm64.AADDS
	}
	return arm64.ACMN
}

// arithmetic writes an addition, a subtraction or a CMP of the two operands.
func (m machine) arithmetic(in *mir.Inst, as obj.As, to emit.Arg) {
	x := in.Args[0].Reg()
	switch n, constant := m.immediate(in); {
	case constant && n > 0 && isArithmetic(n):
		m.op3(as, emit.Imm(n), x, to)
	case constant && n < 0 && isArithmetic(-n):
		m.op3(opposite(as), emit.Imm(-n), x, to)
	default:
		m.op3(as, reg(m.second(in)), x, to)
	}
}

func (m machine) add(in *mir.Inst, as obj.As) { m.arithmetic(in, as, reg(in.Dst.Reg())) }

func (m machine) logicalOperand(in *mir.Inst) emit.Arg {
	if n, constant := m.immediate(in); constant && isLogical(uint64(n)) {
		return emit.Imm(n)
	}
	return reg(m.second(in))
}

func (m machine) logical(in *mir.Inst, as obj.As) {
	m.op3(as, m.logicalOperand(in), in.Args[0].Reg(), reg(in.Dst.Reg()))
}

func (m machine) shift(in *mir.Inst, as obj.As) {
	switch n, constant := m.immediate(in); {
	case !constant:
		m.binary(in, as)
	case n&63 == 0:
		m.reinterpret(in, as)
	default:
		m.op3(as, emit.Imm(n&63), in.Args[0].Reg(), reg(in.Dst.Reg()))
	}
}

// rotate turns right by the negated count.
func (m machine) rotate(in *mir.Inst, as obj.As) {
	count := reg(scratch)
	if n, constant := m.immediate(in); constant && n&63 != 0 {
		count = emit.Imm(-n & 63)
	} else {
		m.op(arm64.ANEG, reg(m.second(in)), count)
	}
	m.op3(as, count, in.Args[0].Reg(), reg(in.Dst.Reg()))
}

func (m machine) remainder(in *mir.Inst, divide obj.As) {
	x, y := in.Args[0].Reg(), m.second(in)
	m.op3(divide, reg(y), x, reg(addressScratch))
	m.Encode(emit.Instruction{As: arm64.AMSUB, From: reg(y), Reg: number(x), Third: reg(addressScratch), To: reg(in.Dst.Reg())})
}

func (m machine) bitLength(in *mir.Inst, as obj.As) {
	m.unary(in, as)
	m.constant(scratch, 64)
	m.op3(arm64.ASUB, reg(in.Dst.Reg()), scratch, reg(in.Dst.Reg()))
}

func (m machine) Checked(in *mir.Inst, overflow emit.Label) {
	dst := in.Dst.Reg()
	work := dst
	if in.Site.Reads(dst) {
		work = scratch // the exit needs the old value
	}
	switch in.Op {
	case ssa.AddChecked:
		m.arithmetic(in, arm64.AADDS, reg(work))
		m.jumpIf(overflowed, overflow)
	case ssa.SubChecked:
		m.arithmetic(in, arm64.ASUBS, reg(work))
		m.jumpIf(overflowed, overflow)
	default:
		x, y := in.Args[0].Reg(), reg(m.second(in))
		m.op3(arm64.ASMULH, y, x, reg(addressScratch))
		m.op3(arm64.AMUL, y, x, reg(work))
		sign := shifted(work, 63)
		sign.Offset |= arm64.SHIFT_AR
		m.op3(arm64.ACMP, sign, addressScratch, emit.Arg{})
		m.jumpIf(notEqual, overflow)
	}
	m.copy(dst, work)
}

package arm64

import (
	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

// flag is a condition code.
type flag uint8

const (
	equal flag = iota
	notEqual
	higherOrSame
	lower
	minus
	plus
	overflowed
	_
	higher
	lowerOrSame
	greaterOrEqual
	less
	greater
	lessOrEqual
)

func (f flag) operand() emit.Arg { return emit.Reg(arm64.COND_EQ + int16(f)) }

var flags = [ssa.NumConds]flag{
	ssa.Eq: equal, ssa.Ne: notEqual, ssa.NoBits: equal, ssa.AnyBits: notEqual,
	ssa.Lt: less, ssa.Ge: greaterOrEqual, ssa.Le: lessOrEqual, ssa.Gt: greater,
	ssa.LtU: lower, ssa.GeU: higherOrSame, ssa.LeU: lowerOrSame, ssa.GtU: higher,
	ssa.FEq: equal, ssa.FNe: notEqual, ssa.FLt: minus, ssa.FNotLt: plus, ssa.FLe: lowerOrSame, ssa.FNotLe: higher,
	ssa.FGt: greater, ssa.FNotGt: lessOrEqual, ssa.FGe: greaterOrEqual, ssa.FNotGe: less,
}

func (m machine) Jump(to emit.Label)           { m.Refer(&jump, 0, to) }
func (m machine) jumpIf(f flag, to emit.Label) { m.Refer(&branch, opBCond|uint32(f), to) }

func (m machine) jumpUnlessZero(r mir.Reg, to emit.Label) { m.Refer(&branch, opCBNZ|uint32(r), to) }

func (m machine) setFlags(in *mir.Inst) {
	switch x := in.Args[0].Reg(); {
	case in.Cond.IsFloat():
		m.op3(arm64.AFCMPD, reg(m.second(in)), x, emit.Arg{})
	case in.Cond == ssa.NoBits || in.Cond == ssa.AnyBits:
		m.op3(arm64.ATST, m.logicalOperand(in), x, emit.Arg{})
	default:
		m.arithmetic(in, arm64.ACMP, emit.Arg{})
	}
}

func (m machine) Branch(in *mir.Inst, c ssa.Cond, to emit.Label) {
	switch n, constant := m.immediate(in); {
	case constant && n == 0 && c == ssa.Eq:
		m.Refer(&branch, opCBZ|uint32(in.Args[0].Reg()), to)
	case constant && n == 0 && c == ssa.Ne:
		m.jumpUnlessZero(in.Args[0].Reg(), to)
	default:
		m.setFlags(in)
		m.jumpIf(flags[c], to)
	}
}

func (m machine) BranchIfInterrupted(to emit.Label) {
	m.load(ssa.I64, at(goroutine, native.StackGuardOffset), scratch)
	m.Encode(emit.Instruction{As: arm64.ACMP, From: reg(scratch), Reg: arm64.REGSP})
	m.jumpIf(lowerOrSame, to)
	m.load(ssa.U32, at(context, native.InterruptOffset), scratch)
	m.jumpUnlessZero(scratch, to)
}

func (m machine) BranchIfBarrier(to emit.Label) {
	m.load(ssa.U32, at(barrierFlag, 0), scratch)
	m.jumpUnlessZero(scratch, to)
}

func (m machine) compare(in *mir.Inst, _ obj.As) {
	m.setFlags(in)
	m.op(arm64.ACSET, flags[in.Cond].operand(), reg(in.Dst.Reg()))
}

func (m machine) choose(in *mir.Inst, _ obj.As) {
	as := arm64.ACSEL
	if in.Dst.Type == ssa.Float {
		as = arm64.AFCSELD
	}
	m.setFlags(in)
	m.Encode(emit.Instruction{As: as, From: flags[in.Cond].operand(), Reg: number(in.Args[2].Reg()), Third: reg(in.Args[3].Reg()), To: reg(in.Dst.Reg())})
}

package amd64

import (
	"encoding/binary"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

// flag is a condition code. Flipping its low bit negates it.
type flag uint8

const (
	overflowed flag = iota
	_
	below
	aboveOrEqual
	equal
	notEqual
	belowOrEqual
	above
	_
	_
	parity
	_
	less
	greaterOrEqual
	lessOrEqual
	greater
)

var flagUsers = [...]struct{ set, move obj.As }{
	below: {x86.ASETCS, x86.ACMOVQCS}, aboveOrEqual: {x86.ASETCC, x86.ACMOVQCC},
	equal: {x86.ASETEQ, x86.ACMOVQEQ}, notEqual: {x86.ASETNE, x86.ACMOVQNE},
	belowOrEqual: {x86.ASETLS, x86.ACMOVQLS}, above: {x86.ASETHI, x86.ACMOVQHI},
	less: {x86.ASETLT, x86.ACMOVQLT}, greaterOrEqual: {x86.ASETGE, x86.ACMOVQGE},
	lessOrEqual: {x86.ASETLE, x86.ACMOVQLE}, greater: {x86.ASETGT, x86.ACMOVQGT},
}

// flags gives each condition's flag. An unordered comparison sets below, equal and
// parity, so < and <= on floats exchange their operands, and == needs parity too.
var flags = [ssa.NumConds]flag{
	ssa.Eq: equal, ssa.Ne: notEqual, ssa.NoBits: equal, ssa.AnyBits: notEqual,
	ssa.Lt: less, ssa.Ge: greaterOrEqual, ssa.Le: lessOrEqual, ssa.Gt: greater,
	ssa.LtU: below, ssa.GeU: aboveOrEqual, ssa.LeU: belowOrEqual, ssa.GtU: above,
	ssa.FEq: equal, ssa.FNe: notEqual,
	ssa.FGt: above, ssa.FNotGt: belowOrEqual, ssa.FGe: aboveOrEqual, ssa.FNotGe: below,
	ssa.FLt: above, ssa.FNotLt: belowOrEqual, ssa.FLe: aboveOrEqual, ssa.FNotLe: below,
}

func needsParity(c ssa.Cond) bool { return c == ssa.FEq || c == ssa.FNe }

const shortReach = 127

var jump = emit.Form{Short: 2, Long: 5, Reach: shortReach, Append: func(code []byte, _ uint32, distance int32, long bool) []byte {
	if long {
		return binary.LittleEndian.AppendUint32(append(code, 0xe9), uint32(distance-5))
	}
	return append(code, 0xeb, byte(distance-2))
}}

var conditionalJump = emit.Form{Short: 2, Long: 6, Reach: shortReach, Append: func(code []byte, f uint32, distance int32, long bool) []byte {
	if long {
		return binary.LittleEndian.AppendUint32(append(code, 0x0f, 0x80|byte(f)), uint32(distance-6))
	}
	return append(code, 0x70|byte(f), byte(distance-2))
}}

// fetchWindow is the unit in which decoded instructions are cached. Intel's
// Skylake family does not cache one with a jump that crosses or ends at its end.
const fetchWindow = 32

// beginBranch starts a jump, with the comparison that is fused to it. The caller
// binds the label after the jump.
func (m machine) beginBranch() (end emit.Label) {
	end = m.NewLabel()
	if !m.Cold {
		m.KeepWithin(fetchWindow, end)
	}
	return end
}

func (m machine) jumpIf(f flag, to emit.Label) { m.Refer(&conditionalJump, uint32(f), to) }

func (m machine) Jump(to emit.Label) {
	end := m.beginBranch()
	m.Refer(&jump, 0, to)
	m.Bind(end)
}

// comparison is an instruction that sets the flags.
type comparison struct {
	as       obj.As
	from, to emit.Arg
}

// prepare returns the comparison of the instruction's operands, after loading
// whatever that cannot encode.
func (m machine) prepare(in *mir.Inst) comparison {
	if in.Cond.IsFloat() {
		return m.prepareFloats(in)
	}
	x, tests := m.operand(in, in.Args[0]), in.Cond == ssa.NoBits || in.Cond == ssa.AnyBits
	y := reg(scratch)
	if _, fits := m.immediate(in); in.Args[1].Kind == mir.Constant && !fits && !x.IsReg() {
		m.fetch(scratch, in, in.Args[1])
	} else {
		y = m.operand(in, in.Args[1])
	}
	compare, test := x86.ACMPQ, x86.ATESTQ
	if in.Args[0].Kind == mir.InMemory && in.Width.Size() == 1 {
		compare, test = x86.ACMPB, x86.ATESTB
	} else if in.Args[0].Kind == mir.InMemory && in.Width.Size() == 4 {
		compare, test = x86.ACMPL, x86.ATESTL
	}
	switch {
	case tests && y.IsImm():
		return comparison{test, y, x}
	case tests:
		return comparison{test, x, y}
	case x.IsReg() && y == emit.Imm(0):
		return comparison{test, x, x}
	}
	return comparison{compare, x, y}
}

func (m machine) prepareFloats(in *mir.Inst) comparison {
	x := reg(in.Args[0].Reg())
	if in.Cond < ssa.FLt || in.Cond > ssa.FNotLe {
		return comparison{x86.AUCOMISD, m.operand(in, in.Args[1]), x}
	}
	y := in.Args[1].Reg()
	if y == mir.NoReg {
		y = floatScratch
		m.fetch(y, in, in.Args[1])
	}
	return comparison{x86.AUCOMISD, x, reg(y)}
}

func (m machine) setFlags(c comparison) { m.op(c.as, c.from, c.to) }

func (m machine) branchOn(c comparison, f flag, to emit.Label) {
	fuses := c.as != x86.AUCOMISD && (c.from.IsReg() || c.to.IsReg()) && !isLabel(c.to)
	if !fuses {
		m.setFlags(c)
	}
	end := m.beginBranch()
	if fuses {
		m.setFlags(c)
	}
	m.jumpIf(f, to)
	m.Bind(end)
}

func (m machine) Branch(in *mir.Inst, c ssa.Cond, to emit.Label) {
	if !needsParity(c) {
		m.branchOn(m.prepare(in), flags[c], to)
		return
	}
	m.setFlags(m.prepare(in))
	end, testsForNaN := m.beginBranch(), in.Args[0] == in.Args[1]
	if c == ssa.FEq {
		m.jumpIf(parity, end)
	} else {
		m.jumpIf(parity, to)
	}
	if c == ssa.FEq || !testsForNaN {
		m.jumpIf(flags[c], to)
	}
	m.Bind(end)
}

func (m machine) BranchIfInterrupted(to emit.Label) {
	m.branchOn(comparison{x86.ACMPQ, reg(rsp), mem(goroutine, native.StackGuardOffset)}, belowOrEqual, to)
	m.branchOn(comparison{x86.ACMPL, mem(context, native.InterruptOffset), emit.Imm(0)}, notEqual, to)
}

func (m machine) BranchIfBarrier(to emit.Label) {
	address := int64(native.BarrierFlag())
	flag := emit.Mem(x86.REG_NONE, address)
	if !fits32(address) {
		m.constant(scratch, uint64(address))
		flag = mem(scratch, 0)
	}
	m.branchOn(comparison{x86.ACMPL, flag, emit.Imm(0)}, notEqual, to)
}

func (m machine) compare(in *mir.Inst, _ obj.As) {
	dst := in.Dst.Reg()
	m.setFlags(m.prepare(in))
	m.op(flagUsers[flags[in.Cond]].set, emit.Arg{}, reg(dst))
	switch in.Cond {
	case ssa.FEq:
		m.op(x86.ASETPC, emit.Arg{}, reg(scratch))
		m.op(x86.AANDL, reg(scratch), reg(dst))
	case ssa.FNe:
		m.op(x86.ASETPS, emit.Arg{}, reg(scratch))
		m.op(x86.AORL, reg(scratch), reg(dst))
	}
	m.op(x86.AMOVBLZX, reg(dst), reg(dst))
}

func (m machine) choose(in *mir.Inst, _ obj.As) {
	dst, c, yes, no := in.Dst.Reg(), in.Cond, in.Args[2].Reg(), in.Args[3].Reg()
	if dst == yes {
		c, yes, no = c.Negated(), no, yes
	}
	m.setFlags(m.prepare(in))
	m.copy(dst, no)
	if !dst.IsFloat() && !needsParity(c) {
		m.op(flagUsers[flags[c]].move, reg(yes), reg(dst))
		return
	}
	take, done := m.NewLabel(), m.NewLabel()
	switch c {
	case ssa.FEq:
		m.jumpIf(parity, done)
	case ssa.FNe:
		m.jumpIf(parity, take)
	}
	m.jumpIf(flags[c]^1, done)
	m.Bind(take)
	m.copy(dst, yes)
	m.Bind(done)
}

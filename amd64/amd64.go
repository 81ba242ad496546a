// Package amd64 writes machine IR as x86-64 code. It needs SSE4.1.
//
// R15 holds the context, R13 the frame, R14 Go's g and X15 zero; R12 and X14 are
// scratch, and RSP and RBP are left alone. No flags are live between two
// instructions of the machine IR.
//
// It is part of the engine's insides and is not offered as an API.
package amd64

import (
	"encoding/binary"
	"math"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"
	"golang.org/x/arch/x86/x86asm"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

const (
	rax mir.Reg = iota
	rcx
	rdx
	rbx
	rsp
	rbp
	rsi
	rdi
	r8
	r9
	r10
	r11
	scratch
	frame
	goroutine
	context

	floatScratch = mir.FirstFloat + 14
)

// Arch describes amd64.
var Arch = emit.Arch{
	Target: mir.Target{
		Allocatable:  (1<<scratch-1)&^(1<<rsp|1<<rbp) | (1<<floatScratch-1)&mir.FloatRegs,
		Context:      context,
		Frame:        frame,
		Scratch:      scratch,
		FloatScratch: floatScratch,
		Words:        words[:],
		TwoAddress:   true,
		Constrain:    constrain,
	},
	Link:          &x86.Linkamd64,
	NewMachine:    func(e *emit.Emitter) emit.Machine { return machine{e} },
	Pad:           pad,
	LoopAlignment: fetchWindow,
	Disassemble:   disassemble,
}

var words = [...]mir.Reg{rax, rbx, rcx, rdi, rsi, r8, r9, r10, r11}

func constrain(in *mir.Inst) (destroyed mir.RegSet, result mir.Reg) {
	switch in.Op {
	case ssa.Div, ssa.DivU:
		return mir.SetOf(rax, rdx), rax
	case ssa.Rem, ssa.RemU, ssa.MulHi, ssa.MulHiU:
		return mir.SetOf(rax, rdx), rdx
	case ssa.Rotl, ssa.Shl, ssa.Shr, ssa.Sar:
		if in.Args[1].Kind != mir.Constant {
			return rcx.Set(), mir.NoReg
		}
	}
	return 0, mir.NoReg
}

func disassemble(code []byte, pc int) (string, int) {
	in, err := x86asm.Decode(code, 64)
	if err != nil {
		return "?", 1
	}
	return x86asm.IntelSyntax(in, uint64(pc), nil), in.Len
}

// nops holds the recommended no-op of each length.
var nops = [...]string{
	"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

func pad(code []byte, n int) []byte {
	for n > 0 {
		nop := nops[min(n, len(nops)-1)]
		code, n = append(code, nop...), n-len(nop)
	}
	return code
}

type machine struct{ *emit.Emitter }

func number(r mir.Reg) int16 {
	if r.IsFloat() {
		return x86.REG_X0 + int16(r.Number())
	}
	return x86.REG_AX + int16(r)
}

func reg(r mir.Reg) emit.Arg                  { return emit.Reg(number(r)) }
func mem(base mir.Reg, offset int64) emit.Arg { return emit.Mem(number(base), offset) }

func indexed(base, index mir.Reg, scale int16) emit.Arg {
	a := mem(base, 0)
	a.Index, a.Scale = number(index), scale
	return a
}

// A label's address is written as [RBP+label], which op then makes relative to
// the instruction pointer: golang-asm has no such operand.
func at(l emit.Label) emit.Arg { return mem(rbp, int64(l)) }

func isLabel(a emit.Arg) bool { return a.Reg == x86.REG_BP }

// displacement fills in the four bytes before it.
var displacement = emit.Form{Append: func(code []byte, _ uint32, distance int32, _ bool) []byte {
	return binary.LittleEndian.AppendUint32(code[:len(code)-4], uint32(distance))
}}

// op writes an instruction, with its operands in the order of Go's assembler. If
// one is a label, the other is no immediate.
func (m machine) op(as obj.As, from, to emit.Arg) {
	in := emit.Instruction{As: as, From: from, To: to}
	relative := &in.From
	if !isLabel(from) {
		relative = &in.To
	}
	if !isLabel(*relative) {
		m.Encode(in)
		return
	}
	target := emit.Label(relative.Offset)
	relative.Offset = math.MaxInt32
	bytes := m.Encode(in)
	bytes[len(bytes)-5] &= 0x3f // the ModRM byte's mode
	m.Refer(&displacement, 0, target)
}

func fits32(n int64) bool { return n == int64(int32(n)) }

// operand returns the encoding of any operand. A constant that cannot be an
// immediate is read from the pool.
func (m machine) operand(in *mir.Inst, o mir.Operand) emit.Arg {
	switch o.Kind {
	case mir.InRegister:
		return reg(o.Reg())
	case mir.InSlot:
		return mem(frame, o.SlotOffset())
	case mir.InTemp:
		return mem(context, native.TempOffset)
	case mir.InMemory:
		return m.address(in)
	}
	bits := m.Func.Bits(o)
	if o.Type != ssa.Float && fits32(int64(bits)) {
		return emit.Imm(int64(bits))
	}
	return at(m.Pooled(bits))
}

// address returns the instruction's memory operand.
func (m machine) address(in *mir.Inst) emit.Arg {
	a, index := mem(in.Args[mir.Base].Reg(), int64(in.Offset)), in.Args[mir.Index]
	switch index.Kind {
	case mir.InRegister:
		a.Index, a.Scale = number(index.Reg()), int16(in.Scale)
	case mir.Constant:
		if a.Offset += int64(m.Func.Bits(index)) * int64(in.Scale); !fits32(a.Offset) {
			panic("a constant index is out of range")
		}
	}
	return a
}

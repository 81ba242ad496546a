// Package arm64 writes machine IR as AArch64 code.
//
// R19 holds the context, R20 the frame, R21 the address of the write barrier's
// flag, R22 a copy of the link register and R28 Go's g. R16, R17 and F31 are
// scratch, R27 serves far references, the barrier may destroy R25, and R18 and R29
// are left alone. No flags are live between two instructions of the machine IR.
//
// golang-asm is only given operands that fit one instruction: it would otherwise
// use R27 and literal pools unasked.
//
// It is part of the engine's insides and is not offered as an API.
package arm64

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"
	"golang.org/x/arch/arm64/arm64asm"

	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

const (
	scratch        mir.Reg = 16 // for values
	addressScratch mir.Reg = 17
	context        mir.Reg = 19
	frame          mir.Reg = 20
	barrierFlag    mir.Reg = 21
	linkCopy       mir.Reg = 22
	closure        mir.Reg = 26 // where Go's ABI passes the func value
	farScratch     mir.Reg = 27
	goroutine      mir.Reg = 28
	link           mir.Reg = 30
	zero           mir.Reg = 31

	floatScratch = mir.FirstFloat + 31
)

// Arch describes arm64.
var Arch = emit.Arch{
	Target: mir.Target{
		Allocatable:  (1<<scratch - 1) | 1<<23 | 1<<24 | 1<<closure | mir.FloatRegs&^(1<<floatScratch),
		Context:      context,
		Frame:        frame,
		Scratch:      scratch,
		FloatScratch: floatScratch,
		Words:        []mir.Reg{0, 1, 2, 3, 4, 5, 6, 7, 8},
	},
	Link:          &arm64.Linkarm64,
	NewMachine:    func(e *emit.Emitter) emit.Machine { return machine{e} },
	Pad:           pad,
	LoopAlignment: 16,
	Disassemble:   disassemble,
}

func disassemble(code []byte, pc int) (string, int) {
	in, err := arm64asm.Decode(code)
	if err != nil {
		return "?", 4
	}
	text := arm64asm.GNUSyntax(in)
	for _, arg := range in.Args {
		if distance, ok := arg.(arm64asm.PCRel); ok {
			text = strings.Replace(text, strings.ToLower(distance.String()), fmt.Sprintf("%#x", pc+int(distance)), 1)
		}
	}
	return strings.TrimSpace(text), 4
}

func appendWords(code []byte, words ...uint32) []byte {
	for _, w := range words {
		code = binary.LittleEndian.AppendUint32(code, w)
	}
	return code
}

func pad(code []byte, n int) []byte {
	const nop = 0xd503201f
	for range n / 4 {
		code = appendWords(code, nop)
	}
	return code
}

type machine struct{ *emit.Emitter }

func number(r mir.Reg) int16 {
	if r.IsFloat() {
		return arm64.REG_F0 + int16(r.Number())
	}
	return arm64.REG_R0 + int16(r)
}

func reg(r mir.Reg) emit.Arg { return emit.Reg(number(r)) }

// shifted is the operand r<<by.
func shifted(r mir.Reg, by int) emit.Arg {
	return emit.Arg{Type: int16(obj.TYPE_SHIFT), Offset: int64(r)<<16 | int64(by)<<10}
}

// op and op3 write an instruction, with its operands in the order of Go's assembler.
func (m machine) op(as obj.As, from, to emit.Arg) {
	m.Encode(emit.Instruction{As: as, From: from, To: to})
}

func (m machine) op3(as obj.As, y emit.Arg, x mir.Reg, to emit.Arg) {
	m.Encode(emit.Instruction{As: as, From: y, Reg: number(x), To: to})
}

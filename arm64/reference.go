package arm64

import (
	"github.com/krait/krait/lower/emit"
)

// The instructions that refer to labels. Each form's data is the instruction
// without its distance.
const (
	opB          = 0x14000000
	opBCond      = 0x54000000
	opCBZ        = 0xb4000000
	opCBNZ       = 0xb5000000
	opADR        = 0x10000000
	opADD        = 0x91000000
	opLDRLiteral = 0x58000000

	floatAccess = 1 << 26 // in opLDRLiteral
	opLDR       = 0xf9400000
	opLDRFloat  = 0xfd400000
)

// nearReach is how far a 19-bit distance in words reaches.
const nearReach = 1 << 20

func near(distance int32) uint32 { return uint32(distance>>2) & (1<<19 - 1) << 5 }
func far(distance int32) uint32  { return uint32(distance>>2) & (1<<26 - 1) }

var jump = emit.Form{Short: 4, Long: 4, Append: func(code []byte, _ uint32, distance int32, _ bool) []byte {
	return appendWords(code, opB|far(distance))
}}

// A far conditional branch is the opposite one, over a jump.
var branch = emit.Form{Short: 4, Long: 8, Reach: nearReach, Append: func(code []byte, op uint32, distance int32, long bool) []byte {
	if !long {
		return appendWords(code, op|near(distance))
	}
	opposite := op ^ opCBZ ^ opCBNZ
	if op&0xff000000 == opBCond {
		opposite = op ^ 1
	}
	return appendWords(code, opposite|near(8), opB|far(distance-4))
}}

// resumeAddress loads the address of a label that is a few instructions away.
var resumeAddress = emit.Form{Short: 4, Long: 4, Append: func(code []byte, to uint32, distance int32, _ bool) []byte {
	return appendWords(code, opADR|near(distance)|to)
}}

// literal loads a word of the pool, which follows the code.
var literal = emit.Form{Short: 4, Long: 12, Reach: nearReach, Append: func(code []byte, op uint32, distance int32, long bool) []byte {
	if !long {
		return appendWords(code, op|near(distance))
	}
	const base, shift12 = uint32(farScratch), 1 << 22
	load := uint32(opLDR)
	if op&floatAccess != 0 {
		load = opLDRFloat
	}
	return appendWords(code,
		opADR|near(distance&0xfff)|base,
		opADD|shift12|uint32(distance>>12)<<10|base<<5|base,
		load|base<<5|op&31)
}}

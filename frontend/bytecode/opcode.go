package bytecode

import "strconv"

// Opcode is the first byte of an instruction.
type Opcode uint8

// Info holds the facts of one opcode.
type Info struct {
	Name       string // as the dis module spells it; empty if there is no such opcode
	Arg        ArgKind
	Caches     int // code units that follow the instruction and are never run
	Jump       JumpKind
	Terminates bool // control never reaches the next instruction

	effect int8
	varies variation
}

// ArgKind says what an instruction's argument means.
type ArgKind uint8

// The kinds of argument.
const (
	NoArg        ArgKind = iota
	NumberArg            // a count, a set of flags or a choice
	ConstArg             // an index into Consts
	NameArg              // an index into Names: see Instruction.NameIndex
	LocalArg             // an index into LocalsPlusNames
	LocalPairArg         // two such indices, the first in the high four bits
	CellArg              // such an index, of a slot that holds a cell
	JumpArg              // a distance in code units, from the end of the caches
	HandlerArg           // a pseudo-instruction's exception handler
)

// JumpKind is the direction of a jump.
type JumpKind uint8

// The directions.
const (
	NoJump JumpKind = iota
	Forward
	Backward
)

// variation is the part of a stack effect that depends on the argument.
type variation uint8

const (
	popsArg variation = iota + 1
	popsPairs
	popsStep
	popsLowBit
	pushesArg
	pushesLowBit
	pushesBothBytes
)

// Info returns the opcode's facts, which must not be changed.
func (op Opcode) Info() *Info { return &table[op] }

// Valid reports whether the opcode may appear in a code object.
func (op Opcode) Valid() bool { return table[op].Name != "" && !op.Pseudo() }

// Pseudo reports whether the opcode exists only inside the compiler.
func (op Opcode) Pseudo() bool { return op >= Jump && op <= StoreFastMaybeNull }

// HasArg reports whether the opcode uses its argument.
func (op Opcode) HasArg() bool { return table[op].Arg != NoArg }

// IsJump reports whether the opcode may jump.
func (op Opcode) IsJump() bool { return table[op].Jump != NoJump }

func (op Opcode) String() string {
	if name := table[op].Name; name != "" {
		return name
	}
	return "<" + strconv.Itoa(int(op)) + ">"
}

// StackEffect returns how much the instruction grows the stack. It is the same
// whether or not a jump is taken. For a HandlerArg opcode it is the growth on entering the handler.
func (op Opcode) StackEffect(arg int) int {
	effect := int(table[op].effect)
	switch table[op].varies {
	case popsArg:
		return effect - arg
	case popsPairs:
		return effect - 2*arg
	case popsStep:
		if arg == 3 {
			return effect - 1
		}
	case popsLowBit:
		return effect - arg&1
	case pushesArg:
		return effect + arg
	case pushesLowBit:
		return effect + arg&1
	case pushesBothBytes:
		return effect + arg&0xff + arg>>8
	}
	return effect
}

package bytecode

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Instruction is a decoded instruction with its ExtendedArg prefixes folded in.
type Instruction struct {
	Op     Opcode
	Arg    int
	Start  int // offset of the first prefix: jumps and handlers point here
	Offset int // offset of the opcode itself: f_lasti
	End    int // offset past the caches: the next instruction's Start
	Target int // where a jump goes, else -1
}

// NameIndex returns the index into Names of a NameArg instruction, without the flags some keep below it.
func (in Instruction) NameIndex() int {
	switch in.Op {
	case LoadGlobal, LoadAttr:
		return in.Arg >> 1
	case LoadSuperAttr:
		return in.Arg >> 2
	}
	return in.Arg
}

// InstructionAt decodes the instruction whose first prefix is at start.
// It checks the opcode and the length, not the argument.
func (c *Code) InstructionAt(start int) (Instruction, error) {
	arg := 0
	for at := start; at >= 0 && at+1 < len(c.Code); at += 2 {
		op := Opcode(c.Code[at])
		if arg = arg<<8 | int(c.Code[at+1]); arg > math.MaxInt32 {
			return Instruction{}, fmt.Errorf("argument too large at offset %d", at)
		}
		if op == ExtendedArg {
			continue
		}
		if !op.Valid() || op == Cache {
			return Instruction{}, fmt.Errorf("unknown opcode %d at offset %d", op, at)
		}
		info := op.Info()
		in := Instruction{Op: op, Arg: arg, Start: start, Offset: at, End: at + 2 + 2*info.Caches, Target: -1}
		if in.End > len(c.Code) {
			break
		}
		switch info.Jump {
		case Forward:
			in.Target = in.End + 2*arg
		case Backward:
			in.Target = in.End - 2*arg
		}
		return in, nil
	}
	return Instruction{}, fmt.Errorf("truncated instruction at offset %d", start)
}

// Instructions decodes the whole code. It checks that each index is within its
// table and that each jump goes to the Start of an instruction; it does not follow the stack.
func (c *Code) Instructions() ([]Instruction, error) { return c.InstructionsIn(nil) }

// InstructionsIn is Instructions that reuses the memory of list.
func (c *Code) InstructionsIn(list []Instruction) ([]Instruction, error) {
	list = slices.Grow(list[:0], len(c.Code)/4+1)
	starts := make([]bool, len(c.Code)/2+1)
	for at := 0; at < len(c.Code); {
		in, err := c.InstructionAt(at)
		if err != nil {
			return nil, err
		}
		if !c.indexInRange(in) {
			return nil, fmt.Errorf("argument of %v out of range at offset %d", in.Op, in.Offset)
		}
		list = append(list, in)
		starts[at/2] = true
		at = in.End
	}
	for _, in := range list {
		if in.Op.IsJump() && (in.Target < 0 || in.Target >= len(c.Code) || !starts[in.Target/2]) {
			return nil, fmt.Errorf("bad jump target at offset %d", in.Offset)
		}
	}
	return list, nil
}

func (c *Code) indexInRange(in Instruction) bool {
	switch in.Op.Info().Arg {
	case ConstArg:
		return in.Arg < len(c.Consts)
	case NameArg:
		return in.NameIndex() < len(c.Names)
	case LocalArg, CellArg:
		return in.Arg < len(c.LocalsPlusNames)
	case LocalPairArg:
		return max(in.Arg>>4, in.Arg&15) < len(c.LocalsPlusNames)
	}
	return true
}

// Handler is an entry of the exception table.
type Handler struct {
	Start, End int  // the offsets covered, End excluded
	Target     int  // where the handler starts
	Depth      int  // the stack is cut to this many values, then the exception is pushed
	Lasti      bool // the offset of the failing instruction is pushed below the exception
}

var errExceptionTable = errors.New("malformed exception table")

// Handlers decodes the exception table, and checks that its offsets lie within the code.
func (c *Code) Handlers() ([]Handler, error) {
	var list []Handler
	for rest := c.ExceptionTable; len(rest) > 0; {
		var field [4]int
		for i := range field {
			for more := true; more; rest = rest[1:] {
				if len(rest) == 0 || field[i] >= 1<<24 {
					return nil, errExceptionTable
				}
				field[i] = field[i]<<6 | int(rest[0]&63)
				more = rest[0]&64 != 0
			}
		}
		h := Handler{2 * field[0], 2 * (field[0] + field[1]), 2 * field[2], field[3] >> 1, field[3]&1 != 0}
		if h.End > len(c.Code) || h.Target >= len(c.Code) {
			return nil, errExceptionTable
		}
		list = append(list, h)
	}
	return list, nil
}

// AppendHandler appends an entry to an exception table.
func AppendHandler(table []byte, h Handler) []byte {
	first := len(table)
	depth := h.Depth << 1
	if h.Lasti {
		depth |= 1
	}
	for _, field := range [...]int{h.Start / 2, (h.End - h.Start) / 2, h.Target / 2, depth} {
		for shift := 24; shift > 0; shift -= 6 {
			if field>>shift != 0 {
				table = append(table, byte(field>>shift&63|64))
			}
		}
		table = append(table, byte(field&63))
	}
	table[first] |= 128
	return table
}

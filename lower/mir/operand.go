package mir

import (
	"fmt"
	"math/bits"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// Reg is a machine register: its hardware number, plus [FirstFloat] for a float
// register.
type Reg int8

const (
	NoReg      Reg = -1
	FirstFloat Reg = 32
	NumRegs        = 64
)

// IsFloat reports whether r is a float register.
func (r Reg) IsFloat() bool { return r >= FirstFloat }

// Number is the register's number in its own file.
func (r Reg) Number() int { return int(r % FirstFloat) }

// RegSet is a set of registers.
type RegSet uint64

// The two register files.
const (
	IntRegs   RegSet = 1<<FirstFloat - 1
	FloatRegs        = ^IntRegs
)

// SetOf returns the set of the given registers.
func SetOf(regs ...Reg) (s RegSet) {
	for _, r := range regs {
		s |= r.Set()
	}
	return s
}

// Set returns the set that has only r; it is empty for [NoReg].
func (r Reg) Set() RegSet { return 1 << uint8(r) }

// Has reports whether r is in s.
func (s RegSet) Has(r Reg) bool { return s&r.Set() != 0 }

// Len counts the registers in s.
func (s RegSet) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest register of a set that is not empty.
func (s RegSet) First() Reg { return Reg(bits.TrailingZeros64(uint64(s))) }

// Last returns the highest register of a set that is not empty.
func (s RegSet) Last() Reg { return Reg(bits.Len64(uint64(s)) - 1) }

// All yields the registers in ascending order.
func (s RegSet) All(yield func(Reg) bool) {
	for ; s != 0 && yield(s.First()); s &= s - 1 {
	}
}

// Kind says where an operand is.
type Kind uint8

const (
	Absent     Kind = iota
	Virtual         // N is a virtual register; only before allocation
	Constant        // N indexes [Func.Constants]
	InRegister      // N is a [Reg]
	InSlot          // N is a slot of the frame: its P word for a Ptr, else its N word
	InMemory        // at the instruction's address
	InTemp          // in the context's temporary word
)

// Operand is an input or the output of an instruction.
type Operand struct {
	Kind Kind
	Type ssa.Type
	N    int32
}

// Register returns the operand for a value of type t in r.
func Register(r Reg, t ssa.Type) Operand { return Operand{InRegister, t, int32(r)} }

// Reg returns the operand's register, or [NoReg] if it is elsewhere.
func (o Operand) Reg() Reg {
	if o.Kind != InRegister {
		return NoReg
	}
	return Reg(o.N)
}

// IsPointer reports whether the collector must know about the operand.
func (o Operand) IsPointer() bool { return o.Type == ssa.Ptr }

// SlotOffset is the offset in the frame of an operand that is [InSlot].
func (o Operand) SlotOffset() int64 {
	if o.IsPointer() {
		return int64(o.N) * native.SlotSize
	}
	return int64(o.N)*native.SlotSize + 8
}

// SamePlace reports whether writing o would overwrite other.
func (o Operand) SamePlace(other Operand) bool {
	return o.Kind == other.Kind && o.N == other.N && (o.Kind != InSlot || o.IsPointer() == other.IsPointer())
}

func (o Operand) String() string {
	switch {
	case o.Kind == InRegister && o.Reg().IsFloat():
		return fmt.Sprint("f", o.Reg().Number())
	case o.Kind == InSlot && o.IsPointer():
		return fmt.Sprint("p", o.N)
	case o.Kind == Absent || o.Kind >= InMemory:
		return [...]string{Absent: "_", InMemory: "mem", InTemp: "temp"}[o.Kind]
	}
	return fmt.Sprint([...]string{Virtual: "v", Constant: "k", InRegister: "r", InSlot: "n"}[o.Kind], o.N)
}

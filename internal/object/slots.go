package object

import (
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
)

// The signatures of slots.
type (
	// Func is a call. The last kw.Len() of args are the keyword arguments that kw names; kw is nil
	// if there are none.
	Func        = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error)
	UnaryFunc   = func(t *Thread, self Value) (Value, error)
	BinaryFunc  = func(t *Thread, a, b Value) (Value, error)
	CompareFunc = func(t *Thread, self, other Value, op CompareOp) (Value, error)
	AttrFunc    = func(t *Thread, self Value, name *Str) (Value, error)
)

// Slots holds a type's special methods as Go functions. Every field is a function.
type Slots struct {
	New  Func // self is the class to instantiate; nil forbids instantiation, and is not inherited from object
	Init Func
	Call Func
	Del  UnaryFunc // __del__

	Repr, Str UnaryFunc
	Hash      func(t *Thread, self Value) (int64, error) // a type that sets Compare but not Hash is unhashable
	Compare   CompareFunc                                // may return NotImplemented
	Bool      func(t *Thread, self Value) (bool, error)

	// GetAttr and SetAttr are nil for the standard behaviour of the type's kind. A Nil value deletes.
	GetAttr     AttrFunc
	MissingAttr AttrFunc // __getattr__
	SetAttr     func(t *Thread, self Value, name *Str, value Value) error

	// Get and Set make a descriptor. instance is Nil for an access through the class, and a Nil
	// value deletes.
	Get func(t *Thread, self, instance, owner Value) (Value, error)
	Set func(t *Thread, self, instance, value Value) error

	// Left and Right are the methods of the left and the right operand. Both take the operands
	// in the order of the source, and may return NotImplemented.
	Left, Right, InPlace [NumBinaryOps]BinaryFunc
	// Power is pow with a modulus, which may be called for any of the three operands.
	Power             func(t *Thread, base, exponent, modulus Value) (Value, error)
	Unary             [NumUnaryOps]UnaryFunc
	Index, Int, Float UnaryFunc

	// A sequence's + and * are tried after both operands' numeric methods.
	Concat, InPlaceConcat BinaryFunc
	Repeat, InPlaceRepeat func(t *Thread, self Value, count int) (Value, error)

	Len      func(t *Thread, self Value) (int, error)
	GetItem  BinaryFunc
	SetItem  func(t *Thread, self, key, value Value) error // a Nil value deletes
	Contains func(t *Thread, self, item Value) (bool, error)

	Iter UnaryFunc
	// Next returns Nil at the end. It may raise StopIteration instead, to give that a value.
	Next                UnaryFunc
	Await, AIter, ANext UnaryFunc

	Buffer func(t *Thread, self Value) (Buffer, error)
}

// SetBinary makes f the operator's method for both operand positions.
func (s *Slots) SetBinary(op BinaryOp, f BinaryFunc) { s.Left[op], s.Right[op] = f, f }

const numSlots = unsafe.Sizeof(Slots{}) / unsafe.Sizeof(uintptr(0))

// words lets all slots be treated alike.
func (s *Slots) words() *[numSlots]unsafe.Pointer {
	return (*[numSlots]unsafe.Pointer)(unsafe.Pointer(s))
}

// Inherit fills the slots that s lacks from base.
func (s *Slots) Inherit(base *Slots) {
	own, ownsCompare, hash := s.words(), s.Compare != nil, s.Hash
	for i, slot := range base.words() {
		if slot != nil && own[i] == nil {
			own[i] = slot
		}
	}
	if ownsCompare {
		s.Hash = hash
	}
}

// SameFunc reports whether two slots hold the very same function value.
func SameFunc[F any](a, b F) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(&a)) == *(*unsafe.Pointer)(unsafe.Pointer(&b))
}

// BinaryOp is a binary operator, numbered as in the bytecode.
type BinaryOp uint8

// The binary operators.
const (
	Add BinaryOp = iota
	And
	FloorDiv
	Lshift
	MatMul
	Mul
	Mod
	Or
	Pow
	Rshift
	Sub
	TrueDiv
	Xor
	DivMod
	NumBinaryOps
)

var binaryStems = [NumBinaryOps]string{
	"add", "and", "floordiv", "lshift", "matmul", "mul", "mod", "or", "pow", "rshift", "sub", "truediv", "xor", "divmod",
}

// The names of the operators' methods.
var (
	LeftNames    = dunders("", binaryStems[:]...)
	RightNames   = dunders("r", binaryStems[:]...)
	InPlaceNames = dunders("i", binaryStems[:DivMod]...)
	UnaryNames   = dunders("", "neg", "pos", "invert", "abs")
	CompareNames = dunders("", "lt", "le", "eq", "ne", "gt", "ge")
)

func dunders(prefix string, stems ...string) []*Str {
	names := make([]*Str, len(stems))
	for i, stem := range stems {
		names[i] = Name("__" + prefix + stem + "__")
	}
	return names
}

// String returns the operator as error messages show it.
func (op BinaryOp) String() string {
	switch op {
	case Pow:
		return "** or pow()"
	case DivMod:
		return "divmod()"
	}
	return bytecode.Operators[op].Symbol
}

// UnaryOp is a unary operator.
type UnaryOp uint8

// The unary operators.
const (
	Neg UnaryOp = iota
	Pos
	Invert
	Abs
	NumUnaryOps
)

// String returns the operator as error messages show it.
func (op UnaryOp) String() string { return [...]string{"unary -", "unary +", "unary ~", "abs()"}[op] }

// CompareOp is a rich comparison, numbered as in the bytecode.
type CompareOp uint8

// The comparisons.
const (
	Lt CompareOp = iota
	Le
	Eq
	Ne
	Gt
	Ge
)

func (op CompareOp) String() string { return bytecode.Comparisons[op] }

// Swapped returns the comparison that gives the same answer with the operands exchanged.
func (op CompareOp) Swapped() CompareOp { return [...]CompareOp{Gt, Ge, Eq, Ne, Lt, Le}[op] }

// Holds reports whether the comparison is true of operands whose order is negative, zero or positive.
func (op CompareOp) Holds(order int) bool { return op.Admits(order < 0, order > 0) }

// Admits reports whether the comparison is true of operands that are less, greater or else equal.
func (op CompareOp) Admits(less, greater bool) bool {
	// Each comparison has four bits, of which the lowest three are for equal, less and greater.
	const outcomes = 0b0101_0100_0110_0001_0011_0010
	bit := 4 * op
	if less {
		bit++
	}
	if greater {
		bit += 2
	}
	return uint32(outcomes)>>(bit&31)&1 != 0
}

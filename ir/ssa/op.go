package ssa

import (
	"math"
	"math/bits"
)

// Type is the kind of a value.
type Type uint8

const (
	Void  Type = iota
	Int        // 64 bits, signed or not
	Ptr        // traced by Go's collector
	Float      // IEEE double

	varies // in the op table: given by the value or its operands
)

func (t Type) String() string { return [...]string{"void", "int", "ptr", "float", "any"}[t] }

// Width is the form of a value in memory. Narrow loads give an Int, and narrow
// stores keep its low bits.
type Width uint8

// The widths. U means zero-extended and I sign-extended.
const (
	I64 Width = iota
	U8
	U16
	U32
	I8
	I16
	I32
	Pointer
	F64
)

var widths = [...]struct {
	name string
	size int
	typ  Type
}{
	I64: {"i64", 8, Int}, U8: {"u8", 1, Int}, U16: {"u16", 2, Int}, U32: {"u32", 4, Int},
	I8: {"i8", 1, Int}, I16: {"i16", 2, Int}, I32: {"i32", 4, Int}, Pointer: {"ptr", 8, Ptr}, F64: {"f64", 8, Float},
}

func (w Width) String() string { return widths[w].name }

// Size is the number of bytes that the width takes.
func (w Width) Size() int { return widths[w].size }

// Type is the type that the width loads and stores.
func (w Width) Type() Type { return widths[w].typ }

// Signed reports whether a narrow load extends the sign.
func (w Width) Signed() bool { return w == I8 || w == I16 || w == I32 }

// Width returns the width that holds all of a value of type t.
func (t Type) Width() Width { return [...]Width{Int: I64, Ptr: Pointer, Float: F64}[t] }

// Op is an operation. Those with no contract here have it at the method of
// [Block] that makes them.
type Op uint8

const (
	Invalid Op = iota

	Const
	FrameSize // Offset × the frame's slots + Bits
	Context
	Frame
	Phi
	Copy   // left by [Value.ReplaceWith]
	Result // a result of the call just before it, or a word of the entry's value

	// For [Block.Binary] and [Block.Unary]. Integer arithmetic wraps.
	Add
	Sub
	Mul
	MulHi  // the upper 64 bits of the signed product
	MulHiU // and of the unsigned product
	Div    // signed, towards zero; the divisor is not 0, nor -1 under the least int
	Rem    // goes with Div
	DivU   // unsigned; the divisor is not 0
	RemU
	And
	Or
	Xor
	Rotl // rotations and shifts take their count modulo 64
	Shl
	Shr // logical
	Sar // arithmetic
	Neg
	Not
	BitLength // of an unsigned word; 0 for 0
	FAdd      // the sign and payload of a NaN result depend on the machine
	FSub
	FMul
	FDiv
	FNeg
	FAbs
	Sqrt
	Floor
	Ceil
	Trunc
	RoundEven
	IntToFloat // signed, to nearest
	FloatToInt // towards zero; any Int may result if it does not fit
	FloatBits
	FloatFromBits
	AddPtr // a Ptr plus an Int of bytes
	PtrToInt
	IntToPtr

	// For [Block.Checked].
	AddChecked
	SubChecked
	MulChecked

	Compare
	Select
	Guard
	Load  // base, optional index
	Store // value, base, optional index
	Poll
	CallGo
	CallNative

	// Terminators.
	Jump
	If
	IfInterrupted // what Poll becomes: to the first successor if a helper must run
	Exit
	Return
	Leave

	NumOps
)

// Property is a fact about an op.
type Property uint16

const (
	// Pure ops depend only on their operands and cannot fault, so they may move.
	Pure Property = 1 << iota
	// Effect ops stay even if their result is not used.
	Effect
	// Commutative ops may swap their operands.
	Commutative
	// Conditional ops test Cond on their first two operands.
	Conditional
	// Exits ops may return to Go with their State.
	Exits
	// Calls ops run other code, with their State. No register survives.
	Calls
	// Terminator ops end a block.
	Terminator
	// Floating ops belong to no block.
	Floating
)

type opInfo struct {
	name       string
	result     Type
	args       [4]Type
	properties Property
	// fold computes the result's bits; false means that it is not defined.
	fold func(x, y uint64) (uint64, bool)
}

var (
	anInt     = [4]Type{Int}
	twoInts   = [4]Type{Int, Int}
	aFloat    = [4]Type{Float}
	twoFloats = [4]Type{Float, Float}
	compared  = [4]Type{varies, varies}
	transfer  = [4]Type{Ptr, Int, Ptr, Int} // frame, address, p, n
)

const checked = Effect | Exits

var ops = [NumOps]opInfo{
	Invalid:   {name: "Invalid"},
	Const:     {name: "Const", result: varies, properties: Floating},
	FrameSize: {name: "FrameSize", result: Int, properties: Floating},
	Context:   {name: "Context", result: Ptr, properties: Floating},
	Frame:     {name: "Frame", result: Ptr, properties: Floating},
	Phi:       {name: "Phi", result: varies},
	Copy:      {name: "Copy", result: varies, args: [4]Type{varies}},
	Result:    {name: "Result", result: varies},

	Add:       {"Add", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { return x + y, true }},
	Sub:       {"Sub", Int, twoInts, Pure, func(x, y uint64) (uint64, bool) { return x - y, true }},
	Mul:       {"Mul", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { return x * y, true }},
	MulHi:     {"MulHi", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { return signedHigh(x, y), true }},
	MulHiU:    {"MulHiU", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { hi, _ := bits.Mul64(x, y); return hi, true }},
	Div:       {"Div", Int, twoInts, 0, foldDiv},
	Rem:       {"Rem", Int, twoInts, 0, func(x, y uint64) (uint64, bool) { q, ok := foldDiv(x, y); return x - q*y, ok }},
	DivU:      {"DivU", Int, twoInts, 0, func(x, y uint64) (uint64, bool) { return x / max(y, 1), y != 0 }},
	RemU:      {"RemU", Int, twoInts, 0, func(x, y uint64) (uint64, bool) { return x % max(y, 1), y != 0 }},
	And:       {"And", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { return x & y, true }},
	Or:        {"Or", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { return x | y, true }},
	Xor:       {"Xor", Int, twoInts, Pure | Commutative, func(x, y uint64) (uint64, bool) { return x ^ y, true }},
	Rotl:      {"Rotl", Int, twoInts, Pure, func(x, y uint64) (uint64, bool) { return bits.RotateLeft64(x, int(y&63)), true }},
	Shl:       {"Shl", Int, twoInts, Pure, func(x, y uint64) (uint64, bool) { return x << (y & 63), true }},
	Shr:       {"Shr", Int, twoInts, Pure, func(x, y uint64) (uint64, bool) { return x >> (y & 63), true }},
	Sar:       {"Sar", Int, twoInts, Pure, func(x, y uint64) (uint64, bool) { return uint64(int64(x) >> (y & 63)), true }},
	Neg:       {"Neg", Int, anInt, Pure, func(x, _ uint64) (uint64, bool) { return -x, true }},
	Not:       {"Not", Int, anInt, Pure, func(x, _ uint64) (uint64, bool) { return ^x, true }},
	BitLength: {"BitLength", Int, anInt, Pure, func(x, _ uint64) (uint64, bool) { return uint64(bits.Len64(x)), true }},

	FAdd:      {"FAdd", Float, twoFloats, Pure | Commutative, func(x, y uint64) (uint64, bool) { return folded(float(x) + float(y)) }},
	FSub:      {"FSub", Float, twoFloats, Pure, func(x, y uint64) (uint64, bool) { return folded(float(x) - float(y)) }},
	FMul:      {"FMul", Float, twoFloats, Pure | Commutative, func(x, y uint64) (uint64, bool) { return folded(float(x) * float(y)) }},
	FDiv:      {"FDiv", Float, twoFloats, Pure, func(x, y uint64) (uint64, bool) { return folded(float(x) / float(y)) }},
	FNeg:      {"FNeg", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return x ^ 1<<63, true }},
	FAbs:      {"FAbs", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return x &^ (1 << 63), true }},
	Sqrt:      {"Sqrt", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return folded(math.Sqrt(float(x))) }},
	Floor:     {"Floor", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return folded(math.Floor(float(x))) }},
	Ceil:      {"Ceil", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return folded(math.Ceil(float(x))) }},
	Trunc:     {"Trunc", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return folded(math.Trunc(float(x))) }},
	RoundEven: {"RoundEven", Float, aFloat, Pure, func(x, _ uint64) (uint64, bool) { return folded(math.RoundToEven(float(x))) }},

	IntToFloat:    {"IntToFloat", Float, anInt, Pure, func(x, _ uint64) (uint64, bool) { return folded(float64(int64(x))) }},
	FloatToInt:    {"FloatToInt", Int, aFloat, Pure, foldFloatToInt},
	FloatBits:     {"FloatBits", Int, aFloat, Pure, sameBits},
	FloatFromBits: {"FloatFromBits", Float, anInt, Pure, sameBits},
	PtrToInt:      {"PtrToInt", Int, [4]Type{Ptr}, Pure, sameBits},
	// These two are not pure: above the guard that makes it valid, the pointer
	// could mislead the collector.
	AddPtr:   {name: "AddPtr", result: Ptr, args: [4]Type{Ptr, Int}},
	IntToPtr: {name: "IntToPtr", result: Ptr, args: anInt},

	AddChecked: {"AddChecked", Int, twoInts, checked | Commutative, func(x, y uint64) (uint64, bool) { return x + y, int64((x+y^x)&(x+y^y)) >= 0 }},
	SubChecked: {"SubChecked", Int, twoInts, checked, func(x, y uint64) (uint64, bool) { return x - y, int64((x^y)&(x-y^x)) >= 0 }},
	MulChecked: {"MulChecked", Int, twoInts, checked | Commutative, func(x, y uint64) (uint64, bool) { return x * y, int64(signedHigh(x, y)) == int64(x*y)>>63 }},

	Compare:    {name: "Compare", result: Int, args: compared, properties: Pure | Conditional},
	Select:     {name: "Select", result: varies, args: [4]Type{varies, varies, varies, varies}, properties: Pure | Conditional},
	Guard:      {name: "Guard", args: compared, properties: Effect | Exits | Conditional},
	Load:       {name: "Load", result: varies},
	Store:      {name: "Store", properties: Effect},
	Poll:       {name: "Poll", properties: Effect | Calls},
	CallGo:     {name: "CallGo", properties: Effect | Calls},
	CallNative: {name: "CallNative", args: transfer, properties: Effect | Calls},

	Jump:          {name: "Jump", properties: Effect | Terminator},
	If:            {name: "If", args: compared, properties: Effect | Terminator | Conditional},
	IfInterrupted: {name: "IfInterrupted", properties: Effect | Terminator},
	Exit:          {name: "Exit", properties: Effect | Terminator | Exits},
	Return:        {name: "Return", args: transfer, properties: Effect | Terminator},
	Leave:         {name: "Leave", args: [4]Type{Ptr, Int}, properties: Effect | Terminator},
}

func (op Op) String() string { return ops[op].name }

// Is reports whether op has any of the properties.
func (op Op) Is(p Property) bool { return ops[op].properties&p != 0 }

// Fold computes a unary, binary or checked op on the bits of constants. It
// returns false if the op would exit, if its result is not defined, or if that
// is a pointer.
func (op Op) Fold(x, y uint64) (uint64, bool) {
	if fold := ops[op].fold; fold != nil {
		return fold(x, y)
	}
	return 0, false
}

func float(x uint64) float64              { return math.Float64frombits(x) }
func folded(x float64) (uint64, bool)     { return math.Float64bits(x), true }
func sameBits(x, _ uint64) (uint64, bool) { return x, true }

func signedHigh(x, y uint64) uint64 {
	hi, _ := bits.Mul64(x, y)
	return hi - uint64(int64(x)>>63)&y - uint64(int64(y)>>63)&x
}

func foldDiv(x, y uint64) (uint64, bool) {
	if y == 0 || int64(x) == math.MinInt64 && int64(y) == -1 {
		return 0, false
	}
	return uint64(int64(x) / int64(y)), true
}

func foldFloatToInt(x, _ uint64) (uint64, bool) {
	f := float(x)
	return uint64(int64(f)), f >= -(1<<63) && f < 1<<63
}

// Result returns the type of a unary, binary or checked op's result.
func (op Op) Result() Type { return ops[op].result }

package ssa

// Cond is a test of two operands of one type.
type Cond uint8

// Each condition is followed by its negation.
const (
	// For Ints and Ptrs.
	Eq Cond = iota
	Ne
	Lt // signed
	Ge
	Le
	Gt
	LtU // unsigned
	GeU
	LeU
	GtU
	NoBits  // x&y == 0
	AnyBits // x&y != 0

	// For Floats. If either is a NaN, the first of each pair is false.
	FEq
	FNe
	FLt
	FNotLt
	FLe
	FNotLe
	FGt
	FNotGt
	FGe
	FNotGe

	NumConds
)

var conds = [NumConds]struct {
	name    string
	swapped Cond
}{
	Eq: {"==", Eq}, Ne: {"!=", Ne}, Lt: {"<", Gt}, Ge: {">=", Le}, Le: {"<=", Ge}, Gt: {">", Lt},
	LtU: {"<u", GtU}, GeU: {">=u", LeU}, LeU: {"<=u", GeU}, GtU: {">u", LtU},
	NoBits: {"!&", NoBits}, AnyBits: {"&", AnyBits},
	FEq: {"==f", FEq}, FNe: {"!=f", FNe}, FLt: {"<f", FGt}, FNotLt: {"!<f", FNotGt}, FLe: {"<=f", FGe}, FNotLe: {"!<=f", FNotGe},
	FGt: {">f", FLt}, FNotGt: {"!>f", FNotLt}, FGe: {">=f", FLe}, FNotGe: {"!>=f", FNotLe},
}

func (c Cond) String() string { return conds[c].name }

// Negated returns the condition that holds exactly when c does not.
func (c Cond) Negated() Cond { return c ^ 1 }

// Swapped returns the condition that means c with the operands exchanged.
func (c Cond) Swapped() Cond { return conds[c].swapped }

// IsFloat reports whether c compares Floats.
func (c Cond) IsFloat() bool { return c >= FEq }

// Holds evaluates c on the bits of two constants.
func (c Cond) Holds(x, y uint64) bool {
	switch c {
	case Eq:
		return x == y
	case Lt:
		return int64(x) < int64(y)
	case Le:
		return int64(x) <= int64(y)
	case LtU:
		return x < y
	case LeU:
		return x <= y
	case NoBits:
		return x&y == 0
	case FEq:
		return float(x) == float(y)
	case FLt:
		return float(x) < float(y)
	case FLe:
		return float(x) <= float(y)
	case FGt:
		return float(x) > float(y)
	case FGe:
		return float(x) >= float(y)
	}
	return !c.Negated().Holds(x, y)
}

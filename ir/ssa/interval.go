package ssa

import (
	"math"
	"math/bits"
)

// interval is the signed values from lo to hi, both included.
type interval struct{ lo, hi int64 }

var (
	anyInt      = interval{math.MinInt64, math.MaxInt64}
	nonNegative = interval{0, math.MaxInt64}
	noInt       = interval{math.MaxInt64, math.MinInt64}
)

func (a interval) union(b interval) interval     { return interval{min(a.lo, b.lo), max(a.hi, b.hi)} }
func (a interval) intersect(b interval) interval { return interval{max(a.lo, b.lo), min(a.hi, b.hi)} }
func (a interval) within(b interval) bool        { return b.lo <= a.lo && a.hi <= b.hi }
func (a interval) isSingle() bool                { return a.lo == a.hi }

// corners bounds a checked op, which takes its extremes at the operands' ends. It
// reports whether the op cannot overflow; if it can, the bounds are saturated.
func corners(op Op, a, b interval) (result interval, exact bool) {
	result, exact = noInt, true
	for _, x := range [...]int64{a.lo, a.hi} {
		for _, y := range [...]int64{b.lo, b.hi} {
			word, fits := op.Fold(uint64(x), uint64(y))
			n := int64(word)
			if !fits {
				exact, n = false, math.MaxInt64
				if op == MulChecked && x^y < 0 || op != MulChecked && x < 0 {
					n = math.MinInt64
				}
			}
			result = result.union(interval{n, n})
		}
	}
	return result, exact
}

// wrapping is corners for an op that wraps instead of exiting.
func wrapping(op Op, a, b interval) interval {
	if result, exact := corners(op, a, b); exact {
		return result
	}
	return anyInt
}

// bound returns what a unary or binary op on Ints can give.
func bound(op Op, a, b interval) interval {
	switch op {
	case Add, Sub, Mul:
		return wrapping(op-Add+AddChecked, a, b)
	case Neg:
		return wrapping(SubChecked, interval{}, a)
	case Not:
		return interval{^a.hi, ^a.lo}
	case BitLength:
		return interval{0, 64}
	case And, Or, Xor:
		return boundBits(op, a, b)
	case Shl, Shr, Sar:
		return boundShift(op, a, b)
	case Div, Rem, DivU, RemU:
		return boundDivision(op, a, b)
	}
	return anyInt
}

func boundBits(op Op, a, b interval) interval {
	switch {
	case op == And && a.lo >= 0 && b.lo >= 0:
		return interval{0, min(a.hi, b.hi)}
	case op == And && a.lo >= 0:
		return interval{0, a.hi}
	case op == And && b.lo >= 0:
		return interval{0, b.hi}
	}
	ones := int64(1)<<bits.Len64(uint64(max(a.hi, b.hi, ^a.lo, ^b.lo))) - 1
	if a.lo >= 0 && b.lo >= 0 {
		return interval{0, ones}
	}
	return interval{^ones, ones}
}

func boundShift(op Op, a, count interval) interval {
	if !count.within(interval{0, 63}) {
		count = interval{0, 63}
	}
	switch {
	case op == Shl && count.hi < 63:
		return wrapping(MulChecked, a, interval{1 << count.lo, 1 << count.hi})
	case op == Sar || op == Shr && a.lo >= 0:
		return interval{min(a.lo>>count.lo, a.lo>>count.hi), max(a.hi>>count.lo, a.hi>>count.hi)}
	case op == Shr && count.lo > 0:
		return interval{0, math.MaxInt64 >> (count.lo - 1)}
	}
	return anyInt
}

func boundDivision(op Op, a, divisor interval) interval {
	if divisor.lo < 0 || divisor.hi == 0 {
		return anyInt
	}
	least, most := max(divisor.lo, 1), divisor.hi
	switch {
	case op == Div || op == DivU && a.lo >= 0:
		return interval{min(a.lo/least, a.lo/most), max(a.hi/least, a.hi/most)}
	case op == Rem || op == RemU && a.lo >= 0:
		return interval{max(min(a.lo, 0), 1-most), min(max(a.hi, 0), most-1)}
	case op == RemU:
		return interval{0, most - 1}
	}
	return anyInt
}

// order is a set of the ways in which two Ints may compare.
type order uint8

const (
	less order = 1 << iota
	equal
	greater
	lessU
	equalU
	greaterU

	signedOrders   = less | equal | greater
	unsignedOrders = lessU | equalU | greaterU
	anyOrder       = signedOrders | unsignedOrders
)

// orders gives the ways in which operands compare if a condition holds.
var orders = [NoBits]order{
	Eq: equal | equalU, Ne: anyOrder &^ (equal | equalU),
	Lt: less | lessU | greaterU, Ge: anyOrder &^ less, Le: anyOrder &^ greater, Gt: greater | lessU | greaterU,
	LtU: lessU | less | greater, GeU: anyOrder &^ lessU, LeU: anyOrder &^ greaterU, GtU: greaterU | less | greater,
}

func (o order) swapped() order {
	return o&(equal|equalU) | o&(less|lessU)<<2 | o&(greater|greaterU)>>2
}

// narrowed takes out of o what the operands' intervals rule out.
func (o order) narrowed(x, y interval) order {
	if x.lo >= y.hi {
		o &^= less
	}
	if x.hi <= y.lo {
		o &^= greater
	}
	if x.hi < y.lo || x.lo > y.hi {
		o &^= equal | equalU
	}
	if x.lo >= 0 && y.lo >= 0 {
		o &= o >> 3
		o |= o << 3
	}
	return o
}

// admits reports whether c may hold of operands that compare in one of these ways.
func (o order) admits(c Cond) bool {
	o &= orders[c]
	return o&signedOrders != 0 && o&unsignedOrders != 0
}

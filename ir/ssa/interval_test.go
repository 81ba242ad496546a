package ssa

import (
	"math"
	"math/rand/v2"
	"testing"
)

func randomInt(r *rand.Rand) int64 {
	n := []int64{r.Int64N(70), 1<<r.IntN(64) - r.Int64N(3), r.Int64() >> r.IntN(63), math.MaxInt64}[r.IntN(4)]
	if r.IntN(3) == 0 {
		return ^n
	}
	return n
}

// randomMember returns a number, and an interval that has it.
func randomMember(r *rand.Rand) (int64, interval) {
	n := randomInt(r)
	around := interval{n, n}
	for range r.IntN(3) {
		other := randomInt(r)
		around = around.union(interval{other, other})
	}
	return n, around
}

func TestBoundsHoldTheResult(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x, a := randomMember(r)
		y, b := randomMember(r)
		for op := range NumOps {
			if ops[op].result != Int || ops[op].args[0] != Int {
				continue
			}
			word, defined := op.Fold(uint64(x), uint64(y))
			got, exact := bound(op, a, b), false
			if op.Is(Exits) {
				got, exact = corners(op, a, b)
			}
			if n := int64(word); defined && !(interval{n, n}).within(got) || exact && !defined {
				t.Fatalf("%v of %d in %v and %d in %v is %d, but the bound is %v (exact: %v)", op, x, a, y, b, n, got, exact)
			}
		}
	}
}

func TestOrdersAdmitWhatHolds(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 20_000 {
		x, a := randomMember(r)
		y, b := randomMember(r)
		holds := func(c Cond) bool { return c.Holds(uint64(x), uint64(y)) }
		for known := range NoBits {
			for c := range NoBits {
				if holds(known) && holds(c) && !orders[known.Swapped()].swapped().narrowed(a, b).admits(c) {
					t.Fatalf("%d in %v %v %d in %v, but %v is ruled out", x, a, known, y, b, c)
				}
			}
		}
	}
}

func TestNegatedAndSwappedConditions(t *testing.T) {
	words := []uint64{0, 1, 2, 1 << 63, math.MaxUint64, math.Float64bits(1), math.Float64bits(-2), math.Float64bits(math.NaN())}
	for c := range NumConds {
		for _, x := range words {
			for _, y := range words {
				if c.Holds(x, y) == c.Negated().Holds(x, y) || c.Holds(x, y) != c.Swapped().Holds(y, x) {
					t.Errorf("%#x %v %#x", x, c, y)
				}
			}
		}
	}
}

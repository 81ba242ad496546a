package stablesort

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSortsAgreeWithTheLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	byRank := func(a, b Item) int { return cmp.Compare(a.Rank, b.Rank) }
	for round := range 400 {
		ranks := make([]uint64, r.IntN(1<<r.IntN(12)))
		shift := r.IntN(64)
		for i := range ranks {
			ranks[i] = r.Uint64() >> shift >> r.IntN(1+round%2*40)
		}
		if round%3 == 0 {
			slices.Sort(ranks[:r.IntN(len(ranks)+1)])
		}
		if round%5 == 0 {
			slices.Reverse(ranks)
		}
		items := make([]Item, len(ranks))
		for i, rank := range ranks {
			items[i] = Item{rank, i}
		}
		want, ranked, shuffled := slices.Clone(items), slices.Clone(items), slices.Clone(items)
		slices.SortStableFunc(want, byRank)
		ByRank(ranked, new([]Item), func() bool { return false })
		ByLess(items, func(a, b int) bool { return ranks[a] < ranks[b] })
		if !slices.Equal(ranked, want) || !slices.Equal(items, want) {
			t.Fatalf("round %d: %d items are out of order", round, len(items))
		}
		ByLess(shuffled, func(int, int) bool { return r.IntN(2) == 0 })
		slices.SortFunc(shuffled, func(a, b Item) int { return cmp.Or(byRank(a, b), a.At-b.At) })
		if !slices.Equal(shuffled, want) {
			t.Fatalf("round %d: an inconsistent comparison lost items", round)
		}
	}
}

func TestRanksKeepOrder(t *testing.T) {
	floats := []float64{math.Inf(-1), -2, -1e-300, 0, 1e-300, 3, math.Inf(1)}
	if !slices.IsSortedFunc(floats, func(a, b float64) int { return cmp.Compare(FloatRank(a), FloatRank(b)) }) {
		t.Error("floats rank out of order")
	}
	if FloatRank(math.Copysign(0, -1)) != FloatRank(0) {
		t.Error("the zeros rank differently")
	}
	words := []string{"", "\x00", "a", "a\x00", "abcdefg", "abcdefg\x00", "b"}
	for i := 1; i < len(words); i++ {
		if StringRank(words[i-1]) >= StringRank(words[i]) {
			t.Errorf("%q does not rank below %q", words[i-1], words[i])
		}
	}
}

package stablesort

import (
	"slices"
	"sort"
)

// maxInsertion is the length below which binary insertion needs fewer comparisons than merging.
const maxInsertion = 64

// ByLess sorts items with a comparison of the elements at two positions. However inconsistent
// that is, the result is a permutation. For a short sequence the comparisons are those of
// CPython, so that partial orders and NaNs give the same result.
func ByLess(items []Item, less func(a, b int) bool) {
	shortest := len(items)
	for shortest >= maxInsertion {
		shortest = (shortest + 1) / 2
	}
	m := merger{less: less}
	starts := make([]int, 0, 16) // of the runs not yet merged, which get shorter towards the end
	for end := 0; end < len(items); {
		starts = append(starts, end)
		rest := items[end:]
		n := m.naturalRun(rest)
		for ; n < min(shortest, len(rest)); n++ {
			item := rest[n]
			at := m.after(rest[:n], item)
			copy(rest[at+1:n+1], rest[at:n])
			rest[at] = item
		}
		end += n
		for k := len(starts) - 1; k > 0 && (end == len(items) || starts[k]-starts[k-1] < 2*(end-starts[k])); k-- {
			m.merge(items[starts[k-1]:end], starts[k]-starts[k-1])
			starts = starts[:k]
		}
	}
}

type merger struct {
	less    func(a, b int) bool
	scratch []Item
}

// after returns the position in a sorted run that follows everything not greater than item.
func (m *merger) after(run []Item, item Item) int {
	return sort.Search(len(run), func(i int) bool { return m.less(item.At, run[i].At) })
}

// naturalRun returns the length of the sorted run at the start of items, having turned round one
// that descends.
func (m *merger) naturalRun(items []Item) int {
	falls := func(i int) bool { return m.less(items[i].At, items[i-1].At) }
	ascend := func(n int) int {
		for n < len(items) && !falls(n) {
			n++
		}
		return n
	}
	n := ascend(1)
	if n == len(items) || n > 1 && m.less(items[0].At, items[n-1].At) {
		return n
	}
	// Each group of equal items is turned twice, which keeps their order.
	slices.Reverse(items[:n])
	group := n
	for n++; n < len(items); n++ {
		if falls(n) {
			slices.Reverse(items[group:n])
			group = n
		} else if m.less(items[n-1].At, items[n].At) {
			break
		}
	}
	slices.Reverse(items[group:n])
	slices.Reverse(items[:n])
	return ascend(n)
}

// winningStreak is how often in a row one run must supply the next item before a search for the
// end of the streak is likely to save comparisons.
const winningStreak = 7

// merge joins the sorted runs items[:middle] and items[middle:].
func (m *merger) merge(items []Item, middle int) {
	m.scratch = append(m.scratch[:0], items[:middle]...)
	left, right, out := m.scratch, items[middle:], items
	for streak := 0; len(left) > 0 && len(right) > 0; { // positive for the left run, negative for the right
		switch {
		case streak >= winningStreak:
			n := gallop(len(left), func(i int) bool { return m.less(right[0].At, left[i].At) })
			out, left, streak = out[copy(out, left[:n]):], left[n:], 0
		case streak <= -winningStreak:
			n := gallop(len(right), func(i int) bool { return !m.less(right[i].At, left[0].At) })
			out, right, streak = out[copy(out, right[:n]):], right[n:], 0
		case m.less(right[0].At, left[0].At):
			out[0], out, right, streak = right[0], out[1:], right[1:], min(streak, 0)-1
		default:
			out[0], out, left, streak = left[0], out[1:], left[1:], max(streak, 0)+1
		}
	}
	copy(out, left)
}

// gallop is sort.Search for an answer that is likely to be small.
func gallop(n int, reached func(int) bool) int {
	lo, hi := 0, 0
	for hi < n && !reached(hi) {
		lo, hi = hi+1, 2*hi+1
	}
	return lo + sort.Search(min(hi, n)-lo, func(i int) bool { return reached(lo + i) })
}

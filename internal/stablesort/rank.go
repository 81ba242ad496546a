// Package stablesort has two stable sorts: one by integer ranks, which compares little, and one for
// any comparison, which calls it as seldom as it can.
//
// It is part of the engine's insides and is not offered as an API.
package stablesort

import (
	"math"
	"math/bits"
	"slices"
)

// Item stands for the element at a position of the caller's sequence.
type Item struct {
	Rank uint64
	At   int
}

// IntRank returns a rank that orders as i does.
func IntRank(i int64) uint64 { return uint64(i) ^ 1<<63 }

// FloatRank returns a rank that orders as f does, which is not a NaN. The two zeros rank alike.
func FloatRank(f float64) uint64 {
	if f < 0 {
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | 1<<63
}

// StringRankBytes is how many bytes of a string one rank covers.
const StringRankBytes = 7

// StringRank returns a rank that orders as the start of s does.
func StringRank(s string) uint64 {
	rank := uint64(min(len(s), StringRankBytes+1))
	for i := range min(len(s), StringRankBytes) {
		rank |= uint64(s[i]) << (56 - 8*i)
	}
	return rank
}

// StringContinues reports whether the string with that rank has bytes that it does not cover.
func StringContinues(rank uint64) bool { return rank&0xff > StringRankBytes }

const (
	fewItems      = 20 // insertion is quickest for these
	manyItems     = 1 << 14
	maxBucketBits = 10
)

// ByRank sorts items by rank. It needs scratch of the same length, unless they are few. A
// long sort calls stop now and then, and leaves the items in any order once that returns true.
func ByRank(items []Item, scratch *[]Item, stop func() bool) {
	if len(items) <= fewItems {
		insert(items)
		return
	}
	sorted := 1
	for sorted < len(items) && items[sorted-1].Rank <= items[sorted].Rank {
		sorted++
	}
	if sorted == len(items) {
		return
	}
	if len(*scratch) < len(items) {
		*scratch = make([]Item, len(items))
	}
	if sorted < len(items)/2 {
		distribute(items, *scratch, stop)
		return
	}
	// A sorted list that has been added to.
	distribute(items[sorted:], *scratch, stop)
	tail := (*scratch)[:copy(*scratch, items[sorted:])]
	for i, j := sorted-1, len(tail)-1; j >= 0; {
		if i >= 0 && items[i].Rank > tail[j].Rank {
			items[i+j+1] = items[i]
			i--
		} else {
			items[i+j+1] = tail[j]
			j--
		}
	}
}

func insert(items []Item) {
	for i := 1; i < len(items); i++ {
		item, j := items[i], i
		for ; j > 0 && items[j-1].Rank > item.Rank; j-- {
			items[j] = items[j-1]
		}
		items[j] = item
	}
}

const pollInterval = 1 << 16

// PollsAt reports whether a pass over the items should ask at this one whether to stop.
func PollsAt(i int) bool { return i&(pollInterval-1) == pollInterval-1 }

// distribute deals the items into buckets that divide their span of ranks evenly, and sorts each.
func distribute(items, scratch []Item, stop func() bool) {
	lowest, highest := items[0].Rank, items[0].Rank
	for _, item := range items {
		lowest, highest = min(lowest, item.Rank), max(highest, item.Rank)
	}
	if lowest == highest {
		return
	}
	shift := max(bits.Len64(highest-lowest)-min(bits.Len(uint(len(items))), maxBucketBits), 0) & 63
	scratch = scratch[:0]
	var ends []uint32
	if buckets := (highest-lowest)>>shift + 1; buckets <= 128 {
		ends = new([128]uint32)[:buckets]
	} else {
		ends = new([1 << maxBucketBits]uint32)[:buckets]
	}
	for part := range slices.Chunk(items, pollInterval) {
		if len(part) == pollInterval && stop() {
			return
		}
		for _, item := range part {
			ends[(item.Rank-lowest)>>shift]++
		}
		scratch = append(scratch, part...)
	}
	var total, largest uint32
	for i, count := range ends {
		ends[i], total, largest = total, total+count, max(largest, count)
	}
	for part := range slices.Chunk(scratch, pollInterval) {
		if len(part) == pollInterval && stop() {
			copy(items, scratch)
			return
		}
		for _, item := range part {
			end := &ends[(item.Rank-lowest)>>shift]
			items[*end] = item
			*end++
		}
	}
	switch {
	case shift == 0:
	case largest <= fewItems:
		insert(items)
	default:
		start := uint32(0)
		for _, end := range ends {
			if len(items) > manyItems && stop() {
				return
			}
			if bucket := items[start:end]; len(bucket) > fewItems {
				distribute(bucket, scratch, stop)
			} else {
				insert(bucket)
			}
			start = end
		}
	}
}

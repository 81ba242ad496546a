package containers

import (
	"slices"
	"sync"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stablesort"
)

// Sort implements list.sort. key may be None or Nil.
//
// Keys that are all small ints, all floats or all strs are sorted by rank, without comparisons.
// Tuples are sorted in that way by their first items, the ties among those by their second items,
// and so on. Only what is left over is compared in pairs.
func Sort(t *object.Thread, l *object.List, key object.Value, descending bool) error {
	if key.Absent() && sortBare(l, descending) {
		return nil
	}
	// The list looks empty to the Python code that runs meanwhile.
	work := object.NewList()
	work.Swap(l)
	defer t.Unpin(t.Pin(work.Value()))
	err := sortDetached(t, work, key, descending)
	if l.Swap(work); err == nil && work.Touched() {
		return object.ValueError.Exception("list modified during sort")
	}
	return err
}

// fewItems is the length up to which a sort allocates nothing.
const fewItems = 128

var sortingRooms = sync.Pool{New: func() any { return new([2][fewItems]stablesort.Item) }}

// sortBare sorts a short list of small ints where it is, and reports whether l is one.
func sortBare(l *object.List, descending bool) bool {
	if l.Tag() != object.Int(0).Head() || l.Len() > fewItems/4 {
		return false
	}
	words := l.Words()
	for i, w := range words {
		for ; i > 0 && (int64(words[i-1]) > int64(w)) != descending; i-- {
			words[i] = words[i-1]
		}
		words[i] = w
	}
	return true
}

func sortedLetters(ascii string) *object.List {
	letters := append(make([]byte, 0, fewItems), ascii...)
	slices.Sort(letters)
	l := object.MakeList(nil, len(letters))
	for i, c := range letters {
		l.Boxed()[i] = object.Char(rune(c)).Value()
	}
	return l
}

func sortDetached(t *object.Thread, l *object.List, key object.Value, descending bool) error {
	s := sorter{t: t, keys: l}
	n := l.Len()
	if !key.Absent() {
		if n > fewItems {
			s.keys = object.RoomyList(nil, n)
		} else {
			s.keys = t.Draft()
		}
		defer t.Scrap(s.keys)
		t.Pin(s.keys.Value())
		for i := range n {
			if err := t.Poll(); err != nil {
				return err
			}
			itsKey, err := t.Call(key, l.At(i))
			if err != nil {
				return err
			}
			s.keys.Append(itsKey)
		}
	}
	if n < 2 {
		return nil
	}
	var items []stablesort.Item
	if n > fewItems {
		items = make([]stablesort.Item, n)
	} else {
		room := sortingRooms.Get().(*[2][fewItems]stablesort.Item)
		defer sortingRooms.Put(room)
		items, s.scratch = room[0][:n], room[1][:]
	}
	// Reversing before and after keeps equal items in order.
	for i := range items {
		if items[i].At = i; descending {
			items[i].At = n - 1 - i
		}
		if stablesort.PollsAt(i) && s.stopped() {
			return s.err
		}
	}
	if s.sort(items, wholeKey); s.err != nil && t.Halting != nil {
		return s.err
	}
	if l.Tag() != nil {
		words := l.Words()
		for i := range items {
			items[i].Rank = words[items[i].At]
		}
		for i := range items {
			words[i] = items[i].Rank
		}
	} else {
		permute(t, l.Values(), items)
	}
	if descending {
		reverse(l)
	}
	return s.err
}

func permute(t *object.Thread, values []object.Value, items []stablesort.Item) {
	draft := t.Draft()
	defer t.Scrap(draft)
	draft.AppendAll(values)
	old := draft.Values()
	for i := range items {
		values[i] = old[items[i].At]
	}
}

type sorter struct {
	t       *object.Thread
	keys    *object.List
	scratch []stablesort.Item
	err     error // of the first comparison that failed, after which none is made
}

const (
	wholeKey = -1 // in place of a column of tuples
	// Past these, keys that are still tied are compared in pairs, which bounds the recursion.
	maxColumns    = 16
	maxRankedText = 32 * stablesort.StringRankBytes
)

// cell returns a column of an item's key, or Nil if the key is too short.
func (s *sorter) cell(item stablesort.Item, column int) object.Value {
	key := s.keys.At(item.At)
	if column == wholeKey {
		return key
	}
	if cells := object.As[object.Tuple](key).Items(); column < len(cells) {
		return cells[column]
	}
	return object.Nil
}

// sort orders items whose keys are equal before the column.
func (s *sorter) sort(items []stablesort.Item, column int) {
	switch kind := s.rank(items, column); {
	case kind == object.KindTuple && column == wholeKey:
		s.sort(items, 0)
	case kind == object.KindNone:
	case kind == object.KindStr:
		s.sortText(items, column, 0)
	case kind == object.KindInt || kind == object.KindFloat:
		stablesort.ByRank(items, &s.scratch, s.stopped)
		for column != wholeKey && len(items) > 0 && !s.stopped() {
			var tied []stablesort.Item
			if tied, items = cutTies(items); len(tied) > 1 {
				s.sort(tied, column+1)
			}
		}
	default:
		stablesort.ByLess(items, s.less)
	}
}

// rank returns the kind that all cells of a column have, having ranked numbers. That is KindNone if
// all keys end before the column, and KindOther if the cells must be compared in pairs.
func (s *sorter) rank(items []stablesort.Item, column int) object.Kind {
	if column == maxColumns {
		return object.KindOther
	}
	var common object.Kind
	for i := range items {
		if stablesort.PollsAt(i) && s.stopped() {
			return object.KindNone
		}
		v, kind := s.cell(items[i], column), object.KindNone
		if n, ok := v.Small(); ok || v.IsBool() {
			items[i].Rank, kind = stablesort.IntRank(n), object.KindInt
		} else if f, ok := v.PlainFloat(); ok {
			items[i].Rank, kind = stablesort.FloatRank(f), object.KindFloat
		} else if !v.IsNil() {
			if kind = v.Exact(); v.Kind() == object.KindTuple && object.SameFunc(v.Type().Compare, object.TupleType.Compare) {
				kind = object.KindTuple
			} else if kind != object.KindStr {
				return object.KindOther
			}
		}
		if i > 0 && kind != common {
			return object.KindOther
		}
		common = kind
	}
	return common
}

// sortText orders items whose cells are strs with the same first offset bytes.
func (s *sorter) sortText(items []stablesort.Item, column, offset int) {
	if offset == maxRankedText {
		stablesort.ByLess(items, s.less)
		return
	}
	for i := range items {
		if stablesort.PollsAt(i) && s.stopped() {
			return
		}
		items[i].Rank = stablesort.StringRank(object.As[object.Str](s.cell(items[i], column)).String()[offset:])
	}
	stablesort.ByRank(items, &s.scratch, s.stopped)
	for len(items) > 0 && !s.stopped() {
		var tied []stablesort.Item
		switch tied, items = cutTies(items); {
		case len(tied) == 1:
		case stablesort.StringContinues(tied[0].Rank):
			s.sortText(tied, column, offset+stablesort.StringRankBytes)
		case column != wholeKey:
			s.sort(tied, column+1)
		}
	}
}

// cutTies splits off the items that rank as the first does.
func cutTies(items []stablesort.Item) (tied, rest []stablesort.Item) {
	n := 1
	for n < len(items) && items[n].Rank == items[0].Rank {
		n++
	}
	return items[:n], items[n:]
}

// stopped polls, and reports whether the sort has failed.
func (s *sorter) stopped() bool {
	if s.err == nil {
		s.err = s.t.Poll()
	}
	return s.err != nil
}

func (s *sorter) less(a, b int) (less bool) {
	if !s.stopped() {
		less, s.err = Less(s.t, s.keys.At(a), s.keys.At(b))
	}
	return less
}

// Less returns the truth of a < b. It is quick for numbers, strs and tuples of them.
func Less(t *object.Thread, a, b object.Value) (bool, error) {
	if a.Exact() == object.KindTuple && b.Exact() == object.KindTuple {
		xs, ys := object.As[object.Tuple](a).Items(), object.As[object.Tuple](b).Items()
		for i := 0; i < len(xs) && i < len(ys); i++ {
			x, y := xs[i], ys[i]
			if x == y {
				continue
			}
			if m, ok := x.Small(); ok && y.Head() == x.Head() {
				return m < int64(y.Payload()), nil
			}
			equal, ok := object.QuickCompare(x, y, object.Eq)
			if !ok {
				break
			}
			if !equal {
				return t.Holds(x, y, object.Lt)
			}
		}
	}
	return t.Holds(a, b, object.Lt)
}

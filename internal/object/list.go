package object

import (
	"slices"
	"unsafe"
)

// List is a list. While all its items are small ints, or all floats, or all bools, it keeps their
// one tag and only their payloads: half the memory, and nothing for the collector to scan.
type List struct {
	Header
	data     unsafe.Pointer // capacity uint64s if tag is set, else capacity Values
	length   int
	capacity int
	tag      *Header
}

func bare(v Value) bool { return v.p == &intTag || v.p == &floatTag || v.p == &boolTag }

// sharedTag returns the tag under which all items can be kept bare, or nil.
func sharedTag(items []Value) *Header {
	if len(items) == 0 || !bare(items[0]) {
		return nil
	}
	for _, item := range items[1:] {
		if item.p != items[0].p {
			return nil
		}
	}
	return items[0].p
}

// NewList returns a list with a copy of items. A short one takes a single allocation.
func NewList(items ...Value) *List {
	tag := sharedTag(items)
	l := MakeList(tag, len(items))
	if tag == nil {
		dst := l.values()
		for i := range dst {
			dst[i] = items[i]
		}
		return l
	}
	dst := l.words()
	for i := range dst {
		dst[i] = items[i].n
	}
	return l
}

// ListOf returns a list that may take over items.
func ListOf(items []Value) *List {
	if len(items) <= 4 || sharedTag(items) != nil {
		return NewList(items...)
	}
	l := &List{Header: Header{ListType.instances}}
	l.setValues(items)
	return l
}

// MakeList returns a list of n items for the caller to fill at once, through Words if tag is set
// and otherwise through Values.
func MakeList(tag *Header, n int) *List {
	var l *List
	switch {
	case n == 0:
		l, tag = new(List), nil
	case tag != nil && n <= 3:
		l = listWithRoom[[3]uint64](3)
	case tag != nil && n <= 7:
		l = listWithRoom[[7]uint64](7)
	case tag != nil && n <= 17:
		l = listWithRoom[[17]uint64](17)
	case tag != nil:
		l = &List{data: unsafe.Pointer(&make([]uint64, n)[0]), capacity: n}
	case n <= 2:
		l = listWithRoom[[2]Value](2)
	case n <= 4:
		l = listWithRoom[[4]Value](4)
	case n <= 8:
		l = listWithRoom[[8]Value](8)
	case n <= 12:
		l = listWithRoom[[12]Value](12)
	case n <= MaxListRoom:
		l = listWithRoom[[MaxListRoom]Value](MaxListRoom)
	default:
		l = &List{data: unsafe.Pointer(&make([]Value, n)[0]), capacity: n}
	}
	l.shape, l.length, l.tag = ListType.instances, n, tag
	return l
}

// MaxListRoom is the most items that share their list's allocation.
const MaxListRoom = 17

// RoomyList returns an empty list with room for n items, kept as MakeList would.
func RoomyList(tag *Header, n int) *List {
	l := MakeList(tag, n)
	l.length = 0
	return l
}

func listWithRoom[Room any](capacity int) *List {
	whole := new(struct {
		List
		room Room
	})
	whole.data, whole.capacity = unsafe.Pointer(&whole.room), capacity
	return &whole.List
}

func (l *List) words() []uint64 { return unsafe.Slice((*uint64)(l.data), l.capacity)[:l.length] }
func (l *List) values() []Value { return unsafe.Slice((*Value)(l.data), l.capacity)[:l.length] }

func (l *List) setWords(tag *Header, words []uint64) {
	l.data, l.length, l.capacity, l.tag = unsafe.Pointer(unsafe.SliceData(words)), len(words), cap(words), tag
}

func (l *List) setValues(values []Value) {
	// The room that the list was made with must not keep its old items alive.
	if l.tag == nil && uintptr(l.data)-uintptr(unsafe.Pointer(l)) == unsafe.Sizeof(*l) && (cap(values) == 0 || cap(values) > l.capacity) {
		clear(l.values())
	}
	l.data, l.length, l.capacity, l.tag = unsafe.Pointer(unsafe.SliceData(values)), len(values), cap(values), nil
}

// Len returns the number of items.
func (l *List) Len() int { return l.length }

// Tag returns the tag of a bare list, or nil.
func (l *List) Tag() *Header { return l.tag }

// Words returns the payloads of a bare list, in place.
func (l *List) Words() []uint64 { return l.words() }

// Values returns the items in place. A bare list stops being one, so prefer At or Snapshot.
func (l *List) Values() []Value {
	if l.tag != nil {
		l.setValues(l.AppendTo(make([]Value, 0, l.length+1)))
	}
	return l.values()
}

// Boxed returns the items in place, or none if the list is bare.
func (l *List) Boxed() []Value {
	if l.tag != nil {
		return nil
	}
	return l.values()
}

// Snapshot returns a copy of the items.
func (l *List) Snapshot() []Value { return l.AppendTo(make([]Value, 0, l.length)) }

// AppendTo appends the items to dst.
func (l *List) AppendTo(dst []Value) []Value {
	if l.tag == nil {
		return append(dst, l.values()...)
	}
	dst = slices.Grow(dst, l.length)
	for _, word := range l.words() {
		dst = append(dst, Value{l.tag, word})
	}
	return dst
}

// At returns item i. The caller has checked that 0 <= i < Len.
func (l *List) At(i int) Value {
	if l.tag != nil {
		return Value{l.tag, *(*uint64)(unsafe.Add(l.data, i*8))}
	}
	return *(*Value)(unsafe.Add(l.data, i*ValueSize))
}

// Set replaces item i. The caller has checked that 0 <= i < Len.
func (l *List) Set(i int, v Value) {
	switch l.tag {
	case v.p:
		*(*uint64)(unsafe.Add(l.data, i*8)) = v.n
	case nil:
		*(*Value)(unsafe.Add(l.data, i*ValueSize)) = v
	default:
		l.Values()[i] = v
	}
}

// Append adds an item.
func (l *List) Append(v Value) {
	if n := l.length; n < l.capacity {
		switch l.tag {
		case v.p:
			*(*uint64)(unsafe.Add(l.data, n*8)) = v.n
			l.length++
			return
		case nil:
			*(*Value)(unsafe.Add(l.data, n*ValueSize)) = v
			l.length++
			return
		}
	}
	switch {
	case l.length == 0 && bare(v):
		l.setWords(v.p, append(make([]uint64, 0, 4), v.n))
	case l.length == 0:
		l.setValues(append(make([]Value, 0, 4), v))
	case l.tag == v.p:
		l.setWords(v.p, append(roomFor(l.words(), 1), v.n))
	default:
		l.setValues(append(roomFor(l.Values(), 1), v))
	}
}

// AppendAll adds items to a list that is not bare, or that stops being so.
func (l *List) AppendAll(items []Value) { l.setValues(append(l.Values(), items...)) }

// roomFor grows s faster than append would: each copy that a list leaves behind is garbage.
func roomFor[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	if len(s) < 1<<16 {
		return slices.Grow(s, max(n, len(s)))
	}
	return slices.Grow(s, max(n, len(s)/2))
}

// Pop removes and returns the last item of a list that has one.
func (l *List) Pop() Value {
	v := l.At(l.length - 1)
	if l.tag == nil {
		l.values()[l.length-1] = Nil
	}
	l.length--
	return v
}

// Clear removes all items.
func (l *List) Clear() { l.setValues(nil) }

// Swap exchanges the contents of two lists.
func (l *List) Swap(other *List) {
	*l, *other = *other, *l
	l.Header, other.Header = other.Header, l.Header
}

// Sub returns a new list of the items from lo up to hi, for 0 <= lo <= hi <= Len.
func (l *List) Sub(lo, hi int) *List {
	sub := MakeList(l.tag, hi-lo)
	if sub.tag != nil {
		copy(sub.words(), l.words()[lo:hi])
	} else if lo < hi {
		copy(sub.values(), l.values()[lo:hi])
	}
	return sub
}

// Splice replaces the items from lo up to hi with those of src, which may be nil or l itself.
func (l *List) Splice(lo, hi int, src *List) {
	switch {
	case src == l:
		l.Splice(lo, hi, l.Sub(0, l.length))
	case src == nil || src.length == 0:
		if l.tag != nil {
			l.setWords(l.tag, cut(l.words(), lo, hi))
		} else {
			l.setValues(cut(l.values(), lo, hi))
		}
	case src.tag != nil && src.tag == l.tag && src.length == hi-lo:
		copy(l.words()[lo:], src.words())
	case src.tag != nil && src.tag == l.tag:
		l.setWords(l.tag, replace(l.words(), lo, hi, src.words()))
	case src.tag != nil && hi-lo == l.length:
		l.setWords(src.tag, slices.Clone(src.words()))
	case src.tag != nil:
		l.setValues(replace(l.Values(), lo, hi, src.Snapshot()))
	default:
		l.setValues(replace(l.Values(), lo, hi, src.values()))
	}
}

func replace[T any](s []T, lo, hi int, with []T) []T {
	return slices.Replace(roomFor(s, len(with)-(hi-lo)), lo, hi, with...)
}

// cut deletes from the front without moving the rest, so that pop(0) is cheap.
func cut[T any](s []T, lo, hi int) []T {
	if lo == 0 && hi < len(s) {
		clear(s[:hi])
		return s[hi:]
	}
	return slices.Delete(s, lo, hi)
}

// Insert puts v before item i, for 0 <= i <= Len.
func (l *List) Insert(i int, v Value) {
	l.Append(v)
	if l.tag != nil {
		words := l.words()
		copy(words[i+1:], words[i:])
	} else {
		values := l.values()
		copy(values[i+1:], values[i:])
	}
	l.Set(i, v)
}

// Reserve makes room for n more items like those that the list has.
func (l *List) Reserve(n int) {
	if l.tag != nil {
		l.setWords(l.tag, slices.Grow(l.words(), n))
	} else {
		l.setValues(slices.Grow(l.values(), n))
	}
}

// Touched reports whether a list that was made empty has had items since.
func (l *List) Touched() bool { return l.capacity > 0 }

// extendPlain appends the items of a container that can be read without an iterator, if v is one.
func (l *List) extendPlain(v Value) bool {
	switch v.Exact() {
	case KindTuple:
		items := As[Tuple](v).Items()
		for i, item := range items {
			l.appendOneOf(item, len(items)-i)
		}
	case KindStr:
		s := As[Str](v)
		if !s.IsASCII() || s.length > maxScanned {
			return false
		}
		for i, c := range ReadOnly(s.s) {
			l.appendOneOf(latin1[c].Value(), s.length-i)
		}
	case KindDict:
		left := As[Dict](v).used
		for key := range As[Dict](v).All() {
			l.appendOneOf(key, left)
			left--
		}
	case KindSet, KindFrozenSet:
		left := As[Set](v).used
		for key := range As[Set](v).All() {
			l.appendOneOf(key, left)
			left--
		}
	case KindRange:
		r := As[Range](v)
		if r.Start.p != &intTag || r.Stop.p != &intTag || r.Step.p != &intTag || r.Length.p != &intTag {
			return false
		}
		for next, left := r.Start.n, int(r.Length.n); left > 0; next, left = next+r.Step.n, left-1 {
			l.appendOneOf(Value{&intTag, next}, left)
		}
	default:
		return false
	}
	return true
}

// appendOneOf appends the first of n items that are to come, having made room for all.
func (l *List) appendOneOf(v Value, n int) {
	switch {
	case l.length < l.capacity:
	case l.length == 0 && bare(v):
		l.setWords(v.p, make([]uint64, 0, n))
	case l.tag != nil:
		l.setWords(l.tag, roomFor(l.words(), n))
	default:
		l.setValues(roomFor(l.values(), n))
	}
	l.Append(v)
}

package object

import "unsafe"

// Tuple is the head of a tuple. Its items follow it in the same allocation, an array of Values
// whose first element this overlays.
type Tuple struct {
	Header
	n int
}

// EmptyTuple is ().
var EmptyTuple = &Tuple{Header: Header{TupleType.instances}}

// MakeTuple returns a tuple of n items for the caller to fill at once.
func MakeTuple(n int) *Tuple {
	var head *Value
	switch n {
	case 0:
		return EmptyTuple
	case 1:
		head = &new([2]Value)[0]
	case 2:
		head = &new([3]Value)[0]
	case 3:
		head = &new([4]Value)[0]
	default:
		head = &make([]Value, n+1)[0]
	}
	tuple := (*Tuple)(unsafe.Pointer(head))
	tuple.shape, tuple.n = TupleType.instances, n
	return tuple
}

// MakeUntracedTuples fills into with tuples of n items that share one allocation, in which the
// collector follows no pointers. Their items must not be on the heap.
func MakeUntracedTuples(into []*Header, n int) {
	words := (n + 1) * ValueSize / 8
	chunk := make([]uint64, len(into)*words)
	for i := range into {
		tuple := (*Tuple)(unsafe.Pointer(&chunk[i*words]))
		tuple.shape, tuple.n = TupleType.instances, n
		into[i] = &tuple.Header
	}
}

// NewTuple returns a tuple with a copy of items.
func NewTuple(items ...Value) *Tuple {
	tuple := MakeTuple(len(items))
	dst := tuple.Items()
	for i := range dst {
		dst[i] = items[i]
	}
	return tuple
}

// TupleOf is NewTuple as a Value.
func TupleOf(items ...Value) Value { return NewTuple(items...).Value() }

// NewTupleOf returns an instance of typ, tuple or a subclass, with a copy of items.
func NewTupleOf(typ *Type, items []Value) *Tuple {
	if typ == TupleType {
		return NewTuple(items...)
	}
	whole := make([]Value, len(items)+2) // the first is the prefix
	tuple := (*Tuple)(unsafe.Pointer(&whole[1]))
	tuple.shape, tuple.n = typ.instances, len(items)
	copy(whole[2:], items)
	return tuple
}

// Len returns the number of items. A nil Tuple has none.
func (t *Tuple) Len() int {
	if t == nil {
		return 0
	}
	return t.n
}

// Items returns the items, which must not be changed once the tuple is in use.
func (t *Tuple) Items() []Value {
	if t == nil || t.n == 0 {
		return nil
	}
	return unsafe.Slice((*Value)(unsafe.Add(unsafe.Pointer(t), ValueSize)), t.n)
}

// TupleGetter is the descriptor of a named tuple's field. Its Index never changes.
type TupleGetter struct {
	Header
	Index int
	Doc   Value
}

// TupleGetterType is the type of those descriptors.
var TupleGetterType = NewType[TupleGetter]("collections._tuplegetter", ObjectType, 0)

package object

import "unsafe"

// A container that grows an item at a time is held to the size limit where it grows.

// The bytes that an item counts for, if it is not a plain Value.
const (
	DictItemSize = int(unsafe.Sizeof(Entry{}))
	SetItemSize  = int(unsafe.Sizeof(SetEntry{}))
)

// CheckRoom refuses one more item for a container that has so many of size bytes each.
func (t *Thread) CheckRoom(items, size int) error {
	if (items+1)*size > t.Engine.SizeLimit {
		return NewException(MemoryError)
	}
	return nil
}

// CheckRoom refuses one more item if the list would have to grow for it, and is at the limit.
func (l *List) CheckRoom(t *Thread) error {
	if l.length < l.capacity {
		return nil
	}
	return t.CheckRoom(l.length, ValueSize)
}

// Push is Append within the limit.
func (l *List) Push(t *Thread, v Value) error {
	if err := l.CheckRoom(t); err != nil {
		return err
	}
	l.Append(v)
	return nil
}

// Insert is Add within the limit.
func (d *Dict) Insert(t *Thread, key Value, hash int64, value Value) error {
	if err := t.CheckRoom(d.used, DictItemSize); err != nil {
		return err
	}
	d.Add(key, hash, value)
	return nil
}

// plainLength returns the number of items in a built-in container, or left in a built-in iterator,
// or else zero.
func plainLength(v Value) int {
	switch v.Exact() {
	case KindList:
		return As[List](v).length
	case KindTuple:
		return As[Tuple](v).Len()
	case KindDict:
		return As[Dict](v).used
	case KindSet, KindFrozenSet:
		return As[Set](v).used
	case KindRange:
		if n, fits := As[Range](v).Length.Small(); fits {
			return int(n)
		}
	case KindOther:
		return itemsLeft(v)
	}
	return 0
}

func itemsLeft(it Value) int {
	switch it.Type() {
	case ListIterType, TupleIterType:
		if s := As[SeqIter](it); s.Seq != nil {
			return max(plainLength(s.Seq.Value())-s.Index, 0)
		}
	case DictKeyIterType, DictValueIterType, DictItemIterType:
		return As[DictIter](it).Remaining
	case ZipType:
		least := 0
		for i, source := range As[Zip](it).Sources.Items() {
			if source.Type() == ZipType { // they can nest without end
				return 0
			} else if n := itemsLeft(source); i == 0 || n < least {
				least = n
			}
		}
		return least
	}
	return 0
}

// Expect returns a guess at the number of an iterable's items, up to most. It runs no Python code.
func Expect(iterable Value, most int) int { return min(plainLength(iterable), most) }

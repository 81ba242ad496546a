package object

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/arith"
)

// Dict is a dict: its entries in insertion order and, once there are more than a few, an
// open-addressed index into them.
type Dict struct {
	Header
	entries  []Entry
	index    *int32 // mask+1 slots: an entry's position plus one, zero if never used, or vacated
	mask     uint32
	free     uint32 // how many more slots of the index may come into use
	used     int
	bindings map[string]*Binding
}

// Entry is an item of a dict. A deleted one has a Nil key.
type Entry struct {
	Hash       int64
	Key, Value Value
}

const (
	maxUnindexed = 8
	vacated      = -1
	noHash       = -1 // no object hashes to it
)

// NewDict returns an empty dict.
func NewDict() *Dict { return &Dict{Header: Header{DictType.instances}} }

// NewDictSized returns an empty dict with room for n items. A small one takes a single allocation.
func NewDictSized(n int) *Dict {
	switch {
	case n == 0:
		return NewDict()
	case n <= 2:
		return dictWithRoom[[2]Entry](2)
	case n <= 4:
		return dictWithRoom[[4]Entry](4)
	case n <= 6:
		return dictWithRoom[[6]Entry](6)
	case n <= maxUnindexed:
		return dictWithRoom[[maxUnindexed]Entry](maxUnindexed)
	}
	d := NewDict()
	d.rebuild(n)
	return d
}

func dictWithRoom[Room any](capacity int) *Dict {
	whole := new(struct {
		Dict
		room Room
	})
	whole.shape, whole.entries = DictType.instances, unsafe.Slice((*Entry)(unsafe.Pointer(&whole.room)), capacity)[:0]
	return &whole.Dict
}

// Len returns the number of items. A nil Dict has none.
func (d *Dict) Len() int {
	if d == nil {
		return 0
	}
	return d.used
}

// Entries returns the entries in place, deleted ones included, for reading.
func (d *Dict) Entries() []Entry { return d.entries }

// All yields the items. The dict may change meanwhile, or be nil.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for i := 0; d != nil && i < len(d.entries); i++ {
			if e := &d.entries[i]; e.Key.p != nil && !yield(e.Key, e.Value) {
				return
			}
		}
	}
}

func (d *Dict) slot(i uint32) *int32 {
	return (*int32)(unsafe.Add(unsafe.Pointer(d.index), uintptr(i&d.mask)*4))
}

// stride is the step after a collision. The first probe is the hash itself, which keeps
// consecutive ints in consecutive slots.
func stride(hash int64) uint32 { return uint32(uint64(hash)*DictStrideFactor>>32) | 1 }

// probe returns the first entry with the given hash for which match holds, or -1.
func (d *Dict) probe(hash int64, match func(*Entry) bool) int {
	entries := d.entries
	if d.index == nil {
		for i := range entries {
			if e := &entries[i]; e.Hash == hash && match(e) {
				return i
			}
		}
		return -1
	}
	for at := uint32(hash); ; at += stride(hash) {
		i := int(*d.slot(at)) - 1
		if i == -1 {
			return -1
		}
		if i >= 0 && entries[i].Hash == hash && match(&entries[i]) {
			return i
		}
	}
}

// FindStr returns the position of the entry whose key is a str with key's content, or -1.
func (d *Dict) FindStr(key *Str) int {
	hash, entries := key.Hash(), d.entries
	if d.index == nil {
		for i := range entries {
			if e := &entries[i]; e.Hash == hash && e.holds(key) {
				return i
			}
		}
		return -1
	}
	for at := uint32(hash); ; at += stride(hash) {
		i := int(*d.slot(at)) - 1
		if i == -1 || i >= 0 && entries[i].Hash == hash && entries[i].holds(key) {
			return i
		}
	}
}

func (e *Entry) holds(key *Str) bool {
	return e.Key.p == &key.Header || e.Key.Kind() == KindStr && As[Str](e.Key).s == key.s
}

// Find returns the position of key's entry, or -1, and key's hash.
func (d *Dict) Find(t *Thread, key Value) (int, int64, error) {
	var hash int64
	switch {
	case key.p == &intTag:
		hash = arith.HashInt(int64(key.n))
	case key.p.shape == StrType.instances:
		hash = As[Str](key).Hash()
	default:
		var err error
		if hash, err = t.Hash(key); err != nil {
			return -1, 0, err
		}
	}
	i := d.firstWith(hash)
	if i < 0 || d.entries[i].Key == key || plainlyEqual(d.entries[i].Key, key) {
		return i, hash, nil
	}
	i, err := d.FindHashed(t, key, hash)
	return i, hash, err
}

// firstWith returns the first entry with a hash, or -1. Nearly always it is the one that is sought.
func (d *Dict) firstWith(hash int64) int {
	entries := d.entries
	if d.index == nil {
		for i := range entries {
			if entries[i].Hash == hash {
				return i
			}
		}
		return -1
	}
	for at := uint32(hash); ; at += stride(hash) {
		if i := int(*d.slot(at)) - 1; i == -1 || i >= 0 && entries[i].Hash == hash {
			return i
		}
	}
}

// plainlyEqual reports equality that takes no Python code to see. False proves nothing.
func plainlyEqual(a, b Value) bool {
	if a == b {
		return true
	}
	if a.p.shape != b.p.shape {
		return false
	}
	switch a.Exact() {
	case KindStr:
		return As[Str](a).s == As[Str](b).s
	case KindTuple:
		x, y := As[Tuple](a).Items(), As[Tuple](b).Items()
		if len(x) != len(y) {
			return false
		}
		for i := range x {
			if x[i] != y[i] && (x[i].Exact() != KindStr || !plainlyEqual(x[i], y[i])) {
				return false
			}
		}
		return true
	}
	return false
}

// FindHashed is Find for a caller that knows the hash.
func (d *Dict) FindHashed(t *Thread, key Value, hash int64) (int, error) {
	if i := d.firstWith(hash); i < 0 || plainlyEqual(d.entries[i].Key, key) {
		return i, nil
	}
	for {
		var err error
		changed := false
		entries, index := d.entries, d.index
		i := d.probe(hash, func(e *Entry) bool {
			other := e.Key
			var equal bool
			equal, err = t.Equal(other, key)
			// An __eq__ can do anything to the dict; then the search starts again.
			changed = e.Key != other || d.index != index || len(d.entries) != len(entries) || &d.entries[0] != &entries[0]
			return equal || changed || err != nil
		})
		if err != nil {
			return -1, err
		}
		if !changed {
			return i, nil
		}
	}
}

// Get returns the value for key, or Nil.
func (d *Dict) Get(t *Thread, key Value) (Value, error) {
	i, _, err := d.Find(t, key)
	if i < 0 {
		return Nil, err
	}
	return d.entries[i].Value, nil
}

// Item is Get that raises KeyError.
func (d *Dict) Item(t *Thread, key Value) (Value, error) {
	i, _, err := d.Find(t, key)
	if i >= 0 {
		return d.entries[i].Value, nil
	}
	if err == nil {
		err = NewKeyError(key)
	}
	return Nil, err
}

// GetStr returns the value for a name, or Nil. The dict may be nil.
func (d *Dict) GetStr(key *Str) Value {
	if d == nil {
		return Nil
	}
	if i := d.FindStr(key); i >= 0 {
		return d.entries[i].Value
	}
	return Nil
}

// GetString is GetStr for a Go string.
func (d *Dict) GetString(key string) Value {
	return d.GetStr(&Str{s: key, length: len(key)})
}

// Set stores a value for key.
func (d *Dict) Set(t *Thread, key, value Value) error {
	i, hash, err := d.Find(t, key)
	if i >= 0 {
		d.SetAt(i, value)
	} else if err == nil {
		err = d.Insert(t, key, hash, value)
	}
	return err
}

// SetStr stores a value for a name.
func (d *Dict) SetStr(key *Str, value Value) {
	if i := d.FindStr(key); i >= 0 {
		d.SetAt(i, value)
	} else {
		d.Add(key.Value(), key.Hash(), value)
	}
}

// SetString is SetStr for a Go string.
func (d *Dict) SetString(key string, value Value) { d.SetStr(NewStr(key), value) }

// SetAt replaces the value of the entry at position i.
func (d *Dict) SetAt(i int, value Value) {
	e := &d.entries[i]
	if d.bindings != nil && e.Value != value {
		d.rebound(e.Key)
	}
	e.Value = value
}

// Add appends an item whose key Find has just missed.
func (d *Dict) Add(key Value, hash int64, value Value) {
	n := len(d.entries)
	if n == cap(d.entries) || d.index != nil && d.free == 0 {
		d.rebuild(grownSize(d.used))
		n = len(d.entries)
	}
	d.entries = d.entries[:n+1]
	d.entries[n] = Entry{hash, key, value}
	d.used++
	if d.index != nil {
		d.enter(hash, n)
	}
	if d.bindings != nil {
		d.moved(key, &d.entries[n].Value)
	}
}

func grownSize(used int) int {
	switch {
	case used < 4:
		return 4
	case used < maxUnindexed:
		return maxUnindexed
	}
	return 2 * used
}

func (d *Dict) enter(hash int64, position int) {
	at := uint32(hash)
	for *d.slot(at) > 0 {
		at += stride(hash)
	}
	*d.slot(at) = int32(position + 1)
	d.free--
}

// rebuild drops the deleted entries and makes room for capacity items.
func (d *Dict) rebuild(capacity int) {
	old := d.entries
	d.entries = make([]Entry, 0, capacity)
	if len(old) == d.used {
		d.entries = append(d.entries, old...)
	} else {
		for i := range old {
			if old[i].Key.p != nil {
				d.entries = append(d.entries, old[i])
			}
		}
	}
	d.reindex()
	if d.bindings != nil {
		for i := range d.entries {
			if b := d.bindingOf(d.entries[i].Key); b != nil {
				b.moveTo(&d.entries[i].Value)
			}
		}
	}
}

// reindex makes an index for as many entries as there is room for, if they need one.
func (d *Dict) reindex() {
	d.index = nil
	if capacity := cap(d.entries); capacity > maxUnindexed {
		size := 1 << bits.Len(uint(capacity+capacity/2))
		d.index, d.mask, d.free = &make([]int32, size)[0], uint32(size-1), uint32(capacity)
		for i := range d.entries {
			if hash := d.entries[i].Hash; hash != noHash {
				d.enter(hash, i)
			}
		}
	}
}

// slotOf returns the slot of the index that leads to an entry.
func (d *Dict) slotOf(hash int64, position int) *int32 {
	at := uint32(hash)
	for *d.slot(at) != int32(position+1) {
		at += stride(hash)
	}
	return d.slot(at)
}

// Delete removes key and returns its value, or Nil if it was not there.
func (d *Dict) Delete(t *Thread, key Value) (Value, error) {
	i, _, err := d.Find(t, key)
	if i < 0 {
		return Nil, err
	}
	return d.DeleteAt(i), nil
}

// DeleteStr is Delete for a name.
func (d *Dict) DeleteStr(key *Str) Value {
	if i := d.FindStr(key); i >= 0 {
		return d.DeleteAt(i)
	}
	return Nil
}

// DeleteAt removes the entry at position i and returns its value.
func (d *Dict) DeleteAt(i int) Value {
	e := d.entries[i]
	if d.index != nil {
		*d.slotOf(e.Hash, i) = vacated
	}
	d.entries[i] = Entry{Hash: noHash}
	d.used--
	if d.bindings != nil {
		d.moved(e.Key, nil)
	}
	return e.Value
}

// Clear removes all items.
func (d *Dict) Clear() {
	if d.bindings != nil {
		for key := range d.All() {
			d.moved(key, nil)
		}
	}
	d.entries, d.index, d.used = nil, nil, 0
}

// Copy returns an exact dict with the same items.
func (d *Dict) Copy() *Dict { return d.CopyWithRoom(0) }

// CopyWithRoom is Copy for a dict that is likely to grow to so many items.
func (d *Dict) CopyWithRoom(room int) *Dict {
	if room = max(room, d.Len()); room == d.Len() && room > maxUnindexed {
		room = 0 // the index is copied too
	}
	c := NewDictSized(room)
	if d.Len() > 0 {
		c.fillFrom(d)
	}
	return c
}

// fillFrom gives an empty dict without bindings the items of another, which has some.
func (d *Dict) fillFrom(other *Dict) {
	fits := cap(d.entries) >= other.used && (d.index == nil || int(d.free) == cap(d.entries))
	d.entries, d.used = d.entries[:0], other.used
	switch {
	case fits && d.index == nil && len(other.entries) == other.used:
		d.entries = append(d.entries, other.entries...)
	case fits:
		for i := range other.entries {
			if e := &other.entries[i]; e.Key.p != nil {
				if d.entries = append(d.entries, *e); d.index != nil {
					d.enter(e.Hash, len(d.entries)-1)
				}
			}
		}
	case other.index == nil || len(other.entries) > other.used:
		d.entries = other.entries
		d.rebuild(max(other.used, grownSize(min(other.used, maxUnindexed-1))))
	default:
		d.entries = append(make([]Entry, 0, other.used), other.entries...)
		d.copyIndex(other)
	}
}

func (d *Dict) copyIndex(other *Dict) {
	d.index, d.mask, d.free = &slices.Clone(unsafe.Slice(other.index, other.mask+1))[0], other.mask, other.free
}

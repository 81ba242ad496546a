package object

import (
	"iter"
	"math/bits"
	"slices"
)

// Set is a set or a frozenset: an open-addressed table, walked in slot order.
//
// Programs print sets, so their output depends on where each key lands. The probe sequence, the
// reuse of vacated slots and the sizes to which the table grows therefore all give CPython's order.
type Set struct {
	Header
	table  []SetEntry // a power of two of them, or none in place of minSetSlots empty ones
	used   int
	filled int // slots that are used or vacated
	finger int // where Pop looks first

	// Hash is a frozenset's hash, or zero until that is needed.
	Hash int64
}

// SetEntry is a slot of a set. One without a key has the hash zero if it was never used.
type SetEntry struct {
	Hash int64
	Key  Value
}

const (
	minSetSlots = 8
	setRun      = 10    // how many adjacent slots a search tries before it jumps
	largeSet    = 50000 // past this a set grows twofold, not fourfold
)

// NewSet returns an empty set.
func NewSet() *Set { return &Set{Header: Header{SetType.instances}} }

// NewFrozenSet returns an empty frozenset for the caller to fill at once.
func NewFrozenSet() *Set { return &Set{Header: Header{FrozenSetType.instances}} }

// Set returns v as a set or a frozenset, or nil.
func (v Value) Set() *Set {
	if k := v.Kind(); k != KindSet && k != KindFrozenSet {
		return nil
	}
	return As[Set](v)
}

// Len returns the number of keys.
func (s *Set) Len() int { return s.used }

// Slots returns the table in place, for reading. Slots that are not in use have a Nil key.
func (s *Set) Slots() []SetEntry { return s.table }

// All yields the keys with their hashes. The set may change meanwhile.
func (s *Set) All() iter.Seq2[Value, int64] {
	return func(yield func(Value, int64) bool) {
		for i := 0; i < len(s.table); i++ {
			if e := s.table[i]; e.Key.p != nil && !yield(e.Key, e.Hash) {
				return
			}
		}
	}
}

// setProbe is a position in the sequence of slots that a search visits.
type setProbe struct{ start, perturb uint64 }

// run returns the next adjacent slots to try, and moves on.
func (p *setProbe) run(table []SetEntry) []SetEntry {
	first := p.start & uint64(len(table)-1)
	p.perturb >>= 5
	p.start = first*5 + 1 + p.perturb
	if first+setRun <= uint64(len(table)) {
		return table[first : first+setRun]
	}
	return table[first : first+1]
}

// search returns the slot that holds key or else the one where it belongs. The table is not empty.
func (s *Set) search(t *Thread, key Value, hash int64) (*SetEntry, error) {
restart:
	table := s.table
	var vacant *SetEntry
	for p := (setProbe{uint64(hash), uint64(hash)}); ; {
		run := p.run(table)
		for i := range run {
			e := &run[i]
			other := e.Key
			switch {
			case other.p == nil && e.Hash == noHash:
				vacant = e
			case other.p == nil && vacant != nil && vacant.Key.p == nil:
				return vacant, nil
			case other.p == nil:
				return e, nil
			case e.Hash != hash:
			case other == key || plainlyEqual(other, key):
				return e, nil
			default:
				equal, err := t.Equal(other, key)
				if err != nil {
					return nil, err
				}
				// An __eq__ can do anything to the set.
				if e.Key != other || &s.table[0] != &table[0] {
					goto restart
				}
				if equal {
					return e, nil
				}
			}
		}
	}
}

// Contains reports whether the set has key.
func (s *Set) Contains(t *Thread, key Value) (bool, error) {
	hash, err := t.Hash(key)
	if err != nil {
		return false, err
	}
	return s.ContainsHashed(t, key, hash)
}

// ContainsHashed is Contains for a caller that knows the hash.
func (s *Set) ContainsHashed(t *Thread, key Value, hash int64) (bool, error) {
	if s.used == 0 {
		return false, nil
	}
	// Most searches end at the first slot.
	switch e := &s.table[int(hash)&(len(s.table)-1)]; {
	case e.Key == key:
		return true, nil
	case e.Hash == 0 && e.Key.p == nil:
		return false, nil
	}
	e, err := s.search(t, key, hash)
	return e != nil && e.Key.p != nil, err
}

// Add adds key, unless the set has it.
func (s *Set) Add(t *Thread, key Value) error {
	hash, err := t.Hash(key)
	if err != nil {
		return err
	}
	return s.AddHashed(t, key, hash)
}

// AddHashed is Add for a caller that knows the hash.
func (s *Set) AddHashed(t *Thread, key Value, hash int64) error {
	if s.table == nil {
		s.table = new([minSetSlots]SetEntry)[:]
	}
	e, err := s.search(t, key, hash)
	if err != nil || e.Key.p != nil {
		return err
	}
	if err := t.CheckRoom(s.used, SetItemSize); err != nil {
		return err
	}
	fresh := e.Hash == 0
	e.Hash, e.Key = hash, key
	s.used++
	if fresh {
		if s.filled++; s.crowded(0) {
			s.regrow()
		}
	}
	return nil
}

func (s *Set) mask() int { return max(len(s.table), minSetSlots) - 1 }

// crowded reports whether extra more keys would fill three fifths of the table.
func (s *Set) crowded(extra int) bool { return (s.filled+extra)*5 >= s.mask()*3 }

func (s *Set) regrow() {
	if s.used > largeSet {
		s.rebuild(2 * s.used)
	} else {
		s.rebuild(4 * s.used)
	}
}

// rebuild moves the keys to the smallest table with more than n slots.
func (s *Set) rebuild(n int) {
	size := max(1<<bits.Len(uint(n)), minSetSlots)
	if size == minSetSlots && len(s.table) == size && s.filled == s.used {
		return
	}
	old := s.table
	s.table, s.filled = make([]SetEntry, size), s.used
	s.place(old)
}

// place enters distinct keys into a table that has room for them and no vacated slots.
func (s *Set) place(entries []SetEntry) {
	table := s.table
keys:
	for _, e := range entries {
		for p := (setProbe{uint64(e.Hash), uint64(e.Hash)}); e.Key.p != nil; {
			run := p.run(table)
			for i := range run {
				if run[i].Key.p == nil {
					run[i] = e
					continue keys
				}
			}
		}
	}
}

// Discard removes key, and reports whether it was there.
func (s *Set) Discard(t *Thread, key Value) (bool, error) {
	hash, err := t.Hash(key)
	if err != nil {
		return false, err
	}
	return s.DiscardHashed(t, key, hash)
}

// DiscardHashed is Discard for a caller that knows the hash.
func (s *Set) DiscardHashed(t *Thread, key Value, hash int64) (bool, error) {
	if s.used == 0 {
		return false, nil
	}
	e, err := s.search(t, key, hash)
	if err != nil || e.Key.p == nil {
		return false, err
	}
	*e = SetEntry{Hash: noHash}
	s.used--
	return true, nil
}

// Pop removes and returns a key of a set that has one.
func (s *Set) Pop() Value {
	for i := s.finger; ; i++ {
		i &= len(s.table) - 1
		if key := s.table[i].Key; key.p != nil {
			s.table[i] = SetEntry{Hash: noHash}
			s.used, s.finger = s.used-1, i+1
			return key
		}
	}
}

// Clear removes all keys.
func (s *Set) Clear() {
	if s.table != nil { // a search that is under way relies on there being a table
		s.table, s.used, s.filled = new([minSetSlots]SetEntry)[:], 0, 0
	}
}

// Tidy rebuilds a table of which more than a quarter is vacated.
func (s *Set) Tidy() {
	if s.filled-s.used > s.mask()/4 {
		s.regrow()
	}
}

// Take replaces the keys with those of other, which must not be used again.
func (s *Set) Take(other *Set) {
	if s.Clear(); other.table != nil {
		s.table, s.used, s.filled = other.table, other.used, other.filled
	}
}

// Update adds the items of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if other := iterable.Set(); other != nil {
		return s.merge(t, other)
	}
	if iterable.Exact() != KindDict {
		defer t.Unpin(t.Pin(s.Value()))
		return t.Each(iterable, func(key Value) error { return s.Add(t, key) })
	}
	d := As[Dict](iterable)
	if s.crowded(d.used) {
		s.rebuild(2 * (s.used + d.used))
	}
	for i := 0; i < len(d.entries); i++ {
		if e := d.entries[i]; e.Key.p != nil {
			if err := s.AddHashed(t, e.Key, e.Hash); err != nil {
				return err
			}
		}
	}
	return nil
}

// Fill is Update for a new set that nothing else can see yet.
func (s *Set) Fill(t *Thread, iterable Value) error {
	if iterable.Type() != GeneratorType {
		return s.Update(t, iterable)
	}
	defer t.Unpin(t.Pin(s.Value()))
	plain := true // no key has an __eq__ that could tell when it is called
	add := func(key Value) error {
		plain = plain && !key.OnHeap()
		return s.Add(t, key)
	}
	return t.EachBatch(iterable, func() bool { return plain }, add, func(run *List) error { return t.Each(run.Value(), add) })
}

func (s *Set) merge(t *Thread, other *Set) error {
	if other == s || other.used == 0 {
		return nil
	}
	if s.crowded(other.used) {
		s.rebuild(2 * (s.used + other.used))
	}
	if s.filled > 0 {
		for key, hash := range other.All() {
			if err := s.AddHashed(t, key, hash); err != nil {
				return err
			}
		}
		return nil
	}
	s.used, s.filled = other.used, other.used
	switch {
	case s.mask() == other.mask() && other.filled == other.used:
		s.table = append(slices.Grow(s.table[:0], len(other.table)), other.table...)
	case s.table == nil:
		s.table = new([minSetSlots]SetEntry)[:]
		fallthrough
	default:
		s.place(other.table)
	}
	return nil
}

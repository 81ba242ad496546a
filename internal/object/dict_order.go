package object

// First returns the position of the oldest entry, or the number of entries if there is none.
//
// A dict that is used as a queue has ever more deleted entries at its front. The first of them
// remembers, in its unused value, how many there are known to be.
func (d *Dict) First() int {
	if len(d.entries) == 0 || d.entries[0].Key.p != nil {
		return 0
	}
	i := int(d.entries[0].Value.n)
	for i < len(d.entries) && d.entries[i].Key.p == nil {
		i++
	}
	d.entries[0].Value.n = uint64(i)
	return i
}

// Last returns the position of the newest entry of a dict that has one, and drops the deleted
// entries after it.
func (d *Dict) Last() int {
	for d.entries[len(d.entries)-1].Key.p == nil {
		d.entries = d.entries[:len(d.entries)-1]
	}
	return len(d.entries) - 1
}

// MoveToEnd makes the entry at position i the newest.
func (d *Dict) MoveToEnd(i int) {
	switch n, e := len(d.entries), d.entries[i]; {
	case i == n-1:
	case d.bindings == nil && d.index == nil && n == d.used:
		copy(d.entries[i:], d.entries[i+1:])
		d.entries[n-1] = e
	case d.bindings == nil && n < cap(d.entries):
		d.entries = d.entries[:n+1]
		d.move(i, n)
	default:
		d.DeleteAt(i)
		d.Add(e.Key, e.Hash, e.Value)
	}
}

// MoveToFront makes the entry at position i the oldest. The dict has no bindings.
func (d *Dict) MoveToFront(i int) {
	first := d.First()
	if i == first {
		return
	}
	if first == 0 {
		first = d.used/2 + 1
		spaced := make([]Entry, first, first+len(d.entries)+d.used/2)
		for j := range spaced {
			spaced[j].Hash = noHash
		}
		d.entries, i = append(spaced, d.entries...), i+first
		d.reindex()
	}
	d.entries[0].Value.n = uint64(first - 1)
	d.move(i, first-1)
}

// move puts an entry at an unused position.
func (d *Dict) move(from, to int) {
	e := d.entries[from]
	d.entries[from], d.entries[to] = Entry{Hash: noHash}, e
	if d.index != nil {
		*d.slotOf(e.Hash, from) = int32(to + 1)
	}
}

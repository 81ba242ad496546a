package object

// A list whose length is not known ahead would leave a trail of outgrown arrays. So its first items
// go into a draft that the thread uses again and again, and a short list takes one allocation.

const (
	draftItems = 256
	maxDrafts  = 8 // to be kept; several are in use where the work nests
)

// Draft returns an empty list to append to, which must end in Fair or Scrap.
func (t *Thread) Draft() *List {
	last := len(t.drafts) - 1
	if last < 0 {
		return RoomyList(nil, draftItems)
	}
	draft := t.drafts[last]
	t.drafts[last], t.drafts = nil, t.drafts[:last]
	return draft
}

// Fair returns the list with a draft's items.
func (t *Thread) Fair(draft *List) *List {
	if draft.capacity != draftItems || draft.tag != nil {
		return draft
	}
	l := NewList(draft.values()...)
	t.Scrap(draft)
	return l
}

// Scrap ends the use of a draft, or of a list that has taken its place.
func (t *Thread) Scrap(draft *List) {
	if draft.capacity == draftItems && draft.tag == nil && len(t.drafts) < maxDrafts {
		clear(draft.values())
		draft.length, t.drafts = 0, append(t.drafts, draft)
	}
}

// Gather returns a draft with the items of an iterable.
func (t *Thread) Gather(iterable Value) (*List, error) {
	if iterable.Type().Is(HeapType) || plainLength(iterable) > draftItems { // a class may count the calls of its __len__
		l := NewList()
		return l, t.Extend(l, iterable)
	}
	draft := t.Draft()
	if draft.extendPlain(iterable) {
		return draft, nil
	}
	it, err := t.Iter(iterable)
	if err != nil {
		return draft, err
	}
	defer t.Unpin(t.Pin(draft.Value(), it))
	next, isGenerator := it.Type().Next, it.Kind() == KindGenerator
	for {
		var v Value
		if isGenerator {
			v, err = t.NextPast(it, draft, Nil)
		} else if err = t.Enter(""); err == nil { // a draft fills too soon to need a poll
			v, err = next(t, it)
			t.Leave()
		}
		switch {
		case v.IsNil() && Matches(err, StopIteration):
			return draft, nil
		case v.IsNil() || err != nil:
			return draft, err
		case draft.length == draftItems:
			l := t.Fair(draft)
			t.Pin(l.Value())
			l.Append(v)
			return l, t.extendFrom(l, it, plainLength(it))
		}
		draft.length++
		draft.values()[draft.length-1] = v
	}
}

package reach

import (
	"testing"

	"github.com/krait/krait/internal/object"
)

type link struct {
	next *link
	held object.Value
}

type holder struct {
	object.Header
	direct  object.Value
	typed   *object.Dict
	array   [2]object.Value
	nested  [][]object.Value
	byName  map[string]*link
	boxed   any
	ring    *link
	ignored object.Value `reach:"-"`
}

var holderType = object.NewType[holder]("holder", object.ObjectType, 0)

func TestSearchFollowsGoLayouts(t *testing.T) {
	var want []object.Value
	fresh := func() object.Value {
		want = append(want, object.NewDict().Value())
		return want[len(want)-1]
	}
	h := object.New[holder](holderType)
	h.direct, h.typed, h.array[1] = fresh(), fresh().Dict(), fresh()
	h.nested = [][]object.Value{nil, {object.Nil, object.TupleOf(object.NewList(fresh()).Value())}}
	h.byName = map[string]*link{"a": {held: fresh()}}
	h.boxed = link{held: fresh()}
	h.ring = &link{held: h.Value()}
	h.ring.next = &link{next: h.ring, held: fresh()}
	h.ignored = object.NewDict().Value()

	search := NewSearch(new(Plans), nil)
	search.Reach(h.Value())
	search.Finish()
	for i, v := range want {
		if !search.Has(v) {
			t.Errorf("object %d was not reached", i)
		}
	}
	if search.Has(h.ignored) {
		t.Error("a tagged field was followed")
	}
}

func TestSearchNeedsNoStack(t *testing.T) {
	const depth = 200_000
	v := object.None
	for range depth {
		v = object.TupleOf(v)
	}
	search := NewSearch(new(Plans), nil)
	search.Reach(v)
	search.Finish()
	if search.Count != depth {
		t.Errorf("reached %d tuples of %d", search.Count, depth)
	}
}

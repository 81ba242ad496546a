package itertools

import (
	"github.com/krait/krait/internal/object"
)

type batched struct {
	object.Header
	source object.Value // Nil once it has ended
	size   int
	strict bool
}

type pairwise struct {
	object.Header
	source   object.Value // Nil once it has ended
	previous object.Value
}

type groupBy struct {
	object.Header
	source, keyFunc object.Value
	item, key       object.Value // read from the source but not yet yielded, or Nil
	groupKey        object.Value // of the latest group, or Nil
	group           *grouper     // the only one that may still yield
}

type grouper struct {
	object.Header
	parent *groupBy
	key    object.Value
}

var (
	batchedType  = newType[batched]("batched")
	pairwiseType = newType[pairwise]("pairwise")
	groupByType  = newType[groupBy]("groupby")
	grouperType  = object.NewType[grouper]("itertools._grouper", object.ObjectType, 0)
)

func init() {
	define(batchedType, "Yield tuples of n items. The last may be shorter, which with strict raises ValueError.",
		object.Fn4("batched($type, /, iterable, n, *, strict=False)", newBatched), nextBatch)
	define(pairwiseType, "Yield overlapping pairs: s -> (s0, s1), (s1, s2), (s2, s3), ...",
		object.Fn2("pairwise($type, iterable, /)", newPairwise), nextPair)

	define(groupByType, "Yield a key and an iterator for each run of consecutive items with equal keys.",
		object.Fn3("groupby($type, /, iterable, key=None)", newGroupBy), nextGroup)
	picklable(groupByType, func(g *groupBy) ([]object.Value, object.Value) {
		return []object.Value{g.source, g.keyFunc}, object.TupleOf(boxed(g.item), boxed(g.key), boxed(g.groupKey))
	}, func(_ *object.Thread, g *groupBy, state object.Value) error {
		parts, err := fields(state, 3, 3)
		if err == nil {
			g.item, g.key, g.groupKey = unboxed(parts[0]), unboxed(parts[1]), unboxed(parts[2])
		}
		return err
	})

	define(grouperType, "", object.Fn3("_grouper($type, parent, key, /)", func(_ *object.Thread, _ object.Value, parent *groupBy, key object.Value) (object.Value, error) {
		return parent.startGroup(key), nil
	}), nextInGroup)
	picklable(grouperType, func(g *grouper) ([]object.Value, object.Value) {
		parent := g.parent
		if parent.group != g {
			parent = object.New[groupBy](groupByType)
			parent.source, parent.keyFunc = object.NewSeqIter(object.TupleIterType, object.TupleOf(), 0).Value(), object.None
		}
		return []object.Value{parent.Value(), g.key}, object.Nil
	}, nil)
}

func newBatched(t *object.Thread, class *object.Type, iterable object.Value, size int, strict bool) (_ object.Value, err error) {
	if size < 1 {
		return object.Nil, object.ValueError.Exception("n must be at least one")
	}
	b := object.New[batched](class)
	b.size, b.strict = size, strict
	b.source, err = t.Iter(iterable)
	return object.Result(b, err)
}

func nextBatch(t *object.Thread, b *batched) (object.Value, error) {
	batch := make([]object.Value, 0, 16)
	for source := b.source; !source.IsNil() && len(batch) < b.size; {
		item, err := t.Next(source)
		if !item.IsNil() {
			batch = append(batch, item)
			continue
		}
		if err == nil && len(batch) > 0 && b.strict {
			err = object.ValueError.Exception("batched(): incomplete batch")
		}
		if err == nil && len(batch) > 0 {
			break
		}
		b.source = object.Nil
		return object.Nil, err
	}
	if len(batch) == 0 {
		return object.Nil, nil
	}
	return object.TupleOf(batch...), nil
}

func newPairwise(t *object.Thread, class *object.Type, iterable object.Value) (_ object.Value, err error) {
	p := object.New[pairwise](class)
	p.source, err = t.Iter(iterable)
	return object.Result(p, err)
}

// advance reads an item into previous. The source may call back into p meanwhile, and even end it.
func (p *pairwise) advance(t *object.Thread) (item object.Value, err error) {
	if !p.source.IsNil() {
		item, err = t.Next(p.source)
	}
	if p.previous = item; item.IsNil() {
		p.source = object.Nil
	}
	return item, err
}

func nextPair(t *object.Thread, p *pairwise) (_ object.Value, err error) {
	first := p.previous
	if first.IsNil() {
		if first, err = p.advance(t); first.IsNil() {
			return object.Nil, err
		}
	}
	second, err := p.advance(t)
	if second.IsNil() {
		return object.Nil, err
	}
	return object.TupleOf(first, second), nil
}

func newGroupBy(t *object.Thread, class *object.Type, iterable, keyFunc object.Value) (_ object.Value, err error) {
	g := object.New[groupBy](class)
	g.keyFunc = keyFunc
	g.source, err = t.Iter(iterable)
	return object.Result(g, err)
}

// advance reads the next item and its key, and reports whether there was one.
func (g *groupBy) advance(t *object.Thread) (bool, error) {
	item, err := t.Next(g.source)
	key := item
	if !item.IsNil() && !g.keyFunc.IsNone() {
		key, err = t.Call(g.keyFunc, item)
	}
	if key.IsNil() {
		return false, err
	}
	g.item, g.key = item, key
	return true, nil
}

func (g *groupBy) startGroup(key object.Value) object.Value {
	g.group = object.New[grouper](grouperType)
	g.group.parent, g.group.key = g, key
	return g.group.Value()
}

func nextGroup(t *object.Thread, g *groupBy) (object.Value, error) {
	for g.group = nil; ; {
		if key := g.key; !key.IsNil() {
			same := false
			if !g.groupKey.IsNil() {
				var err error
				if same, err = t.Equal(g.groupKey, key); err != nil {
					return object.Nil, err
				}
			}
			if !same {
				g.groupKey = key
				return object.TupleOf(key, g.startGroup(key)), nil
			}
		}
		if ok, err := g.advance(t); !ok {
			return object.Nil, err
		}
	}
}

func nextInGroup(t *object.Thread, group *grouper) (object.Value, error) {
	g := group.parent
	if g.group != group {
		return object.Nil, nil
	}
	if g.item.IsNil() || g.key.IsNil() {
		if ok, err := g.advance(t); !ok {
			return object.Nil, err
		}
	}
	if same, err := t.Equal(group.key, g.key); !same {
		return object.Nil, err
	}
	item := g.item
	g.item, g.key = object.Nil, object.Nil
	return item, nil
}

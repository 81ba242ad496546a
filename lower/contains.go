package lower

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

func (b *builder) lowerContains() {
	in := b.in
	container, key := b.get(in.A), b.get(in.B)
	if known, ok := container.value(); ok && b.inConstant(known, key) {
		return
	}
	searchIn := func(t table) { b.decide(b.present(b.search(t, key, in.Seen[1], b.general))) }
	shape := b.knownShape(container)
	switch {
	case shape != nil && (shape.Exact == object.KindSet || shape.Exact == object.KindFrozenSet):
		searchIn(table{container.p, true})
	case b.kinds(container, in.Seen[0]) == ir.Set: // which stands for frozensets too
		kind := b.loadRaw(ssa.U8, b.load(container, shapeField).p, shapeExact)
		b.guardFor(TypeChanged, test{ssa.LeU, b.opWith(ssa.Sub, kind, int64(object.KindSet)), b.word(int64(object.KindFrozenSet - object.KindSet))})
		searchIn(table{container.p, true})
	default:
		b.dispatchOr(container, in.Seen[0], ir.Dict|ir.Str|ir.Set, func(container val, kind ir.Kinds) {
			if kind&ir.Str == 0 {
				searchIn(table{container.p, kind == ir.Set})
				return
			}
			b.strContains(container)
		}, func() { b.inDictSubclass(nameContains, func(dict val) { searchIn(table{p: dict.p}) }) })
	}
}

// maxCompared is the most constants that a key is compared with one by one.
const maxCompared = 8

// inConstant ends the instruction if container is a small tuple or frozenset, of ints or of short
// strs, and the key has been of the same sort.
func (b *builder) inConstant(container object.Value, key val) bool {
	var items []object.Value
	switch {
	case container.Exact() == object.KindTuple:
		items = container.Tuple().Items()
	case container.Exact() == object.KindFrozenSet && container.Set().Len() <= maxCompared:
		for item := range container.Set().All() {
			items = append(items, item)
		}
	}
	kinds := b.kinds(key, b.in.Seen[1])
	unlike := func(item object.Value) bool {
		if kinds == ir.Int {
			return item.Head() != intTag
		}
		return item.Exact() != object.KindStr || len(item.Str().String()) > maxInlineText
	}
	if len(items) == 0 || len(items) > 2*maxCompared || kinds != ir.Int && !kinds.Within(ir.Str) || slices.ContainsFunc(items, unlike) {
		return false
	}
	b.dispatch(key, b.in.Seen[1], kinds, func(key val, _ ir.Kinds) {
		if kinds == ir.Int {
			b.decide(b.amongInts(key.n, items))
		} else {
			b.amongStrs(key, items)
		}
	})
	return true
}

func (b *builder) amongInts(n *ssa.Value, items []object.Value) test {
	matches := b.word(0)
	for _, item := range items {
		matches = b.op(ssa.Or, b.outcome(test{ssa.Eq, n, b.constant(item).n}), matches)
	}
	return b.nonZero(matches)
}

func (b *builder) amongStrs(key val, items []object.Value) {
	var bySize [maxInlineText + 1][]string
	for _, item := range items {
		text := item.Str().String()
		bySize[len(text)] = append(bySize[len(text)], text)
	}
	for size, texts := range bySize {
		if len(texts) == 0 {
			continue
		}
		b.when(test{ssa.Eq, b.load(key, strSize).n, b.word(int64(size))}, func() {
			matches := b.word(0)
			for _, text := range texts {
				matches = b.op(ssa.Or, b.outcome(test{ssa.Eq, b.textDifference(key, text), b.word(0)}), matches)
			}
			b.decide(b.nonZero(matches))
		})
	}
	b.decide(b.never())
}

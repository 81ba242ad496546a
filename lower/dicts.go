package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var (
	addEntryHelper = ssa.NewHelper((*object.Dict).Add)
	// addKeyHelper adds a key that a search has just missed, so no comparison runs Python code.
	addKeyHelper = ssa.NewHelper(func(t *object.Thread, s *object.Set, key object.Value, hash int64) { _ = s.AddHashed(t, key, hash) })

	nameGetItem, nameSetItem, nameContains = object.Name("__getitem__"), object.Name("__setitem__"), object.Name("__contains__")

	dictBindings = field{goOnly, aPointer, object.DictBindingsOffset}
)

// inDictSubclass has arm end the instruction if operand A has always been of one subclass of dict,
// which inherits the named method.
func (b *builder) inDictSubclass(name *object.Str, arm func(dict val)) {
	v := b.get(b.in.A)
	if shape := b.shapeOf(v); shape != nil && shape.Kind == object.KindDict && !shape.Type.IsVariable(name) && b.kinds(v, b.in.Seen[0]) == ir.Other {
		if method, unchanged := shape.Type.Lookup(name); method == b.t.Lookup(object.DictType, name) {
			b.assume(unchanged)
			arm(b.expectShape(v, shape))
			return
		}
	}
	b.special()
}

// entryPart loads the key or the value of a dict's entry.
func (b *builder) entryPart(dict val, position *ssa.Value, offset int32) val {
	if b.dead() {
		return b.placeholder(nil)
	}
	at := wordAt(b.load(dict, dictEntries).p, position, offset)
	return val{p: b.block.Load(ssa.Pointer, at), n: b.block.Load(ssa.I64, secondWord(at))}
}

func (b *builder) dictItem(dict, key val) {
	entry := b.search(table{p: dict.p}, key, b.in.Seen[1], b.general)
	if dict.shape == object.DictType.InstanceShape() {
		if b.in.Op == ir.TryItem && !b.dead() {
			if class := b.visibleBinding(); class != nil && b.global(class).tag() == object.KeyError.Value().Head() {
				b.when(b.present(entry).not(), func() { b.goTo(b.in.Target) })
			}
		}
		b.guardFor(Planned, b.present(entry))
	} else {
		b.rarely(b.present(entry).not(), b.general) // for __missing__
	}
	b.give(b.entryPart(dict, entry.position, entryValue))
}

func (b *builder) dictGet(args []val) {
	dict, fallback := args[0], append(args, b.constant(object.None))[2]
	entry := b.search(table{p: dict.p}, args[1], b.seen(args, 1), b.general)
	b.when(b.present(entry), func() { b.give(b.entryPart(dict, entry.position, entryValue)) })
	if o := fallback.obj; o != nil && o.layout.maker != nil {
		fallback = b.real(fallback)
	}
	b.give(fallback)
}

// searchToStore is search for a dict that is about to change. Code that depends on the items of a
// module's dict must hear of that, so such a dict is left to Go.
func (b *builder) searchToStore(dict, key val, seen ir.Kinds) found {
	if bound := (test{ssa.Ne, b.load(dict, dictBindings).p, b.null()}); b.in.Failures > 0 {
		b.when(bound, b.general)
	} else {
		b.guard(bound.not())
	}
	return b.search(table{p: dict.p}, key, seen, b.general)
}

func (b *builder) addEntry(dict, key val, hash *ssa.Value, v val) {
	b.guardRoom(dict, dictLen, object.DictItemSize)
	w := b.boxAll(key, v)
	if b.dead() {
		return
	}
	// A small dict has no index to enter the key in.
	word := func(offset int32) *ssa.Value { return b.loadRaw(ssa.I64, dict.p, uintptr(offset)) }
	count, used := word(dictEntryCount.offset), word(object.DictLenOffset)
	room := b.choose(test{ssa.Eq, word(object.DictIndexOffset), b.word(0)}, word(dictEntryCount.offset+8), b.word(0))
	b.either(test{ssa.Lt, count, room}, func() []*ssa.Value {
		entries, position := b.loadRaw(ssa.Pointer, dict.p, uintptr(dictEntries.offset)), b.opWith(ssa.Mul, count, entryWords)
		b.block.Store(ssa.I64, wordAt(entries, position, 0), hash)
		b.write(wordAt(entries, position, entryKey), aValue, val{p: w[0], n: w[1]}, val{})
		b.write(wordAt(entries, position, entryValue), aValue, val{p: w[2], n: w[3]}, val{})
		b.storeRaw(ssa.I64, dict.p, uintptr(dictEntryCount.offset), b.opWith(ssa.Add, count, 1))
		b.storeRaw(ssa.I64, dict.p, uintptr(object.DictLenOffset), b.opWith(ssa.Add, used, 1))
		return nil
	}, func() []*ssa.Value {
		b.callQuietly(addEntryHelper, dict.p, w[0], w[1], hash, w[2], w[3])
		return nil
	})
	b.forget(tables)
}

func (b *builder) setDictItem(dict, key, v val) {
	b.box(v)
	entry := b.searchToStore(dict, key, b.in.Seen[1])
	b.when(b.present(entry), func() {
		b.write(wordAt(b.load(dict, dictEntries).p, entry.position, entryValue), aValue, v, val{})
		b.next()
	})
	b.addEntry(dict, key, entry.hash, v)
	b.next()
}

func (b *builder) dictSetDefault(args []val) {
	dict, key, fallback := args[0], args[1], append(args, b.constant(object.None))[2]
	entry := b.searchToStore(dict, key, b.seen(args, 1))
	b.when(b.present(entry), func() { b.give(b.entryPart(dict, entry.position, entryValue)) })
	b.addEntry(dict, key, entry.hash, fallback)
	b.give(fallback)
}

func (b *builder) lowerMapAdd() {
	b.setDictItem(b.expectShape(b.get(b.in.A), object.DictType.InstanceShape()), b.get(b.in.B), b.get(b.in.C))
}

// addToSet ends the instruction by adding a key to a set.
func (b *builder) addToSet(set, key val, seen ir.Kinds) {
	none := b.constant(object.None)
	slot := b.search(table{set.p, true}, key, seen, b.general)
	if b.when(b.present(slot), func() { b.give(none) }); b.dead() {
		return
	}
	b.guardRoom(set, setLen, object.SetItemSize)
	p, n := b.box(key)
	b.callQuietly(addKeyHelper, set.p, p, n, slot.hash)
	b.forget(tables)
	b.give(none)
}

func (b *builder) lowerBuildMap() {
	if len(b.in.List) > 0 {
		b.general()
		return
	}
	b.giveEmpty(emptyDictLayout, object.DictType)
}

// lowerBuildKeyedMap copies a dict that already has the keys, if they are distinct strs.
func (b *builder) lowerBuildKeyedMap() {
	operands, model := b.getAll(b.in.List), object.NewDict()
	values := operands[:len(operands)-1]
	keys, known := operands[len(values)].value()
	if known && keys.Exact() == object.KindTuple && keys.Tuple().Len() == len(values) {
		for _, key := range keys.Tuple().Items() {
			if key.Exact() == object.KindStr {
				model.SetStr(key.Str(), object.None)
			}
		}
	}
	if model.Len() != len(values) || model.Len() == 0 {
		b.general()
		return
	}
	b.boxAll(values...)
	p := b.fresh(learning(func(d *object.Dict) func() *object.Header {
		room := min(d.Len(), maxLearntEntries)
		return func() *object.Header { return &model.CopyWithRoom(room).Header }
	}))
	dict := b.heap(p, object.DictType)
	for i, v := range values {
		b.write(wordAt(b.load(dict, dictEntries).p, b.word(int64(i)*entryWords), entryValue), aValue, v, b.constant(object.None))
	}
	b.give(dict)
}

var (
	viewDict          = at(frozen, aPointer, unsafe.Offsetof(object.DictView{}.Dict))
	dictIterDict      = at(iterators, aPointer, unsafe.Offsetof(object.DictIter{}.Dict))
	dictIterIndex     = at(iterators, aWord, unsafe.Offsetof(object.DictIter{}.Index))
	dictIterSize      = at(iterators, aWord, unsafe.Offsetof(object.DictIter{}.Size))
	dictIterRemaining = at(iterators, aWord, unsafe.Offsetof(object.DictIter{}.Remaining))

	viewLayout     = newLayout(allocateStruct[object.DictView], viewDict)
	dictIterLayout = newLayout(allocateStruct[object.DictIter], dictIterDict, dictIterIndex, dictIterSize, dictIterRemaining)

	// nextEntryHelper skips the deleted entries from i on.
	nextEntryHelper = ssa.NewHelper(func(d *object.Dict, i int) int {
		if i == 0 {
			return d.First()
		}
		for i < len(d.Entries()) && d.Entries()[i].Key.IsNil() {
			i++
		}
		return i
	})
)

// viewIterators gives the type of the iterator over a dict or one of its views.
var viewIterators = map[*object.Type]*object.Type{
	object.DictType: object.DictKeyIterType, object.DictKeysType: object.DictKeyIterType,
	object.DictValuesType: object.DictValueIterType, object.DictItemsType: object.DictItemIterType,
}

func isDictIterator(typ *object.Type) bool {
	return typ == object.DictKeyIterType || typ == object.DictValueIterType || typ == object.DictItemIterType
}

// dictView returns the intrinsic that makes a view of a dict.
func dictView(typ *object.Type) intrinsic {
	return intrinsic{1, 1, func(b *builder, args []val) { b.give(b.newOf(viewLayout, typ, args[0])) }}
}

// dictIterator returns iter(v), where v is known to be a dict or a view of the given type.
func (b *builder) dictIterator(v val, typ *object.Type) val {
	if typ != object.DictType {
		v = b.load(v, viewDict)
	}
	size := b.load(v, dictLen)
	return b.newOf(dictIterLayout, viewIterators[typ], v, b.int(b.word(0)), size, size)
}

func (b *builder) dictCursor(it val, typ *object.Type) cursor {
	dict := b.load(it, dictIterDict)
	if b.guardFor(Planned, b.hasTag(dict, nil).not()); b.dead() {
		return cursor{b.never(), nil, func() {}, func() {}}
	}
	b.guardFor(Planned, test{ssa.Eq, b.load(dict, dictLen).n, b.load(it, dictIterSize).n})
	index, remaining := b.load(it, dictIterIndex).n, b.load(it, dictIterRemaining).n
	count, entries := b.load(dict, dictEntryCount).n, b.load(dict, dictEntries).p
	asItIs := func() []*ssa.Value { return words(index) }
	next := b.either(test{ssa.Lt, index, count}, func() []*ssa.Value {
		key := b.block.Load(ssa.Pointer, wordAt(entries, b.opWith(ssa.Mul, index, entryWords), entryKey))
		return b.either(test{ssa.Ne, key, b.null()}, asItIs, func() []*ssa.Value {
			b.block = b.coldContinuation()
			skipped, _ := b.callQuietly(nextEntryHelper, dict.p, index)
			return words(skipped)
		})
	}, asItIs)[0]
	return cursor{
		more: test{ssa.Lt, next, count},
		item: func() val {
			b.guardFor(Planned, test{ssa.Ne, remaining, b.word(0)})
			part := func(offset int32) val { return b.entryPart(dict, b.opWith(ssa.Mul, next, entryWords), offset) }
			switch typ {
			case object.DictKeyIterType:
				return part(entryKey)
			case object.DictValueIterType:
				return part(entryValue)
			}
			return b.newTuple(part(entryKey), part(entryValue))
		},
		advance: func() {
			b.store(it, dictIterIndex, b.int(b.opWith(ssa.Add, next, 1)))
			b.store(it, dictIterRemaining, b.int(b.opWith(ssa.Sub, remaining, 1)))
		},
		exhaust: func() { b.store(it, dictIterDict, b.constant(object.Nil)) },
	}
}

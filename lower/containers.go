package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

const (
	sequences = ir.List | ir.Tuple | ir.Str | ir.Bytes | ir.ByteArray
	sized     = sequences | ir.Dict | ir.Set
)

const shapeKind = unsafe.Offsetof(object.Shape{}.Kind)

// length returns the length of a container of one of the sized kinds.
func (b *builder) length(v val, kind ir.Kinds) *ssa.Value {
	f := setLen
	switch {
	case kind&ir.List != 0:
		f = listLen
	case kind&ir.Str != 0:
		f = strLen
	case kind == ir.Tuple:
		if v = b.resolve(v); v.obj != nil {
			return b.word(int64(len(v.obj.fields)))
		}
		f = tupleLen
	case kind == ir.Bytes:
		f = bytesLen
	case kind == ir.ByteArray:
		f = byteArrayLen
	case kind == ir.Dict:
		f = dictLen
	}
	return b.load(v, f).n
}

func (b *builder) giveLength(v val, seen ir.Kinds) {
	b.dispatch(v, seen, sized, func(v val, kind ir.Kinds) { b.give(b.int(b.length(v, kind))) })
}

// position guards that an int subscript is inside a sequence, and returns where.
func (b *builder) position(key val, length *ssa.Value) *ssa.Value {
	i := key.n
	if b.in.Seen[1]&ir.Negative != 0 || i.IsConst() {
		i = b.op(ssa.Add, i, b.choose(test{ssa.Lt, i, b.word(0)}, length, b.word(0)))
	}
	b.guard(test{ssa.LtU, i, length})
	return i
}

var bareTags = map[ir.Kinds]*object.Header{ir.IntList: intTag, ir.FloatList: floatTag, ir.BoolList: boolTag}

// expectStorage guards that a list keeps its items under tag, which is nil for boxed ones.
func (b *builder) expectStorage(list val, tag *object.Header) {
	b.guardFor(TypeChanged, test{ssa.Eq, b.load(list, listTag).p, pointer(b, tag)})
	b.remember(list.p, nil, listTag, b.heap(pointer(b, tag), nil))
}

// item returns item i, which is in range, of a sequence of the given kinds.
func (b *builder) item(v val, kind ir.Kinds, i *ssa.Value) val {
	byteOf := func(data field) *ssa.Value {
		return b.block.Load(ssa.U8, ssa.Address{Base: b.load(v, data).p, Index: i, Scale: 1})
	}
	switch {
	case b.dead():
		return b.placeholder(nil)
	case kind&ir.List != 0:
		return b.listItem(v, kind, i)
	case kind == ir.Tuple && i.IsConst() && i.Int() < maxVirtualFields:
		return b.load(v, tupleItem(int(i.Int())))
	case kind == ir.Tuple:
		return b.loadAt(b.real(v).p, i, tupleElement)
	case kind == ir.Bytes:
		return b.int(byteOf(bytesData))
	case kind == ir.ByteArray:
		return b.int(byteOf(byteArrayData))
	}
	b.guardFor(TypeChanged, test{ssa.Eq, b.load(v, strSize).n, b.load(v, strLen).n})
	return b.char(byteOf(strData))
}

// char returns the str of one code point below 256.
func (b *builder) char(code *ssa.Value) val {
	offset := b.opWith(ssa.Mul, code, int64(unsafe.Sizeof(object.Str{})))
	return b.heap(b.block.Binary(ssa.AddPtr, pointer(b, object.Char(0)), offset), object.StrType)
}

func (b *builder) listItem(list val, kind ir.Kinds, i *ssa.Value) val {
	if tag, bare := bareTags[kind]; (bare || kind == ir.BoxedList) && !b.load(list, listTag).p.IsConst() {
		b.expectStorage(list, tag)
	}
	tag, data := b.load(list, listTag), b.load(list, listData).p
	switch {
	case tag.isNil():
		return b.loadAt(data, i, boxedElement)
	case tag.tag() == floatTag:
		return b.float(b.op(ssa.FloatFromBits, b.loadAt(data, i, bareElement).n, nil))
	case tag.tag() != nil:
		return b.tagged(tag.tag(), b.loadAt(data, i, bareElement).n)
	}
	item := b.either(test{ssa.Eq, tag.p, b.null()}, func() []*ssa.Value {
		boxed := b.loadAt(data, i, boxedElement).widest()
		return words(boxed.p, b.bits(boxed.n))
	}, func() []*ssa.Value { return words(tag.p, b.loadAt(data, i, bareElement).n) })
	return val{p: item[0], n: item[1]}
}

func (b *builder) lowerGetItem() {
	in := b.in
	container, key := b.get(in.A), b.get(in.B)
	if key.obj != nil && key.obj.layout == sliceLayout {
		b.stepThrough(container, key)
		return
	}
	wanted := ir.Dict
	if b.kinds(key, in.Seen[1])&ir.Int != 0 {
		wanted |= sequences
	}
	b.dispatchOr(container, in.Seen[0], wanted, func(container val, kind ir.Kinds) {
		if kind == ir.Dict {
			b.dictItem(container, key)
			return
		}
		b.dispatch(b.get(in.B), in.Seen[1], ir.Int, func(key val, _ ir.Kinds) {
			if i := b.position(key, b.length(container, kind)); kind&ir.Unicode != 0 {
				b.giveCharAt(container, i)
			} else {
				b.give(b.item(container, kind, i))
			}
		})
	}, func() { b.inDictSubclass(nameGetItem, func(dict val) { b.dictItem(dict, key) }) })
}

func (b *builder) lowerSetItem() {
	in := b.in
	container, key, v := b.get(in.A), b.get(in.B), b.get(in.C)
	b.dispatchOr(container, in.Seen[0], ir.List|ir.ByteArray|ir.Dict, func(container val, kind ir.Kinds) {
		if kind == ir.Dict {
			b.setDictItem(container, key, v)
			return
		}
		b.dispatch(b.get(in.B), in.Seen[1], ir.Int, func(key val, _ ir.Kinds) {
			i := b.position(key, b.length(container, kind))
			if kind != ir.ByteArray {
				b.setListItem(container, kind, i, b.get(in.C))
				return
			}
			code := b.expectTag(v, intTag).n
			b.guard(test{ssa.LtU, code, b.word(256)})
			b.block.Store(ssa.U8, ssa.Address{Base: b.load(container, byteArrayData).p, Index: i, Scale: 1}, code)
			b.next()
		})
	}, func() { b.inDictSubclass(nameSetItem, func(dict val) { b.setDictItem(dict, key, v) }) })
}

var (
	setListItemHelper = ssa.NewHelper((*object.List).Set)
	appendHelper      = ssa.NewHelper((*object.List).Append)
)

func (b *builder) mayBeBare(v val) bool {
	shape := b.knownShape(v)
	return shape == nil || shape.Exact == object.KindInt || shape.Exact == object.KindFloat || shape.Exact == object.KindBool
}

// putItem runs done after storing v at i, on the paths where the list's storage suits v.
func (b *builder) putItem(list val, i *ssa.Value, v val, done func()) {
	p, n := b.box(v)
	tag, data := b.load(list, listTag).p, b.load(list, listData).p
	if b.mayBeBare(v) {
		b.when(test{ssa.Eq, tag, p}, func() {
			b.storeAt(data, i, bareElement, b.int(n))
			done()
		})
	}
	b.when(test{ssa.Eq, tag, b.null()}, func() {
		b.storeAt(data, i, boxedElement, v)
		done()
	})
}

func (b *builder) setListItem(list val, kind ir.Kinds, i *ssa.Value, v val) {
	if tag, bare := bareTags[kind]; b.in.Failures == 0 && (bare && (v.tag() == tag || b.knownShape(v) == nil) || kind == ir.BoxedList) {
		if b.expectStorage(list, tag); bare {
			v = b.expectTag(v, tag)
		}
	}
	b.putItem(list, i, v, b.next)
	b.block.Cold = b.block.Cold || !b.dead()
	if !b.dead() {
		b.callQuietly(setListItemHelper, append(words(list.p, i), b.boxAll(v)...)...)
		b.forget(listHeads, elements)
		b.next()
	}
}

// appendTo ends the instruction by appending to a list.
func (b *builder) appendTo(list, v val) {
	boxed, none := b.boxAll(v), b.constant(object.None)
	n := b.load(list, listLen).n
	grow := func() {
		b.guardRoom(list, listLen, object.ValueSize)
		b.callQuietly(appendHelper, append(words(list.p), boxed...)...)
		b.forget(listHeads, elements)
		b.give(none)
	}
	b.when(test{ssa.Lt, n, b.load(list, listCap).n}, func() {
		b.putItem(list, n, v, func() {
			b.store(list, listLen, b.int(b.opWith(ssa.Add, n, 1)))
			b.give(none)
		})
		b.coldly(grow)
	})
	b.coldly(grow)
}

// guardRoom leaves it to the interpreter to refuse an item for a container that is at the size limit.
// Only a limit that the host has lowered is worth a guard.
func (b *builder) guardRoom(container val, length field, itemSize int) {
	if limit := b.t.Engine.SizeLimit; limit < object.MaxAllocation {
		b.guard(test{ssa.Lt, b.load(container, length).n, b.word(int64(limit / itemSize))})
	}
}

// coldly ends what is left of a path after its usual cases.
func (b *builder) coldly(rest func()) {
	if !b.dead() {
		b.block = b.coldContinuation()
		rest()
	}
}

func (b *builder) coldContinuation() *block {
	cold := b.newBlock(b.block)
	cold.Cold = true
	b.block.Jump(cold.Block)
	return cold
}

func (b *builder) lowerUnpack() {
	v := b.get(b.in.A)
	unpack := func(v val, kind ir.Kinds) {
		b.guard(test{ssa.Eq, b.length(v, kind), b.word(int64(len(b.in.List)))})
		items := make([]val, len(b.in.List))
		for i := range items {
			items[i] = b.item(v, kind, b.word(int64(i)))
		}
		b.spread(items...)
	}
	b.dispatchOr(v, b.in.Seen[0], ir.Tuple|ir.List, unpack, func() {
		if shape := b.shapeOf(v); shape != nil && ir.IteratesAsTuple(shape) {
			b.assume(shape.Type.Stable())
			b.when(b.hasShape(v, shape), func() { unpack(b.withShape(v, shape), ir.Tuple) })
		}
		b.general()
	})
}

func (b *builder) lowerBuildTuple() {
	if len(b.in.List) > maxVirtualFields {
		b.general()
		return
	}
	b.give(b.newTuple(b.getAll(b.in.List)...))
}

func (b *builder) lowerBuildList() {
	items := b.getAll(b.in.List)
	if len(items) == 0 {
		b.giveEmpty(emptyListLayout, object.ListType)
		return
	}
	var tag *object.Header
	bare, boxed := true, false
	for i, v := range items {
		if boxed = boxed || !b.mayBeBare(v); i == 0 {
			tag = v.tag()
		}
		bare = bare && v.tag() == tag && (tag == intTag || tag == floatTag || tag == boolTag)
	}
	if !bare && !boxed {
		b.general()
		return
	}
	element := bareElement
	if boxed {
		tag, element = nil, boxedElement
	}
	b.boxAll(items...)
	size := len(items)
	p := b.fresh(each(func() *object.Header { return &object.MakeList(tag, size).Header }))
	list := b.heap(p, object.ListType)
	for i, v := range items {
		b.write(address(b.load(list, listData).p, b.word(int64(i)), element), element.content, v, b.constant(object.Nil))
	}
	b.remember(p, nil, listTag, b.heap(pointer(b, tag), nil))
	b.remember(p, nil, listLen, b.int(b.word(int64(len(items)))))
	b.give(list)
}

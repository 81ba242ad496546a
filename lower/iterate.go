package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

const iterables = ir.List | ir.Tuple | ir.Str | ir.Bytes | ir.Range | ir.Dict

func (b *builder) lowerGetIter() {
	v, seen := b.get(b.in.A), b.in.Seen[0]
	if shape := b.knownShape(v); shape == nil && b.kinds(v, seen) == ir.Generator {
		b.give(b.expectShape(v, object.GeneratorType.InstanceShape()))
	} else if it, ok := b.iterator(v, seen); ok {
		b.give(it)
	} else {
		b.general()
	}
}

// canIterate reports whether iterator will succeed.
func (b *builder) canIterate(v val, seen ir.Kinds) bool {
	if shape := b.knownShape(v); shape != nil && shape.Fixed() && (object.SameFunc(shape.Type.Iter, object.SelfIter) || viewIterators[shape.Type] != nil) {
		return true
	}
	kinds := b.kinds(v, seen)
	return kinds.Within(ir.List) || kinds == ir.Tuple || kinds == ir.ASCII || kinds == ir.Bytes || kinds == ir.Range || kinds == ir.Dict
}

// iterator returns iter(v) without a call, if v is of one built-in kind.
func (b *builder) iterator(v val, seen ir.Kinds) (val, bool) {
	if !b.canIterate(v, seen) {
		return val{}, false
	}
	kinds, start := b.kinds(v, seen), b.int(b.word(0))
	for _, s := range sorts {
		if s.kinds&kinds&iterables != 0 {
			v = b.expect(v, s)
		}
	}
	switch shape := b.knownShape(v); {
	case shape != nil && viewIterators[shape.Type] != nil && !b.dead():
		return b.dictIterator(v, shape.Type), true
	case kinds&iterables == 0 || b.dead():
		return v, true
	case kinds == ir.Range:
		word := func(f field) val { return b.expectTag(b.load(v, f), intTag) }
		word(rangeStop)
		return b.newOf(rangeIterLayout, object.RangeIterType, word(rangeStart), word(rangeStep), word(rangeLength)), true
	case kinds == ir.Tuple:
		return b.newOf(seqIterLayout, object.TupleIterType, v, start), true
	case kinds == ir.Bytes:
		return b.newOf(seqIterLayout, object.BytesIterType, v, start), true
	case kinds == ir.ASCII:
		b.guardFor(TypeChanged, test{ssa.Eq, b.load(v, strSize).n, b.load(v, strLen).n})
		return b.newOf(seqIterLayout, object.ASCIIIterType, v, start), true
	}
	return b.newOf(seqIterLayout, object.ListIterType, v, start), true
}

// A cursor is an iterator taken apart, so that all the guards of a step, for all the sources of a
// zip, can come before any of its effects.
type cursor struct {
	more    test       // there is another item
	item    func() val // may guard
	advance func()
	exhaust func()
}

var sequenceKinds = map[*object.Type]ir.Kinds{
	object.ListIterType: ir.List, object.ReversedListIterType: ir.List, object.TupleIterType: ir.Tuple,
	object.BytesIterType: ir.Bytes, object.ASCIIIterType: ir.ASCII,
}

func isPlainIterator(shape *object.Shape) bool {
	return shape != nil && (shape.Type == object.RangeIterType || sequenceKinds[shape.Type] != 0 || isDictIterator(shape.Type))
}

func (b *builder) cursor(it val, shape *object.Shape) cursor {
	it = b.expectShape(it, shape)
	if isDictIterator(shape.Type) {
		return b.dictCursor(it, shape.Type)
	}
	if shape.Type == object.RangeIterType {
		next, remaining := b.load(it, rangeIterNext), b.load(it, rangeIterRemaining).n
		return cursor{test{ssa.Gt, remaining, b.word(0)}, func() val { return next }, func() {
			b.store(it, rangeIterNext, b.int(b.op(ssa.Add, next.n, b.load(it, rangeIterStep).n)))
			b.store(it, rangeIterRemaining, b.int(b.opWith(ssa.Sub, remaining, 1)))
		}, func() {}}
	}
	kind, seq, index := sequenceKinds[shape.Type], b.load(it, seqIterSeq), b.load(it, seqIterIndex).n
	if b.guardFor(Planned, b.hasTag(seq, nil).not()); b.dead() {
		return cursor{b.never(), nil, func() {}, func() {}}
	}
	if seen := b.in.Seen[0] & ir.List; kind == ir.List && seen != 0 && b.trustsProfile() {
		kind = seen
	}
	step := int64(1)
	if shape.Type == object.ReversedListIterType {
		step = -1
	}
	return cursor{
		more:    test{ssa.LtU, index, b.length(seq, kind)},
		item:    func() val { return b.item(seq, kind, index) },
		advance: func() { b.store(it, seqIterIndex, b.int(b.opWith(ssa.Add, index, step))) },
		exhaust: func() { b.store(it, seqIterSeq, b.constant(object.Nil)) },
	}
}

func (b *builder) lowerForIter() {
	it := b.get(b.in.A)
	switch shape := b.shapeOf(it); {
	case b.step(it, shape):
	case shape != nil && shape.Type == object.GeneratorType:
		b.resume(b.expectShape(it, shape), b.constant(object.None), object.AwaitValue)
	case shape != nil && b.enumerateGenerator(it, shape):
	case b.in.Rule != nil:
		b.special()
	case shape == nil && b.trustsProfile() && b.in.Seen[1]&ir.Generator != 0:
		generator := object.GeneratorType.InstanceShape()
		b.when(b.hasShape(it, generator), func() { b.resume(b.withShape(it, generator), b.constant(object.None), object.AwaitValue) })
		b.general()
	default:
		b.general()
	}
}

// sourceShapes returns the shapes of the sources of an enumerate or a zip, if all are plain.
func (b *builder) sourceShapes(it val, count int, source func(int) val) []*object.Shape {
	shapes := make([]*object.Shape, count)
	for i := range shapes {
		if it.obj != nil {
			shapes[i] = b.knownShape(source(i))
		}
		if site := b.in.Site; shapes[i] == nil && b.trustsProfile() && !b.in.Varied && len(site.Sources) == count {
			shapes[i] = site.Sources[i]
		}
		if !isPlainIterator(shapes[i]) {
			return nil
		}
	}
	return shapes
}

// step ends a ForIter, or a Send of None, by stepping an iterator inline, if it can.
func (b *builder) step(it val, shape *object.Shape) bool {
	source, shapes := func(int) val { return it }, []*object.Shape{shape}
	var count, nextCount val
	switch {
	case shape == nil:
		return false
	case shape.Type == object.EnumerateType:
		source = func(int) val { return b.load(it, enumerateSource) }
		if shapes = b.sourceShapes(it, 1, source); shapes != nil {
			it = b.expectShape(it, shape)
			count = b.expectTag(b.load(it, enumerateCount), intTag)
			nextCount = b.int(b.opWith(ssa.AddChecked, count.n, 1))
		}
	case shape.Type == object.ZipType:
		shapes = b.zipShapes(it, shape)
		source = func(i int) val { return b.load(b.load(it, zipSources), tupleItem(i)) }
	case !isPlainIterator(shape):
		return false
	}
	if len(shapes) == 0 {
		return false
	}

	cursors := make([]cursor, len(shapes))
	for i := range cursors {
		cursors[i] = b.cursor(source(i), shapes[i])
	}
	for i, c := range cursors {
		b.when(c.more.not(), func() {
			for _, earlier := range cursors[:i] {
				earlier.advance()
			}
			if c.exhaust(); b.in.Op == ir.Send {
				b.set(b.in.Dst, b.constant(object.None))
			}
			b.goTo(b.in.Target)
		})
	}
	if b.dead() {
		return true
	}
	items := make([]val, len(cursors))
	for i, c := range cursors {
		items[i] = c.item()
	}
	for _, c := range cursors {
		c.advance()
	}
	switch shape.Type {
	case object.EnumerateType:
		b.store(it, enumerateCount, nextCount)
		b.give(b.newTuple(count, items[0]))
	case object.ZipType:
		b.give(b.newTuple(items...))
	default:
		b.give(items[0])
	}
	return true
}

// zipShapes is sourceShapes for a zip. It guards that this one is not strict, and that no iterator
// is among its sources twice.
func (b *builder) zipShapes(it val, shape *object.Shape) []*object.Shape {
	count := 0
	if it.obj != nil && b.load(it, zipSources).obj != nil {
		count = len(b.load(it, zipSources).obj.fields)
	} else if b.in.Site != nil {
		count = len(b.in.Site.Sources)
	}
	source := func(i int) val { return b.load(b.load(it, zipSources), tupleItem(i)) }
	if it.obj != nil && b.load(it, zipSources).obj == nil {
		return nil
	}
	shapes := b.sourceShapes(it, count, source)
	if len(shapes) == 0 {
		return nil
	}
	if it = b.expectShape(it, shape); it.obj == nil {
		b.guard(test{ssa.Eq, b.loadRaw(ssa.U8, it.p, uintptr(zipStrict.offset)), b.word(0)})
		b.guard(test{ssa.Eq, b.length(b.load(it, zipSources), ir.Tuple), b.word(int64(count))})
	}
	for i := range count {
		for j := range i {
			if x, y := source(i), source(j); x.obj != nil || y.obj != nil {
				b.guard(b.always(x.obj != y.obj))
			} else {
				b.guard(test{ssa.Ne, x.p, y.p})
			}
		}
	}
	return shapes
}

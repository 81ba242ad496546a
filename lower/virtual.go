package lower

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir/ssa"
)

// virtual is an object whose allocation has been put off. On each path it stays a list of fields
// until something needs its address, and on most paths nothing does.
type virtual struct {
	layout *layout
	fields []field
	op     object.BinaryOp // of a pendingInt
	depth  int             // of its operators
}

// objectState is a virtual object on one path. Paths share it until one of them changes it.
type objectState struct {
	obj    *virtual
	shape  *object.Shape
	values []val
	real   val // once it has been allocated
}

// layout says how to allocate one sort of virtual object, in native code and after a failed guard.
type layout struct {
	fields   []field // unless they go by the object's size
	allocate func(shape *object.Shape, size int) *object.Header
	maker    func() maker // if native code can do better than allocate
}

func newLayout(allocate func(*object.Shape, int) *object.Header, fields ...field) *layout {
	return &layout{fields: fields, allocate: allocate}
}

func allocateStruct[T any](shape *object.Shape, _ int) *object.Header { return object.Alloc[T](shape) }

var (
	instanceLayout  = newLayout(func(shape *object.Shape, _ int) *object.Header { return &object.NewInstance(shape).Header })
	tupleLayout     = newLayout(func(_ *object.Shape, size int) *object.Header { return &object.MakeTuple(size).Header })
	cellLayout      = newLayout(allocateStruct[object.Cell], cellValue)
	methodLayout    = newLayout(allocateStruct[object.Method], methodFunc, methodSelf)
	builtinLayout   = newLayout(allocateStruct[object.Builtin], builtinSpec, builtinSelf)
	rangeLayout     = newLayout(allocateStruct[object.Range], rangeStart, rangeStop, rangeStep, rangeLength)
	rangeIterLayout = newLayout(allocateStruct[object.RangeIter], rangeIterNext, rangeIterStep, rangeIterRemaining)
	seqIterLayout   = newLayout(allocateStruct[object.SeqIter], seqIterSeq, seqIterIndex)
	enumerateLayout = newLayout(allocateStruct[object.Enumerate], enumerateSource, enumerateCount)
	zipLayout       = newLayout(allocateStruct[object.Zip], zipSources)

	// pendingInt is an int that may not fit a word: an operator, its two operands, and the low 64
	// bits of the result, which are all that a mask needs.
	pendingInt = &layout{fields: []field{{offset: 0}, {offset: 1}, {offset: 2}}}
)

const maxVirtualFields = 32

var attributeFields, tupleFields = func() (attrs, items [maxVirtualFields]field) {
	for i := range attrs {
		attrs[i], items[i] = attribute(i), tupleItem(i)
	}
	return attrs, items
}()

func (o *virtual) position(f field) int { return slices.Index(o.fields, f) }

func (b *builder) newVirtual(l *layout, shape *object.Shape, values ...val) val {
	o := &virtual{layout: l, fields: l.fields}
	switch l {
	case instanceLayout:
		o.fields = attributeFields[:len(values)]
	case tupleLayout:
		o.fields = tupleFields[:len(values)]
	}
	values = slices.Clone(values)
	for i := range values {
		values[i].atHome = false
	}
	b.objects = append(b.objects, &objectState{obj: o, shape: shape, values: values})
	return val{obj: o}
}

func (b *builder) newOf(l *layout, typ *object.Type, values ...val) val {
	return b.newVirtual(l, typ.InstanceShape(), values...)
}

func (b *builder) newTuple(items ...val) val {
	if len(items) == 0 {
		return b.constant(object.EmptyTuple.Value())
	}
	return b.newOf(tupleLayout, object.TupleType, items...)
}

func (b *builder) newInstance(shape *object.Shape) val {
	return b.newVirtual(instanceLayout, shape, slices.Repeat([]val{b.constant(object.Nil)}, shape.Inline())...)
}

func (p *path) indexOf(o *virtual) int {
	for i := len(p.objects) - 1; ; i-- {
		if p.objects[i].obj == o {
			return i
		}
	}
}

func (p *path) state(o *virtual) *objectState { return p.objects[p.indexOf(o)] }

// change returns an object's state for this path alone to change.
func (p *path) change(o *virtual) *objectState {
	i := p.indexOf(o)
	own := *p.objects[i]
	own.values = slices.Clone(own.values)
	p.objects[i] = &own
	return &own
}

// resolve returns the real object for a virtual one that this path has allocated.
func (p *path) resolve(v val) val {
	if v.obj != nil {
		if s := p.state(v.obj); s.real.p != nil {
			return s.real
		}
	}
	return v
}

// real allocates v if it is still virtual, and all that it refers to.
func (b *builder) real(v val) val {
	if v = b.resolve(v); v.obj == nil {
		return v
	}
	if b.dead() {
		return b.placeholder(nil)
	}
	if v.obj.layout == pendingInt {
		return b.computeInt(v.obj)
	}
	if v.obj.layout == keywordsLayout {
		return b.allocateKeywords(v.obj)
	}
	// The guards come first: halfway through, no snapshot could describe the objects.
	if b.checkFields(v.obj, nil); b.dead() {
		return b.placeholder(nil)
	}
	return b.allocate(v.obj)
}

func (b *builder) checkFields(o *virtual, seen []*virtual) {
	for _, v := range b.state(o).values {
		if v = b.resolve(v); v.obj == nil {
			b.box(v)
		} else if seen = append(seen, o); !slices.Contains(seen, v.obj) && v.obj.layout != pendingInt {
			b.checkFields(v.obj, seen)
		}
	}
}

func (b *builder) allocate(o *virtual) val {
	s := b.change(o)
	p := b.fresh(b.maker(s))
	s.real = val{p: p, n: b.word(0)}
	if s.shape.Fixed() {
		s.real.shape = s.shape
	} else {
		b.remember(p, nil, shapeField, b.heap(pointer(b, s.shape), nil))
	}
	values := slices.Clone(s.values)
	for i, v := range values {
		if v = b.resolve(v); v.obj != nil && v.obj.layout != pendingInt {
			v = b.allocate(v.obj)
		}
		values[i] = b.real(v)
	}
	for i, f := range o.fields {
		b.write(address(p, nil, f), f.content, values[i], b.constant(object.Nil))
		if f.region != frozen && !values[i].isNil() {
			b.remember(p, nil, f, values[i])
		}
	}
	return s.real
}

var computeIntHelper = ssa.NewHelper(computeInt)

// computeInt applies an operator that cannot fail to two ints.
func computeInt(t *object.Thread, op object.BinaryOp, x, y object.Value) object.Value {
	v, _ := object.IntType.Left[op](t, x, y)
	return v
}

func (b *builder) computeInt(o *virtual) val {
	operands := b.boxAll(b.state(o).values[:2]...)
	p, n := b.emitCall(computeIntHelper, nil, append(words(b.word(int64(o.op))), operands...)...)
	b.change(o).real = val{p: p, n: n}
	return val{p: p, n: n}
}

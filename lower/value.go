package lower

import (
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// val is a Python value as the builder knows it: the two words of an object.Value, or a virtual
// object. An unboxed number is a val whose p is a constant tag, which costs no register.
type val struct {
	// n is a Float if p is the float tag, and may then be a NaN that has yet to be given its identity.
	p, n *ssa.Value
	// shape is set if it is known and fixed.
	shape *object.Shape
	obj   *virtual
	// origin is the val as it was before guards narrowed it, or nil.
	origin *val
	// atHome is set for a register whose slot in the frame holds this value. Until that has been
	// loaded, p is nil.
	atHome bool
}

var (
	intTag   = object.Int(0).Head()
	wideTag  = object.Uint(1 << 63).Head()
	floatTag = object.Float(0).Head()
	boolTag  = object.True.Head()
	noneTag  = object.None.Head()
)

func describePointer(p unsafe.Pointer) string {
	return map[*object.Header]string{intTag: "int", wideTag: "wide", floatTag: "float", boolTag: "bool", noneTag: "None"}[(*object.Header)(p)]
}

func pointer[T any](b *builder, p *T) *ssa.Value { return b.Func.ConstPtr(unsafe.Pointer(p)) }

func (b *builder) word(n int64) *ssa.Value { return b.Func.ConstInt(n) }
func (b *builder) null() *ssa.Value        { return b.Func.ConstPtr(nil) }

func (b *builder) constant(c object.Value) val {
	if f, ok := c.PlainFloat(); ok {
		return b.float(b.Func.ConstFloat(f))
	}
	v := val{p: pointer(b, c.Head()), n: b.word(int64(c.Payload()))}
	if !c.IsNil() && c.Shape().Fixed() {
		v.shape = c.Shape()
	}
	return v
}

func (b *builder) tagged(tag *object.Header, n *ssa.Value) val {
	return val{p: pointer(b, tag), n: n, shape: tag.Value().Shape()}
}

func (b *builder) int(n *ssa.Value) val   { return b.tagged(intTag, n) }
func (b *builder) float(n *ssa.Value) val { return b.tagged(floatTag, n) }
func (b *builder) bool(n *ssa.Value) val  { return b.tagged(boolTag, n) }

// unsigned returns the int that is n read without a sign.
func (b *builder) unsigned(n *ssa.Value) val {
	if tag := b.unsignedTag(n); !tag.IsConst() {
		return val{p: tag, n: n}
	}
	return b.tagged((*object.Header)(b.unsignedTag(n).Pointer), n)
}

func (b *builder) unsignedTag(n *ssa.Value) *ssa.Value {
	return b.choose(test{ssa.Lt, n, b.word(0)}, pointer(b, wideTag), pointer(b, intTag))
}

func (v val) isUnsigned() bool {
	return v.tag() == wideTag || v.p != nil && v.p.Op == ssa.Select && v.p.Args[0] == v.n && v.p.Args[2].Pointer == unsafe.Pointer(wideTag)
}

// heap returns the object that p points to, of a type that is known if typ is not nil.
func (b *builder) heap(p *ssa.Value, typ *object.Type) val {
	v := val{p: p, n: b.word(0)}
	if typ != nil {
		v.shape = typ.InstanceShape()
	}
	return v
}

// tag returns v's first word, if that is a constant.
func (v val) tag() *object.Header {
	if v.p == nil || !v.p.IsConst() {
		return nil
	}
	return (*object.Header)(v.p.Pointer)
}

func (v val) isNil() bool { return v.p != nil && v.p.IsConst() && v.p.Pointer == nil }

// value returns what v is, if that is a constant other than Nil.
func (v val) value() (object.Value, bool) {
	switch {
	case v.tag() == nil || !v.n.IsConst():
		return object.Nil, false
	case v.tag() == floatTag:
		return object.OrderedFloat(v.n.Float()), v.n.Float() == v.n.Float()
	}
	return object.FromWords(v.tag(), v.n.Bits), true
}

func (v val) same(w val) bool {
	return v.p == w.p && v.n == w.n && v.obj == w.obj && v.shape == w.shape
}

// widest returns v as it was before any guard.
func (v val) widest() val {
	if v.origin == nil {
		return v
	}
	wide := *v.origin
	wide.atHome = v.atHome
	return wide
}

// box returns the words of a real object.Value. It may guard, so it comes before any effect.
func (b *builder) box(v val) (p, n *ssa.Value) {
	v = b.real(v)
	if v.n.Type == ssa.Float && v.n.Op != ssa.FloatFromBits && v.n.Op != ssa.IntToFloat && !b.unguarded {
		b.guardFor(NaN, test{ssa.FEq, v.n, v.n})
	}
	return v.p, b.bits(v.n)
}

func (b *builder) boxAll(vals ...val) []*ssa.Value {
	words := make([]*ssa.Value, 0, 2*len(vals))
	for _, v := range vals {
		p, n := b.box(v)
		words = append(words, p, n)
	}
	return words
}

func (b *builder) bits(n *ssa.Value) *ssa.Value {
	switch {
	case n.Type != ssa.Float:
		return n
	case n.Op == ssa.FloatFromBits:
		return n.Args[0]
	}
	return b.op(ssa.FloatBits, n, nil)
}

// sort is a set of kinds that one comparison tells from all others.
type sort struct {
	kinds ir.Kinds
	tag   *object.Header
	typ   *object.Type // where there is no tag
}

var sorts = [...]sort{
	{kinds: ir.Int, tag: intTag},
	{kinds: ir.Float, tag: floatTag},
	{kinds: ir.Bool, tag: boolTag},
	{kinds: ir.None, tag: noneTag},
	{kinds: ir.List, typ: object.ListType},
	{kinds: ir.Str, typ: object.StrType},
	{kinds: ir.Tuple, typ: object.TupleType},
	{kinds: ir.Dict, typ: object.DictType},
	{kinds: ir.Set, typ: object.SetType},
	{kinds: ir.Bytes, typ: object.BytesType},
	{kinds: ir.ByteArray, typ: object.ByteArrayType},
	{kinds: ir.Range, typ: object.RangeType},
}

// kinds returns what v may be: by what is known of it or, failing that, by the profile seen. It
// returns nothing if there is no telling.
func (b *builder) kinds(v val, seen ir.Kinds) ir.Kinds {
	seen &^= ir.Negative
	if !b.trustsProfile() {
		seen = 0
	}
	shape := b.knownShape(v)
	switch {
	case v.obj != nil && v.obj.layout == pendingInt:
		return ir.Big
	case v.isUnsigned():
		if seen == ir.Int {
			return seen
		}
		return ir.Int | ir.Wide
	case shape == nil:
		return seen
	}
	for _, s := range sorts {
		if s.tag != nil && s.tag == v.tag() || s.typ != nil && s.typ.InstanceShape() == shape {
			if seen&s.kinds != 0 {
				return seen & s.kinds
			}
			return s.kinds
		}
	}
	if known, ok := v.value(); ok {
		return ir.KindOf(known)
	}
	if shape.Kind == object.KindInstance {
		return ir.Instance
	}
	return ir.Other
}

// dispatch ends the instruction in an arm for each sort among wanted that v may be, which gets v
// narrowed and its kinds. If v may be anything else, that gets the op's general form.
func (b *builder) dispatch(v val, seen, wanted ir.Kinds, arm func(val, ir.Kinds)) {
	b.dispatchOr(v, seen, wanted, arm, b.general)
}

func (b *builder) dispatchOr(v val, seen, wanted ir.Kinds, arm func(val, ir.Kinds), otherwise func()) {
	left := b.kinds(v, seen)
	for _, s := range sorts {
		kinds := left & s.kinds
		if kinds&wanted == 0 || b.dead() {
			continue
		}
		if left &^= s.kinds; left == 0 {
			arm(b.expect(v, s), kinds)
			return
		}
		b.when(b.is(v, s), func() { arm(b.narrow(v, s), kinds) })
	}
	if !b.dead() {
		otherwise()
	}
}

func (b *builder) is(v val, s sort) test {
	if s.tag != nil {
		return b.hasTag(v, s.tag)
	}
	return b.hasShape(v, s.typ.InstanceShape())
}

func (b *builder) expect(v val, s sort) val {
	b.guardFor(TypeChanged, b.is(v, s))
	return b.narrow(v, s)
}

func (b *builder) narrow(v val, s sort) val {
	if s.tag != nil {
		return b.withTag(v, s.tag)
	}
	return b.withShape(v, s.typ.InstanceShape())
}

func (b *builder) hasTag(v val, tag *object.Header) test {
	if v.obj != nil && v.obj.layout == pendingInt {
		v = b.real(v)
	}
	if shape := b.knownShape(v); shape != nil && (b.resolve(v).obj != nil || tag == nil || shape.Fixed() && shape != tag.Value().Shape()) {
		return b.never()
	}
	return test{ssa.Eq, b.real(v).p, pointer(b, tag)}
}

func (b *builder) expectTag(v val, tag *object.Header) val {
	b.guardFor(TypeChanged, b.hasTag(v, tag))
	return b.withTag(v, tag)
}

// withTag notes, for the rest of this path, that v's first word is a constant.
func (b *builder) withTag(v val, tag *object.Header) val {
	if b.dead() {
		return b.placeholder(tag)
	}
	if v = b.real(v); v.p.IsConst() {
		return v
	}
	narrowed := b.constant(tag.Value())
	switch tag {
	case floatTag:
		narrowed.n = b.op(ssa.FloatFromBits, v.n, nil)
	case intTag, boolTag, wideTag:
		narrowed.n = v.n
	}
	return b.replace(v, narrowed)
}

// placeholder stands for a value on a path that nothing reaches.
func (b *builder) placeholder(tag *object.Header) val {
	if tag == floatTag {
		return b.float(b.block.Unary(ssa.FloatFromBits, b.Func.EntryN))
	}
	return val{p: b.Func.EntryP, n: b.Func.EntryN}
}

// knownShape returns v's shape, if that takes no code to find.
func (b *builder) knownShape(v val) *object.Shape {
	switch v = b.resolve(v); {
	case v.obj != nil:
		return b.state(v.obj).shape
	case v.shape != nil:
		return v.shape
	}
	if i := b.find(v.p, nil, shapeField); i >= 0 && b.memory[i].v.p.IsConst() {
		return (*object.Shape)(b.memory[i].v.p.Pointer)
	}
	return nil
}

func (b *builder) hasShape(v val, shape *object.Shape) test {
	if known := b.knownShape(v); known != nil {
		return b.always(known == shape)
	}
	return test{ssa.Eq, b.load(b.real(v), shapeField).p, pointer(b, shape)}
}

func (b *builder) expectShape(v val, shape *object.Shape) val {
	b.guardFor(TypeChanged, b.hasShape(v, shape))
	return b.withShape(v, shape)
}

// withShape notes that v has a shape: for good, or else until something may have changed it.
func (b *builder) withShape(v val, shape *object.Shape) val {
	if b.dead() {
		return b.placeholder(nil)
	}
	if v = b.resolve(v); v.obj != nil || v.shape != nil {
		return v
	}
	switch shape.Exact {
	case object.KindNone:
		return b.withTag(v, noneTag)
	case object.KindBool:
		return b.withTag(v, boolTag)
	case object.KindInt, object.KindFloat:
		return v // it may or may not be on the heap
	}
	narrowed := val{p: v.p, n: b.word(0)}
	if shape.Fixed() {
		narrowed.shape = shape
	} else {
		b.remember(v.p, nil, shapeField, b.heap(pointer(b, shape), nil))
	}
	return b.replace(v, narrowed)
}

// replace puts a narrower picture of a value wherever this path has the old one.
func (b *builder) replace(old, narrowed val) val {
	if narrowed.origin = old.origin; old.origin == nil {
		origin := old
		narrowed.origin = &origin
	}
	update := func(v *val) {
		if v.p == old.p && v.n == old.n {
			narrowed.atHome = v.atHome
			*v = narrowed
		}
	}
	for i := range b.regs {
		update(&b.regs[i])
	}
	for i := range b.memory {
		update(&b.memory[i].v)
	}
	narrowed.atHome = false
	return narrowed
}

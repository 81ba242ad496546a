package lower

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir/ssa"
)

// region is a class of memory that stores to the others cannot touch.
type region uint8

const (
	frozen region = iota // never changes
	shapes
	attributes
	listHeads
	elements
	cells
	iterators
	globals
	tables // of dicts and sets
	goOnly // only Go changes it
)

// content is what a field holds. All three are handled as vals.
type content uint8

const (
	aValue   content = iota
	aPointer         // a heap object, or any other pointer
	aWord            // an int
	aLength          // an int that is not negative
)

// field is a place in an object.
type field struct {
	region  region
	content content
	offset  int32
}

func at(r region, c content, offset uintptr) field { return field{r, c, int32(offset)} }

// The fields that native code knows.
var (
	shapeField = field{shapes, aPointer, 0}

	tupleLen = field{frozen, aLength, object.TupleLenOffset}
	listData = field{listHeads, aPointer, object.ListDataOffset}
	listLen  = field{listHeads, aLength, object.ListLenOffset}
	listCap  = field{listHeads, aLength, object.ListCapOffset}
	listTag  = field{listHeads, aPointer, object.ListTagOffset}

	bareElement  = field{elements, aWord, 0}
	boxedElement = field{elements, aValue, 0}
	tupleElement = field{frozen, aValue, int32(object.ValueSize)}
	globalSlot   = field{globals, aValue, 0}

	strData       = field{frozen, aPointer, object.StrDataOffset}
	strSize       = field{frozen, aLength, object.StrSizeOffset}
	strLen        = field{frozen, aLength, object.StrLenOffset}
	bytesData     = field{frozen, aPointer, object.BytesDataOffset}
	bytesLen      = field{frozen, aLength, object.BytesLenOffset}
	byteArrayData = at(goOnly, aPointer, unsafe.Offsetof(object.ByteArray{}.Data))
	byteArrayLen  = at(goOnly, aLength, unsafe.Offsetof(object.ByteArray{}.Data)+8)
	dictLen       = field{tables, aLength, object.DictLenOffset}
	setLen        = field{tables, aLength, object.SetLenOffset}

	cellValue       = at(cells, aValue, unsafe.Offsetof(object.Cell{}.V))
	methodFunc      = at(frozen, aValue, unsafe.Offsetof(object.Method{}.Func))
	methodSelf      = at(frozen, aValue, unsafe.Offsetof(object.Method{}.Self))
	builtinSpec     = at(frozen, aPointer, unsafe.Offsetof(object.Builtin{}.Spec))
	builtinSelf     = at(frozen, aValue, unsafe.Offsetof(object.Builtin{}.Self))
	functionCode    = at(goOnly, aPointer, unsafe.Offsetof(object.Function{}.Code))
	functionDefault = at(goOnly, aPointer, unsafe.Offsetof(object.Function{}.Defaults))
	functionClosure = at(frozen, aPointer, unsafe.Offsetof(object.Function{}.Closure))
	functionGlobals = at(frozen, aPointer, unsafe.Offsetof(object.Function{}.Globals))
	shapeType       = at(frozen, aPointer, unsafe.Offsetof(object.Shape{}.Type))

	rangeStart  = at(frozen, aValue, unsafe.Offsetof(object.Range{}.Start))
	rangeStop   = at(frozen, aValue, unsafe.Offsetof(object.Range{}.Stop))
	rangeStep   = at(frozen, aValue, unsafe.Offsetof(object.Range{}.Step))
	rangeLength = at(frozen, aValue, unsafe.Offsetof(object.Range{}.Length))

	rangeIterNext      = at(iterators, aWord, unsafe.Offsetof(object.RangeIter{}.Next))
	rangeIterStep      = at(frozen, aWord, unsafe.Offsetof(object.RangeIter{}.Step))
	rangeIterRemaining = at(iterators, aWord, unsafe.Offsetof(object.RangeIter{}.Remaining))
	seqIterSeq         = at(iterators, aPointer, unsafe.Offsetof(object.SeqIter{}.Seq))
	seqIterIndex       = at(iterators, aWord, unsafe.Offsetof(object.SeqIter{}.Index))
	enumerateSource    = at(frozen, aValue, unsafe.Offsetof(object.Enumerate{}.Source))
	enumerateCount     = at(iterators, aValue, unsafe.Offsetof(object.Enumerate{}.Count))
	zipSources         = at(frozen, aPointer, unsafe.Offsetof(object.Zip{}.Sources))
	zipStrict          = at(goOnly, aWord, unsafe.Offsetof(object.Zip{}.Strict))
)

func attribute(i int) field { return field{attributes, aValue, int32((i + 1) * object.ValueSize)} }
func tupleItem(i int) field { return field{frozen, aValue, int32((i + 1) * object.ValueSize)} }

// memo is what a place in memory is known to hold.
type memo struct {
	base, index *ssa.Value
	field       field
	v           val
}

// maxMemos bounds the cost of a branch, and the values kept alive on the chance of a second use.
const maxMemos = 48

func (p *path) find(base, index *ssa.Value, f field) int {
	for i := len(p.memory) - 1; i >= 0; i-- {
		if m := &p.memory[i]; m.base == base && m.index == index && m.field == f {
			return i
		}
	}
	return -1
}

func (b *builder) remember(base, index *ssa.Value, f field, v val) {
	v.atHome = false
	if i := b.find(base, index, f); i >= 0 {
		b.memory[i].v = v
		return
	}
	if len(b.memory) == maxMemos {
		b.memory = slices.Delete(b.memory, 0, 1)
	}
	b.memory = append(b.memory, memo{base, index, f, v})
}

// forget drops what is known of some regions.
func (b *builder) forget(regions ...region) {
	b.memory = slices.DeleteFunc(b.memory, func(m memo) bool { return slices.Contains(regions, m.field.region) })
}

func address(base, index *ssa.Value, f field) ssa.Address {
	a := ssa.Address{Base: base, Offset: f.offset}
	scale := uint8(8)
	if f.content == aValue {
		scale = uint8(object.ValueSize)
	}
	if index != nil {
		a.Index, a.Scale = index, scale
	}
	return a
}

func secondWord(a ssa.Address) ssa.Address {
	a.Offset += 8
	return a
}

// load reads a field of an object, virtual or real.
func (b *builder) load(o val, f field) val {
	if o = b.resolve(o); o.obj != nil && !b.dead() {
		return b.resolve(b.state(o.obj).values[o.obj.position(f)])
	}
	return b.loadAt(b.real(o).p, nil, f)
}

// loadAt reads a field, or the element that many places after it.
func (b *builder) loadAt(base, index *ssa.Value, f field) val {
	if f.region != frozen {
		if i := b.find(base, index, f); i >= 0 {
			return b.memory[i].v
		}
	} else if index == nil && base.IsConst() && base.Pointer != nil && !b.dead() {
		return b.peek(base.Pointer, f)
	}
	read := func(w ssa.Width, a ssa.Address) *ssa.Value {
		if f.region != frozen {
			return b.block.Load(w, a)
		}
		e := expression{op: ssa.Load, offset: a.Offset, x: base, y: index}
		if known := b.recall(e); known != nil {
			return known
		}
		return b.note(e, b.block.Load(w, a))
	}
	var v val
	switch a := address(base, index, f); f.content {
	case aValue:
		v = val{p: read(ssa.Pointer, a), n: read(ssa.I64, secondWord(a))}
	case aPointer:
		v = b.heap(read(ssa.Pointer, a), nil)
	case aWord:
		v = b.int(read(ssa.I64, a))
	case aLength:
		v = b.int(read(ssa.I64, a))
		v.n.AtMost(maxLength)
	}
	if f.region != frozen {
		b.remember(base, index, f, v)
	}
	return v
}

// maxLength is more than any sequence in memory can have.
const maxLength = 1 << 48

// peek reads a frozen field of a constant now.
func (b *builder) peek(base unsafe.Pointer, f field) val {
	switch place := unsafe.Add(base, f.offset); f.content {
	case aValue:
		return b.constant(*(*object.Value)(place))
	case aPointer:
		return b.heap(b.Func.ConstPtr(*(*unsafe.Pointer)(place)), nil)
	default:
		return b.int(b.word(*(*int64)(place)))
	}
}

// store writes a field of an object, virtual or real. It may guard first.
func (b *builder) store(o val, f field, v val) {
	if o = b.resolve(o); o.obj != nil && !b.dead() {
		v.atHome = false
		b.change(o.obj).values[o.obj.position(f)] = v
		return
	}
	b.storeAt(b.real(o).p, nil, f, v)
}

func (b *builder) storeAt(base, index *ssa.Value, f field, v val) {
	v = b.real(v)
	var old val
	if i := b.find(base, index, f); i >= 0 {
		old = b.memory[i].v
	}
	b.write(address(base, index, f), f.content, v, old)
	b.memory = slices.DeleteFunc(b.memory, func(m memo) bool { return m.mayAlias(base, index, f) })
	b.remember(base, index, f, v)
}

// write stores the words of v that differ from those of old, which may be the zero val.
func (b *builder) write(a ssa.Address, c content, v, old val) {
	p, n := b.box(v)
	if c <= aPointer && p != old.p {
		b.block.Store(ssa.Pointer, a, p)
	}
	if c == aValue {
		a = secondWord(a)
	}
	if c != aPointer && n != old.n {
		b.block.Store(ssa.I64, a, n)
	}
}

func distinct(x, y *ssa.Value) bool {
	return x != y && x != nil && y != nil && x.IsConst() && y.IsConst()
}

func (m *memo) mayAlias(base, index *ssa.Value, f field) bool {
	switch {
	case m.field.region != f.region:
		return false
	case f.region == elements: // storage is bare or boxed for life, but a list's start can move
		return m.field.content == f.content && (m.base != base || !distinct(m.index, index))
	case f.region == iterators && m.field.content != f.content:
		return false
	}
	return m.field.offset == f.offset && !distinct(m.base, base)
}

// These read and write the engine's own structures, of which nothing is remembered.

func (b *builder) loadRaw(w ssa.Width, base *ssa.Value, offset uintptr) *ssa.Value {
	return b.block.Load(w, ssa.At(base, int32(offset)))
}

func (b *builder) storeRaw(w ssa.Width, base *ssa.Value, offset uintptr, v *ssa.Value) {
	b.block.Store(w, ssa.At(base, int32(offset)), v)
}

func (b *builder) loadRawValue(base *ssa.Value, offset uintptr) val {
	return val{p: b.loadRaw(ssa.Pointer, base, offset), n: b.loadRaw(ssa.I64, base, offset+8)}
}

package object

import (
	"math"
	"unsafe"
)

// Header starts every object.
type Header struct{ shape *Shape }

// Value returns the object that starts with h.
func (h *Header) Value() Value { return Value{p: h} }

// Class returns the object's type.
func (h *Header) Class() *Type { return h.shape.Type }

// Value is a Python object, or Nil. For a small int, a float, a bool or None, p is a static tag and
// n the payload; for any other object n is zero. Equal Values are therefore the same object.
type Value struct {
	p *Header
	n uint64
}

// The tags. wideTag marks ints from 2**63 up to 2**64, so that hashing code allocates nothing.
var intTag, wideTag, floatTag, boolTag, noneTag, ellipsisTag, notImplementedTag Header

// The singletons.
var (
	Nil            Value
	None           = Value{p: &noneTag}
	False          = Value{p: &boolTag}
	True           = Value{p: &boolTag, n: 1}
	Ellipsis       = Value{p: &ellipsisTag}
	NotImplemented = Value{p: &notImplementedTag}
)

// Kind names the layouts that the engine itself knows.
type Kind uint8

// The kinds. An instance of a subclass has the kind of its base.
const (
	KindOther Kind = iota
	KindNone
	KindBool
	KindInt
	KindFloat
	KindComplex
	KindStr
	KindBytes
	KindByteArray
	KindTuple
	KindList
	KindDict
	KindSet
	KindFrozenSet
	KindRange
	KindSlice
	KindType
	KindModule
	KindException
	KindInstance // of a class with no built-in base but object
	KindFunction
	KindMethod
	KindBuiltin
	KindMethodDescriptor
	KindGenerator // and coroutines, and asynchronous generators
)

// IsNil reports whether v is no object at all.
func (v Value) IsNil() bool { return v.p == nil }

// IsNone reports whether v is None.
func (v Value) IsNone() bool { return v.p == &noneTag }

// IsNotImplemented reports whether v is NotImplemented.
func (v Value) IsNotImplemented() bool { return v.p == &notImplementedTag }

// Absent reports whether v is Nil or None, as an optional argument may be.
func (v Value) Absent() bool { return v.p == nil || v.p == &noneTag }

// OrNone returns None for Nil, and otherwise v.
func (v Value) OrNone() Value {
	if v.p == nil {
		return None
	}
	return v
}

// Shape returns v's shape.
func (v Value) Shape() *Shape { return v.p.shape }

// Type returns v's type.
func (v Value) Type() *Type { return v.p.shape.Type }

// TypeName returns the name of v's type as error messages give it.
func (v Value) TypeName() string { return v.Type().FullName() }

// Kind returns the kind of v's layout.
func (v Value) Kind() Kind { return v.p.shape.Kind }

// Exact returns v's kind if its type is the built-in one itself, and KindOther for a subclass.
func (v Value) Exact() Kind { return v.p.shape.Exact }

// HasType reports whether v's type is typ or derives from it.
func (v Value) HasType(typ *Type) bool { return v.Type().IsSubtype(typ) }

// Is implements Python's "is", which compares ints by value.
func (v Value) Is(w Value) bool {
	return v == w || v.p.shape == bigShape && w.p.shape == bigShape && sameBig(v, w)
}

// Address identifies a heap object for as long as it lives. Messages print it with %#x.
func (v Value) Address() uintptr { return uintptr(unsafe.Pointer(v.p)) }

// OnHeap reports whether v is an object of its own, rather than a tag and a payload.
func (v Value) OnHeap() bool {
	return v.p != &intTag && v.p != &floatTag && v.p != &boolTag && v.p != &wideTag && v.p != &noneTag
}

// Head returns the header of v: the object's own, or its tag.
func (v Value) Head() *Header { return v.p }

// Payload returns v's second word.
func (v Value) Payload() uint64 { return v.n }

// FromWords is the inverse of Head and Payload.
func FromWords(head *Header, payload uint64) Value { return Value{head, payload} }

// As returns v as a *T, unchecked. The caller knows that v's type has the layout T.
func As[T any](v Value) *T { return (*T)(unsafe.Pointer(v.p)) }

// Cast returns v as a *T if v is an instance of typ, whose layout is T, and otherwise nil.
func Cast[T any](v Value, typ *Type) *T {
	if v.p == nil || !v.HasType(typ) {
		return nil
	}
	return As[T](v)
}

func ofKind[T any](v Value, kind Kind) *T {
	if v.p.shape.Kind != kind {
		return nil
	}
	return (*T)(unsafe.Pointer(v.p))
}

// Str returns v as a str, or nil. Like its siblings, it accepts subclasses.
func (v Value) Str() *Str { return ofKind[Str](v, KindStr) }

// Bytes returns v as a bytes object, or nil.
func (v Value) Bytes() *Bytes { return ofKind[Bytes](v, KindBytes) }

// ByteArray returns v as a bytearray, or nil.
func (v Value) ByteArray() *ByteArray { return ofKind[ByteArray](v, KindByteArray) }

// Tuple returns v as a tuple, or nil.
func (v Value) Tuple() *Tuple { return ofKind[Tuple](v, KindTuple) }

// List returns v as a list, or nil.
func (v Value) List() *List { return ofKind[List](v, KindList) }

// Dict returns v as a dict, or nil.
func (v Value) Dict() *Dict { return ofKind[Dict](v, KindDict) }

// Slice returns v as a slice object, or nil.
func (v Value) Slice() *Slice { return ofKind[Slice](v, KindSlice) }

// Complex returns v as a complex number, or nil.
func (v Value) Complex() *Complex { return ofKind[Complex](v, KindComplex) }

// AsType returns v as a class, or nil.
func (v Value) AsType() *Type { return ofKind[Type](v, KindType) }

// Module returns v as a module, or nil.
func (v Value) Module() *Module { return ofKind[Module](v, KindModule) }

// Exception returns v as an exception instance, or nil.
func (v Value) Exception() *Exception { return ofKind[Exception](v, KindException) }

// Function returns v as a Python function, or nil.
func (v Value) Function() *Function { return ofKind[Function](v, KindFunction) }

// Generator returns v as a generator, coroutine or asynchronous generator, or nil.
func (v Value) Generator() *Generator { return ofKind[Generator](v, KindGenerator) }

// Bool returns True or False.
func Bool(b bool) Value {
	var n uint64
	if b {
		n = 1
	}
	return Value{&boolTag, n}
}

// IsBool reports whether v is True or False.
func (v Value) IsBool() bool { return v.p == &boolTag }

// Float returns a float. A NaN goes to the heap, since containers tell NaNs apart by identity.
func Float(f float64) Value {
	if f != f {
		return boxFloat(f)
	}
	return Value{&floatTag, math.Float64bits(f)}
}

func boxFloat(f float64) Value { return NewFloat(FloatType, f) }

// NewFloat returns a heap float of type typ.
func NewFloat(typ *Type, f float64) Value {
	b := New[BoxedFloat](typ)
	b.V = f
	return b.Value()
}

// BoxedFloat is a NaN or an instance of a subclass of float.
type BoxedFloat struct {
	Header
	V float64
}

// PlainFloat returns the value of an exact float that is not a NaN. It is the quickest test.
func (v Value) PlainFloat() (float64, bool) { return math.Float64frombits(v.n), v.p == &floatTag }

// Float64 returns the value of any float, subclasses included.
func (v Value) Float64() (float64, bool) {
	if v.p == &floatTag {
		return math.Float64frombits(v.n), true
	}
	if v.p.shape.Kind == KindFloat {
		return As[BoxedFloat](v).V, true
	}
	return 0, false
}

// Complex is a complex number.
type Complex struct {
	Header
	V complex128
}

// NewComplex returns an exact complex.
func NewComplex(c complex128) Value { return (&Complex{Header{ComplexType.instances}, c}).Value() }

// OrderedFloat is Float for a number that is not a NaN.
func OrderedFloat(f float64) Value { return Value{&floatTag, math.Float64bits(f)} }

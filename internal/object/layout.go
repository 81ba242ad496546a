package object

import "unsafe"

// The offsets of the unexported fields that native code reads and writes.
const (
	TupleLenOffset = int32(unsafe.Offsetof(Tuple{}.n))

	ListDataOffset = int32(unsafe.Offsetof(List{}.data))
	ListLenOffset  = int32(unsafe.Offsetof(List{}.length))
	ListCapOffset  = int32(unsafe.Offsetof(List{}.capacity))
	ListTagOffset  = int32(unsafe.Offsetof(List{}.tag))

	StrDataOffset = int32(unsafe.Offsetof(Str{}.s))
	StrSizeOffset = StrDataOffset + 8
	StrHashOffset = int32(unsafe.Offsetof(Str{}.hash))
	StrLenOffset  = int32(unsafe.Offsetof(Str{}.length))

	BytesDataOffset = int32(unsafe.Offsetof(Bytes{}.s))
	BytesLenOffset  = BytesDataOffset + 8

	DictEntriesOffset  = int32(unsafe.Offsetof(Dict{}.entries))
	DictIndexOffset    = int32(unsafe.Offsetof(Dict{}.index))
	DictMaskOffset     = int32(unsafe.Offsetof(Dict{}.mask))
	DictBindingsOffset = int32(unsafe.Offsetof(Dict{}.bindings))
	DictLenOffset      = int32(unsafe.Offsetof(Dict{}.used))

	InstanceExtraOffset = int32(unsafe.Offsetof(Instance{}.extra))
	ExtraValuesOffset   = int32(unsafe.Offsetof(extra{}.values))

	SetTableOffset = int32(unsafe.Offsetof(Set{}.table))
	SetLenOffset   = int32(unsafe.Offsetof(Set{}.used))
)

// Native code follows the first steps of the searches of dicts and sets.
const (
	DictStrideFactor uint64 = 0x9e3779b97f4a7c15
	SetRun                  = setRun
)

// Alloc returns a zeroed T with a shape that has no prefix, for native code to fill.
func Alloc[T any](shape *Shape) *Header {
	h := (*Header)(unsafe.Pointer(new(T)))
	h.shape = shape
	return h
}

// OverflowIndex returns where among an instance's extra values an Overflow rule's attribute is.
func (r *Rule) OverflowIndex() int { return r.Index - r.Shape.inline }

// Fixed reports whether an object with this shape keeps it for life.
func (s *Shape) Fixed() bool { return s.Owner == nil && !s.Type.Is(HeapType) }

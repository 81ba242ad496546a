package object

// The layouts here are known to the interpreter and to native code, which step them inline.

// Slice is a slice object.
type Slice struct {
	Header
	Start, Stop, Step Value
}

// NewSlice returns a slice object.
func NewSlice(start, stop, step Value) *Slice {
	return &Slice{Header{SliceType.instances}, start, stop, step}
}

// Range is a range. Its fields are exact ints, of any size.
type Range struct {
	Header
	Start, Stop, Step, Length Value
}

// RangeIter walks a range whose items all fit an int64.
type RangeIter struct {
	Header
	Next, Step, Remaining int64
}

// SeqIter walks a list, a tuple, a str or a bytes object, or a list backwards. For a str, Index is
// a byte offset. At the end, Seq becomes nil.
type SeqIter struct {
	Header
	Seq   *Header
	Index int
}

// NewSeqIter returns an iterator of type typ.
func NewSeqIter(typ *Type, seq Value, index int) *SeqIter {
	return &SeqIter{Header{typ.instances}, seq.p, index}
}

// DictIter walks a dict's keys, values or items forwards. At the end, Dict becomes nil.
type DictIter struct {
	Header
	Dict      *Dict
	Index     int // into the dict's entries
	Size      int // the dict's length when the walk began
	Remaining int
}

// DictView is a view of a dict's keys, values or items.
type DictView struct {
	Header
	Dict *Dict
}

// Enumerate is an enumerate object. Count is an exact int.
type Enumerate struct {
	Header
	Source, Count Value
}

// Zip is a zip object.
type Zip struct {
	Header
	Sources *Tuple
	Strict  bool
}

// The types of these layouts.
var (
	SliceType     = coreType[Slice]("slice", KindSlice, 0)
	RangeType     = coreType[Range]("range", KindRange, IsSequence)
	EnumerateType = NewType[Enumerate]("enumerate", ObjectType, Subclassable)
	ZipType       = NewType[Zip]("zip", ObjectType, Subclassable)

	DictKeysType   = NewType[DictView]("dict_keys", ObjectType, 0)
	DictValuesType = NewType[DictView]("dict_values", ObjectType, 0)
	DictItemsType  = NewType[DictView]("dict_items", ObjectType, 0)

	RangeIterType        = NewType[RangeIter]("range_iterator", ObjectType, 0)
	ListIterType         = NewType[SeqIter]("list_iterator", ObjectType, 0)
	ReversedListIterType = NewType[SeqIter]("list_reverseiterator", ObjectType, 0)
	TupleIterType        = NewType[SeqIter]("tuple_iterator", ObjectType, 0)
	StrIterType          = NewType[SeqIter]("str_iterator", ObjectType, 0)
	ASCIIIterType        = NewType[SeqIter]("str_ascii_iterator", ObjectType, 0)
	BytesIterType        = NewType[SeqIter]("bytes_iterator", ObjectType, 0)
	DictKeyIterType      = NewType[DictIter]("dict_keyiterator", ObjectType, 0)
	DictValueIterType    = NewType[DictIter]("dict_valueiterator", ObjectType, 0)
	DictItemIterType     = NewType[DictIter]("dict_itemiterator", ObjectType, 0)

	// GetItemIterType walks any object that has __getitem__ but no __iter__.
	GetItemIterType = NewType[GetItemIter]("iterator", ObjectType, 0)
)

// GetItemIter is the layout of GetItemIterType. At the end, Seq becomes Nil.
type GetItemIter struct {
	Header
	Seq   Value
	Index int64
}

// SelfIter is the Iter slot of an iterator.
func SelfIter(_ *Thread, self Value) (Value, error) { return self, nil }

package object

import "unsafe"

// Bytes is a bytes object.
type Bytes struct {
	Header
	s    string
	hash int64
}

var emptyBytes = &Bytes{Header: Header{BytesType.instances}}

// BytesFromString returns the bytes object with the content s.
func BytesFromString(s string) Value {
	if s == "" {
		return emptyBytes.Value()
	}
	return (&Bytes{Header: Header{BytesType.instances}, s: s}).Value()
}

// NewBytes returns a bytes object that takes over b, which must not change afterwards.
func NewBytes(b []byte) Value { return BytesFromString(View(b)) }

// WordBytes returns the bytes object of the first n bytes of a word, for n from 1 to 8. It takes one
// allocation, in which the collector has nothing to follow.
func WordBytes(word [8]byte, n int) Value {
	whole := &struct {
		shape, data uintptr
		size        int
		hash        int64
		word        [8]byte
	}{shape: uintptr(unsafe.Pointer(BytesType.instances)), size: n, word: word}
	b := (*Bytes)(unsafe.Pointer(whole))
	b.s = View(whole.word[:n])
	return b.Value()
}

// NewBytesOf returns an instance of typ, bytes or a subclass, with the content s.
func NewBytesOf(typ *Type, s string) *Bytes {
	b := New[Bytes](typ)
	b.s = s
	return b
}

// String returns the content.
func (b *Bytes) String() string { return b.s }

// Data returns the content, which must not be changed.
func (b *Bytes) Data() []byte { return ReadOnly(b.s) }

// Hash returns the hash of the content.
func (b *Bytes) Hash() int64 {
	if b.hash == 0 && b.s != "" {
		b.hash = HashString(b.s)
	}
	return b.hash
}

// View returns b as a string without a copy. It is good for as long as b does not change.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// ReadOnly returns the bytes of s without a copy. They must not be changed.
func ReadOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// ByteArray is a bytearray.
type ByteArray struct {
	Header
	Data    []byte
	Exports int // open buffers; while there are any it cannot be resized
}

// NewByteArray returns a bytearray that takes over b.
func NewByteArray(b []byte) *ByteArray {
	return &ByteArray{Header: Header{ByteArrayType.instances}, Data: b}
}

// Buffer is an object's memory, as the buffer protocol gives it.
type Buffer struct {
	Data     []byte
	ReadOnly bool
	Format   string // a struct format; empty means "B"
	ItemSize int    // zero means one
	Lender   Value  // whose memory it is, if the object that was asked only passes it on
	Release  func() // nil, or to be called once by whoever took the buffer
}

// Close releases the buffer.
func (b *Buffer) Close() {
	if release := b.Release; release != nil {
		b.Release = nil
		release()
	}
}

// StillExported reports whether an object has open buffers, given its count of them. With no
// reference counts, a memoryview that is no longer in use holds its buffer until a collection.
func (t *Thread) StillExported(exports *int) bool {
	if *exports > 0 {
		t.Engine.Collect(t)
	}
	return *exports > 0
}

// Buffer takes the contiguous memory of a bytes-like object. The caller closes it.
func (t *Thread) Buffer(v Value) (Buffer, error) {
	get := v.Type().Buffer
	if get == nil {
		return Buffer{}, TypeError.Errorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	return get(t, v)
}

// BytesOf returns the content of a bytes-like object, to be read before any Python code runs.
func (t *Thread) BytesOf(v Value) ([]byte, error) {
	switch v.Exact() {
	case KindBytes:
		return As[Bytes](v).Data(), nil
	case KindByteArray:
		return As[ByteArray](v).Data, nil
	}
	b, err := t.Buffer(v)
	b.Close()
	return b.Data, err
}

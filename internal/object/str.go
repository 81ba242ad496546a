package object

import (
	"unsafe"

	"github.com/krait/krait/internal/wtf8"
)

// Str is a string, held as WTF-8.
type Str struct {
	Header
	s      string
	length int   // in code points; it equals len(s) exactly when s is ASCII
	hash   int64 // zero until needed
	// run is only there in a str that needs an index, or has minRun bytes: see strIn.
	run *strRun
}

// strRun is shared by strings of which each is a prefix of the next, as "s += x" makes them.
type strRun struct {
	buffer []byte // the longest of them, with room to grow
	index  []int  // the offset of every indexStride-th code point, as far as was needed
}

const (
	indexStride = 16
	// maxScanned is the size up to which a string is scanned rather than indexed.
	maxScanned = 80
)

// EmptyStr is "".
var EmptyStr = Name("")

// latin1 holds the strings of one code point below 256.
var latin1 = func() *[256]Str {
	table := new([256]Str)
	text := make([]byte, 0, 128+2*128)
	for r := range table {
		start := len(text)
		text = wtf8.Append(text, rune(r))
		s := unsafe.String(&text[start], len(text)-start)
		table[r] = Str{Header: Header{StrType.instances}, s: s, length: 1, hash: hashText(s)}
	}
	return table
}()

// Name returns a str that all engines may share, for a package-level variable. s is ASCII.
func Name(s string) *Str {
	return &Str{Header: Header{StrType.instances}, s: s, length: len(s), hash: HashString(s)}
}

// NewStrOf returns an instance of typ, a subclass of str, with the content of s.
func NewStrOf(typ *Type, s *Str) *Str {
	sub := New[Str](typ)
	sub.s, sub.length = s.s, s.length
	return sub
}

// Char returns the str of one code point.
func Char(r rune) *Str {
	if r < 256 {
		return &latin1[r]
	}
	return NewStrLen(wtf8.FromRune(r), 1)
}

// String returns the content as WTF-8.
func (s *Str) String() string { return s.s }

// Len returns the number of code points.
func (s *Str) Len() int { return s.length }

// IsASCII reports whether each code point is one byte.
func (s *Str) IsASCII() bool { return s.length == len(s.s) }

// Hash returns the hash of the content.
func (s *Str) Hash() int64 {
	if s.hash == 0 {
		return s.computeHash()
	}
	return s.hash
}

func (s *Str) computeHash() int64 {
	if s.length > 0 {
		s.hash = hashText(s.s)
	}
	return s.hash
}

// Equal compares contents.
func (s *Str) Equal(other *Str) bool { return s == other || s.s == other.s }

// Exact returns s as an exact str.
func (s *Str) Exact() *Str {
	if s.shape == StrType.instances {
		return s
	}
	return NewStrLen(s.s, s.length)
}

// Offset returns the byte offset of code point i, for 0 <= i <= Len, in constant time.
func (s *Str) Offset(i int) int {
	if s.IsASCII() {
		return i
	}
	return s.indexedOffset(i)
}

func (s *Str) indexedOffset(i int) int {
	switch {
	case i == s.length:
		return len(s.s)
	case i < 2*indexStride || len(s.s) <= maxScanned:
		return wtf8.Offset(s.s, i)
	case s.run == nil:
		s.run = new(strRun)
	}
	index := s.run.index
	if len(index) <= i/indexStride {
		if index == nil {
			index = []int{0}
		}
		for len(index) <= i/indexStride {
			last := index[len(index)-1]
			index = append(index, last+wtf8.Offset(s.s[last:], indexStride))
		}
		s.run.index = index
	}
	start := index[i/indexStride]
	return start + wtf8.Offset(s.s[start:], i%indexStride)
}

// At returns code point i, for 0 <= i < Len.
func (s *Str) At(i int) rune {
	if s.IsASCII() {
		return rune(s.s[i])
	}
	r, _ := wtf8.Decode(s.s[s.indexedOffset(i):])
	return r
}

// Sub returns the exact str of the code points from lo up to hi, for 0 <= lo <= hi <= Len.
func (s *Str) Sub(lo, hi int) *Str { return (*StrStream)(nil).Sub(s, lo, hi) }

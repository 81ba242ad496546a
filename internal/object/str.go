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
	run    *strRun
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
	// maxCopied is the size up to which content is copied rather than shared, which also lets go
	// of the text that it was cut from.
	maxCopied = 16
	// minRun is the size from which a concatenation is worth extending in place.
	minRun = 256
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

// String returns the str with the WTF-8 content s.
func String(s string) Value { return NewStr(s).Value() }

// NewStr returns the str with the WTF-8 content s.
func NewStr(s string) *Str { return NewStrLen(s, wtf8.Count(s)) }

// NewStrLen is NewStr for a caller that knows the number of code points.
func NewStrLen(s string, length int) *Str {
	if len(s) <= maxCopied {
		return CopyStr(s, length)
	}
	return &Str{Header: Header{StrType.instances}, s: s, length: length}
}

// CopyStr is NewStrLen for content that is about to change.
func CopyStr(s string, length int) *Str {
	if length <= 1 {
		if shared := sharedStr(s); shared != nil {
			return shared
		}
	}
	made, content := AllocStr(len(s), length)
	copy(content, s)
	return made
}

// StrBatch makes the short parts of one string a few to an allocation.
type StrBatch struct{ spare []uint64 }

// New is NewStrLen for a caller that will make no more than remaining strs, this one included.
func (b *StrBatch) New(s string, length, remaining int) *Str {
	const words = strWords + maxCopied/8
	if length <= 1 || len(s) > maxCopied {
		return NewStrLen(s, length)
	}
	if len(b.spare) == 0 {
		b.spare = make([]uint64, words*min(remaining, 8))
	}
	made, content := strIn(b.spare, len(s), length)
	copy(content, s)
	b.spare = b.spare[words:]
	return made
}

// StrStream makes the strs of one place in a program, which tend to live equally long, several to
// an allocation.
type StrStream struct {
	chunk      []uint64
	used, made int
}

// A stream's allocations grow to streamWords, the largest size that Go serves most cheaply.
const streamWords = 64

// Copy is CopyStr. A nil stream gives each str its own allocation.
func (m *StrStream) Copy(s string, length int) *Str {
	words := strWords + (len(s)+7)/8
	if m == nil || length <= 1 || len(s) > maxScanned {
		return CopyStr(s, length)
	}
	if m.used+words > len(m.chunk) {
		m.made = min(m.made+words, streamWords)
		m.chunk, m.used = make([]uint64, m.made/words*words), 0
	}
	made, content := strIn(m.chunk[m.used:], len(s), length)
	copy(content, s)
	m.used += words
	return made
}

func sharedStr(s string) *Str {
	switch {
	case s == "":
		return EmptyStr
	case s[0] < 0x80:
		return &latin1[s[0]]
	case s[0] < 0xc4 && len(s) == 2:
		return &latin1[s[0]<<6|s[1]&0x3f]
	}
	return nil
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

// StrFromBytes returns a str with a copy of the WTF-8 in b.
func StrFromBytes(b []byte) *Str {
	return CopyStr(View(b), wtf8.Count(View(b)))
}

// AllocStr returns a str of size bytes and length code points, and its content for the caller to
// fill at once.
//
// A short one is a single allocation that the collector does not scan. Its pointers need no
// tracing: the shape is immortal, the content is within, and it never gets a run.
func AllocStr(size, length int) (*Str, []byte) {
	if size > 0 && (size <= maxScanned || size == length && size < minRun) {
		return strIn(make([]uint64, strWords+(size+7)/8), size, length)
	}
	content := make([]byte, size)
	return &Str{Header: Header{StrType.instances}, s: View(content), length: length}, content
}

// plainStr is the start of a Str, as the collector does not see it.
type plainStr struct {
	shape, data  uintptr
	size, length int
}

const strWords = int(unsafe.Sizeof(Str{}) / 8)

// strIn lays out a str, with its content after it, at the start of memory.
func strIn(memory []uint64, size, length int) (*Str, []byte) {
	s := (*Str)(unsafe.Pointer(&memory[0]))
	content := unsafe.Slice((*byte)(unsafe.Pointer(&memory[strWords])), size)
	// Written as plain words, the pointers need no write barrier.
	plain := (*plainStr)(unsafe.Pointer(s))
	plain.shape, plain.data = uintptr(unsafe.Pointer(StrType.instances)), uintptr(unsafe.Pointer(&memory[strWords]))
	plain.size, plain.length = size, length
	return s, content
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
func (s *Str) Sub(lo, hi int) *Str {
	if hi-lo == s.length {
		return s.Exact()
	}
	return NewStrLen(s.s[s.Offset(lo):s.Offset(hi)], hi-lo)
}

// Concat returns s + tail. A chain of them takes time linear in what is added.
func (s *Str) Concat(tail *Str) *Str {
	size, length := len(s.s)+len(tail.s), s.length+tail.length
	switch {
	case tail.length == 0:
		return s.Exact()
	case s.length == 0:
		return tail.Exact()
	case size < minRun:
		sum, content := AllocStr(size, length)
		copy(content[copy(content, s.s):], tail.s)
		return sum
	}
	run := s.run
	if run == nil || len(run.buffer) != len(s.s) {
		run = &strRun{buffer: append(make([]byte, 0, size), s.s...)}
	}
	run.buffer = append(run.buffer, tail.s...)
	return &Str{Header: Header{StrType.instances}, s: unsafe.String(&run.buffer[0], size), length: length, run: run}
}

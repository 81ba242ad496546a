package object

import (
	"unsafe"

	"github.com/krait/krait/internal/wtf8"
)

// A short str lies with its content in memory that the collector does not scan. Its pointers need
// no tracing: the shape is immortal, and the content is within. It never gets a run, so the content
// takes that field's place.

const (
	// maxCopied is the size up to which content is copied rather than shared, which also lets go
	// of the text that it was cut from.
	maxCopied = 40
	// minRun is the size from which a concatenation is worth extending in place.
	minRun = 256

	strHeadWords = int(unsafe.Offsetof(Str{}.run) / 8)

	// streamWords is the size of a stream's allocations. One str that survives keeps it all.
	streamWords = 32
)

// plainStr is the start of a Str, as the collector does not see it.
type plainStr struct {
	shape, data  uintptr
	size, length int
}

func strWords(size int) int { return strHeadWords + (size+7)/8 }

// strIn lays out a str, with its content after it, at the start of memory.
func strIn(memory unsafe.Pointer, size, length int) (*Str, []byte) {
	content := unsafe.Add(memory, 8*strHeadWords)
	// Written as plain words, the pointers need no write barrier.
	*(*plainStr)(memory) = plainStr{uintptr(unsafe.Pointer(StrType.instances)), uintptr(content), size, length}
	return (*Str)(memory), unsafe.Slice((*byte)(content), size)
}

// AllocStr returns a str of size bytes and length code points, and its content for the caller to
// fill at once.
func AllocStr(size, length int) (*Str, []byte) {
	if size > 0 && (size <= maxScanned || size == length && size < minRun) {
		return strIn(unsafe.Pointer(&make([]uint64, strWords(size))[0]), size, length)
	}
	content := make([]byte, size)
	return &Str{Header: Header{StrType.instances}, s: View(content), length: length}, content
}

// String returns the str with the WTF-8 content s.
func String(s string) Value { return NewStr(s).Value() }

// NewStr returns the str with the WTF-8 content s.
func NewStr(s string) *Str { return NewStrLen(s, wtf8.Count(s)) }

// NewStrLen is NewStr for a caller that knows the number of code points.
func NewStrLen(s string, length int) *Str { return (*StrStream)(nil).Cut(s, length) }

// StrFromBytes returns a str with a copy of the WTF-8 in b.
func StrFromBytes(b []byte) *Str { return (*StrStream)(nil).FromBytes(b) }

// StrStream makes short strs several to an allocation. A nil stream gives each its own.
type StrStream struct {
	chunk *[streamWords]uint64
	left  int // words, at the chunk's end
}

// Alloc is AllocStr.
func (m *StrStream) Alloc(size, length int) (*Str, []byte) {
	if m == nil || uint(size-1) >= maxScanned {
		return AllocStr(size, length)
	}
	words := strWords(size)
	if words > m.left {
		m.chunk, m.left = new([streamWords]uint64), streamWords
	}
	memory := unsafe.Add(unsafe.Pointer(m.chunk), 8*(streamWords-m.left))
	m.left -= words
	return strIn(memory, size, length)
}

// Copy returns a str of length code points with a copy of s.
func (m *StrStream) Copy(s string, length int) *Str {
	if length <= 1 {
		if shared := sharedStr(s); shared != nil {
			return shared
		}
	}
	made, content := m.Alloc(len(s), length)
	CopyText(content, s)
	return made
}

// FromBytes returns a str with a copy of the WTF-8 in b.
func (m *StrStream) FromBytes(b []byte) *Str { return m.Copy(View(b), wtf8.Count(View(b))) }

// Cut is Copy for content that will not change, and so can be shared.
func (m *StrStream) Cut(s string, length int) *Str {
	if len(s) <= maxCopied {
		return m.Copy(s, length)
	}
	return &Str{Header: Header{StrType.instances}, s: s, length: length}
}

// Part returns the exact str with part, which is cut from the content of s.
func (m *StrStream) Part(s *Str, part string) *Str {
	switch {
	case len(part) == len(s.s):
		return s.Exact()
	case s.IsASCII():
		return m.Cut(part, len(part))
	}
	return m.Cut(part, wtf8.Count(part))
}

// Sub returns the exact str of the code points from lo up to hi, for 0 <= lo <= hi <= Len.
func (m *StrStream) Sub(s *Str, lo, hi int) *Str {
	if hi-lo == s.length {
		return s.Exact()
	}
	return m.Cut(s.s[s.Offset(lo):s.Offset(hi)], hi-lo)
}

// Concat returns s + tail. A chain of them takes time linear in what is added.
func (m *StrStream) Concat(s, tail *Str) *Str {
	size, length := len(s.s)+len(tail.s), s.length+tail.length
	switch {
	case tail.length == 0:
		return s.Exact()
	case s.length == 0:
		return tail.Exact()
	case size < minRun:
		sum, content := m.Alloc(size, length)
		CopyText(content, s.s)
		CopyText(content[len(s.s):], tail.s)
		return sum
	}
	var run *strRun
	if len(s.s) >= minRun {
		run = s.run
	}
	if run == nil || len(run.buffer) != len(s.s) {
		run = &strRun{buffer: append(make([]byte, 0, size), s.s...)}
	}
	if n := len(run.buffer); size <= cap(run.buffer) {
		run.buffer = run.buffer[:size]
		CopyText(run.buffer[n:], tail.s)
	} else {
		run.buffer = append(run.buffer, tail.s...)
	}
	return &Str{Header: Header{StrType.instances}, s: unsafe.String(&run.buffer[0], size), length: length, run: run}
}

// CopyText is copy for a destination that has room. For short text it spares the call.
func CopyText(dst []byte, s string) {
	src, n := ReadOnly(s), len(s)
	switch dst = dst[:n]; {
	case n > 16:
		copy(dst, s)
	case n >= 8:
		*(*[8]byte)(dst), *(*[8]byte)(dst[n-8:]) = [8]byte(src), [8]byte(src[n-8:])
	case n >= 4:
		*(*[4]byte)(dst), *(*[4]byte)(dst[n-4:]) = [4]byte(src), [4]byte(src[n-4:])
	case n > 0:
		dst[0], dst[n/2], dst[n-1] = s[0], s[n/2], s[n-1]
	}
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

package sre

import (
	"slices"

	"github.com/krait/krait/internal/ucd"
)

// folding is a way of ignoring case. The locale is always one in which only ASCII bytes have case.
type folding uint8

const (
	exact folding = iota
	asciiFolding
	localeFolding
	unicodeFolding
)

// LowerASCII returns r in lower case if it is an ASCII letter.
func LowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// IsASCIILetter reports whether r has case under the ASCII flag.
func IsASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

func (f folding) lower(r rune) rune {
	switch f {
	case exact:
		return r
	case unicodeFolding:
		return ucd.LowerCase.First(r)
	}
	return LowerASCII(r)
}

// The categories. Each is followed by its opposite.
const (
	asciiDigit = 2 * iota
	asciiSpace
	asciiWord
	asciiLineBreak
	localeWord
	unicodeDigit
	unicodeSpace
	unicodeWord
	unicodeLineBreak
	categoryCount
)

func isASCIIWord(r rune) bool { return IsASCIILetter(r) || '0' <= r && r <= '9' || r == '_' }

func inCategory(category, r rune) (in bool) {
	switch category &^ 1 {
	case asciiDigit:
		in = '0' <= r && r <= '9'
	case asciiSpace:
		in = r == ' ' || '\t' <= r && r <= '\r'
	case asciiWord, localeWord:
		in = isASCIIWord(r)
	case asciiLineBreak:
		in = r == '\n'
	case unicodeDigit:
		in = ucd.Is(r, ucd.Decimal)
	case unicodeSpace:
		in = ucd.IsSpace(r)
	case unicodeWord:
		in = r == '_' || ucd.Is(r, ucd.Alnum)
	case unicodeLineBreak:
		in = ucd.IsLineBreak(r)
	}
	return in != (category&1 != 0)
}

// A bitmap has 256 bits in a block. A big one begins with a byte for each 256
// characters of the basic plane, which says which of its blocks they use.
const (
	blockWords     = 8
	directoryWords = 64
)

// member is a range, a category (in low) or a bitmap.
type member struct {
	op        int
	low, high rune
	bits      []uint32
}

func (m *member) block(i int) int { return int(m.bits[i/4] >> (i % 4 * 8) & 0xFF) }

func (m *member) contains(r rune) bool {
	switch m.op {
	case codeRange:
		return m.low <= r && r <= m.high
	case codeRangeUniIgnore:
		upper := ucd.UpperCase.First(r)
		return m.low <= r && r <= m.high || m.low <= upper && upper <= m.high
	case codeCategory:
		return inCategory(m.low, r)
	case codeCharset:
		return r < 256 && m.bits[r/32]>>(r%32)&1 != 0
	}
	return r < 1<<16 && m.bits[directoryWords+m.block(int(r>>8))*blockWords+int(r&255)/32]>>(r%32)&1 != 0
}

func (m member) reachesPastASCII() bool {
	switch m.op {
	case codeRange:
		return m.high >= 0x80
	case codeCategory:
		return m.low&1 != 0 || m.low >= unicodeDigit
	case codeCharset:
		return m.bits[4]|m.bits[5]|m.bits[6]|m.bits[7] != 0
	}
	return true
}

// class is a set of characters. It is negated before case is ignored, and inverted after.
type class struct {
	members           []member
	folding           folding
	negated, inverted bool
}

func oneOf(r rune, fold folding, inverted bool) *class {
	return &class{members: []member{{op: codeRange, low: r, high: r}}, folding: fold, inverted: inverted}
}

func (c *class) contains(r rune) bool {
	r = c.folding.lower(r)
	in := c.lists(r) || c.folding == localeFolding && IsASCIILetter(r) && c.lists(r&^0x20)
	return in != c.inverted
}

func (c *class) lists(r rune) bool {
	for i := range c.members {
		if c.members[i].contains(r) {
			return !c.negated
		}
	}
	return c.negated
}

// charSet is a class made ready for one kind of subject.
type charSet struct {
	// single says which bytes are by themselves a character of the set.
	single [256]bool
	// wide judges the characters of several bytes. It is nil if none is in the set.
	wide  *class
	first byteSet
	// stop is the only character that is not in the set, or -1.
	stop int
}

func newCharSet(c *class, bytes bool) *charSet {
	s, limit := &charSet{stop: -1}, 0x80
	if bytes {
		limit = 0x100
	} else if c.negated || c.inverted || c.folding == unicodeFolding || slices.ContainsFunc(c.members, member.reachesPastASCII) {
		s.wide, s.first[3] = c, ^uint64(0)
	}
	for b := range limit {
		if s.single[b] = c.contains(rune(b)); s.single[b] {
			s.first.add(b)
		}
	}
	if c.inverted && c.folding == exact && len(c.members) == 1 && int(c.members[0].low) < limit {
		s.stop = int(c.members[0].low)
	}
	return s
}

// atEnd stands for the end of the subject in a byteSet.
const atEnd = 256

// byteSet holds bytes, and perhaps atEnd.
type byteSet [5]uint64

func (s *byteSet) add(b int)      { s[b>>6] |= 1 << (b & 63) }
func (s *byteSet) has(b int) bool { return s[b>>6]>>(b&63)&1 != 0 }

// admits reports whether what comes at pos is in the set.
func (s *byteSet) admits(subject string, pos int) bool {
	if uint(pos) < uint(len(subject)) {
		b := subject[pos]
		return s[b>>6]>>(b&63)&1 != 0
	}
	return s[atEnd>>6] != 0
}

func (s byteSet) union(t byteSet) byteSet {
	for i := range s {
		s[i] |= t[i]
	}
	return s
}

func (s byteSet) intersection(t byteSet) byteSet {
	for i := range s {
		s[i] &= t[i]
	}
	return s
}

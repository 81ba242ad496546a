package sre

import (
	"errors"
	"slices"
	"strings"

	"github.com/krait/krait/internal/wtf8"
)

// Mode says where a match must begin and end.
type Mode uint8

// The modes, named for the methods of a pattern.
const (
	Search Mode = iota
	Match
	FullMatch
)

// Query is a question to a pattern. All positions are byte offsets.
type Query struct {
	Subject string // WTF-8, or any bytes if Bytes is set
	Bytes   bool
	Mode    Mode
	Start   int
	// MustAdvance rules out an empty match at Start.
	MustAdvance bool
}

// ErrMemory reports that a match left too many choices open.
var ErrMemory = errors.New("regular expression needs too much memory")

// Matcher holds the memory for matching, which it reuses, and the last match.
type Matcher struct {
	// Poll, if set, is called now and then; an error from it ends the search.
	Poll func() error

	// Start and End delimit the match.
	Start, End int
	// LastGroup is the number of the group that closed last, or 0.
	LastGroup int

	registers []int
	stack     []entry
	skip      int // the end of the leading run in the attempt that failed
	work      int
	err       error
}

// Group returns the span of group n, which is (-1, -1) if it did not take part.
func (m *Matcher) Group(n int) (start, end int) {
	if n == 0 {
		return m.Start, m.End
	}
	if start, end = m.registers[2*n-2], m.registers[2*n-1]; start < 0 || end < start {
		return -1, -1
	}
	return start, end
}

// keptEntries bounds the stack that is kept from one search to the next.
const keptEntries = 1 << 14

// Find answers q and reports whether there is a match.
func (m *Matcher) Find(pattern *Pattern, q *Query) (bool, error) {
	p := pattern.program(q.Bytes)
	m.registers, m.err = slices.Grow(m.registers[:0], p.registers)[:p.registers], nil
	marks, s := m.registers[:2*pattern.groups], q.Subject
	once := q.Mode != Search || p.anchored
	found := false
	for pos := q.Start; pos <= len(s)-p.minLength; pos = max(pos+1, m.skip) {
		if !once {
			if pos = p.nextStart(s, pos); pos < 0 {
				break
			}
		}
		for i := range marks {
			marks[i] = -1
		}
		m.Start, m.LastGroup, m.skip = pos, 0, 0
		if found = m.attempt(p, q, pos); found || once || m.err != nil {
			break
		}
	}
	if cap(m.stack) > keptEntries {
		m.stack = nil
	}
	return found, m.err
}

// nextStart returns the first position from pos where a match might begin, or -1.
func (p *program) nextStart(s string, pos int) int {
	if p.prefix != "" {
		if i := strings.Index(s[pos:], p.prefix); i >= 0 {
			return pos + i
		}
		return -1
	}
	for ; pos < len(s); pos++ {
		if p.first[s[pos]] {
			return pos
		}
	}
	if p.nullable {
		return pos
	}
	return -1
}

// The anchors, in the re module's order.
const (
	atStart = iota
	atLineStart
	atStringStart
	atBoundary
	atNonBoundary
	atEndOrFinalNewline
	atLineEnd
	atStringEnd
	atLocaleBoundary
	atLocaleNonBoundary
	atUnicodeBoundary
	atUnicodeNonBoundary
	anchorCount
)

func (p *program) isAt(anchor int, s string, pos int) bool {
	switch anchor {
	case atStart, atStringStart:
		return pos == 0
	case atLineStart:
		return pos == 0 || s[pos-1] == '\n'
	case atEndOrFinalNewline:
		return pos == len(s) || pos == len(s)-1 && s[pos] == '\n'
	case atLineEnd:
		return pos == len(s) || s[pos] == '\n'
	case atStringEnd:
		return pos == len(s)
	}
	var left, right rune
	if pos > 0 {
		left = rune(s[pos-1])
	}
	if pos < len(s) {
		right = rune(s[pos])
	}
	boundary := isASCIIWord(left) != isASCIIWord(right)
	if left|right >= 0x80 && anchor >= atUnicodeBoundary && !p.bytes {
		left, _ = wtf8.DecodeLast(s[:pos])
		right, _ = wtf8.Decode(s[pos:])
		boundary = inCategory(unicodeWord, left) != inCategory(unicodeWord, right)
	}
	return s != "" && boundary == (anchor == atBoundary || anchor == atLocaleBoundary || anchor == atUnicodeBoundary)
}

// step returns the position after a character of the set at pos, or -1.
func (set *charSet) step(s string, pos int) int {
	switch {
	case pos >= len(s):
	case set.single[s[pos]]:
		return pos + 1
	case s[pos] >= 0x80 && set.wide != nil:
		if r, size := wtf8.Decode(s[pos:]); set.wide.contains(r) {
			return pos + size
		}
	}
	return -1
}

// span passes at most limit characters of the set, and returns where they end and their number.
func (set *charSet) span(s string, pos, limit int) (end, count int) {
	if set.stop >= 0 && limit >= len(s)-pos {
		run := s[pos:]
		if i := strings.IndexByte(run, byte(set.stop)); i >= 0 {
			run = run[:i]
		}
		if set.wide == nil {
			return pos + len(run), len(run)
		}
		return pos + len(run), wtf8.Count(run)
	}
	for {
		run := s[pos : pos+min(limit-count, len(s)-pos)]
		i := 0
		for i < len(run) && set.single[run[i]] {
			i++
		}
		if pos, count = pos+i, count+i; i == len(run) || run[i] < 0x80 {
			return pos, count
		}
		next := set.step(s, pos)
		if next < 0 {
			return pos, count
		}
		pos, count = next, count+1
	}
}

// back returns the position count characters before pos, or a negative number.
func (p *program) back(s string, pos, count int) int {
	if p.bytes || count > pos {
		return pos - count
	}
	for count > 0 {
		if pos--; pos < 0 {
			break
		}
		if wtf8.IsStart(s[pos]) {
			count--
		}
	}
	return pos
}

// repeats returns the position after a copy of text at pos, or -1.
func (p *program) repeats(text, s string, pos int, fold folding) int {
	if strings.HasPrefix(s[pos:], text) {
		return pos + len(text)
	}
	for text != "" {
		if pos == len(s) {
			return -1
		}
		a, b, aSize, bSize := rune(text[0]), rune(s[pos]), 1, 1
		if !p.bytes {
			a, aSize = wtf8.Decode(text)
			b, bSize = wtf8.Decode(s[pos:])
		}
		if fold.lower(a) != fold.lower(b) {
			return -1
		}
		text, pos = text[aSize:], pos+bSize
	}
	return pos
}

package ucd

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/krait/krait/internal/wtf8"
)

// packedDecompositions inflates to lines such as "C0 +0041 0300": a character,
// "+" if composition restores it or else "-", and its mapping as UnicodeData.txt has it.
//
//go:embed data/decompositions.bin
var packedDecompositions string

// Hangul syllables are composed by arithmetic.
const (
	syllableBase = 0xAC00
	leadBase     = 0x1100
	vowelBase    = 0x1161
	trailBase    = 0x11A7
	leadCount    = 19
	vowelCount   = 21
	trailCount   = 28
)

func isSyllable(r rune) bool { return uint32(r-syllableBase) < leadCount*vowelCount*trailCount }

func splitSyllable(r rune) (lead, vowel, trail rune) {
	n := r - syllableBase
	return n / (vowelCount * trailCount), n / trailCount % vowelCount, n % trailCount
}

type decomposition struct {
	text  string
	parts []rune
}

var mappings = sync.OnceValues(func() (map[rune]decomposition, map[[2]rune]rune) {
	decompositions := make(map[rune]decomposition, 6000)
	composites := make(map[[2]rune]rune, 1000)
	for line := range strings.Lines(inflate(packedDecompositions)) {
		hex, mapping, _ := strings.Cut(line[:len(line)-1], " ")
		code, _ := strconv.ParseInt(hex, 16, 32)
		d := decomposition{text: mapping[1:]}
		for field := range strings.SplitSeq(d.text, " ") {
			if part, err := strconv.ParseInt(field, 16, 32); err == nil { // not a <tag>
				d.parts = append(d.parts, rune(part))
			}
		}
		decompositions[rune(code)] = d
		if mapping[0] == '+' {
			composites[[2]rune(d.parts)] = rune(code)
		}
	}
	return decompositions, composites
})

// Decomposition returns r's mapping as UnicodeData.txt has it, such as "<super> 0032".
func (db Database) Decomposition(r rune) string {
	if db.Classes(r)&decomposes == 0 {
		return ""
	}
	decompositions, _ := mappings()
	return decompositions[r].text
}

// Form is a normalisation form.
type Form uint8

// The four forms.
const (
	NFD  Form = 0
	NFC       = composed
	NFKD      = compatible
	NFKC      = composed | compatible

	composed   Form = 1
	compatible Form = 2
)

// Normalize returns s in the given form.
func Normalize(form Form, s string) string { return Current.Normalize(form, s) }

// Normalize returns s in the given form.
func (db Database) Normalize(form Form, s string) string {
	if db.isInert(s[wtf8.ASCIIPrefix(s):]) {
		return s
	}
	rs := make([]rune, 0, len(s))
	for _, r := range wtf8.All(s) {
		rs = db.decompose(rs, r, form)
	}
	orderMarks(rs)
	if form&composed != 0 {
		rs = db.compose(rs)
	}
	return wtf8.FromRunes(rs)
}

// isInert reports whether no form could change s, which spares unpacking the mappings.
func (db Database) isInert(s string) bool {
	for _, r := range wtf8.All(s) {
		if db.Classes(r)&(decomposes|combinesBackward) != 0 || Current.Combining(r) != 0 {
			return false
		}
	}
	return true
}

// uncorrected holds the mappings that Unicode mended after 3.2, as they were then.
var uncorrected = [...][2]rune{{0x2F868, 0x2136A}, {0x2F874, 0x5F33}, {0x2F91F, 0x43AB}, {0x2F95F, 0x7AAE}, {0x2F9BF, 0x4D57}}

func (db Database) decompose(out []rune, r rune, form Form) []rune {
	if db.Classes(r)&decomposes == 0 {
		return append(out, r)
	}
	if isSyllable(r) {
		lead, vowel, trail := splitSyllable(r)
		if out = append(out, leadBase+lead, vowelBase+vowel); trail != 0 {
			out = append(out, trailBase+trail)
		}
		return out
	}
	if db == Legacy {
		for _, old := range uncorrected {
			if r == old[0] {
				return append(out, old[1])
			}
		}
	}
	decompositions, _ := mappings()
	d := decompositions[r]
	if d.text[0] == '<' && form&compatible == 0 {
		return append(out, r)
	}
	for _, part := range d.parts {
		out = db.decompose(out, part, form)
	}
	return out
}

// orderMarks sorts each run of combining marks by class.
func orderMarks(rs []rune) {
	for start := 0; start < len(rs); start++ {
		end := start
		for end < len(rs) && Current.Combining(rs[end]) != 0 {
			end++
		}
		slices.SortStableFunc(rs[start:end], func(a, b rune) int { return Current.Combining(a) - Current.Combining(b) })
		start = end
	}
}

// compose applies canonical composition in place.
func (db Database) compose(rs []rune) []rune {
	out, starter, lastClass := rs[:0], -1, 0
	for _, r := range rs {
		class := Current.Combining(r)
		if starter >= 0 && (starter == len(out)-1 || lastClass < class) {
			if c, ok := composite(out[starter], r); ok && db.Category(c) != "Cn" {
				out[starter] = c
				continue
			}
		}
		if class == 0 {
			starter = len(out)
		}
		out, lastClass = append(out, r), class
	}
	return out
}

func composite(a, b rune) (rune, bool) {
	switch {
	case !Is(b, combinesBackward):
		return 0, false
	case uint32(a-leadBase) < leadCount && uint32(b-vowelBase) < vowelCount:
		return syllableBase + ((a-leadBase)*vowelCount+b-vowelBase)*trailCount, true
	case isSyllable(a) && (a-syllableBase)%trailCount == 0 && uint32(b-trailBase-1) < trailCount-1:
		return a + b - trailBase, true
	}
	_, composites := mappings()
	c, ok := composites[[2]rune{a, b}]
	return c, ok
}

package ucd

import (
	"compress/zlib"
	_ "embed"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/krait/krait/internal/wtf8"
)

// packedNames inflates to pairs of a name and its characters, each ended by a
// NUL; no characters stands for U+0000. The pairs after a \x01 are aliases and
// named sequences. Ideographs and Hangul syllables are named by rule instead.
//
//go:embed data/names.bin
var packedNames string

const (
	ideographPrefix = "CJK UNIFIED IDEOGRAPH-"
	syllablePrefix  = "HANGUL SYLLABLE "
)

func inflate(packed string) string {
	var text strings.Builder
	r, err := zlib.NewReader(strings.NewReader(packed))
	if err == nil {
		_, err = io.Copy(&text, r)
	}
	if err != nil {
		panic("ucd: damaged table: " + err.Error())
	}
	return text.String()
}

var nameTable = sync.OnceValues(func() (names, aliases string) {
	names, aliases, _ = strings.Cut(inflate(packedNames), "\x01")
	return names, aliases
})

func eachName(table string, visit func(name, chars string)) {
	for table != "" {
		var name, chars string
		name, table, _ = strings.Cut(table, "\x00")
		if chars, table, _ = strings.Cut(table, "\x00"); chars == "" {
			chars = "\x00"
		}
		visit(name, chars)
	}
}

var nameOf = sync.OnceValue(func() map[rune]string {
	names, _ := nameTable()
	byRune := make(map[rune]string, 35000)
	eachName(names, func(name, chars string) {
		r, _ := wtf8.Decode(chars)
		byRune[r] = name
	})
	return byRune
})

var charsOf = sync.OnceValue(func() map[string]string {
	names, aliases := nameTable()
	byName := make(map[string]string, 36000)
	add := func(name, chars string) { byName[name] = chars }
	eachName(names, add)
	eachName(aliases, add)
	return byName
})

var (
	leadNames  = [leadCount]string{"G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P", "H"}
	vowelNames = [vowelCount]string{"A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE", "OE", "YO", "U", "WEO", "WE", "WI", "YU", "EU", "YI", "I"}
	trailNames = [trailCount]string{"", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT", "LP", "LH", "M", "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H"}
)

func isIdeograph(r rune) bool {
	inBlock := 0x3400 <= r && r <= 0x9FFF || 0x20000 <= r && r < 0x2F800 || 0x30000 <= r && r < 0x40000
	return inBlock && Current.Category(r) == "Lo"
}

// Name returns r's name, or "" if it has none.
func Name(r rune) string {
	switch {
	case isIdeograph(r):
		return fmt.Sprintf("%s%X", ideographPrefix, r)
	case isSyllable(r):
		lead, vowel, trail := splitSyllable(r)
		return syllablePrefix + leadNames[lead] + vowelNames[vowel] + trailNames[trail]
	}
	return nameOf()[r]
}

// Lookup returns the character that a name or alias stands for, in either case, as \N{...} does.
func Lookup(name string) (rune, bool) {
	chars, ok := LookupSequence(name)
	r, size := wtf8.Decode(chars)
	return r, ok && size == len(chars)
}

// LookupSequence is like Lookup but also knows the named sequences.
func LookupSequence(name string) (string, bool) {
	if hex, ok := strings.CutPrefix(name, ideographPrefix); ok {
		code, err := strconv.ParseUint(hex, 16, 21)
		ok = err == nil && (len(hex) == 4 || len(hex) == 5) && hex == strings.ToUpper(hex) && isIdeograph(rune(code))
		return wtf8.FromRune(rune(code)), ok
	}
	if jamo, ok := strings.CutPrefix(name, syllablePrefix); ok {
		lead, jamo := cutLongest(jamo, leadNames[:])
		vowel, jamo := cutLongest(jamo, vowelNames[:])
		trail, jamo := cutLongest(jamo, trailNames[:])
		return wtf8.FromRune(syllableBase + (lead*vowelCount+vowel)*trailCount + trail), vowel >= 0 && jamo == ""
	}
	if !wtf8.IsASCII(name) {
		return "", false
	}
	chars, ok := charsOf()[strings.ToUpper(name)]
	return chars, ok
}

// IsAlias reports whether name, which LookupSequence knows, is not a character's own name.
func IsAlias(name string) bool {
	r, ok := Lookup(name)
	return !ok || !strings.EqualFold(Name(r), name)
}

// cutLongest returns the position in prefixes of the longest prefix of s, or -1, and the rest of s.
func cutLongest(s string, prefixes []string) (found rune, rest string) {
	found, rest = -1, s
	for i, prefix := range prefixes {
		if after, ok := strings.CutPrefix(s, prefix); ok && (found < 0 || len(after) < len(rest)) {
			found, rest = rune(i), after
		}
	}
	return found, rest
}

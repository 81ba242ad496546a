package strs

import (
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Alphabet says what the characters of a string are.
type Alphabet uint8

const (
	// Text is WTF-8, with Unicode's properties.
	Text Alphabet = iota
	// Bytes are characters each, and only those in ASCII have properties.
	Bytes
)

func (a Alphabet) first(s string) (rune, int) {
	if s[0] < 0x80 || a == Bytes {
		return rune(s[0]), 1
	}
	return wtf8.Decode(s)
}

func (a Alphabet) last(s string) (rune, int) {
	if c := s[len(s)-1]; c < 0x80 || a == Bytes {
		return rune(c), 1
	}
	return wtf8.DecodeLast(s)
}

// Count returns the number of characters in s.
func (a Alphabet) Count(s string) int {
	if a == Bytes {
		return len(s)
	}
	return wtf8.Count(s)
}

// asciiSpaces has a bit for each space below 64, for Text and for Bytes.
var asciiSpaces = [2]uint64{0x1_F000_3E00, 0x1_0000_3E00}

func (a Alphabet) isASCIISpace(c byte) bool { return asciiSpaces[a&1]>>c&1 != 0 }

func (a Alphabet) classes(r rune) ucd.Class {
	if a == Bytes && (r >= 0x80 || 0x1C <= r && r <= 0x1F) {
		return 0
	}
	return ucd.Current.Classes(r)
}

// All reports whether every character of s has one of the properties in class.
func (a Alphabet) All(s string, class ucd.Class) bool {
	for s != "" {
		r, size := a.first(s)
		if a.classes(r)&class == 0 {
			return false
		}
		s = s[size:]
	}
	return true
}

// HasOnlyCase reports whether s has cased characters, all of the given case.
func (a Alphabet) HasOnlyCase(s string, class ucd.Class) bool {
	var seen ucd.Class
	for s != "" && seen&^class == 0 {
		r, size := a.first(s)
		seen, s = seen|a.classes(r)&ucd.Cased, s[size:]
	}
	return seen == class
}

// IsTitle reports whether s has words, each with a capital and then lower case.
func (a Alphabet) IsTitle(s string) bool {
	found, inWord := false, false
	for s != "" {
		r, size := a.first(s)
		class := a.classes(r) & ucd.Cased
		if class != 0 && inWord != (class == ucd.Lower) {
			return false
		}
		inWord, s = class != 0, s[size:]
		found = found || inWord
	}
	return found
}

// IsIdentifier reports whether s is a Python name.
func IsIdentifier(s string) bool {
	r, size := wtf8.Decode(s)
	return size > 0 && (r == '_' || ucd.IsXIDStart(r)) && Text.All(s[size:], ucd.XIDContinue)
}

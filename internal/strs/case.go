package strs

import (
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Casing is one of the methods that change case.
type Casing uint8

// The casings.
const (
	Lower Casing = iota
	Upper
	Fold
	Capitalize
	Title
	SwapCase
)

// AppendCased appends s in another case.
func (a Alphabet) AppendCased(dst []byte, s string, casing Casing) []byte {
	if a == Bytes || wtf8.IsASCII(s) {
		dst = append(dst, s...)
		recaseASCII(dst[len(dst)-len(s):], casing)
		return dst
	}
	inWord := false
	for i, r := range wtf8.All(s) {
		class, mapping := ucd.Current.Classes(r), ucd.LowerCase
		switch {
		case casing == Upper, casing == SwapCase && class&ucd.Lower != 0:
			mapping = ucd.UpperCase
		case casing == Fold:
			mapping = ucd.FoldCase
		case casing == Capitalize && i == 0, casing == Title && !inWord:
			mapping = ucd.TitleCase
		case casing == SwapCase && class&ucd.Upper == 0:
			dst = wtf8.Append(dst, r)
			continue
		case r == 'Σ' && endsWord(s[:i], s[i+len("Σ"):]):
			r = 'ς'
		}
		dst, inWord = mapping.Append(dst, r), class&ucd.Cased != 0
	}
	return dst
}

// endsWord reports whether a letter between the two texts is the last of a word.
func endsWord(before, after string) bool {
	var left, right rune
	for size := 0; before != ""; left = 0 {
		if left, size = wtf8.DecodeLast(before); !ucd.Is(left, ucd.CaseIgnorable) {
			break
		}
		before = before[:len(before)-size]
	}
	for _, r := range wtf8.All(after) {
		if !ucd.Is(r, ucd.CaseIgnorable) {
			right = r
			break
		}
	}
	return ucd.Is(left, ucd.Cased) && !ucd.Is(right, ucd.Cased)
}

const caseBit = 'a' - 'A'

func recaseASCII(b []byte, casing Casing) {
	switch casing {
	case Upper:
		flipCase(b, 'a')
	case SwapCase:
		for i, c := range b {
			if c|caseBit-'a' < 26 {
				b[i] ^= caseBit
			}
		}
	case Title:
		flipCase(b, 'A')
		inWord := false
		for i, c := range b {
			if c-'a' < 26 && !inWord {
				b[i] ^= caseBit
			}
			inWord = c-'a' < 26
		}
	default:
		if flipCase(b, 'A'); casing == Capitalize && len(b) > 0 {
			flipCase(b[:1], 'a')
		}
	}
}

// flipCase changes the case of the 26 letters from first on.
func flipCase(b []byte, first byte) {
	for i, c := range b {
		if c-first < 26 {
			b[i] = c ^ caseBit
		}
	}
}

// HasLetters reports whether s holds any of the 26 letters from first on.
func HasLetters(s string, first byte) bool {
	for i := range len(s) {
		if s[i]-first < 26 {
			return true
		}
	}
	return false
}

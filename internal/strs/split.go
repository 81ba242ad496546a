package strs

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Side is a set of the ends of a string.
type Side uint8

// The sides.
const (
	Left Side = 1 << iota
	Right
	Both = Left | Right
)

// spaceAt returns the size of the space that begins s, which is not empty, or 0.
func (a Alphabet) spaceAt(s string) int {
	if c := s[0]; c < 0x80 {
		return int(asciiSpaces[a&1] >> c & 1)
	}
	return a.wideSpaceAt(s)
}

func (a Alphabet) wideSpaceAt(s string) int {
	if a == Text && wtf8.IsStart(s[0]) {
		if r, size := wtf8.Decode(s); ucd.IsSpace(r) {
			return size
		}
	}
	return 0
}

// spaceBefore returns the size of the space that ends s, which is not empty, or 0.
func (a Alphabet) spaceBefore(s string) int {
	_, size := a.last(s)
	return a.spaceAt(s[len(s)-size:])
}

// TrimSpace removes white space from the given sides of s.
func (a Alphabet) TrimSpace(s string, side Side) string {
	for size := 1; side&Left != 0 && s != "" && size > 0; s = s[size:] {
		size = a.spaceAt(s)
	}
	for size := 1; side&Right != 0 && s != "" && size > 0; s = s[:len(s)-size] {
		size = a.spaceBefore(s)
	}
	return s
}

// Trim removes any of chars from the given sides of s.
func (a Alphabet) Trim(s, chars string, side Side) string {
	if s == "" || s[0]|s[len(s)-1] < 0x80 && !holds(chars, s[:1]) && !holds(chars, s[len(s)-1:]) {
		return s
	}
	for side&Left != 0 && s != "" {
		_, size := a.first(s)
		if !holds(chars, s[:size]) {
			break
		}
		s = s[size:]
	}
	for side&Right != 0 && s != "" {
		_, size := a.last(s)
		if !holds(chars, s[len(s)-size:]) {
			break
		}
		s = s[:len(s)-size]
	}
	return s
}

func holds(chars, char string) bool {
	if len(char) > 1 || len(chars) > 8 {
		return strings.Contains(chars, char)
	}
	for i := range len(chars) {
		if chars[i] == char[0] {
			return true
		}
	}
	return false
}

// Span is a part of a string, in bytes. The splitting functions append spans
// to a buffer that holds no pointers, so that it is cheap to keep and reuse.
type Span struct{ Start, End int }

// Fields splits s at runs of white space, at most limit times unless that is negative.
func (a Alphabet) Fields(parts []Span, s string, limit int) []Span {
	for i := 0; i < len(s); {
		if size := a.spaceAt(s[i:]); size > 0 {
			i += size
			continue
		}
		if limit == 0 {
			return append(parts, Span{i, len(s)})
		}
		start := i
		for i++; i < len(s); i++ {
			if c := s[i]; c-'!' > 0x7F-'!' && (a.isASCIISpace(c) || c >= 0x80 && a.wideSpaceAt(s[i:]) > 0) {
				break
			}
		}
		parts, limit = append(parts, Span{start, i}), limit-1
	}
	return parts
}

// FieldsFromRight is like Fields, but spends its limit from the end.
func (a Alphabet) FieldsFromRight(parts []Span, s string, limit int) []Span {
	first := len(parts)
	for s = a.TrimSpace(s, Right); s != ""; limit-- {
		start := 0
		if limit != 0 {
			for start = len(s); start > 0 && a.spaceBefore(s[:start]) == 0; {
				_, size := a.last(s[:start])
				start -= size
			}
		}
		parts, s = append(parts, Span{start, len(s)}), a.TrimSpace(s[:start], Right)
	}
	slices.Reverse(parts[first:])
	return parts
}

// shortText is the length below which a plain loop beats a call to a vectorised search.
const shortText = 64

// Split splits s at sep, which is not empty, at most limit times unless that is negative.
func Split(parts []Span, s, sep string, limit int) []Span {
	start := 0
	if len(sep) == 1 && len(s) < shortText {
		for i := 0; i < len(s) && limit != 0; i++ {
			if s[i] == sep[0] {
				parts, start, limit = append(parts, Span{start, i}), i+1, limit-1
			}
		}
		limit = 0
	}
	for ; limit != 0; limit-- {
		i := strings.Index(s[start:], sep)
		if i < 0 {
			break
		}
		parts, start = append(parts, Span{start, start + i}), start+i+len(sep)
	}
	return append(parts, Span{start, len(s)})
}

// SplitFromRight is like Split, but searches from the end.
func SplitFromRight(parts []Span, s, sep string, limit int) []Span {
	first := len(parts)
	for ; limit != 0; limit-- {
		i := strings.LastIndex(s, sep)
		if i < 0 {
			break
		}
		parts, s = append(parts, Span{i + len(sep), len(s)}), s[:i]
	}
	parts = append(parts, Span{0, len(s)})
	slices.Reverse(parts[first:])
	return parts
}

// Lines splits s at line breaks.
func (a Alphabet) Lines(parts []Span, s string, keepEnds bool) []Span {
	start := 0
	for i := 0; i < len(s); {
		if s[i]-' ' < 0x60 {
			i++
			continue
		}
		r, size := a.first(s[i:])
		end := i
		if i += size; r != '\n' && r != '\r' && (a == Bytes || !ucd.IsLineBreak(r)) {
			continue
		}
		if r == '\r' && i < len(s) && s[i] == '\n' {
			i++
		}
		if keepEnds {
			end = i
		}
		parts, start = append(parts, Span{start, end}), i
	}
	if start < len(s) {
		parts = append(parts, Span{start, len(s)})
	}
	return parts
}

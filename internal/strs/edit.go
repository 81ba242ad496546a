package strs

import "strings"

// Occurrences returns how often sub occurs in s without overlap.
func (a Alphabet) Occurrences(s, sub string) int {
	if sub == "" {
		return a.Count(s) + 1
	}
	return strings.Count(s, sub)
}

// AppendReplaced appends s with the first n occurrences of old, which it must have, replaced.
func (a Alphabet) AppendReplaced(dst []byte, s, old, replacement string, n int) []byte {
	for i := range n {
		at := 0
		if old != "" {
			at = strings.Index(s, old)
		} else if i > 0 {
			_, at = a.first(s)
		}
		dst, s = append(append(dst, s[:at]...), replacement...), s[at+len(old):]
	}
	return append(dst, s...)
}

// AppendRepeated appends n copies of s.
func AppendRepeated(dst []byte, s string, n int) []byte {
	if n <= 0 {
		return dst
	}
	start, end := len(dst), len(dst)+n*len(s)
	for dst = append(dst, s...); len(dst) < end; {
		dst = append(dst, dst[start:start+min(len(dst)-start, end-len(dst))]...)
	}
	return dst
}

// TabStops calls emit with each stretch of s between tabs and the number of spaces that follow it.
func (a Alphabet) TabStops(s string, tabSize int, emit func(text string, spaces int)) {
	for column := 0; ; {
		text, rest, found := strings.Cut(s, "\t")
		if !found {
			emit(text, 0)
			return
		}
		lineStart := strings.LastIndexAny(text, "\r\n") + 1
		if lineStart > 0 {
			column = 0
		}
		column += a.Count(text[lineStart:])
		spaces := 0
		if tabSize > 0 {
			spaces = tabSize - column%tabSize
		}
		emit(text, spaces)
		s, column = rest, column+spaces
	}
}

// Package wtf8 reads and writes the form in which Python strings are stored:
// UTF-8 in which each surrogate, paired or not, is its own three bytes. Byte
// order is therefore code point order, and concatenation needs no fix-up.
//
// The functions trust their input to be well formed; a stray byte decodes as
// U+FFFD of size one, so that loops over bad input still end.
//
// It is part of the engine's insides and is not offered as an API.
package wtf8

import (
	"math/bits"
	"unicode/utf8"
)

// MaxRune is the largest code point.
const MaxRune = 0x10FFFF

const highBits = 0x8080808080808080

// IsSurrogate reports whether r is in U+D800..U+DFFF.
func IsSurrogate(r rune) bool { return r&^0x7FF == 0xD800 }

// IsStart reports whether b is the first byte of a code point.
func IsStart(b byte) bool { return b&0xC0 != 0x80 }

// Decode returns the first code point of s and its size, which is 0 if s is empty.
func Decode(s string) (r rune, size int) {
	if s != "" && s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	return decodeWide(s)
}

func decodeWide(s string) (rune, int) {
	if s == "" {
		return utf8.RuneError, 0
	}
	switch b := rune(s[0]); {
	case b < 0xC0:
	case b < 0xE0 && len(s) >= 2:
		return b&0x1F<<6 | rune(s[1]&0x3F), 2
	case b < 0xF0 && len(s) >= 3:
		return b&0x0F<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3
	case b < 0xF5 && len(s) >= 4:
		return min(b&0x07<<18|rune(s[1]&0x3F)<<12|rune(s[2]&0x3F)<<6|rune(s[3]&0x3F), MaxRune), 4
	}
	return utf8.RuneError, 1
}

// DecodeLast returns the last code point of s and its size, which is 0 if s is empty.
func DecodeLast(s string) (r rune, size int) {
	if s == "" {
		return utf8.RuneError, 0
	}
	start := len(s) - 1
	if s[start] < utf8.RuneSelf {
		return rune(s[start]), 1
	}
	for start > 0 && len(s)-start < utf8.UTFMax && !IsStart(s[start]) {
		start--
	}
	if r, size = decodeWide(s[start:]); start+size != len(s) {
		return utf8.RuneError, 1
	}
	return r, size
}

// Append appends the encoding of r, which may be a surrogate, to b.
func Append(b []byte, r rune) []byte {
	if uint32(r) < utf8.RuneSelf {
		return append(b, byte(r))
	}
	return appendWide(b, r)
}

func appendWide(b []byte, r rune) []byte {
	if IsSurrogate(r) {
		return append(b, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(b, r)
}

// Size returns the number of bytes that encode r.
func Size(r rune) int {
	switch {
	case r < 0x80:
		return 1
	case r < 0x800:
		return 2
	case r < 0x10000:
		return 3
	}
	return 4
}

// FromRune returns the string of the one code point r.
func FromRune(r rune) string {
	var buf [utf8.UTFMax]byte
	return string(Append(buf[:0], r))
}

// FromRunes returns the string of the code points rs.
func FromRunes(rs []rune) string {
	b := make([]byte, 0, len(rs))
	for _, r := range rs {
		b = Append(b, r)
	}
	return string(b)
}

// Runes returns the code points of s.
func Runes(s string) []rune {
	rs := make([]rune, 0, Count(s))
	for _, r := range All(s) {
		rs = append(rs, r)
	}
	return rs
}

// All iterates over the byte offsets and code points of s, as range does for UTF-8.
func All(s string) func(yield func(int, rune) bool) {
	return func(yield func(int, rune) bool) {
		for i := 0; i < len(s); {
			r, size := Decode(s[i:])
			if !yield(i, r) {
				return
			}
			i += size
		}
	}
}

func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// continuations counts the bytes among the first eight of s that do not begin a code point.
func continuations(s string) int {
	w := word(s)
	return bits.OnesCount64(w &^ (w << 1) & highBits)
}

// Count returns the number of code points in s.
func Count(s string) int {
	n := len(s)
	for ; len(s) >= 8; s = s[8:] {
		n -= continuations(s)
	}
	for i := range len(s) {
		if !IsStart(s[i]) {
			n--
		}
	}
	return n
}

// ASCIIPrefix returns the length of the longest prefix of s that is ASCII.
func ASCIIPrefix(s string) int {
	i := 0
	for ; len(s)-i >= 8; i += 8 {
		if w := word(s[i:]) & highBits; w != 0 {
			return i + bits.TrailingZeros64(w)/8
		}
	}
	for i < len(s) && s[i] < utf8.RuneSelf {
		i++
	}
	return i
}

// IsASCII reports whether every byte of s is below 128.
func IsASCII(s string) bool { return ASCIIPrefix(s) == len(s) }

// Offset returns the byte offset of code point number n, or len(s) if s has no more than n.
func Offset(s string, n int) int {
	i := 0
	for ; n >= 8 && len(s)-i >= 8; i += 8 {
		n -= 8 - continuations(s[i:])
	}
	for ; i < len(s); i++ {
		if IsStart(s[i]) {
			if n <= 0 {
				return i
			}
			n--
		}
	}
	return len(s)
}

// IndexSurrogate returns the byte offset of the first surrogate in s, or -1.
// A string without one is valid UTF-8.
func IndexSurrogate(s string) int {
	for i := ASCIIPrefix(s); i+1 < len(s); i++ {
		if s[i] == 0xED && s[i+1] >= 0xA0 {
			return i
		}
	}
	return -1
}

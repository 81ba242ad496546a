// Package strs holds the algorithms behind the methods of str, bytes and
// bytearray, on Go strings.
//
// It is part of the engine's insides and is not offered as an API.
package strs

import (
	"strings"

	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// HexDigits are the digits of base 16.
const HexDigits = "0123456789abcdef"

// HexValue returns the value of a hexadecimal digit of either case, or -1.
func HexValue(c byte) int {
	switch {
	case c-'0' < 10:
		return int(c - '0')
	case c|0x20-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return -1
}

// AppendEscape appends r as the shortest of \xhh, \uhhhh and \Uhhhhhhhh.
func AppendEscape(dst []byte, r rune) []byte {
	letter, shift := byte('x'), 4
	if r > 0xFFFF {
		letter, shift = 'U', 28
	} else if r > 0xFF {
		letter, shift = 'u', 12
	}
	for dst = append(dst, '\\', letter); shift >= 0; shift -= 4 {
		dst = append(dst, HexDigits[r>>shift&15])
	}
	return dst
}

// AppendLiteralChar appends r as an ASCII literal between the given quotes has it.
func AppendLiteralChar(dst []byte, r rune, quote byte) []byte {
	switch {
	case r == '\t':
		return append(dst, `\t`...)
	case r == '\n':
		return append(dst, `\n`...)
	case r == '\r':
		return append(dst, `\r`...)
	case r < ' ' || r > '~':
		return AppendEscape(dst, r)
	case r == '\\' || r == rune(quote):
		dst = append(dst, '\\')
	}
	return append(dst, byte(r))
}

// QuoteFor returns the quote that repr puts around s.
func QuoteFor(s string) byte {
	if strings.IndexByte(s, '\'') >= 0 && strings.IndexByte(s, '"') < 0 {
		return '"'
	}
	return '\''
}

// AppendRepr appends the repr of the str s.
func AppendRepr(dst []byte, s string) []byte {
	quote := QuoteFor(s)
	dst = append(dst, quote)
	done := 0
	for i := 0; i < len(s); {
		if c := s[i]; ' ' <= c && c <= '~' && c != '\\' && c != quote {
			i++
			continue
		}
		r, size := wtf8.Decode(s[i:])
		if size == 1 || !ucd.IsPrintable(r) {
			dst, done = AppendLiteralChar(append(dst, s[done:i]...), r, quote), i+size
		}
		i += size
	}
	return append(append(dst, s[done:]...), quote)
}

// Repr returns the repr of the str s.
func Repr(s string) string {
	var buf [64]byte
	return string(AppendRepr(buf[:0], s))
}

// AppendBytesRepr appends the repr of the bytes s.
func AppendBytesRepr(dst []byte, s string) []byte {
	quote := QuoteFor(s)
	dst = append(dst, 'b', quote)
	for _, b := range []byte(s) {
		dst = AppendLiteralChar(dst, rune(b), quote)
	}
	return append(dst, quote)
}

// AppendASCII appends s with escapes for all that is not ASCII, as ascii does to a repr.
func AppendASCII(dst []byte, s string) []byte {
	for _, r := range wtf8.All(s) {
		if r < 0x80 {
			dst = append(dst, byte(r))
		} else {
			dst = AppendEscape(dst, r)
		}
	}
	return dst
}

// Package numfmt turns Python's numbers into text and back: the format-spec
// mini-language, repr, and the syntax that int(), float() and complex() accept.
// Formatting appends to the caller's buffer and, but for big ints, allocates nothing.
//
// It is part of the engine's insides and is not offered as an API.
package numfmt

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/ucd"
)

// Kind names the Python exception that an Error stands for.
type Kind uint8

// The kinds of Error.
const (
	ValueError Kind = iota
	OverflowError
	MemoryError
)

// Error is a failure with the message that Python gives for it.
type Error struct {
	Kind    Kind
	Message string
}

func (e *Error) Error() string { return e.Message }

func valueError(format string, args ...any) *Error {
	return &Error{ValueError, fmt.Sprintf(format, args...)}
}

// MaxWidth is the widest field that is padded; a wider one is a MemoryError.
const MaxWidth = math.MaxInt32

// Spec is a parsed format spec: [[fill]align][sign][z][#][0][width][grouping][.precision][type].
type Spec struct {
	Fill      string // one character in WTF-8; empty means a space, or a zero under Zero
	Align     byte   // '<', '>', '^', '=', or 0 for the type's default
	Sign      byte   // '+', '-', ' ' or 0
	NoNegZero bool   // 'z'
	Alt       bool   // '#'
	Zero      bool   // '0' before the width, with no fill given
	Grouping  byte   // ',', '_' or 0
	Type      rune   // 0 if there is neither a type nor a default
	Width     int    // 0 if absent
	Precision int    // -1 if absent
	MinDigits int    // the precision of an int under printf-style formatting
}

// ParseSpec parses text as the spec for an object of the named type. defaultType
// stands in for a missing presentation type: 's' for str, 'd' for int, else 0.
func ParseSpec(text string, defaultType rune, typeName string) (Spec, *Error) {
	spec := Spec{Type: defaultType, Precision: -1}
	s := text
	if _, n := firstRune(s); n < len(s) && isAlign(s[n]) {
		spec.Fill, spec.Align, s = s[:n], s[n], s[n+1:]
	} else if s != "" && isAlign(s[0]) {
		spec.Align, s = s[0], s[1:]
	}
	if s != "" && (s[0] == '+' || s[0] == '-' || s[0] == ' ') {
		spec.Sign, s = s[0], s[1:]
	}
	s, spec.NoNegZero = cutByte(s, 'z')
	s, spec.Alt = cutByte(s, '#')
	if spec.Fill == "" {
		s, spec.Zero = cutByte(s, '0')
	}
	var err *Error
	if spec.Width, s, err = cutCount(s); err != nil {
		return spec, err
	}
	if s != "" && (s[0] == ',' || s[0] == '_') {
		spec.Grouping, s = s[0], s[1:]
		if s != "" && (s[0] == ',' || s[0] == '_') && s[0] != spec.Grouping {
			return spec, valueError("Cannot specify both ',' and '_'.")
		}
	}
	if digits, ok := cutByte(s, '.'); ok {
		if spec.Precision, s, err = cutCount(digits); err != nil {
			return spec, err
		}
		if len(s) == len(digits) {
			return spec, valueError("Format specifier missing precision")
		}
	}
	if r, n := firstRune(s); n < len(s) {
		return spec, valueError("Invalid format specifier '%s' for object of type '%s'", text, typeName)
	} else if n > 0 {
		spec.Type = r
	}
	if spec.Grouping != 0 && !spec.canGroup() {
		return spec, valueError("Cannot specify '%c' with '%s'.", spec.Grouping, codeText(spec.Type))
	}
	return spec, nil
}

func (s *Spec) canGroup() bool {
	switch s.Type {
	case 0, 'd', 'e', 'E', 'f', 'F', 'g', 'G', '%':
		return true
	case 'b', 'o', 'x', 'X':
		return s.Grouping == '_'
	}
	return false
}

// UnknownType returns the error for a presentation type that the named type lacks.
func (s *Spec) UnknownType(typeName string) *Error {
	return valueError("Unknown format code '%s' for object of type '%s'", codeText(s.Type), typeName)
}

func codeText(r rune) string {
	if r > ' ' && r < utf8.RuneSelf {
		return string(r)
	}
	return fmt.Sprintf(`\x%x`, r)
}

func isAlign(c byte) bool { return c == '<' || c == '>' || c == '^' || c == '=' }

func cutByte(s string, c byte) (string, bool) {
	if s != "" && s[0] == c {
		return s[1:], true
	}
	return s, false
}

// firstRune decodes one character of WTF-8.
func firstRune(s string) (rune, int) {
	if len(s) >= 3 && s[0] == 0xed {
		return 0xd000 | rune(s[1]&0x3f)<<6 | rune(s[2]&0x3f), 3
	}
	return utf8.DecodeRuneInString(s)
}

// cutCount reads a run of decimal digits, of any script.
func cutCount(s string) (count int, rest string, err *Error) {
	for s != "" {
		digit, size := int(s[0])-'0', 1
		if s[0] >= utf8.RuneSelf {
			var r rune
			r, size = firstRune(s)
			digit = ucd.DecimalValue(r)
		}
		if uint(digit) > 9 {
			break
		}
		if count > (math.MaxInt-digit)/10 {
			return 0, s, valueError("Too many decimal digits in format string")
		}
		count, s = count*10+digit, s[size:]
	}
	return count, s, nil
}

// AppendPadded appends text, which is length characters long, aligned in the field
// as a string is: to the left unless the spec says otherwise.
func (s *Spec) AppendPadded(dst []byte, text string, length int) ([]byte, *Error) {
	start := len(dst)
	align := s.Align
	if align == 0 {
		align = '<'
	}
	return s.pad(append(dst, text...), start, length, align)
}

func (s *Spec) fill() string {
	switch {
	case s.Fill != "":
		return s.Fill
	case s.Zero:
		return "0"
	}
	return " "
}

// pad widens dst[at:], the end of a field of length characters, to the spec's width.
func (s *Spec) pad(dst []byte, at, length int, align byte) ([]byte, *Error) {
	missing := s.Width - length
	if missing <= 0 {
		return dst, nil
	}
	if s.Width > MaxWidth {
		return dst, &Error{Kind: MemoryError}
	}
	before := missing
	switch align {
	case '<':
		before = 0
	case '^':
		before /= 2
	}
	dst = insert(dst, at, s.fill(), before)
	return insert(dst, len(dst), s.fill(), missing-before), nil
}

// insert puts count copies of text at dst[at].
func insert(dst []byte, at int, text string, count int) []byte {
	if count <= 0 {
		return dst
	}
	size := count * len(text)
	dst = append(dst, make([]byte, size)...)
	copy(dst[at+size:], dst[at:])
	gap := dst[at : at+size]
	for done := copy(gap, text); done < size; done *= 2 {
		copy(gap[done:], gap[:done])
	}
	return dst
}

func (s *Spec) appendSign(dst []byte, negative bool) []byte {
	switch {
	case negative:
		return append(dst, '-')
	case s.Sign == '+' || s.Sign == ' ':
		return append(dst, s.Sign)
	}
	return dst
}

func (s *Spec) numberAlign() byte {
	switch {
	case s.Align != 0:
		return s.Align
	case s.Zero:
		return '='
	}
	return '>'
}

// layOut groups and pads the number at the end of dst. Its sign and prefix begin at
// start, and its whole digits are dst[first:last].
func (s *Spec) layOut(dst []byte, start, first, last int) ([]byte, *Error) {
	if s.Width > MaxWidth {
		return dst, &Error{Kind: MemoryError}
	}
	align := s.numberAlign()
	if s.Grouping != 0 && last > first {
		size := 3
		if strings.ContainsRune("boxX", s.Type) {
			size = 4
		}
		if align == '=' && s.fill() == "0" {
			// Leading zeros are grouped too, and no separator comes first.
			room := s.Width - (first - start) - (len(dst) - last)
			zeros := max(room-(room-1)/(size+1)-(last-first), 0)
			dst, last = insert(dst, first, "0", zeros), last+zeros
		}
		dst = group(dst, first, last, size, s.Grouping)
	}
	if align == '=' {
		return s.pad(dst, first, len(dst)-start, align)
	}
	return s.pad(dst, start, len(dst)-start, align)
}

// group puts a separator between each size digits of dst[first:last].
func group(dst []byte, first, last, size int, separator byte) []byte {
	count := (last - first - 1) / size
	dst = insert(dst, last, " ", count)
	for ; count > 0; count-- {
		last -= size
		copy(dst[last+count:], dst[last:last+size])
		dst[last+count-1] = separator
	}
	return dst
}

func toUpper(text []byte) {
	for i, c := range text {
		if 'a' <= c && c <= 'z' {
			text[i] = c - 'a' + 'A'
		}
	}
}

// LeastSize returns how many bytes the width or the precision alone demand of a finite number.
func (s *Spec) LeastSize() int {
	switch s.Type {
	case 'f', 'F', 'e', 'E', '%', 'd', 'i', 'u', 'o', 'x', 'X':
		return max(s.Width, s.Precision)
	}
	return s.Width
}

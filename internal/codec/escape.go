package codec

import (
	"errors"
	"fmt"
	"strings"

	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// EncodeUnicodeEscape writes s in ASCII with the escapes of a string literal.
func EncodeUnicodeEscape(s string) string {
	out := make([]byte, 0, len(s))
	for _, r := range wtf8.All(s) {
		out = strs.AppendLiteralChar(out, r, 0)
	}
	return string(out)
}

// EncodeRawUnicodeEscape writes s in Latin-1, with \u and \U escapes for the rest.
func EncodeRawUnicodeEscape(s string) string {
	out := make([]byte, 0, len(s))
	for _, r := range wtf8.All(s) {
		if r < 0x100 {
			out = append(out, byte(r))
		} else {
			out = strs.AppendEscape(out, r)
		}
	}
	return string(out)
}

// EncodeBytesEscape writes src with the escapes of a bytes literal in single quotes.
func EncodeBytesEscape(src string) string {
	out := make([]byte, 0, len(src))
	for _, b := range []byte(src) {
		out = strs.AppendLiteralChar(out, rune(b), '\'')
	}
	return string(out)
}

// simpleEscape reads what follows a backslash in the ways that str and bytes
// share. The value is -1 for a line continuation, and the size 0 for an unknown escape.
func simpleEscape(s string) (value rune, size int) {
	if i := strings.IndexByte(`\'"abfnrtv`, s[0]); i >= 0 {
		return rune("\\'\"\a\b\f\n\r\t\v"[i]), 1
	}
	if s[0] == '\n' {
		return -1, 1
	}
	for ; size < min(len(s), 3) && s[size]&^7 == '0'; size++ {
		value = value<<3 | rune(s[size]&7)
	}
	return value, size
}

// hexPrefix reads at most limit hexadecimal digits.
func hexPrefix(s string, limit int) (value uint32, size int) {
	for ; size < min(len(s), limit) && strs.HexValue(s[size]) >= 0; size++ {
		value = value<<4 | uint32(strs.HexValue(s[size]))
	}
	return value, size
}

// escapeWarning returns the deprecation warning, if any, for what simpleEscape made of s.
func escapeWarning(s string, value rune, size int) string {
	switch {
	case size == 0:
		return `invalid escape sequence '\` + DecodeLatin1(s[:1]) + "'"
	case value > 0xFF:
		return `invalid octal escape sequence '\` + s[:size] + "'"
	}
	return ""
}

// escape is what one backslash sequence stands for.
type escape struct {
	char     rune // -1 for nothing
	size     int
	reason   string // what is wrong with it, if anything
	cutShort bool   // more input might mend it
}

func hexEscape(s string, digits int, tooLarge string) escape {
	value, n := hexPrefix(s[2:], digits)
	switch {
	case n < digits:
		return escape{size: 2 + n, reason: "truncated " + s[:2] + strings.Repeat("X", digits) + " escape", cutShort: 2+n == len(s)}
	case value > wtf8.MaxRune:
		return escape{size: 2 + n, reason: tooLarge}
	}
	return escape{char: rune(value), size: 2 + n}
}

func namedEscape(s string) escape {
	const malformed = `malformed \N character escape`
	if !strings.HasPrefix(s, `\N{`) {
		return escape{size: 2, reason: malformed, cutShort: len(s) == 2}
	}
	switch end := strings.IndexByte(s, '}'); end {
	case -1:
		return escape{size: len(s), reason: malformed, cutShort: true}
	case 3:
		return escape{size: end, reason: malformed}
	default:
		if r, ok := ucd.Lookup(s[3:end]); ok {
			return escape{char: r, size: end + 1}
		}
		return escape{size: end + 1, reason: "unknown Unicode character name"}
	}
}

// decodeEscapes decodes Latin-1 in which read interprets each backslash.
func decodeEscapes(name, src string, h Handler, final bool, read func(s string) escape) (string, int, error) {
	d := newDecoder(name, src, h)
	for d.pos < len(d.src) {
		if c := d.src[d.pos]; c != '\\' {
			d.put(rune(c), 1)
			continue
		}
		switch e := read(d.src[d.pos:]); {
		case e.cutShort && !final:
			return string(d.out), d.pos, nil
		case e.reason != "":
			if err := d.fault(d.pos, d.pos+e.size, e.reason); err != nil {
				return "", 0, err
			}
		case e.char < 0:
			d.pos += e.size
		default:
			d.put(e.char, e.size)
		}
	}
	return string(d.out), d.pos, nil
}

// DecodeUnicodeEscape decodes Latin-1 with the escapes of a string literal, like
// DecodeUTF8. It also returns the warning for the first deprecated escape.
func DecodeUnicodeEscape(src string, h Handler, final bool) (text string, used int, warning string, err error) {
	text, used, err = decodeEscapes("unicodeescape", src, h, final, func(s string) escape {
		if len(s) == 1 {
			return escape{size: 1, reason: `\ at end of string`, cutShort: true}
		}
		if i := strings.IndexByte("xuU", s[1]); i >= 0 {
			return hexEscape(s, 2<<i, "illegal Unicode character")
		}
		if s[1] == 'N' {
			return namedEscape(s)
		}
		value, size := simpleEscape(s[1:])
		if warning == "" {
			warning = escapeWarning(s[1:], value, size)
		}
		if size == 0 {
			value = '\\'
		}
		return escape{char: value, size: 1 + size}
	})
	return text, used, warning, err
}

// DecodeRawUnicodeEscape decodes Latin-1 with \u and \U escapes, like DecodeUTF8.
func DecodeRawUnicodeEscape(src string, h Handler, final bool) (text string, used int, err error) {
	escaped := false // a backslash after a backslash begins nothing
	return decodeEscapes("rawunicodeescape", src, h, final, func(s string) escape {
		switch {
		case escaped:
			escaped = false
		case len(s) == 1:
			return escape{char: '\\', size: 1, cutShort: true}
		case s[1] == 'u' || s[1] == 'U':
			return hexEscape(s, 4<<strings.IndexByte("uU", s[1]), `\Uxxxxxxxx out of range`)
		default:
			escaped = s[1] == '\\'
		}
		return escape{char: '\\', size: 1}
	})
}

// DecodeBytesEscape interprets the escapes of a bytes literal under the named
// policy, and warns like DecodeUnicodeEscape. Its errors stand for ValueError.
func DecodeBytesEscape(src, policy string) (data, warning string, err error) {
	out := make([]byte, 0, len(src))
	for rest := src; ; {
		plain, s, found := strings.Cut(rest, `\`)
		switch out = append(out, plain...); {
		case !found:
			return string(out), warning, nil
		case s == "":
			return "", "", errors.New(`Trailing \ in string`) //nolint:staticcheck // Python's wording
		case s[0] == 'x':
			value, size := hexPrefix(s[1:], 2)
			switch rest = s[1+size:]; {
			case size == 2:
				out = append(out, byte(value))
			case policy == "strict":
				return "", "", fmt.Errorf(`invalid \x escape at position %d`, len(src)-len(s)-1)
			case policy == "replace":
				out = append(out, '?')
			case policy != "ignore":
				return "", "", fmt.Errorf("decoding error; unknown error handling code: %s", policy)
			}
			continue
		}
		value, size := simpleEscape(s)
		if warning == "" {
			warning = escapeWarning(s, value, size)
		}
		if rest = s[size:]; size == 0 {
			out = append(out, '\\')
		} else if value >= 0 {
			out = append(out, byte(value))
		}
	}
}

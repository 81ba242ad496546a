package codec

import (
	"strings"
	"unicode/utf16"

	"github.com/krait/krait/internal/wtf8"
)

// UTF-7 (RFC 2152) writes most of ASCII as itself, and the rest as UTF-16 in
// base 64 after a plus sign.
const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

func base64Value(c byte) int { return strings.IndexByte(base64Digits, c) }

func isDirect(r rune) bool {
	return ' ' <= r && r < '~' && r != '+' && r != '\\' || r == '\t' || r == '\n' || r == '\r'
}

// EncodeUTF7 encodes s, which cannot fail.
func EncodeUTF7(s string) string {
	out := make([]byte, 0, len(s))
	for s != "" {
		switch {
		case isDirect(rune(s[0])):
			out, s = append(out, s[0]), s[1:]
		case s[0] == '+':
			out, s = append(out, "+-"...), s[1:]
		default:
			if out, s = appendShifted(append(out, '+'), s); s == "" || s[0] == '-' || base64Value(s[0]) >= 0 {
				out = append(out, '-')
			}
		}
	}
	return string(out)
}

// appendShifted encodes s up to its first direct character.
func appendShifted(out []byte, s string) ([]byte, string) {
	var pending uint64
	count := 0
	for s != "" && !isDirect(rune(s[0])) {
		r, size := wtf8.Decode(s)
		if s = s[size:]; r > 0xFFFF {
			var high rune
			high, r = utf16.EncodeRune(r)
			pending, count = pending<<16|uint64(high), count+16
		}
		for pending, count = pending<<16|uint64(r), count+16; count >= 6; count -= 6 {
			out = append(out, base64Digits[pending>>(count-6)&63])
		}
	}
	if count > 0 {
		out = append(out, base64Digits[pending<<(6-count)&63])
	}
	return out, s
}

// DecodeUTF7 decodes src like DecodeUTF8.
func DecodeUTF7(src string, h Handler, final bool) (text string, used int, err error) {
	d := newDecoder("utf7", src, h)
	for d.pos < len(d.src) {
		start, reason := d.pos, ""
		switch rest := d.src[start:]; {
		case rest[0] >= 0x80:
			d.pos, reason = start+1, "unexpected special character"
		case rest[0] != '+':
			d.put(rune(rest[0]), 1)
		case strings.HasPrefix(rest, "+-"):
			d.put('+', 2)
		case len(rest) > 1 && base64Value(rest[1]) < 0:
			d.pos, reason = start+2, "ill-formed sequence"
		case !final && strings.TrimLeft(rest, base64Digits) == "":
			return string(d.out), start, nil
		default:
			reason = d.readShifted()
		}
		if reason != "" {
			if err := d.fault(start, d.pos, reason); err != nil {
				return "", 0, err
			}
		}
	}
	return string(d.out), d.pos, nil
}

// readShifted decodes a plus sign and the base 64 after it, and says what is wrong with its end.
func (d *decoder) readShifted() (reason string) {
	var pending, high rune
	count := 0
	for d.pos++; d.pos < len(d.src) && base64Value(d.src[d.pos]) >= 0; d.pos++ {
		if pending, count = pending<<6|rune(base64Value(d.src[d.pos])), count+6; count < 16 {
			continue
		}
		count -= 16
		unit := pending >> count
		pending &= 1<<count - 1
		if pair := utf16.DecodeRune(high, unit); pair > 0xFFFF {
			unit = pair
		} else if high != 0 {
			d.put(high, 0)
		}
		if high = 0; unit&^0x3FF == 0xD800 {
			high = unit
		} else {
			d.put(unit, 0)
		}
	}
	switch {
	case d.pos == len(d.src):
		if high != 0 || count >= 6 || pending != 0 {
			return "unterminated shift sequence"
		}
		return ""
	case count >= 6:
		reason = "partial character in shift sequence"
	case pending != 0:
		reason = "non-zero padding bits in shift sequence"
	case high != 0 && d.src[d.pos] < 0x80:
		d.put(high, 0)
	}
	if reason != "" || d.src[d.pos] == '-' {
		d.pos++
	}
	return reason
}

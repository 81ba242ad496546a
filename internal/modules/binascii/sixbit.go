package binascii

import (
	"encoding/base64"
	"strings"

	"github.com/krait/krait/internal/object"
)

func toBase64(_ *object.Thread, data []byte, newline bool) (object.Value, error) {
	out := base64.StdEncoding.AppendEncode(make([]byte, 0, base64.StdEncoding.EncodedLen(len(data))+1), data)
	if newline {
		out = append(out, '\n')
	}
	return object.NewBytes(out), nil
}

func isBase64Digit(c byte) bool { return c|0x20-'a' < 26 || c-'/' < 11 || c == '+' }

func fromBase64(t *object.Thread, v object.Value, strict bool) (object.Value, error) {
	s, err := asciiData(t, v)
	if err != nil {
		return object.Nil, err
	}
	digits, err := base64Digits(s, strict)
	if err != nil {
		return object.Nil, err
	}
	out, err := base64.RawStdEncoding.AppendDecode(nil, digits)
	return object.NewBytes(out), err
}

// base64Digits returns the digits of s up to its first complete padding.
func base64Digits(s string, strict bool) ([]byte, error) {
	digits, pads := make([]byte, 0, len(s)), 0
	for i := range len(s) {
		mistake := ""
		switch c, inQuad := s[i], len(digits)%4; {
		case isBase64Digit(c):
			if pads > 0 {
				mistake = "Discontinuous padding not allowed"
			}
			digits, pads = append(digits, c), 0
		case c != '=':
			mistake = "Only base64 data is allowed"
		case i == 0:
			mistake = "Leading padding not allowed"
		case inQuad == 0:
			mistake = "Excess padding not allowed"
		case inQuad == 1 || inQuad+pads < 3:
			pads++
		case strict && i+1 < len(s):
			mistake = "Excess data after padding"
		default:
			return digits, nil
		}
		if strict && mistake != "" {
			return nil, errorType.Exception(mistake)
		}
	}
	switch len(digits) % 4 {
	case 0:
		return digits, nil
	case 1:
		return nil, errorType.Errorf("Invalid base64-encoded string: number of data characters (%d) cannot be 1 more than a multiple of 4", len(digits))
	}
	return nil, errorType.Errorf("Incorrect padding")
}

const uuLineLimit = 45

func toUU(_ *object.Thread, data []byte, backtick bool) (object.Value, error) {
	if len(data) > uuLineLimit {
		return object.Nil, errorType.Errorf("At most %d bytes at once", uuLineLimit)
	}
	var out []byte
	put := func(digit int) {
		if digit &= 63; digit == 0 && backtick {
			digit = 64
		}
		out = append(out, ' '+byte(digit))
	}
	put(len(data))
	for i := 0; i < len(data); i += 3 {
		var b [3]byte
		copy(b[:], data[i:])
		for shift := 18; shift >= 0; shift -= 6 {
			put((int(b[0])<<16 | int(b[1])<<8 | int(b[2])) >> shift)
		}
	}
	return object.NewBytes(append(out, '\n')), nil
}

func fromUU(t *object.Thread, v object.Value) (object.Value, error) {
	s, err := asciiData(t, v)
	if err != nil {
		return object.Nil, err
	}
	// Mailers strip trailing spaces, so what is missing reads as zero.
	next := func() byte {
		if s == "" {
			return 0
		}
		c := s[0]
		s = s[1:]
		return c
	}
	size := int((next() - ' ') & 63)
	out := make([]byte, 0, size)
	for pending, count := 0, 0; len(out) < size; {
		c := byte(' ')
		if s != "" {
			c = next()
		}
		if c == '\n' || c == '\r' {
			c = ' '
		} else if c < ' ' || c > '`' {
			return object.Nil, errorType.Errorf("Illegal char")
		}
		if pending, count = pending<<6|int(c-' ')&63, count+6; count >= 8 {
			count -= 8
			out = append(out, byte(pending>>count))
		}
	}
	if strings.Trim(s, " `\r\n") != "" {
		return object.Nil, errorType.Errorf("Trailing garbage")
	}
	return object.NewBytes(out), nil
}

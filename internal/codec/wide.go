package codec

import (
	"unicode/utf16"

	"github.com/krait/krait/internal/wtf8"
)

// ByteOrder is the order of the bytes in a code unit, numbered as Python's codecs number it.
type ByteOrder int

// The byte orders. Marked text begins with a byte order mark or else is
// little-endian, as every machine that krait runs on is.
const (
	LittleEndian ByteOrder = -1
	Marked       ByteOrder = 0
	BigEndian    ByteOrder = 1
)

const byteOrderMark = 0xFEFF

func (o ByteOrder) shift(i, size int) int {
	if o > Marked {
		i = size - 1 - i
	}
	return 8 * i
}

func (o ByteOrder) append(out []byte, unit rune, size int) []byte {
	for i := range size {
		out = append(out, byte(unit>>o.shift(i, size)))
	}
	return out
}

func (o ByteOrder) read(src string, size int) (unit rune) {
	for i := range size {
		unit |= rune(src[i]) << o.shift(i, size)
	}
	return unit
}

// Wide is UTF-16 or UTF-32. Its value is the size of a code unit.
type Wide int

// The wide encodings.
const (
	UTF16 Wide = 2
	UTF32 Wide = 4
)

func (w Wide) name(order ByteOrder) string {
	name := "utf-16"
	if w == UTF32 {
		name = "utf-32"
	}
	switch {
	case order < Marked:
		name += "-le"
	case order > Marked:
		name += "-be"
	}
	return name
}

// Encode encodes s.
func (w Wide) Encode(s string, order ByteOrder, h Handler) (string, error) {
	size := int(w)
	out := make([]byte, 0, size*(wtf8.Count(s)+1))
	if order == Marked {
		out = order.append(out, byteOrderMark, size)
	}
	e := encoder{w.name(order), "surrogates not allowed", size, true, false, func(out []byte, r rune) ([]byte, bool, error) {
		if w == UTF16 && r > 0xFFFF {
			high, low := utf16.EncodeRune(r)
			return order.append(order.append(out, high, size), low, size), true, nil
		}
		return order.append(out, r, size), !wtf8.IsSurrogate(r), nil
	}}
	return e.encode(out, s, h)
}

// Decode decodes src like DecodeUTF8. If it finds a byte order mark, it sets *order by it.
func (w Wide) Decode(src string, order *ByteOrder, h Handler, final bool) (text string, used int, err error) {
	size := int(w)
	d := newDecoder("", src, h)
	for _, candidate := range [...]ByteOrder{LittleEndian, BigEndian} {
		if *order == Marked && len(src) >= size && candidate.read(src, size) == byteOrderMark {
			*order, d.pos = candidate, size
		}
	}
	if d.name = w.name(*order); *order == Marked {
		d.name = w.name(LittleEndian)
	}
	for d.pos < len(d.src) {
		r, n, reason := w.next(d.src[d.pos:], *order)
		if reason == "" {
			d.put(r, n)
			continue
		}
		if n == 0 {
			if !final {
				break
			}
			n = len(d.src) - d.pos
		}
		if err := d.fault(d.pos, d.pos+n, reason); err != nil {
			return "", 0, err
		}
	}
	return string(d.out), d.pos, nil
}

// next reads one character, or says what is wrong with n bytes; n is 0 if src ends too soon.
func (w Wide) next(src string, order ByteOrder) (r rune, n int, reason string) {
	size := int(w)
	if len(src) < size {
		return 0, 0, "truncated data"
	}
	switch r = order.read(src, size); {
	case uint32(r) > wtf8.MaxRune:
		return 0, size, "code point not in range(0x110000)"
	case !wtf8.IsSurrogate(r):
		return r, size, ""
	case w == UTF32:
		return 0, size, "code point in surrogate code point range(0xd800, 0xe000)"
	case r >= 0xDC00:
		return 0, size, "illegal encoding"
	case len(src) < 2*size:
		return 0, 0, "unexpected end of data"
	}
	if r = utf16.DecodeRune(r, order.read(src[size:], size)); r <= 0xFFFF {
		return 0, size, "illegal UTF-16 surrogate"
	}
	return r, 2 * size, ""
}

package codec

import "github.com/krait/krait/internal/wtf8"

const notASCII = "ordinal not in range(128)"

// EncodeASCII encodes s as ASCII.
func EncodeASCII(s string, h Handler) (string, error) {
	return encodeBelow(128, "ascii", notASCII, s, h)
}

// EncodeLatin1 encodes s as Latin-1.
func EncodeLatin1(s string, h Handler) (string, error) {
	return encodeBelow(256, "latin-1", "ordinal not in range(256)", s, h)
}

func encodeBelow(limit rune, name, reason, s string, h Handler) (string, error) {
	if wtf8.IsASCII(s) {
		return s, nil
	}
	e := encoder{name, reason, 1, false, false, func(out []byte, r rune) ([]byte, bool, error) {
		return append(out, byte(r)), r < limit, nil
	}}
	return e.encode(make([]byte, 0, len(s)), s, h)
}

// DecodeASCII decodes src as ASCII.
func DecodeASCII(src string, h Handler) (string, error) {
	if wtf8.IsASCII(src) {
		return src, nil
	}
	d := newDecoder("ascii", src, h)
	for d.copyASCII() {
		if err := d.fault(d.pos, d.pos+1, notASCII); err != nil {
			return "", err
		}
	}
	return string(d.out), nil
}

// DecodeLatin1 decodes src as Latin-1, which cannot fail.
func DecodeLatin1(src string) string {
	if wtf8.IsASCII(src) {
		return src
	}
	d := newDecoder("latin-1", src, Strict)
	for d.copyASCII() {
		d.put(rune(src[d.pos]), 1)
	}
	return string(d.out)
}

// Charmap appends what a character or byte maps to, or reports that it has no mapping.
type Charmap func(out []byte, r rune) ([]byte, bool, error)

const undefined = "character maps to <undefined>"

// Encode encodes s through the map, which gives bytes.
func (m Charmap) Encode(s string, h Handler) (string, error) {
	e := encoder{"charmap", undefined, 1, false, false, m}
	return e.encode(make([]byte, 0, len(s)), s, h)
}

// Decode decodes src through the map, which gives text.
func (m Charmap) Decode(src string, h Handler) (string, error) {
	d := newDecoder("charmap", src, h)
	for d.pos < len(d.src) {
		out, ok, err := m(d.out, rune(d.src[d.pos]))
		if ok {
			d.out, d.pos = out, d.pos+1
		} else if err == nil {
			err = d.fault(d.pos, d.pos+1, undefined)
		}
		if err != nil {
			return "", err
		}
	}
	return string(d.out), nil
}

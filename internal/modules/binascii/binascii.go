// Package binascii is the module binascii: conversions between binary data and ASCII.
// It is part of the engine's insides and is not offered as an API.
package binascii

import (
	"hash/crc32"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/types/binary"
)

var (
	errorType      = object.NewExceptionType("binascii.Error", object.ValueError)
	incompleteType = object.NewExceptionType("binascii.Incomplete", object.ExceptionType)
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Conversion between binary data and ASCII"))
	m.Types(errorType, incompleteType)
	m.Functions(
		object.Fn2("a2b_base64(data, /, *, strict_mode=False)", fromBase64),
		object.Fn2("b2a_base64(data, /, *, newline=True)", toBase64),
		object.Fn1("a2b_uu(data, /)", fromUU),
		object.Fn2("b2a_uu(data, /, *, backtick=False)", toUU),
		object.Fn2("a2b_qp(data, header=False)", fromQuotedPrintable),
		object.Fn4("b2a_qp(data, quotetabs=False, istext=True, header=False)", toQuotedPrintable),
		object.Fn1("a2b_hex(hexstr, /)", fromHex),
		object.Fn1("unhexlify(hexstr, /)", fromHex),
		object.Fn3("b2a_hex(data, sep=?, bytes_per_sep=1)", toHex),
		object.Fn3("hexlify(data, sep=?, bytes_per_sep=1)", toHex),
		object.Fn2("crc_hqx(data, crc, /)", crcHQX),
		object.Fn2("crc32(data, crc=0, /)", crcIEEE),
	)
	return nil
}

// asciiData returns the content of a bytes-like object or of an ASCII str.
func asciiData(t *object.Thread, v object.Value) (string, error) {
	if s := v.Str(); s != nil {
		if !s.IsASCII() {
			return "", object.ValueError.Errorf("string argument should contain only ASCII characters")
		}
		return s.String(), nil
	}
	data, err := t.BytesOf(v)
	if err != nil {
		return "", object.TypeError.Errorf("argument should be bytes, buffer or ASCII string, not '%s'", v.TypeName())
	}
	return object.View(data), nil
}

func fromHex(t *object.Thread, v object.Value) (object.Value, error) {
	s, err := asciiData(t, v)
	if err != nil {
		return object.Nil, err
	}
	if len(s)%2 != 0 {
		return object.Nil, errorType.Errorf("Odd-length string")
	}
	out := make([]byte, len(s)/2)
	for i := range out {
		b := strs.HexValue(s[2*i])<<4 | strs.HexValue(s[2*i+1])
		if b < 0 {
			return object.Nil, errorType.Errorf("Non-hexadecimal digit found")
		}
		out[i] = byte(b)
	}
	return object.NewBytes(out), nil
}

func toHex(t *object.Thread, data []byte, sep object.Value, group int) (object.Value, error) {
	out, err := binary.Hex(t, data, sep, group)
	return object.NewBytes(out), err
}

// lowBits returns an int modulo 2**32.
func lowBits(t *object.Thread, v object.Value) (uint32, error) {
	i, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	if small, ok := i.Int64(); ok {
		return uint32(small), nil
	}
	return uint32(i.Big().Bits()[0]) * uint32(i.Sign()), nil
}

func crcIEEE(t *object.Thread, data []byte, start object.Value) (object.Value, error) {
	crc, err := lowBits(t, start)
	return object.Int(crc32.Update(crc, crc32.IEEETable, data)), err
}

// crcHQX divides by x¹⁶ + x¹² + x⁵ + 1, a byte at a time.
func crcHQX(t *object.Thread, data []byte, start object.Value) (object.Value, error) {
	wide, err := lowBits(t, start)
	crc := uint16(wide)
	for _, b := range data {
		quotient := crc>>8 ^ uint16(b)
		quotient ^= quotient >> 4
		crc = crc<<8 ^ quotient<<12 ^ quotient<<5 ^ quotient
	}
	return object.Int(crc), err
}

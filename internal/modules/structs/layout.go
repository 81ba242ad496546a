package structs

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/krait/krait/internal/object"
)

// field is count values of one kind in a row.
type field struct {
	code         byte
	offset, size int // for s and p, size is that of the whole string
	count        int
}

// layout is a compiled format.
type layout struct {
	format            string
	fields            []field
	size, values      int
	bigEndian, native bool
}

// sizeOf returns the size of a code, or zero if there is no such code.
func sizeOf(code byte, native bool) int {
	switch code {
	case 'x', 'c', 'b', 'B', '?', 's', 'p':
		return 1
	case 'h', 'H', 'e':
		return 2
	case 'i', 'I', 'f':
		return 4
	case 'q', 'Q', 'd':
		return 8
	case 'l', 'L':
		if !native {
			return 4
		}
		return 8
	case 'n', 'N', 'P':
		if native {
			return 8
		}
	}
	return 0
}

func compile(format string) (*layout, error) {
	if strings.Contains(format, "\x00") {
		return nil, errorType.Exception("embedded null character")
	}
	l := &layout{format: format, native: true}
	if format != "" && strings.IndexByte("@=<>!", format[0]) >= 0 {
		l.native, l.bigEndian, format = format[0] == '@', format[0] == '>' || format[0] == '!', format[1:]
	}
	tooLong := func() (*layout, error) { return nil, errorType.Exception("total struct size too long") }
	for i := 0; i < len(format); i++ {
		if strings.IndexByte(" \t\n\v\f\r", format[i]) >= 0 {
			continue
		}
		count, start := 0, i
		for ; i < len(format) && format[i]-'0' <= 9; i++ {
			digit := int(format[i] - '0')
			if count > (math.MaxInt-digit)/10 {
				return tooLong()
			}
			count = count*10 + digit
		}
		if i == start {
			count = 1
		} else if i == len(format) {
			return nil, errorType.Exception("repeat count given without format specifier")
		}
		f := field{code: format[i], offset: l.size, size: sizeOf(format[i], l.native), count: count}
		if f.size == 0 {
			return nil, errorType.Exception("bad char in struct format")
		}
		if l.native {
			f.offset += -f.offset & (f.size - 1)
		}
		if f.offset < 0 || count > (math.MaxInt-f.offset)/f.size {
			return tooLong()
		}
		l.size = f.offset + count*f.size
		if f.code == 's' || f.code == 'p' {
			f.size, f.count = count, 1
		}
		if f.code != 'x' {
			l.fields, l.values = append(l.fields, f), l.values+f.count
		}
	}
	return l, nil
}

func (l *layout) load(data []byte) (word uint64) {
	switch len(data) {
	case 1:
		return uint64(data[0])
	case 2:
		word = uint64(binary.LittleEndian.Uint16(data))
	case 4:
		word = uint64(binary.LittleEndian.Uint32(data))
	default:
		word = binary.LittleEndian.Uint64(data)
	}
	if l.bigEndian {
		return bits.ReverseBytes64(word) >> (64 - 8*len(data))
	}
	return word
}

func (l *layout) store(data []byte, word uint64) {
	if l.bigEndian {
		word = bits.ReverseBytes64(word) >> (64 - 8*len(data))
	}
	for i := range data {
		data[i], word = byte(word), word>>8
	}
}

// unpack decodes data, which is at least of the layout's size.
func (l *layout) unpack(data []byte) object.Value {
	result := object.MakeTuple(l.values)
	items := result.Items()
	for _, f := range l.fields {
		for i := range f.count {
			items[i] = l.decode(f.code, data[f.offset+i*f.size:][:f.size])
		}
		items = items[f.count:]
	}
	return result.Value()
}

func (l *layout) decode(code byte, data []byte) object.Value {
	switch code {
	case 'p':
		if len(data) > 0 {
			data = data[1:min(1+int(data[0]), len(data))]
		}
		fallthrough
	case 's', 'c':
		return object.BytesFromString(string(data))
	}
	word := l.load(data)
	switch code {
	case '?':
		return object.Bool(word != 0)
	case 'e':
		return object.Float(fromHalf(uint16(word)))
	case 'f':
		return object.Float(float64(math.Float32frombits(uint32(word))))
	case 'd':
		return object.Float(math.Float64frombits(word))
	case 'b', 'h', 'i', 'l', 'q', 'n':
		spare := 64 - 8*len(data)
		return object.Int(int64(word<<spare) >> spare)
	}
	return object.Uint(word)
}

// pack encodes the layout's number of values into data, which is zeroed and of its size.
func (l *layout) pack(t *object.Thread, data []byte, values []object.Value) error {
	for _, f := range l.fields {
		for i, v := range values[:f.count] {
			if err := l.encode(t, f.code, data[f.offset+i*f.size:][:f.size], v); err != nil {
				return err
			}
		}
		values = values[f.count:]
	}
	return nil
}

func (l *layout) encode(t *object.Thread, code byte, data []byte, v object.Value) (err error) {
	var word uint64
	switch code {
	case 's', 'p':
		if v.Bytes() == nil && v.ByteArray() == nil {
			return errorType.Errorf("argument for '%c' must be a bytes object", code)
		}
		text, err := t.BytesOf(v)
		if code == 's' {
			copy(data, text)
		} else if len(data) > 0 {
			data[0] = byte(min(copy(data[1:], text), 255))
		}
		return err
	case 'c':
		if v.Bytes() == nil || len(v.Bytes().Data()) != 1 {
			return errorType.Exception("char format requires a bytes object of length 1")
		}
		word = uint64(v.Bytes().Data()[0])
	case '?':
		var truth bool
		truth, err = t.Truth(v)
		word = object.Bool(truth).Payload()
	case 'e', 'f', 'd':
		word, err = l.floatBits(t, code, v)
	default:
		word, err = intBits(t, code, len(data), v)
	}
	l.store(data, word)
	return err
}

func intBits(t *object.Thread, code byte, size int, v object.Value) (uint64, error) {
	if v.Type().Index == nil {
		return 0, errorType.Exception("required argument is not an integer")
	}
	v, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	low, high := int64(0), uint64(math.MaxUint64)>>(64-8*size)
	if code >= 'a' {
		low, high = ^int64(high>>1), high>>1
	} else if code == 'P' {
		low = math.MinInt64
	}
	if word := v.Payload(); v.BigInt() == nil && (v.Sign() < 0 && int64(word) >= low || v.Sign() >= 0 && word <= high) {
		return word, nil
	}
	return 0, errorType.Errorf("'%c' format requires %d <= number <= %d", code, low, high)
}

func (l *layout) floatBits(t *object.Thread, code byte, v object.Value) (uint64, error) {
	x, err := t.AsFloat(v)
	if err != nil {
		return 0, errorType.Exception("required argument is not a float")
	}
	word, overflows := math.Float64bits(x), false
	switch code {
	case 'f':
		word, overflows = uint64(math.Float32bits(float32(x))), !l.native && math.IsInf(float64(float32(x)), 0)
	case 'e':
		half := toHalf(x)
		word, overflows = uint64(half), half&^halfSign == halfInf
	}
	if overflows && !math.IsInf(x, 0) {
		return 0, object.OverflowError.Errorf("float too large to pack with %c format", code)
	}
	return word, nil
}

// The bits of IEEE 754's binary16.
const (
	halfSign = 0x8000
	halfInf  = 0x7c00
	halfNaN  = 0x7e00
)

func toHalf(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & halfSign
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		return sign | halfNaN
	case x >= 1<<16:
		return sign | halfInf
	}
	// A significand that rounds up to the next power of two carries into the exponent.
	e := max(math.Ilogb(x), -14)
	return sign | uint16((e+14)<<10+int(math.RoundToEven(math.Ldexp(x, 10-e))))
}

func fromHalf(half uint16) float64 {
	var x float64
	switch e, m := int(half>>10&31), float64(half&1023); {
	case half&^halfSign > halfInf:
		x = math.NaN()
	case e == 31:
		x = math.Inf(1)
	case e == 0:
		x = m / (1 << 24)
	default:
		x = math.Ldexp(1024+m, e-25)
	}
	return math.Copysign(x, float64(int16(half)))
}

package array

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
)

// itemType is what a type code stands for.
type itemType struct {
	code  string
	size  int
	class class
	cName string // for error messages
}

type class uint8

const (
	signed class = iota
	unsigned
	floating
	character
)

var itemTypes = [...]itemType{
	{"b", 1, signed, "signed char"}, {"B", 1, unsigned, "unsigned byte integer"},
	{"u", 4, character, ""}, {"w", 4, character, ""},
	{"h", 2, signed, "signed short integer"}, {"H", 2, unsigned, "unsigned short"},
	{"i", 4, signed, "signed integer"}, {"I", 4, unsigned, "unsigned int"},
	{"l", 8, signed, "long"}, {"L", 8, unsigned, "unsigned long"},
	{"q", 8, signed, "long long"}, {"Q", 8, unsigned, "unsigned long long"},
	{"f", 4, floating, ""}, {"d", 8, floating, ""},
}

func findItemType(code string) *itemType {
	for i := range itemTypes {
		if itemTypes[i].code == code {
			return &itemTypes[i]
		}
	}
	return nil
}

// load returns the bits of item i.
func (k *itemType) load(data []byte, i int) uint64 {
	switch k.size {
	case 1:
		return uint64(data[i])
	case 2:
		return uint64(binary.LittleEndian.Uint16(data[2*i:]))
	case 4:
		return uint64(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return binary.LittleEndian.Uint64(data[8*i:])
}

func (k *itemType) store(data []byte, i int, word uint64) {
	switch k.size {
	case 1:
		data[i] = byte(word)
	case 2:
		binary.LittleEndian.PutUint16(data[2*i:], uint16(word))
	case 4:
		binary.LittleEndian.PutUint32(data[4*i:], uint32(word))
	default:
		binary.LittleEndian.PutUint64(data[8*i:], word)
	}
}

func (k *itemType) decode(word uint64) (object.Value, error) {
	switch spare := uint(64-8*k.size) & 63; {
	case k.class == signed:
		return object.Int(int64(word<<spare) >> spare), nil
	case k.class == unsigned:
		return object.Uint(word), nil
	case k.size == 8:
		return object.Float(math.Float64frombits(word)), nil
	case k.class == floating:
		return object.Float(float64(math.Float32frombits(uint32(word)))), nil
	case word > utf8.MaxRune:
		return object.Nil, object.ValueError.Errorf("character U+%x is not in range [U+0000; U+10ffff]", word)
	}
	return object.Char(rune(word)).Value(), nil
}

func (k *itemType) encode(t *object.Thread, v object.Value) (uint64, error) {
	switch k.class {
	case floating:
		x, err := t.AsFloat(v)
		if k.size == 4 {
			return uint64(math.Float32bits(float32(x))), err
		}
		return math.Float64bits(x), err
	case character:
		if s := v.Str(); s != nil && s.Len() == 1 {
			return uint64(s.At(0)), nil
		}
		return 0, object.TypeError.Exception("array item must be unicode character")
	}
	low, high := int64(0), uint64(math.MaxUint64)>>(64-8*k.size)
	if k.class == signed {
		low, high = ^int64(high>>1), high>>1
	}
	if i, ok := v.Small(); ok && i >= low && (i < 0 || uint64(i) <= high) {
		return uint64(i), nil
	}
	v, err := t.Index(v)
	if err != nil {
		return 0, err
	}
	switch word, negative := v.Payload(), v.Sign() < 0; {
	case v.BigInt() == nil && (negative && int64(word) >= low || !negative && word <= high):
		return word, nil
	case negative && k.class == unsigned && k.size >= 4:
		return 0, object.OverflowError.Exception("can't convert negative value to unsigned int")
	case k.size == 8:
		return 0, object.OverflowError.Exception("Python int too large to convert to C " + k.cName)
	case negative:
		return 0, object.OverflowError.Exception(k.cName + " is less than minimum")
	}
	return 0, object.OverflowError.Exception(k.cName + " is greater than maximum")
}

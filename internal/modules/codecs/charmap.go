package codecs

import (
	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// undefined marks a byte that a decoding table leaves out.
const undefined = 0xFFFE

// buildMap inverts a decoding table.
func buildMap(t *object.Thread, table string) (object.Value, error) {
	if table == "" {
		return object.Nil, object.TypeError.Errorf("bad argument type for built-in operation")
	}
	inverse := object.NewDictSized(256)
	for b, r := range wtf8.Runes(table[:wtf8.Offset(table, 256)]) {
		if r == undefined {
			continue
		}
		if err := inverse.Set(t, object.Int(r), object.Int(b)); err != nil {
			return object.Nil, err
		}
	}
	return inverse.Value(), nil
}

// mapped returns mapping[r], or None if it has no such item.
func mapped(t *object.Thread, mapping object.Value, r rune) (object.Value, error) {
	v, err := t.OptionalItem(mapping, object.Int(r))
	if object.Matches(err, object.LookupError) {
		err = nil
	}
	return v.OrNone(), err
}

func encodeByMap(t *object.Thread, s, errors *object.Str, mapping object.Value) (object.Value, error) {
	if mapping.IsNone() {
		return encoded(t, codec.EncodeLatin1, s, errors)
	}
	return encoded(t, codec.Charmap(func(out []byte, r rune) ([]byte, bool, error) {
		switch v, err := mapped(t, mapping, r); {
		case v.IsNone():
			return out, false, err
		case v.Kind() == object.KindBytes:
			return append(out, v.Bytes().String()...), true, nil
		case !v.IsInt():
			return nil, false, object.TypeError.Errorf("character mapping must return integer, bytes or None, not %s", v.TypeName())
		default:
			if b, ok := v.Int64(); ok && uint64(b) <= 0xFF {
				return append(out, byte(b)), true, nil
			}
			return nil, false, object.TypeError.Errorf("character mapping must be in range(256)")
		}
	}).Encode, s, errors)
}

func decodeByMap(t *object.Thread, data []byte, errors *object.Str, mapping object.Value) (object.Value, error) {
	if mapping.IsNone() {
		return decoded(t, codec.DecodeLatin1(string(data)), len(data), nil)
	}
	charmap := codec.Charmap(func(out []byte, b rune) ([]byte, bool, error) {
		switch v, err := mapped(t, mapping, b); {
		case v.IsNone():
			return out, false, err
		case v.Kind() == object.KindStr:
			return append(out, v.Str().String()...), v.Str().String() != string(rune(undefined)), nil
		case !v.IsInt():
			return nil, false, object.TypeError.Errorf("character mapping must return integer, None or str")
		default:
			if r, ok := v.Int64(); ok && uint64(r) <= wtf8.MaxRune {
				return wtf8.Append(out, rune(r)), r != undefined, nil
			}
			return nil, false, object.TypeError.Errorf("character mapping must be in range(0x110000)")
		}
	})
	if mapping.Exact() == object.KindStr {
		table := wtf8.Runes(mapping.Str().String())
		charmap = func(out []byte, b rune) ([]byte, bool, error) {
			if int(b) >= len(table) {
				return out, false, nil
			}
			return wtf8.Append(out, table[b]), table[b] != undefined, nil
		}
	}
	text, err := charmap.Decode(string(data), handler(t, errors))
	return decoded(t, text, len(data), err)
}

package binary

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/types/stringlike"
	"github.com/krait/krait/internal/wtf8"
)

// Hex returns data in hexadecimal. Unless sep is Nil it comes between groups of
// so many bytes, counted from the right, or from the left if group is negative.
func Hex(t *object.Thread, data []byte, sep object.Value, group int) ([]byte, error) {
	var separator byte
	if sep.IsNil() {
		group = 0
	} else if n, err := t.Len(sep); err != nil {
		return nil, err
	} else if n != 1 {
		return nil, object.ValueError.Errorf("sep must be length 1.")
	} else if k := sep.Kind(); k != object.KindStr && k != object.KindBytes || stringlike.Length(sep) == 0 {
		return nil, object.TypeError.Errorf("sep must be str or bytes.")
	} else if separator = stringlike.Content(sep)[0]; k == object.KindStr && separator >= 0x80 {
		return nil, object.ValueError.Errorf("sep must be ASCII.")
	}
	if group != int(int32(group)) {
		return nil, object.OverflowError.Errorf("Python int too large to convert to C int")
	}
	if err := t.CheckSize(len(data), 2); err != nil {
		return nil, err
	}
	out := make([]byte, 0, 2*len(data))
	for i, b := range data {
		if i > 0 && (group > 0 && (len(data)-i)%group == 0 || group < 0 && i%group == 0) {
			out = append(out, separator)
		}
		out = append(out, strs.HexDigits[b>>4], strs.HexDigits[b&15])
	}
	return out, nil
}

func hexStr(t *object.Thread, data []byte, sep object.Value, group int) (object.Value, error) {
	if !sep.IsNil() && sep.Kind() == object.KindBytes && stringlike.Length(sep) == 1 && !wtf8.IsASCII(sep.Bytes().String()) {
		return object.Nil, object.ValueError.Errorf("sep must be ASCII.")
	}
	out, err := Hex(t, data, sep, group)
	if err != nil {
		return object.Nil, err
	}
	return object.NewStrLen(object.View(out), len(out)).Value(), nil
}

func hex(t *object.Thread, self, sep object.Value, group int) (object.Value, error) {
	return hexStr(t, object.ReadOnly(stringlike.Content(self)), sep, group)
}

func fromHex(t *object.Thread, cls *object.Type, s string) (object.Value, error) {
	out, bad := make([]byte, 0, len(s)/2), wtf8.ASCIIPrefix(s)
	if bad == len(s) {
		bad = -1
	}
	for i := 0; i < len(s) && bad < 0; i++ {
		switch high := strs.HexValue(s[i]); {
		case high < 0:
			if strs.Bytes.TrimSpace(s[i:i+1], strs.Left) != "" {
				bad = i
			}
		case i+1 == len(s) || strs.HexValue(s[i+1]) < 0:
			bad = i + 1
		default:
			i++
			out = append(out, byte(high<<4|strs.HexValue(s[i])))
		}
	}
	if bad >= 0 {
		return object.Nil, object.ValueError.Errorf("non-hexadecimal number found in fromhex() arg at position %d", bad)
	}
	result := object.NewBytes(out)
	if cls.IsSubtype(object.ByteArrayType) {
		result = object.NewByteArray(out).Value()
	}
	if cls != result.Type() {
		return t.Call(cls.Value(), result)
	}
	return result, nil
}

func identityTable() []byte {
	table := make([]byte, 256)
	for i := range table {
		table[i] = byte(i)
	}
	return table
}

func makeTranslation(_ *object.Thread, from, to []byte) (object.Value, error) {
	if len(from) != len(to) {
		return object.Nil, object.ValueError.Errorf("maketrans arguments must have same length")
	}
	table := identityTable()
	for i, b := range from {
		table[b] = to[i]
	}
	return object.NewBytes(table), nil
}

func translate(t *object.Thread, self, tableValue, deletions object.Value) (object.Value, error) {
	var table []byte
	var err error
	if tableValue.IsNone() {
		table = identityTable()
	} else if table, err = t.BytesOf(tableValue); err != nil {
		return object.Nil, err
	} else if len(table) != 256 {
		return object.Nil, object.ValueError.Errorf("translation table must be 256 characters long")
	}
	unwanted, err := t.BytesOf(deletions)
	if err != nil {
		return object.Nil, err
	}
	var deleted [256]bool
	for _, b := range unwanted {
		deleted[b] = true
	}
	out := make([]byte, 0, stringlike.Length(self))
	for _, b := range object.ReadOnly(stringlike.Content(self)) {
		if !deleted[b] {
			out = append(out, table[b])
		}
	}
	return adopt(self, out), nil
}

func hexDoc(class string) string {
	return "Return two hexadecimal digits for each byte, with sep between groups of bytes_per_sep.\n\n>>> " + class + "(b'krait').hex(':', 2)\n'6b:7261:6974'"
}

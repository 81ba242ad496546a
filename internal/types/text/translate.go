package text

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

func makeTranslation(t *object.Thread, x object.Value, to, deleted *object.Str) (object.Value, error) {
	if to == nil {
		return translationFromDict(t, x)
	}
	from := x.Str()
	if from == nil {
		return object.Nil, object.TypeError.Errorf("first maketrans argument must be a string if there is a second argument")
	}
	if from.Len() != to.Len() {
		return object.Nil, object.ValueError.Errorf("the first two maketrans arguments must have equal length")
	}
	table := object.NewDict()
	for i := range from.Len() {
		if err := table.Set(t, object.Int(from.At(i)), object.Int(to.At(i))); err != nil {
			return object.Nil, err
		}
	}
	for i := 0; deleted != nil && i < deleted.Len(); i++ {
		if err := table.Set(t, object.Int(deleted.At(i)), object.None); err != nil {
			return object.Nil, err
		}
	}
	return table.Value(), nil
}

func translationFromDict(t *object.Thread, x object.Value) (object.Value, error) {
	if x.Exact() != object.KindDict {
		return object.Nil, object.TypeError.Errorf("if you give only one argument to maketrans it must be a dict")
	}
	table := object.NewDict()
	for key, value := range x.Dict().All() {
		switch s := key.Str(); {
		case s != nil && s.Len() == 1:
			key = object.Int(s.At(0))
		case s != nil:
			return object.Nil, object.ValueError.Errorf("string keys in translate table must be of length 1")
		case !key.IsInt():
			return object.Nil, object.TypeError.Errorf("keys in translate table must be strings or integers")
		}
		if err := table.Set(t, key, value); err != nil {
			return object.Nil, err
		}
	}
	return table.Value(), nil
}

func translate(t *object.Thread, s string, table object.Value) (object.Value, error) {
	var room [128]byte
	// An ASCII character that became one byte is not looked up again. This holds that byte plus one.
	var known [0x80]byte
	out := room[:0]
	for _, r := range wtf8.All(s) {
		if r < 0x80 && known[r] != 0 {
			out = append(out, known[r]-1)
			continue
		}
		start := len(out)
		switch v, err := t.OptionalItem(table, object.Int(r)); {
		case err != nil && !object.Matches(err, object.LookupError):
			return object.Nil, err
		case err != nil || v.IsNil():
			out = wtf8.Append(out, r)
		case v.Kind() == object.KindStr:
			if err := t.CheckSize(len(out)+len(v.Str().String()), 1); err != nil {
				return object.Nil, err
			}
			out = append(out, v.Str().String()...)
		case v.IsInt():
			code, ok := v.Int64()
			if !ok || uint64(code) > wtf8.MaxRune {
				return object.Nil, object.ValueError.Errorf("character mapping must be in range(0x110000)")
			}
			out = wtf8.Append(out, rune(code))
		case !v.IsNone():
			return object.Nil, object.TypeError.Errorf("character mapping must return integer, None or str")
		}
		if r < 0x80 && len(out) == start+1 {
			known[r] = out[start] + 1
		}
	}
	return object.StrFromBytes(out).Value(), nil
}

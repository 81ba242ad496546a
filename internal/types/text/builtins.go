package text

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/format"
	"github.com/krait/krait/internal/types/stringlike"
	"github.com/krait/krait/internal/wtf8"
)

// Builtins returns the built-in functions about characters and formatting.
func Builtins() []*object.Spec {
	return []*object.Spec{
		object.Fn1("chr(i, /)", chr).WithDoc("Return the string of the one character whose code point is i."),
		object.Fn1("ord(c, /)", ord).WithDoc("Return the code point of a one-character string."),
		object.Fn1("ascii(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return valueOf(format.Convert(t, v, 'a'))
		}).WithDoc("Return repr(obj) with escapes for the characters that are not ASCII."),
		object.Fn2("format(value, format_spec='', /)", func(t *object.Thread, v object.Value, spec *object.Str) (object.Value, error) {
			return valueOf(t.Format(v, spec))
		}).WithDoc("Return type(value).__format__(value, format_spec)."),
	}
}

func chr(t *object.Thread, v object.Value) (object.Value, error) {
	i, err := t.AsIndex(v, nil)
	if err != nil {
		return object.Nil, err
	}
	if uint(i) > wtf8.MaxRune {
		return object.Nil, object.ValueError.Errorf("chr() arg not in range(0x110000)")
	}
	return object.Char(rune(i)).Value(), nil
}

func ord(_ *object.Thread, v object.Value) (object.Value, error) {
	switch k := v.Kind(); {
	case k != object.KindStr && k != object.KindBytes && k != object.KindByteArray:
		return object.Nil, object.TypeError.Errorf("ord() expected string of length 1, but %s found", v.TypeName())
	case stringlike.Length(v) != 1:
		return object.Nil, object.TypeError.Errorf("ord() expected a character, but string of length %d found", stringlike.Length(v))
	case k == object.KindStr:
		return object.Int(v.Str().At(0)), nil
	}
	return object.Int(stringlike.Content(v)[0]), nil
}

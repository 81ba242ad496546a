// Package text is the type str, and the built-in functions about characters and formatting.
// It is part of the engine's insides and is not offered as an API.
package text

import (
	"strconv"
	"strings"

	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/types/format"
	"github.com/krait/krait/internal/types/stringlike"
	"github.com/krait/krait/internal/ucd"
)

func init() {
	typ := object.StrType
	typ.Doc = "str(object='') -> str\nstr(bytes_or_buffer[, encoding[, errors]]) -> str\n\n" +
		"Create a new string object from the given object, decoding it if an encoding or errors is given."
	general := object.Fn4("str($type, /, object=?, encoding=?, errors=?)", newStr).Call
	typ.New = func(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if len(args) == 1 && kw == nil && cls == object.StrType.Value() {
			return valueOf(t.Str(args[0]))
		}
		if given := len(args) - kw.Len(); given > 3 {
			return object.Nil, object.TypeError.Errorf("str expected at most 3 arguments, got %d", given)
		}
		return general(t, cls, args, kw)
	}
	typ.Repr, typ.Compare, typ.Concat, typ.GetItem, typ.Contains, typ.Iter = repr, compare, concat, getItem, contains, iterate
	typ.Direct = object.Direct{
		func(t *object.Thread, i int) *object.Str {
			var room [20]byte
			digits := strconv.AppendInt(room[:0], int64(i), 10)
			return t.Strs.Copy(object.View(digits), len(digits))
		},
		func(t *object.Thread, x float64) *object.Str {
			var room [32]byte
			digits := numfmt.AppendFloatRepr(room[:0], x)
			return t.Strs.Copy(object.View(digits), len(digits))
		},
	}
	typ.Len, typ.Repeat = stringlike.Len, stringlike.Repeat
	typ.Str = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return self.Str().Exact().Value(), nil
	}
	typ.Hash = func(_ *object.Thread, self object.Value) (int64, error) { return self.Str().Hash(), nil }
	typ.SetBinary(object.Mod, percent)
	typ.Define(stringlike.Define)
	typ.Define(define)
	stringlike.DefineIterator(object.StrIterType)
	stringlike.DefineIterator(object.ASCIIIterType)
}

func define(d *object.Definition) {
	d.Methods(
		object.Fn3("encode($self, /, encoding='utf-8', errors='strict')", encode).WithDirect(func(_ *object.Thread, s *object.Str) object.Value {
			if !s.IsASCII() {
				return object.Nil
			}
			return object.BytesFromString(s.String())
		}),
		object.Raw("format($self, /, *args, **kwargs)", format.Method),
		object.Fn2("format_map($self, mapping, /)", format.Map),
		object.Fn2("__format__($self, format_spec, /)", format.Str),
		object.Fn3("maketrans(x, y=?, z=?, /)", makeTranslation),
		object.Fn2("translate($self, table, /)", translate),
		stringlike.Recaser("casefold", strs.Fold),
		stringlike.ClassTest("isdecimal", ucd.Decimal),
		stringlike.ClassTest("isnumeric", ucd.Numeric),
		stringlike.Test("isprintable", func(a strs.Alphabet, s string) bool { return a.All(s, ucd.Printable) }),
		stringlike.Test("isidentifier", func(_ strs.Alphabet, s string) bool { return strs.IsIdentifier(s) }),
		object.Fn1("__getnewargs__($self, /)", func(_ *object.Thread, s string) (object.Value, error) {
			return object.TupleOf(object.String(s)), nil
		}),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, s string) (object.Value, error) {
			return object.Int(int(object.StrType.Layout.Size()) + len(s)), nil
		}),
	)
}

func valueOf(s *object.Str, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func newStr(t *object.Thread, cls *object.Type, v object.Value, codec, errors *object.Str) (object.Value, error) {
	s, err := object.EmptyStr, error(nil)
	switch {
	case v.IsNil():
	case codec == nil && errors == nil:
		s, err = t.Str(v)
	case v.Kind() == object.KindStr:
		err = object.TypeError.Errorf("decoding str is not supported")
	case v.Type().Buffer == nil:
		err = object.TypeError.Errorf("decoding to str: need a bytes-like object, %s found", v.TypeName())
	default:
		s, err = encoding.Decode(t, v, encoding.NameOr(codec, "utf-8"), encoding.NameOr(errors, "strict"))
	}
	if err == nil && cls != object.StrType {
		s = object.NewStrOf(cls, s)
	}
	return valueOf(s, err)
}

func encode(t *object.Thread, s *object.Str, codec, errors string) (object.Value, error) {
	encoded, err := encoding.Encode(t, s, codec, errors)
	if err == nil {
		err = t.CheckSize(stringlike.Length(encoded), 1)
	}
	return encoded, err
}

func repr(t *object.Thread, self object.Value) (object.Value, error) {
	var room [128]byte
	return t.Strs.FromBytes(strs.AppendRepr(room[:0], self.Str().String())).Value(), nil
}

func compare(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Kind() != object.KindStr {
		return object.NotImplemented, nil
	}
	a, b := self.Str().String(), other.Str().String()
	if op == object.Eq || op == object.Ne {
		return object.Bool(a == b == (op == object.Eq)), nil
	}
	return object.Bool(op.Holds(strings.Compare(a, b))), nil
}

func concat(t *object.Thread, self, other object.Value) (object.Value, error) {
	tail := other.Str()
	if tail == nil {
		return object.Nil, object.TypeError.Errorf(`can only concatenate str (not "%s") to str`, other.TypeName())
	}
	if err := t.CheckSize(len(self.Str().String())+len(tail.String()), 1); err != nil {
		return object.Nil, err
	}
	return t.Strs.Concat(self.Str(), tail).Value(), nil
}

func percent(t *object.Thread, left, right object.Value) (object.Value, error) {
	if template := left.Str(); template != nil {
		return format.Percent(t, template, right)
	}
	return object.NotImplemented, nil
}

func getItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	if slice := key.Slice(); slice != nil {
		return stringlike.Slice(t, self, slice)
	}
	if key.Type().Index == nil {
		return object.Nil, object.TypeError.Errorf("string indices must be integers, not '%s'", key.TypeName())
	}
	i, err := t.AsIndex(key, object.IndexError)
	if err != nil {
		return object.Nil, err
	}
	s := self.Str()
	if i < 0 {
		i += s.Len()
	}
	if uint(i) >= uint(s.Len()) {
		return object.Nil, object.IndexError.Exception("string index out of range")
	}
	return object.Char(s.At(i)).Value(), nil
}

func contains(_ *object.Thread, self, item object.Value) (bool, error) {
	sub := item.Str()
	if sub == nil {
		return false, object.TypeError.Errorf("'in <string>' requires string as left operand, not %s", item.TypeName())
	}
	return strings.Contains(self.Str().String(), sub.String()), nil
}

func iterate(_ *object.Thread, self object.Value) (object.Value, error) {
	typ := object.StrIterType
	if self.Str().IsASCII() {
		typ = object.ASCIIIterType
	}
	return object.NewSeqIter(typ, self, 0).Value(), nil
}

package json

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// The bytes that have short escapes, and the letters of those.
const (
	escapedBytes  = "\"\\\b\f\n\r\t"
	escapeLetters = `"\bfnrt`
)

var (
	encodeASCII = quoter("encode_basestring_ascii(string, /)", true)
	encodeText  = quoter("encode_basestring(string, /)", false)
)

func quoter(signature string, asciiOnly bool) *object.Spec {
	return object.Fn1(signature, func(_ *object.Thread, v object.Value) (object.Value, error) {
		s, err := needStr(v)
		if err != nil {
			return object.Nil, err
		}
		var room [128]byte
		return object.StrFromBytes(appendQuoted(room[:0], s.String(), asciiOnly)).Value(), nil
	})
}

func appendQuoted(out []byte, s string, asciiOnly bool) []byte {
	limit := byte(0xff)
	if asciiOnly {
		limit = '~'
	}
	out = append(out, '"')
	for {
		i := 0
		for i < len(s) && s[i] >= ' ' && s[i] <= limit && s[i] != '"' && s[i] != '\\' {
			i++
		}
		if out = append(out, s[:i]...); i == len(s) {
			return append(out, '"')
		}
		r, size := wtf8.Decode(s[i:])
		if short := strings.IndexByte(escapedBytes, s[i]); short >= 0 {
			out = append(out, '\\', escapeLetters[short])
		} else if r > 0xffff {
			high, low := utf16.EncodeRune(r)
			out = appendUnit(appendUnit(out, high), low)
		} else {
			out = appendUnit(out, r)
		}
		s = s[i+size:]
	}
}

func appendUnit(out []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	return append(out, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

type encoder struct {
	object.Header
	markers, fallback, quote, indent object.Value
	keySeparator, itemSeparator      *object.Str
	sortKeys, skipKeys, allowNaN     bool
}

var encoderType = object.NewType[encoder]("_json.Encoder", object.ObjectType, 0)

func init() {
	encoderType.New = object.FnN("make_encoder($type, markers, default, encoder, indent, key_separator, item_separator, sort_keys, skipkeys, allow_nan)", newEncoder).Call
	encoderType.Call = object.Fn3("_iterencode($self, obj, _current_indent_level)", encode).Call
	encoderType.Define(func(d *object.Definition) {
		object.Field(d, "markers", func(e *encoder) object.Value { return e.markers })
		object.Field(d, "default", func(e *encoder) object.Value { return e.fallback })
		object.Field(d, "encoder", func(e *encoder) object.Value { return e.quote })
		object.Field(d, "indent", func(e *encoder) object.Value { return e.indent })
		object.Field(d, "key_separator", func(e *encoder) object.Value { return e.keySeparator.Value() })
		object.Field(d, "item_separator", func(e *encoder) object.Value { return e.itemSeparator.Value() })
		object.Field(d, "sort_keys", func(e *encoder) object.Value { return object.Bool(e.sortKeys) })
		object.Field(d, "skipkeys", func(e *encoder) object.Value { return object.Bool(e.skipKeys) })
	})
}

func newEncoder(t *object.Thread, class object.Value, params []object.Value) (_ object.Value, err error) {
	e := object.New[encoder](class.AsType())
	e.markers, e.fallback, e.quote, e.indent = params[0], params[1], params[2], params[3]
	e.keySeparator, e.itemSeparator = params[4].Str(), params[5].Str()
	for i := 4; i <= 5; i++ {
		if params[i].Str() == nil {
			return object.Nil, object.TypeError.Errorf("make_encoder() argument %d must be str, not %s", i+1, params[i].TypeName())
		}
	}
	for i, flag := range [...]*bool{&e.sortKeys, &e.skipKeys, &e.allowNaN} {
		if *flag, err = t.Truth(params[6+i]); err != nil {
			return object.Nil, err
		}
	}
	if !e.markers.IsNone() && e.markers.Dict() == nil {
		return object.Nil, object.TypeError.Errorf("make_encoder() argument 1 must be dict or None, not %s", e.markers.TypeName())
	}
	return e.Value(), nil
}

// writer is one call of an encoder.
type writer struct {
	*encoder
	t       *object.Thread
	out     []byte
	builtin *object.Spec // what quote calls, if it is a built-in function
	level   int
	open    []object.Value // the objects being written
}

func encode(t *object.Thread, e *encoder, v object.Value, level int) (object.Value, error) {
	if !e.indent.IsNone() && e.indent.Str() == nil {
		return object.Nil, object.TypeError.Errorf("indent must be a str or None, not %s", e.indent.TypeName())
	}
	w := writer{encoder: e, t: t, level: level, out: make([]byte, 0, 256)}
	if f := object.Cast[object.Builtin](e.quote, object.BuiltinType); f != nil {
		w.builtin = f.Spec
	}
	if err := w.value(v); err != nil {
		return object.Nil, err
	}
	return object.TupleOf(object.StrFromBytes(w.out).Value()), nil
}

func (w *writer) value(v object.Value) error {
	if s := v.Str(); s != nil {
		return w.string(s)
	} else if isScalar, err := w.scalar(v); isScalar {
		return err
	}
	if !w.markers.IsNone() && slices.Contains(w.open, v) {
		return object.ValueError.Exception("Circular reference detected")
	} else if err := w.t.Poll(); err != nil {
		return err
	} else if err := w.t.CheckSize(len(w.out), 4); err != nil {
		return err
	} else if err := w.t.Enter(" while encoding a JSON object"); err != nil {
		return err
	}
	w.open = append(w.open, v)
	var err error
	switch v.Kind() {
	case object.KindList, object.KindTuple:
		err = w.array(v)
	case object.KindDict:
		err = w.object(v)
	default:
		if v, err = w.t.Call(w.fallback, v); err == nil {
			err = w.value(v)
		}
	}
	w.open = w.open[:len(w.open)-1]
	w.t.Leave()
	return err
}

func (w *writer) string(s *object.Str) error {
	if w.builtin == encodeASCII || w.builtin == encodeText {
		w.out = appendQuoted(w.out, s.String(), w.builtin == encodeASCII)
		return nil
	}
	quoted, err := w.t.Call(w.quote, s.Value())
	if err != nil {
		return err
	} else if quoted.Str() == nil {
		return object.TypeError.Errorf("encoder() must return a string, not %s", quoted.TypeName())
	}
	w.write(quoted.Str().String())
	return nil
}

func (w *writer) write(s string) { w.out = append(w.out, s...) }

// scalar writes v if it is None, a bool or a number.
func (w *writer) scalar(v object.Value) (bool, error) {
	switch {
	case v.IsNone():
		w.write("null")
	case v.IsBool():
		w.out = strconv.AppendBool(w.out, v == object.True)
	case v.IsInt():
		if n, ok := v.Int64(); ok {
			w.out = strconv.AppendInt(w.out, n, 10)
		} else if s, err := w.t.Repr(v.ExactInt()); err != nil {
			return true, err
		} else {
			w.write(s.String())
		}
	case v.Kind() == object.KindFloat:
		return true, w.float(v)
	default:
		return false, nil
	}
	return true, nil
}

func (w *writer) float(v object.Value) error {
	switch f, _ := v.Float64(); {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		w.out = numfmt.AppendFloatRepr(w.out, f)
	case !w.allowNaN:
		return object.ValueError.Errorf("Out of range float values are not JSON compliant: %s", w.t.Show(v))
	case f > 0:
		w.write("Infinity")
	case f < 0:
		w.write("-Infinity")
	default:
		w.write("NaN")
	}
	return nil
}

// newLine changes the level of indentation and, if there is any, starts a line.
func (w *writer) newLine(change int) {
	if w.level += change; !w.indent.IsNone() {
		w.write("\n")
		for range w.level {
			w.write(w.indent.Str().String())
		}
	}
}

// beginItem writes what comes before item number i.
func (w *writer) beginItem(i int) {
	if len(w.out) > cap(w.out)/8*7 {
		w.out = slices.Grow(w.out, 2*len(w.out)) // Left to itself, append copies large outputs many times.
	}
	if i == 0 {
		w.newLine(1)
	} else {
		w.write(w.itemSeparator.String())
		w.newLine(0)
	}
}

func (w *writer) end(items int, closer string) {
	if items > 0 {
		w.newLine(-1)
	}
	w.write(closer)
}

func (w *writer) array(v object.Value) error {
	list := v.List()
	if v.Exact() != object.KindList {
		list = object.NewList()
		if err := w.t.Extend(list, v); err != nil {
			return err
		}
	}
	w.write("[")
	i := 0
	for ; i < list.Len(); i++ {
		w.beginItem(i)
		if err := w.value(list.At(i)); err != nil {
			return err
		}
	}
	w.end(i, "]")
	return nil
}

func (w *writer) object(v object.Value) error {
	w.write("{")
	count := 0
	if v.Exact() == object.KindDict && !w.sortKeys {
		for key, value := range v.Dict().All() {
			if err := w.member(key, value, &count); err != nil {
				return err
			}
		}
	} else if v.Dict().Len() > 0 {
		entries, err := w.entries(v)
		for i := 0; i < len(entries) && err == nil; i++ {
			err = w.member(entries[i].Key, entries[i].Value, &count)
		}
		if err != nil {
			return err
		}
	}
	w.end(count, "}")
	return nil
}

// entries returns the items of a dict, in the order in which they are written.
func (w *writer) entries(v object.Value) ([]object.Entry, error) {
	entries := make([]object.Entry, 0, v.Dict().Len())
	if v.Exact() == object.KindDict {
		for key, value := range v.Dict().All() {
			if key.Exact() == object.KindStr {
				entries = append(entries, object.Entry{Key: key, Value: value})
			}
		}
		if len(entries) == v.Dict().Len() {
			slices.SortFunc(entries, func(a, b object.Entry) int { return strings.Compare(a.Key.Str().String(), b.Key.Str().String()) })
			return entries, nil
		}
	}
	list := object.NewList()
	items, err := w.t.CallMethod(v, w.t.Intern("items"))
	if err == nil {
		err = w.t.Extend(list, items)
	}
	if err == nil && w.sortKeys {
		_, err = w.t.CallMethod(list.Value(), w.t.Intern("sort"))
	}
	entries = entries[:0]
	for i := 0; i < list.Len() && err == nil; i++ {
		if pair := list.At(i).Tuple().Items(); len(pair) == 2 {
			entries = append(entries, object.Entry{Key: pair[0], Value: pair[1]})
		} else {
			err = object.ValueError.Exception("items must return 2-tuples")
		}
	}
	return entries, err
}

func (w *writer) member(key, value object.Value, count *int) error {
	name := key.Str()
	if name == nil {
		start := len(w.out)
		switch isScalar, err := w.scalar(key); {
		case err != nil:
			return err
		case isScalar:
			name, w.out = object.StrFromBytes(w.out[start:]), w.out[:start]
		case w.skipKeys:
			return nil
		default:
			return object.TypeError.Errorf("keys must be str, int, float, bool or None, not %s", key.Type().Name)
		}
	}
	w.beginItem(*count)
	*count++
	if err := w.string(name); err != nil {
		return err
	}
	w.write(w.keySeparator.String())
	return w.value(value)
}

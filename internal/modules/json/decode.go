package json

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

type scanner struct {
	object.Header
	strict                              bool
	objectHook, pairsHook               object.Value
	parseFloat, parseInt, parseConstant object.Value
	keys                                *recentKeys
}

// recentKeys lets objects share their keys and the hashes of those, with each other and with the
// program's constants.
type recentKeys [256]*object.Str

const maxRecentKey = 256 // bytes

var scannerType = object.NewType[scanner]("_json.Scanner", object.ObjectType, 0)

func init() {
	scannerType.New = object.Fn2("make_scanner($type, context)", newScanner).Call
	scannerType.Call = object.Fn3("scan_once($self, string, idx)", scanOnce).Call
	scannerType.Define(func(d *object.Definition) {
		object.Field(d, "strict", func(s *scanner) object.Value { return object.Bool(s.strict) })
		for i, name := range hookNames {
			object.Field(d, name.String(), func(s *scanner) object.Value { return *s.hooks()[i] })
		}
	})
}

var (
	nameStrict = object.Name("strict")
	hookNames  = [...]*object.Str{
		object.Name("object_hook"), object.Name("object_pairs_hook"), object.Name("parse_float"), object.Name("parse_int"), object.Name("parse_constant"),
	}
)

func (s *scanner) hooks() [len(hookNames)]*object.Value {
	return [...]*object.Value{&s.objectHook, &s.pairsHook, &s.parseFloat, &s.parseInt, &s.parseConstant}
}

func newScanner(t *object.Thread, class *object.Type, context object.Value) (object.Value, error) {
	s := object.New[scanner](class)
	s.keys = object.State[recentKeys](t)
	strict, err := t.GetAttr(context, nameStrict)
	if err == nil {
		s.strict, err = t.Truth(strict)
	}
	for i, hook := range s.hooks() {
		if err == nil {
			*hook, err = t.GetAttr(context, hookNames[i])
		}
	}
	return object.Result(s, err)
}

// decoder is one call of a scanner. Its positions are byte offsets.
type decoder struct {
	*scanner
	t       *object.Thread
	doc     *object.Str
	src     string
	pos     int
	strict  bool
	stack   []object.Value // the items of the open arrays and objects
	scratch []byte
}

func scanOnce(t *object.Thread, s *scanner, text object.Value, start int) (object.Value, error) {
	doc, err := needStr(text)
	if err != nil {
		return object.Nil, err
	} else if start < 0 {
		return object.Nil, object.ValueError.Exception("idx cannot be negative")
	} else if start >= doc.Len() {
		return object.Nil, object.NewStopIteration(object.Int(start))
	}
	d := decoder{scanner: s, t: t, doc: doc, src: doc.String(), pos: doc.Offset(start), strict: s.strict}
	d.stack = make([]object.Value, 0, 24)
	return d.withEnd(start, d.value)
}

func scanString(t *object.Thread, text object.Value, start int, strict bool) (object.Value, error) {
	doc, err := needStr(text)
	if err != nil {
		return object.Nil, err
	} else if start < 0 || start > doc.Len() {
		return object.Nil, object.ValueError.Exception("end is out of bounds")
	}
	d := decoder{t: t, doc: doc, src: doc.String(), pos: doc.Offset(start), strict: strict}
	return d.withEnd(start, d.string)
}

// withEnd returns what read gives and the index at which it stopped; start is the index it starts at.
func (d *decoder) withEnd(start int, read func() (object.Value, error)) (object.Value, error) {
	from := d.pos
	v, err := read()
	if err != nil {
		return object.Nil, err
	}
	end := d.pos
	if !d.doc.IsASCII() {
		end = start + wtf8.Count(d.src[from:d.pos])
	}
	return object.TupleOf(v, object.Int(end)), nil
}

func (d *decoder) index(pos int) object.Value {
	if pos < 0 {
		return object.Int(pos)
	}
	return object.Int(wtf8.Count(d.src[:pos]))
}

func (d *decoder) fail(message string, pos int) error {
	class, err := d.t.ImportFrom("json.decoder", "JSONDecodeError")
	if err != nil {
		return err
	} else if class.AsType() == nil {
		return object.TypeError.Exception("JSONDecodeError must be a class")
	}
	return d.t.Raise(class.AsType(), object.String(message), d.doc.Value(), d.index(pos))
}

// peek skips white space and returns the next byte, or 0.
func (d *decoder) peek() byte {
	for ; d.pos < len(d.src); d.pos++ {
		if c := d.src[d.pos]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (d *decoder) accept(word string) bool {
	if !strings.HasPrefix(d.src[d.pos:], word) {
		return false
	}
	d.pos += len(word)
	return true
}

func (d *decoder) value() (object.Value, error) {
	start := d.pos
	if start < len(d.src) {
		switch c := d.src[start]; {
		case c == '"':
			d.pos++
			return d.string()
		case c == '{':
			return d.nested(" while decoding a JSON object from a unicode string", (*decoder).object)
		case c == '[':
			return d.nested(" while decoding a JSON array from a unicode string", (*decoder).array)
		case c-'0' < 10, c == '-' && d.isDigit(start+1):
			return d.number()
		case d.accept("null"):
			return object.None, nil
		case d.accept("true"):
			return object.True, nil
		case d.accept("false"):
			return object.False, nil
		case d.accept("NaN"), d.accept("Infinity"), d.accept("-Infinity"):
			return d.t.Call(d.parseConstant, object.String(d.src[start:d.pos]))
		}
	}
	return object.Nil, object.NewStopIteration(d.index(start))
}

func (d *decoder) nested(where string, read func(*decoder) (object.Value, error)) (object.Value, error) {
	if err := d.t.Enter(where); err != nil {
		return object.Nil, err
	}
	d.pos++
	base := len(d.stack)
	v, err := read(d)
	d.stack = d.stack[:base]
	d.t.Leave()
	if err == nil {
		err = d.t.Poll()
	}
	return v, err
}

// more passes the comma before another item, or the closer.
func (d *decoder) more(closer byte, what string) (bool, error) {
	c, comma := d.peek(), d.pos
	if c != closer && c != ',' {
		return false, d.fail("Expecting ',' delimiter", d.pos)
	}
	if d.pos++; c == ',' && d.peek() == closer {
		return false, d.fail("Illegal trailing comma before end of "+what, comma)
	}
	return c == ',', nil
}

// isEmpty passes the closer of an empty array or object.
func (d *decoder) isEmpty(closer byte) bool {
	if d.peek() != closer {
		return false
	}
	d.pos++
	return true
}

func (d *decoder) array() (object.Value, error) {
	base := len(d.stack)
	for more := !d.isEmpty(']'); more; {
		v, err := d.value()
		if err == nil {
			d.stack = append(d.stack, v)
			more, err = d.more(']', "array")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.NewList(d.stack[base:]...).Value(), nil
}

func (d *decoder) object() (object.Value, error) {
	base := len(d.stack)
	for more := !d.isEmpty('}'); more; {
		key, err := d.key()
		if err != nil {
			return object.Nil, err
		}
		v, err := d.value()
		if err == nil {
			d.stack = append(d.stack, key.Value(), v)
			more, err = d.more('}', "object")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	items := d.stack[base:]
	if !d.pairsHook.IsNone() {
		pairs := make([]object.Value, len(items)/2)
		for i := range pairs {
			pairs[i] = object.TupleOf(items[2*i], items[2*i+1])
		}
		return d.t.Call(d.pairsHook, object.ListOf(pairs).Value())
	}
	dict := object.NewDictSized(len(items) / 2)
	for i := 0; i < len(items); i += 2 {
		dict.SetStr(object.As[object.Str](items[i]), items[i+1])
	}
	if !d.objectHook.IsNone() {
		return d.t.Call(d.objectHook, dict.Value())
	}
	return dict.Value(), nil
}

// key reads a key and its colon.
func (d *decoder) key() (*object.Str, error) {
	if d.peek() != '"' {
		return nil, d.fail("Expecting property name enclosed in double quotes", d.pos)
	}
	d.pos++
	text, err := d.text()
	if err != nil {
		return nil, err
	} else if d.peek() != ':' {
		return nil, d.fail("Expecting ':' delimiter", d.pos)
	}
	d.pos++
	d.peek()
	var hash uint8
	for _, c := range text {
		hash = hash*31 + c
	}
	if key := d.keys[hash]; key != nil && key.String() == string(text) {
		return key, nil
	}
	key := d.t.Interned(object.View(text))
	if key == nil {
		key = d.t.Strs.FromBytes(text)
	}
	if len(text) <= maxRecentKey {
		d.keys[hash] = key
	}
	return key, nil
}

func (d *decoder) string() (object.Value, error) {
	text, err := d.text()
	if err != nil {
		return object.Nil, err
	}
	return d.t.Strs.FromBytes(text).Value(), nil
}

// text reads a string from after its opening quote. The result is valid until the next call.
func (d *decoder) text() ([]byte, error) {
	src, quote := d.src, d.pos-1
	out := d.scratch[:0]
	for {
		i := d.pos
		for i < len(src) && src[i] != '"' && src[i] != '\\' && (src[i] >= ' ' || !d.strict) {
			i++
		}
		plain := src[d.pos:i]
		switch d.pos = i + 1; {
		case i == len(src), src[i] == '\\' && d.pos == len(src):
			return nil, d.fail("Unterminated string starting at", quote)
		case src[i] < ' ':
			return nil, d.fail("Invalid control character at", i)
		case src[i] == '"' && len(out) == 0:
			return object.ReadOnly(plain), nil
		case src[i] == '"':
			d.scratch = append(out, plain...)
			return d.scratch, nil
		}
		r, err := d.escape()
		if err != nil {
			return nil, err
		}
		out = wtf8.Append(append(out, plain...), r)
	}
}

// escape reads an escape sequence from after its backslash.
func (d *decoder) escape() (rune, error) {
	if i := strings.IndexByte(escapeLetters+"/", d.src[d.pos]); i >= 0 {
		d.pos++
		return rune((escapedBytes + "/")[i]), nil
	} else if d.src[d.pos] != 'u' {
		return 0, d.fail(`Invalid \escape`, d.pos-1)
	}
	r, err := d.codeUnit()
	if end := d.pos; err == nil && r&^0x3ff == 0xd800 && end+6 < len(d.src) && d.src[end:end+2] == `\u` {
		d.pos++
		low, err := d.codeUnit()
		if err != nil || low&^0x3ff == 0xdc00 {
			return utf16.DecodeRune(r, low), err
		}
		d.pos = end
	}
	return r, err
}

func (d *decoder) codeUnit() (rune, error) {
	if end := d.pos + len("uXXXX"); end < len(d.src) {
		if n, err := strconv.ParseUint(d.src[d.pos+1:end], 16, 16); err == nil {
			d.pos = end
			return rune(n), nil
		}
	}
	return 0, d.fail(`Invalid \uXXXX escape`, d.pos)
}

func (d *decoder) isDigit(i int) bool { return i < len(d.src) && d.src[i]-'0' < 10 }

func (d *decoder) digitsEnd(i int) int {
	for d.isDigit(i) {
		i++
	}
	return i
}

func (d *decoder) number() (object.Value, error) {
	src, start := d.src, d.pos
	d.accept("-")
	i := d.pos + 1
	if src[d.pos] != '0' {
		i = d.digitsEnd(i)
	}
	whole := i
	if d.isDigit(i+1) && src[i] == '.' {
		i = d.digitsEnd(i + 1)
	}
	if i+1 < len(src) && src[i]|0x20 == 'e' {
		exponent := i + 1
		if src[exponent] == '+' || src[exponent] == '-' {
			exponent++
		}
		if d.isDigit(exponent) {
			i = d.digitsEnd(exponent)
		}
	}
	d.pos = i
	text, parse := src[start:i], d.parseFloat
	if i == whole {
		if parse = d.parseInt; parse == object.IntType.Value() {
			if n, err := strconv.Atoi(text); err == nil {
				return object.Int(n), nil
			}
		}
	} else if parse == object.FloatType.Value() {
		f, _ := strconv.ParseFloat(text, 64) // Overflow gives infinity, as it should.
		return object.Float(f), nil
	}
	return d.t.Call(parse, object.String(strings.Clone(text)))
}

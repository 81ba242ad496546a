// Package csv is the _csv module. Go's encoding/csv has none of its dialects.
//
// It is part of the engine's insides and is not offered as an API.
package csv

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// The styles of quoting.
const (
	quoteMinimal = iota
	quoteAll
	quoteNonNumeric
	quoteNone
	quoteStrings
	quoteNotNull
)

// unset is a special character that a dialect does not have.
const unset = -1

type dialect struct {
	object.Header
	delimiter, quote, escape       rune
	terminator                     string
	quoting                        int
	doubleQuote, skipSpace, strict bool
}

// settings are an engine's.
type settings struct {
	dialects   *object.Dict
	fieldLimit int
}

var (
	errorType   = object.NewExceptionType("_csv.Error", object.ExceptionType)
	dialectType = object.NewType[dialect]("_csv.Dialect", object.ObjectType, object.Subclassable)
)

// options are a dialect's attributes, in the order of the constructor's parameters.
var options = [...]string{"delimiter", "doublequote", "escapechar", "lineterminator", "quotechar", "quoting", "skipinitialspace", "strict"}

func init() {
	dialectType.New = object.FnN("Dialect($type, dialect=?, delimiter=?, doublequote=?, escapechar=?, lineterminator=?, "+
		"quotechar=?, quoting=?, skipinitialspace=?, strict=?)", newDialect).Call
	dialectType.Define(func(d *object.Definition) {
		char := func(r rune) object.Value {
			if r == unset {
				return object.None
			}
			return object.Char(r).Value()
		}
		for i, name := range options {
			object.Field(d, name, func(d *dialect) object.Value {
				return [...]object.Value{
					char(d.delimiter), object.Bool(d.doubleQuote), char(d.escape), object.String(d.terminator),
					char(d.quote), object.Int(d.quoting), object.Bool(d.skipSpace), object.Bool(d.strict),
				}[i]
			})
		}
		refuse := func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
			return object.Nil, object.TypeError.Errorf("cannot pickle '%s' instances", self.Type().Name)
		}
		d.Methods(object.Fn2("__reduce__($self, *args)", refuse), object.Fn2("__reduce_ex__($self, *args)", refuse))
	})
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s := object.State[settings](t)
	*s = settings{object.NewDict(), 128 << 10}
	for i, name := range []string{"MINIMAL", "ALL", "NONNUMERIC", "NONE", "STRINGS", "NOTNULL"} {
		m.Set("QUOTE_"+name, object.Int(i))
	}
	m.Set("_dialects", s.dialects.Value())
	m.Set("Reader", readerType.Value())
	m.Set("Writer", writerType.Value())
	m.Types(errorType, dialectType)
	m.Functions(
		object.Fn3("reader(iterable, dialect=?, /, **fmtparams)", newReader),
		object.Fn3("writer(fileobj, dialect=?, /, **fmtparams)", newWriter),
		object.Fn3("register_dialect(name, dialect=?, /, **fmtparams)", s.register),
		object.Fn1("unregister_dialect(name)", func(t *object.Thread, name object.Value) (object.Value, error) {
			_, err := known(s.dialects.Delete(t, name))
			return object.None, err
		}),
		object.Fn1("get_dialect(name)", func(t *object.Thread, name object.Value) (object.Value, error) {
			return known(s.dialects.Get(t, name))
		}),
		object.Fn0("list_dialects()", func(t *object.Thread) (object.Value, error) {
			return t.Call(object.ListType.Value(), s.dialects.Value())
		}),
		object.Fn1("field_size_limit(new_limit=?)", s.setFieldLimit),
	)
	return nil
}

func known(dialect object.Value, err error) (object.Value, error) {
	if err == nil && dialect.IsNil() {
		err = errorType.Exception("unknown dialect")
	}
	return dialect, err
}

func (s *settings) register(t *object.Thread, name, base object.Value, changes *object.Dict) (object.Value, error) {
	if name.Str() == nil {
		return object.Nil, object.TypeError.Exception("dialect name must be a string")
	}
	d, err := derive(t, base, changes)
	if err != nil {
		return object.Nil, err
	}
	return object.None, s.dialects.Set(t, name, d.Value())
}

func (s *settings) setFieldLimit(t *object.Thread, limit object.Value) (object.Value, error) {
	old := object.Int(s.fieldLimit)
	if limit.IsNil() {
		return old, nil
	} else if limit.Type() != object.IntType {
		return object.Nil, object.TypeError.Exception("limit must be an integer")
	}
	n, err := t.AsInt(limit)
	if err == nil {
		s.fieldLimit = n
	}
	return old, err
}

// derive returns the dialect that base, which may be Nil, and changes describe.
func derive(t *object.Thread, base object.Value, changes *object.Dict) (*dialect, error) {
	var args []object.Value
	if !base.IsNil() {
		args = append(args, base)
	}
	d, err := t.CallDict(dialectType.Value(), args, changes)
	return object.Cast[dialect](d, dialectType), err
}

func newDialect(t *object.Thread, class object.Value, params []object.Value) (_ object.Value, err error) {
	base, given := params[0], params[1:]
	if !base.IsNil() && base.Str() != nil {
		if base, err = known(object.State[settings](t).dialects.Get(t, base)); err != nil {
			return object.Nil, err
		}
	}
	for i, name := range options {
		if given[i].IsNil() && !base.IsNil() {
			given[i], _ = t.GetAttrString(base, name) // What the base lacks keeps its default.
		}
	}
	d := object.New[dialect](class.AsType())
	d.delimiter, d.quote, d.escape, d.terminator, d.doubleQuote = ',', '"', unset, "\r\n", true
	fields := [...]any{&d.delimiter, &d.doubleQuote, &d.escape, &d.terminator, &d.quote, &d.quoting, &d.skipSpace, &d.strict}
	for i, v := range given {
		if v.IsNil() {
			continue
		} else if err := setOption(t, options[i], fields[i], v); err != nil {
			return object.Nil, err
		} else if options[i] == "quotechar" && v.IsNone() {
			d.quoting = quoteNone
		}
	}
	return d.Value(), d.check()
}

func setOption(t *object.Thread, name string, field any, v object.Value) (err error) {
	mustBe := func(what string) error { return object.TypeError.Errorf("%q must be %s", name, what) }
	switch field := field.(type) {
	case *bool:
		*field, err = t.Truth(v)
	case *int:
		if v.Type() != object.IntType {
			return mustBe("an integer")
		}
		*field, err = t.AsInt(v)
	case *string:
		if v.Str() == nil {
			return mustBe("a string")
		}
		*field = v.Str().String()
	case *rune:
		switch s := v.Str(); {
		case s == nil && name == "delimiter":
			return mustBe("string, not " + v.TypeName())
		case v.IsNone():
			*field = unset
		case s == nil:
			return mustBe("string or None, not " + v.TypeName())
		case s.Len() != 1:
			return mustBe("a 1-character string")
		default:
			*field = s.At(0)
		}
	}
	return err
}

func (d *dialect) endsLine(r rune) bool {
	return r == '\n' || r == '\r' || strings.Contains(d.terminator, wtf8.FromRune(r))
}

func (d *dialect) check() error {
	if d.quoting < quoteMinimal || d.quoting > quoteNotNull {
		return object.TypeError.Exception(`bad "quoting" value`)
	} else if d.quote == unset && d.quoting != quoteNone {
		return object.TypeError.Exception("quotechar must be set if quoting enabled")
	}
	names, chars := [...]string{"delimiter", "escapechar", "quotechar"}, [...]rune{d.delimiter, d.escape, d.quote}
	for i, r := range chars {
		if r == unset {
			continue
		} else if r == '\n' || r == '\r' || r == ' ' && d.skipSpace && i > 0 {
			return object.ValueError.Errorf("bad %s value", names[i])
		} else if d.endsLine(r) {
			return object.ValueError.Errorf("bad %s or lineterminator value", names[i])
		}
		for j := range i {
			if chars[j] == r {
				return object.ValueError.Errorf("bad %s or %s value", names[j], names[i])
			}
		}
	}
	return nil
}

// byteSet marks bytes at which a run of ordinary text may end.
type byteSet [256]bool

// firstBytes returns the set of the first bytes of the characters of text and of more.
func firstBytes(text string, more ...rune) (set byteSet) {
	for _, r := range append(wtf8.Runes(text), more...) {
		if r != unset {
			set[wtf8.FromRune(r)[0]] = true
		}
	}
	return set
}

// cut splits s before its first byte that is in the set.
func (set *byteSet) cut(s string) (plain, rest string) {
	i := 0
	for i < len(s) && !set[s[i]] {
		i++
	}
	return s[:i], s[i:]
}

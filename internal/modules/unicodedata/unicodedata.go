// Package unicodedata is the module unicodedata, over package ucd.
// It is part of the engine's insides and is not offered as an API.
package unicodedata

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ucd"
)

// legacyType has one instance, ucd_3_2_0, whose methods are the module's functions for Unicode 3.2.
var legacyType = object.NewType[legacy]("unicodedata.UCD", object.ObjectType, 0)

type legacy struct{ object.Header }

func init() {
	legacyType.Define(func(d *object.Definition) {
		d.Methods(functions(ucd.Legacy)...)
		object.Field(d, "unidata_version", func(*legacy) object.Value { return object.String("3.2.0") })
	})
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("unidata_version", object.String(ucd.Version))
	m.Set("ucd_3_2_0", object.New[legacy](legacyType).Value())
	m.Types(legacyType)
	m.Functions(functions(ucd.Current)...)
	return nil
}

func functions(db ucd.Database) []*object.Spec {
	text := func(name string, get func(rune) string) *object.Spec {
		return property(name, "", func(r rune) object.Value { return object.String(get(r)) })
	}
	digit := func(name string, get func(rune) int) *object.Spec {
		return property(name, "not a "+name, func(r rune) object.Value { return valueIf(get(r) >= 0, object.Int(get(r))) })
	}
	specs := []*object.Spec{
		text("category", db.Category),
		text("bidirectional", db.Bidirectional),
		text("east_asian_width", db.EastAsianWidth),
		text("decomposition", db.Decomposition),
		digit("decimal", db.DecimalValue),
		digit("digit", db.DigitValue),
		property("numeric", "not a numeric character", func(r rune) object.Value {
			number, ok := db.NumericValue(r)
			return valueIf(ok, object.Float(number))
		}),
		property("name", "no such name", func(r rune) object.Value {
			name := ucd.Name(r)
			return valueIf(name != "" && db.Category(r) != "Cn", object.String(name))
		}),
		property("combining", "", func(r rune) object.Value { return object.Int(db.Combining(r)) }),
		property("mirrored", "", func(r rune) object.Value { return object.Bool(db.Classes(r)&ucd.Mirrored != 0).ExactInt() }),
		object.Fn1("lookup(name, /)", func(t *object.Thread, name object.Value) (object.Value, error) { return lookup(t, db, name) }),
		object.Fn2("normalize(form, unistr, /)", func(_ *object.Thread, form string, s *object.Str) (object.Value, error) {
			return normalize(db, form, s)
		}),
		object.Fn2("is_normalized(form, unistr, /)", func(_ *object.Thread, form string, s *object.Str) (object.Value, error) {
			normal, err := normalize(db, form, s)
			return object.Bool(normal == s.Value()), err
		}),
	}
	if db == ucd.Legacy {
		for i, spec := range specs {
			specs[i] = object.Raw(strings.Replace(spec.Signature, "(", "($self, ", 1), spec.Call)
		}
	}
	return specs
}

func valueIf(ok bool, v object.Value) object.Value {
	if ok {
		return v
	}
	return object.Nil
}

// property declares a function of one character. If get can return Nil, the
// function takes a default, and missing is its error without one.
func property(name, missing string, get func(rune) object.Value) *object.Spec {
	call := func(_ *object.Thread, char, fallback object.Value) (object.Value, error) {
		s := char.Str()
		if s == nil || s.Len() != 1 {
			which := "argument"
			if missing != "" {
				which += " 1"
			}
			return object.Nil, object.TypeError.Errorf("%s() %s must be a unicode character, not %s", name, which, char.TypeName())
		}
		if v := get(s.At(0)); !v.IsNil() {
			return v, nil
		}
		if fallback.IsNil() {
			return object.Nil, object.ValueError.Exception(missing)
		}
		return fallback, nil
	}
	if missing != "" {
		return object.Fn2(name+"(chr, default=?, /)", call)
	}
	return object.Fn1(name+"(chr, /)", func(t *object.Thread, char object.Value) (object.Value, error) {
		return call(t, char, object.Nil)
	})
}

func lookup(t *object.Thread, db ucd.Database, v object.Value) (object.Value, error) {
	var name string
	if s := v.Str(); s != nil {
		name = s.String()
	} else if data, err := t.BytesOf(v); err == nil {
		name = strings.ToValidUTF8(string(data), "\uFFFD")
	} else {
		return object.Nil, err
	}
	if len(name) > 256 {
		return object.Nil, object.KeyError.Errorf("name too long")
	}
	chars, ok := ucd.LookupSequence(name)
	if !ok || db == ucd.Legacy && ucd.IsAlias(name) {
		return object.Nil, object.KeyError.Errorf("undefined character name '%s'", name)
	}
	return object.String(chars), nil
}

// normalize returns s itself if that is in the form already.
func normalize(db ucd.Database, name string, s *object.Str) (object.Value, error) {
	form, ok := map[string]ucd.Form{"NFC": ucd.NFC, "NFD": ucd.NFD, "NFKC": ucd.NFKC, "NFKD": ucd.NFKD}[name]
	if !ok && s.Len() > 0 {
		return object.Nil, object.ValueError.Errorf("invalid normalization form")
	}
	if normal := db.Normalize(form, s.String()); normal != s.String() {
		return object.String(normal), nil
	}
	return s.Value(), nil
}

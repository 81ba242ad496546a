// Package formatter is the module _string, with which string.Formatter parses templates.
// It is part of the engine's insides and is not offered as an API.
package formatter

import (
	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/format"
)

type markupIter struct {
	object.Header
	rest string
}

type pathIter struct {
	object.Header
	rest []fmtplan.Step
}

var (
	markupIterType = object.NewType[markupIter]("formatteriterator", object.ObjectType, 0)
	pathIterType   = object.NewType[pathIter]("fieldnameiterator", object.ObjectType, 0)
)

func init() {
	markupIterType.Iter, markupIterType.Next = object.SelfIter, nextMarkup
	pathIterType.Iter, pathIterType.Next = object.SelfIter, nextStep
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Functions(object.Fn1("formatter_parser(string, /)", parse), object.Fn1("formatter_field_name_split(string, /)", splitName))
	return nil
}

func notStr(v object.Value) error {
	return object.TypeError.Errorf("expected str, got %s", v.TypeName())
}

func parse(_ *object.Thread, template object.Value) (object.Value, error) {
	if template.Str() == nil {
		return object.Nil, notStr(template)
	}
	it := object.New[markupIter](markupIterType)
	it.rest = template.Str().String()
	return it.Value(), nil
}

func nextMarkup(_ *object.Thread, self object.Value) (object.Value, error) {
	it := object.As[markupIter](self)
	if it.rest == "" {
		return object.Nil, nil
	}
	m, rest, mistake := fmtplan.CutMarkup(it.rest)
	if it.rest = rest; mistake != "" {
		return object.Nil, object.ValueError.Exception(mistake)
	}
	name, spec, conversion := object.None, object.None, object.None
	if m.HasField {
		name, spec = object.String(m.Name), object.String(m.Spec)
	}
	if m.Conversion != 0 {
		conversion = object.Char(m.Conversion).Value()
	}
	return object.TupleOf(object.String(m.Literal), name, spec, conversion), nil
}

func splitName(_ *object.Thread, name object.Value) (object.Value, error) {
	if name.Str() == nil {
		return object.Nil, notStr(name)
	}
	first, path := fmtplan.CutName(name.Str().String())
	if first.Mistake != "" {
		return object.Nil, object.ValueError.Exception(first.Mistake)
	}
	it := object.New[pathIter](pathIterType)
	it.rest = path
	return object.TupleOf(format.Key(first), it.Value()), nil
}

func nextStep(_ *object.Thread, self object.Value) (object.Value, error) {
	it := object.As[pathIter](self)
	if len(it.rest) == 0 {
		return object.Nil, nil
	}
	step := it.rest[0]
	if it.rest = it.rest[1:]; step.Mistake != "" {
		return object.Nil, object.ValueError.Exception(step.Mistake)
	}
	return object.TupleOf(object.Bool(step.IsAttribute), format.Key(step)), nil
}

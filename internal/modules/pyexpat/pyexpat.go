// Package pyexpat is the pyexpat module, on the parser of package xmlpush.
//
// It is part of the engine's insides and is not offered as an API.
package pyexpat

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlpush"
)

var errorType = object.NewExceptionType("xml.parsers.expat.ExpatError", object.ExceptionType)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	m.Functions(object.Fn3("ParserCreate(encoding=None, namespace_separator=None, intern=?)", create), object.Fn1("ErrorString(code, /)", errorString))
	m.Types(errorType)
	m.Set("error", errorType.Value())
	m.Set("XMLParserType", parserType.Value())
	// The release of Expat whose behaviour the parser follows.
	m.Set("EXPAT_VERSION", object.String("expat_2.6.3"))
	m.Set("version_info", object.TupleOf(object.Int(2), object.Int(6), object.Int(3)))
	m.Set("native_encoding", object.String("UTF-8"))
	features := object.NewList()
	for _, name := range []string{"XML_DTD", "XML_NS", "XML_GE"} {
		features.Append(object.TupleOf(object.String(name), object.Int(0)))
	}
	m.Set("features", features.Value())
	number(m, "XML_PARAM_ENTITY_PARSING_", int(xmlpush.Never), "NEVER", "UNLESS_STANDALONE", "ALWAYS")

	model := submodule(t, m, "model")
	number(model, "XML_CTYPE_", xmlpush.ModelEmpty, "EMPTY", "ANY", "MIXED", "NAME", "CHOICE", "SEQ")
	number(model, "XML_CQUANT_", 0, "NONE", "OPT", "REP", "PLUS")

	errors, codes, messages := submodule(t, m, "errors"), object.NewDict(), object.NewDict()
	errors.Set("codes", codes.Value())
	errors.Set("messages", messages.Value())
	for code := xmlpush.Code(1); code <= xmlpush.LastCode; code++ {
		message := object.NewStr(code.Error())
		errors.Set(code.Name(), message.Value())
		codes.SetStr(message, object.Int(code))
		if err := messages.Set(t, object.Int(code), message.Value()); err != nil {
			return err
		}
	}
	return nil
}

// number defines constants that count up from first.
func number(m *object.Module, prefix string, first int, names ...string) {
	for i, name := range names {
		m.Set(prefix+name, object.Int(first+i))
	}
}

func submodule(t *object.Thread, parent *object.Module, name string) *object.Module {
	m := object.NewModule("pyexpat." + name)
	parent.Set(name, m.Value())
	t.Engine.Modules.SetString(m.Name(), m.Value())
	return m
}

func errorString(_ *object.Thread, code int) (object.Value, error) {
	if code < 1 || code > xmlpush.LastCode {
		return object.None, nil
	}
	return object.String(xmlpush.Code(code).Error()), nil
}

func create(_ *object.Thread, encoding, separator *object.Str, names object.Value) (object.Value, error) {
	if names.IsNil() {
		names = object.NewDict().Value()
	} else if !names.IsNone() && names.Dict() == nil {
		return object.Nil, object.TypeError.Exception("intern must be a dictionary")
	}
	p := newParser(xmlpush.New(), encoding, names)
	if separator != nil {
		if p.xml.Namespaces, p.xml.Separator = true, separator.String(); len(p.xml.Separator) > 1 {
			return object.Nil, object.ValueError.Exception("namespace_separator must be at most one character, omitted, or None")
		}
	}
	return p.Value(), nil
}

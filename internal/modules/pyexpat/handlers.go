package pyexpat

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlpush"
)

var eventNames = [xmlpush.NumEvents]string{
	xmlpush.StartElement:          "StartElement",
	xmlpush.EndElement:            "EndElement",
	xmlpush.ProcessingInstruction: "ProcessingInstruction",
	xmlpush.CharacterData:         "CharacterData",
	xmlpush.UnparsedEntityDecl:    "UnparsedEntityDecl",
	xmlpush.NotationDecl:          "NotationDecl",
	xmlpush.StartNamespaceDecl:    "StartNamespaceDecl",
	xmlpush.EndNamespaceDecl:      "EndNamespaceDecl",
	xmlpush.Comment:               "Comment",
	xmlpush.StartCdataSection:     "StartCdataSection",
	xmlpush.EndCdataSection:       "EndCdataSection",
	xmlpush.Default:               "Default",
	xmlpush.NotStandalone:         "NotStandalone",
	xmlpush.ExternalEntityRef:     "ExternalEntityRef",
	xmlpush.StartDoctypeDecl:      "StartDoctypeDecl",
	xmlpush.EndDoctypeDecl:        "EndDoctypeDecl",
	xmlpush.EntityDecl:            "EntityDecl",
	xmlpush.XMLDecl:               "XmlDecl",
	xmlpush.ElementDecl:           "ElementDecl",
	xmlpush.AttlistDecl:           "AttlistDecl",
	xmlpush.SkippedEntity:         "SkippedEntity",
}

func defineHandlers(d *object.Definition) {
	handler := func(name string, e xmlpush.Event, keepsEntities bool) {
		get := func(p *parser) object.Value { return p.handlers[e].OrNone() }
		property(d, name, e == xmlpush.CharacterData, get, func(_ *object.Thread, p *parser, v object.Value) error {
			if p.handlers[e], p.xml.Wanted[e] = v, !v.IsNone(); e == xmlpush.Default {
				p.xml.KeepEntities = keepsEntities && !v.IsNone()
			}
			return nil
		})
	}
	for e, name := range eventNames {
		handler(name+"Handler", xmlpush.Event(e), true)
	}
	handler("DefaultHandlerExpand", xmlpush.Default, false)
}

func (p *parser) report(e xmlpush.Event, args ...any) (bool, error) {
	t := p.thread
	if e == xmlpush.CharacterData && p.buffered {
		return true, p.collect(t, args[0].(string))
	} else if err := p.flush(t); err != nil || p.handlers[e].Absent() {
		return true, err
	}
	var room [8]object.Value
	values := room[:len(args)]
	for i, arg := range args {
		values[i] = p.convert(arg)
	}
	result, err := t.Call(p.handlers[e], values...)
	if err != nil || e != xmlpush.NotStandalone && e != xmlpush.ExternalEntityRef {
		return true, err
	}
	verdict, err := t.AsInt(result)
	return verdict != 0, err
}

// collect adds text to the buffer, delivering what does not fit.
func (p *parser) collect(t *object.Thread, text string) error {
	if len(p.buffer)+len(text) > p.bufferSize {
		if err := p.flush(t); err != nil {
			return err
		}
	}
	if p.buffer = append(p.buffer, text...); len(text) > p.bufferSize {
		return p.flush(t)
	}
	return nil
}

func (p *parser) flush(t *object.Thread) (err error) {
	text, handler := p.buffer, p.handlers[xmlpush.CharacterData]
	if p.buffer = p.buffer[:0]; len(text) > 0 && !handler.Absent() {
		_, err = t.Call(handler, object.StrFromBytes(text).Value())
	}
	return err
}

// copied returns a str that does not keep the parser's input alive.
func copied(s string) *object.Str { return object.StrFromBytes(object.ReadOnly(s)) }

func (p *parser) intern(name string) *object.Str {
	names := p.names.Dict()
	if names == nil {
		return copied(name)
	} else if known := names.GetString(name).OrNone().Str(); known != nil {
		return known
	}
	s := copied(name)
	names.SetStr(s, s.Value())
	return s
}

func (p *parser) convert(arg any) object.Value {
	switch arg := arg.(type) {
	case string:
		return copied(arg).Value()
	case xmlpush.Name:
		return p.intern(string(arg)).Value()
	case int:
		return object.Int(arg)
	case xmlpush.Attributes:
		return p.attributes(arg)
	case *xmlpush.Model:
		name, children := object.None, object.MakeTuple(len(arg.Children))
		if arg.Name != "" {
			name = copied(arg.Name).Value()
		}
		for i, child := range arg.Children {
			children.Items()[i] = p.convert(child)
		}
		return object.TupleOf(object.Int(arg.Type), object.Int(arg.Quantifier), name, children.Value())
	}
	return object.None
}

func (p *parser) attributes(attrs xmlpush.Attributes) object.Value {
	if p.specifiedOnly {
		attrs.List = attrs.List[:attrs.Specified]
	}
	if p.ordered {
		items := make([]object.Value, 0, 2*len(attrs.List))
		for _, a := range attrs.List {
			items = append(items, p.intern(a.Name).Value(), copied(a.Value).Value())
		}
		return object.ListOf(items).Value()
	}
	dict := object.NewDictSized(len(attrs.List))
	for _, a := range attrs.List {
		dict.SetStr(p.intern(a.Name), copied(a.Value).Value())
	}
	return dict.Value()
}

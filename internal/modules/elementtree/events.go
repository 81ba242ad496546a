package elementtree

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlpush"
)

// report passes one of the parser's events to the target: straight to a TreeBuilder, and otherwise
// by a call of its method.
func (p *parser) report(e xmlpush.Event, args ...any) (_ bool, err error) {
	t := p.thread
	switch {
	case e == xmlpush.Default:
		err = p.resolve(t, stringOf(args[0]))
	case e == xmlpush.StartDoctypeDecl:
		err = p.doctype(t, args[0], args[2], args[1])
	case p.builder != nil:
		_, err = p.build(t, e, args)
	default:
		err = p.callTarget(t, e, args)
	}
	if err == nil {
		err = t.Halted()
	}
	return true, err
}

func (p *parser) build(t *object.Thread, e xmlpush.Event, args []any) (object.Value, error) {
	switch b := p.builder; e {
	case xmlpush.StartElement:
		return start(t, b, p.name(args[0]).Value(), p.attributes(t, args[1]))
	case xmlpush.EndElement:
		return b.end(t)
	case xmlpush.CharacterData:
		return object.Nil, b.addText(t, args[0].(string))
	case xmlpush.Comment:
		if b.events[commentEvent].IsNil() && b.commentFactory.Absent() {
			return object.Nil, nil
		}
		return comment(t, b, strOf(t, args[0]))
	case xmlpush.ProcessingInstruction:
		if b.events[piEvent].IsNil() && !b.insertsPIs {
			return object.Nil, nil
		}
		return instruction(t, b, strOf(t, args[0]), strOf(t, args[1]))
	case xmlpush.StartNamespaceDecl:
		return b.announce(t, startNSEvent, object.TupleOf(strOf(t, args[0]), strOf(t, args[1])))
	default:
		return b.announce(t, endNSEvent, object.None)
	}
}

func (p *parser) callTarget(t *object.Thread, e xmlpush.Event, args []any) error {
	switch m := &p.methods; e {
	case xmlpush.StartElement:
		attrib := p.attributes(t, args[1])
		if attrib == nil {
			attrib = object.NewDict()
		}
		return notify(t, m.start, p.name(args[0]).Value(), attrib.Value())
	case xmlpush.EndElement:
		return notify(t, m.end, p.name(args[0]).Value())
	case xmlpush.CharacterData:
		return notify(t, m.data, strOf(t, args[0]))
	case xmlpush.Comment:
		return notify(t, m.comment, strOf(t, args[0]))
	case xmlpush.ProcessingInstruction:
		return notify(t, m.pi, strOf(t, args[0]), strOf(t, args[1]))
	case xmlpush.StartNamespaceDecl:
		return notify(t, m.startNS, strOf(t, args[0]), strOf(t, args[1]))
	default:
		return notify(t, m.endNS, strOf(t, args[0]))
	}
}

// notify calls a method that the target may lack.
func notify(t *object.Thread, method object.Value, args ...object.Value) (err error) {
	if !method.IsNil() {
		_, err = t.Call(method, args...)
	}
	return err
}

// resolve looks in the dict entity for a reference that the document does not define. It ignores other markup.
func (p *parser) resolve(t *object.Thread, markup string) error {
	if len(markup) < 2 || markup[0] != '&' {
		return nil
	}
	switch text := p.entities.Dict().GetString(markup[1 : len(markup)-1]); {
	case text.IsNil():
		return p.failure(t, xmlpush.ErrUndefinedEntity, "undefined entity "+markup)
	case p.builder != nil:
		p.builder.addPiece(text)
		return nil
	default:
		return notify(t, p.methods.data, text)
	}
}

func (p *parser) doctype(t *object.Thread, name, public, system any) error {
	if !p.methods.doctype.IsNil() {
		orNone := func(arg any) object.Value {
			if arg == nil {
				return object.None
			}
			return strOf(t, arg)
		}
		return notify(t, p.methods.doctype, strOf(t, name), orNone(public), orNone(system))
	}
	own, err := t.OptionalAttr(p.Value(), t.Intern("doctype"))
	if own.IsNil() {
		return err
	}
	return t.Warn(object.RuntimeWarning, "The doctype() method of XMLParser is ignored.  Define doctype() method on the TreeBuilder target.")
}

// stringOf returns an event's argument, which is empty if it is nil.
func stringOf(arg any) string {
	if name, ok := arg.(xmlpush.Name); ok {
		return string(name)
	}
	s, _ := arg.(string)
	return s
}

// strOf is stringOf as a str, which does not keep the parser's input alive.
func strOf(t *object.Thread, arg any) object.Value {
	return t.Strs.FromBytes(object.ReadOnly(stringOf(arg))).Value()
}

func (p *parser) name(arg any) *object.Str { return p.qualified(stringOf(arg)) }

// qualified turns the parser's uri}local into {uri}local.
func (p *parser) qualified(name string) *object.Str {
	s := p.names[name]
	if s == nil {
		name = strings.Clone(name)
		if s = object.NewStr(name); strings.Contains(name, "}") {
			s = object.NewStr("{" + name)
		}
		p.names[name] = s
	}
	return s
}

// attributes returns a start tag's attributes, or nil if it has none.
func (p *parser) attributes(t *object.Thread, arg any) *object.Dict {
	list := arg.(xmlpush.Attributes).List
	if len(list) == 0 {
		return nil
	}
	attrib := object.NewDictSized(len(list))
	for _, a := range list {
		attrib.SetStr(p.qualified(a.Name), t.Strs.FromBytes(object.ReadOnly(a.Value)).Value())
	}
	return attrib
}

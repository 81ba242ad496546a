package elementtree

import (
	"fmt"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/krait/krait/internal/modules/pyexpat"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/internal/xmlpush"
)

// parser is an XMLParser.
type parser struct {
	object.Header
	xml    *xmlpush.Parser `reach:"-"` // nil until __init__
	thread *object.Thread  `reach:"-"` // that is parsing

	target, entities object.Value
	builder          *builder // the target, if it is exactly a TreeBuilder
	methods          targetMethods
	names            map[string]*object.Str `reach:"-"` // from the parser's form to ElementTree's
}

// targetMethods are those of a parser's target. Each is Nil if it has none.
type targetMethods struct {
	startNS, endNS, start, data, end, comment, pi, close, doctype object.Value
}

var parserInit = sync.OnceValue(func() *object.Spec {
	return object.Fn3("XMLParser($self, /, *, target=None, encoding=None)", initParser)
})

func init() {
	typ := parserType
	typ.Doc = "Parses XML that is fed to it, and calls the methods of a target such as a TreeBuilder."
	typ.New = blank[parser]
	typ.Init = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return parserInit().Call(t, self, args, kw)
	}
	typ.Define(func(d *object.Definition) {
		d.Set("__module__", object.Name(home).Value())
		object.Field(d, "target", func(p *parser) object.Value { return p.target })
		object.Field(d, "entity", func(p *parser) object.Value { return p.entities })
		d.Getter("version", version)
		d.Methods(
			object.Fn2("feed($self, data, /)", func(t *object.Thread, p *parser, data object.Value) (object.Value, error) {
				return containers.Done(p.feed(t, data))
			}).WithDoc("Parse the next part of the document, a str or bytes."),
			object.Fn1("flush($self, /)", flush).WithDoc("Parse all that has been fed, even if a token was incomplete before."),
			object.Fn1("close($self, /)", closeParser).WithDoc("End the document, and return what the target's close returns."),
			object.Fn2("_parse_whole($self, file, /)", parseWhole),
			object.Fn3("_setevents($self, events_queue, events_to_report=None, /)", setEvents),
		)
	})
}

func version(t *object.Thread, _ object.Value) (object.Value, error) {
	numbers, err := t.ImportFrom("pyexpat", "version_info")
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.Mod, object.String("Expat %d.%d.%d"), numbers)
}

func initParser(t *object.Thread, p *parser, target object.Value, encoding *object.Str) (_ object.Value, err error) {
	if target.IsNone() {
		target = object.New[builder](builderType).Value()
	}
	var m targetMethods
	method := func(name string) (v object.Value) {
		if err == nil {
			v, err = t.OptionalAttr(target, t.Intern(name))
		}
		return v
	}
	b, isBuilder := object.As[builder](target), target.Type() == builderType
	if !isBuilder {
		b, m = nil, targetMethods{
			method("start_ns"), method("end_ns"), method("start"), method("data"), method("end"),
			method("comment"), method("pi"), method("close"), method("doctype"),
		}
	}
	if err == nil && p.thread != nil {
		err = errRunning()
	}
	if err != nil {
		return object.Nil, err
	}
	xml := xmlpush.New()
	xml.Report, xml.Charset, xml.Namespaces, xml.Separator = p.report, p.charset, true, "}"
	if encoding != nil {
		xml.Encoding = encoding.String()
	}
	for _, e := range [...]xmlpush.Event{xmlpush.StartElement, xmlpush.EndElement, xmlpush.CharacterData, xmlpush.Default, xmlpush.StartDoctypeDecl} {
		xml.Wanted[e] = true
	}
	xml.Wanted[xmlpush.Comment], xml.Wanted[xmlpush.ProcessingInstruction] = isBuilder || !m.comment.IsNil(), isBuilder || !m.pi.IsNil()
	xml.Wanted[xmlpush.StartNamespaceDecl], xml.Wanted[xmlpush.EndNamespaceDecl] = isBuilder || !m.startNS.IsNil(), isBuilder || !m.endNS.IsNil()
	p.xml, p.target, p.builder, p.methods = xml, target, b, m
	p.entities, p.names = object.NewDict().Value(), map[string]*object.Str{}
	return object.None, nil
}

func errRunning() error { return object.RuntimeError.Exception("the parser is already running") }

func (p *parser) checkReady() error {
	if p.xml == nil {
		return object.ValueError.Exception("XMLParser.__init__() wasn't called")
	}
	return nil
}

func (p *parser) feed(t *object.Thread, data object.Value) error {
	if err := p.checkReady(); err != nil {
		return err
	}
	if s := data.Str(); s != nil {
		if !s.IsASCII() && !utf8.ValidString(s.String()) {
			_, err := t.CallMethod(s.Exact().Value(), t.Intern("encode")) // for its complaint of a surrogate
			return err
		}
		p.xml.Encoding = "utf-8"
		return p.parse(t, object.ReadOnly(s.String()), false)
	}
	bytes, err := t.BytesOf(data)
	if err != nil {
		return err
	}
	return p.parse(t, bytes, false)
}

func (p *parser) parse(t *object.Thread, data []byte, final bool) error {
	if err := p.checkReady(); err != nil {
		return err
	} else if p.thread != nil {
		return errRunning()
	}
	p.thread = t
	err := p.xml.Feed(data, final)
	p.thread = nil
	if code, ok := err.(xmlpush.Code); ok {
		return p.failure(t, code, code.Error())
	}
	return err
}

func parseError(t *object.Thread, message string) error {
	class, err := parseErrorClass(t)
	if err != nil {
		return err
	}
	return t.Raise(class, object.String(message))
}

// failure returns a ParseError at the parser's position.
func (p *parser) failure(t *object.Thread, code xmlpush.Code, message string) error {
	at := p.xml.Position()
	e := object.AsException(parseError(t, fmt.Sprintf("%s: line %d, column %d", message, at.Line, at.Column)))
	attrs := object.InstanceDict(e.Value())
	attrs.SetString("code", object.Int(code))
	attrs.SetString("position", object.TupleOf(object.Int(at.Line), object.Int(at.Column)))
	return e
}

func flush(t *object.Thread, p *parser) (object.Value, error) {
	if err := p.checkReady(); err != nil {
		return object.Nil, err
	}
	p.xml.DeferReparsing = false
	err := p.parse(t, nil, false)
	p.xml.DeferReparsing = true
	return containers.Done(err)
}

func closeParser(t *object.Thread, p *parser) (object.Value, error) {
	switch err := p.parse(t, nil, true); {
	case err != nil:
		return object.Nil, err
	case p.builder != nil:
		return p.builder.root.OrNone(), nil
	case !p.methods.close.IsNil():
		return t.Call(p.methods.close)
	}
	return object.None, nil
}

func parseWhole(t *object.Thread, p *parser, file object.Value) (object.Value, error) {
	if err := p.checkReady(); err != nil {
		return object.Nil, err
	}
	read, err := t.GetAttrString(file, "read")
	for err == nil {
		var chunk object.Value
		if chunk, err = t.Call(read, object.Int(64<<10)); err != nil {
			break
		}
		if text, _ := textOf(chunk); text == "" {
			return closeParser(t, p)
		}
		err = p.feed(t, chunk)
	}
	return object.Nil, err
}

func setEvents(t *object.Thread, p *parser, queue, wanted object.Value) (object.Value, error) {
	if err := p.checkReady(); err != nil {
		return object.Nil, err
	}
	b := p.builder
	if b == nil {
		return object.Nil, object.TypeError.Exception("event handling only supported for ElementTree.TreeBuilder targets")
	}
	report, err := t.GetAttrString(queue, "append")
	names := []object.Value{t.Intern("end").Value()}
	if err == nil && !wanted.IsNone() {
		names, err = collect(t, wanted, "events must be a sequence")
	}
	if err != nil {
		return object.Nil, err
	}
	b.report, b.events = report, [numEvents]object.Value{}
	for _, name := range names {
		text, ok := textOf(name)
		e := slices.Index(eventNames[:], text)
		if !ok {
			return object.Nil, object.ValueError.Exception("invalid events sequence")
		} else if e < 0 {
			return object.Nil, object.ValueError.Errorf("unknown event '%s'", text)
		}
		b.events[e] = name
	}
	return object.None, nil
}

func (p *parser) charset(name string) (*[256]rune, error) { return pyexpat.Charset(p.thread, name) }

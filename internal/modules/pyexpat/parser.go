package pyexpat

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/xmlpush"
)

type parser struct {
	object.Header
	xml      *xmlpush.Parser
	thread   *object.Thread // that is parsing
	handlers [xmlpush.NumEvents]object.Value
	names    object.Value // the dict that interns names, or None

	buffered, ordered, specifiedOnly bool
	buffer                           []byte
	bufferSize                       int
}

var parserType = object.NewType[parser]("pyexpat.xmlparser", object.ObjectType, 0)

func newParser(xml *xmlpush.Parser, encoding *object.Str, names object.Value) *parser {
	p := object.New[parser](parserType)
	p.xml, p.names, p.bufferSize = xml, names, 8192
	xml.Report, xml.Charset = p.report, func(name string) (*[256]rune, error) { return Charset(p.thread, name) }
	if encoding != nil {
		xml.Encoding = encoding.String()
	}
	return p
}

func init() {
	parserType.Define(func(d *object.Definition) {
		defineHandlers(d)
		defineSettings(d)
		defineMethods(d)
		for _, prefix := range []string{"Current", "Error"} {
			object.Field(d, prefix+"LineNumber", func(p *parser) object.Value { return object.Int(p.xml.Position().Line) })
			object.Field(d, prefix+"ColumnNumber", func(p *parser) object.Value { return object.Int(p.xml.Position().Column) })
			object.Field(d, prefix+"ByteIndex", func(p *parser) object.Value { return object.Int(p.xml.Position().Byte) })
		}
		object.Field(d, "ErrorCode", func(p *parser) object.Value {
			if code, ok := p.xml.Err().(xmlpush.Code); ok && code != xmlpush.ErrFinished {
				return object.Int(code)
			}
			return object.Int(0)
		})
		object.Field(d, "intern", func(p *parser) object.Value { return p.names })
		object.Field(d, "buffer_used", func(p *parser) object.Value { return object.Int(len(p.buffer)) })
	})
}

// property defines an attribute that can be set but not deleted. Buffered text
// is delivered before a change that would affect it.
func property(d *object.Definition, name string, flushes bool, get func(*parser) object.Value, set func(*object.Thread, *parser, object.Value) error) {
	d.GetSet(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return get(object.As[parser](self)), nil
	}, func(t *object.Thread, self, v object.Value) error {
		p := object.As[parser](self)
		if v.IsNil() {
			return object.RuntimeError.Exception("Cannot delete attribute")
		} else if flushes {
			if err := p.flush(t); err != nil {
				return err
			}
		}
		return set(t, p, v)
	})
}

func defineSettings(d *object.Definition) {
	flag := func(name string, at func(*parser) *bool) {
		property(d, name, name == "buffer_text", func(p *parser) object.Value { return object.Bool(*at(p)) },
			func(t *object.Thread, p *parser, v object.Value) (err error) {
				*at(p), err = t.Truth(v)
				return err
			})
	}
	flag("buffer_text", func(p *parser) *bool { return &p.buffered })
	flag("namespace_prefixes", func(p *parser) *bool { return &p.xml.Triplets })
	flag("ordered_attributes", func(p *parser) *bool { return &p.ordered })
	flag("specified_attributes", func(p *parser) *bool { return &p.specifiedOnly })
	property(d, "buffer_size", false, func(p *parser) object.Value { return object.Int(p.bufferSize) }, setBufferSize)
}

func setBufferSize(t *object.Thread, p *parser, v object.Value) error {
	if !v.IsInt() {
		return object.TypeError.Exception("buffer_size must be an integer")
	}
	size, err := t.AsInt(v)
	switch {
	case err != nil || size == p.bufferSize:
		return err
	case size <= 0:
		return object.ValueError.Exception("buffer_size must be greater than zero")
	case size > math.MaxInt32:
		return object.ValueError.Errorf("buffer_size must not be greater than %d", math.MaxInt32)
	}
	p.bufferSize = size
	return p.flush(t)
}

func defineMethods(d *object.Definition) {
	d.Methods(
		object.Fn3("Parse($self, data, isfinal=False, /)", parse),
		object.Fn2("ParseFile($self, file, /)", parseFile),
		object.Fn3("ExternalEntityParserCreate($self, context, encoding=None, /)", createExternal),
		object.Fn2("SetBase($self, base, /)", func(_ *object.Thread, p *parser, base string) (object.Value, error) {
			p.xml.Base = &base
			return object.None, nil
		}),
		object.Fn1("GetBase($self, /)", func(_ *object.Thread, p *parser) (object.Value, error) {
			if p.xml.Base == nil {
				return object.None, nil
			}
			return object.String(*p.xml.Base), nil
		}),
		object.Fn1("GetInputContext($self, /)", func(_ *object.Thread, p *parser) (object.Value, error) {
			if p.thread == nil {
				return object.None, nil
			}
			return object.BytesFromString(p.xml.Context()), nil
		}),
		object.Fn2("SetParamEntityParsing($self, flag, /)", func(_ *object.Thread, p *parser, flag int) (object.Value, error) {
			if p.xml.Started() {
				return object.Int(0), nil
			}
			p.xml.ParamEntities = xmlpush.ParamEntities(flag)
			return object.Int(1), nil
		}),
		object.Fn2("UseForeignDTD($self, flag=True, /)", func(_ *object.Thread, p *parser, flag bool) (object.Value, error) {
			if p.xml.Started() {
				return object.Nil, p.failure(xmlpush.ErrCantChangeFeatureOnceParsing)
			}
			p.xml.ForeignDTD = flag
			return object.None, nil
		}),
		object.Fn2("SetReparseDeferralEnabled($self, flag, /)", func(_ *object.Thread, p *parser, flag bool) (object.Value, error) {
			p.xml.DeferReparsing = flag
			return object.None, nil
		}),
		object.Fn1("GetReparseDeferralEnabled($self, /)", func(_ *object.Thread, p *parser) (object.Value, error) {
			return object.Bool(p.xml.DeferReparsing), nil
		}),
	)
}

func createExternal(_ *object.Thread, p *parser, context object.Value, encoding *object.Str) (object.Value, error) {
	if !context.IsNone() && context.Str() == nil {
		return object.Nil, object.TypeError.Errorf("ExternalEntityParserCreate() argument 1 must be str or None, not %s", context.TypeName())
	}
	child := newParser(p.xml.External(context.IsNone()), encoding, p.names)
	child.handlers, child.bufferSize = p.handlers, p.bufferSize
	child.buffered, child.ordered, child.specifiedOnly = p.buffered, p.ordered, p.specifiedOnly
	return child.Value(), nil
}

func parse(t *object.Thread, p *parser, data object.Value, final bool) (object.Value, error) {
	if s := data.Str(); s != nil {
		p.xml.Encoding = "utf-8"
		return p.feed(t, object.ReadOnly(s.String()), final)
	}
	bytes, err := t.BytesOf(data)
	if err != nil {
		return object.Nil, err
	}
	return p.feed(t, bytes, final)
}

func parseFile(t *object.Thread, p *parser, file object.Value) (object.Value, error) {
	read, err := t.OptionalAttr(file, t.Intern("read"))
	if err != nil {
		return object.Nil, err
	} else if read.IsNil() {
		return object.Nil, object.TypeError.Exception("argument must have 'read' attribute")
	}
	for {
		chunk, err := t.Call(read, object.Int(2048))
		if err != nil {
			return object.Nil, err
		} else if chunk.Bytes() == nil && chunk.ByteArray() == nil {
			return object.Nil, object.TypeError.Errorf("read() did not return a bytes object (type=%s)", chunk.TypeName())
		}
		data, err := t.BytesOf(chunk)
		if err != nil {
			return object.Nil, err
		} else if result, err := p.feed(t, data, len(data) == 0); err != nil || len(data) == 0 {
			return result, err
		}
	}
}

func (p *parser) feed(t *object.Thread, data []byte, final bool) (object.Value, error) {
	if p.thread != nil {
		return object.Nil, object.RuntimeError.Exception("the parser is already running")
	}
	p.thread = t
	err := p.xml.Feed(data, final)
	p.thread = nil
	if code, ok := err.(xmlpush.Code); ok {
		err = p.failure(code)
	} else if err == nil {
		err = p.flush(t)
	}
	return object.Int(1), err
}

func (p *parser) failure(code xmlpush.Code) error {
	at := p.xml.Position()
	e := errorType.Exception(fmt.Sprintf("%v: line %d, column %d", code, at.Line, at.Column))
	attrs := object.InstanceDict(e.Value())
	attrs.SetString("code", object.Int(code))
	attrs.SetString("offset", object.Int(at.Column))
	attrs.SetString("lineno", object.Int(at.Line))
	return e
}

// Charset tabulates a single-byte codec.
func Charset(t *object.Thread, name string) (*[256]rune, error) {
	bytes := make([]byte, 256)
	for i := range bytes {
		bytes[i] = byte(i)
	}
	text, err := t.Call(object.StrType.Value(), object.NewBytes(bytes), object.String(name), object.String("replace"))
	if err != nil {
		return nil, err
	} else if text.Str().Len() != len(bytes) {
		return nil, object.ValueError.Exception("multi-byte encodings are not supported")
	}
	var table [256]rune
	for i := range table {
		if table[i] = text.Str().At(i); table[i] == utf8.RuneError {
			table[i] = -1
		}
	}
	return &table, nil
}

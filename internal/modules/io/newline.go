package io

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

// newlineDecoder is IncrementalNewlineDecoder. It never splits "\r\n" between two results.
type newlineDecoder struct {
	object.Header
	inner            decoder // nil if the input is text already
	ready, translate bool
	heldReturn       bool
	seen             uint8 // a bit for each of lineEndings
}

var lineEndings = [...]string{"\r", "\n", "\r\n"}

var newlineDecoderType = object.NewType[newlineDecoder]("_io.IncrementalNewlineDecoder", object.ObjectType, object.Subclassable)

func init() {
	typ := newlineDecoderType
	typ.Doc = "A decoder for reading in universal newlines mode."
	typ.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[newlineDecoder](class.AsType()).Value(), nil
	}
	typ.Init = object.Fn4("IncrementalNewlineDecoder($self, /, decoder, translate, errors='strict')",
		func(_ *object.Thread, d *newlineDecoder, inner object.Value, translate bool, _ object.Value) (object.Value, error) {
			*d = newlineDecoder{Header: d.Header, ready: true, translate: translate}
			if !inner.IsNone() {
				d.inner = &foreignDecoder{inner}
			}
			return object.None, nil
		}).Call
	typ.Define(defineNewlineDecoder)
}

func defineNewlineDecoder(def *object.Definition) {
	methods := []*object.Spec{
		object.Fn3("decode($self, /, input, final=False)", func(t *object.Thread, d *newlineDecoder, input object.Value, final bool) (object.Value, error) {
			text, err := d.decode(t, input, final)
			return object.String(text), err
		}),
		object.Fn1("getstate($self, /)", func(t *object.Thread, d *newlineDecoder) (object.Value, error) {
			held, flags, err := d.state(t)
			return packState(held, flags), err
		}),
		object.Fn2("setstate($self, state, /)", func(t *object.Thread, d *newlineDecoder, state object.Value) (object.Value, error) {
			held, flags, err := unpackState(t, state)
			if err != nil {
				return object.Nil, err
			}
			return none(d.setState(t, held, flags))
		}),
		object.Fn1("reset($self, /)", func(t *object.Thread, d *newlineDecoder) (object.Value, error) { return none(d.reset(t)) }),
	}
	for _, method := range methods {
		call := method.Call
		method.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
			if err := object.As[newlineDecoder](self).check(); err != nil {
				return object.Nil, err
			}
			return call(t, self, args, kw)
		}
	}
	def.Methods(methods...)
	def.Getter("newlines", func(_ *object.Thread, self object.Value) (object.Value, error) {
		d := object.As[newlineDecoder](self)
		return d.newlines(), d.check()
	})
}

func (d *newlineDecoder) check() error {
	if !d.ready {
		return object.ValueError.Exception("IncrementalNewlineDecoder.__init__() not called")
	}
	return nil
}

func (d *newlineDecoder) decode(t *object.Thread, input object.Value, final bool) (text string, err error) {
	if d.inner != nil {
		text, err = d.inner.decode(t, input, final)
	} else {
		text, err = decoded(input)
	}
	if err != nil {
		return "", err
	}
	return d.scan(text, final), nil
}

func (d *newlineDecoder) scan(text string, final bool) string {
	if d.heldReturn && (text != "" || final) {
		text, d.heldReturn = "\r"+text, false
	}
	if !final && strings.HasSuffix(text, "\r") {
		text, d.heldReturn = text[:len(text)-1], true
	}
	returns, pairs := strings.Count(text, "\r"), 0
	if returns > 0 {
		pairs = strings.Count(text, "\r\n")
	}
	for i, count := range [...]int{returns - pairs, strings.Count(text, "\n") - pairs, pairs} {
		if count > 0 {
			d.seen |= 1 << i
		}
	}
	if returns > 0 && d.translate {
		return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	return text
}

func (d *newlineDecoder) state(t *object.Thread) (held string, flags int, err error) {
	if d.inner != nil {
		held, flags, err = d.inner.state(t)
	}
	if flags <<= 1; d.heldReturn {
		flags |= 1
	}
	return held, flags, err
}

func (d *newlineDecoder) setState(t *object.Thread, held string, flags int) error {
	if d.heldReturn = flags&1 != 0; d.inner == nil {
		return nil
	}
	return d.inner.setState(t, held, flags>>1)
}

func (d *newlineDecoder) reset(t *object.Thread) error {
	if d.seen, d.heldReturn = 0, false; d.inner == nil {
		return nil
	}
	return d.inner.reset(t)
}

func (d *newlineDecoder) newlines() object.Value {
	var seen []object.Value
	for i, ending := range lineEndings {
		if d != nil && d.seen&(1<<i) != 0 {
			seen = append(seen, object.String(ending))
		}
	}
	switch len(seen) {
	case 0:
		return object.None
	case 1:
		return seen[0]
	}
	return object.TupleOf(seen...)
}

// newlineMode is the newline argument of a text stream.
type newlineMode struct {
	translated bool   // it is None: any ending is read as "\n"
	ending     string // what it is otherwise; "" stands for any ending, left as it is
}

func parseNewline(newline *object.Str) (newlineMode, bool) {
	if newline == nil {
		return newlineMode{translated: true}, true
	}
	ending := newline.String()
	return newlineMode{ending: ending}, ending == "" || ending == "\n" || ending == "\r" || ending == "\r\n"
}

func (m newlineMode) universal() bool { return m.ending == "" }

// lineEnd returns the offset just past the first line ending in text, or -1.
func (m newlineMode) lineEnd(text string) int {
	ending := m.ending
	if m.universal() {
		ending = "\n"
	}
	var end int
	if m.translated || ending == m.ending {
		end = strings.Index(text, ending)
	} else if end = strings.IndexAny(text, "\r\n"); end >= 0 && strings.HasPrefix(text[end:], "\r\n") {
		end++
	}
	if end < 0 {
		return -1
	}
	return end + len(ending)
}

// written returns text with the line endings that the mode writes.
func (m newlineMode) written(text string) string {
	if m.rewrites() {
		return strings.ReplaceAll(text, "\n", m.ending)
	}
	return text
}

func (m newlineMode) rewrites() bool { return m.ending != "" && m.ending[0] == '\r' }

package io

import "github.com/krait/krait/internal/object"

// pair is BufferedRWPair.
type pair struct {
	base
	reader, writer object.Value
}

var pairType = object.NewType[pair]("_io.BufferedRWPair", bufferedBaseType, object.Subclassable)

func init() {
	pairType.Doc = "Buffers for a raw stream to read from and another to write to."
	pairType.New = allocate[pair]
	pairType.Init = object.Fn4("BufferedRWPair($self, reader, writer, buffer_size=8192, /)", initPair).Call
	pairType.Define(func(d *object.Definition) {
		for _, signature := range []string{"read($self, size=-1, /)", "peek($self, size=0, /)", "read1($self, size=-1, /)",
			"readinto($self, buffer, /)", "readinto1($self, buffer, /)", "readable($self, /)"} {
			d.Methods(delegating(signature, readerOf))
		}
		d.Methods(delegating("write($self, buffer, /)", writerOf), forwarding(nameFlush, writerOf), forwarding(nameWritable, writerOf),
			object.Fn1("close($self, /)", closePair), object.Fn1("isatty($self, /)", pairIsTerminal))
		forwardAttributes(d, writerOf, nameClosed)
	})
}

func readerOf(self object.Value) (object.Value, error) {
	p := object.As[pair](self)
	return p.reader, p.check()
}

func writerOf(self object.Value) (object.Value, error) {
	p := object.As[pair](self)
	return p.writer, p.check()
}

func (p *pair) check() error {
	if p.writer.IsNil() {
		return errUninitialized()
	}
	return nil
}

func delegating(signature string, to inner) (spec *object.Spec) {
	spec = object.Raw(signature, func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		stream, err := to(self)
		if err = either(err, object.NoKeywords(spec.Name, kw)); err != nil {
			return object.Nil, err
		}
		return t.CallMethod(stream, t.Intern(spec.Name), args...)
	})
	return spec
}

func initPair(t *object.Thread, p *pair, reader, writer object.Value, size int) (object.Value, error) {
	p.writer = object.Nil
	err := require(t, reader, nameReadable)
	if err == nil {
		err = require(t, writer, nameWritable)
	}
	if err == nil {
		p.reader, err = t.Call(readerType.Value(), reader, object.Int(size))
	}
	if err == nil {
		p.writer, err = t.Call(writerType.Value(), writer, object.Int(size))
	}
	return none(err)
}

func closePair(t *object.Thread, p *pair) (object.Value, error) {
	if err := p.check(); err != nil {
		return object.Nil, err
	}
	_, first := t.CallMethod(p.writer, nameClose)
	_, second := t.CallMethod(p.reader, nameClose)
	return none(either(first, second))
}

func pairIsTerminal(t *object.Thread, p *pair) (object.Value, error) {
	if err := p.check(); err != nil {
		return object.Nil, err
	}
	if answer, err := t.CallMethod(p.writer, nameIsatty); answer != object.False {
		return answer, err
	}
	return t.CallMethod(p.reader, nameIsatty)
}

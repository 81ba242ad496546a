// Package multibyte has the modules behind the East Asian codecs: _multibytecodec, _codecs_cn,
// _codecs_jp, _codecs_kr and _codecs_tw.
//
// It is part of the engine's insides and is not offered as an API.
package multibyte

import (
	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/object"
)

type table struct {
	object.Header
	*codec.Multibyte
}

// coder is the base of a class in Lib/encodings. That has a codec attribute, and its other base,
// from the module codecs, gives it errors and the methods that need no table.
type coder struct {
	object.Header
	pending string // an unfinished character
}

var (
	tableType   = object.NewType[table]("_multibytecodec.MultibyteCodec", object.ObjectType, 0)
	encoderType = object.NewType[coder]("_multibytecodec.MultibyteIncrementalEncoder", object.ObjectType, object.Subclassable)
	decoderType = object.NewType[coder]("_multibytecodec.MultibyteIncrementalDecoder", object.ObjectType, object.Subclassable)
	readerType  = object.NewType[coder]("_multibytecodec.MultibyteStreamReader", object.ObjectType, object.Subclassable)
	writerType  = object.NewType[coder]("_multibytecodec.MultibyteStreamWriter", object.ObjectType, object.Subclassable)
)

// Init fills _multibytecodec.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(encoderType, decoderType, readerType, writerType)
	return nil
}

// InitRegion fills one of the other modules.
func InitRegion(_ *object.Thread, m *object.Module) error {
	m.Functions(object.Fn1("getcodec(encoding, /)", func(_ *object.Thread, name string) (object.Value, error) {
		loaded, err := codec.LoadMultibyte(name)
		if err != nil {
			return object.Nil, object.LookupError.Errorf("krait does not have the encoding %s", name)
		}
		c := object.New[table](tableType)
		c.Multibyte = loaded
		return c.Value(), nil
	}))
	return nil
}

func newCoder(_ *object.Thread, cls object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	return object.New[coder](cls.AsType()).Value(), nil
}

func init() {
	encoderType.New, decoderType.New, writerType.New, readerType.New = newCoder, newCoder, newCoder, newReader
	tableType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn3("encode($self, /, input, errors=None)", encode),
			object.Fn3("decode($self, /, input, errors=None)", decoding(true)),
			object.Fn3("_decode_part($self, /, input, errors=None)", decoding(false)),
		)
	})
	encoderType.Define(func(d *object.Definition) {
		d.Methods(object.Fn3("encode($self, /, input, final=False)", func(t *object.Thread, c *coder, s *object.Str, _ bool) (object.Value, error) {
			result, err := c.convert(t, "encode", s.Value())
			if err != nil {
				return object.Nil, err
			}
			return result[0], nil
		}))
	})
	decoderType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn3("decode($self, /, input, final=False)", decodeMore),
			object.Fn1("reset($self, /)", func(_ *object.Thread, c *coder) (object.Value, error) {
				c.pending = ""
				return object.None, nil
			}),
			object.Fn1("getstate($self, /)", func(_ *object.Thread, c *coder) (object.Value, error) {
				return object.TupleOf(object.BytesFromString(c.pending), object.Int(0)), nil
			}),
			object.Fn2("setstate($self, state, /)", func(_ *object.Thread, c *coder, state *object.Tuple) (object.Value, error) {
				if state.Len() != 2 || state.Items()[0].Bytes() == nil {
					return object.Nil, object.TypeError.Exception("setstate(): illegal state argument")
				}
				c.pending = state.Items()[0].Bytes().String()
				return object.None, nil
			}),
		)
	})
}

// newReader gives a stream reader a decode that leaves an unfinished character for the next read.
func newReader(t *object.Thread, cls object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	reader := object.New[coder](cls.AsType())
	c, err := reader.table(t)
	if err != nil {
		return object.Nil, err
	}
	decode, err := t.GetAttrString(c.Value(), "_decode_part")
	if err != nil {
		return object.Nil, err
	}
	return reader.Value(), t.SetAttrString(reader.Value(), "decode", decode)
}

func encode(t *object.Thread, c *table, s, errors *object.Str) (object.Value, error) {
	data, err := c.Encode(s.String(), encoding.Handler(t, encoding.NameOr(errors, "strict")))
	if err != nil {
		return object.Nil, encoding.EncodeError(t, err)
	}
	return object.TupleOf(object.BytesFromString(data), object.Int(s.Len())), nil
}

func decoding(final bool) func(*object.Thread, *table, []byte, *object.Str) (object.Value, error) {
	return func(t *object.Thread, c *table, data []byte, errors *object.Str) (object.Value, error) {
		text, used, err := c.Decode(string(data), encoding.Handler(t, encoding.NameOr(errors, "strict")), final)
		if err != nil {
			return object.Nil, encoding.DecodeError(t, err)
		}
		return object.TupleOf(object.String(text), object.Int(used)), nil
	}
}

func (c *coder) table(t *object.Thread) (*table, error) {
	v, err := t.GetAttrString(c.Value(), "codec")
	if err == nil && v.Type() != tableType {
		err = object.TypeError.Exception("codec is unexpected type")
	}
	return object.As[table](v), err
}

// convert calls a method of the table, and returns the output and the length of the input used.
func (c *coder) convert(t *object.Thread, method string, input object.Value) ([]object.Value, error) {
	own, err := c.table(t)
	if err != nil {
		return nil, err
	}
	errors, err := t.GetAttrString(c.Value(), "errors")
	if err != nil {
		return nil, err
	}
	result, err := t.CallMethod(own.Value(), t.Intern(method), input, errors)
	if err != nil {
		return nil, err
	}
	return result.Tuple().Items(), nil
}

func decodeMore(t *object.Thread, c *coder, data []byte, final bool) (object.Value, error) {
	input, method := c.pending+string(data), "_decode_part"
	if final {
		method = "decode"
	}
	result, err := c.convert(t, method, object.BytesFromString(input))
	if err != nil {
		return object.Nil, err
	}
	c.pending = input[min(int(result[1].Payload()), len(input)):]
	return result[0], nil
}

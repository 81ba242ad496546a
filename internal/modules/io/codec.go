package io

import (
	"strings"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// decoder is an incremental decoder. Its state is the input that it holds back, and some flags.
type decoder interface {
	decode(t *object.Thread, input object.Value, final bool) (string, error)
	state(t *object.Thread) (held string, flags int, err error)
	setState(t *object.Thread, held string, flags int) error
	reset(t *object.Thread) error
}

// plainCodec names an encoding that streams convert by themselves, or is empty.
type plainCodec string

const (
	utf8   plainCodec = "utf-8"
	ascii  plainCodec = "ascii"
	latin1 plainCodec = "latin-1"
)

func plainCodecNamed(name string) plainCodec {
	switch strings.ToLower(name) {
	case "utf-8", "utf8", "utf_8":
		return utf8
	case "ascii", "us-ascii":
		return ascii
	case "latin-1", "latin1", "latin_1", "iso-8859-1", "iso8859-1":
		return latin1
	}
	return ""
}

func (c plainCodec) encode(t *object.Thread, text string, errors object.Value) (string, error) {
	if c == utf8 && wtf8.IndexSurrogate(text) < 0 || wtf8.IsASCII(text) {
		return text, nil
	}
	data, err := t.CallMethod(object.String(text), nameEncode, object.String(string(c)), errors)
	if err != nil {
		return "", err
	}
	return data.Bytes().String(), nil
}

type plainDecoder struct {
	codec  plainCodec
	errors object.Value
	held   string
}

func (d *plainDecoder) decode(t *object.Thread, input object.Value, final bool) (string, error) {
	b, err := t.BytesOf(input)
	if err != nil {
		return "", err
	}
	data := object.View(b)
	if input.Bytes() == nil {
		data = string(b)
	}
	data = d.held + data
	var text string
	used, function := len(data), "utf_8_decode"
	switch d.codec {
	case latin1:
		text = codec.DecodeLatin1(data)
	case ascii:
		text, err = codec.DecodeASCII(data, codec.Strict)
		function = "ascii_decode"
	default:
		text, used, err = codec.DecodeUTF8(data, codec.Strict, final)
	}
	if err != nil {
		if text, used, err = d.decodeFaulty(t, function, data, final); err != nil {
			return "", err
		}
	}
	d.held = data[used:]
	return text, nil
}

// decodeFaulty leaves input that needs the error handler to _codecs.
func (d *plainDecoder) decodeFaulty(t *object.Thread, function, data string, final bool) (string, int, error) {
	decode, err := t.ImportFrom("_codecs", function)
	if err != nil {
		return "", 0, err
	}
	args := []object.Value{object.BytesFromString(data), d.errors}
	if d.codec == utf8 {
		args = append(args, object.Bool(final))
	}
	result, err := t.Call(decode, args...)
	if err != nil {
		return "", 0, err
	}
	parts := result.Tuple().Items()
	used, _ := parts[1].Small()
	return parts[0].Str().String(), min(int(used), len(data)), nil
}

func (d *plainDecoder) state(*object.Thread) (string, int, error) { return d.held, 0, nil }

func (d *plainDecoder) setState(_ *object.Thread, held string, _ int) error {
	d.held = held
	return nil
}

func (d *plainDecoder) reset(t *object.Thread) error { return d.setState(t, "", 0) }

// foreignDecoder is a decoder that is a Python object.
type foreignDecoder struct{ object object.Value }

func (d *foreignDecoder) decode(t *object.Thread, input object.Value, final bool) (string, error) {
	text, err := t.CallMethod(d.object, nameDecode, input, object.Bool(final))
	if err != nil {
		return "", err
	}
	return decoded(text)
}

func decoded(text object.Value) (string, error) {
	if text.Str() == nil {
		return "", object.TypeError.Errorf("decoder should return a string result, not '%s'", text.TypeName())
	}
	return text.Str().String(), nil
}

func (d *foreignDecoder) state(t *object.Thread) (string, int, error) {
	state, err := t.CallMethod(d.object, nameGetState)
	if err != nil {
		return "", 0, err
	}
	return unpackState(t, state)
}

func unpackState(t *object.Thread, state object.Value) (string, int, error) {
	if state.Tuple().Len() != 2 {
		return "", 0, object.TypeError.Exception("illegal decoder state")
	}
	held := state.Tuple().Items()[0]
	if held.Bytes() == nil {
		return "", 0, object.TypeError.Errorf("illegal decoder state: the first item should be a bytes object, not '%s'", held.TypeName())
	}
	flags, err := t.AsInt(state.Tuple().Items()[1])
	return held.Bytes().String(), flags, err
}

func packState(held string, flags int) object.Value {
	return object.TupleOf(object.BytesFromString(held), object.Int(flags))
}

func (d *foreignDecoder) setState(t *object.Thread, held string, flags int) error {
	_, err := t.CallMethod(d.object, nameSetState, packState(held, flags))
	return err
}

func (d *foreignDecoder) reset(t *object.Thread) error {
	_, err := t.CallMethod(d.object, nameReset)
	return err
}

// lookUpCodec returns the CodecInfo of a text encoding.
func lookUpCodec(t *object.Thread, encoding object.Value) (object.Value, error) {
	lookup, err := t.ImportFrom("_codecs", "lookup")
	if err != nil {
		return object.Nil, err
	}
	info, err := t.Call(lookup, encoding)
	if err != nil {
		return object.Nil, err
	}
	isText, err := t.OptionalAttr(info, t.Intern("_is_text_encoding"))
	if isText == object.False {
		err = object.LookupError.Errorf("'%s' is not a text encoding; use codecs.open() to handle arbitrary codecs", encoding.Str())
	}
	return info, err
}

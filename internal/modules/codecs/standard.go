package codecs

import (
	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/object"
)

type (
	encodeFunc = func(s string, h codec.Handler) (string, error)
	decodeFunc = func(src string, h codec.Handler, final bool) (text string, used int, err error)
)

func standardCodecs() []*object.Spec {
	specs := []*object.Spec{
		encoder("utf_8", codec.EncodeUTF8), decoder("utf_8", codec.DecodeUTF8),
		encoder("utf_7", infallible(codec.EncodeUTF7)), decoder("utf_7", codec.DecodeUTF7),
		encoder("ascii", codec.EncodeASCII), encoder("latin_1", codec.EncodeLatin1),
		encoder("unicode_escape", infallible(codec.EncodeUnicodeEscape)),
		encoder("raw_unicode_escape", infallible(codec.EncodeRawUnicodeEscape)),
		object.Fn2("ascii_decode(data, errors=None, /)", func(t *object.Thread, data []byte, errors *object.Str) (object.Value, error) {
			text, err := codec.DecodeASCII(string(data), handler(t, errors))
			return decoded(t, text, len(data), err)
		}),
		object.Fn2("latin_1_decode(data, errors=None, /)", func(t *object.Thread, data []byte, _ *object.Str) (object.Value, error) {
			return decoded(t, codec.DecodeLatin1(string(data)), len(data), nil)
		}),
		object.Fn3("unicode_escape_decode(data, errors=None, final=True, /)", decodeUnicodeEscape),
		object.Fn3("raw_unicode_escape_decode(data, errors=None, final=True, /)", decodeRawUnicodeEscape),
		object.Fn2("escape_decode(data, errors=None, /)", decodeBytesEscape),
		object.Fn2("escape_encode(data, errors=None, /)", func(_ *object.Thread, data *object.Bytes, _ *object.Str) (object.Value, error) {
			return bytesAndCount(codec.EncodeBytesEscape(data.String()), len(data.String())), nil
		}),
		object.Fn2("readbuffer_encode(data, errors=None, /)", func(t *object.Thread, v object.Value, _ *object.Str) (object.Value, error) {
			data, err := textOrBytes(t, v)
			if err != nil {
				return object.Nil, err
			}
			return bytesAndCount(data, len(data)), nil
		}),
	}
	return append(append(specs, wideCodecs("utf_16", codec.UTF16)...), wideCodecs("utf_32", codec.UTF32)...)
}

func wideCodecs(name string, w codec.Wide) []*object.Spec {
	encode := func(order codec.ByteOrder) encodeFunc {
		return func(s string, h codec.Handler) (string, error) { return w.Encode(s, order, h) }
	}
	decode := func(order codec.ByteOrder) decodeFunc {
		return func(src string, h codec.Handler, final bool) (string, int, error) {
			return w.Decode(src, new(order), h, final)
		}
	}
	return []*object.Spec{
		encoder(name+"_le", encode(codec.LittleEndian)), decoder(name+"_le", decode(codec.LittleEndian)),
		encoder(name+"_be", encode(codec.BigEndian)), decoder(name+"_be", decode(codec.BigEndian)),
		decoder(name, decode(codec.Marked)),
		object.Fn3(name+"_encode(str, errors=None, byteorder=0, /)", func(t *object.Thread, s, errors *object.Str, order codec.ByteOrder) (object.Value, error) {
			return encoded(t, encode(order), s, errors)
		}),
		object.Fn4(name+"_ex_decode(data, errors=None, byteorder=0, final=False, /)",
			func(t *object.Thread, data []byte, errors *object.Str, order codec.ByteOrder, final bool) (object.Value, error) {
				text, used, err := w.Decode(string(data), &order, handler(t, errors), final)
				if err != nil {
					return object.Nil, encoding.DecodeError(t, err)
				}
				return object.TupleOf(object.String(text), object.Int(used), object.Int(order)), nil
			}),
	}
}

func handler(t *object.Thread, errors *object.Str) codec.Handler {
	return encoding.Handler(t, encoding.NameOr(errors, "strict"))
}

func infallible(encode func(string) string) encodeFunc {
	return func(s string, _ codec.Handler) (string, error) { return encode(s), nil }
}

func encoder(name string, encode encodeFunc) *object.Spec {
	return object.Fn2(name+"_encode(str, errors=None, /)", func(t *object.Thread, s, errors *object.Str) (object.Value, error) {
		return encoded(t, encode, s, errors)
	})
}

func decoder(name string, decode decodeFunc) *object.Spec {
	return object.Fn3(name+"_decode(data, errors=None, final=False, /)", func(t *object.Thread, data []byte, errors *object.Str, final bool) (object.Value, error) {
		text, used, err := decode(string(data), handler(t, errors), final)
		return decoded(t, text, used, err)
	})
}

func bytesAndCount(data string, used int) object.Value {
	return object.TupleOf(object.BytesFromString(data), object.Int(used))
}

func encoded(t *object.Thread, encode encodeFunc, s, errors *object.Str) (object.Value, error) {
	data, err := encode(s.String(), handler(t, errors))
	if err != nil {
		return object.Nil, encoding.EncodeError(t, err)
	}
	return bytesAndCount(data, s.Len()), nil
}

func decoded(t *object.Thread, text string, used int, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, encoding.DecodeError(t, err)
	}
	return object.TupleOf(object.String(text), object.Int(used)), nil
}

// textOrBytes returns the content of a bytes-like object, or a str in UTF-8.
func textOrBytes(t *object.Thread, v object.Value) (string, error) {
	if s := v.Str(); s != nil {
		data, err := codec.EncodeUTF8(s.String(), codec.Strict)
		return data, encoding.EncodeError(t, err)
	}
	return encoding.Frozen(t, v)
}

func warn(t *object.Thread, warning string) error {
	if warning == "" {
		return nil
	}
	return t.Warn(object.DeprecationWarning, warning)
}

func decodeUnicodeEscape(t *object.Thread, v object.Value, errors *object.Str, final bool) (object.Value, error) {
	data, err := textOrBytes(t, v)
	if err != nil {
		return object.Nil, err
	}
	text, used, warning, err := codec.DecodeUnicodeEscape(data, handler(t, errors), final)
	if err == nil {
		err = warn(t, warning)
	}
	return decoded(t, text, used, err)
}

func decodeRawUnicodeEscape(t *object.Thread, v object.Value, errors *object.Str, final bool) (object.Value, error) {
	data, err := textOrBytes(t, v)
	if err != nil {
		return object.Nil, err
	}
	text, used, err := codec.DecodeRawUnicodeEscape(data, handler(t, errors), final)
	return decoded(t, text, used, err)
}

func decodeBytesEscape(t *object.Thread, v object.Value, errors *object.Str) (object.Value, error) {
	src, err := textOrBytes(t, v)
	if err != nil {
		return object.Nil, err
	}
	data, warning, err := codec.DecodeBytesEscape(src, encoding.NameOr(errors, "strict"))
	if err != nil {
		return object.Nil, object.ValueError.Exception(err.Error())
	}
	if err := warn(t, warning); err != nil {
		return object.Nil, err
	}
	return bytesAndCount(data, len(src)), nil
}

// Package encoding converts between str and bytes by the name of a codec. The
// UTF, ASCII and Latin-1 codecs are built in; any other is found through the
// engine's registry, which loads the library's encodings package when first asked.
//
// It is part of the engine's insides and is not offered as an API.
package encoding

import (
	"strings"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
)

// NameOr returns the content of an optional argument.
func NameOr(name *object.Str, fallback string) string {
	if name == nil {
		return fallback
	}
	return name.String()
}

// Native returns the usual spelling of the built-in codec that name means, or "".
func Native(name string) string {
	if name == "utf-8" || name == "ascii" {
		return name
	}
	var room [24]byte
	switch string(appendNormalized(room[:0], name)) {
	case "utf_8", "utf8", "u8":
		return "utf-8"
	case "utf_8_sig":
		return "utf-8-sig"
	case "ascii", "us_ascii":
		return "ascii"
	case "latin_1", "latin1", "latin", "l1", "iso_8859_1", "iso8859_1":
		return "latin-1"
	case "utf_7", "utf7":
		return "utf-7"
	case "utf_16", "utf16":
		return "utf-16"
	case "utf_16_le", "utf_16le":
		return "utf-16-le"
	case "utf_16_be", "utf_16be":
		return "utf-16-be"
	case "utf_32", "utf32":
		return "utf-32"
	case "utf_32_le", "utf_32le":
		return "utf-32-le"
	case "utf_32_be", "utf_32be":
		return "utf-32-be"
	}
	return ""
}

// appendNormalized appends name in lower case, with an underscore for each inner run of punctuation.
func appendNormalized(dst []byte, name string) []byte {
	gap := false
	for _, c := range []byte(name) {
		if c-'A' < 26 {
			c += 'a' - 'A'
		}
		if c-'a' >= 26 && c-'0' >= 10 && c != '.' && c != 0 {
			gap = len(dst) > 0
			continue
		}
		if gap {
			dst = append(dst, '_')
		}
		dst, gap = append(dst, c), false
	}
	return dst
}

// wide takes apart the usual spelling of a UTF-16 or UTF-32 codec.
func wide(native string) (w codec.Wide, order codec.ByteOrder) {
	if w = codec.UTF16; strings.HasPrefix(native, "utf-32") {
		w = codec.UTF32
	}
	if strings.HasSuffix(native, "le") {
		order = codec.LittleEndian
	} else if strings.HasSuffix(native, "be") {
		order = codec.BigEndian
	}
	return w, order
}

const signature = "\xef\xbb\xbf"

func checkName(name string) error {
	if strings.IndexByte(name, 0) >= 0 {
		return object.ValueError.Errorf("embedded null character")
	}
	return nil
}

// checkNames refuses names that cannot be right and, if asked to, any that is unknown but not yet needed.
func checkNames(t *object.Thread, name, errors string) error {
	err := checkName(errors)
	if err == nil && t.Engine.CheckCodecNames {
		if _, err = LookupError(t, errors); err == nil && Native(name) == "" {
			_, err = Lookup(t, name)
		}
	}
	return err
}

// Encode implements s.encode(name, errors).
func Encode(t *object.Thread, s *object.Str, name, errors string) (object.Value, error) {
	err := checkNames(t, name, errors)
	if err != nil {
		return object.Nil, err
	}
	data, native := s.String(), Native(name)
	switch native {
	case "":
		return encodeByRegistry(t, s, name, errors)
	case "utf-8":
		if !s.IsASCII() {
			data, err = codec.EncodeUTF8(data, Handler(t, errors))
		}
	case "utf-8-sig":
		data, err = codec.EncodeUTF8(data, Handler(t, errors))
		data = signature + data
	case "ascii":
		data, err = codec.EncodeASCII(data, Handler(t, errors))
	case "latin-1":
		data, err = codec.EncodeLatin1(data, Handler(t, errors))
	case "utf-7":
		data = codec.EncodeUTF7(data)
	default:
		w, order := wide(native)
		data, err = w.Encode(data, order, Handler(t, errors))
	}
	if err != nil {
		return object.Nil, EncodeError(t, err)
	}
	return object.BytesFromString(data), nil
}

// Frozen returns the content of a bytes-like object, copied unless it cannot change.
func Frozen(t *object.Thread, v object.Value) (string, error) {
	if v.Exact() == object.KindBytes {
		return v.Bytes().String(), nil
	}
	data, err := t.BytesOf(v)
	return string(data), err
}

// Decode implements str(v, name, errors) for a bytes-like object.
func Decode(t *object.Thread, v object.Value, name, errors string) (*object.Str, error) {
	data, err := Frozen(t, v)
	if err != nil {
		return nil, err
	}
	return DecodeString(t, data, name, errors)
}

// DecodeString is Decode for bytes in a Go string, which the result may share.
func DecodeString(t *object.Thread, data, name, errors string) (*object.Str, error) {
	err := checkNames(t, name, errors)
	if err != nil || data == "" {
		return object.EmptyStr, err
	}
	var text string
	switch native := Native(name); native {
	case "":
		return decodeByRegistry(t, data, name, errors)
	case "utf-8-sig":
		data = strings.TrimPrefix(data, signature)
		fallthrough
	case "utf-8":
		text, _, err = codec.DecodeUTF8(data, Handler(t, errors), true)
	case "ascii":
		text, err = codec.DecodeASCII(data, Handler(t, errors))
	case "latin-1":
		text = codec.DecodeLatin1(data)
	case "utf-7":
		text, _, err = codec.DecodeUTF7(data, Handler(t, errors), true)
	default:
		w, order := wide(native)
		text, _, err = w.Decode(data, &order, Handler(t, errors), true)
	}
	if err != nil {
		return nil, DecodeError(t, err)
	}
	return object.NewStr(text), nil
}

func encodeByRegistry(t *object.Thread, s *object.Str, name, errors string) (object.Value, error) {
	info, err := LookupText(t, name, "codecs.encode()")
	if err != nil {
		return object.Nil, err
	}
	switch v, err := Encoding.Apply(t, info, name, s.Value(), object.String(errors)); {
	case err != nil || v.Kind() == object.KindBytes:
		return v, err
	case v.Kind() == object.KindByteArray:
		warning := "encoder " + name + " returned bytearray instead of bytes; use codecs.encode() to encode to arbitrary types"
		return object.BytesFromString(string(v.ByteArray().Data)), t.Warn(object.RuntimeWarning, warning)
	default:
		return object.Nil, object.TypeError.Errorf("'%s' encoder returned '%s' instead of 'bytes'; use codecs.encode() to encode to arbitrary types", name, v.TypeName())
	}
}

func decodeByRegistry(t *object.Thread, data, name, errors string) (*object.Str, error) {
	info, err := LookupText(t, name, "codecs.decode()")
	if err != nil {
		return nil, err
	}
	v, err := Decoding.Apply(t, info, name, object.BytesFromString(data), object.String(errors))
	if err != nil {
		return nil, err
	}
	if v.Kind() != object.KindStr {
		return nil, object.TypeError.Errorf("'%s' decoder returned '%s' instead of 'str'; use codecs.decode() to decode to arbitrary types", name, v.TypeName())
	}
	return v.Str(), nil
}

package host

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
)

var (
	nameFSPath = object.Name("__fspath__")
	nameEncode = object.Name("encode")
	nameFileno = object.Name("fileno")
)

// Decode returns the str for a name, an argument or a variable from the operating system.
func Decode(s string) object.Value {
	text, _, _ := codec.DecodeUTF8(s, codec.SurrogateEscape, true) // that policy decodes anything
	return object.String(text)
}

// DecodeAll returns a list of what Decode gives.
func DecodeAll(all []string) *object.List {
	list := object.NewList()
	for _, s := range all {
		list.Append(Decode(s))
	}
	return list
}

// Encode is the inverse of Decode.
func Encode(t *object.Thread, s *object.Str) (string, error) {
	data, err := codec.EncodeUTF8(s.String(), codec.SurrogateEscape)
	if err != nil { // have the codec itself raise
		_, err = t.CallMethod(s.Exact().Value(), nameEncode, object.String("utf-8"), object.String("surrogateescape"))
	}
	return data, err
}

// IsPath reports whether FSPath accepts v's type.
func IsPath(t *object.Thread, v object.Value) bool {
	return v.Str() != nil || v.Bytes() != nil || !t.Lookup(v.Type(), nameFSPath).Absent()
}

// FSPath implements os.fspath.
func FSPath(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Str() != nil || v.Bytes() != nil {
		return v, nil
	}
	if !IsPath(t, v) {
		return object.Nil, object.TypeError.Errorf("expected str, bytes or os.PathLike object, not %s", v.Type().Name)
	}
	path, err := t.CallSpecial(v, nameFSPath)
	if err == nil && path.Str() == nil && path.Bytes() == nil {
		return object.Nil, object.TypeError.Errorf("expected %s.__fspath__() to return str or bytes, not %s", v.Type().Name, path.Type().Name)
	}
	return path, err
}

// Path returns a path-like object as the operating system takes it.
func Path(t *object.Thread, v object.Value) (string, error) {
	v, err := FSPath(t, v)
	if err != nil {
		return "", err
	}
	var path string
	if b := v.Bytes(); b != nil {
		path = b.String()
	} else if path, err = Encode(t, v.Str()); err != nil {
		return "", err
	}
	if strings.IndexByte(path, 0) >= 0 {
		return "", object.ValueError.Exception("embedded null byte")
	}
	return path, nil
}

// CInt converts an argument that must fit 32 bits, as descriptors and flags must.
func CInt(t *object.Thread, v object.Value) (int, error) {
	n, err := t.AsInt(v)
	if err == nil && (n > math.MaxInt32 || n < math.MinInt32) || object.Matches(err, object.OverflowError) {
		return 0, object.OverflowError.Exception("Python int too large to convert to C int")
	}
	return n, err
}

// Descriptor returns the descriptor of an int or of an object with a fileno method.
func Descriptor(t *object.Thread, v object.Value) (int, error) {
	if v.IsBool() {
		if err := t.Warn(object.RuntimeWarning, "bool is used as a file descriptor"); err != nil {
			return 0, err
		}
	}
	if !v.IsInt() {
		fileno, err := t.OptionalAttr(v, nameFileno)
		if err != nil {
			return 0, err
		}
		if fileno.IsNil() {
			return 0, object.TypeError.Exception("argument must be an int, or have a fileno() method.")
		}
		if v, err = t.Call(fileno); err != nil {
			return 0, err
		}
		if !v.IsInt() {
			return 0, object.TypeError.Exception("fileno() returned a non-integer")
		}
	}
	fd, err := CInt(t, v)
	if err == nil && fd < 0 {
		return 0, object.ValueError.Errorf("file descriptor cannot be a negative integer (%d)", fd)
	}
	return fd, err
}

// WritableBuffer takes the memory of the argument of a function such as readinto.
func WritableBuffer(t *object.Thread, function string, v object.Value) (object.Buffer, error) {
	b, err := t.Buffer(v)
	if err != nil || b.ReadOnly {
		b.Close()
		return b, object.TypeError.Errorf("%s() argument must be read-write bytes-like object, not %s", function, v.TypeName())
	}
	return b, nil
}

// Package format runs the plans of package fmtplan on Python objects: the %
// operator, str.format and f-strings. Text and numbers are written straight
// into one buffer on the stack, so the result is usually the only allocation.
//
// It is part of the engine's insides and is not offered as an API.
package format

import (
	"strconv"

	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/wtf8"
)

// room is the buffer that most results fit.
type room [192]byte

func raise(err *numfmt.Error) error {
	switch {
	case err == nil:
		return nil
	case err.Kind == numfmt.MemoryError:
		return object.NewException(object.MemoryError)
	case err.Kind == numfmt.OverflowError:
		return object.OverflowError.Exception(err.Message)
	}
	return object.ValueError.Exception(err.Message)
}

// Convert applies the conversion 's', 'r' or 'a'.
func Convert(t *object.Thread, v object.Value, conversion rune) (*object.Str, error) {
	switch conversion {
	case 's':
		return t.Str(v)
	case 'r':
		return t.Repr(v)
	case 'a':
		s, err := t.Repr(v)
		if err != nil || s.IsASCII() {
			return s, err
		}
		return object.StrFromBytes(strs.AppendASCII(nil, s.String())), nil
	}
	if ' ' < conversion && conversion <= '~' {
		return nil, object.ValueError.Errorf("Unknown conversion specifier %c", conversion)
	}
	return nil, object.ValueError.Errorf(`Unknown conversion specifier \x%x`, conversion)
}

// appendPlain appends str(v) if v is a built-in whose text needs no call.
func appendPlain(dst []byte, v object.Value) ([]byte, bool) {
	if v.Exact() == object.KindStr {
		return append(dst, object.As[object.Str](v).String()...), true
	}
	if i, ok := v.Small(); ok {
		return strconv.AppendInt(dst, i, 10), true
	}
	if x, ok := v.PlainFloat(); ok {
		return numfmt.AppendFloatRepr(dst, x), true
	}
	return dst, false
}

// appendBySpec appends format(v, spec) if v is a built-in that needs no call and suits the spec.
func appendBySpec(dst []byte, v object.Value, f *fmtplan.Field) ([]byte, bool) {
	spec := &f.Spec
	var out []byte
	var err *numfmt.Error
	if i, ok := v.Small(); ok && spec.Type != 'n' {
		out, err = numfmt.AppendInt(dst, i, spec)
	} else if x, ok := v.Float64(); ok && v.Exact() == object.KindFloat && spec.Type != 'n' {
		out, err = numfmt.AppendFloat(dst, x, spec)
	} else if s := v.Str(); v.Exact() == object.KindStr && f.Shortcut.Str != fmtplan.ByCall {
		out, err = appendText(dst, s.String(), s.Len(), spec)
	} else {
		return dst, false
	}
	if err != nil {
		return dst, false
	}
	return out, true
}

// appendText appends s, which has length characters, cut and padded as the spec says.
func appendText(dst []byte, s string, length int, spec *numfmt.Spec) ([]byte, *numfmt.Error) {
	switch limit := spec.Precision; {
	case limit < 0 || limit >= length:
	case length == len(s):
		s, length = s[:limit], limit
	default:
		s, length = s[:wtf8.Offset(s, limit)], limit
	}
	return spec.AppendPadded(dst, s, length)
}

// Str implements str.__format__.
func Str(t *object.Thread, s *object.Str, specText string) (object.Value, error) {
	if specText == "" {
		return valueOf(t.Str(s.Value()))
	}
	spec, failure := numfmt.ParseSpec(specText, 's', s.Value().TypeName())
	if failure == nil && spec.Type != 's' {
		failure = spec.UnknownType(s.Value().TypeName())
	}
	if failure != nil {
		return object.Nil, raise(failure)
	}
	if err := t.CheckSize(spec.Width, 1); err != nil {
		return object.Nil, err
	}
	if misfit := fmtplan.MisfitForStr(&spec); misfit != "" {
		return object.Nil, object.ValueError.Errorf("%s not allowed in string format specifier", misfit)
	}
	var buf room
	out, failure := appendText(buf[:0], s.String(), s.Len(), &spec)
	return finish(out, raise(failure))
}

func valueOf(s *object.Str, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func finish(out []byte, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.StrFromBytes(out).Value(), nil
}

package number

import (
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
)

// Error returns the exception that err stands for, or nil for nil.
func Error(err *numfmt.Error) error {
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

// AppendFormat appends an int, a float or a complex number as a spec that is not empty asks.
func AppendFormat(t *object.Thread, dst []byte, v object.Value, text string) ([]byte, error) {
	var defaultType rune
	if v.IsInt() {
		defaultType = 'd'
	}
	spec, err := numfmt.ParseSpec(text, defaultType, v.TypeName())
	if err != nil {
		return dst, Error(err)
	}
	if err := t.CheckSize(spec.LeastSize(), 1); err != nil {
		return dst, err
	}
	if spec.Type != defaultType && !spec.IsFloatType() && spec.Type != 'n' && !(v.IsInt() && spec.IsIntType()) {
		return dst, Error(spec.UnknownType(v.TypeName()))
	}
	if x, ok := v.Float64(); ok {
		dst, err = numfmt.AppendFloat(dst, x, &spec)
	} else if i, ok := v.Int64(); ok {
		dst, err = numfmt.AppendInt(dst, i, &spec)
	} else if z := v.Complex(); z != nil {
		dst, err = numfmt.AppendComplex(dst, z.V, &spec)
	} else {
		var digits []byte // apart from dst, which would otherwise escape
		digits, err = numfmt.AppendBig(nil, view(v, &t.Bigs[0]), &spec, t.Engine.MaxStrDigits)
		dst = append(dst, digits...)
	}
	return dst, Error(err)
}

func format(t *object.Thread, v object.Value, spec string) (object.Value, error) {
	if spec == "" {
		s, err := t.Str(v)
		if err != nil {
			return object.Nil, err
		}
		return s.Value(), nil
	}
	var buf [64]byte
	text, err := AppendFormat(t, buf[:0], v, spec)
	if err != nil {
		return object.Nil, err
	}
	return object.StrFromBytes(text).Value(), nil
}

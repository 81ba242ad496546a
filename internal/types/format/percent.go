package format

import (
	"math"

	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/stringlike"
	"github.com/krait/krait/internal/wtf8"
)

// operands is what remains of the right side of %.
type operands struct {
	single  object.Value // taken before items
	items   []object.Value
	mapping object.Value
	isBytes bool
}

func operandsOf(right object.Value, isBytes bool) operands {
	if tuple := right.Tuple(); tuple != nil {
		return operands{items: tuple.Items(), isBytes: isBytes}
	}
	o := operands{single: right, isBytes: isBytes}
	k := right.Kind()
	if right.Type().GetItem != nil && k != object.KindStr && (!isBytes || k != object.KindBytes && k != object.KindByteArray) {
		o.mapping = right
	}
	return o
}

// Percent implements template % right.
func Percent(t *object.Thread, template *object.Str, right object.Value) (object.Value, error) {
	return PercentBy(t, t.Engine.Plans.Get(fmtplan.Percent, template.String(), template.Hash()), right)
}

// PercentBy is Percent for a template that has been parsed.
func PercentBy(t *object.Thread, plan *fmtplan.Plan, right object.Value) (object.Value, error) {
	if tuple := right.Tuple(); tuple != nil {
		return Run(t, plan, tuple.Items())
	}
	if len(plan.Fields) == 1 {
		if s := quick(t, plan, []object.Value{right}, nil); s != nil {
			return s.Value(), nil
		}
	}
	return runPercent(t, plan, operandsOf(right, false))
}

func runPercent(t *object.Thread, plan *fmtplan.Plan, o operands) (object.Value, error) {
	var buf room
	return finish(o.append(t, buf[:0], plan))
}

// BytesPercent implements template % right for bytes. The template must never change.
func BytesPercent(t *object.Thread, template string, right object.Value) ([]byte, error) {
	o := operandsOf(right, true)
	return o.append(t, make([]byte, 0, len(template)+16), t.Engine.Plans.Get(fmtplan.BytesPercent, template, object.HashString(template)))
}

func (o *operands) next() (v object.Value, err error) {
	switch {
	case !o.single.IsNil():
		v, o.single = o.single, object.Nil
	case len(o.items) > 0:
		v, o.items = o.items[0], o.items[1:]
	default:
		err = object.TypeError.Exception("not enough arguments for format string")
	}
	return v, err
}

func (o *operands) append(t *object.Thread, dst []byte, plan *fmtplan.Plan) ([]byte, error) {
	for i := range plan.Fields {
		f := &plan.Fields[i]
		dst = append(dst, f.Literal...)
		spec := &f.Spec
		if f.Arg == fmtplan.ByName || f.StarWidth || f.StarPrecision || f.Mistake != "" {
			completed := f.Spec
			if err := o.prepare(t, f, &completed); err != nil {
				return nil, err
			}
			spec = &completed
		}
		v, err := o.next()
		if err == nil {
			err = t.CheckSize(spec.LeastSize(), 1)
		}
		if err == nil {
			dst, err = o.appendValue(t, dst, v, f, spec)
		}
		if err == nil {
			err = t.CheckSize(len(dst), 1)
		}
		if err != nil {
			return nil, err
		}
	}
	if o.mapping.IsNil() && (len(o.items) > 0 || !o.single.IsNil()) {
		if o.isBytes {
			return nil, object.TypeError.Errorf("not all arguments converted during bytes formatting")
		}
		return nil, object.TypeError.Errorf("not all arguments converted during string formatting")
	}
	return append(dst, plan.Tail...), nil
}

// prepare fetches a field's name and stars.
func (o *operands) prepare(t *object.Thread, f *fmtplan.Field, spec *numfmt.Spec) (err error) {
	switch {
	case f.Arg != fmtplan.ByName:
	case o.mapping.IsNil():
		err = object.TypeError.Errorf("format requires a mapping")
	case f.Mistake == fmtplan.IncompleteKey:
	case o.isBytes:
		o.single, err = t.GetItem(o.mapping, object.BytesFromString(f.Name))
	default:
		o.single, err = itemNamed(t, o.mapping, f.Name)
	}
	if f.StarWidth && err == nil {
		if spec.Width, err = o.star(math.MaxInt, "ssize_t"); spec.Width < 0 {
			spec.Width, spec.Align = -spec.Width, '<'
		}
	}
	if f.StarPrecision && err == nil {
		spec.Precision, err = o.star(math.MaxInt32, "int")
		spec.Precision = max(spec.Precision, 0)
	}
	if f.Mistake != "" && err == nil {
		return object.ValueError.Exception(f.Mistake)
	}
	if f.StarWidth || f.StarPrecision {
		fmtplan.Settle(spec)
	}
	return err
}

func (o *operands) star(limit int64, typeName string) (int, error) {
	v, err := o.next()
	if err != nil {
		return 0, err
	}
	if !v.IsInt() {
		return 0, object.TypeError.Errorf("* wants int")
	}
	n, ok := v.Int64()
	if !ok || n > limit || n < -limit-1 {
		return 0, object.OverflowError.Errorf("Python int too large to convert to C %s", typeName)
	}
	return int(n), nil
}

func (o *operands) appendValue(t *object.Thread, dst []byte, v object.Value, f *fmtplan.Field, spec *numfmt.Spec) ([]byte, error) {
	var failure *numfmt.Error
	switch c := f.Conversion; c {
	case 'd', 'i', 'u', 'o', 'x', 'X':
		i, ok := v.Small()
		if !ok {
			return o.appendInteger(t, dst, v, c, spec)
		}
		dst, failure = numfmt.AppendInt(dst, i, spec)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		x, err := t.AsFloat(v)
		if err != nil && o.isBytes {
			err = object.TypeError.Errorf("float argument required, not %s", v.TypeName())
		}
		if err != nil {
			return nil, err
		}
		dst, failure = numfmt.AppendFloat(dst, x, spec)
	default:
		if c == 's' && !o.isBytes && spec.Width == 0 && spec.Precision < 0 {
			if out, ok := appendPlain(dst, v); ok {
				return out, nil
			}
		}
		text, length, err := o.text(t, v, f)
		if err != nil {
			return nil, err
		}
		if c == 'c' {
			dst, failure = spec.AppendPadded(dst, text, 1)
		} else {
			dst, failure = appendText(dst, text, length, spec)
		}
	}
	return dst, raise(failure)
}

func (o *operands) appendInteger(t *object.Thread, dst []byte, v object.Value, c rune, spec *numfmt.Spec) ([]byte, error) {
	i, wanted, err := v, "an integer", error(nil)
	if spec.Type == 'd' {
		wanted = "a real number"
	}
	switch typ := v.Type(); {
	case v.IsInt():
	case spec.Type == 'd' && typ.Int != nil:
		i, err = t.Call(object.IntType.Value(), v)
	default:
		i, err = t.Index(v)
	}
	if object.Matches(err, object.TypeError) {
		if c == 'i' && o.isBytes {
			c = 'd'
		}
		err = object.TypeError.Errorf("%%%c format: %s is required, not %s", c, wanted, v.TypeName())
	}
	if err != nil {
		return nil, err
	}
	dst, failure := numfmt.AppendBig(dst, i.Big(), spec, t.Engine.MaxStrDigits)
	return dst, raise(failure)
}

// text returns what a field that shows no number makes of v, and its length.
func (o *operands) text(t *object.Thread, v object.Value, f *fmtplan.Field) (string, int, error) {
	c := f.Conversion
	switch {
	case c == 'c':
		char, err := o.character(t, v)
		return char, 1, err
	case o.isBytes && (c == 's' || c == 'b'):
		data, err := bytesText(t, v)
		return data, len(data), err
	case o.isBytes && c == 'r':
		c = 'a'
	case c != 's' && c != 'r' && c != 'a':
		shown := c
		if !o.isBytes && (c < 31 || c > '~') {
			shown = '?'
		}
		return "", 0, object.ValueError.Errorf("unsupported format character '%c' (%#x) at index %d", shown, c, f.Position)
	}
	s, err := Convert(t, v, c)
	if err != nil {
		return "", 0, err
	}
	return s.String(), s.Len(), nil
}

func (o *operands) character(t *object.Thread, v object.Value) (string, error) {
	limit, limitText, wanted := wtf8.MaxRune, "0x110000", "int or char"
	if o.isBytes {
		limit, limitText, wanted = 0xFF, "256", "an integer in range(256) or a single byte"
	}
	switch k := v.Kind(); {
	case !o.isBytes && k == object.KindStr, o.isBytes && (k == object.KindBytes || k == object.KindByteArray):
		if stringlike.Length(v) == 1 {
			return stringlike.Content(v), nil
		}
	case v.Type().Index != nil:
		switch i, err := t.AsIndex(v, nil); {
		case object.Matches(err, object.TypeError):
		case err != nil:
			return "", err
		case i < 0 || i > limit:
			return "", object.OverflowError.Errorf("%%c arg not in range(%s)", limitText)
		case o.isBytes:
			return string([]byte{byte(i)}), nil
		default:
			return object.Char(rune(i)).String(), nil
		}
	}
	return "", object.TypeError.Errorf("%%c requires %s", wanted)
}

func bytesText(t *object.Thread, v object.Value) (string, error) {
	if k := v.Kind(); k == object.KindBytes || k == object.KindByteArray {
		return stringlike.Content(v), nil
	}
	if v.Type().Buffer == nil {
		if method, err := t.LookupSpecial(v, t.Intern("__bytes__")); err != nil {
			return "", err
		} else if method.IsNil() {
			return "", object.TypeError.Errorf("%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'", v.TypeName())
		}
	}
	data, err := t.Call(object.BytesType.Value(), v)
	if err != nil {
		return "", err
	}
	return stringlike.Content(data), nil
}

package format

import (
	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/object"
)

// An f-string formats each field before it evaluates the next. Nobody can tell if
// that is put off for a value that the field has a shortcut for, so such a value
// waits for the plan. Any other is formatted in its turn, and the plan gets the
// text. Lest the spec be applied twice, that is a subclass of str, which no
// waiting value is.
var finishedType = object.NewType[object.Str]("formatted_field", object.StrType, 0)

// Field formats one field of an f-string by itself.
func Field(t *object.Thread, plan *fmtplan.Plan, v object.Value) (object.Value, error) {
	f := &plan.Fields[0]
	if v.Exact() == object.KindStr && f.SpecText == "" && f.Shortcut.Str == fmtplan.Verbatim {
		return v, nil
	}
	if s := quick(t, plan, []object.Value{v}, nil); s != nil {
		return s.Value(), nil
	}
	if f.Conversion != 0 {
		s, err := Convert(t, v, f.Conversion)
		if err != nil {
			return object.Nil, err
		}
		v = s.Value()
	}
	return valueOf(t.Format(v, object.NewStr(f.SpecText)))
}

// Finished is Field for a value that cannot wait for the plan of the whole f-string.
func Finished(t *object.Thread, plan *fmtplan.Plan, v object.Value) (object.Value, error) {
	text, err := Field(t, plan, v)
	switch {
	case err != nil:
		return object.Nil, err
	case plan.Fields[0].SpecText == "":
		return text.Str().Exact().Value(), nil
	}
	return object.NewStrOf(finishedType, text.Str()).Value(), nil
}

// joinParts runs the plan of an f-string, where the quick path would not.
func joinParts(t *object.Thread, plan *fmtplan.Plan, values []object.Value) (object.Value, error) {
	size := len(plan.Tail)
	for i, v := range values {
		shown := 20 // a guess for a number
		if s := v.Str(); s != nil {
			shown = len(s.String())
		}
		size += len(plan.Fields[i].Literal) + shown
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	out := make([]byte, 0, size)
	for i, v := range values {
		f, ok := &plan.Fields[i], true
		switch out = append(out, f.Literal...); {
		case v.Kind() == object.KindStr && (f.SpecText == "" || v.Exact() != object.KindStr):
			out = append(out, v.Str().String()...)
		default:
			out, ok = appendBySpec(out, v, f)
		}
		if !ok {
			return object.Nil, object.SystemError.Errorf("bad bytecode: a part of an f-string is %s", v.TypeName())
		}
	}
	return object.String(object.View(append(out, plan.Tail...))), nil
}

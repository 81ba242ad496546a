package format

import (
	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/object"
)

// arguments are those of str.format, or the mapping of str.format_map.
type arguments struct {
	values  []object.Value
	names   []object.Value // of the last values
	mapping object.Value
}

func bracesPlan(t *object.Thread, template *object.Str) *fmtplan.Plan {
	return t.Engine.Plans.Get(fmtplan.Braces, template.String(), template.Hash())
}

// Method implements str.format.
func Method(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	plan := bracesPlan(t, self.Str())
	if s := quick(t, plan, args, kw.Items()); s != nil {
		return s.Value(), nil
	}
	return runBraces(t, plan, arguments{values: args, names: kw.Items()})
}

// Map implements str.format_map.
func Map(t *object.Thread, template *object.Str, mapping object.Value) (object.Value, error) {
	return runBraces(t, bracesPlan(t, template), arguments{mapping: mapping})
}

// Run runs a plan on positional arguments, the items of the tuple right of %, or the parts of an f-string.
func Run(t *object.Thread, plan *fmtplan.Plan, values []object.Value) (object.Value, error) {
	if plan.Syntax != fmtplan.Percent || len(values) == len(plan.Fields) {
		if s := quick(t, plan, values, nil); s != nil {
			return s.Value(), nil
		}
	}
	switch plan.Syntax {
	case fmtplan.Parts:
		return joinParts(t, plan, values)
	case fmtplan.Percent:
		return runPercent(t, plan, operands{items: values})
	}
	return runBraces(t, plan, arguments{values: values})
}

func runBraces(t *object.Thread, plan *fmtplan.Plan, a arguments) (object.Value, error) {
	var buf room
	return finish(a.append(t, buf[:0], plan))
}

func (a *arguments) append(t *object.Thread, dst []byte, plan *fmtplan.Plan) ([]byte, error) {
	for i := range plan.Fields {
		f := &plan.Fields[i]
		dst = append(dst, f.Literal...)
		v, err := a.resolve(t, f)
		if err != nil {
			return nil, err
		}
		done := false
		if f.SpecText == "" {
			dst, done = appendPlain(dst, v)
		} else if f.HasSpec {
			dst, done = appendBySpec(dst, v, f)
		}
		if !done {
			s, err := a.callFormat(t, v, f)
			if err != nil {
				return nil, err
			}
			dst = append(dst, s.String()...)
		}
		if err := t.CheckSize(len(dst), 1); err != nil {
			return nil, err
		}
	}
	return append(dst, plan.Tail...), nil
}

func (a *arguments) callFormat(t *object.Thread, v object.Value, f *fmtplan.Field) (*object.Str, error) {
	if f.Nested == nil {
		return t.Format(v, object.NewStr(f.SpecText))
	}
	spec, err := a.append(t, make([]byte, 0, 16), f.Nested)
	if err != nil {
		return nil, err
	}
	return t.Format(v, object.NewStr(object.View(spec)))
}

// resolve returns the object that a field shows, converted.
func (a *arguments) resolve(t *object.Thread, f *fmtplan.Field) (v object.Value, err error) {
	switch {
	case f.Mistake != "":
		return object.Nil, object.ValueError.Exception(f.Mistake)
	case f.Arg == fmtplan.ByName:
		v, err = a.named(t, f.Name)
	case f.Arg < len(a.values)-len(a.names):
		v = a.values[f.Arg]
	case a.mapping.IsNil():
		err = object.IndexError.Errorf("Replacement index %d out of range for positional args tuple", f.Arg)
	default:
		err = object.ValueError.Errorf("Format string contains positional fields")
	}
	for i := 0; i < len(f.Path) && err == nil; i++ {
		switch step := &f.Path[i]; {
		case step.Mistake != "":
			err = object.ValueError.Exception(step.Mistake)
		case step.IsAttribute:
			v, err = t.GetAttr(v, object.NewStr(step.Name))
		default:
			v, err = t.GetItem(v, Key(*step))
		}
	}
	if f.Conversion == 0 || err != nil {
		return v, err
	}
	return valueOf(Convert(t, v, f.Conversion))
}

// Key returns the int or str that a step names.
func Key(step fmtplan.Step) object.Value {
	if step.Index != fmtplan.ByName {
		return object.Int(step.Index)
	}
	return object.String(step.Name)
}

func (a *arguments) named(t *object.Thread, name string) (object.Value, error) {
	if !a.mapping.IsNil() {
		return itemNamed(t, a.mapping, name)
	}
	for i, key := range a.names {
		if object.As[object.Str](key).String() == name {
			return a.values[len(a.values)-len(a.names)+i], nil
		}
	}
	return object.Nil, object.NewKeyError(object.String(name))
}

func itemNamed(t *object.Thread, mapping object.Value, name string) (object.Value, error) {
	if mapping.Exact() == object.KindDict {
		if v := mapping.Dict().GetString(name); !v.IsNil() {
			return v, nil
		}
	}
	return t.GetItem(mapping, object.String(name))
}

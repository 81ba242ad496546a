// Package codes gives Python its view of running code: the types of code objects, functions, cells,
// frames and tracebacks, and the built-in functions that compile code, run it and show its variables.
//
// It is part of the engine's insides and is not offered as an API.
package codes

import (
	"fmt"
	"math"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.CodeType
	typ.Doc = "Create a code object.  Not for the faint of heart."
	typ.New = newCode
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		c := object.As[object.Code](self)
		line := c.FirstLine
		if line == 0 {
			line = -1
		}
		return object.String(fmt.Sprintf(`<code object %s at %#x, file "%s", line %d>`, c.Name, self.Address(), c.Filename, line)), nil
	}
	typ.Hash = hashCode
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Type() != typ || op != object.Eq && op != object.Ne {
			return object.NotImplemented, nil
		}
		same, err := sameConstant(t, self, other)
		return object.Bool(same == (op == object.Eq)), err
	}
	typ.Define(defineCode)
}

func defineCode(d *object.Definition) {
	for _, p := range codeParts() {
		get := func(t *object.Thread, self object.Value) (object.Value, error) {
			return p.get(t, object.As[object.Code](self))
		}
		d.Set(p.name, object.NewGetSet(object.MemberType, d.Type, p.name, get, nil).Value())
	}
	d.Getter("_co_code_adaptive", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return blob(object.As[object.Code](self).Code.Code), nil
	})
	d.Getter("co_lnotab", lnotab)
	d.Methods(
		object.FnN(replaceSignature("replace"), replace),
		object.FnN(replaceSignature("__replace__"), replace),
		object.Fn1("co_lines($self, /)", lines),
		object.Fn1("co_positions($self, /)", positions),
		object.Fn2("_varname_from_oparg($self, /, oparg)", func(t *object.Thread, c *object.Code, i int) (object.Value, error) {
			if i < 0 || i >= len(c.LocalsPlusNames) {
				return object.Nil, object.IndexError.Exception("tuple index out of range")
			}
			return c.LocalStrs(t)[i].Value(), nil
		}),
	)
}

func blob(b []byte) object.Value { return object.BytesFromString(object.View(b)) }

// optional returns a line or a column, which is None if negative.
func optional(n int) object.Value {
	if n < 0 {
		return object.None
	}
	return object.Int(n)
}

func hashCode(t *object.Thread, self object.Value) (int64, error) {
	c := object.As[object.Code](self)
	consts, err := c.Constants(t)
	if err != nil {
		return 0, err
	}
	return t.Hash(object.TupleOf(object.String(c.Name), consts.Value(), blob(c.Code.Code), blob(c.LineTable),
		object.Int(c.FirstLine), object.Int(c.ArgCount), object.Int(c.PosOnlyArgCount), object.Int(c.KwOnlyArgCount), object.Int(c.Flags), names(t, c.Names), names(t, c.LocalsPlusNames)))
}

// sameConstant reports whether one constant could stand for the other: 1 is not 1.0, and 0.0 is not -0.0.
func sameConstant(t *object.Thread, a, b object.Value) (bool, error) {
	if a == b || a.Type() != b.Type() {
		return a == b, nil
	}
	if err := t.Enter(" in comparison"); err != nil {
		return false, err
	}
	defer t.Leave()
	switch a.Exact() {
	case object.KindInt, object.KindStr, object.KindBytes:
		return t.Equal(a, b)
	case object.KindComplex:
		x, y := a.Complex().V, b.Complex().V
		return x == y && math.Signbit(real(x)) == math.Signbit(real(y)) && math.Signbit(imag(x)) == math.Signbit(imag(y)), nil
	case object.KindTuple:
		return sameConstants(t, a.Tuple().Items(), b.Tuple().Items())
	case object.KindFrozenSet:
		return sameSet(t, a.Set(), b.Set())
	}
	if a.Type() != object.CodeType {
		return false, nil
	}
	x, y := object.As[object.Code](a), object.As[object.Code](b)
	if !x.SameButForConsts(y.Code) {
		return false, nil
	}
	xs, err := x.Constants(t)
	if err != nil {
		return false, err
	}
	ys, err := y.Constants(t)
	if err != nil {
		return false, err
	}
	return sameConstants(t, xs.Items(), ys.Items())
}

func sameConstants(t *object.Thread, xs, ys []object.Value) (same bool, err error) {
	same = len(xs) == len(ys)
	for i := 0; same && i < len(xs); i++ {
		same, err = sameConstant(t, xs[i], ys[i])
	}
	return same, err
}

func sameSet(t *object.Thread, a, b *object.Set) (bool, error) {
	twins := object.NewDict()
	for key := range b.All() {
		if err := twins.Set(t, key, key); err != nil {
			return false, err
		}
	}
	for key := range a.All() {
		twin, err := twins.Get(t, key)
		if twin.IsNil() {
			return false, err
		}
		if same, err := sameConstant(t, key, twin); !same {
			return false, err
		}
	}
	return a.Len() == b.Len(), nil
}

// lineRanges returns the spans of the line table, with neighbours on one line joined.
func lineRanges(c *bytecode.Code) []bytecode.Span {
	var ranges []bytecode.Span
	for s := range c.Spans() {
		if last := len(ranges) - 1; last >= 0 && ranges[last].Line == s.Line {
			ranges[last].End = s.End
		} else {
			ranges = append(ranges, s)
		}
	}
	return ranges
}

func lines(t *object.Thread, c *object.Code) (object.Value, error) {
	list := object.NewList()
	for _, s := range lineRanges(c.Code) {
		list.Append(object.TupleOf(object.Int(s.Start), object.Int(s.End), optional(s.Line)))
	}
	return t.Iter(list.Value())
}

func positions(t *object.Thread, c *object.Code) (object.Value, error) {
	list := object.NewList()
	for s := range c.Spans() {
		position := object.TupleOf(optional(s.Line), optional(s.EndLine), optional(s.Col), optional(s.EndCol))
		for at := s.Start; at < s.End; at += 2 {
			list.Append(position)
		}
	}
	return t.Iter(list.Value())
}

// lnotab returns the line table of Python 3.9: pairs of a step in the offset and a signed step in the line.
func lnotab(t *object.Thread, self object.Value) (object.Value, error) {
	if err := t.Warn(object.DeprecationWarning, "co_lnotab is deprecated, use co_lines instead."); err != nil {
		return object.Nil, err
	}
	c := object.As[object.Code](self)
	var table []byte
	offset, line := 0, c.FirstLine
	for _, s := range lineRanges(c.Code) {
		for s.Line >= 0 && s.Line != line {
			step, lineStep := s.Start-offset, max(min(s.Line-line, math.MaxInt8), math.MinInt8)
			if step > math.MaxUint8 {
				step, lineStep = math.MaxUint8, 0
			}
			table = append(table, byte(step), byte(lineStep))
			offset, line = offset+step, line+lineStep
		}
	}
	return object.NewBytes(table), nil
}

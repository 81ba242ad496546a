package containers

import (
	"math/big"

	"github.com/krait/krait/internal/object"
)

func partsOf(slice object.Value) values {
	s := object.As[object.Slice](slice)
	return values{s.Start, s.Stop, s.Step}
}

func init() {
	typ := object.SliceType
	typ.Doc = "slice(stop)\nslice(start, stop[, step])\n\nCreate a slice object, as used for extended slicing such as a[0:10:2]."
	typ.New = object.Fn4("slice($type, start, stop=?, step=None, /)", func(_ *object.Thread, _, start, stop, step object.Value) (object.Value, error) {
		if stop.IsNil() {
			start, stop = object.None, start
		}
		return object.NewSlice(start, stop, step).Value(), nil
	}).Call
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return ReprCall(t, "slice", partsOf(self)...)
	}
	typ.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		return t.HashItems(partsOf(self), 0)
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Slice() == nil {
			return object.NotImplemented, nil
		}
		return compareValues(t, partsOf(self), partsOf(other), op)
	}
	typ.Define(func(d *object.Definition) {
		object.Field(d, "start", func(s *object.Slice) object.Value { return s.Start })
		object.Field(d, "stop", func(s *object.Slice) object.Value { return s.Stop })
		object.Field(d, "step", func(s *object.Slice) object.Value { return s.Step })
		d.Methods(
			object.Fn2("indices($self, length, /)", sliceIndices).
				WithDoc("Return the (start, stop, step) that the slice selects in a sequence of that length."),
			Reduce(func(_ *object.Thread, s *object.Slice) (object.Value, error) {
				return object.TupleOf(typ.Value(), object.TupleOf(s.Start, s.Stop, s.Step)), nil
			}),
		)
	})
}

func sliceIndices(t *object.Thread, s *object.Slice, length object.Value) (object.Value, error) {
	length, err := t.Index(length)
	if err != nil {
		return object.Nil, err
	}
	if length.Sign() < 0 {
		return object.Nil, object.ValueError.Exception("length should not be negative")
	}
	start, stop, step, err := bigIndices(t, s, length.Big())
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(object.Big(start), object.Big(stop), object.Big(step)), nil
}

// bigIndices is Slice.Indices for ints of any size.
func bigIndices(t *object.Thread, s *object.Slice, length *big.Int) (start, stop, step *big.Int, err error) {
	var parts [3]*big.Int
	for i, part := range [...]object.Value{s.Step, s.Start, s.Stop} {
		if part.IsNone() {
			continue
		}
		if part.Type().Index == nil {
			_, err = t.SliceIndex(part, 0)
		} else {
			part, err = t.Index(part)
		}
		if err != nil {
			return nil, nil, nil, err
		}
		if parts[i] = part.Big(); i == 0 && part.Sign() == 0 {
			return nil, nil, nil, object.ValueError.Exception("slice step cannot be zero")
		}
	}
	lowest, highest := new(big.Int), length
	start, stop, step = lowest, highest, parts[0]
	if step == nil {
		step = big.NewInt(1)
	} else if step.Sign() < 0 {
		lowest = big.NewInt(-1)
		highest = new(big.Int).Add(length, lowest)
		start, stop = highest, lowest
	}
	clip := func(i, fallback *big.Int) *big.Int {
		if i != nil && i.Sign() < 0 {
			i = new(big.Int).Add(i, length)
		}
		switch {
		case i == nil:
			return fallback
		case i.Cmp(lowest) < 0:
			return lowest
		case i.Cmp(highest) > 0:
			return highest
		}
		return i
	}
	return clip(parts[1], start), clip(parts[2], stop), step, nil
}

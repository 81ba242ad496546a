package containers

import (
	"math/big"

	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.RangeType
	typ.Doc = "range(stop) -> range object\nrange(start, stop[, step]) -> range object\n\n" +
		"The integers from start (inclusive) to stop (exclusive), step apart."
	typ.New = object.Fn4("range($type, start, stop=?, step=1, /)", newRange).Call
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		r := object.As[object.Range](self)
		parts := values{r.Start, r.Stop, r.Step}
		if r.Step == object.Int(1) {
			parts = parts[:2]
		}
		return ReprCall(t, "range", parts...)
	}
	typ.Len = func(t *object.Thread, self object.Value) (int, error) {
		return t.AsInt(object.As[object.Range](self).Length)
	}
	typ.Bool = func(_ *object.Thread, self object.Value) (bool, error) {
		return object.As[object.Range](self).Length.Sign() > 0, nil
	}
	typ.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		return t.Hash(object.TupleOf(essence(self)...))
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Kind() != object.KindRange || op != object.Eq && op != object.Ne {
			return object.NotImplemented, nil
		}
		return compareValues(t, essence(self), essence(other), op)
	}
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		r := object.As[object.Range](self)
		return newRangeIter(r.Start, r.Step, r.Length), nil
	}
	typ.Contains = func(t *object.Thread, self, v object.Value) (bool, error) {
		i, err := findInRange(t, self, v)
		return !i.IsNil(), err
	}
	typ.GetItem = rangeItem
	typ.Define(defineRange)

	object.RangeIterType.Iter = object.SelfIter
	object.RangeIterType.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[object.RangeIter](self)
		if it.Remaining <= 0 {
			return object.Nil, nil
		}
		v := object.Int(it.Next)
		it.Next, it.Remaining = it.Next+it.Step, it.Remaining-1
		return v, nil
	}
	object.RangeIterType.Define(defineRangeIter)
	Iterator(bigRangeIterType, func(_ *object.Thread, it *bigRangeIter) (object.Value, error) {
		v := it.next
		if it.remaining.Sign() <= 0 {
			return object.Nil, nil
		}
		it.skip(object.Int(1))
		return v, nil
	})
	bigRangeIterType.Define(defineBigRangeIter)
}

func defineRange(d *object.Definition) {
	object.Field(d, "start", func(r *object.Range) object.Value { return r.Start })
	object.Field(d, "stop", func(r *object.Range) object.Value { return r.Stop })
	object.Field(d, "step", func(r *object.Range) object.Value { return r.Step })
	d.Methods(
		object.Fn2("count($self, object, /)", func(t *object.Thread, self, v object.Value) (object.Value, error) {
			n := 0
			if isPlainInt(v) {
				if i, _ := findInRange(t, self, v); !i.IsNil() {
					n = 1
				}
				return object.Int(n), nil
			}
			err := t.Each(self, func(item object.Value) error {
				equal, err := t.Equal(item, v)
				if equal {
					n++
				}
				return err
			})
			return Count(n, err)
		}).WithDoc("Return how many items equal the value."),
		object.Fn2("index($self, object, /)", func(t *object.Thread, self, v object.Value) (object.Value, error) {
			switch i, err := findInRange(t, self, v); {
			case !i.IsNil() || err != nil:
				return i, err
			case isPlainInt(v):
				return object.Nil, object.ValueError.Errorf("%s is not in range", t.Show(v))
			}
			return object.Nil, object.ValueError.Exception("sequence.index(x): x not in sequence")
		}).WithDoc("Return the index of the value, or raise ValueError."),
		object.Fn1("__reversed__($self, /)", func(_ *object.Thread, r *object.Range) (object.Value, error) {
			minusOne := object.Int(-1)
			last := advance(advance(r.Start, r.Length, r.Step), minusOne, r.Step)
			return newRangeIter(last, advance(object.Int(0), minusOne, r.Step), r.Length), nil
		}).WithDoc("Return a reverse iterator."),
		Reduce(func(_ *object.Thread, r *object.Range) (object.Value, error) {
			return object.TupleOf(object.RangeType.Value(), object.TupleOf(r.Start, r.Stop, r.Step)), nil
		}),
	)
}

func newRange(t *object.Thread, _, start, stop, step object.Value) (object.Value, error) {
	if stop.IsNil() {
		start, stop = object.Int(0), start
	}
	parts := [...]object.Value{start, stop, step}
	for i, part := range parts {
		var err error
		if parts[i], err = t.Index(part); err != nil {
			return object.Nil, err
		}
	}
	if parts[2].Sign() == 0 {
		return object.Nil, object.ValueError.Exception("range() arg 3 must not be zero")
	}
	return NewRange(parts[0], parts[1], parts[2]), nil
}

// NewRange returns a range, given exact ints and a step that is not zero.
func NewRange(start, stop, step object.Value) object.Value {
	r := object.New[object.Range](object.RangeType)
	r.Start, r.Stop, r.Step, r.Length = start, stop, step, rangeLength(start, stop, step)
	return r.Value()
}

// allSmall returns three ints, if each fits an int64.
func allSmall(a, b, c object.Value) (x, y, z int64, ok bool) {
	x, ok = a.Small()
	return x, int64(b.Payload()), int64(c.Payload()), ok && b.Head() == a.Head() && c.Head() == a.Head()
}

func rangeLength(start, stop, step object.Value) object.Value {
	if lo, hi, by, ok := allSmall(start, stop, step); ok {
		if by < 0 {
			lo, hi, by = hi, lo, -by
		}
		if lo >= hi {
			return object.Int(0)
		}
		return object.Uint(uint64(hi-lo-1)/uint64(by) + 1)
	}
	span := new(big.Int).Sub(stop.Big(), start.Big())
	if span.Sign() != step.Sign() {
		return object.Int(0)
	}
	span.Sub(span, big.NewInt(int64(step.Sign())))
	return object.Big(span.Add(span.Quo(span, step.Big()), big.NewInt(1)))
}

// advance returns start + n*step.
func advance(start, n, step object.Value) object.Value {
	if a, b, c, ok := allSmall(start, n, step); ok && b == int64(int32(b)) && c == int64(int32(c)) && a == a<<1>>1 {
		return object.Int(a + b*c)
	}
	product := new(big.Int).Mul(n.Big(), step.Big())
	return object.Big(product.Add(product, start.Big()))
}

// essence returns what equal ranges have in common.
func essence(self object.Value) values {
	switch r := object.As[object.Range](self); r.Length {
	case object.Int(0):
		return values{r.Length, object.None, object.None}
	case object.Int(1):
		return values{r.Length, r.Start, object.None}
	default:
		return values{r.Length, r.Start, r.Step}
	}
}

func isPlainInt(v object.Value) bool { return v.Exact() == object.KindInt || v.IsBool() }

// findInRange returns the index of v, or Nil.
func findInRange(t *object.Thread, self, v object.Value) (object.Value, error) {
	r := object.As[object.Range](self)
	if !isPlainInt(v) {
		i := -1
		found, err := anyItem(t, self, func(item object.Value) (bool, error) {
			i++
			return t.Equal(item, v)
		})
		if !found {
			return object.Nil, err
		}
		return object.Int(i), nil
	}
	// If v is an item, its index is the number of items before it.
	v = v.ExactInt()
	i := rangeLength(r.Start, v, r.Step)
	if within, err := t.Holds(i, r.Length, object.Lt); !within || !advance(r.Start, i, r.Step).Is(v) {
		return object.Nil, err
	}
	return i, nil
}

func rangeItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	r := object.As[object.Range](self)
	if slice := key.Slice(); slice != nil {
		start, stop, step, err := bigIndices(t, slice, r.Length.Big())
		if err != nil {
			return object.Nil, err
		}
		return NewRange(advance(r.Start, object.Big(start), r.Step), advance(r.Start, object.Big(stop), r.Step),
			advance(object.Int(0), object.Big(step), r.Step)), nil
	}
	if key.Type().Index == nil {
		_, err := subscript(t, "range", key)
		return object.Nil, err
	}
	i, err := t.Index(key)
	if err != nil {
		return object.Nil, err
	}
	if i.Sign() < 0 {
		i = advance(r.Length, i, object.Int(1))
	}
	if within, _ := t.Holds(i, r.Length, object.Lt); !within || i.Sign() < 0 {
		return object.Nil, object.IndexError.Exception("range object index out of range")
	}
	return advance(r.Start, i, r.Step), nil
}

// bigRangeIter walks a range that a RangeIter cannot.
type bigRangeIter struct {
	object.Header
	next, step, remaining object.Value
}

var bigRangeIterType = object.NewType[bigRangeIter]("longrange_iterator", object.ObjectType, 0)

func (it *bigRangeIter) skip(n object.Value) {
	it.next, it.remaining = advance(it.next, n, it.step), advance(it.remaining, n, object.Int(-1))
}

func newRangeIter(start, step, length object.Value) object.Value {
	if next, by, remaining, ok := allSmall(start, step, length); ok {
		if _, ok := advance(start, length, step).Small(); ok {
			it := object.New[object.RangeIter](object.RangeIterType)
			it.Next, it.Step, it.Remaining = next, by, remaining
			return it.Value()
		}
	}
	it := object.New[bigRangeIter](bigRangeIterType)
	it.next, it.step, it.remaining = start, step, length
	return it.Value()
}

func restOfRange(next, step, remaining object.Value) (seq, state object.Value, err error) {
	return NewRange(next, advance(next, remaining, step), step), object.None, nil
}

func defineRangeIter(d *object.Definition) {
	d.Methods(
		LengthHint(func(it *object.RangeIter) int { return int(it.Remaining) }),
		ReduceIterator("iter", func(_ *object.Thread, it *object.RangeIter) (seq, state object.Value, err error) {
			return restOfRange(object.Int(it.Next), object.Int(it.Step), object.Int(max(it.Remaining, 0)))
		}),
		SetState(func(_ *object.Thread, it *object.RangeIter, skipped int64) error {
			skipped = max(min(skipped, it.Remaining), 0)
			it.Next, it.Remaining = it.Next+skipped*it.Step, it.Remaining-skipped
			return nil
		}),
	)
}

func defineBigRangeIter(d *object.Definition) {
	d.Methods(
		object.Fn1("__length_hint__($self, /)", func(_ *object.Thread, it *bigRangeIter) (object.Value, error) { return it.remaining, nil }),
		ReduceIterator("iter", func(_ *object.Thread, it *bigRangeIter) (seq, state object.Value, err error) {
			return restOfRange(it.next, it.step, it.remaining)
		}),
		SetState(func(t *object.Thread, it *bigRangeIter, state object.Value) error {
			skipped, err := t.Index(state)
			switch {
			case err != nil || skipped.Sign() < 0:
			case skipped.Big().Cmp(it.remaining.Big()) > 0:
				it.skip(it.remaining)
			default:
				it.skip(skipped)
			}
			return err
		}),
	)
}

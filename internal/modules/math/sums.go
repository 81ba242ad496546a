package math

import (
	"math"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
)

func hypot(t *object.Thread, coordinates []object.Value) (object.Value, error) {
	vector := make([]float64, 0, 8)
	for _, v := range coordinates {
		x, err := t.AsFloat(v)
		if err != nil {
			return object.Nil, err
		}
		vector = append(vector, x)
	}
	return object.Float(libm.Norm(vector)), nil
}

func dist(t *object.Thread, from, to object.Value) (object.Value, error) {
	p, err := t.Collect(from)
	if err != nil {
		return object.Nil, err
	}
	q, err := t.Collect(to)
	if err != nil {
		return object.Nil, err
	}
	if len(p) != len(q) {
		return object.Nil, object.ValueError.Exception("both points must have the same number of dimensions")
	}
	vector := make([]float64, 0, 8)
	for i := range p {
		x, err := t.AsFloat(p[i])
		if err != nil {
			return object.Nil, err
		}
		y, err := t.AsFloat(q[i])
		if err != nil {
			return object.Nil, err
		}
		vector = append(vector, x-y)
	}
	return object.Float(libm.Norm(vector)), nil
}

// twoSum returns a+b and what rounding lost of it.
func twoSum(a, b float64) (sum, lost float64) {
	if math.Abs(a) < math.Abs(b) {
		a, b = b, a
	}
	sum = a + b
	return sum, b - (sum - a)
}

// expansion is an exact sum as floats that do not overlap, the smallest first (after Shewchuk).
type expansion []float64

// add returns e+x. If that overflows, its last part is not finite.
func (e expansion) add(x float64) expansion {
	kept := e[:0]
	for _, part := range e {
		if x, part = twoSum(x, part); part != 0 {
			kept = append(kept, part)
		}
	}
	return append(kept, x)
}

func (e expansion) round() float64 {
	total := 0.0
	for i := len(e) - 1; i >= 0; i-- {
		var lost float64
		if total, lost = twoSum(total, e[i]); lost == 0 {
			continue
		}
		// If that was a tie, the next part breaks it.
		if other := total + 2*lost; i > 0 && (lost < 0) == (e[i-1] < 0) && other-total == 2*lost {
			return other
		}
		break
	}
	return total
}

func fsum(t *object.Thread, iterable object.Value) (object.Value, error) {
	exact := make(expansion, 0, 16)
	var special, infinities float64
	err := t.Each(iterable, func(v object.Value) error {
		x, err := t.AsFloat(v)
		switch {
		case err != nil:
			return err
		case !arith.IsFinite(x):
			if special, exact = special+x, exact[:0]; isInf(x) {
				infinities += x
			}
			return nil
		}
		if exact = exact.add(x); !arith.IsFinite(exact[len(exact)-1]) {
			return object.OverflowError.Exception("intermediate overflow in fsum")
		}
		return nil
	})
	switch {
	case err != nil:
		return object.Nil, err
	case math.IsNaN(infinities):
		return object.Nil, object.ValueError.Exception("-inf + inf in fsum")
	case special != 0:
		return object.Float(special), nil
	}
	return object.Float(exact.round()), nil
}

func prod(t *object.Thread, iterable, product object.Value) (object.Value, error) {
	err := t.Each(iterable, func(v object.Value) (err error) {
		product, err = t.Binary(object.Mul, product, v)
		return err
	})
	if err != nil {
		return object.Nil, err
	}
	return product, nil
}

// dotProduct adds up products. The first run of those that are floats is added with three times
// the precision, after any run of small ints.
type dotProduct struct {
	total    object.Value
	run      [3]float64 // the largest part first
	inRun    bool
	runEnded bool
}

// floatFactors returns two exact floats, or one and an exact int.
func floatFactors(p, q object.Value) (x, y float64, ok bool) {
	if p.Exact() != object.KindFloat {
		p, q = q, p
	}
	x, ok = p.PlainFloat()
	if q.IsBool() || q.Exact() == object.KindInt {
		y, err := object.IntToFloat(q)
		return x, y, ok && err == nil
	}
	y, isFloat := q.PlainFloat()
	return x, y, ok && isFloat
}

func (d *dotProduct) add(t *object.Thread, p, q object.Value) error {
	if x, y, ok := floatFactors(p, q); ok && !d.runEnded {
		product := float64(x * y)
		if high, carry := twoSum(d.run[0], product); arith.IsFinite(high) {
			middle, lost := twoSum(d.run[1], math.FMA(x, y, -product))
			middle, lostToo := twoSum(middle, carry)
			d.run, d.inRun = [3]float64{high, middle, d.run[2] + lost + lostToo}, true
			return nil
		}
	}
	if d.inRun || p.Exact() != object.KindInt || q.Exact() != object.KindInt {
		if err := d.endRun(t); err != nil {
			return err
		}
	}
	product, err := t.Binary(object.Mul, p, q)
	if err == nil {
		d.total, err = t.Binary(object.Add, d.total, product)
	}
	return err
}

func (d *dotProduct) endRun(t *object.Thread) (err error) {
	if d.inRun {
		high, lost := twoSum(d.run[0], d.run[1])
		d.total, err = t.Binary(object.Add, d.total, object.Float(high+(lost+d.run[2])))
	}
	d.inRun, d.runEnded = false, true
	return err
}

func sumProd(t *object.Thread, first, second object.Value) (object.Value, error) {
	ps, err := t.Iter(first)
	if err != nil {
		return object.Nil, err
	}
	qs, err := t.Iter(second)
	for d := (dotProduct{total: object.Int(0)}); err == nil; {
		var p, q object.Value
		if p, err = t.Next(ps); err == nil {
			q, err = t.Next(qs)
		}
		switch {
		case err != nil:
		case p.IsNil() != q.IsNil():
			err = object.ValueError.Exception("Inputs are not the same length")
		case p.IsNil():
			err = d.endRun(t)
			return d.total, err
		default:
			err = d.add(t, p, q)
		}
	}
	return object.Nil, err
}

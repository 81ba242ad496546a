package number

import (
	"math"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
)

func sum(t *object.Thread, iterable, start object.Value) (object.Value, error) {
	switch start.Kind() {
	case object.KindStr:
		return object.Nil, object.TypeError.Exception("sum() can't sum strings [use ''.join(seq) instead]")
	case object.KindBytes:
		return object.Nil, object.TypeError.Exception("sum() can't sum bytes [use b''.join(seq) instead]")
	case object.KindByteArray:
		return object.Nil, object.TypeError.Exception("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	s := StartSum(start)
	if iterable.Exact() == object.KindBytes && s.phase == summingInts {
		total := 0
		for _, b := range iterable.Bytes().Data() {
			total += int(b)
		}
		return t.Binary(object.Add, start, object.Int(total))
	}
	add := func(v object.Value) error { return s.Add(t, v) }
	addRun := func(l *object.List) (err error) {
		for i := s.addBare(l); i < l.Len() && err == nil; i++ {
			err = add(l.At(i))
		}
		return err
	}
	var err error
	if l := iterable.List(); iterable.Exact() == object.KindList && l.Tag() != nil && s.phase != summingAnything {
		err = addRun(l)
	} else {
		err = t.EachBatch(iterable, func() bool { return s.phase != summingAnything }, add, addRun)
	}
	if err != nil {
		return object.Nil, err
	}
	return s.Total(), nil
}

// Sum is the state of sum(): a run of small ints, then a run of floats whose rounding errors are
// made up for (after Neumaier), and from the first other item on, plain additions.
type Sum struct {
	phase       sumPhase
	whole       int64
	float, lost float64
	total       object.Value
}

type sumPhase uint8

const (
	summingInts sumPhase = iota
	summingFloats
	summingAnything
)

// StartSum returns a sum with no items yet.
func StartSum(start object.Value) Sum {
	if i, ok := start.Small(); ok {
		return Sum{whole: i}
	}
	if x, ok := start.PlainFloat(); ok {
		return Sum{phase: summingFloats, float: x}
	}
	return Sum{phase: summingAnything, total: start}
}

// Add adds an item.
func (s *Sum) Add(t *object.Thread, v object.Value) error {
	switch s.phase {
	case summingInts:
		if i, ok := v.Small(); ok || v.IsBool() {
			if whole, ok := arith.Add(s.whole, i); ok {
				s.whole = whole
				return nil
			}
		}
	case summingFloats:
		if x, ok := v.PlainFloat(); ok {
			s.float, s.lost = compensate(s.float, s.lost, x)
			return nil
		}
		if i, ok := v.Int64(); ok {
			s.float += float64(i)
			return nil
		}
	}
	total, err := t.Binary(object.Add, s.Total(), v)
	if x, ok := total.PlainFloat(); ok && s.phase == summingInts {
		s.phase, s.float = summingFloats, x
	} else {
		s.phase, s.total = summingAnything, total
	}
	return err
}

// compensate adds x to total, and what that loses to lost.
func compensate(total, lost, x float64) (float64, float64) {
	next := total + x
	added := next - total
	if math.Abs(added) > math.MaxFloat64 { // x is by far the larger
		return next, lost + (x - next + total)
	}
	return next, lost + ((total - (next - added)) + (x - added))
}

// addBare adds the items of a bare list for as long as the phase suits them, and returns how many.
func (s *Sum) addBare(l *object.List) int {
	words := l.Words()
	if len(words) == 0 || s.phase == summingAnything {
		return 0
	}
	if _, floats := l.At(0).PlainFloat(); floats {
		total, lost := s.float, s.lost
		if s.phase == summingInts {
			total, words = float64(s.whole)+math.Float64frombits(words[0]), words[1:]
		}
		for _, w := range words {
			total, lost = compensate(total, lost, math.Float64frombits(w))
		}
		s.phase, s.float, s.lost = summingFloats, total, lost
		return l.Len()
	}
	if s.phase != summingInts {
		return 0
	}
	whole, count := s.whole, 0
	for _, w := range words {
		next, ok := arith.Add(whole, int64(w))
		if !ok {
			break
		}
		whole, count = next, count+1
	}
	s.whole = whole
	return count
}

// Total returns the sum so far.
func (s *Sum) Total() object.Value {
	switch {
	case s.phase == summingInts:
		return object.Int(s.whole)
	case s.phase == summingAnything:
		return s.total
	case s.lost != 0 && arith.IsFinite(s.lost):
		return object.Float(s.float + s.lost)
	}
	return object.Float(s.float)
}

// Accumulate is Sum.Add for a sum that is held as two values. The second tells the phase: it is 0 for
// ints, what has been lost for floats, and None for anything. Both start as 0.
func Accumulate(t *object.Thread, total, lost, item object.Value) (_, _ object.Value, err error) {
	s := sumOf(total, lost)
	switch err = s.Add(t, item); {
	case s.phase == summingInts:
		return object.Int(s.whole), lost, err
	case s.phase == summingAnything || math.IsNaN(s.float):
		return s.Total(), object.None, err
	case !arith.IsFinite(s.lost):
		s.lost = math.Inf(1)
	}
	return object.Float(s.float), object.Float(s.lost), err
}

// SumUp is Sum.Total for the values from Accumulate.
func SumUp(total, lost object.Value) object.Value {
	s := sumOf(total, lost)
	return s.Total()
}

func sumOf(total, lost object.Value) Sum {
	if lost.IsNone() {
		return Sum{phase: summingAnything, total: total}
	}
	s := StartSum(total)
	if x, ok := lost.PlainFloat(); ok {
		s.lost = x
	}
	return s
}

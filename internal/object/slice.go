package object

import "math"

// Indices returns the positions that the slice selects in a sequence of the given length: count of
// them, from start on. A caller whose sequence an __index__ method could resize uses Bounds.
func (s *Slice) Indices(t *Thread, length int) (start, stop, step, count int, err error) {
	b, err := s.Bounds(t)
	if err != nil {
		return 0, 0, 0, 0, err
	}
	start, stop, count = b.Fit(length)
	return start, stop, b.Step, count, nil
}

// Bounds is a slice in machine integers, not yet fitted to a sequence.
type Bounds struct{ Start, Stop, Step int }

// Bounds converts the slice's parts, which may run Python code.
func (s *Slice) Bounds(t *Thread) (Bounds, error) { return t.SliceBounds(s.Start, s.Stop, s.Step) }

// SliceBounds converts the parts of a slice. Each may be None.
func (t *Thread) SliceBounds(start, stop, step Value) (Bounds, error) {
	b := Bounds{Stop: math.MaxInt}
	var err error
	if b.Step, err = t.SliceIndex(step, 1); err != nil {
		return b, err
	}
	if b.Step == 0 {
		return b, ValueError.Exception("slice step cannot be zero")
	}
	if b.Step < 0 {
		b = Bounds{math.MaxInt, math.MinInt, max(b.Step, -math.MaxInt)}
	}
	if b.Start, err = t.SliceIndex(start, b.Start); err != nil {
		return b, err
	}
	b.Stop, err = t.SliceIndex(stop, b.Stop)
	return b, err
}

// SliceIndex converts one part of a slice, clamping it to an int. None and Nil give fallback.
func (t *Thread) SliceIndex(v Value, fallback int) (int, error) {
	switch {
	case v.p == &intTag:
		return int(v.n), nil
	case v.Absent():
		return fallback, nil
	case v.Type().Index == nil:
		return 0, TypeError.Exception("slice indices must be integers or None or have an __index__ method")
	}
	return t.AsIndex(v, nil)
}

// Fit clips the bounds to a sequence of the given length, and counts the positions they select.
func (b Bounds) Fit(length int) (start, stop, count int) {
	if b.Step < 0 {
		start, stop = clip(b.Start, length, -1, length-1), clip(b.Stop, length, -1, length-1)
		if count = max(start-stop, 0); b.Step < -1 && count > 0 {
			count = (count-1)/-b.Step + 1
		}
		return start, stop, count
	}
	start, stop = clip(b.Start, length, 0, length), clip(b.Stop, length, 0, length)
	if count = max(stop-start, 0); b.Step > 1 && count > 0 {
		count = (count-1)/b.Step + 1
	}
	return start, stop, count
}

func clip(i, length, lowest, highest int) int {
	if i < 0 {
		return max(i+length, lowest)
	}
	return min(i, highest)
}

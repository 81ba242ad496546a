package itertools

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// applier is an iterator that calls a function on the items of another.
type applier struct {
	object.Header
	function, source object.Value
	switched         bool // the function has returned false, for takewhile and dropwhile
}

type compress struct {
	object.Header
	source, selectors object.Value
}

type islice struct {
	object.Header
	source           object.Value // Nil once it has ended
	next, stop, step int          // stop is negative for no end
	consumed         int
}

var (
	dropWhileType   = newType[applier]("dropwhile")
	takeWhileType   = newType[applier]("takewhile")
	filterFalseType = newType[applier]("filterfalse")
	starMapType     = newType[applier]("starmap")
	compressType    = newType[compress]("compress")
	isliceType      = newType[islice]("islice")
)

func init() {
	defineApplier(dropWhileType, "Drop items while the predicate is true of them, then yield all the rest.", nextUndropped)
	defineApplier(takeWhileType, "Yield items for as long as the predicate is true of them.", nextTaken)
	defineApplier(filterFalseType, "Yield the items for which function(item) is false, or that are false if function is None.",
		func(t *object.Thread, a *applier) (object.Value, error) {
			return containers.NextWhere(t, a.source, a.function, false)
		})
	defineApplier(starMapType, "Yield function(*item) for each item.", nextStarMapped)

	define(compressType, "Yield the items of data whose counterparts in selectors are true.",
		object.Fn3("compress($type, /, data, selectors)", newCompress), nextCompressed)
	picklable(compressType, func(c *compress) ([]object.Value, object.Value) {
		return []object.Value{c.source, c.selectors}, object.Nil
	}, nil)

	define(isliceType, "islice(iterable, stop)\nislice(iterable, start, stop[, step])\n\nYield the items that a slice would select.",
		object.Fn5("islice($type, iterable, start, stop=?, step=None, /)", newSlice), nextSliced)
	picklable(isliceType, saveSlice, func(t *object.Thread, s *islice, state object.Value) (err error) {
		s.consumed, err = t.AsInt(state)
		return err
	})
}

func defineApplier(typ *object.Type, doc string, next func(*object.Thread, *applier) (object.Value, error)) {
	construct := func(t *object.Thread, class *object.Type, function, iterable object.Value) (_ object.Value, err error) {
		a := object.New[applier](class)
		a.function = function
		a.source, err = t.Iter(iterable)
		return object.Result(a, err)
	}
	define(typ, doc, object.Fn3(typ.Name+"($type, function, iterable, /)", construct), next)
	picklable(typ, func(a *applier) ([]object.Value, object.Value) {
		return []object.Value{a.function, a.source}, object.Bool(a.switched)
	}, func(t *object.Thread, a *applier, state object.Value) (err error) {
		a.switched, err = t.Truth(state)
		return err
	})
}

func nextUndropped(t *object.Thread, a *applier) (object.Value, error) {
	for {
		item, err := t.Next(a.source)
		if item.IsNil() || a.switched {
			return item, err
		}
		if dropped, err := containers.Satisfies(t, a.function, item); err != nil {
			return object.Nil, err
		} else if !dropped {
			a.switched = true
			return item, nil
		}
	}
}

func nextTaken(t *object.Thread, a *applier) (object.Value, error) {
	if a.switched {
		return object.Nil, nil
	}
	item, err := t.Next(a.source)
	if item.IsNil() {
		return object.Nil, err
	}
	if taken, err := containers.Satisfies(t, a.function, item); !taken {
		a.switched = err == nil
		return object.Nil, err
	}
	return item, nil
}

func nextStarMapped(t *object.Thread, a *applier) (object.Value, error) {
	item, err := t.Next(a.source)
	if item.IsNil() {
		return object.Nil, err
	}
	args, err := t.Collect(item)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(a.function, args...)
}

func newCompress(t *object.Thread, class *object.Type, data, selectors object.Value) (_ object.Value, err error) {
	c := object.New[compress](class)
	if c.source, err = t.Iter(data); err == nil {
		c.selectors, err = t.Iter(selectors)
	}
	return object.Result(c, err)
}

func nextCompressed(t *object.Thread, c *compress) (object.Value, error) {
	for {
		item, err := t.Next(c.source)
		if item.IsNil() {
			return object.Nil, err
		}
		selector, err := t.Next(c.selectors)
		if selector.IsNil() {
			return object.Nil, err
		}
		if selected, err := t.Truth(selector); err != nil {
			return object.Nil, err
		} else if selected {
			return item, nil
		}
	}
}

func newSlice(t *object.Thread, class *object.Type, iterable, start, stop, step object.Value) (_ object.Value, err error) {
	if stop.IsNil() {
		start, stop = object.None, start
	}
	bound := func(v object.Value, fallback int) int {
		if v.IsNone() {
			return fallback
		}
		if i, err := t.AsIndex(v, object.OverflowError); err == nil {
			return i
		}
		return -1
	}
	s := object.New[islice](class)
	const allowed = " must be None or an integer: 0 <= x <= sys.maxsize."
	if s.stop = bound(stop, -1); s.stop == -1 && !stop.IsNone() {
		return object.Nil, object.ValueError.Exception("Stop argument for islice()" + allowed)
	}
	if s.next = bound(start, 0); s.next < 0 || s.stop < -1 {
		return object.Nil, object.ValueError.Exception("Indices for islice()" + allowed)
	}
	if s.step = bound(step, 1); s.step < 1 {
		return object.Nil, object.ValueError.Exception("Step for islice() must be a positive integer or None.")
	}
	s.source, err = t.Iter(iterable)
	return object.Result(s, err)
}

func nextSliced(t *object.Thread, s *islice) (object.Value, error) {
	for source := s.source; !source.IsNil() && (s.consumed < s.next || s.stop < 0 || s.consumed < s.stop); {
		item, err := t.Next(source)
		if item.IsNil() {
			s.source = object.Nil
			return object.Nil, err
		}
		if s.consumed++; s.consumed > s.next {
			if s.next += min(s.step, math.MaxInt-s.next); s.stop >= 0 {
				s.next = min(s.next, s.stop)
			}
			return item, nil
		}
	}
	s.source = object.Nil
	return object.Nil, nil
}

func saveSlice(s *islice) ([]object.Value, object.Value) {
	stop := object.None
	if s.stop >= 0 {
		stop = object.Int(s.stop)
	}
	return []object.Value{orEmpty(s.source), object.Int(s.next), stop, object.Int(s.step)}, object.Int(s.consumed)
}

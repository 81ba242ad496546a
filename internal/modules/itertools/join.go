package itertools

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
)

type chain struct {
	object.Header
	sources object.Value // an iterator of iterables, or Nil once it has ended
	current object.Value // Nil between two of them
}

type zipLongest struct {
	object.Header
	sources []object.Value // Nil for those that have ended
	active  int
	fill    object.Value
}

type accumulate struct {
	object.Header
	source, function object.Value
	total            object.Value // Nil before the first item
	initial          object.Value // None if there is none, or once it has been yielded
}

var (
	chainType      = newType[chain]("chain")
	zipLongestType = newType[zipLongest]("zip_longest")
	accumulateType = newType[accumulate]("accumulate")
)

func init() {
	define(chainType, "Yield the items of the first iterable, then those of the second, and so on.",
		object.Fn2("chain($type, /, *iterables)", func(t *object.Thread, class *object.Type, iterables []object.Value) (object.Value, error) {
			return newChain(t, class, object.TupleOf(iterables...))
		}), nextChained)
	picklable(chainType, saveChain, restoreChain)
	chainType.Define(func(d *object.Definition) {
		alias.Generic(d)
		d.Methods(object.Fn2("from_iterable($type, iterable, /)", newChain).WithDoc("Chain the iterables that an iterable yields, lazily."))
	})

	define(zipLongestType, "Like zip, but go on to the end of the longest iterable, with fillvalue for those that have ended.",
		object.Fn3("zip_longest($type, /, *iterables, fillvalue=None)", newZipLongest), nextLongest)
	picklable(zipLongestType, func(z *zipLongest) ([]object.Value, object.Value) {
		sources := slices.Clone(z.sources)
		for i, source := range sources {
			sources[i] = orEmpty(source)
		}
		return sources, z.fill
	}, func(_ *object.Thread, z *zipLongest, fill object.Value) error {
		z.fill = fill
		return nil
	})

	define(accumulateType, "Yield running sums, or the running results of another function of two arguments.",
		object.Fn4("accumulate($type, /, iterable, func=None, *, initial=None)", newAccumulate), nextTotal)
	picklable(accumulateType, func(a *accumulate) ([]object.Value, object.Value) {
		return []object.Value{a.source, a.function}, object.TupleOf(boxed(a.total), a.initial)
	}, func(_ *object.Thread, a *accumulate, state object.Value) error {
		parts, err := fields(state, 2, 2)
		if err == nil {
			a.total, a.initial = unboxed(parts[0]), parts[1]
		}
		return err
	})
}

func newChain(t *object.Thread, class *object.Type, iterables object.Value) (_ object.Value, err error) {
	c := object.New[chain](class)
	c.sources, err = t.Iter(iterables)
	return object.Result(c, err)
}

func nextChained(t *object.Thread, c *chain) (object.Value, error) {
	for !c.sources.IsNil() {
		if c.current.IsNil() {
			iterable, err := t.Next(c.sources)
			if !iterable.IsNil() {
				c.current, err = t.Iter(iterable)
			}
			if c.current.IsNil() {
				c.sources = object.Nil
				return object.Nil, err
			}
		}
		if item, err := t.Next(c.current); !item.IsNil() || err != nil {
			return item, err
		}
		c.current = object.Nil
	}
	return object.Nil, nil
}

func saveChain(c *chain) ([]object.Value, object.Value) {
	switch {
	case c.sources.IsNil():
		return nil, object.Nil
	case c.current.IsNil():
		return nil, object.TupleOf(c.sources)
	}
	return nil, object.TupleOf(c.sources, c.current)
}

func restoreChain(_ *object.Thread, c *chain, state object.Value) error {
	parts, err := fields(state, 1, 2)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(parts, func(v object.Value) bool { return v.Type().Next == nil }) {
		return object.TypeError.Exception("Arguments must be iterators.")
	}
	if c.sources, c.current = parts[0], object.Nil; len(parts) == 2 {
		c.current = parts[1]
	}
	return nil
}

func newZipLongest(t *object.Thread, class *object.Type, iterables []object.Value, fill object.Value) (object.Value, error) {
	sources, err := containers.Iterators(t, iterables)
	z := object.New[zipLongest](class)
	z.sources, z.active, z.fill = sources.Items(), len(iterables), fill
	return object.Result(z, err)
}

func nextLongest(t *object.Thread, z *zipLongest) (object.Value, error) {
	if z.active <= 0 {
		return object.Nil, nil
	}
	row := object.MakeTuple(len(z.sources))
	for i, source := range z.sources {
		if row.Items()[i] = z.fill; source.IsNil() {
			continue
		}
		item, err := t.Next(source)
		if !item.IsNil() {
			row.Items()[i] = item
			continue
		}
		if z.sources[i], z.active = object.Nil, z.active-1; z.active <= 0 || err != nil {
			z.active = 0
			return object.Nil, err
		}
	}
	return row.Value(), nil
}

func newAccumulate(t *object.Thread, class *object.Type, iterable, function, initial object.Value) (_ object.Value, err error) {
	a := object.New[accumulate](class)
	a.function, a.initial = function, initial
	a.source, err = t.Iter(iterable)
	return object.Result(a, err)
}

func nextTotal(t *object.Thread, a *accumulate) (object.Value, error) {
	if !a.initial.IsNone() {
		a.total, a.initial = a.initial, object.None
		return a.total, nil
	}
	total, err := t.Next(a.source)
	switch {
	case total.IsNil() || a.total.IsNil():
	case a.function.IsNone():
		total, err = t.Binary(object.Add, a.total, total)
	default:
		total, err = t.Call(a.function, a.total, total)
	}
	if !total.IsNil() {
		a.total = total
	}
	return total, err
}

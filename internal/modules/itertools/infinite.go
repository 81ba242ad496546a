package itertools

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

type count struct {
	object.Header
	next, step object.Value
}

type cycle struct {
	object.Header
	source   object.Value // Nil once it has ended
	saved    *object.List
	index    int  // into saved
	complete bool // saved has the source's items already, as after unpickling
}

type repeat struct {
	object.Header
	item      object.Value
	remaining int // negative for no end
}

var (
	countType  = newType[count]("count")
	cycleType  = newType[cycle]("cycle")
	repeatType = newType[repeat]("repeat")
)

func init() {
	define(countType, "Yield start, start + step, start + 2*step and so on without end.",
		object.Fn3("count($type, /, start=0, step=1)", newCount), nextCount)
	countType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return containers.ReprCall(t, self.Type().Name, object.As[count](self).arguments()...)
	}
	picklable(countType, func(c *count) ([]object.Value, object.Value) { return c.arguments(), object.Nil }, nil)

	define(cycleType, "Yield the items of the iterable, and then the same items again without end.",
		object.Fn2("cycle($type, iterable, /)", newCycle), nextCycle)
	picklable(cycleType, saveCycle, restoreCycle)

	define(repeatType, "Yield the object so many times, or without end.",
		object.Fn3("repeat($type, /, object, times=?)", newRepeat), nextRepeat)
	repeatType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return containers.ReprCall(t, self.Type().Name, object.As[repeat](self).arguments()...)
	}
	picklable(repeatType, func(r *repeat) ([]object.Value, object.Value) { return r.arguments(), object.Nil }, nil)
	repeatType.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__length_hint__($self, /)", func(_ *object.Thread, r *repeat) (object.Value, error) {
			if r.remaining < 0 {
				return object.Nil, object.TypeError.Exception("len() of unsized object")
			}
			return object.Int(r.remaining), nil
		}))
	})
}

func newCount(_ *object.Thread, class *object.Type, start, step object.Value) (object.Value, error) {
	for _, v := range [...]object.Value{start, step} {
		if typ := v.Type(); typ.Index == nil && typ.Int == nil && typ.Float == nil && v.Complex() == nil {
			return object.Nil, object.TypeError.Exception("a number is required")
		}
	}
	c := object.New[count](class)
	if c.next, c.step = start, step; start.IsInt() && c.unitStep() {
		c.next = start.ExactInt()
	}
	return c.Value(), nil
}

func (c *count) unitStep() bool {
	step, ok := c.step.Int64()
	return ok && step == 1
}

func (c *count) arguments() []object.Value {
	if c.unitStep() {
		return []object.Value{c.next}
	}
	return []object.Value{c.next, c.step}
}

func nextCount(t *object.Thread, c *count) (object.Value, error) {
	v := c.next
	if n, ok := v.Small(); ok && c.step == object.Int(1) && n < math.MaxInt64 {
		c.next = object.Int(n + 1)
		return v, nil
	}
	next, err := t.Binary(object.Add, v, c.step)
	if err != nil {
		return object.Nil, err
	}
	c.next = next
	return v, nil
}

func newCycle(t *object.Thread, class *object.Type, iterable object.Value) (_ object.Value, err error) {
	c := object.New[cycle](class)
	c.saved = object.NewList()
	c.source, err = t.Iter(iterable)
	return object.Result(c, err)
}

func nextCycle(t *object.Thread, c *cycle) (object.Value, error) {
	if !c.source.IsNil() {
		item, err := t.Next(c.source)
		if !item.IsNil() && !c.complete {
			c.saved.Append(item)
		}
		if !item.IsNil() || err != nil {
			return item, err
		}
		c.source = object.Nil
	}
	if c.saved.Len() == 0 {
		return object.Nil, nil
	}
	if c.index >= c.saved.Len() {
		c.index = 0
	}
	c.index++
	return c.saved.At(c.index - 1), nil
}

func saveCycle(c *cycle) ([]object.Value, object.Value) {
	source := c.source
	if source.IsNil() {
		source = object.NewSeqIter(object.ListIterType, c.saved.Value(), c.index).Value()
	}
	return []object.Value{source}, object.TupleOf(c.saved.Value(), object.Bool(c.complete || c.source.IsNil()))
}

func restoreCycle(t *object.Thread, c *cycle, state object.Value) error {
	parts, err := fields(state, 2, 2)
	if err != nil {
		return err
	}
	if parts[0].List() == nil {
		return object.TypeError.Errorf("argument 1 must be list, not %s", parts[0].TypeName())
	}
	complete, err := t.AsInt(parts[1])
	if err == nil {
		c.saved, c.complete, c.index = parts[0].List(), complete != 0, 0
	}
	return err
}

func newRepeat(t *object.Thread, class *object.Type, item, times object.Value) (object.Value, error) {
	r := object.New[repeat](class)
	if r.item, r.remaining = item, -1; times.IsNil() {
		return r.Value(), nil
	}
	n, err := t.AsInt(times)
	r.remaining = max(n, 0)
	return object.Result(r, err)
}

func (r *repeat) arguments() []object.Value {
	if r.remaining < 0 {
		return []object.Value{r.item}
	}
	return []object.Value{r.item, object.Int(r.remaining)}
}

func nextRepeat(_ *object.Thread, r *repeat) (object.Value, error) {
	if r.remaining == 0 {
		return object.Nil, nil
	}
	if r.remaining > 0 {
		r.remaining--
	}
	return r.item, nil
}

package collections

import (
	"strconv"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ring"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
)

type deque struct {
	object.Header
	items   ring.Ring[object.Value]
	maxLen  int // negative for no bound
	changes int // other than the replacement of an item, which iterators must notice
}

var dequeType = object.NewType[deque]("collections.deque", object.ObjectType, object.Subclassable|object.WeakReferable|object.IsSequence)

func init() {
	typ := dequeType
	typ.Doc = "A list-like sequence optimized for data accesses near its endpoints."
	typ.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		d := object.New[deque](class.AsType())
		d.maxLen = -1
		return d.Value(), nil
	}
	typ.Init = object.Fn3("deque($self, /, iterable=?, maxlen=None)", initDeque).Call
	typ.Repr, typ.Compare, typ.GetItem, typ.SetItem = reprDeque, compareDeques, dequeItem, setDequeItem
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return object.As[deque](self).items.Len(), nil }
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return newDequeIter(dequeIterType, object.As[deque](self), 0), nil
	}
	typ.Contains = func(t *object.Thread, self, v object.Value) (bool, error) {
		d := object.As[deque](self)
		i, err := d.find(t, v, 0, d.items.Len(), object.RuntimeError)
		return i >= 0, err
	}
	typ.InPlaceConcat = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		d := object.As[deque](self)
		return object.Result(d, d.extend(t, other, (*deque).append))
	}
	typ.Concat = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		if !other.HasType(typ) {
			return object.Nil, object.TypeError.Errorf(`can only concatenate deque (not "%s") to deque`, other.TypeName())
		}
		sum, err := copyDeque(t, object.As[deque](self))
		if err != nil {
			return object.Nil, err
		}
		return typ.InPlaceConcat(t, sum, other)
	}
	typ.InPlaceRepeat = repeatDeque
	typ.Repeat = func(t *object.Thread, self object.Value, times int) (object.Value, error) {
		repeated, err := copyDeque(t, object.As[deque](self))
		if err != nil {
			return object.Nil, err
		}
		return repeatDeque(t, repeated, times)
	}
	typ.Define(defineDeque)
}

func defineDeque(def *object.Definition) {
	alias.Generic(def)
	def.Getter("maxlen", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.As[deque](self).bound(), nil
	})
	def.Methods(
		adder("append", (*deque).append).WithDoc("Add an element to the right side of the deque."),
		adder("appendleft", (*deque).appendLeft).WithDoc("Add an element to the left side of the deque."),
		remover("pop", (*ring.Ring[object.Value]).PopBack).WithDoc("Remove and return the rightmost element."),
		remover("popleft", (*ring.Ring[object.Value]).PopFront).WithDoc("Remove and return the leftmost element."),
		object.Fn2("extend($self, iterable, /)", func(t *object.Thread, d *deque, iterable object.Value) (object.Value, error) {
			return containers.Done(d.extend(t, iterable, (*deque).append))
		}).WithDoc("Extend the right side of the deque with elements from the iterable."),
		object.Fn2("extendleft($self, iterable, /)", func(t *object.Thread, d *deque, iterable object.Value) (object.Value, error) {
			return containers.Done(d.extend(t, iterable, (*deque).appendLeft))
		}).WithDoc("Extend the left side of the deque with elements from the iterable."),
		object.Fn1("clear($self, /)", func(_ *object.Thread, d *deque) (object.Value, error) {
			d.clear()
			return object.None, nil
		}).WithDoc("Remove all elements from the deque."),
		object.Fn1("copy($self, /)", copyDeque).WithDoc("Return a shallow copy of the deque."),
		object.Fn1("__copy__($self, /)", copyDeque).WithDoc("Return a shallow copy of the deque."),
		object.Fn2("count($self, value, /)", countInDeque).WithDoc("Return how many elements equal value."),
		object.Fn4("index($self, value, start=0, stop=9223372036854775807, /)", indexInDeque).
			WithDoc("Return the first index of value, or raise ValueError."),
		object.Fn3("insert($self, index, value, /)", insertInDeque).WithDoc("Insert value before index."),
		object.Fn2("remove($self, value, /)", removeFromDeque).WithDoc("Remove the first element that equals value."),
		object.Fn1("reverse($self, /)", func(_ *object.Thread, d *deque) (object.Value, error) {
			for i, j := 0, d.items.Len()-1; i < j; i, j = i+1, j-1 {
				*d.items.At(i), *d.items.At(j) = *d.items.At(j), *d.items.At(i)
			}
			d.changes++
			return object.None, nil
		}).WithDoc("Reverse the deque in place."),
		object.Fn2("rotate($self, n=1, /)", func(_ *object.Thread, d *deque, n int) (object.Value, error) {
			if d.items.Rotate(n); d.items.Len() > 1 {
				d.changes++
			}
			return object.None, nil
		}).WithDoc("Rotate the deque n steps to the right, or to the left if n is negative."),
		object.Fn1("__reversed__($self, /)", func(_ *object.Thread, d *deque) (object.Value, error) {
			return newDequeIter(reversedDequeIterType, d, 0), nil
		}).WithDoc("Return a reverse iterator over the deque."),
		containers.Reduce(reduceDeque),
	)
}

func initDeque(t *object.Thread, d *deque, iterable, maxLen object.Value) (object.Value, error) {
	bound := -1
	if !maxLen.IsNone() {
		if !maxLen.IsInt() {
			return object.Nil, object.TypeError.Exception("an integer is required")
		}
		var err error
		if bound, err = t.AsInt(maxLen); err != nil {
			return object.Nil, err
		} else if bound < 0 {
			return object.Nil, object.ValueError.Exception("maxlen must be non-negative")
		}
	}
	d.maxLen = bound
	if d.clear(); iterable.IsNil() {
		return object.None, nil
	}
	return containers.Done(d.extend(t, iterable, (*deque).append))
}

func (d *deque) bound() object.Value {
	if d.maxLen < 0 {
		return object.None
	}
	return object.Int(d.maxLen)
}

func (d *deque) clear() {
	if d.items.Len() > 0 {
		d.items, d.changes = ring.Ring[object.Value]{}, d.changes+1
	}
}

func adder(name string, add func(*deque, *object.Thread, object.Value) error) *object.Spec {
	return object.Fn2(name+"($self, item, /)", func(t *object.Thread, d *deque, v object.Value) (object.Value, error) {
		return containers.Done(add(d, t, v))
	}).WithDirect(func(t *object.Thread, d *deque, v object.Value) object.Value {
		if add(d, t, v) != nil {
			return object.Nil
		}
		return object.None
	})
}

func remover(name string, remove func(*ring.Ring[object.Value]) object.Value) *object.Spec {
	take := func(_ *object.Thread, d *deque) object.Value {
		if d.items.Len() == 0 {
			return object.Nil
		}
		d.changes++
		return remove(&d.items)
	}
	return object.Fn1(name+"($self, /)", func(t *object.Thread, d *deque) (object.Value, error) {
		if v := take(t, d); !v.IsNil() {
			return v, nil
		}
		return object.Nil, object.IndexError.Exception("pop from an empty deque")
	}).WithDirect(take)
}

func (d *deque) overfull() bool { return uint(d.items.Len()) > uint(d.maxLen) }

func (d *deque) append(t *object.Thread, v object.Value) error {
	if err := t.CheckRoom(d.items.Len(), object.ValueSize); err != nil {
		return err
	}
	if d.items.PushBack(v); d.overfull() {
		d.items.PopFront()
	}
	d.changes++
	return nil
}

func (d *deque) appendLeft(t *object.Thread, v object.Value) error {
	if err := t.CheckRoom(d.items.Len(), object.ValueSize); err != nil {
		return err
	}
	if d.items.PushFront(v); d.overfull() {
		d.items.PopBack()
	}
	d.changes++
	return nil
}

func (d *deque) snapshot() *object.Tuple {
	items := object.MakeTuple(d.items.Len())
	for i := range items.Items() {
		items.Items()[i] = *d.items.At(i)
	}
	return items
}

func (d *deque) extend(t *object.Thread, iterable object.Value, add func(*deque, *object.Thread, object.Value) error) error {
	if iterable == d.Value() {
		iterable = d.snapshot().Value()
	}
	return t.Each(iterable, func(v object.Value) error { return add(d, t, v) })
}

func copyDeque(t *object.Thread, d *deque) (object.Value, error) {
	args := []object.Value{d.Value(), d.bound()}
	if d.maxLen < 0 {
		args = args[:1]
	}
	c, err := t.Call(d.Class().Value(), args...)
	if err == nil && !c.HasType(dequeType) {
		return object.Nil, object.TypeError.Errorf("%s() must return a deque, not %s", d.Class().FullName(), c.TypeName())
	}
	return c, err
}

func repeatDeque(t *object.Thread, self object.Value, times int) (object.Value, error) {
	d := object.As[deque](self)
	items := d.snapshot().Items()
	if times <= 0 || len(items) == 0 {
		d.clear()
		return self, nil
	}
	if d.maxLen >= 0 {
		times = min(times, d.maxLen/len(items)+1)
	}
	if err := t.CheckSize(times, 2*len(items)*object.ValueSize); err != nil {
		return object.Nil, err
	}
	for range times - 1 {
		for _, item := range items {
			_ = d.append(t, item) // the size has been checked
		}
	}
	return self, nil
}

// find returns the position of the first item from start up to stop that equals v, or -1. If a
// comparison changes the deque, it raises mutated.
func (d *deque) find(t *object.Thread, v object.Value, start, stop int, mutated *object.Type) (int, error) {
	changes := d.changes
	for i := start; i < min(stop, d.items.Len()); i++ {
		switch equal, err := t.Equal(*d.items.At(i), v); {
		case err != nil:
			return -1, err
		case d.changes != changes:
			return -1, mutated.Exception("deque mutated during iteration")
		case equal:
			return i, nil
		}
	}
	return -1, nil
}

func countInDeque(t *object.Thread, d *deque, v object.Value) (object.Value, error) {
	return containers.CountMatches(func(start int) (int, error) { return d.find(t, v, start, d.items.Len(), object.RuntimeError) })
}

// locate is find for an item that must be there.
func (d *deque) locate(t *object.Thread, v object.Value, start, stop int, mutated *object.Type) (int, error) {
	i, err := d.find(t, v, start, stop, mutated)
	if i < 0 && err == nil {
		err = object.ValueError.Errorf("%s is not in deque", t.Show(v))
	}
	return i, err
}

func indexInDeque(t *object.Thread, d *deque, v, start, stop object.Value) (object.Value, error) {
	lo, hi, err := containers.SearchBounds(t, start, stop, d.items.Len)
	if err != nil {
		return object.Nil, err
	}
	return containers.Count(d.locate(t, v, lo, hi, object.RuntimeError))
}

func removeFromDeque(t *object.Thread, d *deque, v object.Value) (object.Value, error) {
	i, err := d.locate(t, v, 0, d.items.Len(), object.IndexError)
	if err == nil {
		d.items.Delete(i)
		d.changes++
	}
	return containers.Done(err)
}

func insertInDeque(t *object.Thread, d *deque, i int, v object.Value) (object.Value, error) {
	n := d.items.Len()
	if n == d.maxLen {
		return object.Nil, object.IndexError.Exception("deque already at its maximum size")
	}
	if err := t.CheckRoom(n, object.ValueSize); err != nil {
		return object.Nil, err
	}
	i, _ = containers.Position(i, n)
	d.items.Insert(min(max(i, 0), n), v)
	d.changes++
	return object.None, nil
}

func (d *deque) position(t *object.Thread, key object.Value) (int, error) {
	if key.Type().Index == nil {
		return 0, object.TypeError.Errorf("sequence index must be integer, not '%s'", key.TypeName())
	}
	i, err := t.AsIndex(key, object.IndexError)
	i, ok := containers.Position(i, d.items.Len())
	if !ok && err == nil {
		err = object.IndexError.Exception("deque index out of range")
	}
	return i, err
}

func dequeItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	d := object.As[deque](self)
	i, err := d.position(t, key)
	if err != nil {
		return object.Nil, err
	}
	return *d.items.At(i), nil
}

func setDequeItem(t *object.Thread, self, key, v object.Value) error {
	d := object.As[deque](self)
	i, err := d.position(t, key)
	switch {
	case err != nil:
	case v.IsNil():
		d.items.Delete(i)
		d.changes++
	default:
		*d.items.At(i) = v
	}
	return err
}

func reprDeque(t *object.Thread, self object.Value) (object.Value, error) {
	closing := "])"
	if d := object.As[deque](self); d.maxLen >= 0 {
		closing = "], maxlen=" + strconv.Itoa(d.maxLen) + ")"
	}
	return containers.ReprIterable(t, self, self.Type().Name+"([", closing, "[...]")
}

func compareDeques(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	a, b := object.As[deque](self), object.Cast[deque](other, dequeType)
	switch {
	case b == nil:
		return object.NotImplemented, nil
	case (op == object.Eq || op == object.Ne) && (a == b || a.items.Len() != b.items.Len()):
		return object.Bool((a == b) == (op == object.Eq)), nil
	}
	verdict, err := t.Holds(a.snapshot().Value(), b.snapshot().Value(), op)
	return containers.Truth(verdict, err)
}

func reduceDeque(t *object.Thread, d *deque) (object.Value, error) {
	state, err := t.CallMethod(d.Value(), nameGetState)
	if err != nil {
		return object.Nil, err
	}
	items, err := t.Iter(d.Value())
	if err != nil {
		return object.Nil, err
	}
	args := object.TupleOf()
	if d.maxLen >= 0 {
		args = object.TupleOf(args, d.bound())
	}
	return object.TupleOf(d.Class().Value(), args, state, items), nil
}

type dequeIter struct {
	object.Header
	deque            *deque
	taken, remaining int
	changes          int // of the deque at the start
}

var (
	dequeIterType         = object.NewType[dequeIter]("collections._deque_iterator", object.ObjectType, 0)
	reversedDequeIterType = object.NewType[dequeIter]("collections._deque_reverse_iterator", object.ObjectType, 0)
)

func init() {
	for _, typ := range []*object.Type{dequeIterType, reversedDequeIterType} {
		typ.New = object.Fn3(typ.Name+"($type, deque, index=0, /)", func(_ *object.Thread, _ object.Value, d *deque, taken int) (object.Value, error) {
			return newDequeIter(typ, d, min(max(taken, 0), d.items.Len())), nil
		}).Call
		containers.Iterator(typ, nextInDeque)
		typ.Define(func(d *object.Definition) {
			d.Methods(
				containers.LengthHint(func(it *dequeIter) int { return it.remaining }),
				containers.Reduce(func(_ *object.Thread, it *dequeIter) (object.Value, error) {
					return object.TupleOf(typ.Value(), object.TupleOf(it.deque.Value(), object.Int(it.deque.items.Len()-it.remaining))), nil
				}),
			)
		})
	}
}

func newDequeIter(typ *object.Type, d *deque, taken int) object.Value {
	it := object.New[dequeIter](typ)
	it.deque, it.taken, it.remaining, it.changes = d, taken, d.items.Len()-taken, d.changes
	return it.Value()
}

func nextInDeque(_ *object.Thread, it *dequeIter) (object.Value, error) {
	backwards := it.Class() == reversedDequeIterType
	if it.changes != it.deque.changes && (it.remaining > 0 || !backwards) {
		it.remaining = 0
		return object.Nil, object.RuntimeError.Exception("deque mutated during iteration")
	}
	if it.remaining == 0 {
		return object.Nil, nil
	}
	it.taken, it.remaining = it.taken+1, it.remaining-1
	if backwards {
		return *it.deque.items.At(it.remaining), nil
	}
	return *it.deque.items.At(it.taken - 1), nil
}

package containers

import (
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

func init() {
	typ := object.ListType
	typ.Doc = "list(iterable=(), /)\n--\n\nBuilt-in mutable sequence.\n\nWith no argument it is empty; otherwise it has the items of the iterable."
	typ.New, typ.Init = Allocate[object.List], initList()
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return reprItems(t, self, self.List(), "[", "]", "[...]")
	}
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return object.As[object.List](self).Len(), nil }
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.NewSeqIter(object.ListIterType, self, 0).Value(), nil
	}
	typ.Contains = func(t *object.Thread, self, item object.Value) (bool, error) {
		i, err := findInList(t, object.As[object.List](self), item, 0, math.MaxInt)
		return i >= 0, err
	}
	typ.Compare, typ.GetItem, typ.SetItem = compareLists, listItem, setListItem
	typ.Concat = concatLists
	typ.InPlaceConcat = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		return object.Result(self.List(), t.Extend(self.List(), other))
	}
	typ.Repeat = func(t *object.Thread, self object.Value, n int) (object.Value, error) {
		return object.Result(repeatList(t, self.List(), n))
	}
	typ.InPlaceRepeat = func(t *object.Thread, self object.Value, n int) (object.Value, error) {
		repeated, err := repeatList(t, self.List(), n)
		if err == nil {
			self.List().Swap(repeated)
		}
		return object.Result(self.List(), err)
	}
	typ.Construct = func(t *object.Thread, iterable object.Value) (object.Value, error) {
		return object.Result(listFrom(t, iterable))
	}
	typ.Direct = object.Direct{
		func(*object.Thread) *object.List { return object.NewList() },
		func(_ *object.Thread, l *object.List) *object.List { return l.Sub(0, l.Len()) },
		func(_ *object.Thread, tuple *object.Tuple) *object.List { return object.NewList(tuple.Items()...) },
	}
	typ.Define(defineList)
}

// listFrom implements list(iterable).
func listFrom(t *object.Thread, iterable object.Value) (*object.List, error) {
	switch iterable.Exact() {
	case object.KindList:
		return iterable.List().Sub(0, iterable.List().Len()), nil
	case object.KindTuple:
		return object.NewList(itemsOf(iterable)...), nil
	}
	draft, err := t.Gather(iterable)
	return t.Fair(draft), err
}

func initList() object.Func {
	spec := object.Fn2("list($self, iterable=?, /)", func(t *object.Thread, l *object.List, iterable object.Value) (object.Value, error) {
		if l.Clear(); iterable.IsNil() {
			return object.None, nil
		}
		return Done(t.Extend(l, iterable))
	})
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if kw != nil && !object.SameFunc(self.Type().New, object.ListType.New) { // the keywords are for a subclass's __new__
			args, kw = args[:len(args)-kw.Len()], nil
		}
		return spec.Call(t, self, args, kw)
	}
}

func defineList(d *object.Definition) {
	alias.Generic(d)
	d.Methods(
		object.Fn2("append($self, object, /)", func(t *object.Thread, l *object.List, v object.Value) (object.Value, error) {
			return Done(l.Push(t, v))
		}).WithDoc("Append object to the end of the list."),
		object.Fn1("clear($self, /)", func(_ *object.Thread, l *object.List) (object.Value, error) {
			l.Clear()
			return object.None, nil
		}).WithDoc("Remove all items from the list."),
		object.Fn1("copy($self, /)", func(_ *object.Thread, l *object.List) (object.Value, error) {
			return l.Sub(0, l.Len()).Value(), nil
		}).WithDoc("Return a shallow copy of the list."),
		object.Fn2("count($self, value, /)", func(t *object.Thread, l *object.List, v object.Value) (object.Value, error) {
			return CountMatches(func(start int) (int, error) { return findInList(t, l, v, start, math.MaxInt) })
		}).WithDoc("Return how many items equal value."),
		object.Fn2("extend($self, iterable, /)", func(t *object.Thread, l *object.List, iterable object.Value) (object.Value, error) {
			return Done(t.Extend(l, iterable))
		}).WithDoc("Append the items of the iterable."),
		object.Fn4("index($self, value, start=0, stop=9223372036854775807, /)", listIndex).
			WithDoc("Return the first index of value, or raise ValueError."),
		object.Fn3("insert($self, index, object, /)", func(t *object.Thread, l *object.List, i int, v object.Value) (object.Value, error) {
			if err := l.CheckRoom(t); err != nil {
				return object.Nil, err
			}
			i, _ = Position(i, l.Len())
			l.Insert(min(max(i, 0), l.Len()), v)
			return object.None, nil
		}).WithDoc("Insert object before index."),
		object.Fn2("pop($self, index=-1, /)", listPop).WithDoc("Remove and return the item at index, or raise IndexError."),
		object.Fn2("remove($self, value, /)", listRemove).WithDoc("Remove the first item that equals value, or raise ValueError."),
		object.Fn1("reverse($self, /)", func(_ *object.Thread, l *object.List) (object.Value, error) {
			reverse(l)
			return object.None, nil
		}).WithDoc("Reverse the list in place."),
		object.Fn3("sort($self, /, *, key=None, reverse=False)", func(t *object.Thread, l *object.List, key object.Value, descending bool) (object.Value, error) {
			return Done(Sort(t, l, key, descending))
		}).WithDoc("Sort the list in place, keeping the order of equal items."),
		object.Fn1("__reversed__($self, /)", func(_ *object.Thread, l *object.List) (object.Value, error) {
			return object.NewSeqIter(object.ReversedListIterType, l.Value(), l.Len()-1).Value(), nil
		}).WithDoc("Return a reverse iterator over the list."),
		object.Fn2("__getitem__($self, index, /)", listItem).WithDoc("Return self[index]."),
		sizeOf(func(l *object.List) int { return l.Len() * itemSize(l) }),
	)
}

func itemSize(l *object.List) int {
	if l.Tag() != nil {
		return 8
	}
	return object.ValueSize
}

func reverse(l *object.List) {
	if l.Tag() != nil {
		slices.Reverse(l.Words())
	} else {
		slices.Reverse(l.Values())
	}
}

func findInList(t *object.Thread, l *object.List, v object.Value, start, stop int) (int, error) {
	if l.Tag() != v.Head() || v.Kind() == object.KindFloat {
		return find(t, l, v, start, stop)
	}
	if stop = min(stop, l.Len()); start < stop {
		if i := slices.Index(l.Words()[start:stop], v.Payload()); i >= 0 {
			return start + i, nil
		}
	}
	return -1, nil
}

func listIndex(t *object.Thread, l *object.List, v, start, stop object.Value) (object.Value, error) {
	lo, hi, err := SearchBounds(t, start, stop, l.Len)
	if err != nil {
		return object.Nil, err
	}
	i, err := findInList(t, l, v, lo, hi)
	switch {
	case err != nil:
		return object.Nil, err
	case i < 0:
		return object.Nil, object.ValueError.Errorf("%s is not in list", t.Show(v))
	}
	return object.Int(i), nil
}

func listPop(_ *object.Thread, l *object.List, index int) (object.Value, error) {
	i, ok := Position(index, l.Len())
	switch {
	case l.Len() == 0:
		return object.Nil, object.IndexError.Exception("pop from empty list")
	case !ok:
		return object.Nil, object.IndexError.Exception("pop index out of range")
	case i == l.Len()-1:
		return l.Pop(), nil
	}
	v := l.At(i)
	l.Splice(i, i+1, nil)
	return v, nil
}

func listRemove(t *object.Thread, l *object.List, v object.Value) (object.Value, error) {
	i, err := findInList(t, l, v, 0, math.MaxInt)
	switch {
	case err != nil:
		return object.Nil, err
	case i < 0:
		return object.Nil, object.ValueError.Exception("list.remove(x): x not in list")
	case i < l.Len():
		l.Splice(i, i+1, nil)
	}
	return object.None, nil
}

func compareLists(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	a, b := self.List(), other.List()
	if b == nil {
		return object.NotImplemented, nil
	}
	equality := op == object.Eq || op == object.Ne
	if equality && a.Len() != b.Len() {
		return object.Bool(op == object.Ne), nil
	}
	for i := 0; i < a.Len() && i < b.Len(); i++ {
		x, y := a.At(i), b.At(i)
		if x == y {
			continue
		}
		switch equal, err := t.Equal(x, y); {
		case err != nil:
			return object.Nil, err
		case equal || i >= a.Len() || i >= b.Len():
		case equality:
			return object.Bool(op == object.Ne), nil
		default:
			return t.Compare(a.At(i), b.At(i), op)
		}
	}
	return object.Bool(op.Holds(a.Len() - b.Len())), nil
}

func concatLists(t *object.Thread, self, other object.Value) (object.Value, error) {
	a, b := self.List(), other.List()
	switch {
	case b == nil:
		return object.Nil, object.TypeError.Errorf(`can only concatenate list (not "%s") to list`, other.TypeName())
	case a.Len() == 0:
		return b.Sub(0, b.Len()).Value(), nil
	case b.Len() == 0:
		return a.Sub(0, a.Len()).Value(), nil
	}
	n := a.Len() + b.Len()
	if err := t.CheckSize(n, object.ValueSize); err != nil {
		return object.Nil, err
	}
	if a.Tag() != nil && a.Tag() == b.Tag() {
		sum := object.MakeList(a.Tag(), n)
		copy(sum.Words()[copy(sum.Words(), a.Words()):], b.Words())
		return sum.Value(), nil
	}
	sum := object.MakeList(nil, n)
	b.AppendTo(a.AppendTo(sum.Values()[:0]))
	return sum.Value(), nil
}

func repeatList(t *object.Thread, l *object.List, times int) (*object.List, error) {
	if times <= 0 || l.Len() == 0 {
		return object.NewList(), nil
	}
	if err := t.CheckSize(times, l.Len()*itemSize(l)); err != nil {
		return nil, err
	}
	repeated := object.MakeList(l.Tag(), times*l.Len())
	switch {
	case l.Tag() == nil:
		tile(repeated.Values(), copy(repeated.Values(), l.Values()))
	case l.Len() > 1 || l.Words()[0] != 0: // fresh memory is zero already, and may never be touched
		tile(repeated.Words(), copy(repeated.Words(), l.Words()))
	}
	return repeated, nil
}

func listItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	l := object.As[object.List](self)
	if slice := key.Slice(); slice != nil {
		return object.Result(listSlice(t, l, slice))
	}
	i, err := subscript(t, "list", key)
	if err != nil {
		return object.Nil, err
	}
	if i, ok := Position(i, l.Len()); ok {
		return l.At(i), nil
	}
	return object.Nil, object.IndexError.Exception("list index out of range")
}

func listSlice(t *object.Thread, l *object.List, slice *object.Slice) (*object.List, error) {
	b, err := slice.Bounds(t)
	if err != nil {
		return nil, err
	}
	return Sublist(l, b), nil
}

// Sublist returns a new list of the items that bounds select.
func Sublist(l *object.List, b object.Bounds) *object.List {
	start, _, n := b.Fit(l.Len())
	switch {
	case n == 0:
		return object.NewList()
	case b.Step == 1:
		return l.Sub(start, start+n)
	}
	sub := object.MakeList(l.Tag(), n)
	if l.Tag() != nil {
		gather(sub.Words(), l.Words(), start, b.Step)
	} else {
		gather(sub.Values(), l.Values(), start, b.Step)
	}
	return sub
}

func gather[T any](dst, src []T, start, step int) {
	for i := range dst {
		dst[i] = src[start+i*step]
	}
}

func setListItem(t *object.Thread, self, key, v object.Value) error {
	l := object.As[object.List](self)
	if slice := key.Slice(); slice != nil {
		return setListSlice(t, l, slice, v)
	}
	i, err := subscript(t, "list", key)
	if err != nil {
		return err
	}
	switch i, ok := Position(i, l.Len()); {
	case !ok:
		return object.IndexError.Exception("list assignment index out of range")
	case v.IsNil():
		l.Splice(i, i+1, nil)
	default:
		l.Set(i, v)
	}
	return nil
}

func setListSlice(t *object.Thread, l *object.List, slice *object.Slice, v object.Value) error {
	b, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	var items *object.List
	switch {
	case v.IsNil():
	case v.Exact() == object.KindList && v != l.Value():
		items = v.List()
	case !object.Iterable(v):
		return object.TypeError.Exception("must assign iterable to extended slice")
	case v == l.Value():
		items = l.Sub(0, l.Len())
	default:
		items = object.NewList()
		if err := t.Extend(items, v); err != nil {
			return err
		}
	}
	start, _, n := b.Fit(l.Len())
	switch {
	case b.Step == 1:
		if items != nil && items.Len() > n && t.CheckSize(l.Len()-n+items.Len(), itemSize(items)) != nil {
			return object.NewException(object.MemoryError)
		}
		l.Splice(start, start+n, items)
	case items == nil:
		deleteEvery(l, start, b.Step, n)
	case items.Len() != n:
		return object.ValueError.Errorf("attempt to assign sequence of size %d to extended slice of size %d", items.Len(), n)
	default:
		for i := range n {
			l.Set(start+i*b.Step, items.At(i))
		}
	}
	return nil
}

// deleteEvery deletes n items, step apart, from start on.
func deleteEvery(l *object.List, start, step, n int) {
	if n == 0 {
		return
	}
	if step < 0 {
		start, step = start+(n-1)*step, -step
	}
	kept := start
	for i, doomed := start, start; i < l.Len(); i++ {
		if i == doomed && n > 0 {
			doomed, n = doomed+step, n-1
		} else {
			l.Set(kept, l.At(i))
			kept++
		}
	}
	l.Splice(kept, l.Len(), nil)
}

// Package heapq is the module _heapq.
//
// It is part of the engine's insides and is not offered as an API.
package heapq

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Heap queue algorithm (a.k.a. priority queue)."))
	m.Set("__about__", object.String("A heap is a list in which a[k] <= a[2*k+1] and a[k] <= a[2*k+2] for all k, so a[0] is its smallest item."))
	m.Functions(
		object.Fn2("heappush(heap, item, /)", push).WithDoc("Push item onto heap, maintaining the heap invariant."),
		object.Fn2("heappushpop(heap, item, /)", pushPop).WithDoc("Push item onto the heap, then pop and return the smallest item."),
		object.Fn1("heappop(heap, /)", smallestFirst.pop).WithDoc("Pop the smallest item off the heap, maintaining the heap invariant."),
		object.Fn2("heapreplace(heap, item, /)", smallestFirst.replace).WithDoc("Pop and return the smallest item, and add the new item."),
		object.Fn1("heapify(heap, /)", smallestFirst.heapify).WithDoc("Transform a list into a heap, in place, in linear time."),
		object.Fn1("_heappop_max(heap, /)", largestFirst.pop).WithDoc("Maxheap variant of heappop."),
		object.Fn2("_heapreplace_max(heap, item, /)", largestFirst.replace).WithDoc("Maxheap variant of heapreplace."),
		object.Fn1("_heapify_max(heap, /)", largestFirst.heapify).WithDoc("Maxheap variant of heapify."),
	)
	return nil
}

// order says which item is at the root of a heap.
type order bool

const (
	smallestFirst order = false
	largestFirst  order = true
)

// before reports whether item i belongs nearer the root than item j.
func (o order) before(t *object.Thread, heap *object.List, i, j int) (bool, error) {
	if o == largestFirst {
		i, j = j, i
	}
	n := heap.Len()
	less, err := containers.Less(t, heap.At(i), heap.At(j))
	if heap.Len() != n && err == nil {
		return false, object.RuntimeError.Exception("list changed size during iteration")
	}
	return less, err
}

func swap(heap *object.List, i, j int) {
	a, b := heap.At(i), heap.At(j)
	heap.Set(i, b)
	heap.Set(j, a)
}

// ints returns the items of a heap of small ints with the smallest first, or nil for any other.
func (o order) ints(heap *object.List) []uint64 {
	if o == smallestFirst && heap.Tag() == object.Int(0).Head() {
		return heap.Words()
	}
	return nil
}

// rise moves item i towards position top for as long as it belongs before its parent.
func (o order) rise(t *object.Thread, heap *object.List, top, i int) error {
	if words := o.ints(heap); words != nil {
		riseInt(words, top, i, words[i])
		return nil
	}
	for ; i > top; i = (i - 1) / 2 {
		if before, err := o.before(t, heap, i, (i-1)/2); !before {
			return err
		}
		swap(heap, i, (i-1)/2)
	}
	return nil
}

func riseInt(words []uint64, top, i int, word uint64) {
	for ; i > top && int64(word) < int64(words[(i-1)/2]); i = (i - 1) / 2 {
		words[i] = words[(i-1)/2]
	}
	words[i] = word
}

// sink restores the order below position top. The item goes all the way down and then rises, which
// takes fewer comparisons than stopping on the way, and is what decides the order of equal items.
func (o order) sink(t *object.Thread, heap *object.List, top int) error {
	i := top
	if words := o.ints(heap); words != nil {
		word := words[top]
		for child := 2*i + 1; child < len(words); i, child = child, 2*child+1 {
			if child+1 < len(words) && int64(words[child]) >= int64(words[child+1]) {
				child++
			}
			words[i] = words[child]
		}
		riseInt(words, top, i, word)
		return nil
	}
	for child := 2*i + 1; child < heap.Len(); i, child = child, 2*child+1 {
		if child+1 < heap.Len() {
			if left, err := o.before(t, heap, child, child+1); err != nil {
				return err
			} else if !left {
				child++
			}
		}
		swap(heap, i, child)
	}
	return o.rise(t, heap, top, i)
}

func push(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	if err := heap.Push(t, item); err != nil {
		return object.Nil, err
	}
	return containers.Done(smallestFirst.rise(t, heap, 0, heap.Len()-1))
}

func (o order) pop(t *object.Thread, heap *object.List) (object.Value, error) {
	switch heap.Len() {
	case 0:
		return object.Nil, object.IndexError.Exception("index out of range")
	case 1:
		return heap.Pop(), nil
	}
	return o.replace(t, heap, heap.Pop())
}

func (o order) replace(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	if heap.Len() == 0 {
		return object.Nil, object.IndexError.Exception("index out of range")
	}
	root := heap.At(0)
	heap.Set(0, item)
	if err := o.sink(t, heap, 0); err != nil {
		return object.Nil, err
	}
	return root, nil
}

func pushPop(t *object.Thread, heap *object.List, item object.Value) (object.Value, error) {
	if heap.Len() == 0 {
		return item, nil
	}
	if less, err := containers.Less(t, heap.At(0), item); err != nil {
		return object.Nil, err
	} else if !less {
		return item, nil
	}
	return smallestFirst.replace(t, heap, item)
}

func (o order) heapify(t *object.Thread, heap *object.List) (object.Value, error) {
	for i := heap.Len()/2 - 1; i >= 0; i-- {
		if err := o.sink(t, heap, i); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

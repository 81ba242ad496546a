// Package ring is a double-ended queue in a circular buffer.
//
// It is part of the engine's insides and is not offered as an API.
package ring

// Ring is a double-ended queue. The zero Ring is empty.
type Ring[T any] struct {
	slots  []T // a power of two of them, or none
	head   int
	length int
}

const (
	minSlots = 8
	// keptSlots is the size below which a buffer is not worth shrinking.
	keptSlots = 1024
)

// Len returns the number of items.
func (r *Ring[T]) Len() int { return r.length }

// At returns where item i is, for 0 <= i < Len.
func (r *Ring[T]) At(i int) *T { return &r.slots[(r.head+i)&(len(r.slots)-1)] }

// PushBack adds a last item.
func (r *Ring[T]) PushBack(v T) {
	if r.length == len(r.slots) {
		r.resize(max(2*r.length, minSlots))
	}
	*r.At(r.length) = v
	r.length++
}

// PushFront adds a first item.
func (r *Ring[T]) PushFront(v T) {
	if r.length == len(r.slots) {
		r.resize(max(2*r.length, minSlots))
	}
	r.head = (r.head - 1) & (len(r.slots) - 1)
	r.slots[r.head] = v
	r.length++
}

// PopBack removes and returns the last item, which there must be.
func (r *Ring[T]) PopBack() T { return r.take(r.At(r.length - 1)) }

// PopFront removes and returns the first item, which there must be.
func (r *Ring[T]) PopFront() T {
	slot := &r.slots[r.head]
	r.head = (r.head + 1) & (len(r.slots) - 1)
	return r.take(slot)
}

func (r *Ring[T]) take(slot *T) (v T) {
	v, *slot = *slot, v
	if r.length--; len(r.slots) > keptSlots && r.length < len(r.slots)/8 {
		r.resize(len(r.slots) / 4)
	}
	return v
}

func (r *Ring[T]) resize(size int) {
	slots := make([]T, size)
	n := copy(slots[:r.length], r.slots[r.head:])
	copy(slots[n:r.length], r.slots)
	r.slots, r.head = slots, 0
}

// Rotate moves n items from the back to the front, or the other way if n is negative.
func (r *Ring[T]) Rotate(n int) {
	if r.length < 2 {
		return
	}
	if n %= r.length; n > r.length/2 {
		n -= r.length
	} else if n < -r.length/2 {
		n += r.length
	}
	for ; n > 0; n-- {
		r.PushFront(r.PopBack())
	}
	for ; n < 0; n++ {
		r.PushBack(r.PopFront())
	}
}

// Insert puts v before item i, for 0 <= i <= Len.
func (r *Ring[T]) Insert(i int, v T) {
	if i < r.length/2 {
		r.PushFront(v)
		r.shift(0, i, 1)
	} else {
		r.PushBack(v)
		r.shift(r.length-1, i, -1)
	}
	*r.At(i) = v
}

// Delete removes item i.
func (r *Ring[T]) Delete(i int) {
	if i < r.length/2 {
		r.shift(i, 0, -1)
		r.PopFront()
	} else {
		r.shift(i, r.length-1, 1)
		r.PopBack()
	}
}

// shift moves a gap from one position to another, a step at a time.
func (r *Ring[T]) shift(from, to, step int) {
	for i := from; i != to; i += step {
		*r.At(i) = *r.At(i + step)
	}
}

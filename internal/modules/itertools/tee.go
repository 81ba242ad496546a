package itertools

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// teeChunk is a link in the list of items that the foremost of a tee's iterators has read. A link
// that all have passed is garbage.
type teeChunk struct {
	object.Header
	source  object.Value
	items   []object.Value
	next    *teeChunk
	reading bool
}

const teeChunkSize = 64

type teeIter struct {
	object.Header
	chunk *teeChunk
	index int
}

var (
	teeChunkType = object.NewType[teeChunk]("itertools._tee_dataobject", object.ObjectType, 0)
	teeType      = object.NewType[teeIter]("itertools._tee", object.ObjectType, object.WeakReferable)

	nameCopy = object.Name("__copy__")
)

func init() {
	define(teeType, "An iterator wrapped so that it can be copied.",
		object.Fn2("_tee($type, iterable, /)", func(t *object.Thread, _, iterable object.Value) (object.Value, error) {
			return newTee(t, iterable)
		}), nextInTee)
	teeType.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__copy__($self, /)", newTee).WithDoc("Return an independent iterator."))
	})
	picklable(teeType, func(it *teeIter) ([]object.Value, object.Value) {
		return []object.Value{object.TupleOf()}, object.TupleOf(it.chunk.Value(), object.Int(it.index))
	}, restoreTee)

	teeChunkType.New = containers.Positional(teeChunkType, object.Fn4("teedataobject($type, iterable, values, next, /)", restoreChunk))
	picklable(teeChunkType, func(c *teeChunk) ([]object.Value, object.Value) {
		return []object.Value{c.source, object.NewList(c.items...).Value(), c.next.value()}, object.Nil
	}, nil)
}

func (c *teeChunk) value() object.Value {
	if c == nil {
		return object.None
	}
	return c.Value()
}

func newChunk(source object.Value) *teeChunk {
	c := object.New[teeChunk](teeChunkType)
	c.source = source
	return c
}

func newTee(t *object.Thread, iterable object.Value) (object.Value, error) {
	source, err := t.Iter(iterable)
	if err != nil {
		return object.Nil, err
	}
	it := object.New[teeIter](teeType)
	if original := object.Cast[teeIter](source, teeType); original != nil {
		*it = *original
	} else {
		it.chunk = newChunk(source)
	}
	return it.Value(), nil
}

func tee(t *object.Thread, iterable object.Value, n int) (object.Value, error) {
	if n < 0 {
		return object.Nil, object.ValueError.Exception("n must be >= 0")
	}
	if err := t.CheckSize(n, 3*object.ValueSize); err != nil || n == 0 {
		return object.Result(object.EmptyTuple, err)
	}
	first, err := t.Iter(iterable)
	if err != nil {
		return object.Nil, err
	}
	method, err := t.OptionalAttr(first, nameCopy)
	if method.IsNil() && err == nil {
		first, err = newTee(t, first)
	}
	copies := object.MakeTuple(n)
	copies.Items()[0] = first
	for i := 1; i < n && err == nil; i++ {
		copies.Items()[i], err = t.CallMethod(first, nameCopy)
	}
	return object.Result(copies, err)
}

func nextInTee(t *object.Thread, it *teeIter) (object.Value, error) {
	c := it.chunk
	if it.index >= teeChunkSize {
		if c.next == nil {
			c.next = newChunk(c.source)
			c.next.items = make([]object.Value, 0, teeChunkSize)
		}
		c = c.next
		it.chunk, it.index = c, 0
	}
	i := it.index
	if i == len(c.items) {
		if c.reading {
			return object.Nil, object.RuntimeError.Exception("cannot re-enter the tee iterator")
		}
		c.reading = true
		item, err := t.Next(c.source)
		if c.reading = false; item.IsNil() {
			return object.Nil, err
		}
		c.items = append(c.items, item)
	}
	it.chunk, it.index = c, i+1
	return c.items[i], nil
}

func restoreTee(t *object.Thread, it *teeIter, state object.Value) error {
	parts, err := fields(state, 2, 2)
	if err != nil {
		return err
	}
	chunk := object.Cast[teeChunk](parts[0], teeChunkType)
	if chunk == nil {
		return object.TypeError.Errorf("argument 1 must be itertools._tee_dataobject, not %s", parts[0].TypeName())
	}
	index, err := t.AsInt(parts[1])
	switch {
	case err != nil:
		return err
	case index < 0 || index > len(chunk.items):
		return object.ValueError.Exception("Index out of range")
	}
	it.chunk, it.index = chunk, index
	return nil
}

func restoreChunk(_ *object.Thread, _, source object.Value, items *object.List, next object.Value) (object.Value, error) {
	c := newChunk(source)
	c.items, c.next = items.Snapshot(), object.Cast[teeChunk](next, teeChunkType)
	if len(c.items) > teeChunkSize || !next.IsNone() && (c.next == nil || len(c.items) < teeChunkSize) {
		return object.Nil, object.ValueError.Exception("Invalid arguments")
	}
	return c.Value(), nil
}

package containers

import "github.com/krait/krait/internal/object"

var (
	reversedKeysType   = object.NewType[object.DictIter]("dict_reversekeyiterator", object.ObjectType, 0)
	reversedValuesType = object.NewType[object.DictIter]("dict_reversevalueiterator", object.ObjectType, 0)
	reversedItemsType  = object.NewType[object.DictIter]("dict_reverseitemiterator", object.ObjectType, 0)
)

// Part is what an iterator or a view takes from each entry of a dict.
type Part uint8

// The parts.
const (
	Keys Part = iota
	Values
	Items
)

// Of returns the part of an entry.
func (p Part) Of(e *object.Entry) object.Value {
	switch p {
	case Keys:
		return e.Key
	case Values:
		return e.Value
	}
	return object.TupleOf(e.Key, e.Value)
}

func init() {
	dictIterator(object.DictKeyIterType, Keys, 1)
	dictIterator(object.DictValueIterType, Values, 1)
	dictIterator(object.DictItemIterType, Items, 1)
	dictIterator(reversedKeysType, Keys, -1)
	dictIterator(reversedValuesType, Values, -1)
	dictIterator(reversedItemsType, Items, -1)
}

func dictIterator(typ *object.Type, part Part, step int) {
	typ.Iter = object.SelfIter
	typ.Next = func(_ *object.Thread, self object.Value) (object.Value, error) {
		e, err := nextEntry(object.As[object.DictIter](self), step)
		if e == nil {
			return object.Nil, err
		}
		return part.Of(e), nil
	}
	typ.Define(func(d *object.Definition) {
		d.Methods(
			LengthHint(func(it *object.DictIter) int {
				if it.Dict == nil || it.Size != it.Dict.Len() {
					return 0
				}
				return it.Remaining
			}),
			ReduceIterator("iter", Remainder[object.DictIter]),
		)
	})
}

// Remainder returns, for ReduceIterator, the list of what a copy of an iterator yields.
func Remainder[T any, P interface {
	*T
	Value() object.Value
}](t *object.Thread, it *T) (seq, state object.Value, err error) {
	clone, rest := *it, object.NewList()
	return rest.Value(), object.Nil, t.Extend(rest, P(&clone).Value())
}

func newDictIter(typ *object.Type, d *object.Dict) object.Value {
	it := object.New[object.DictIter](typ)
	it.Dict, it.Index, it.Size, it.Remaining = d, d.First(), d.Len(), d.Len()
	return it.Value()
}

func newReversedDictIter(typ *object.Type, d *object.Dict) object.Value {
	it := newDictIter(typ, d)
	object.As[object.DictIter](it).Index = len(d.Entries()) - 1
	return it
}

func nextEntry(it *object.DictIter, step int) (*object.Entry, error) {
	d := it.Dict
	if d == nil {
		return nil, nil
	}
	if it.Size != d.Len() {
		it.Size = -1 // for good
		return nil, object.RuntimeError.Exception("dictionary changed size during iteration")
	}
	for i, entries := it.Index, d.Entries(); uint(i) < uint(len(entries)); i += step {
		if e := &entries[i]; !e.Key.IsNil() {
			if it.Remaining == 0 {
				it.Dict = nil
				return nil, object.RuntimeError.Exception("dictionary keys changed during iteration")
			}
			it.Index, it.Remaining = i+step, it.Remaining-1
			return e, nil
		}
	}
	it.Dict = nil
	return nil, nil
}

package containers

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

var nameGetState = object.Name("__getstate__")

func init() {
	for _, typ := range []*object.Type{object.SetType, object.FrozenSetType} {
		typ.Repr, typ.Compare, typ.Contains, typ.Iter = reprSet, compareSets, setContains, iterSet
		typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return object.As[object.Set](self).Len(), nil }
		typ.SetBinary(object.Or, setOperator(union))
		typ.SetBinary(object.And, setOperator(intersection))
		typ.SetBinary(object.Sub, setOperator(difference))
		typ.SetBinary(object.Xor, setOperator(symmetricDifference))
		typ.Define(defineAnySet)
	}

	typ := object.SetType
	typ.Doc = "set(iterable=(), /)\n--\n\nBuild an unordered collection of unique elements."
	typ.New = Allocate[object.Set]
	typ.Init = object.Fn2("set($self, iterable=?, /)", func(t *object.Thread, s *object.Set, iterable object.Value) (object.Value, error) {
		if s.Clear(); iterable.IsNil() {
			return object.None, nil
		}
		return Done(s.Update(t, iterable))
	}).Call
	typ.Direct = object.Direct{func(*object.Thread) *object.Set { return object.NewSet() }}
	typ.Construct = func(t *object.Thread, iterable object.Value) (object.Value, error) {
		s := object.NewSet()
		return object.Result(s, s.Fill(t, iterable))
	}
	typ.InPlace[object.Or], typ.InPlace[object.And] = inPlaceSetOperator(addAll), inPlaceSetOperator(keepOnly)
	typ.InPlace[object.Sub], typ.InPlace[object.Xor] = inPlaceSetOperator(removeAll), inPlaceSetOperator(toggleAll)
	typ.Define(defineMutableSet)

	typ = object.FrozenSetType
	typ.Doc = "frozenset(iterable=(), /)\n--\n\nBuild an immutable unordered collection of unique elements."
	typ.New = Positional(typ, object.Fn2("frozenset($type, iterable=(), /)", func(t *object.Thread, class *object.Type, iterable object.Value) (object.Value, error) {
		if class == object.FrozenSetType && iterable.Exact() == object.KindFrozenSet {
			return iterable, nil
		}
		s := object.New[object.Set](class)
		return object.Result(s, s.Fill(t, iterable))
	}))
	typ.Hash = func(_ *object.Thread, self object.Value) (int64, error) {
		s := object.As[object.Set](self)
		if s.Hash == 0 {
			s.Hash = hashSet(s)
		}
		return s.Hash, nil
	}

	Iterator(setIterType, nextInSet)
	setIterType.Define(func(d *object.Definition) {
		d.Methods(
			LengthHint(func(it *setIter) int {
				if it.set == nil || it.size != it.set.Len() {
					return 0
				}
				return it.remaining
			}),
			ReduceIterator("iter", Remainder[setIter]),
		)
	})
}

func defineAnySet(d *object.Definition) {
	alias.Generic(d)
	d.Methods(
		object.Fn1("copy($self, /)", func(t *object.Thread, s *object.Set) (object.Value, error) {
			if s.Class() == object.FrozenSetType {
				return s.Value(), nil
			}
			return object.Result(copySet(t, s))
		}).WithDoc("Return a shallow copy of the set."),
		combiner("union", union, addAll).WithDoc("Return a new set with the elements of the set and all others."),
		combiner("intersection", intersection, keepOnly).WithDoc("Return a new set with the elements common to the set and all others."),
		combiner("difference", difference, removeAll).WithDoc("Return a new set with the elements of the set that are not in the others."),
		object.Fn2("symmetric_difference($self, other, /)", func(t *object.Thread, s *object.Set, other object.Value) (object.Value, error) {
			return object.Result(symmetricDifference(t, s, other))
		}).WithDoc("Return a new set with the elements in either the set or other but not both."),
		predicate("isdisjoint", isDisjoint).WithDoc("Return True if the sets have no element in common."),
		predicate("issubset", isSubset).WithDoc("Report whether another set contains this set."),
		predicate("issuperset", isSuperset).WithDoc("Report whether this set contains another set."),
		object.Fn2("__contains__($self, object, /)", func(t *object.Thread, self, key object.Value) (object.Value, error) {
			return Truth(setContains(t, self, key))
		}).WithDoc("Return whether the set has the element."),
		Reduce(func(t *object.Thread, s *object.Set) (object.Value, error) {
			keys := object.NewList()
			if err := t.Extend(keys, s.Value()); err != nil {
				return object.Nil, err
			}
			state, err := t.CallMethod(s.Value(), nameGetState)
			if err != nil {
				return object.Nil, err
			}
			return object.TupleOf(s.Class().Value(), object.TupleOf(keys.Value()), state), nil
		}),
		sizeOf(func(s *object.Set) int { return len(s.Slots()) * (8 + object.ValueSize) }),
	)
}

func defineMutableSet(d *object.Definition) {
	d.Methods(
		object.Fn2("add($self, object, /)", func(t *object.Thread, s *object.Set, key object.Value) (object.Value, error) {
			return Done(s.Add(t, key))
		}).WithDoc("Add an element to the set, unless it is there."),
		object.Fn1("clear($self, /)", func(_ *object.Thread, s *object.Set) (object.Value, error) {
			s.Clear()
			return object.None, nil
		}).WithDoc("Remove all elements from the set."),
		object.Fn2("discard($self, object, /)", func(t *object.Thread, s *object.Set, key object.Value) (object.Value, error) {
			_, err := s.Discard(t, searchable(t, key))
			return Done(err)
		}).WithDoc("Remove an element from the set if it is there."),
		object.Fn2("remove($self, object, /)", func(t *object.Thread, s *object.Set, key object.Value) (object.Value, error) {
			found, err := s.Discard(t, searchable(t, key))
			if !found && err == nil {
				err = object.NewKeyError(key)
			}
			return Done(err)
		}).WithDoc("Remove an element from the set, or raise KeyError."),
		object.Fn1("pop($self, /)", func(_ *object.Thread, s *object.Set) (object.Value, error) {
			if s.Len() == 0 {
				return object.Nil, object.KeyError.Exception("pop from an empty set")
			}
			return s.Pop(), nil
		}).WithDoc("Remove and return an arbitrary element, or raise KeyError."),
		mutator("update", addAll).WithDoc("Add the elements of all others."),
		mutator("intersection_update", keepOnly).WithDoc("Keep only the elements that are in all others."),
		mutator("difference_update", removeAll).WithDoc("Remove the elements of all others."),
		object.Fn2("symmetric_difference_update($self, other, /)", func(t *object.Thread, s *object.Set, other object.Value) (object.Value, error) {
			return Done(toggleAll(t, s, other))
		}).WithDoc("Keep only the elements that are in either set but not in both."),
	)
}

func setOperator(combine setCombination) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if a.Set() == nil || b.Set() == nil {
			return object.NotImplemented, nil
		}
		return object.Result(combine(t, a.Set(), b))
	}
}

func inPlaceSetOperator(update setUpdate) object.BinaryFunc {
	return func(t *object.Thread, self, other object.Value) (object.Value, error) {
		if other.Set() == nil {
			return object.NotImplemented, nil
		}
		return object.Result(self.Set(), update(t, self.Set(), other))
	}
}

// combiner declares a method that makes a new set with its first argument and updates it with the rest.
func combiner(name string, first setCombination, rest setUpdate) *object.Spec {
	return object.Fn2(name+"($self, /, *others)", func(t *object.Thread, s *object.Set, others []object.Value) (object.Value, error) {
		if len(others) == 0 {
			return object.Result(copySet(t, s))
		}
		result, err := first(t, s, others[0])
		for i := 1; i < len(others) && err == nil; i++ {
			err = rest(t, result, others[i])
		}
		return object.Result(result, err)
	})
}

func mutator(name string, update setUpdate) *object.Spec {
	return object.Fn2(name+"($self, /, *others)", func(t *object.Thread, s *object.Set, others []object.Value) (object.Value, error) {
		for _, other := range others {
			if err := update(t, s, other); err != nil {
				return object.Nil, err
			}
		}
		return object.None, nil
	})
}

func predicate(name string, test func(*object.Thread, *object.Set, object.Value) (bool, error)) *object.Spec {
	return object.Fn2(name+"($self, other, /)", func(t *object.Thread, s *object.Set, other object.Value) (object.Value, error) {
		return Truth(test(t, s, other))
	})
}

// searchable lets an unhashable set be looked for as the frozenset that it equals.
func searchable(t *object.Thread, key object.Value) object.Value {
	if key.Kind() == object.KindSet && key.Type().Hash == nil {
		if frozen := object.NewFrozenSet(); frozen.Update(t, key) == nil {
			return frozen.Value()
		}
	}
	return key
}

func setContains(t *object.Thread, self, key object.Value) (bool, error) {
	return object.As[object.Set](self).Contains(t, searchable(t, key))
}

func reprSet(t *object.Thread, self object.Value) (object.Value, error) {
	switch name := self.TypeName(); {
	case self.Set().Len() == 0:
		return object.String(name + "()"), nil
	case self.Exact() == object.KindSet:
		return ReprIterable(t, self, "{", "}", "set(...)")
	default:
		return ReprIterable(t, self, name+"({", "})", name+"(...)")
	}
}

// hashSet gives the value that collections.abc.Set._hash does.
func hashSet(s *object.Set) int64 {
	h := uint64(s.Len()+1) * 1927868237
	for _, hash := range s.All() {
		h ^= (uint64(hash) ^ uint64(hash)<<16 ^ 89869747) * 3644798167
	}
	if h = (h^h>>11^h>>25)*69069 + 907133923; int64(h) == -1 {
		return 590923713
	}
	return int64(h)
}

type setIter struct {
	object.Header
	set                    *object.Set // nil at the end
	index, size, remaining int
}

var setIterType = object.NewType[setIter]("set_iterator", object.ObjectType, 0)

func iterSet(_ *object.Thread, self object.Value) (object.Value, error) {
	it, s := object.New[setIter](setIterType), object.As[object.Set](self)
	it.set, it.size, it.remaining = s, s.Len(), s.Len()
	return it.Value(), nil
}

func nextInSet(_ *object.Thread, it *setIter) (object.Value, error) {
	if it.set == nil {
		return object.Nil, nil
	}
	if it.size != it.set.Len() {
		it.size = -1 // for good
		return object.Nil, object.RuntimeError.Exception("Set changed size during iteration")
	}
	for i, slots := it.index, it.set.Slots(); i < len(slots); i++ {
		if key := slots[i].Key; !key.IsNil() {
			it.index, it.remaining = i+1, it.remaining-1
			return key, nil
		}
	}
	it.set = nil
	return object.Nil, nil
}

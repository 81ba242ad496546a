package containers

import "github.com/krait/krait/internal/object"

// Which operand an operation walks, and whether it copies or starts afresh, decides the order of
// the result. The choices here give CPython's.

type (
	setCombination = func(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error)
	setUpdate      = func(t *object.Thread, s *object.Set, other object.Value) error
)

// emptyLike returns an empty set or frozenset, whichever s is or derives from.
func emptyLike(s *object.Set) *object.Set {
	if s.Value().Kind() == object.KindSet {
		return object.NewSet()
	}
	return object.NewFrozenSet()
}

func copySet(t *object.Thread, s *object.Set) (*object.Set, error) {
	c := emptyLike(s)
	return c, c.Update(t, s.Value())
}

// anyKey reports whether test holds for any item of an iterable. A set supplies its stored hashes.
func anyKey(t *object.Thread, iterable object.Value, test func(key object.Value, hash int64) (bool, error)) (bool, error) {
	if s := iterable.Set(); s != nil {
		for key, hash := range s.All() {
			if holds, err := test(key, hash); holds || err != nil {
				return err == nil, err
			}
		}
		return false, nil
	}
	return anyItem(t, iterable, func(key object.Value) (bool, error) {
		hash, err := t.Hash(key)
		if err != nil {
			return false, err
		}
		return test(key, hash)
	})
}

func union(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error) {
	result, err := copySet(t, s)
	if err != nil || other == s.Value() {
		return result, err
	}
	return result, result.Update(t, other)
}

func intersection(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error) {
	if other == s.Value() {
		return copySet(t, s)
	}
	result := emptyLike(s)
	if o := other.Set(); o != nil && o.Len() > s.Len() {
		s, other = o, s.Value()
	}
	_, err := anyKey(t, other, func(key object.Value, hash int64) (bool, error) {
		if in, err := s.ContainsHashed(t, key, hash); !in {
			return false, err
		}
		err := result.AddHashed(t, key, hash)
		return result.Len() >= s.Len(), err
	})
	return result, err
}

func difference(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error) {
	o, d := other.Set(), other.Dict()
	if o == nil && other.Exact() != object.KindDict || o != nil && s.Len()/4 > o.Len() || d != nil && s.Len()/4 > d.Len() {
		result, err := copySet(t, s)
		if err != nil {
			return nil, err
		}
		return result, removeAll(t, result, other)
	}
	result := emptyLike(s)
	_, err := anyKey(t, s.Value(), func(key object.Value, hash int64) (_ bool, err error) {
		var in bool
		if o != nil {
			in, err = o.ContainsHashed(t, key, hash)
		} else {
			var i int
			i, err = d.FindHashed(t, key, hash)
			in = i >= 0
		}
		if in || err != nil {
			return false, err
		}
		return false, result.AddHashed(t, key, hash)
	})
	return result, err
}

func symmetricDifference(t *object.Thread, s *object.Set, other object.Value) (*object.Set, error) {
	result := emptyLike(s)
	if err := result.Update(t, other); err != nil {
		return nil, err
	}
	return result, toggleAll(t, result, s.Value())
}

func addAll(t *object.Thread, s *object.Set, other object.Value) error { return s.Update(t, other) }

func keepOnly(t *object.Thread, s *object.Set, other object.Value) error {
	common, err := intersection(t, s, other)
	if err == nil {
		s.Take(common)
	}
	return err
}

func removeAll(t *object.Thread, s *object.Set, other object.Value) error {
	if other == s.Value() {
		s.Clear()
		return nil
	}
	if o := other.Set(); o != nil && o.Len()/8 > s.Len() {
		common, err := intersection(t, s, other)
		if err != nil {
			return err
		}
		other = common.Value()
	}
	_, err := anyKey(t, other, func(key object.Value, hash int64) (bool, error) {
		_, err := s.DiscardHashed(t, key, hash)
		return false, err
	})
	s.Tidy()
	return err
}

func toggleAll(t *object.Thread, s *object.Set, other object.Value) error {
	toggle := func(key object.Value, hash int64) (bool, error) {
		if found, err := s.DiscardHashed(t, key, hash); found || err != nil {
			return false, err
		}
		return false, s.AddHashed(t, key, hash)
	}
	switch {
	case other == s.Value():
		s.Clear()
		return nil
	case other.Exact() == object.KindDict:
		for i, d := 0, other.Dict(); i < len(d.Entries()); i++ {
			if e := d.Entries()[i]; !e.Key.IsNil() {
				if _, err := toggle(e.Key, e.Hash); err != nil {
					return err
				}
			}
		}
		return nil
	case other.Set() == nil:
		distinct := object.NewSet()
		if err := distinct.Update(t, other); err != nil {
			return err
		}
		other = distinct.Value()
	}
	_, err := anyKey(t, other, toggle)
	return err
}

func isDisjoint(t *object.Thread, s *object.Set, other object.Value) (bool, error) {
	if o := other.Set(); o != nil && o.Len() > s.Len() {
		s, other = o, s.Value()
	}
	common, err := anyKey(t, other, func(key object.Value, hash int64) (bool, error) { return s.ContainsHashed(t, key, hash) })
	return !common, err
}

func isSubset(t *object.Thread, s *object.Set, other object.Value) (bool, error) {
	if o := other.Set(); o != nil {
		return isSuperset(t, o, s.Value())
	}
	common, err := intersection(t, s, other)
	return err == nil && common.Len() == s.Len(), err
}

func isSuperset(t *object.Thread, s *object.Set, other object.Value) (bool, error) {
	if o := other.Set(); o != nil && o.Len() > s.Len() {
		return false, nil
	}
	lacking, err := anyKey(t, other, func(key object.Value, hash int64) (bool, error) {
		in, err := s.ContainsHashed(t, key, hash)
		return !in, err
	})
	return !lacking, err
}

func compareSets(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.Set() == nil {
		return object.NotImplemented, nil
	}
	return compareAsSets(self, other, op, self.Set().Len()-other.Set().Len(), func(part, whole object.Value) (bool, error) {
		return isSuperset(t, whole.Set(), part)
	})
}

// compareAsSets compares by inclusion. order is the length of a less that of b.
func compareAsSets(a, b object.Value, op object.CompareOp, order int, within func(part, whole object.Value) (bool, error)) (object.Value, error) {
	negated := op == object.Ne
	if negated {
		op = object.Eq
	}
	if !op.Holds(order) {
		return object.Bool(negated), nil
	}
	if op == object.Gt || op == object.Ge {
		a, b = b, a
	}
	holds, err := within(a, b)
	return Truth(holds != negated, err)
}

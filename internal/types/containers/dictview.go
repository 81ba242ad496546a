package containers

import "github.com/krait/krait/internal/object"

// ViewMethod declares the method of a dict that returns a view of type typ.
func ViewMethod(name string, typ *object.Type) *object.Spec {
	return object.Fn1(name+"($self, /)", func(_ *object.Thread, d *object.Dict) (object.Value, error) {
		view := object.New[object.DictView](typ)
		view.Dict = d
		return view.Value(), nil
	}).WithDoc("Return a view of the dict's " + name + ".")
}

func viewed(view object.Value) *object.Dict { return object.As[object.DictView](view).Dict }

func isSetView(v object.Value) bool {
	return v.HasType(object.DictKeysType) || v.HasType(object.DictItemsType)
}

func init() {
	view(object.DictKeysType, object.DictKeyIterType, reversedKeysType)
	view(object.DictValuesType, object.DictValueIterType, reversedValuesType)
	view(object.DictItemsType, object.DictItemIterType, reversedItemsType)
	object.DictKeysType.Contains = func(t *object.Thread, self, key object.Value) (bool, error) {
		return dictContains(t, viewed(self).Value(), key)
	}
	object.DictItemsType.Contains = func(t *object.Thread, self, item object.Value) (bool, error) {
		if item.Tuple().Len() != 2 {
			return false, nil
		}
		v, err := viewed(self).Get(t, itemsOf(item)[0])
		if v.IsNil() {
			return false, err
		}
		return t.Equal(v, itemsOf(item)[1])
	}
	for _, typ := range []*object.Type{object.DictKeysType, object.DictItemsType} {
		typ.Compare = compareViews
		typ.SetBinary(object.And, intersectViews)
		typ.SetBinary(object.Or, viewOperator(addAll))
		typ.SetBinary(object.Sub, viewOperator(removeAll))
		typ.SetBinary(object.Xor, xorViews)
		typ.Define(func(d *object.Definition) {
			d.Methods(object.Fn2("isdisjoint($self, other, /)", viewIsDisjoint).
				WithDoc("Return True if the view and the iterable have nothing in common."))
		})
	}
}

func view(typ, forwards, backwards *object.Type) {
	typ.Repr = reprView
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) { return viewed(self).Len(), nil }
	typ.Iter = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return newDictIter(forwards, viewed(self)), nil
	}
	typ.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__reversed__($self, /)", func(_ *object.Thread, view *object.DictView) (object.Value, error) {
			return newReversedDictIter(backwards, view.Dict), nil
		}).WithDoc("Return a reverse iterator over the view."))
		d.Getter("mapping", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.NewMappingProxy(viewed(self).Value()), nil
		})
	})
}

func reprView(t *object.Thread, self object.Value) (object.Value, error) {
	return ReprIterable(t, self, self.TypeName()+"([", "])", "...")
}

// ReprIterable returns the reprs of what self yields between brackets, or cyclic if self is being
// shown already.
func ReprIterable(t *object.Thread, self object.Value, opening, closing, cyclic string) (object.Value, error) {
	items, err := t.Collect(self)
	if err != nil {
		return object.Nil, err
	}
	return reprItems(t, self, values(items), opening, closing, cyclic)
}

// anyMember reports whether, for any item of an iterable, "item in container" is as wanted.
func anyMember(t *object.Thread, iterable, container object.Value, wanted bool) (bool, error) {
	return anyItem(t, iterable, func(item object.Value) (bool, error) {
		in, err := t.Contains(container, item)
		return in == wanted, err
	})
}

// setLikeLen returns the length of a set or of a view that acts as one, and otherwise -1.
func setLikeLen(v object.Value) int {
	if s := v.Set(); s != nil {
		return s.Len()
	}
	if isSetView(v) {
		return viewed(v).Len()
	}
	return -1
}

func compareViews(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if setLikeLen(other) < 0 {
		return object.NotImplemented, nil
	}
	return compareAsSets(self, other, op, setLikeLen(self)-setLikeLen(other), func(part, whole object.Value) (bool, error) {
		lacking, err := anyMember(t, part, whole, false)
		return !lacking, err
	})
}

func viewIsDisjoint(t *object.Thread, self, other object.Value) (object.Value, error) {
	if self == other {
		return object.Bool(viewed(self).Len() == 0), nil
	}
	if setLikeLen(other) > setLikeLen(self) {
		self, other = other, self
	}
	common, err := anyMember(t, other, self, true)
	return Truth(!common, err)
}

func viewOperator(update setUpdate) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if a.HasType(object.DictKeysType) && viewed(a).Class() == object.DictType {
			a = viewed(a).Value()
		}
		s := object.NewSet()
		if err := s.Update(t, a); err != nil {
			return object.Nil, err
		}
		return object.Result(s, update(t, s, b))
	}
}

func intersectViews(t *object.Thread, view, other object.Value) (object.Value, error) {
	if !isSetView(view) {
		view, other = other, view
	}
	if other.Exact() == object.KindSet && setLikeLen(view) <= setLikeLen(other) {
		return object.Result(intersection(t, other.Set(), view))
	}
	if isSetView(other) && setLikeLen(other) > setLikeLen(view) {
		view, other = other, view
	}
	s := object.NewSet()
	return object.Result(s, t.Each(other, func(item object.Value) error {
		if in, err := t.Contains(view, item); !in {
			return err
		}
		return s.Add(t, item)
	}))
}

func xorViews(t *object.Thread, a, b object.Value) (object.Value, error) {
	if !a.HasType(object.DictItemsType) || !b.HasType(object.DictItemsType) {
		return viewOperator(toggleAll)(t, a, b)
	}
	// The items that both have are never hashed, so their values need not be hashable.
	rest, s := viewed(a).Copy(), object.NewSet()
	for key, v := range viewed(b).All() {
		own, err := rest.Get(t, key)
		same := false
		if !own.IsNil() {
			same, err = t.Equal(own, v)
		}
		if same {
			_, err = rest.Delete(t, key)
		} else if err == nil {
			err = s.Add(t, object.TupleOf(key, v))
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.Result(s, s.Update(t, newDictIter(object.DictItemIterType, rest)))
}

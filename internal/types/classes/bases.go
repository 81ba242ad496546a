package classes

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

// solidBase returns the nearest class, from typ up, that adds storage to its base's instances.
func solidBase(typ *object.Type) *object.Type {
	for typ.Base != nil && typ.Layout == typ.Base.Layout && len(typ.SlotNames) == 0 && !typ.Is(object.OwnFields) {
		typ = typ.Base
	}
	return typ
}

// extends reports whether typ's layout starts with that of base.
func extends(typ, base *object.Type) bool {
	for typ != nil && typ != base {
		typ = typ.Base
	}
	return typ != nil
}

// checkBases returns the bases as classes, and the one whose layout serves them all.
func checkBases(written *object.Tuple) (bases []*object.Type, best *object.Type, err error) {
	if written.Len() == 0 {
		return object.ObjectType.MRO, object.ObjectType, nil
	}
	for _, v := range written.Items() {
		base := v.AsType()
		switch {
		case base == nil:
			return nil, nil, object.TypeError.Exception("bases must be types")
		case !base.Is(object.Subclassable):
			return nil, nil, object.TypeError.Errorf("type '%s' is not an acceptable base type", base.FullName())
		case best != nil && extends(best, solidBase(base)):
		case best == nil || extends(base, solidBase(best)):
			best = base
		default:
			return nil, nil, object.TypeError.Exception("multiple bases have instance lay-out conflict")
		}
		bases = append(bases, base)
	}
	return bases, best, nil
}

// resolutionOrder returns the MRO that a class's metaclass gives it.
func resolutionOrder(t *object.Thread, typ *object.Type) ([]*object.Type, error) {
	name := t.Intern("mro")
	if meta := typ.Class(); meta == object.TypeType || t.Lookup(meta, name) == t.Lookup(object.TypeType, name) {
		return linearize(typ)
	}
	order, err := invoke(t, typ.Value(), name)
	if err != nil {
		return nil, err
	}
	items, err := t.Collect(order)
	if err != nil {
		return nil, err
	}
	if len(items) == 0 {
		return nil, object.TypeError.Exception("type MRO must not be empty")
	}
	mro := make([]*object.Type, len(items))
	for i, item := range items {
		if mro[i] = item.AsType(); mro[i] == nil {
			return nil, object.TypeError.Errorf("mro() returned a non-class ('%s')", item.TypeName())
		}
		if !extends(typ, solidBase(mro[i])) || mro[i].Is(object.HasDict) && !typ.Is(object.HasDict) && !mro[i].Is(object.HeapType) {
			return nil, object.TypeError.Errorf("mro() returned base with unsuitable layout ('%s')", mro[i].FullName())
		}
	}
	return mro, nil
}

// linearize is the C3 algorithm: it merges the bases' orders, and the order of the bases, by taking
// again and again the first head that no list has further back.
func linearize(typ *object.Type) ([]*object.Type, error) {
	var lists [][]*object.Type
	for i, base := range typ.Bases {
		if base.MRO == nil {
			return nil, object.TypeError.Errorf("Cannot extend an incomplete type '%s'", base.FullName())
		}
		if slices.Contains(typ.Bases[:i], base) {
			return nil, object.TypeError.Errorf("duplicate base class %s", base.Name)
		}
		lists = append(lists, base.MRO)
	}
	order := []*object.Type{typ}
	if len(lists) == 1 {
		return append(order, lists[0]...), nil
	}
	lists = append(lists, typ.Bases)
	behind := map[*object.Type]int{} // in how many lists a class is not yet the head
	for _, list := range lists {
		for _, class := range list[min(1, len(list)):] {
			behind[class]++
		}
	}
	for {
		if lists = slices.DeleteFunc(lists, func(list []*object.Type) bool { return len(list) == 0 }); len(lists) == 0 {
			return order, nil
		}
		free := slices.IndexFunc(lists, func(list []*object.Type) bool { return behind[list[0]] == 0 })
		if free < 0 {
			return nil, inconsistent(lists)
		}
		next := lists[free][0]
		order = append(order, next)
		for i, list := range lists {
			if list[0] == next {
				if lists[i] = list[1:]; len(list) > 1 {
					behind[list[1]]--
				}
			}
		}
	}
}

func inconsistent(lists [][]*object.Type) error {
	var names []string
	for i, list := range lists {
		if !slices.ContainsFunc(lists[:i], func(earlier []*object.Type) bool { return earlier[0] == list[0] }) {
			names = append(names, list[0].Name)
		}
	}
	return object.TypeError.Errorf("Cannot create a consistent method resolution order (MRO) for bases %s", strings.Join(names, ", "))
}

// checkInterchangeable refuses to replace a class by one whose instances are laid out otherwise.
func checkInterchangeable(old, replacement *object.Type, attribute string) error {
	const storage = object.HasDict | object.WeakReferable
	a, b := solidBase(old), solidBase(replacement)
	if a != b && len(a.SlotNames) > 0 && slices.Equal(a.SlotNames, b.SlotNames) {
		a, b = solidBase(a.Base), solidBase(b.Base)
	}
	switch {
	case old.Is(object.HeapType) != replacement.Is(object.HeapType) && builtinBase(old) == object.ObjectType && builtinBase(replacement) == object.ObjectType:
		return object.TypeError.Errorf("%s assignment: '%s' deallocator differs from '%s'", attribute, replacement.FullName(), old.FullName())
	case a != b || old.Flags&storage != replacement.Flags&storage:
		return object.TypeError.Errorf("%s assignment: '%s' object layout differs from '%s'", attribute, replacement.FullName(), old.FullName())
	}
	return nil
}

func setBases(t *object.Thread, typ *object.Type, value object.Value) error {
	written := value.Tuple()
	switch {
	case written == nil:
		return object.TypeError.Errorf("can only assign tuple to %s.__bases__, not %s", typ.Name, value.TypeName())
	case written.Len() == 0:
		return object.TypeError.Errorf("can only assign non-empty tuple to %s.__bases__, not ()", typ.Name)
	}
	for _, v := range written.Items() {
		if base := v.AsType(); base == nil {
			return object.TypeError.Errorf("%s.__bases__ must be tuple of classes, not '%s'", typ.Name, v.TypeName())
		} else if base.IsSubtype(typ) || derivesFrom(base, typ) {
			return object.TypeError.Exception("a __bases__ item causes an inheritance cycle")
		}
	}
	bases, base, err := checkBases(written)
	if err == nil {
		err = checkInterchangeable(typ.Base, base, "__bases__")
	}
	if err != nil {
		return err
	}
	oldBases, oldBase := typ.Bases, typ.Base
	replaceBases(t, typ, bases, base)
	previous := map[*object.Type][]*object.Type{}
	if err = reorder(t, typ, previous); err != nil {
		for class, mro := range previous {
			class.MRO = mro
		}
		// A metaclass's mro() may have assigned __bases__ in its turn, and that stands.
		if slices.Equal(typ.Bases, bases) && !slices.ContainsFunc(oldBases, func(old *object.Type) bool { return derivesFrom(old, typ) }) {
			replaceBases(t, typ, oldBases, oldBase)
		}
	}
	refreshSlots(t, typ, allSlots())
	t.Changed(typ)
	return err
}

// derivesFrom follows __bases__, which an MRO that is being replaced does not reflect yet.
func derivesFrom(typ, ancestor *object.Type) bool {
	seen := map[*object.Type]bool{}
	for pending := []*object.Type{typ}; len(pending) > 0; pending = pending[1:] {
		if class := pending[0]; !seen[class] {
			seen[class], pending = true, append(pending, class.Bases...)
		}
	}
	return seen[ancestor]
}

func replaceBases(t *object.Thread, typ *object.Type, bases []*object.Type, base *object.Type) {
	for _, old := range typ.Bases {
		t.RemoveSubclass(old, typ)
	}
	typ.Bases, typ.Base = bases, base
	for _, base := range bases {
		if typ.MRO != nil {
			t.AddSubclass(base, typ)
		}
	}
}

// reorder recomputes the MROs of a class and its subclasses, and notes what they were.
func reorder(t *object.Thread, typ *object.Type, previous map[*object.Type][]*object.Type) error {
	mro, err := resolutionOrder(t, typ)
	if err != nil {
		return err
	}
	if _, noted := previous[typ]; !noted {
		previous[typ] = typ.MRO
	}
	typ.MRO = mro
	t.Changed(typ)
	for _, sub := range t.Subclasses(typ) {
		if err := reorder(t, sub, previous); err != nil {
			return err
		}
	}
	return nil
}

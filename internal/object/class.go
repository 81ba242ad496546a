package object

import (
	"slices"
	"weak"
)

// heapType is the part of a Type that only classes made by Python code use.
type heapType struct {
	subclasses    []weak.Pointer[Type]
	attrs         map[string]*classAttr `reach:"-"` // the look-ups made so far
	rewrites      map[string]int        // how often a name that was looked up has changed
	stable        *Assumption           // see Stable
	roots         []*Shape              // the shapes of new instances, by their number of inline slots
	instancesStay Assumption            // no instance has been given another class
	leaf          Assumption            // it has never had a subclass
	shapes        int                   // how many shapes its instances have had
}

// classAttr is the result of looking a name up along a heap type's MRO.
type classAttr struct {
	Assumption
	value Value
	// variable is set for plain data that changes often. Then the assumption holds while it stays
	// plain data in the same class.
	variable *Binding
}

// isPlain reports whether v is no descriptor, and cannot become one.
func isPlain(v Value) bool {
	return !v.IsNil() && !v.Type().Is(HeapType) && v.Type().Get == nil && v.Type().Set == nil
}

// maxRewrites is how often a class attribute may change before it is taken for a variable.
const maxRewrites = 3

// AllocClass returns a heap type with the layout of base, and dict as its namespace. Its instances
// have numSlots __slots__ in all, and are expected to get about numAttrs other attributes. The
// caller goes on to set the Bases, the MRO and the Slots, and calls AddSubclass on each base.
func AllocClass(meta *Type, name string, base *Type, dict *Dict, flags TypeFlags, numSlots, numAttrs int) *Type {
	typ := New[Type](meta)
	own := *meta.instances
	own.Owner, own.rules = &typ.Header, nil
	typ.shape = &own
	typ.Name, typ.QualName, typ.Base, typ.Layout = name, name, base, base.Layout
	typ.Flags = flags | HeapType | Subclassable | base.Flags&inheritedFlags
	typ.dict, typ.NumSlots = dict, numSlots
	if kind := base.instances.Kind; kind != KindInstance {
		typ.instances = &Shape{Type: typ, Kind: kind, prefixed: true, dictMode: typ.Is(HasDict) && kind != KindType}
		return typ
	}
	if !typ.Is(HasDict) {
		numAttrs = 0
	}
	typ.instances = typ.rootShape(max(numSlots+numAttrs, base.instances.inline))
	return typ
}

// AddSubclass records that sub names typ, a heap type, as a base. For a built-in type it is the
// engine that keeps the record.
func (t *Thread) AddSubclass(typ, sub *Type) {
	if typ.Is(HeapType) {
		typ.leaf.Invalidate()
	}
	list := t.subclassList(typ)
	if len(*list) == cap(*list) {
		*list = slices.DeleteFunc(*list, func(p weak.Pointer[Type]) bool { return p.Value() == nil })
	}
	*list = append(*list, weak.Make(sub))
}

// RemoveSubclass undoes AddSubclass.
func (t *Thread) RemoveSubclass(typ, sub *Type) {
	t.KeepSubclasses(typ, func(other *Type) bool { return other != sub })
}

// KeepSubclasses forgets the subclasses for which keep is false.
func (t *Thread) KeepSubclasses(typ *Type, keep func(*Type) bool) {
	list := t.subclassList(typ)
	*list = slices.DeleteFunc(*list, func(p weak.Pointer[Type]) bool { sub := p.Value(); return sub == nil || !keep(sub) })
}

func (t *Thread) subclassList(typ *Type) *[]weak.Pointer[Type] {
	if typ.Is(HeapType) {
		return &typ.subclasses
	}
	list := t.Engine.subclasses[typ]
	if list == nil {
		list = new([]weak.Pointer[Type])
		t.Engine.subclasses[typ] = list
	}
	return list
}

// Subclasses returns the living heap types that name typ as a base.
func (t *Thread) Subclasses(typ *Type) []*Type {
	var living []*Type
	for _, p := range *t.subclassList(typ) {
		if sub := p.Value(); sub != nil {
			living = append(living, sub)
		}
	}
	return living
}

// Lookup finds a name along the MRO, and returns Nil if no class has it.
func (t *Thread) Lookup(typ *Type, name *Str) Value {
	hash := uint64(name.Hash()) ^ uint64(typ.Value().Address()>>6)
	if e := t.Engine.lookups.at(hash); e.typ == typ && e.name == name && !e.valid.broken {
		return e.value
	}
	value, valid := typ.Lookup(name)
	return t.Engine.lookups.fill(hash, cachedLookup{typ, name, value, valid}).value
}

type cachedLookup struct {
	typ   *Type
	name  *Str
	value Value
	valid *Assumption
}

// Lookup finds a name along the MRO, and returns the assumption that the result stands.
func (typ *Type) Lookup(name *Str) (Value, *Assumption) {
	if !typ.Is(HeapType) {
		value, _ := typ.search(name)
		return value, &forever
	}
	attr := typ.attr(name)
	if attr.variable != nil {
		return *attr.variable.Slot, &never
	}
	return attr.value, &attr.Assumption
}

func (typ *Type) attr(name *Str) *classAttr {
	attr := typ.attrs[name.s]
	if attr == nil {
		if typ.attrs == nil {
			typ.attrs = map[string]*classAttr{}
		}
		value, owner := typ.search(name)
		if attr = (&classAttr{value: value}); isPlain(value) && owner.IsVariable(name) {
			attr.value, attr.variable = Nil, owner.dict.Binding(name)
		}
		typ.attrs[name.s] = attr
	}
	return attr
}

func (typ *Type) search(name *Str) (v Value, owner *Type) {
	for _, class := range typ.MRO {
		if v := class.Dict().GetStr(name); !v.IsNil() {
			return v, class
		}
	}
	return Nil, nil
}

// IsVariable reports whether a class attribute changes too often to be taken for a constant.
func (typ *Type) IsVariable(name *Str) bool { return typ.rewrites[name.s] >= maxRewrites }

// Stable returns the assumption that the type keeps its MRO, its flags and its set of slots.
func (typ *Type) Stable() *Assumption {
	if !typ.Is(HeapType) {
		return &forever
	}
	if typ.stable == nil {
		typ.stable = new(Assumption)
	}
	return typ.stable
}

// SetOwn stores a name in a heap type's dict or, given Nil, deletes it. If the name is that of a
// special method, the caller then updates the slots and calls Changed.
func (t *Thread) SetOwn(typ *Type, name *Str, v Value) {
	if isPlain(v) && typ.IsVariable(name) {
		if i := typ.dict.FindStr(name); i >= 0 && isPlain(typ.dict.entries[i].Value) {
			typ.dict.SetAt(i, v)
			return
		}
	}
	if v.IsNil() {
		typ.dict.DeleteStr(name)
	} else {
		typ.dict.SetStr(name, v)
	}
	t.forgetAttr(typ, name.s)
}

func (t *Thread) forgetAttr(typ *Type, name string) {
	if attr := typ.attrs[name]; attr != nil {
		delete(typ.attrs, name)
		if typ.rewrites == nil {
			typ.rewrites = map[string]int{}
		}
		typ.rewrites[name]++
		attr.Invalidate()
	}
	for _, p := range typ.subclasses {
		if sub := p.Value(); sub != nil {
			t.forgetAttr(sub, name)
		}
	}
}

// Changed drops all that was assumed about a heap type and its subclasses. It follows any change to
// its MRO, its flags or its slots.
func (t *Thread) Changed(typ *Type) {
	attrs, stable := typ.attrs, typ.stable
	typ.attrs, typ.stable = nil, nil
	for _, attr := range attrs {
		attr.Invalidate()
	}
	if stable != nil {
		stable.Invalidate()
	}
	for _, sub := range t.Subclasses(typ) {
		t.Changed(sub)
	}
}

// Leaf returns the assumption that a heap type has no subclass.
func (typ *Type) Leaf() *Assumption { return &typ.leaf }

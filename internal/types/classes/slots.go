package classes

import (
	"sync"

	"github.com/krait/krait/internal/object"
)

// A slot relates a field of object.Slots to the special methods that stand for it. In a built-in
// type the methods are wrappers around the field. In a heap type the field is a dispatcher that
// calls the methods or, where those are wrappers, the function inside them.
type slot interface {
	methods() []method
	expose(d *object.Definition, own *object.Slots)
	update(typ *object.Type)
}

// method describes a special method.
type method struct {
	name   *object.Str
	params string // after $self
	doc    string
}

// row is the slot of a field whose type is F.
type row[F any] struct {
	field func(*object.Slots) *F
	// wrap returns method i of the built-in type with these slots, of which f is the field.
	wrap     func(f F, i int, own *object.Slots) wrapper
	dispatch F // nil if Python code cannot fill the field
	names    []method
}

func newRow[F any](field func(*object.Slots) *F, wrap func(F, int, *object.Slots) wrapper, dispatch F, names ...method) slot {
	return &row[F]{field, wrap, dispatch, names}
}

var (
	nameNew        = object.Name("__new__")
	nameInit       = object.Name("__init__")
	nameCall       = object.Name("__call__")
	nameHash       = object.Name("__hash__")
	nameBool       = object.Name("__bool__")
	nameGetAttr    = object.Name("__getattr__")
	nameGetAttrAll = object.Name("__getattribute__")
	nameSetAttr    = object.Name("__setattr__")
	nameDelAttr    = object.Name("__delattr__")
	nameGet        = object.Name("__get__")
	nameSet        = object.Name("__set__")
	nameDelete     = object.Name("__delete__")
	nameLen        = object.Name("__len__")
	nameGetItem    = object.Name("__getitem__")
	nameSetItem    = object.Name("__setitem__")
	nameDelItem    = object.Name("__delitem__")
	nameContains   = object.Name("__contains__")
	nameIter       = object.Name("__iter__")
	nameNext       = object.Name("__next__")
	nameBuffer     = object.Name("__buffer__")
)

const seeHelp = "  See help(type(self)) for accurate signature."

// slotTable lists the slots. Where two share a name, a built-in type shows the later one.
func slotTable() []slot {
	type s = *object.Slots
	unary := func(field func(s) *object.UnaryFunc, name *object.Str, doc string) slot {
		return newRow(field, wrapUnary, dispatchUnary(name), method{name, "", doc})
	}
	add, mul := object.Add, object.Mul
	table := []slot{
		unary(func(s s) *object.UnaryFunc { return &s.Repr }, object.Name("__repr__"), "Return repr(self)."),
		newRow(func(s s) *hashFunc { return &s.Hash }, wrapInteger, dispatchHash, method{nameHash, "", "Return hash(self)."}),
		newRow(func(s s) *object.Func { return &s.Call }, wrapCall, dispatchCall, method{nameCall, anyParams, "Call self as a function."}),
		unary(func(s s) *object.UnaryFunc { return &s.Str }, object.Name("__str__"), "Return str(self)."),
		newRow(func(s s) *object.AttrFunc { return &s.GetAttr }, wrapGetAttr, dispatchGetAttr(nameGetAttrAll), getAttribute),
		newRow(func(s s) *object.AttrFunc { return &s.MissingAttr }, wrapGetAttr, dispatchGetAttr(nameGetAttr), method{nameGetAttr, "name", getAttribute.doc}),
		newRow(func(s s) *setAttrFunc { return &s.SetAttr }, wrapSetAttr, dispatchSetAttr, setAttributes[:]...),
		newRow(func(s s) *object.CompareFunc { return &s.Compare }, wrapCompare, dispatchCompare, comparisons()...),
		newRow(func(s s) *object.UnaryFunc { return &s.Iter }, wrapUnary, dispatchIter, method{nameIter, "", "Implement iter(self)."}),
		newRow(func(s s) *object.UnaryFunc { return &s.Next }, wrapNext, dispatchUnary(nameNext), method{nameNext, "", "Implement next(self)."}),
		newRow(func(s s) *ternaryFunc { return &s.Get }, wrapGet, dispatchGet,
			method{nameGet, "instance, owner=None", "Return an attribute of instance, which is of type owner."}),
		newRow(func(s s) *storeFunc { return &s.Set }, wrapStore, dispatchStore(nameSet, nameDelete),
			method{nameSet, "instance, value", "Set an attribute of instance to value."}, method{nameDelete, "instance", "Delete an attribute of instance."}),
		newRow(func(s s) *object.Func { return &s.Init }, wrapInit, dispatchInit, method{nameInit, anyParams, "Initialize self." + seeHelp}),
		unary(func(s s) *object.UnaryFunc { return &s.Del }, object.Name("__del__"), "Called when the instance is about to be destroyed."),
		newRow(func(s s) *bufferFunc { return &s.Buffer }, wrapBuffer, dispatchBuffer,
			method{nameBuffer, "flags", "Return a buffer object that exposes the underlying memory of the object."}),
		unary(func(s s) *object.UnaryFunc { return &s.Await }, object.Name("__await__"), "Return an iterator to be used in await expression."),
		unary(func(s s) *object.UnaryFunc { return &s.AIter }, object.Name("__aiter__"), "Return an awaitable to resolve in asynchronous iterator."),
		unary(func(s s) *object.UnaryFunc { return &s.ANext }, object.Name("__anext__"), "Return a value or raise StopAsyncIteration."),
		newRow(func(s s) *boolFunc { return &s.Bool }, wrapBool, dispatchBool, method{nameBool, "", "True if self else False"}),
		unary(func(s s) *object.UnaryFunc { return &s.Int }, object.Name("__int__"), "int(self)"),
		unary(func(s s) *object.UnaryFunc { return &s.Float }, object.Name("__float__"), "float(self)"),
		unary(func(s s) *object.UnaryFunc { return &s.Index }, object.Name("__index__"), "Return self converted to an integer, if self is suitable for use as an index into a list."),
		newRow(func(s s) *lenFunc { return &s.Len }, wrapInteger, dispatchLen, method{nameLen, "", "Return len(self)."}),
		newRow(func(s s) *object.BinaryFunc { return &s.GetItem }, wrapBinary, dispatchGetItem, method{nameGetItem, "key", "Return self[key]."}),
		newRow(func(s s) *storeFunc { return &s.SetItem }, wrapStore, dispatchStore(nameSetItem, nameDelItem),
			method{nameSetItem, "key, value", "Set self[key] to value."}, method{nameDelItem, "key", "Delete self[key]."}),
		newRow(func(s s) *containsFunc { return &s.Contains }, wrapContains, dispatchContains, method{nameContains, "key", "Return bool(key in self)."}),
		newRow(func(s s) *object.BinaryFunc { return &s.Concat }, wrapBinary, nil, leftMethod(add)),
		newRow(func(s s) *object.BinaryFunc { return &s.InPlaceConcat }, wrapBinary, nil, inPlaceMethod(add)),
		newRow(func(s s) *repeatFunc { return &s.Repeat }, wrapRepeat, nil, leftMethod(mul), rightMethod(mul)),
		newRow(func(s s) *repeatFunc { return &s.InPlaceRepeat }, wrapRepeat, nil, inPlaceMethod(mul)),
		newRow(func(s s) *ternaryFunc { return &s.Power }, nil, dispatchPower, leftMethod(object.Pow)),
	}
	for op, doc := range [...]string{"-self", "+self", "~self", "abs(self)"} {
		table = append(table, unary(func(s s) *object.UnaryFunc { return &s.Unary[op] }, object.UnaryNames[op], doc))
	}
	for op := range object.NumBinaryOps {
		wrapLeft, wrapRight := wrapBinary, wrapReflected
		if op == object.Pow {
			wrapLeft, wrapRight = wrapPower, wrapReflectedPower
		}
		table = append(table,
			newRow(func(s s) *object.BinaryFunc { return &s.Left[op] }, wrapLeft, dispatchLeft(object.LeftNames[op]), leftMethod(op)),
			newRow(func(s s) *object.BinaryFunc { return &s.Right[op] }, wrapRight, dispatchRight(object.RightNames[op]), rightMethod(op)))
		if op != object.DivMod {
			table = append(table, newRow(func(s s) *object.BinaryFunc { return &s.InPlace[op] }, wrapBinary, dispatchLeft(object.InPlaceNames[op]), inPlaceMethod(op)))
		}
	}
	return append(table, newSlot{})
}

var (
	getAttribute  = method{nameGetAttrAll, "name", "Return getattr(self, name)."}
	setAttributes = [...]method{{nameSetAttr, "name, value", "Implement setattr(self, name, value)."}, {nameDelAttr, "name", "Implement delattr(self, name)."}}
)

func operatorMethod(name *object.Str, op object.BinaryOp, a, b string) method {
	switch op {
	case object.Pow:
		return method{name, "value, mod=None", "Return pow(" + a + ", " + b + ", mod)."}
	case object.DivMod:
		return method{name, "value", "Return divmod(" + a + ", " + b + ")."}
	}
	return method{name, "value", "Return " + a + op.String() + b + "."}
}

func leftMethod(op object.BinaryOp) method {
	return operatorMethod(object.LeftNames[op], op, "self", "value")
}

func rightMethod(op object.BinaryOp) method {
	return operatorMethod(object.RightNames[op], op, "value", "self")
}

func inPlaceMethod(op object.BinaryOp) method {
	if op == object.Pow {
		return method{object.InPlaceNames[op], "value", "Return self**=value."}
	}
	return operatorMethod(object.InPlaceNames[op], op, "self", "=value")
}

func comparisons() []method {
	methods := make([]method, len(object.CompareNames))
	for op, name := range object.CompareNames {
		methods[op] = method{name, "value", "Return self" + object.CompareOp(op).String() + "value."}
	}
	return methods
}

var (
	allSlots    func() []slot
	slotsByName func() map[string][]slot
)

func init() {
	allSlots = sync.OnceValue(slotTable)
	slotsByName = sync.OnceValue(func() map[string][]slot {
		index := make(map[string][]slot, 2*len(allSlots()))
		for _, s := range allSlots() {
			for _, m := range s.methods() {
				index[m.name.String()] = append(index[m.name.String()], s)
			}
		}
		return index
	})
	object.DefineForAll(func(d *object.Definition, own *object.Slots) {
		for _, s := range allSlots() {
			s.expose(d, own)
		}
		if own.Buffer != nil && d.Type != object.BytesType {
			defineWrapper(d, releaseBuffer, wrapper{fixed: releaseView})
		}
		if d.Type.Is(object.HasDict) && !d.Type.Base.Is(object.HasDict) {
			d.SetStr(nameDict, object.NewDictDescriptor(d.Type).Value())
		}
		if own.Compare != nil && own.Hash == nil {
			d.Set(nameHash.String(), object.None)
		}
	})
}

func isNil[F any](f F) bool {
	var zero F
	return object.SameFunc(f, zero)
}

func (r *row[F]) methods() []method { return r.names }

func (r *row[F]) expose(d *object.Definition, own *object.Slots) {
	if f := *r.field(own); !isNil(f) && r.wrap != nil {
		for i, m := range r.names {
			defineWrapper(d, m, r.wrap(f, i, own))
		}
	}
}

func (r *row[F]) update(typ *object.Type) {
	var inner F
	found := false
	for _, m := range r.names {
		attr := search(typ.MRO, m.name)
		if attr.IsNil() || attr.IsNone() && m.name == nameHash {
			continue
		}
		f, ok := r.unwrap(typ, attr, m.name)
		if !ok || found && !object.SameFunc(f, inner) {
			inner = r.dispatch
			break
		}
		inner, found = f, true
	}
	*r.field(&typ.Slots) = inner
}

// unwrap returns the built-in slot that attr stands for, if it does. That is nil for the standard
// ways to reach an attribute, and for the slot that a sequence's operator does not use.
func (r *row[F]) unwrap(typ *object.Type, attr object.Value, name *object.Str) (f F, ok bool) {
	if attr.Kind() != object.KindMethodDescriptor {
		return f, false
	}
	spec := object.As[object.MethodDescriptor](attr).Spec
	if spec.Name != name.String() || !typ.IsSubtype(spec.Owner) {
		return f, false
	}
	if f = *r.field(&spec.Owner.Slots); !isNil(f) {
		return f, true
	}
	if name == nameGetAttrAll && spec.Owner == object.ObjectType {
		kind := typ.InstanceShape().Kind
		return f, kind != object.KindType && kind != object.KindModule
	}
	return f, attr.Type() == object.WrapperDescriptorType
}

// search finds a name in a list of classes, leaving no trace in any cache.
func search(classes []*object.Type, name *object.Str) object.Value {
	for _, class := range classes {
		if v := class.Dict().GetStr(name); !v.IsNil() {
			return v
		}
	}
	return object.Nil
}

// slotsNamed returns the slots that depend on an attribute.
func slotsNamed(name string) []slot {
	if len(name) < len("__or__") || name[0] != '_' || name[1] != '_' {
		return nil
	}
	return slotsByName()[name]
}

func updateSlots(typ *object.Type, slots []slot) {
	for _, s := range slots {
		s.update(typ)
	}
	// Overriding one of a sequence's __mul__ and __rmul__ takes away the Repeat that served both.
	if left, right := &typ.Left[object.Mul], &typ.Right[object.Mul]; typ.Repeat == nil && (*left == nil) != (*right == nil) {
		if name := object.LeftNames[object.Mul]; *left == nil && !search(typ.MRO, name).IsNil() {
			*left = dispatchLeft(name)
		}
		if name := object.RightNames[object.Mul]; *right == nil && !search(typ.MRO, name).IsNil() {
			*right = dispatchRight(name)
		}
	}
}

// fillSlots sets all slots of a new class.
func fillSlots(typ *object.Type) {
	if len(typ.Bases) > 1 || len(typ.MRO) != len(typ.Base.MRO)+1 || typ.MRO[1] != typ.Base {
		updateSlots(typ, allSlots())
		return
	}
	typ.Slots = typ.Base.Slots
	for key := range typ.Dict().All() {
		if name := key.Str(); name != nil {
			updateSlots(typ, slotsNamed(name.String()))
		}
	}
}

// refreshSlots updates slots of a class and of all that derive from it.
func refreshSlots(t *object.Thread, typ *object.Type, slots []slot) {
	updateSlots(typ, slots)
	for _, sub := range t.Subclasses(typ) {
		refreshSlots(t, sub, slots)
	}
}

// newSlot is the slot New, whose method is a static one.
type newSlot struct{}

func (newSlot) methods() []method { return []method{{name: nameNew}} }

func (newSlot) expose(d *object.Definition, own *object.Slots) {
	if own.New != nil {
		spec := object.Raw("__new__($type, *args, **kwargs)", wrapNew).WithDoc("Create and return a new object.  See help(type) for accurate signature.")
		d.Set(spec.Name, object.NewBuiltin(spec, d.Type.Value()).Value())
	}
}

func (newSlot) update(typ *object.Type) {
	attr := search(typ.MRO, nameNew)
	if typ.New = dispatchNew; !attr.IsNil() && attr.Kind() == object.KindBuiltin && object.SameFunc(object.As[object.Builtin](attr).Spec.Call, wrapNew) {
		typ.New = builtinBase(typ).New
	}
}

// builtinBase returns the built-in type whose layout a class has.
func builtinBase(typ *object.Type) *object.Type {
	for typ.Is(object.HeapType) {
		typ = typ.Base
	}
	return typ
}

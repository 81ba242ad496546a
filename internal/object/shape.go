package object

import "unsafe"

// Shape is what an object's header points to: its type, and where its attributes are. Objects
// with one shape answer an attribute access in the same way, which is what caches rely on.
//
// An Instance numbers its attributes: first the __slots__, then the others in the order they were
// set, each addition moving it to the next shape. The first few are inline. Once its __dict__ is
// asked for, or an attribute deleted, it is in dict mode: the others are in a real dict. All other
// objects with attributes are always in dict mode, and keep them behind a prefix.
type Shape struct {
	Type  *Type
	Kind  Kind
	Exact Kind // Kind, or KindOther for a subclass

	dictMode bool
	prefixed bool

	// Owner is the class or module that has this shape to itself.
	Owner *Header

	inline int    // the Instance's number of inline slots
	count  int    // the attributes numbered so far
	name   *Str   // the last of them, unless that is one of the __slots__
	parent *Shape // the shape without it

	children  []*Shape
	dictShape *Shape // of a root: its counterpart in dict mode
	rules     map[ruleKey]*Rule
}

// Past these, an instance is being used as a dictionary.
const (
	maxShapeAttrs     = 64
	maxShapesPerClass = 512
	maxShapeChildren  = 16
)

// Inline returns the number of inline slots.
func (s *Shape) Inline() int { return s.inline }

// Count returns the number of numbered attributes.
func (s *Shape) Count() int { return s.count }

// rootShape returns the shape of a new instance with at least n inline slots, if there is such a size.
func (typ *Type) rootShape(n int) *Shape {
	size := inlineSize(n)
	for _, root := range typ.roots {
		if root.inline == size {
			return root
		}
	}
	root := &Shape{Type: typ, Kind: KindInstance, inline: size, count: typ.NumSlots}
	typ.roots = append(typ.roots, root)
	return root
}

// find returns the number of an attribute outside __slots__, or -1.
func (s *Shape) find(name *Str) int {
	for ; s.name != nil; s = s.parent {
		if s.name.Equal(name) {
			return s.count - 1
		}
	}
	return -1
}

// with returns the shape that has one more attribute, or nil if it is time for dict mode.
func (s *Shape) with(name *Str) *Shape {
	for _, child := range s.children {
		if child.name.Equal(name) {
			return child
		}
	}
	typ := s.Type
	if s.count-typ.NumSlots >= maxShapeAttrs || typ.shapes >= maxShapesPerClass || len(s.children) >= maxShapeChildren {
		return nil
	}
	child := &Shape{Type: typ, Kind: KindInstance, inline: s.inline, count: s.count + 1, name: name.Exact(), parent: s}
	s.children = append(s.children, child)
	typ.shapes++
	if child.count > typ.instances.inline {
		typ.instances = typ.rootShape(child.count) // later instances get the room that this one lacks
	}
	return child
}

func (s *Shape) inDictMode() *Shape {
	root := s.Type.rootShape(s.inline)
	if root.dictShape == nil {
		root.dictShape = &Shape{Type: s.Type, Kind: KindInstance, inline: s.inline, count: root.count, dictMode: true}
	}
	return root.dictShape
}

// Instance is the head of an instance of a class with no built-in base but object. Its inline
// slots follow it.
type Instance struct {
	Header
	extra *extra
}

// extra holds the attributes that are not inline.
type extra struct {
	dict   *Dict
	values []Value
}

// prefix precedes the header of an object that has attributes but is not an Instance.
type prefix struct {
	extra *extra
	_     uint64 // a tuple's prefix overlays a Value
}

// New returns a zeroed instance of typ, whose layout is T.
func New[T any](typ *Type) *T {
	var object *T
	if shape := typ.instances; shape.prefixed {
		object = &new(struct {
			prefix
			body T
		}).body
	} else if shape.inline > 0 {
		return As[T](NewInstance(shape).Value())
	} else {
		object = new(T)
	}
	(*Header)(unsafe.Pointer(object)).shape = typ.instances
	return object
}

const maxInline = 31

// inlineSize rounds a number of slots up to one that NewInstance offers.
func inlineSize(n int) int {
	switch {
	case n <= 9:
		return n
	case n <= 15:
		return n | 1
	case n <= 23:
		return 23
	}
	return maxInline
}

func instanceWith[Slots any]() *Instance {
	return &new(struct {
		Instance
		slots Slots
	}).Instance
}

// NewInstance returns an Instance of the given shape, with its slots Nil.
func NewInstance(shape *Shape) *Instance {
	var o *Instance
	switch shape.inline {
	case 0:
		o = new(Instance)
	case 1:
		o = instanceWith[[1]Value]()
	case 2:
		o = instanceWith[[2]Value]()
	case 3:
		o = instanceWith[[3]Value]()
	case 4:
		o = instanceWith[[4]Value]()
	case 5:
		o = instanceWith[[5]Value]()
	case 6:
		o = instanceWith[[6]Value]()
	case 7:
		o = instanceWith[[7]Value]()
	case 8:
		o = instanceWith[[8]Value]()
	case 9:
		o = instanceWith[[9]Value]()
	case 11:
		o = instanceWith[[11]Value]()
	case 13:
		o = instanceWith[[13]Value]()
	case 15:
		o = instanceWith[[15]Value]()
	case 23:
		o = instanceWith[[23]Value]()
	default:
		o = instanceWith[[maxInline]Value]()
	}
	o.shape = shape
	return o
}

// InlineSlot returns inline slot i of an Instance.
func (v Value) InlineSlot(i int) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(v.p), (i+1)*ValueSize))
}

// SetShape moves an Instance to the shape that a Rule gave.
func (v Value) SetShape(s *Shape) { v.p.shape = s }

// extraField returns where v points to its extra, or nil if it cannot have one.
func (v Value) extraField() **extra {
	switch {
	case v.p.shape.Kind == KindInstance:
		return &As[Instance](v).extra
	case v.p.shape.prefixed:
		return &(*prefix)(unsafe.Add(unsafe.Pointer(v.p), -ValueSize)).extra
	}
	return nil
}

func (v Value) extra() *extra {
	field := v.extraField()
	if *field == nil {
		*field = new(extra)
	}
	return *field
}

// Slot returns where v keeps its numbered attribute i. Hidden fields of a built-in subclass of
// tuple may be kept this way too.
func (v Value) Slot(i int) *Value {
	inline := v.p.shape.inline
	if i < inline {
		return v.InlineSlot(i)
	}
	e := v.extra()
	for i-inline >= len(e.values) {
		e.values = append(e.values, Nil)
	}
	return &e.values[i-inline]
}

// dictIfAny returns the dict of an object in dict mode, which may not have made one yet.
func (v Value) dictIfAny() *Dict {
	if e := *v.extraField(); e != nil {
		return e.dict
	}
	return nil
}

// InstanceDict returns v's __dict__, or nil if its type gives it none.
func InstanceDict(v Value) *Dict {
	shape := v.p.shape
	if !shape.dictMode && (shape.Kind != KindInstance || !shape.Type.Is(HasDict)) {
		return nil
	}
	e := v.extra()
	if e.dict == nil {
		SetInstanceDict(v, numberedAsDict(v))
	}
	return e.dict
}

// SetInstanceDict replaces the __dict__ of an object that has one.
func SetInstanceDict(v Value, dict *Dict) {
	if shape := v.p.shape; !shape.dictMode {
		for i := shape.Type.NumSlots; i < shape.count; i++ {
			*v.Slot(i) = Nil
		}
		v.p.shape = shape.inDictMode()
	}
	v.extra().dict = dict
}

func eachNumbered(v Value, s *Shape, visit func(*Str, Value)) {
	if s.name != nil {
		eachNumbered(v, s.parent, visit)
		visit(s.name, *v.Slot(s.count - 1))
	}
}

// PeekDict returns v's __dict__ or, if making that would move v to dict mode, a copy. It may be nil.
func PeekDict(v Value) *Dict {
	shape := v.p.shape
	if shape.dictMode {
		return v.dictIfAny()
	}
	if shape.name == nil {
		return nil
	}
	return numberedAsDict(v)
}

func numberedAsDict(v Value) *Dict {
	shape := v.p.shape
	dict := NewDictSized(max(shape.count-shape.Type.NumSlots, 0))
	eachNumbered(v, shape, func(name *Str, value Value) { dict.Add(name.Value(), name.Hash(), value) })
	return dict
}

// EachAttribute visits what v's __dict__ holds, without making one.
func EachAttribute(v Value, visit func(name, value Value)) {
	if !v.p.shape.dictMode {
		eachNumbered(v, v.p.shape, func(name *Str, value Value) { visit(name.Value(), value) })
		return
	}
	for name, value := range v.dictIfAny().All() {
		visit(name, value)
	}
}

// EachStored visits the objects that v keeps outside its layout: its slots and its dict.
func EachStored(v Value, visit func(Value)) {
	for i := range v.p.shape.inline {
		visit(*v.InlineSlot(i))
	}
	if field := v.extraField(); field != nil && *field != nil {
		for _, value := range (*field).values {
			visit(value)
		}
		if dict := (*field).dict; dict != nil {
			visit(dict.Value())
		}
	}
}

// ownAttr returns an attribute from v's __dict__, or Nil.
func (v Value) ownAttr(name *Str) Value {
	if v.p.shape.dictMode {
		return v.dictIfAny().GetStr(name)
	}
	if i := v.p.shape.find(name); i >= 0 {
		return *v.Slot(i)
	}
	return Nil
}

// SetOwnAttr stores an attribute in the __dict__ of an object that has one.
func (v Value) SetOwnAttr(name *Str, value Value) {
	if shape := v.p.shape; !shape.dictMode {
		if i := shape.find(name); i >= 0 {
			*v.Slot(i) = value
			return
		}
		if next := shape.with(name); next != nil {
			*v.Slot(shape.count) = value
			v.p.shape = next
			return
		}
	}
	InstanceDict(v).SetStr(name, value)
}

// SetClass gives v another class. The caller has checked that the layouts agree.
func (t *Thread) SetClass(v Value, typ *Type) {
	old := v.p.shape
	switch {
	case old.Owner != nil:
		own := *typ.instances
		own.Owner, own.rules, own.prefixed = v.p, nil, old.prefixed
		v.p.shape = &own
	case old.Kind != KindInstance:
		v.p.shape = typ.instances
	case old.dictMode:
		v.p.shape = typ.rootShape(old.inline).inDictMode()
	default:
		next := typ.rootShape(old.inline)
		eachNumbered(v, old, func(name *Str, _ Value) {
			if next != nil {
				next = next.with(name)
			}
		})
		if next == nil {
			InstanceDict(v)
			next = typ.rootShape(old.inline).inDictMode()
		}
		v.p.shape = next
	}
	if old.Type.Is(HeapType) {
		old.Type.instancesStay.Invalidate()
	}
}

func (s *Shape) hash() uint64 { return uint64(uintptr(unsafe.Pointer(s)) >> 5) }

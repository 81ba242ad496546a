package object

import (
	"reflect"
	"strings"
	"sync"
)

// Type is a class. A built-in one is shared by all engines and immutable; a heap type, one made by
// Python code, belongs to its engine.
type Type struct {
	Header
	Slots

	Name     string
	QualName string
	Module   string // of a built-in type; a heap type has it in its dict
	Doc      string // of a built-in type
	Flags    TypeFlags
	// Direct and Construct, which takes one argument, are shortcuts for calls of a built-in type itself.
	Direct    Direct
	Construct UnaryFunc

	Base  *Type // the base that gives the layout
	Bases []*Type
	MRO   []*Type

	// Layout is the Go struct of the instances.
	Layout reflect.Type
	// NumSlots counts the names in __slots__, those of the bases included.
	NumSlots int
	// SlotNames holds the names that the class's own __slots__ add, sorted.
	SlotNames []string

	instances *Shape // of a new instance
	dict      *Dict

	// A built-in type's dict is filled at the first look.
	own         *Slots // the slots as they were before inheritance
	definitions []func(*Definition)
	fill        sync.Once

	heapType
}

// TypeFlags describes a type.
type TypeFlags uint32

// The flags.
const (
	Subclassable  TypeFlags = 1 << iota
	HasDict                 // instances have a __dict__
	WeakReferable           // instances can be weakly referenced
	IsSequence              // for sequence patterns
	IsMapping               // for mapping patterns
	MatchesSelf             // a class pattern's one positional part matches the subject itself
	HeapType
	Abstract  // it has abstract methods
	OwnFields // it adds members to its base, though the two have one Layout

	inheritedFlags = HasDict | WeakReferable | IsSequence | IsMapping | MatchesSelf
)

// Is reports whether the type has any of the flags.
func (typ *Type) Is(flags TypeFlags) bool { return typ.Flags&flags != 0 }

// builtinTypes lists every built-in type, each after its base.
var builtinTypes []*Type

// typeType exists before the initialiser of any type runs, since each is an instance of it.
var typeType Type

// The core types.
var (
	ObjectType = declareType[Instance](new(Type), "object", nil, KindInstance, Subclassable)
	TypeType   = declareType[Type](&typeType, "type", ObjectType, KindType, Subclassable|WeakReferable)

	NoneType           = coreType[Header]("NoneType", KindNone, 0)
	EllipsisType       = coreType[Header]("ellipsis", KindOther, 0)
	NotImplementedType = coreType[Header]("NotImplementedType", KindOther, 0)
	IntType            = coreType[BigInt]("int", KindInt, Subclassable|MatchesSelf)
	BoolType           = declareType[Header](new(Type), "bool", IntType, KindBool, 0)
	FloatType          = coreType[BoxedFloat]("float", KindFloat, Subclassable|MatchesSelf)
	ComplexType        = coreType[Complex]("complex", KindComplex, Subclassable)
	StrType            = coreType[Str]("str", KindStr, Subclassable|MatchesSelf)
	BytesType          = coreType[Bytes]("bytes", KindBytes, Subclassable|MatchesSelf)
	ByteArrayType      = coreType[ByteArray]("bytearray", KindByteArray, Subclassable|MatchesSelf)
	TupleType          = coreType[Tuple]("tuple", KindTuple, Subclassable|MatchesSelf|IsSequence)
	ListType           = coreType[List]("list", KindList, Subclassable|MatchesSelf|IsSequence)
	DictType           = coreType[Dict]("dict", KindDict, Subclassable|MatchesSelf|IsMapping)
	SetType            = coreType[Set]("set", KindSet, Subclassable|MatchesSelf|WeakReferable)
	FrozenSetType      = coreType[Set]("frozenset", KindFrozenSet, Subclassable|MatchesSelf|WeakReferable)
)

func init() {
	intTag.shape, floatTag.shape, boolTag.shape = IntType.instances, FloatType.instances, BoolType.instances
	noneTag.shape, ellipsisTag.shape, notImplementedTag.shape = NoneType.instances, EllipsisType.instances, NotImplementedType.instances
	wideTag.shape = &Shape{Type: IntType, Kind: KindInt, Exact: KindInt}
	bigShape.Type = IntType
}

// NewType declares a built-in type whose instances are Ts. It is for package-level variables only.
// The name is qualified by the module, unless that is builtins.
func NewType[T any](name string, base *Type, flags TypeFlags) *Type {
	kind := base.instances.Kind
	if kind == KindInstance && reflect.TypeFor[T]() != base.Layout {
		kind = KindOther
	}
	typ := declareType[T](new(Type), name, base, kind, flags)
	typ.instances.Exact = KindOther
	return typ
}

func coreType[T any](name string, kind Kind, flags TypeFlags) *Type {
	return declareType[T](new(Type), name, ObjectType, kind, flags)
}

func declareType[T any](typ *Type, name string, base *Type, kind Kind, flags TypeFlags) *Type {
	typ.declare(name, base, kind, flags, reflect.TypeFor[T]())
	return typ
}

// coreShapes holds the shape of the first type of each kind. A static address is short enough for
// native code to compare with in one instruction.
var coreShapes [KindGenerator + 1]Shape

func (typ *Type) declare(name string, base *Type, kind Kind, flags TypeFlags, layout reflect.Type) {
	typ.shape = &Shape{Type: &typeType, Kind: KindType, Exact: KindType, Owner: &typ.Header}
	typ.Module, typ.Name = "builtins", name
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		typ.Module, typ.Name = name[:dot], name[dot+1:]
	}
	typ.QualName, typ.Base, typ.Layout, typ.Flags = typ.Name, base, layout, flags
	typ.MRO = []*Type{typ}
	if base != nil {
		typ.MRO = append(typ.MRO, base.MRO...)
		typ.Bases = typ.MRO[1:2]
		typ.Flags |= base.Flags & inheritedFlags
	}
	if typ.instances = new(Shape); kind != KindOther && coreShapes[kind].Type == nil {
		typ.instances = &coreShapes[kind]
	}
	*typ.instances = Shape{Type: typ, Kind: kind, Exact: kind, dictMode: typ.Is(HasDict)}
	typ.instances.prefixed = kind != KindInstance && (typ.Is(HasDict) || kind == KindTuple && base.Base != nil)
	builtinTypes = append(builtinTypes, typ)
}

// BuiltinTypes returns all built-in types.
func BuiltinTypes() []*Type { return builtinTypes }

// sealTypes completes the built-in types, once every package has set their slots.
var sealTypes = sync.OnceFunc(func() {
	own := make([]Slots, len(builtinTypes))
	for i, typ := range builtinTypes {
		own[i] = typ.Slots
		typ.own = &own[i]
		if typ.Base != nil {
			typ.Inherit(&typ.Base.Slots)
		}
		if typ.Base != nil && typ.Base.Base == nil {
			typ.New = typ.own.New
		}
	}
})

// FullName returns the name that error messages use.
func (typ *Type) FullName() string {
	if typ.Is(HeapType) || typ.Module == "builtins" {
		return typ.Name
	}
	return typ.Module + "." + typ.Name
}

// ReprName returns the qualified name that newer error messages use, which leaves out __main__.
func (typ *Type) ReprName() string {
	if !typ.Is(HeapType) {
		return typ.FullName()
	}
	if module := typ.dict.GetString("__module__").OrNone().Str(); module != nil && module.s != "builtins" && module.s != "__main__" {
		return module.s + "." + typ.QualName
	}
	return typ.QualName
}

// SplitDoc separates the signature with which a docstring may start.
func (typ *Type) SplitDoc() (signature, doc string) {
	head, rest, found := strings.Cut(typ.Doc, ")\n--\n\n")
	if !found || !strings.HasPrefix(head, typ.Name+"(") || strings.Contains(head, "\n\n") {
		return "", typ.Doc
	}
	return head[len(typ.Name):] + ")", rest
}

// IsSubtype reports whether typ is base or derives from it.
func (typ *Type) IsSubtype(base *Type) bool {
	for _, ancestor := range typ.MRO {
		if ancestor == base {
			return true
		}
	}
	return typ == base
}

// InstanceShape returns the shape of a new instance.
func (typ *Type) InstanceShape() *Shape { return typ.instances }

// Dict returns the type's own namespace, for reading. SetOwn changes it.
func (typ *Type) Dict() *Dict {
	if !typ.Is(HeapType) {
		typ.fill.Do(typ.fillDict)
	}
	return typ.dict
}

// Define adds to a built-in type's dict, when that is first needed. It is for init functions only.
func (typ *Type) Define(definition func(*Definition)) {
	typ.definitions = append(typ.definitions, definition)
}

func (typ *Type) fillDict() {
	d := &Definition{Type: typ}
	typ.dict = NewDict()
	for _, definition := range slotDefinitions {
		definition(d, typ.own)
	}
	for _, definition := range typ.definitions {
		definition(d)
	}
	if typ.dict.GetString("__doc__").IsNil() {
		doc := None
		if _, text := typ.SplitDoc(); text != "" {
			doc = Name(text).Value()
		}
		d.Set("__doc__", doc)
	}
}

var slotDefinitions []func(*Definition, *Slots)

// DefineForAll adds to the dict of every built-in type, given the slots that the type itself sets.
// It is for init functions only.
func DefineForAll(definition func(*Definition, *Slots)) {
	slotDefinitions = append(slotDefinitions, definition)
}

// Definition fills a built-in type's dict.
type Definition struct{ Type *Type }

// Set adds an attribute, which all engines will share.
func (d *Definition) Set(name string, v Value) { d.SetStr(Name(name), v) }

// SetStr is Set for a name that is a str already.
func (d *Definition) SetStr(name *Str, v Value) { d.Type.dict.SetStr(name, v) }

// Methods adds methods: instance methods if the signature starts with $self, class methods with
// $type, and otherwise static ones.
func (d *Definition) Methods(specs ...*Spec) {
	for _, spec := range specs {
		spec.Owner = d.Type
		switch spec.receiver {
		case selfReceiver:
			d.Set(spec.Name, NewMethodDescriptor(MethodDescriptorType, spec).Value())
		case typeReceiver:
			d.Set(spec.Name, NewMethodDescriptor(ClassMethodDescriptorType, spec).Value())
		default:
			d.Set(spec.Name, NewWrapped(StaticMethodType, NewBuiltin(spec, Nil).Value()).Value())
		}
	}
}

// Getter adds a read-only computed attribute.
func (d *Definition) Getter(name string, get UnaryFunc) { d.GetSet(name, get, nil) }

// GetSet adds a computed attribute. set gets Nil for a deletion.
func (d *Definition) GetSet(name string, get UnaryFunc, set func(t *Thread, self, value Value) error) {
	d.Set(name, NewGetSet(GetSetType, d.Type, name, get, set).Value())
}

// Field adds a read-only attribute that get takes from the instance. Nil reads as None.
func Field[T any](d *Definition, name string, get func(*T) Value) {
	read := func(_ *Thread, self Value) (Value, error) { return get(As[T](self)).OrNone(), nil }
	d.Set(name, NewGetSet(MemberType, d.Type, name, read, nil).Value())
}

// MutableField adds an attribute stored where at points. Nil reads as None.
func MutableField[T any](d *Definition, name string, at func(*T) *Value) {
	read := func(_ *Thread, self Value) (Value, error) { return at(As[T](self)).OrNone(), nil }
	write := func(_ *Thread, self, value Value) error { *at(As[T](self)) = value; return nil }
	d.Set(name, NewGetSet(MemberType, d.Type, name, read, write).Value())
}

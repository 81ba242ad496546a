package object

// The types of callables and descriptors.
var (
	MethodType                = coreType[Method]("method", KindMethod, WeakReferable)
	BuiltinType               = coreType[Builtin]("builtin_function_or_method", KindBuiltin, WeakReferable)
	MethodWrapperType         = coreType[Builtin]("method-wrapper", KindBuiltin, 0)
	MethodDescriptorType      = coreType[MethodDescriptor]("method_descriptor", KindMethodDescriptor, 0)
	WrapperDescriptorType     = coreType[MethodDescriptor]("wrapper_descriptor", KindMethodDescriptor, 0)
	ClassMethodDescriptorType = NewType[MethodDescriptor]("classmethod_descriptor", ObjectType, 0)
	GetSetType                = NewType[GetSet]("getset_descriptor", ObjectType, 0)
	MemberType                = NewType[GetSet]("member_descriptor", ObjectType, 0)
	PropertyType              = NewType[Property]("property", ObjectType, Subclassable)
	StaticMethodType          = NewType[Wrapped]("staticmethod", ObjectType, Subclassable|HasDict)
	ClassMethodType           = NewType[Wrapped]("classmethod", ObjectType, Subclassable|HasDict)
)

// Method is a callable bound to its first argument.
type Method struct {
	Header
	Func, Self Value
}

// NewMethod returns a bound method.
func NewMethod(callable, self Value) *Method {
	return &Method{Header{MethodType.instances}, callable, self}
}

// Builtin is a Go function, or a built-in method bound to Self.
type Builtin struct {
	Header
	Spec   *Spec
	Self   Value // the receiver, or the module of a function; Nil for a static method
	Module Value // __module__, or Nil
}

// NewBuiltin returns a built-in function.
func NewBuiltin(spec *Spec, self Value) *Builtin {
	return &Builtin{Header: Header{BuiltinType.instances}, Spec: spec, Self: self}
}

// MethodDescriptor is a built-in method as its class holds it.
type MethodDescriptor struct {
	Header
	Spec *Spec
}

// NewMethodDescriptor returns a descriptor of type typ.
func NewMethodDescriptor(typ *Type, spec *Spec) *MethodDescriptor {
	return &MethodDescriptor{Header{typ.instances}, spec}
}

// Bind binds a function or a built-in method to self.
func Bind(callable, self Value) Value {
	if callable.Kind() != KindMethodDescriptor {
		return NewMethod(callable, self).Value()
	}
	bound := NewBuiltin(As[MethodDescriptor](callable).Spec, self)
	if callable.Type() == WrapperDescriptorType {
		bound.shape = MethodWrapperType.instances
	}
	return bound.Value()
}

// GetSet is an attribute that Go code computes, or one of a class's __slots__.
type GetSet struct {
	Header
	Owner  *Type
	Name   string
	Getter UnaryFunc
	Setter func(t *Thread, self, value Value) error // nil if read-only
	Slot   int                                      // the number of one of the __slots__, else -1
}

// NewGetSet returns a descriptor of type typ for instances of owner.
func NewGetSet(typ, owner *Type, name string, get UnaryFunc, set func(t *Thread, self, value Value) error) *GetSet {
	return &GetSet{Header{typ.instances}, owner, name, get, set, -1}
}

// NewSlotMember returns the descriptor of one of owner's __slots__.
func NewSlotMember(owner *Type, name string, slot int) *GetSet {
	get := func(t *Thread, self Value) (Value, error) {
		if v := *self.Slot(slot); !v.IsNil() {
			return v, nil
		}
		e := AttributeError.Exception("'" + self.Type().ReprName() + "' object has no attribute '" + name + "'")
		return Nil, e.SetField("name", String(name)).SetField("obj", self)
	}
	set := func(_ *Thread, self, value Value) error {
		if value.IsNil() && self.Slot(slot).IsNil() {
			return AttributeError.Exception(name)
		}
		*self.Slot(slot) = value
		return nil
	}
	return &GetSet{Header{MemberType.instances}, owner, name, get, set, slot}
}

// NewDictDescriptor returns the __dict__ descriptor of a type that HasDict.
func NewDictDescriptor(owner *Type) *GetSet {
	return NewGetSet(GetSetType, owner, "__dict__", getDict, setDict)
}

func getDict(_ *Thread, self Value) (Value, error) {
	if class := self.AsType(); class != nil {
		return NewMappingProxy(class.Dict().Value()), nil
	}
	if dict := InstanceDict(self); dict != nil {
		return dict.Value(), nil
	}
	return Nil, AttributeError.Exception("This object has no __dict__")
}

func setDict(_ *Thread, self, value Value) error {
	switch kind := self.Kind(); {
	case kind == KindType || kind == KindModule || !self.Type().Is(HasDict):
		return AttributeError.Exception("readonly attribute")
	case value.IsNil() && (kind == KindException || !self.Type().Is(HeapType)):
		return TypeError.Exception("cannot delete __dict__")
	case value.IsNil():
		SetInstanceDict(self, NewDict())
	case value.Kind() != KindDict:
		return TypeError.Errorf("__dict__ must be set to a dictionary, not a '%s'", value.TypeName())
	default:
		SetInstanceDict(self, value.Dict())
	}
	return nil
}

// Property is a property. What it lacks is Nil.
type Property struct {
	Header
	Getter, Setter, Deleter Value // changed only through SetAccessors
	Doc, Name               Value
	DocFromGetter           bool

	accessors *Assumption
}

func (p *Property) unchanged() *Assumption {
	if p.accessors == nil {
		p.accessors = new(Assumption)
	}
	return p.accessors
}

// SetAccessors sets the property's functions.
func (p *Property) SetAccessors(getter, setter, deleter Value) {
	p.Getter, p.Setter, p.Deleter = getter, setter, deleter
	if old := p.accessors; old != nil {
		p.accessors = nil
		old.Invalidate()
	}
}

// Wrapped is a staticmethod or a classmethod.
type Wrapped struct {
	Header
	Callable Value
}

// NewWrapped returns a staticmethod or a classmethod, as typ says.
func NewWrapped(typ *Type, callable Value) *Wrapped {
	w := New[Wrapped](typ)
	w.Callable = callable
	return w
}

// CheckReceiver refuses an object that a descriptor of owner's cannot be applied to.
func CheckReceiver(owner *Type, name string, self Value) error {
	if self.HasType(owner) {
		return nil
	}
	return TypeError.Errorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object", name, owner.FullName(), self.TypeName())
}

func getMethodDescriptor(_ *Thread, self, instance, _ Value) (Value, error) {
	if instance.IsNil() {
		return self, nil
	}
	spec := As[MethodDescriptor](self).Spec
	if err := CheckReceiver(spec.Owner, spec.Name, instance); err != nil {
		return Nil, err
	}
	return Bind(self, instance), nil
}

func callMethodDescriptor(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
	spec, wrapper := As[MethodDescriptor](self).Spec, self.Type() == WrapperDescriptorType
	switch {
	case len(args) > kw.Len() && args[0].HasType(spec.Owner):
		return spec.Call(t, args[0], args[1:], kw)
	case len(args) > kw.Len() && wrapper:
		return Nil, TypeError.Errorf("descriptor '%s' requires a '%s' object but received a '%s'", spec.Name, spec.Owner.FullName(), args[0].TypeName())
	case len(args) > kw.Len():
		return Nil, CheckReceiver(spec.Owner, spec.Name, args[0])
	case wrapper:
		return Nil, TypeError.Errorf("descriptor '%s' of '%s' object needs an argument", spec.Name, spec.Owner.FullName())
	}
	return Nil, TypeError.Errorf("unbound method %s() needs an argument", spec.QualName())
}

func getGetSet(t *Thread, self, instance, _ Value) (Value, error) {
	if instance.IsNil() {
		return self, nil
	}
	g := As[GetSet](self)
	if err := CheckReceiver(g.Owner, g.Name, instance); err != nil {
		return Nil, err
	}
	return g.Getter(t, instance)
}

func setGetSet(t *Thread, self, instance, value Value) error {
	g := As[GetSet](self)
	switch err := CheckReceiver(g.Owner, g.Name, instance); {
	case err != nil:
		return err
	case g.Setter != nil:
		return g.Setter(t, instance, value)
	case self.Type() == MemberType:
		return AttributeError.Exception("readonly attribute")
	}
	return AttributeError.Errorf("attribute '%s' of '%s' objects is not writable", g.Name, g.Owner.FullName())
}

func init() {
	FunctionType.Get = func(_ *Thread, self, instance, _ Value) (Value, error) {
		if instance.IsNil() {
			return self, nil
		}
		return NewMethod(self, instance).Value(), nil
	}
	FunctionType.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		return t.CallWith(self, Nil, args, kw)
	}
	MethodType.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		return t.CallWith(As[Method](self).Func, As[Method](self).Self, args, kw)
	}
	BuiltinType.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		return As[Builtin](self).Spec.Call(t, As[Builtin](self).Self, args, kw)
	}
	MethodWrapperType.Call = BuiltinType.Call
	MethodDescriptorType.Get, MethodDescriptorType.Call = getMethodDescriptor, callMethodDescriptor
	WrapperDescriptorType.Get, WrapperDescriptorType.Call = getMethodDescriptor, callMethodDescriptor
	GetSetType.Get, GetSetType.Set = getGetSet, setGetSet
	MemberType.Get, MemberType.Set = getGetSet, setGetSet
}

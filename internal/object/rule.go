package object

// Rule says how objects of one shape answer a load or a store of one attribute, for as long as its
// assumption holds. Rules are the inline caches of the interpreter, and tell the JIT what to emit.
type Rule struct {
	Assumption
	Kind    RuleKind
	Shape   *Shape
	Name    *Str
	Index   int      // of a numbered attribute; for InDict, a guess at the entry's position
	Value   Value    // what the class has under the name
	Next    *Shape   // for AddInline
	Binding *Binding // for InModule
}

// RuleKind is the kind of a Rule.
type RuleKind uint8

// The kinds of Rule.
const (
	General       RuleKind = iota // no short cut
	Inline                        // inline slot Index, which is set
	InlineSlot                    // the same for one of the __slots__, which may be unset
	Overflow                      // a numbered attribute that is not inline, and is set
	AddInline                     // a store fills inline slot Index and moves to the shape Next
	InDict                        // the instance's dict decides; a load that misses it binds Value, if any
	InModule                      // a module's global, or a class's variable
	Constant                      // Value itself
	Bound                         // Value, a function or a built-in method, bound to the object
	ClassBound                    // Value, a function, bound to the class
	ForCall                       // Value is a built-in class method, bound already, and will do for a call
	ViaProperty                   // the Python function Value is called
	Absent                        // neither the object nor its class has it
	TupleItem                     // item Index of a named tuple, if it has that many
	ViaDescriptor                 // the Get or Set slot of Value is called
	ViaGetSet                     // the GetSet Value is called
)

type ruleKey struct {
	name string
	use  use
}

type use uint8

const (
	loading use = iota
	storing
	storingPlainly
	special
)

// LoadRule returns the rule for loading an attribute.
func (t *Thread) LoadRule(shape *Shape, name *Str) *Rule {
	hash := uint64(name.Hash()) ^ shape.hash()
	if r := *t.Engine.loadRules.at(hash); r != nil && r.Shape == shape && !r.broken && r.Name.Equal(name) {
		return r
	}
	return t.Engine.loadRules.fill(hash, t.rule(shape, name, loading))
}

// StoreRule returns the rule for storing an attribute.
func (t *Thread) StoreRule(shape *Shape, name *Str) *Rule {
	hash := uint64(name.Hash()) ^ shape.hash()
	if r := *t.Engine.storeRules.at(hash); r != nil && r.Shape == shape && !r.broken && r.Name.Equal(name) {
		return r
	}
	return t.Engine.storeRules.fill(hash, t.rule(shape, name, storing))
}

// PlainStoreRule returns the rule for object.__setattr__, which passes over a class's own. A
// General one is no use for that.
func (t *Thread) PlainStoreRule(shape *Shape, name *Str) *Rule {
	return t.rule(shape, name, storingPlainly)
}

// shared reports whether all engines use the shape, which therefore cannot remember rules.
func (s *Shape) shared() bool {
	if s.Kind == KindType && s.Owner != nil {
		return !As[Type](s.Owner.Value()).Is(HeapType)
	}
	return s.Owner == nil && !s.Type.Is(HeapType)
}

func (t *Thread) rule(shape *Shape, name *Str, use use) *Rule {
	key := ruleKey{name.s, use}
	if r := shape.rules[key]; r != nil && !r.broken {
		return r
	}
	r := &Rule{Shape: shape, Name: name.Exact()}
	if use == loading {
		t.deriveLoad(r)
	} else if shape.Type.Stable().Watch(r); use == storingPlainly || shape.Type.SetAttr == nil {
		t.deriveStore(r)
	}
	shape.keep(key, r)
	return r
}

func (s *Shape) keep(key ruleKey, r *Rule) {
	if !s.shared() {
		if s.rules == nil {
			s.rules = map[ruleKey]*Rule{}
		}
		s.rules[key] = r
	}
}

// lookupFor finds the rule's name in typ, and makes the rule depend on the result. It fails if that
// result is no basis for a rule.
func (t *Thread) lookupFor(r *Rule, typ *Type) (Value, bool) {
	if r.Binding = nil; typ.Is(HeapType) {
		if attr := typ.attr(r.Name); attr.variable != nil {
			attr.Watch(r)
			r.Binding = attr.variable
			return *r.Binding.Slot, true
		}
	}
	if typ.IsVariable(r.Name) {
		return Nil, false
	}
	v, valid := typ.Lookup(r.Name)
	valid.Watch(r)
	if !v.IsNil() && v.Type().Is(HeapType) {
		// Whether v is a descriptor can change.
		if !v.Type().instancesStay.Holds() {
			return Nil, false
		}
		v.Type().instancesStay.Watch(r)
		v.Type().Stable().Watch(r)
	}
	return v, true
}

func (t *Thread) deriveLoad(r *Rule) {
	shape := r.Shape
	attr, ok := t.lookupFor(r, shape.Type)
	switch {
	case !ok || shape.Type.GetAttr != nil:
		return
	case !attr.IsNil() && attr.Type().Set != nil:
		r.deriveDataDescriptor(attr, false)
		return
	case shape.Kind == KindType:
		t.deriveClassLoad(r)
		return
	case shape.Kind == KindModule && shape.Owner != nil:
		r.Kind, r.Binding = InModule, InstanceDict(shape.Owner.Value()).Binding(r.Name)
		return
	}
	if r.Index = shape.find(r.Name); r.Index >= 0 {
		if r.Kind = Overflow; r.Index < shape.inline {
			r.Kind = Inline
		}
		return
	}
	r.Index = 0
	switch {
	case shape.dictMode:
		if r.Kind = InDict; !attr.IsNil() && BindsSelf(attr, shape.Type) {
			r.Value = attr
		}
	case attr.IsNil():
		r.Kind = Absent
	case BindsSelf(attr, shape.Type):
		r.Kind, r.Value = Bound, attr
	default:
		r.deriveUnbound(attr)
	}
}

// BindsSelf reports whether getting attr through an instance of typ makes that its first argument.
func BindsSelf(attr Value, typ *Type) bool {
	return attr.Kind() == KindFunction ||
		attr.Kind() == KindMethodDescriptor && typ.IsSubtype(As[MethodDescriptor](attr).Spec.Owner)
}

func (t *Thread) deriveClassLoad(r *Rule) {
	if r.Shape.Owner == nil {
		return
	}
	attr, ok := t.lookupFor(r, As[Type](r.Shape.Owner.Value()))
	switch {
	case !ok || attr.IsNil():
	case attr.Kind() == KindFunction || attr.Kind() == KindMethodDescriptor:
		r.Kind, r.Value = Constant, attr
	default:
		r.deriveUnbound(attr)
	}
}

// deriveUnbound handles the class attributes that ignore the instance.
func (r *Rule) deriveUnbound(attr Value) {
	switch typ := attr.Type(); {
	case r.Binding != nil:
		r.Kind = InModule
	case typ.Get == nil:
		r.Kind, r.Value = Constant, attr
	case typ == ClassMethodDescriptorType:
		if spec := As[MethodDescriptor](attr).Spec; r.Class().AsType().IsSubtype(spec.Owner) {
			r.Kind, r.Value = ForCall, NewBuiltin(spec, r.Class()).Value()
		}
	case typ != StaticMethodType && typ != ClassMethodType || As[Wrapped](attr).Callable.IsNil():
	case typ == StaticMethodType:
		r.Kind, r.Value = Constant, As[Wrapped](attr).Callable
	case As[Wrapped](attr).Callable.Kind() == KindFunction:
		r.Kind, r.Value = ClassBound, As[Wrapped](attr).Callable
	}
}

func (r *Rule) deriveDataDescriptor(attr Value, store bool) {
	switch attr.Type() {
	case PropertyType:
		p := As[Property](attr)
		accessor := p.Getter
		if store {
			accessor = p.Setter
		}
		if !accessor.IsNil() && accessor.Kind() == KindFunction {
			r.Kind, r.Value = ViaProperty, accessor
			p.unchanged().Watch(r)
		}
	case GetSetType, MemberType:
		g := As[GetSet](attr)
		switch {
		case !r.Shape.Type.IsSubtype(g.Owner) || store && g.Setter == nil:
		case g.Slot >= 0 && g.Slot < r.Shape.inline:
			r.Kind, r.Index = InlineSlot, g.Slot
		default:
			r.Kind, r.Value = ViaGetSet, attr
		}
	case TupleGetterType:
		if !store && r.Shape.Kind == KindTuple {
			r.Kind, r.Index = TupleItem, As[TupleGetter](attr).Index
		}
	default:
		if store || attr.Type().Get != nil {
			r.Kind, r.Value = ViaDescriptor, attr
		}
	}
}

func (t *Thread) deriveStore(r *Rule) {
	shape := r.Shape
	attr, ok := t.lookupFor(r, shape.Type)
	switch {
	case !ok || shape.Kind == KindType:
	case !attr.IsNil() && attr.Type().Set != nil:
		r.deriveDataDescriptor(attr, true)
	case shape.dictMode:
		r.Kind = InDict
	case shape.Kind == KindInstance && shape.Type.Is(HasDict):
		if r.Index = shape.find(r.Name); r.Index >= shape.inline {
			r.Kind = Overflow
		} else if r.Index >= 0 {
			r.Kind = Inline
		} else if r.Next = shape.with(r.Name); r.Next != nil && shape.count < shape.inline {
			r.Kind, r.Index = AddInline, shape.count
		}
	}
}

// Class returns the class that a ClassBound rule binds.
func (r *Rule) Class() Value {
	if r.Shape.Kind == KindType {
		return r.Shape.Owner.Value()
	}
	return r.Shape.Type.Value()
}

// position returns where an InDict rule's name is in dict, or -1.
func (r *Rule) position(dict *Dict) int {
	if dict == nil {
		return -1
	}
	if r.Index < len(dict.entries) && dict.entries[r.Index].Key.p == &r.Name.Header {
		return r.Index
	}
	i := dict.FindStr(r.Name)
	if i >= 0 {
		r.Index = i
	}
	return i
}

// Peek loads the attribute from v, of the rule's shape, if that runs no code and allocates nothing.
// Otherwise it returns Nil.
func (r *Rule) Peek(v Value) Value {
	switch r.Kind {
	case Inline, InlineSlot:
		return *v.InlineSlot(r.Index)
	case Overflow:
		return *v.Slot(r.Index)
	case InModule:
		return *r.Binding.Slot
	case TupleItem:
		if items := As[Tuple](v).Items(); uint(r.Index) < uint(len(items)) {
			return items[r.Index]
		}
	case Constant:
		return r.Value
	case InDict:
		if dict := v.dictIfAny(); dict != nil {
			if i := r.position(dict); i >= 0 {
				return dict.entries[i].Value
			}
		}
	}
	return Nil
}

// Method loads the attribute from v for a call. Unless self is Nil, it is the first argument.
func (r *Rule) Method(t *Thread, v Value) (callee, self Value, err error) {
	if attr := r.Peek(v); !attr.IsNil() {
		return attr, Nil, nil
	}
	switch {
	case r.Kind == Bound || r.Kind == InDict && !r.Value.IsNil():
		return r.Value, v, nil
	case r.Kind == ClassBound:
		return r.Value, r.Class(), nil
	case r.Kind == ForCall:
		return r.Value, Nil, nil
	}
	callee, err = r.compute(t, v)
	return callee, Nil, err
}

// Load loads the attribute from v, of the rule's shape.
func (r *Rule) Load(t *Thread, v Value) (Value, error) {
	if r.Kind == ForCall {
		return r.compute(t, v)
	}
	attr, self, err := r.Method(t, v)
	if !self.IsNil() {
		return Bind(attr, self), nil
	}
	return attr, err
}

func (r *Rule) compute(t *Thread, v Value) (attr Value, err error) {
	switch r.Kind {
	case ViaProperty:
		attr, err = t.Call(r.Value, v)
	case ViaDescriptor:
		attr, err = r.Value.Type().Get(t, r.Value, v, v.Type().Value())
	case ViaGetSet:
		attr, err = As[GetSet](r.Value).Getter(t, v)
	default:
		attr, err = t.findAttr(v, r.Name)
	}
	if attr.IsNil() {
		return t.MissAttr(v, r.Name, err)
	}
	return attr, nil
}

// Store stores the attribute in v, of the rule's shape.
func (r *Rule) Store(t *Thread, v, value Value) (err error) {
	switch r.Kind {
	case Inline, InlineSlot, Overflow:
		*v.Slot(r.Index) = value
	case AddInline:
		*v.InlineSlot(r.Index) = value
		v.p.shape = r.Next
	case InDict:
		dict := InstanceDict(v)
		if i := r.position(dict); i >= 0 {
			dict.SetAt(i, value)
		} else {
			dict.Add(r.Name.Value(), r.Name.Hash(), value)
		}
	case ViaProperty:
		_, err = t.Call(r.Value, v, value)
	case ViaDescriptor:
		err = r.Value.Type().Set(t, r.Value, v, value)
	case ViaGetSet:
		err = As[GetSet](r.Value).Setter(t, v, value)
	default:
		err = t.changeAttr(v, r.Name, value)
	}
	return err
}

// SpecialRule returns a rule whose Value is a special method of the shape's type. Its kind is Bound
// if that is a Python function, and otherwise General.
func SpecialRule(shape *Shape, name *Str) *Rule {
	key := ruleKey{name.s, special}
	if r := shape.rules[key]; r != nil && !r.broken {
		return r
	}
	r := &Rule{Shape: shape, Name: name}
	method, found := shape.Type.Lookup(name)
	if found.Watch(r); !method.IsNil() && method.Kind() == KindFunction && !shape.Type.IsVariable(name) {
		r.Kind, r.Value = Bound, method
	}
	shape.keep(key, r)
	return r
}

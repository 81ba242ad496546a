package ir

import (
	"slices"

	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/object"
)

// Profile is what the interpreter has seen at an instruction.
type Profile struct {
	// Runs is Unrun, RanOnce or Profiled.
	Runs uint8
	// Watched is the program's.
	Watched bool
	// Seen has the kinds of operands A and B, and of the result.
	Seen [3]Kinds
	// Failures counts the compilations that were thrown away for guards of this instruction.
	Failures uint8
	// Varied is set once there have been more shapes or callees than the profile keeps, and
	// ManyRules more rules.
	Varied, ManyRules bool

	Rule    *object.Rule    // the latest
	Binding *object.Binding // of a global
	Site    *Site
}

// How far an instruction has come.
const (
	Unrun = iota
	RanOnce
	Profiled
)

// Site is the part of a profile that few instructions need.
type Site struct {
	// Callee is the first thing called. If Closures is set, there were other functions of its code.
	Callee   *object.Header
	Closures bool
	// Constructor is for the latest class called.
	Constructor *Constructor

	Plan  *fmtplan.Plan // of an op that formats
	Rules []*object.Rule
	Shape *object.Shape // of operand A, where its kind says too little
	// Sources has the shapes of the iterators behind an enumerate or a zip.
	Sources []*object.Shape
	// Arguments has the kinds of a built-in's first argument, its second, and the others.
	Arguments [3]Kinds
	Builtin   *object.Binding // behind the global
	// Entry is the way into native code just after this instruction.
	Entry object.EntryPoint
}

// Blank returns the profile as it was before the instruction ran. Entry points keep their state.
func (p *Profile) Blank() Profile {
	if site := p.Site; site != nil {
		*site = Site{Plan: site.Plan, Entry: site.Entry}
	}
	return Profile{Site: p.Site}
}

// EnsureSite returns the profile's Site.
func (p *Profile) EnsureSite() *Site {
	if p.Site == nil {
		p.Site = new(Site)
	}
	return p.Site
}

const maxRules = 8

// RuleFor returns the rule for an attribute of objects with the given shape, and records it.
func (in *Instr) RuleFor(t *object.Thread, shape *object.Shape) *object.Rule {
	if in.Site != nil && !in.ManyRules {
		for _, r := range in.Site.Rules {
			if r.Shape == shape && r.Holds() {
				return r
			}
		}
	}
	var r *object.Rule
	switch in.Op {
	case StoreAttr:
		r = t.StoreRule(shape, in.Name)
	case LoadAttr, LoadMethod:
		r = t.LoadRule(shape, in.Name)
	default:
		r = object.SpecialRule(shape, in.MethodName())
	}
	switch {
	case in.ManyRules:
	case in.Rule == nil || len(in.Rules()) == 1 && in.Rule.Shape == shape:
		if in.Rule = r; in.Site != nil {
			in.Site.Rules = nil
		}
	default:
		rules := slices.DeleteFunc(in.Rules(), func(old *object.Rule) bool { return old.Shape == shape })
		in.Rule, in.ManyRules = r, len(rules) == maxRules
		in.EnsureSite().Rules = append(rules, r)
	}
	return r
}

var nameGetItem, nameSetItem, nameContains = object.Name("__getitem__"), object.Name("__setitem__"), object.Name("__contains__")

var nameNext, nameClass = object.Name("__next__"), object.Name("__class__")

// NameCall is the special method behind a call of an instance.
var NameCall = object.Name("__call__")

// MethodName returns the special method of operand A that stands for the instruction, or nil.
func (in *Instr) MethodName() *object.Str {
	switch in.Op {
	case Binary, InPlace:
		return object.LeftNames[in.Mode]
	case Compare, Holds:
		return object.CompareNames[in.Mode]
	case Unary:
		return object.UnaryNames[in.Mode]
	case ForIter:
		return nameNext
	case Call: // of a built-in, whose first argument's shapes are worth knowing
		return nameClass
	case GetItem, TryItem:
		return nameGetItem
	case SetItem:
		return nameSetItem
	case Contains:
		return nameContains
	}
	return nil
}

// Rules returns a rule, perhaps outdated, for each shape seen.
func (in *Instr) Rules() []*object.Rule {
	switch {
	case in.Site != nil && in.Site.Rules != nil:
		return in.Site.Rules
	case in.Rule != nil:
		return []*object.Rule{in.Rule}
	}
	return nil
}

// SeeShape records the shape of operand A.
func (in *Instr) SeeShape(v object.Value) {
	if site := in.EnsureSite(); site.Shape == nil {
		site.Shape = v.Shape()
	} else if site.Shape != v.Shape() {
		in.Varied = true
	}
}

// SeeSources records the iterators behind an enumerate or a zip, and the kinds of their lists.
func (in *Instr) SeeSources(sources ...object.Value) {
	site := in.EnsureSite()
	if site.Sources == nil {
		for _, source := range sources {
			site.Sources = append(site.Sources, source.Shape())
		}
	}
	for i, source := range sources {
		if len(sources) != len(site.Sources) || source.Shape() != site.Sources[i] {
			in.Varied = true
		} else if source.Type() == object.ListIterType {
			in.SeeIterated(source)
		}
	}
}

// SeeIterated records the kind of the list behind a list iterator.
func (in *Instr) SeeIterated(it object.Value) {
	if l := object.As[object.List](object.As[object.SeqIter](it).Seq.Value()); l != nil && l.Len() > 0 {
		in.Seen[0] |= KindOfList(l)
	}
}

// SeeCallee records what a call calls.
func (in *Instr) SeeCallee(callee object.Value) {
	in.Seen[0] |= KindOf(callee)
	switch site := in.EnsureSite(); {
	case in.Varied || site.Callee == callee.Head():
	case site.Callee == nil:
		site.Callee = callee.Head()
	case sameCode(site.Callee.Value(), callee):
		site.Closures = true
	default:
		in.Varied = true
	}
}

// sameCode reports whether two callables differ only in their closure or their receiver.
func sameCode(a, b object.Value) bool {
	if a.Kind() != b.Kind() {
		return false
	}
	switch a.Kind() {
	case object.KindFunction:
		return a.Function().Code == b.Function().Code
	case object.KindMethod:
		return object.As[object.Method](a).Func == object.As[object.Method](b).Func
	case object.KindInstance:
		return a.Shape() == b.Shape()
	case object.KindBuiltin:
		return object.As[object.Builtin](a).Spec == object.As[object.Builtin](b).Spec
	}
	return false
}

// Kinds is a set of the sorts of value that the JIT tells apart. All are exact types.
type Kinds uint32

// The kinds.
const (
	Other Kinds = 1 << iota
	None
	Bool
	Int  // one that fits an int64
	Wide // from 2**63 up to 2**64
	Big
	Float
	ASCII
	Unicode // any other str
	Bytes
	ByteArray
	Tuple
	IntList
	FloatList
	BoolList
	BoxedList
	Dict
	Set
	Range
	Function
	Method
	Builtin
	Generator
	Instance
	Negative // not a sort, but a remark on an index
	Absent   // Nil

	Str    = ASCII | Unicode
	List   = IntList | FloatList | BoolList | BoxedList
	AnyInt = Int | Wide | Big | Bool
)

var kindsOfExact = [256]Kinds{
	object.KindNone: None, object.KindBool: Bool, object.KindBytes: Bytes, object.KindByteArray: ByteArray,
	object.KindTuple: Tuple, object.KindDict: Dict, object.KindSet: Set, object.KindFrozenSet: Set, object.KindRange: Range,
	object.KindFunction: Function, object.KindMethod: Method, object.KindBuiltin: Builtin, object.KindGenerator: Generator,
}

// KindOf returns the kind of a value.
func KindOf(v object.Value) Kinds {
	if v.IsNil() {
		return Absent
	}
	if kind := kindsOfExact[v.Exact()]; kind != 0 {
		return kind
	}
	switch v.Exact() {
	case object.KindInt:
		if _, ok := v.Small(); ok {
			return Int
		} else if _, ok := v.Wide(); ok {
			return Wide
		}
		return Big
	case object.KindFloat:
		if _, ok := v.PlainFloat(); ok {
			return Float
		}
	case object.KindStr:
		if object.As[object.Str](v).IsASCII() {
			return ASCII
		}
		return Unicode
	case object.KindList:
		return KindOfList(object.As[object.List](v))
	}
	if v.Kind() == object.KindInstance {
		return Instance
	}
	return Other
}

// KindOfList returns the kind of an exact list.
func KindOfList(l *object.List) Kinds {
	switch l.Tag() {
	case nil:
		return BoxedList
	case object.Int(0).Head():
		return IntList
	case object.True.Head():
		return BoolList
	}
	return FloatList
}

// Within reports whether k is not empty and holds only kinds of set.
func (k Kinds) Within(set Kinds) bool { return k != 0 && k&^set == 0 }

// Constructor says how to instantiate a class without calling it, for as long as it holds.
type Constructor struct {
	object.Assumption
	Class *object.Type
	// Init is the __init__ of a class with object's __new__, and New the __new__ of one that has it
	// in Python. If both are nil, the class must be called after all.
	Init, New *object.Function
}

var nameInit, nameNew = object.Name("__init__"), object.Name("__new__")

// ConstructorOf returns the constructor of a class.
func ConstructorOf(class *object.Type) *Constructor {
	c := &Constructor{Class: class}
	init, found := class.Lookup(nameInit)
	found.Watch(c)
	class.Stable().Watch(c)
	class.Class().Stable().Watch(c)
	allocate, found := class.Lookup(nameNew)
	switch found.Watch(c); {
	case init.IsNil() || class.IsVariable(nameInit) || class.IsVariable(nameNew) || !object.SameFunc(class.Class().Call, object.TypeType.Call):
	case object.SameFunc(class.New, object.ObjectType.New):
		if class.InstanceShape().Kind == object.KindInstance && !class.Is(object.Abstract) && class.Del == nil {
			c.Init = init.Function()
		}
	case !allocate.IsNil() && allocate.Type() == object.StaticMethodType && class.Class() == object.TypeType:
		if wrapped := object.As[object.Wrapped](allocate).Callable; !wrapped.IsNil() {
			c.New = wrapped.Function()
		}
	}
	return c
}

// IteratesAsTuple reports whether objects of a shape are tuples with no __iter__ of their own.
func IteratesAsTuple(shape *object.Shape) bool {
	return shape.Kind == object.KindTuple && object.SameFunc(shape.Type.Iter, object.TupleType.Iter)
}

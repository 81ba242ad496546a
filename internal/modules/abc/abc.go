// Package abc implements the module _abc, which keeps the records of abstract base classes.
//
// It is part of the engine's insides and is not offered as an API.
package abc

import (
	"slices"

	"github.com/krait/krait/internal/finalize"
	"github.com/krait/krait/internal/modules/weakref"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
)

// record is what an abstract base class knows about other classes.
type record struct {
	object.Header
	registered, accepted, rejected classSet
	token                          int // at which the rejections were made
}

var recordType = object.NewType[record]("_abc._abc_data", object.ObjectType, 0)

// state counts the registrations, any of which may overturn a rejection.
type state struct{ token int }

var (
	nameRecord          = object.Name("_abc_impl")
	nameClass           = object.Name("__class__")
	nameAbstractMethods = object.Name("__abstractmethods__")
	nameSubclassCheck   = object.Name("__subclasscheck__")
	nameSubclassHook    = object.Name("__subclasshook__")
	nameSubclasses      = object.Name("__subclasses__")
)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s := object.State[state](t)
	reset := func(name string, clear func(*record)) *object.Spec {
		return object.Fn1(name+"(self, /)", func(t *object.Thread, class object.Value) (object.Value, error) {
			r, err := recordOf(t, class)
			if err != nil {
				return object.Nil, err
			}
			clear(r)
			return object.None, nil
		})
	}
	m.Functions(
		object.Fn0("get_cache_token()", func(*object.Thread) (object.Value, error) {
			return object.Int(s.token), nil
		}).WithDoc("Returns the current ABC cache token, which changes with every call to register() on any ABC."),
		object.Fn1("_abc_init(self, /)", s.initialize),
		object.Fn2("_abc_register(self, subclass, /)", s.register),
		object.Fn2("_abc_instancecheck(self, instance, /)", s.checkInstance),
		object.Fn2("_abc_subclasscheck(self, subclass, /)", s.checkSubclass),
		object.Fn1("_get_dump(self, /)", dump),
		reset("_reset_registry", func(r *record) { r.registered = classSet{} }),
		reset("_reset_caches", func(r *record) { r.accepted, r.rejected = classSet{}, classSet{} }),
	)
	return nil
}

func recordOf(t *object.Thread, class object.Value) (*record, error) {
	v, err := t.GetAttr(class, nameRecord)
	if err != nil {
		return nil, err
	}
	if v.Type() != recordType {
		return nil, object.TypeError.Exception("_abc_impl is set to a wrong type")
	}
	return object.As[record](v), nil
}

func (s *state) initialize(t *object.Thread, class *object.Type) (object.Value, error) {
	abstract, err := abstractMethods(t, class)
	if err == nil {
		err = t.SetAttr(class.Value(), nameAbstractMethods, abstract.Value())
	}
	if err == nil {
		r := object.New[record](recordType)
		r.token = s.token
		err = t.SetAttr(class.Value(), nameRecord, r.Value())
	}
	if err == nil {
		err = adoptPatternFlags(t, class)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

func abstractMethods(t *object.Thread, class *object.Type) (*object.Set, error) {
	names := object.NewFrozenSet()
	consider := func(name, v object.Value) error {
		abstract, err := classes.IsAbstract(t, v)
		if abstract {
			return names.Add(t, name)
		}
		return err
	}
	for name, v := range class.Dict().Copy().All() {
		if err := consider(name, v); err != nil {
			return nil, err
		}
	}
	for _, base := range class.Bases {
		inherited, err := t.OptionalAttr(base.Value(), nameAbstractMethods)
		if !inherited.IsNil() {
			err = t.Each(inherited, func(name object.Value) error {
				if name.Kind() != object.KindStr {
					return object.TypeError.Errorf("attribute name must be string, not '%s'", name.TypeName())
				}
				v, err := t.OptionalAttr(class.Value(), name.Str())
				if err != nil {
					return err
				}
				return consider(name, v)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return names, nil
}

const patternFlags = object.IsSequence | object.IsMapping

// adoptPatternFlags reads __abc_tpflags__, by which Sequence and Mapping tell patterns what they are.
func adoptPatternFlags(t *object.Thread, class *object.Type) error {
	const sequence, mapping = 1 << 5, 1 << 6
	name := t.Intern("__abc_tpflags__")
	declared := class.Dict().GetStr(name)
	if declared.IsNil() {
		return nil
	}
	t.SetOwn(class, name, object.Nil)
	switch bits, ok := declared.Small(); {
	case !ok:
	case bits&sequence != 0 && bits&mapping != 0:
		return object.TypeError.Exception("__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING")
	case bits&sequence != 0:
		spreadPatternFlag(t, class, object.IsSequence)
	case bits&mapping != 0:
		spreadPatternFlag(t, class, object.IsMapping)
	}
	return nil
}

func spreadPatternFlag(t *object.Thread, class *object.Type, flag object.TypeFlags) {
	if !class.Is(object.HeapType) || class.Flags&patternFlags == flag {
		return
	}
	class.Flags = class.Flags&^patternFlags | flag
	t.Changed(class)
	for _, sub := range t.Subclasses(class) {
		spreadPatternFlag(t, sub, flag)
	}
}

func (s *state) register(t *object.Thread, class, sub object.Value) (object.Value, error) {
	if sub.Kind() != object.KindType {
		return object.Nil, object.TypeError.Exception("Can only register classes")
	}
	if already, err := t.IsSubclass(sub, class); err != nil {
		return object.Nil, err
	} else if already {
		return sub, nil
	}
	if cyclic, err := t.IsSubclass(class, sub); err != nil {
		return object.Nil, err
	} else if cyclic {
		return object.Nil, object.RuntimeError.Exception("Refusing to create an inheritance cycle")
	}
	r, err := recordOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	r.registered.add(sub.AsType())
	s.token++
	if typ := class.AsType(); typ != nil && typ.Is(patternFlags) {
		spreadPatternFlag(t, sub.AsType(), typ.Flags&patternFlags)
	}
	return sub, nil
}

func (s *state) checkInstance(t *object.Thread, class, instance object.Value) (object.Value, error) {
	r, err := recordOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	claimed, err := t.GetAttr(instance, nameClass)
	actual := instance.Type().Value()
	switch {
	case err != nil:
		return object.Nil, err
	case r.accepted.has(claimed):
		return object.True, nil
	case claimed == actual && r.token == s.token && r.rejected.has(actual):
		return object.False, nil
	}
	answer, err := t.CallMethod(class, nameSubclassCheck, claimed)
	if err != nil || claimed == actual {
		return answer, err
	}
	if yes, err := t.Truth(answer); err != nil {
		return object.Nil, err
	} else if yes {
		return answer, nil
	}
	return t.CallMethod(class, nameSubclassCheck, actual)
}

func (s *state) checkSubclass(t *object.Thread, class, sub object.Value) (object.Value, error) {
	if sub.Kind() != object.KindType {
		return object.Nil, object.TypeError.Exception("issubclass() arg 1 must be a class")
	}
	r, err := recordOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	if r.token != s.token {
		r.token, r.rejected = s.token, classSet{}
	}
	yes := r.accepted.has(sub)
	if yes || r.rejected.has(sub) {
		return object.Bool(yes), nil
	}
	switch yes, err = r.decide(t, class, sub); {
	case err != nil:
		return object.Nil, err
	case yes:
		r.accepted.add(sub.AsType())
	default:
		r.rejected.add(sub.AsType())
	}
	return object.Bool(yes), nil
}

// decide answers issubclass(sub, class) without the caches.
func (r *record) decide(t *object.Thread, class, sub object.Value) (bool, error) {
	switch answer, err := t.CallMethod(class, nameSubclassHook, sub); {
	case err != nil || answer.IsBool():
		return answer == object.True, err
	case !answer.IsNotImplemented():
		return false, object.AssertionError.Exception("__subclasshook__ must return either False, True, or NotImplemented")
	}
	if slices.Contains(sub.AsType().MRO, class.AsType()) || r.registered.has(sub) {
		return true, nil
	}
	for _, virtual := range r.registered.members() {
		if yes, err := t.IsSubclass(sub, virtual.Value()); yes || err != nil {
			return yes, err
		}
	}
	children, err := t.CallMethod(class, nameSubclasses)
	if err != nil {
		return false, err
	}
	if children.Kind() != object.KindList {
		return false, object.TypeError.Exception("__subclasses__() must return a list")
	}
	for _, child := range children.List().Snapshot() {
		if yes, err := t.IsSubclass(sub, child); yes || err != nil {
			return yes, err
		}
	}
	return false, nil
}

func dump(t *object.Thread, class object.Value) (object.Value, error) {
	r, err := recordOf(t, class)
	if err != nil {
		return object.Nil, err
	}
	var parts []object.Value
	for _, classes := range [...]*classSet{&r.registered, &r.accepted, &r.rejected} {
		refs := object.NewSet()
		for _, member := range classes.members() {
			ref, err := finalize.Refer(t, weakref.RefType, member.Value(), object.Nil)
			if err == nil {
				err = refs.Add(t, ref.Value())
			}
			if err != nil {
				return object.Nil, err
			}
		}
		parts = append(parts, refs.Value())
	}
	return object.TupleOf(append(parts, object.Int(r.token))...), nil
}

package exceptions

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

// Group is ExceptionGroup.
var Group = object.NewType[object.Exception]("ExceptionGroup", object.BaseExceptionGroup, object.Subclassable|object.WeakReferable)

func init() {
	base := object.BaseExceptionGroup
	Group.MRO = slices.Insert(Group.MRO, 2, object.ExceptionType)
	Group.Bases = Group.MRO[1:3]

	base.Doc = "A combination of multiple unrelated exceptions."
	base.Flags |= object.OwnFields
	base.New, base.Init, base.Str = groupNew, baseInit, groupStr
	base.Define(func(d *object.Definition) {
		for _, name := range [...]string{"message", "exceptions"} {
			object.Field(d, name, func(e *object.Exception) object.Value { return e.Field(name) })
		}
		alias.Generic(d)
		d.Methods(
			object.Fn2("derive($self, object, /)", func(t *object.Thread, e *object.Exception, members object.Value) (object.Value, error) {
				return t.Call(base.Value(), e.Field("message").OrNone(), members)
			}),
			object.Fn2("split($self, object, /)", func(t *object.Thread, e *object.Exception, condition object.Value) (object.Value, error) {
				match, rest, err := splitBy(t, e, condition, true)
				return object.Result(object.NewTuple(optional(match), optional(rest)), err)
			}),
			object.Fn2("subgroup($self, object, /)", func(t *object.Thread, e *object.Exception, condition object.Value) (object.Value, error) {
				match, _, err := splitBy(t, e, condition, false)
				if err != nil {
					return object.Nil, err
				}
				return optional(match), nil
			}),
		)
	})
}

// IsGroup reports whether e is an exception group.
func IsGroup(e *object.Exception) bool { return e.Class().IsSubtype(object.BaseExceptionGroup) }

// membersOf returns the exceptions in a group.
func membersOf(group *object.Exception) []object.Value {
	return group.Field("exceptions").OrNone().Tuple().Items()
}

// NewGroup returns a group of exceptions, of the class that suits them.
func NewGroup(t *object.Thread, message string, members ...object.Value) (object.Value, error) {
	return t.Call(object.BaseExceptionGroup.Value(), object.String(message), object.NewList(members...).Value())
}

func groupNew(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	switch args = args[:len(args)-kw.Len()]; {
	case len(args) != 2:
		return object.Nil, object.TypeError.Errorf("BaseExceptionGroup.__new__() takes exactly 2 arguments (%d given)", len(args))
	case args[0].Kind() != object.KindStr:
		return object.Nil, object.TypeError.Errorf("BaseExceptionGroup.__new__() argument 1 must be str, not %s", args[0].TypeName())
	case args[1].Type().GetItem == nil || args[1].Kind() == object.KindDict:
		return object.Nil, object.TypeError.Exception("second argument (exceptions) must be a sequence")
	}
	members, err := t.Collect(args[1])
	if err != nil {
		return object.Nil, err
	}
	if len(members) == 0 {
		return object.Nil, object.ValueError.Exception("second argument (exceptions) must be a non-empty sequence")
	}
	ordinary := true
	for i, member := range members {
		if member.Kind() != object.KindException {
			return object.Nil, object.ValueError.Errorf("Item %d of second argument (exceptions) is not an exception", i)
		}
		ordinary = ordinary && member.HasType(object.ExceptionType)
	}
	typ := class.AsType()
	switch {
	case ordinary && typ == object.BaseExceptionGroup:
		typ = Group
	case !ordinary && typ == Group:
		return object.Nil, object.TypeError.Exception("Cannot nest BaseExceptions in an ExceptionGroup")
	case !ordinary && typ.IsSubtype(object.ExceptionType):
		return object.Nil, object.TypeError.Errorf("Cannot nest BaseExceptions in '%s'", typ.FullName())
	}
	return object.NewException(typ, args...).SetField("message", args[0]).SetField("exceptions", object.TupleOf(members...)).Value(), nil
}

func groupStr(t *object.Thread, self object.Value) (object.Value, error) {
	e, w, plural := self.Exception(), writer{t: t}, ""
	n := len(membersOf(e))
	if n > 1 {
		plural = "s"
	}
	return w.finish(fmt.Sprintf("%s (%d sub-exception%s)", w.str(e.Field("message")), n, plural))
}

// IsClass reports whether v is an exception class.
func IsClass(v object.Value) bool {
	typ := v.AsType()
	return typ != nil && typ.InstanceShape().Kind == object.KindException
}

// IsPattern reports whether v is an exception class or a tuple of them.
func IsPattern(v object.Value) bool {
	if classes := v.Tuple(); classes != nil {
		return !slices.ContainsFunc(classes.Items(), func(class object.Value) bool { return !IsClass(class) })
	}
	return IsClass(v)
}

// Fits reports whether v is an instance of anything in a pattern that IsPattern.
func Fits(v, pattern object.Value) bool {
	if classes := pattern.Tuple(); classes != nil {
		return slices.ContainsFunc(classes.Items(), func(class object.Value) bool { return v.HasType(class.AsType()) })
	}
	return v.HasType(pattern.AsType())
}

// splitter divides groups by a condition on their members.
type splitter struct {
	t        *object.Thread
	matches  func(*object.Exception) (bool, error)
	wantRest bool
}

func splitBy(t *object.Thread, e *object.Exception, condition object.Value, wantRest bool) (match, rest *object.Exception, err error) {
	s := splitter{t: t, wantRest: wantRest}
	switch {
	case IsPattern(condition):
		s.matches = func(e *object.Exception) (bool, error) { return Fits(e.Value(), condition), nil }
	case object.Callable(condition) && condition.Kind() != object.KindType:
		s.matches = func(e *object.Exception) (bool, error) {
			answer, err := t.Call(condition, e.Value())
			if err != nil {
				return false, err
			}
			return t.Truth(answer)
		}
	default:
		return nil, nil, object.TypeError.Exception("expected an exception type, a tuple of exception types, or a callable (other than a class)")
	}
	return s.split(e)
}

func (s *splitter) split(e *object.Exception) (match, rest *object.Exception, err error) {
	switch whole, err := s.matches(e); {
	case err != nil:
		return nil, nil, err
	case whole:
		return e, nil, nil
	case !IsGroup(e):
		return nil, e, nil
	}
	if err := s.t.Enter(" in exceptiongroup_split_recursive"); err != nil {
		return nil, nil, err
	}
	defer s.t.Leave()
	matched, others := object.NewList(), object.NewList()
	for _, member := range membersOf(e) {
		if match, rest, err = s.split(member.Exception()); err != nil {
			return nil, nil, err
		}
		if match != nil {
			matched.Append(match.Value())
		}
		if rest != nil && s.wantRest {
			others.Append(rest.Value())
		}
	}
	if match, err = derive(s.t, e, matched); err == nil {
		rest, err = derive(s.t, e, others)
	}
	return match, rest, err
}

// derive returns a group like the original with other members, or nil if there are none.
func derive(t *object.Thread, original *object.Exception, members *object.List) (*object.Exception, error) {
	if members.Len() == 0 {
		return nil, nil
	}
	v, err := t.CallMethod(original.Value(), t.Intern("derive"), members.Value())
	if err != nil {
		return nil, err
	}
	group := v.Exception()
	if group == nil || !IsGroup(group) {
		return nil, object.TypeError.Exception("derive must return an instance of BaseExceptionGroup")
	}
	group.Traceback, group.Context, group.Cause = original.Traceback, original.Context, original.Cause
	group.SuppressContext, group.Chained = true, original.Chained
	name := t.Intern("__notes__")
	notes, err := t.OptionalAttr(original.Value(), name)
	if notes.IsNil() || notes.Type().GetItem == nil || notes.Kind() == object.KindDict {
		return group, err
	}
	copied := object.NewList()
	if err = t.Extend(copied, notes); err == nil {
		err = t.SetAttr(v, name, copied.Value())
	}
	return group, err
}

// Project returns the part of a group whose leaves are also in one of the kept exceptions, or nil.
func Project(t *object.Thread, group *object.Exception, kept []object.Value) (*object.Exception, error) {
	leaves := map[*object.Exception]bool{}
	for pending := slices.Clone(kept); len(pending) > 0; pending = pending[1:] {
		if e := pending[0].Exception(); IsGroup(e) {
			pending = append(pending, membersOf(e)...)
		} else {
			leaves[e] = true
		}
	}
	s := splitter{t: t, matches: func(e *object.Exception) (bool, error) { return leaves[e], nil }}
	match, _, err := s.split(group)
	return match, err
}

package ops

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exceptions"
)

// Raise returns the exception of a raise statement. cause is Nil if that has no "from".
func Raise(t *object.Thread, exc, cause object.Value) error {
	e, err := instantiate(t, exc, "exceptions must derive from BaseException")
	if err != nil {
		return err
	}
	if !cause.IsNil() {
		var from *object.Exception
		if !cause.IsNone() {
			if from, err = instantiate(t, cause, "exception causes must derive from BaseException"); err != nil {
				return err
			}
		}
		e.Cause, e.SuppressContext = from, true
	}
	t.Chain(e)
	return e
}

func instantiate(t *object.Thread, v object.Value, refusal string) (*object.Exception, error) {
	if e := v.Exception(); e != nil {
		return e, nil
	}
	if !exceptions.IsClass(v) {
		return nil, object.TypeError.Exception(refusal)
	}
	instance, err := t.Call(v)
	if err == nil && instance.Kind() != object.KindException {
		err = object.TypeError.Errorf("calling %s should have returned an instance of BaseException, not %s", t.Show(v), t.Show(instance.Type().Value()))
	}
	if err != nil {
		return nil, err
	}
	return instance.Exception(), nil
}

// ExceptionMatches is the test of an except clause.
func ExceptionMatches(_ *object.Thread, exc, pattern object.Value) (bool, error) {
	if !exceptions.IsPattern(pattern) {
		return false, object.TypeError.Exception("catching classes that do not inherit from BaseException is not allowed")
	}
	return exceptions.Fits(exc, pattern), nil
}

// MatchGroup is the test of an except* clause. exc and either result may be None.
func MatchGroup(t *object.Thread, exc, pattern object.Value) (rest, match object.Value, err error) {
	whole, err := ExceptionMatches(t, exc, pattern)
	if err != nil {
		return object.Nil, object.Nil, err
	}
	classes := []object.Value{pattern}
	if tuple := pattern.Tuple(); tuple != nil {
		classes = tuple.Items()
	}
	if slices.ContainsFunc(classes, func(class object.Value) bool { return class.AsType().IsSubtype(object.BaseExceptionGroup) }) {
		return object.Nil, object.Nil, object.TypeError.Exception("catching ExceptionGroup with except* is not allowed. Use except instead.")
	}
	switch group := exc.HasType(object.BaseExceptionGroup); {
	case whole && group:
		return object.None, exc, nil
	case whole:
		match, err = t.Call(object.BaseExceptionGroup.Value(), object.EmptyStr.Value(), object.TupleOf(exc))
		return object.None, match, err
	case !group:
		return exc, object.None, nil
	}
	parts, err := t.CallMethod(exc, t.Intern("split"), pattern)
	switch {
	case err != nil:
	case parts.Kind() != object.KindTuple:
		err = object.TypeError.Errorf("%s.split must return a tuple, not %s", exc.TypeName(), parts.TypeName())
	case parts.Tuple().Len() < 2:
		err = object.TypeError.Errorf("%s.split must return a 2-tuple, got tuple of size %d", exc.TypeName(), parts.Tuple().Len())
	default:
		match, rest = parts.Tuple().Items()[0], parts.Tuple().Items()[1]
	}
	return rest, match, err
}

// PrepareReraiseStar returns what leaves a try statement with except* clauses, or None. raised
// lists what the clauses raised and, last, what none of them matched.
func PrepareReraiseStar(t *object.Thread, original, raised object.Value) (object.Value, error) {
	caught := original.Exception()
	if caught == nil || raised.Kind() != object.KindList {
		return object.Nil, object.SystemError.Exception("except* needs an exception and a list")
	}
	var fresh, reraised []object.Value
	for _, v := range raised.List().Snapshot() {
		switch e := v.Exception(); {
		case v.IsNone():
		case e == nil:
			return object.Nil, object.TypeError.Exception("exceptions must derive from BaseException")
		case !exceptions.IsGroup(caught): // so one clause ran at most
			return v, nil
		case e.Traceback == caught.Traceback && e.Cause == caught.Cause && e.Context == caught.Context:
			reraised = append(reraised, v)
		default:
			fresh = append(fresh, v)
		}
	}
	if remaining, err := exceptions.Project(t, caught, reraised); err != nil {
		return object.Nil, err
	} else if remaining != nil {
		fresh = append(fresh, remaining.Value())
	}
	switch len(fresh) {
	case 0:
		return object.None, nil
	case 1:
		return fresh[0], nil
	}
	return exceptions.NewGroup(t, "", fresh...)
}

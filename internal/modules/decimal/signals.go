package decimal

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
	"github.com/krait/krait/internal/types/containers"
)

// conditions lists the exception classes, by precedence.
var conditions = [...]struct {
	name  string
	bit   decnum.Conditions
	bases decnum.Conditions // or none, for DecimalException
}{
	{"InvalidOperation", decnum.InvalidOperation, 0},
	{"ConversionSyntax", decnum.ConversionSyntax, decnum.InvalidOperation},
	{"DivisionImpossible", decnum.DivisionImpossible, decnum.InvalidOperation},
	{"DivisionUndefined", decnum.DivisionUndefined, decnum.InvalidOperation},
	{"InvalidContext", decnum.InvalidContext, decnum.InvalidOperation},
	{"FloatOperation", decnum.FloatOperation, 0},
	{"DivisionByZero", decnum.DivisionByZero, 0},
	{"Overflow", decnum.Overflow, decnum.Inexact | decnum.Rounded},
	{"Underflow", decnum.Underflow, decnum.Inexact | decnum.Rounded | decnum.Subnormal},
	{"Subnormal", decnum.Subnormal, 0},
	{"Inexact", decnum.Inexact, 0},
	{"Rounded", decnum.Rounded, 0},
	{"Clamped", decnum.Clamped, 0},
}

// signals are the conditions that a context has flags and traps for.
const (
	signals    = ^decnum.Invalid | decnum.InvalidOperation
	numSignals = 9
)

// signalsOf returns the signals that stand for a set of conditions.
func signalsOf(set decnum.Conditions) decnum.Conditions {
	if set&decnum.Invalid != 0 {
		set |= decnum.InvalidOperation
	}
	return set & signals
}

func (s *state) makeExceptions(t *object.Thread) (err error) {
	s.base, err = classes.NewClass(t, "decimal", "DecimalException", object.NewDict(), object.ArithmeticError.Value())
	for _, derived := range [...]bool{false, true} {
		for i, c := range conditions {
			if err != nil || derived != (c.bases != 0) {
				continue
			}
			bases := []object.Value{s.base.Value()}
			if derived {
				bases = s.classesOf(c.bases)
			}
			switch c.bit {
			case decnum.DivisionByZero, decnum.DivisionUndefined:
				bases = append(bases, object.ZeroDivisionError.Value())
			case decnum.FloatOperation:
				bases = append(bases, object.TypeError.Value())
			case decnum.Underflow: // Subnormal precedes the others, but is the last base
				bases = append(bases[1:], bases[0])
			}
			s.exceptions[i], err = classes.NewClass(t, "decimal", c.name, object.NewDict(), bases...)
		}
	}
	return err
}

func (s *state) classesOf(set decnum.Conditions) (list []object.Value) {
	for i, c := range conditions {
		if set&c.bit != 0 {
			list = append(list, s.exceptions[i].Value())
		}
	}
	return list
}

// raise records conditions in c's flags, and returns an exception if any of them is trapped.
func (c *context) raise(raised decnum.Conditions) error {
	if c.flags |= raised; raised&c.traps == 0 {
		return nil
	}
	return c.state.trap(raised & c.traps)
}

func (s *state) trap(set decnum.Conditions) error {
	return object.NewException(s.classesOf(signalsOf(set))[0].AsType(), object.ListOf(s.classesOf(set)).Value())
}

const validSignals = `valid values for signals are:
  [InvalidOperation, FloatOperation, DivisionByZero,
   Overflow, Underflow, Subnormal, Inexact, Rounded,
   Clamped]`

// signal returns the conditions that a signal's class stands for.
func (s *state) signal(class object.Value) (decnum.Conditions, error) {
	switch i := slices.Index(s.exceptions[:], class.AsType()); {
	case i < 0 || conditions[i].bit&signals == 0:
		return 0, object.KeyError.Exception(validSignals)
	case conditions[i].bit == decnum.InvalidOperation:
		return decnum.Invalid, nil
	default:
		return conditions[i].bit, nil
	}
}

func (s *state) signalsInList(list *object.List) (set decnum.Conditions, _ error) {
	for i := range list.Len() {
		signal, err := s.signal(list.At(i))
		if err != nil {
			return 0, err
		}
		set |= signal
	}
	return set, nil
}

// signalsInDict reads a SignalDict, or a dict with a truth for each signal.
func (s *state) signalsInDict(t *object.Thread, v object.Value) (set decnum.Conditions, _ error) {
	if v.Type().Value() == s.signalDictClass {
		d, err := validSignalDict(v)
		if err != nil {
			return 0, err
		}
		return *d.set(), nil
	}
	switch {
	case v.Dict() == nil:
		return 0, object.TypeError.Exception("argument must be a signal dict")
	case v.Dict().Len() != numSignals:
		return 0, object.KeyError.Exception("invalid signal dict")
	}
	for _, class := range s.classesOf(signals) {
		value, err := v.Dict().Get(t, class)
		if err == nil && value.IsNil() {
			err = object.KeyError.Exception("invalid signal dict")
		}
		if err != nil {
			return 0, err
		}
		if on, err := t.Truth(value); err != nil {
			return 0, err
		} else if on {
			signal, _ := s.signal(class)
			set |= signal
		}
	}
	return set, nil
}

// showSignals names the signals of a set as a context's repr does. InvalidOperation's place depends
// on which of its conditions was met.
func showSignals(set decnum.Conditions) string {
	var names []string
	for _, bits := range [...]decnum.Conditions{
		decnum.Clamped, decnum.ConversionSyntax, decnum.DivisionByZero, decnum.DivisionImpossible | decnum.DivisionUndefined,
		decnum.Inexact, decnum.Invalid, decnum.FloatOperation, decnum.Overflow, decnum.Rounded, decnum.Subnormal, decnum.Underflow,
	} {
		for _, c := range conditions {
			if c.bit == signalsOf(set&bits) && !slices.Contains(names, c.name) {
				names = append(names, c.name)
			}
		}
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// signalDict is a view of a context's flags or traps.
type signalDict struct {
	object.Header
	owner   *context // nil if it was made by calling the class
	ofTraps bool
}

func (d *signalDict) set() *decnum.Conditions { return d.owner.signalSet(d.ofTraps) }

func validSignalDict(v object.Value) (*signalDict, error) {
	if d := object.As[signalDict](v); d.owner != nil {
		return d, nil
	}
	return nil, object.ValueError.Exception("invalid signal dict")
}

// newSignalDict returns an instance of the class that gets its other methods from MutableMapping.
func newSignalDict(t *object.Thread, owner *context, ofTraps bool) (*signalDict, error) {
	s := owner.state
	if s.signalDictClass.IsNil() {
		mapping, err := t.ImportFrom("_collections_abc", "MutableMapping")
		if err != nil {
			return nil, err
		}
		class, err := t.Call(mapping.Type().Value(), object.String("SignalDict"), object.TupleOf(signalDictType.Value(), mapping), object.NewDict().Value())
		if err == nil && (class.AsType() == nil || !class.AsType().IsSubtype(signalDictType)) {
			err = object.TypeError.Exception("MutableMapping's metaclass did not make a SignalDict")
		}
		if err != nil {
			return nil, err
		}
		if s.signalDictClass.IsNil() { // unless another thread came first
			s.signalDictClass = class
		}
	}
	d := object.New[signalDict](s.signalDictClass.AsType())
	d.owner, d.ofTraps = owner, ofTraps
	return d, nil
}

func copySignalDict(t *object.Thread, self object.Value) (object.Value, error) {
	d, err := validSignalDict(self)
	if err != nil {
		return object.Nil, err
	}
	plain := object.NewDict()
	for i, c := range conditions {
		if c.bit&signals != 0 && err == nil {
			err = plain.Set(t, d.owner.state.exceptions[i].Value(), object.Bool(signalsOf(*d.set())&c.bit != 0))
		}
	}
	return object.Result(plain, err)
}

func init() {
	typ := signalDictType
	typ.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.New[signalDict](class.AsType()).Value(), nil
	}
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) {
		_, err := validSignalDict(self)
		return numSignals, err
	}
	typ.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		d, err := validSignalDict(self)
		if err != nil {
			return object.Nil, err
		}
		return t.Iter(object.TupleOf(d.owner.state.classesOf(signals)...))
	}
	typ.GetItem, typ.SetItem, typ.Repr, typ.Compare = getSignal, setSignal, reprSignalDict, compareSignalDict
	typ.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("copy($self, /)", copySignalDict).WithDoc("Return the signals and their states as a dict."))
	})
}

func getSignal(_ *object.Thread, self, key object.Value) (object.Value, error) {
	d, err := validSignalDict(self)
	if err != nil {
		return object.Nil, err
	}
	signal, err := d.owner.state.signal(key)
	if err != nil {
		return object.Nil, err
	}
	return object.Bool(*d.set()&signal != 0), nil
}

func setSignal(t *object.Thread, self, key, value object.Value) error {
	d, err := validSignalDict(self)
	if err != nil {
		return err
	}
	if value.IsNil() {
		return object.ValueError.Exception("signal keys cannot be deleted")
	}
	signal, err := d.owner.state.signal(key)
	if err != nil {
		return err
	}
	on, err := t.Truth(value)
	if on {
		*d.set() |= signal
	} else if err == nil {
		*d.set() &^= signal
	}
	return err
}

func reprSignalDict(t *object.Thread, self object.Value) (object.Value, error) {
	plain, err := copySignalDict(t, self)
	if err != nil {
		return object.Nil, err
	}
	text, err := containers.AppendRepr(t, nil, plain)
	return object.Result(object.NewStr(strings.ReplaceAll(string(text), ": ", ":")), err)
}

func compareSignalDict(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	d, err := validSignalDict(self)
	if err != nil {
		return object.Nil, err
	}
	if op != object.Eq && op != object.Ne || other.Dict() == nil && other.Type().Value() != d.owner.state.signalDictClass {
		return object.NotImplemented, nil
	}
	set, err := d.owner.state.signalsInDict(t, other)
	switch {
	case object.Matches(err, object.KeyError):
		return object.NotImplemented, nil
	case err != nil:
		return object.Nil, err
	}
	return object.Bool(set == *d.set() == (op == object.Eq)), nil
}

// Package decimal is the module _decimal: Python's face on the arithmetic of package decnum.
//
// It is part of the engine's insides and is not offered as an API.
package decimal

import (
	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
)

var (
	decimalType    = object.NewType[number]("decimal.Decimal", object.ObjectType, object.Subclassable)
	contextType    = object.NewType[context]("decimal.Context", object.ObjectType, object.Subclassable)
	signalDictType = object.NewType[signalDict]("decimal.SignalDictMixin", object.ObjectType, object.Subclassable)
	managerType    = object.NewType[manager]("decimal.ContextManager", object.ObjectType, 0)
)

// state is an engine's part of the module.
type state struct {
	base       *object.Type // DecimalException
	exceptions [len(conditions)]*object.Type
	// Contexts from which others are copied. New ones start from the first.
	defaults, basic, extended *context
	tupleClass, rational      object.Value
	signalDictClass           object.Value // Nil until the first is needed

	calculator `reach:"-"`
}

// stateOf returns the engine's state. The types can be reached without an import, so any use may be
// the first.
func stateOf(t *object.Thread) (*state, error) {
	s := object.State[state](t)
	if s.defaults != nil {
		return s, nil
	}
	// Imports let other threads in, so they come before anything is stored.
	tupleClass, rational, err := joinLibrary(t)
	if err != nil || s.defaults != nil {
		return s, err
	}
	if err := s.makeExceptions(t); err != nil {
		return nil, err
	}
	s.tupleClass, s.rational = tupleClass, rational
	s.calculator.Context = decnum.NewContext(&s.host)
	template := func(prec int, mode decnum.Rounding, traps decnum.Conditions) *context {
		settings := decnum.Settings{Prec: prec, Emax: 999999, Emin: -999999, Rounding: mode}
		return (&context{Settings: settings, traps: traps, capitals: true, state: s}).copyAs(contextType)
	}
	const errors = decnum.Invalid | decnum.DivisionByZero | decnum.Overflow
	s.basic = template(9, decnum.HalfUp, errors|decnum.Underflow|decnum.Clamped)
	s.extended = template(9, decnum.HalfEven, 0)
	s.defaults = template(28, decnum.HalfEven, errors)
	return s, nil
}

// joinLibrary makes Decimal a numbers.Number, and returns DecimalTuple and numbers.Rational.
func joinLibrary(t *object.Thread) (tupleClass, rational object.Value, err error) {
	abstract, err := t.ImportFrom("numbers", "Number")
	if err == nil {
		_, err = t.CallMethod(abstract, t.Intern("register"), decimalType.Value())
	}
	if err == nil {
		rational, err = t.ImportFrom("numbers", "Rational")
	}
	if err == nil {
		tupleClass, err = t.ImportFrom("collections", "namedtuple")
	}
	if err == nil {
		tupleClass, err = t.Call(tupleClass, object.String("DecimalTuple"), object.String("sign digits exponent"))
	}
	if err == nil {
		err = t.SetAttrString(tupleClass, "__module__", object.String("decimal"))
	}
	return tupleClass, rational, err
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s, err := stateOf(t)
	if err != nil {
		return err
	}
	m.Set("__doc__", object.String("Decimal floating-point arithmetic."))
	m.Functions(currentFunctions()...)
	m.Types(decimalType, contextType, s.base)
	m.Types(s.exceptions[:]...)
	m.Set("DecimalTuple", s.tupleClass)
	m.Set("DefaultContext", s.defaults.Value())
	m.Set("BasicContext", s.basic.Value())
	m.Set("ExtendedContext", s.extended.Value())
	m.Set("HAVE_CONTEXTVAR", object.True)
	m.Set("HAVE_THREADS", object.True)
	m.Set("MAX_PREC", object.Int(decnum.MaxPrec))
	m.Set("MAX_EMAX", object.Int(decnum.MaxEmax))
	m.Set("MIN_EMIN", object.Int(decnum.MinEmin))
	m.Set("MIN_ETINY", object.Int(decnum.MinEtiny))
	for _, name := range roundingNames {
		m.Set(name, t.Intern(name).Value())
	}
	m.Set("__version__", object.String("1.70"))           // of the specification
	m.Set("__libmpdec_version__", object.String("2.5.1")) // whose results these match; decimal.py needs the name
	return nil
}

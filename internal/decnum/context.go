package decnum

// The bounds of Settings.
const (
	MaxPrec  = 999999999999999999
	MaxEmax  = 999999999999999999
	MinEmin  = -999999999999999999
	MinEtiny = MinEmin - MaxPrec + 1

	// farExponent is out of every context's range, with or without a minus sign.
	farExponent = 3_000_000_000_000_000_000
)

func withinFar(exp int) int { return min(max(exp, -farExponent), farExponent) }

// Settings say how results are rounded, and what their range is.
type Settings struct {
	Prec, Emax, Emin int
	Rounding         Rounding
	Clamp            bool // no exponent may be above Etop
}

// Unlimited are the settings that round nothing that a Decimal can hold.
var Unlimited = Settings{Prec: MaxPrec, Emax: MaxEmax, Emin: MinEmin, Rounding: HalfEven}

// Etiny returns the least exponent.
func (s *Settings) Etiny() int { return s.Emin - s.Prec + 1 }

// Etop returns the greatest exponent of a number with the full precision.
func (s *Settings) Etop() int { return s.Emax - s.Prec + 1 }

func (s *Settings) maxExponent() int {
	if s.Clamp {
		return s.Etop()
	}
	return s.Emax
}

func (s *Settings) maxPayloadDigits() int {
	if s.Clamp {
		return s.Prec - 1
	}
	return s.Prec
}

// Conditions is a set of the exceptional conditions.
type Conditions uint16

// The conditions. FloatOperation is Python's own, and no operation here raises it.
const (
	InvalidOperation Conditions = 1 << iota
	ConversionSyntax
	DivisionImpossible
	DivisionUndefined
	InvalidContext
	FloatOperation
	DivisionByZero
	Overflow
	Underflow
	Subnormal
	Inexact
	Rounded
	Clamped

	// Invalid holds the conditions whose result is a NaN, which share one signal.
	Invalid = InvalidOperation | ConversionSyntax | DivisionImpossible | DivisionUndefined | InvalidContext
)

// Context carries out operations, one at a time.
type Context struct {
	Settings
	Raised Conditions
	*workspace
}

// Host is asked whether an operation may go on. It must not use the Context that asks.
type Host interface {
	// Poll is called at short intervals during a long operation.
	Poll() error
	// Reserve is called before a large number is made.
	Reserve(digits int) error
}

// NewContext returns a Context with Unlimited settings.
func NewContext(host Host) Context {
	tablesOnce.Do(fillTables)
	return Context{Settings: Unlimited, workspace: &workspace{host: host}}
}

// with returns a context for intermediate results, which has raised nothing yet.
func (c *Context) with(s Settings) Context { return Context{Settings: s, workspace: c.workspace} }

// rounding is with for settings that differ only in how they round.
func (c *Context) rounding(mode Rounding) Context {
	other := c.with(c.Settings)
	other.Rounding = mode
	return other
}

// abort carries a Host's error up the stack.
type abort struct{ err error }

// Recover is deferred, and stores the error with which the Host stopped an operation.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case abort:
		*err = cause.err
	default:
		panic(cause)
	}
}

func abortOn(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// fail raises one of the Invalid conditions.
func (c *Context) fail(condition Conditions) Decimal {
	c.Raised |= condition
	return NaN()
}

// propagate returns the result of an operation with a NaN among its operands.
func (c *Context) propagate(operands ...Decimal) Decimal {
	var nan Decimal
	for _, x := range operands {
		if x.Kind() == SignalingNaN {
			c.Raised |= InvalidOperation
			nan = x
			break
		}
		if x.Kind() == QuietNaN && nan.Kind() != QuietNaN {
			nan = x
		}
	}
	return c.Apply(special(nan.neg(), nan.coef, QuietNaN))
}

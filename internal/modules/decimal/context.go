package decimal

import (
	"fmt"
	"slices"
	"sync"

	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// context is a Context.
type context struct {
	object.Header
	decnum.Settings
	flags, traps decnum.Conditions
	capitals     bool
	state        *state

	flagDict, trapDict *signalDict // nil until they are asked for
}

func (c *context) copyAs(class *object.Type) *context {
	d := object.New[context](class)
	d.Settings, d.flags, d.traps, d.capitals, d.state = c.Settings, c.flags, c.traps, c.capitals, c.state
	return d
}

func (c *context) signalSet(traps bool) *decnum.Conditions {
	if traps {
		return &c.traps
	}
	return &c.flags
}

var roundingNames = [...]string{
	decnum.Up: "ROUND_UP", decnum.Down: "ROUND_DOWN", decnum.Ceiling: "ROUND_CEILING", decnum.Floor: "ROUND_FLOOR",
	decnum.HalfUp: "ROUND_HALF_UP", decnum.HalfDown: "ROUND_HALF_DOWN", decnum.HalfEven: "ROUND_HALF_EVEN",
	decnum.ZeroFiveUp: "ROUND_05UP",
}

func parseRounding(v object.Value) (decnum.Rounding, error) {
	if name := v.Str(); name != nil {
		if i := slices.Index(roundingNames[:], name.String()); i >= 0 {
			return decnum.Rounding(i), nil
		}
	}
	return 0, object.TypeError.Exception(`valid values for rounding are:
  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,
   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,
   ROUND_05UP]`)
}

// roundingOr returns the mode that an optional argument names, or else c's.
func (c *context) roundingOr(v object.Value) (decnum.Rounding, error) {
	if v.IsNone() {
		return c.Rounding, nil
	}
	return parseRounding(v)
}

// attribute is one of a context's attributes.
type attribute struct {
	name string
	get  func(*object.Thread, *context) (object.Value, error)
	set  func(*object.Thread, *context, object.Value) error
}

// attributeParams are the parameters that set the attributes, in their order.
const attributeParams = "prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None"

var attributes = sync.OnceValue(func() []attribute {
	return []attribute{
		bounded("prec", 1, decnum.MaxPrec, "[1, MAX_PREC]", func(c *context) *int { return &c.Prec }),
		{"rounding", getRounding, setRounding},
		bounded("Emin", decnum.MinEmin, 0, "[MIN_EMIN, 0]", func(c *context) *int { return &c.Emin }),
		bounded("Emax", 0, decnum.MaxEmax, "[0, MAX_EMAX]", func(c *context) *int { return &c.Emax }),
		zeroOrOne("capitals", func(c *context) *bool { return &c.capitals }),
		zeroOrOne("clamp", func(c *context) *bool { return &c.Clamp }),
		signalView("flags", false, func(c *context) **signalDict { return &c.flagDict }),
		signalView("traps", true, func(c *context) **signalDict { return &c.trapDict }),
	}
})

// strictInt is AsInt without __index__.
func strictInt(t *object.Thread, v object.Value) (int, error) {
	if !v.IsInt() {
		return 0, object.TypeError.Exception("an integer is required")
	}
	return t.AsInt(v)
}

func bounded(name string, least, most int, bounds string, at func(*context) *int) attribute {
	get := func(_ *object.Thread, c *context) (object.Value, error) { return object.Int(*at(c)), nil }
	return attribute{name, get, func(t *object.Thread, c *context, v object.Value) error {
		n, err := strictInt(t, v)
		if err != nil {
			return err
		}
		if n < least || n > most {
			return object.ValueError.Errorf("valid range for %s is %s", name, bounds)
		}
		*at(c) = n
		return nil
	}}
}

func zeroOrOne(name string, at func(*context) *bool) attribute {
	get := func(_ *object.Thread, c *context) (object.Value, error) { return object.Bool(*at(c)).ExactInt(), nil }
	return attribute{name, get, func(t *object.Thread, c *context, v object.Value) error {
		n, err := strictInt(t, v)
		if err != nil {
			return err
		}
		if n != 0 && n != 1 {
			return object.ValueError.Errorf("valid values for %s are 0 or 1", name)
		}
		*at(c) = n == 1
		return nil
	}}
}

func getRounding(t *object.Thread, c *context) (object.Value, error) {
	return t.Intern(roundingNames[c.Rounding]).Value(), nil
}

func setRounding(_ *object.Thread, c *context, v object.Value) error {
	mode, err := parseRounding(v)
	if err == nil {
		c.Rounding = mode
	}
	return err
}

func signalView(name string, ofTraps bool, at func(*context) **signalDict) attribute {
	get := func(t *object.Thread, c *context) (_ object.Value, err error) {
		if *at(c) == nil {
			if *at(c), err = newSignalDict(t, c, ofTraps); err != nil {
				return object.Nil, err
			}
		}
		return (*at(c)).Value(), nil
	}
	return attribute{name, get, func(t *object.Thread, c *context, v object.Value) error {
		set, err := c.state.signalsInDict(t, v)
		if err == nil {
			*c.signalSet(ofTraps) = set
		}
		return err
	}}
}

// configure sets the attributes whose arguments are not None. Here a list of signals will do too.
func (c *context) configure(t *object.Thread, args []object.Value) (err error) {
	for i, a := range attributes() {
		switch v := args[i]; {
		case v.IsNone():
		case v.List() != nil && (a.name == "flags" || a.name == "traps"):
			var set decnum.Conditions
			if set, err = c.state.signalsInList(v.List()); err == nil {
				*c.signalSet(a.name == "traps") = set
			}
		default:
			err = a.set(t, c, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var initSpec = sync.OnceValue(func() *object.Spec {
	return object.FnN("Context($self, /, "+attributeParams+")", func(t *object.Thread, self object.Value, args []object.Value) (object.Value, error) {
		return containers.Done(object.As[context](self).configure(t, args))
	})
})

func init() {
	typ := contextType
	typ.Doc = "Context(" + attributeParams + ")\n--\n\nThe precision, rounding and range of arithmetic, and the signals that it has met or traps."
	typ.New = func(t *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		s, err := stateOf(t)
		if err != nil {
			return object.Nil, err
		}
		c := s.defaults.copyAs(class.AsType())
		c.capitals = true
		return c.Value(), nil
	}
	typ.Init = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return initSpec().Call(t, self, args, kw)
	}
	typ.SetAttr = func(t *object.Thread, self object.Value, name *object.Str, v object.Value) error {
		if v.IsNil() {
			return errUndeletable()
		}
		return t.StandardSetAttr(self, name, v)
	}
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		c := object.As[context](self)
		return object.String(fmt.Sprintf("Context(prec=%d, rounding=%s, Emin=%d, Emax=%d, capitals=%d, clamp=%d, flags=%s, traps=%s)",
			c.Prec, roundingNames[c.Rounding], c.Emin, c.Emax, object.Bool(c.capitals).Sign(), object.Bool(c.Clamp).Sign(),
			showSignals(c.flags), showSignals(c.traps))), nil
	}
	typ.Define(defineContext)
	typ.Define(defineContextOperations)
}

func errUndeletable() error {
	return object.AttributeError.Exception("context attributes cannot be deleted")
}

func defineContext(d *object.Definition) {
	d.Set("__module__", object.Name("decimal").Value())
	for _, a := range attributes() {
		d.GetSet(a.name,
			func(t *object.Thread, self object.Value) (object.Value, error) {
				return a.get(t, object.As[context](self))
			},
			func(t *object.Thread, self, v object.Value) error {
				if v.IsNil() {
					return errUndeletable()
				}
				return a.set(t, object.As[context](self), v)
			})
	}
	method := func(name, doc string, f func(*context) object.Value) {
		d.Methods(object.Fn1(name+"($self, /)", func(_ *object.Thread, c *context) (object.Value, error) { return f(c), nil }).WithDoc(doc))
	}
	for _, name := range [...]string{"copy", "__copy__"} {
		method(name, "Return a copy of the context.", func(c *context) object.Value { return c.copyAs(contextType).Value() })
	}
	method("Etiny", "Return the least exponent of a result.", func(c *context) object.Value { return object.Int(c.Etiny()) })
	method("Etop", "Return the greatest exponent of a result with the full precision.", func(c *context) object.Value { return object.Int(c.Etop()) })
	method("radix", "Return Decimal(10).", func(c *context) object.Value { return c.state.box(decnum.FromInt(10)) })
	method("clear_flags", "Set all flags to False.", func(c *context) object.Value { c.flags = 0; return object.None })
	method("clear_traps", "Set all traps to False.", func(c *context) object.Value { c.traps = 0; return object.None })
	d.Methods(object.Fn1("__reduce__($self, /)", func(t *object.Thread, c *context) (object.Value, error) {
		list := func(set decnum.Conditions) object.Value {
			return object.ListOf(c.state.classesOf(signalsOf(set))).Value()
		}
		return object.TupleOf(c.Value().Type().Value(), object.TupleOf(
			object.Int(c.Prec), t.Intern(roundingNames[c.Rounding]).Value(), object.Int(c.Emin), object.Int(c.Emax),
			object.Bool(c.capitals).ExactInt(), object.Bool(c.Clamp).ExactInt(), list(c.flags), list(c.traps))), nil
	}))
}

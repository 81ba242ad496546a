package decimal

import (
	"strings"
	"sync"

	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ucd"
)

// number is a Decimal.
type number struct {
	object.Header
	decnum.Decimal
}

func asNumber(v object.Value) *number { return object.Cast[number](v, decimalType) }

var newSpec = sync.OnceValue(func() *object.Spec {
	return object.Fn3("Decimal($type, /, value='0', context=None)", newDecimal)
})

func init() {
	typ := decimalType
	typ.Doc = "Decimal(value=\"0\", context=None)\n--\n\nA decimal floating-point number, made exactly from an int, a str, a float, a tuple or a Decimal."
	typ.New = func(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return newSpec().Call(t, class, args, kw)
	}
	typ.Construct = func(t *object.Thread, v object.Value) (object.Value, error) {
		return newDecimal(t, decimalType, v, object.None)
	}
}

func newDecimal(t *object.Thread, class *object.Type, v, given object.Value) (object.Value, error) {
	c, err := contextOr(t, given)
	if err != nil {
		return object.Nil, err
	}
	if class == decimalType {
		if v.Type() == decimalType {
			return v, nil
		}
		x, ok := plainOperand(v)
		if text := v.Str(); text != nil {
			x, ok = decnum.QuickParse(text.String())
		}
		if ok {
			return c.state.box(x), nil
		}
	}
	x, err := c.convert(t, v, true)
	switch {
	case err != nil:
		return object.Nil, err
	case class == decimalType:
		return c.state.box(x), nil
	}
	return boxAs(class, x), nil
}

// convert makes a number of anything that Decimal accepts. It is exact, or else fitted to c.
func (c *context) convert(t *object.Thread, v object.Value, exactly bool) (x decnum.Decimal, err error) {
	var p parts
	switch v.Kind() {
	case object.KindStr, object.KindInt, object.KindBool:
	case object.KindFloat:
		err = c.raise(decnum.FloatOperation)
	case object.KindTuple:
		p, err = readParts(t, v.Tuple().Items())
	case object.KindList:
		p, err = readParts(t, v.List().Snapshot())
	default:
		if asNumber(v) == nil {
			err = errUnconvertible(v)
		}
	}
	if err != nil {
		return x, err
	}
	s, settings := c.state, &c.Settings
	if exactly {
		settings = &decnum.Unlimited
	}
	err = s.run(t, settings, func(calc *decnum.Context) {
		switch v.Kind() {
		case object.KindStr:
			x = calc.Parse(numeral(v.Str(), exactly))
		case object.KindTuple, object.KindList:
			x = calc.Compose(p.kind, p.neg, string(p.digits), p.exp)
		default:
			x = calc.Admit(exactValue(calc, v))
		}
	})
	if err != nil {
		return x, err
	}
	if exactly && s.Raised&(decnum.Rounded|decnum.Clamped) != 0 { // its exponent is out of all range
		x, s.Raised = decnum.NaN(), decnum.InvalidOperation|s.Raised&decnum.Invalid
	} else if exactly {
		s.Raised &= decnum.Invalid
	}
	return x, c.raise(s.Raised)
}

func errUnconvertible(v object.Value) error {
	return object.TypeError.Errorf("conversion from %s to Decimal is not supported", v.TypeName())
}

// numeral returns a number's text in ASCII. The constructor is lenient about spaces and underscores.
func numeral(s *object.Str, lenient bool) string {
	text := s.String()
	if lenient {
		text = strings.ReplaceAll(strings.TrimFunc(text, ucd.IsSpace), "_", "")
	}
	if !s.IsASCII() {
		text = numfmt.ToASCII(text)
	}
	return text
}

// exactValue returns the value of a Decimal, an int or a float.
func exactValue(calc *decnum.Context, v object.Value) decnum.Decimal {
	if n := asNumber(v); n != nil {
		return n.Decimal
	}
	if i, ok := v.Int64(); ok {
		return decnum.FromInt(int(i))
	}
	if f, ok := v.Float64(); ok {
		return calc.FromFloat(f)
	}
	return calc.FromBig(v.Big())
}

// isOperand reports whether arithmetic accepts v.
func isOperand(v object.Value) bool { return v.HasType(decimalType) || v.IsInt() }

func checkOperands(operands ...object.Value) error {
	for _, v := range operands {
		if !isOperand(v) {
			return errUnconvertible(v)
		}
	}
	return nil
}

func checkReal(v object.Value) error {
	if !v.IsInt() && v.Kind() != object.KindFloat {
		return object.TypeError.Exception("argument must be int or float")
	}
	return nil
}

func fromFloat(t *object.Thread, class *object.Type, v object.Value) (object.Value, error) {
	c, err := current(t)
	if err == nil {
		err = checkReal(v)
	}
	if err != nil {
		return object.Nil, err
	}
	result, err := c.compute(t, func(calc *decnum.Context) decnum.Decimal { return exactValue(calc, v) })
	if err != nil || class == decimalType {
		return result, err
	}
	return t.Call(class.Value(), result)
}

// parts is the content of a DecimalTuple.
type parts struct {
	kind   decnum.Kind
	neg    bool
	digits []byte
	exp    int
}

// kindLetters stand for the exponents of the special values.
var kindLetters = [...]string{decnum.Infinite: "F", decnum.SignalingNaN: "N", decnum.QuietNaN: "n"}

func readParts(t *object.Thread, items []object.Value) (p parts, err error) {
	if len(items) != 3 {
		return p, object.ValueError.Exception("argument must be a sequence of length 3")
	}
	sign, err := smallInt(items[0], 1, "sign must be an integer with the value 0 or 1")
	if p.neg = sign == 1; err != nil {
		return p, err
	}
	switch exp := items[2]; {
	case exp.IsInt():
		p.exp, err = t.AsInt(exp)
	case exp.Str() == nil:
		err = object.ValueError.Exception("exponent must be an integer")
	default:
		for p.kind = decnum.QuietNaN; p.kind != decnum.Finite && kindLetters[p.kind] != exp.Str().String(); {
			p.kind--
		}
		if p.kind == decnum.Finite {
			err = object.ValueError.Exception("string argument in the third position must be 'F', 'n' or 'N'")
		}
	}
	if err != nil {
		return p, err
	}
	var digits []object.Value
	if tuple, list := items[1].Tuple(), items[1].List(); tuple != nil {
		digits = tuple.Items()
	} else if list != nil {
		digits = list.Snapshot()
	} else {
		return p, object.ValueError.Exception("coefficient must be a tuple of digits")
	}
	p.digits = make([]byte, len(digits))
	for i, v := range digits {
		digit, err := smallInt(v, 9, "coefficient must be a tuple of digits")
		if err != nil {
			return p, err
		}
		p.digits[i] = '0' + digit
	}
	return p, nil
}

// smallInt reads an int from zero to most.
func smallInt(v object.Value, most int64, complaint string) (byte, error) {
	switch n, ok := v.Int64(); {
	case !ok && v.IsInt():
		return 0, object.OverflowError.Exception("Python int too large to convert to C long")
	case !ok || n < 0 || n > most:
		return 0, object.ValueError.Exception(complaint)
	default:
		return byte(n), nil
	}
}

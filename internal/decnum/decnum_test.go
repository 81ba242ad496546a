package decnum

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"unsafe"
)

// randomDigits returns up to n digits, often with the runs of nines and zeros that make carries travel.
func randomDigits(r *rand.Rand, n int) string {
	var b strings.Builder
	for n = 1 + r.IntN(n); b.Len() < n; {
		run := 1
		if r.IntN(8) == 0 {
			run += r.IntN(n - b.Len())
		}
		b.WriteString(strings.Repeat(string("0123456789099"[r.IntN(13)]), run))
	}
	return b.String()
}

func randomDecimal(r *rand.Rand, c *Context) Decimal {
	digits := randomDigits(r, []int{3, 20, 40, 90}[r.IntN(4)])
	return finite(r.IntN(2) == 0, c.parseNat(digits), r.IntN(30)-20)
}

func show(c *Context, x Decimal) string { return string(c.AppendString(nil, x, Notation{})) }

func bigOf(digits string) *big.Int {
	n, _ := new(big.Int).SetString(digits, 10)
	return n
}

func ratOf(c *Context, x Decimal) *big.Rat {
	r, _ := new(big.Rat).SetString(show(c, x))
	return r
}

func TestDecimalStaysInRegisters(t *testing.T) {
	if size := unsafe.Sizeof(Decimal{}); size > 32 {
		t.Errorf("a Decimal takes %d bytes", size)
	}
}

func TestCoefficientsAgreeWithMathBig(t *testing.T) {
	r, c := rand.New(rand.NewPCG(1, 1)), NewContext(patientHost{})
	for _, size := range []struct{ digits, rounds int }{{22, 2000}, {45, 2000}, {200, 1000}, {3000, 100}, {60_000, 8}} {
		for range size.rounds {
			first, second, n := randomDigits(r, size.digits), randomDigits(r, size.digits), 1+r.IntN(size.digits)
			a, b, x, y := c.parseNat(first), c.parseNat(second), bigOf(first), bigOf(second)
			check := func(what string, got nat, want *big.Int) {
				t.Helper()
				if text := want.String(); string(c.appendNat(nil, got)) != text || got.compare(c.parseNat(text)) != 0 {
					t.Fatalf("%s of %.80s and %.80s (n = %d) is wrong", what, first, second, n)
				}
			}
			unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil)
			check("fromBig", c.fromBig(x), x)
			check("toBig", a, c.toBig(a))
			check("sum", c.plus(a, b), new(big.Int).Add(x, y))
			check("difference", c.minus(c.plus(a, b), b), x)
			check("product", c.times(a, b), new(big.Int).Mul(x, y))
			check("square", c.times(a, a), new(big.Int).Mul(x, x))
			check("scale", c.scale(a, n), new(big.Int).Mul(x, unit))
			upper, lower := c.split(a, n)
			check("first digits", upper, new(big.Int).Quo(x, unit))
			check("last digits", lower, new(big.Int).Rem(x, unit))
			root, _ := c.sqrt(a)
			check("root", root, new(big.Int).Sqrt(x))
			if b.isZero() {
				continue
			}
			q, rest := c.quoRem(a, b)
			check("quotient", q, new(big.Int).Quo(x, y))
			check("remainder", rest, new(big.Int).Rem(x, y))
			q, rest = c.quoRem(c.plus(c.times(a, b), c.minus(b, word(1))), b) // where guesses are too high
			check("near quotient", q, x)
			check("greatest remainder", rest, new(big.Int).Sub(y, big.NewInt(1)))
		}
	}
}

// Floor and Ceiling give the neighbours of the exact result, and HalfEven gives the nearer.
func TestResultsAreCorrectlyRounded(t *testing.T) {
	r, c := rand.New(rand.NewPCG(2, 2)), NewContext(patientHost{})
	operations := []struct {
		rounded func(*Context, Decimal, Decimal) Decimal
		exact   func(z, x, y *big.Rat) *big.Rat
	}{{(*Context).Add, (*big.Rat).Add}, {(*Context).Sub, (*big.Rat).Sub}, {(*Context).Mul, (*big.Rat).Mul}, {(*Context).Div, (*big.Rat).Quo}}
	for i := range 8000 {
		x, y, op := randomDecimal(r, &c), randomDecimal(r, &c), operations[i%len(operations)]
		if y.IsZero() {
			continue
		}
		c.Prec, c.Raised = 1+r.IntN(70), 0
		in := func(mode Rounding) Decimal { c.Rounding = mode; return op.rounded(&c, x, y) }
		low, high, near := in(Floor), in(Ceiling), in(HalfEven)
		want := op.exact(new(big.Rat), ratOf(&c, x), ratOf(&c, y))
		below, above := new(big.Rat).Sub(want, ratOf(&c, low)), new(big.Rat).Sub(ratOf(&c, high), want)
		ok := below.Sign() == 0 && above.Sign() == 0
		if c.Raised&Inexact != 0 {
			ok = below.Sign() > 0 && above.Sign() > 0 && c.Order(c.NextPlus(low), high) == 0
		}
		nearer := low
		if order := below.Cmp(above); order > 0 || order == 0 && low.coef.isOdd() {
			nearer = high
		}
		if !ok || c.Order(near, nearer) != 0 || near.Digits() > c.Prec {
			t.Fatalf("operation %d on %s and %s to %d digits gives %s, between %s and %s",
				i%len(operations), show(&c, x), show(&c, y), c.Prec, show(&c, near), show(&c, low), show(&c, high))
		}
	}
}

func TestQuickFormsAgreeWithGeneralOnes(t *testing.T) {
	r, c := rand.New(rand.NewPCG(3, 3)), NewContext(patientHost{})
	served := map[string]int{}
	for range 20_000 {
		x, y := randomDecimal(r, &c), randomDecimal(r, &c)
		c.Settings = Settings{Prec: 1 + r.IntN(30), Emax: r.IntN(60), Emin: -r.IntN(40), Rounding: Rounding(r.IntN(8)), Clamp: r.IntN(9) == 0}
		check := func(what string, got any, raised Conditions, ok bool, general func() any) {
			if !ok {
				return
			}
			served[what]++
			if c.Raised = 0; got != general() || raised != c.Raised {
				t.Fatalf("%s of %s and %s under %+v gives %v", what, show(&c, x), show(&c, y), c.Settings, got)
			}
		}
		z, ok := c.QuickAdd(x, y)
		check("sum", z, 0, ok, func() any { return c.Add(x, y) })
		z, ok = c.QuickSub(x, y)
		check("difference", z, 0, ok, func() any { return c.Sub(x, y) })
		z, ok = c.QuickMul(x, y)
		check("product", z, 0, ok, func() any { return c.Mul(x, y) })
		z, raised, ok := c.QuickRescale(x, y.exp(), c.Rounding)
		check("rescaling", z, raised, ok, func() any { return c.Quantize(x, y) })
		order, ok := QuickOrder(x, y)
		check("order", order, 0, ok, func() any { return c.Order(x, y) })
		text, ok := x.QuickAppend(nil)
		check("text", string(text), 0, ok, func() any { return show(&c, x) })
		z, ok = QuickParse(show(&c, x))
		check("parsing", z, 0, ok, func() any { return x })
		above, below, ok := x.QuickRatio()
		check("ratio", [2]int64{above, below}, 0, ok, func() any {
			n, d := c.Ratio(x)
			return [2]int64{n.Int64(), d.Int64()}
		})
	}
	if len(served) != 8 {
		t.Errorf("not all the quick forms were reached: %v", served)
	}
}

func TestConversionsAreExact(t *testing.T) {
	r, c := rand.New(rand.NewPCG(4, 4)), NewContext(patientHost{})
	for range 3000 {
		x := randomDecimal(r, &c)
		text, want := show(&c, x), ratOf(&c, x)
		if above, below := c.Ratio(x); above.Cmp(want.Num()) != 0 || below.Cmp(want.Denom()) != 0 {
			t.Fatalf("the ratio of %s is %v/%v", text, above, below)
		}
		if back := c.Parse(text); c.totalOrder(back, x) != 0 {
			t.Fatalf("%s is read as %s", text, show(&c, back))
		}
		f, _ := strconv.ParseFloat(text, 64)
		if c.Float(x) != f || ratOf(&c, c.FromFloat(f)).Cmp(new(big.Rat).SetFloat64(f)) != 0 {
			t.Fatalf("%s and %g do not convert to each other", text, f)
		}
	}
}

func TestExpUndoesLn(t *testing.T) {
	r, c := rand.New(rand.NewPCG(5, 5)), NewContext(patientHost{})
	for range 200 {
		x := randomDecimal(r, &c).WithSign(false)
		c.Prec = x.Digits() + 10 + r.IntN(700)
		back := c.Exp(c.Ln(x))
		if c.Prec -= 5; c.Order(c.Plus(back), x) != 0 {
			t.Fatalf("exp(ln(%s)) is %s", show(&c, x), show(&c, back))
		}
	}
}

// strictHost stops an operation after so many polls.
type strictHost struct{ polls int }

var errStopped, errTooLong = errors.New("stopped"), errors.New("too long")

func (h *strictHost) Poll() error {
	if h.polls--; h.polls < 0 {
		return errStopped
	}
	return nil
}

func (h *strictHost) Reserve(digits int) error {
	if digits > MaxDigits {
		return errTooLong
	}
	return nil
}

func TestTheHostStopsLongOperations(t *testing.T) {
	two, three := FromInt(2), FromInt(3)
	for name, operation := range map[string]func(*Context){
		"sqrt":  func(c *Context) { c.Sqrt(two) },
		"exp":   func(c *Context) { c.Exp(two) },
		"ln":    func(c *Context) { c.Ln(two) },
		"power": func(c *Context) { c.Pow(three, FromInt(-1<<40)) },
		"root":  func(c *Context) { c.Pow(three, c.Parse("0.5")) },
	} {
		for prec, want := range map[int]error{1_000_000: errStopped, MaxPrec: errTooLong} {
			c := NewContext(&strictHost{polls: 20})
			c.Prec = prec
			err := func() (err error) {
				defer Recover(&err)
				operation(&c)
				return nil
			}()
			if err != want {
				t.Errorf("%s to %d digits ends with %v", name, prec, err)
			}
		}
	}
}

func TestEverydayArithmeticDoesNotAllocate(t *testing.T) {
	c := NewContext(patientHost{})
	c.Prec = 28
	price, rate, cent := c.Parse("1234.56"), c.Parse("1.0825"), c.Parse("0.01")
	var total Decimal
	allocations := testing.AllocsPerRun(10, func() {
		net := c.Div(price, rate)
		total = c.Quantize(c.Add(c.Mul(net, net), price), cent)
	})
	if allocations != 0 || show(&c, total) != "1301908.96" {
		t.Errorf("%s takes %v allocations", show(&c, total), allocations)
	}
}

package numfmt

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/krait/krait/internal/testenv"
)

// transcript pairs Python expressions with what this package makes of them.
type transcript struct{ questions, answers []string }

func (s *transcript) add(answer []byte, err *Error, question string, args ...any) {
	if err != nil {
		answer = []byte("! " + err.Message)
	}
	s.questions = append(s.questions, fmt.Sprintf(question, args...))
	s.answers = append(s.answers, string(answer))
}

func (s *transcript) check(t *testing.T) {
	cmd := exec.Command(testenv.CPython(t), "-X", "utf8", "-c", `import sys
Inf, NaN = float("inf"), float("nan")
def attempt(f, *args):
    try: return f(*args)
    except (ValueError, OverflowError): return "malformed"
for line in sys.stdin:
    try: print(eval(line))
    except (ValueError, OverflowError) as e: print("!", e)`)
	cmd.Stdin = strings.NewReader(strings.Join(s.questions, "\n"))
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	wrong := 0
	for i, want := range strings.Split(string(out), "\n")[:len(s.answers)] {
		if s.answers[i] != want && wrong < 20 {
			wrong++
			t.Errorf("%s = %q, want %q", s.questions[i], s.answers[i], want)
		}
	}
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func format(value any, text string) ([]byte, *Error) {
	switch v := value.(type) {
	case *big.Int:
		spec, err := ParseSpec(text, 'd', "int")
		if err != nil {
			return nil, err
		}
		return AppendBig(nil, v, &spec, 0)
	case float64:
		spec, err := ParseSpec(text, 0, "float")
		if err != nil {
			return nil, err
		}
		return AppendFloat(nil, v, &spec)
	}
	spec, err := ParseSpec(text, 0, "complex")
	if err != nil {
		return nil, err
	}
	return AppendComplex(nil, value.(complex128), &spec)
}

func TestFormatAgainstCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	float := func() float64 {
		return pick(rng, 1.0, -1) * pick(rng, 0, 1, 2.5, 1e16, 1e15, 99999.95, 1e-5, math.Inf(1), math.NaN(),
			float64(rng.IntN(1e6))/1000, rng.Float64(), math.Ldexp(rng.Float64(), rng.IntN(200)-100))
	}
	var s transcript
	for range 4000 {
		spec := pick(rng, "", "", "", "<", "^", "=", "é>", "0=", "*=", "0<") + pick(rng, "", "", "+", " ", "-") +
			pick(rng, "", "", "", "z") + pick(rng, "", "", "#") + pick(rng, "", "", "0") + pick(rng, "", "8", "13", "٢٤") +
			pick(rng, "", "", "", "", ",", "_", ",", "_", ",_") + pick(rng, "", "", "", "", ".0", ".1", ".2", ".17", ".25", ".") +
			pick(rng, "", "", "", "d", "x", "X", "b", "o", "c", "n", "e", "E", "f", "f", "F", "g", "G", "%", "é", "dd")
		i := big.NewInt(int64(rng.Uint64()) >> rng.IntN(44))
		i.Lsh(i, pick[uint](rng, 0, 0, 70))
		x, y := float(), float()
		if !strings.HasSuffix(spec, "c") {
			out, err := format(i, spec)
			s.add(out, err, "format(%d, %q)", i, spec)
		}
		out, err := format(x, spec)
		s.add(out, err, "format(%.17e, %q)", x, spec)
		out, err = format(complex(x, y), spec)
		s.add(out, err, "format(complex(%.17e, %.17e), %q)", x, y, spec)
		s.add(AppendHexFloat(nil, x), nil, "(%.17e).hex()", x)
	}
	s.check(t)
}

func TestParseAgainstCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	orMalformed := func(text []byte, ok bool) []byte {
		if !ok {
			return []byte("malformed")
		}
		return text
	}
	var s transcript
	for range 4000 {
		text := ""
		for range 1 + rng.IntN(5) {
			text += pick(rng, "0", "0", "1", "17", "٣", "9223372036854775808", strings.Repeat("10", pick(rng, 9, 9, 1100)),
				"_", ".", "e", "p", "-", "+", " ", "j", "0x", "0b", "f", pick(rng, "inf", "NaN", "(", ")", "\u2003"))
		}
		ascii, base := ToASCII(text), pick(rng, 0, 10, 16, 2, 32, 7)
		n, ok, err := ParseInt(ascii, base, 4300)
		if n.Big == nil {
			n.Big = big.NewInt(n.Small)
		}
		s.add(orMalformed(n.Big.Append(nil, 16), ok && err == nil), nil, "attempt(lambda: '%%x' %% int(%q, %d))", text, base)
		x, ok := ParseFloat(ascii)
		s.add(orMalformed(AppendFloatRepr(nil, x), ok), nil, "attempt(float, %q)", text)
		z, ok := ParseComplex(ascii)
		s.add(orMalformed(AppendComplexRepr(nil, z), ok), nil, "attempt(complex, %q)", text)
		x, err = ParseHexFloat(text)
		s.add(orMalformed(AppendFloatRepr(nil, x), err == nil), nil, "attempt(float.fromhex, %q)", text)
	}
	s.check(t)
}

func TestCommonFormatsDoNotAllocate(t *testing.T) {
	buf := make([]byte, 0, 100)
	allocs := testing.AllocsPerRun(10, func() {
		spec, _ := ParseSpec(">12,.2f", 0, "float")
		out, _ := AppendFloat(buf, 1234.567, &spec)
		spec, _ = ParseSpec("08x", 'd', "int")
		out, _ = AppendInt(out, 48879, &spec)
		buf = AppendFloatRepr(out, 0.1)[:0]
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func FuzzSpec(f *testing.F) {
	for _, spec := range []string{"", "é^+z#12,.3f", "012_x", "c", ".0%", "\xed\xa0\x80<5"} {
		f.Add(spec, int64(-1234567), 0.125)
	}
	f.Fuzz(func(t *testing.T, text string, i int64, x float64) {
		spec, err := ParseSpec(text, 0, "object")
		if err != nil || spec.Width > 1e4 || spec.Precision > 1e4 {
			return
		}
		for _, value := range []any{big.NewInt(i), x, complex(x, float64(i))} {
			if out, err := format(value, text); err == nil && utf8.RuneCount(out) < spec.Width {
				t.Errorf("format(%v, %q) = %q, which is too narrow", value, text, out)
			}
		}
	})
}

package libm

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func unary(f func(float64) float64) func(x, y float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

// functions lists how far each may be from the C library's, in units in the last
// place. Where that is 1, the C library's is nearly correctly rounded too, and
// the two must nearly always agree.
var functions = []struct {
	call  string
	f     func(x, y float64) float64
	slack int64
}{
	{"exp(x)", unary(Exp), 1}, {"exp2(x)", unary(Exp2), 1}, {"log(x)", unary(Log), 1}, {"log2(x)", unary(Log2), 1},
	{"pow(x, y)", Pow, 1}, {"hypot(x, y)", Hypot, 1}, {"atan2(x, y)", Atan2, 1},
	{"sin(x)", unary(Sin), 1}, {"cos(x)", unary(Cos), 1}, {"tan(x)", unary(Tan), 1},
	{"asin(x)", unary(Asin), 1}, {"acos(x)", unary(Acos), 1}, {"atan(x)", unary(Atan), 1},
	{"log10(x)", unary(Log10), 2}, {"expm1(x)", unary(Expm1), 2}, {"log1p(x)", unary(Log1p), 2},
	{"sinh(x)", unary(Sinh), 2}, {"cosh(x)", unary(Cosh), 2}, {"tanh(x)", unary(Tanh), 4},
	{"asinh(x)", unary(Asinh), 2}, {"acosh(x)", unary(Acosh), 2}, {"atanh(x)", unary(Atanh), 2},
	{"cbrt(x)", unary(Cbrt), 4}, {"gamma(x)", unary(Gamma), 16},
}

func samples() (points [][2]float64) {
	special := []float64{0, 1, 2, 3, 0.5, 10, 23, 27, 709.5, 710.4, 745, 1074, math.Pi, math.Pi / 2,
		5e-324, 1e-308, math.MaxFloat64, math.Inf(1), math.NaN()}
	for _, x := range special {
		for _, y := range special {
			points = append(points, [2]float64{x, y}, [2]float64{-x, y}, [2]float64{x, -y}, [2]float64{-x, -y})
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	draw := func() float64 {
		x := float64(rng.Float64()) - 0.5
		switch rng.IntN(8) {
		case 0:
			return math.Float64frombits(rng.Uint64())
		case 1:
			return math.Ldexp(x, rng.IntN(120)-60)
		case 2:
			return 1 + math.Ldexp(x, -rng.IntN(50))
		}
		return math.Ldexp(x, rng.IntN(12))
	}
	for n := -323.0; n <= 308; n++ {
		points = append(points, [2]float64{10, n})
	}
	for range 3000 {
		points = append(points, [2]float64{draw(), draw()})
	}
	return points
}

func TestAgainstCPython(t *testing.T) {
	points := samples()
	script := "import sys, struct\nfrom math import *\npoints = list(struct.iter_unpack('<dd', sys.stdin.buffer.read()))\n"
	for _, fn := range functions {
		script += fmt.Sprintf("for x, y in points:\n try: print(%s)\n except (ValueError, OverflowError): print('error')\n", fn.call)
	}
	cmd := exec.Command(testenv.CPython(t), "-c", script)
	input, _ := binary.Append(nil, binary.LittleEndian, points)
	cmd.Stdin = bytes.NewReader(input)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers := strings.Fields(string(out))
	for i, fn := range functions {
		differing, wrong := 0, 0
		for j, p := range points {
			got := fn.f(p[0], p[1])
			want, err := strconv.ParseFloat(answers[i*len(points)+j], 64)
			distance := int64(math.Float64bits(got) - math.Float64bits(want))
			if distance == 0 || math.IsNaN(got) && math.IsNaN(want) || err != nil && !isFinite(got) {
				continue
			}
			if differing++; (distance > fn.slack || distance < -fn.slack) && wrong < 3 {
				wrong++
				t.Errorf("%s at %v = %v, want %v", fn.call, p, got, want)
			}
		}
		t.Logf("%s: %d of %d differ", fn.call, differing, len(points))
		if fn.slack == 1 && differing*200 > len(points) {
			t.Errorf("%s differs too often", fn.call)
		}
	}
}

func TestSameOnEveryArchitecture(t *testing.T) {
	var results []byte
	for _, p := range samples() {
		for _, fn := range functions {
			results = strconv.AppendFloat(results, fn.f(p[0], p[1]), 'x', -1, 64)
		}
	}
	if got, want := crc32.ChecksumIEEE(results), uint32(0xc15d234e); got != want {
		t.Errorf("the checksum of all results is %#x, want %#x", got, want)
	}
}

package arith

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func edgyInt(rng *rand.Rand) int64 {
	if rng.IntN(3) == 0 {
		return (int64(1)<<rng.IntN(64) + rng.Int64N(3) - 1) * (1 - 2*rng.Int64N(2))
	}
	return int64(rng.Uint64()) >> rng.IntN(64)
}

func TestOverflowIsReportedExactly(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 50000 {
		a, b := edgyInt(rng), edgyInt(rng)
		x, y, n := big.NewInt(a), big.NewInt(b), rng.Int64N(70)
		check := func(name string, op func(a, b int64) (int64, bool), b int64, want *big.Int) {
			if got, ok := op(a, b); ok != want.IsInt64() || ok && got != want.Int64() {
				t.Fatalf("%s(%d, %d) = %d, %v; want %v", name, a, b, got, ok, want)
			}
		}
		check("Add", Add, b, new(big.Int).Add(x, y))
		check("Sub", Sub, b, new(big.Int).Sub(x, y))
		check("Mul", Mul, b, new(big.Int).Mul(x, y))
		check("Lsh", Lsh, n, new(big.Int).Lsh(x, uint(n)))
		check("Pow", Pow, n, new(big.Int).Exp(x, big.NewInt(n), nil))
	}
}

func TestAgainstCPython(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	edgyFloat := func() float64 {
		switch rng.IntN(4) {
		case 0:
			return math.Float64frombits(rng.Uint64() &^ (1 << 52) >> rng.IntN(16))
		case 1:
			return float64(edgyInt(rng)) / 8
		}
		return float64(rng.IntN(2e6)-1e6) / 1000
	}
	edgyBig := func() *big.Int {
		z := big.NewInt(edgyInt(rng))
		return z.Add(z.Lsh(z, uint(rng.IntN(1100)>>rng.IntN(3))), big.NewInt(rng.Int64N(3)-1))
	}
	var claims strings.Builder
	claim := func(format string, args ...any) { fmt.Fprintf(&claims, format+"\n", args...) }
	for range 1500 {
		a, b, f, g, x, y := edgyInt(rng), edgyInt(rng)|2, edgyFloat(), edgyFloat(), edgyBig(), edgyBig()
		claim("divmod(%d, %d) == (%d, %d)", a, b, FloorDiv(a, b), Mod(a, b))
		claim("%d / %d == %.17e", a, b, TrueDiv(a, b))
		claim("(hash(%d), hash(%d), hash(%.17e)) == (%d, %d, %d)", a, x, f, HashInt(a), HashBig(x), HashFloat(f))
		claim("cmp(%d, %.17e) == %d", a, float64(a), CompareIntFloat(a, float64(a)))
		if g != 0 {
			claim("divmod(%.17e, %.17e) == (%.17e, %.17e)", f, g, FloatFloorDiv(f, g), FloatMod(f, g))
		}
		digits := rng.IntN(30) - 8
		if r, ok := Round(f, digits); ok {
			claim("round(%.17e, %d) == %.17e", f, digits, r)
		}
		if r, ok := BigToFloat(x); ok {
			claim("float(%d) == %.17e and cmp(%[1]d, %.17[2]e) == %d", x, r, CompareBigFloat(x, r))
		}
		if y.Sign() != 0 {
			if r, ok := BigTrueDiv(x, y); ok {
				claim("%d / %d == %.17e", x, y, r)
			}
		}
	}
	cmd := exec.Command(testenv.CPython(t), "-c", `import sys
Inf, cmp = 1e999, lambda a, b: (a > b) - (a < b)
print(*[claim for claim in sys.stdin if not eval(claim)][:10], end="")`)
	cmd.Stdin = strings.NewReader(claims.String())
	if out, err := cmd.CombinedOutput(); err != nil || len(out) > 0 {
		t.Errorf("CPython denies (%v):\n%s", err, out)
	}
}

package arith

import (
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestPiecewiseAgreesWithTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	number := func(size int) *big.Int {
		digits := make([]big.Word, size)
		style := random.IntN(4) // runs of ones and zeros provoke carries and wrong estimates
		for i := range digits {
			digits[i] = [...]big.Word{big.Word(random.Uint64()), big.Word(random.Uint64()), ^big.Word(0), 0}[style]
		}
		digits[size-1] = digits[size-1]>>random.IntN(64) | 1
		return withSign(new(big.Int).SetBits(digits), random.IntN(2)-1)
	}
	p := Piecewise{Poll: func() error { return nil }}
	for round := range 24 {
		x, y := number(2000+random.IntN(7000)), number(600+random.IntN(6000))
		product := new(big.Int).Mul(x, y)
		if p.Mul(x, y).Cmp(product) != 0 || p.Mul(x, x).Cmp(new(big.Int).Mul(x, x)) != 0 {
			t.Fatalf("round %d: a wrong product", round)
		}
		product.Add(product, number(1+random.IntN(2)*500))
		wantQ, wantR := new(big.Int).QuoRem(product, y, new(big.Int))
		if q, r := p.QuoRem(product, y); q.Cmp(wantQ) != 0 || r.Cmp(wantR) != 0 {
			t.Fatalf("round %d: a wrong division", round)
		}
		base, power, m := magnitude(number(2)), big.NewInt(random.Int64N(3000)), magnitude(number(3))
		if p.Exp(base, power, nil).Cmp(new(big.Int).Exp(base, power, nil)) != 0 || p.Exp(base, power, m).Cmp(new(big.Int).Exp(base, power, m)) != 0 {
			t.Fatalf("round %d: a wrong power", round)
		}
	}
}

func TestPiecewiseGivesUp(t *testing.T) {
	polls, stop := 0, errors.New("stop")
	p := Piecewise{Poll: func() error {
		if polls++; polls == 100 {
			return stop
		}
		return nil
	}}
	if p.Exp(big.NewInt(3), big.NewInt(1<<40), nil); p.Err != stop || polls != 100 {
		t.Errorf("got %v after %d polls", p.Err, polls)
	}
}

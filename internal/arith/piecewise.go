package arith

import (
	"math/big"
	"math/bits"
)

// Piecewise does the operations of math/big that take more than linear time, in pieces of about a
// millisecond, and can give up between them. After that its results mean nothing.
type Piecewise struct {
	Poll func() error
	Err  error // the first from Poll
}

// pieceWork is the largest product of two sizes in words that makes one piece.
const pieceWork = 1 << 22

// Lengthy reports whether multiplying numbers of so many words takes more than one piece.
func Lengthy(x, y int) bool { return min(x, y) > 2 && x*y > pieceWork }

func (p *Piecewise) stopped() bool {
	if p.Err == nil {
		p.Err = p.Poll()
	}
	return p.Err != nil
}

func words(x *big.Int) int { return len(x.Bits()) }

// cutWords returns views of the first n words of x's magnitude, and of the rest.
func cutWords(x *big.Int, n int) (low, high *big.Int) {
	digits := x.Bits()
	n = min(n, len(digits))
	return new(big.Int).SetBits(digits[:n:n]), new(big.Int).SetBits(digits[n:])
}

func magnitude(x *big.Int) *big.Int { return new(big.Int).SetBits(x.Bits()) }

// joinWords returns high, moved up n words, plus low. It uses up high.
func joinWords(high, low *big.Int, n int) *big.Int {
	return high.Add(high.Lsh(high, uint(n*bits.UintSize)), low)
}

func withSign(x *big.Int, sign int) *big.Int {
	if sign < 0 {
		x.Neg(x)
	}
	return x
}

// Mul returns x*y, by Karatsuba's method as math/big does.
func (p *Piecewise) Mul(x, y *big.Int) *big.Int {
	switch {
	case p.stopped():
		return new(big.Int)
	case !Lengthy(words(x), words(y)):
		return new(big.Int).Mul(x, y)
	case words(x) < words(y):
		x, y = y, x
	}
	half := (words(x) + 1) / 2
	x0, x1 := cutWords(x, half)
	y0, y1 := cutWords(y, half)
	if x == y {
		y0, y1 = x0, x1 // squaring is quicker
	}
	low, sign := p.Mul(x0, y0), x.Sign()*y.Sign()
	if p.Err != nil { // even the additions would take long
		return low
	} else if y1.Sign() == 0 {
		return withSign(joinWords(p.Mul(x1, y0), low, half), sign)
	}
	xs := new(big.Int).Add(x0, x1)
	ys := xs
	if x != y {
		ys = new(big.Int).Add(y0, y1)
	}
	high, middle := p.Mul(x1, y1), p.Mul(xs, ys)
	if p.Err != nil {
		return low
	}
	middle.Sub(middle.Sub(middle, high), low)
	return withSign(joinWords(joinWords(high, middle, half), low, half), sign)
}

// QuoRem is big.Int's.
func (p *Piecewise) QuoRem(x, y *big.Int) (q, r *big.Int) {
	q, r = p.divide(magnitude(x), magnitude(y))
	return withSign(q, x.Sign()*y.Sign()), withSign(r, x.Sign())
}

func (p *Piecewise) divide(x, y *big.Int) (q, r *big.Int) {
	quotient := words(x) - words(y) // its size, give or take one
	switch excess := words(y) - quotient - 2; {
	case p.stopped():
		return new(big.Int), new(big.Int)
	case !Lengthy(quotient, words(y)):
		return new(big.Int).QuoRem(x, y, new(big.Int))
	case excess > 0: // without the divisor's last words, the quotient is at most one too large
		_, xTop := cutWords(x, excess)
		_, yTop := cutWords(y, excess)
		q, _ = p.divide(xTop, yTop)
		if r = p.Mul(q, y); p.Err == nil && r.Sub(x, r).Sign() < 0 {
			q.Sub(q, big.NewInt(1))
			r.Add(r, y)
		}
		return q, r
	}
	half := quotient / 2
	low, high := cutWords(x, half)
	upper, r := p.divide(high, y)
	if p.Err == nil {
		q, r = p.divide(joinWords(r, low, half), y)
	}
	if p.Err != nil {
		return upper, r
	}
	return joinWords(upper, q, half), r
}

// Exp is big.Int's, for a y that is not negative and, if there is an m, an x from 0 up to that.
func (p *Piecewise) Exp(x, y, m *big.Int) *big.Int {
	times := func(a, b *big.Int) *big.Int {
		z := p.Mul(a, b)
		if m != nil {
			_, z = p.divide(z, m)
		}
		return z
	}
	z := big.NewInt(1)
	z = times(z, z)
	for i := y.BitLen() - 1; i >= 0 && p.Err == nil; i-- {
		if z = times(z, z); y.Bit(i) == 1 {
			z = times(z, x)
		}
	}
	return z
}

package number

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
)

// word is an int whose magnitude fits 64 bits.
type word struct {
	magnitude uint64
	negative  bool
}

// asWord returns the value of a tagged int or a bool.
func asWord(v object.Value) (word, bool) {
	if i, ok := v.Small(); ok {
		return word{arith.Abs(i), i < 0}, true
	}
	u, ok := v.Wide()
	return word{u, false}, ok || v.IsBool()
}

// natural returns the value of an exact int from 0 up to 2**64.
func natural(v object.Value) (uint64, bool) {
	if i, ok := v.Small(); ok {
		return uint64(i), i >= 0
	}
	return v.Wide()
}

// fromWords returns the int with a magnitude of two words.
func fromWords(hi, lo uint64, negative bool) object.Value {
	switch {
	case hi == 0 && !negative:
		return object.Uint(lo)
	case hi == 0 && lo <= 1<<63:
		return object.Int(-int64(lo))
	}
	b := new(bigWith[[3]big.Word])
	b.words[0], b.words[1] = big.Word(lo), big.Word(hi)
	if b.V.SetBits(b.words[:2]); negative {
		b.V.Neg(&b.V)
	}
	return b.Finish()
}

// bigWith is an int and room for its digits in one allocation.
type bigWith[Words any] struct {
	object.BigInt
	words Words
}

// newBig returns a zero for a result of up to so many words to be computed into.
func newBig(words int) *object.BigInt {
	var z *object.BigInt
	var room []big.Word
	switch { // each fills one of Go's size classes
	case words <= 3:
		b := new(bigWith[[3]big.Word])
		z, room = &b.BigInt, b.words[:0]
	case words <= 7:
		b := new(bigWith[[7]big.Word])
		z, room = &b.BigInt, b.words[:0]
	case words <= 15:
		b := new(bigWith[[15]big.Word])
		z, room = &b.BigInt, b.words[:0]
	case words <= 27:
		b := new(bigWith[[27]big.Word])
		z, room = &b.BigInt, b.words[:0]
	default:
		z, room = new(object.BigInt), slices.Grow([]big.Word(nil), words)
	}
	z.V.SetBits(room)
	return z
}

// resultBig is newBig that takes the memory of a recycled int if that is about the right size.
func resultBig(t *object.Thread, words int) *object.BigInt {
	for i, z := range t.SpareBigs {
		if z == nil {
			continue
		}
		if room := z.V.Bits(); words <= cap(room) && cap(room) <= words+words/4+4 {
			z.V.SetBits(room[:0])
			t.SpareBigs[i] = nil
			return z
		}
	}
	return newBig(words)
}

// AlwaysAllocates reports whether an operator on two ints never returns a big int that exists already.
func AlwaysAllocates(op object.BinaryOp) bool {
	return op == object.Add || op == object.Sub || op == object.Mul || op == object.FloorDiv
}

// Recycle takes an exact int that nothing refers to any more.
func Recycle(t *object.Thread, v object.Value) {
	const mostWords = 1 << 16 // which a thread may hold on to
	if z := v.BigInt(); z != nil && cap(z.V.Bits()) <= mostWords {
		if t.SpareBigs[0] != nil {
			t.SpareBigs[1] = t.SpareBigs[0]
		}
		t.SpareBigs[0] = z
	}
}

// view returns the value of any int, using scratch if it has no big.Int of its own.
func view(v object.Value, scratch *big.Int) *big.Int {
	if b := v.BigInt(); b != nil {
		return &b.V
	}
	if u, ok := v.Wide(); ok {
		return scratch.SetUint64(u)
	}
	return scratch.SetInt64(int64(v.Payload()))
}

func views(t *object.Thread, a, b object.Value) (x, y *big.Int) {
	return view(a, &t.Bigs[0]), view(b, &t.Bigs[1])
}

func size(x *big.Int) int { return len(x.Bits()) }

// lowWord returns the last 64 bits of x in two's complement.
func lowWord(x *big.Int) uint64 {
	if size(x) == 0 {
		return 0
	}
	return uint64(x.Bits()[0]) * uint64(x.Sign())
}

// wordAt returns the 64 bits of a magnitude that start at a bit.
func wordAt(words []big.Word, bit int) uint64 {
	var w big.Word
	if i := bit / 64; i+1 < len(words) {
		w = words[i]>>(bit%64) | words[i+1]<<(64-bit%64)
	} else if i < len(words) {
		w = words[i] >> (bit % 64)
	}
	return uint64(w)
}

// shortQuotient finds x/y for positive numbers of about the same size from their leading
// bits alone. It is not ok where those leave the answer in doubt.
func shortQuotient(x, y *big.Int) (uint64, bool) {
	shift := y.BitLen() - 64
	if shift < 0 || x.BitLen()-shift >= 128 {
		return 0, false
	}
	q, r := bits.Div64(wordAt(x.Bits(), shift+64), wordAt(x.Bits(), shift), wordAt(y.Bits(), shift))
	return q, r >= q
}

// remainder returns |x| mod m.
func remainder(x *big.Int, m uint64) (r uint64) {
	if m&(m-1) == 0 && size(x) > 0 {
		return uint64(x.Bits()[0]) & (m - 1)
	}
	for i := size(x) - 1; i >= 0; i-- {
		_, r = bits.Div64(r, uint64(x.Bits()[i]), m)
	}
	return r
}

// piecewise returns what does work like a multiplication of so many words, or nil if math/big can.
// The host of an embedded engine must be able to stop it.
func piecewise(t *object.Thread, x, y int) *arith.Piecewise {
	if !arith.Lengthy(x, y) || t.Engine.Halt == nil {
		return nil
	}
	return &arith.Piecewise{Poll: t.Halted}
}

// floorDivMod sets q and r to divmod(x, y).
func floorDivMod(t *object.Thread, q, r, x, y *big.Int) error {
	if p := piecewise(t, size(x)-size(y), size(y)); p == nil {
		q.QuoRem(x, y, r)
	} else if quotient, rest := p.QuoRem(x, y); p.Err == nil {
		q.Set(quotient)
		r.Set(rest)
	} else {
		return p.Err
	}
	if r.Sign()*y.Sign() < 0 {
		q.Sub(q, one)
		r.Add(r, y)
	}
	return nil
}

// exp is big.Int's Exp. Its work is like that of a multiplication of xWords by yWords.
func exp(t *object.Thread, x, y, m *big.Int, xWords, yWords int) (*big.Int, error) {
	if p := piecewise(t, xWords, yWords); p != nil {
		z := p.Exp(x, y, m)
		return z, p.Err
	}
	return new(big.Int).Exp(x, y, m), nil
}

var one = big.NewInt(1)

// CheckBits refuses to compute an int of count times so many bits if it could not be held.
func CheckBits(t *object.Thread, count, bits int) error {
	// Multiplication needs several times the room of its result.
	if err := object.CheckSize(count, bits); err != nil {
		return err
	}
	return t.CheckSize(count*bits/8, 1)
}

package wtf8

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEveryCodePointRoundTrips(t *testing.T) {
	var buf []byte
	for r := rune(0); r <= MaxRune; r++ {
		buf = Append(buf[:0], r)
		first, size := Decode(string(buf))
		last, lastSize := DecodeLast(string(buf))
		if first != r || last != r || size != len(buf) || lastSize != size || Size(r) != size {
			t.Fatalf("U+%04X encodes as % x, decodes as %#x and %#x", r, buf, first, last)
		}
	}
}

func TestScansAgreeWithCodePoints(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	alphabet := []rune{'a', 'b', 0, 0x7F, 0xE9, 0xD7FF, 0xD800, 0xDC00, 0x20AC, 0x1F600}
	for range 2000 {
		rs := make([]rune, rng.IntN(30))
		letters := alphabet[:1+rng.IntN(len(alphabet))]
		for i := range rs {
			rs[i] = letters[rng.IntN(len(letters))]
		}
		s, n := FromRunes(rs), rng.IntN(len(rs)+1)
		if !slices.Equal(Runes(s), rs) || Count(s) != len(rs) || IsASCII(s) != (len(s) == len(rs)) ||
			Offset(s, n) != len(FromRunes(rs[:n])) || IndexSurrogate(s) >= 0 != slices.ContainsFunc(rs, IsSurrogate) {
			t.Fatalf("wrong answer for %x", rs)
		}
	}
}

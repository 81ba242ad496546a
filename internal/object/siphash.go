package object

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"github.com/krait/krait/internal/wtf8"
)

// Text is hashed as CPython hashes it, with SipHash-1-3, so that a program run with PYTHONHASHSEED
// sees its sets in the same order. The key is process-wide, because the names in built-in types
// are hashed once for all engines.
var hashKey, hashKeyIsFixed = func() (key [2]uint64, fixed bool) {
	seed, err := strconv.ParseUint(os.Getenv("PYTHONHASHSEED"), 10, 32)
	if err != nil {
		return [2]uint64{rand.Uint64(), rand.Uint64()}, false
	}
	for i, x := 0, uint32(seed); i < 16 && seed != 0; i++ {
		x = x*214013 + 2531011
		key[i/8] |= uint64(byte(x>>16)) << (i % 8 * 8)
	}
	return key, true
}()

func sipRound(a, b, c, d uint64) (uint64, uint64, uint64, uint64) {
	a, c = a+b, c+d
	b, d = bits.RotateLeft64(b, 13)^a, bits.RotateLeft64(d, 16)^c
	a, c = bits.RotateLeft64(a, 32)+d, c+b
	return a, bits.RotateLeft64(b, 17) ^ c, bits.RotateLeft64(c, 32), bits.RotateLeft64(d, 21) ^ a
}

// HashString returns the hash of a bytes object's content, or an ASCII str's. It is zero only for "".
func HashString(s string) int64 {
	data, n := ReadOnly(s), uint(len(s))
	last := uint64(n) << 56 // with the bytes after the last whole word
	switch {
	case n == 0:
		return 0
	case n < 4:
		last |= uint64(data[0]) | uint64(data[n/2])<<(n/2*8) | uint64(data[n-1])<<((n-1)*8)
	case n < 8:
		last |= uint64(binary.LittleEndian.Uint32(data)) | uint64(binary.LittleEndian.Uint32(data[n-4:]))<<((n-4)*8)
	default:
		last |= binary.LittleEndian.Uint64(data[n-8:]) >> (64 - n%8*8)
	}
	a, b := hashKey[0]^0x736f6d6570736575, hashKey[1]^0x646f72616e646f6d
	c, d := hashKey[0]^0x6c7967656e657261, hashKey[1]^0x7465646279746573
	for ; len(data) >= 8; data = data[8:] {
		word := binary.LittleEndian.Uint64(data)
		a, b, c, d = sipRound(a, b, c, d^word)
		a ^= word
	}
	a, b, c, d = sipRound(a, b, c, d^last)
	a, b, c, d = sipRound(sipRound(sipRound(a^last, b, c^0xff, d)))
	if h := int64(a ^ b ^ c ^ d); h != 0 && h != -1 {
		return h
	}
	return -2
}

// hashText returns the hash of a str. CPython hashes code points of equal width, which only a
// fixed key lets a program tell from hashing the WTF-8.
func hashText(s string) int64 {
	if !hashKeyIsFixed || wtf8.IsASCII(s) {
		return HashString(s)
	}
	runes, width := wtf8.Runes(s), 1
	if widest := slices.Max(runes); widest > 0xffff {
		width = 4
	} else if widest > 0xff {
		width = 2
	}
	units := make([]byte, 0, width*len(runes)+4)
	for _, r := range runes {
		units = binary.LittleEndian.AppendUint32(units, uint32(r))[:len(units)+width]
	}
	return HashString(View(units))
}

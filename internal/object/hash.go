package object

import (
	"math/bits"
	"math/rand/v2"
	"os"
	"strconv"
	"unsafe"

	"github.com/krait/krait/internal/arith"
)

// hashSeed is process-wide, because the names in built-in types are hashed once for all engines.
var hashSeed = func() uint64 {
	if seed, err := strconv.ParseUint(os.Getenv("PYTHONHASHSEED"), 10, 32); err == nil {
		return mix(seed+hashA, hashB)
	}
	return rand.Uint64()
}()

// Odd constants with well-mixed bits: the fractions of the golden ratio and of the square root of 3.
const (
	hashA = 0x9e3779b97f4a7c15
	hashB = 0xbb67ae8584caa73b
)

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}

// HashString returns the hash of a str's or a bytes object's content. It is zero only for "".
func HashString(s string) int64 {
	n := len(s)
	if n == 0 {
		return 0
	}
	p := unsafe.Pointer(unsafe.StringData(s))
	word := func(i int) uint64 { return *(*uint64)(unsafe.Add(p, i)) }
	half := func(i int) uint64 { return uint64(*(*uint32)(unsafe.Add(p, i))) }
	state := hashSeed
	var a, b uint64
	switch {
	case n < 4:
		a = uint64(s[0]) | uint64(s[n/2])<<8 | uint64(s[n-1])<<16
	case n < 8:
		a, b = half(0), half(n-4)
	default:
		for i := 0; i+16 < n; i += 16 {
			state = mix(word(i)^hashSeed^hashA, word(i+8)^state)
		}
		a, b = word(max(n-16, 0)), word(n-8)
	}
	h := int64(mix(mix(a^hashSeed^hashA, b^state^hashB)^uint64(n), hashA))
	if h == 0 || h == -1 {
		return 1
	}
	return h
}

// HashAddress returns the hash of an object that is equal only to itself.
func HashAddress(v Value) int64 { return int64(v.Address() >> 4) }

// The primes of xxHash, on which CPython's hash of a tuple is built. The order of a set of tuples
// depends on that hash.
const (
	xxPrime1 uint64 = 11400714785074694791
	xxPrime2 uint64 = 14029467366897019727
	xxPrime5 uint64 = 2870177450012600261
)

// Hash returns the hash of the items.
func (t *Tuple) Hash(thread *Thread) (int64, error) {
	return thread.HashItems(t.Items(), uint64(t.n)^xxPrime5^3527539)
}

// HashItems combines the hashes of items, and adds salt.
func (t *Thread) HashItems(items []Value, salt uint64) (int64, error) {
	mixed := xxPrime5
	for _, item := range items {
		var hash int64
		switch {
		case item.p == &intTag:
			hash = arith.HashInt(int64(item.n))
		case item.p.shape == StrType.instances:
			hash = As[Str](item).Hash()
		default:
			err := t.Enter(" while hashing")
			if err != nil {
				return 0, err
			}
			hash, err = t.Hash(item)
			if t.Leave(); err != nil {
				return 0, err
			}
		}
		mixed = bits.RotateLeft64(mixed+uint64(hash)*xxPrime2, 31) * xxPrime1
	}
	if hash := int64(mixed + salt); hash != noHash {
		return hash, nil
	}
	return 1546275796, nil
}

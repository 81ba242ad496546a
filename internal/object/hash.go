package object

import (
	"math/bits"

	"github.com/krait/krait/internal/arith"
)

// HashAddress returns the hash of an object that is equal only to itself.
func HashAddress(v Value) int64 { return int64(v.Address() >> 4) }

// The constants of xxHash, on which CPython's hash of a tuple is built. The order of a set of
// tuples depends on that hash.
const (
	TupleHashSeed       uint64 = 2870177450012600261
	TupleHashItemFactor uint64 = 14029467366897019727
	TupleHashFactor     uint64 = 11400714785074694791
	TupleHashRotation          = 31
)

// TupleHashSalt returns what is added last to the hash of a tuple of n items.
func TupleHashSalt(n int) uint64 { return uint64(n) ^ TupleHashSeed ^ 3527539 }

func mixItemHash(mixed uint64, hash int64) uint64 {
	return bits.RotateLeft64(mixed+uint64(hash)*TupleHashItemFactor, TupleHashRotation) * TupleHashFactor
}

// Hash returns the hash of the items.
func (t *Tuple) Hash(thread *Thread) (int64, error) {
	return thread.HashItems(t.Items(), TupleHashSalt(t.n))
}

// HashItems combines the hashes of items, and adds salt.
func (t *Thread) HashItems(items []Value, salt uint64) (int64, error) {
	mixed := TupleHashSeed
	for _, item := range items {
		var hash int64
		switch {
		case item.p == &intTag:
			hash = arith.HashInt(int64(item.n))
		case item.p.shape == StrType.instances:
			hash = As[Str](item).Hash()
		default:
			err := t.Halted()
			if err == nil {
				err = t.Enter(" while hashing")
			}
			if err != nil {
				return 0, err
			}
			hash, err = t.Hash(item)
			if t.Leave(); err != nil {
				return 0, err
			}
		}
		mixed = mixItemHash(mixed, hash)
	}
	if hash := int64(mixed + salt); hash != noHash {
		return hash, nil
	}
	return 1546275796, nil
}

package object

import (
	"github.com/krait/krait/internal/arith"
)

// Searches for native code, which stays compiled only around calls that run no Python code.

// Unsure is the result of a plain search that would have had to run Python code, or might fail.
const Unsure = -2

// maxPlainDepth bounds the nesting of the tuples that are plain.
const maxPlainDepth = 4

func (t *Thread) plainHash(v Value, depth int) (int64, bool) {
	switch {
	case v.p == &intTag:
		return arith.HashInt(int64(v.n)), true
	case v.p.shape == StrType.instances:
		return As[Str](v).Hash(), true
	case v.p.shape == TupleType.instances && depth < maxPlainDepth:
		items, mixed := As[Tuple](v).Items(), TupleHashSeed
		for _, item := range items {
			hash, plain := int64(item.n), item.p == &intTag && item.n < arith.HashModulus
			if !plain {
				if hash, plain = t.plainHash(item, depth+1); !plain {
					return 0, false
				}
			}
			mixed = mixItemHash(mixed, hash)
		}
		hash := int64(mixed + TupleHashSalt(len(items)))
		return hash, hash != noHash
	}
	if k := v.Exact(); k == KindNone || k == KindBool || k == KindInt || k == KindFloat || k == KindBytes || SameFunc(v.Type().Hash, ObjectType.Hash) {
		hash, err := v.Type().Hash(t, v)
		return hash, err == nil
	}
	return 0, false
}

// equality is the outcome of a comparison that runs no Python code.
type equality uint8

const (
	same equality = iota
	different
	unknown
)

func equalityOf(equal bool) equality {
	if equal {
		return same
	}
	return different
}

// plainEquality compares any value with one that has a plain hash.
func plainEquality(a, b Value) equality {
	switch {
	case a == b:
		return same
	case a.p.shape != b.p.shape:
		return unknown
	}
	switch a.Exact() {
	case KindStr:
		return equalityOf(As[Str](a).s == As[Str](b).s)
	case KindBytes:
		return equalityOf(As[Bytes](a).s == As[Bytes](b).s)
	case KindInt:
		if a.OnHeap() && b.OnHeap() {
			return equalityOf(a.Big().Cmp(b.Big()) == 0)
		}
		return different
	case KindTuple:
		x, y := As[Tuple](a).Items(), As[Tuple](b).Items()
		if len(x) != len(y) {
			return unknown
		}
		for i := range x {
			if x[i] != y[i] {
				if e := plainEquality(x[i], y[i]); e != same {
					return e
				}
			}
		}
		return same
	}
	return unknown
}

// FindPlain is Find without Python code: the position may be Unsure. It does not keep key.
func (t *Thread) FindPlain(d *Dict, key Value) (position int, hash int64) {
	hash, plain := t.plainHash(key, 0)
	if !plain {
		return Unsure, 0
	}
	entries, found := d.entries, different
	if d.index == nil {
		for position = 0; position < len(entries) && found == different; position++ {
			if e := &entries[position]; e.Hash == hash {
				found = plainEquality(e.Key, key)
			}
		}
	} else {
		for at := uint32(hash); found == different; at += stride(hash) {
			if position = int(*d.slot(at)); position == 0 {
				break
			} else if position > 0 && entries[position-1].Hash == hash {
				found = plainEquality(entries[position-1].Key, key)
			}
		}
	}
	return [...]int{same: position - 1, different: -1, unknown: Unsure}[found], hash
}

// FindPlainInSet is FindPlain for a set. The position of a key that is there is 0.
func (t *Thread) FindPlainInSet(s *Set, key Value) (position int, hash int64) {
	hash, plain := t.plainHash(key, 0)
	if !plain {
		return Unsure, 0
	}
	for p := (setProbe{uint64(hash), uint64(hash)}); s.used > 0; {
		run := p.run(s.table)
		for i := range run {
			if e := &run[i]; e.Key.p == nil && e.Hash == 0 {
				return -1, hash
			} else if e.Hash == hash {
				if found := plainEquality(e.Key, key); found != different {
					return [...]int{same: 0, unknown: Unsure}[found], hash
				}
			}
		}
	}
	return -1, hash
}

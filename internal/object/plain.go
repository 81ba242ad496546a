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
			if item.p.shape == StrType.instances {
				hash = As[Str](item).Hash()
			} else if !plain {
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

// sameStr reports whether a and b are exact strs with one content.
func sameStr(a, b Value) bool {
	return a.p.shape == StrType.instances && b.p.shape == StrType.instances && As[Str](a).s == As[Str](b).s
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
			if x[i] != y[i] && !sameStr(x[i], y[i]) {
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

// FindPlainStr is FindPlain for an exact str.
func (t *Thread) FindPlainStr(d *Dict, key *Str) (position int, hash int64) {
	hash = key.Hash()
	if i := d.firstWith(hash); i < 0 || sameStr(d.entries[i].Key, key.Value()) {
		return i, hash
	}
	return t.FindPlain(d, key.Value())
}

// FindPlainStrInSet is FindPlainInSet for an exact str.
func (t *Thread) FindPlainStrInSet(s *Set, key *Str) (position int, hash int64) {
	if hash = key.Hash(); s.used == 0 {
		return -1, hash
	}
	switch e := &s.table[int(hash)&(len(s.table)-1)]; {
	case e.Key.p == nil && e.Hash == 0:
		return -1, hash
	case e.Hash == hash && sameStr(e.Key, key.Value()):
		return 0, hash
	}
	return s.searchPlainly(key.Value(), hash), hash
}

// FindPlainInSet is FindPlain for a set. The position of a key that is there is 0.
func (t *Thread) FindPlainInSet(s *Set, key Value) (position int, hash int64) {
	hash, plain := t.plainHash(key, 0)
	if !plain {
		return Unsure, 0
	}
	return s.searchPlainly(key, hash), hash
}

func (s *Set) searchPlainly(key Value, hash int64) int {
	for p := (setProbe{uint64(hash), uint64(hash)}); s.used > 0; {
		run := p.run(s.table)
		for i := range run {
			if e := &run[i]; e.Key.p == nil && e.Hash == 0 {
				return -1
			} else if e.Hash == hash {
				if found := plainEquality(e.Key, key); found != different {
					return [...]int{same: 0, unknown: Unsure}[found]
				}
			}
		}
	}
	return -1
}

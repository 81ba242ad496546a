package constant

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
)

// Truth returns bool(v).
func Truth(v any) bool {
	switch v := v.(type) {
	case None:
		return false
	case bool:
		return v
	case int64:
		return v != 0
	case float64:
		return v != 0
	case complex128:
		return v != 0
	case string:
		return v != ""
	case Bytes:
		return v != ""
	case Tuple:
		return len(v) > 0
	case FrozenSet:
		return len(v) > 0
	}
	return true
}

// TypeName returns type(v).__name__.
func TypeName(v any) string {
	switch v.(type) {
	case None:
		return "NoneType"
	case Ellipsis:
		return "ellipsis"
	case bool:
		return "bool"
	case int64, *big.Int:
		return "int"
	case float64:
		return "float"
	case complex128:
		return "complex"
	case string:
		return "str"
	case Bytes:
		return "bytes"
	case Tuple:
		return "tuple"
	case FrozenSet:
		return "frozenset"
	}
	return "code"
}

// Int returns the constant for an integer of any size.
func Int(n *big.Int) any {
	if n.IsInt64() {
		return n.Int64()
	}
	return n
}

// spelling is the key of a constant that Go cannot compare as it is.
type spelling string

// Identity returns a map key that is equal for constants that can stand for
// each other: 1, 1.0 and True differ, as do 0.0 and -0.0.
func Identity(v any) any {
	switch v.(type) {
	case *big.Int, float64, complex128, Tuple, FrozenSet:
		return spelling(spell(nil, v, false))
	}
	return v
}

// Equality returns a map key that is equal for constants that are equal in Python, or the same NaN.
func Equality(v any) any {
	if _, ok := v.(string); ok {
		return v
	}
	return spelling(spell(nil, v, true))
}

func spell(b []byte, v any, byValue bool) []byte {
	if byValue {
		v = simplest(v)
	}
	switch v := v.(type) {
	case int64:
		b = strconv.AppendInt(append(b, 'i'), v, 16)
	case *big.Int:
		b = v.Append(append(b, 'i'), 16)
	case float64:
		b = strconv.AppendUint(append(b, 'f'), math.Float64bits(v), 16)
	case complex128:
		b = spell(spell(append(b, 'c'), real(v), byValue), imag(v), byValue)
	case string:
		b = append(spell(append(b, 's'), int64(len(v)), false), v...)
	case Bytes:
		b = spell(append(b, 'b'), string(v), false)
	case Tuple:
		b = append(b, '(')
		for _, item := range v {
			b = spell(b, item, byValue)
		}
	case FrozenSet:
		items := make([]string, len(v))
		for i, item := range v {
			items[i] = string(spell(nil, item, byValue))
		}
		slices.Sort(items)
		b = append(b, '{')
		for _, item := range items {
			b = append(b, item...)
		}
	case None, Ellipsis, bool:
		b = fmt.Appendf(b, "%T%v", v, v)
	default:
		b = fmt.Appendf(b, "%p", v)
	}
	return append(b, ';')
}

// simplest returns the narrowest kind of number that equals v.
func simplest(v any) any {
	switch n := v.(type) {
	case bool:
		if n {
			return int64(1)
		}
		return int64(0)
	case complex128:
		if imag(n) == 0 {
			return simplest(real(n))
		}
	case float64:
		if n == math.Trunc(n) && !math.IsInf(n, 0) {
			whole, _ := big.NewFloat(n).Int(nil)
			return whole
		}
	}
	return v
}

// NewFrozenSet returns the set of the items; of equal ones, the first is kept.
func NewFrozenSet(items []any) FrozenSet {
	set := make(FrozenSet, 0, len(items))
	seen := make(map[any]bool, len(items))
	for _, item := range items {
		if key := Equality(item); !seen[key] {
			seen[key] = true
			set = append(set, item)
		}
	}
	return set
}

// Strings returns a tuple of strings.
func Strings(list []string) Tuple {
	tuple := make(Tuple, len(list))
	for i, s := range list {
		tuple[i] = s
	}
	return tuple
}

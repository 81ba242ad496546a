package fold

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/wtf8"
)

// The functions here take nil for an operand that is not constant. They return nil
// where the operation would raise or warn, or its result would bloat the code.
const (
	maxIntBits     = 128
	maxTupleLen    = 256
	maxNestedItems = 1024
	maxTextLen     = 4096
)

func asInt(v any) *big.Int {
	switch n := v.(type) {
	case bool:
		if n {
			return big.NewInt(1)
		}
		return new(big.Int)
	case int64:
		return big.NewInt(n)
	case *big.Int:
		return n
	}
	return nil
}

func asFloat(v any) (float64, bool) {
	if n := asInt(v); n != nil {
		return arith.BigToFloat(n)
	}
	f, ok := v.(float64)
	return f, ok
}

func asComplex(v any) (complex128, bool) {
	if f, ok := asFloat(v); ok {
		return complex(f, 0), true
	}
	z, ok := v.(complex128)
	return z, ok
}

func unary(op ast.UnaryOperator, v any) any {
	if v == nil {
		return nil
	}
	if op == ast.Not {
		return !constant.Truth(v)
	}
	if n := asInt(v); n != nil {
		switch _, isBool := v.(bool); {
		case op == ast.USub:
			n = new(big.Int).Neg(n)
		case op == ast.Invert && isBool:
			return nil
		case op == ast.Invert:
			n = new(big.Int).Not(n)
		}
		return constant.Int(n)
	}
	var negative any
	switch x := v.(type) {
	case float64:
		negative = -x
	case complex128:
		negative = -x
	}
	if negative == nil || op == ast.Invert {
		return nil
	} else if op == ast.USub {
		return negative
	}
	return v
}

func binary(op ast.Operator, x, y any) any {
	if x == nil || y == nil {
		return nil
	}
	m, n := asInt(x), asInt(y)
	if m != nil && n != nil && (op != ast.Pow || n.Sign() >= 0) {
		result := integers(op, m, n)
		bitwise := op == ast.BitAnd || op == ast.BitOr || op == ast.BitXor
		if bitwise && constant.TypeName(x) == "bool" && constant.TypeName(y) == "bool" {
			return constant.Truth(result)
		}
		return result
	}
	if a, ok := asFloat(x); ok {
		if b, ok := asFloat(y); ok {
			return floats(op, a, b)
		}
	}
	if a, ok := asComplex(x); ok {
		if b, ok := asComplex(y); ok {
			return complexes(op, a, b)
		}
	}
	switch {
	case op == ast.Add:
		return concatenate(x, y)
	case op == ast.Mult && m != nil:
		return repeat(y, m)
	case op == ast.Mult && n != nil:
		return repeat(x, n)
	}
	return nil
}

func integers(op ast.Operator, a, b *big.Int) any {
	r := new(big.Int)
	nonZero := a.Sign() != 0 && b.Sign() != 0
	exceeds := func(limit int) bool { return b.Cmp(big.NewInt(int64(limit))) > 0 }
	switch op {
	case ast.Add:
		r.Add(a, b)
	case ast.Sub:
		r.Sub(a, b)
	case ast.BitAnd:
		r.And(a, b)
	case ast.BitOr:
		r.Or(a, b)
	case ast.BitXor:
		r.Xor(a, b)
	case ast.Mult:
		if nonZero && a.BitLen()+b.BitLen() > maxIntBits {
			return nil
		}
		r.Mul(a, b)
	case ast.Pow:
		if nonZero && exceeds(maxIntBits/a.BitLen()) {
			return nil
		}
		r.Exp(a, b, nil)
	case ast.LShift:
		if b.Sign() < 0 || nonZero && exceeds(maxIntBits-a.BitLen()) {
			return nil
		}
		r.Lsh(a, uint(b.Uint64()))
	case ast.RShift:
		if b.Sign() < 0 {
			return nil
		} else if exceeds(a.BitLen()) {
			b = big.NewInt(int64(a.BitLen()))
		}
		r.Rsh(a, uint(b.Uint64()))
	case ast.Div, ast.FloorDiv, ast.Modulo:
		return divide(op, a, b)
	default:
		return nil
	}
	return constant.Int(r)
}

func divide(op ast.Operator, a, b *big.Int) any {
	if b.Sign() == 0 {
		return nil
	}
	if op == ast.Div {
		if f, ok := arith.BigTrueDiv(a, b); ok {
			return f
		}
		return nil
	}
	q, r := new(big.Int).QuoRem(a, b, new(big.Int))
	if r.Sign()*b.Sign() < 0 {
		q.Sub(q, big.NewInt(1))
		r.Add(r, b)
	}
	if op == ast.Modulo {
		return constant.Int(r)
	}
	return constant.Int(q)
}

func floats(op ast.Operator, a, b float64) any {
	switch {
	case op == ast.Add:
		return a + b
	case op == ast.Sub:
		return a - b
	case op == ast.Mult:
		return a * b
	case op == ast.Div && b != 0:
		return a / b
	case op == ast.FloorDiv && b != 0:
		return arith.FloatFloorDiv(a, b)
	case op == ast.Modulo && b != 0:
		return arith.FloatMod(a, b)
	case op == ast.Pow:
		if r := libm.Pow(a, b); arith.IsFinite(r) {
			return r
		}
	}
	return nil
}

func complexes(op ast.Operator, a, b complex128) any {
	switch op {
	case ast.Add:
		return a + b
	case ast.Sub:
		return a - b
	case ast.Mult:
		return arith.ComplexMul(a, b)
	case ast.Div:
		if b != 0 {
			return arith.ComplexDiv(a, b)
		}
	}
	return nil
}

func concatenate(x, y any) any {
	switch a := x.(type) {
	case string:
		if b, ok := y.(string); ok {
			return a + b
		}
	case constant.Bytes:
		if b, ok := y.(constant.Bytes); ok {
			return a + b
		}
	case constant.Tuple:
		if b, ok := y.(constant.Tuple); ok {
			return slices.Concat(a, b)
		}
	}
	return nil
}

func repeat(v any, times *big.Int) any {
	if !times.IsInt64() {
		return nil
	}
	n := int(min(times.Int64(), math.MaxInt32))
	fits := func(size, limit int) bool { return size == 0 || n >= 0 && n <= limit/size }
	switch s := v.(type) {
	case string:
		if fits(wtf8.Count(s), maxTextLen) {
			return strings.Repeat(s, max(n, 0))
		}
	case constant.Bytes:
		if fits(len(s), maxTextLen) {
			return constant.Bytes(strings.Repeat(string(s), max(n, 0)))
		}
	case constant.Tuple:
		if fits(len(s), maxTupleLen) && fits(nestedItems(s), maxNestedItems) {
			return slices.Repeat(s, max(n, 0))
		}
	}
	return nil
}

func nestedItems(t constant.Tuple) int {
	n := len(t)
	for _, v := range t {
		if inner, ok := v.(constant.Tuple); ok {
			n += nestedItems(inner)
		}
	}
	return n
}

func item(container, index any) any {
	n := asInt(index)
	if n == nil || !n.IsInt64() {
		return nil
	}
	i := int(n.Int64())
	within := func(size int) bool {
		if i < 0 {
			i += size
		}
		return i >= 0 && i < size
	}
	switch s := container.(type) {
	case string:
		if runes := wtf8.Runes(s); within(len(runes)) {
			return wtf8.FromRune(runes[i])
		}
	case constant.Bytes:
		if within(len(s)) {
			return int64(s[i])
		}
	case constant.Tuple:
		if within(len(s)) {
			return s[i]
		}
	}
	return nil
}

// Package number gives int, bool, float and complex their constructors, operators and
// methods, and has the built-in functions that are about numbers.
//
// It is part of the engine's insides and is not offered as an API.
package number

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"
	"strconv"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
)

func init() {
	typ := object.IntType
	typ.Doc = `int([x]) -> integer
int(x, base=10) -> integer

Truncate a number towards zero, or read the digits of a str, bytes or bytearray
in a base from 2 to 36. Base 0 takes the base from a prefix, as in source code.

>>> int('ff', 16), int(-2.9)
(255, -2)`
	typ.New, typ.Repr, typ.Hash, typ.Compare, typ.Power = newInt, intRepr, intHash, intCompare, intPower
	typ.Bool = func(_ *object.Thread, v object.Value) (bool, error) { return v.Sign() != 0, nil }
	typ.Index, typ.Int = exactInt, exactInt
	typ.Float = func(_ *object.Thread, v object.Value) (object.Value, error) {
		return floatResult(object.IntToFloat(v))
	}
	typ.Left = [object.NumBinaryOps]object.BinaryFunc{
		object.Add: intAdd, object.Sub: intSub, object.Mul: intMul, object.Pow: intPow,
		object.TrueDiv: intTrueDiv, object.FloorDiv: intFloorDiv, object.Mod: intMod, object.DivMod: intDivMod,
		object.And: intAnd, object.Or: intOr, object.Xor: intXor, object.Lshift: intLshift, object.Rshift: intRshift,
	}
	typ.Right = typ.Left
	typ.Direct = object.Direct{func(t *object.Thread, s *object.Str) object.Value {
		v, _ := ToInt(t, s.Value())
		return v
	}}
	typ.Unary = [object.NumUnaryOps]object.UnaryFunc{object.Neg: intNeg, object.Pos: exactInt, object.Invert: intInvert, object.Abs: intAbs}
	typ.Define(defineInt)
}

func defineInt(d *object.Definition) {
	d.Methods(
		object.Fn1("bit_length($self, /)", bitLength).WithDoc("Return the number of bits in the absolute value.\n\n>>> (256).bit_length()\n9").
			WithDirect(func(_ *object.Thread, i int) int { return bits.Len64(arith.Abs(int64(i))) }),
		object.Fn1("bit_count($self, /)", bitCount).WithDoc("Return the number of one bits in the absolute value.\n\n>>> (0b1011).bit_count()\n3"),
		object.Fn4("to_bytes($self, /, length=1, byteorder='big', *, signed=False)", toBytes).WithDoc("Return the integer as so many bytes.").WithDirect(wordToBytes),
		object.Fn4("from_bytes($type, /, bytes, byteorder='big', *, signed=False)", fromBytes).WithDoc("Return the integer that the bytes represent.").WithDirect(plainFromBytes),
		object.Fn1("as_integer_ratio($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.TupleOf(v.ExactInt(), object.Int(1)), nil
		}).WithDoc("Return the integer and 1.\n\n>>> (7).as_integer_ratio()\n(7, 1)"),
		object.Fn1("is_integer($self, /)", constant(object.True)).WithDoc("Return True."),
		object.Fn1("conjugate($self, /)", exactInt).WithDoc("Return the integer, which is its own complex conjugate."),
		object.Fn1("__trunc__($self, /)", exactInt),
		object.Fn1("__floor__($self, /)", exactInt),
		object.Fn1("__ceil__($self, /)", exactInt),
		object.Fn2("__round__($self, ndigits=None, /)", roundInt),
		object.Fn2("__format__($self, format_spec, /)", format),
		object.Fn1("__getnewargs__($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.TupleOf(v.ExactInt()), nil
		}),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.Int(24 + 4*max((v.Big().BitLen()+29)/30, 1)), nil // in the digits that sys.int_info describes
		}),
	)
	d.Getter("real", exactInt)
	d.Getter("imag", constant(object.Int(0)))
	d.Getter("numerator", exactInt)
	d.Getter("denominator", constant(object.Int(1)))
}

func constant(v object.Value) object.UnaryFunc {
	return func(*object.Thread, object.Value) (object.Value, error) { return v, nil }
}

func exactInt(_ *object.Thread, v object.Value) (object.Value, error) { return v.ExactInt(), nil }

var (
	nameTrunc = object.Name("__trunc__")
	nameBytes = object.Name("__bytes__")
)

func newInt(t *object.Thread, cls object.Value, args []object.Value, kw *object.Tuple) (v object.Value, err error) {
	given := len(args) - kw.Len()
	switch {
	case len(args) == 1 && given == 1:
		v, err = ToInt(t, args[0])
	case len(args) == 0:
		v = object.Int(0)
	case given > 2 && given == len(args):
		err = object.TypeError.Errorf("int expected at most 2 arguments, got %d", given)
	case len(args) > 2:
		err = object.TypeError.Errorf("int() takes at most 2 arguments (%d given)", len(args))
	default:
		for _, name := range kw.Items() {
			if name.Str().String() != "base" {
				return object.Nil, object.TypeError.Errorf("int() got an unexpected keyword argument '%s'", name.Str())
			}
		}
		if given == 0 {
			return object.Nil, object.TypeError.Exception("int() missing string argument")
		}
		v, err = intInBase(t, args[0], args[1])
	}
	if err != nil || cls == object.IntType.Value() {
		return v, err
	}
	b := object.New[object.BigInt](cls.AsType())
	b.V = *v.Big()
	return b.Value(), nil
}

// ToInt implements int(v).
func ToInt(t *object.Thread, v object.Value) (object.Value, error) {
	typ := v.Type()
	switch {
	case typ == object.IntType:
		return v, nil
	case typ == object.StrType:
		return parseInt(t, v, asciiText(v.Str()), 10)
	case typ.Int != nil:
		i, err := typ.Int(t, v)
		switch {
		case err != nil || i.Exact() == object.KindInt:
			return i, err
		case !i.IsInt():
			return object.Nil, object.TypeError.Errorf("__int__ returned non-int (type %s)", i.TypeName())
		}
		return i.ExactInt(), warnOfSubclass(t, "__int__", "int", i)
	case typ.Index != nil:
		return t.Index(v)
	case !t.Lookup(typ, nameTrunc).IsNil():
		if err := t.Warn(object.DeprecationWarning, "The delegation of int() to __trunc__ is deprecated."); err != nil {
			return object.Nil, err
		}
		i, err := t.CallSpecial(v, nameTrunc)
		if err != nil {
			return object.Nil, err
		}
		if i.Type().Index == nil {
			return object.Nil, object.TypeError.Errorf("__trunc__ returned non-Integral (type %s)", i.TypeName())
		}
		return t.Index(i)
	}
	if text, ok := textOf(t, v); ok {
		return parseInt(t, v, text, 10)
	}
	return object.Nil, object.TypeError.Errorf("int() argument must be a string, a bytes-like object or a real number, not '%s'", v.TypeName())
}

func warnOfSubclass(t *object.Thread, method, class string, result object.Value) error {
	return t.Warn(object.DeprecationWarning, method+" returned non-"+class+" (type "+result.TypeName()+").  The ability to return an "+
		"instance of a strict subclass of "+class+" is deprecated, and may be removed in a future version of Python.")
}

func asciiText(s *object.Str) string {
	if s.IsASCII() {
		return s.String()
	}
	return numfmt.ToASCII(s.String())
}

// textOf returns the content of a str or a bytes-like object, for parsing.
func textOf(t *object.Thread, v object.Value) (string, bool) {
	if s := v.Str(); s != nil {
		return asciiText(s), true
	}
	data, err := t.BytesOf(v)
	return object.View(data), err == nil
}

func intInBase(t *object.Thread, v, baseArg object.Value) (object.Value, error) {
	base, err := t.AsIndex(baseArg, nil)
	switch kind := v.Kind(); {
	case err != nil:
		return object.Nil, err
	case base != 0 && (base < 2 || base > 36):
		return object.Nil, object.ValueError.Exception("int() base must be >= 2 and <= 36, or 0")
	case kind == object.KindStr || kind == object.KindBytes || kind == object.KindByteArray:
		text, _ := textOf(t, v)
		return parseInt(t, v, text, base)
	}
	return object.Nil, object.TypeError.Exception("int() can't convert non-string with explicit base")
}

func parseInt(t *object.Thread, source object.Value, text string, base int) (object.Value, error) {
	const shownLimit = 200
	n, ok, err := numfmt.ParseInt(text, base, t.Engine.MaxStrDigits)
	switch {
	case err != nil:
		return object.Nil, Error(err)
	case !ok:
		if source.Kind() != object.KindStr {
			source = object.BytesFromString(text[:min(len(text), shownLimit)])
		}
		shown := object.NewStr(t.Show(source))
		return object.Nil, object.ValueError.Errorf("invalid literal for int() with base %d: %s", base, shown.Sub(0, min(shown.Len(), shownLimit)))
	case n.Big != nil:
		return object.Big(n.Big), nil
	}
	return object.Int(n.Small), nil
}

// asciiStr returns a str with a copy of text.
func asciiStr(text []byte) object.Value {
	if len(text) == 1 {
		return object.Char(rune(text[0])).Value()
	}
	s, content := object.AllocStr(len(text), len(text))
	copy(content, text)
	return s.Value()
}

func intRepr(t *object.Thread, v object.Value) (object.Value, error) {
	var buf [24]byte
	if i, ok := v.Int64(); ok {
		return asciiStr(strconv.AppendInt(buf[:0], i, 10)), nil
	}
	if u, ok := v.Wide(); ok {
		return asciiStr(strconv.AppendUint(buf[:0], u, 10)), nil
	}
	text, err := numfmt.AppendDecimal(nil, v.Big(), t.Engine.MaxStrDigits)
	if err != nil {
		return object.Nil, Error(err)
	}
	return object.NewStrLen(object.View(text), len(text)).Value(), nil
}

func bitLength(_ *object.Thread, v object.Value) (object.Value, error) {
	if x, ok := asWord(v); ok {
		return object.Int(bits.Len64(x.magnitude)), nil
	}
	return object.Int(v.Big().BitLen()), nil
}

func bitCount(_ *object.Thread, v object.Value) (object.Value, error) {
	if x, ok := asWord(v); ok {
		return object.Int(bits.OnesCount64(x.magnitude)), nil
	}
	count := 0
	for _, w := range v.Big().Bits() {
		count += bits.OnesCount(uint(w))
	}
	return object.Int(count), nil
}

func roundInt(t *object.Thread, v, digits object.Value) (object.Value, error) {
	if digits.Absent() {
		return v.ExactInt(), nil
	}
	n, err := t.AsIndex(digits, nil)
	switch {
	case err != nil:
		return object.Nil, err
	case n >= 0:
		return v.ExactInt(), nil
	}
	return object.Big(arith.RoundBig(v.Big(), -max(n, -1<<62))), nil
}

func isLittleEndian(order string) (bool, error) {
	if order != "little" && order != "big" {
		return false, object.ValueError.Exception("byteorder must be either 'little' or 'big'")
	}
	return order == "little", nil
}

// negateBytes takes the two's complement of a little-endian number.
func negateBytes(data []byte) {
	carry := 1
	for i, c := range data {
		carry += int(^c)
		data[i], carry = byte(carry), carry>>8
	}
}

func toBytes(t *object.Thread, v object.Value, length int, order string, signed bool) (object.Value, error) {
	little, err := isLittleEndian(order)
	x := view(v, &t.Bigs[0])
	needed := x.BitLen()
	// A sign takes a bit, but for the most negative number of a size. CPython also lets -1 fit no bytes.
	if signed && x.Sign() > 0 || x.Sign() < 0 && int(x.TrailingZeroBits()) != needed-1 {
		needed++
	} else if x.Sign() < 0 && needed == 1 {
		needed = 0
	}
	switch {
	case err != nil:
		return object.Nil, err
	case length < 0:
		return object.Nil, object.ValueError.Exception("length argument must be non-negative")
	case x.Sign() < 0 && !signed:
		return object.Nil, object.OverflowError.Exception("can't convert negative int to unsigned")
	case (needed+7)/8 > length:
		return object.Nil, object.OverflowError.Exception("int too big to convert")
	}
	if err := t.CheckSize(length, 1); err != nil {
		return object.Nil, err
	}
	data := make([]byte, length)
	for i := range min(length, 8*size(x)) {
		data[i] = byte(x.Bits()[i/8] >> (i % 8 * 8))
	}
	if x.Sign() < 0 {
		negateBytes(data)
	}
	if !little {
		slices.Reverse(data)
	}
	return object.NewBytes(data), nil
}

func wordToBytes(_ *object.Thread, x, length int, order *object.Str) object.Value {
	var word [8]byte
	switch little, err := isLittleEndian(order.String()); {
	case err != nil || x < 0 || length < 1 || length > 8 || x>>(8*length) != 0:
		return object.Nil
	case little:
		binary.LittleEndian.PutUint64(word[:], uint64(x))
	default:
		binary.BigEndian.PutUint64(word[:], uint64(x)<<(64-8*length))
	}
	return object.WordBytes(word, length)
}

func plainFromBytes(_ *object.Thread, cls *object.Type, source *object.Bytes, order *object.Str) object.Value {
	little, err := isLittleEndian(order.String())
	if err != nil || cls != object.IntType {
		return object.Nil
	}
	return FromBytes(source.Data(), little, false)
}

// FromBytes returns the int that data represents.
func FromBytes(data []byte, little, signed bool) object.Value {
	if n := len(data); n <= 8 {
		var buf [8]byte
		copy(buf[:], data)
		top := binary.BigEndian.Uint64(buf[:]) // the number, in the top n bytes
		if little {
			top = binary.LittleEndian.Uint64(buf[:]) << (64 - 8*n)
		}
		if signed {
			return object.Int(int64(top) >> (64 - 8*n))
		}
		return object.Uint(top >> (64 - 8*n))
	}
	if little {
		data = slices.Clone(data)
		slices.Reverse(data)
	}
	z := newBig(len(data)/8 + 1)
	if z.V.SetBytes(data); signed && data[0] >= 0x80 {
		z.V.Sub(&z.V, new(big.Int).Lsh(one, uint(8*len(data))))
	}
	return z.Finish()
}

func fromBytes(t *object.Thread, cls *object.Type, source object.Value, order string, signed bool) (object.Value, error) {
	little, err := isLittleEndian(order)
	if err != nil {
		return object.Nil, err
	}
	if kind := source.Exact(); kind != object.KindBytes && kind != object.KindByteArray {
		// Unlike bytes(), this takes neither a count nor a str.
		if t.Lookup(source.Type(), nameBytes).IsNil() && source.Type().Buffer == nil && (source.Kind() == object.KindStr || !object.Iterable(source)) {
			return object.Nil, object.TypeError.Errorf("cannot convert '%s' object to bytes", source.TypeName())
		}
		if source, err = t.Call(object.BytesType.Value(), source); err != nil {
			return object.Nil, err
		}
	}
	data, err := t.BytesOf(source)
	if err != nil {
		return object.Nil, err
	}
	return construct(t, cls, FromBytes(data, little, signed))
}

// construct gives the result of an alternative constructor the class that it was called on.
func construct(t *object.Thread, cls *object.Type, v object.Value) (object.Value, error) {
	if v.Type() == cls {
		return v, nil
	}
	return t.Call(cls.Value(), v)
}

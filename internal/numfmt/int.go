package numfmt

import (
	"math/big"
	"strconv"
	"unicode/utf8"

	"github.com/krait/krait/internal/arith"
)

// AppendInt appends format(i, spec). A float presentation type formats i as a float.
func AppendInt(dst []byte, i int64, spec *Spec) ([]byte, *Error) {
	if spec.IsFloatType() {
		return AppendFloat(dst, float64(i), spec)
	}
	base, err := spec.intBase()
	if err != nil {
		return dst, err
	}
	if spec.Type == 'c' {
		return appendChar(dst, i, spec)
	}
	start := len(dst)
	dst = spec.appendPrefix(dst, i < 0, base)
	return spec.finishInt(strconv.AppendUint(dst, arith.Abs(i), base), start, len(dst))
}

// AppendBig appends format(x, spec). maxDigits is as for AppendDecimal.
func AppendBig(dst []byte, x *big.Int, spec *Spec, maxDigits int) ([]byte, *Error) {
	if x.IsInt64() {
		return AppendInt(dst, x.Int64(), spec)
	}
	if spec.IsFloatType() {
		f, ok := arith.BigToFloat(x)
		if !ok {
			return dst, &Error{OverflowError, "int too large to convert to float"}
		}
		return AppendFloat(dst, f, spec)
	}
	base, err := spec.intBase()
	if err != nil {
		return dst, err
	}
	if spec.Type == 'c' {
		return dst, &Error{OverflowError, "Python int too large to convert to C long"}
	}
	start := len(dst)
	dst = spec.appendPrefix(dst, x.Sign() < 0, base)
	first := len(dst)
	var magnitude big.Int
	magnitude.SetBits(x.Bits())
	if base != 10 {
		dst = magnitude.Append(dst, base)
	} else if dst, err = AppendDecimal(dst, &magnitude, maxDigits); err != nil {
		return dst, err
	}
	return spec.finishInt(dst, start, first)
}

// AppendDecimal appends str(x), unless that has more than maxDigits digits.
// Zero means no limit.
func AppendDecimal(dst []byte, x *big.Int, maxDigits int) ([]byte, *Error) {
	// A digit is worth less than 10/3 bits, which refuses a huge x unconverted.
	if maxDigits == 0 || (x.BitLen()-1)*3/10 < maxDigits {
		out := x.Append(dst, 10)
		if maxDigits == 0 || len(out)-len(dst)+min(x.Sign(), 0) <= maxDigits {
			return out, nil
		}
	}
	return dst, valueError("Exceeds the limit (%d digits) for integer string conversion; %s", maxDigits, limitAdvice)
}

const limitAdvice = "use sys.set_int_max_str_digits() to increase the limit"

// IsFloatType reports whether the presentation type turns an int into a float.
func (s *Spec) IsFloatType() bool {
	switch s.Type {
	case 'e', 'E', 'f', 'F', 'g', 'G', '%':
		return true
	}
	return false
}

// IsIntType reports whether the presentation type shows an int as an int.
func (s *Spec) IsIntType() bool {
	switch s.Type {
	case 'd', 'n', 'c', 'b', 'o', 'x', 'X':
		return true
	}
	return false
}

// intBase checks that the spec suits an int and returns the base it asks for.
func (s *Spec) intBase() (int, *Error) {
	switch {
	case s.Type != 0 && !s.IsIntType():
		return 0, s.UnknownType("int")
	case s.Precision >= 0:
		return 0, valueError("Precision not allowed in integer format specifier")
	case s.NoNegZero:
		return 0, valueError("Negative zero coercion (z) not allowed in integer format specifier")
	case s.MinDigits > MaxWidth:
		return 0, &Error{OverflowError, "precision too large"}
	}
	switch s.Type {
	case 'b':
		return 2, nil
	case 'o':
		return 8, nil
	case 'x', 'X':
		return 16, nil
	case 'c':
		if s.Sign != 0 {
			return 0, valueError("Sign not allowed with integer format specifier 'c'")
		}
		if s.Alt {
			return 0, valueError("Alternate form (#) not allowed with integer format specifier 'c'")
		}
	}
	return 10, nil
}

func (s *Spec) appendPrefix(dst []byte, negative bool, base int) []byte {
	dst = s.appendSign(dst, negative)
	if s.Alt && base != 10 {
		dst = append(dst, '0', byte(s.Type))
	}
	return dst
}

func (s *Spec) finishInt(dst []byte, start, first int) ([]byte, *Error) {
	if s.Type == 'X' {
		toUpper(dst[first:])
	}
	dst = insert(dst, first, "0", s.MinDigits-(len(dst)-first))
	return s.layOut(dst, start, first, len(dst))
}

func appendChar(dst []byte, i int64, spec *Spec) ([]byte, *Error) {
	start := len(dst)
	switch {
	case i < 0 || i > utf8.MaxRune:
		return dst, &Error{OverflowError, "%c arg not in range(0x110000)"}
	case utf8.ValidRune(rune(i)):
		dst = utf8.AppendRune(dst, rune(i))
	default:
		dst = append(dst, 0xed, 0x80|byte(i>>6&0x3f), 0x80|byte(i&0x3f))
	}
	return spec.pad(dst, start, 1, spec.numberAlign())
}

package numfmt

import (
	"bytes"
	"math"
	"strconv"

	"github.com/krait/krait/internal/arith"
)

// floatStyle says how to write the magnitude of a float.
type floatStyle struct {
	code      byte // 'e', 'f', 'g', or 'r' for the shortest text that reads back
	precision int
	alt       bool // always write the point; under 'g' keep trailing zeros too
	pointZero bool // write 1.0 rather than 1
}

// AppendFloatRepr appends repr(x).
func AppendFloatRepr(dst []byte, x float64) []byte {
	return floatStyle{code: 'r', pointZero: true}.append(appendMinus(dst, x), x)
}

func appendMinus(dst []byte, x float64) []byte {
	if math.Signbit(x) && !math.IsNaN(x) {
		return append(dst, '-')
	}
	return dst
}

// AppendFloat appends format(x, spec).
func AppendFloat(dst []byte, x float64, spec *Spec) ([]byte, *Error) {
	style, err := spec.floatStyle("float")
	if err != nil {
		return dst, err
	}
	style.pointZero = spec.Type == 0
	if spec.Type == '%' {
		x *= 100
	}
	return spec.appendFloat(dst, x, style)
}

func (s *Spec) appendFloat(dst []byte, x float64, style floatStyle) ([]byte, *Error) {
	start := len(dst)
	dst = s.appendSign(dst, math.Signbit(x) && !math.IsNaN(x))
	first := len(dst)
	dst = style.append(dst, x)
	if s.NoNegZero && math.Signbit(x) && showsZero(dst[first:]) {
		dst = s.appendSign(dst[:start], false)
		first = len(dst)
		dst = style.append(dst, x)
	}
	switch s.Type {
	case 'E', 'F', 'G':
		toUpper(dst[first:])
	case '%':
		dst = append(dst, '%')
	}
	if s.Width == 0 && s.Grouping == 0 {
		return dst, nil
	}
	last := first
	for last < len(dst) && isDigit(dst[last]) {
		last++
	}
	return s.layOut(dst, start, first, last)
}

func showsZero(text []byte) bool {
	text = bytes.TrimLeft(text, "0.")
	return len(text) == 0 || text[0] == 'e'
}

func (s *Spec) floatStyle(typeName string) (floatStyle, *Error) {
	style := floatStyle{precision: s.Precision, alt: s.Alt}
	switch s.Type {
	case 'f', 'F', '%':
		style.code = 'f'
	case 'e', 'E':
		style.code = 'e'
	case 'g', 'G', 'n':
		style.code = 'g'
	case 0:
		style.code = 'g'
		if s.Precision < 0 {
			style.code = 'r'
		}
	default:
		return style, s.UnknownType(typeName)
	}
	if s.Precision > math.MaxInt32 {
		return style, valueError("precision too big")
	}
	if s.Precision < 0 {
		style.precision = 6
	}
	return style, nil
}

// append appends the magnitude of x.
func (f floatStyle) append(dst []byte, x float64) []byte {
	x = math.Abs(x)
	start := len(dst)
	switch {
	case math.IsNaN(x):
		return append(dst, "nan"...)
	case x > math.MaxFloat64:
		return append(dst, "inf"...)
	case f.code == 'f':
		dst = appendFixed(dst, x, f.precision)
		if f.alt && f.precision == 0 {
			dst = append(dst, '.')
		}
		return dst
	case f.code == 'e':
		dst = strconv.AppendFloat(dst, x, 'e', f.precision, 64)
		if f.alt && f.precision == 0 {
			dst = insert(dst, start+1, ".", 1)
		}
		return dst
	case f.code == 'r' && x < 1e15 && x == float64(int64(x)):
		return f.endWhole(strconv.AppendInt(dst, int64(x), 10))
	}
	return f.appendGeneral(dst, x)
}

// maxSignificant exceeds the number of significant digits of any float's exact value.
const maxSignificant = 800

// appendGeneral picks the fixed or the scientific form by the rounded value's exponent.
func (f floatStyle) appendGeneral(dst []byte, x float64) []byte {
	wanted, limit := 0, 16
	if f.code == 'g' {
		wanted = max(f.precision, 1)
		limit = wanted
		if f.pointZero {
			limit--
		}
		if !f.alt {
			wanted = min(wanted, maxSignificant)
		}
	}
	var buf [40]byte
	text := strconv.AppendFloat(buf[:0], x, 'e', wanted-1, 64)
	e := bytes.LastIndexByte(text, 'e')
	digits, suffix := text[:e], text[e:]
	exponent := 0
	for _, c := range suffix[2:] {
		exponent = exponent*10 + int(c-'0')
	}
	if suffix[1] == '-' {
		exponent = -exponent
	}
	if len(digits) > 1 {
		digits[1] = digits[0]
		digits = digits[1:]
	}
	for !f.alt && len(digits) > 1 && digits[len(digits)-1] == '0' {
		digits = digits[:len(digits)-1]
	}
	switch point := exponent + 1; {
	case exponent < -4 || exponent >= limit:
		dst = append(dst, digits[0])
		if len(digits) > 1 || f.alt {
			dst = append(append(dst, '.'), digits[1:]...)
		}
		return append(dst, suffix...)
	case point <= 0:
		return append(append(dst, "0.000"[:2-point]...), digits...)
	case point < len(digits):
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	default:
		dst = append(dst, digits...)
		return f.endWhole(insert(dst, len(dst), "0", point-len(digits)))
	}
}

func (f floatStyle) endWhole(dst []byte) []byte {
	switch {
	case f.pointZero:
		return append(dst, ".0"...)
	case f.alt:
		return append(dst, '.')
	}
	return dst
}

func appendFixed(dst []byte, x float64, places int) []byte {
	n, ok := arith.ScaleDecimal(x, places)
	if !ok {
		return strconv.AppendFloat(dst, x, 'f', places, 64)
	}
	var buf [24]byte
	i := len(buf)
	if places > 0 {
		for range places {
			i--
			buf[i], n = byte('0'+n%10), n/10
		}
		i--
		buf[i] = '.'
	}
	for more := true; more; more = n > 0 {
		i--
		buf[i], n = byte('0'+n%10), n/10
	}
	return append(dst, buf[i:]...)
}

// AppendComplexRepr appends repr(z).
func AppendComplexRepr(dst []byte, z complex128) []byte {
	dst, _ = AppendComplex(dst, z, &Spec{Precision: -1}) // an empty spec is always valid
	return dst
}

// AppendComplex appends format(z, spec).
func AppendComplex(dst []byte, z complex128, spec *Spec) ([]byte, *Error) {
	if spec.Type == '%' {
		return dst, spec.UnknownType("complex")
	}
	style, err := spec.floatStyle("complex")
	switch {
	case err != nil:
		return dst, err
	case spec.fill() == "0":
		return dst, valueError("Zero padding is not allowed in complex format specifier")
	case spec.Align == '=':
		return dst, valueError("'=' alignment flag is not allowed in complex format specifier")
	}
	start := len(dst)
	showReal := spec.Type != 0 || math.Float64bits(real(z)) != 0
	parens := showReal && spec.Type == 0
	part := *spec
	part.Width = 0 // without a width, writing a part cannot fail
	if parens {
		dst = append(dst, '(')
	}
	if showReal {
		dst, _ = part.appendFloat(dst, real(z), style)
		part.Sign = '+'
	}
	dst, _ = part.appendFloat(dst, imag(z), style)
	dst = append(dst, 'j')
	if parens {
		dst = append(dst, ')')
	}
	return spec.pad(dst, start, len(dst)-start, spec.numberAlign())
}

// AppendHexFloat appends x.hex().
func AppendHexFloat(dst []byte, x float64) []byte {
	if !arith.IsFinite(x) {
		return AppendFloatRepr(dst, x)
	}
	dst = appendMinus(dst, x)
	if x == 0 {
		return append(dst, "0x0.0p+0"...)
	}
	m, e := arith.Decompose(x)
	dst = append(dst, '0', 'x', byte('0'+m>>52), '.')
	for shift := 48; shift >= 0; shift -= 4 {
		dst = append(dst, "0123456789abcdef"[m>>shift&15])
	}
	dst = append(dst, 'p')
	if e += 52; e >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(e), 10)
}

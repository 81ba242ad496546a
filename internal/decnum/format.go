package decnum

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/wtf8"
)

// Format is a format spec, with the marks that it writes.
type Format struct {
	numfmt.Spec
	Point, Separator string
	// Groups holds the sizes of the groups of whole digits, from the right, as C's localeconv does:
	// the last repeats, as does one before a zero, and a size of 127 ends the grouping.
	Groups string
}

const noMoreGroups = 127

// ParseFormat reads a format spec. capitals chooses the type where there is none.
func ParseFormat(text string, capitals bool) (f Format, ok bool) {
	defaultType := 'g'
	if capitals {
		defaultType = 'G'
	}
	spec, err := numfmt.ParseSpec(text, defaultType, "")
	if err != nil || !strings.ContainsRune("eEfFgGnN%", spec.Type) || spec.Grouping == '_' ||
		spec.Type == 'N' && (spec.Alt || spec.NoNegZero) {
		return f, false
	}
	// Unlike a float's, the width has no zeros before it but the flag, and that only with no alignment.
	rest := text[len(spec.Fill):]
	width := strings.TrimLeft(rest, "<>=^+- z#")
	if strings.HasPrefix(width, "00") || strings.HasPrefix(width, "0") && spec.Align != 0 || !wtf8.IsASCII(rest) {
		return f, false
	}
	if f = (Format{Spec: spec, Point: "."}); spec.Grouping != 0 {
		f.Separator, f.Groups = ",", "\x03"
	}
	return f, spec.Width <= MaxPrec && spec.Precision <= MaxPrec
}

// AppendFormat appends x as f says, rounded in the context's mode.
func (c *Context) AppendFormat(dst []byte, x Decimal, f *Format) []byte {
	c.reserve(max(f.Width, f.Precision))
	var shown, zeros int
	var hasExponent bool
	if x.isFinite() {
		x, zeros, shown, hasExponent = c.shape(x, f)
	}
	start := len(dst)
	if x.neg() && (!f.NoNegZero || !x.IsZero()) {
		dst = append(dst, '-')
	} else if f.Sign == '+' || f.Sign == ' ' {
		dst = append(dst, f.Sign)
	}
	first, last := len(dst), len(dst) // the whole digits
	if !x.isFinite() {
		dst = c.appendSpecial(dst, x)
	} else {
		dst, last = c.appendPositional(dst, x.coef, x.exp()-shown, f.Point)
		if last == len(dst) && (zeros > 0 || f.Alt) {
			dst = append(dst, f.Point...)
		}
		if dst = appendZeros(dst, zeros); hasExponent {
			dst = appendExponent(dst, shown, unicode.IsUpper(f.Type))
		}
	}
	if f.Type == '%' {
		dst = append(dst, '%')
	}
	if x.isFinite() && (f.Zero || f.Groups != "") {
		width := 0
		if f.Zero {
			width = f.Width - (first - start) - utf8.RuneCount(dst[last:])
		}
		dst = slices.Replace(dst, first, last, f.group(make([]byte, 0, 64), dst[first:last], width)...)
	}
	if f.Width == 0 {
		return dst
	}
	return f.pad(dst, start, first)
}

// shape rounds a finite x for f. It returns how many zeros follow its digits to make up the
// precision, and the exponent that is shown, if any.
func (c *Context) shape(x Decimal, f *Format) (_ Decimal, zeros, shown int, hasExponent bool) {
	switch unicode.ToLower(f.Type) {
	case 'e':
		if f.Precision >= 0 && x.coef.isZero() {
			return x, 0, x.exp() + f.Precision, true
		} else if f.Precision >= 0 {
			x = c.significant(x, f.Precision+1)
			zeros = f.Precision + 1 - x.Digits()
		}
		return x, zeros, x.Adjusted(), true
	case 'g', 'n':
		if f.Precision >= 0 {
			x = c.significant(x, max(f.Precision, 1))
		}
		if isPlain(x.Digits(), x.exp()) {
			return x, 0, 0, false
		}
		return x, 0, x.Adjusted(), true
	case '%':
		x = x.with(x.coef, x.exp()+2)
	}
	if x.coef.isZero() {
		x = x.with(x.coef, min(x.exp(), 0))
	}
	if f.Precision >= 0 {
		if x.exp() < -f.Precision {
			x, _ = c.roundTo(x, exact, -f.Precision, c.Rounding)
		}
		zeros = f.Precision + min(x.exp(), 0)
	}
	return x, zeros, 0, false
}

// significant rounds x to at most so many digits.
func (c *Context) significant(x Decimal, digits int) Decimal {
	for x.Digits() > digits { // twice, if nines carry
		x, _ = c.roundTo(x, exact, x.Adjusted()-digits+1, c.Rounding)
	}
	return x
}

// group returns digits in groups, with zeros before them to make up the width. It builds them in
// an empty buffer, backwards.
func (f *Format) group(buffer, digits []byte, width int) []byte {
	sizes, size, left := f.Groups, -1, 0
	for i := len(digits) - 1; i >= 0 || width > 0; i-- {
		if left == 0 {
			if len(buffer) > 0 {
				buffer = append(buffer, f.Separator...)
				slices.Reverse(buffer[len(buffer)-len(f.Separator):])
				width -= utf8.RuneCountInString(f.Separator)
			}
			if sizes != "" && sizes[0] != 0 {
				size, sizes = int(sizes[0]), sizes[1:]
			}
			if left = size; size == noMoreGroups {
				left = -1
			}
		}
		digit := byte('0')
		if i >= 0 {
			digit = digits[i]
		}
		buffer, left, width = append(buffer, digit), left-1, width-1
	}
	slices.Reverse(buffer)
	return buffer
}

// pad widens dst[start:], whose sign ends at first.
func (f *Format) pad(dst []byte, start, first int) []byte {
	field := numfmt.Spec{Fill: f.Fill, Align: cmp.Or(f.Align, '>'), Width: f.Width}
	length := utf8.RuneCount(dst[start:])
	if f.Align == '=' {
		start = first
	}
	dst, _ = field.AppendPadded(dst[:start], string(dst[start:]), length) // the width has been reserved
	return dst
}

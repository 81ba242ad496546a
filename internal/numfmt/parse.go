package numfmt

import (
	"math"
	"math/big"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/ucd"
)

func isDigit(c byte) bool { return c-'0' <= 9 }

func isSpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// digitValue returns the value of a digit in any base up to 36, or 36.
func digitValue(c byte) int {
	if isDigit(c) {
		return int(c - '0')
	}
	if c |= 0x20; c-'a' < 26 {
		return int(c-'a') + 10
	}
	return 36
}

func trimSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	for s != "" && isSpace(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// ToASCII rewrites the digits and spaces of other scripts in ASCII, which is all
// that the parsers read.
func ToASCII(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
			return r
		case ucd.IsSpace(r):
			return ' '
		case ucd.DecimalValue(r) >= 0:
			return '0' + rune(ucd.DecimalValue(r))
		}
		return '?'
	}, s)
}

// Int is a parsed integer: Big if it needs more than an int64, otherwise Small.
type Int struct {
	Small int64
	Big   *big.Int
}

// ParseInt reads s as int(s, base) does, for a base of 0 or 2 to 36. It is not ok
// if s is malformed or, with an error to say so, has more than maxDigits digits in
// a base that is no power of two. A maxDigits of zero means no limit.
func ParseInt(s string, base, maxDigits int) (n Int, ok bool, err *Error) {
	s, negative := cutSign(trimSpace(s))
	s, base, onlyZero := cutBase(s, base)
	if s == "" || s[0] == '_' || s[len(s)-1] == '_' {
		return n, false, nil
	}
	var value, overflow uint64
	count := 0
	for i := range len(s) {
		digit := digitValue(s[i])
		if digit >= base {
			if s[i] == '_' && s[i-1] != '_' {
				continue
			}
			return n, false, nil
		}
		hi, lo := bits.Mul64(value, uint64(base))
		value = lo + uint64(digit)
		overflow |= hi | (lo|value)>>63
		count++
	}
	binary := base&(base-1) == 0
	switch {
	case count > maxDigits && maxDigits > 0 && !binary:
		return n, false, valueError("Exceeds the limit (%d digits) for integer string conversion: value has %d digits; %s",
			maxDigits, count, limitAdvice)
	case onlyZero && value|overflow != 0:
		return n, false, nil
	case overflow == 0 && negative:
		return Int{Small: -int64(value)}, true, nil
	case overflow == 0:
		return Int{Small: int64(value)}, true, nil
	}
	s = strings.ReplaceAll(s, "_", "")
	var z *big.Int
	if binary {
		z = packDigits(s, bits.TrailingZeros(uint(base)))
	} else {
		z = (&digitJoiner{base: base}).join(s)
	}
	if negative {
		z.Neg(z)
	}
	if z.IsInt64() {
		return Int{Small: z.Int64()}, true, nil
	}
	return Int{Big: z}, true, nil
}

// cutBase removes a prefix that agrees with base and settles a base of zero, under
// which only zero itself may start with a 0.
func cutBase(s string, base int) (rest string, settled int, onlyZero bool) {
	if len(s) >= 2 && s[0] == '0' {
		marked := 0
		switch s[1] | 0x20 {
		case 'x':
			marked = 16
		case 'o':
			marked = 8
		case 'b':
			marked = 2
		}
		if marked != 0 && (base == 0 || base == marked) {
			return strings.TrimPrefix(s[2:], "_"), marked, false
		}
		onlyZero = base == 0
	}
	if base == 0 {
		base = 10
	}
	return s, base, onlyZero
}

// packDigits converts digits of width bits each, in linear time.
func packDigits(s string, width int) *big.Int {
	words := make([]big.Word, len(s)*width/64+2)
	for i := range len(s) {
		digit, at := big.Word(digitValue(s[len(s)-1-i])), i*width
		words[at/64] |= digit << (at % 64)
		words[at/64+1] |= digit >> (64 - at%64)
	}
	return new(big.Int).SetBits(words)
}

// digitJoiner converts long texts by halves, so that the cost is that of multiplying.
type digitJoiner struct {
	base   int
	powers []*big.Int // powers[i] is base ** (shortDigits << i)
}

const shortDigits = 1024

func (j *digitJoiner) join(s string) *big.Int {
	if len(s) <= shortDigits {
		z, _ := new(big.Int).SetString(s, j.base) // the digits have been checked
		return z
	}
	level := bits.Len(uint((len(s)-1)/shortDigits)) - 1
	if j.powers == nil {
		j.powers = append(j.powers, new(big.Int).Exp(big.NewInt(int64(j.base)), big.NewInt(shortDigits), nil))
	}
	for len(j.powers) <= level {
		last := j.powers[len(j.powers)-1]
		j.powers = append(j.powers, new(big.Int).Mul(last, last))
	}
	cut := len(s) - shortDigits<<level
	z := j.join(s[:cut])
	return z.Add(z.Mul(z, j.powers[level]), j.join(s[cut:]))
}

// dropUnderscores removes underscores, each of which must lie between two digits.
func dropUnderscores(s string) (string, bool) {
	if strings.IndexByte(s, '_') < 0 {
		return s, true
	}
	for i := range len(s) {
		if s[i] == '_' && (i == 0 || i == len(s)-1 || !isDigit(s[i-1]) || !isDigit(s[i+1])) {
			return s, false
		}
	}
	return strings.ReplaceAll(s, "_", ""), true
}

// ParseFloat reads s as float(s) does.
func ParseFloat(s string) (float64, bool) {
	s, ok := dropUnderscores(trimSpace(s))
	x, n := scanFloat(s)
	return x, ok && n > 0 && n == len(s)
}

func skipDigits(s string, i, base int) int {
	for i < len(s) && digitValue(s[i]) < base {
		i++
	}
	return i
}

// scanSpecial reads a signed inf, infinity or nan from the start of s and returns its length.
func scanSpecial(s string) (float64, int) {
	word, negative := cutSign(s)
	for _, name := range [...]string{"infinity", "inf", "nan"} {
		if len(word) >= len(name) && strings.EqualFold(word[:len(name)], name) {
			x := math.Inf(1)
			if name == "nan" {
				x = arith.NaN()
			}
			return withSign(x, negative), len(s) - len(word) + len(name)
		}
	}
	return 0, 0
}

func withSign(x float64, negative bool) float64 {
	if negative {
		return math.Copysign(x, -1)
	}
	return x
}

// literal is a float's text in parts.
type literal struct {
	whole, fraction string
	exponent        int // saturated far beyond any text's length
}

// scanLiteral reads digits[.digits][marker[sign]digits] from the start of s and
// returns its length, which is zero if there is none.
func scanLiteral(s string, base int, marker byte) (l literal, n int) {
	n = skipDigits(s, 0, base)
	l.whole = s[:n]
	if n < len(s) && s[n] == '.' {
		end := skipDigits(s, n+1, base)
		l.fraction, n = s[n+1:end], end
	}
	if l.whole == "" && l.fraction == "" {
		return l, 0
	}
	if n < len(s) && s[n]|0x20 == marker {
		digits, negative := cutSign(s[n+1:])
		if count := skipDigits(digits, 0, 10); count > 0 {
			for i := range count {
				l.exponent = min(l.exponent*10+int(digits[i]-'0'), 1<<50)
			}
			if negative {
				l.exponent = -l.exponent
			}
			n = len(s) - len(digits) + count
		}
	}
	return l, n
}

// normalised rewrites l with the point before its first significant digit and a small
// exponent, since strconv loses count in very long texts. A digit is worth scale.
func (l literal) normalised(marker string, scale int) string {
	digits := strings.TrimLeft(l.whole+l.fraction, "0")
	exponent := l.exponent + scale*(len(digits)-len(l.fraction))
	return "0." + digits + marker + strconv.Itoa(max(-9999, min(exponent, 9999)))
}

// scanFloat reads the longest float at the start of s and returns its length.
func scanFloat(s string) (float64, int) {
	text, negative := cutSign(s)
	l, n := scanLiteral(text, 10, 'e')
	if n == 0 {
		return scanSpecial(s)
	}
	length := len(s) - len(text) + n
	if text = text[:n]; n > 400 {
		text = l.normalised("e", 1)
	}
	x, _ := strconv.ParseFloat(text, 64) // out of range is an infinity, as in Python
	return withSign(x, negative), length
}

// ParseHexFloat reads s as float.fromhex(s) does.
func ParseHexFloat(s string) (float64, *Error) {
	s = trimSpace(s)
	if x, n := scanSpecial(s); n > 0 && n == len(s) {
		return x, nil
	}
	s, negative := cutSign(s)
	if len(s) >= 2 && s[0] == '0' && s[1]|0x20 == 'x' {
		s = s[2:]
	}
	l, n := scanLiteral(s, 16, 'p')
	if n == 0 || n < len(s) {
		return 0, valueError("invalid hexadecimal floating-point string")
	}
	x, err := strconv.ParseFloat("0x"+l.normalised("p", 4), 64)
	if err != nil {
		return 0, &Error{OverflowError, "hexadecimal value too large to represent as a float"}
	}
	return withSign(x, negative), nil
}

// ParseComplex reads s as complex(s) does.
func ParseComplex(s string) (complex128, bool) {
	s, ok := dropUnderscores(trimSpace(s))
	if len(s) >= 2 && s[0] == '(' && s[len(s)-1] == ')' {
		s = trimSpace(s[1 : len(s)-1])
	}
	if !ok || s == "" {
		return 0, false
	}
	re, n := scanFloat(s)
	switch {
	case n == len(s):
		return complex(re, 0), true
	case s[len(s)-1]|0x20 != 'j':
		return 0, false
	case n > 0 && (s[n] == '+' || s[n] == '-'):
		s = s[n:]
	default:
		re = 0
	}
	s = s[:len(s)-1]
	if rest, negative := cutSign(s); rest == "" {
		return complex(re, withSign(1, negative)), true
	}
	im, n := scanFloat(s)
	return complex(re, im), n == len(s)
}

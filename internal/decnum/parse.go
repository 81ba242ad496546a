package decnum

import "strings"

// Parse reads a number and fits it to the context.
func (c *Context) Parse(s string) Decimal {
	x, ok := c.scan(s)
	if !ok {
		return c.fail(ConversionSyntax)
	}
	return c.Admit(x)
}

// Admit is Apply for a conversion, which refuses a NaN whose payload is too long.
func (c *Context) Admit(x Decimal) Decimal {
	if x.IsNaN() && !x.coef.isZero() && x.Digits() > c.maxPayloadDigits() {
		return c.fail(ConversionSyntax)
	}
	return c.Apply(x)
}

// Compose is Parse for a number in parts. digits are ASCII, and exp counts only if it is finite.
func (c *Context) Compose(kind Kind, neg bool, digits string, exp int) Decimal {
	switch kind {
	case Finite:
		return c.Admit(finite(neg, c.parseNat(digits), withinFar(exp)))
	case Infinite:
		return infinity(neg)
	}
	return c.Admit(special(neg, c.parseNat(digits), kind))
}

func cutSign(s string) (rest string, neg bool) {
	if s != "" && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

func cutDigits(s string) (digits, rest string) {
	i := 0
	for i < len(s) && s[i]-'0' <= 9 {
		i++
	}
	return s[:i], s[i:]
}

func (w *workspace) scan(s string) (x Decimal, ok bool) {
	s, neg := cutSign(s)
	whole, rest := cutDigits(s)
	var fraction string
	if rest != "" && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" {
		return w.scanSpecial(strings.ToLower(s), neg)
	}
	var exp int
	if rest != "" {
		if exp, ok = scanExponent(rest); !ok {
			return x, false
		}
	}
	if exp -= len(fraction); len(whole)+len(fraction) <= wordDigits {
		return finite(neg, word(extendWord(extendWord(0, whole), fraction)), exp), true
	}
	return finite(neg, w.parseNat(whole+fraction), exp), true
}

func scanExponent(s string) (exp int, ok bool) {
	unsigned, neg := cutSign(s[1:])
	digits, rest := cutDigits(unsigned)
	if s[0] != 'e' && s[0] != 'E' || digits == "" || rest != "" {
		return 0, false
	}
	exp = farExponent
	if digits = strings.TrimLeft(digits, "0"); len(digits) <= wordDigits {
		exp = int(min(extendWord(0, digits), farExponent))
	}
	if neg {
		exp = -exp
	}
	return exp, true
}

func (w *workspace) scanSpecial(s string, neg bool) (x Decimal, ok bool) {
	if s == "inf" || s == "infinity" {
		return infinity(neg), true
	}
	kind := QuietNaN
	if s, ok = strings.CutPrefix(s, "s"); ok {
		kind = SignalingNaN
	}
	s, ok = strings.CutPrefix(s, "nan")
	payload, rest := cutDigits(s)
	return special(neg, w.parseNat(payload), kind), ok && rest == ""
}

// extendWord returns n with more digits.
func extendWord(n uint64, digits string) uint64 {
	for i := range len(digits) {
		n = n*10 + uint64(digits[i]-'0')
	}
	return n
}

func (w *workspace) parseNat(digits string) nat {
	w.reserve(len(digits))
	w.result = w.result[:0]
	for end := len(digits); end > 0; end -= wordDigits {
		w.result = append(w.result, extendWord(0, digits[max(end-wordDigits, 0):end]))
	}
	return keep(w.result.trimmed())
}

package decnum

import (
	"bytes"
	"slices"
)

// Shift moves the digits of x to the left by y places, within the precision.
func (c *Context) Shift(x, y Decimal) Decimal {
	return c.byCount(x, y, c.Prec, func(n int) Decimal {
		if n >= 0 {
			x.coef = c.scale(c.lastDigits(x.coef, c.Prec-n), n)
		} else {
			x.coef, _ = c.split(c.lastDigits(x.coef, c.Prec), -n)
		}
		return x
	})
}

// Rotate is Shift where the digits that leave at one end come in at the other.
func (c *Context) Rotate(x, y Decimal) Decimal {
	return c.byCount(x, y, c.Prec, func(n int) Decimal {
		if n < 0 {
			n += c.Prec
		}
		first, last := c.split(c.lastDigits(x.coef, c.Prec), c.Prec-n)
		x.coef = c.plus(c.scale(last, n), first)
		return x
	})
}

// And combines two numbers that are written in ones and zeros.
func (c *Context) And(x, y Decimal) Decimal {
	return c.logical(x, y, 1, func(a, b byte) byte { return a & b })
}

// Or is like And.
func (c *Context) Or(x, y Decimal) Decimal {
	return c.logical(x, y, 1, func(a, b byte) byte { return a | b })
}

// Xor is like And.
func (c *Context) Xor(x, y Decimal) Decimal {
	return c.logical(x, y, 1, func(a, b byte) byte { return a ^ b })
}

// Invert exchanges ones and zeros, over the whole precision.
func (c *Context) Invert(x Decimal) Decimal {
	return c.logical(x, Decimal{}, c.Prec, func(a, _ byte) byte { return ^a })
}

// logical combines at least so many digits.
func (c *Context) logical(x, y Decimal, digits int, combine func(a, b byte) byte) Decimal {
	var operands [2][]byte
	for i, operand := range [...]Decimal{x, y} {
		operands[i] = c.appendNat(nil, operand.coef)
		if !operand.isFinite() || operand.neg() || operand.exp() != 0 || slices.Max(operands[i]) > '1' {
			return c.fail(InvalidOperation)
		}
		digits = max(digits, len(operands[i]))
	}
	digits = min(digits, c.Prec)
	c.reserve(digits)
	for i, text := range operands {
		padding := bytes.Repeat([]byte{'0'}, max(digits-len(text), 0))
		operands[i] = append(padding, text[max(len(text)-digits, 0):]...)
	}
	result := operands[0]
	for i, b := range operands[1] {
		result[i] = '0' + combine(result[i], b)&1
	}
	return Decimal{coef: c.parseNat(string(result))}
}

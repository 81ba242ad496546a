package format

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// The quick path runs a plan whose values are all strs, small ints and floats
// that their fields have shortcuts for. It runs no Python code, so it can use
// the engine's scratch buffer, and can give up at any point and leave no trace.
//
// A field begins at or below quickLimit, which leaves room for the widest number
// with its padding and lets short text be copied in whole blocks, whatever its length.
const (
	scratchSize = len(object.Engine{}.Scratch)
	quickLimit  = scratchSize - fmtplan.MaxShortWidth - 4*blockSize
	blockSize   = fmtplan.ShortLiteral
)

type (
	scratch = [scratchSize]byte
	block   = [blockSize]byte
)

// quick returns the result of a plan, or nil. names are those of the last values.
func quick(t *object.Thread, plan *fmtplan.Plan, values, names []object.Value) *object.Str {
	buf := &t.Engine.Scratch
	n, wide := 0, 0 // wide counts the bytes that do not begin a character
	shortcuts, positional := plan.Shortcuts, uint(len(values)-len(names))
	for i := range shortcuts {
		s := &shortcuts[i]
		if uint(n) > uint(quickLimit-blockSize) {
			return nil
		}
		if *(*block)(buf[n:]) = s.Literal; s.LiteralSize > blockSize {
			literal := plan.Fields[i].Literal
			if n+len(literal) > quickLimit {
				return nil
			}
			n += copy(buf[n:], literal)
		} else {
			n += int(s.LiteralSize)
		}
		at := int(s.Arg)
		if uint(at) >= positional {
			if at = namedPosition(&plan.Fields[i], values, names); at < 0 {
				return nil
			}
		}
		v, way := values[at], fmtplan.ByCall
		if x, ok := v.Small(); ok {
			if way = s.Int; way > fmtplan.BySpec {
				if way == fmtplan.Decimal && uint64(x) < 1e8 && !s.NumberLeft && s.Width <= 8 {
					n = putSmall(buf, n, s, uint64(x))
				} else {
					n = putNumber(buf, n, s, way, arith.Abs(x), x < 0)
				}
				continue
			}
		} else if x, ok := v.PlainFloat(); ok {
			switch way = s.Float; way {
			case fmtplan.Repr:
				n += len(numfmt.AppendFloatRepr(buf[n:n], x))
				continue
			case fmtplan.Fixed:
				if scaled, ok := arith.ScaleDecimal(x, int(s.Places)); ok {
					n = putNumber(buf, n, s, way, scaled, math.Signbit(x))
					continue
				}
			}
		} else if v.Exact() == object.KindStr {
			str := object.As[object.Str](v)
			text := str.String()
			if way = s.Str; n+len(text) > quickLimit {
				return nil
			}
			if way == fmtplan.Verbatim {
				missing := int(s.Width) - str.Len()
				if missing > 0 && s.TextRight {
					n, missing = putRun(buf, n, ' ', missing), 0
				}
				if n, wide = n+copy(buf[n:], text), wide+len(text)-str.Len(); missing > 0 {
					n = putRun(buf, n, ' ', missing)
				}
				continue
			}
		}
		if way == fmtplan.ByCall {
			return nil
		}
		out, ok := appendBySpec(buf[n:n], v, &plan.Fields[i])
		if n += len(out); !ok || n > quickLimit {
			return nil
		}
		wide += len(out) - wtf8.Count(object.View(out))
	}
	if n+len(plan.Tail) > scratchSize {
		return nil
	}
	if plan.Tail != "" {
		n += copy(buf[n:], plan.Tail)
	}
	return t.Strs.Copy(object.View(buf[:n]), n-wide-plan.WideBytes)
}

func namedPosition(f *fmtplan.Field, values, names []object.Value) int {
	for i, name := range names {
		if f.Arg == fmtplan.ByName && object.As[object.Str](name).String() == f.Name {
			return len(values) - len(names) + i
		}
	}
	return -1
}

// putRun writes count copies of c at n, and perhaps more after them, and returns their end.
func putRun(buf *scratch, n int, c byte, count int) int {
	end := n + count
	for word := uint64(c) * 0x0101010101010101; n < end; n += 8 {
		binary.LittleEndian.PutUint64(buf[n:], word)
	}
	return end
}

var powersOfTen = [...]uint64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// putNumber writes a whole number, or one with Places digits after the point, and returns its end.
func putNumber(buf *scratch, n int, s *fmtplan.Shortcut, way fmtplan.Way, u uint64, negative bool) int {
	length := bits.Len64(u | 1)
	digits := length * 1233 >> 12 // log10(2) is a little more than 1233/4096
	if u|1 >= powersOfTen[digits] {
		digits++
	}
	marks := 0 // the characters that are not digits
	switch way {
	case fmtplan.Hex:
		if digits = (length + 3) / 4; s.Prefix {
			marks = 2
		}
	case fmtplan.Fixed:
		digits, marks = max(digits, int(s.Places)+1), 1
	}
	if negative {
		marks++
	}
	missing := int(s.Width) - digits - marks
	if missing > 0 && !s.Zeros && !s.NumberLeft {
		n, missing = putRun(buf, n, ' ', missing), 0
	}
	if negative {
		buf[n] = '-'
		n++
	}
	if way == fmtplan.Hex {
		n = putHex(buf, n, s, u, digits, missing)
	} else {
		if missing > 0 && s.Zeros {
			n = putRun(buf, n, '0', missing)
		}
		if n = putDecimal(buf, n, u, digits); way == fmtplan.Fixed {
			n = putPoint(buf, n, int(s.Places))
		}
	}
	if missing > 0 && s.NumberLeft {
		n = putRun(buf, n, ' ', missing)
	}
	return n
}

func putHex(buf *scratch, n int, s *fmtplan.Shortcut, u uint64, digits, missing int) int {
	alphabet := "0123456789abcdefx"
	if s.Upper {
		alphabet = "0123456789ABCDEFX"
	}
	if s.Prefix {
		buf[n], buf[n+1] = '0', alphabet[16]
		n += 2
	}
	if missing > 0 && s.Zeros {
		n = putRun(buf, n, '0', missing)
	}
	out := buf[n : n+digits]
	for i := len(out) - 1; i >= 0; i-- {
		out[i], u = alphabet[u&15], u>>4
	}
	return n + digits
}

const (
	zeros  = 0x3030303030303030
	spaces = 0x2020202020202020
)

// eightDigits returns the digits of u, which is below 1e8, one in each byte and the first in the
// lowest. It halves the number three times, each time in all the lanes of a word at once;
// multiplying and shifting divides lanes this small exactly.
func eightDigits(u uint64) uint64 {
	high := uint64(uint32(u) / 1e4)
	u = high | (u-1e4*high)<<32
	high = u * 10486 >> 20 & 0x0000007F0000007F
	u = high | (u-100*high)<<16
	high = u * 103 >> 10 & 0x000F000F000F000F
	return high | (u-10*high)<<8
}

// putSmall writes a number that fits one word together with its padding.
func putSmall(buf *scratch, n int, s *fmtplan.Shortcut, u uint64) int {
	word := eightDigits(u)
	leading := uint(bits.TrailingZeros64(word|1<<56)) &^ 7 // the bits of the zeros in front
	if word |= zeros; !s.Zeros {
		word ^= (zeros ^ spaces) & (1<<(leading&63) - 1)
	}
	unused := min(leading, 64-8*uint(s.Width))
	binary.LittleEndian.PutUint64(buf[n:], word>>(unused&63))
	return n + 8 - int(unused/8)
}

// putDecimal writes u with so many digits, eight at a time.
func putDecimal(buf *scratch, n int, u uint64, digits int) int {
	if digits > 8 {
		n, u, digits = putDecimal(buf, n, u/1e8, digits-8), u%1e8, 8
	}
	binary.LittleEndian.PutUint64(buf[n:], (eightDigits(u)|zeros)>>(8*(8-digits)&63))
	return n + digits
}

// putPoint moves the last digits before n over a decimal point.
func putPoint(buf *scratch, n, places int) int {
	point := n - places
	for i := n; i > point; i-- {
		buf[i] = buf[i-1]
	}
	buf[point] = '.'
	return n + 1
}

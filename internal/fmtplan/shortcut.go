package fmtplan

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/numfmt"
)

// Way is how a field shows values of one built-in type.
type Way uint8

// The ways. All but ByCall run no Python code and cannot fail.
const (
	ByCall Way = iota
	// BySpec is for package numfmt, with the field's Spec.
	BySpec
	// Verbatim, Repr, Decimal, Hex and Fixed need only the Shortcut.
	Verbatim
	Repr
	Decimal
	Hex
	Fixed
)

// ShortLiteral is the size of Shortcut.Literal, and MaxShortWidth the greatest Width.
const (
	ShortLiteral  = 16
	MaxShortWidth = 128
)

// Shortcut is what the common fields come down to, for an exact str, int or float.
type Shortcut struct {
	// Literal is the start of the field's literal text, which can be copied in one move.
	Literal     [ShortLiteral]byte
	LiteralSize uint8 // at most one more than fits
	Arg         int32

	Str, Int, Float Way
	Width           uint8
	Places          uint8 // of Fixed
	// Text goes to the left and numbers to the right, unless these say otherwise.
	TextRight, NumberLeft bool
	Zeros                 bool // between the sign and the digits, in place of spaces
	Prefix, Upper         bool // of Hex
}

func (f *Field) findShortcut(syntax Syntax) {
	spec, s := &f.Spec, &f.Shortcut
	copy(s.Literal[:], f.Literal)
	s.LiteralSize, s.Arg = uint8(min(len(f.Literal), ShortLiteral+1)), int32(min(f.Arg, math.MaxInt32))
	isStr := f.Conversion == 's' && (syntax == Percent || f.SpecText == "")
	switch {
	case !f.HasSpec || f.Path != nil || f.Mistake != "" || f.StarWidth || f.StarPrecision || syntax == BytesPercent,
		max(spec.Width, spec.Precision, spec.MinDigits) > MaxShortWidth,
		syntax == Percent && (f.Arg == ByName || !strings.ContainsRune("sdiuoxXeEfFgG", f.Conversion)),
		syntax != Percent && f.Conversion != 0 && !isStr:
		return
	}
	plain := spec.Fill == "" && spec.Sign == 0 && !spec.NoNegZero && spec.Grouping == 0 && spec.MinDigits == 0 &&
		(spec.Align == 0 || !spec.Zero && (spec.Align == '<' || spec.Align == '>'))
	way := func(special Way, suits bool) Way {
		if plain && suits {
			return special
		}
		return BySpec
	}
	s.Width, s.TextRight, s.NumberLeft, s.Zeros = uint8(spec.Width), spec.Align == '>', spec.Align == '<', spec.Zero
	s.Prefix, s.Upper, s.Places = spec.Alt, spec.Type == 'X', uint8(max(spec.Precision, 0))
	if (spec.Type == 0 || spec.Type == 's') && spec.Grouping == 0 && MisfitForStr(spec) == "" {
		s.Str = way(Verbatim, !spec.Zero && spec.Precision < 0)
	}
	switch {
	case isStr && s.Str == Verbatim:
		if s.Int = Decimal; spec.Width == 0 {
			s.Float = Repr
		}
	case spec.IsFloatType():
		s.Int, s.Float = BySpec, way(Fixed, spec.Type == 'f' && spec.Precision > 0)
	case spec.Type == 0:
		s.Float = way(Repr, f.SpecText == "")
		fallthrough
	case strings.ContainsRune("dboxX", spec.Type):
		if spec.Precision >= 0 || spec.NoNegZero {
			break
		}
		if s.Int = way(Decimal, spec.Type == 0 || spec.Type == 'd'); spec.Type|0x20 == 'x' {
			s.Int = way(Hex, true)
		}
	}
}

// MisfitForStr names the part of a spec that a str does not allow, if any.
func MisfitForStr(spec *numfmt.Spec) string {
	switch {
	case spec.Sign == ' ':
		return "Space"
	case spec.Sign != 0:
		return "Sign"
	case spec.NoNegZero:
		return "Negative zero coercion (z)"
	case spec.Alt:
		return "Alternate form (#)"
	case spec.Align == '=':
		return "'=' alignment"
	}
	return ""
}

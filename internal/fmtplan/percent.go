package fmtplan

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/wtf8"
)

// ParsePercent parses a template of the % operator: WTF-8, or any bytes if isBytes.
func ParsePercent(template string, isBytes bool) *Plan {
	b := Builder{Syntax: Percent}
	if isBytes {
		b.Syntax = BytesPercent
	}
	position, counted := 0, 0
	for s := template; ; {
		literal, after, found := strings.Cut(s, "%")
		if b.Text(literal); !found {
			return b.Plan()
		}
		if rest, doubled := strings.CutPrefix(after, "%"); doubled {
			b.Text("%")
			s = rest
			continue
		}
		f := Field{Arg: len(b.fields), Spec: numfmt.Spec{Precision: -1}, HasSpec: true}
		if s = f.readModifiers(after, isBytes); f.Mistake == "" && s == "" {
			f.Mistake = "incomplete format"
		}
		if f.Mistake != "" {
			b.add(f)
			return b.Plan()
		}
		at, size := len(template)-len(s), 1
		if f.Conversion, f.Position = rune(s[0]), at; !isBytes {
			position, counted = position+wtf8.Count(template[counted:at]), at
			f.Conversion, size = wtf8.Decode(s)
			f.Position = position
		}
		s = s[size:]
		f.SpecText = after[:len(after)-len(s)]
		if f.Spec.Type = f.Conversion; !f.StarWidth && !f.StarPrecision {
			Settle(&f.Spec)
		}
		b.add(f)
	}
}

// readModifiers reads what comes between the percent sign and the conversion type.
func (f *Field) readModifiers(s string, isBytes bool) string {
	if strings.HasPrefix(s, "(") {
		end := closingParenthesis(s)
		if f.Arg = ByName; end < 0 {
			f.Mistake = IncompleteKey
			return ""
		}
		f.Name, s = s[1:end], s[end+1:]
	}
	flags := s[:len(s)-len(strings.TrimLeft(s, "-+ #0"))]
	f.Spec.Alt, f.Spec.Zero = strings.Contains(flags, "#"), strings.Contains(flags, "0")
	if strings.Contains(flags, "-") {
		f.Spec.Align = '<'
	}
	if strings.Contains(flags, "+") {
		f.Spec.Sign = '+'
	} else if strings.Contains(flags, " ") {
		f.Spec.Sign = ' '
	}
	if f.Spec.Width, f.StarWidth, s = cutAmount(s[len(flags):], math.MaxInt); f.Spec.Width < 0 {
		f.Mistake = "width too big"
	} else if digits, ok := strings.CutPrefix(s, "."); ok {
		if f.Spec.Precision, f.StarPrecision, s = cutAmount(digits, math.MaxInt32); f.Spec.Precision < 0 {
			if f.Mistake = "precision too big"; isBytes {
				f.Mistake = "prec too big"
			}
		}
	}
	if s != "" && (s[0] == 'h' || s[0] == 'l' || s[0] == 'L') {
		return s[1:]
	}
	return s
}

// IncompleteKey is the one mistake under % that is raised before the name is fetched.
const IncompleteKey = "incomplete format key"

func closingParenthesis(s string) int {
	for i, depth := 0, 0; i < len(s); i++ {
		switch s[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// cutAmount reads a star or a number, which is -1 if it exceeds limit.
func cutAmount(s string, limit int) (n int, star bool, rest string) {
	if rest, star = strings.CutPrefix(s, "*"); star {
		return 0, true, rest
	}
	for ; s != "" && s[0]-'0' < 10; s = s[1:] {
		if n > (limit-int(s[0]-'0'))/10 {
			return -1, false, s
		}
		n = n*10 + int(s[0]-'0')
	}
	return n, false, s
}

// Settle turns the flags of a % field, once its width and precision are known,
// into the spec that has the same effect under format.
func Settle(spec *numfmt.Spec) {
	switch spec.Type {
	case 'i', 'u':
		spec.Type = 'd'
		fallthrough
	case 'd', 'o', 'x', 'X':
		spec.MinDigits, spec.Precision = max(spec.Precision, 0), -1
	case 's', 'r', 'a', 'b', 'c':
		if spec.Zero = false; spec.Align == 0 {
			spec.Align = '>'
		}
	}
	spec.Zero = spec.Zero && spec.Align != '<'
}

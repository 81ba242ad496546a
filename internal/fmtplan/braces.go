package fmtplan

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Markup is literal text and the field after it, if any, as string.Formatter sees them.
type Markup struct {
	Literal    string
	HasField   bool
	Name, Spec string
	Conversion rune
}

// CutMarkup reads the first piece of a str.format template, which is not empty.
func CutMarkup(s string) (m Markup, rest, mistake string) {
	i := strings.IndexAny(s, "{}")
	switch {
	case i < 0:
		return Markup{Literal: s}, "", ""
	case i+1 < len(s) && s[i+1] == s[i]:
		return Markup{Literal: s[:i+1]}, s[i+2:], ""
	case s[i] == '}' || i+1 == len(s):
		return m, "", "Single '" + s[i:i+1] + "' encountered in format string"
	}
	m = Markup{Literal: s[:i], HasField: true}
	s = s[i+1:]
	end := nameEnd(s)
	if end == len(s) {
		return m, "", "expected '}' before end of string"
	}
	switch m.Name, s = s[:end], s[end:]; s[0] {
	case '{':
		return m, "", "unexpected '{' in field name"
	case '!':
		var size int
		if m.Conversion, size = wtf8.Decode(s[1:]); size == 0 {
			return m, "", "end of string while looking for conversion specifier"
		}
		if s = s[1+size:]; s != "" && s[0] != ':' && s[0] != '}' {
			return m, "", "expected ':' after conversion specifier"
		}
	}
	s = strings.TrimPrefix(s, ":")
	for i, depth := 0, 1; i < len(s); i++ {
		switch s[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				m.Spec = s[:i]
				return m, s[i+1:], ""
			}
		}
	}
	return m, "", "unmatched '{' in format spec"
}

func nameEnd(s string) int {
	for i, inBrackets := 0, false; i < len(s); i++ {
		switch c := s[i]; {
		case inBrackets:
			inBrackets = c != ']'
		case c == '[':
			inBrackets = true
		case c == '{' || c == '}' || c == ':' || c == '!':
			return i
		}
	}
	return len(s)
}

// CutName splits a field's name into the argument and the steps from it.
func CutName(name string) (first Step, path []Step) {
	head, rest := cutWord(name)
	for rest != "" {
		var step Step
		switch rest[0] {
		case '.':
			step.IsAttribute, step.Index = true, ByName
			step.Name, rest = cutWord(rest[1:])
		case '[':
			key, after, closed := strings.Cut(rest[1:], "]")
			if step, rest = keyStep(key), after; !closed {
				step.Mistake = "Missing ']' in format string"
			}
		default:
			step.Mistake = "Only '.' or '[' may follow ']' in format field specifier"
		}
		if step.Name == "" && step.Mistake == "" {
			step.Mistake = "Empty attribute in format string"
		}
		if path = append(path, step); step.Mistake != "" {
			break
		}
	}
	return keyStep(head), path
}

func cutWord(s string) (word, rest string) {
	if i := strings.IndexAny(s, ".["); i >= 0 {
		return s[:i], s[i:]
	}
	return s, ""
}

func keyStep(key string) Step {
	step, n := Step{Name: key, Index: ByName}, 0
	for _, r := range wtf8.All(key) {
		digit := ucd.DecimalValue(r)
		if digit < 0 {
			return step
		}
		if n > (math.MaxInt-digit)/10 {
			step.Mistake = "Too many decimal digits in format string"
			return step
		}
		n = n*10 + digit
	}
	if key != "" {
		step.Index = n
	}
	return step
}

// numbering gives positions to the fields that name none.
type numbering struct {
	next   int
	manual bool
}

func (n *numbering) assign(first Step) (arg int, mistake string) {
	switch {
	case first.Name == "" && n.manual:
		return 0, "cannot switch from manual field specification to automatic field numbering"
	case first.Name == "":
		n.next++
		return n.next - 1, ""
	case first.Index != ByName && n.next > 0:
		return 0, "cannot switch from automatic field numbering to manual field specification"
	}
	n.manual = n.manual || first.Index != ByName
	return first.Index, first.Mistake
}

// ParseBraces parses a template of str.format.
func ParseBraces(template string) *Plan { return new(numbering).parse(template, 2) }

func (n *numbering) parse(s string, depth int) *Plan {
	if depth == 0 {
		return &Plan{Fields: []Field{{Mistake: "Max string recursion exceeded"}}}
	}
	var b Builder
	for s != "" {
		var m Markup
		var f Field
		m, s, f.Mistake = CutMarkup(s)
		if b.Text(m.Literal); f.Mistake == "" {
			if !m.HasField {
				continue
			}
			n.describe(&f, m, depth)
		}
		if b.add(f); f.Mistake != "" {
			break
		}
	}
	return b.Plan()
}

func (n *numbering) describe(f *Field, m Markup, depth int) {
	first, path := CutName(m.Name)
	f.Name, f.Path, f.Conversion = first.Name, path, m.Conversion
	if f.Arg, f.Mistake = n.assign(first); strings.Contains(m.Spec, "{") {
		f.SpecText, f.Nested = m.Spec, n.parse(m.Spec, depth-1)
	} else {
		f.setSpec(m.Spec)
	}
}

package regex

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/sre"
)

// template is a replacement as the re module parses it: literals with groups between them.
type template struct {
	object.Header
	isStr    bool
	literals []string
	groups   []int
}

var templateType = object.NewType[template]("_sre.SRE_Template", object.ObjectType, 0)

func newTemplate(t *object.Thread, _ object.Value, items *object.List) (object.Value, error) {
	tmpl := object.New[template](templateType)
	valid := items.Len()%2 == 1
	for i, item := range items.Snapshot() {
		if i%2 == 0 {
			literal, err := subjectOf(t, item)
			tmpl.literals, tmpl.isStr, valid = append(tmpl.literals, literal.text), literal.isStr(), valid && err == nil
			continue
		}
		if !item.IsInt() {
			return object.Nil, object.TypeError.Errorf("an integer is required")
		}
		n, ok := item.Int64()
		tmpl.groups, valid = append(tmpl.groups, int(n)), valid && ok && n >= 0
	}
	if !valid {
		return object.Nil, object.TypeError.Errorf("invalid template")
	}
	return tmpl.Value(), nil
}

// templateFor has the re module parse a replacement.
func (p *pattern) templateFor(t *object.Thread, replacement subject) (*template, error) {
	if last := p.lastTemplate; last != nil && last.isStr == replacement.isStr() && p.lastReplacement == replacement.text {
		return last, nil
	}
	text := strings.Clone(replacement.text)
	parse, err := t.ImportFrom("re", "_compile_template")
	if err != nil {
		return nil, err
	}
	v, err := t.Call(parse, p.Value(), replacement.like(t, object.ReadOnly(text)))
	if err != nil {
		return nil, err
	}
	tmpl := object.Cast[template](v, templateType)
	if tmpl == nil {
		return nil, object.RuntimeError.Errorf("the result of compiling a replacement string is %s", v.TypeName())
	}
	for _, n := range tmpl.groups {
		if n > p.groups {
			return nil, object.IndexError.Errorf("no such group")
		}
	}
	p.lastReplacement, p.lastTemplate = text, tmpl
	return tmpl, nil
}

func (tmpl *template) append(out []byte, text string, span func(n int) (start, end int)) []byte {
	for i, n := range tmpl.groups {
		out = append(out, tmpl.literals[i]...)
		if start, end := span(n); start >= 0 {
			out = append(out, text[start:end]...)
		}
	}
	return append(out, tmpl.literals[len(tmpl.groups)]...)
}

// misfit is the error for a replacement that cannot be joined with the subject.
func (s *subject) misfit(replacement object.Value) error {
	if s.isStr() {
		return object.TypeError.Errorf("sequence item 0: expected str instance, %s found", replacement.TypeName())
	}
	return object.TypeError.Errorf("sequence item 0: expected a bytes-like object, %s found", replacement.TypeName())
}

func expand(t *object.Thread, m *match, v object.Value) (object.Value, error) {
	replacement, err := subjectOf(t, v)
	if err != nil {
		return object.Nil, err
	}
	tmpl, err := m.pattern.templateFor(t, replacement)
	switch {
	case err != nil:
		return object.Nil, err
	case tmpl.isStr != m.isStr() && len(tmpl.groups) > 0:
		return object.Nil, m.misfit(v)
	}
	if err := m.refresh(t); err != nil {
		return object.Nil, err
	}
	return replacement.like(t, tmpl.append(nil, m.text, m.captured)), nil
}

func sub(t *object.Thread, p *pattern, replacement, v object.Value, limit int) (object.Value, error) {
	result, _, err := substitute(t, p, replacement, v, limit)
	return result, err
}

func subCounted(t *object.Thread, p *pattern, replacement, v object.Value, limit int) (object.Value, error) {
	result, count, err := substitute(t, p, replacement, v, limit)
	return orError(object.TupleOf(result, object.Int(count)), err)
}

func substitute(t *object.Thread, p *pattern, replacement, v object.Value, limit int) (result object.Value, count int, err error) {
	var literal subject
	var tmpl *template
	isFunction := object.Callable(replacement)
	if !isFunction {
		if literal, err = subjectOf(t, replacement); err == nil && strings.IndexByte(literal.text, '\\') >= 0 {
			tmpl, err = p.templateFor(t, literal)
		}
	} else if limit == 0 {
		var found []*finding
		var recalled bool
		if found, recalled, err = p.recall(t, v); recalled {
			result, err = replaceRecalled(t, replacement, v, found)
			return result, len(found), err
		}
	}
	var c cursor
	if err == nil {
		err = c.open(t, p, v, 0, maxIndex)
	}
	if err != nil {
		return object.Nil, 0, err
	}
	var room [192]byte
	out, done := room[:0], 0
	for ; limit == 0 || count < limit; count++ {
		m, err := c.next(t, sre.Search)
		if m == nil && err == nil {
			break
		}
		if err != nil {
			return object.Nil, 0, err
		}
		switch out, done = append(out, c.text[done:m.Start]...), m.End; {
		case isFunction:
			var text string
			text, err = c.callReplacement(t, replacement, c.newMatch(m))
			out = append(out, text...)
		case literal.isStr() != c.isStr():
			err = c.misfit(replacement)
		case tmpl != nil:
			out = tmpl.append(out, c.text, m.Group)
		default:
			out = append(out, literal.text...)
		}
		if err == nil {
			err = t.CheckSize(len(out), 1)
		}
		if err != nil {
			return object.Nil, 0, err
		}
	}
	if count == 0 {
		return c.cut(t, 0, len(c.text)), 0, nil
	}
	return c.like(t, append(out, c.text[done:]...)), count, nil
}

func (s *subject) callReplacement(t *object.Thread, function object.Value, m *match) (string, error) {
	v, err := t.Call(function, m.Value())
	if err != nil || v.IsNone() {
		return "", err
	}
	if text := v.Str(); text != nil && s.isStr() {
		return text.String(), nil
	}
	replacement, err := subjectOf(t, v)
	if err != nil || replacement.isStr() != s.isStr() {
		return "", s.misfit(v)
	}
	return replacement.text, nil
}

package regex

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/sre"
	"github.com/krait/krait/internal/wtf8"
)

// subject is a str or a bytes-like object that is searched.
type subject struct {
	value object.Value
	text  string
}

func subjectOf(t *object.Thread, v object.Value) (subject, error) {
	if s := v.Str(); s != nil {
		return subject{v, s.String()}, nil
	}
	data, err := t.BytesOf(v)
	if err != nil {
		err = object.TypeError.Errorf("expected string or bytes-like object, got '%s'", v.TypeName())
	}
	return subject{v, object.View(data)}, err
}

func (s *subject) isStr() bool { return s.value.Kind() == object.KindStr }

func (s *subject) mayChange() bool { return !s.isStr() && s.value.Kind() != object.KindBytes }

// isWide reports whether offsets in bytes differ from indices.
func (s *subject) isWide() bool { return s.isStr() && !s.value.Str().IsASCII() }

// cut returns the str or bytes between two offsets.
func (s *subject) cut(t *object.Thread, start, end int) object.Value {
	part := s.text[start:end]
	switch exact := s.value.Exact(); {
	case len(part) == len(s.text) && (exact == object.KindStr || exact == object.KindBytes):
		return s.value
	case s.isStr():
		return t.Strs.Part(s.value.Str(), part).Value()
	case exact == object.KindBytes:
		return object.BytesFromString(part)
	}
	return object.NewBytes([]byte(part))
}

// cutGroup is cut, but gives fallback for a group that took no part.
func (s *subject) cutGroup(t *object.Thread, start, end int, fallback object.Value) object.Value {
	if start < 0 {
		return fallback
	}
	return s.cut(t, start, end)
}

// like returns a str or bytes, as the subject is, with a copy of data.
func (s *subject) like(t *object.Thread, data []byte) object.Value {
	if s.isStr() {
		return t.Strs.FromBytes(data).Value()
	}
	return object.BytesFromString(string(data))
}

// landmark is a place whose offset and index are both known. Other indices are
// counted from it, which keeps a walk through a long text linear.
type landmark struct{ offset, index int }

func (s *subject) index(from landmark, offset int) int {
	switch {
	case offset < 0 || !s.isWide():
		return offset
	case offset < from.offset:
		return from.index - wtf8.Count(s.text[offset:from.offset])
	}
	return from.index + wtf8.Count(s.text[from.offset:offset])
}

// cursor walks through the matches of a pattern in a subject.
type cursor struct {
	subject
	pattern     *pattern
	query       sre.Query
	pos, endPos int
	near        landmark
}

func (c *cursor) open(t *object.Thread, p *pattern, v object.Value, pos, endPos int) (err error) {
	if c.subject, err = subjectOf(t, v); err != nil {
		return err
	}
	switch {
	case p.source.IsNone() || c.isStr() == (p.source.Kind() == object.KindStr):
	case c.isStr():
		return object.TypeError.Errorf("cannot use a bytes pattern on a string-like object")
	default:
		return object.TypeError.Errorf("cannot use a string pattern on a bytes-like object")
	}
	length, s := len(c.text), v.Str()
	if s != nil {
		length = s.Len()
	}
	c.pattern, c.pos, c.endPos = p, min(max(pos, 0), length), min(max(endPos, 0), length)
	start, end := c.pos, c.endPos
	if s != nil {
		start, end = s.Offset(start), s.Offset(end)
	}
	c.query.Subject, c.query.Bytes, c.query.Start, c.near = c.text[:end], s == nil, start, landmark{start, c.pos}
	return nil
}

// next finds the next match. It returns nil if there is none, and otherwise a
// matcher that holds the match until Python code runs.
func (c *cursor) next(t *object.Thread, mode sre.Mode) (*sre.Matcher, error) {
	// A signal handler or another thread may use the pattern meanwhile, so its matcher is taken away.
	p, m := c.pattern, c.pattern.matcher
	if m == nil || p.thread != t {
		m = &sre.Matcher{Poll: t.Poll}
	}
	p.matcher, c.query.Mode = nil, mode
	found, err := m.Find(p.parsed, &c.query)
	if p.matcher, p.thread = m, t; err == sre.ErrMemory {
		err = object.NewException(object.MemoryError)
	}
	if !found {
		c.query.Start = len(c.text) + 1
		return nil, err
	}
	c.query.Start, c.query.MustAdvance = m.End, m.Start == m.End
	return m, nil
}

// nextMatch is next, with the result as a match object or None.
func (c *cursor) nextMatch(t *object.Thread, mode sre.Mode) (object.Value, error) {
	m, err := c.next(t, mode)
	switch {
	case err != nil:
		return object.Nil, err
	case m == nil:
		return object.None, nil
	}
	return c.newMatch(m).Value(), nil
}

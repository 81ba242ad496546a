package regex

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/sre"
)

// Filling in a template is a sub with a function, on the same str over and over. So a pattern
// remembers the matches in the short strs that it is given twice, with the texts of their groups.

const (
	recollections  = 64
	maxRecalledLen = 2048
	maxRecalled    = 256 // groups, of all the matches in one str
)

type recollection struct {
	candidate uintptr // the address of the last str to be turned away
	subject   *object.Str
	matches   []*finding
	crowded   bool // there are too many to keep
}

// recall returns all the matches in a subject, if they are remembered or now worth it.
func (p *pattern) recall(t *object.Thread, v object.Value) (matches []*finding, ok bool, err error) {
	if v.Exact() != object.KindStr || v.Str().Len() > maxRecalledLen {
		return nil, false, nil
	}
	if p.recent == nil {
		p.recent = new([recollections]recollection)
	}
	r := &p.recent[uint64(v.Address())*object.DictStrideFactor>>32%recollections]
	switch {
	case r.subject == v.Str():
		return r.matches, !r.crowded, nil
	case r.candidate != v.Address():
		r.candidate = v.Address()
		return nil, false, nil
	}
	var c cursor
	if err := c.open(t, p, v, 0, maxIndex); err != nil {
		return nil, false, err
	}
	most := maxRecalled/(p.groups+1) + 1
	_, err = c.each(t, most, func(m *sre.Matcher) error {
		f := c.newMatch(m).finding
		texts := make([]object.Value, len(f.spans))
		for n, span := range f.spans {
			texts[n] = f.cutGroup(t, span[0], span[1], object.None)
		}
		f.texts, matches = &texts, append(matches, f)
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	if *r = (recollection{subject: v.Str(), crowded: len(matches) == most}); !r.crowded {
		r.matches = matches
	}
	return r.matches, !r.crowded, nil
}

// replaceRecalled is substitute with a function, for matches that are known.
func replaceRecalled(t *object.Thread, function, v object.Value, found []*finding) (object.Value, error) {
	if len(found) == 0 {
		return v, nil
	}
	var room [192]byte
	s, out, done := &found[0].subject, room[:0], 0
	matches := make([]match, len(found))
	for i, f := range found {
		m := &matches[i]
		m.Value().SetShape(matchType.InstanceShape())
		m.finding = f
		text, err := s.callReplacement(t, function, m)
		if err != nil {
			return object.Nil, err
		}
		out, done = append(append(out, s.text[done:f.spans[0][0]]...), text...), f.spans[0][1]
		if err := t.CheckSize(len(out), 1); err != nil {
			return object.Nil, err
		}
	}
	return s.like(t, append(out, s.text[done:]...)), nil
}

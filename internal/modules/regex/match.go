package regex

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/sre"
)

type match struct {
	object.Header
	*finding
}

// finding is what a match says, which never changes if the subject is a str.
type finding struct {
	subject
	pattern     *pattern
	pos, endPos int
	first       int // the index at which the match starts
	lastGroup   int
	spans       [][2]int        // in bytes
	texts       *[]object.Value // of the groups, if the finding is remembered
}

var matchType = object.NewType[match]("re.Match", object.ObjectType, 0)

// allocMatch returns a match with so many spans, for most patterns in one allocation.
func allocMatch(spans int) *match {
	switch {
	case spans <= 1:
		return roomyMatch(spans, func(room *[1][2]int) [][2]int { return room[:] })
	case spans <= 3:
		return roomyMatch(spans, func(room *[3][2]int) [][2]int { return room[:] })
	case spans <= 6:
		return roomyMatch(spans, func(room *[6][2]int) [][2]int { return room[:] })
	}
	return roomyMatch(spans, func(*struct{}) [][2]int { return make([][2]int, spans) })
}

func roomyMatch[Room any](spans int, slice func(*Room) [][2]int) *match {
	whole := new(struct {
		match
		own  finding
		room Room
	})
	whole.Value().SetShape(matchType.InstanceShape())
	whole.finding, whole.own.spans = &whole.own, slice(&whole.room)[:spans]
	return &whole.match
}

func (c *cursor) newMatch(found *sre.Matcher) *match {
	c.near = landmark{found.Start, c.index(c.near, found.Start)}
	m := allocMatch(c.pattern.groups + 1)
	m.subject, m.pattern, m.pos, m.endPos, m.first, m.lastGroup = c.subject, c.pattern, c.pos, c.endPos, c.near.index, found.LastGroup
	for i := range m.spans {
		m.spans[i][0], m.spans[i][1] = found.Group(i)
	}
	return m
}

func init() {
	matchType.Doc = "The result of re.match() and re.search().\nMatch objects always have a boolean value of True."
	matchType.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		return object.As[match](self).group(t, key, object.None)
	}
	matchType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		m := object.As[match](self)
		whole, err := m.group(t, object.Int(0), object.None)
		if err != nil {
			return object.Nil, err
		}
		text, err := shortRepr(t, whole, 50)
		return orError(object.String(fmt.Sprintf("<re.Match object; span=%s, match=%s>", t.Show(m.span(0)), text)), err)
	}
	matchType.Define(defineMatch)
}

func defineMatch(d *object.Definition) {
	defineImmutable(d)
	ofGroup := func(name string, get func(m *match, n int) object.Value) *object.Spec {
		return object.Fn2(name+"($self, group=0, /)", func(t *object.Thread, m *match, key object.Value) (object.Value, error) {
			n, err := m.number(t, key)
			if err != nil {
				return object.Nil, err
			}
			return get(m, n), nil
		}).WithDirect(
			func(_ *object.Thread, m *match) object.Value { return get(m, 0) },
			func(_ *object.Thread, m *match, key object.Value) object.Value {
				if n := m.plainNumber(key); n >= 0 {
					return get(m, n)
				}
				return object.Nil
			},
		)
	}
	d.Methods(
		object.Raw("group($self, /, *args)", group).WithDirect(
			func(t *object.Thread, m *match) object.Value { return plainGroup(t, m, object.Int(0)) },
			plainGroup,
		),
		object.Fn2("groups($self, /, default=None)", groups),
		object.Fn2("groupdict($self, /, default=None)", groupDict),
		object.Fn2("expand($self, /, template)", expand),
		ofGroup("start", func(m *match, n int) object.Value { return m.edge(n, 0) }),
		ofGroup("end", func(m *match, n int) object.Value { return m.edge(n, 1) }),
		ofGroup("span", (*match).span),
	)
	object.Field(d, "string", func(m *match) object.Value { return m.value })
	object.Field(d, "re", func(m *match) object.Value { return m.pattern.Value() })
	object.Field(d, "pos", func(m *match) object.Value { return object.Int(m.pos) })
	object.Field(d, "endpos", func(m *match) object.Value { return object.Int(m.endPos) })
	object.Field(d, "lastindex", func(m *match) object.Value {
		if m.lastGroup == 0 {
			return object.None
		}
		return object.Int(m.lastGroup)
	})
	object.Field(d, "lastgroup", func(m *match) object.Value {
		if names := m.pattern.names.Items(); m.lastGroup < len(names) {
			return names[m.lastGroup]
		}
		return object.None
	})
	object.Field(d, "regs", func(m *match) object.Value {
		spans := object.MakeTuple(len(m.spans))
		for n := range m.spans {
			spans.Items()[n] = m.span(n)
		}
		return spans.Value()
	})
}

func (m *match) edge(n, side int) object.Value {
	return object.Int(m.index(landmark{m.spans[0][0], m.first}, m.spans[n][side]))
}

func (m *match) span(n int) object.Value { return object.TupleOf(m.edge(n, 0), m.edge(n, 1)) }

// Up to fewGroups, comparing names beats the dict.
const fewGroups = 8

// plainNumber returns the number of the group that an exact int or str names, or else -1.
func (m *match) plainNumber(key object.Value) int {
	if i, ok := key.Small(); ok && uint64(i) < uint64(len(m.spans)) {
		return int(i)
	}
	if key.Exact() != object.KindStr {
		return -1
	}
	if n := slices.Index(m.pattern.fewNames, key); n >= 0 {
		return n
	}
	if v := m.pattern.byName.GetStr(key.Str()); !v.IsNil() {
		if i, ok := v.Small(); ok && uint64(i) < uint64(len(m.spans)) {
			return int(i)
		}
	}
	return -1
}

// plainGroup returns a group of a str or bytes, or Nil.
func plainGroup(t *object.Thread, m *match, key object.Value) object.Value {
	switch n := m.plainNumber(key); {
	case n < 0 || m.mayChange():
		return object.Nil
	case m.texts != nil:
		return (*m.texts)[n]
	default:
		return m.cutGroup(t, m.spans[n][0], m.spans[n][1], object.None)
	}
}

// number returns the number of the group that key names.
func (m *match) number(t *object.Thread, key object.Value) (n int, err error) {
	if n := m.plainNumber(key); n >= 0 {
		return n, nil
	}
	if key.Type().Index == nil {
		key, err = m.pattern.byName.Get(t, key)
	}
	if n = -1; !key.IsNil() {
		n, err = t.AsIndex(key, nil)
	}
	if err == nil && uint(n) >= uint(len(m.spans)) {
		err = object.IndexError.Errorf("no such group")
	}
	return n, err
}

// refresh looks again at a subject that may have changed since the match.
func (m *match) refresh(t *object.Thread) (err error) {
	if m.mayChange() {
		m.subject, err = subjectOf(t, m.value)
	}
	return err
}

// captured returns a group's offsets within the subject as it is now.
func (m *match) captured(n int) (start, end int) {
	return min(m.spans[n][0], len(m.text)), min(m.spans[n][1], len(m.text))
}

func (m *match) group(t *object.Thread, key, fallback object.Value) (object.Value, error) {
	n, err := m.number(t, key)
	if err == nil {
		err = m.refresh(t)
	}
	if err != nil {
		return object.Nil, err
	}
	start, end := m.captured(n)
	return m.cutGroup(t, start, end, fallback), nil
}

func group(t *object.Thread, self object.Value, keys []object.Value, kw *object.Tuple) (object.Value, error) {
	m := object.As[match](self)
	switch err := object.NoKeywords("Match.group", kw); {
	case err != nil:
		return object.Nil, err
	case len(keys) == 0:
		return m.group(t, object.Int(0), object.None)
	case len(keys) == 1:
		return m.group(t, keys[0], object.None)
	}
	return m.tupleOfGroups(t, len(keys), func(i int) object.Value { return keys[i] }, object.None)
}

func groups(t *object.Thread, m *match, fallback object.Value) (object.Value, error) {
	return m.tupleOfGroups(t, len(m.spans)-1, func(i int) object.Value { return object.Int(i + 1) }, fallback)
}

func (m *match) tupleOfGroups(t *object.Thread, n int, key func(int) object.Value, fallback object.Value) (object.Value, error) {
	tuple := object.MakeTuple(n)
	for i := range n {
		var err error
		if tuple.Items()[i], err = m.group(t, key(i), fallback); err != nil {
			return object.Nil, err
		}
	}
	return tuple.Value(), nil
}

func groupDict(t *object.Thread, m *match, fallback object.Value) (object.Value, error) {
	dict := m.pattern.byName.Copy()
	for i, entry := range dict.Entries() {
		if entry.Key.IsNil() {
			continue
		}
		v, err := m.group(t, entry.Value, fallback)
		if err != nil {
			return object.Nil, err
		}
		dict.SetAt(i, v)
	}
	return dict.Value(), nil
}

package regex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/sre"
	"github.com/krait/krait/internal/types/alias"
)

type pattern struct {
	object.Header
	source        object.Value
	flags, groups int
	byName        *object.Dict
	names         *object.Tuple  // by group number
	fewNames      []object.Value // the first of them, interned
	code          []uint32
	parsed        *sre.Pattern

	matcher *sre.Matcher // idle, and polling thread
	thread  *object.Thread

	lastReplacement string
	lastTemplate    *template
	recent          *[recollections]recollection
}

var patternType = object.NewType[pattern]("re.Pattern", object.ObjectType, object.WeakReferable)

const windowParams = "($self, /, string, pos=0, endpos=9223372036854775807)"

func init() {
	patternType.Doc = "Compiled regular expression object."
	patternType.Repr, patternType.Hash, patternType.Compare = reprPattern, hashPattern, comparePatterns
	patternType.Define(func(d *object.Definition) {
		defineImmutable(d)
		d.Methods(
			finder("search", sre.Search), finder("match", sre.Match), finder("fullmatch", sre.FullMatch),
			object.Fn4("findall"+windowParams, findAll),
			object.Fn4("finditer"+windowParams, scannerOfType(matchIterType)),
			object.Fn4("scanner"+windowParams, scannerOfType(scannerType)),
			object.Fn3("split($self, /, string, maxsplit=0)", split),
			object.Fn4("sub($self, /, repl, string, count=0)", sub),
			object.Fn4("subn($self, /, repl, string, count=0)", subCounted),
		)
		object.Field(d, "pattern", func(p *pattern) object.Value { return p.source })
		object.Field(d, "flags", func(p *pattern) object.Value { return object.Int(p.flags) })
		object.Field(d, "groups", func(p *pattern) object.Value { return object.Int(p.groups) })
		object.Field(d, "groupindex", func(p *pattern) object.Value {
			if p.byName.Len() == 0 {
				return object.NewDict().Value()
			}
			return object.NewMappingProxy(p.byName.Value())
		})
	})
}

func defineImmutable(d *object.Definition) {
	alias.Generic(d)
	d.Methods(
		object.Fn1("__copy__($self, /)", object.SelfIter),
		object.Fn2("__deepcopy__($self, memo, /)", func(_ *object.Thread, self, _ object.Value) (object.Value, error) { return self, nil }),
	)
}

func finder(name string, mode sre.Mode) *object.Spec {
	return object.Fn4(name+windowParams, func(t *object.Thread, p *pattern, v object.Value, pos, endPos int) (object.Value, error) {
		var c cursor
		if err := c.open(t, p, v, pos, endPos); err != nil {
			return object.Nil, err
		}
		return c.nextMatch(t, mode)
	})
}

// each calls visit for the matches of a search: all if limit is zero, else no more than limit.
func (c *cursor) each(t *object.Thread, limit int, visit func(*sre.Matcher) error) (count int, err error) {
	for ; err == nil && (limit == 0 || count < limit); count++ {
		m, failure := c.next(t, sre.Search)
		if m == nil {
			return count, failure
		}
		if err = visit(m); err == nil {
			err = t.Poll()
		}
	}
	return count, err
}

func (c *cursor) group(t *object.Thread, m *sre.Matcher, n int, fallback object.Value) object.Value {
	start, end := m.Group(n)
	return c.cutGroup(t, start, end, fallback)
}

func findAll(t *object.Thread, p *pattern, v object.Value, pos, endPos int) (object.Value, error) {
	var c cursor
	if err := c.open(t, p, v, pos, endPos); err != nil {
		return object.Nil, err
	}
	found, empty := t.Draft(), c.cut(t, 0, 0)
	_, err := c.each(t, 0, func(m *sre.Matcher) error {
		if p.groups <= 1 {
			found.Append(c.group(t, m, p.groups, empty))
			return nil
		}
		groups := object.MakeTuple(p.groups)
		for i := range p.groups {
			groups.Items()[i] = c.group(t, m, i+1, empty)
		}
		found.Append(groups.Value())
		return nil
	})
	return orError(t.Fair(found).Value(), err)
}

func orError(v object.Value, err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return v, nil
}

func split(t *object.Thread, p *pattern, v object.Value, limit int) (object.Value, error) {
	var c cursor
	if err := c.open(t, p, v, 0, maxIndex); err != nil {
		return object.Nil, err
	}
	parts, done := t.Draft(), 0
	_, err := c.each(t, limit, func(m *sre.Matcher) error {
		parts.Append(c.cut(t, done, m.Start))
		for i := range p.groups {
			parts.Append(c.group(t, m, i+1, object.None))
		}
		done = m.End
		return nil
	})
	parts.Append(c.cut(t, done, len(c.text)))
	return orError(t.Fair(parts).Value(), err)
}

const maxIndex = 1<<63 - 1

// flagNames has the name of each bit of the flags.
var flagNames = [...]string{1: "IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"}

func reprPattern(t *object.Thread, self object.Value) (object.Value, error) {
	const localeFlag, unicodeFlag, asciiFlag = 4, 32, 256
	p := object.As[pattern](self)
	flags := p.flags
	if p.source.Kind() == object.KindStr && flags&(localeFlag|unicodeFlag|asciiFlag) == unicodeFlag {
		flags &^= unicodeFlag
	}
	var names []string
	for bit, name := range flagNames {
		if name != "" && flags&(1<<bit) != 0 {
			names, flags = append(names, "re."+name), flags&^(1<<bit)
		}
	}
	if flags != 0 {
		names = append(names, fmt.Sprintf("%#x", flags))
	}
	text, err := shortRepr(t, p.source, 200)
	if names != nil {
		text += ", " + strings.Join(names, "|")
	}
	return orError(object.String("re.compile("+text+")"), err)
}

func shortRepr(t *object.Thread, v object.Value, limit int) (string, error) {
	s, err := t.Repr(v)
	if err != nil {
		return "", err
	}
	return s.Sub(0, min(s.Len(), limit)).String(), nil
}

func hashPattern(t *object.Thread, self object.Value) (int64, error) {
	p := object.As[pattern](self)
	return t.Hash(object.TupleOf(p.source, object.Int(p.flags)))
}

func comparePatterns(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	p, q := object.As[pattern](self), object.Cast[pattern](other, patternType)
	if q == nil || op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	equal := p.flags == q.flags && p.source.Kind() == q.source.Kind() && slices.Equal(p.code, q.code)
	var err error
	if equal {
		equal, err = t.Equal(p.source, q.source)
	}
	return orError(object.Bool(equal == (op == object.Eq)), err)
}

// scanner gives one match after another. It keeps its subject from being resized.
type scanner struct {
	object.Header
	cursor
	buffer object.Buffer
}

var (
	scannerType   = object.NewType[scanner]("_sre.SRE_Scanner", object.ObjectType, 0)
	matchIterType = object.NewType[scanner]("callable_iterator", object.ObjectType, 0)
)

func init() {
	release := func(_ *object.Thread, self object.Value) (object.Value, error) {
		object.As[scanner](self).buffer.Close()
		return object.None, nil
	}
	scannerType.Del, matchIterType.Del, matchIterType.Iter = release, release, object.SelfIter
	matchIterType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		s := object.As[scanner](self)
		if v, err := s.nextMatch(t, sre.Search); !v.IsNone() {
			return v, err
		}
		s.buffer.Close()
		return object.Nil, nil
	}
	scannerType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn1("match($self, /)", func(t *object.Thread, s *scanner) (object.Value, error) { return s.nextMatch(t, sre.Match) }),
			object.Fn1("search($self, /)", func(t *object.Thread, s *scanner) (object.Value, error) { return s.nextMatch(t, sre.Search) }),
		)
		object.Field(d, "pattern", func(s *scanner) object.Value { return s.pattern.Value() })
	})
}

func scannerOfType(typ *object.Type) func(*object.Thread, *pattern, object.Value, int, int) (object.Value, error) {
	return func(t *object.Thread, p *pattern, v object.Value, pos, endPos int) (object.Value, error) {
		s := object.New[scanner](typ)
		err := s.open(t, p, v, pos, endPos)
		if err == nil && !s.isStr() {
			if s.buffer, err = t.Buffer(v); s.buffer.Release != nil {
				t.Engine.Mortal(t, s.Value())
			}
		}
		return orError(s.Value(), err)
	}
}

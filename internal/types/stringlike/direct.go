package stringlike

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

// The direct forms of the methods that programs call most, for exact strs.

type (
	thread = object.Thread
	str    = object.Str
)

func directStrip(side strs.Side) object.Direct {
	return object.Direct{
		func(t *thread, s *str) *str { return t.Strs.Part(s, strs.Text.TrimSpace(s.String(), side)) },
		func(t *thread, s, chars *str) *str {
			return t.Strs.Part(s, strs.Text.Trim(s.String(), chars.String(), side))
		},
	}
}

var directSplit = object.Direct{
	func(t *thread, s *str) *object.List {
		var room spanRoom
		return orNil[object.List](partList(t, s.Value(), strs.Text.Fields(room[:0], s.String(), -1)))
	},
	func(t *thread, s, sep *str) *object.List { return splitAt(t, s, sep, -1) },
	splitAt,
}

func splitAt(t *thread, s, sep *str, limit int) *object.List {
	if sep.Len() == 0 {
		return nil
	}
	var room spanRoom
	return orNil[object.List](partList(t, s.Value(), strs.Split(room[:0], s.String(), sep.String(), limit)))
}

var directJoin = object.Direct{
	func(t *thread, sep *str, l *object.List) *str {
		if l.Tag() != nil && l.Len() > 0 {
			return nil
		}
		return orNil[str](joinStrs(t, sep, l.Boxed()))
	},
	func(t *thread, sep *str, tuple *object.Tuple) *str {
		return orNil[str](joinStrs(t, sep, tuple.Items()))
	},
}

var directReplace = object.Direct{func(t *thread, s, old, replacement *str) *str {
	return orNil[str](replace(t, s.Value(), old.Value(), replacement.Value(), -1))
}}

func orNil[T any](v object.Value, _ error) *T { return object.As[T](v) }

// from returns the content of s from an index on, if that is within it.
func from(s *str, start int) (string, bool) {
	if uint(start) > uint(s.Len()) {
		return "", false
	}
	return s.String()[s.Offset(start):], true
}

var directFind = object.Direct{
	func(t *thread, s, sub *str) (int, bool) { return findFrom(t, s, sub, 0) },
	findFrom,
}

func findFrom(_ *thread, s, sub *str, start int) (int, bool) {
	rest, ok := from(s, start)
	i := strings.Index(rest, sub.String())
	if i >= 0 {
		i = start + lengthWithin(s, rest[:i])
	}
	return i, ok
}

var directStartsWith = object.Direct{func(_ *thread, s, prefix *str, start int) (bool, bool) {
	rest, ok := from(s, start)
	return strings.HasPrefix(rest, prefix.String()), ok
}}

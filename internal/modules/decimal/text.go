package decimal

import (
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
)

func init() {
	decimalType.Str = func(t *object.Thread, self object.Value) (object.Value, error) { return enclosed(t, "", self, "") }
	decimalType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return enclosed(t, "Decimal('", self, "')")
	}
}

func enclosed(t *object.Thread, before string, self object.Value, after string) (object.Value, error) {
	x := object.As[number](self).Decimal
	if text, ok := x.QuickAppend(append(t.Engine.Scratch[:0], before...)); ok {
		text = append(text, after...)
		return t.Strs.Copy(object.View(text), len(text)).Value(), nil
	}
	c, err := current(t)
	if err != nil {
		return object.Nil, err
	}
	return c.write(t, func(calc *decnum.Context, text []byte) []byte {
		text = calc.AppendString(append(text, before...), x, decnum.Notation{Capitals: c.capitals})
		return append(text, after...)
	})
}

func (c *context) show(t *object.Thread, v object.Value, notation decnum.Notation) (object.Value, error) {
	if err := checkOperands(v); err != nil {
		return object.Nil, err
	}
	return c.write(t, func(calc *decnum.Context, text []byte) []byte {
		return calc.AppendString(text, exactValue(calc, v), notation)
	})
}

func toScientific(t *object.Thread, c *context, v object.Value) (object.Value, error) {
	return c.show(t, v, decnum.Notation{Capitals: c.capitals})
}

func toEngineering(t *object.Thread, c *context, v object.Value) (object.Value, error) {
	return c.show(t, v, decnum.Notation{Capitals: c.capitals, Engineering: true})
}

func reduce(t *object.Thread, self object.Value) (object.Value, error) {
	text, err := decimalType.Str(t, self)
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(self.Type().Value(), object.TupleOf(text)), nil
}

// formatCache holds the specs that were last used, since a report repeats a few.
type formatCache struct {
	entries [4]struct {
		text     string
		capitals bool
		format   *decnum.Format
	}
	next int
}

// parse returns a spec's meaning, for reading, or nil if it has none.
func (cache *formatCache) parse(text string, capitals bool) *decnum.Format {
	for i := range cache.entries {
		if e := &cache.entries[i]; e.text == text && e.capitals == capitals && e.format != nil {
			return e.format
		}
	}
	f, ok := decnum.ParseFormat(text, capitals)
	if !ok {
		return nil
	}
	e := &cache.entries[cache.next]
	e.text, e.capitals, e.format = text, capitals, &f
	cache.next = (cache.next + 1) % len(cache.entries)
	return e.format
}

// format is __format__. The only locale is C, whose marks are the usual ones, so 'n' is 'g'.
func format(t *object.Thread, n *number, spec, override object.Value) (object.Value, error) {
	if spec.Str() == nil {
		return object.Nil, object.TypeError.Exception("format arg must be str")
	}
	if spec.Str().Len() == 0 && override.IsNil() {
		return enclosed(t, "", n.Value(), "")
	}
	c, err := current(t)
	if err != nil {
		return object.Nil, err
	}
	f := c.state.format.parse(spec.Str().String(), c.capitals)
	if f == nil {
		return object.Nil, object.ValueError.Exception("invalid format string")
	}
	if f.Type == 'N' {
		err = t.Warn(object.DeprecationWarning, "Format specifier 'N' is deprecated")
	}
	if err == nil && !override.IsNil() {
		f, err = withMarks(*f, override.Dict())
	}
	if err != nil {
		return object.Nil, err
	}
	return c.write(t, func(calc *decnum.Context, text []byte) []byte { return calc.AppendFormat(text, n.Decimal, f) })
}

// withMarks returns f with the marks in a dict like that of locale.localeconv, but with a str for
// the grouping.
func withMarks(f decnum.Format, marks *object.Dict) (*decnum.Format, error) {
	if marks == nil {
		return nil, object.TypeError.Exception("optional argument must be a dict")
	}
	for key, field := range map[string]*string{"decimal_point": &f.Point, "thousands_sep": &f.Separator, "grouping": &f.Groups} {
		if v := marks.GetString(key); !v.IsNil() {
			if v.Str() == nil {
				return nil, object.TypeError.Exception("bad argument type for built-in operation")
			}
			*field = v.Str().String()
		}
	}
	isWide := func(r rune) bool { return r >= utf8.RuneSelf }
	if f.Point == "" || len(f.Point) > utf8.UTFMax || len(f.Separator) > utf8.UTFMax || strings.ContainsFunc(f.Groups, isWide) {
		return nil, object.ValueError.Exception("invalid override dict")
	}
	return &f, nil
}

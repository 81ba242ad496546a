package csv

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

type writer struct {
	object.Header
	dialect *dialect
	write   object.Value
	special byteSet
	spare   []byte // for the next record
}

var writerType = object.NewType[writer]("_csv.writer", object.ObjectType, object.Subclassable)

func init() {
	writerType.Define(func(d *object.Definition) {
		object.Field(d, "dialect", func(w *writer) object.Value { return w.dialect.Value() })
		d.Methods(object.Fn2("writerow($self, row, /)", writeRow), object.Fn2("writerows($self, rows, /)", writeRows))
	})
}

func newWriter(t *object.Thread, file, base object.Value, changes *object.Dict) (_ object.Value, err error) {
	w := object.New[writer](writerType)
	if w.write, err = t.OptionalAttr(file, t.Intern("write")); err != nil {
		return object.Nil, err
	} else if w.write.IsNil() || !object.Callable(w.write) {
		return object.Nil, object.TypeError.Exception(`argument 1 must have a "write" method`)
	} else if w.dialect, err = derive(t, base, changes); err != nil {
		return object.Nil, err
	}
	w.special = firstBytes("\r\n"+w.dialect.terminator, w.dialect.delimiter, w.dialect.escape, w.dialect.quote)
	return w.Value(), nil
}

func writeRows(t *object.Thread, w *writer, rows object.Value) (object.Value, error) {
	return object.None, t.Each(rows, func(row object.Value) error {
		_, err := writeRow(t, w, row)
		return err
	})
}

func writeRow(t *object.Thread, w *writer, row object.Value) (object.Value, error) {
	if !object.Iterable(row) {
		return object.Nil, errorType.Errorf("iterable expected, not %s", row.TypeName())
	}
	d, out, count, last := w.dialect, w.spare[:0], 0, object.Nil
	w.spare = nil
	err := t.Each(row, func(v object.Value) (err error) {
		if count++; count > 1 {
			out = wtf8.Append(out, d.delimiter)
		}
		last = v
		out, err = w.appendField(t, out, v)
		return err
	})
	if err == nil && count > 0 && len(out) == 0 {
		out, err = d.appendEmpty(out, last, "single empty field record must be quoted")
	}
	if err != nil {
		return object.Nil, err
	}
	w.spare = append(out, d.terminator...)
	return t.Call(w.write, object.StrFromBytes(w.spare).Value())
}

// appendEmpty quotes an empty field that would otherwise be lost, if that keeps its meaning.
func (d *dialect) appendEmpty(out []byte, v object.Value, complaint string) ([]byte, error) {
	if d.quoting == quoteNone || v.IsNone() && (d.quoting == quoteStrings || d.quoting == quoteNotNull) {
		return out, errorType.Exception(complaint)
	}
	return wtf8.Append(wtf8.Append(out, d.quote), d.quote), nil
}

func (d *dialect) alwaysQuotes(v object.Value) bool {
	switch typ := v.Type(); d.quoting {
	case quoteNonNumeric:
		return typ.Index == nil && typ.Int == nil && typ.Float == nil && v.Complex() == nil
	case quoteStrings:
		return v.Str() != nil
	case quoteNotNull:
		return !v.IsNone()
	}
	return d.quoting == quoteAll
}

func (w *writer) appendField(t *object.Thread, out []byte, v object.Value) ([]byte, error) {
	d, text := w.dialect, ""
	if s := v.Str(); s != nil {
		text = s.String()
	} else if !v.IsNone() {
		s, err := t.Str(v)
		if err != nil {
			return out, err
		}
		text = s.String()
	}
	if text == "" && d.delimiter == ' ' && d.skipSpace {
		return d.appendEmpty(out, v, "empty field must be quoted if delimiter is a space and skipinitialspace is true")
	}
	start, quoted := len(out), d.alwaysQuotes(v)
	for {
		plain, rest := w.special.cut(text)
		if out = append(out, plain...); rest == "" {
			break
		}
		c, size := wtf8.Decode(rest)
		switch text = rest[size:]; {
		case c != d.delimiter && c != d.escape && c != d.quote && !d.endsLine(c):
		case d.quoting == quoteNone, c == d.escape, c == d.quote && !d.doubleQuote:
			if d.escape == unset {
				return out, errorType.Exception("need to escape, but no escapechar set")
			}
			out = wtf8.Append(out, d.escape)
		case c == d.quote:
			out, quoted = wtf8.Append(out, c), true
		default:
			quoted = true
		}
		out = append(out, rest[:size]...)
	}
	if quoted {
		var room [4]byte
		quote := wtf8.Append(room[:0], d.quote)
		out = append(slices.Insert(out, start, quote...), quote...)
	}
	return out, nil
}

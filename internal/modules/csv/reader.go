package csv

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

type reader struct {
	object.Header
	dialect  *dialect
	settings *settings
	lines    object.Value
	lineNum  int
	quote    rune // the dialect's, unless quoting is off
	special  byteSet

	fields []object.Value
	field  []byte
	quoted bool
	state  state
}

// state is where the reader is in a record when a character or the end of a line comes.
type state uint8

const (
	beforeField state = iota
	inField
	inQuotes
	afterQuote // a quote that either closes the field or is doubled
	afterEscape
	afterQuotedEscape
	afterEscapedBreak
)

var readerType = object.NewType[reader]("_csv.reader", object.ObjectType, object.Subclassable)

func init() {
	readerType.Iter = object.SelfIter
	readerType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.As[reader](self).next(t)
	}
	readerType.Define(func(d *object.Definition) {
		object.Field(d, "dialect", func(r *reader) object.Value { return r.dialect.Value() })
		object.Field(d, "line_num", func(r *reader) object.Value { return object.Int(r.lineNum) })
	})
}

func newReader(t *object.Thread, iterable, base object.Value, changes *object.Dict) (_ object.Value, err error) {
	r := object.New[reader](readerType)
	if r.lines, err = t.Iter(iterable); err != nil {
		return object.Nil, err
	} else if r.dialect, err = derive(t, base, changes); err != nil {
		return object.Nil, err
	}
	if r.settings, r.quote = object.State[settings](t), r.dialect.quote; r.dialect.quoting == quoteNone {
		r.quote = unset
	}
	r.special = firstBytes("\r\n", r.dialect.delimiter, r.dialect.escape, r.quote)
	return r.Value(), nil
}

func (r *reader) next(t *object.Thread) (object.Value, error) {
	r.fields, r.field, r.quoted, r.state = r.fields[:0], r.field[:0], false, beforeField
	for done := false; !done; {
		line, err := t.Next(r.lines)
		switch {
		case err != nil:
		case !line.IsNil() && line.Str() == nil:
			err = errorType.Errorf("iterator should return strings, not %s (the file should be opened in text mode)", line.TypeName())
		case !line.IsNil():
			r.lineNum++
			done, err = r.parse(t, line.Str().String())
		case len(r.field) == 0 && r.state != inQuotes:
			return object.Nil, nil
		case r.dialect.strict:
			err = errorType.Exception("unexpected end of data")
		default:
			done, err = true, r.endField(t)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return object.NewList(r.fields...).Value(), nil
}

// parse takes in a line, and reports whether it ends the record.
func (r *reader) parse(t *object.Thread, line string) (done bool, err error) {
	d := r.dialect
	if r.state == beforeField && onlyBreaks(line) {
		return true, nil
	}
	for line != "" && err == nil {
		if r.state == beforeField && line[0] != ' ' && !r.special[line[0]] {
			r.state = inField
		}
		if r.state == inField || r.state == inQuotes {
			var plain string
			plain, line = r.special.cut(line)
			if r.field = append(r.field, plain...); line == "" {
				break
			}
		}
		c, size := wtf8.Decode(line)
		char, isBreak := line[:size], c == '\n' || c == '\r'
		line = line[size:]
		switch state := r.state; {
		case state == afterEscape && isBreak:
			r.add(char, afterEscapedBreak)
		case state == afterEscape:
			r.add(char, inField)
		case state == inQuotes && c == d.escape:
			r.state = afterQuotedEscape
		case state == inQuotes && c == r.quote:
			if r.state = inField; d.doubleQuote {
				r.state = afterQuote
			}
		case state == inQuotes, state == afterQuotedEscape, state == afterQuote && c == r.quote:
			r.add(char, inQuotes)
		case isBreak && !onlyBreaks(line):
			err = errorType.Exception("new-line character seen in unquoted field - do you need to open the file with newline=''?")
		case isBreak:
			return true, r.endField(t)
		case state == beforeField && c == r.quote:
			r.quoted, r.state = true, inQuotes
		case state == beforeField && c == ' ' && d.skipSpace:
		case c == d.delimiter:
			err = r.endField(t)
		case state == afterQuote && d.strict:
			err = errorType.Errorf("'%c' expected after '%c'", d.delimiter, d.quote)
		case state != afterQuote && c == d.escape:
			r.state = afterEscape
		default:
			r.add(char, inField)
		}
	}
	switch {
	case err != nil:
		return false, err
	case r.state == afterEscape:
		r.add("\n", inField)
	case r.state == afterQuotedEscape:
		r.add("\n", inQuotes)
	case r.state != inQuotes && r.state != afterEscapedBreak:
		return true, r.endField(t)
	}
	return false, r.checkLength()
}

func onlyBreaks(s string) bool {
	for i := range len(s) {
		if s[i] != '\n' && s[i] != '\r' {
			return false
		}
	}
	return true
}

func (r *reader) add(char string, next state) { r.field, r.state = append(r.field, char...), next }

func (r *reader) checkLength() error {
	if limit := r.settings.fieldLimit; len(r.field) > max(limit, 0) && wtf8.Count(object.View(r.field)) > limit {
		return errorType.Errorf("field larger than field limit (%d)", limit)
	}
	return nil
}

func (r *reader) endField(t *object.Thread) error {
	err := r.checkLength()
	v, quoting := t.Strs.FromBytes(r.field).Value(), r.dialect.quoting
	switch {
	case err != nil || r.quoted:
	case len(r.field) == 0 && (quoting == quoteNotNull || quoting == quoteStrings):
		v = object.None
	case len(r.field) > 0 && (quoting == quoteNonNumeric || quoting == quoteStrings):
		v, err = t.Call(object.FloatType.Value(), v)
	}
	r.fields, r.field, r.quoted, r.state = append(r.fields, v), r.field[:0], false, beforeField
	return err
}

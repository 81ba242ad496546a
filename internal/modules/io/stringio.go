package io

import (
	"io"
	"math"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// stringIO is StringIO.
type stringIO struct {
	base
	ready    bool
	data     []byte // in WTF-8
	length   int    // of data, in characters
	position int    // in characters; it may be past the end
	offset   int    // in bytes, of position or the end
	newline  newlineMode
	newlines newlineDecoder
}

var stringIOType = object.NewType[stringIO]("_io.StringIO", textBaseType, object.Subclassable)

func init() {
	stringIOType.Doc = "A stream of text in memory."
	stringIOType.New, stringIOType.Next = allocate[stringIO], stringIONext
	stringIOType.Init = object.Fn3(`StringIO($self, /, initial_value='', newline='\n')`, initStringIO).Call
	stringIOType.Define(defineStringIO)
}

func defineStringIO(d *object.Definition) {
	fact := func(get func(*stringIO) object.Value) object.UnaryFunc {
		return func(_ *object.Thread, self object.Value) (object.Value, error) {
			s := object.As[stringIO](self)
			return get(s), s.check()
		}
	}
	yes := fact(func(*stringIO) object.Value { return object.True })
	d.Methods(
		object.Fn1("readable($self, /)", yes), object.Fn1("writable($self, /)", yes), object.Fn1("seekable($self, /)", yes),
		object.Fn1("tell($self, /)", fact(func(s *stringIO) object.Value { return object.Int(s.position) })),
		object.Fn1("getvalue($self, /)", fact((*stringIO).value)),
		object.Fn1("__getstate__($self, /)", fact((*stringIO).state)),
		object.Fn2("__setstate__($self, state, /)", setStringIOState),
		stringIOReading("read", false), stringIOReading("readline", true),
		object.Fn2("write($self, s, /)", stringIOWrite),
		object.Fn3("seek($self, pos, whence=0, /)", stringIOSeek),
		object.Fn2("truncate($self, pos=None, /)", stringIOTruncate),
		object.Fn1("close($self, /)", func(_ *object.Thread, s *stringIO) (object.Value, error) {
			s.closed, s.data, s.length, s.offset = true, nil, 0, 0
			return object.None, nil
		}),
	)
	d.Getter("newlines", fact(func(s *stringIO) object.Value { return s.newlines.newlines() }))
	d.Getter("line_buffering", fact(func(*stringIO) object.Value { return object.False }))
}

func (s *stringIO) check() error {
	switch {
	case !s.ready:
		return errUninitialized()
	case s.closed:
		return object.ValueError.Exception("I/O operation on closed file")
	}
	return nil
}

func (s *stringIO) value() object.Value {
	return object.NewStrLen(string(s.data), s.length).Value()
}

func (s *stringIO) state() object.Value {
	newline := object.String(s.newline.ending)
	if s.newline.translated {
		newline = object.None
	}
	return object.TupleOf(s.value(), newline, object.Int(s.position), savedAttributes(s.Value()))
}

func initStringIO(t *object.Thread, s *stringIO, initial, newline object.Value) (object.Value, error) {
	if !newline.IsNone() && newline.Str() == nil {
		return object.Nil, object.TypeError.Errorf("newline must be str or None, not %s", newline.TypeName())
	}
	mode, ok := parseNewline(newline.Str())
	if !ok {
		return object.Nil, object.ValueError.Errorf("illegal newline value: %s", t.Show(newline))
	}
	if !initial.IsNone() && initial.Str() == nil {
		return object.Nil, object.TypeError.Errorf("initial_value must be str or None, not %s", initial.TypeName())
	}
	*s = stringIO{base: s.base, ready: true, newline: mode}
	s.closed, s.newlines.translate = false, mode.translated
	var err error
	if !initial.IsNone() {
		_, err = stringIOWrite(t, s, initial)
	}
	s.moveTo(0)
	return none(err)
}

// moveTo sets the position, in time proportional to the distance.
func (s *stringIO) moveTo(position int) {
	from, to := min(s.position, s.length), min(position, s.length)
	switch {
	case to == s.length:
		s.offset = len(s.data)
	case to == 0 || s.length == len(s.data):
		s.offset = to
	case to >= from:
		s.offset += prefix(object.View(s.data[s.offset:]), to-from)
	default:
		for ; from > to; from-- {
			_, size := wtf8.DecodeLast(object.View(s.data[:s.offset]))
			s.offset -= size
		}
	}
	s.position = position
}

func (s *stringIO) read(limit int, oneLine bool) *object.Str {
	text := object.View(s.data[s.offset:])
	if limit >= 0 {
		text = text[:prefix(text, limit)]
	}
	if oneLine {
		if end := s.newline.lineEnd(text); end >= 0 {
			text = text[:end]
		}
	}
	result := copyOf(text)
	s.position, s.offset = s.position+result.Len(), s.offset+len(text)
	return result
}

func stringIOReading(name string, oneLine bool) *object.Spec {
	return object.Fn2(name+"($self, size=-1, /)", func(t *object.Thread, s *stringIO, size object.Value) (object.Value, error) {
		limit, err := sizeOrAll(t, size)
		if err = either(err, s.check()); err != nil {
			return object.Nil, err
		}
		return s.read(limit, oneLine).Value(), nil
	})
}

func stringIONext(t *object.Thread, self object.Value) (object.Value, error) {
	s := object.As[stringIO](self)
	if err := s.check(); err != nil {
		return object.Nil, err
	}
	if self.Type() != stringIOType {
		return nextLine(t, self)
	}
	if s.offset == len(s.data) {
		return object.Nil, nil
	}
	return s.read(-1, true).Value(), nil
}

func stringIOWrite(t *object.Thread, s *stringIO, v object.Value) (object.Value, error) {
	given := v.Str()
	if given == nil {
		return object.Nil, object.TypeError.Errorf("string argument expected, got '%s'", v.TypeName())
	}
	if err := s.check(); err != nil || given.Len() == 0 {
		return object.Int(0), err
	}
	text := s.newline.written(given.String())
	if s.newline.universal() {
		text = s.newlines.scan(text, true)
	}
	count := given.Len() + len(text) - len(given.String()) // line endings are ASCII
	if s.position > math.MaxInt-count {
		return object.Nil, object.OverflowError.Exception("new buffer size too large")
	}
	if err := t.CheckSize(s.position+len(text), 1); err != nil {
		return object.Nil, err
	}
	if gap := s.position - s.length; gap >= 0 {
		s.data = append(append(s.data, make([]byte, gap)...), text...)
		s.offset = len(s.data)
	} else {
		end := s.offset + prefix(object.View(s.data[s.offset:]), count)
		if end-s.offset == len(text) {
			copy(s.data[s.offset:], text)
		} else {
			s.data = slices.Replace(s.data, s.offset, end, object.ReadOnly(text)...)
		}
		s.offset += len(text)
	}
	s.position += count
	s.length = max(s.length, s.position)
	return object.Int(given.Len()), nil
}

func stringIOSeek(t *object.Thread, s *stringIO, position, whence int) (object.Value, error) {
	switch err := s.check(); {
	case err != nil:
		return object.Nil, err
	case whence < io.SeekStart || whence > io.SeekEnd:
		return object.Nil, object.ValueError.Errorf("Invalid whence (%d, should be 0, 1 or 2)", whence)
	case whence == io.SeekStart && position < 0:
		return object.Nil, object.ValueError.Errorf("Negative seek position %d", position)
	case whence != io.SeekStart && position != 0:
		return object.Nil, osError(t, "Can't do nonzero cur-relative seeks")
	}
	s.moveTo([...]int{position, s.position, s.length}[whence])
	return object.Int(s.position), nil
}

func stringIOTruncate(t *object.Thread, s *stringIO, limit object.Value) (object.Value, error) {
	size, err := truncation(t, limit, s.position)
	if err = either(err, s.check()); err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return object.Nil, object.ValueError.Errorf("Negative size value %d", size)
	}
	if position := s.position; size < s.length {
		s.moveTo(size)
		s.data, s.length = s.data[:s.offset], size
		s.moveTo(position)
	}
	return object.Int(size), nil
}

func setStringIOState(t *object.Thread, s *stringIO, state object.Value) (object.Value, error) {
	if s.closed {
		return object.Nil, s.check()
	}
	items, err := stateItems(s.Value(), state, 4)
	if err == nil {
		_, err = initStringIO(t, s, items[0], items[1])
	}
	if err != nil {
		return object.Nil, err
	}
	if text := items[0].Str(); text != nil { // its line endings were translated once already
		s.data, s.length = []byte(text.String()), text.Len()
	}
	position, err := restoreState(t, s.Value(), items[2], items[3])
	s.moveTo(position)
	return none(err)
}

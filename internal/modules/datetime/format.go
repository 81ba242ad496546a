package datetime

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/modules/time"
	"github.com/krait/krait/internal/object"
)

// precision is the last field of a clock that is written.
type precision int

const (
	toHours precision = iota
	toMinutes
	toSeconds
	toMillis
	toMicros
)

var precisionNames = [...]string{"hours", "minutes", "seconds", "milliseconds", "microseconds"}

func precisionFor(clock int64) precision {
	if clock%second == 0 {
		return toSeconds
	}
	return toMicros
}

func appendClock(dst []byte, clock int64, hourDigits int, separator string, p precision) []byte {
	dst = appendDigits(dst, int(clock/hour), hourDigits)
	if p >= toMinutes {
		dst = appendDigits(append(dst, separator...), int(clock/minute%60), 2)
	}
	if p >= toSeconds {
		dst = appendDigits(append(dst, separator...), int(clock/second%60), 2)
	}
	switch p {
	case toMillis:
		dst = appendDigits(append(dst, '.'), int(clock%second/1000), 3)
	case toMicros:
		dst = appendDigits(append(dst, '.'), int(clock%second), 6)
	}
	return dst
}

func appendOffset(dst []byte, offset int64, separator string) []byte {
	sign, p := byte('+'), precisionFor(offset)
	if offset < 0 {
		sign, offset = '-', -offset
	}
	if offset%minute == 0 {
		p = toMinutes
	}
	return appendClock(append(dst, sign), offset, 2, separator, p)
}

func (m *moment) appendOffset(t *object.Thread, dst []byte, separator string) ([]byte, error) {
	offset, aware, err := m.offset(t, nameUTCOffset)
	if aware {
		dst = appendOffset(dst, offset, separator)
	}
	return dst, err
}

func (r *reading) appendDate(dst []byte) []byte {
	dst = append(appendDigits(dst, int(r.year), 4), '-')
	dst = append(appendDigits(dst, int(r.month), 2), '-')
	return appendDigits(dst, int(r.day), 2)
}

// isoClock returns prefix followed by the time of day and the offset.
func (m *moment) isoClock(t *object.Thread, prefix []byte, timespec string) (object.Value, error) {
	p := precisionFor(m.clock)
	if timespec != "auto" {
		if p = precision(slices.Index(precisionNames[:], timespec)); p < 0 {
			return object.Nil, object.ValueError.Exception("Unknown timespec value")
		}
	}
	out, err := m.appendOffset(t, appendClock(prefix, m.clock, 2, ":", p), ":")
	return text(out), err
}

func isoDateTime(t *object.Thread, m *moment, separator object.Value, timespec string) (object.Value, error) {
	if separator.Str() == nil || separator.Str().Len() != 1 {
		return object.Nil, object.TypeError.Errorf("isoformat() argument 1 must be a unicode character, not %s", separator.TypeName())
	}
	return m.isoClock(t, append(m.appendDate(make([]byte, 0, 64)), separator.Str().String()...), timespec)
}

var (
	nameISOFormat = object.Name("isoformat")
	nameStrftime  = object.Name("strftime")
)

// callISOFormat returns a Str slot, which heeds a subclass's isoformat.
func callISOFormat(args ...object.Value) object.UnaryFunc {
	return func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.CallMethod(self, nameISOFormat, args...)
	}
}

func (k kind) repr(t *object.Thread, self object.Value) (object.Value, error) {
	m := momentOf(self)
	p := m.parts()
	numbers := k.numbers(&p)
	if k.timed() && m.clock%minute == 0 {
		numbers = numbers[:len(numbers)-2]
	} else if k.timed() && p.micro == 0 {
		numbers = numbers[:len(numbers)-1]
	}
	var args []string
	for _, n := range numbers {
		args = append(args, t.Show(n))
	}
	if m.fold && k.dated() {
		args = append(args, "fold=1")
	}
	if !m.zone.IsNil() {
		zone, err := t.Repr(m.zone)
		if err != nil {
			return object.Nil, err
		}
		args = append(args, "tzinfo="+zone.String())
	}
	if m.fold && !k.dated() {
		args = append(args, "fold=1")
	}
	return object.String(self.TypeName() + "(" + strings.Join(args, ", ") + ")"), nil
}

func format(t *object.Thread, self object.Value, spec *object.Str) (object.Value, error) {
	if spec.Len() > 0 {
		return t.CallMethod(self, nameStrftime, spec.Value())
	}
	s, err := t.Str(self)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

// strftime fills in the directives that a civil.Time cannot, and leaves it the rest.
func strftime(t *object.Thread, m *moment, format string) (object.Value, error) {
	rewritten := make([]byte, 0, 64)
	for format != "" {
		var err error
		used := 2
		switch {
		case format[0] != '%' || len(format) == 1:
			rewritten, used = append(rewritten, format[0]), 1
		case format[1] == 'f':
			rewritten = appendDigits(rewritten, int(m.clock%second), 6)
		case format[1] == 'z':
			rewritten, err = m.appendOffset(t, rewritten, "")
		case strings.HasPrefix(format, "%:z"):
			rewritten, err = m.appendOffset(t, rewritten, ":")
			used = 3
		case format[1] == 'Z':
			rewritten, err = m.appendZoneName(t, rewritten)
		default:
			rewritten = append(rewritten, format[:2]...)
		}
		if err != nil {
			return object.Nil, err
		}
		format = format[used:]
	}
	tm := m.civil()
	return time.Format(&tm, object.View(rewritten)), nil
}

// appendZoneName appends the name as part of a format.
func (m *moment) appendZoneName(t *object.Thread, dst []byte) ([]byte, error) {
	name, err := zoneName(t, m)
	if err != nil || name.IsNone() {
		return dst, err
	}
	if name, err = t.CallMethod(name, t.Intern("replace"), object.String("%"), object.String("%%")); err != nil {
		return dst, err
	}
	if name.Str() == nil {
		return dst, object.TypeError.Exception("tzname.replace() did not return a string")
	}
	_, err = encoding.Encode(t, name.Str(), "utf-8", "strict")
	return append(dst, name.Str().String()...), err
}

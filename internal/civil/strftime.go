package civil

import (
	"strconv"
	"strings"
	"time"
)

// maxFieldWidth bounds the padding that a directive can ask for.
const maxFieldWidth = 1 << 16

// directive is the flags and width of one % directive.
type directive struct {
	pad         byte // '0', '_' for spaces, '-' for none, or 0 for the field's own
	upper, swap bool
	width       int
}

// AppendFormat appends t as GNU strftime does in the C locale. The month and the
// weekday must be in range. An unknown directive is copied as it is.
func (t *Time) AppendFormat(dst []byte, format string) []byte {
	for {
		text, rest, found := strings.Cut(format, "%")
		if dst = append(dst, text...); !found {
			return dst
		}
		var d directive
		i := 0
		for ; i < len(rest) && strings.IndexByte("0_-^#", rest[i]) >= 0; i++ {
			switch rest[i] {
			case '^':
				d.upper = true
			case '#':
				d.swap = true
			default:
				d.pad = rest[i]
			}
		}
		for ; i < len(rest) && rest[i]-'0' <= 9; i++ {
			d.width = min(d.width*10+int(rest[i]-'0'), maxFieldWidth)
		}
		if i < len(rest) && (rest[i] == 'E' || rest[i] == 'O') {
			i++
		}
		known := false
		if i < len(rest) {
			dst, known = t.appendField(dst, rest[i], d)
			i++
		}
		if !known {
			dst = append(append(dst, '%'), rest[:i]...)
		}
		format = rest[i:]
	}
}

func (t *Time) appendField(dst []byte, code byte, d directive) ([]byte, bool) {
	if n, width, pad := t.number(code); width > 0 {
		if d.pad == 0 {
			d.pad = pad
		}
		if d.pad != '-' {
			d.width = max(d.width, width)
		}
		if n < 0 && d.pad == '0' {
			dst, n, d.width = append(dst, '-'), -n, d.width-1
		}
		var buf [20]byte
		return d.append(dst, strconv.AppendInt(buf[:0], int64(n), 10)), true
	}
	text, known := t.text(code)
	switch {
	case code == 'z' && t.DST >= 0:
		sign, minutes := byte('+'), t.Offset/60
		if t.Offset < 0 {
			sign, minutes = '-', -minutes
		}
		return directive{pad: '0', width: 4}.append(append(dst, sign), []byte(strconv.Itoa(minutes/60*100+minutes%60))), true
	case !known:
		return dst, code == 'z'
	case d.swap && (code == 'p' || code == 'Z'):
		text = strings.ToLower(text)
	case d.upper || d.swap && strings.IndexByte("aAbBh", code) >= 0:
		text = strings.ToUpper(text)
	}
	return d.append(dst, []byte(text)), true
}

func (d directive) append(dst, text []byte) []byte {
	fill := byte(' ')
	if d.pad == '0' {
		fill = '0'
	}
	for range d.width - len(text) {
		dst = append(dst, fill)
	}
	return append(dst, text...)
}

// number returns a numeric field with its usual width and padding, or a width of zero.
func (t *Time) number(code byte) (n, width int, pad byte) {
	lastTwo := func(year int) int { return (year%100 + 100) % 100 }
	switch code {
	case 'Y':
		return t.Year, 1, '0'
	case 'y':
		return lastTwo(t.Year), 2, '0'
	case 'C':
		return (t.Year - lastTwo(t.Year)) / 100, 1, '0'
	case 'm':
		return t.Month, 2, '0'
	case 'd':
		return t.Day, 2, '0'
	case 'e':
		return t.Day, 2, '_'
	case 'j':
		return t.YearDay, 3, '0'
	case 'H':
		return t.Hour, 2, '0'
	case 'k':
		return t.Hour, 2, '_'
	case 'I':
		return (t.Hour+11)%12 + 1, 2, '0'
	case 'l':
		return (t.Hour+11)%12 + 1, 2, '_'
	case 'M':
		return t.Minute, 2, '0'
	case 'S':
		return t.Second, 2, '0'
	case 's':
		return int(LocalZone().Mktime(t)), 1, '_'
	case 'u':
		return t.Weekday + 1, 1, '0'
	case 'w':
		return (t.Weekday + 1) % 7, 1, '0'
	case 'U':
		return (t.YearDay + 6 - (t.Weekday+1)%7) / 7, 2, '0'
	case 'W':
		return (t.YearDay + 6 - t.Weekday) / 7, 2, '0'
	case 'G':
		year, _ := ISOWeek(t.Year, t.YearDay, t.Weekday)
		return year, 1, '0'
	case 'g':
		year, _ := ISOWeek(t.Year, t.YearDay, t.Weekday)
		return lastTwo(year), 2, '0'
	case 'V':
		_, week := ISOWeek(t.Year, t.YearDay, t.Weekday)
		return week, 2, '0'
	}
	return 0, 0, 0
}

// Asctime is the format of C's asctime.
const Asctime = "%a %b %e %H:%M:%S %Y"

func (t *Time) text(code byte) (string, bool) {
	var format string
	switch code {
	case 'a':
		return time.Weekday((t.Weekday + 1) % 7).String()[:3], true
	case 'A':
		return time.Weekday((t.Weekday + 1) % 7).String(), true
	case 'b', 'h':
		return time.Month(t.Month).String()[:3], true
	case 'B':
		return time.Month(t.Month).String(), true
	case 'p':
		return [...]string{"AM", "PM"}[t.Hour/12], true
	case 'P':
		return [...]string{"am", "pm"}[t.Hour/12], true
	case 'Z':
		return t.Zone, true
	case 'n':
		return "\n", true
	case 't':
		return "\t", true
	case '%':
		return "%", true
	case 'c':
		format = Asctime
	case 'D', 'x':
		format = "%m/%d/%y"
	case 'F':
		format = "%Y-%m-%d"
	case 'R':
		format = "%H:%M"
	case 'r':
		format = "%I:%M:%S %p"
	case 'T', 'X':
		format = "%H:%M:%S"
	default:
		return "", false
	}
	return string(t.AppendFormat(nil, format)), true
}

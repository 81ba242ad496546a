package binascii

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

func fromQuotedPrintable(t *object.Thread, v object.Value, header bool) (object.Value, error) {
	s, err := asciiData(t, v)
	out := make([]byte, 0, len(s))
	for s != "" {
		c := s[0]
		switch s = s[1:]; {
		case c == '_' && header:
			c = ' '
		case c != '=':
		case s == "" || s[0] == '\n' || s[0] == '\r':
			_, s, _ = strings.Cut(s, "\n")
			continue
		case s[0] == '=':
			s = s[1:]
		case len(s) > 1 && strs.HexValue(s[0])|strs.HexValue(s[1]) >= 0:
			c, s = byte(strs.HexValue(s[0])<<4|strs.HexValue(s[1])), s[2:]
		}
		out = append(out, c)
	}
	return object.NewBytes(out), err
}

const quotedLineLimit = 76

// quoter writes quoted-printable text (RFC 1521).
type quoter struct {
	quoteTabs, isText, header bool

	out     []byte
	column  int
	newline string
}

func toQuotedPrintable(_ *object.Thread, data []byte, quoteTabs, isText, header bool) (object.Value, error) {
	s := object.View(data)
	q := quoter{quoteTabs: quoteTabs, isText: isText, header: header, newline: "\n"}
	if i := strings.IndexByte(s, '\n'); i > 0 && s[i-1] == '\r' {
		q.newline = "\r\n"
	}
	for ; s != ""; s = s[1:] {
		switch c := s[0]; {
		case q.mustQuote(c, s[1:]):
			q.makeRoom(3)
			q.quote(c)
		case isText && c == '\n':
			q.endLine()
		case isText && strings.HasPrefix(s, "\r\n"):
		default:
			if len(s) > 1 && s[1] != '\n' {
				q.makeRoom(1)
			}
			if c == ' ' && header {
				c = '_'
			}
			q.out, q.column = append(q.out, c), q.column+1
		}
	}
	return object.NewBytes(q.out), nil
}

func (q *quoter) mustQuote(c byte, rest string) bool {
	switch c {
	case '_':
		return q.header
	case '.':
		return q.column == 0 && (rest == "" || rest[0] == '\n' || rest[0] == '\r' || rest[0] == 0)
	case '\r', '\n':
		return !q.isText
	case ' ', '\t':
		return q.quoteTabs || rest == ""
	}
	return c == '=' || c < ' ' || c > '~'
}

func (q *quoter) quote(c byte) {
	const digits = "0123456789ABCDEF"
	q.out, q.column = append(q.out, '=', digits[c>>4], digits[c&15]), q.column+3
}

func (q *quoter) makeRoom(size int) {
	if q.column+size >= quotedLineLimit {
		q.out, q.column = append(append(q.out, '='), q.newline...), 0
	}
}

// endLine quotes a final space, which a mailer could strip.
func (q *quoter) endLine() {
	if last := len(q.out) - 1; last >= 0 && (q.out[last] == ' ' || q.out[last] == '\t') {
		space := q.out[last]
		q.out = q.out[:last]
		q.quote(space)
	}
	q.out, q.column = append(q.out, q.newline...), 0
}

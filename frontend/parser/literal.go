package parser

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/token"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// number returns the value of a number token.
func (p *parser) number(t token.Token) any {
	text := p.text(t)
	if strings.IndexByte(text, '_') >= 0 {
		p.since(6, "Underscores in numeric literals are")
		text = strings.ReplaceAll(text, "_", "")
	}
	// ParseFloat's only error here is overflow, where it gives the infinity that Python wants.
	base := 10
	switch {
	case len(text) > 2 && text[0] == '0' && strings.IndexByte("xXoObB", text[1]) >= 0:
		base = 0
	case text[len(text)-1]|0x20 == 'j':
		f, _ := strconv.ParseFloat(text[:len(text)-1], 64)
		return complex(0, f)
	case strings.ContainsAny(text, ".eE"):
		f, _ := strconv.ParseFloat(text, 64)
		return f
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return n
	}
	if limit := p.opts.MaxStrDigits; base == 10 && limit > 0 && len(text) > limit {
		t.Col, t.EndCol = -1, -1
		p.failAt(t, "Exceeds the limit (%d digits) for integer string conversion: value has %d digits; "+
			"use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for huge integer "+
			"literals to avoid decimal conversion limits.", limit, len(text))
	}
	n, _ := new(big.Int).SetString(text, base)
	return n
}

// stringValue returns the value of a string token: a string or a constant.Bytes.
func (p *parser) stringValue(t token.Token) any {
	text := p.text(t)
	var raw, isBytes bool
	for ; text[0] != '"' && text[0] != '\''; text = text[1:] {
		raw = raw || text[0]|0x20 == 'r'
		isBytes = isBytes || text[0]|0x20 == 'b'
	}
	quotes := 1
	if len(text) >= 6 && text[1] == text[0] {
		quotes = 3
	}
	text = text[quotes : len(text)-quotes]
	if !isBytes {
		return p.decodeText(t, text, raw)
	}
	if !wtf8.IsASCII(text) {
		p.failAt(t, "bytes can only contain ASCII literal characters")
	}
	if !raw {
		text = p.unescape(t, text, true)
	}
	return constant.Bytes(text)
}

// decodeText returns the str that text, the inside of token t, stands for.
func (p *parser) decodeText(t token.Token, text string, raw bool) string {
	if msg := token.InvalidUTF8(text); msg != "" {
		p.failAt(t, "(unicode error) %s", msg)
	}
	if raw {
		return text
	}
	return p.unescape(t, text, false)
}

// unescape replaces the escape sequences of text, and warns of the first invalid one.
func (p *parser) unescape(t token.Token, text string, isBytes bool) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	warning := ""
	for rest := text; ; {
		plain, escape, _ := strings.Cut(rest, `\`)
		if escape == "" {
			out = append(out, rest...)
			break
		}
		out = append(out, plain...)
		r, size, problem := decodeEscape(escape, isBytes)
		start := len(text) - len(escape) - 1
		switch c := escape[0]; {
		case problem != "" && isBytes:
			p.failAt(t, `(value error) invalid \x escape at position %d`, start)
		case problem != "":
			p.failAt(t, "(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s",
				escapedLength(text[:start]), escapedLength(text[:start+1+size])-1, problem)
		case warning != "":
		case size == 0 && c < utf8.RuneSelf && (t.Kind == token.String || c != '{' && c != '}'):
			warning = fmt.Sprintf(`invalid escape sequence '\%c'`, c)
		case c <= '7' && r > 0o377:
			warning = fmt.Sprintf(`invalid octal escape sequence '\%s'`, escape[:size])
		}
		if rest = escape[size:]; escape[0] == '\n' {
			continue
		} else if isBytes {
			out = append(out, byte(r))
		} else {
			out = wtf8.Append(out, r)
		}
	}
	if warning != "" {
		p.warn(t, warning)
	}
	return string(out)
}

// escapedLength measures text as CPython's messages do, in which a character
// beyond ASCII takes the ten places of its \U form.
func escapedLength(text string) int {
	n := 0
	for _, r := range text {
		if n++; r >= utf8.RuneSelf {
			n += 9
		}
	}
	return n
}

// decodeEscape decodes the escape sequence that s starts with, after its backslash.
// An unknown one gives the backslash itself, with size 0.
func decodeEscape(s string, isBytes bool) (r rune, size int, problem string) {
	c := s[0]
	if i := strings.IndexByte("\n\\'\"abfnrtv", c); i >= 0 {
		return rune("\n\\'\"\a\b\f\n\r\t\v"[i]), 1, ""
	}
	switch {
	case c-'0' < 8:
		for ; size < min(3, len(s)) && s[size]-'0' < 8; size++ {
			r = r<<3 | rune(s[size]-'0')
		}
		return r, size, ""
	case c == 'x':
		return decodeHex(s, 2)
	case isBytes:
	case c == 'u':
		return decodeHex(s, 4)
	case c == 'U':
		return decodeHex(s, 8)
	case c == 'N':
		const malformed = `malformed \N character escape`
		end := strings.IndexByte(s, '}')
		if !strings.HasPrefix(s, "N{") {
			return 0, 1, malformed
		} else if end < 0 {
			return 0, len(s), malformed
		} else if end == 2 {
			return 0, end, malformed
		}
		r, ok := ucd.Lookup(s[2:end])
		if !ok {
			problem = "unknown Unicode character name"
		}
		return r, end + 1, problem
	}
	return '\\', 0, ""
}

func decodeHex(s string, digits int) (r rune, size int, problem string) {
	for size = 1; size <= digits; size++ {
		if size == len(s) || s[size]-'0' >= 10 && (s[size]|0x20)-'a' >= 6 {
			return 0, size, fmt.Sprintf(`truncated \%c%s escape`, s[0], "XXXXXXXX"[:digits])
		}
	}
	n, _ := strconv.ParseUint(s[1:size], 16, 32)
	if n > utf8.MaxRune {
		return 0, size, "illegal Unicode character"
	}
	return rune(n), size, ""
}

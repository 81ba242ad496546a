package xmlpush

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const spaces = " \t\r\n"

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isChar(r rune) bool {
	return r >= ' ' && r < 0xd800 || r == '\n' || r == '\t' || r == '\r' ||
		r >= 0xe000 && r <= 0xfffd || r >= 0x10000 && r <= utf8.MaxRune
}

func isNameStart(r rune) bool {
	if r < 0xc0 {
		return uint32(r|0x20)-'a' < 26 || r == '_' || r == ':'
	}
	return r <= 0x2ff && r != 0xd7 && r != 0xf7 || r >= 0x370 && r <= 0x1fff && r != 0x37e ||
		r >= 0x2070 && r <= 0x218f || r >= 0x2c00 && r <= 0x2fef || r >= 0x3001 && r <= 0xd7ff ||
		r >= 0xf900 && r <= 0xfdcf || r >= 0x10000 && r <= 0xeffff
}

func isNameChar(r rune) bool {
	return isNameStart(r) || r >= '0' && r <= '9' || r == '-' || r == '.' || r == 0xb7 || r >= 0x300 && r <= 0x36f
}

func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

// nameEnd returns where the name at s[i:] ends: i if there is none, len(s) if it may go on.
func nameEnd(s string, i int) int {
	for j, r := range s[i:] {
		if !isNameStart(r) && (j == 0 || !isNameChar(r)) {
			if !utf8.FullRuneInString(s[i+j:]) {
				break
			}
			return i + j
		}
	}
	return len(s)
}

// invalidChar returns the offset of the first character that XML forbids, or -1.
func invalidChar(s string) int {
	for i, r := range s {
		if !isChar(r) || r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd") {
			return i
		}
	}
	return -1
}

// unexpected fails at s[i], unless s ends there. Either way there is no token.
func (p *Parser) unexpected(s string, i int) int {
	if i < len(s) {
		p.failAt(i, ErrInvalidToken)
	}
	return 0
}

// until returns the offset of the first end in s[i:], after checking the characters before it; or 0.
func (p *Parser) until(s string, i int, end string) int {
	body, _, found := strings.Cut(s[i:], end)
	if bad := invalidChar(body); bad >= 0 && utf8.FullRuneInString(s[i+bad:]) {
		return p.unexpected(s, i+bad)
	} else if !found {
		return 0
	}
	return i + len(body)
}

// keyword checks that s starts with word, and returns its length or 0.
func (p *Parser) keyword(s, word string) int {
	for i := range len(word) {
		if i == len(s) || s[i] != word[i] {
			return p.unexpected(s, i)
		}
	}
	return len(word)
}

// referenceEnd returns the offset at which the reference that s starts with
// must have its semicolon, and whether it does.
func referenceEnd(s string) (int, bool) {
	start, end := 1, 0
	if strings.HasPrefix(s, "&#x") {
		start, end = 3, len(s)-len(strings.TrimLeft(s[3:], "0123456789abcdefABCDEF"))
	} else if strings.HasPrefix(s, "&#") {
		start, end = 2, len(s)-len(strings.TrimLeft(s[2:], "0123456789"))
	} else {
		end = nameEnd(s, 1)
	}
	return end, end > start && end < len(s) && s[end] == ';'
}

// character returns the text of a character reference or a predefined entity, or "".
func (p *Parser) character(name string) string {
	switch name {
	case "lt":
		return "<"
	case "gt":
		return ">"
	case "amp":
		return "&"
	case "quot":
		return `"`
	case "apos":
		return "'"
	}
	digits, ok := strings.CutPrefix(name, "#")
	if !ok {
		return ""
	}
	base := 10
	if digits[0] == 'x' {
		base, digits = 16, digits[1:]
	}
	n, err := strconv.ParseInt(digits, base, 32)
	if err != nil || !isChar(rune(n)) {
		p.fail(ErrBadCharRef)
	}
	return string(rune(n))
}

func (p *Parser) comment(s string) int {
	if p.keyword(s, "<!--") == 0 {
		return 0
	}
	end := p.until(s, 4, "--")
	if end == 0 {
		return 0
	} else if end+2 == len(s) || s[end+2] != '>' {
		return p.unexpected(s, end+2)
	}
	if !p.report(Comment, unixLines(s[4:end])) {
		p.unhandled(s[:end+3])
	}
	return end + 3
}

func (p *Parser) instruction(s string) int {
	i := nameEnd(s, 2)
	target := s[2:i]
	if i == 2 || i == len(s) || !isSpace(s[i]) && s[i] != '?' || target != "xml" && strings.EqualFold(target, "xml") {
		return p.unexpected(s, i)
	}
	end := p.until(s, i, "?>")
	switch {
	case end == 0:
		return 0
	case s[i] == '?' && end != i:
		return p.unexpected(s, i+1)
	case target != "xml":
		if !p.report(ProcessingInstruction, Name(target), unixLines(s[skipSpace(s, i):end])) {
			p.unhandled(s[:end+2])
		}
	case p.nesting == 0 && p.Position().Byte == p.bomSize:
		p.declaration(s[:end+2])
	case p.state == inEpilog:
		p.fail(ErrJunkAfterDocElement)
	default:
		p.fail(ErrMisplacedXMLPI)
	}
	return end + 2
}

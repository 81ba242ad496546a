package token

import (
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/ucd"
)

func isDigit(c byte) bool     { return c-'0' < 10 }
func isNameStart(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c >= utf8.RuneSelf }
func isNamePart(c byte) bool  { return isNameStart(c) || isDigit(c) }

// word scans a name, a keyword, or a string with a prefix.
func (s *Scanner) word() Kind {
	line, start := s.src[:s.lineEnd], s.pos
	end, bits := start, byte(0)
	for end < len(line) && isNamePart(line[end]) {
		bits |= line[end]
		end++
	}
	s.pos = end
	word := line[start:end]
	if c := s.at(0); len(word) <= 2 && (c == '"' || c == '\'') {
		switch strings.ToLower(word) {
		case "r", "u", "b", "br", "rb":
			return s.stringLiteral()
		case "f", "fr", "rf":
			return s.fstringStart(len(word) == 2)
		}
	}
	if bits < utf8.RuneSelf || s.opts.Verbatim {
		return s.emit(wordKind(word))
	}
	if msg := InvalidUTF8(word); msg != "" {
		return s.fail("(unicode error) %s", msg)
	}
	for i, r := range word {
		if i == 0 && r != '_' && !ucd.IsXIDStart(r) || !ucd.IsXIDContinue(r) {
			s.pos = start + i + utf8.RuneLen(r)
			return s.failCharacter(r)
		}
	}
	return s.emit(Name)
}

func (s *Scanner) number() Kind {
	start := s.pos
	if s.at(0) == '0' {
		switch s.at(1) | 0x20 {
		case 'x':
			return s.prefixedNumber("hexadecimal", 16)
		case 'o':
			return s.prefixedNumber("octal", 8)
		case 'b':
			return s.prefixedNumber("binary", 2)
		}
	}
	if !s.digits() {
		return Error
	}
	whole := s.src[start:s.pos]
	if c := s.at(0) | 0x20; s.at(0) == '.' {
		s.pos++
		if !s.digits() {
			return Error
		}
	} else if significant := strings.TrimLeft(whole, "0_"); c != 'e' && c != 'j' && whole[0] == '0' && significant != "" && !s.opts.Verbatim {
		col := start - s.lineStart + 1
		return s.failRange(col, col+len(whole)-len(significant),
			"leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
	}
	if s.at(0)|0x20 == 'e' {
		if c := s.at(1); c == '+' || c == '-' {
			if s.pos += 2; !isDigit(s.at(0)) {
				return s.fail("invalid decimal literal")
			}
		} else if isDigit(c) {
			s.pos++
		}
		if !s.digits() {
			return Error
		}
	}
	if s.at(0)|0x20 == 'j' {
		s.pos++
		return s.endNumber("imaginary")
	}
	return s.endNumber("decimal")
}

// digits passes any decimal digits, with single underscores between them.
func (s *Scanner) digits() bool {
	for isDigit(s.at(0)) {
		if s.pos++; s.at(0) != '_' {
			continue
		}
		if s.pos++; !isDigit(s.at(0)) {
			s.fail("invalid decimal literal")
			return false
		}
	}
	return true
}

func (s *Scanner) prefixedNumber(name string, base byte) Kind {
	inBase := func(c byte) bool { return c-'0' < min(base, 10) || base == 16 && (c|0x20)-'a' < 6 }
	s.pos += 2
	for first := true; first || s.at(0) == '_'; first = false {
		if s.at(0) == '_' {
			s.pos++
		}
		start := s.pos
		for inBase(s.at(0)) {
			s.pos++
		}
		if c := s.at(0); isDigit(c) {
			s.pos++
			return s.fail("invalid digit '%c' in %s literal", c, name)
		} else if s.pos == start {
			return s.fail("invalid %s literal", name)
		}
	}
	return s.endNumber(name)
}

// endNumber refuses a letter right after a number, but only warns of the
// keywords that old code puts there, as in "1if x else 2".
func (s *Scanner) endNumber(name string) Kind {
	if c := s.at(0); !isNamePart(c) || c >= utf8.RuneSelf || s.opts.Verbatim {
		return s.emit(Number)
	}
	n := 1
	for isNamePart(s.at(n)) {
		n++
	}
	word := s.src[s.pos : s.pos+n]
	if word[0] == 'i' {
		word = word[:min(n, 2)]
	}
	switch wordKind(word) {
	case And, Else, For, If, In, Is, Or, Not:
		if !s.warn("invalid " + name + " literal") {
			return Error
		}
		return s.emit(Number)
	}
	return s.fail("invalid %s literal", name)
}

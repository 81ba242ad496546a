package token

import (
	"fmt"
	"strings"
)

// fstring is the state of an open f-string. The scanner alternates between its
// text and the code of its replacement fields.
type fstring struct {
	quote    string
	raw      bool
	start    Token
	inText   bool
	inSpec   bool // the text is a format specification
	fields   int  // open replacement fields
	brackets int  // open brackets, the fields' own included
}

// fstring returns the innermost open f-string, or nil.
func (s *Scanner) fstring() *fstring {
	if len(s.fstrings) == 0 {
		return nil
	}
	return &s.fstrings[len(s.fstrings)-1]
}

func (s *Scanner) openQuote() string {
	size := 1
	if c := s.at(0); s.at(1) == c && s.at(2) == c {
		size = 3
	}
	s.pos += size
	return s.src[s.pos-size : s.pos]
}

func (s *Scanner) atQuote(quote string) bool {
	return strings.HasPrefix(s.src[s.pos:s.lineEnd], quote)
}

// passEscaped passes the character after a backslash.
func (s *Scanner) passEscaped() {
	if s.at(0) == '\r' {
		s.pos++
	}
	if s.more() {
		s.pos++
	}
}

func (s *Scanner) stringLiteral() Kind {
	quote := s.openQuote()
	q := quote[0]
	hint := ""
	for s.more() {
		line, i := s.src[:s.lineEnd], s.pos
		for i < len(line)-1 && line[i] != q && line[i] != '\\' {
			i++
		}
		s.pos = i
		c := line[i]
		if c == q && s.atQuote(quote) {
			s.pos += len(quote)
			return s.emit(String)
		} else if c == '\n' && len(quote) == 1 {
			break
		}
		if s.pos++; c == '\\' {
			if s.at(0) == q && len(quote) == 1 {
				hint = "; perhaps you escaped the end quote?"
			}
			s.passEscaped()
		}
	}
	if f := s.fstring(); f != nil && f.quote == quote {
		s.rewind(s.tok)
		s.exhausted = false
		return s.fail("f-string: expecting '}'")
	}
	return s.failUnterminated(s.tok, quote, "string", hint)
}

func (s *Scanner) failUnterminated(start Token, quote, what, hint string) Kind {
	if len(quote) == 3 {
		what = "triple-quoted " + what
	}
	line := s.line
	s.rewind(start)
	return s.fail("unterminated %s literal (detected at line %d)%s", what, line, hint)
}

// rewind goes back to just after the first byte of t, to place an error there.
func (s *Scanner) rewind(t Token) {
	s.line, s.lineStart, s.pos = int(t.Line), int(t.Start-t.Col), int(t.Start)+1
}

func (s *Scanner) fstringStart(raw bool) Kind {
	quote := s.openQuote()
	if len(s.fstrings)+1 >= maxFStrings {
		return s.fail("too many nested f-strings")
	}
	s.fstrings = append(s.fstrings, fstring{quote: quote, raw: raw, start: s.tok, inText: true})
	return s.emit(FStringStart)
}

// fstringText scans what follows the start of an f-string, the end of a field
// or the colon before a format specification.
func (s *Scanner) fstringText(f *fstring) Kind {
	s.begin()
	s.more()
	if s.at(0) == '{' && s.at(1) != '{' {
		if !s.openField(f) {
			return Error
		}
		return s.code()
	} else if s.atQuote(f.quote) {
		s.pos += len(f.quote)
		s.fstrings = s.fstrings[:len(s.fstrings)-1]
		return s.emit(FStringEnd)
	}
	inSpec := f.inSpec && f.fields > 0
	inName := false // between the braces of \N{...}
	for s.more() {
		switch c := s.src[s.pos]; {
		case c == f.quote[0] && s.atQuote(f.quote):
			return s.emit(FStringMiddle)
		case c == '\n' && len(f.quote) == 1:
			if !inSpec {
				return s.failUnterminated(f.start, f.quote, "f-string", "")
			}
			f.inText, f.inSpec = false, false
			return s.emit(FStringMiddle)
		case c == '}' && inName:
			s.pos++
			return s.emit(FStringMiddle)
		case c == '{' && s.at(1) == c && !inSpec, c == '}' && s.at(1) == c && f.fields == 0:
			// The token covers both braces, but its text has only one.
			s.pos += 2
			s.emit(FStringMiddle)
			s.tok.End--
			return FStringMiddle
		case c == '{':
			if !s.openField(f) {
				return Error
			}
			return s.emit(FStringMiddle)
		case c == '}':
			f.inText = false
			return s.emit(FStringMiddle)
		case c != '\\':
			s.pos++
		case s.at(1) == '{' || s.at(1) == '}':
			s.pos += 2
			if !f.raw && !s.warn(fmt.Sprintf(`invalid escape sequence '\%c'`, s.src[s.pos-1])) {
				return Error
			}
			s.pos--
		case !f.raw && s.at(1) == 'N' && s.at(2) == '{':
			s.pos += 3
			inName = true
		default:
			s.pos++
			s.passEscaped()
		}
	}
	return s.failUnterminated(f.start, f.quote, "f-string", "")
}

func (s *Scanner) openField(f *fstring) bool {
	if f.fields++; f.fields > maxFields {
		s.fail("f-string: expressions nested too deeply")
		return false
	}
	f.inText, f.inSpec = false, false
	return true
}

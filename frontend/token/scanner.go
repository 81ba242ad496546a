package token

import (
	"strings"

	"github.com/krait/krait/frontend/diag"
)

// CPython's limits on nesting.
const (
	maxIndents  = 100
	maxBrackets = 200
	maxFStrings = 150
	maxFields   = 3 // replacement fields within format specifications
)

// Options configure a Scanner.
type Options struct {
	File string
	Warn diag.WarnFunc
	// TypeComments makes tokens of "# type:" comments.
	TypeComments bool
	// Verbatim is the tokenize module's dialect: comments and all line breaks
	// are tokens, and doubtful names, numbers and brackets pass.
	Verbatim bool
	// ReadLine, if set, supplies the source a line at a time, each with its
	// line break, and then an empty string.
	ReadLine func() (string, error)
}

// indentation is a width measured twice, with tabs of 8 and of 1 columns.
// Indentation is consistent when both measures order the lines alike.
type indentation struct{ wide, narrow int }

type bracket struct {
	char      byte
	line, col int
}

// Scanner splits source into tokens. It looks at one line at a time and moves to
// the next only when it needs to, because errors are placed by where it stands.
type Scanner struct {
	opts Options
	src  string
	read strings.Builder // what ReadLine gave so far

	pos                int
	line               int
	lineStart, lineEnd int
	exhausted          bool // the scanner tried to go past the end
	atLineStart        bool
	blank              bool // the line has no code

	tok      Token
	indents  []indentation
	pending  int // indents, or if negative dedents, yet to be returned
	brackets []bracket
	fstrings []fstring

	err   error
	fault Fault
}

// NewScanner returns a scanner of src, which is text as Decode returns it.
func NewScanner(src string, opts Options) *Scanner {
	return &Scanner{opts: opts, src: src, atLineStart: true}
}

// Source returns the text that the tokens' offsets refer to.
func (s *Scanner) Source() string { return s.src }

// Position returns the line that the scanner is on and its offset in that line.
func (s *Scanner) Position() (line, col int) { return s.line, s.pos - s.lineStart }

// Rest returns the source that has not been scanned.
func (s *Scanner) Rest() string { return s.src[s.pos:] }

// Exhausted reports whether the scanner has met the end of the source.
func (s *Scanner) Exhausted() bool { return s.exhausted }

// InFString reports whether the scanner is inside an f-string.
func (s *Scanner) InFString() bool { return len(s.fstrings) > 0 }

// CloseBlocks makes the next tokens the dedents of all open blocks.
func (s *Scanner) CloseBlocks() {
	s.pending -= len(s.indents)
	s.indents = nil
}

// Next returns the next token. After one of kind Error, Err says what is wrong.
func (s *Scanner) Next() Token {
	switch f := s.fstring(); {
	case s.err != nil:
		s.tok.Kind = Error
	case f != nil && f.inText:
		s.tok.Kind = s.fstringText(f)
	default:
		s.tok.Kind = s.code()
	}
	s.tok.Depth = uint8(len(s.brackets))
	return s.tok
}

// at returns the byte i places ahead in the current line, or 0.
func (s *Scanner) at(i int) byte {
	if i += s.pos; i < s.lineEnd {
		return s.src[i]
	}
	return 0
}

// more reports whether a byte is left, moving to the next line if need be.
func (s *Scanner) more() bool { return s.pos < s.lineEnd || s.nextLine() }

func (s *Scanner) nextLine() bool {
	if s.exhausted || s.err != nil {
		return false
	}
	end := len(s.src)
	if s.opts.ReadLine != nil {
		line, err := s.opts.ReadLine()
		if err != nil {
			s.err, s.fault = err, Foreign
			return false
		}
		s.read.WriteString(line)
		s.src = s.read.String()
		end = len(s.src)
	} else if i := strings.IndexByte(s.src[s.pos:], '\n'); i >= 0 {
		end = s.pos + i + 1
	}
	if end == s.pos {
		s.exhausted = true
		return false
	}
	s.line++
	s.lineStart, s.lineEnd = s.pos, end
	if s.opts.ReadLine != nil && strings.IndexByte(s.src[s.pos:], 0) >= 0 {
		s.fail("source code cannot contain null bytes")
		return false
	}
	return true
}

func (s *Scanner) begin() {
	s.tok.Start, s.tok.Line, s.tok.Col = int32(s.pos), int32(s.line), int32(s.pos-s.lineStart)
}

func (s *Scanner) emit(k Kind) Kind {
	s.tok.End, s.tok.EndLine, s.tok.EndCol = int32(s.pos), int32(s.line), int32(s.pos-s.lineStart)
	return k
}

// marker emits a token that has no text.
func (s *Scanner) marker(k Kind) Kind {
	s.begin()
	s.emit(k)
	s.tok.Col, s.tok.EndCol = -1, -1
	return k
}

// code scans a token outside the text of an f-string.
func (s *Scanner) code() Kind {
	for {
		if s.atLineStart && !s.indent() {
			return Error
		}
		if s.pending > 0 {
			s.pending--
			return s.marker(Indent)
		} else if s.pending < 0 {
			s.pending++
			return s.marker(Dedent)
		}
		c := s.at(0)
		for c == ' ' || c == '\t' || c == '\f' {
			s.pos++
			c = s.at(0)
		}
		s.begin()
		if c == '#' {
			if k, isToken := s.comment(); isToken {
				return k
			}
			c = s.at(0)
		}
		if c == '\r' {
			s.pos++
			c = s.at(0)
		}
		switch {
		case isNameStart(c):
			return s.word()
		case isDigit(c), c == '.' && isDigit(s.at(1)):
			return s.number()
		}
		switch c {
		case '\n':
			s.pos++
			s.atLineStart = true
			if !s.blank && len(s.brackets) == 0 {
				return s.emit(Newline)
			} else if s.opts.Verbatim {
				return s.emit(NL)
			}
		case '\\':
			if !s.continuation() {
				return Error
			}
		case 0:
			if s.more() {
				continue
			} else if len(s.brackets) > 0 || s.err != nil {
				return s.failAtEnd()
			}
			return s.marker(EndMarker)
		case '\'', '"':
			return s.stringLiteral()
		case '(':
			return s.open(c, LParen)
		case '[':
			return s.open(c, LBracket)
		case '{':
			return s.open(c, LBrace)
		case ')':
			return s.close('(', c, RParen)
		case ']':
			return s.close('[', c, RBracket)
		case '}':
			return s.close('{', c, RBrace)
		default:
			return s.punctuation(c)
		}
	}
}

// indent measures a line's indentation and notes the blocks that it opens or closes.
func (s *Scanner) indent() bool {
	s.atLineStart = false
	var width indentation
	continued := 0 // the width at the first backslash, which is the one that counts
measure:
	for s.more() {
		switch s.src[s.pos] {
		case ' ':
			width.wide++
			width.narrow++
		case '\t':
			width.wide = (width.wide/8 + 1) * 8
			width.narrow++
		case '\f':
			width = indentation{}
		case '\\':
			if continued == 0 {
				continued = width.wide
			}
			if !s.continuation() {
				return false
			}
			continue
		default:
			break measure
		}
		s.pos++
	}
	if s.err != nil {
		return false
	}
	c := s.at(0)
	s.blank = c == '#' || c == '\n' || c == '\r'
	if s.blank || len(s.brackets) > 0 {
		return true
	}
	if continued != 0 {
		width = indentation{continued, continued}
	}
	if outer := s.blockIndent(); width.wide > outer.wide {
		if len(s.indents)+1 >= maxIndents {
			return s.failLayout(diag.IndentationError, "too many levels of indentation")
		} else if width.narrow <= outer.narrow {
			return s.failLayout(diag.TabError, mixedTabs)
		}
		s.indents = append(s.indents, width)
		s.pending++
		return true
	}
	for width.wide < s.blockIndent().wide {
		s.indents = s.indents[:len(s.indents)-1]
		s.pending--
	}
	if outer := s.blockIndent(); width.wide != outer.wide {
		return s.failDedent()
	} else if width.narrow != outer.narrow {
		return s.failLayout(diag.TabError, mixedTabs)
	}
	return true
}

func (s *Scanner) blockIndent() indentation {
	if len(s.indents) == 0 {
		return indentation{}
	}
	return s.indents[len(s.indents)-1]
}

// continuation passes a backslash and the line break that must follow it.
func (s *Scanner) continuation() bool {
	s.pos++
	if s.at(0) == '\r' {
		s.pos++
	}
	if s.at(0) != '\n' {
		s.failContinuation()
		return false
	}
	s.pos++
	if !s.more() {
		s.failAtEnd()
		return false
	}
	return true
}

// comment passes a comment, and reports whether it makes a token.
func (s *Scanner) comment() (Kind, bool) {
	text := s.src[s.pos:s.lineEnd]
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		text = text[:i]
	}
	if i := strings.IndexByte(text, '\r'); i >= 0 {
		text = text[:i]
	}
	end := s.pos + len(text)
	s.pos = end
	if !s.opts.TypeComments {
		return s.emit(Comment), s.opts.Verbatim
	}
	text, ok := strings.CutPrefix(strings.TrimLeft(text[1:], " \t"), "type:")
	if !ok {
		return Comment, false
	}
	kind := TypeComment
	text = strings.TrimLeft(text, " \t")
	if tag, ok := strings.CutPrefix(text, "ignore"); ok && (tag == "" || tag[0] == '_' || !isNamePart(tag[0])) {
		kind, text = TypeIgnore, tag
	} else {
		s.blank = false
	}
	s.pos = end - len(text)
	s.begin()
	s.pos = end
	return s.emit(kind), true
}

func (s *Scanner) punctuation(c byte) Kind {
	if f := s.fstring(); c == ':' && f != nil && f.fields > 0 && f.brackets == f.fields {
		f.inText, f.inSpec = true, true
		s.pos++
		return s.emit(Colon)
	}
	kind, size := operator(c, s.at(1), s.at(2))
	s.pos += size
	if c < ' ' || c == 0x7f {
		return s.failCharacter(rune(c))
	}
	return s.emit(kind)
}

func (s *Scanner) open(c byte, k Kind) Kind {
	s.pos++
	if len(s.brackets) >= maxBrackets {
		return s.fail("too many nested parentheses")
	}
	s.brackets = append(s.brackets, bracket{c, s.line, int(s.tok.Col)})
	if f := s.fstring(); f != nil {
		f.brackets++
	}
	return s.emit(k)
}

func (s *Scanner) close(opener, c byte, k Kind) Kind {
	s.pos++
	f := s.fstring()
	if f != nil && f.brackets == 0 && c == '}' {
		return s.fail("f-string: single '}' is not allowed")
	}
	if n := len(s.brackets); n > 0 {
		b := s.brackets[n-1]
		s.brackets = s.brackets[:n-1]
		const mismatch = "closing parenthesis '%c' does not match opening parenthesis '%c'"
		switch {
		case b.char == opener || s.opts.Verbatim:
		case f != nil && b.char == '{' && f.brackets == f.fields:
			return s.fail("f-string: unmatched '%c'", c)
		case b.line != s.line:
			return s.fail(mismatch+" on line %d", c, b.char, b.line)
		default:
			return s.fail(mismatch, c, b.char)
		}
	} else if !s.opts.Verbatim {
		return s.fail("unmatched '%c'", c)
	}
	if f != nil {
		if f.brackets--; f.brackets < 0 {
			return s.fail("f-string: unmatched '%c'", c)
		}
		if c == '}' && f.brackets == f.fields-1 {
			f.fields--
			f.inText, f.inSpec = true, false
		}
	}
	return s.emit(k)
}

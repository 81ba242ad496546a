package token

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/internal/ucd"
)

// Fault classes a scanner's error, for the parser to weigh against its own.
type Fault uint8

// The classes of error.
const (
	BadToken  Fault = iota // a malformed token or an unbalanced bracket
	BadLayout              // indentation, or a stray backslash
	EarlyEnd               // the source ends inside brackets or after a backslash
	Foreign                // an error of ReadLine or Warn
)

const mixedTabs = "inconsistent use of tabs and spaces in indentation"

// Err returns what stopped the scanner: a *diag.Error unless the fault is Foreign.
func (s *Scanner) Err() (Fault, error) { return s.fault, s.err }

// Unclosed returns the error for the innermost open bracket, or nil if none is open.
func (s *Scanner) Unclosed() *diag.Error {
	if len(s.brackets) == 0 {
		return nil
	}
	b := s.brackets[len(s.brackets)-1]
	return s.ErrorAt(diag.SyntaxError, b.line, b.col+1, b.line, 0, fmt.Sprintf("'%c' was never closed", b.char))
}

// ErrorAt builds an error that quotes a line already scanned. The offsets count
// bytes from 1; those of the result count characters.
func (s *Scanner) ErrorAt(class diag.Class, line, offset, endLine, endOffset int, msg string) *diag.Error {
	text := s.src
	for range line - 1 {
		_, text, _ = strings.Cut(text, "\n")
	}
	if i := strings.IndexByte(text, '\n'); i >= 0 {
		if line >= s.line {
			i++ // CPython keeps the line break only of the line that it is on.
		}
		text = text[:i]
	}
	characters := func(offset int) int {
		if offset <= 0 {
			return offset
		} else if offset > len(text) {
			return utf8.RuneCountInString(text) + 1
		}
		return utf8.RuneCountInString(strings.ToValidUTF8(text[:offset], "\ufffd"))
	}
	return &diag.Error{
		Class: class, Msg: msg, File: s.opts.File, Text: strings.ToValidUTF8(text, "\ufffd"),
		Line: line, Offset: characters(offset), EndLine: endLine, EndOffset: characters(endOffset),
	}
}

// stop records the first error.
func (s *Scanner) stop(fault Fault, err error) Kind {
	if s.err == nil {
		s.fault, s.err = fault, err
	}
	return Error
}

// fail reports a bad token at the last character that was passed.
func (s *Scanner) fail(format string, args ...any) Kind {
	offset := utf8.RuneCountInString(s.src[s.lineStart:s.pos])
	return s.failRange(offset, offset, fmt.Sprintf(format, args...))
}

func (s *Scanner) failRange(offset, endOffset int, msg string) Kind {
	text, _, _ := strings.Cut(s.src[s.lineStart:], "\n")
	return s.stop(BadToken, &diag.Error{
		Class: diag.SyntaxError, Msg: msg, File: s.opts.File, Text: strings.ToValidUTF8(text, "\ufffd"),
		Line: s.line, Offset: offset, EndLine: s.line, EndOffset: endOffset,
	})
}

func (s *Scanner) failCharacter(r rune) Kind {
	if ucd.IsPrintable(r) {
		return s.fail("invalid character '%c' (U+%04X)", r, r)
	}
	return s.fail("invalid non-printable character U+%04X", r)
}

func (s *Scanner) failLayout(class diag.Class, msg string) bool {
	s.stop(BadLayout, s.ErrorAt(class, s.line, 1, s.line, 0, msg))
	return false
}

func (s *Scanner) failDedent() bool {
	const msg = "unindent does not match any outer indentation level"
	s.stop(BadLayout, s.ErrorAt(diag.IndentationError, s.line, s.lineEnd-s.lineStart, s.line, -1, msg))
	return false
}

func (s *Scanner) failContinuation() {
	if s.more() {
		s.pos++
	}
	const msg = "unexpected character after line continuation character"
	s.stop(BadLayout, s.ErrorAt(diag.SyntaxError, s.line, s.pos-s.lineStart, s.line, 0, msg))
}

func (s *Scanner) failAtEnd() Kind {
	if err := s.Unclosed(); err != nil {
		return s.stop(EarlyEnd, err)
	}
	return s.stop(EarlyEnd, s.ErrorAt(diag.SyntaxError, s.line, s.pos-s.lineStart, s.line, -1, "unexpected EOF while parsing"))
}

// warn issues a SyntaxWarning, and reports whether to go on.
func (s *Scanner) warn(msg string) bool {
	if s.opts.Warn == nil {
		return true
	}
	err := s.opts.Warn(diag.Warning{Class: diag.SyntaxWarning, Msg: msg, File: s.opts.File, Line: s.line})
	if errors.Is(err, diag.ErrEscalated) {
		s.fail("%s", msg)
	} else if err != nil {
		s.stop(Foreign, err)
	}
	return err == nil
}

package token

import (
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/frontend/diag"
)

// Origin says where source comes from, which decides how it is decoded and how
// CPython words the failures.
type Origin uint8

// The origins of source.
const (
	FromBytes Origin = iota // a bytes object: a BOM and a coding line count
	FromText                // a str: already decoded
	FromFile                // a script that is being run
)

// DecodeFunc decodes source in an encoding other than UTF-8, Latin-1 and ASCII.
// The text of its error becomes the message of a SyntaxError.
type DecodeFunc func(src []byte, encoding string) (string, error)

// Decode returns source as UTF-8 text whose lines end in "\n" alone.
func Decode(src []byte, file string, origin Origin, decode DecodeFunc) (string, error) {
	if len(src) >= math.MaxInt32/2 {
		return "", &diag.Error{Class: diag.OverflowError, Msg: "source is too large to parse"}
	}
	text := unixLines(string(src))
	if i := strings.IndexByte(text, 0); i >= 0 {
		if origin != FromFile {
			return "", &diag.Error{Class: diag.SyntaxError, Msg: "source code string cannot contain null bytes"}
		}
		line := 1 + strings.Count(text[:i], "\n")
		return "", &diag.Error{
			Class: diag.SyntaxError, Msg: "source code cannot contain null bytes", File: file,
			Line: line, EndLine: line, Text: strings.ToValidUTF8(text[strings.LastIndexByte(text[:i], '\n')+1:i], "\ufffd"),
		}
	}
	if origin == FromText {
		return text, nil
	}
	refuse := func(msg string) (string, error) {
		if origin == FromFile {
			return "", &diag.Error{Class: diag.SyntaxError, Msg: msg}
		}
		return "", &diag.Error{Class: diag.SyntaxError, Msg: msg, File: file, Offset: -1}
	}
	text, bom := strings.CutPrefix(text, "\ufeff")
	switch encoding := declaredEncoding(text); {
	case encoding == "" && !bom && origin == FromFile && !utf8.ValidString(text):
		i := validPrefix(text)
		return refuse(fmt.Sprintf(`Non-UTF-8 code starting with '\x%02x' in file %s on line %d, but no encoding declared; `+
			"see https://peps.python.org/pep-0263/ for details", text[i], file, 1+strings.Count(text[:i], "\n")))
	case encoding == "" || encoding == "utf-8":
		return text, nil
	case bom:
		return refuse("encoding problem: " + encoding + " with BOM")
	default:
		text, err := transcode(text, encoding, decode)
		if err != nil && origin == FromFile {
			return refuse("encoding problem: " + encoding)
		} else if err != nil {
			return refuse(err.Error())
		} else if strings.IndexByte(text, 0) >= 0 {
			return refuse("source code cannot contain null bytes")
		}
		return unixLines(text), nil
	}
}

func unixLines(text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

func transcode(raw, encoding string, decode DecodeFunc) (string, error) {
	switch strings.ToLower(encoding) {
	case "iso-8859-1", "latin1":
		text := make([]byte, 0, len(raw))
		for i := range len(raw) {
			text = utf8.AppendRune(text, rune(raw[i]))
		}
		return string(text), nil
	case "ascii", "us-ascii":
		if i := strings.IndexFunc(raw, func(r rune) bool { return r >= utf8.RuneSelf }); i >= 0 {
			return "", fmt.Errorf("'ascii' codec can't decode byte %#x in position %d: ordinal not in range(128)", raw[i], i)
		}
		return raw, nil
	case "utf8":
		if msg := InvalidUTF8(raw); msg != "" {
			return "", fmt.Errorf("%s", msg)
		}
		return raw, nil
	}
	if decode == nil {
		return "", fmt.Errorf("unknown encoding: %s", encoding)
	}
	return decode([]byte(raw), encoding)
}

// declaredEncoding returns the encoding that a comment on the first two lines
// names (PEP 263), or "".
func declaredEncoding(text string) string {
	for range 2 {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if line = strings.TrimLeft(line, " \t\f"); line != "" && line[0] != '#' {
			break
		}
		for found := true; found; {
			if _, line, found = strings.Cut(line, "coding"); line == "" || line[0] != ':' && line[0] != '=' {
				continue
			}
			name := strings.TrimLeft(line[1:], " \t")
			rest := strings.TrimLeftFunc(name, func(r rune) bool {
				return r < utf8.RuneSelf && isNamePart(byte(r)) || r == '-' || r == '.'
			})
			if len(rest) < len(name) {
				return canonicalEncoding(name[:len(name)-len(rest)])
			}
		}
	}
	return ""
}

// canonicalEncoding drops the suffixes that editors add, as in "utf-8-unix".
func canonicalEncoding(name string) string {
	key := strings.ReplaceAll(strings.ToLower(name), "_", "-") + "-"
	switch {
	case strings.HasPrefix(key, "utf-8-"):
		return "utf-8"
	case strings.HasPrefix(key, "latin-1-"), strings.HasPrefix(key, "iso-8859-1-"), strings.HasPrefix(key, "iso-latin-1-"):
		return "iso-8859-1"
	}
	return name
}

func validPrefix(s string) int {
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], "\ufffd") {
			return i
		}
	}
	return len(s)
}

// InvalidUTF8 returns the message of the UnicodeDecodeError that decoding s
// would raise, or "" if s is valid.
func InvalidUTF8(s string) string {
	if utf8.ValidString(s) {
		return ""
	}
	start := validPrefix(s)
	end, reason := start+1, "invalid start byte"
	if !utf8.FullRuneInString(s[start:end]) {
		for end < len(s) && !utf8.FullRuneInString(s[start:end+1]) {
			end++
		}
		if reason = "invalid continuation byte"; end == len(s) {
			reason = "unexpected end of data"
		}
	}
	if end > start+1 {
		return fmt.Sprintf("'utf-8' codec can't decode bytes in position %d-%d: %s", start, end-1, reason)
	}
	return fmt.Sprintf("'utf-8' codec can't decode byte %#x in position %d: %s", s[start], start, reason)
}

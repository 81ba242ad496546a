// Package tokenize is the _tokenize module: the frontend's scanner as an iterator.
//
// It is part of the engine's insides and is not offered as an API.
package tokenize

import (
	"strings"

	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/token"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

type iterator struct {
	object.Header
	readLine, encoding object.Value
	verbatim           bool
	scanner            *token.Scanner
	thread             *object.Thread // that is scanning
	addedBreak         bool           // the last line came without a line break
	done               bool

	line      *object.Str // the last one returned, which starts at lineStart
	lineStart int
}

var iteratorType = object.NewType[iterator]("_tokenize.TokenizerIter", object.ObjectType, 0)

func init() {
	iteratorType.New = object.Fn4("tokenizeriter($type, readline, /, *, extra_tokens, encoding=?)", newIterator).Call
	iteratorType.Iter = object.SelfIter
	iteratorType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.As[iterator](self).next(t)
	}
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(iteratorType)
	return nil
}

const filename = "<string>"

func newIterator(_ *object.Thread, class *object.Type, readLine object.Value, verbatim bool, encoding *object.Str) (object.Value, error) {
	it := object.New[iterator](class)
	if it.readLine, it.verbatim = readLine, verbatim; encoding != nil {
		it.encoding = encoding.Value()
	}
	it.scanner = token.NewScanner("", token.Options{
		File: filename, Verbatim: verbatim, ReadLine: it.read,
		Warn: func(w diag.Warning) error { return warnings.ForCompiler(it.thread)(w) },
	})
	return it.Value(), nil
}

func (it *iterator) read() (string, error) {
	t := it.thread
	v, err := t.Call(it.readLine)
	switch {
	case object.Matches(err, object.StopIteration):
		return "", nil
	case err != nil:
	case it.encoding.IsNil() && v.Str() == nil:
		err = object.TypeError.Exception("readline() returned a non-string object")
	case it.encoding.IsNil():
	case v.Bytes() == nil:
		err = object.TypeError.Exception("readline() returned a non-bytes object")
	default:
		v, err = t.Call(object.StrType.Value(), v, it.encoding, object.String("replace"))
	}
	if err != nil || v.Str().Len() == 0 {
		return "", err
	}
	line := v.Str().String()
	if it.addedBreak = !strings.HasSuffix(line, "\n"); it.addedBreak {
		line += "\n"
	}
	return line, nil
}

func (it *iterator) next(t *object.Thread) (object.Value, error) {
	if it.done {
		return object.Nil, nil
	} else if it.thread != nil {
		return object.Nil, object.ValueError.Exception("tokenizer already executing")
	}
	it.thread = t
	tok := it.scanner.Next()
	it.thread = nil
	if tok.Kind == token.Error {
		return object.Nil, it.failure(t)
	}
	it.done = tok.Kind == token.EndMarker
	src := it.scanner.Source()
	start, end := int(tok.Start), int(tok.End)
	firstLine := start - int(tok.Col)
	lastLine := firstLine
	if _, col := it.scanner.Position(); tok.Col < 0 {
		firstLine, lastLine = start-col, start-col
	} else if tok.EndLine != tok.Line {
		lastLine = len(src) - len(it.scanner.Rest()) - col
	}
	line := it.lineFrom(firstLine)
	switch {
	case tok.Kind == token.Newline && !it.verbatim:
		end--
	case tok.Kind == token.Indent && it.verbatim:
		start = firstLine
	}
	text := src[start:end]
	col, endCol := it.column(firstLine, start), it.column(lastLine, end)
	kind := tok.Kind
	switch {
	case kind.IsKeyword():
		kind = token.Name
	case !it.verbatim:
		if tok.Col < 0 {
			col, endCol = -1, -1
		}
	case kind.IsOperator():
		kind = token.Op
	case (kind == token.Newline || kind == token.NL) && it.addedBreak:
		text = ""
	case it.done, kind == token.Dedent && it.scanner.Exhausted():
		tok.Line, tok.EndLine, col, endCol, line = tok.Line+1, tok.Line+1, 0, 0, object.NewStr("")
	}
	return object.TupleOf(object.Int(kind), object.String(text),
		object.TupleOf(object.Int(tok.Line), object.Int(col)),
		object.TupleOf(object.Int(tok.EndLine), object.Int(endCol)), line.Value()), nil
}

// lineFrom returns the text from an offset to the end of what has been read.
func (it *iterator) lineFrom(start int) *object.Str {
	text := it.scanner.Source()[start:]
	if it.addedBreak {
		text = strings.TrimSuffix(text, "\n")
	}
	if it.line == nil || it.lineStart != start || len(it.line.String()) != len(text) {
		it.line, it.lineStart = object.NewStr(text), start
	}
	return it.line
}

func (it *iterator) column(lineStart, offset int) int {
	if it.line.IsASCII() {
		return offset - lineStart
	}
	return wtf8.Count(it.scanner.Source()[lineStart:offset])
}

func (it *iterator) failure(t *object.Thread) error {
	fault, err := it.scanner.Err()
	e, ok := err.(*diag.Error)
	if !ok {
		return err
	}
	text := strings.TrimSuffix(e.Text, "\n")
	place := []object.Value{object.String(filename), object.Int(e.Line), object.Int(e.Offset), object.String(text), object.Int(e.EndLine), object.Int(e.EndOffset)}
	message := e.Msg
	switch fault {
	case token.BadLayout:
		place[2], place[4], place[5] = object.Int(wtf8.Count(text)+1), object.None, object.None
	case token.EarlyEnd:
		line, _ := it.scanner.Position()
		message, place = "unexpected EOF in multi-line statement", append(place[:1], object.Int(line), object.Int(0), object.None)
	}
	return t.Raise(t.Engine.Builtins.Get(string(e.Class)).AsType(), object.String(message), object.TupleOf(place...))
}

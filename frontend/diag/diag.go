// Package diag declares the errors and warnings that every stage of the
// frontend reports.
//
// It is part of the engine's insides and is not offered as an API.
package diag

import "fmt"

// Class is the name of the Python class that an Error or a Warning becomes.
type Class string

// Errors that have a place in the source.
const (
	SyntaxError          Class = "SyntaxError"
	IndentationError     Class = "IndentationError"
	TabError             Class = "TabError"
	IncompleteInputError Class = "_IncompleteInputError"
)

// Refusals, which carry only a message.
const (
	RecursionError Class = "RecursionError"
	MemoryError    Class = "MemoryError"
	OverflowError  Class = "OverflowError"
	SystemError    Class = "SystemError"
	TypeError      Class = "TypeError"
	ValueError     Class = "ValueError"
)

// Categories of warnings.
const (
	SyntaxWarning      Class = "SyntaxWarning"
	DeprecationWarning Class = "DeprecationWarning"
)

// IsSyntax reports whether c is SyntaxError or one of its subclasses.
func (c Class) IsSyntax() bool {
	return c == SyntaxError || c == IndentationError || c == TabError || c == IncompleteInputError
}

// Error is a refusal to compile. The fields after Msg are the attributes of
// Python's SyntaxError: offsets count from 1, and an empty Text is None. With
// no File and no Line, the exception has only its message.
type Error struct {
	Class              Class
	Msg                string
	File               string
	Line, Offset       int
	EndLine, EndOffset int
	Text               string
}

// NoOffset is an EndOffset of None.
const NoOffset = -1 << 31

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Class, e.Msg)
	}
	return fmt.Sprintf("%s:%d:%d: %s: %s", e.File, e.Line, e.Offset, e.Class, e.Msg)
}

// Warning is a remark on source that still compiles.
type Warning struct {
	Class Class
	Msg   string
	File  string
	Line  int
}

// WarnFunc receives warnings; a nil one ignores them. It returns ErrEscalated
// when the user's filters turn the warning into an error, which the stage then
// reports as a SyntaxError at the warning's place. Any other error stops the
// stage and is returned as it is.
type WarnFunc func(Warning) error

// ErrEscalated is how a WarnFunc asks for a SyntaxError in place of a warning.
var ErrEscalated error = escalated{}

type escalated struct{}

func (escalated) Error() string { return "warning treated as an error" }

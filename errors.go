package krait

import (
	"errors"
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/exceptions"
)

// Error is a Python exception.
//
// The error of a Go function reaches Python as a RuntimeError. To raise another built-in exception,
// return an Error with its Type and a Message. One that came from the engine is raised again as it was.
type Error struct {
	Type      string // the class, as a traceback names it
	Message   string // str() of the exception
	Traceback string // all that Python would print

	cause     error
	exception *Object
}

func (e *Error) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}

// Unwrap returns the error of the Go function from which the exception came, also by way of
// "raise ... from", or nil.
func (e *Error) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.cause
}

// goError rides in a hidden member of the exception made from it.
type goError struct {
	object.Header
	err error `reach:"-"`
}

const goErrorMember = "go error"

var goErrorType = object.NewType[goError]("go_error", object.ObjectType, 0)

// export turns an exception into an *Error, and passes other errors on.
func (e *Engine) export(err error) error {
	exception, ok := err.(*object.Exception)
	if !ok {
		return err
	}
	t := e.t
	exported := &Error{exception: e.handle(exception.Value()), Type: traceback.ClassName(t, exception.Class()), Message: "<exception str() failed>"}
	if message, err := t.Str(exception.Value()); err == nil {
		exported.Message = goString(message)
	}
	exported.Traceback = traceback.Format(t, exception)
	const maxCauses = 100 // they may form a ring
	for i := 0; exception != nil && exported.cause == nil && i < maxCauses; i, exception = i+1, exception.Cause {
		if carrier := object.Cast[goError](exception.Field(goErrorMember), goErrorType); carrier != nil {
			exported.cause = carrier.err
		}
	}
	return exported
}

// panicked returns the error for a panic in the host's code.
func panicked(name string, fault any) error {
	if err, ok := fault.(error); ok {
		return fmt.Errorf("panic in %s: %w", name, err)
	}
	return fmt.Errorf("panic in %s: %v", name, fault)
}

// raise turns the error of a Go function into an exception.
func (e *Engine) raise(t *object.Thread, err error) error {
	if halt := e.halt(t); halt != nil {
		return halt
	}
	class, message := object.RuntimeError, fmt.Sprint(err) // which survives a nil pointer
	if given := (*Error)(nil); errors.As(err, &given) && given != nil {
		if given.exception != nil && given.exception.e == e {
			return given.exception.pin.value.Exception()
		}
		if named := t.Engine.Builtins.Get(given.Type).OrNone(); exceptions.IsClass(named) {
			class, message = named.AsType(), given.Message
		}
	}
	carrier := object.New[goError](goErrorType)
	carrier.err = err
	return object.AsException(t.Raise(class, text(message))).SetField(goErrorMember, carrier.Value())
}

// Package generators gives generators, coroutines and asynchronous generators their methods.
//
// It is part of the engine's insides and is not offered as an API.
package generators

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

var (
	nameSend  = object.Name("send")
	nameThrow = object.Name("throw")
	nameClose = object.Name("close")
)

// resumable returns v if it is a generator or a coroutine, and otherwise nil.
func resumable(v object.Value) *object.Generator {
	if v.Kind() != object.KindGenerator || v.Type() == object.AsyncGeneratorType {
		return nil
	}
	return object.As[object.Generator](v)
}

// Send gives v to what a "yield from" or an "await" is waiting on. The result is the next item or,
// when done, the value of the expression.
func Send(t *object.Thread, receiver, v object.Value) (result object.Value, done bool, err error) {
	if g := resumable(receiver); g != nil {
		return t.Resume(g, v, nil)
	}
	switch typ := receiver.Type(); {
	case typ == sendStepType:
		result, done, err = object.As[step](receiver).send(t, v)
	case v.IsNone() && typ.Next != nil:
		if err := t.Enter(""); err != nil {
			return object.Nil, false, err
		}
		result, err = typ.Next(t, receiver)
		t.Leave()
		if result.IsNil() && err == nil {
			return object.None, true, nil
		}
	default:
		result, err = t.CallMethod(receiver, nameSend, v)
	}
	if stop := object.Caught(err, object.StopIteration); stop != nil {
		return stop.Field("value").OrNone(), true, nil
	}
	return result, done, err
}

// asMethod turns the outcome of resuming into that of a method such as send.
func asMethod(v object.Value, done bool, err error) (object.Value, error) {
	switch {
	case err != nil:
		return object.Nil, err
	case done:
		return object.Nil, object.NewStopIteration(v)
	}
	return v, nil
}

// asNext is asMethod for the Next slot.
func asNext(v object.Value, done bool, err error) (object.Value, error) {
	if done && err == nil && v.IsNone() {
		return object.Nil, nil
	}
	return asMethod(v, done, err)
}

// whileRunning calls f with a suspended generator on the stack, though its own code does not run.
func whileRunning(t *object.Thread, g *object.Generator, f func()) error {
	if err := t.Enter(""); err != nil {
		return err
	}
	defer t.Leave()
	handling := g.Handling
	g.Handling = nil
	_, err := t.Link(g)
	if err == nil {
		f()
		t.Suspend(g.Frame, g.At, 0)
	}
	g.Handling = handling
	return err
}

// throw raises the exception that args describe where g is suspended, which is inside its delegate
// if it has one. With closing, a GeneratorExit closes the delegate instead.
func throw(t *object.Thread, g *object.Generator, closing bool, args []object.Value) (v object.Value, done bool, err error) {
	if delegate := g.Delegate(); !delegate.IsNil() {
		handled := true
		if depth := whileRunning(t, g, func() {
			if closing && isGeneratorExit(args[0]) {
				err = closeDelegate(t, delegate)
				handled = err != nil
			} else if inner := resumable(delegate); inner != nil {
				v, err = asMethod(throw(t, inner, closing, args))
			} else if v, err = t.OptionalAttr(delegate, nameThrow); !v.IsNil() {
				v, err = t.Call(v, args...)
			} else {
				handled, done = err != nil, true
			}
		}); depth != nil {
			return object.Nil, false, depth
		}
		switch {
		case handled && done: // looking for the method failed, which g never learns of
			return object.Nil, false, err
		case handled && err == nil:
			return v, false, nil
		case handled:
			return resumeRaising(t, g, object.AsException(err))
		}
	}
	e, err := thrown(t, args)
	if err != nil {
		return object.Nil, false, err
	}
	return resumeRaising(t, g, e)
}

// resumeRaising raises e in g's own frame. Its context is what g is handling, never what the caller is.
func resumeRaising(t *object.Thread, g *object.Generator, e *object.Exception) (object.Value, bool, error) {
	if len(g.Handling) > 0 {
		outer := t.Handling
		t.Handling = g.Handling
		t.Chain(e)
		t.Handling = outer
	}
	e.Chained = true
	return t.Resume(g, object.None, e)
}

func isGeneratorExit(v object.Value) bool {
	if class := v.AsType(); class != nil {
		return class.IsSubtype(object.GeneratorExit)
	}
	return v.HasType(object.GeneratorExit)
}

// thrown returns the exception that the arguments of throw describe.
func thrown(t *object.Thread, args []object.Value) (*object.Exception, error) {
	value := object.None
	var traceback *object.Traceback
	if len(args) > 1 {
		value = args[1]
	}
	if len(args) > 2 && !args[2].IsNone() {
		if traceback = object.Cast[object.Traceback](args[2], object.TracebackType); traceback == nil {
			return nil, object.TypeError.Exception("throw() third argument must be a traceback object")
		}
	}
	e, class := args[0].Exception(), args[0].AsType()
	switch {
	case e != nil && !value.IsNone():
		return nil, object.TypeError.Exception("instance exception may not have a separate value")
	case e != nil:
	case class == nil || !class.IsSubtype(object.BaseException):
		return nil, object.TypeError.Errorf("exceptions must be classes or instances deriving from BaseException, not %s", args[0].TypeName())
	case value.HasType(class):
		e = value.Exception()
	case value.IsNone():
		e = object.AsException(t.Raise(class))
	case value.Tuple() != nil:
		e = object.AsException(t.Raise(class, value.Tuple().Items()...))
	default:
		e = object.AsException(t.Raise(class, value))
	}
	if traceback != nil {
		e.Traceback = traceback
	}
	return e, nil
}

// Thrown checks the arguments of a throw method, and returns the exception that they describe.
func Thrown(t *object.Thread, args []object.Value) (*object.Exception, error) {
	if err := checkThrow(t, "throw", args); err != nil {
		return nil, err
	}
	return thrown(t, args)
}

// checkThrow checks the arguments of throw or athrow.
func checkThrow(t *object.Thread, name string, args []object.Value) error {
	switch {
	case len(args) == 0:
		return object.TypeError.Errorf("%s expected at least 1 argument, got 0", name)
	case len(args) > 3:
		return object.TypeError.Errorf("%s expected at most 3 arguments, got %d", name, len(args))
	case len(args) > 1:
		return t.Warn(object.DeprecationWarning, "the (type, exc, tb) signature of "+name+"() is deprecated, use the single-arg signature instead.")
	}
	return nil
}

func closeDelegate(t *object.Thread, delegate object.Value) error {
	if g := resumable(delegate); g != nil {
		_, err := closeGenerator(t, g)
		return err
	}
	method, err := t.OptionalAttr(delegate, nameClose)
	if err != nil {
		t.Engine.Unraisable(t, err, "", delegate)
	}
	if method.IsNil() {
		return nil
	}
	_, err = t.Call(method)
	return err
}

// Unguarded reports whether closing g would run none of its code.
func Unguarded(g *object.Generator) bool {
	if g.State != object.Suspended {
		return g.State != object.Running
	}
	next := g.Code.Code.Code[min(g.Frame.Offset()+2, len(g.Code.Code.Code)):]
	return len(next) >= 2 && bytecode.Opcode(next[0]) == bytecode.Resume && next[1] == bytecode.ResumeAfterYield|bytecode.ResumeDepth1
}

func closeGenerator(t *object.Thread, g *object.Generator) (object.Value, error) {
	if Unguarded(g) {
		if g.State != object.Finished {
			t.Abandon(g)
		}
		return object.None, nil
	}
	var exit error
	if delegate := g.Delegate(); !delegate.IsNil() {
		if err := whileRunning(t, g, func() { exit = closeDelegate(t, delegate) }); err != nil {
			return object.Nil, err
		}
	}
	if exit == nil {
		exit = object.NewException(object.GeneratorExit)
		t.Chain(object.AsException(exit))
	}
	v, done, err := resumeRaising(t, g, object.AsException(exit))
	switch {
	case object.Matches(err, object.GeneratorExit):
		return object.None, nil
	case err != nil:
		return object.Nil, err
	case !done:
		return object.Nil, object.RuntimeError.Errorf("%s ignored GeneratorExit", g.Noun())
	}
	return v, nil
}

// Package interp runs register code. It is threaded: each instruction holds the function that runs
// it, which returns the next instruction. Calls, generators and exceptions switch frames within the
// same loop, without Go recursion. As it goes it fills the profiles that the JIT reads.
//
// It is part of the engine's insides and is not offered as an API.
package interp

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

type (
	instr  = ir.Instr
	frame  = object.Frame
	thread = object.Thread
	value  = object.Value
)

// Tiers is the engine's Runner, as the interpreter sees it.
type Tiers interface {
	object.Runner
	// Translated is told of each new program.
	Translated(t *thread, p *ir.Program)
	// Hot is called when an entry point has native code, or has been passed often enough to deserve
	// some. It returns the step that enters that code with the value in t.Transfer, or nil, and the
	// frame, which may have moved.
	Hot(t *thread, f *frame, entry *object.EntryPoint) (*instr, *frame)
	// Resumer returns the step that gives t.Transfer to a native frame that is waiting in a call.
	Resumer() *instr
}

func tiers(t *thread) Tiers { return t.Engine.Runner.(Tiers) }

// Loop runs from an instruction until the frame that ReturnsToGo has returned or yielded.
func Loop(in *instr, f *frame, t *thread) (value, error) {
	for in != nil {
		in, f = steps(in, f, t)
	}
	result, err := t.Transfer, t.Failure
	if err != nil {
		t.Failure = nil
		return object.Nil, err
	}
	return result, nil
}

// steps turns a fault in Go, which hand-made bytecode can cause, into a SystemError.
func steps(in *instr, f *frame, t *thread) (next *instr, nextFrame *frame) {
	entered, pinned := t.Nesting()
	finished := false
	defer func() {
		if finished {
			return
		}
		switch fault := recover().(type) {
		case nil:
		case runtime.Error:
			t.Unnest(entered, pinned)
			message := fmt.Sprintf("internal error: %v\n%s", fault, debug.Stack())
			next, nextFrame = Throw(t, object.SystemError.Exception(message))
		default:
			panic(fault)
		}
	}()
	if t.Tracing.On {
		in, f = traceLoop(in, f, t)
	}
	for in != nil {
		in, f = in.Run(in, f, t)
	}
	finished = true
	return nil, nil
}

// Prepare returns the program of a code object, which it translates the first time.
func Prepare(t *thread, code *object.Code) (*ir.Program, error) {
	if p, ok := code.Program.(*ir.Program); ok {
		return p, nil
	}
	p, err := ir.Translate(t, code, firstRun)
	if err != nil {
		return nil, err
	}
	p.Install()
	code.Start.PC = -1
	tiers(t).Translated(t, p)
	return p, nil
}

// Start begins a frame whose variables are set.
func Start(t *thread, f *frame) (*instr, *frame) {
	code := f.Code
	if code.Steps == nil {
		if _, err := Prepare(t, code); err != nil {
			return Leave(t, f, object.AsException(err))
		}
	}
	if code.Start.Heat++; code.Start.Heat >= 0 {
		var native *instr
		if native, f = tiers(t).Hot(t, f, &code.Start); native != nil {
			return native, f
		}
	}
	if t.Interrupt.Load() != 0 {
		if err := t.Poll(); err != nil {
			return Throw(t, err)
		}
	}
	return ir.At(code, 0), f
}

// Continue resumes a generator's frame, which has been linked, with a value.
func Continue(t *thread, f *frame, sent value) (*instr, *frame) {
	at := f.Extra.Generator.At
	if at.Heat++; at.Heat >= 0 {
		var native *instr
		if native, f = tiers(t).Hot(t, f, at); native != nil {
			t.Transfer = sent
			return native, f
		}
	}
	in := ir.At(f.Code, at.PC)
	*in.Dst.In(f) = sent
	return in.Next(), f
}

// Current returns the instruction that an up-to-date frame is at.
func Current(f *frame) *instr { return ir.At(f.Code, f.PC) }

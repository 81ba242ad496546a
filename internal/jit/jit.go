// Package jit joins the two tiers: it decides what to compile and when, enters native code, and
// hands its frames back to the interpreter when a guard fails or an assumption falls.
//
// Native code is entered by steps that look like the interpreter's own, so that control passes
// between the tiers in one loop and Go's stack stays flat.
//
// It is part of the engine's insides and is not offered as an API.
package jit

import (
	"unsafe"

	"github.com/krait/krait/internal/codegen"
	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/interp"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// JIT runs an engine's frames.
type JIT struct {
	engine      *object.Engine
	options     Options
	stats       Stats
	translated  int // programs
	unavailable error
	compiler    codegen.Compiler
	background  background
	units       map[*ir.Program][]*unit
	resumer     ir.Instr
	recorder    *recorder // nil unless a report is wanted
}

// Attach makes a JIT the engine's Runner.
func Attach(e *object.Engine, o Options) *JIT {
	j := &JIT{engine: e, options: o, units: map[*ir.Program][]*unit{}}
	j.resumer.Run = func(_ *ir.Instr, f *object.Frame, t *object.Thread) (*ir.Instr, *object.Frame) {
		return j.enter(t, f.Resume, t.Transfer)
	}
	if o.Mode != Off {
		j.unavailable = native.Supported()
	}
	if o.Record != RecordNothing {
		j.record()
	}
	e.Runner = j
	return j
}

// Stats returns the counts so far.
func (j *JIT) Stats() Stats {
	j.stats.CodeBytes = j.codeBytes()
	return j.stats
}

// Close frees the code memory.
func (j *JIT) Close() { j.discardAll() }

// Unavailable returns the reason why code is only interpreted although the mode asks for more.
func (j *JIT) Unavailable() error { return j.unavailable }

// Resumer implements interp.Tiers.
func (j *JIT) Resumer() *ir.Instr { return &j.resumer }

// Run implements object.Runner.
func (j *JIT) Run(t *object.Thread, f *object.Frame, sent object.Value, throw error) (object.Value, error) {
	entry := &f.Code.Start
	if !sent.IsNil() {
		entry = f.Extra.Generator.At
	}
	var in *ir.Instr
	switch {
	case throw != nil:
		in, f = interp.Throw(t, throw)
	case entry.Compiled != nil:
		// A callback or a generator that Go drives comes here once for each item.
		j.stats.Entered++
		r := native.Run(&t.Context, entry.Address, unsafe.Pointer(sent.Head()), sent.Payload())
		if r.Outcome == native.Left && t.Top() == f {
			switch r.ID {
			case object.LeaveYielding:
				t.Suspend(f, f.Extra.Generator.At, 0)
				return valueOf(r), nil
			case object.LeaveReturning:
				t.Pop(f)
				return valueOf(r), nil
			}
		}
		in, f = j.stopped(t, r)
	case sent.IsNil():
		in, f = interp.Start(t, f)
	default:
		in, f = interp.Continue(t, f, sent)
	}
	return interp.Loop(in, f, t)
}

func valueOf(r native.Result) object.Value { return object.FromWords((*object.Header)(r.P), r.N) }

// enter runs native code in the innermost frame, and returns the step that follows.
func (j *JIT) enter(t *object.Thread, address uintptr, v object.Value) (*ir.Instr, *object.Frame) {
	j.stats.Entered++
	return j.stopped(t, native.Run(&t.Context, address, unsafe.Pointer(v.Head()), v.Payload()))
}

func (j *JIT) stopped(t *object.Thread, r native.Result) (*ir.Instr, *object.Frame) {
	f := t.Top()
	switch r.Outcome {
	case native.Exited:
		return j.exited(t, f, r)
	case native.Failed:
		if j.recorder != nil {
			j.recordRaise(f)
		}
		return interp.Throw(t, r.Err())
	case native.Deoptimized:
		if (*object.Header)(r.P) == lower.Pushed && f.Await != object.AwaitPoll {
			t.SetTop(t.Pushed)
			return interp.Start(t, t.Pushed)
		}
		return interp.Receive(t, valueOf(r))
	}
	f.Resume = 0
	switch {
	case r.ID == object.LeaveReturning:
		return interp.Return(t, f, valueOf(r))
	case r.ID == object.LeaveYielding:
		return interp.Yielded(t, f, valueOf(r))
	case f.Flags&object.InGenerator != 0:
		return interp.Continue(t, f, valueOf(r))
	}
	return j.called(t, f)
}

// called starts a frame of which native code has written only the head and the parameters.
func (j *JIT) called(t *object.Thread, f *object.Frame) (*ir.Instr, *object.Frame) {
	params := f.Code.ParamCount()
	f, err := t.Grow(f.Code.FrameSlots, params)
	if err == nil && f.Depth > t.MaxDepth {
		err = object.TooDeep()
	}
	if err != nil {
		return interp.Leave(t, f, object.AsException(err))
	}
	clear(f.Registers(params, max(len(f.Code.LocalsPlusNames)-params, 0)))
	return interp.Start(t, f)
}

func (j *JIT) exited(t *object.Thread, f *object.Frame, r native.Result) (*ir.Instr, *object.Frame) {
	code, site := codegen.ExitOf(r)
	snapshot := site.Info.(*lower.Snapshot)
	inner := snapshot.Restore(t, f, func(i int) native.Slot { return site.Read(&t.Context, unsafe.Pointer(f), i) })
	t.SetTop(inner)
	if j.recorder != nil {
		j.recorder.exited(code.Owner.(*unit), snapshot, inner)
	}
	if snapshot.Reason < lower.Planned {
		j.stats.Exits++
		code.Owner.(*unit).countExit(snapshot)
	}
	return snapshot.Instr, inner
}

// Settle implements object.Runner.
func (j *JIT) Settle(t *object.Thread, f *object.Frame) *object.Frame {
	site := j.callOf(f)
	if site.Info == nil { // a helper that cannot fail has panicked, and the frame can only be unwound
		f.Resume, f.PC = 0, 0
		clear(f.Variables())
		return f
	}
	return site.Info.(*lower.Snapshot).Restore(t, f, func(i int) native.Slot { return site.Read(nil, unsafe.Pointer(f), i) })
}

// callOf returns the call in which a native frame is waiting.
func (j *JIT) callOf(f *object.Frame) *codegen.Site {
	for _, u := range j.units[ir.Of(f.Code)] {
		if site := u.code.CallAt(f.Resume); site != nil {
			return site
		}
	}
	panic("jit: a frame resumes in no code")
}

// StartTracing implements object.Runner. No code is native again until no thread is traced.
func (j *JIT) StartTracing(t *object.Thread) {
	j.discardAll()
	interp.StartTracing(t)
}

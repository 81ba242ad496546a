package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/ir"
)

// Throw raises err in the innermost frame, and returns the handler that catches it.
func Throw(t *thread, err error) (*instr, *frame) {
	e := object.AsException(err)
	if e.Chained {
		e.Publish()
	} else {
		t.Chain(e)
	}
	for {
		f := t.Current()
		if f.Code.Program != nil {
			if in := Current(f); in.Op == ir.ForIter && object.Matches(e, object.StopIteration) {
				return in.Target, f // from a __next__ that ran as a frame of this loop
			}
			if !ir.Of(f.Code).ForConsumer(Current(f)) {
				e.Reach(t, f)
			}
			if t.Tracing.On {
				e = traceRaise(t, f, e)
			}
			if in := catch(t, f, Current(f), e); in != nil {
				return in, f
			}
		}
		if t.Tracing.On {
			e = traceUnwind(t, f, e)
		}
		if pop(t, f, e) {
			return nil, nil
		}
	}
}

// catch passes an exception to the handler that covers an instruction, if there is one.
func catch(t *thread, f *frame, in *instr, e *object.Exception) *instr {
	h := ir.Of(f.Code).HandlerOf(in)
	if t.Halting != nil && (e == t.Halting || !t.CleaningUp()) {
		h, e = cleanUp(t, f, h), t.Halting
	}
	if h == nil {
		return nil
	}
	if t.Tracing.On {
		traceCatch(t, f, in)
	}
	e.Catch()
	*h.Origin.In(f), *h.Exception.In(f) = object.Int(f.PC), e.Value()
	return h.Target
}

// pop ends a frame with an exception, and reports whether that leaves for Go.
func pop(t *thread, f *frame, e *object.Exception) bool {
	toGo := f.Flags&object.ReturnsToGo != 0
	if t.Pop(f); toGo {
		t.Failure = e
	}
	return toGo
}

// Leave passes an exception from a frame to its caller.
func Leave(t *thread, f *frame, e *object.Exception) (*instr, *frame) {
	if pop(t, f, e) {
		return nil, nil
	}
	return Throw(t, e)
}

// rethrow is Throw for an exception whose traceback has the frame already.
func rethrow(in *instr, f *frame, t *thread, e *object.Exception) (*instr, *frame) {
	if e == nil {
		return Throw(t, object.SystemError.Exception("bad bytecode: no exception to raise again"))
	}
	if handler := catch(t, f, in, e); handler != nil {
		return handler, f
	}
	if t.Tracing.On {
		e = traceUnwind(t, f, e)
	}
	return Leave(t, f, e)
}

func raise(in *instr, f *frame, t *thread) (*instr, *frame) {
	f.PC = in.PC
	switch {
	case in.A != ir.NoOperand:
		return Throw(t, ops.Raise(t, in.Load(f, in.A), in.Load(f, in.B)))
	case t.Handled() == nil:
		return Throw(t, object.RuntimeError.Exception("No active exception to reraise"))
	}
	return rethrow(in, f, t, t.Handled())
}

func reraise(in *instr, f *frame, t *thread) (*instr, *frame) {
	f.PC = in.PC
	if origin, ok := in.Load(f, in.B).Small(); ok && uint64(origin) < uint64(len(ir.Of(f.Code).Instrs)) {
		f.PC = int32(origin)
	}
	return rethrow(in, f, t, in.Load(f, in.A).Exception())
}

func reraiseUnless(in *instr, f *frame, t *thread) (*instr, *frame) {
	f.PC = in.PC
	if e := in.Load(f, in.A); !e.HasType(in.Constant(in.B).AsType()) {
		return rethrow(in, f, t, e.Exception())
	}
	return in.Next(), f
}

package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/ir"
)

// A thread that its host is stopping runs finally clauses and __exit__ methods, so that the library's
// state stays sound, but nothing that could keep it going.

// cleanUp returns the first handler from h outwards that may run.
func cleanUp(t *thread, f *frame, h *ir.Handler) *ir.Handler {
	p := ir.Of(f.Code)
	for left := len(p.Handlers); h != nil && left > 0; left-- { // hand-made handlers may form a ring
		switch {
		case t.Overdue:
			release(t, f, h)
		case !h.Excepts:
			return h
		default:
			// The clauses have a handler of their own, which would undo what they have not begun.
			if h = p.HandlerOf(h.Target); h == nil {
				return nil
			}
		}
		h = p.HandlerOf(h.Target)
	}
	return nil
}

// release leaves a with statement if that takes no Python code: locks are released and files closed.
func release(t *thread, f *frame, h *ir.Handler) {
	in := h.Target
	for in.Op == ir.PushHandled || in.Op == ir.Move {
		in = in.Next()
	}
	if in.Op != ir.ExitWith {
		return
	}
	if exit := in.Load(f, in.A); !exit.IsNil() && exit.Kind() == object.KindBuiltin {
		_, _ = ops.ExitWith(t, exit, t.Halting.Value()) // the halt is the error that counts
	}
}

// popHandled raises a halt again at the end of its handler, however that ends.
func popHandled(in *instr, f *frame, t *thread) (*instr, *frame) {
	if t.PopHandled(); t.Halting != nil && !t.CleaningUp() {
		f.PC = in.PC
		return rethrow(in, f, t, t.Halting)
	}
	return in.Next(), f
}

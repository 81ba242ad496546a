package lower

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir/ssa"
)

// SampleRequest is the value of a thread's Interrupt word that asks only for a
// sample. Native code answers it through the engine's Sampler, and goes on.
const SampleRequest = 2

// Sampler is a Runner that records where time goes.
type Sampler interface{ Sample(t *object.Thread) }

// Code returns the code of the innermost frame, which may be an inlined call's.
func (s *Snapshot) Code() *object.Code { return s.activations[len(s.activations)-1].code }

// emitCall emits every call into Go, and counts it if that is asked for.
func (b *builder) emitCall(h *ssa.Helper, s *ssa.State, args ...*ssa.Value) (first, second *ssa.Value) {
	if b.GoCalls != nil {
		b.increment(b.GoCalls(b.act.program.Code, b.in))
	}
	return b.block.CallGo(h, s, args...)
}

// increment adds one to a counter at run time, and returns the sum.
func (b *builder) increment(counter *int64) *ssa.Value {
	at := pointer(b, counter)
	count := b.block.Binary(ssa.Add, b.loadRaw(ssa.I64, at, 0), b.word(1))
	b.storeRaw(ssa.I64, at, 0, count)
	return count
}

// markLine attributes what is emitted next to the instruction in hand or, if
// that is inlined, to the call in the function being compiled. It returns the line before.
func (b *builder) markLine() (outer int32) {
	if outer = b.Func.Line; !b.Lines {
		return outer
	}
	act, in := b.act, b.in
	for act.caller != nil {
		act, in = act.caller, act.site
	}
	b.Func.Line = int32(act.program.Code.LineAt(int(in.Offset)))
	return outer
}

package arm64

import (
	"unsafe"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/arm64"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

func word(r mir.Reg) mir.Operand { return mir.Register(r, ssa.Int) }

func (m machine) jumpTo(r mir.Reg) { m.op(obj.AJMP, emit.Arg{}, emit.Mem(number(r), 0)) }

func (m machine) CallGo(h *ssa.Helper, resume emit.Label) {
	m.Refer(&resumeAddress, uint32(scratch), resume)
	m.constant(addressScratch, uint64(h.Signature))
	m.constant(closure, uint64(uintptr(h.Closure)))
	m.Jump(m.Routine(emit.CallRoutine))
	m.Bind(resume)
	if h.Signature&native.Fallible != 0 {
		m.jumpUnlessZero(m.Func.Target.Words[h.Signature.Words()], m.Routine(emit.FailRoutine))
	}
}

// CallRoutine takes the resume address and the signature in the scratch registers,
// publishes them and the frame, and jumps to the closure, which returns to the
// trampoline.
func (m machine) CallRoutine() {
	current, barrier, ready := at(context, native.FrameOffset), m.NewLabel(), m.NewLabel()
	m.store(ssa.I64, at(frame, native.ResumeOffset), word(scratch))
	m.op(arm64.AMOVB, reg(addressScratch), emit.Mem(arm64.REGSP, native.SignatureOffset))
	m.BranchIfBarrier(barrier)
	m.store(ssa.Pointer, current, word(frame))
	m.Bind(ready)
	m.load(ssa.I64, at(closure, 0), scratch)
	m.jumpTo(scratch)
	m.Bind(barrier)
	m.storeWithBarrier(current, word(frame), true)
	m.Jump(ready)
}

func (m machine) FailRoutine() { m.stop(native.Failed, 0) }

func (m machine) CallNative(resume emit.Label) {
	m.Refer(&resumeAddress, uint32(scratch), resume)
	m.store(ssa.I64, at(frame, native.ResumeOffset), word(scratch))
	m.Return()
	m.Bind(resume)
}

func (m machine) Return() {
	m.copy(frame, m.Func.Target.Words[mir.TransferFrame])
	m.jumpTo(m.Func.Target.Words[mir.TransferAddress])
}

func (m machine) Leave(code int32) { m.stop(native.Left, code) }

func (m machine) Exit(number int) {
	m.constant(scratch, uint64(number))
	m.Jump(m.Routine(emit.ExitRoutine))
}

func (m machine) ExitRoutine(table unsafe.Pointer) {
	m.store(ssa.I64, at(context, native.OperandOffset), word(scratch))
	m.constant(scratch, uint64(uintptr(table)))
	m.stop(native.Exited, 0)
}

// stop returns to the trampoline, for it to return to Go.
func (m machine) stop(why native.Outcome, code int32) {
	m.constant(addressScratch, uint64(why)|uint64(code)<<8)
	m.store(ssa.U32, at(context, native.StatusOffset), word(addressScratch))
	m.op(obj.ARET, emit.Arg{}, reg(link))
}

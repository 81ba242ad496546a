package amd64

import (
	"unsafe"

	"github.com/twitchyliquid64/golang-asm/obj"
	"github.com/twitchyliquid64/golang-asm/obj/x86"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

// closure is where Go's ABI passes the func value.
const closure = rdx

func (m machine) CallGo(h *ssa.Helper, resume emit.Label) {
	m.op(x86.ALEAQ, at(resume), reg(scratch))
	m.op(x86.AMOVB, emit.Imm(int64(h.Signature)), mem(rsp, native.SignatureOffset))
	m.constant(closure, uint64(uintptr(h.Closure)))
	m.Jump(m.Routine(emit.CallRoutine))
	m.Bind(resume)
	if h.Signature&native.Fallible != 0 {
		err := reg(words[h.Signature.Words()])
		m.branchOn(comparison{x86.ATESTQ, err, err}, notEqual, m.Routine(emit.FailRoutine))
	}
}

// CallRoutine takes the resume address in the scratch register, publishes it and
// the frame, and jumps to the closure, which returns to the trampoline.
func (m machine) CallRoutine() {
	current, barrier, ready := mem(context, native.FrameOffset), m.NewLabel(), m.NewLabel()
	m.op(x86.AMOVQ, reg(scratch), mem(frame, native.ResumeOffset))
	m.BranchIfBarrier(barrier)
	m.op(x86.AMOVQ, reg(frame), current)
	m.Bind(ready)
	m.op(obj.AJMP, emit.Arg{}, mem(closure, 0))
	m.Bind(barrier)
	m.branchOn(comparison{x86.ACMPQ, reg(frame), current}, equal, ready)
	m.storeWithBarrier(current, mir.Register(frame, ssa.Ptr), true)
	m.Jump(ready)
}

func (m machine) FailRoutine() { m.stop(native.Failed, 0) }

func (m machine) CallNative(resume emit.Label) {
	m.op(x86.ALEAQ, at(resume), reg(scratch))
	m.op(x86.AMOVQ, reg(scratch), mem(frame, native.ResumeOffset))
	m.Return()
	m.Bind(resume)
}

func (m machine) Return() {
	m.copy(frame, words[mir.TransferFrame])
	end := m.beginBranch()
	m.op(obj.AJMP, emit.Arg{}, reg(words[mir.TransferAddress]))
	m.Bind(end)
}

func (m machine) Leave(code int32) { m.stop(native.Left, code) }

func (m machine) Exit(number int) {
	m.constant(scratch, uint64(number))
	m.Jump(m.Routine(emit.ExitRoutine))
}

func (m machine) ExitRoutine(table unsafe.Pointer) {
	m.op(x86.AMOVQ, reg(scratch), mem(context, native.OperandOffset))
	m.constant(scratch, uint64(uintptr(table)))
	m.stop(native.Exited, 0)
}

// stop returns to the trampoline, for it to return to Go.
func (m machine) stop(why native.Outcome, code int32) {
	m.op(x86.AMOVL, emit.Imm(int64(why)|int64(code)<<8), mem(context, native.StatusOffset))
	m.op(obj.ARET, emit.Arg{}, emit.Arg{})
}

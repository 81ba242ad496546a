// Package emit turns allocated machine IR into bytes. It does what is the same on
// every architecture: the order of the code, exits, runs of pointer stores, labels
// and the constant pool. An [Arch] supplies the instructions, through golang-asm.
// It is part of the engine's insides and is not offered as an API.
package emit

import (
	"fmt"
	"unsafe"

	"github.com/twitchyliquid64/golang-asm/obj"

	"github.com/krait/krait/internal/arena"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/mir"
)

// Arch is an architecture.
type Arch struct {
	Target mir.Target
	Link   *obj.LinkArch
	// NewMachine returns a Machine that writes to e.
	NewMachine func(e *Emitter) Machine
	// Pad appends n bytes of instructions that do nothing.
	Pad           func(code []byte, n int) []byte
	LoopAlignment uint32
	// Disassemble decodes the instruction at the start of code, which lies at pc.
	Disassemble func(code []byte, pc int) (text string, size int)
}

// Machine writes one architecture's instructions.
type Machine interface {
	// Compute writes an instruction that always continues with the next.
	Compute(in *mir.Inst)
	// Checked writes an op that goes to overflow if its result does not fit.
	Checked(in *mir.Inst, overflow Label)
	// StoreWithBarrier writes a pointer store for when the barrier is on.
	StoreWithBarrier(in *mir.Inst, keepFloats bool)

	Jump(to Label)
	// Branch goes to the label if c holds of the instruction's operands.
	Branch(in *mir.Inst, c ssa.Cond, to Label)
	BranchIfInterrupted(to Label)
	BranchIfBarrier(to Label)

	// These find their arguments in place. The calls bind resume.
	CallGo(h *ssa.Helper, resume Label)
	CallNative(resume Label)
	Return()
	Leave(code int32)
	// Exit goes to the exit routine with an exit's number.
	Exit(number int)

	// The routines are written once in each function that uses them.
	ExitRoutine(table unsafe.Pointer)
	CallRoutine()
	FailRoutine()
}

// Routine is code that a function's instructions share.
type Routine int

// The routines of a [Machine].
const (
	ExitRoutine Routine = iota
	CallRoutine
	FailRoutine
	numRoutines
)

// Emitter writes functions for one architecture, reusing its memory.
type Emitter struct {
	Buffer
	Func *mir.Func
	// Cold says that the code being written rarely runs.
	Cold bool

	arch     *Arch
	machine  Machine
	blocks   []Label // by ID
	exits    []Label
	routines [numRoutines]Label
	runs     []barrierRun
	later    []func()
	calls    []Call
	lines    []lineMark
	pool     Label
}

// Output is a function's machine code. It is valid until the next is emitted.
type Output struct {
	Code []byte
	// PoolOffset is where the instructions end and data begins.
	PoolOffset int
	Calls      []Call // in the order of their addresses
}

// Call is a call's site and the offset at which it resumes.
type Call struct {
	Site   *mir.Site
	Resume int32
	label  Label
}

// maxCodeSize is what every form of reference can span.
const maxCodeSize = 1 << 24

// New returns an emitter for an architecture.
func New(arch *Arch) *Emitter {
	e := &Emitter{arch: arch}
	e.encoder, e.machine = newEncoder(arch.Link), arch.NewMachine(e)
	return e
}

// Emit writes f. Its exits pass table, a *native.Exits, to the trampoline.
func (e *Emitter) Emit(f *mir.Func, table unsafe.Pointer) (Output, error) {
	e.start(f)
	for i, b := range f.Blocks {
		var next *mir.Block
		if i+1 < len(f.Blocks) {
			next = f.Blocks[i+1]
		}
		e.block(b, next)
	}
	e.finish(table)
	code := e.link(e.arch.Pad)
	if len(code) >= maxCodeSize {
		return Output{}, fmt.Errorf("%d bytes of machine code are too many", len(code))
	}
	for i := range e.calls {
		e.calls[i].Resume = e.offset(e.calls[i].label)
	}
	return Output{Code: code, PoolOffset: int(e.offset(e.pool)), Calls: e.calls}, nil
}

func (e *Emitter) start(f *mir.Func) {
	e.reset()
	e.lines = e.lines[:0]
	e.Func, e.routines = f, [numRoutines]Label{}
	e.runs, e.later, e.calls = e.runs[:0], e.later[:0], e.calls[:0]
	e.blocks, e.exits = arena.Zeroed(e.blocks, f.NumBlocks), arena.Zeroed(e.exits, len(f.Exits))
	for _, b := range f.Blocks {
		e.blocks[b.ID] = e.NewLabel()
	}
	for i := range e.exits {
		e.exits[i] = e.NewLabel()
	}
}

// finish writes all that lies outside the blocks.
func (e *Emitter) finish(table unsafe.Pointer) {
	m := e.machine
	e.Cold = true
	for _, run := range e.runs {
		e.barrierCopy(run)
	}
	for _, write := range e.later {
		write()
	}
	for number, l := range e.exits {
		e.Bind(l)
		m.Exit(number)
	}
	for routine, write := range [...]func(){ExitRoutine: func() { m.ExitRoutine(table) }, CallRoutine: m.CallRoutine, FailRoutine: m.FailRoutine} {
		if l := e.routines[routine]; l != 0 {
			e.Bind(l)
			write()
		}
	}
	e.pool = e.NewLabel()
	e.Bind(e.pool)
	e.appendPool()
}

// Routine returns the label of a routine, and has it written.
func (e *Emitter) Routine(r Routine) Label {
	if e.routines[r] == 0 {
		e.routines[r] = e.NewLabel()
	}
	return e.routines[r]
}

// Later has write called after the blocks, and returns the label of what it writes.
func (e *Emitter) Later(write func()) Label {
	l := e.NewLabel()
	e.later = append(e.later, func() {
		e.Bind(l)
		write()
	})
	return l
}

func (e *Emitter) block(b, next *mir.Block) {
	m := e.machine
	e.Cold = b.Cold
	if b.Aligned {
		e.Align(e.arch.LoopAlignment)
	}
	e.Bind(e.blocks[b.ID])
	for body := b.Insts[:len(b.Insts)-1]; len(body) > 0; {
		n := 1
		e.markLine(body[0].Line)
		switch in := &body[0]; {
		case in.StoresPointer():
			n = e.pointerStores(body, b.UsesFloats)
		case in.Op == ssa.Guard:
			m.Branch(in, in.Cond.Negated(), e.exits[in.Site.Exit])
		case in.Op.Is(ssa.Exits):
			m.Checked(in, e.exits[in.Site.Exit])
		case in.Op.Is(ssa.Calls):
			e.call(in)
		default:
			m.Compute(in)
		}
		body = body[n:]
	}
	e.markLine(b.Insts[len(b.Insts)-1].Line)
	e.terminator(b, next)
}

func (e *Emitter) call(in *mir.Inst) {
	resume := e.NewLabel()
	e.calls = append(e.calls, Call{Site: in.Site, label: resume})
	if in.Op == ssa.CallGo {
		e.machine.CallGo(in.Site.Helper, resume)
	} else {
		e.machine.CallNative(resume)
	}
}

func (e *Emitter) terminator(b, next *mir.Block) {
	m, in := e.machine, b.Terminator()
	var otherwise *mir.Block
	switch in.Op {
	case ssa.Exit:
		m.Jump(e.exits[in.Site.Exit])
	case ssa.Return:
		m.Return()
	case ssa.Leave:
		m.Leave(in.Offset)
	case ssa.Jump:
		otherwise = b.Succs[0]
	case ssa.IfInterrupted:
		m.BranchIfInterrupted(e.blocks[b.Succs[0].ID])
		otherwise = b.Succs[1]
	case ssa.If:
		c, yes, no := in.Cond, b.Succs[0], b.Succs[1]
		// If neither comes next, the likelier gets the branch, and the other a jump too.
		if yes == next || no != next && (yes.Cold || !yes.In(b.Loop)) {
			c, yes, no = c.Negated(), no, yes
		}
		m.Branch(in, c, e.blocks[yes.ID])
		otherwise = no
	}
	if otherwise != nil && otherwise != next {
		m.Jump(e.blocks[otherwise.ID])
	}
}

// barrierRun is straight-line code that begins and ends with a pointer store. It
// is written twice: plainly, and for when the write barrier is on.
type barrierRun struct {
	insts       []mir.Inst
	start, done Label
	floats      bool
}

// maxRunGap is how many other instructions may lie between a run's pointer stores.
const maxRunGap = 6

// pointerStores writes the run at the start of insts, and returns its length.
func (e *Emitter) pointerStores(insts []mir.Inst, floats bool) int {
	n := 1
	for i := 1; i < len(insts) && i-n <= maxRunGap && insts[i].Site == nil; i++ {
		if insts[i].StoresPointer() {
			n = i + 1
		}
	}
	run := barrierRun{insts[:n], e.NewLabel(), e.NewLabel(), floats}
	e.runs = append(e.runs, run)
	e.machine.BranchIfBarrier(run.start)
	for i := range run.insts {
		e.machine.Compute(&run.insts[i])
	}
	e.Bind(run.done)
	return n
}

func (e *Emitter) barrierCopy(run barrierRun) {
	e.Bind(run.start)
	for i := range run.insts {
		if in := &run.insts[i]; in.StoresPointer() {
			e.machine.StoreWithBarrier(in, run.floats)
		} else {
			e.machine.Compute(in)
		}
	}
	e.machine.Jump(run.done)
}

// Package ir is the register code that both tiers run: its ops and their meanings, the translation
// from stack bytecode, liveness, and the profiles that the interpreter leaves for the JIT. Package
// ssa below it is the form that hot code is lifted into.
//
// A frame's registers are the code's variables, then its stack slots, then one spare. Loads of
// variables and constants vanish into operands, most stores into destinations, and a test into the
// branch that follows it.
//
// It is part of the engine's insides and is not offered as an API.
package ir

import (
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// Operand is a register or a constant, held as the byte offset at which to find it: a register's
// from the frame, and a constant's, which is negative, from the end of the pool.
type Operand int32

// NoOperand is the constant Nil, which every unused operand is.
const NoOperand = -Operand(object.ValueSize)

// Register returns the operand for a register.
func Register(number int) Operand { return Operand((object.HeaderSlots + number) * object.ValueSize) }

// IsRegister reports whether o is not a constant.
func (o Operand) IsRegister() bool { return o >= 0 }

// Number returns a register's number.
func (o Operand) Number() int { return int(o)/object.ValueSize - object.HeaderSlots }

// In returns a register of a frame.
func (o Operand) In(f *object.Frame) *object.Value {
	return (*object.Value)(unsafe.Add(unsafe.Pointer(f), o))
}

// Step runs one instruction and returns the next, with its frame.
type Step func(in *Instr, f *object.Frame, t *object.Thread) (*Instr, *object.Frame)

// Instr is an instruction, with the interpreter's caches and the profile that they make.
type Instr struct {
	Run          Step
	Dst, A, B, C Operand
	pool         *object.Value // past the constants
	Target       *Instr        // of a jump; a test without one stores a bool

	Op     Op
	Mode   uint8 // the operator, or what else the op's row says
	Negate bool  // of a test
	// Unpacked marks a ForIter whose item only the next instruction sees, an Unpack into two.
	Unpacked bool
	Profile

	List []Operand // more operands or, if the op spreads its result, the registers for that
	Name *object.Str
	Arg  int32

	PC      int32
	Offset  int32 // in the bytecode
	handler int32 // one more than an index into the program's Handlers
}

// Next returns the following instruction. The last one never falls through.
func (in *Instr) Next() *Instr { return (*Instr)(unsafe.Add(unsafe.Pointer(in), unsafe.Sizeof(*in))) }

// Load returns the value of one of the instruction's operands.
func (in *Instr) Load(f *object.Frame, o Operand) object.Value {
	if o < 0 {
		return in.Constant(o)
	}
	return *o.In(f)
}

// Constant returns the value of a constant operand.
func (in *Instr) Constant(o Operand) object.Value {
	return *(*object.Value)(unsafe.Add(unsafe.Pointer(in.pool), o))
}

// Keywords returns the keyword names of a Call, or nil.
func (in *Instr) Keywords() *object.Tuple { return object.As[object.Tuple](in.Constant(in.C)) }

// Scratch returns the register in which a Call keeps a new instance while __init__ runs.
func (in *Instr) Scratch() Operand { return Operand(in.Arg) }

// Uses visits the registers that the instruction reads.
func (in *Instr) Uses(visit func(Operand) bool) {
	for _, o := range [...]Operand{in.A, in.B, in.C} {
		if o.IsRegister() && !visit(o) {
			return
		}
	}
	if in.Op.Has(Variadic) {
		for _, o := range in.List {
			if o.IsRegister() && !visit(o) {
				return
			}
		}
	}
}

// Defs visits the registers that the instruction writes if it falls through.
func (in *Instr) Defs(visit func(Operand) bool) {
	if !in.Op.Has(Spreads) {
		visit(in.Dst)
		return
	}
	for _, o := range in.List {
		if !visit(o) {
			return
		}
	}
}

// Handler is where exceptions go.
type Handler struct {
	Target *Instr
	// Exception receives the exception. Origin receives the PC of the instruction that raised it.
	Exception, Origin Operand
	// Excepts is set if Target starts the except clauses of a try statement.
	Excepts bool
}

// Program is the register code of a code object.
type Program struct {
	Code     *object.Code
	Instrs   []Instr
	Handlers []Handler
	// Variables and Registers count the frame's variables, and all its registers.
	Variables, Registers int
	// Mortal marks a generator that has clean-up to do if it is dropped while suspended.
	Mortal bool
	// Watched is set once the JIT wants a full profile.
	Watched bool
	// OwnsGlobals holds while the code's Globals and Builtins stand.
	OwnsGlobals object.Assumption
	// Compilations counts the times that native code has been thrown away and made again.
	Compilations int
	// Reluctance is the multiple of the usual passes that the JIT last made an entry point wait.
	Reluctance int

	liveness *Liveness
	outline  []Source
}

// Of returns the program of code that has run.
func Of(code *object.Code) *Program { return code.Program.(*Program) }

// At returns an instruction of code that has run.
func At(code *object.Code, pc int32) *Instr {
	return (*Instr)(unsafe.Add(code.Steps, uintptr(pc)*unsafe.Sizeof(Instr{})))
}

// Install makes p its code's program.
func (p *Program) Install() { p.Code.Program, p.Code.Steps = p, unsafe.Pointer(&p.Instrs[0]) }

// MortalFrom reports whether a generator made by a call, which may be nil, has work to do if it is
// dropped. A coroutine must then warn, unless it was awaited.
func (p *Program) MortalFrom(call *Instr) bool {
	if p.Mortal || p.Code.Flags&bytecode.Coroutine == 0 {
		return p.Mortal
	}
	return call == nil || call.Op != Call || call.Next().Op != GetAwaitable || call.Next().A != call.Dst
}

// HandlerOf returns the handler that covers an instruction, or nil.
func (p *Program) HandlerOf(in *Instr) *Handler {
	if in.handler == 0 {
		return nil
	}
	return &p.Handlers[in.handler-1]
}

// Offset implements object.Program.
func (p *Program) Offset(pc int32) int { return int(p.Instrs[pc].Offset) }

// Delegate implements object.Program.
func (p *Program) Delegate(pc int32) int {
	if in := &p.Instrs[pc]; in.Op == Yield && in.B.IsRegister() {
		return in.B.Number()
	}
	return -1
}

// EachLive implements object.Program.
func (p *Program) EachLive(pc int32, visit func(register int)) {
	for register := range p.Liveness().During(&p.Instrs[pc]).All {
		if register >= p.Variables {
			visit(register)
		}
	}
}

// ForgetGlobals implements object.Program.
func (p *Program) ForgetGlobals() {
	for i := range p.Instrs {
		p.Instrs[i].Binding = nil
	}
	p.OwnsGlobals.Invalidate()
}

// AfterMethod finishes an instruction for which the Python method of operand a returned result.
func (in *Instr) AfterMethod(t *object.Thread, result, a, b object.Value) (object.Value, error) {
	var err error
	if result.IsNotImplemented() {
		switch in.Op {
		case Binary, InPlace:
			return t.BinaryAfterLeft(object.BinaryOp(in.Mode), a, b, in.Op == InPlace)
		case Compare, Holds:
			result, err = t.CompareAfterLeft(a, b, object.CompareOp(in.Mode))
		}
	}
	if err == nil && in.Op.Has(Tests) {
		return truth(t.Truth(result))
	}
	return result, err
}

// LeftGoesFirst reports whether the instruction starts with MethodName of typ, given operand B.
func (in *Instr) LeftGoesFirst(typ *object.Type, b object.Value) bool {
	switch in.Op {
	case InPlace:
		if typ.InPlace[in.Mode] != nil || typ.InPlaceConcat != nil || typ.InPlaceRepeat != nil {
			return false
		}
	case Binary, Compare, Holds:
	default:
		return true
	}
	return b.Type() == typ || !b.HasType(typ)
}

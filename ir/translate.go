package ir

import (
	"slices"
	"sync"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// Translate checks a code object's bytecode and turns it into register code, in one linear pass.
// Each instruction starts out with the step first.
func Translate(t *object.Thread, code *object.Code, first Step) (*Program, error) {
	return translate(t, code, first, nil)
}

// translate calls observe, unless that is nil, before each bytecode instruction.
func translate(t *object.Thread, code *object.Code, first Step, observe func(*translator)) (p *Program, err error) {
	consts, err := code.Constants(t)
	if err != nil {
		return nil, err
	}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case malformed:
			p, err = nil, object.SystemError.Errorf("malformed bytecode in %s: %s", code.QualName, string(r))
		default:
			panic(r)
		}
	}()
	variables := max(len(code.LocalsPlusNames), code.ParamCount())
	p = &Program{Code: code, Variables: variables, Registers: code.FrameSlots - object.HeaderSlots}
	work := new(workspace)
	if observe == nil { // an observer may keep what it sees
		work = workspaces.Get().(*workspace)
	}
	if work.analyse(code.Code); code.Fusion != 0 {
		work.limit -= object.TwinRegisters
	}
	tr := &translator{flow: &work.flow, program: p, first: first, spare: Register(p.Registers - 1)}
	tr.names, tr.variableNames = code.NameStrs(t), code.LocalStrs(t)
	tr.consts = append(append(work.consts[:0], builtInConstants[:]...), consts.Items()...)
	tr.entries = make([]int32, p.Registers-variables)
	p.Instrs = slices.Grow(work.instrs[:0], len(tr.source)*5/8+2)
	tr.translateAll(observe)
	work.instrs, work.consts, p.Instrs = p.Instrs, tr.consts, slices.Clone(p.Instrs)
	tr.link()
	p.checkBound()
	if observe == nil {
		clear(work.instrs)
		clear(work.consts)
		workspaces.Put(work)
	}
	return p, nil
}

// workspace is the memory that one translation leaves to the next. An import makes hundreds.
type workspace struct {
	flow
	instrs []Instr
	consts []object.Value
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// builtInConstants start every pool.
var builtInConstants = [...]object.Value{
	object.Nil, object.None, object.AssertionError.Value(), object.StopIteration.Value(), object.StopAsyncIteration.Value(),
}

const (
	noneOperand = NoOperand * (iota + 2)
	assertionErrorOperand
	stopIterationOperand
	stopAsyncIterationOperand
)

type translator struct {
	*flow
	program              *Program
	first                Step
	names, variableNames []*object.Str
	consts               []object.Value

	index      int // of the bytecode instruction in hand
	offset     int
	blockStart int // the PC from which control is known to run straight
	stack      []Operand
	entries    []int32 // for each stack register, the entries that name it
	spare      Operand // takes unwanted results, and breaks cycles of moves
	lists      []Operand
	jumps      []jump
	hops       []hop
	strFormat  Operand // the constant str.format, or zero until it is needed
}

// jump is a Target to be filled in.
type jump struct{ from, toSource int32 }

// hop is a jump within the translation of one bytecode instruction.
type hop struct{ from, to int32 }

func (tr *translator) translateAll(observe func(*translator)) {
	falls := true
	for ; tr.index < len(tr.source); tr.index++ {
		in, at := tr.source[tr.index], &tr.points[tr.index]
		if at.depth < 0 {
			continue
		}
		if at.label {
			if falls {
				tr.settle(len(tr.stack))
				tr.separateOutcomes()
			}
			tr.restart(int(at.depth))
		}
		tr.offset, at.pc = in.Offset, int32(len(tr.program.Instrs))
		if observe != nil {
			observe(tr)
		}
		if at.handler > 0 {
			tr.settle(min(tr.handlers[at.handler-1].Depth, len(tr.stack)))
		}
		tr.translate(in)
		falls = !in.Op.Info().Terminates
	}
}

// separateOutcomes keeps the two ways out of "if x: pass" apart, so that a tracer can tell which was taken.
func (tr *translator) separateOutcomes() {
	if n := len(tr.jumps); n > 0 && int(tr.jumps[n-1].from) == len(tr.program.Instrs)-1 && tr.program.Instrs[tr.jumps[n-1].from].Op.Has(Tests) {
		tr.move(tr.spare, noneOperand)
	}
}

// link fills in what had to wait until the instructions stopped moving.
func (tr *translator) link() {
	p := tr.program
	pool := make([]object.Value, len(tr.consts)+1)
	for i, c := range tr.consts {
		pool[len(tr.consts)-1-i] = c
	}
	for i := range p.Instrs {
		p.Instrs[i].pool = &pool[len(tr.consts)]
	}
	var loops map[*Instr]*Site
	for _, j := range tr.jumps {
		from := &p.Instrs[j.from]
		if from.Target = &p.Instrs[tr.points[j.toSource].pc]; from.Op != Loop {
			continue
		}
		// All the ways back to one instruction share an entry point.
		if loops == nil {
			loops = map[*Instr]*Site{}
		}
		if loops[from.Target] == nil {
			loops[from.Target] = tr.withEntry(from).Site
		}
		from.Site = loops[from.Target]
	}
	for _, h := range tr.hops {
		p.Instrs[h.from].Target = &p.Instrs[h.to]
	}
	p.Handlers = make([]Handler, len(tr.handlers))
	for i, h := range tr.handlers {
		start := tr.flow.index(h.Target)
		p.Handlers[i] = Handler{&p.Instrs[tr.points[start].pc], tr.home(h.Depth), tr.spare, !h.Lasti && excepts(tr.source[start:])}
		if h.Lasti {
			p.Handlers[i].Origin, p.Handlers[i].Exception = tr.home(h.Depth), tr.home(h.Depth+1)
		}
	}
	p.Mortal = p.Mortal || p.Code.Flags&bytecode.AsyncGenerator != 0
}

// excepts tells except clauses from handlers that only clean up, as "except: ...; raise" does.
func excepts(handler []bytecode.Instruction) bool {
	if len(handler) < 2 || handler[0].Op != bytecode.PushExcInfo {
		return false
	}
	bare := handler[1].Op == bytecode.PopTop
	for _, in := range handler[1:] {
		switch in.Op {
		case bytecode.CheckExcMatch, bytecode.CheckEGMatch:
			return true
		case bytecode.RaiseVarargs:
			return bare && in.Arg > 0
		case bytecode.Reraise, bytecode.PushExcInfo, bytecode.PopExcept:
			return bare
		}
	}
	return bare
}

// emit adds an instruction whose result is not wanted. The pointer is good until the next one.
func (tr *translator) emit(op Op, operands ...Operand) *Instr {
	p, abc := tr.program, [3]Operand{NoOperand, NoOperand, NoOperand}
	for n, o := range operands {
		if abc[n] = o; !op.takesNil(n) {
			tr.refuseNil(o)
		}
	}
	p.Instrs = append(p.Instrs, Instr{
		Run: tr.first, Op: op, Dst: tr.spare, A: abc[0], B: abc[1], C: abc[2],
		PC: int32(len(p.Instrs)), Offset: int32(tr.offset), handler: tr.points[tr.index].handler,
	})
	return &p.Instrs[len(p.Instrs)-1]
}

// compute adds an instruction and pushes its result.
func (tr *translator) compute(op Op, operands ...Operand) *Instr {
	in := tr.emit(op, operands...)
	in.Dst = tr.pushResult()
	return in
}

// consume pops n operands and adds an instruction that takes them, the deepest as A.
func (tr *translator) consume(op Op, n int) *Instr {
	var operands [3]Operand
	for i := n - 1; i >= 0; i-- {
		operands[i] = tr.pop()
	}
	return tr.emit(op, operands[:n]...)
}

// apply is consume that pushes the result.
func (tr *translator) apply(op Op, n int) *Instr {
	in := tr.consume(op, n)
	in.Dst = tr.pushResult()
	return in
}

// spread pushes the n results of in, the first deepest.
func (tr *translator) spread(in *Instr, n int) *Instr {
	if n > tr.limit {
		reject("the stack overflows at offset %d", tr.offset)
	}
	in.List = tr.newList(n)
	for i := range in.List {
		in.List[i] = tr.pushResult()
	}
	return in
}

func (tr *translator) gather(op Op, n int) {
	list := tr.popList(n)
	tr.compute(op).List = list
}

func (tr *translator) constant(index int) Operand {
	if len(builtInConstants)+index >= len(tr.consts) {
		reject("no constant %d", index)
	}
	return NoOperand * Operand(len(builtInConstants)+index+1)
}

func (tr *translator) jumpFrom(in *Instr) {
	tr.jumps = append(tr.jumps, jump{in.PC, tr.points[tr.index].target})
}

// following returns the next bytecode instruction, if only this one leads to it.
func (tr *translator) following() bytecode.Opcode {
	if next := tr.index + 1; next < len(tr.source) && !tr.points[next].label {
		return tr.source[next].Op
	}
	return bytecode.Nop
}

// test adds a test of the top n entries, and folds the negations and the branch after it into it.
func (tr *translator) test(op Op, n int, negate bool) *Instr {
	handler := tr.points[tr.index].handler
	for next := tr.following(); next == bytecode.ToBool || next == bytecode.UnaryNot; next = tr.following() {
		negate = negate != (next == bytecode.UnaryNot)
		tr.index++
	}
	var in *Instr
	if next := tr.following(); next == bytecode.PopJumpIfTrue || next == bytecode.PopJumpIfFalse {
		tr.index++
		in = tr.branch(op, n, negate != (next == bytecode.PopJumpIfFalse))
	} else {
		in = tr.apply(op, n)
		in.Negate = negate
	}
	in.handler = handler
	return in
}

// branch adds a test of the top n entries that jumps where the bytecode in hand does.
func (tr *translator) branch(op Op, n int, negate bool) *Instr {
	tr.peek(n)
	tr.settle(len(tr.stack) - n)
	in := tr.consume(op, n)
	in.Negate = negate
	tr.jumpFrom(in)
	return in
}

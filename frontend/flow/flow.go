// Package flow turns the instructions that the compiler emits into a code
// object: it cuts them into basic blocks, improves them, and lays out the
// bytes, the line table and the exception table.
//
// The result must be the very code that CPython 3.13.0 gives, so a pass does no
// more than CPython does, even where more would be easy.
//
// It is part of the engine's insides and is not offered as an API.
package flow

import (
	"math"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
)

// Nowhere is the place of an instruction that stands for no source.
// It takes the place of the instruction before it, where there is only one.
var Nowhere = ast.Span{Line: -1, Col: -1, EndLine: -1, EndCol: -1}

// Label names a place in a Program. The zero Label names none.
type Label int32

// Program is the body of one code object as it is being written.
type Program struct {
	// Locals, Cells and Frees name the variables. A LocalArg instruction counts
	// in Locals; a CellArg one or LoadClosure counts in Cells, and on through Frees.
	Locals       Names
	Cells, Frees Names
	Hidden       map[string]bool // locals that only inlined comprehensions use
	Params       int             // how many of Locals hold a value at the start
	Names        Names

	consts     []any
	constIndex map[any]int
	instrs     []instr
	labels     []int32 // by Label-1, an index into instrs
}

// Names is a list of distinct names.
type Names struct {
	List  []string
	index map[string]int
}

// Add returns the index of a name, which it appends if it is new.
func (n *Names) Add(name string) int {
	i, ok := n.index[name]
	if !ok {
		if n.index == nil {
			n.index = map[string]int{}
		}
		i = len(n.List)
		n.index[name] = i
		n.List = append(n.List, name)
	}
	return i
}

// Find returns the index of a name that is in the list.
func (n *Names) Find(name string) (int, bool) {
	i, ok := n.index[name]
	return i, ok
}

// Const returns the index of a constant. The first one is kept even if nothing loads it: it may be a docstring.
func (p *Program) Const(v any) int {
	key := constant.Identity(v)
	i, ok := p.constIndex[key]
	if f, isFloat := v.(float64); !ok || isFloat && math.IsNaN(f) {
		if p.constIndex == nil {
			p.constIndex = map[any]int{}
		}
		i = len(p.consts)
		p.constIndex[key] = i
		p.consts = append(p.consts, v)
	}
	return i
}

// Emit appends an instruction.
func (p *Program) Emit(at ast.Span, op bc.Opcode, arg int) {
	p.instrs = append(p.instrs, instr{op: op, arg: int32(arg), at: at})
}

// Jump appends a jump, or a pseudo-instruction that installs a handler.
func (p *Program) Jump(at ast.Span, op bc.Opcode, to Label) { p.Emit(at, op, int(to)) }

// NewLabel returns a label, which must be bound if anything jumps to it.
func (p *Program) NewLabel() Label {
	p.labels = append(p.labels, -1)
	return Label(len(p.labels))
}

// Bind puts the label at the next instruction.
func (p *Program) Bind(l Label) { p.labels[l-1] = int32(len(p.instrs)) }

// Assemble fills in what code lacks: all but its names, first line, flags and argument counts.
// The program must end with a return, and cannot be used afterwards.
func (p *Program) Assemble(code *bc.Code) {
	g := &graph{Program: p, code: code}
	g.split()
	for _, pass := range passes {
		pass(g)
	}
}

var passes = [...]func(*graph){
	(*graph).assignHandlers,
	(*graph).inlineExits,
	(*graph).dropUnreachable,
	(*graph).spreadLines, // before any pass drops an instruction whose line others would inherit
	(*graph).foldConstantUses,
	(*graph).peephole,
	(*graph).dropDeadPushes,
	(*graph).dropUnreachable,
	(*graph).tidy,
	(*graph).dropUnusedConsts,
	(*graph).checkUnboundLocals, // before loads are fused: a checked load has no fused form
	(*graph).fuseLocals,
	(*graph).moveHandlersLast,
	(*graph).spreadLines,
	(*graph).measureStack, // needs the pseudo-instructions that install handlers
	(*graph).layOutFrame,
	(*graph).dropPseudo,
	(*graph).turnBackwardBranches,
	(*graph).encode,
}

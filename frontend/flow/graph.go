package flow

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
)

type instr struct {
	op      bc.Opcode
	arg     int32
	at      ast.Span
	target  *block // of a jump, or of the handler being installed
	handler *block // where an exception raised here goes
}

func (in *instr) become(op bc.Opcode, arg int32) { in.op, in.arg, in.target = op, arg, nil }
func (in *instr) erase()                         { in.become(bc.Nop, 0) }
func (in *instr) isGoto() bool                   { return in.op == bc.Jump || in.op == bc.JumpNoInterrupt }
func (in *instr) installsHandler() bool          { return in.op.Info().Arg == bc.HandlerArg }

// block is a run of instructions of which only the last may jump.
// Blocks that become unreachable stay in the list, empty.
type block struct {
	instrs []instr
	next   *block // in layout order

	preds     int  // edges into it, as dropUnreachable last counted them
	labelled  bool // something jumped to it when the program was written
	isHandler bool
	lasti     bool // as a handler, it is also given the offset of the failing instruction
	cold      bool
	seen      bool

	depth   int    // of the stack on entry
	unbound uint64 // which of the first 64 locals may be unbound on entry
	offset  int    // in code units
}

type graph struct {
	*Program
	code  *bc.Code
	entry *block
}

// last returns the final instruction, or a Nop if the block is empty.
func (b *block) last() *instr {
	if len(b.instrs) == 0 {
		return &instr{op: bc.Nop}
	}
	return &b.instrs[len(b.instrs)-1]
}

func (b *block) lastOp() bc.Opcode { return b.opAt(len(b.instrs) - 1) }

// opAt returns Cache, which no block holds, for an index outside the block.
func (b *block) opAt(i int) bc.Opcode {
	if i < 0 || i >= len(b.instrs) {
		return bc.Cache
	}
	return b.instrs[i].op
}

func (b *block) fallsThrough() bool { return !b.lastOp().Info().Terminates }
func (b *block) exits() bool        { return !b.fallsThrough() && !b.lastOp().IsJump() }

// jumpTarget returns where the block's final jump goes, or nil.
func (b *block) jumpTarget() *block {
	if !b.lastOp().IsJump() {
		return nil
	}
	return b.last().target
}

func (b *block) hasLine() bool {
	return slices.ContainsFunc(b.instrs, func(in instr) bool { return in.at.Line >= 0 })
}

// skipEmpty returns the first block from b on that has instructions, or nil.
func skipEmpty(b *block) *block {
	for b != nil && len(b.instrs) == 0 {
		b = b.next
	}
	return b
}

func (g *graph) blocks(yield func(*block) bool) {
	for b := g.entry; b != nil && yield(b); b = b.next {
	}
}

func (g *graph) all(yield func(*instr) bool) {
	for b := g.entry; b != nil; b = b.next {
		for i := range b.instrs {
			if !yield(&b.instrs[i]) {
				return
			}
		}
	}
}

// split cuts the program into blocks.
func (g *graph) split() {
	startingAt := make([]*block, len(g.instrs))
	for i := range g.instrs {
		if in := &g.instrs[i]; in.op.IsJump() || in.installsHandler() {
			start := g.labels[in.arg-1]
			if startingAt[start] == nil {
				startingAt[start] = &block{labelled: true}
			}
			in.target = startingAt[start]
		}
	}
	var head block
	b, start := &head, 0
	for i := range g.instrs {
		if i == 0 || startingAt[i] != nil || b.lastOp().IsJump() || !b.fallsThrough() {
			if b.next = startingAt[i]; b.next == nil {
				b.next = &block{}
			}
			b, start = b.next, i
		}
		b.instrs = g.instrs[start : i+1 : i+1]
	}
	g.entry = head.next
}

// flood visits once each block that is reachable from the roots; visit passes a block's successors to reach.
func (g *graph) flood(roots []*block, visit func(b *block, reach func(*block))) {
	for b := range g.blocks {
		b.seen = false
	}
	var todo []*block
	reach := func(b *block) {
		if b != nil && !b.seen {
			b.seen = true
			todo = append(todo, b)
		}
	}
	for _, b := range roots {
		reach(b)
	}
	for len(todo) > 0 {
		b := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		visit(b, reach)
	}
}

// dropUnreachable empties the blocks that nothing leads to, and counts the edges into the others.
func (g *graph) dropUnreachable() {
	for b := range g.blocks {
		b.preds = 0
	}
	g.entry.preds = 1
	g.flood([]*block{g.entry}, func(b *block, reach func(*block)) {
		if b.next != nil && b.fallsThrough() {
			b.next.preds++
			reach(b.next)
		}
		for i := range b.instrs {
			if target := b.instrs[i].target; target != nil {
				target.preds++
				reach(target)
			}
		}
	})
	for b := range g.blocks {
		if b.preds == 0 {
			b.instrs, b.isHandler = nil, false
		}
	}
}

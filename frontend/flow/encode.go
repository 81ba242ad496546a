package flow

import (
	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
)

// measureStack finds the depth of the stack at each block, and its greatest depth.
func (g *graph) measureStack() {
	deepest := 0
	g.flood([]*block{g.entry}, func(b *block, reach func(*block)) {
		lead := func(to *block, depth int) {
			if deepest = max(deepest, depth); to != nil && !to.seen {
				to.depth = depth
				reach(to)
			}
		}
		depth := b.depth
		for i := range b.instrs {
			in := &b.instrs[i]
			after := depth + in.op.StackEffect(int(in.arg))
			lead(in.target, after)
			if !in.installsHandler() {
				depth = after
			}
		}
		if b.fallsThrough() {
			lead(b.next, depth)
		}
	})
	g.code.StackSize = max(deepest, 1)
}

func (g *graph) dropPseudo() {
	for in := range g.all {
		switch {
		case in.installsHandler():
			in.erase()
		case in.op == bc.LoadClosure:
			in.op = bc.LoadFast
		case in.op == bc.StoreFastMaybeNull:
			in.op = bc.StoreFast
		}
	}
	g.tidy()
}

var opposite = [...]bc.Opcode{
	bc.PopJumpIfFalse: bc.PopJumpIfTrue, bc.PopJumpIfTrue: bc.PopJumpIfFalse,
	bc.PopJumpIfNone: bc.PopJumpIfNotNone, bc.PopJumpIfNotNone: bc.PopJumpIfNone,
}

// turnBackwardBranches gives every jump a direction. Conditional jumps only go
// forward, so a backward one becomes its opposite, over an unconditional jump.
func (g *graph) turnBackwardBranches() {
	for b := range g.blocks {
		b.seen = false
	}
	for b := range g.blocks {
		b.seen = true
		target := b.jumpTarget()
		if target == nil {
			continue
		}
		switch jump := b.last(); {
		case !target.seen:
			if jump.isGoto() {
				jump.op = bc.JumpForward
			}
		case jump.op == bc.Jump:
			jump.op = bc.JumpBackward
		case jump.op == bc.JumpNoInterrupt:
			jump.op = bc.JumpBackwardNoInterrupt
		default:
			back := instr{op: bc.Jump, at: jump.at, target: target}
			jump.op, jump.target = opposite[jump.op], b.next
			b.next = &block{instrs: []instr{back}, next: b.next}
		}
	}
}

func (in *instr) prefixes() int {
	n := 0
	for rest := uint32(in.arg) >> 8; rest != 0; rest >>= 8 {
		n++
	}
	return n
}

// units returns the size of the instruction in code units.
func (in *instr) units() int { return in.prefixes() + 1 + in.op.Info().Caches }

// maxShrinkingRounds bounds the search for jump sizes from a first guess, which could in theory go round in a circle.
const maxShrinkingRounds = 16

// placeBlocks sets the offsets of blocks and the distances of jumps, and returns the size of the code.
// A jump whose prefixes change moves what follows, so it goes on until none does.
func (g *graph) placeBlocks() (size int) {
	// A backward jump of 255 units also fits as one of 256 with a prefix. Which is found depends on
	// the first guess, and CPython's is the number of instructions before the target.
	for b := range g.blocks {
		b.offset = size
		size += len(b.instrs)
	}
	for round, moved := 0, true; moved; round++ {
		for b := range g.blocks {
			if target := b.jumpTarget(); target != nil && round == 0 {
				b.last().arg = int32(target.offset)
			} else if target != nil && round == maxShrinkingRounds {
				b.last().arg = 0
			}
		}
		size, moved = 0, false
		for b := range g.blocks {
			b.offset = size
			for i := range b.instrs {
				size += b.instrs[i].units()
			}
		}
		for b := range g.blocks {
			if target := b.jumpTarget(); target != nil {
				jump, end := b.last(), size
				if b.next != nil {
					end = b.next.offset
				}
				before := jump.prefixes()
				jump.arg = int32(max(target.offset-end, end-target.offset))
				moved = moved || jump.prefixes() != before
			}
		}
	}
	return size
}

func (g *graph) encode() {
	size := g.placeBlocks()
	out := make([]byte, 2*size)
	lines := bc.LineWriter{Line: g.code.FirstLine, Table: make([]byte, 0, size+size/2)}
	var (
		offset       int
		place        ast.Span
		placeStart   int
		handler      *block
		handlerStart int
	)
	endPlace := func() {
		position := bc.Position{Line: int(place.Line), EndLine: int(place.EndLine), Col: int(place.Col), EndCol: int(place.EndCol)}
		lines.Add(position, (offset-placeStart)/2)
	}
	endHandler := func() {
		if handler != nil {
			entry := bc.Handler{Start: handlerStart, End: offset, Target: 2 * handler.offset, Depth: handler.depth - 1, Lasti: handler.lasti}
			if entry.Lasti {
				entry.Depth--
			}
			g.code.ExceptionTable = bc.AppendHandler(g.code.ExceptionTable, entry)
		}
	}
	for in := range g.all {
		if in.at != place {
			endPlace()
			place, placeStart = in.at, offset
		}
		if in.handler != handler {
			endHandler()
			handler, handlerStart = in.handler, offset
		}
		for n := in.prefixes(); n > 0; n-- {
			out[offset], out[offset+1] = byte(bc.ExtendedArg), byte(in.arg>>(8*n))
			offset += 2
		}
		out[offset], out[offset+1] = byte(in.op), byte(in.arg)
		offset += 2 + 2*in.op.Info().Caches
	}
	endPlace()
	endHandler()
	g.code.Code, g.code.LineTable, g.code.Names = out, lines.Table, g.Names.List
}

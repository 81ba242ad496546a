package flow

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
)

// maxInlinedExit is the length of the longest exit that replaces a jump to it.
const maxInlinedExit = 4

// inlineExits replaces a jump by a copy of its target, if that is a short exit or has no line of its own.
func (g *graph) inlineExits() {
	for changed := true; changed; {
		changed = false
		for b := range g.blocks {
			target := b.jumpTarget()
			if target == nil || target == b || !b.last().isGoto() {
				continue
			}
			lineless := !target.fallsThrough() && !target.hasLine()
			if !lineless && !(target.exits() && len(target.instrs) <= maxInlinedExit) {
				continue
			}
			interruptible := b.lastOp() == bc.Jump
			b.last().erase()
			b.instrs = append(b.instrs, target.instrs...)
			if interruptible && b.lastOp() == bc.JumpNoInterrupt {
				b.last().op = bc.Jump
			}
			changed = true
		}
	}
}

// needsLine reports whether a block without a line does something that a tracer or a traceback would show.
func (b *block) needsLine() bool {
	return !b.hasLine() && (b.exits() || slices.ContainsFunc(b.instrs, func(in instr) bool {
		return in.op == bc.Jump || in.op == bc.Call || in.op == bc.CallKw || in.op == bc.CallFunctionEx || in.op == bc.Resume
	}))
}

// spreadLines gives instructions without a place that of their one predecessor.
// A block that needs a line and has several predecessors is first copied for each.
func (g *graph) spreadLines() {
	for b := range g.blocks {
		target := skipEmpty(b.jumpTarget())
		if target == nil || target.preds <= 1 || !target.needsLine() || target.fallsThrough() {
			continue
		}
		private := &block{instrs: slices.Clone(target.instrs), next: target.next, preds: 1, labelled: true}
		private.instrs[0].at = b.last().at
		b.last().target, target.next = private, private
		target.preds--
	}
	for b := range g.blocks {
		if len(b.instrs) > 0 && b.fallsThrough() && b.next != nil && b.next.needsLine() {
			b.next.instrs[0].at = b.last().at
		}
	}
	for b := range g.blocks {
		if len(b.instrs) == 0 {
			continue
		}
		at := Nowhere
		for i := range b.instrs {
			if in := &b.instrs[i]; in.at.Line < 0 {
				in.at = at
			} else {
				at = in.at
			}
		}
		if b.fallsThrough() {
			b.next.inherit(at)
		}
		b.jumpTarget().inherit(at)
	}
}

func (b *block) inherit(at ast.Span) {
	if b != nil && b.preds == 1 && len(b.instrs) > 0 && b.instrs[0].at.Line < 0 {
		b.instrs[0].at = at
	}
}

// dropNops removes each Nop that is not the only trace of its line, and reports whether there was one.
func (b *block) dropNops() bool {
	kept, line := 0, int32(-1)
	for i := range b.instrs {
		in := &b.instrs[i]
		if in.op == bc.Nop && (in.at.Line < 0 || in.at.Line == line || b.passLineOn(i)) {
			continue
		}
		line = in.at.Line
		if kept != i {
			b.instrs[kept] = *in
		}
		kept++
	}
	changed := kept < len(b.instrs)
	b.instrs = b.instrs[:kept]
	return changed
}

// passLineOn reports whether the instruction after number i has its line, or could be given it.
func (b *block) passLineOn(i int) bool {
	at := b.instrs[i].at
	if i+1 < len(b.instrs) {
		next := &b.instrs[i+1]
		if next.at.Line < 0 {
			next.at = at
		}
		return next.at.Line == at.Line
	}
	if next := skipEmpty(b.next); next != nil {
		for _, in := range next.instrs {
			if in.op != bc.Nop || in.at.Line >= 0 {
				return in.at.Line == at.Line
			}
		}
	}
	return false
}

func (g *graph) dropNops() (changed bool) {
	for b := range g.blocks {
		changed = b.dropNops() || changed
	}
	return changed
}

// tidy removes needless Nops, and jumps to the next instruction.
func (g *graph) tidy() {
	for changed := true; changed; {
		changed = g.dropNops()
		for b := range g.blocks {
			if target := b.jumpTarget(); target != nil && b.last().isGoto() && skipEmpty(target) == skipEmpty(b.next) {
				b.last().erase()
				changed = true
			}
		}
	}
}

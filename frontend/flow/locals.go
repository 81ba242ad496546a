package flow

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
)

// tracked is how many locals are followed from block to block. The rest are followed only within one.
const tracked = 64

func (in *instr) unbinds() bool {
	return in.op == bc.DeleteFast || in.op == bc.LoadFastAndClear || in.op == bc.StoreFastMaybeNull
}

// checkUnboundLocals makes a LoadFastCheck of each LoadFast that might find no value.
func (g *graph) checkUnboundLocals() {
	count := len(g.Locals.List)
	if count == 0 {
		return
	}
	if count > tracked {
		g.checkUntrackedLocals()
	}
	for i := g.Params; i < min(count, tracked); i++ {
		g.entry.unbound |= 1 << i
	}
	var todo []*block
	for b := range g.blocks {
		b.seen = true // it is in todo
		todo = append(todo, b)
	}
	for ; len(todo) > 0; todo = todo[1:] {
		b := todo[0]
		b.seen = false
		unbound := b.unbound
		flowTo := func(to *block) {
			if to != nil && unbound&^to.unbound != 0 {
				if to.unbound |= unbound; !to.seen {
					to.seen = true
					todo = append(todo, to)
				}
			}
		}
		for i := range b.instrs {
			in := &b.instrs[i]
			flowTo(in.handler)
			switch bit := uint64(1) << uint32(in.arg); {
			case in.unbinds():
				unbound |= bit
			case in.op == bc.LoadFast && unbound&bit != 0:
				in.op = bc.LoadFastCheck
				fallthrough
			case in.op == bc.StoreFast, in.op == bc.LoadFastCheck:
				unbound &^= bit
			}
		}
		if b.fallsThrough() {
			flowTo(b.next)
		}
		flowTo(b.jumpTarget())
	}
}

func (g *graph) checkUntrackedLocals() {
	boundIn := make([]*block, len(g.Locals.List))
	for b := range g.blocks {
		for i := range b.instrs {
			switch in := &b.instrs[i]; {
			case in.arg < tracked:
			case in.unbinds():
				boundIn[in.arg] = nil
			case in.op == bc.LoadFast && boundIn[in.arg] != b:
				in.op = bc.LoadFastCheck
				fallthrough
			case in.op == bc.StoreFast:
				boundIn[in.arg] = b
			}
		}
	}
}

// fuseLocals joins pairs of loads and stores of the first sixteen locals.
func (g *graph) fuseLocals() {
	for b := range g.blocks {
		for i := 1; i < len(b.instrs); i++ {
			x, y := &b.instrs[i-1], &b.instrs[i]
			var fused bc.Opcode
			switch {
			case x.arg >= 16 || y.arg >= 16 || x.at.Line != y.at.Line && x.at.Line >= 0 && y.at.Line >= 0:
				continue
			case x.op == bc.LoadFast && y.op == bc.LoadFast:
				fused = bc.LoadFastLoadFast
			case x.op == bc.StoreFast && y.op == bc.LoadFast:
				fused = bc.StoreFastLoadFast
			case x.op == bc.StoreFast && y.op == bc.StoreFast:
				fused = bc.StoreFastStoreFast
			default:
				continue
			}
			x.become(fused, x.arg<<4|y.arg)
			y.erase()
		}
	}
	for g.dropNops() {
	}
}

// layOutFrame gives every variable its slot, and starts the code with what sets the frame up.
func (g *graph) layOutFrame() {
	code := g.code
	addSlot := func(name string, kind byte) int32 {
		code.LocalsPlusNames = append(code.LocalsPlusNames, name)
		code.LocalsPlusKinds = append(code.LocalsPlusKinds, kind)
		return int32(len(code.LocalsPlusNames) - 1)
	}
	for _, name := range g.Locals.List {
		if slot := addSlot(name, bc.KindLocal); g.Hidden[name] {
			code.LocalsPlusKinds[slot] |= bc.KindHidden
		}
	}
	var slots []int32
	for _, name := range g.Cells.List {
		if slot, isLocal := g.Locals.Find(name); isLocal {
			code.LocalsPlusKinds[slot] |= bc.KindCell
			slots = append(slots, int32(slot))
		} else {
			slots = append(slots, addSlot(name, bc.KindCell))
		}
	}
	for _, name := range g.Frees.List {
		slots = append(slots, addSlot(name, bc.KindFree))
	}
	for in := range g.all {
		if in.op.Info().Arg == bc.CellArg || in.op == bc.LoadClosure {
			in.arg = slots[in.arg]
		}
	}

	var prologue []instr
	if n := len(g.Frees.List); n > 0 {
		prologue = append(prologue, instr{op: bc.CopyFreeVars, arg: int32(n), at: Nowhere})
	}
	for slot, kind := range code.LocalsPlusKinds {
		if kind&bc.KindCell != 0 {
			prologue = append(prologue, instr{op: bc.MakeCell, arg: int32(slot), at: Nowhere})
		}
	}
	if code.Flags&bc.Suspendable != 0 {
		at := ast.Span{Line: int32(code.FirstLine), EndLine: int32(code.FirstLine), Col: -1, EndCol: -1}
		prologue = append(prologue, instr{op: bc.ReturnGenerator, at: at}, instr{op: bc.PopTop, at: at})
	}
	g.entry.instrs = slices.Insert(g.entry.instrs, 0, prologue...)
}

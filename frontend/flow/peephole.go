package flow

import (
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
)

// foldConstantUses does now what an instruction would do with the constant before it.
func (g *graph) foldConstantUses() {
	for b := range g.blocks {
		known := int32(-1) // the constant on top of the stack
		for i := range b.instrs {
			switch in := &b.instrs[i]; {
			case in.op == bc.LoadConst:
				known = in.arg
			case in.op != bc.Copy || in.arg != 1:
				known = -1
			}
			if known >= 0 && i+1 < len(b.instrs) {
				g.foldUse(b, i, known)
			}
		}
	}
}

func (g *graph) foldUse(b *block, i int, index int32) {
	load, use, value := &b.instrs[i], &b.instrs[i+1], g.consts[index]
	switch use.op {
	case bc.PopJumpIfFalse, bc.PopJumpIfTrue:
		if constant.Truth(value) == (use.op == bc.PopJumpIfTrue) {
			use.op = bc.Jump
		} else {
			use.erase()
		}
	case bc.ReturnValue:
		use.become(bc.ReturnConst, index)
	case bc.ToBool:
		use.become(bc.LoadConst, int32(g.Const(constant.Truth(value))))
	case bc.IsOp:
		if _, isNone := value.(constant.None); !isNone {
			return
		}
		branch := i + 2
		if b.opAt(branch) == bc.ToBool {
			b.instrs[branch].erase()
			branch++
		}
		op := b.opAt(branch)
		if op != bc.PopJumpIfFalse && op != bc.PopJumpIfTrue {
			return
		}
		b.instrs[branch].op = bc.PopJumpIfNotNone
		if (use.arg == 0) == (op == bc.PopJumpIfTrue) {
			b.instrs[branch].op = bc.PopJumpIfNone
		}
		use.erase()
	default:
		return
	}
	load.erase()
}

func (g *graph) peephole() {
	for b := range g.blocks {
		for i := range b.instrs {
			g.rewrite(b, i)
		}
		b.threadJump()
		b.simplifySwaps()
	}
}

// rewrite improves instruction i together with its neighbours.
func (g *graph) rewrite(b *block, i int) {
	in, nextOp := &b.instrs[i], b.opAt(i+1)
	next := in
	if i+1 < len(b.instrs) {
		next = &b.instrs[i+1]
	}
	switch in.op {
	case bc.BuildTuple:
		if nextOp == bc.UnpackSequence && next.arg == in.arg && in.arg >= 1 && in.arg <= 3 {
			next.op = bc.Swap
			in.erase()
		} else if i >= int(in.arg) {
			g.foldTuple(b.instrs[i-int(in.arg):i], in)
		}
	case bc.StoreFast:
		if nextOp == bc.StoreFast && next.arg == in.arg && next.at.Line == in.at.Line {
			in.become(bc.PopTop, 0)
		}
	case bc.Swap:
		if in.arg == 1 {
			in.erase()
		}
	case bc.LoadGlobal:
		if nextOp == bc.PushNull && in.arg&1 == 0 {
			in.arg |= 1
			next.erase()
		}
	case bc.CompareOp, bc.IsOp, bc.ContainsOp, bc.ToBool, bc.UnaryNot:
		if nextOp == bc.ToBool {
			if in.op == bc.CompareOp {
				in.arg |= bc.CmpToBool
			}
			next.become(in.op, in.arg)
			in.erase()
		} else if in.op == bc.UnaryNot && nextOp == bc.UnaryNot {
			in.erase()
			next.erase()
		}
	}
}

func (g *graph) foldTuple(loads []instr, build *instr) {
	for i := range loads {
		if loads[i].op != bc.LoadConst {
			return
		}
	}
	tuple := make(constant.Tuple, len(loads))
	for i := range loads {
		tuple[i] = g.consts[loads[i].arg]
		loads[i].erase()
	}
	build.become(bc.LoadConst, int32(g.Const(tuple)))
}

// maxThreading ends the pursuit of jumps that go round in a circle.
const maxThreading = 1 << 16

// threadJump sends a jump to a jump straight to the end of the chain. A Nop keeps each line passed.
func (b *block) threadJump() {
	for range maxThreading {
		op, target := b.lastOp(), b.jumpTarget()
		if target == nil || op == bc.ForIter || op == bc.Send {
			return
		}
		switch then := target.opAt(0); {
		case then == bc.Jump && op == bc.JumpNoInterrupt:
			op = bc.Jump
		case then == bc.Jump, then == bc.JumpNoInterrupt && b.last().isGoto():
		default:
			return
		}
		onward := target.instrs[0]
		if onward.target == target {
			return
		}
		b.last().erase()
		b.instrs = append(b.instrs, instr{op: op, at: onward.at, target: onward.target})
	}
}

// dropDeadPushes removes constants and copies that are popped at once.
func (g *graph) dropDeadPushes() {
	for changed := true; changed; {
		changed = false
		var prev *instr
		for b := range g.blocks {
			b.dropNops()
			if b.labelled {
				prev = nil
			}
			for i := range b.instrs {
				in := &b.instrs[i]
				if in.op == bc.PopTop && prev != nil && (prev.op == bc.LoadConst || prev.op == bc.Copy && prev.arg == 1) {
					prev.erase()
					in.erase()
					changed = true
				}
				prev = in
			}
		}
	}
}

func (g *graph) dropUnusedConsts() {
	if len(g.consts) == 0 {
		return
	}
	used := make([]bool, len(g.consts))
	used[0] = true
	for in := range g.all {
		if in.op.Info().Arg == bc.ConstArg {
			used[in.arg] = true
		}
	}
	renumbered := make([]int32, len(g.consts))
	for i, v := range g.consts {
		if used[i] {
			renumbered[i] = int32(len(g.code.Consts))
			g.code.Consts = append(g.code.Consts, v)
		}
	}
	for in := range g.all {
		if in.op.Info().Arg == bc.ConstArg {
			in.arg = renumbered[in.arg]
		}
	}
}

package ir

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
)

// Under "except KeyError: pass", or continue, nothing can see the exception for a key that a dict
// lacks. Such a subscript is a TryItem, which then jumps to where the handler would have ended.

func evalTryItem(t *thread, in *Instr, a, b, _ value) (value, error) {
	if a.Exact() != object.KindDict || t.Tracing.On {
		return t.GetItem(a, b)
	}
	if v, err := a.Dict().Get(t, b); !v.IsNil() || err != nil {
		return v, err
	}
	if class, _ := ops.LoadGlobal(t, in.Name); class == object.KeyError.Value() {
		return object.Nil, nil
	}
	return object.Nil, object.NewKeyError(b)
}

var idleHandler = [...]bytecode.Opcode{
	bytecode.PushExcInfo, bytecode.LoadGlobal, bytecode.CheckExcMatch, bytecode.PopJumpIfFalse, bytecode.PopTop,
}

// afterIdleHandler returns the index of what follows the handler in force, if all that it does is
// to catch KeyError, and otherwise zero.
func (tr *translator) afterIdleHandler() (next int32, class *object.Str) {
	if tr.points[tr.index].handler == 0 {
		return 0, nil
	}
	h := tr.handlers[tr.points[tr.index].handler-1]
	first := tr.flow.index(h.Target)
	code := tr.source[first:min(int(first)+len(idleHandler)+3, len(tr.source))]
	if h.Lasti || h.Depth > len(tr.stack)-2 || len(code) < len(idleHandler)+2 || code[1].Arg&1 != 0 ||
		!slices.EqualFunc(code[:len(idleHandler)], idleHandler[:], func(in bytecode.Instruction, op bytecode.Opcode) bool { return in.Op == op }) {
		return 0, nil
	}
	end := len(idleHandler)
	if code[end].Op == bytecode.Nop {
		end++
	}
	if class = tr.names[code[1].NameIndex()]; class.String() != "KeyError" || code[end].Op != bytecode.PopExcept {
		return 0, nil
	}
	return first + int32(end) + 1, class
}

// tryItem translates a subscript as a TryItem, if it can be one. Handlers come last in the
// bytecode, and a path through one would stretch a loop over all the code between; so the miss
// follows the handler's final jump, or repeats it in place.
func (tr *translator) tryItem() bool {
	next, class := tr.afterIdleHandler()
	if next == 0 {
		return false
	}
	target := next
	switch tr.source[next].Op {
	case bytecode.JumpForward, bytecode.JumpBackwardNoInterrupt, bytecode.JumpBackward:
		target = tr.points[next].target
	default:
		if !tr.returnsStraight(next) {
			return false
		}
	}
	loops := int(target) <= tr.index
	if loops && tr.source[next].Op != bytecode.JumpBackward {
		return false
	}
	in := tr.apply(TryItem, 2)
	in.Name, tr.points[target].label = class, true
	from := in.PC
	if loops {
		skip := tr.emit(Jump).PC
		loop := tr.withEntry(tr.emit(Loop))
		loop.Offset, loop.handler = int32(tr.source[next].Offset), tr.points[next].handler
		tr.hops = append(tr.hops, hop{from, loop.PC}, hop{skip, loop.PC + 1})
		from, tr.blockStart = loop.PC, int(loop.PC)+1
	}
	tr.jumps = append(tr.jumps, jump{from, target})
	return true
}

func (tr *translator) returnsStraight(from int32) bool {
	const nearby = 16
	for _, in := range tr.source[from:min(int(from)+nearby, len(tr.source))] {
		if in.Target >= 0 || in.Op.Info().Terminates {
			return in.Target < 0
		}
	}
	return false
}

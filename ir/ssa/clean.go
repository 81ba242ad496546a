package ssa

import "slices"

// removeUnreachable drops the blocks that nothing leads to, and leaves the others
// in reverse postorder.
func removeUnreachable(f *Func) {
	w := f.depthFirst()
	f.Blocks = w.order
	dead := func(b *Block) bool { return !w.reaches(b) }
	for _, b := range f.Blocks {
		if !slices.ContainsFunc(b.Preds, dead) {
			continue
		}
		for _, phi := range b.Phis {
			if phi.Op != Phi {
				continue
			}
			kept := phi.Args[:0]
			for i, arg := range phi.Args {
				if !dead(b.Preds[i]) {
					kept = append(kept, arg)
				}
			}
			phi.Args = kept
		}
		b.Preds = slices.DeleteFunc(b.Preds, dead)
	}
}

// removeTrivialPhis replaces each phi that has only one argument besides itself.
func removeTrivialPhis(f *Func) {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			b.Phis = slices.DeleteFunc(b.Phis, func(phi *Value) bool {
				if phi.Op != Phi {
					return true
				}
				only := onlyArgument(phi)
				if only != nil {
					phi.ReplaceWith(only)
					changed = true
				}
				return only != nil
			})
		}
	}
}

func onlyArgument(phi *Value) (only *Value) {
	for _, arg := range phi.Args {
		if arg = arg.Resolved(); arg != phi && arg != only {
			if only != nil {
				return nil
			}
			only = arg
		}
	}
	return only
}

// fuseBlocks joins each block to the only one that jumps to it. The entry block
// stays as it is, because it may not spill.
func fuseBlocks(f *Func) {
	for _, b := range f.Blocks[1:] {
		for b.Control != nil && b.Control.Op == Jump {
			next := b.Succs[0]
			if len(next.Preds) > 1 {
				break
			}
			b.Cold = b.Cold || next.Cold
			b.adopt(next.Values...)
			b.takeEnd(next)
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return b.Control == nil })
}

// removeDeadCode keeps the values that have an effect and all that they need, and
// takes copies out of their operands and states.
func removeDeadCode(f *Func) {
	zero := f.ConstInt(0)
	live := make([]bool, f.values)
	work := make([]*Value, 0, 64)
	need := func(uses []*Value) {
		for i, v := range uses {
			if v == nil {
				v = zero
			}
			if v = v.Resolved(); v != uses[i] {
				uses[i] = v
			}
			if !live[v.ID] {
				live[v.ID] = true
				work = append(work, v)
			}
		}
	}
	var lastState *State
	for _, b := range f.Blocks {
		for v := range b.All {
			if !v.Op.Is(Effect) {
				continue
			}
			live[v.ID] = true
			need(v.Args)
			if v.State != nil && v.State != lastState {
				lastState = v.State
				v.State.skipConversions()
				need(v.State.Values)
			}
			for len(work) > 0 {
				next := work[len(work)-1]
				work = work[:len(work)-1]
				need(next.Args)
			}
		}
	}
	dead := func(v *Value) bool { return !live[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, dead), slices.DeleteFunc(b.Values, dead)
	}
}

// skipConversions makes the state hold floats in place of their bits, which read the same.
func (s *State) skipConversions() {
	for i, v := range s.Values {
		if v != nil && v.Resolved().Op == FloatBits {
			s.Values[i] = v.Resolved().Args[0]
		}
	}
}

// expandPolls makes each poll a branch to a cold call. The register allocator
// then keeps the saving and restoring of registers on that path.
func expandPolls(f *Func) {
	for _, b := range f.Blocks {
		for i, v := range slices.Backward(b.Values) {
			if v.Op != Poll {
				continue
			}
			call, rest := f.NewColdBlock(), f.NewBlock()
			rest.Cold = b.Cold
			rest.adopt(b.Values[i+1:]...)
			rest.takeEnd(b)
			b.Values = b.Values[:i]
			b.end(IfInterrupted)
			b.addEdge(call)
			b.addEdge(rest)
			v.Op = CallGo
			call.adopt(v)
			call.Jump(rest)
		}
	}
}

package flow

import bc "github.com/krait/krait/frontend/bytecode"

// simplifySwaps shortens each run of Swaps, then tries to reorder the stores after it instead of the stack.
func (b *block) simplifySwaps() {
	for i := 0; i < len(b.instrs); i++ {
		if b.instrs[i].op != bc.Swap {
			continue
		}
		end, swaps := i, 0
		for ; b.opAt(end) == bc.Swap || b.opAt(end) == bc.Nop; end++ {
			if b.opAt(end) == bc.Swap {
				swaps++
			}
		}
		if swaps > 1 {
			shortenSwaps(b.instrs[i:end])
			i = end - 1
		}
		for j := i; j >= 0; j-- {
			if in := &b.instrs[j]; in.op != bc.Nop && !in.onlyPops() && !(in.op == bc.Swap && b.swapStores(j)) {
				break
			}
		}
	}
}

// shortenSwaps rewrites a run of Swaps and Nops as the fewest Swaps that permute the stack alike.
func shortenSwaps(run []instr) {
	var from []int32 // from[i] is the slot whose value ends up in slot i, counting from the top
	for i := range run {
		if in := &run[i]; in.op == bc.Swap {
			for len(from) < int(in.arg) {
				from = append(from, int32(len(from)))
			}
			from[0], from[in.arg-1] = from[in.arg-1], from[0]
			in.erase()
		}
	}
	// Each cycle of the permutation is walked through the top slot. Walking undoes it, so the Swaps are written backwards.
	free := len(run)
	swap := func(slot int32) {
		if slot != 0 {
			free--
			run[free].become(bc.Swap, slot+1)
		}
	}
	for start := range int32(len(from)) {
		if from[start] == start {
			continue
		}
		for slot := start; from[slot] != slot; {
			swap(slot)
			next := from[slot]
			from[slot], slot = slot, next
		}
		swap(start)
	}
}

func (in *instr) storesLocal() bool { return in.op == bc.StoreFast || in.op == bc.StoreFastMaybeNull }

// onlyPops reports whether the instruction takes a value and cannot fail, so that its order may not matter.
func (in *instr) onlyPops() bool { return in.storesLocal() || in.op == bc.PopTop }

// swapStores replaces the Swap at i by exchanging the two instructions that take the swapped values, if nobody could tell.
func (b *block) swapStores(i int) bool {
	first, last := -1, i
	for remaining := b.instrs[i].arg; remaining > 0; {
		if last++; last == len(b.instrs) {
			return false
		}
		switch in := &b.instrs[last]; {
		case first >= 0 && b.instrs[first].at.Line >= 0 && in.at.Line != b.instrs[first].at.Line:
			return false
		case in.onlyPops():
			if remaining--; first < 0 {
				first = last
			}
		case in.op != bc.Nop:
			return false
		}
	}
	clash := func(j, k int) bool {
		x, y := &b.instrs[j], &b.instrs[k]
		return j != k && x.storesLocal() && y.storesLocal() && x.arg == y.arg
	}
	for j := first; j <= last; j++ {
		if clash(j, first) || clash(j, last) {
			return false
		}
	}
	b.instrs[i].erase()
	b.instrs[first], b.instrs[last] = b.instrs[last], b.instrs[first]
	return true
}

package ssa

import "slices"

// The most work that is done on both paths to save a branch.
const (
	maxSpeculated = 2 // values in each arm
	maxSelects    = 2
)

// formSelects replaces a branch that only chooses between cheap integers with
// Selects. Such branches follow the data, and are often mispredicted.
func formSelects(f *Func) {
	changed := false
	for _, b := range f.Blocks[1:] {
		if b.Control.Op == If && !b.Cold && !b.Control.Cond.IsFloat() && formSelect(b) {
			changed = true
		}
	}
	if changed {
		removeUnreachable(f)
		removeTrivialPhis(f)
	}
}

func formSelect(b *Block) bool {
	var lasts, ends [2]*Block // of each path: the block that it joins from, and where
	for i, arm := range b.Succs {
		if lasts[i], ends[i] = b, arm; isCheapArm(arm) {
			lasts[i], ends[i] = arm, arm.Succs[0]
		}
	}
	join := ends[0]
	if ends[1] != join {
		return false
	}
	yes, no := slices.Index(join.Preds, lasts[0]), slices.Index(join.Preds, lasts[1])
	selects := 0
	for _, phi := range join.Phis {
		if phi.Args[yes].Resolved() != phi.Args[no].Resolved() {
			if selects++; selects > maxSelects || phi.Type != Int {
				return false
			}
		}
	}
	for _, arm := range lasts {
		if arm != b {
			b.adopt(arm.Values...)
			arm.Values = nil
		}
	}
	branch := b.Control
	for _, phi := range join.Phis {
		if x, y := phi.Args[yes].Resolved(), phi.Args[no].Resolved(); x != y {
			phi.Args[yes] = b.Select(branch.Cond, branch.Args[0], branch.Args[1], x, y)
		}
	}
	b.removeEdge(1)
	return true
}

func isCheapArm(b *Block) bool {
	if len(b.Preds) != 1 || b.Control.Op != Jump || b.Cold {
		return false
	}
	count := 0
	for _, v := range b.Values {
		if v.Op == Copy {
			continue
		}
		if count++; count > maxSpeculated || !v.Op.Is(Pure) || v.Type != Int || v.Op == MulHi || v.Op == MulHiU {
			return false
		}
	}
	return true
}

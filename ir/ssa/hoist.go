package ssa

import "slices"

// hoistInvariants moves pure values whose operands do not change in a loop to
// just before it. Inner loops go first, so a value can leave several.
func hoistInvariants(f *Func) {
	blocks := f.blocks
	var moved []*Value
	for _, l := range slices.Backward(f.Loops) {
		entry := l.onlyEntry()
		if entry == nil {
			continue
		}
		varies := func(v *Value) bool { return v.Block != nil && l.Contains(v.Block) }
		moved = moved[:0]
		for _, b := range l.Blocks {
			if b.Cold || b.Loop != l {
				continue
			}
			b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool {
				if !v.Op.Is(Pure) || slices.ContainsFunc(v.Args, varies) {
					return false
				}
				v.Block, moved = entry, append(moved, v)
				return true
			})
		}
		if len(moved) > 0 && (entry == f.Entry || len(entry.Succs) > 1 || entry.Loop != l.Parent) {
			entry = splitEdge(entry, l.Header)
			entry.Loop = l.Parent
		}
		entry.adopt(moved...)
	}
	if f.blocks != blocks {
		orderBlocks(f)
	}
}

// onlyEntry returns the block outside l that leads into it, if there is just one.
func (l *Loop) onlyEntry() (entry *Block) {
	if l.Irreducible {
		return nil
	}
	for _, p := range l.Header.Preds {
		if !l.Contains(p) {
			if entry != nil {
				return nil
			}
			entry = p
		}
	}
	return entry
}

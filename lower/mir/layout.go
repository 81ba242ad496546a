package mir

import (
	"slices"

	"github.com/krait/krait/ir/ssa"
)

// Layout puts the blocks in their final order: it drops those that only jump,
// moves the cold ones to the end, and rotates loops so that an iteration takes
// one branch. It runs after allocation, which decides what is empty.
func (f *Func) Layout() {
	entry := f.Blocks[0]
	// Every cycle has a header, so skipping ends.
	onlyJumps := func(b *Block) bool {
		return len(b.Insts) == 1 && b.Insts[0].Op == ssa.Jump && !b.Header && b != entry
	}
	for _, b := range slices.Backward(f.Blocks) {
		for i := range b.Succs {
			for onlyJumps(b.Succs[i]) {
				b.Succs[i] = b.Succs[i].Succs[0]
			}
		}
	}
	hot, cold := f.Blocks[:0], f.edges.Make(len(f.Blocks))[:0]
	for _, b := range f.Blocks {
		switch {
		case onlyJumps(b):
		case b.Cold:
			cold = append(cold, b)
		default:
			hot = append(hot, b)
		}
	}
	for i := len(hot) - 1; i > 0; i-- {
		if hot[i].Header {
			rotate(hot[i:])
		}
	}
	f.Blocks = append(hot, cold...)
}

// rotate arranges the loop whose header is blocks[0]. If it ends in a jump back, a
// block that can leave the loop goes to the end instead.
func rotate(blocks []*Block) {
	header, l := blocks[0], blocks[0].Loop
	n, innermost := 1, true
	for ; n < len(blocks) && blocks[n].In(l); n++ {
		innermost = innermost && blocks[n].Loop == l
	}
	body := blocks[:n]
	leaves := func(b *Block) bool { return !b.Cold && !b.In(l) }
	if last := body[n-1]; slices.Contains(last.Succs, header) && !slices.ContainsFunc(last.Succs, leaves) {
		best := -1
		for i, b := range body[:n-1] {
			if b.Loop != l || !slices.Contains(b.Succs, body[i+1]) || !slices.ContainsFunc(b.Succs, leaves) {
				continue
			}
			if best < 0 || n < len(blocks) && slices.Contains(b.Succs, blocks[n]) {
				best = i
			}
		}
		slices.Reverse(body[:best+1])
		slices.Reverse(body[best+1:])
		slices.Reverse(body)
	}
	body[0].Aligned = body[0].Aligned || innermost
}

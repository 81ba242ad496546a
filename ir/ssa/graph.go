package ssa

import "slices"

// walk is a depth-first search from the entry.
type walk struct {
	order []*Block // reverse postorder; a first successor comes before a second
	// By block ID: the times of arrival and departure, from 1; 0 if not reached.
	enter, leave []int32
}

func (f *Func) depthFirst() walk {
	times := make([]int32, 2*f.blocks)
	w := walk{order: make([]*Block, 0, len(f.Blocks)), enter: times[:f.blocks], leave: times[f.blocks:]}
	w.search(f.Entry, func(b *Block) []*Block { return b.Succs })
	return w
}

func (w *walk) search(root *Block, next func(*Block) []*Block) {
	type visit struct {
		block *Block
		left  []*Block
	}
	clock := int32(1)
	w.enter[root.ID] = clock
	stack := append(make([]visit, 0, 64), visit{root, next(root)})
	for len(stack) > 0 {
		clock++
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			w.leave[top.block.ID] = clock
			w.order = append(w.order, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		b := top.left[len(top.left)-1]
		top.left = top.left[:len(top.left)-1]
		if w.enter[b.ID] == 0 {
			w.enter[b.ID] = clock
			stack = append(stack, visit{b, next(b)})
		}
	}
	slices.Reverse(w.order)
}

func (w *walk) reaches(b *Block) bool { return w.enter[b.ID] != 0 }

// encloses reports whether a is b or its ancestor in the search tree.
func (w *walk) encloses(a, b *Block) bool {
	return w.reaches(a) && w.enter[a.ID] <= w.enter[b.ID] && w.leave[b.ID] <= w.leave[a.ID]
}

// dominators is a search of the dominator tree.
type dominators struct{ walk }

func (d *dominators) dominates(a, b *Block) bool { return d.encloses(a, b) }

// newDominators uses the iteration of Cooper, Harvey and Kennedy.
func newDominators(f *Func, w walk) *dominators {
	parent := make([]*Block, f.blocks)
	parent[f.Entry.ID] = f.Entry
	common := func(a, b *Block) *Block {
		for a != b {
			if w.leave[a.ID] < w.leave[b.ID] {
				a = parent[a.ID]
			} else {
				b = parent[b.ID]
			}
		}
		return a
	}
	for changed := true; changed; {
		changed = false
		for _, b := range w.order[1:] {
			var above *Block
			for _, p := range b.Preds {
				switch {
				case parent[p.ID] == nil:
				case above == nil:
					above = p
				default:
					above = common(above, p)
				}
			}
			changed = changed || parent[b.ID] != above
			parent[b.ID] = above
		}
	}
	children := make([][]*Block, f.blocks)
	for _, b := range w.order[1:] {
		if above := parent[b.ID]; above != nil {
			children[above.ID] = append(children[above.ID], b)
		}
	}
	d := &dominators{walk{enter: make([]int32, f.blocks), leave: make([]int32, f.blocks)}}
	d.search(f.Entry, func(b *Block) []*Block { return children[b.ID] })
	return d
}

// takeEnd moves the terminator of from, with its edges, to b.
func (b *Block) takeEnd(from *Block) {
	b.Control = from.Control
	b.Control.Block = b
	b.Succs = append(b.Succs[:0], from.Succs...)
	for _, s := range b.Succs {
		s.Preds[slices.Index(s.Preds, from)] = b
	}
	from.Control, from.Succs = nil, from.Succs[:0]
}

// adopt appends values of another block to b.
func (b *Block) adopt(values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = append(b.Values, values...)
}

// rewrite calls visit for each of b's values. What visit adds to b goes before
// that value.
func (b *Block) rewrite(visit func(*Value)) {
	f := b.Func
	f.scratch = append(f.scratch[:0], b.Values...)
	b.Values = b.Values[:0]
	for _, v := range f.scratch {
		visit(v)
		b.Values = append(b.Values, v)
	}
}

// removeEdge turns b's branch into a jump, without its i'th successor.
func (b *Block) removeEdge(i int) {
	to := b.Succs[i]
	index := slices.Index(to.Preds, b)
	to.Preds, b.Succs = slices.Delete(to.Preds, index, index+1), slices.Delete(b.Succs, i, i+1)
	for _, phi := range to.Phis {
		phi.Args = slices.Delete(phi.Args, index, index+1)
	}
	b.end(Jump)
}

// splitEdge puts a new block between from and to.
func splitEdge(from, to *Block) *Block {
	b := from.Func.NewBlock()
	b.end(Jump)
	b.Preds, b.Succs = append(b.Preds, from), append(b.Succs, to)
	from.Succs[slices.Index(from.Succs, to)] = b
	to.Preds[slices.Index(to.Preds, from)] = b
	return b
}

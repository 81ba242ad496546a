package ssa

import "slices"

// Loop is a cycle of blocks. If it is irreducible, it can also be entered at
// blocks other than its header.
type Loop struct {
	ID     int32 // its index in [Func.Loops]
	Header *Block
	Parent *Loop
	// Blocks is the part of [Func.Blocks] that the loop and its inner loops cover.
	Blocks      []*Block
	Depth       int32 // 1 if outermost
	Irreducible bool

	members []*Block // its own blocks and its children's headers
}

// Contains reports whether b is in l or one of its inner loops.
func (l *Loop) Contains(b *Block) bool { return l.Encloses(b.Loop) }

// Encloses reports whether inner, which may be nil, is l or a loop in it.
func (l *Loop) Encloses(inner *Loop) bool {
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent
	}
	return inner == l
}

// orderBlocks finds the loops and the cold blocks, and sorts the blocks so that
// each follows one of its predecessors and each loop is contiguous.
func orderBlocks(f *Func) {
	w := f.depthFirst()
	for _, b := range w.order {
		b.Loop = nil
	}
	markCold(w)
	findLoops(f, w)

	var top Loop
	for _, b := range w.order {
		owner := b.Loop
		if owner != nil && owner.Header == b {
			owner = owner.Parent
		}
		if owner == nil {
			owner = &top
		}
		owner.members = append(owner.members, b)
	}
	f.Blocks, f.Loops = f.Blocks[:0], f.Loops[:0]
	f.placeMembers(&top)
}

func (f *Func) placeMembers(outer *Loop) {
	for _, b := range outer.members {
		start := len(f.Blocks)
		f.Blocks = append(f.Blocks, b)
		if l := b.Loop; l != nil && l.Header == b {
			l.ID, l.Depth = int32(len(f.Loops)), outer.Depth+1
			f.Loops = append(f.Loops, l)
			f.placeMembers(l)
			l.Blocks = f.Blocks[start:]
		}
	}
}

func markCold(w walk) {
	hot := func(b *Block) bool { return !b.Cold }
	for _, b := range w.order[1:] {
		b.Cold = b.Cold || b.Control.Op == Exit || !slices.ContainsFunc(b.Preds, hot)
	}
	w.order[0].Cold = false
}

// findLoops makes a loop of each block that the search returned to. Its body is
// what lies below it in the search tree and leads back to it, as in Havlak's
// algorithm.
func findLoops(f *Func, w walk) {
	seen := make([]*Loop, f.blocks)
	var work []*Block
	for _, header := range slices.Backward(w.order) {
		for _, p := range header.Preds {
			if w.encloses(header, p) {
				work = append(work, p)
			}
		}
		if len(work) == 0 {
			continue
		}
		l := &Loop{Header: header}
		header.Loop, seen[header.ID] = l, l
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			switch {
			case seen[b.ID] == l:
				continue
			case !w.encloses(header, b):
				l.Irreducible = true
				continue
			case b.Loop == nil:
				b.Loop = l
			case b.Loop.Header == b && b.Loop.Parent == nil:
				b.Loop.Parent = l
			}
			seen[b.ID] = l
			work = append(work, b.Preds...)
		}
	}
}

package flow

import bc "github.com/krait/krait/frontend/bytecode"

// installed is a stack of exception handlers, shared between the paths that agree on it.
type installed struct {
	handler *block
	outer   *installed
	count   int
}

// assignHandlers follows the pseudo-instructions that install and remove handlers, and notes on each instruction its own.
func (g *graph) assignHandlers() {
	onEntry := map[*block]*installed{g.entry: {}}
	g.flood([]*block{g.entry}, func(b *block, reach func(*block)) {
		top := onEntry[b]
		lead := func(to *block) {
			if to != nil && !to.seen {
				onEntry[to] = top
				reach(to)
			}
		}
		aroundYield := 0
		for i := range b.instrs {
			in := &b.instrs[i]
			lead(in.target)
			switch {
			case in.installsHandler():
				in.target.isHandler, in.target.lasti = true, in.op != bc.SetupFinally
				top = &installed{in.target, top, top.count + 1}
				continue
			case in.op == bc.PopBlock:
				top = top.outer
				in.erase()
				continue
			case in.op == bc.YieldValue:
				aroundYield = top.count
			case in.op == bc.Resume && in.arg != bc.ResumeAtStart && aroundYield == 1:
				// That one handler is the generator's own, for StopIteration.
				in.arg |= bc.ResumeDepth1
			}
			in.handler = top.handler
		}
		if b.fallsThrough() {
			lead(b.next)
		}
	})
}

// moveHandlersLast puts the blocks that only an exception leads to after all the others.
func (g *graph) moveHandlersLast() {
	var handlers []*block
	for b := range g.blocks {
		if b.isHandler {
			handlers = append(handlers, b)
		}
	}
	if len(handlers) == 0 {
		return
	}
	mark := func(roots []*block, cold bool) {
		g.flood(roots, func(b *block, reach func(*block)) {
			b.cold = cold
			if b.fallsThrough() {
				reach(b.next)
			}
			reach(b.jumpTarget())
		})
	}
	mark(handlers, true)
	mark([]*block{g.entry}, false)

	var warmHead, coldHead block
	warm, cold := &warmHead, &coldHead
	for b := range g.blocks {
		if !b.cold {
			warm.next, warm = b, b
			continue
		}
		if b.fallsThrough() && b.next != nil && !b.next.cold {
			rejoin := instr{op: bc.JumpNoInterrupt, at: Nowhere, target: b.next}
			b.next = &block{instrs: []instr{rejoin}, next: b.next, cold: true, preds: 1}
		}
		cold.next, cold = b, b
	}
	cold.next, warm.next = nil, coldHead.next
	g.tidy()
}

package lower

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

// A loop is built optimistically. Its body is compiled on the assumption that everything known on
// entry, save what earlier attempts disproved, still holds at the back edges. If it does not, that
// attempt is dropped and the header widened.
//
// A small innermost loop first has one iteration peeled off. What that iteration loads and checks
// is then known on entry, and stays out of the loop unless the body disturbs it.

// loop is a range of instructions. Loops nest.
type loop struct {
	head, last int32
	innermost  bool
	left       bool // to the interpreter at its back edges, which count towards a unit of its own
}

type loopKey struct {
	act  string
	head int32
}

const maxPeeled = 120

// findLoops returns the loops that can be reached from an instruction without an exception.
func findLoops(p *ir.Program, from *ir.Instr) map[int32]*loop {
	var loops map[int32]*loop
	reached := make([]bool, len(p.Instrs))
	for pending := []*ir.Instr{from}; len(pending) > 0; {
		in := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for ; !reached[in.PC]; in = in.Next() {
			reached[in.PC] = true
			if in.Target != nil {
				pending = append(pending, in.Target)
			}
			if in.Target != nil && in.Target.PC <= in.PC {
				if loops == nil {
					loops = map[int32]*loop{}
				}
				if loops[in.Target.PC] == nil {
					loops[in.Target.PC] = &loop{head: in.Target.PC, innermost: true}
				}
				loops[in.Target.PC].last = max(loops[in.Target.PC].last, in.PC)
			}
			if in.Op.Has(ir.Ends) {
				break
			}
		}
	}
	// A "continue" in a while loop makes a loop that overlaps the next; it is the outer of the two.
	var open []*loop
	for pc := int32(len(p.Instrs)) - 1; pc >= 0 && loops != nil; pc-- {
		if l := loops[pc]; l != nil {
			for len(open) > 0 && open[len(open)-1].head <= l.last {
				l.last, l.innermost = max(l.last, open[len(open)-1].last), false
				open = open[:len(open)-1]
			}
			open = append(open, l)
		}
	}
	return loops
}

// pass compiles a loop's instructions once, and returns the paths that go back to its head.
func (b *builder) pass(l *loop, entries ...path) []path {
	b.act.pending[l.head] = entries
	b.walk(l.head, l.last, l)
	return b.act.take(l.head)
}

func (b *builder) buildLoop(l *loop) {
	act, head := b.act, &b.act.program.Instrs[l.head]
	entries := act.take(l.head)
	if slices.ContainsFunc(act.pending[l.head+1:l.last+1], func(paths []path) bool { return len(paths) > 0 }) {
		// The unit starts inside this loop. From a yield it goes round; an inner loop that was
		// entered running leaves the outer one to a unit of its own.
		l.left = b.isOnStackEntry()
		for _, back := range b.pass(l) {
			if l.left {
				b.path, b.in, b.exit = back, head, nil
				b.leaveTo(Planned)
			} else {
				entries = append(entries, back)
			}
		}
		l.left = false
	}
	if len(entries) > 0 && l.innermost && l.last-l.head < maxPeeled && b.Caution == Bold && b.worthPeeling(l) {
		entries = b.pass(l, entries...)
	}
	if len(entries) == 0 {
		return
	}
	b.in, b.exit = head, nil
	if b.merge(entries); b.dead() {
		return
	}
	key, entry := loopKey{act.key, l.head}, b.path
	if b.loops[key] == nil || len(b.loops[key].regs) != len(b.regs) {
		b.loops[key] = b.guessForms(l)
	}
	for !b.attemptLoop(l, b.loops[key], &entry) && b.steps <= maxSteps {
	}
}

// worthPeeling reports whether a loop may keep anything across iterations, and goes round at all.
func (b *builder) worthPeeling(l *loop) bool {
	for pc := l.head; pc <= l.last; pc++ {
		if in := &b.act.program.Instrs[pc]; in.Runs == ir.Profiled && (in.Op == ir.Yield && in.Seen[1] == 0 || in.Op == ir.Format) {
			return false
		}
	}
	return true
}

// guessForms widens from the start what the loop's instructions plainly change.
func (b *builder) guessForms(l *loop) *join {
	j := b.newJoin()
	for pc := l.head; pc <= l.last; pc++ {
		in := &b.act.program.Instrs[pc]
		for o := range in.Uses {
			if r := b.act.base + o.Number(); j.isLive(r) && in.Runs != ir.Unrun {
				j.regs[r].loaded = true
			}
		}
		for o := range in.Defs {
			if r := b.act.base + o.Number(); in.Runs != ir.Unrun {
				tag := b.regs[r].tag()
				j.regs[r].unsaved, j.regs[r].varyN = true, tag == intTag || tag == floatTag
				j.regs[r].home = j.base == 0 && !j.isLive(r) && (isUnloaded(b.regs[r]) || b.regs[r].isNil())
			}
		}
	}
	return j
}

// attemptLoop builds a loop with the forms of j, and reports whether they were wide enough.
func (b *builder) attemptLoop(l *loop, j *join, entry *path) bool {
	act, head := b.act, &b.act.program.Instrs[l.head]
	undo := b.checkpoint()

	// Until the attempt succeeds, nothing leads to its blocks.
	b.path, b.in, b.exit = entry.clone(), head, nil
	approach := b.newBlock(entry.block)
	b.block = approach
	if b.adapt(j); b.dead() {
		entry.block.Jump(approach.Block)
		return true
	}
	model := b.path
	header := b.open(j, &model, b.newBlock(model.block))
	b.link(&header)
	backs := b.pass(l, header.clone())

	b.in = head
	backs = b.adaptAll(j, backs)
	j.widened = false
	for i := range backs {
		j.widen(&header, &backs[i])
	}
	if j.widened {
		undo()
		return false
	}
	for _, b.path = range backs {
		b.link(&header)
	}
	entry.block.Jump(approach.Block)
	b.act = act
	return true
}

// checkpoint returns a function that drops the paths that have left a loop since.
func (b *builder) checkpoint() (undo func()) {
	act, inlined := b.act, b.inlined
	sent, returns := len(act.sent), len(act.returns)
	return func() {
		for _, pc := range slices.Backward(act.sent[sent:]) {
			if n := len(act.pending[pc.to]); n > pc.before {
				act.pending[pc.to] = act.pending[pc.to][:pc.before]
			}
		}
		act.sent, act.returns, b.inlined = act.sent[:sent], act.returns[:returns], inlined
	}
}

func (b *builder) isOnStackEntry() bool {
	return b.act.caller == nil && b.entry.PC >= 0 && b.act.program.Instrs[b.entry.PC].Op == ir.Loop
}

func (b *builder) lowerLoop() {
	if l := b.act.loops[b.in.Target.PC]; l != nil && l.left {
		b.leaveTo(Planned)
		return
	}
	b.block.Poll(pollHelper, b.callState(object.AwaitPoll))
	b.goTo(b.in.Target)
}

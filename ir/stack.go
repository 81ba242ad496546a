package ir

// The translator keeps the bytecode's stack as a list of operands: an entry stays wherever its
// value already is. Only where control flow joins must each be at home, in the register of its depth.

func (tr *translator) home(depth int) Operand { return Register(tr.program.Variables + depth) }

// temporary returns the index of a stack register, or a negative number for any other operand.
func (tr *translator) temporary(o Operand) int {
	if !o.IsRegister() {
		return -1
	}
	return o.Number() - tr.program.Variables
}

func (tr *translator) push(o Operand) {
	if len(tr.stack) >= tr.limit {
		reject("the stack overflows at offset %d", tr.offset)
	}
	tr.stack = append(tr.stack, o)
	tr.count(o, 1)
}

func (tr *translator) count(o Operand, change int32) {
	if i := tr.temporary(o); i >= 0 {
		tr.entries[i] += change
	}
}

// peek returns the nth entry from the top, counting from one.
func (tr *translator) peek(n int) Operand {
	if n < 1 || n > len(tr.stack) {
		reject("the stack underflows at offset %d", tr.offset)
	}
	return tr.stack[len(tr.stack)-n]
}

func (tr *translator) pop() Operand {
	o := tr.peek(1)
	tr.stack = tr.stack[:len(tr.stack)-1]
	tr.count(o, -1)
	return o
}

// popList pops n entries and returns them, the deepest first.
func (tr *translator) popList(n int) []Operand {
	if n == 0 {
		return nil
	}
	tr.peek(n)
	list := tr.newList(n)
	for i := n - 1; i >= 0; i-- {
		list[i] = tr.pop()
	}
	tr.refuseNil(list...)
	return list
}

func (tr *translator) newList(n int) []Operand {
	if len(tr.lists) < n {
		tr.lists = make([]Operand, max(n, min(len(tr.source)/2, 256)))
	}
	list := tr.lists[:n:n]
	tr.lists = tr.lists[n:]
	return list
}

// free returns a stack register that no entry uses, the home of depth if possible.
func (tr *translator) free(depth int) Operand {
	for i := range tr.limit {
		if at := (depth + i) % tr.limit; tr.entries[at] == 0 {
			return tr.home(at)
		}
	}
	reject("the stack overflows at offset %d", tr.offset)
	return NoOperand
}

// pushResult pushes a register for an instruction to write, and returns it.
func (tr *translator) pushResult() Operand {
	o := tr.free(len(tr.stack))
	tr.push(o)
	return o
}

func (tr *translator) move(dst, src Operand) { tr.emit(Move, src).Dst = dst }

func (tr *translator) replace(depth int, with Operand) {
	tr.count(tr.stack[depth], -1)
	tr.stack[depth] = with
	tr.count(with, 1)
}

// snapshot copies the entries below depth that still name a variable which is about to change:
// the given one or, for NoOperand, any.
func (tr *translator) snapshot(depth int, variable Operand) {
	for i, o := range tr.stack[:depth] {
		if o == variable && o.IsRegister() || variable == NoOperand && o.IsRegister() && tr.temporary(o) < 0 {
			dst := tr.free(i)
			tr.move(dst, o)
			tr.replace(i, dst)
		}
	}
}

// settle brings the entries below depth home.
func (tr *translator) settle(depth int) {
	var astray []int
	for i, o := range tr.stack[:depth] {
		if o != tr.home(i) {
			astray = append(astray, i)
		}
	}
	if astray == nil {
		return
	}
	for i := depth; i < len(tr.stack); i++ {
		if o := tr.stack[i]; tr.temporary(o) >= 0 && o != tr.home(i) {
			astray = append(astray, i) // it may be in the way
		}
	}
	for len(astray) > 0 {
		blocked := astray[:0]
		for _, i := range astray {
			if tr.entries[i] > 0 {
				blocked = append(blocked, i)
				continue
			}
			tr.move(tr.home(i), tr.stack[i])
			tr.replace(i, tr.home(i))
		}
		if len(blocked) == len(astray) {
			tr.breakCycle(tr.home(blocked[0]))
		}
		astray = blocked
	}
}

func (tr *translator) breakCycle(occupied Operand) {
	tr.move(tr.spare, occupied)
	for i, o := range tr.stack {
		if o == occupied {
			tr.replace(i, tr.spare)
		}
	}
}

// restart begins a block whose entries are all at home.
func (tr *translator) restart(depth int) {
	for len(tr.stack) > 0 {
		tr.pop()
	}
	for i := range depth {
		tr.push(tr.home(i))
	}
	tr.blockStart = len(tr.program.Instrs)
}

// store pops into a variable. Where it can, it has the last instruction write the variable itself.
func (tr *translator) store(variable Operand) {
	tr.snapshot(max(len(tr.stack)-1, 0), variable)
	o := tr.pop()
	if i, n := tr.temporary(o), len(tr.program.Instrs); i >= 0 && tr.entries[i] == 0 && n > tr.blockStart {
		if last := &tr.program.Instrs[n-1]; last.redirect(o, variable) {
			return
		}
	}
	if o != variable {
		tr.move(variable, o)
	}
}

func (in *Instr) redirect(from, to Operand) bool {
	if !in.Op.Has(Spreads) {
		if in.Dst != from || in.Op == Send {
			return false
		}
		in.Dst = to
		return true
	}
	for i := len(in.List) - 1; i >= 0 && in.List[i] != to; i-- {
		if in.List[i] == from {
			in.List[i] = to
			return true
		}
	}
	return false
}

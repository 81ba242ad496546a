package lower

import (
	"slices"

	"github.com/krait/krait/ir/ssa"
)

// block is an SSA block with its place in the dominator tree, which is known as soon as it is made.
type block struct {
	*ssa.Block
	parent *block
	skip   *block // an ancestor, chosen so that a search takes logarithmic time
	depth  int
}

func (b *builder) newBlock(parent *block) *block {
	child := &block{Block: b.Func.NewBlock(), parent: parent, skip: parent, depth: parent.depth + 1}
	if s := parent.skip; s != nil && s.skip != nil && parent.depth-s.depth == s.depth-s.skip.depth {
		child.skip = s.skip
	}
	return child
}

func (c *block) ancestor(depth int) *block {
	for c.depth > depth {
		if c.skip.depth >= depth {
			c = c.skip
		} else {
			c = c.parent
		}
	}
	return c
}

func commonDominator(x, y *block) *block {
	for x, y = x.ancestor(y.depth), y.ancestor(x.depth); x != y; {
		x, y = x.parent, y.parent
	}
	return x
}

// path is a point in the code being built, with all that is known there.
type path struct {
	block   *block
	regs    []val // of each activation in turn
	objects []*objectState
	memory  []memo
	// ended is set once nothing can reach this point. What is emitted then goes nowhere.
	ended bool
}

func (p *path) clone() path {
	return path{p.block, slices.Clone(p.regs), slices.Clone(p.objects), slices.Clone(p.memory), p.ended}
}

func (b *builder) dead() bool { return b.ended }

// end closes the path, which has been given a terminator or handed on. Whoever has it now shares
// its registers and objects, so an ended path never changes those.
func (b *builder) end() {
	b.block, b.memory, b.ended = b.nowhere, nil, true
}

// expression names a pure computation, a load of what never changes, or a test.
type expression struct {
	op         ssa.Op
	cond       ssa.Cond
	offset     int32
	x, y, z, w *ssa.Value
}

// fact is an expression's value, which is at hand wherever its block dominates.
type fact struct {
	value *ssa.Value
	block *block
}

func (b *builder) recall(e expression) *ssa.Value {
	if f, ok := b.known[e]; ok && b.block.ancestor(f.block.depth) == f.block {
		return f.value
	}
	return nil
}

func (b *builder) note(e expression, v *ssa.Value) *ssa.Value {
	if !b.dead() {
		b.known[e] = fact{v, b.block}
	}
	return v
}

// op emits a unary or binary op, unless its result is known.
func (b *builder) op(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if y != nil && op.Is(ssa.Commutative) && x.IsConst() {
		x, y = y, x
	}
	if folded := b.fold(op, x, y); folded != nil {
		return folded
	}
	e := expression{op: op, x: x, y: y}
	switch known := b.recall(e); {
	case known != nil:
		return known
	case y == nil:
		return b.note(e, b.block.Unary(op, x))
	case op.Is(ssa.Exits):
		return b.note(e, b.block.Checked(op, x, y, b.exitState(Overflow)))
	}
	return b.note(e, b.block.Binary(op, x, y))
}

func (b *builder) fold(op ssa.Op, x, y *ssa.Value) *ssa.Value {
	if x.IsConst() && (y == nil || y.IsConst()) {
		var second uint64
		if y != nil {
			second = y.Bits
		}
		if bits, ok := op.Fold(x.Bits, second); ok {
			return b.Func.ConstBits(op.Result(), bits)
		}
	}
	if y == nil || !y.IsConst() {
		return nil
	}
	switch op {
	case ssa.Add, ssa.AddChecked, ssa.Sub, ssa.SubChecked, ssa.Or, ssa.Xor, ssa.Shl, ssa.Shr, ssa.Sar:
		if y.Bits == 0 {
			return x
		}
	case ssa.Mul, ssa.MulChecked, ssa.Div, ssa.DivU:
		if y.Bits == 1 {
			return x
		}
	case ssa.And:
		if y.Int() == -1 {
			return x
		}
	}
	return nil
}

func (b *builder) opWith(op ssa.Op, x *ssa.Value, y int64) *ssa.Value { return b.op(op, x, b.word(y)) }

// test is a condition on two words.
type test struct {
	cond ssa.Cond
	x, y *ssa.Value
}

func (c test) not() test { return test{c.cond.Negated(), c.x, c.y} }

func (b *builder) always(holds bool) test {
	if holds {
		return b.never().not()
	}
	return b.never()
}

func (b *builder) never() test { return test{ssa.Ne, b.word(0), b.word(0)} }

func (b *builder) nonZero(n *ssa.Value) test {
	if n.Op == ssa.Compare {
		return test{n.Cond, n.Args[0], n.Args[1]}
	}
	return test{ssa.Ne, n, b.word(0)}
}

// decided reports whether a test holds, if that is known.
func (b *builder) decided(c test) (holds, known bool) {
	if c.x.IsConst() && c.y.IsConst() {
		return c.cond.Holds(c.x.Bits, c.y.Bits), true
	}
	if c.x == c.y && c.cond <= ssa.GtU {
		return c.cond.Holds(0, 0), true
	}
	if outcome := b.recall(expression{op: ssa.Guard, cond: c.cond &^ 1, x: c.x, y: c.y}); outcome != nil {
		return outcome.Bits == uint64(c.cond&1), true
	}
	return false, false
}

// learn notes that a test holds from here on.
func (b *builder) learn(c test) {
	b.note(expression{op: ssa.Guard, cond: c.cond &^ 1, x: c.x, y: c.y}, b.word(int64(c.cond&1)))
}

// outcome returns 1 if a test holds, and otherwise 0.
func (b *builder) outcome(c test) *ssa.Value {
	if holds, known := b.decided(c); holds {
		return b.word(1)
	} else if known {
		return b.word(0)
	}
	e := expression{op: ssa.Compare, cond: c.cond, x: c.x, y: c.y}
	if known := b.recall(e); known != nil {
		return known
	}
	return b.note(e, b.block.Compare(c.cond, c.x, c.y))
}

// choose returns yes if a test holds, and otherwise no, without a branch.
func (b *builder) choose(c test, yes, no *ssa.Value) *ssa.Value {
	if holds, known := b.decided(c); holds || yes == no {
		return yes
	} else if known {
		return no
	}
	e := expression{op: ssa.Select, cond: c.cond, x: c.x, y: c.y, z: yes, w: no}
	if known := b.recall(e); known != nil {
		return known
	}
	return b.note(e, b.block.Select(c.cond, c.x, c.y, yes, no))
}

func (b *builder) guard(c test) { b.guardFor(RareCase, c) }

// guardFor leaves the instruction in hand to the interpreter unless a test holds.
func (b *builder) guardFor(reason Reason, c test) {
	switch holds, known := b.decided(c); {
	case holds || b.dead():
	case known:
		b.leaveTo(reason)
	default:
		b.block.Guard(c.cond, c.x, c.y, b.exitState(reason))
		b.learn(c)
	}
}

// leaveTo leaves the instruction in hand to the interpreter.
func (b *builder) leaveTo(reason Reason) {
	if !b.dead() {
		b.block.Exit(b.exitState(reason))
		b.end()
	}
}

// when runs arm on the path where a test holds, and goes on where it does not. arm must end its
// path, by finishing the instruction or leaving.
func (b *builder) when(c test, arm func()) {
	if holds, known := b.decided(c); known || b.dead() {
		if holds && !b.dead() {
			arm()
		}
		return
	}
	other, exit := b.clone(), b.exit
	b.block, other.block = b.split(c)
	b.learn(c)
	arm()
	b.path, b.exit = other, exit
	b.learn(c.not())
}

// within is when for an arm that need not end its path. If it does not, it must have done nothing
// but load, and the path goes on as if the test had failed.
func (b *builder) within(c test, arm func()) {
	if holds, known := b.decided(c); known || b.dead() {
		if holds && !b.dead() {
			arm()
		}
		return
	}
	before, exit, rest := b.clone(), b.exit, b.newBlock(b.block)
	b.block, before.block = b.split(c)
	before.block.Jump(rest.Block)
	b.learn(c)
	if arm(); !b.dead() {
		b.block.Jump(rest.Block)
	}
	before.block = rest
	b.path, b.exit = before, exit
}

// rarely is when for an arm that is off the hot path.
func (b *builder) rarely(c test, arm func()) {
	_, known := b.decided(c)
	b.when(c, func() {
		b.block.Cold = b.block.Cold || !known
		arm()
	})
}

func (b *builder) split(c test) (yes, no *block) {
	yes, no = b.newBlock(b.block), b.newBlock(b.block)
	b.block.If(c.cond, c.x, c.y, yes.Block, no.Block)
	return yes, no
}

// either computes words in one of two ways, and joins them. Neither way may allocate, narrow, end
// its path, or store to what is remembered afterwards.
func (b *builder) either(c test, yes, no func() []*ssa.Value) []*ssa.Value {
	if holds, known := b.decided(c); holds || b.dead() {
		return yes()
	} else if known {
		return no()
	}
	joined, memory, exit := b.newBlock(b.block), slices.Clone(b.memory), b.exit
	var results [2][]*ssa.Value
	first, second := b.split(c)
	for i, way := range [...]func() []*ssa.Value{yes, no} {
		b.block = [...]*block{first, second}[i]
		results[i] = way()
		b.block.Jump(joined.Block)
		b.memory, b.exit = append(b.memory[:0], memory...), exit
	}
	b.block = joined
	for i, v := range results[0] {
		if v != results[1][i] {
			results[0][i] = joined.Phi(v.Type, v, results[1][i])
		}
	}
	return results[0]
}

func words(values ...*ssa.Value) []*ssa.Value { return values }

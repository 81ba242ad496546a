package ssa

import "slices"

// narrowRanges bounds every Int, and drops the checks that the bounds decide.
//
// A round walks the dominator tree, learning from each branch and guard for as
// long as it dominates. The phis of a loop are assumed to lie in an interval: at
// first, to stay non-negative if they start so. A round in which all the
// assumptions hold is sound; one more, with the intervals that it observed, finds
// upper bounds too.
func narrowRanges(f *Func) {
	w := f.depthFirst()
	r := ranger{f: f, walk: w, tree: newDominators(f, w), values: make([]ranged, f.values)}
	for i := range r.values {
		r.values[i].assumed = noInt
	}
	const maxRounds = 5
	for round, narrowed := 1, false; ; round++ {
		r.round()
		holds := r.checkAssumptions(round >= maxRounds)
		if holds && (narrowed || round >= maxRounds || !r.narrowAssumptions()) {
			break
		}
		narrowed = narrowed || holds
	}
	r.rewrite()
}

type ranger struct {
	f        *Func
	walk     walk
	tree     *dominators
	values   []ranged
	loopPhis []*Value
	facts    []fact // those in force, oldest first
}

type ranged struct {
	now               interval // at the current point
	assumed, observed interval // of a phi
	lastFact          int32    // the newest about this value, from 1
	verdict           verdict
	same              *Value // an earlier value that always equals it
}

// verdict is what was found out about an instruction.
type verdict uint8

const (
	undecided verdict = iota
	always            // the condition holds, the op cannot overflow, or no operand of the division is negative
	never
)

// fact records that x compares with y in some ways only, and what to restore when
// that is no longer known.
type fact struct {
	x, y     *Value
	before   interval
	previous int32
	order    order
}

func (r *ranger) round() {
	type scope struct {
		block *Block
		facts int
	}
	r.loopPhis = r.loopPhis[:0]
	for i := range r.values {
		r.values[i].observed = noInt
	}
	scopes := make([]scope, 0, 64)
	for _, b := range r.tree.order {
		for n := len(scopes); n > 0 && !r.tree.dominates(scopes[n-1].block, b); n-- {
			r.forget(scopes[n-1].facts)
			scopes = scopes[:n-1]
		}
		scopes = append(scopes, scope{b, len(r.facts)})
		r.block(b)
	}
	r.forget(0)
}

func (r *ranger) block(b *Block) {
	if len(b.Preds) == 1 {
		r.learnEdge(b.Preds[0], b)
	}
	header := len(b.Phis) > 0 && slices.ContainsFunc(b.Preds, func(p *Block) bool { return r.walk.encloses(b, p) })
	for _, phi := range b.Phis {
		info := &r.values[phi.ID]
		if info.now = info.observed; header && phi.Type == Int {
			if info.assumed == noInt {
				if info.assumed = anyInt; info.observed.lo >= 0 {
					info.assumed = nonNegative
				}
			}
			info.now, r.loopPhis = info.assumed, append(r.loopPhis, phi)
		}
	}
	for _, v := range b.Values {
		r.value(v)
	}
	r.value(b.Control)
	for _, to := range b.Succs {
		if len(to.Phis) == 0 {
			continue
		}
		mark, index := len(r.facts), slices.Index(to.Preds, b)
		r.learnEdge(b, to)
		for _, phi := range to.Phis {
			if info := &r.values[phi.ID]; phi.Type == Int {
				info.observed = info.observed.union(r.of(phi.Args[index]))
			}
		}
		r.forget(mark)
	}
}

// checkAssumptions reports whether all held, and gives up those that did not, or
// all of them.
func (r *ranger) checkAssumptions(lastChance bool) bool {
	failed := func(phi *Value) bool { return !r.values[phi.ID].observed.within(r.values[phi.ID].assumed) }
	if !slices.ContainsFunc(r.loopPhis, failed) {
		return true
	}
	for _, phi := range r.loopPhis {
		if lastChance || failed(phi) {
			r.values[phi.ID].assumed = anyInt
		}
	}
	return false
}

// narrowAssumptions reports whether another round could learn more.
func (r *ranger) narrowAssumptions() (worthwhile bool) {
	for _, phi := range r.loopPhis {
		info := &r.values[phi.ID]
		worthwhile = worthwhile || info.observed.hi < 1<<62 || info.observed.lo>>1 > info.assumed.lo>>1+1
		info.assumed = info.observed
	}
	return worthwhile
}

func (r *ranger) resolve(v *Value) *Value {
	if same := r.values[v.ID].same; same != nil {
		return same
	}
	return v
}

func (r *ranger) of(v *Value) interval {
	switch v = r.resolve(v); v.Op {
	case Const:
		return interval{v.Int(), v.Int()}
	case FrameSize:
		return anyInt
	}
	return r.values[v.ID].now
}

func (r *ranger) value(v *Value) {
	info := &r.values[v.ID]
	info.verdict, info.same = undecided, nil
	if v.Op.Is(Conditional) {
		info.verdict = r.decide(v)
	}
	switch {
	case v.Op == Guard && info.verdict == undecided:
		r.learn(v.Cond, v.Args[0], v.Args[1])
	case v.Op == Select && info.verdict != undecided:
		info.same = r.resolve(v.Args[1+info.verdict])
	case v.Type == Int:
		if info.now = r.evaluate(v); info.now.lo > info.now.hi {
			info.now = anyInt // in code that cannot run
		}
		r.findShortcut(v, info)
	}
}

func (r *ranger) evaluate(v *Value) interval {
	switch {
	case v.Op == Load && v.Bits != 0:
		return interval{0, v.Int()}
	case v.Op == Load && v.Width.Signed():
		return interval{-1 << (8*v.Width.Size() - 1), 1<<(8*v.Width.Size()-1) - 1}
	case v.Op == Load && v.Width != I64:
		return interval{0, 1<<(8*v.Width.Size()) - 1}
	case v.Op == Compare:
		return [...]interval{undecided: {0, 1}, always: {1, 1}, never: {0, 0}}[r.values[v.ID].verdict]
	case v.Op == Select:
		return r.arm(v, v.Cond, v.Args[2]).union(r.arm(v, v.Cond.Negated(), v.Args[3]))
	case ops[v.Op].args[0] != Int:
		return anyInt
	}
	x, y := r.of(v.Args[0]), r.of(v.Args[len(v.Args)-1])
	if v.Op.Is(Exits) {
		result, _ := corners(v.Op, x, y)
		return result
	}
	switch {
	case withoutSign(v) != nil:
		return interval{0, max(x.hi, ^x.lo)}
	case v.Op == Sub && v.Args[1].Op == Mul:
		if product := v.Args[1]; isFloorQuotient(product.Args[0], v.Args[0], product.Args[1]) {
			if divisor := r.of(product.Args[1]); divisor.lo > 0 {
				return interval{0, divisor.hi - 1}
			}
		}
	}
	return bound(v.Op, x, y)
}

// withoutSign returns x if v is x ^ x>>63, which is x or ^x, whichever is not negative.
func withoutSign(v *Value) *Value {
	if v.Op == Xor {
		if sign := v.Args[1]; sign.Op == Sar && sign.Args[0] == v.Args[0] && sign.Args[1].IsConst() && sign.Args[1].Bits == 63 {
			return v.Args[0]
		}
	}
	return nil
}

// isFloorQuotient reports whether q is x / y rounded down, for a positive y, in the
// form ((x ^ sign) / y) ^ sign.
func isFloorQuotient(q, x, y *Value) bool {
	if q.Op != Xor || q.Args[0].Op != Div {
		return false
	}
	dividend, divisor := q.Args[0].Args[0], q.Args[0].Args[1]
	return divisor == y && withoutSign(dividend) == x && dividend.Args[1] == q.Args[1]
}

// arm bounds one choice of a Select, given the condition under which it is chosen.
func (r *ranger) arm(v *Value, c Cond, choice *Value) interval {
	mark := len(r.facts)
	r.learn(c, v.Args[0], v.Args[1])
	result := r.of(choice)
	if choice.Op == Add || choice.Op == Sub || choice.Op == Neg {
		result = result.intersect(r.evaluate(choice))
	}
	r.forget(mark)
	return result
}

// findShortcut looks for a cheaper way to compute the Int v.
func (r *ranger) findShortcut(v *Value, info *ranged) {
	if len(v.Args) != 2 || ops[v.Op].args != twoInts {
		return
	}
	left := r.resolve(v.Args[0])
	x, y := r.of(left), r.of(v.Args[1])
	switch v.Op {
	case AddChecked, SubChecked, MulChecked:
		if _, exact := corners(v.Op, x, y); exact {
			info.verdict = always
		}
	case Div, Rem, DivU, RemU:
		if x.lo >= 0 && y.lo >= 0 {
			info.verdict = always
		}
	case And:
		if y.isSingle() && y.hi&(y.hi+1) == 0 && x.within(interval{0, y.hi}) {
			info.same = left
		}
	case Add, Sub, Or, Xor:
		if y == (interval{}) {
			info.same = left
		}
	case Sar:
		// Shifting back is how a builder checks a left shift.
		if left.Op == Shl && left.Args[1] == v.Args[1] && bound(Shl, r.of(left.Args[0]), y) != anyInt {
			info.same = r.resolve(left.Args[0])
		}
	}
}

// comparesInts reports whether c orders two Ints.
func comparesInts(c Cond, x *Value) bool { return x.Type == Int && c < NoBits }

func (r *ranger) decide(v *Value) verdict {
	x, y := r.resolve(v.Args[0]), r.resolve(v.Args[1])
	if !comparesInts(v.Cond, x) {
		return undecided
	}
	possible := r.known(x, y) & r.known(y, x).swapped()
	if x == y {
		possible = orders[Eq]
	}
	switch possible = possible.narrowed(r.of(x), r.of(y)); {
	case !possible.admits(v.Cond.Negated()):
		return always
	case !possible.admits(v.Cond):
		return never
	}
	return undecided
}

// factReach bounds the search among the facts about one value.
const factReach = 8

func (r *ranger) known(x, y *Value) order {
	o := anyOrder
	for i, n := r.values[x.ID].lastFact, 0; i != 0 && n < factReach; i, n = r.facts[i-1].previous, n+1 {
		if f := &r.facts[i-1]; f.y == y {
			o &= f.order
		}
	}
	return o
}

func (r *ranger) learnEdge(from, to *Block) {
	if branch := from.Control; branch.Op == If && from.Succs[0] == to {
		r.learn(branch.Cond, branch.Args[0], branch.Args[1])
	} else if branch.Op == If {
		r.learn(branch.Cond.Negated(), branch.Args[0], branch.Args[1])
	}
}

// learn notes that c holds of x and y.
func (r *ranger) learn(c Cond, x, y *Value) {
	if !comparesInts(c, x) {
		return
	}
	if x, y = r.resolve(x), r.resolve(y); c == Gt || c == Ge || c == GtU || c == GeU {
		c, x, y = c.Swapped(), y, x
	}
	a, b, o := r.of(x), r.of(y), orders[c]
	if (c == LtU || c == LeU) && b.lo >= 0 {
		c, a = c-LtU+Lt, a.intersect(nonNegative)
	}
	switch {
	case c == Eq:
		a = a.intersect(b)
		b = a
	case c == Le:
		a.hi, b.lo = min(a.hi, b.hi), max(b.lo, a.lo)
	case c == Lt && a.lo < b.hi:
		a.hi, b.lo = min(a.hi, b.hi-1), max(b.lo, a.lo+1)
	case c == Ne && b.isSingle() && !a.isSingle() && a.lo == b.lo:
		a.lo++
	case c == Ne && b.isSingle() && !a.isSingle() && a.hi == b.hi:
		a.hi--
	}
	r.record(x, y, o, a)
	r.record(y, x, o.swapped(), b)
}

func (r *ranger) record(x, y *Value, o order, now interval) {
	if info := &r.values[x.ID]; x.Block != nil && now.lo <= now.hi {
		r.facts = append(r.facts, fact{x, y, info.now, info.lastFact, o})
		info.now, info.lastFact = now, int32(len(r.facts))
	}
}

// forget drops all but the oldest n facts.
func (r *ranger) forget(n int) {
	for _, f := range slices.Backward(r.facts[n:]) {
		r.values[f.x.ID].now, r.values[f.x.ID].lastFact = f.before, f.previous
	}
	r.facts = r.facts[:n]
}

// rewrite acts on the last round's findings.
func (r *ranger) rewrite() {
	edgesChanged := false
	for _, b := range r.f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *Value) bool {
			info := &r.values[v.ID]
			if info.verdict == always && v.Op.Is(Exits) && v.Op != Guard {
				v.Op, v.State = v.Op-AddChecked+Add, nil
			}
			switch {
			case info.same != nil:
				v.ReplaceWith(info.same)
			case v.Type == Int && info.now.isSingle() && !v.Op.Is(Effect):
				v.ReplaceWith(r.f.ConstInt(info.now.lo))
			case info.verdict == always && v.Op >= Div && v.Op <= RemU:
				v.Op, v.Bits = DivU+(v.Op-Div)%2, smallDividend
			}
			return v.Op == Guard && info.verdict == always
		})
		if verdict := r.values[b.Control.ID].verdict; verdict != undecided {
			b.removeEdge(int(never - verdict))
			edgesChanged = true
		}
	}
	if edgesChanged {
		removeUnreachable(r.f)
		removeTrivialPhis(r.f)
	}
}

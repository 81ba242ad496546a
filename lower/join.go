package lower

import (
	"slices"

	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// Where paths meet, each variable takes a form that suits them all. Forms start out as narrow as can
// be, with the first path as their model, and only ever widen:
//
//   - adapt makes a path meet what the forms ask of every path: an allocation, a load or a store;
//   - widen compares a path with the model, and widens the forms where the two differ;
//   - once nothing widens, open gives the joined picture its phis, and link feeds them from a path.
//
// A loop's header is such a join, with the loop's entry as the model.

// form is what a register, a field of a virtual object or a remembered place is like at a join.
type form struct {
	varyP, varyN bool // the word needs a phi
	shapeless    bool
	widest       bool // guards on some paths only have narrowed it
	real         bool // it cannot stay virtual
	fields       []form

	loaded  bool // the register is loaded on every path
	home    bool // the register is left in the frame; a place is forgotten
	unsaved bool // the register's slot in the frame is out of date on some path
}

type join struct {
	regs   []form
	places map[place]*form
	live   ir.Registers // of the innermost activation
	base   int
	// variables counts its registers that must be kept even when dead.
	variables int

	widened bool
	pairs   [][2]*virtual // the objects of the model and of the path in hand that stand for each other
}

// place names remembered memory in a way that outlasts an attempt at a loop.
type place struct {
	field field
	base  *ssa.Value // if it is a constant
}

func (b *builder) newJoin() *join {
	return &join{regs: make([]form, len(b.regs)), live: b.act.liveness.Before(b.in), base: b.act.base, variables: b.act.program.Variables}
}

func (j *join) formOf(m *memo) *form {
	key := place{field: m.field}
	if m.base.IsConst() {
		key.base = m.base
	}
	if j.places[key] == nil {
		if j.places == nil {
			j.places = map[place]*form{}
		}
		j.places[key] = new(form)
	}
	return j.places[key]
}

func (j *join) set(flag *bool) {
	j.widened = j.widened || !*flag
	*flag = true
}

func (j *join) isLive(r int) bool { return r < j.base || j.live.Has(r-j.base) }

// matters reports whether anything can still read a register.
func (j *join) matters(r int) bool { return r < j.base+j.variables || j.isLive(r) }

func isUnloaded(v val) bool { return v.p == nil && v.obj == nil }

// adapt works on the builder's path.
func (b *builder) adapt(j *join) {
	for r := range b.regs {
		switch f := &j.regs[r]; {
		case !j.matters(r):
		case f.home:
			b.saveRegister(r, !j.isLive(r))
		default:
			if f.loaded {
				b.register(r)
			}
			b.adaptValue(b.regs[r], f)
		}
	}
}

func (b *builder) adaptValue(v val, f *form) {
	if v = b.resolve(v); v.obj != nil && f.real {
		v = b.real(v)
	}
	if v.obj == nil {
		if f.varyP && v.p != nil {
			b.box(v)
		}
		return
	}
	for i, value := range b.state(v.obj).values {
		if i < len(f.fields) {
			b.adaptValue(value, &f.fields[i])
		}
	}
}

func (j *join) widen(model, other *path) {
	j.pairs = j.pairs[:0]
	for r := range model.regs {
		f, x, y := &j.regs[r], model.regs[r], other.regs[r]
		if !j.matters(r) || f.home {
			continue
		}
		if x.atHome && !y.atHome {
			j.set(&f.unsaved)
		}
		// Only the outermost activation has a frame.
		canGoHome := j.base == 0 && !j.isLive(r)
		switch {
		case isUnloaded(x) && y.atHome:
		case x.atHome && y.atHome && !f.loaded && !x.same(y) && (isUnloaded(y) || canGoHome):
			j.set(&f.home)
		case (isUnloaded(x) || isUnloaded(y)) && canGoHome:
			j.set(&f.home)
		case isUnloaded(x) || isUnloaded(y):
			j.set(&f.loaded)
		default:
			if j.widenValue(f, model, other, x, y); canGoHome && (f.varyP || f.real) {
				j.set(&f.home)
			}
		}
	}
	for i := range model.memory {
		m := &model.memory[i]
		f := j.formOf(m)
		if f.home {
			continue
		}
		k := other.find(m.base, m.index, m.field)
		if k >= 0 {
			j.widenValue(f, model, other, m.v, other.memory[k].v)
		}
		// A phi for a place pays only for a number.
		if k < 0 || f.varyP {
			j.set(&f.home)
		}
	}
}

func (j *join) widenValue(f *form, model, other *path, x, y val) {
	x, y = model.resolve(x), other.resolve(y)
	if x.obj != nil || y.obj != nil {
		j.widenVirtual(f, model, other, x, y)
		return
	}
	if !f.varyP && !f.varyN && !x.same(y) && x.widest().same(y.widest()) {
		if x.origin != nil {
			j.set(&f.widest)
		}
		return
	}
	if f.widest {
		if x = x.widest(); x.same(y.widest()) {
			return
		}
	}
	if x.p != y.p {
		j.set(&f.varyP)
	}
	if x.n != y.n {
		j.set(&f.varyN)
	}
	if x.shape != nil && x.shape != y.shape {
		j.set(&f.shapeless)
	}
}

func (j *join) widenVirtual(f *form, model, other *path, x, y val) {
	pair := [2]*virtual{x.obj, y.obj}
	if slices.Contains(j.pairs, pair) {
		return
	}
	taken := slices.ContainsFunc(j.pairs, func(p [2]*virtual) bool { return p[0] == x.obj || p[1] == y.obj })
	if x.obj == nil || y.obj == nil || taken || !alike(model.state(x.obj), other.state(y.obj)) {
		j.set(&f.real)
		return
	}
	j.pairs = append(j.pairs, pair)
	xs, ys := model.state(x.obj).values, other.state(y.obj).values
	for len(f.fields) < len(xs) {
		f.fields = append(f.fields, form{})
	}
	for i := range xs {
		j.widenValue(&f.fields[i], model, other, xs[i], ys[i])
	}
}

func alike(x, y *objectState) bool {
	return x.obj.layout == y.obj.layout && x.obj.op == y.obj.op && x.shape == y.shape && len(x.values) == len(y.values)
}

// open returns the picture at the start of a block in which paths like model meet.
func (b *builder) open(j *join, model *path, start *block) path {
	joined := path{block: start, regs: make([]val, len(model.regs))}
	for r, v := range model.regs {
		switch f := &j.regs[r]; {
		case !j.matters(r):
		case f.home || isUnloaded(v):
			joined.regs[r].atHome = v.atHome
		default:
			joined.regs[r] = b.openValue(f, model, &joined, v)
			joined.regs[r].atHome = v.atHome && !f.unsaved
		}
	}
	for _, m := range model.memory {
		if f := j.formOf(&m); !f.home {
			m.v = b.openValue(f, model, &joined, m.v)
			joined.memory = append(joined.memory, m)
		}
	}
	return joined
}

func (b *builder) openValue(f *form, model, joined *path, v val) val {
	if v = model.resolve(v); v.obj != nil {
		if !slices.ContainsFunc(joined.objects, func(s *objectState) bool { return s.obj == v.obj }) {
			s := *model.state(v.obj)
			s.values = slices.Clone(s.values)
			joined.objects = append(joined.objects, &s)
			for len(f.fields) < len(s.values) {
				f.fields = append(f.fields, form{})
			}
			for i, value := range s.values {
				s.values[i] = b.openValue(&f.fields[i], model, joined, value)
			}
		}
		return v
	}
	if f.widest {
		v = v.widest()
	}
	if f.varyP {
		v.p = joined.block.Phi(ssa.Ptr)
	}
	if f.varyP && v.n.Type == ssa.Float {
		v.n = joined.block.Phi(ssa.Int)
	} else if f.varyN {
		v.n = joined.block.Phi(v.n.Type)
	}
	if f.varyP || f.varyN {
		v.origin = nil
	}
	if f.shapeless {
		v.shape = nil
	}
	return v
}

// link ends the builder's path with a jump to joined, whose phis it feeds.
func (b *builder) link(joined *path) {
	fed := len(joined.block.Preds)
	var visited []*virtual
	var feed func(to, from val)
	feed = func(to, from val) {
		if from = b.resolve(from); to.obj != nil {
			if !slices.Contains(visited, to.obj) {
				visited = append(visited, to.obj)
				for i, value := range joined.state(to.obj).values {
					feed(value, b.state(from.obj).values[i])
				}
			}
			return
		}
		for i, phi := range [...]*ssa.Value{to.p, to.n} {
			if phi != nil && phi.Block == joined.block.Block && phi.Op == ssa.Phi && len(phi.Args) == fed {
				word := [...]*ssa.Value{from.p, from.n}[i]
				if phi.Type == ssa.Int {
					word = b.bits(word)
				}
				phi.AddArg(word)
			}
		}
	}
	for r, to := range joined.regs {
		if !isUnloaded(to) {
			feed(to, b.regs[r])
		}
	}
	for _, m := range joined.memory {
		feed(m.v, b.memory[b.find(m.base, m.index, m.field)].v)
	}
	b.block.Jump(joined.block.Block)
}

// adaptAll adapts paths to a join, and drops those that a guard has ended.
func (b *builder) adaptAll(j *join, paths []path) []path {
	for i := range paths {
		b.path, b.exit = paths[i], nil
		b.adapt(j)
		paths[i] = b.path
	}
	b.exit = nil
	return slices.DeleteFunc(paths, func(p path) bool { return p.ended })
}

// merge continues from the meeting of paths, at the instruction in hand.
func (b *builder) merge(paths []path) {
	if b.path = paths[0]; len(paths) == 1 {
		return
	}
	j := b.newJoin()
	for j.widened = true; j.widened; {
		if paths = b.adaptAll(j, paths); len(paths) == 0 {
			return
		}
		j.widened = false
		for i := range paths[1:] {
			j.widen(&paths[0], &paths[i+1])
		}
	}
	dominator := paths[0].block
	for _, p := range paths[1:] {
		dominator = commonDominator(dominator, p.block)
	}
	joined := b.open(j, &paths[0], b.newBlock(dominator))
	for _, b.path = range paths {
		b.link(&joined)
	}
	b.path = joined
}

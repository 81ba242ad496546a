package codegen

import (
	"math"
	"math/rand/v2"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// The codes with which a random program leaves.
const (
	finished = iota
	pausing  // from a CallNative, to be resumed
)

// generator writes a random program: assignments to a set of variables, in blocks
// with arbitrary jumps between them.
type generator struct {
	*rand.Rand
	w       *world
	f       *ssa.Func
	b       *ssa.Block
	vars    []*ssa.Value // the first counts down the jumps back
	last    *ssa.State
	helpers map[*ssa.Helper]any
	calls   int  // in a hundred statements
	bounded bool // many of its ints have known bounds
}

// stateTypes is the Info of a random program's states.
type stateTypes []ssa.Type

func randomBits(r *rand.Rand, t ssa.Type) uint64 {
	if t == ssa.Float {
		special := []float64{0, math.Copysign(0, -1), 1, -2.5, 0.5, 8, 1e300, math.Inf(1), math.NaN(), r.NormFloat64() * 100}
		return math.Float64bits(special[min(r.IntN(16), len(special)-1)])
	}
	n := []uint64{uint64(r.IntN(10)), uint64(r.IntN(5000)), 1<<r.IntN(64) - uint64(r.IntN(2)), r.Uint64() >> r.IntN(64)}[r.IntN(4)]
	if r.IntN(4) == 0 {
		return -n
	}
	return n
}

func generate(seed uint64, w *world, blocks int) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2)), w: w, f: ssa.NewFunc("random"), helpers: map[*ssa.Helper]any{}}
	g.bounded = g.IntN(2) == 0
	g.f.FirstSpill, g.calls = []int{2, 7, 2100}[g.IntN(3)], g.IntN(3)*6
	g.b = g.f.NewBlock()
	g.f.Entry.Jump(g.b)
	g.vars = []*ssa.Value{g.f.ConstInt(40), g.f.EntryP, g.f.EntryN, g.f.ConstFloat(1.5)}
	for range g.IntN(1 << g.IntN(7)) {
		w := g.pickType().Width()
		if g.bounded && w == ssa.I64 {
			w = g.width(ssa.Int)
		}
		g.vars = append(g.vars, g.b.Load(w, g.address(w)))
	}
	body := make([]*ssa.Block, blocks+1)
	for i := range body {
		body[i] = g.f.NewBlock()
		body[i].Cold = g.IntN(8) == 0
		for _, v := range g.vars {
			body[i].Phi(v.Type)
		}
	}
	g.b.Jump(body[0])
	g.feed()
	for i, b := range body {
		g.b, g.vars, g.last = b, slices.Clone(b.Phis), nil
		for range g.IntN(12) {
			g.statement()
		}
		g.terminate(body, i)
	}
	return g
}

// feed passes the variables to the successors' phis.
func (g *generator) feed() {
	for _, to := range g.b.Succs {
		for i, phi := range to.Phis {
			phi.AddArg(g.vars[i])
		}
	}
}

func (g *generator) terminate(body []*ssa.Block, i int) {
	if i == len(body)-1 {
		switch g.IntN(3) {
		case 0:
			g.b.Leave(finished, g.pick(ssa.Ptr), g.pick(ssa.Int))
		case 1:
			g.b.Return(g.f.Frame, g.f.ConstInt(int64(native.LeaveStub(finished))), g.pick(ssa.Ptr), g.pick(ssa.Int))
		default:
			g.b.Exit(g.stateOf(g.vars))
		}
		return
	}
	next, other := body[i+1], min(max(0, i+g.IntN(11)-5), len(body)-1)
	switch {
	case other == i+1 || other > i && g.IntN(4) == 0:
		g.b.Jump(body[other])
	case other > i:
		c, x, y := g.condition()
		g.b.If(c, x, y, body[other], next)
	default:
		g.vars[0] = g.b.Binary(ssa.Sub, g.vars[0], g.f.ConstInt(1))
		again := g.b.Select(ssa.Gt, g.vars[0], g.f.ConstInt(0), g.vars[0], g.f.ConstInt(0))
		g.b.If(ssa.NoBits, again, g.f.ConstInt(3), next, body[other])
	}
	g.feed()
}

func (g *generator) pickType() ssa.Type {
	return []ssa.Type{ssa.Int, ssa.Int, ssa.Ptr, ssa.Float}[g.IntN(4)]
}

func (g *generator) variable(t ssa.Type) int {
	for {
		if i := 1 + g.IntN(len(g.vars)-1); g.vars[i].Type == t {
			return i
		}
	}
}

// pick returns a variable, a constant or a fresh load.
func (g *generator) pick(t ssa.Type) *ssa.Value {
	switch n := g.IntN(10); {
	case n > 2:
		return g.vars[g.variable(t)]
	case n == 2:
		w := g.width(t)
		return g.b.Load(w, g.address(w))
	case t == ssa.Ptr:
		return g.f.ConstPtr(unsafe.Pointer(g.w.roots[g.IntN(len(g.w.roots))]))
	}
	return g.f.ConstBits(t, randomBits(g.Rand, t))
}

func (g *generator) assign(v *ssa.Value) { g.vars[g.variable(v.Type)] = v }

func (g *generator) width(t ssa.Type) ssa.Width {
	if t == ssa.Int && g.IntN(2) == 0 {
		return ssa.U8 + ssa.Width(g.IntN(6))
	}
	return t.Width()
}

func (g *generator) address(w ssa.Width) ssa.Address {
	a, room := ssa.At(g.pick(ssa.Ptr), wordsOffset+int32(g.IntN(8)*w.Size())), 64
	if w == ssa.Pointer {
		a.Offset, room = linksOffset+int32(g.IntN(2)*8), 24
	}
	switch g.IntN(5) {
	case 0:
		if a.Scale = uint8(max(w.Size(), 1<<g.IntN(5))); int(a.Scale)*4 > room {
			room = 2 * int(a.Scale)
		} else {
			room = 4 * int(a.Scale)
		}
		a.Index = g.b.Binary(ssa.And, g.pick(ssa.Int), g.f.ConstInt(int64(room/int(a.Scale)-1)))
	case 1:
		// A big offset, and an index that takes it back.
		big := int32(g.IntN(1<<g.IntN(28))-300) &^ 7
		a.Index, a.Scale = g.b.Binary(ssa.Sub, g.b.Binary(ssa.And, g.pick(ssa.Int), g.f.ConstInt(8)), g.f.ConstInt(int64(big))), 1
		a.Offset += big
	case 2:
		a.Base, a.Offset = g.b.Binary(ssa.AddPtr, a.Base, g.f.ConstInt(8)), a.Offset-8
	}
	return a
}

func (g *generator) condition() (ssa.Cond, *ssa.Value, *ssa.Value) {
	c := ssa.Cond(g.IntN(int(ssa.NumConds)))
	switch {
	case c.IsFloat():
		return c, g.pick(ssa.Float), g.pick(ssa.Float)
	case c <= ssa.Ne && g.IntN(2) == 0:
		return c, g.pick(ssa.Ptr), g.pick(ssa.Ptr)
	case c <= ssa.Ne && g.IntN(2) == 0:
		return c, g.b.Compare(g.condition()), g.f.ConstInt(int64(g.IntN(3)))
	}
	return c, g.pick(ssa.Int), g.pick(ssa.Int)
}

func (g *generator) stateOf(values []*ssa.Value) *ssa.State {
	var types stateTypes
	for _, v := range values {
		types = append(types, v.Type)
	}
	return &ssa.State{Values: slices.Clone(values), Info: types}
}

func (g *generator) state() *ssa.State {
	if g.last == nil || g.IntN(3) > 0 {
		share := g.IntN(4)
		g.last = g.stateOf(slices.DeleteFunc(slices.Clone(g.vars), func(*ssa.Value) bool { return g.IntN(3) >= share }))
	}
	return g.last
}

// ordinary replaces a NaN, whose bits depend on the machine.
func (g *generator) ordinary(x *ssa.Value) *ssa.Value {
	return g.b.Select(ssa.FEq, x, x, x, g.f.ConstFloat(7))
}

// small returns an int that seldom overflows.
func (g *generator) small() *ssa.Value {
	if g.IntN(12) == 0 {
		return g.pick(ssa.Int)
	}
	i := g.variable(ssa.Int)
	g.vars[i] = g.b.Binary(ssa.Sar, g.vars[i], g.f.ConstInt(32))
	return g.vars[i]
}

func (g *generator) between(first, last ssa.Op) ssa.Op {
	return first + ssa.Op(g.IntN(int(last-first)+1))
}

func (g *generator) statement() {
	if g.IntN(100) < g.calls {
		g.call()
		return
	}
	if g.bounded && g.IntN(2) == 0 {
		g.count()
		return
	}
	b, t := g.b, g.pickType()
	switch g.IntN(17) {
	case 16:
		g.diamond()
	case 0, 1, 2:
		op, x, y := g.between(ssa.Add, ssa.Sar), g.pick(ssa.Int), g.pick(ssa.Int)
		if _, defined := op.Fold(1<<63, y.Bits); op >= ssa.Div && op <= ssa.RemU && (!y.IsConst() || !defined) {
			y = b.Select(ssa.LeU, b.Binary(ssa.Add, y, g.f.ConstInt(1)), g.f.ConstInt(1), g.f.ConstInt(-7), y)
		}
		g.assign(b.Binary(op, x, y))
	case 3:
		g.assign(b.Unary(g.between(ssa.Neg, ssa.BitLength), g.pick(ssa.Int)))
	case 4, 5:
		g.assign(b.Binary(g.between(ssa.FAdd, ssa.FDiv), g.pick(ssa.Float), g.pick(ssa.Float)))
	case 6:
		g.assign(b.Unary(g.between(ssa.FNeg, ssa.RoundEven), g.pick(ssa.Float)))
	case 7:
		g.assign(g.conversion())
	case 8:
		x, y := g.small(), g.small()
		if g.IntN(2) == 0 {
			y = g.f.ConstInt(int64(g.IntN(12)-3) << (16 * g.IntN(3)))
		}
		g.assign(b.Checked(g.between(ssa.AddChecked, ssa.MulChecked), x, y, g.state()))
	case 9:
		g.assign(b.Compare(g.condition()))
	case 10:
		c, x, y := g.condition()
		g.assign(b.Select(c, x, y, g.pick(t), g.pick(t)))
	case 11:
		c, x, y := ssa.Ne, g.pick(ssa.Int), g.f.ConstInt(int64(g.Uint64()>>g.IntN(60)))
		if g.IntN(10) == 0 {
			c, x, y = g.condition()
		}
		b.Guard(c, x, y, g.state())
	case 12, 13:
		w, x := g.width(t), g.pick(t)
		if t == ssa.Float && !x.IsConst() {
			x = g.ordinary(x)
		}
		b.Store(w, g.address(w), x)
	case 14:
		i, j := g.variable(t), g.variable(t)
		g.vars[i], g.vars[j] = g.vars[j], g.vars[i]
	default:
		g.assign(g.pick(t))
	}
}

// diamond assigns an int in one of two ways; one of them may be no block at all.
func (g *generator) diamond() {
	yes, no, join := g.f.NewBlock(), g.f.NewBlock(), g.f.NewBlock()
	if g.IntN(2) == 0 {
		no = join
	}
	c, x, y := g.condition()
	first, second := g.pick(ssa.Int), g.pick(ssa.Int)
	g.b.If(c, x, y, yes, no)
	if no != join {
		no.Jump(join)
	}
	yes.Jump(join)
	g.b = join
	g.assign(join.Phi(ssa.Int, second, yes.Binary(ssa.Xor, first, second)))
}

// count changes an int in the ways that range analysis follows.
func (g *generator) count() {
	b, i, k := g.b, g.variable(ssa.Int), g.f.ConstInt(int64(g.IntN(9)-2))
	x, zero := g.vars[i], g.f.ConstInt(0)
	switch g.IntN(7) {
	case 5:
		sign, y := b.Binary(ssa.Sar, x, g.f.ConstInt(63)), g.f.ConstInt(1+g.Int64N(1<<g.IntN(62)))
		quotient := b.Binary(ssa.Xor, b.Binary(ssa.Div, b.Binary(ssa.Xor, x, sign), y), sign)
		x = b.Binary(ssa.Sub, x, b.Binary(ssa.Mul, quotient, y))
	case 0:
		x = b.Binary(g.between(ssa.Add, ssa.Mul), x, k)
	case 1:
		x = b.Checked(g.between(ssa.AddChecked, ssa.MulChecked), x, k, g.state())
	case 2:
		x = b.Binary(ssa.And, x, g.f.ConstInt(1<<g.IntN(64)-1))
	case 3:
		modulus := g.f.ConstInt(1 + g.Int64N(1<<g.IntN(62)))
		rest := b.Binary(ssa.Rem, x, modulus)
		x = b.Select(ssa.Lt, rest, zero, b.Binary(ssa.Add, rest, modulus), rest)
	case 4:
		count := g.pick(ssa.Int)
		x = b.Binary(ssa.Sar, b.Binary(ssa.Shl, x, count), count)
	default:
		other := g.pick(ssa.Int)
		x = b.Select(ssa.Cond(g.IntN(int(ssa.NoBits))), x, other, b.Binary(ssa.Sub, x, k), other)
	}
	g.vars[i] = x
}

func (g *generator) conversion() *ssa.Value {
	b := g.b
	switch g.IntN(5) {
	case 0:
		return b.Unary(ssa.IntToFloat, g.pick(ssa.Int))
	case 1:
		x := g.pick(ssa.Float)
		return b.Unary(ssa.FloatToInt, b.Select(ssa.FLt, b.Unary(ssa.FAbs, x), g.f.ConstFloat(1e18), x, g.f.ConstFloat(-3.7)))
	case 2:
		return b.Unary(ssa.FloatBits, g.ordinary(g.pick(ssa.Float)))
	case 3:
		return b.Unary(ssa.FloatFromBits, g.pick(ssa.Int))
	}
	p := g.pick(ssa.Ptr)
	return b.Binary(ssa.Sub, b.Unary(ssa.PtrToInt, b.Binary(ssa.AddPtr, p, g.f.ConstInt(24))), b.Unary(ssa.PtrToInt, p))
}

func (g *generator) helper(fn any) *ssa.Helper {
	h := ssa.NewHelper(fn)
	g.helpers[h] = fn
	return h
}

func (g *generator) call() {
	var first, second *ssa.Value
	switch n := g.IntN(len(helperFuncs) + 4); {
	case n < len(helperFuncs):
		h := g.helper(helperFuncs[n])
		var args []*ssa.Value
		for _, w := range h.Params {
			arg := g.pick(w.Type())
			args = append(args, arg)
		}
		first, second = g.b.CallGo(h, g.state(), args...)
	case n == len(helperFuncs):
		first, second = g.b.CallNative(g.f.Frame, g.f.ConstInt(int64(native.LeaveStub(pausing))), g.pick(ssa.Ptr), g.pick(ssa.Int), g.state())
	default:
		g.b.Poll(g.helper(pollFunc), g.state())
	}
	for _, result := range []*ssa.Value{first, second} {
		if result != nil {
			g.assign(result)
		}
	}
}

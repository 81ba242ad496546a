package lower

import (
	"sync"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// activation is one call being compiled: the unit's own, or one inlined into it.
type activation struct {
	program  *ir.Program
	liveness *ir.Liveness
	base     int // of its registers; the one before holds an inlined call's function
	depth    int
	key      string // tells it from the unit's other activations

	// An inlined call's caller waits at site, with callerLive, to treat the result as await says.
	caller     *activation
	site       *ir.Instr
	callerLive ir.Registers
	await      object.Await

	loops   map[int32]*loop
	pending [][]path // the paths that have reached each instruction
	sent    []arrival
	returns []result
}

// arrival records a path added to pending, so that a failed attempt at a loop can take it back.
type arrival struct {
	to     int32
	before int
}

// result is a path on which an inlined call has returned.
type result struct {
	path
	v val
}

func newActivation(p *ir.Program, from *ir.Instr) *activation {
	return &activation{program: p, liveness: p.Liveness(), loops: findLoops(p, from), pending: make([][]path, len(p.Instrs))}
}

func (a *activation) take(pc int32) []path {
	paths := a.pending[pc]
	a.pending[pc] = nil
	return paths
}

// goTo ends the path at the start of an instruction.
func (b *builder) goTo(in *ir.Instr) {
	if b.dead() {
		return
	}
	act := b.act
	act.sent = append(act.sent, arrival{in.PC, len(act.pending[in.PC])})
	act.pending[in.PC] = append(act.pending[in.PC], b.path)
	b.end()
}

// walk compiles the instructions from first to last, which are those of the loop within, if any.
func (b *builder) walk(first, last int32, within *loop) {
	act := b.act
	for pc := first; pc <= last && b.steps <= maxSteps; pc++ {
		if l := act.loops[pc]; l != nil && l != within {
			b.buildLoop(l)
			pc = l.last
		} else if paths := act.take(pc); len(paths) > 0 {
			b.in, b.exit = &act.program.Instrs[pc], nil
			if b.merge(paths); !b.dead() {
				b.steps++
				outer := b.markLine()
				b.lower()
				b.Func.Line = outer
			}
		}
	}
}

// register returns a register of any activation.
func (b *builder) register(r int) val {
	if v := b.regs[r]; !isUnloaded(v) {
		return b.resolve(v)
	} else if b.dead() {
		return b.placeholder(nil)
	}
	v := b.loadRawValue(b.Func.Frame, uintptr(ir.Register(r)))
	v.atHome = true
	b.regs[r] = v
	return v
}

// saveRegister brings a register's slot in the frame up to date. In a dead one, a NaN needs no identity.
func (b *builder) saveRegister(r int, dead bool) {
	v := b.regs[r]
	if v.atHome || isUnloaded(v) || b.dead() {
		return
	}
	if v = b.real(v); dead {
		b.write(ssa.At(b.Func.Frame, int32(ir.Register(r))), aValue, val{p: v.p, n: b.bits(v.n)}, val{})
	} else {
		b.write(ssa.At(b.Func.Frame, int32(ir.Register(r))), aValue, v, val{})
	}
	v.atHome = true
	b.regs[r] = v
}

// get returns an operand of the instruction in hand.
func (b *builder) get(o ir.Operand) val {
	if !o.IsRegister() {
		return b.constant(b.in.Constant(o))
	}
	v := b.register(b.act.base + o.Number())
	if v.obj != nil && v.obj.layout == keywordsLayout && b.in.Op != ir.Move && (b.in.Op != ir.CallSpread || o != b.in.C) {
		v = b.real(v)
	}
	v.atHome = false
	return v
}

func (b *builder) getAll(operands []ir.Operand) []val {
	vals := make([]val, len(operands))
	for i, o := range operands {
		vals[i] = b.get(o)
	}
	return vals
}

func (b *builder) set(o ir.Operand, v val) {
	if v.atHome = false; !b.dead() {
		b.regs[b.act.base+o.Number()] = v
	}
}

// next ends an instruction that has no result.
func (b *builder) next() { b.goTo(b.in.Next()) }

// give ends an instruction with its result.
func (b *builder) give(v val) {
	if !b.dead() {
		b.set(b.in.Dst, v)
		b.next()
	}
}

// spread ends an instruction with its results.
func (b *builder) spread(vals ...val) {
	if !b.dead() {
		for i, o := range b.in.List {
			b.set(o, vals[i])
		}
		b.next()
	}
}

// decide ends a test, or a comparison whose result is a bool.
func (b *builder) decide(c test) {
	if b.in.Negate {
		c = c.not()
	}
	if b.in.Target == nil {
		b.give(b.bool(b.outcome(c)))
		return
	}
	b.when(c.not(), b.next)
	b.goTo(b.in.Target)
}

// complete ends any instruction with what its general form would have returned.
func (b *builder) complete(v val) {
	switch op := b.in.Op; {
	case b.dead():
	case op.Has(ir.Tests):
		b.decide(b.nonZero(v.n))
	case op.Has(ir.Spreads):
		items := make([]val, len(b.in.List))
		for i := range items { // not as frozen: it may be the thread's pair
			items[i] = b.loadRawValue(v.p, uintptr(tupleItem(i).offset))
		}
		b.spread(items...)
	case op.Has(ir.Iterates):
		b.when(test{ssa.Ne, v.p, b.null()}, func() { b.give(v) })
		if op == ir.Send && !b.dead() {
			b.set(b.in.Dst, b.loadRawValue(b.Func.Context, threadReturned))
		}
		b.goTo(b.in.Target)
	default:
		b.give(v)
	}
}

// callGo calls a helper that may run Python code, and returns the Value that is the instruction's
// result. If that code looks at this frame, the interpreter takes the result instead.
func (b *builder) callGo(h *ssa.Helper, args ...*ssa.Value) val {
	if b.dead() {
		return b.placeholder(nil)
	}
	p, n := b.emitCall(h, b.callState(object.AwaitValue), args...)
	b.memory = b.memory[:0]
	return val{p: p, n: n}
}

// callQuietly calls a helper that runs no Python code and cannot fail.
func (b *builder) callQuietly(h *ssa.Helper, args ...*ssa.Value) (first, second *ssa.Value) {
	return b.emitCall(h, nil, args...)
}

// inMemory stores vals for a helper, and returns the words of a slice of them.
func (b *builder) inMemory(vals []val) []*ssa.Value {
	boxed := b.boxAll(vals...)
	b.outgoing = max(b.outgoing, len(vals), 1)
	start := b.root.program.Code.FrameSlots * object.ValueSize
	for i := range vals {
		b.write(ssa.At(b.Func.Frame, int32(start+i*object.ValueSize)), aValue, val{p: boxed[2*i], n: boxed[2*i+1]}, val{})
	}
	count := b.word(int64(len(vals)))
	return words(b.block.Binary(ssa.AddPtr, b.Func.Frame, b.word(int64(start))), count, count)
}

var evaluators = sync.OnceValue(func() (helpers [ir.NumOps]*ssa.Helper) {
	for op := range ir.NumOps {
		if info := op.Info(); info.Eval != nil {
			helpers[op] = ssa.NewHelper(info.Eval)
		} else if info.EvalList != nil {
			helpers[op] = ssa.NewHelper(info.EvalList)
		}
		if helpers[op] != nil {
			helpers[op].Name = op.String()
		}
	}
	return helpers
})

// general ends the instruction in hand with a call of its meaning in the op table.
func (b *builder) general() {
	in := b.in
	switch h := evaluators()[in.Op]; {
	case b.dead():
	case in.Op == ir.Call:
		b.callAnything()
	case h == nil:
		b.leaveTo(Planned)
	case in.Op.Has(ir.OwnFrame) && b.act.caller != nil:
		b.leaveTo(RareCase)
	case in.Op.Has(ir.Variadic):
		b.completeTyped(b.callGo(h, append(words(pointer(b, in)), b.inMemory(b.getAll(in.List))...)...))
	default:
		b.completeTyped(b.callGo(h, append(words(pointer(b, in)), b.boxAll(b.get(in.A), b.get(in.B), b.get(in.C))...)...))
	}
}

// completeTyped is complete that adds what the op says of its result's type.
func (b *builder) completeTyped(v val) {
	if typ := resultTypes[b.in.Op]; typ != nil {
		v = b.heap(v.p, typ)
	}
	b.complete(v)
}

var resultTypes = [ir.NumOps]*object.Type{
	ir.BuildTuple: object.TupleType, ir.BuildList: object.ListType, ir.MakeFunction: object.FunctionType, ir.MakeCell: object.CellType,
	ir.Interpolate: object.StrType,
}

// lower compiles the instruction in hand.
func (b *builder) lower() {
	in := b.in
	if b.FailGuards != nil && b.FailGuards.IntN(8) == 0 {
		b.failSometimes()
	}
	if in.Runs != ir.Profiled && b.Caution == Bold && b.needsProfile() {
		b.leaveTo(NeverRan)
		return
	}
	switch in.Op {
	case ir.Move:
		b.give(b.get(in.A))
	case ir.Jump:
		b.goTo(in.Target)
	case ir.Loop:
		b.lowerLoop()
	case ir.Return:
		b.lowerReturn()
	case ir.ReturnGenerator:
		b.lowerReturnGenerator()
	case ir.Yield:
		b.lowerYield()
	case ir.Call:
		b.lowerCall()
	case ir.Is:
		b.lowerIs()
	default:
		if b.guardsFail() {
			b.general()
		} else {
			b.speculate()
		}
	}
}

// needsProfile reports whether an instruction is better left until it has run.
func (b *builder) needsProfile() bool {
	op := b.in.Op
	return op != ir.Move && op != ir.Jump && op != ir.Return && op != ir.Raise && op != ir.Reraise && op != ir.Loop
}

func (b *builder) speculate() {
	switch in := b.in; in.Op {
	case ir.Binary, ir.InPlace:
		b.lowerBinary()
	case ir.Unary:
		b.lowerUnary()
	case ir.Holds, ir.Compare:
		b.lowerCompare()
	case ir.Truth:
		b.lowerTruth()
	case ir.Contains:
		b.lowerContains()
	case ir.GetItem, ir.TryItem:
		b.lowerGetItem()
	case ir.SetItem:
		b.lowerSetItem()
	case ir.GetSlice:
		b.lowerGetSlice()
	case ir.SetSlice:
		b.lowerSetSlice()
	case ir.BuildSlice:
		b.lowerBuildSlice()
	case ir.LoadWith:
		b.lowerLoadWith()
	case ir.Field:
		b.lowerField()
	case ir.GetLen:
		b.giveLength(b.get(in.A), in.Seen[0])
	case ir.Unpack:
		b.lowerUnpack()
	case ir.BuildTuple:
		b.lowerBuildTuple()
	case ir.BuildList:
		b.lowerBuildList()
	case ir.BuildMap:
		b.lowerBuildMap()
	case ir.BuildKeyedMap:
		b.lowerBuildKeyedMap()
	case ir.MapAdd:
		b.lowerMapAdd()
	case ir.SetAdd:
		b.addToSet(b.expectShape(b.get(in.A), object.SetType.InstanceShape()), b.get(in.B), in.Seen[1])
	case ir.ListAppend:
		b.appendTo(b.expectShape(b.get(in.A), object.ListType.InstanceShape()), b.get(in.B))
	case ir.GetIter:
		b.lowerGetIter()
	case ir.ForIter:
		b.lowerForIter()
	case ir.Send:
		b.lowerSend()
	case ir.LoadAttr, ir.LoadMethod:
		b.lowerLoadAttr()
	case ir.StoreAttr:
		b.lowerStoreAttr()
	case ir.LoadSuperMethod:
		b.lowerSuperMethod()
	case ir.LoadGlobal, ir.LoadName:
		b.lowerLoadGlobal()
	case ir.StoreGlobal, ir.StoreName:
		b.lowerStoreGlobal()
	case ir.CheckBound:
		b.guard(b.hasTag(b.get(in.A), nil).not())
		b.next()
	case ir.MakeCell:
		b.give(b.newOf(cellLayout, object.CellType, b.get(in.A)))
	case ir.LoadClosure:
		b.lowerLoadClosure()
	case ir.LoadCell:
		b.lowerLoadCell()
	case ir.StoreCell:
		b.store(b.expectShape(b.get(in.A), object.CellType.InstanceShape()), cellValue, b.get(in.B))
		b.next()
	case ir.GetAwaitable:
		b.lowerGetAwaitable()
	case ir.YieldFromIter:
		if v := b.get(in.A); b.knownShape(v) == object.GeneratorType.InstanceShape() {
			b.give(v)
		}
		b.general()
	case ir.Fuse:
		b.lowerFuse()
	case ir.Accumulate:
		b.lowerAccumulate()
	case ir.SumUp:
		b.lowerSumUp()
	case ir.CallSpread:
		b.lowerCallSpread()
	case ir.SetFunctionAttr:
		b.lowerSetFunctionAttr()
	case ir.MakeFunction:
		b.lowerMakeFunction()
	default:
		b.general()
	}
}

// giveBound ends an instruction with a value that the interpreter must deal with if it is Nil.
func (b *builder) giveBound(v val) {
	b.guard(b.hasTag(v, nil).not())
	b.give(v)
}

// failSometimes adds a guard that fails one time in a few.
func (b *builder) failSometimes() {
	count := b.increment(new(int64))
	b.guardFor(Stressed, test{ssa.AnyBits, count, b.word(1<<(1+b.FailGuards.IntN(5)) - 1)})
	b.exit = nil
}

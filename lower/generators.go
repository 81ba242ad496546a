package lower

import (
	"math"
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var newGeneratorHelper = ssa.NewHelper(func(fn *object.Function, code *object.Code, at *object.EntryPoint) *object.Generator {
	return object.NewGenerator(fn, code, at)
})

// startsPlainly reports whether a generator function's call does no more than allocate.
func startsPlainly(p *ir.Program, call *ir.Instr) bool {
	return !p.MortalFrom(call) && p.Code.Flags&bytecode.Optimized != 0
}

func (b *builder) lowerReturnGenerator() {
	p := b.act.program
	if !startsPlainly(p, b.act.site) {
		b.leaveTo(Planned)
		return
	}
	typ := object.GeneratorType
	if p.Code.Flags&bytecode.Coroutine != 0 {
		typ = object.CoroutineType
		b.guardFor(Planned, test{ssa.Eq, b.loadRaw(ssa.I64, b.Func.Context, threadOriginDepth), b.word(0)})
	}
	variables := make([]val, p.Variables)
	for r := range variables {
		variables[r] = b.get(ir.Register(r))
	}
	boxed := b.boxAll(variables...)
	g, _ := b.callQuietly(newGeneratorHelper, b.real(b.function()).p, pointer(b, p.Code), pointer(b, &b.in.Site.Entry))
	frame := b.loadRaw(ssa.Pointer, g, generatorFrame)
	for r := range variables {
		b.write(ssa.At(frame, int32(ir.Register(r))), aValue, val{p: boxed[2*r], n: boxed[2*r+1]}, b.constant(object.Nil))
	}
	b.returnValue(b.heap(g, typ))
}

func (b *builder) lowerGetAwaitable() {
	v := b.get(b.in.A)
	if b.knownShape(v) == object.CoroutineType.InstanceShape() {
		b.when(test{ssa.Eq, b.loadRaw(ssa.I64, v.p, generatorState), b.word(int64(object.Created))}, func() { b.give(v) })
	}
	b.general()
}

func (b *builder) lowerYield() {
	in := b.in
	if in.Arg > 0 || b.entry.PC < 0 {
		b.leaveTo(Planned) // it must take the exceptions that it is handling along
		return
	}
	p, n := b.box(b.get(in.A))
	g := b.loadAt(b.loadAt(b.Func.Frame, nil, at(frozen, aPointer, frameExtra)).p, nil, at(frozen, aPointer, extraGenerator)).p
	b.absorb(g, b.get(in.A))
	live := b.act.liveness.During(in)
	for r, v := range b.regs {
		if live.Has(r) && !isUnloaded(v) && !v.atHome {
			b.box(v)
		}
	}
	for r := range b.regs {
		if r < b.act.program.Variables || live.Has(r) {
			b.saveRegister(r, !live.Has(r))
		}
	}
	if b.dead() {
		return
	}
	b.storeRaw(ssa.I64, g, generatorState, b.word(int64(object.Suspended)))
	if b.entry != &in.Site.Entry {
		b.storeRaw(ssa.I32, b.Func.Frame, framePC, b.word(int64(in.PC)))
		b.storeRaw(ssa.Pointer, g, generatorAt, pointer(b, &in.Site.Entry))
	}
	b.handBack(words(p, n, p, n), object.ReturnsToGo, object.LeaveYielding)
}

// absorb goes on past a yield where Generator.Absorb would. Sink and Skip change only between two
// runs of the frame.
func (b *builder) absorb(g *ssa.Value, v val) {
	goOn := func() { b.give(b.constant(object.None)) }
	if b.in.Seen[1]&ir.Bool != 0 {
		skip := b.loadAt(g, nil, at(frozen, aValue, unsafe.Offsetof(object.Generator{}.Skip)))
		p, n := b.box(v)
		b.when(test{ssa.Eq, b.op(ssa.And, b.outcome(test{ssa.Eq, skip.p, p}), b.outcome(test{ssa.Eq, skip.n, n})), b.word(1)}, goOn)
	}
	if b.in.Seen[1]&ir.Absent == 0 {
		return
	}
	sink := b.heap(b.loadAt(g, nil, at(frozen, aPointer, unsafe.Offsetof(object.Generator{}.Sink))).p, object.ListType)
	b.within(test{ssa.Ne, sink.p, b.null()}, func() {
		length := b.load(sink, listLen).n
		b.within(test{ssa.Lt, length, b.load(sink, listCap).n}, func() {
			b.putItem(sink, length, v, func() {
				b.store(sink, listLen, b.int(b.opWith(ssa.Add, length, 1)))
				goOn()
			})
		})
	})
}

// resume ends the instruction by running a generator.
func (b *builder) resume(g, sent val, await object.Await) {
	p, n := b.box(sent)
	depth, state := b.calleeDepth(), b.loadRaw(ssa.I64, g.p, generatorState)
	if sent.tag() == noneTag {
		b.rarely(test{ssa.Gt, state, b.word(int64(object.Suspended))}, b.general)
	} else {
		b.rarely(test{ssa.Ne, state, b.word(int64(object.Suspended))}, func() {
			b.when(test{ssa.Ne, state, b.word(int64(object.Created))}, b.general)
			b.when(test{ssa.Ne, p, pointer(b, noneTag)}, b.general)
			b.runGenerator(g.p, depth, p, n, await)
		})
	}
	b.runGenerator(g.p, depth, p, n, await)
}

func (b *builder) runGenerator(g, depth, p, n *ssa.Value, await object.Await) {
	b.guardFor(Planned, test{ssa.Eq, b.loadRaw(ssa.I64, g, generatorHandling), b.word(0)})
	b.guardFor(Planned, test{ssa.Le, depth, b.loadRaw(ssa.I32, b.Func.Context, threadMaxDepth)})
	if b.dead() {
		return
	}
	frame := b.loadRaw(ssa.Pointer, g, generatorFrame)
	b.storeRaw(ssa.Pointer, frame, frameBack, b.Func.Frame)
	b.storeRaw(ssa.I64, frame, frameTop, b.loadRaw(ssa.I64, b.Func.Frame, frameTop))
	b.storeRaw(ssa.I32, frame, frameDepth, depth)
	b.storeRaw(ssa.I64, g, generatorState, b.word(int64(object.Running)))
	address := b.loadRaw(ssa.I64, b.loadRaw(ssa.Pointer, g, generatorAt), entryAddress)
	v := b.transfer(frame, address, p, n, await)
	b.when(b.hasTag(v, nil), func() {
		b.callQuietly(finishHelper, g)
		b.received(b.constant(object.Nil), await)
	})
	b.received(v, await)
}

// received ends the instruction with what a generator has yielded, or Nil.
func (b *builder) received(v val, await object.Await) {
	if b.dead() {
		return
	}
	switch await {
	case object.AwaitYield:
		b.rarely(b.hasTag(v, nil), func() { b.give(b.callGo(yieldedHelper, v.p, v.n)) })
		b.give(v)
	case object.AwaitEnumerated:
		b.when(b.hasTag(v, nil).not(), func() { b.enumerated(b.get(b.in.A), v) })
		b.goTo(b.in.Target)
	default:
		b.complete(v)
	}
}

var (
	finishHelper     = ssa.NewHelper((*object.Generator).Finish)
	yieldedHelper    = ssa.NewHelper(ops.Yielded)
	enumeratedHelper = ssa.NewHelper(containers.Enumerated)
)

// enumerated ends a ForIter with a generator's item and its count. It is too late to guard.
func (b *builder) enumerated(it, item val) {
	count := b.load(it, enumerateCount)
	b.within(b.hasTag(count, intTag), func() {
		b.when(test{ssa.Ne, count.n, b.word(math.MaxInt64)}, func() {
			b.store(it, enumerateCount, b.int(b.opWith(ssa.Add, count.n, 1)))
			b.give(b.newTuple(b.int(count.n), item))
		})
	})
	b.coldly(func() {
		pair, _ := b.callQuietly(enumeratedHelper, b.real(it).p, item.p, item.n)
		b.forget(iterators)
		b.give(b.heap(pair, object.TupleType))
	})
}

// enumerateGenerator ends a ForIter over enumerate(generator), if that is what it has been.
func (b *builder) enumerateGenerator(it val, shape *object.Shape) bool {
	generator := object.GeneratorType.InstanceShape()
	if site := b.in.Site; shape.Type != object.EnumerateType || !b.trustsProfile() || b.in.Varied || len(site.Sources) != 1 || site.Sources[0] != generator {
		return false
	}
	source := b.load(b.expectShape(it, shape), enumerateSource)
	b.resume(b.expectShape(source, generator), b.constant(object.None), object.AwaitEnumerated)
	return true
}

func (b *builder) nextOf(args []val) {
	if generator := object.GeneratorType.InstanceShape(); b.knownShape(args[0]) == generator || b.kinds(args[0], b.seen(args, 0))&ir.Generator != 0 {
		b.when(b.hasShape(args[0], generator), func() { b.resume(b.withShape(args[0], generator), b.constant(object.None), object.AwaitYield) })
	}
	b.general()
}

func (b *builder) lowerSend() {
	receiver := b.get(b.in.A)
	shape := b.shapeOf(receiver)
	if shape == nil || shape.Type != object.GeneratorType && shape.Type != object.CoroutineType {
		if b.get(b.in.B).tag() == noneTag && b.step(receiver, shape) {
			return
		}
		b.general()
		return
	}
	b.resume(b.expectShape(receiver, shape), b.get(b.in.B), object.AwaitValue)
}

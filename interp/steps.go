package interp

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

// firstRun is every instruction's step until it has run. The body of a module or a class mostly runs
// once, so there it takes a second run to earn caches.
func firstRun(in *instr, f *frame, t *thread) (*instr, *frame) {
	if in.Runs == ir.Unrun && f.Code.Flags&bytecode.Optimized == 0 && in.Op.Info().Eval != nil && !in.Op.Has(ir.Iterates) && in.Op != ir.PopHandled {
		in.Runs = ir.RanOnce
		return evaluate(in, f, t)
	}
	in.Runs, in.Watched = ir.Profiled, ir.Of(f.Code).Watched
	in.Run = stepFor(in)
	return in.Run(in, f, t)
}

// Watch makes a program keep a full profile from now on.
func Watch(p *ir.Program) {
	p.Watched = true
	for i := range p.Instrs {
		p.Instrs[i].Run, p.Instrs[i].Profile = firstRun, p.Instrs[i].Blank()
	}
}

func stepFor(in *instr) ir.Step {
	switch in.Op {
	case ir.Move:
		return move
	case ir.Jump:
		return jump
	case ir.Loop:
		return loop
	case ir.Return:
		return returnValue
	case ir.ReturnGenerator:
		return returnGenerator
	case ir.Yield:
		return yield
	case ir.Raise:
		return raise
	case ir.Reraise:
		return reraise
	case ir.PopHandled:
		return popHandled
	case ir.ReraiseUnless:
		return reraiseUnless
	case ir.ForIter:
		if in.Watched {
			return watchForIter
		}
		return forIter
	case ir.Send:
		return send
	case ir.Call:
		if in.Watched {
			return watchCall
		}
		return call
	case ir.CallSpread:
		return callSpread
	case ir.Truth:
		return truth
	case ir.Is:
		return is
	case ir.Holds, ir.Compare:
		return compare
	case ir.Binary, ir.InPlace:
		return operatorStep(object.BinaryOp(in.Mode))
	case ir.GetItem:
		return getItem
	case ir.TryItem:
		return tryItem
	case ir.SetItem:
		return setItem
	case ir.Unpack:
		return unpack
	case ir.BuildTuple:
		return buildTuple
	case ir.ListAppend:
		return listAppend
	case ir.LoadAttr:
		return loadAttr
	case ir.LoadMethod:
		return loadMethod
	case ir.StoreAttr:
		return storeAttr
	case ir.LoadGlobal, ir.LoadName:
		return loadGlobal
	case ir.StoreGlobal, ir.StoreName:
		return storeGlobal
	case ir.LoadCell:
		return loadCell
	case ir.CheckBound:
		return checkBound
	case ir.LoadSuperAttr, ir.LoadSuperMethod:
		return loadSuper
	case ir.Field:
		return field
	case ir.Contains:
		return contains
	case ir.Unary, ir.SetAdd, ir.MapAdd, ir.GetIter, ir.GetSlice, ir.Format, ir.GetLen, ir.LoadWith, ir.Accumulate, ir.SumUp:
		return observe
	}
	if in.Op.Has(ir.Variadic) {
		return evaluateList
	}
	return evaluate
}

// evaluate runs any op by its meaning in the table.
func evaluate(in *instr, f *frame, t *thread) (*instr, *frame) {
	f.PC = in.PC
	v, err := in.Op.Info().Eval(t, in, in.Load(f, in.A), in.Load(f, in.B), in.Load(f, in.C))
	if err != nil {
		return Throw(t, err)
	}
	return complete(in, f, t, v), f
}

// observe is evaluate that also records the kinds that it sees, and calls an instance's special
// method as the interpreter calls any function.
func observe(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b := in.Load(f, in.A), in.Load(f, in.B)
	if in.Watched {
		see(in, ir.KindOf(a), ir.KindOf(b))
	}
	f.PC = in.PC
	if a.Exact() == object.KindOther && a.Type().Is(object.HeapType) {
		if in.MethodName() == nil {
			in.SeeShape(a)
		} else if r := ruleFor(in, t, a); r.Kind == object.Bound && in.LeftGoesFirst(a.Type(), b) {
			return callSpecial(in, f, t, r.Value.Function(), a)
		}
	}
	v, err := in.Op.Info().Eval(t, in, a, b, in.Load(f, in.C))
	if err != nil {
		return Throw(t, err)
	}
	if in.Watched {
		in.Seen[2] |= ir.KindOf(v)
	}
	return complete(in, f, t, v), f
}

func field(in *instr, f *frame, t *thread) (*instr, *frame) {
	v := in.Load(f, in.A)
	kind := ir.KindOf(v)
	if in.Seen[0] |= kind; kind&in.Waiting() == 0 {
		return evaluate(in, f, t)
	}
	*in.Dst.In(f) = v
	return in.Next(), f
}

func evaluateList(in *instr, f *frame, t *thread) (*instr, *frame) {
	items, mark := t.Reserve(len(in.List))
	for i, o := range in.List {
		items[i] = in.Load(f, o)
	}
	f.PC = in.PC
	v, err := in.Op.Info().EvalList(t, in, items)
	if t.Unpin(mark); err != nil {
		return Throw(t, err)
	}
	*in.Dst.In(f) = v
	return in.Next(), f
}

// complete puts an op's result where it goes, and returns the next instruction.
func complete(in *instr, f *frame, t *thread, v value) *instr {
	switch properties := in.Op.Info().Properties; {
	case properties&(ir.Tests|ir.Spreads|ir.Iterates) == 0:
	case properties&ir.Tests != 0:
		return decide(in, f, v == object.True)
	case properties&ir.Spreads != 0:
		items := object.As[object.Tuple](v).Items()
		for i, o := range in.List {
			*o.In(f) = items[i]
		}
		return in.Next()
	case v.IsNil():
		if in.Op == ir.Send {
			*in.Dst.In(f) = t.Returned
		}
		return in.Target
	}
	*in.Dst.In(f) = v
	return in.Next()
}

// decide completes a test.
func decide(in *instr, f *frame, holds bool) *instr {
	if in.Target == nil {
		*in.Dst.In(f) = object.Bool(holds != in.Negate)
	} else if holds != in.Negate {
		return in.Target
	}
	return in.Next()
}

func move(in *instr, f *frame, _ *thread) (*instr, *frame) {
	*in.Dst.In(f) = in.Load(f, in.A)
	return in.Next(), f
}

func jump(in *instr, f *frame, _ *thread) (*instr, *frame) { return in.Target, f }

func loop(in *instr, f *frame, t *thread) (*instr, *frame) {
	entry := &in.Site.Entry
	if entry.Heat++; entry.Heat < 0 && t.Interrupt.Load() == 0 {
		return in.Target, f
	}
	f.PC = in.PC
	if err := t.Poll(); err != nil {
		return Throw(t, err)
	}
	if entry.Heat >= 0 {
		var native *instr
		if native, f = tiers(t).Hot(t, f, entry); native != nil {
			return native, f
		}
	}
	return in.Target, f
}

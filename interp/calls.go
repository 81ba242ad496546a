package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/internal/types/generators"
	"github.com/krait/krait/ir"
)

func call(in *instr, f *frame, t *thread) (*instr, *frame) {
	callee, self := in.Load(f, in.A), in.Load(f, in.B)
	if in.Site == nil || in.Site.Callee != callee.Head() {
		in.SeeCallee(callee)
	}
	if self.IsNil() {
		in.Seen[1] |= ir.Absent
	} else {
		in.Seen[1] |= ir.Other
	}
	f.PC, f.Await = in.PC, object.AwaitValue
	switch callee.Kind() {
	case object.KindMethod:
		if m := object.As[object.Method](callee); self.IsNil() && m.Func.Kind() == object.KindFunction {
			callee, self = m.Func, m.Self
		}
	case object.KindType:
		if init := constructor(in, callee); init != nil && self.IsNil() {
			callee, self = init.Value(), object.NewInstance(callee.AsType().InstanceShape()).Value()
			f.Await = object.AwaitInit
		}
	}
	if callee.Kind() != object.KindFunction {
		return callOther(in, f, t, callee, self)
	}

	fn, first := object.As[object.Function](callee), 1
	if self.IsNil() {
		first = 0
	}
	if fn.Code.Arity != first+len(in.List) || in.C != ir.NoOperand {
		return callBinding(in, f, t, fn, self)
	}
	g := t.TryPush(f, fn)
	if g == nil {
		return callBinding(in, f, t, fn, self)
	}
	*g.Register(0) = self // there is always a register
	for i, o := range in.List {
		*g.Register(first + i) = in.Load(f, o)
	}
	for i := len(fn.Code.LocalsPlusNames) - 1; i >= first+len(in.List); i-- {
		*g.Register(i) = value{}
	}
	if f.Await == object.AwaitInit {
		*in.Scratch().In(f) = self
	}
	return Start(t, g)
}

// constructor returns the __init__ with which a class can be instantiated in place, or nil.
func constructor(in *instr, class value) *object.Function {
	c := in.Site.Constructor
	if c == nil || c.Class.Value() != class || !c.Holds() {
		c = ir.ConstructorOf(class.AsType())
		in.Site.Constructor = c
	}
	return c.Init
}

func arguments(in *instr, f *frame, t *thread, first int) (args []value, mark int) {
	args, mark = t.Reserve(first + len(in.List))
	for i, o := range in.List {
		args[first+i] = in.Load(f, o)
	}
	return args, mark
}

func callBinding(in *instr, f *frame, t *thread, fn *object.Function, self value) (*instr, *frame) {
	args, mark := arguments(in, f, t, 0)
	if f.Await == object.AwaitInit {
		*in.Scratch().In(f) = self
	}
	g, err := t.PushCall(fn, self, args, in.Keywords())
	if t.Unpin(mark); err != nil {
		return Throw(t, err)
	}
	return Start(t, g)
}

func callOther(in *instr, f *frame, t *thread, callee, self value) (*instr, *frame) {
	args, mark := arguments(in, f, t, 1)
	args[0] = self
	for i, arg := range args[1:] {
		in.Site.Arguments[min(i, 1)] |= ir.KindOf(arg)
	}
	v, err := ops.CallInGo(t, callee, args, in.Keywords())
	if t.Unpin(mark); err != nil {
		return Throw(t, err)
	}
	*in.Dst.In(f) = v
	return in.Next(), f
}

func callSpread(in *instr, f *frame, t *thread) (*instr, *frame) {
	callee, self := in.Load(f, in.A), object.Nil
	target := callee
	if callee.Kind() == object.KindMethod {
		target, self = object.As[object.Method](callee).Func, object.As[object.Method](callee).Self
	}
	if target.Kind() != object.KindFunction {
		return evaluate(in, f, t)
	}
	f.PC = in.PC
	args, kw, err := ops.SpreadArguments(t, callee, in.Load(f, in.B), in.Load(f, in.C))
	if err != nil {
		return Throw(t, err)
	}
	return enter(t, f, object.AwaitValue, target.Function(), self, args, kw)
}

// enter calls a Python function from f, which is to treat the result as await says.
func enter(t *thread, f *frame, await object.Await, fn *object.Function, self value, args []value, kw *object.Tuple) (*instr, *frame) {
	f.Await = await
	g, err := t.PushCall(fn, self, args, kw)
	if err != nil {
		return Throw(t, err)
	}
	return Start(t, g)
}

func returnValue(in *instr, f *frame, t *thread) (*instr, *frame) {
	v, caller := in.Load(f, in.A), f.Back
	if f.Flags == 0 && caller.Resume == 0 && caller.Await == object.AwaitValue {
		if site := Current(caller); site.Op == ir.Call {
			t.SetTop(caller)
			*site.Dst.In(caller) = v
			return site.Next(), caller
		}
	}
	f.PC = in.PC
	return Return(t, f, v)
}

// Return ends the innermost frame with a result.
func Return(t *thread, f *frame, v value) (*instr, *frame) {
	flags := f.Flags
	t.Pop(f)
	if flags&(object.InGenerator|object.ReturnsToGo) == object.InGenerator {
		t.Returned, v = v, object.Nil
	}
	return deliver(t, flags, v)
}

// deliver passes a result from a frame that had the given flags to whatever ran it.
func deliver(t *thread, flags object.FrameFlags, v value) (*instr, *frame) {
	if flags&object.ReturnsToGo != 0 {
		t.Transfer = v
		return nil, nil
	}
	return Receive(t, v)
}

// Receive gives the innermost frame the result that it is waiting for.
func Receive(t *thread, v value) (*instr, *frame) {
	f := t.Top()
	if f.Resume != 0 {
		t.Transfer = v
		return tiers(t).Resumer(), f
	}
	in := Current(f)
	var err error
	switch f.Await {
	case object.AwaitInit:
		v, err = *in.Scratch().In(f), ops.CheckInit(v)
	case object.AwaitOperator:
		v, err = in.AfterMethod(t, v, in.Load(f, in.A), in.Load(f, in.B))
	case object.AwaitPoll:
		if err = t.Poll(); err == nil {
			return in, f
		}
	}
	if err != nil {
		return Throw(t, err)
	}
	return complete(in, f, t, v), f
}

func returnGenerator(in *instr, f *frame, t *thread) (*instr, *frame) {
	f.PC = in.PC
	if f.Flags&object.InGenerator != 0 {
		return Throw(t, object.SystemError.Exception("bad bytecode: a generator starts twice"))
	}
	g := object.NewGenerator(f.Func, f.Code, &in.Site.Entry)
	copy(g.Frame.Variables(), f.Variables())
	g.Frame.Extra.Locals = f.Locals()
	if t.Async.OriginDepth > 0 {
		generators.RecordOrigin(t, g)
	}
	if ir.Of(f.Code).Mortal {
		t.Engine.Mortal(t, g.Value())
	}
	return Return(t, f, g.Value())
}

func yield(in *instr, f *frame, t *thread) (*instr, *frame) {
	f.PC = in.PC
	if f.Flags&object.InGenerator == 0 {
		return Throw(t, object.SystemError.Exception("bad bytecode: a generator yields before it starts"))
	}
	flags, v := f.Flags, in.Load(f, in.A)
	t.Suspend(f, &in.Site.Entry, int(in.Arg))
	return deliver(t, flags, v)
}

// Yielded passes on what native code has yielded from the innermost frame.
func Yielded(t *thread, f *frame, v value) (*instr, *frame) {
	flags := f.Flags
	t.Suspend(f, f.Extra.Generator.At, 0)
	return deliver(t, flags, v)
}

// resume runs a generator that can take the value sent.
func resume(in *instr, f *frame, t *thread, g *object.Generator, sent value) (*instr, *frame) {
	f.PC, f.Await = in.PC, object.AwaitValue
	own, err := t.Link(g)
	if err != nil {
		return Throw(t, err)
	}
	return Continue(t, own, sent)
}

func send(in *instr, f *frame, t *thread) (*instr, *frame) {
	receiver, sent := in.Load(f, in.A), in.Load(f, in.B)
	in.SeeShape(receiver)
	if g := receiver.Generator(); g != nil && g.Class() != object.AsyncGeneratorType {
		if g.State == object.Suspended || g.State == object.Created && sent.IsNone() {
			return resume(in, f, t, g, sent)
		}
	}
	return evaluate(in, f, t)
}

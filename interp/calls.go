package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/internal/types/classes"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/internal/types/generators"
	"github.com/krait/krait/ir"
)

func watchCall(in *instr, f *frame, t *thread) (*instr, *frame) {
	callee := in.Load(f, in.A)
	if in.Site == nil || in.Site.Callee != callee.Head() {
		in.SeeCallee(callee)
	}
	if in.Load(f, in.B).IsNil() {
		in.Seen[1] |= ir.Absent
	} else {
		in.Seen[1] |= ir.Other
	}
	if callee.Kind() != object.KindFunction {
		for i, o := range in.List {
			in.Site.Arguments[min(i, 2)] |= ir.KindOf(in.Load(f, o))
		}
	}
	if callee.Kind() == object.KindBuiltin && len(in.List) > 0 && goesByShape(object.As[object.Builtin](callee)) {
		ruleFor(in, t, in.Load(f, in.List[0]))
	}
	return call(in, f, t)
}

// goesByShape reports whether native code can answer a built-in from its first argument's shape.
func goesByShape(f *object.Builtin) bool {
	switch f.Spec.Name {
	case "isinstance", "hasattr", "getattr", "abs":
		return f.Home() == "builtins"
	}
	return false
}

// The steps on the way of a call make only tail calls, so that Go keeps their values in registers.
func call(in *instr, f *frame, t *thread) (*instr, *frame) {
	callee, self := in.Load(f, in.A), in.Load(f, in.B)
	f.PC, f.Await = in.PC, object.AwaitValue
	switch callee.Kind() {
	case object.KindFunction:
		return callFunction(in, f, t, object.As[object.Function](callee), self)
	case object.KindBuiltin:
		if builtin := object.As[object.Builtin](callee); self.IsNil() {
			return callSpec(in, f, t, builtin.Spec, builtin.Self)
		}
	case object.KindMethodDescriptor:
		if spec := object.As[object.MethodDescriptor](callee).Spec; !self.IsNil() && self.Type() == spec.Owner {
			return callSpec(in, f, t, spec, self)
		}
	case object.KindMethod:
		if m := object.As[object.Method](callee); self.IsNil() && m.Func.Kind() == object.KindFunction {
			return callFunction(in, f, t, object.As[object.Function](m.Func), m.Self)
		}
	case object.KindInstance:
		if self.IsNil() {
			return callInstance(in, f, t, callee)
		}
	case object.KindType:
		if self.IsNil() && callee.AsType().Is(object.HeapType) {
			return callClass(in, f, t, callee.AsType())
		}
	}
	return callOther(in, f, t)
}

func callFunction(in *instr, f *frame, t *thread, fn *object.Function, self value) (*instr, *frame) {
	code, given := fn.Code, len(in.List)
	if !self.IsNil() {
		given++
	}
	g := t.Room(f, fn)
	if g == nil || in.C != ir.NoOperand || code.Arity != given && uint(code.Arity-given) > uint(fn.Defaults.Len()) {
		return callBinding(in, f, t, fn, self)
	}
	g.Start(f, fn)
	t.SetTop(g)
	*g.Register(0) = self // there is always a register
	r := given - len(in.List)
	for _, o := range in.List {
		*g.Register(r) = in.Load(f, o)
		r++
	}
	for ; r < code.Arity; r++ {
		*g.Register(r) = fn.Defaults.Items()[fn.Defaults.Len()-(code.Arity-r)]
	}
	for ; r < len(code.LocalsPlusNames); r++ {
		*g.Register(r) = value{}
	}
	if f.Await == object.AwaitInit {
		*in.Scratch().In(f) = self
	}
	if code.Start.Heat >= -1 || code.Steps == nil || t.Interrupt.Load() != 0 {
		return Start(t, g)
	}
	code.Start.Heat++
	return ir.At(code, 0), g
}

func callInstance(in *instr, f *frame, t *thread, callee value) (*instr, *frame) {
	if method := t.Lookup(callee.Type(), ir.NameCall); !method.IsNil() && method.Kind() == object.KindFunction {
		return callFunction(in, f, t, method.Function(), callee)
	}
	return callOther(in, f, t)
}

// callClass instantiates a plain class in place.
func callClass(in *instr, f *frame, t *thread, class *object.Type) (*instr, *frame) {
	c := in.EnsureSite().Constructor
	if c == nil || c.Class != class || !c.Holds() {
		c = ir.ConstructorOf(class)
		in.Site.Constructor = c
	}
	if c.New != nil {
		f.Await = object.AwaitNew
		return callFunction(in, f, t, c.New, class.Value())
	}
	if c.Init == nil {
		return callOther(in, f, t)
	}
	f.Await = object.AwaitInit
	return callFunction(in, f, t, c.Init, object.NewInstance(class.InstanceShape()).Value())
}

func callBinding(in *instr, f *frame, t *thread, fn *object.Function, self value) (*instr, *frame) {
	args, mark := t.Reserve(len(in.List))
	for i, o := range in.List {
		args[i] = in.Load(f, o)
	}
	if f.Await == object.AwaitInit {
		*in.Scratch().In(f) = self
	}
	g, err := t.PushCall(fn, self, args, in.Keywords())
	if t.Unpin(mark); err != nil {
		return Throw(t, err)
	}
	return Start(t, g)
}

func callSpec(in *instr, f *frame, t *thread, spec *object.Spec, self value) (*instr, *frame) {
	args, mark := t.Reserve(len(in.List))
	for i, o := range in.List {
		args[i] = in.Load(f, o)
	}
	v, err := spec.Call(t, self, args, in.Keywords())
	if t.Unpin(mark); err != nil {
		return Throw(t, err)
	}
	*in.Dst.In(f) = v
	return in.Next(), f
}

func callOther(in *instr, f *frame, t *thread) (*instr, *frame) {
	args, mark := t.Reserve(1 + len(in.List))
	args[0] = in.Load(f, in.B)
	for i, o := range in.List {
		args[1+i] = in.Load(f, o)
	}
	v, err := ops.CallInGo(t, in.Load(f, in.A), args, in.Keywords())
	if t.Unpin(mark); err != nil {
		return Throw(t, err)
	}
	*in.Dst.In(f) = v
	return in.Next(), f
}

// callSpecial calls the special method that stands for an instruction.
func callSpecial(in *instr, f *frame, t *thread, method *object.Function, self value) (*instr, *frame) {
	args := [...]value{in.Load(f, in.B), in.Load(f, in.C)}
	switch in.Op {
	case ir.Unary:
		return enter(t, f, object.AwaitValue, method, self, nil, nil)
	case ir.SetItem:
		return enter(t, f, object.AwaitValue, method, self, args[:], nil)
	}
	return enter(t, f, object.AwaitOperator, method, self, args[:1], nil)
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
	if f.Flags == 0 && caller.Resume == 0 {
		site := Current(caller)
		switch {
		case caller.Await == object.AwaitInit && v.IsNone():
			v = *site.Scratch().In(caller)
		case site.Op == ir.Call && caller.Await == object.AwaitValue || site.Op == ir.LoadAttr:
		case site.Op != ir.Binary || v.IsNotImplemented():
			t.SetTop(caller)
			return Receive(t, v)
		}
		t.SetTop(caller)
		*site.Dst.In(caller) = v
		return site.Next(), caller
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
	case object.AwaitNew:
		args, mark := t.Reserve(len(in.List))
		for i, o := range in.List {
			args[i] = in.Load(f, o)
		}
		v, err = classes.AfterNew(t, in.Load(f, in.A).AsType(), v, args, in.Keywords())
		t.Unpin(mark)
	case object.AwaitOperator:
		v, err = in.AfterMethod(t, v, in.Load(f, in.A), in.Load(f, in.B))
	case object.AwaitYield:
		v, err = ops.Yielded(t, v)
	case object.AwaitEnumerated:
		if !v.IsNil() {
			v = containers.Enumerated(object.As[object.Enumerate](in.Load(f, in.A)), v)
		}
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
	var call *instr
	if caller := f.Back; f.Flags&object.ReturnsToGo == 0 && caller.Resume == 0 {
		call = Current(caller)
	}
	if ir.Of(f.Code).MortalFrom(call) {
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
	if g := f.Extra.Generator; flags&object.ReturnsToGo != 0 && (g.Sink != nil || !g.Skip.IsNil()) {
		if in.Seen[1] |= ir.KindOf(g.Skip); g.Absorb(v) {
			*in.Dst.In(f) = object.None
			return in.Next(), f
		}
	}
	t.Suspend(f, &in.Site.Entry, int(in.Arg))
	if consumer := t.Top(); flags&object.ReturnsToGo == 0 && consumer.Resume == 0 && consumer.Await == object.AwaitValue {
		site := Current(consumer)
		*site.Dst.In(consumer) = v
		return site.Next(), consumer
	}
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
	if in.Watched {
		in.SeeShape(receiver)
	}
	if g := receiver.Generator(); g != nil && g.Class() != object.AsyncGeneratorType {
		if g.State == object.Suspended || g.State == object.Created && sent.IsNone() {
			return resume(in, f, t, g, sent)
		}
	}
	return evaluate(in, f, t)
}

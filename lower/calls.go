package lower

import (
	"slices"
	"strconv"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/internal/types/classes"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// The limits of inlining, in instructions that have run.
const (
	maxInlineSize     = 60
	maxLoopInlineSize = 25 // for a callee with a loop, which has little to gain
	maxInlinedTotal   = 400
	maxInlineDepth    = 6
)

func (b *builder) lowerCall() {
	in := b.in
	if b.guardsFail() {
		b.callAnything()
		return
	}
	callee, self, args := b.get(in.A), b.get(in.B), b.getAll(in.List)
	// Where a method has been loaded in more than one way, the profile tells if there is a self.
	if b.trustsProfile() && self.obj == nil && !self.p.IsConst() && b.knownShape(self) == nil {
		switch in.Seen[1] {
		case ir.Absent:
			self = b.expectTag(self, nil)
		case ir.Other:
			b.guard(b.hasTag(self, nil).not())
		default:
			b.callAnything()
			return
		}
	} else if self.obj == nil && !self.p.IsConst() && b.knownShape(self) == nil {
		b.callAnything()
		return
	}
	if !self.isNil() {
		args = slices.Insert(args, 0, self)
	}
	if choices := constantChoices(callee); choices != nil {
		b.branching += len(choices) - 1
		defer func() { b.branching -= len(choices) - 1 }()
		for _, choice := range choices[1:] {
			b.when(b.hasTag(callee, choice), func() { b.callValue(b.withTag(callee, choice), args) })
		}
		callee = b.withTag(callee, choices[0])
	}
	b.callValue(callee, args)
}

const maxChoices = 4

// constantChoices returns the few objects among which a callee chooses, as a method of an object of
// one of several classes does.
func constantChoices(v val) (choices []*object.Header) {
	if v.p == nil || v.p.Op != ssa.Phi || len(v.p.Args) != len(v.p.Block.Preds) || len(v.p.Args) < 2 {
		return nil
	}
	for _, arg := range v.p.Args {
		choice := (*object.Header)(arg.Pointer)
		if !arg.IsConst() || choice == nil || choice.Value().Kind() != object.KindFunction {
			return nil
		}
		if !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	if len(choices) > maxChoices {
		return nil
	}
	return choices
}

func (b *builder) callValue(callee val, args []val) {
	in := b.in
	if b.dead() {
		return
	}
	if callee.obj != nil && callee.obj.layout == methodLayout {
		b.callValue(b.load(callee, methodFunc), slices.Insert(slices.Clone(args), 0, b.load(callee, methodSelf)))
		return
	}
	if callee.obj != nil && callee.obj.layout == builtinLayout && b.load(callee, builtinSpec).p.IsConst() {
		b.callBound((*object.Spec)(b.load(callee, builtinSpec).p.Pointer), b.load(callee, builtinSelf), args)
		return
	}
	if sample := b.virtualFunction(callee); sample != nil && b.callFunction(callee, sample, args, in.Keywords(), object.AwaitValue) {
		return
	}
	if known, ok := callee.value(); ok {
		b.callConstant(known, args)
		return
	}
	if !b.trustsProfile() || in.Site == nil || callee.obj != nil {
		b.callAnything()
		return
	}
	switch sample := in.Site.Callee.Value(); {
	case !in.Varied && in.Failures == 0 && isBoundToInstance(sample):
		method, like := b.expectShape(callee, sample.Shape()), object.As[object.Builtin](sample)
		b.guardFor(CalleeChanged, test{ssa.Eq, b.load(method, builtinSpec).p, pointer(b, like.Spec)})
		b.callBound(like.Spec, b.expectShape(b.load(method, builtinSelf), like.Self.Shape()), args)
	case in.Varied || in.Site.Closures && sample.Kind() == object.KindBuiltin:
		if in.Seen[0]&ir.Function != 0 && in.Keywords() == nil && len(args) <= maxNativeArguments {
			b.when(b.hasShape(callee, object.FunctionType.InstanceShape()), func() { b.callUnknownFunction(callee, args) })
		}
		b.callAnything()
	case sample.Kind() == object.KindInstance:
		b.callInstance(callee, sample.Shape(), args)
	case sample.Kind() == object.KindMethod:
		method, fn := b.expectShape(callee, sample.Shape()), object.As[object.Method](sample).Func
		b.guardFor(CalleeChanged, b.hasTag(b.load(method, methodFunc), fn.Head()))
		if fn.Kind() != object.KindFunction {
			b.callAnything()
		} else if !b.dead() {
			b.callConstant(fn, slices.Insert(slices.Clone(args), 0, b.load(method, methodSelf)))
		}
	// A closure that has been the only one so far seldom stays so.
	case sample.Kind() == object.KindFunction && (in.Site.Closures || sample.Function().Closure != nil && sample.Function().Code.Arity == len(args)):
		if !b.callFunction(b.expectShape(callee, sample.Shape()), sample.Function(), args, in.Keywords(), object.AwaitValue) {
			b.callAnything()
		}
	case sample.OnHeap():
		b.guardFor(CalleeChanged, b.hasTag(callee, sample.Head()))
		if b.withTag(callee, sample.Head()); !b.dead() {
			b.callConstant(sample, args)
		}
	default:
		b.callAnything()
	}
}

func isBoundToInstance(callee object.Value) bool {
	if callee.Type() != object.BuiltinType {
		return false
	}
	f := object.As[object.Builtin](callee)
	return f.Spec.Owner != nil && !f.Self.IsNil() && f.Self.Kind() != object.KindType && f.Self.HasType(f.Spec.Owner)
}

// callBound calls a built-in method that has been bound, as in "add = items.append".
func (b *builder) callBound(spec *object.Spec, self val, args []val) {
	if !b.dead() {
		b.callConstant(object.NewMethodDescriptor(object.MethodDescriptorType, spec).Value(), slices.Insert(slices.Clone(args), 0, self))
	}
}

func (b *builder) callInstance(callee val, shape *object.Shape, args []val) {
	if r := object.SpecialRule(shape, ir.NameCall); r.Kind == object.Bound {
		b.assume(&r.Assumption)
		b.when(b.hasShape(callee, shape), func() {
			args := slices.Insert(slices.Clone(args), 0, b.withShape(callee, shape))
			if !b.callFunction(b.constant(r.Value), r.Value.Function(), args, b.in.Keywords(), object.AwaitValue) {
				b.callAnything()
			}
		})
	}
	b.callAnything()
}

func (b *builder) callUnknownFunction(fn val, args []val) {
	code := b.load(fn, functionCode).p
	b.when(test{ssa.Eq, b.loadRaw(ssa.I64, code, codeArity), b.word(int64(len(args)))}, func() {
		b.give(b.callNative(fn.p, code, b.boxAll(args...), object.AwaitValue))
	})
	b.callAnything()
}

func (b *builder) callConstant(callee object.Value, args []val) {
	kw := b.in.Keywords()
	switch callee.Kind() {
	case object.KindFunction:
		if b.callFunction(b.constant(callee), callee.Function(), args, kw, object.AwaitValue) {
			return
		}
	case object.KindInstance:
		b.callInstance(b.constant(callee), callee.Shape(), args)
	case object.KindType:
		if b.callDirect(callee.AsType().Direct, args) || b.callIntrinsic(callee, args) || b.construct(callee.AsType(), args) {
			return
		}
	case object.KindBuiltin:
		if callee == ir.Same.Value() && len(args) == 1 {
			b.give(args[0])
		} else if callee == b.t.Lookup(object.ObjectType, nameNew) && len(args) == 1 && kw == nil {
			b.newObject(args[0])
		} else if f := object.As[object.Builtin](callee); isBoundToInstance(callee) && f.Self.Shape().Fixed() {
			b.callBound(f.Spec, b.constant(f.Self), args)
		} else if !b.callIntrinsic(callee, args) {
			b.callSpec(f.Spec, b.constant(f.Self), args)
		}
		return
	case object.KindMethodDescriptor:
		spec := object.As[object.MethodDescriptor](callee).Spec
		if len(args) > kw.Len() && b.knownShape(args[0]) != nil && b.knownShape(args[0]).Type.IsSubtype(spec.Owner) {
			if !b.callIntrinsic(callee, args) {
				b.callSpec(spec, args[0], args[1:])
			}
			return
		}
	}
	b.callAnything()
}

func (b *builder) construct(class *object.Type, args []val) bool {
	if !class.Is(object.HeapType) {
		b.callSpec(&object.Spec{Call: object.TypeType.Call}, b.constant(class.Value()), args)
		return true
	}
	c := ir.ConstructorOf(class)
	if c.New != nil && len(args) == len(b.in.List) {
		b.assume(&c.Assumption)
		return b.callFunction(b.constant(c.New.Value()), c.New, slices.Insert(slices.Clone(args), 0, b.constant(class.Value())), b.in.Keywords(), object.AwaitNew)
	}
	if c.Init == nil || b.bind(b.constant(c.Init.Value()), c.Init, append(args[:len(args):len(args)], val{}), b.in.Keywords(), true) == nil {
		return false
	}
	b.assume(&c.Assumption)
	instance := b.newInstance(class.InstanceShape())
	return b.callFunction(b.constant(c.Init.Value()), c.Init, slices.Insert(slices.Clone(args), 0, instance), b.in.Keywords(), object.AwaitInit)
}

var nameNew = object.Name("__new__")

// newObject ends a call of object.__new__.
func (b *builder) newObject(class val) {
	known, ok := class.value()
	if shape := b.knownShape(class); !ok && shape != nil && shape.Kind == object.KindType && shape.Owner != nil {
		known, ok = shape.Owner.Value(), true
	}
	if ok && known.Kind() == object.KindType && classes.IsPlainlyMade(known.AsType()) {
		b.assume(known.AsType().Stable())
		b.give(b.newInstance(known.AsType().InstanceShape()))
	}
	b.general()
}

// bind matches arguments to the parameters of fn, a function like sample. It returns nil if that
// must wait until the call. A trial emits nothing.
func (b *builder) bind(fn val, sample *object.Function, args []val, kw *object.Tuple, trial bool) []val {
	code := sample.Code
	named, given := code.ArgCount+code.KwOnlyArgCount, len(args)-kw.Len()
	starred := code.Flags&bytecode.VarArgs != 0
	if given > code.ArgCount && !starred || max(named, given) >= maxVirtualFields {
		return nil
	}
	params, bound := make([]val, named, named+1), make([]bool, named)
	for i := range min(given, code.ArgCount) {
		params[i], bound[i] = args[i], true
	}
	var extraNames []object.Value
	var extra []val
	for k, name := range kw.Items() {
		i := slices.Index(code.LocalsPlusNames[:named], name.Str().String())
		if i < code.PosOnlyArgCount && code.Flags&bytecode.VarKeywords != 0 && name.Exact() == object.KindStr {
			extraNames, extra = append(extraNames, name), append(extra, args[given+k])
			continue
		}
		if i < code.PosOnlyArgCount || bound[i] || name.Exact() != object.KindStr {
			return nil
		}
		params[i], bound[i] = args[given+k], true
	}
	var needs []*object.Assumption
	defaults := sample.Defaults.Items()
	for i := range params {
		switch at := len(defaults) - (code.ArgCount - i); {
		case bound[i]:
		case fn.tag() == nil || !code.Unswapped.Holds() || at < 0:
			return nil
		case i < code.ArgCount:
			params[i] = b.constant(defaults[at])
		case sample.KwDefaults == nil:
			return nil
		default:
			binding := sample.KwDefaults.Binding(code.LocalStrs(b.t)[i])
			if binding.Mutable || binding.Slot.IsNil() {
				return nil
			}
			params[i], needs = b.constant(*binding.Slot), append(needs, binding.Constant())
		}
	}
	if trial {
		return params
	}
	for _, a := range needs {
		b.assume(a)
	}
	if starred {
		params = append(params, b.newTuple(args[min(given, code.ArgCount):given]...))
	}
	if code.Flags&bytecode.VarKeywords != 0 {
		params = append(params, b.newKeywords(object.NewTuple(extraNames...), extra))
	}
	return params
}

// callFunction ends the instruction with a call of fn, a function like sample, if it can bind the
// arguments. For AwaitInit, the first of them is the new instance.
func (b *builder) callFunction(fn val, sample *object.Function, args []val, kw *object.Tuple, await object.Await) bool {
	if b.dead() {
		return true
	}
	params, code := b.bind(fn, sample, args, kw, false), sample.Code
	if params == nil {
		return false
	}
	if fn.tag() != nil && code.Unswapped.Holds() {
		b.assume(&code.Unswapped)
	} else {
		b.guardFor(CalleeChanged, test{ssa.Eq, b.load(fn, functionCode).p, pointer(b, code)})
	}
	inline := b.inlinable(code)
	var boxed []*ssa.Value
	if !inline {
		boxed, fn = b.boxAll(params...), b.real(fn)
	}
	if await == object.AwaitInit {
		b.set(b.in.Scratch(), args[0]) // after the guards: it may be one of the operands
	}
	if inline {
		b.inline(fn, ir.Of(code), params, await)
	} else {
		b.receive(b.callNative(fn.p, pointer(b, code), boxed, await), await)
	}
	return true
}

func (b *builder) inlinable(code *object.Code) bool {
	p, ok := code.Program.(*ir.Program)
	if !ok || !p.Watched || b.Caution == Timid || b.act.depth >= maxInlineDepth || code.Globals == nil || code.Flags&bytecode.Optimized == 0 {
		return false
	}
	if code.Flags&bytecode.Suspendable != 0 {
		return startsPlainly(p, b.in) && p.Registers < maxInlineSize
	}
	size, calls, limit := 0, 0, maxInlineSize
	if len(p.Instrs) > 4*maxInlineSize {
		return false
	}
	for i := range p.Instrs {
		switch in := &p.Instrs[i]; {
		case in.Runs == ir.Unrun && b.Caution == Bold:
			continue
		case in.Op == ir.Call && in.Seen[0]&(ir.Function|ir.Method) != 0:
			calls++
		case in.Op == ir.Loop && code.Fusion == 0: // a twin's call would allocate its function, closure and iterator
			limit = maxLoopInlineSize
		case in.Op == ir.Raise || in.Op == ir.PushHandled && in.Runs != ir.Unrun:
			limit = 0 // each exception would have to rebuild the frame
		case in.Op.Has(ir.OwnFrame) && (in.Failures > 0 || !inlinesAway[in.Op]):
			return false
		}
		size++
	}
	// Each arm of a polymorphic site gets a share of the room, and none for calls of its own.
	if b.branching > 0 && calls > 0 && (b.branching > 1 || b.act.depth > 1) {
		return false
	}
	limit /= 1 + b.branching/2
	recursions := 0
	for act := b.act; act != nil; act = act.caller {
		if act.program == p {
			recursions++
		}
	}
	return size <= limit && b.inlined+size <= maxInlinedTotal && (recursions == 0 || recursions == 1 && size <= maxLoopInlineSize/2)
}

// inlinesAway marks the ops that look at their own frame in the interpreter, but not once lowered.
var inlinesAway = [ir.NumOps]bool{ir.TryItem: true, ir.LoadGlobal: true, ir.StoreGlobal: true, ir.LoadClosure: true, ir.MakeFunction: true}

func (b *builder) inline(fn val, p *ir.Program, params []val, await object.Await) {
	if b.dead() {
		return
	}
	caller, site := b.act, b.in
	act := newActivation(p, &p.Instrs[0])
	b.regs = append(b.regs, fn)
	act.base, act.depth = len(b.regs), caller.depth+1
	act.key = caller.key + strconv.Itoa(int(site.PC)) + p.Code.QualName + strconv.Itoa(p.Code.FirstLine) + "/"
	act.caller, act.site, act.callerLive, act.await = caller, site, b.liveDuring(await), await
	b.InlineDepth = max(b.InlineDepth, act.depth)
	for r := range caller.program.Registers - caller.program.Variables {
		if r += caller.program.Variables; !act.callerLive.Has(r) {
			b.regs[caller.base+r] = b.constant(object.Nil)
		}
	}
	b.regs = append(b.regs, make([]val, p.Registers)...)
	for r := range p.Variables {
		if b.regs[act.base+r] = b.constant(object.Nil); r < len(params) {
			b.regs[act.base+r] = params[r]
		}
	}
	b.act = act
	b.goTo(&p.Instrs[0])
	steps := b.steps
	b.walk(0, int32(len(p.Instrs)-1), nil)
	b.inlined += min(b.steps-steps, len(p.Instrs))

	b.act, b.in = caller, site
	for _, returned := range act.returns {
		b.path, b.exit = returned.path, nil
		b.regs = b.regs[:act.base-1]
		b.receive(returned.v, await)
	}
	b.end()
}

var (
	checkInitHelper = ssa.NewHelper(func(_ *object.Thread, result object.Value) (object.Value, error) {
		return result, ops.CheckInit(result)
	})
	afterMethodHelper = ssa.NewHelper(func(t *object.Thread, in *ir.Instr, result, a, b object.Value) (object.Value, error) {
		return in.AfterMethod(t, result, a, b)
	})
)

// receive ends the instruction with what a Python function returned. The call cannot be run again,
// so nothing here may guard.
func (b *builder) receive(v val, await object.Await) {
	switch in := b.in; {
	case b.dead():
	case await == object.AwaitInit:
		b.rarely(b.hasTag(v, noneTag).not(), func() { b.give(b.callGo(checkInitHelper, b.boxUnguarded(v)...)) })
		b.give(b.get(in.Scratch()))
	case await == object.AwaitNew:
		b.afterNew(v)
	case await == object.AwaitOperator:
		usual := b.hasTag(v, object.NotImplemented.Head()).not()
		if in.Op.Has(ir.Tests) {
			usual = b.hasTag(v, boolTag)
		}
		b.rarely(usual.not(), func() {
			b.complete(b.callGo(afterMethodHelper, append(words(pointer(b, in)), b.boxUnguarded(v, b.get(in.A), b.get(in.B))...)...))
		})
		b.complete(b.resolve(v))
	default:
		b.give(v)
	}
}

var afterNewHelper = ssa.NewHelper(func(t *object.Thread, class *object.Type, v object.Value, kw *object.Tuple, args []object.Value) (object.Value, error) {
	return classes.AfterNew(t, class, v, args, kw)
})

// afterNew ends a call of a class whose __new__ has returned v. That may have changed the class,
// but then this code has been invalidated.
func (b *builder) afterNew(v val) {
	class := b.get(b.in.A)
	b.unguarded = true
	defer func() { b.unguarded = false }()
	if known, ok := class.value(); ok && classes.NeedsOnlyNew(known.AsType()) {
		shape := known.AsType().InstanceShape()
		b.when(b.hasShape(v, shape), func() { b.give(b.withShape(v, shape)) })
	}
	operands := slices.Concat(words(class.p), b.boxAll(v), words(pointer(b, b.in.Keywords())))
	b.give(b.callGo(afterNewHelper, append(operands, b.inMemory(b.getAll(b.in.List))...)...))
}

// boxUnguarded is boxAll for where no exit is possible. A NaN then goes without an identity.
func (b *builder) boxUnguarded(vals ...val) []*ssa.Value {
	b.unguarded = true
	defer func() { b.unguarded = false }()
	return b.boxAll(vals...)
}

var callSpecHelpers = [...]*ssa.Helper{
	ssa.NewHelper(func(t *object.Thread, spec *object.Spec, self object.Value) (object.Value, error) {
		return spec.Call(t, self, nil, nil)
	}),
	ssa.NewHelper(func(t *object.Thread, spec *object.Spec, self, a object.Value) (object.Value, error) {
		args, mark := t.Reserve(1)
		args[0] = a
		v, err := spec.Call(t, self, args, nil)
		t.Unpin(mark)
		return v, err
	}),
	ssa.NewHelper(func(t *object.Thread, spec *object.Spec, self, a, b object.Value) (object.Value, error) {
		args, mark := t.Reserve(2)
		args[0], args[1] = a, b
		v, err := spec.Call(t, self, args, nil)
		t.Unpin(mark)
		return v, err
	}),
}

var callSpecHelper = ssa.NewHelper(func(t *object.Thread, spec *object.Spec, self object.Value, kw *object.Tuple, args []object.Value) (object.Value, error) {
	mark := t.Pin(args...)
	v, err := spec.Call(t, self, args, kw)
	t.Unpin(mark)
	return v, err
})

// callSpec ends the instruction with a call of a built-in.
func (b *builder) callSpec(spec *object.Spec, self val, args []val) {
	all := args
	if spec.Owner != nil {
		all = slices.Insert(slices.Clone(args), 0, self)
	}
	if b.callDirect(spec.Direct, all) {
		return
	}
	operands := append(words(pointer(b, spec)), b.boxAll(self)...)
	if kw := b.in.Keywords(); kw != nil || len(args) >= len(callSpecHelpers) {
		b.give(b.callGo(callSpecHelper, slices.Concat(operands, words(pointer(b, kw)), b.inMemory(args))...))
	} else {
		b.give(b.callGo(callSpecHelpers[len(args)], append(operands, b.boxAll(args...)...)...))
	}
}

// Pushed is the first word of what callOrPush returns when it has left a frame in t.Pushed.
var Pushed = new(object.Header)

var callOrPushHelper = ssa.NewHelper(callOrPush)

// callOrPush calls anything but a Python function. For that it only makes the frame, and returns
// the address to run it at, so that Go's stack does not grow with Python's. args[0] may be Nil.
func callOrPush(t *object.Thread, callee object.Value, kw *object.Tuple, inlined int32, args []object.Value) (object.Value, error) {
	fn, self := callee, args[0]
	if callee.Kind() == object.KindMethod && self.IsNil() {
		fn, self = object.As[object.Method](callee).Func, object.As[object.Method](callee).Self
	}
	if fn.Kind() != object.KindFunction {
		mark := t.Pin(args...)
		v, err := ops.CallInGo(t, callee, args, kw)
		t.Unpin(mark)
		return v, err
	}
	f, err := t.PushCall(fn.Function(), self, args[1:], kw)
	if err != nil {
		return object.Nil, err
	}
	if f.Back.Resume != 0 {
		f.Depth += inlined
	}
	t.SetTop(f.Back)
	t.Pushed = f
	return object.FromWords(Pushed, uint64(f.Code.Start.Address)), nil
}

// callAnything ends a Call with no guess at the callee.
func (b *builder) callAnything() {
	in := b.in
	if b.dead() {
		return
	}
	callee := b.boxAll(b.get(in.A))
	args := b.inMemory(append([]val{b.get(in.B)}, b.getAll(in.List)...))
	v := b.callGo(callOrPushHelper, slices.Concat(callee, words(pointer(b, in.Keywords()), b.word(int64(b.act.depth))), args)...)
	b.when(test{ssa.Ne, v.p, pointer(b, Pushed)}, func() { b.give(v) })
	if !b.dead() {
		b.give(b.transfer(b.loadRaw(ssa.Pointer, b.Func.Context, threadPushed), v.n, b.null(), b.word(0), object.AwaitValue))
	}
}

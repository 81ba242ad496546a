package lower

import (
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// The offsets in the engine's own structures.
const (
	frameBack     = unsafe.Offsetof(object.Frame{}.Back)
	frameResume   = unsafe.Offsetof(object.Frame{}.Resume)
	frameFunc     = unsafe.Offsetof(object.Frame{}.Func)
	frameTop      = unsafe.Offsetof(object.Frame{}.Top)
	frameExtra    = unsafe.Offsetof(object.Frame{}.Extra)
	framePC       = unsafe.Offsetof(object.Frame{}.PC)
	frameDepth    = unsafe.Offsetof(object.Frame{}.Depth)
	frameCode     = unsafe.Offsetof(object.Frame{}.Code)
	frameFlags    = unsafe.Offsetof(object.Frame{}.Flags) // Await and Capacity fill the word
	frameCapacity = unsafe.Offsetof(object.Frame{}.Capacity)

	extraGenerator    = unsafe.Offsetof(object.FrameExtra{}.Generator)
	generatorFrame    = unsafe.Offsetof(object.Generator{}.Frame)
	generatorAt       = unsafe.Offsetof(object.Generator{}.At)
	generatorState    = unsafe.Offsetof(object.Generator{}.State)
	generatorHandling = unsafe.Offsetof(object.Generator{}.Handling) + 8 // its length

	entryAddress = unsafe.Offsetof(object.EntryPoint{}.Address)
	codeStart    = unsafe.Offsetof(object.Code{}.Start) + entryAddress
	codeArity    = unsafe.Offsetof(object.Code{}.Arity)

	threadLimit       = unsafe.Offsetof(object.Thread{}.Limit)
	threadMaxDepth    = unsafe.Offsetof(object.Thread{}.MaxDepth)
	threadReturned    = unsafe.Offsetof(object.Thread{}.Returned)
	threadOriginDepth = unsafe.Offsetof(object.Thread{}.Async) + unsafe.Offsetof(object.Thread{}.Async.OriginDepth)
	threadPushed      = unsafe.Offsetof(object.Thread{}.Pushed)
)

var pollHelper = ssa.NewHelper(poll)

// poll gives Go's scheduler its turn, in its prologue. A signal handler or another thread could
// change anything, so those are left to the interpreter.
//
//go:noinline
func poll(t *object.Thread) {
	if t.Interrupt.CompareAndSwap(SampleRequest, 0) {
		t.Engine.Runner.(Sampler).Sample(t)
	} else if t.Interrupt.Load() != 0 {
		t.Current()
	}
}

// buildRoot compiles the unit's own activation.
func (b *builder) buildRoot(p *ir.Program) {
	first, resumed := &p.Instrs[0], (*ir.Instr)(nil)
	if b.entry.PC >= 0 {
		if resumed = &p.Instrs[b.entry.PC]; resumed.Op == ir.Loop {
			first = resumed.Target
		} else {
			first = resumed.Next()
		}
	}
	b.act = newActivation(p, first)
	b.root, b.in = b.act, first
	prologue := &block{Block: b.Func.Entry}
	start := b.newBlock(prologue)
	b.nowhere = b.newBlock(prologue)
	b.block, b.regs = b.newBlock(start), make([]val, p.Registers)
	start.Jump(b.block.Block)
	for r := range b.regs {
		if b.regs[r].atHome = resumed != nil || r < p.Code.ParamCount(); !b.regs[r].atHome && r < p.Variables {
			b.regs[r] = b.constant(object.Nil)
		}
	}
	if resumed != nil && resumed.Op != ir.Loop {
		b.set(resumed.Dst, val{p: b.Func.EntryP, n: b.Func.EntryN})
	}
	atStart := b.callState(object.AwaitPoll)

	b.goTo(first)
	b.walk(0, int32(len(p.Instrs)-1), nil)

	b.path = path{block: prologue}
	b.checkRoom(resumed, start)
	if resumed == nil && b.callsNative { // recursion can be endless too
		start.Poll(pollHelper, atStart)
	}
}

// checkRoom fills the entry block, now that the inlining is known. Go has already checked for a
// loop that is entered running.
func (b *builder) checkRoom(resumed *ir.Instr, start *block) {
	f, refuse := b.Func, b.Func.NewColdBlock()
	require := func(cond ssa.Cond, x, y *ssa.Value) {
		next := b.newBlock(b.block)
		b.block.If(cond, x, y, next.Block, refuse)
		b.block = next
	}
	switch {
	case resumed == nil:
		top := b.block.Unary(ssa.PtrToInt, b.stackTop())
		b.storeRaw(ssa.I64, f.Frame, frameTop, top)
		require(ssa.LeU, top, b.loadRaw(ssa.I64, f.Context, threadLimit))
		refuse.Leave(object.LeaveOverflowing, b.null(), b.word(0))
	case resumed.Op != ir.Loop:
		require(ssa.Ge, b.loadRaw(ssa.I32, f.Frame, frameCapacity), f.FrameSize())
		refuse.Leave(object.LeaveToInterpret, f.EntryP, f.EntryN)
	}
	if resumed == nil || resumed.Op != ir.Loop && b.InlineDepth > 0 {
		depth := b.block.Binary(ssa.Add, b.loadRaw(ssa.I32, f.Frame, frameDepth), b.word(int64(b.InlineDepth)))
		require(ssa.Le, depth, b.loadRaw(ssa.I32, f.Context, threadMaxDepth))
	}
	b.block.Jump(start.Block)
}

// stackTop returns where a callee's frame goes.
func (b *builder) stackTop() *ssa.Value {
	if b.entry.PC < 0 {
		return b.block.Binary(ssa.AddPtr, b.Func.Frame, b.block.Binary(ssa.Shl, b.Func.FrameSize(), b.word(4)))
	}
	return b.block.Unary(ssa.IntToPtr, b.loadRaw(ssa.I64, b.Func.Frame, frameTop))
}

// calleeDepth returns the Depth for a frame called from the activation in hand.
func (b *builder) calleeDepth() *ssa.Value {
	return b.block.Binary(ssa.Add, b.loadRaw(ssa.I32, b.Func.Frame, frameDepth), b.word(int64(b.act.depth+1)))
}

// function returns the function of the activation in hand.
func (b *builder) function() val {
	if b.act.caller != nil {
		return b.register(b.act.base - 1)
	}
	return b.heap(b.loadAt(b.Func.Frame, nil, at(frozen, aPointer, frameFunc)).p, object.FunctionType)
}

// maxNativeArguments keeps what a caller writes within the stack's slack.
const maxNativeArguments = object.StackSlack - object.HeaderSlots

// callNative calls a function, given the words of all its parameters. The callee checks for room.
func (b *builder) callNative(fn, code *ssa.Value, params []*ssa.Value, await object.Await) val {
	if b.dead() {
		return b.placeholder(nil)
	}
	frame, depth := b.stackTop(), b.calleeDepth()
	b.storeRaw(ssa.Pointer, frame, frameBack, b.Func.Frame)
	b.storeRaw(ssa.Pointer, frame, frameFunc, fn)
	b.storeRaw(ssa.Pointer, frame, frameExtra, b.null())
	b.storeRaw(ssa.Pointer, frame, frameCode, code)
	for i, word := range params {
		b.storeRaw(word.Type.Width(), frame, uintptr(ir.Register(0))+uintptr(8*i), word)
	}
	b.storeRaw(ssa.I32, frame, frameDepth, depth)
	b.storeRaw(ssa.I64, frame, frameFlags, b.word(0))
	return b.transfer(frame, b.loadRaw(ssa.I64, code, codeStart), b.null(), b.word(0), await)
}

// transfer runs another frame, and returns what it returns or yields.
func (b *builder) transfer(frame, address, p, n *ssa.Value, await object.Await) val {
	b.callsNative = true
	p, n = b.block.CallNative(frame, address, p, n, b.callState(await))
	b.memory = b.memory[:0]
	return val{p: p, n: n}
}

// handBack passes a value to the frame's caller: by a jump if that is native and the frame has none
// of the flags, and otherwise through Go. v has the value's words for each of the two ways.
func (b *builder) handBack(v []*ssa.Value, flags object.FrameFlags, leave uint16) {
	direct, native, viaGo := b.Func.NewBlock(), b.Func.NewBlock(), b.Func.NewBlock()
	b.block.If(ssa.NoBits, b.loadRaw(ssa.U16, b.Func.Frame, frameFlags), b.word(int64(flags)), direct, viaGo)
	back := direct.Load(ssa.Pointer, ssa.At(b.Func.Frame, int32(frameBack)))
	resume := direct.Load(ssa.I64, ssa.At(back, int32(frameResume)))
	direct.If(ssa.Ne, resume, b.word(0), native, viaGo)
	native.Return(back, resume, v[0], v[1])
	viaGo.Leave(leave, v[2], v[3])
	b.end()
}

func (b *builder) lowerReturn() { b.returnValue(b.get(b.in.A)) }

func (b *builder) returnValue(v val) {
	switch {
	case b.dead():
		return
	case b.act.caller != nil:
		b.act.returns = append(b.act.returns, result{b.path, v})
		b.end()
		return
	case b.entry.PC >= 0:
		// A frame object outlives the call, so the frame must end up to date.
		flags := b.loadRaw(ssa.U16, b.Func.Frame, frameFlags)
		b.guardFor(Planned, test{ssa.NoBits, flags, b.word(int64(object.HasObject))})
	}
	switch p, n := b.box(v); {
	case b.dead():
	case b.entry.PC >= 0 && b.act.program.Code.Flags&bytecode.Suspendable != 0:
		// A native consumer is given Nil, and sees to the frame.
		b.write(ssa.At(b.Func.Context, int32(threadReturned)), aValue, val{p: p, n: n}, val{})
		b.handBack(words(b.null(), b.word(0), p, n), ^object.InGenerator, object.LeaveReturning)
	default:
		b.handBack(words(p, n, p, n), ^object.FrameFlags(0), object.LeaveReturning)
	}
}

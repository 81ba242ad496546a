package codegen

import (
	"io"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"runtime/trace"
	"sync/atomic"
	"testing"
	"time"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// start returns a function and a block after its entry.
func start(name string) (*ssa.Func, *ssa.Block) {
	f := ssa.NewFunc(name)
	b := f.NewBlock()
	f.Entry.Jump(b)
	return f, b
}

// repeat adds a loop that runs body EntryN times, at least once, and returns the
// block after it. body changes the variables in place.
func repeat(b *ssa.Block, vars []*ssa.Value, body func(b *ssa.Block)) *ssa.Block {
	f := b.Func
	loop, done := f.NewBlock(), f.NewBlock()
	b.Jump(loop)
	for i, v := range vars {
		vars[i] = loop.Phi(v.Type, v)
	}
	left := loop.Phi(ssa.Int, f.EntryN)
	body(loop)
	loop.Poll(ssa.NewHelper(poll), nil)
	next := loop.Binary(ssa.Sub, left, f.ConstInt(1))
	loop.If(ssa.Gt, next, f.ConstInt(0), loop, done)
	for i, v := range vars {
		loop.Phis[i].AddArg(v)
	}
	left.AddArg(next)
	return done
}

func poll(c *native.Context) error {
	notLeaf()
	if c.Interrupt.Load() != 0 {
		return errUnlucky
	}
	return nil
}

//go:noinline
func notLeaf() {}

func run(code *Code, p unsafe.Pointer, n uint64) native.Result {
	defer runtime.KeepAlive(code)
	return native.Run(&native.Context{Frame: newFrame(code)}, code.Entry, p, n)
}

type node struct {
	next, child *node
	alive       uint64
}

// checkHeapSurvives has native code pass children along a ring while the collector
// runs. A child that is only in a register or a spill slot, or whose move the
// barrier misses, is freed and its memory reused. The sum shows whether the
// barrier keeps float registers.
func checkHeapSurvives(t *testing.T, o Options, rounds uint64) {
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	const nodes = 30_000
	rounds = scaled(rounds)
	first := &node{child: &node{alive: 1}}
	last := first
	for range nodes - 1 {
		last = &node{next: last, child: &node{alive: 1}}
	}
	first.next = last

	f, b := start("ring")
	garbage := ssa.NewHelper(func() *node { return new(node) })
	carried, _ := b.CallGo(ssa.NewHelper(func() *node { return &node{alive: 1} }), nil)
	vars := []*ssa.Value{f.EntryP, carried, f.ConstFloat(0)}
	b = repeat(b, vars, func(b *ssa.Block) {
		b.CallGo(garbage, nil)
		sum, child := b.Binary(ssa.FAdd, vars[2], f.ConstFloat(0.5)), ssa.At(vars[0], int32(unsafe.Offsetof(first.child)))
		taken := b.Load(ssa.Pointer, child)
		b.Store(ssa.Pointer, child, vars[1])
		vars[0], vars[1], vars[2] = b.Load(ssa.Pointer, ssa.At(vars[0], 0)), taken, b.Binary(ssa.FAdd, sum, f.ConstFloat(0.5))
	})
	b.Leave(0, vars[1], b.Unary(ssa.FloatToInt, vars[2]))

	var c Compiler
	r := run(compile(t, &c, f, o), unsafe.Pointer(first), rounds)
	intact := (*node)(r.P).alive
	for n, i := first, 0; i < nodes; n, i = n.next, i+1 {
		intact += n.child.alive
	}
	if intact != nodes+1 || r.N != rounds {
		t.Fatalf("%d of %d children are intact, and the sum is %d, not %d", intact, nodes+1, r.N, rounds)
	}
}

func TestHeapSurvivesCollection(t *testing.T) {
	needNative(t)
	checkHeapSurvives(t, Options{}, 1_000_000)
	checkHeapSurvives(t, Options{Starve: true}, 200_000)
}

func TestProfilerAndTracer(t *testing.T) {
	needNative(t)
	// Either fails only if the test binary's flags have started it already.
	if pprof.StartCPUProfile(io.Discard) == nil {
		defer pprof.StopCPUProfile()
	}
	if trace.Start(io.Discard) == nil {
		defer trace.Stop()
	}
	checkHeapSurvives(t, Options{}, 1_000_000)
}

// The registers of an exit must keep their objects alive until Go has read them.
func TestExitKeepsPointers(t *testing.T) {
	needNative(t)
	f, b := start("exit")
	fresh, _ := b.CallGo(ssa.NewHelper(func() *node { return &node{alive: 77} }), nil)
	b.Exit(&ssa.State{Values: []*ssa.Value{nil, fresh}, Info: "why"})
	var c Compiler
	code := compile(t, &c, f, Options{})
	ctx := &native.Context{Frame: newFrame(code)}
	owner, site := ExitOf(native.Run(ctx, code.Entry, nil, 0))
	runtime.GC()
	garbage := make([]*node, 10_000)
	for i := range garbage {
		garbage[i] = new(node)
	}
	if owner != code || site.Info != "why" || site.Len() != 2 || site.Read(ctx, ctx.Frame, 0) != (native.Slot{}) {
		t.Errorf("the exit is %+v", site)
	}
	if got := (*node)(site.Read(ctx, ctx.Frame, 1).P).alive; got != 77 {
		t.Errorf("the object holds %d", got)
	}
}

// A whole collection must be able to run, and an interrupt to arrive, in a loop
// that makes no calls.
func TestEndlessLoopYields(t *testing.T) {
	needNative(t)
	f, b := start("spin")
	b = repeat(b, nil, func(b *ssa.Block) { b.Store(ssa.U32, ssa.At(f.EntryP, 0), f.ConstInt(1)) })
	b.Leave(0, f.EntryP, f.EntryN)
	var c Compiler
	code := compile(t, &c, f, Options{})
	ctx, spinning := &native.Context{Frame: newFrame(code)}, new(atomic.Uint32)
	go func() {
		for spinning.Load() == 0 {
			time.Sleep(time.Millisecond)
		}
		runtime.GC()
		ctx.Interrupt.Store(1)
	}()
	if r := native.Run(ctx, code.Entry, unsafe.Pointer(spinning), 1<<62); r.Outcome != native.Failed || r.Err() != errUnlucky {
		t.Errorf("the loop ended with %+v", r)
	}
	runtime.KeepAlive(code)
}

// Helpers run native code again, deep enough for Go to move its stack many times,
// and a panic passes through all of it.
func TestRunIsReentrant(t *testing.T) {
	needNative(t)
	var code *Code
	deeper := func(ctx *native.Context, p unsafe.Pointer, n uint64) uint64 {
		if n == 0 && p != nil {
			panic(errUnlucky)
		} else if n == 0 {
			return 0
		}
		caller := ctx.Frame
		ctx.Frame = newFrame(code)
		r := native.Run(ctx, code.Entry, p, n-1)
		ctx.Frame = caller
		return r.N
	}
	f, b := start("sum")
	below, _ := b.CallGo(ssa.NewHelper(deeper), nil, f.EntryP, f.EntryN)
	b.Leave(0, f.EntryP, b.Binary(ssa.Add, below, f.EntryN))
	var c Compiler
	code = compile(t, &c, f, Options{})
	if got := run(code, nil, 10_000).N; got != 10_000*10_001/2 {
		t.Errorf("the sum is %d", got)
	}
	defer func() {
		if got := recover(); got != errUnlucky {
			t.Errorf("recovered %v", got)
		}
	}()
	run(code, unsafe.Pointer(code), 100)
}

// fibonacci calls itself through *entry. A frame's first word points at its caller.
func fibonacci(entry *uintptr) *ssa.Func {
	f := ssa.NewFunc("fibonacci")
	leaf, recur := f.NewBlock(), f.NewBlock()
	f.Entry.If(ssa.Lt, f.EntryN, f.ConstInt(2), leaf, recur)
	null := f.ConstPtr(nil)
	finish := func(b *ssa.Block, n *ssa.Value) {
		caller := b.Load(ssa.Pointer, ssa.At(f.Frame, 0))
		b.Return(caller, b.Load(ssa.I64, ssa.At(caller, native.ResumeOffset)), null, n)
	}
	call := func(less int64) *ssa.Value {
		callee := recur.Binary(ssa.AddPtr, f.Frame, recur.Binary(ssa.Shl, f.FrameSize(), f.ConstInt(4)))
		recur.Store(ssa.Pointer, ssa.At(callee, 0), f.Frame)
		address := recur.Load(ssa.I64, ssa.At(f.ConstPtr(unsafe.Pointer(entry)), 0))
		_, n := recur.CallNative(callee, address, null, recur.Binary(ssa.Sub, f.EntryN, f.ConstInt(less)), nil)
		return n
	}
	finish(leaf, f.EntryN)
	finish(recur, recur.Checked(ssa.AddChecked, call(1), call(2), &ssa.State{}))
	return f
}

func runFibonacci(tb testing.TB) func(n uint64) uint64 {
	var c Compiler
	entry := new(uintptr)
	code := compile(tb, &c, fibonacci(entry), Options{})
	*entry = code.Entry
	stack := make([]native.Slot, 40*code.FrameSize)
	stack[0].N, stack[1].P = uint64(native.LeaveStub(3)), unsafe.Pointer(&stack[0])
	return func(n uint64) uint64 {
		ctx := &native.Context{Frame: unsafe.Pointer(&stack[1])}
		r := native.Run(ctx, code.Entry, nil, n)
		if r.ID != 3 || ctx.Frame != stack[1].P {
			tb.Errorf("the call ended with %+v in the wrong frame", r)
		}
		return r.N
	}
}

func TestNativeCalls(t *testing.T) {
	needNative(t)
	if got := runFibonacci(t)(20); got != 6765 {
		t.Errorf("fibonacci(20) = %d", got)
	}
}

func BenchmarkFibonacci32(b *testing.B) {
	needNative(b)
	fib := runFibonacci(b)
	for b.Loop() {
		fib(32)
	}
}

func BenchmarkCallGo(b *testing.B) {
	needNative(b)
	f, body := start("calls")
	repeat(body, nil, func(b *ssa.Block) { b.CallGo(ssa.NewHelper(notLeaf), nil) }).Leave(0, f.EntryP, f.EntryN)
	var c Compiler
	code := compile(b, &c, f, Options{})
	b.ResetTimer()
	run(code, nil, uint64(b.N))
}

package codegen

import (
	"math"
	"strings"
	"testing"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// The code is several megabytes, so that on arm64 exits, the loop's branch and the
// constant pool are all out of a single instruction's reach.
func TestTwentyThousandBranches(t *testing.T) {
	needNative(t)
	const branches, trap = 20_000, 123_456_789_012
	f, b := start("branches")
	loop, done := f.NewBlock(), f.NewBlock()
	b.Jump(loop)
	round, first := loop.Phi(ssa.Int, f.ConstInt(0)), loop.Phi(ssa.Int, f.EntryN)
	x, half := first, f.ConstFloat(0.5)
	b = loop
	for i := range int64(branches) {
		odd, join := f.NewBlock(), f.NewBlock()
		b.Guard(ssa.Ne, x, f.ConstInt(trap), &ssa.State{Values: []*ssa.Value{x}, Info: i})
		b.If(ssa.AnyBits, x, f.ConstInt(1), odd, join)
		changed := odd.Binary(ssa.Xor, odd.Binary(ssa.Shr, x, f.ConstInt(1)), f.ConstInt(i<<33+i))
		odd.Store(ssa.F64, ssa.At(f.EntryP, 0), odd.Binary(ssa.FAdd, odd.Load(ssa.F64, ssa.At(f.EntryP, 0)), half))
		odd.Jump(join)
		b, x = join, join.Binary(ssa.Add, join.Phi(ssa.Int, x, changed), f.ConstInt(i))
	}
	round.AddArg(b.Binary(ssa.Add, round, f.ConstInt(1)))
	first.AddArg(x)
	b.If(ssa.Eq, round, f.ConstInt(0), loop, done)
	done.Leave(0, f.EntryP, x)

	want, wantSum := uint64(7), 0.0
	for i := range uint64(2 * branches) {
		if i %= branches; want&1 != 0 {
			want, wantSum = want>>1^(i<<33+i), wantSum+0.5
		}
		want += i
	}
	var c Compiler
	code, sum := compile(t, &c, f, Options{}), new(float64)
	defer code.Region.Free()
	if r := run(code, unsafe.Pointer(sum), 7); r.N != want || *sum != wantSum || code.Size < 1<<20 {
		t.Errorf("%d bytes of code give %d and %g, want %d and %g", code.Size, r.N, *sum, want, wantSum)
	}
	if _, site := ExitOf(run(code, nil, trap)); site.Info != int64(0) {
		t.Errorf("left by exit %v", site.Info)
	}
}

// Thousands of values are live across a call, and rotate through their slots.
func TestManySpills(t *testing.T) {
	needNative(t)
	const count, rounds = 3000, 5
	f, b := start("spills")
	f.FirstSpill = 5000
	input := new([count]uint64)
	vars := make([]*ssa.Value, count)
	for i := range vars {
		input[i] = math.Float64bits(float64(i))
		vars[i] = b.Load(ssa.F64, ssa.At(f.EntryP, int32(8*i)))
	}
	b = repeat(b, vars, func(b *ssa.Block) {
		b.CallGo(ssa.NewHelper(notLeaf), nil)
		copy(vars, append(vars[1:], vars[0]))
	})
	b.Exit(&ssa.State{Values: vars})
	var c Compiler
	code := compile(t, &c, f, Options{})
	ctx := &native.Context{Frame: newFrame(code)}
	_, site := ExitOf(native.Run(ctx, code.Entry, unsafe.Pointer(input), rounds))
	for i := range count {
		if got := site.Read(ctx, ctx.Frame, i).N; got != input[(i+rounds)%count] {
			t.Fatalf("value %d is %g", i, math.Float64frombits(got))
		}
	}
	for i, slot := range unsafe.Slice((*native.Slot)(ctx.Frame), f.FirstSpill)[1:] {
		if slot != (native.Slot{}) {
			t.Fatalf("slot %d, which is not a spill slot, was written", i+1)
		}
	}
}

func TestDivisionByConstants(t *testing.T) {
	needNative(t)
	edges := []int64{1, 2, 3, 7, 10, 64, 641, 1<<31 - 1, 1 << 32, 1e9 + 7, 1<<62 + 1, math.MaxInt64}
	var c Compiler
	for op := ssa.Div; op <= ssa.RemU; op++ {
		for _, d := range edges {
			f, b := start("divide")
			b.Leave(0, f.EntryP, b.Binary(op, f.EntryN, f.ConstInt(d)))
			code := compile(t, &c, f, Options{})
			// The sign of this one's dividend is known.
			f, b = start("mask and divide")
			b.Leave(0, f.EntryP, b.Binary(op, b.Binary(ssa.And, f.EntryN, f.ConstInt(math.MaxInt64)), f.ConstInt(d)))
			unsigned := compile(t, &c, f, Options{})
			for _, e := range edges {
				for _, x := range []int64{e, e - 1, -e, -e - 1, e * d, e*d - 1, math.MaxInt64 / d * d, math.MinInt64/d*d + 1} {
					want, _ := op.Fold(uint64(x), uint64(d))
					if got := run(code, nil, uint64(x)).N; got != want || x >= 0 && run(unsigned, nil, uint64(x)).N != want {
						t.Errorf("%v %d %d = %d, want %d", op, x, d, int64(got), int64(want))
					}
				}
			}
			code.Region.Free()
			unsigned.Region.Free()
		}
	}
}

func TestFaultsAreErrors(t *testing.T) {
	needNative(t)
	faults := map[string]func(f *ssa.Func, b *ssa.Block){
		"no terminator":    func(*ssa.Func, *ssa.Block) {},
		"are not of types": func(f *ssa.Func, b *ssa.Block) { b.Leave(0, f.EntryP, b.Unary(ssa.Sqrt, f.EntryN)) },
		"does not dominate": func(f *ssa.Func, b *ssa.Block) {
			b.Leave(0, f.EntryP, f.NewBlock().Unary(ssa.Neg, f.EntryN))
		},
		"no state": func(_ *ssa.Func, b *ssa.Block) { b.Exit(nil) },
		"too many registers": func(f *ssa.Func, b *ssa.Block) {
			s := new(ssa.State)
			for i := range int32(40) {
				s.Values = append(s.Values, f.Entry.Load(ssa.I64, ssa.At(f.EntryP, 8*i)))
			}
			b.Exit(s)
		},
	}
	var c Compiler
	for want, build := range faults {
		for _, verify := range []bool{true, false} {
			f, b := start(want)
			build(f, b)
			_, err := c.Compile(f, Options{Verify: verify})
			if verify && (err == nil || !strings.Contains(strings.Split(err.Error(), "\n")[0], want)) {
				t.Errorf("got the error %v, want %q", err, want)
			}
			checkRandomProgram(t, &c, 11, 10) // the compiler still works
		}
	}
}

// An index with no offset has encodings of its own, which random programs seldom need.
func TestEveryWidthWithBareIndex(t *testing.T) {
	needNative(t)
	var c Compiler
	for _, w := range []ssa.Width{ssa.U8, ssa.I8, ssa.U16, ssa.I16, ssa.U32, ssa.I32, ssa.I64} {
		for _, scale := range []uint8{1, 2, 4, 8, 16} {
			f, b := start("indexed")
			at := ssa.Address{Base: f.EntryP, Index: f.EntryN, Scale: scale}
			b.Store(w, at, b.Binary(ssa.Add, f.EntryN, b.Load(w, at)))
			b.Leave(0, f.EntryP, f.EntryN)
			memory := new([256]byte)
			memory[8*int(scale)] = 5
			if run(compile(t, &c, f, Options{}), unsafe.Pointer(memory), 8); memory[8*int(scale)] != 13 {
				t.Errorf("width %v, scale %d: got %v", w, scale, memory)
			}
		}
	}
}

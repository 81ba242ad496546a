package codegen

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krait/krait/amd64"
	"github.com/krait/krait/ir/ssa"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func state(why string, values ...*ssa.Value) *ssa.State { return &ssa.State{Values: values, Info: why} }

// Each example shows what some passes and the allocator are for.
var examples = map[string]func(f *ssa.Func, b *ssa.Block){
	"cleanup": func(f *ssa.Func, b *ssa.Block) {
		unreachable, join, last := f.NewBlock(), f.NewBlock(), f.NewBlock()
		b.Binary(ssa.Mul, f.EntryN, f.EntryN)
		b.Jump(join)
		unreachable.Jump(join)
		x := join.Phi(ssa.Int, f.EntryN, f.ConstInt(1))
		join.Jump(last)
		last.Leave(0, f.EntryP, last.Binary(ssa.Mul, f.ConstInt(8), x))
	},
	"addresses": func(f *ssa.Func, b *ssa.Block) {
		next := b.Binary(ssa.Add, f.EntryN, f.ConstInt(1))
		tag := b.Load(ssa.Pointer, ssa.Address{Base: f.EntryP, Index: next, Scale: 16})
		b.Guard(ssa.Eq, b.Compare(ssa.Ne, tag, f.ConstPtr(nil)), f.ConstInt(0), state("tag"))
		x := b.Unary(ssa.FloatFromBits, b.Load(ssa.I64, ssa.Address{Base: f.EntryP, Index: next, Scale: 16, Offset: 8}))
		callee := b.Binary(ssa.AddPtr, f.Frame, b.Binary(ssa.Shl, f.FrameSize(), f.ConstInt(4)))
		b.Store(ssa.I64, ssa.At(callee, 24), b.Unary(ssa.FloatBits, b.Binary(ssa.FDiv, x, f.ConstFloat(4))))
		b.Leave(0, f.EntryP, f.EntryN)
	},
	// The invariant is hoisted, the loop rotated, and only the poll's path spills.
	"loop": func(f *ssa.Func, b *ssa.Block) {
		header, body, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
		b.Jump(header)
		i, sum := header.Phi(ssa.Int, f.ConstInt(0)), header.Phi(ssa.Float, f.ConstFloat(0))
		header.If(ssa.Lt, i, f.EntryN, body, done)
		item := body.Load(ssa.F64, ssa.Address{Base: f.EntryP, Index: i, Scale: 8})
		sum.AddArg(body.Binary(ssa.FAdd, sum, body.Binary(ssa.FMul, body.Unary(ssa.IntToFloat, f.EntryN), item)))
		i.AddArg(body.Checked(ssa.AddChecked, i, f.ConstInt(2), state("overflow", i, sum.Args[1])))
		body.Poll(ssa.NewHelper(poll), state("poll", i.Args[1], sum.Args[1]))
		body.Jump(header)
		done.Leave(0, f.EntryP, done.Unary(ssa.FloatBits, sum))
	},
	// No check survives: i is an index, and hash has 32 bits.
	"ranges": func(f *ssa.Func, b *ssa.Block) {
		header, body, done := f.NewBlock(), f.NewBlock(), f.NewBlock()
		length, s := b.Load(ssa.I64, ssa.At(f.EntryP, 0)).AtMost(1<<48), state("check")
		b.Jump(header)
		i, hash := header.Phi(ssa.Int, f.ConstInt(0)), header.Phi(ssa.Int, f.ConstInt(7))
		header.If(ssa.Lt, i, length, body, done)
		body.Guard(ssa.LtU, i, length, s)
		item := body.Load(ssa.U8, ssa.Address{Base: f.EntryP, Index: i, Scale: 1, Offset: 8})
		sum := body.Checked(ssa.AddChecked, body.Checked(ssa.MulChecked, hash, f.ConstInt(31), s), item, s)
		modulus := f.ConstInt(1e9 + 7)
		rest := body.Binary(ssa.Rem, sum, modulus)
		hash.AddArg(body.Select(ssa.Lt, rest, f.ConstInt(0), body.Binary(ssa.Add, rest, modulus), rest))
		i.AddArg(body.Checked(ssa.AddChecked, i, f.ConstInt(1), s))
		body.Jump(header)
		done.Leave(0, f.EntryP, hash)
	},
	// What does not change is stored once, before a loop that calls.
	"calls": func(f *ssa.Func, b *ssa.Block) {
		vars := []*ssa.Value{f.ConstInt(0)}
		b = repeat(b, vars, func(b *ssa.Block) {
			r, _ := b.CallGo(ssa.NewHelper(double), state("call", f.EntryP, vars[0]), vars[0])
			vars[0] = b.Binary(ssa.Add, vars[0], r)
		})
		b.Leave(0, f.EntryP, vars[0])
	},
}

func double(n int) int { return 2 * n }

func TestGoldenDumps(t *testing.T) {
	for name, build := range examples {
		f, b := start(name)
		build(f, b)
		var got strings.Builder
		previous := ""
		for _, pass := range append([]ssa.Pass{{Name: "building", Run: func(*ssa.Func) {}}}, ssa.Passes[:]...) {
			if pass.Run(f); f.String() != previous {
				previous = f.String()
				fmt.Fprintf(&got, "-- after %s\n%s\n", pass.Name, previous)
			}
		}
		var c Compiler
		c.function.Select(f, &amd64.Arch.Target)
		if err := c.allocator.Allocate(&c.function, false); err != nil {
			t.Fatal(err)
		}
		c.function.Layout()
		fmt.Fprintf(&got, "-- allocated for amd64\n%v", &c.function)

		path := filepath.Join("testdata", name+".golden")
		if *update {
			if err := os.WriteFile(path, []byte(got.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); err != nil || string(want) != got.String() {
			t.Errorf("%s differs (%v); -update rewrites it with:\n%s", path, err, &got)
		}
	}
}

func TestEitherArchitectureCanBeDumped(t *testing.T) {
	needNative(t)
	var c Compiler
	for arch, want := range map[string]string{"amd64": "mulsd xmm", "arm64": "fmul d"} {
		f, b := start("loop")
		examples["loop"](f, b)
		var dump strings.Builder
		code := compile(t, &c, f, Options{DumpAsm: &dump, DumpArch: arch})
		if text := dump.String(); !strings.Contains(text, want) || !strings.Contains(text, "exit 0 overflow") || strings.Contains(text, "?") {
			t.Errorf("the dump for %s is:\n%s", arch, text)
		}
		t.Log(&dump)
		if r := run(code, nil, 0); r.N != 0 {
			t.Errorf("after a dump for %s the code gives %+v", arch, r)
		}
	}
}

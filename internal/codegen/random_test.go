package codegen

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

var (
	programs  = flag.Uint64("programs", 600, "the number of random programs")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first; with -programs=1 it is printed")
)

func needNative(tb testing.TB) {
	if err := native.Supported(); err != nil {
		tb.Skip(err)
	}
}

// scaled shortens a test for runs under an emulator or a slow checker.
func scaled(n uint64) uint64 {
	if testing.Short() {
		return (n + 3) / 4
	}
	return n
}

func compile(tb testing.TB, c *Compiler, f *ssa.Func, o Options) *Code {
	tb.Helper()
	o.Verify = true
	code, err := c.Compile(f, o)
	if err != nil {
		tb.Fatal(err)
	}
	return code
}

func newFrame(code *Code) unsafe.Pointer {
	return unsafe.Pointer(&make([]native.Slot, code.FrameSize)[0])
}

// execute is evaluate's counterpart for compiled code.
func execute(code *Code, w *world, n uint64) []string {
	defer runtime.KeepAlive(code)
	describe := func(site *Site) string {
		var words []string
		for i, t := range site.Info.(stateTypes) {
			words = append(words, show(t, site.Read(&w.Context, w.Frame, i)))
		}
		return fmt.Sprint(words)
	}
	w.Frame = newFrame(code)
	w.state = func() string { return describe(code.CallAt(*native.Resume(w.Frame))) }
	r := native.Run(&w.Context, code.Entry, unsafe.Pointer(w.roots[0]), n)
	for r.Outcome == native.Left && r.ID == pausing {
		w.note("pause", show(ssa.Ptr, native.Slot{P: r.P}), r.N)
		r = native.Run(&w.Context, *native.Resume(w.Frame), r.P, r.N+1)
	}
	switch r.Outcome {
	case native.Exited:
		_, site := ExitOf(r)
		return w.finish("exit", describe(site))
	case native.Failed:
		return w.finish(r.Err(), w.state())
	case native.Deoptimized:
		return w.finish("deoptimized", show(ssa.Ptr, native.Slot{P: r.P}), r.N)
	}
	return w.finish("left", show(ssa.Ptr, native.Slot{P: r.P}), r.N)
}

func checkRandomProgram(t *testing.T, c *Compiler, seed uint64, blocks int) {
	reference, actual := newWorld(seed), newWorld(seed)
	reference.Interrupt.Store(uint32(seed % 3 / 2))
	actual.Interrupt.Store(reference.Interrupt.Load())
	o := Options{Starve: seed%4 == 3, Verify: true}
	if *programs == 1 {
		o.DumpSSA, o.DumpAsm = os.Stdout, os.Stdout
	}
	code, err := c.Compile(generate(seed, actual, blocks).f, o)
	if err != nil {
		t.Errorf("seed %d: %v", seed, err)
		return
	}
	defer code.Region.Free()
	source := generate(seed, reference, blocks)
	// Each run starts from the memory that the one before left.
	for _, n := range []uint64{seed, 1<<63 - 1, 0} {
		reference.log, reference.deoptimized, actual.log = nil, false, nil
		want, got := evaluate(source, n), execute(code, actual, n)
		if !slices.Equal(got, want) {
			i := 0
			for got[i] == want[i] {
				i++
			}
			t.Errorf("seed %d, event %d:\n got %s\nwant %s", seed, i, got[i], want[i])
			return
		}
	}
}

func TestRandomPrograms(t *testing.T) {
	needNative(t)
	var c Compiler
	for seed := *firstSeed; seed < *firstSeed+scaled(*programs) && !t.Failed(); seed++ {
		checkRandomProgram(t, &c, seed, int(seed%23))
	}
	if c.Memory.Used() != 0 {
		t.Errorf("%d bytes of code were not given back", c.Memory.Used())
	}
}

// With the collector always at work, stores take the write barrier's path and Go
// makes polls call their helper.
func TestRandomProgramsInParallelWhileCollecting(t *testing.T) {
	needNative(t)
	defer debug.SetGCPercent(debug.SetGCPercent(1))
	var group sync.WaitGroup
	for worker := range uint64(3) {
		group.Go(func() {
			var c Compiler
			for i := uint64(0); i < scaled(*programs)/12 && !t.Failed(); i++ {
				checkRandomProgram(t, &c, *firstSeed+1e6*(worker+1)+i, 12)
			}
		})
	}
	group.Wait()
}

func BenchmarkCompile(b *testing.B) {
	needNative(b)
	var c Compiler
	values, seed := 0, uint64(0)
	for b.Loop() {
		b.StopTimer()
		seed++
		f := generate(seed%64, newWorld(0), 20).f
		values += f.NumValues()
		b.StartTimer()
		code, err := c.Compile(f, Options{})
		if err != nil {
			b.Fatal(err)
		}
		code.Region.Free()
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(values), "ns/value")
}

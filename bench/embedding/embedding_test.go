// Package embedding compares krait's Go API with other interpreters written in Go. It is a module of
// its own, so that krait does not depend on them.
package embedding

import (
	"context"
	"fmt"
	"testing"

	"github.com/go-python/gpython/py"
	_ "github.com/go-python/gpython/stdlib"
	"github.com/krait/krait"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// source is in the part of Python that all three run.
const source = `
def loop(n):
    total = 0
    for i in range(n):
        total = (total + i * i) % 1000003
    return total

def fib(n):
    if n < 2:
        return n
    return fib(n - 1) + fib(n - 2)

def same(n):
    return n

def call_host(n):
    for i in range(n):
        host(i)
    return n
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(err error) { must(0, err) }

// function is a function of the source, as Go calls it.
type function func(int64) int64

// An interpreter runs source with a function host, and returns its functions and a way to close it.
type interpreter func(ctx context.Context, source string) (lookup func(string) function, closer func())

const reflective = "krait-reflect"

var interpreters = []struct {
	name  string
	start interpreter
}{{"krait", startKrait(true)}, {reflective, startKrait(false)}, {"starlark", startStarlark}, {"gpython", startGPython}}

// counter has none of the signatures that krait calls without reflection.
type counter int64

func startKrait(typed bool) interpreter {
	return func(ctx context.Context, source string) (func(string) function, func()) {
		e := must(krait.New())
		if typed {
			check(e.Set("host", func(n int64) int64 { return n }))
		} else {
			check(e.Set("host", func(n counter) counter { return n }))
		}
		check(e.Exec(ctx, source))
		return func(name string) function {
			if typed {
				var f func(context.Context, int64) (int64, error)
				check(e.Get(ctx, name, &f))
				return func(n int64) int64 { return must(f(ctx, n)) }
			}
			var f func(context.Context, counter) (counter, error)
			check(e.Get(ctx, name, &f))
			return func(n int64) int64 { return int64(must(f(ctx, counter(n)))) }
		}, func() { check(e.Close()) }
	}
}

func startStarlark(_ context.Context, source string) (func(string) function, func()) {
	host := starlark.NewBuiltin("host", func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
		return args[0], nil
	})
	thread := new(starlark.Thread)
	globals := must(starlark.ExecFileOptions(&syntax.FileOptions{Recursion: true}, thread, "bench", source, starlark.StringDict{"host": host}))
	return func(name string) function {
		f := globals[name]
		return func(n int64) int64 {
			result, _ := must(starlark.Call(thread, f, starlark.Tuple{starlark.MakeInt64(n)}, nil)).(starlark.Int).Int64()
			return result
		}
	}, func() {}
}

func startGPython(_ context.Context, source string) (func(string) function, func()) {
	ctx := py.NewContext(py.DefaultContextOpts())
	module := must(py.RunCode(ctx, must(py.Compile(source+"\n", "bench", py.ExecMode, 0, true)), "bench", nil))
	module.Globals["host"] = py.MustNewMethod("host", func(_, arg py.Object) (py.Object, error) { return arg, nil }, 0, "")
	return func(name string) function {
		f := module.Globals[name]
		return func(n int64) int64 { return int64(must(py.Call(f, py.Tuple{py.Int(n)}, nil)).(py.Int)) }
	}, func() { check(ctx.Close()) }
}

func BenchmarkStart(b *testing.B) {
	for _, i := range interpreters {
		if i.name == reflective {
			continue
		}
		b.Run(i.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, closer := i.start(b.Context(), "x = 1 + 2")
				closer()
			}
		})
	}
}

// each runs a benchmark of one function in every interpreter.
func each(b *testing.B, name string, run func(*testing.B, function)) {
	for _, i := range interpreters {
		b.Run(i.name, func(b *testing.B) {
			lookup, closer := i.start(b.Context(), source)
			defer closer()
			run(b, lookup(name))
		})
	}
}

func repeat(n, want int64) func(*testing.B, function) {
	return func(b *testing.B, f function) {
		for b.Loop() {
			if got := f(n); got != want {
				panic(fmt.Sprint("got ", got, ", want ", want))
			}
		}
	}
}

func BenchmarkLoop(b *testing.B) {
	const n = 100_000
	each(b, "loop", repeat(n, (n-1)*n*(2*n-1)/6%1000003))
}

func BenchmarkRecursion(b *testing.B) { each(b, "fib", repeat(22, 17711)) }

func BenchmarkGoToPython(b *testing.B) {
	each(b, "same", repeat(1000, 1000))
	b.Run("krait-by-name", func(b *testing.B) {
		e, ctx := must(krait.New()), b.Context()
		defer e.Close()
		check(e.Exec(ctx, source))
		repeat(1000, 1000)(b, func(n int64) int64 { return must(e.Call(ctx, "same", n)).(int64) })
	})
}

func BenchmarkPythonToGo(b *testing.B) {
	each(b, "call_host", func(b *testing.B, f function) {
		b.ResetTimer()
		f(int64(b.N))
	})
}

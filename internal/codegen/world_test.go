package codegen

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// cell is the only kind of object in a random program.
type cell struct {
	id    uint64
	words [16]uint64
	links [4]*cell
}

const (
	wordsOffset = int32(unsafe.Offsetof(cell{}.words))
	linksOffset = int32(unsafe.Offsetof(cell{}.links))
)

type value struct {
	P *cell
	N uint64
}

// world is all that a random program can see and do. Two worlds from one seed
// differ only in their addresses.
type world struct {
	native.Context
	roots [4]*cell
	cells uint64
	log   []string
	// state describes the state of the call in progress.
	state       func() string
	deoptimized bool
}

func newWorld(seed uint64) *world {
	w, r := new(world), rand.New(rand.NewPCG(seed, 1))
	for i := range w.roots {
		w.roots[i] = w.newCell(nil)
	}
	for _, c := range w.roots {
		for i := range c.words {
			c.words[i] = randomBits(r, ssa.Type(1+2*(i%2)))
		}
		for i := range c.links {
			c.links[i] = w.roots[r.IntN(len(w.roots))]
		}
	}
	return w
}

func (w *world) newCell(next *cell) *cell {
	w.cells++
	return &cell{id: w.cells, links: [4]*cell{next, next, next, next}}
}

func (w *world) note(what ...any) { w.log = append(w.log, fmt.Sprintln(what...)+w.state()) }

// show describes a value without its address or the bits of a NaN.
func show(t ssa.Type, v native.Slot) string {
	switch t {
	case ssa.Ptr:
		return fmt.Sprint("cell", (*cell)(v.P).id)
	case ssa.Float:
		return fmt.Sprint(math.Float64frombits(v.N))
	}
	return fmt.Sprint(int64(v.N))
}

func (w *world) finish(what ...any) []string {
	w.log = append(w.log, fmt.Sprintln(what...))
	for _, c := range w.roots {
		w.log = append(w.log, fmt.Sprint(c.words, c.links[0].id, c.links[1].id, c.links[2].id, c.links[3].id))
	}
	return w.log
}

var errUnlucky = errors.New("unlucky")

// The helpers cover each way of passing arguments and results.
var helperFuncs = []any{
	func(w *world, next *cell) *cell { w.note("new", next.id); return w.newCell(next) },
	func(w *world, a, b value, c, d, e uint64, f *cell) (value, error) {
		w.note("many", a.P.id, a.N, b.P.id, b.N, c, d, e, f.id)
		switch (a.N ^ c + w.cells) % 97 {
		case 13:
			return value{}, errUnlucky
		case 14:
			w.deoptimized = true
			*native.Resume(w.Frame) = 0
		}
		return value{w.newCell(b.P), a.N + d - e}, nil
	},
	func(w *world, x float64, n int64, y, z float64) (float64, error) {
		w.note("floats", x, n, y, z)
		if n%101 == 7 {
			return 0, errUnlucky
		}
		return x - z, nil
	},
	func(w *world, n int32) (bool, int16) { w.note("narrow", n); return n > 0, int16(n) },
	func(w *world) error { w.note("nothing"); return nil },
	func(x float64, n uint8) (uint32, float64) { return uint32(n) - 3, x / 3 },
}

func pollFunc(w *world) error {
	// Go's own requests come at any time, so they leave no trace.
	if state := w.state(); w.Interrupt.Load() != 0 {
		w.log = append(w.log, "poll "+state)
	}
	return nil
}

// callByReflection calls a helper with the words that native code would pass.
func (w *world) callByReflection(h *ssa.Helper, fn any, words []native.Slot) (results []native.Slot, err error) {
	f := reflect.ValueOf(fn)
	var in []reflect.Value
	if h.TakesContext {
		in = append(in, reflect.ValueOf(w))
	}
	for len(words) > 0 {
		arg, word := reflect.New(f.Type().In(len(in))), words[0]
		switch p := arg.Interface().(type) {
		case *value:
			*p, words = value{(*cell)(word.P), words[1].N}, words[1:]
		case **cell:
			*p = (*cell)(word.P)
		default:
			copy(unsafe.Slice((*byte)(arg.UnsafePointer()), arg.Elem().Type().Size()), (*[8]byte)(unsafe.Pointer(&word.N))[:])
		}
		in, words = append(in, arg.Elem()), words[1:]
	}
	for _, out := range f.Call(in) {
		switch v := out.Interface().(type) {
		case nil:
		case error:
			err = v
		case value:
			results = append(results, native.Slot{P: unsafe.Pointer(v.P)}, native.Slot{N: v.N})
		case *cell:
			results = append(results, native.Slot{P: unsafe.Pointer(v)})
		case float64:
			results = append(results, native.Slot{N: math.Float64bits(v)})
		case bool:
			results = append(results, native.Slot{N: boolBits(v)})
		default:
			results = append(results, native.Slot{N: out.Convert(reflect.TypeFor[uint64]()).Uint()})
		}
	}
	return results, err
}

func boolBits(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

package codegen

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// evaluator runs a random program as its builder wrote it.
type evaluator struct {
	*generator
	values  []native.Slot
	results []native.Slot // of the last call
}

func (e *evaluator) get(v *ssa.Value) native.Slot {
	switch {
	case !v.IsConst():
		return e.values[v.ID]
	case v.Type == ssa.Ptr:
		return native.Slot{P: v.Pointer}
	}
	return native.Slot{N: v.Bits}
}

func (e *evaluator) getAll(values []*ssa.Value) (slots []native.Slot) {
	for _, v := range values {
		slots = append(slots, e.get(v))
	}
	return slots
}

func (e *evaluator) bits(v *ssa.Value) uint64 { return e.get(v).N + uint64(uintptr(e.get(v).P)) }

func (e *evaluator) holds(v *ssa.Value) bool {
	return v.Cond.Holds(e.bits(v.Args[0]), e.bits(v.Args[1]))
}

func (e *evaluator) describe(s *ssa.State) string {
	var words []string
	for _, v := range s.Values {
		words = append(words, show(v.Type, e.get(v)))
	}
	return fmt.Sprint(words)
}

func evaluate(g *generator, n uint64) []string {
	e := &evaluator{generator: g, values: make([]native.Slot, g.f.NumValues())}
	e.results = []native.Slot{{P: unsafe.Pointer(g.w.roots[0])}, {N: n}}
	g.w.Frame = unsafe.Pointer(new(native.Slot))
	for b := g.f.Entry; ; {
		for _, v := range b.Values {
			if end := e.step(v); end != nil {
				return g.w.finish(end...)
			}
		}
		end, side := b.Control, 0
		switch args := end.Args; end.Op {
		case ssa.Exit:
			return g.w.finish("exit", e.describe(end.State))
		case ssa.Leave, ssa.Return:
			return g.w.finish("left", show(ssa.Ptr, e.get(args[len(args)-2])), e.bits(args[len(args)-1]))
		case ssa.If:
			side = int(boolBits(!e.holds(end)))
		}
		next := b.Succs[side]
		var incoming []native.Slot
		for _, phi := range next.Phis {
			incoming = append(incoming, e.get(phi.Args[slices.Index(next.Preds, b)]))
		}
		for i, phi := range next.Phis {
			e.values[phi.ID] = incoming[i]
		}
		b = next
	}
}

// step returns how the program ends, if it does.
func (e *evaluator) step(v *ssa.Value) (end []any) {
	result := &e.values[v.ID]
	if v.Op.Is(ssa.Calls) {
		return e.call(v)
	}
	switch v.Op {
	case ssa.Result:
		*result, e.results = e.results[0], e.results[1:]
	case ssa.AddPtr:
		result.P = unsafe.Add(e.get(v.Args[0]).P, e.bits(v.Args[1]))
	case ssa.Compare:
		result.N = boolBits(e.holds(v))
	case ssa.Select:
		*result = e.get(v.Args[3-boolBits(e.holds(v))])
	case ssa.Guard:
		if !e.holds(v) {
			return []any{"exit", e.describe(v.State)}
		}
	case ssa.Load, ssa.Store:
		e.access(v)
	default:
		n, ok := v.Op.Fold(e.bits(v.Args[0]), e.bits(v.Args[len(v.Args)-1]))
		if !ok {
			return []any{"exit", e.describe(v.State)}
		}
		result.N = n
	}
	return nil
}

func (e *evaluator) access(v *ssa.Value) {
	a := v.Address()
	offset := int64(a.Offset)
	if a.Index != nil {
		offset += int64(e.bits(a.Index)) * int64(a.Scale)
	}
	p, result := unsafe.Add(e.get(a.Base).P, offset), &e.values[v.ID]
	memory, word := unsafe.Slice((*byte)(p), v.Width.Size()), (*[8]byte)(unsafe.Pointer(&result.N))[:]
	switch {
	case v.Width == ssa.Pointer && v.Op == ssa.Load:
		result.P = *(*unsafe.Pointer)(p)
	case v.Width == ssa.Pointer:
		*(*unsafe.Pointer)(p) = e.get(v.Args[0]).P
	case v.Op == ssa.Store:
		result.N = e.bits(v.Args[0])
		copy(memory, word)
	default:
		result.N = 0
		copy(word, memory)
		if spare := 64 - 8*len(memory); v.Width.Signed() {
			result.N = uint64(int64(result.N) << spare >> spare)
		}
	}
}

func (e *evaluator) call(v *ssa.Value) (end []any) {
	w, args := e.w, e.getAll(v.Args)
	w.state = func() string { return e.describe(v.State) }
	if v.Op == ssa.CallNative {
		w.note("pause", show(ssa.Ptr, args[2]), args[3].N)
		e.results = []native.Slot{args[2], {N: args[3].N + 1}}
		return nil
	}
	var err error
	switch e.results, err = w.callByReflection(v.Helper, e.helpers[v.Helper], args); {
	case err != nil:
		return []any{err, w.state()}
	case w.deoptimized:
		return []any{"deoptimized", show(ssa.Ptr, e.results[0]), e.results[1].N}
	}
	return nil
}

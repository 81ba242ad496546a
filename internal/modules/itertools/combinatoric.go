package itertools

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// selection is an iterator of tuples whose items are picked from pools by a vector of indices.
type selection struct {
	object.Header
	pool    []object.Value   // for every position
	pools   [][]object.Value // of a product: one for each position
	size    int              // of each tuple
	indices []int            // of the latest tuple; a permutation keeps the unused ones after those, ascending
	started bool
	ended   bool
}

var (
	productType      = newType[selection]("product")
	combinationsType = newType[selection]("combinations")
	multisetsType    = newType[selection]("combinations_with_replacement")
	permutationsType = newType[selection]("permutations")
)

func init() {
	defineSelection(productType, "Yield the Cartesian product of the iterables, as nested for loops would.",
		object.Fn3("product($type, /, *iterables, repeat=1)", newProduct), (*selection).nextProduct)
	defineSelection(combinationsType, "Yield the subsequences of length r of the iterable.",
		object.Fn3("combinations($type, /, iterable, r)", newCombinations), (*selection).nextCombination)
	defineSelection(multisetsType, "Yield the subsequences of length r of the iterable, in which an item may be repeated.",
		object.Fn3("combinations_with_replacement($type, /, iterable, r)", newMultisets), (*selection).nextMultiset)
	defineSelection(permutationsType, "Yield the arrangements of r items of the iterable, or of all of them.",
		object.Fn3("permutations($type, /, iterable, r=None)", newPermutations), (*selection).nextPermutation)
}

// defineSelection completes a type. advance moves the indices on, or reports that they were the last.
func defineSelection(typ *object.Type, doc string, construct *object.Spec, advance func(*selection) bool) {
	define(typ, doc, construct, func(_ *object.Thread, s *selection) (object.Value, error) {
		if s.ended = s.ended || s.started && !advance(s); s.ended {
			return object.Nil, nil
		}
		s.started = true
		tuple := object.MakeTuple(s.size)
		items := tuple.Items()
		for i, index := range s.indices[:s.size] {
			items[i] = s.poolAt(i)[index]
		}
		return tuple.Value(), nil
	})
	picklable(typ, func(s *selection) ([]object.Value, object.Value) { return s.save(typ == productType) }, restoreSelection)
}

func (s *selection) poolAt(position int) []object.Value {
	if s.pools != nil {
		return s.pools[position]
	}
	return s.pool
}

func newProduct(t *object.Thread, class *object.Type, iterables []object.Value, repeat int) (object.Value, error) {
	switch {
	case repeat < 0:
		return object.Nil, object.ValueError.Exception("repeat argument cannot be negative")
	case repeat == 0:
		iterables = nil
	case t.CheckSize(repeat, len(iterables)*3*object.ValueSize) != nil:
		return object.Nil, object.OverflowError.Exception("repeat argument too large")
	}
	s := object.New[selection](class)
	for _, iterable := range iterables {
		pool, err := t.Collect(iterable)
		if err != nil {
			return object.Nil, err
		}
		s.pools, s.ended = append(s.pools, pool), s.ended || len(pool) == 0
	}
	s.pools = slices.Repeat(s.pools, repeat)
	s.size, s.indices = len(s.pools), make([]int, len(s.pools))
	return s.Value(), nil
}

func (s *selection) nextProduct() bool {
	for i := s.size - 1; i >= 0; i-- {
		if s.indices[i]++; s.indices[i] < len(s.pools[i]) {
			return true
		}
		s.indices[i] = 0
	}
	return false
}

func newSelection(t *object.Thread, class *object.Type, iterable object.Value, size int) (s *selection, err error) {
	s = object.New[selection](class)
	if s.pool, err = t.Collect(iterable); err != nil {
		return nil, err
	}
	if s.size = size; size < 0 {
		return nil, object.ValueError.Exception("r must be non-negative")
	}
	return s, t.CheckSize(size, object.ValueSize)
}

// startDistinct starts a selection without repeats at the first n indices.
func (s *selection) startDistinct(n int) object.Value {
	if s.ended = s.size > len(s.pool); !s.ended {
		s.indices = make([]int, n)
		for i := range s.indices {
			s.indices[i] = i
		}
	}
	return s.Value()
}

func newCombinations(t *object.Thread, class *object.Type, iterable object.Value, size int) (object.Value, error) {
	s, err := newSelection(t, class, iterable, size)
	if err != nil {
		return object.Nil, err
	}
	return s.startDistinct(size), nil
}

func (s *selection) nextCombination() bool {
	for i := s.size - 1; i >= 0; i-- {
		if index := s.indices[i]; index < len(s.pool)-(s.size-i) {
			for j := i; j < s.size; j++ {
				index++
				s.indices[j] = index
			}
			return true
		}
	}
	return false
}

func newMultisets(t *object.Thread, class *object.Type, iterable object.Value, size int) (object.Value, error) {
	s, err := newSelection(t, class, iterable, size)
	if err != nil {
		return object.Nil, err
	}
	s.indices, s.ended = make([]int, size), size > 0 && len(s.pool) == 0
	return s.Value(), nil
}

func (s *selection) nextMultiset() bool {
	for i := s.size - 1; i >= 0; i-- {
		if index := s.indices[i] + 1; index < len(s.pool) {
			for j := i; j < s.size; j++ {
				s.indices[j] = index
			}
			return true
		}
	}
	return false
}

func newPermutations(t *object.Thread, class *object.Type, iterable, r object.Value) (object.Value, error) {
	if !r.IsNone() && !r.IsInt() {
		return object.Nil, object.TypeError.Exception("Expected int as r")
	}
	size, err := t.SliceIndex(r, 0)
	if err != nil {
		return object.Nil, err
	}
	s, err := newSelection(t, class, iterable, size)
	if err != nil {
		return object.Nil, err
	}
	if r.IsNone() {
		s.size = len(s.pool)
	}
	return s.startDistinct(len(s.pool)), nil
}

// nextPermutation gives the last position that can have one the smallest greater index among those
// after it. The indices after a position that cannot are kept ascending by moving its own to the end.
func (s *selection) nextPermutation() bool {
	for i := s.size - 1; i >= 0; i-- {
		index, later := s.indices[i], s.indices[i+1:]
		if j, _ := slices.BinarySearch(later, index+1); j < len(later) {
			s.indices[i], later[j] = later[j], index
			return true
		}
		copy(s.indices[i:], later)
		s.indices[len(s.indices)-1] = index
	}
	return false
}

func (s *selection) save(product bool) (args []object.Value, state object.Value) {
	switch {
	case s.ended && product:
		return []object.Value{object.TupleOf()}, object.Nil
	case s.ended:
		return []object.Value{object.TupleOf(), object.Int(1)}, object.Nil
	case product:
		for _, pool := range s.pools {
			args = append(args, object.TupleOf(pool...))
		}
	default:
		args = []object.Value{object.TupleOf(s.pool...), object.Int(s.size)}
	}
	if !s.started {
		return args, object.Nil
	}
	indices := object.MakeTuple(len(s.indices))
	for i, index := range s.indices {
		indices.Items()[i] = object.Int(index)
	}
	return args, indices.Value()
}

func restoreSelection(t *object.Thread, s *selection, state object.Value) error {
	if state.Tuple() == nil || state.Tuple().Len() != len(s.indices) {
		return object.ValueError.Exception("invalid arguments")
	}
	for i, v := range state.Tuple().Items() {
		index, err := t.AsInt(v)
		if err != nil {
			return err
		}
		s.indices[i] = max(min(index, len(s.poolAt(i))-1), 0)
	}
	s.started = true
	return nil
}

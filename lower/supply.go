package lower

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir/ssa"
)

// supply holds blank objects for one place in the code that allocates. Native code takes them
// without a call, so it keeps its registers, and Go allocates them many at a time.
type supply struct {
	left   int
	blanks [maxSupply]*object.Header
	batch  int // doubles with each refill, so that code that seldom runs wastes little
	make   maker
}

const maxSupply = 32

// maker fills a slice with new objects.
type maker func([]*object.Header)

func each(allocate func() *object.Header) maker {
	return func(into []*object.Header) {
		// They are taken from the end, and memory is best used upwards.
		for i := len(into) - 1; i >= 0; i-- {
			into[i] = allocate()
		}
	}
}

var (
	refillHelper = ssa.NewHelper((*supply).refill)
	takeHelper   = ssa.NewHelper((*supply).take)
)

func (s *supply) refill() int {
	s.batch = min(max(2*s.batch, 1), maxSupply)
	s.make(s.blanks[:s.batch])
	return s.batch
}

func (s *supply) take() (blank *object.Header) {
	if s.left == 0 {
		s.left = s.refill()
	}
	s.left--
	blank, s.blanks[s.left] = s.blanks[s.left], nil
	return blank
}

// fresh returns a new object.
func (b *builder) fresh(m maker) *ssa.Value {
	s := pointer(b, &supply{make: m})
	if b.dead() || b.block.Cold {
		p, _ := b.callQuietly(takeHelper, s)
		return p
	}
	left := b.loadRaw(ssa.I64, s, unsafe.Offsetof(supply{}.left))
	left = b.either(test{ssa.Ne, left, b.word(0)}, func() []*ssa.Value { return words(left) }, func() []*ssa.Value {
		b.block = b.coldContinuation()
		refilled, _ := b.callQuietly(refillHelper, s)
		return words(refilled)
	})[0]
	left = b.block.Binary(ssa.Sub, left, b.word(1))
	b.storeRaw(ssa.I64, s, unsafe.Offsetof(supply{}.left), left)
	place := ssa.Address{Base: s, Index: left, Scale: 8, Offset: int32(unsafe.Offsetof(supply{}.blanks))}
	p := b.block.Load(ssa.Pointer, place)
	b.block.Store(ssa.Pointer, place, b.null()) // or a weak reference would outlast the object
	return p
}

// untracedChunk is the size of the allocation that tuples of numbers share. One of them that
// survives keeps it all.
const untracedChunk = 512

// maker returns the maker of a virtual object's blanks.
func (b *builder) maker(s *objectState) maker {
	allocate, shape, size := s.obj.layout.allocate, s.shape, len(s.values)
	mayPoint := func(v val) bool { return v.tag() == nil || v.tag().Value().OnHeap() }
	if s.obj.layout != tupleLayout || slices.ContainsFunc(s.values, mayPoint) {
		return each(func() *object.Header { return allocate(shape, size) })
	}
	return func(into []*object.Header) {
		for chunk := range slices.Chunk(into, max(1, untracedChunk/((size+1)*object.ValueSize))) {
			object.MakeUntracedTuples(chunk, size)
		}
	}
}

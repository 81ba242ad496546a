package lower

import (
	"slices"
	"unsafe"
	"weak"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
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

// refillsPerSample makes up for the cost of a weak pointer.
const refillsPerSample = 16

// learning returns a maker of empty containers with the room that earlier ones came to need. like
// looks at one of those, and returns what allocates the next ones.
func learning[T any](like func(*T) func() *object.Header) maker {
	var sample weak.Pointer[T]
	next, refills := each(like(new(T))), 0
	return func(into []*object.Header) {
		if earlier := sample.Value(); earlier != nil {
			next, sample = each(like(earlier)), weak.Pointer[T]{}
		}
		next(into)
		if refills++; refills == 1 || refills%refillsPerSample == 0 {
			sample = weak.Make(object.As[T](into[len(into)-1].Value()))
		}
	}
}

// maxLearntEntries bounds the room that a dict is given unasked.
const maxLearntEntries = 16

var (
	emptyListLayout = &layout{
		allocate: func(*object.Shape, int) *object.Header { return &object.NewList().Header },
		maker: func() maker {
			return learning(func(l *object.List) func() *object.Header {
				tag, n := l.Tag(), min(l.Len(), object.MaxListRoom)
				return func() *object.Header { return &object.RoomyList(tag, n).Header }
			})
		},
	}
	emptyDictLayout = &layout{
		allocate: func(*object.Shape, int) *object.Header { return &object.NewDict().Header },
		maker: func() maker {
			return learning(func(d *object.Dict) func() *object.Header {
				n := min(d.Len(), maxLearntEntries)
				return func() *object.Header { return &object.NewDictSized(n).Header }
			})
		},
	}
)

// giveEmpty ends an instruction with a new list or dict. As the default of a dict's get or
// setdefault, it is not allocated unless the key is missing.
func (b *builder) giveEmpty(l *layout, typ *object.Type) {
	v := b.newOf(l, typ)
	if call := b.in.Next(); call.Op != ir.Call || len(call.List) != 2 || call.List[1] != b.in.Dst || b.in.Dst.Number() < b.act.program.Variables || !takesDefault(b.get(call.A)) {
		v = b.real(v)
	}
	b.give(v)
}

func takesDefault(callee val) bool {
	known, ok := callee.value()
	return ok && (known == object.DictType.Dict().GetString("get") || known == object.DictType.Dict().GetString("setdefault"))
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
	if s.obj.layout.maker != nil {
		return s.obj.layout.maker()
	}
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

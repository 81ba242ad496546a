package codegen

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
)

// Code is a compiled function. It keeps alive the pointers and helpers that its
// instructions name, so it must stay reachable while any frame runs or may resume
// in it.
type Code struct {
	// Entry is the address for native.Run, CallNative and Return.
	Entry uintptr
	// FrameSize is the number of slots that a frame needs, spills included.
	FrameSize int
	// Size is the number of bytes of machine code.
	Size int
	// Region is the code's memory, to be freed when no frame can use it any more.
	// It does not refer to the Code, so it can be the argument of a cleanup.
	Region *native.Region
	// Owner is for the caller's own use.
	Owner any

	table     native.Exits
	exits     []Site
	calls     []Site
	resumes   []uint32 // the offset at which each of calls resumes, ascending
	constants []native.Slot
	helpers   []*ssa.Helper
}

// Site is an exit or a call, with what its ssa.State asked to be recoverable.
type Site struct {
	// Info is the state's Info; nil for a call without a state.
	Info any

	code   *Code
	places []mir.Operand
}

// describe copies what Go needs to know about f out of the compiler's memory.
func (c *Code) describe(f *mir.Func, out emit.Output) {
	c.FrameSize, c.Size, c.table.Code = f.FrameSize, len(out.Code), c
	c.constants = make([]native.Slot, len(f.Constants))
	for i, k := range f.Constants {
		if c.constants[i].P = k.Pointer; k.Pointer == nil {
			c.constants[i].N = f.Bits(mir.Operand{Kind: mir.Constant, N: int32(i)})
		}
	}

	total := 0
	for _, site := range f.Exits {
		total += len(site.Places)
	}
	for _, call := range out.Calls {
		total += len(call.Site.Places)
	}
	places := make([]mir.Operand, 0, total)
	keep := func(s *mir.Site) Site {
		places = append(places, s.Places...)
		site := Site{code: c, places: places[len(places)-len(s.Places):]}
		if s.State != nil {
			site.Info = s.State.Info
		}
		return site
	}

	c.exits, c.table.PointerMasks = make([]Site, len(f.Exits)), make([]uint32, len(f.Exits))
	for i, site := range f.Exits {
		c.exits[i] = keep(site)
		for _, place := range site.Places {
			if place.IsPointer() {
				c.table.PointerMasks[i] |= uint32(place.Reg().Set())
			}
		}
	}
	c.calls, c.resumes, c.helpers = make([]Site, len(out.Calls)), make([]uint32, len(out.Calls)), make([]*ssa.Helper, len(out.Calls))
	for i, call := range out.Calls {
		c.calls[i], c.resumes[i], c.helpers[i] = keep(call.Site), uint32(call.Resume), call.Site.Helper
	}
}

// ExitOf returns the code and the site of a result whose Outcome is native.Exited.
func ExitOf(r native.Result) (*Code, *Site) {
	c := (*native.Exits)(r.P).Code.(*Code)
	return c, &c.exits[r.ID]
}

// CallAt returns the call that has a frame's resume address, or nil if that is
// not in this code.
func (c *Code) CallAt(resume uintptr) *Site {
	if offset := resume - c.Entry; offset < uintptr(c.Size) {
		if i, found := slices.BinarySearch(c.resumes, uint32(offset)); found {
			return &c.calls[i]
		}
	}
	return nil
}

// Len is the number of values in the site's state.
func (s *Site) Len() int { return len(s.places) }

// Read returns the value at index i of the state's Values: a Ptr in P, an Int or
// a Float's bits in N. It reads the frame's spill slots and, for an exit, the
// registers that the context holds until the next native.Run; for a call, ctx may
// be nil.
func (s *Site) Read(ctx *native.Context, frame unsafe.Pointer, i int) native.Slot {
	switch place := s.places[i]; place.Kind {
	case mir.InRegister:
		r := place.Reg()
		if r.IsFloat() {
			return native.Slot{N: ctx.FloatBits(r.Number())}
		}
		if place.IsPointer() {
			return native.Slot{P: ctx.Pointer(r.Number())}
		}
		return native.Slot{N: ctx.Word(r.Number())}
	case mir.InSlot:
		word := unsafe.Add(frame, place.SlotOffset())
		if place.IsPointer() {
			return native.Slot{P: *(*unsafe.Pointer)(word)}
		}
		return native.Slot{N: *(*uint64)(word)}
	default:
		return s.code.constants[place.N]
	}
}

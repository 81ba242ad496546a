package object

import "unsafe"

// stack is a thread's frames, in chunks that never move.
type stack struct {
	// Limit is the highest Top that a frame in the current chunk may have.
	Limit uintptr
	// MaxDepth is the recursion limit.
	MaxDepth int32

	chunks  [][]Value
	current int
	root    *Frame // below all frames; it has no Code
}

const (
	firstChunkSlots = 1 << 10
	maxChunkSlots   = 1 << 20
	// minStackLimit keeps a small size limit from cutting ordinary recursion short.
	minStackLimit = 128 << 20
)

func (t *Thread) initStack() {
	t.chunks = [][]Value{make([]Value, firstChunkSlots)}
	t.root = t.useChunk(0)
	t.root.Top = t.root.address() + uintptr(HeaderSlots*ValueSize)
	t.SetTop(t.root)
}

func (t *Thread) useChunk(i int) *Frame {
	chunk := t.chunks[i]
	t.current, t.Limit = i, uintptr(unsafe.Pointer(&chunk[len(chunk)-StackSlack]))
	return (*Frame)(unsafe.Pointer(&chunk[0]))
}

// nextChunk moves on to a chunk with room for a frame of so many slots, and returns its start.
func (t *Thread) nextChunk(slots int) (*Frame, error) {
	next := t.current + 1
	if next == len(t.chunks) || len(t.chunks[next]) < slots+StackSlack {
		size := max(min(8*len(t.chunks[t.current]), maxChunkSlots), slots+StackSlack)
		if err := checkSize(size+next*maxChunkSlots, ValueSize, max(t.Engine.SizeLimit, minStackLimit)); err != nil {
			return nil, err
		}
		t.chunks = append(t.chunks[:next], make([]Value, size))
	}
	return t.useChunk(next), nil
}

// Top returns the innermost frame, which may be out of date.
func (t *Thread) Top() *Frame { return (*Frame)(t.Context.Frame) }

// SetTop makes f the innermost frame.
func (t *Thread) SetTop(f *Frame) { t.Context.Frame = unsafe.Pointer(f) }

// Current returns the innermost frame, or nil if no Python code is running.
func (t *Thread) Current() *Frame {
	f := t.Top()
	if f.Resume != 0 {
		f = t.Engine.Runner.Settle(t, f)
		t.SetTop(f)
	}
	if f.Code == nil {
		return nil
	}
	return f
}

// Caller returns the frame that called f, or nil.
func (t *Thread) Caller(f *Frame) *Frame {
	if f.Back == nil || f.Back.Code == nil {
		return nil
	}
	if f.Back.Resume != 0 {
		f.Back = t.Engine.Runner.Settle(t, f.Back)
	}
	return f.Back
}

// settle brings target up to date, if it is one of the thread's frames.
func (t *Thread) settle(target *Frame) bool {
	if t.Top() == target {
		t.Current()
		return true
	}
	for f := t.Top(); f != nil; f = f.Back {
		if f.Back == target {
			t.Caller(f)
			return true
		}
	}
	return false
}

// CurrentBuiltins returns the built-in namespace of the running code.
func (t *Thread) CurrentBuiltins() Value {
	if f := t.Top(); f.Code != nil {
		return f.Func.Builtins
	}
	return t.Engine.Builtins.Dict().Value()
}

// TooDeep returns the error for a call past the recursion limit.
func TooDeep() error { return RecursionError.Exception("maximum recursion depth exceeded") }

// Room returns the place for a frame of fn's above back, or nil if Push must find one.
func (t *Thread) Room(back *Frame, fn *Function) *Frame {
	if back.Top+uintptr(fn.Code.FrameSlots*ValueSize) > t.Limit || back.Depth >= t.MaxDepth {
		return nil
	}
	return frameAt(back.Top)
}

// Start fills in the head of a frame that Room has placed. It sets each field by itself, which Go
// does much faster than it copies a struct.
func (f *Frame) Start(back *Frame, fn *Function) {
	f.Back, f.Func, f.Extra, f.Code = back, fn, nil, fn.Code
	f.Resume, f.Top, f.PC, f.Depth, f.Flags, f.Await, f.Capacity = 0, back.Top+uintptr(fn.Code.FrameSlots*ValueSize), 0, back.Depth+1, 0, 0, 0
}

// Push starts a frame for fn, with its variables unbound.
func (t *Thread) Push(fn *Function) (*Frame, error) {
	back := t.Top()
	f := t.Room(back, fn)
	if f != nil {
		f.Start(back, fn)
		t.SetTop(f)
	} else {
		if back.Depth >= t.MaxDepth {
			return nil, TooDeep()
		}
		var err error
		if f, err = t.pushInNextChunk(Frame{Back: back, Func: fn, Depth: back.Depth + 1, Code: fn.Code}, fn.Code.FrameSlots); err != nil {
			return nil, err
		}
	}
	variables := f.Registers(0, max(len(f.Code.LocalsPlusNames), f.Code.Arity))
	for i := 0; i < len(variables); i++ { // quicker than clear for so few
		variables[i].p, variables[i].n = nil, 0
	}
	return f, nil
}

func (t *Thread) pushInNextChunk(head Frame, slots int) (*Frame, error) {
	f, err := t.nextChunk(slots)
	if err != nil {
		return nil, err
	}
	*f = head
	f.Top = f.address() + uintptr(slots*ValueSize)
	f.Flags |= StartsChunk
	t.SetTop(f)
	return f, nil
}

// Grow gives the innermost frame, of which only the first keep registers matter, a size in slots.
// The frame may move.
func (t *Thread) Grow(slots, keep int) (*Frame, error) {
	f := t.Top()
	top := f.address() + uintptr(slots*ValueSize)
	switch {
	case f.Capacity > 0:
		if slots > int(f.Capacity) {
			f = f.MoveToHeap(slots)
		}
	case top <= t.Limit:
		f.Top = top
	case f.Flags&StartsChunk != 0 || f.Extra != nil:
		f = f.MoveToHeap(slots)
	default:
		moved, err := t.pushInNextChunk(*f, slots)
		if err != nil {
			return f, err
		}
		copy(moved.Registers(0, keep), f.Registers(0, keep))
		f = moved
	}
	t.SetTop(f)
	return f, nil
}

// Pop ends f, the innermost frame.
func (t *Thread) Pop(f *Frame) {
	t.Context.Frame = unsafe.Pointer(f.Back)
	if f.Flags&^ReturnsToGo != 0 {
		t.release(f)
	}
}

func (t *Thread) release(f *Frame) {
	if f.Flags&InGenerator != 0 {
		f.Extra.Generator.State, f.Extra.Generator.Frame = Finished, nil
	}
	if f.Flags&HasObject != 0 {
		t.detach(f)
	}
	if f.Flags&StartsChunk != 0 {
		t.useChunk(t.current - 1)
	}
	if f.Flags&^ReturnsToGo == InGenerator {
		f.recycle()
	}
}

// ScrubStack forgets what dead frames and finished calls have left above the innermost frame, so
// that Go's collector can free it.
func (t *Thread) ScrubStack() {
	chunk := t.chunks[t.current]
	clear(chunk[int(t.Top().Top-uintptr(unsafe.Pointer(&chunk[0])))/ValueSize:])
	clear(t.chunks[t.current+1:])
	t.chunks = t.chunks[:t.current+1]
	clear(t.scratch[len(t.scratch):cap(t.scratch)])
	t.ReleasePointers()
	clear(t.pair.Items())
	t.Transfer, t.Returned, t.Pushed = Nil, Nil, nil
}

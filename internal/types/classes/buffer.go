package classes

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
)

// Two of inspect.BufferFlags.
const (
	bufferWritable     = 0x1
	bufferFullReadOnly = 0x11c
)

var releaseBuffer = method{object.Name("__release_buffer__"), "buffer", "Release the buffer object that exposes the underlying memory of the object."}

func wrapBuffer(f bufferFunc, _ int, _ *object.Slots) wrapper {
	return wrapper{fixed: func(t *object.Thread, self, flagsArg, _ object.Value) (object.Value, error) {
		flags, err := t.AsInt(flagsArg)
		if err != nil {
			return object.Nil, err
		}
		buffer, err := f(t, self)
		if err != nil {
			return object.Nil, err
		}
		if buffer.ReadOnly && flags&bufferWritable != 0 {
			buffer.Close()
			return object.Nil, object.BufferError.Exception("Object is not writable.")
		}
		return binary.ViewOf(t, self, buffer), nil
	}}
}

// releaseView is the __release_buffer__ of built-in types.
func releaseView(t *object.Thread, self, view, _ object.Value) (object.Value, error) {
	if view.Type() != binary.MemoryViewType {
		return object.Nil, object.TypeError.Exception("expected a memoryview object")
	}
	lender, err := t.GetAttrString(view, "obj")
	switch {
	case err != nil:
		return object.Nil, object.ValueError.Exception("memoryview's buffer has already been released")
	case lender != self:
		return object.Nil, object.ValueError.Exception("memoryview's buffer does not point to this object")
	}
	return t.CallMethod(view, t.Intern("release"))
}

func dispatchBuffer(t *object.Thread, self object.Value) (object.Buffer, error) {
	view, err := invoke(t, self, nameBuffer, object.Int(bufferFullReadOnly))
	if err != nil {
		return object.Buffer{}, err
	}
	if view.Type() != binary.MemoryViewType {
		return object.Buffer{}, object.TypeError.Exception("__buffer__ returned non-memoryview object")
	}
	buffer, err := t.Buffer(view)
	inner := buffer
	if err == nil {
		buffer.Release = func() {
			inner.Close()
			if _, err := t.CallSpecial(self, releaseBuffer.name, view); err != nil {
				t.Engine.Unraisable(t, err, "Exception ignored in __release_buffer__ of "+self.TypeName(), object.Nil)
			}
		}
	}
	return buffer, err
}

package native

import (
	"testing"
	"unsafe"
)

func needNative(tb testing.TB) {
	if err := Supported(); err != nil {
		tb.Skip(err)
	}
}

func TestLeaveStubs(t *testing.T) {
	needNative(t)
	frame := unsafe.Pointer(new([2]Slot))
	c := &Context{Frame: frame}
	for code := range LeaveCodes {
		want := Result{Outcome: Left, ID: uint32(code), P: unsafe.Pointer(c), N: 42}
		if got := Run(c, LeaveStub(code), want.P, want.N); got != want || c.Frame != frame {
			t.Errorf("got %+v in frame %p, want %+v in %p", got, c.Frame, want, frame)
		}
	}
}

func TestMemoryIsGivenBack(t *testing.T) {
	needNative(t)
	var m Memory
	for size := 1; size < 100_000; size = size*3 + 1 {
		r, err := m.Install(make([]byte, size))
		if err != nil {
			t.Fatal(err)
		}
		if m.Used() < int64(size) || r.Address()%CodeAlignment != 0 {
			t.Errorf("%d bytes at %#x count as %d", size, r.Address(), m.Used())
		}
		r.Free()
		r.Free()
		if m.Used() != 0 {
			t.Fatalf("%d bytes are still counted", m.Used())
		}
	}
}

func BenchmarkRun(b *testing.B) {
	needNative(b)
	c := &Context{Frame: unsafe.Pointer(new([2]Slot))}
	for b.Loop() {
		Run(c, LeaveStub(0), nil, 0)
	}
}

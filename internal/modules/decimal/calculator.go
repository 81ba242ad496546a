package decimal

import (
	"github.com/krait/krait/internal/decnum"
	"github.com/krait/krait/internal/object"
)

// calculator is what an engine computes with. No Python code runs during an operation, so its
// threads can share one.
type calculator struct {
	decnum.Context
	host host

	chunk *[chunkSize]number
	left  int // how many of the chunk are still blank

	format formatCache
}

// chunkSize Decimals are allocated at once, which is most of the cost of a sum. One that survives
// keeps the others, so they are few, and none has more than chunkedBytes on the heap.
const chunkSize, chunkedBytes = 12, 128

var blankHeader = object.New[number](decimalType).Header

// box returns x as an exact Decimal.
func (c *calculator) box(x decnum.Decimal) object.Value {
	if x.ExtraBytes() > chunkedBytes {
		return boxAs(decimalType, x)
	}
	if c.left == 0 {
		c.chunk, c.left = new([chunkSize]number), chunkSize
	}
	c.left--
	n := &c.chunk[c.left]
	n.Header, n.Decimal = blankHeader, x
	return n.Value()
}

func boxAs(class *object.Type, x decnum.Decimal) object.Value {
	n := object.New[number](class)
	n.Decimal = x
	return n.Value()
}

// host puts operations under the limits of the thread that runs them.
type host struct{ t *object.Thread }

func (h *host) Poll() error { return h.t.Halted() }

func (h *host) Reserve(digits int) error {
	if digits > decnum.MaxDigits {
		return object.NewException(object.MemoryError)
	}
	return h.t.CheckSize(digits, 1)
}

// run calls work, which runs no Python code, and leaves what that raises in c.Raised.
func (c *calculator) run(t *object.Thread, settings *decnum.Settings, work func(*decnum.Context)) (err error) {
	defer decnum.Recover(&err)
	work(c.begin(t, settings))
	return nil
}

// begin readies the calculator for an operation, for which the caller has deferred decnum.Recover.
func (c *calculator) begin(t *object.Thread, settings *decnum.Settings) *decnum.Context {
	c.host.t, c.Settings, c.Raised = t, *settings, 0
	return &c.Context
}

// compute returns the result of an operation, once c has had the conditions that it raises.
func (c *context) compute(t *object.Thread, operation func(*decnum.Context) decnum.Decimal) (_ object.Value, err error) {
	defer decnum.Recover(&err)
	return c.finish(operation(c.state.begin(t, &c.Settings)))
}

// computeBinary is compute without a closure, for the operators.
func (c *context) computeBinary(t *object.Thread, operation binaryFunc, x, y decnum.Decimal) (_ object.Value, err error) {
	defer decnum.Recover(&err)
	return c.finish(operation(c.state.begin(t, &c.Settings), x, y))
}

func (c *context) finish(result decnum.Decimal) (object.Value, error) {
	if err := c.raise(c.state.Raised); err != nil {
		return object.Nil, err
	}
	return c.state.box(result), nil
}

// write returns the str that text appends to an empty buffer.
func (c *context) write(t *object.Thread, text func(*decnum.Context, []byte) []byte) (_ object.Value, err error) {
	defer decnum.Recover(&err)
	return t.Strs.FromBytes(text(c.state.begin(t, &c.Settings), t.Engine.Scratch[:0])).Value(), nil
}

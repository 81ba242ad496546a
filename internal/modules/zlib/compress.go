package zlib

import (
	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/object"
)

type compressor struct {
	object.Header
	encoder *deflate.Encoder // nil once the stream has ended
}

var compressorType = object.NewType[compressor]("zlib.Compress", object.ObjectType, 0)

func init() {
	compressorType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn2("compress($self, data, /)", func(t *object.Thread, c *compressor, data []byte) (object.Value, error) {
				return c.encode(data, deflate.NoFlush, "compressing data")
			}).WithDoc("Compress more data, and return the output that is ready."),
			object.Fn2("flush($self, mode=4, /)", func(t *object.Thread, c *compressor, mode int) (object.Value, error) {
				if deflate.Flush(mode) == deflate.NoFlush {
					return object.BytesFromString(""), nil
				}
				return c.encode(nil, deflate.Flush(mode), "flushing")
			}).WithDoc("Return the pending output. By default this ends the stream."),
		)
		defineCopy(d, func(_ *object.Thread, c *compressor) (object.Value, error) {
			if c.encoder == nil {
				return object.Nil, object.ValueError.Exception("Inconsistent stream state")
			}
			return wrapEncoder(c.encoder.Clone()), nil
		})
	})
}

func wrapEncoder(e *deflate.Encoder) object.Value {
	c := object.New[compressor](compressorType)
	c.encoder = e
	return c.Value()
}

func (c *compressor) encode(data []byte, flush deflate.Flush, doing string) (object.Value, error) {
	if c.encoder == nil || flush < 0 || flush > deflate.BlockFlush {
		return object.Nil, errorType.Errorf("Error -2 while %s: inconsistent stream state", doing)
	}
	out := c.encoder.Encode(data, flush)
	if flush == deflate.Finish {
		c.encoder = nil
	}
	return object.NewBytes(out), nil
}

// options translates zlib's parameters and reports whether they are valid.
func options(level, wbits, memLevel, strategy int) (deflate.Options, bool) {
	o := deflate.Options{Level: level, MemLevel: memLevel, Strategy: deflate.Strategy(strategy)}
	o.Wrapper, o.WindowBits = splitWbits(wbits)
	if level == -1 {
		o.Level = 6
	}
	if wbits == 8 {
		o.WindowBits = 9
	}
	within := func(n, low, high int) bool { return low <= n && n <= high }
	return o, within(o.Level, 0, 9) && within(o.WindowBits, 9, 15) && within(memLevel, 1, 9) &&
		within(strategy, 0, int(deflate.FixedCodes)) && o.Wrapper != deflate.Detect
}

func compress(t *object.Thread, data []byte, level, wbits int) (object.Value, error) {
	o, ok := options(level, wbits, 8, 0)
	if !ok {
		return object.Nil, errorType.Exception("Bad compression level")
	}
	var out []byte
	t.Blocking(func() { out = deflate.NewEncoder(o).Encode(data, deflate.Finish) })
	return object.NewBytes(out), nil
}

func newCompressor(_ *object.Thread, level, method, wbits, memLevel, strategy int, dictionary []byte) (object.Value, error) {
	o, ok := options(level, wbits, memLevel, strategy)
	switch {
	case !ok || method != deflated:
		return object.Nil, object.ValueError.Exception("Invalid initialization option")
	case len(dictionary) > 0 && o.Wrapper == deflate.Gzip:
		return object.Nil, object.ValueError.Exception("Invalid dictionary")
	}
	o.Dictionary = dictionary
	return wrapEncoder(deflate.NewEncoder(o)), nil
}

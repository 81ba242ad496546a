package zlib

import (
	"math"

	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/object"
)

// decompressor is a Decompress, whose caller passes unread input again, or a _ZlibDecompressor,
// which keeps it.
type decompressor struct {
	object.Header
	decoder *deflate.Decoder
	unread  string // input that a limit on the output held back
	unused  string // input past the end of the stream
	limited bool   // the last call stopped at its limit
	closed  bool
}

var (
	decompressorType = object.NewType[decompressor]("zlib.Decompress", object.ObjectType, 0)
	bufferedType     = object.NewType[decompressor]("zlib._ZlibDecompressor", object.ObjectType, 0)
)

func init() {
	decompressorType.Define(func(d *object.Definition) {
		defineProgress(d)
		object.Field(d, "unconsumed_tail", func(z *decompressor) object.Value { return object.BytesFromString(z.unread) })
		d.Methods(
			object.Fn3("decompress($self, data, /, max_length=0)", decompressMore).WithDoc("Decompress more data, up to a limit unless that is zero."),
			object.Fn2("flush($self, length=16384, /)", flushDecompressor).WithDoc("Return the remaining output."),
		)
		defineCopy(d, func(_ *object.Thread, z *decompressor) (object.Value, error) {
			if z.closed {
				return object.Nil, object.ValueError.Exception("Inconsistent stream state")
			}
			c := object.New[decompressor](decompressorType)
			c.decoder, c.unread, c.unused = z.decoder.Clone(), z.unread, z.unused
			return c.Value(), nil
		})
	})
	bufferedType.New = object.Fn3("_ZlibDecompressor($type, /, wbits=15, zdict=?)", newDecompressor).Call
	bufferedType.Define(func(d *object.Definition) {
		defineProgress(d)
		object.Field(d, "needs_input", func(z *decompressor) object.Value { return object.Bool(!z.limited && !z.decoder.Done()) })
		d.Methods(object.Fn3("decompress($self, /, data, max_length=-1)", decompressBuffered).WithDoc("Decompress more data, up to a limit unless that is negative."))
	})
}

func defineProgress(d *object.Definition) {
	object.Field(d, "eof", func(z *decompressor) object.Value { return object.Bool(z.decoder.Done()) })
	object.Field(d, "unused_data", func(z *decompressor) object.Value { return object.BytesFromString(z.unused) })
}

// newDecoder returns nil if wbits is not valid.
func newDecoder(wbits int, dictionary []byte) *deflate.Decoder {
	wrapper, windowBits := splitWbits(wbits)
	if windowBits == 0 {
		windowBits = 15
	}
	if windowBits < 8 || windowBits > 15 {
		return nil
	}
	return deflate.NewDecoder(wrapper, windowBits, dictionary)
}

func newDecompressor(t *object.Thread, typ *object.Type, wbits int, preset object.Value) (object.Value, error) {
	var dictionary []byte
	if !preset.IsNil() {
		data, err := t.BytesOf(preset)
		if err != nil {
			return object.Nil, object.TypeError.Exception("zdict argument must support the buffer protocol")
		}
		dictionary = append([]byte{}, data...)
	}
	z := object.New[decompressor](typ)
	if z.decoder = newDecoder(wbits, dictionary); z.decoder == nil {
		return object.Nil, object.ValueError.Exception("Invalid initialization option")
	}
	return z.Value(), nil
}

func decodeError(err error) error {
	switch err {
	case deflate.ErrNeedDictionary:
		return errorType.Exception("Error 2 while decompressing data")
	case deflate.ErrWrongDictionary:
		return errorType.Exception("Error -3 while setting zdict: invalid input data")
	}
	return errorType.Errorf("Error -3 while decompressing data: %v", err)
}

// decode runs the decoder on data and notes what it leaves.
func (z *decompressor) decode(t *object.Thread, data string, limit int) (object.Value, error) {
	out, rest, err := z.decoder.Decode(object.ReadOnly(data), min(limit, t.Engine.SizeLimit))
	z.unread, z.limited = data[len(data)-len(rest):], len(out) == limit
	if z.decoder.Done() {
		z.unread, z.unused = "", z.unused+z.unread
	}
	switch {
	case err != nil:
		return object.Nil, decodeError(err)
	case len(out) == t.Engine.SizeLimit:
		return object.Nil, object.NewException(object.MemoryError)
	}
	return object.NewBytes(out), nil
}

func decompress(t *object.Thread, data []byte, wbits, bufferSize int) (object.Value, error) {
	z := decompressor{decoder: newDecoder(wbits, nil)}
	switch {
	case bufferSize < 0:
		return object.Nil, object.ValueError.Exception("bufsize must be non-negative")
	case z.decoder == nil:
		return object.Nil, errorType.Exception("Error -2 while preparing to decompress data: inconsistent stream state")
	}
	out, err := z.decode(t, object.View(data), math.MaxInt)
	if err == nil && !z.decoder.Done() {
		return object.Nil, errorType.Exception("Error -5 while decompressing data: incomplete or truncated stream")
	}
	return out, err
}

func decompressMore(t *object.Thread, z *decompressor, data []byte, limit int) (object.Value, error) {
	switch {
	case limit < 0:
		return object.Nil, object.ValueError.Exception("max_length must be non-negative")
	case limit == 0:
		limit = math.MaxInt
	}
	return z.decode(t, string(data), limit)
}

func flushDecompressor(t *object.Thread, z *decompressor, length int) (object.Value, error) {
	if length <= 0 {
		return object.Nil, object.ValueError.Exception("length must be greater than zero")
	}
	out, err := z.decode(t, z.unread, math.MaxInt)
	if z.closed = z.decoder.Done(); object.Matches(err, errorType) {
		return object.BytesFromString(""), nil // as in CPython, only decompress reports a bad stream
	}
	return out, err
}

func decompressBuffered(t *object.Thread, z *decompressor, data []byte, limit int) (object.Value, error) {
	if z.decoder.Done() {
		return object.Nil, object.EOFError.Exception("End of stream already reached")
	}
	if limit < 0 {
		limit = math.MaxInt
	}
	return z.decode(t, z.unread+string(data), limit)
}

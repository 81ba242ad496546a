// Package zlib is the module zlib.
//
// It is part of the engine's insides and is not offered as an API.
package zlib

import (
	"hash/crc32"

	"github.com/krait/krait/internal/deflate"
	"github.com/krait/krait/internal/object"
)

var errorType = object.NewType[object.Exception]("zlib.error", object.ExceptionType, object.Subclassable|object.WeakReferable)

// version is that of the zlib whose output package deflate matches.
const version = "1.2.13"

const deflated = 8 // the only method

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Compression in the DEFLATE format, and its checksums."))
	m.Types(errorType, bufferedType)
	m.Functions(
		object.Fn2("adler32(data, value=1, /)", checksum(deflate.Adler32)).WithDoc("Return the Adler-32 checksum of data, continuing from value."),
		object.Fn2("crc32(data, value=0, /)", checksum(func(sum uint32, data []byte) uint32 {
			return crc32.Update(sum, crc32.IEEETable, data)
		})).WithDoc("Return the CRC-32 checksum of data, continuing from value."),
		object.Fn3("compress(data, /, level=-1, wbits=15)", compress).WithDoc("Return data compressed."),
		object.Fn3("decompress(data, /, wbits=15, bufsize=16384)", decompress).WithDoc("Return data decompressed."),
		object.Fn6("compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)", newCompressor).WithDoc("Return a compressor for a stream."),
		object.Fn2("decompressobj(wbits=15, zdict=?)", func(t *object.Thread, wbits int, dictionary object.Value) (object.Value, error) {
			return newDecompressor(t, decompressorType, wbits, dictionary)
		}).WithDoc("Return a decompressor for a stream."),
	)
	for _, c := range []struct {
		name  string
		value int
	}{
		{"MAX_WBITS", 15}, {"DEFLATED", deflated}, {"DEF_MEM_LEVEL", 8}, {"DEF_BUF_SIZE", 16384},
		{"Z_NO_COMPRESSION", 0}, {"Z_BEST_SPEED", 1}, {"Z_BEST_COMPRESSION", 9}, {"Z_DEFAULT_COMPRESSION", -1},
		{"Z_DEFAULT_STRATEGY", 0}, {"Z_FILTERED", 1}, {"Z_HUFFMAN_ONLY", 2}, {"Z_RLE", 3}, {"Z_FIXED", 4},
		{"Z_NO_FLUSH", 0}, {"Z_PARTIAL_FLUSH", 1}, {"Z_SYNC_FLUSH", 2}, {"Z_FULL_FLUSH", 3}, {"Z_FINISH", 4}, {"Z_BLOCK", 5}, {"Z_TREES", 6},
	} {
		m.Set(c.name, object.Int(c.value))
	}
	m.Set("ZLIB_VERSION", object.String(version))
	m.Set("ZLIB_RUNTIME_VERSION", object.String(version))
	m.Set("__version__", object.String("1.0"))
	return nil
}

func checksum(update func(uint32, []byte) uint32) func(*object.Thread, []byte, object.Value) (object.Value, error) {
	return func(t *object.Thread, data []byte, start object.Value) (object.Value, error) {
		start, err := t.Index(start)
		if err != nil {
			return object.Nil, err
		}
		start, _ = t.Binary(object.And, start, object.Int(1<<32-1)) // of two ints
		return object.Int(update(uint32(start.Payload()), data)), nil
	}
}

// splitWbits takes apart the number that gives both the wrapper and the size of the window.
func splitWbits(wbits int) (wrapper deflate.Wrapper, windowBits int) {
	switch {
	case wbits < 0:
		return deflate.Raw, -wbits
	case wbits >= 32:
		return deflate.Detect, wbits - 32
	case wbits >= 16:
		return deflate.Gzip, wbits - 16
	}
	return deflate.Zlib, wbits
}

// defineCopy adds the three ways to copy a stream object.
func defineCopy[T any](d *object.Definition, clone func(*object.Thread, *T) (object.Value, error)) {
	d.Methods(
		object.Fn1("copy($self, /)", clone).WithDoc("Return an independent copy."),
		object.Fn1("__copy__($self, /)", clone),
		object.Fn2("__deepcopy__($self, memo, /)", func(t *object.Thread, self *T, _ object.Value) (object.Value, error) { return clone(t, self) }),
	)
}

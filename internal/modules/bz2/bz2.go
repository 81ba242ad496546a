// Package bz2 is the module _bz2.
//
// It is part of the engine's insides and is not offered as an API.
package bz2

import (
	"bytes"

	"github.com/krait/krait/internal/bzip"
	"github.com/krait/krait/internal/object"
)

type compressor struct {
	object.Header
	encoder *bzip.Encoder // nil once flushed
}

type decompressor struct {
	object.Header
	decoder bzip.Decoder
	ready   []byte // decoded, but beyond what was asked for
}

var (
	compressorType   = object.NewType[compressor]("_bz2.BZ2Compressor", object.ObjectType, 0)
	decompressorType = object.NewType[decompressor]("_bz2.BZ2Decompressor", object.ObjectType, 0)
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(compressorType, decompressorType)
	return nil
}

func init() {
	compressorType.New = object.Fn2("BZ2Compressor($type, compresslevel=9, /)", newCompressor).Call
	compressorType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn2("compress($self, data, /)", func(_ *object.Thread, c *compressor, data []byte) (object.Value, error) {
				if c.encoder == nil {
					return object.Nil, object.ValueError.Exception("Compressor has been flushed")
				}
				return object.NewBytes(c.encoder.Write(data)), nil
			}).WithDoc("Add data, and return the compressed data that is ready."),
			object.Fn1("flush($self, /)", func(_ *object.Thread, c *compressor) (object.Value, error) {
				encoder := c.encoder
				if c.encoder = nil; encoder == nil {
					return object.Nil, object.ValueError.Exception("Repeated call to flush()")
				}
				return object.NewBytes(encoder.Close()), nil
			}).WithDoc("Finish, and return the rest of the compressed data."),
		)
	})

	decompressorType.New = object.Fn1("BZ2Decompressor($type, /)", func(_ *object.Thread, class *object.Type) (object.Value, error) {
		return object.New[decompressor](class).Value(), nil
	}).Call
	decompressorType.Define(func(d *object.Definition) {
		d.Methods(object.Fn3("decompress($self, /, data, max_length=-1)", decompress).
			WithDoc("Add compressed data, and return up to max_length bytes of the content."))
		object.Field(d, "eof", func(d *decompressor) object.Value { return object.Bool(d.ended()) })
		object.Field(d, "needs_input", func(d *decompressor) object.Value { return object.Bool(len(d.ready) == 0 && !d.decoder.Done) })
		object.Field(d, "unused_data", func(d *decompressor) object.Value {
			if !d.ended() {
				return object.NewBytes(nil)
			}
			return object.NewBytes(bytes.Clone(d.decoder.Unused()))
		})
	})
}

func newCompressor(_ *object.Thread, class *object.Type, level int) (object.Value, error) {
	if level < 1 || level > 9 {
		return object.Nil, object.ValueError.Exception("compresslevel must be between 1 and 9")
	}
	c := object.New[compressor](class)
	c.encoder = bzip.NewEncoder(level)
	return c.Value(), nil
}

func (d *decompressor) ended() bool { return d.decoder.Done && len(d.ready) == 0 }

func decompress(t *object.Thread, d *decompressor, data []byte, limit int) (object.Value, error) {
	if d.ended() {
		return object.Nil, object.EOFError.Exception("End of stream already reached")
	}
	// Decoding past the limit tells whether more can be had without input.
	for d.decoder.Feed(data); limit < 0 || len(d.ready) <= limit; {
		content, err := d.decoder.Next()
		if err != nil {
			return object.Nil, t.Raise(object.OSError, object.String("Invalid data stream"))
		}
		if content == nil {
			break
		}
		if err := object.CheckSize(len(d.ready)+len(content), 1); err != nil {
			return object.Nil, err
		}
		d.ready = append(d.ready, content...)
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
	}
	n := len(d.ready)
	if limit >= 0 {
		n = min(n, limit)
	}
	out := d.ready[:n]
	d.ready = d.ready[n:]
	return object.NewBytes(out), nil
}

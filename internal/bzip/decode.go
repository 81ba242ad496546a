// Package bzip writes bzip2 streams, and reads them from input that comes in pieces.
//
// It is part of the engine's insides and is not offered as an API.
package bzip

import (
	"bytes"
	"compress/bzip2"
	"errors"
	"io"
	"math/bits"
)

// The 48-bit marks that start a block and the trailer. Each is followed by a checksum.
const (
	blockMark   = 0x314159265359
	trailerMark = 0x177245385090
	markBits    = 48
	headerSize  = 4
	// maxBlockBits is more than any valid block takes.
	maxBlockBits = 900000*20 + 1<<20
	// maxFalseMarks is more than chance gives. Each costs the decoding of a block.
	maxFalseMarks = 8
)

// ErrCorrupt is the error for input that is no bzip2 stream.
var ErrCorrupt = errors.New("bzip: invalid data stream")

// bitWriter appends bits, the most significant first.
type bitWriter struct {
	out     []byte
	pending uint64
	count   int
}

func (w *bitWriter) put(value uint64, n int) {
	w.pending, w.count = w.pending<<n|value, w.count+n
	for ; w.count >= 8; w.count -= 8 {
		w.out = append(w.out, byte(w.pending>>(w.count-8)))
	}
}

func (w *bitWriter) finish(checksum uint32) {
	w.put(trailerMark, markBits)
	w.put(uint64(checksum), 32)
	w.put(0, -w.count&7)
}

// Decoder reads one stream. Go's reader cannot pause for input, so the Decoder finds where each
// block ends, at the next mark, and hands that over as a stream of its own.
type Decoder struct {
	header   []byte
	input    []byte
	start    int // the bit at which the current block or the trailer starts
	searched int // no mark that ends the block starts before this bit
	checksum uint32
	// falseMarks counts the times that a block's own bits have looked like a mark.
	falseMarks int
	// Done is set once the trailer has been read.
	Done bool
}

// Feed adds input.
func (d *Decoder) Feed(data []byte) { d.input = append(d.input, data...) }

// Unused returns the input after the stream, once that is Done.
func (d *Decoder) Unused() []byte { return d.input }

// bitsAt returns up to 56 bits of the input.
func (d *Decoder) bitsAt(at, n int) uint64 {
	var word uint64
	end := (at + n + 7) / 8
	for _, b := range d.input[at/8 : end] {
		word = word<<8 | uint64(b)
	}
	return word >> (8*end - at - n) & (1<<n - 1)
}

// Next returns the content of the next block, or nil if that takes more input or the stream is Done.
func (d *Decoder) Next() ([]byte, error) {
	for ; len(d.header) < headerSize && len(d.input) > 0; d.input = d.input[1:] {
		if i, b := len(d.header), d.input[0]; b < "BZh1"[i] || b > "BZh9"[i] {
			return nil, ErrCorrupt
		}
		d.header = append(d.header, d.input[0])
	}
	body := d.start + markBits + 32
	if d.Done || 8*len(d.input) < body {
		return nil, nil
	}
	checksum := uint32(d.bitsAt(d.start+markBits, 32))
	switch mark := d.bitsAt(d.start, markBits); {
	case mark == trailerMark && checksum == d.checksum:
		d.input, d.Done = d.input[(body+7)/8:], true
		return nil, nil
	case mark != blockMark:
		return nil, ErrCorrupt
	}
	end, found := d.nextMark(max(d.searched, body))
	if d.searched = end; end > maxBlockBits {
		return nil, ErrCorrupt
	}
	if !found {
		return nil, nil
	}
	content, err := d.block(end, checksum)
	if errors.Is(err, io.ErrUnexpectedEOF) && d.falseMarks < maxFalseMarks {
		d.searched, d.falseMarks = d.searched+1, d.falseMarks+1
		return d.Next()
	}
	if err != nil {
		return nil, ErrCorrupt
	}
	d.input, d.start, d.searched = d.input[end/8:], end%8, 0
	d.checksum = bits.RotateLeft32(d.checksum, 1) ^ checksum
	return content, nil
}

// nextMark returns where the first mark from a bit on starts, or else where to go on looking.
func (d *Decoder) nextMark(from int) (at int, found bool) {
	var window uint64
	for i := from / 8; i < len(d.input); i++ {
		window = window<<8 | uint64(d.input[i])
		for shift := 7; shift >= 0; shift-- {
			if mark := window >> shift & (1<<markBits - 1); mark == blockMark || mark == trailerMark {
				if at = 8*(i+1) - shift - markBits; at >= from {
					return at, true
				}
			}
		}
	}
	return max(from, 8*len(d.input)-markBits), false
}

func (d *Decoder) block(end int, checksum uint32) ([]byte, error) {
	w := bitWriter{out: bytes.Clone(d.header)}
	for at := d.start; at < end; at += 32 {
		n := min(32, end-at)
		w.put(d.bitsAt(at, n), n)
	}
	w.finish(checksum)
	return io.ReadAll(bzip2.NewReader(bytes.NewReader(w.out)))
}

package deflate

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Strategy tunes the compressor to a kind of data. The values are zlib's.
type Strategy int

// The strategies.
const (
	DefaultStrategy Strategy = iota
	Filtered
	HuffmanOnly
	RunLength
	FixedCodes
)

// Flush says how much of the input must be written out. The values are zlib's.
type Flush int

// The ways to flush.
const (
	NoFlush      Flush = iota
	PartialFlush       // end the block and add an empty fixed one
	SyncFlush          // end the block at a byte boundary
	FullFlush          // the same, and forget earlier input
	Finish             // end the stream
	BlockFlush         // end the block
)

// Options configure an Encoder. The caller checks their ranges.
type Options struct {
	Wrapper    Wrapper
	Level      int // 0 to 9
	WindowBits int // 9 to 15
	MemLevel   int // 1 to 9
	Strategy   Strategy
	Dictionary []byte
}

// effort is how hard a level looks for matches.
type effort struct {
	good  int // search less after a match this long
	lazy  int // do not look for a better match after one this long
	nice  int // stop searching at a match this long
	chain int // how many earlier positions to try
}

var efforts = [10]effort{
	1: {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32},
	{4, 4, 16, 16}, {8, 16, 32, 32}, {8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
}

// lookAhead is how much input must follow a position for its match to be final.
const lookAhead = maxMatch + minMatch + 1

// Encoder compresses one stream.
type Encoder struct {
	Options
	blockWriter
	digest    digest
	lastFlush Flush

	data       []byte   // up to two windows of input
	pos        int      // the next byte to encode
	blockStart int      // negative once the block's first bytes have slid out of data
	indexed    int      // the positions below this have been entered in head, or passed over
	head       []uint16 // for each hash, its latest position; zero ends a chain
	older      []uint16 // for each position, the previous one with its hash

	// The byte before pos is held back with its best match, in case a better one starts at pos.
	held                     bool
	heldLength, heldDistance int
}

// NewEncoder returns an encoder at the start of a stream.
func NewEncoder(o Options) *Encoder {
	e := &Encoder{Options: o, digest: newDigest(o.Wrapper), head: make([]uint16, 1<<(o.MemLevel+7))}
	dictionary := o.Dictionary[max(len(o.Dictionary)-1<<o.WindowBits, 0):]
	e.data, e.pos, e.blockStart = slices.Clone(dictionary), len(dictionary), len(dictionary)
	e.writeHeader()
	return e
}

// Clone returns an independent encoder at the same point of the stream.
func (e *Encoder) Clone() *Encoder {
	c := *e
	c.data, c.head, c.older = slices.Clone(e.data), slices.Clone(e.head), slices.Clone(e.older)
	c.out, c.tokens = slices.Clone(e.out), slices.Clone(e.tokens)
	return &c
}

func (e *Encoder) writeHeader() {
	speed := 3
	switch {
	case e.Level < 2 || e.Strategy >= HuffmanOnly:
		speed = 0
	case e.Level <= 6:
		speed = 1 + e.Level/6
	}
	switch e.Wrapper {
	case Zlib:
		header := (e.WindowBits-8)<<12 | 8<<8 | speed<<6
		if len(e.Dictionary) > 0 {
			header |= 0x20
		}
		e.out = binary.BigEndian.AppendUint16(e.out, uint16(header+31-header%31))
		if len(e.Dictionary) > 0 {
			e.out = binary.BigEndian.AppendUint32(e.out, Adler32(1, e.Dictionary))
		}
	case Gzip:
		const unix = 3
		e.out = append(e.out, 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, unix)
		if e.Level == 9 {
			e.out[8] = 2
		} else if speed == 0 {
			e.out[8] = 4
		}
	}
}

// Encode takes more input and returns the output that is ready, which the caller owns.
func (e *Encoder) Encode(in []byte, flush Flush) []byte {
	if len(in) > 0 {
		e.lastFlush = NoFlush
	}
	e.digest.add(e.Wrapper, in)
	for window := 1 << e.WindowBits; len(in) > 0; {
		if e.pos > 2*window-lookAhead {
			e.slide(window)
		}
		n := min(len(in), 2*window-len(e.data))
		e.data, in = append(e.data, in[:n]...), in[n:]
		e.advance(len(e.data) - lookAhead + 1)
	}
	if flush != NoFlush && flush != e.lastFlush {
		e.lastFlush = flush
		e.flush(flush)
	}
	e.drain()
	out := e.out
	e.out = nil
	return out
}

func (e *Encoder) flush(flush Flush) {
	e.advance(len(e.data))
	if e.held {
		e.addLiteral(e.data[e.pos-1])
		e.held, e.heldLength = false, 0
	}
	if flush == Finish || e.pos > e.blockStart {
		e.endBlock(e.pos, flush == Finish)
	}
	switch flush {
	case PartialFlush:
		e.put(fixedBlock<<1, 3+7)
	case SyncFlush:
		e.writeStored(nil, false)
	case FullFlush:
		e.writeStored(nil, false)
		clear(e.head)
		e.data, e.pos, e.blockStart, e.indexed = e.data[:0], 0, 0, 0
	case Finish:
		e.align()
		switch e.Wrapper {
		case Zlib:
			e.out = binary.BigEndian.AppendUint32(e.out, e.digest.sum)
		case Gzip:
			e.out = binary.LittleEndian.AppendUint64(e.out, uint64(e.digest.size)<<32|uint64(e.digest.sum))
		}
	}
}

// slide drops the older window.
func (e *Encoder) slide(window int) {
	if e.Level == 0 {
		e.endBlock(e.pos, false)
	}
	e.data = e.data[:copy(e.data, e.data[window:])]
	e.pos, e.blockStart, e.indexed = e.pos-window, e.blockStart-window, max(e.indexed-window, 0)
	for _, table := range [...][]uint16{e.head, e.older} {
		for i, p := range table {
			table[i] = uint16(max(int(p)-window, 0))
		}
	}
}

func (e *Encoder) endBlock(end int, last bool) {
	switch {
	case e.Level == 0:
		e.writeStored(e.data[e.blockStart:end], last)
	case e.blockStart < 0:
		e.writeBlock(nil, last, e.Strategy == FixedCodes)
	default:
		e.writeBlock(e.data[e.blockStart:end], last, e.Strategy == FixedCodes)
	}
	e.blockStart = end
}

// advance encodes the input that starts below end.
func (e *Encoder) advance(end int) {
	if e.Level == 0 {
		e.pos = max(e.pos, end)
		return
	}
	if missing := min(len(e.data), 1<<e.WindowBits) - len(e.older); missing > 0 {
		e.older = append(e.older, make([]uint16, missing)...)
	}
	lazy := e.Level > 3 && e.Strategy != HuffmanOnly && e.Strategy != RunLength
	for full := 1<<(e.MemLevel+6) - 1; e.pos < end; {
		if lazy {
			e.stepLazily()
		} else {
			e.stepGreedily()
		}
		if len(e.tokens) == full && e.held {
			e.endBlock(e.pos-1, false)
		} else if len(e.tokens) == full {
			e.endBlock(e.pos, false)
		}
	}
}

func (e *Encoder) stepGreedily() {
	var length, distance int
	switch {
	case e.Strategy == RunLength && e.pos > 0:
		length, distance = commonPrefix(e.data[e.pos-1:], e.data[e.pos:min(e.pos+maxMatch, len(e.data))]), 1
	case e.Strategy != HuffmanOnly:
		length, distance = e.longestMatch(minMatch - 1)
	}
	if length < minMatch {
		e.addLiteral(e.data[e.pos])
		e.pos++
		return
	}
	e.addMatch(length, distance)
	if e.pos += length; length > efforts[e.Level].lazy || e.pos+minMatch > len(e.data) {
		e.indexed = e.pos
	}
}

func (e *Encoder) stepLazily() {
	var length, distance int
	if e.heldLength < efforts[e.Level].lazy {
		length, distance = e.longestMatch(max(e.heldLength, minMatch-1))
		// Short matches from far away cost more than their literals.
		if length <= 5 && (e.Strategy == Filtered || length == minMatch && distance > 4096) {
			length = 0
		}
	}
	if e.heldLength >= minMatch && length <= e.heldLength {
		e.addMatch(e.heldLength, e.heldDistance)
		e.pos += e.heldLength - 1
		e.held, e.heldLength = false, 0
		return
	}
	if e.held {
		e.addLiteral(e.data[e.pos-1])
	}
	e.held, e.heldLength, e.heldDistance = true, length, distance
	e.pos++
}

// longestMatch returns the best match at pos if it is longer than best, else zeros.
func (e *Encoder) longestMatch(best int) (length, distance int) {
	data, pos, older, mask := e.data, e.pos, e.older, 1<<e.WindowBits-1
	wanted := data[pos:min(pos+maxMatch, len(data))]
	if best >= len(wanted) {
		return 0, 0
	}
	shift := uint(e.MemLevel+9) / 3 & 7
	for p := e.indexed; p <= pos; p++ {
		slot := &e.head[(int(data[p])<<(2*shift)^int(data[p+1])<<shift^int(data[p+2]))&(len(e.head)-1)]
		older[p&mask], *slot = *slot, uint16(p)
	}
	e.indexed = pos + 1
	effort := efforts[e.Level]
	if best >= effort.good {
		effort.chain >>= 2
	}
	oldest := pos - (mask + 1 - lookAhead)
	p := int(older[pos&mask])
	if p == 0 || p < oldest {
		return 0, 0
	}
	oldest = max(oldest, 0)
	for ending := binary.LittleEndian.Uint16(wanted[best-1:]); ; {
		if binary.LittleEndian.Uint16(data[p+best-1:]) == ending {
			if n := commonPrefix(data[p:], wanted); n > best {
				best, length, distance = n, n, pos-p
				if n >= effort.nice || n == len(wanted) {
					break
				}
				ending = binary.LittleEndian.Uint16(wanted[best-1:])
			}
		}
		effort.chain--
		if p = int(older[p&mask]); p <= oldest || effort.chain == 0 {
			break
		}
	}
	return length, distance
}

// commonPrefix counts the bytes at the start of b that a, which is no shorter, starts with.
func commonPrefix(a, b []byte) int {
	n := 0
	for ; n+8 <= len(b); n += 8 {
		if diff := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
	}
	for n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

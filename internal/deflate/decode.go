package deflate

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
	"slices"
)

// CorruptError says what is wrong with a stream, in zlib's words.
type CorruptError string

func (e CorruptError) Error() string { return string(e) }

// Errors about a stream that was compressed with a preset dictionary.
var (
	ErrNeedDictionary  = errors.New("a dictionary is needed")
	ErrWrongDictionary = errors.New("the dictionary is not the stream's")
)

// A stage consumes one part of the stream and sets the next. It returns false when it
// lacks input or room, having consumed only whole items, so that it can be run again.
type stage func(*Decoder) bool

// Decoder decompresses one stream.
type Decoder struct {
	wrapper    Wrapper
	windowBits int
	dictionary []byte
	next       stage // nil at the end of the stream
	err        error

	in    []byte
	bits  uint64
	nbits uint

	out      []byte // the window, followed by this call's output
	limit    int    // how long out may grow
	digested int    // how much of out is in digest
	digest   digest

	gzipFlags byte
	headerSum uint32
	lastBlock bool
	remaining int // bytes left of a stored block, a match or a header field
	distance  int

	literalCount, distanceCount, lengthCount, read int
	lengths                                        [literalCodes + distanceCodes]uint8
	literals, distances                            decodeTable
}

// NewDecoder returns a decoder for windows of up to 2**windowBits bytes. The dictionary may be nil.
func NewDecoder(wrapper Wrapper, windowBits int, dictionary []byte) *Decoder {
	d := &Decoder{wrapper: wrapper, windowBits: windowBits, dictionary: dictionary, next: (*Decoder).header}
	if wrapper == Raw {
		d.next = (*Decoder).blockHeader
		d.out = slices.Clone(dictionary)
	}
	return d
}

// Clone returns an independent decoder at the same point of the stream.
func (d *Decoder) Clone() *Decoder {
	c := *d
	c.out = slices.Clone(d.out)
	return &c
}

// Done reports whether the end of the stream has been read.
func (d *Decoder) Done() bool { return d.next == nil }

// Decode consumes input until it runs out, the stream ends or limit bytes have been
// produced. It returns those bytes, which must not be changed, and the unread input.
func (d *Decoder) Decode(in []byte, limit int) (out, rest []byte, err error) {
	if window := 1 << d.windowBits; len(d.out) > 8*window {
		d.out = slices.Clone(d.out[len(d.out)-window:])
	}
	d.in, d.digested, d.limit = in, len(d.out), len(d.out)+min(limit, 1<<60)
	room := d.limit - len(d.out)
	for d.next != nil && d.err == nil && d.next(d) {
	}
	d.updateDigest()
	used := len(in) - len(d.in)
	if d.next == nil || len(d.out) == d.limit {
		// Whole bytes that were only read ahead go back to the caller.
		spare := min(int(d.nbits/8), used)
		used, d.nbits = used-spare, d.nbits-uint(spare)*8
	}
	d.in, d.bits = nil, d.bits&(1<<d.nbits-1)
	return d.out[d.limit-room:], in[used:], d.err
}

func (d *Decoder) updateDigest() {
	d.digest.add(d.wrapper, d.out[d.digested:])
	d.digested = len(d.out)
}

func (d *Decoder) then(next stage) bool {
	d.next = next
	return true
}

func (d *Decoder) fail(reason string) bool {
	d.err = CorruptError(reason)
	return false
}

// has tops up the bit buffer to 56 bits, input allowing, and reports whether it holds n.
func (d *Decoder) has(n uint) bool {
	if len(d.in) >= 8 {
		d.bits |= binary.LittleEndian.Uint64(d.in) << (d.nbits & 63)
		d.in = d.in[(63-d.nbits)>>3:]
		d.nbits |= 56
		return true
	}
	for d.nbits < 56 && len(d.in) > 0 {
		d.bits |= uint64(d.in[0]) << d.nbits
		d.in, d.nbits = d.in[1:], d.nbits+8
	}
	return d.nbits >= n
}

func (d *Decoder) take(n uint) int {
	v := d.bits & (1<<(n&63) - 1)
	d.bits, d.nbits = d.bits>>(n&63), d.nbits-n
	return int(v)
}

// takeHeader takes n bytes of a gzip header, which has a checksum of its own.
func (d *Decoder) takeHeader(n uint) int {
	d.headerSum = crc32.Update(d.headerSum, crc32.IEEETable, binary.LittleEndian.AppendUint64(nil, d.bits)[:n])
	return d.take(8 * n)
}

func (d *Decoder) header() bool {
	if !d.has(16) {
		return false
	}
	if d.wrapper != Zlib && uint16(d.bits) == 0x8b1f {
		d.wrapper = Gzip
		d.takeHeader(2)
		return d.then((*Decoder).gzipMethod)
	}
	method, flags := d.take(8), d.take(8)
	switch {
	case d.wrapper == Gzip || (method<<8|flags)%31 != 0:
		return d.fail("incorrect header check")
	case method&15 != 8:
		return d.fail("unknown compression method")
	case method>>4+8 > d.windowBits:
		return d.fail("invalid window size")
	}
	d.wrapper, d.digest = Zlib, newDigest(Zlib)
	if flags&0x20 != 0 {
		return d.then((*Decoder).dictionaryID)
	}
	return d.then((*Decoder).blockHeader)
}

func (d *Decoder) dictionaryID() bool {
	switch {
	case !d.has(32):
		return false
	case d.dictionary == nil:
		d.err = ErrNeedDictionary
	case bits.ReverseBytes32(uint32(d.take(32))) != Adler32(1, d.dictionary):
		d.err = ErrWrongDictionary
	}
	d.out = slices.Clone(d.dictionary)
	d.digested, d.limit = len(d.out), d.limit+len(d.out)
	return d.then((*Decoder).blockHeader)
}

// The optional fields of a gzip header.
const (
	gzipHeaderSum = 2 << iota
	gzipExtra
	gzipName
	gzipComment
)

func (d *Decoder) gzipMethod() bool {
	if !d.has(16) {
		return false
	}
	if d.takeHeader(1) != 8 {
		return d.fail("unknown compression method")
	}
	if d.gzipFlags = byte(d.takeHeader(1)); d.gzipFlags&0xe0 != 0 {
		return d.fail("unknown header flags set")
	}
	d.remaining = 6 // the time, the level and the system
	return d.then((*Decoder).gzipFields)
}

func (d *Decoder) gzipFields() bool {
	switch texts := d.gzipFlags & (gzipName | gzipComment); {
	case !d.has(16):
		return false
	case d.remaining > 0:
		d.takeHeader(1)
		d.remaining--
	case d.gzipFlags&gzipExtra != 0:
		d.remaining = d.takeHeader(2)
		d.gzipFlags &^= gzipExtra
	case texts != 0:
		if d.takeHeader(1) == 0 {
			d.gzipFlags &^= texts & -texts
		}
	case d.gzipFlags&gzipHeaderSum != 0 && d.take(16) != int(d.headerSum&0xffff):
		return d.fail("header crc mismatch")
	default:
		d.next = (*Decoder).blockHeader
	}
	return true
}

func (d *Decoder) trailer() bool {
	d.take(d.nbits % 8)
	if d.wrapper == Raw {
		return d.then(nil)
	}
	if !d.has(32) {
		return false
	}
	d.updateDigest()
	switch sum := uint32(d.take(32)); {
	case d.wrapper == Zlib && bits.ReverseBytes32(sum) == d.digest.sum:
		return d.then(nil)
	case d.wrapper == Gzip && sum == d.digest.sum:
		return d.then((*Decoder).gzipSize)
	}
	return d.fail("incorrect data check")
}

func (d *Decoder) gzipSize() bool {
	if !d.has(32) {
		return false
	}
	if uint32(d.take(32)) != d.digest.size {
		return d.fail("incorrect length check")
	}
	return d.then(nil)
}

func (d *Decoder) blockHeader() bool {
	if d.lastBlock {
		return d.then((*Decoder).trailer)
	}
	if !d.has(3) {
		return false
	}
	d.lastBlock = d.take(1) == 1
	switch d.take(2) {
	case storedBlock:
		d.take(d.nbits % 8)
		return d.then((*Decoder).storedSize)
	case fixedBlock:
		literals, distances := fixedLengths()
		d.literals.build(literals[:])
		d.distances.build(distances[:])
		return d.then((*Decoder).symbols)
	case dynamicBlock:
		return d.then((*Decoder).codeCounts)
	}
	return d.fail("invalid block type")
}

func (d *Decoder) storedSize() bool {
	if !d.has(32) {
		return false
	}
	if d.remaining = d.take(16); d.remaining^d.take(16) != 0xffff {
		return d.fail("invalid stored block lengths")
	}
	return d.then((*Decoder).storedBytes)
}

func (d *Decoder) storedBytes() bool {
	for ; d.remaining > 0 && d.nbits > 0 && len(d.out) < d.limit; d.remaining-- {
		d.out = append(d.out, byte(d.take(8)))
	}
	if n := min(d.remaining, len(d.in), d.limit-len(d.out)); n > 0 {
		d.out, d.in = append(d.out, d.in[:n]...), d.in[n:]
		d.remaining, d.bits = d.remaining-n, 0
	}
	return d.remaining == 0 && d.then((*Decoder).blockHeader)
}

func (d *Decoder) codeCounts() bool {
	if !d.has(14) {
		return false
	}
	d.literalCount, d.distanceCount, d.lengthCount = d.take(5)+257, d.take(5)+1, d.take(4)+4
	if d.literalCount > literalCodes || d.distanceCount > distanceCodes {
		return d.fail("too many length or distance symbols")
	}
	d.read = 0
	clear(d.lengths[:lengthCodes])
	return d.then((*Decoder).lengthCode)
}

func (d *Decoder) lengthCode() bool {
	for ; d.read < d.lengthCount; d.read++ {
		if !d.has(3) {
			return false
		}
		d.lengths[lengthCodeOrder[d.read]] = uint8(d.take(3))
	}
	// The literals' table is free until their lengths have been read.
	if !d.literals.build(d.lengths[:lengthCodes]) {
		return d.fail("invalid code lengths set")
	}
	d.read = 0
	return d.then((*Decoder).codeLengths)
}

func (d *Decoder) codeLengths() bool {
	lengths := d.lengths[:d.literalCount+d.distanceCount]
	for d.read < len(lengths) {
		d.has(0)
		symbol, size := d.literals.lookUp(d.bits)
		value, count, extra := uint8(symbol), 1, uint(0)
		if symbol >= 16 {
			value = 0
			count, extra = repeatRange(symbol)
		}
		switch {
		case size+extra > d.nbits:
			return false
		case symbol >= lengthCodes:
			return d.fail("invalid code lengths set")
		}
		d.take(size)
		if count += d.take(extra); d.read+count > len(lengths) || symbol == 16 && d.read == 0 {
			return d.fail("invalid bit length repeat")
		}
		if symbol == 16 {
			value = lengths[d.read-1]
		}
		for ; count > 0; count-- {
			lengths[d.read] = value
			d.read++
		}
	}
	switch {
	case lengths[endOfBlock] == 0:
		return d.fail("invalid code -- missing end-of-block")
	case !d.literals.build(lengths[:d.literalCount]):
		return d.fail("invalid literal/lengths set")
	case !d.distances.build(lengths[d.literalCount:]):
		return d.fail("invalid distances set")
	}
	return d.then((*Decoder).symbols)
}

func (d *Decoder) symbols() bool {
	for d.remaining == 0 || d.copyMatch() {
		if d.nbits < 48 { // the most that a match takes
			d.has(0)
		}
		symbol, size := d.literals.lookUp(d.bits)
		switch {
		case size > d.nbits:
			return false
		case symbol < endOfBlock:
			if len(d.out) == d.limit {
				return false
			}
			d.take(size)
			d.out = append(d.out, byte(symbol))
			continue
		case symbol == endOfBlock:
			d.take(size)
			return d.then((*Decoder).blockHeader)
		case symbol >= literalCodes:
			return d.fail("invalid literal/length code")
		}
		length, lengthExtra := matchRange(symbol)
		symbol, distanceSize := d.distances.lookUp(d.bits >> (size + lengthExtra))
		distance, distanceExtra := distanceRange(min(symbol, distanceCodes-1))
		switch {
		case size+lengthExtra+distanceSize+distanceExtra > d.nbits:
			return false
		case symbol >= distanceCodes:
			return d.fail("invalid distance code")
		}
		d.take(size)
		d.remaining = length + d.take(lengthExtra)
		d.take(distanceSize)
		if d.distance = distance + d.take(distanceExtra); d.distance > len(d.out) {
			return d.fail("invalid distance too far back")
		}
	}
	return false
}

// copyMatch copies as much of the current match as fits and reports whether that was all.
func (d *Decoder) copyMatch() bool {
	n := min(d.remaining, d.limit-len(d.out))
	d.remaining -= n
	if cap(d.out)-len(d.out) < n {
		d.out = slices.Grow(d.out, n+len(d.out))
	}
	from, to := len(d.out)-d.distance, len(d.out)
	for d.out = d.out[:to+n]; to < len(d.out); {
		to += copy(d.out[to:], d.out[from:to])
	}
	return d.remaining == 0
}

const quickBits = 10

// decodeTable finds short codes by direct look-up and long ones by their canonical order.
type decodeTable struct {
	quick  [1 << quickBits]uint16 // symbol<<4 | length, or zero
	counts [maxCodeBits + 1]uint16
	sorted [288]uint16
}

// build reports whether the lengths make a prefix code: a full one, or one of at most one bit.
func (t *decodeTable) build(lengths []uint8) bool {
	*t = decodeTable{}
	for _, n := range lengths {
		t.counts[n]++
	}
	var offsets [maxCodeBits + 2]uint16
	free := 1
	for n := 1; n <= maxCodeBits; n++ {
		free = free<<1 - int(t.counts[n])
		offsets[n+1] = offsets[n] + t.counts[n]
	}
	if free < 0 || free > 0 && offsets[maxCodeBits+1] != t.counts[1] {
		return false
	}
	var codes [288]uint16
	assignCodes(codes[:], lengths)
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		t.sorted[offsets[n]] = uint16(symbol)
		offsets[n]++
		for i := int(codes[symbol]); n <= quickBits && i < len(t.quick); i += 1 << n {
			t.quick[i] = uint16(symbol)<<4 | uint16(n)
		}
	}
	return true
}

// lookUp returns the symbol that the input starts with and its size in bits. An unused
// code gives a symbol outside every alphabet.
func (t *decodeTable) lookUp(input uint64) (symbol int, size uint) {
	entry := t.quick[input%(1<<quickBits)]
	if entry == 0 {
		entry = t.lookUpLong(input)
	}
	return int(entry >> 4), uint(entry & 15)
}

func (t *decodeTable) lookUpLong(input uint64) uint16 {
	rank, skipped := 0, 0 // among the codes of each length in turn
	for n := 1; n <= maxCodeBits; n, input = n+1, input>>1 {
		count := int(t.counts[n])
		if rank = rank<<1 | int(input&1); rank < count {
			return t.sorted[skipped+rank]<<4 | uint16(n)
		}
		rank, skipped = rank-count, skipped+count
	}
	return 0xfff<<4 | 1
}

// Package deflate reads and writes DEFLATE streams (RFC 1951), bare or wrapped as zlib
// (RFC 1950) or gzip (RFC 1952), as Python's zlib module needs and compress/flate
// cannot: input is pushed in pieces, output can be limited, a stream can be copied
// midway, and the compressor chooses as zlib does, so programs see the same bytes.
//
// It is part of the engine's insides and is not offered as an API.
package deflate

import (
	"hash/crc32"
	"math/bits"
)

// Wrapper is what surrounds the compressed data.
type Wrapper uint8

// The wrappers. Detect, for decoding only, accepts both Zlib and Gzip.
const (
	Raw Wrapper = iota
	Zlib
	Gzip
	Detect
)

const (
	minMatch    = 3
	maxMatch    = 258
	maxCodeBits = 15
	endOfBlock  = 256

	literalCodes  = 286 // literals, the end of a block and match lengths
	distanceCodes = 30
	lengthCodes   = 19 // for the code lengths of a dynamic block
)

// The kinds of block.
const (
	storedBlock = iota
	fixedBlock
	dynamicBlock
)

// lengthCodeOrder is the order in which a dynamic block lists the lengths of its length codes.
var lengthCodeOrder = [lengthCodes]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// repeatRange returns the least count and the extra bits of length codes 16 to 18.
func repeatRange(symbol int) (base int, extra uint) {
	switch symbol {
	case 16:
		return 3, 2
	case 17:
		return 3, 3
	}
	return 11, 7
}

// matchRange returns the least match length and the extra bits of a symbol above endOfBlock.
func matchRange(symbol int) (base int, extra uint) {
	switch n := symbol - endOfBlock - 1; {
	case n < 8:
		return n + minMatch, 0
	case n == 28:
		return maxMatch, 0
	default:
		extra = uint(n>>2 - 1)
		return (4|n&3)<<extra + minMatch, extra
	}
}

func matchSymbol(length int) int {
	if length == maxMatch {
		return literalCodes - 1
	}
	n := length - minMatch
	extra := max(bits.Len(uint(n))-3, 0)
	return endOfBlock + 1 + extra<<2 + n>>extra
}

// distanceRange returns the least distance and the extra bits of a distance symbol.
func distanceRange(symbol int) (base int, extra uint) {
	if symbol < 4 {
		return symbol + 1, 0
	}
	extra = uint(symbol>>1 - 1)
	return (2|symbol&1)<<extra + 1, extra
}

func distanceSymbol(distance int) int {
	extra := max(bits.Len(uint(distance-1))-2, 0)
	return extra<<1 + (distance-1)>>extra
}

// fixedLengths returns the code lengths of a fixed block.
func fixedLengths() (literals [288]uint8, distances [32]uint8) {
	for i := range literals {
		switch {
		case i < 144 || i >= 280:
			literals[i] = 8
		case i < 256:
			literals[i] = 9
		default:
			literals[i] = 7
		}
	}
	for i := range distances {
		distances[i] = 5
	}
	return literals, distances
}

// assignCodes fills in the canonical code of each length, with its first bit lowest.
func assignCodes(codes []uint16, lengths []uint8) {
	var next [maxCodeBits + 2]uint16
	for _, n := range lengths {
		next[n+1]++
	}
	next[1] = 0
	for n := 2; n <= maxCodeBits; n++ {
		next[n] = (next[n-1] + next[n]) << 1
	}
	for symbol, n := range lengths {
		codes[symbol] = bits.Reverse16(next[n]) >> (16 - n)
		next[n]++
	}
}

// Adler32 continues an Adler-32 checksum, which starts at 1.
func Adler32(sum uint32, data []byte) uint32 {
	const modulus, safeRun = 65521, 5552
	a, b := sum&0xffff%modulus, sum>>16%modulus
	for len(data) > 0 {
		n := min(len(data), safeRun)
		for _, c := range data[:n] {
			a += uint32(c)
			b += a
		}
		a, b, data = a%modulus, b%modulus, data[n:]
	}
	return b<<16 | a
}

// digest is what a wrapper's trailer records of the plain data.
type digest struct{ sum, size uint32 }

func newDigest(w Wrapper) digest {
	if w == Zlib {
		return digest{sum: 1}
	}
	return digest{}
}

func (d *digest) add(w Wrapper, data []byte) {
	d.size += uint32(len(data))
	switch w {
	case Zlib:
		d.sum = Adler32(d.sum, data)
	case Gzip:
		d.sum = crc32.Update(d.sum, crc32.IEEETable, data)
	}
}

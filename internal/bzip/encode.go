package bzip

import (
	"bytes"
	"hash/crc32"
	"math/bits"
	"slices"

	"github.com/krait/krait/internal/stablesort"
)

const (
	maxRun        = 255
	symbolsPerSet = 50 // the format chooses a code for each so many symbols
	maxCodeLength = 17
)

// Encoder writes one stream. It uses a single Huffman code for each block.
type Encoder struct {
	w        bitWriter
	input    []byte
	size     int // of a block's input: escaping runs adds up to a quarter
	checksum uint32
}

// NewEncoder returns an encoder for a level from 1 to 9.
func NewEncoder(level int) *Encoder {
	return &Encoder{w: bitWriter{out: []byte{'B', 'Z', 'h', byte('0' + level)}}, size: level*80000 - 20}
}

// Write adds input, and returns the output that is ready.
func (e *Encoder) Write(data []byte) []byte {
	for e.input = append(e.input, data...); len(e.input) >= e.size; e.input = e.input[e.size:] {
		e.block(e.input[:e.size])
	}
	out := e.w.out
	e.w.out = nil
	return out
}

// Close returns the rest of the output.
func (e *Encoder) Close() []byte {
	if len(e.input) > 0 {
		e.block(e.input)
	}
	e.w.finish(e.checksum)
	return e.w.out
}

func (e *Encoder) block(data []byte) {
	// The format's CRC is IEEE's with the bits in the other order.
	mirrored := make([]byte, len(data))
	for i, b := range data {
		mirrored[i] = bits.Reverse8(b)
	}
	checksum := bits.Reverse32(crc32.ChecksumIEEE(mirrored))
	e.checksum = bits.RotateLeft32(e.checksum, 1) ^ checksum

	last, origin := transform(escapeRuns(data))
	w := &e.w
	w.put(blockMark, markBits)
	w.put(uint64(checksum), 32)
	w.put(uint64(origin), 1+24)
	alphabet := putAlphabet(w, last)
	putSymbols(w, moveToFront(last, alphabet), len(alphabet)+2)
}

// escapeRuns writes each run of four or more equal bytes as four and the number of the others.
func escapeRuns(data []byte) []byte {
	out := make([]byte, 0, len(data))
	for len(data) > 0 {
		n := 1
		for n < min(len(data), maxRun) && data[n] == data[0] {
			n++
		}
		if out = append(out, data[:min(n, 4)]...); n >= 4 {
			out = append(out, byte(n-4))
		}
		data = data[n:]
	}
	return out
}

// transform is the Burrows-Wheeler transform: the last bytes of the sorted rotations, and the place
// of data itself among those. Each round sorts by twice as many bytes as the one before.
func transform(data []byte) (last []byte, origin int) {
	n := len(data)
	rotations, ranks := make([]stablesort.Item, n), make([]uint64, n)
	for i, b := range data {
		rotations[i].At, ranks[i] = i, uint64(b)
	}
	var scratch []stablesort.Item
	for width, distinct := 1, 0; width < n && distinct < n; width *= 2 {
		for i, r := range rotations {
			rotations[i].Rank = ranks[r.At]<<20 | ranks[(r.At+width)%n]
		}
		stablesort.ByRank(rotations, &scratch, func() bool { return false })
		distinct = 0
		for i, r := range rotations {
			if i == 0 || r.Rank != rotations[i-1].Rank {
				distinct++
			}
			ranks[r.At] = uint64(distinct - 1)
		}
	}
	last = make([]byte, n)
	for i, r := range rotations {
		if last[i] = data[(r.At+n-1)%n]; r.At == 0 {
			origin = i
		}
	}
	return last, origin
}

// putAlphabet writes which bytes occur, and returns those in order.
func putAlphabet(w *bitWriter, data []byte) (alphabet []byte) {
	var rows uint64
	var columns [16]uint64
	for _, b := range data {
		rows |= 0x8000 >> (b / 16)
		columns[b/16] |= 0x8000 >> (b % 16)
	}
	w.put(rows, 16)
	for b := range 256 {
		if b%16 == 0 && columns[b/16] != 0 {
			w.put(columns[b/16], 16)
		}
		if columns[b/16]&(0x8000>>(b%16)) != 0 {
			alphabet = append(alphabet, byte(b))
		}
	}
	return alphabet
}

// moveToFront returns for each byte one more than its place among the recent ones. A run of the
// first place is counted in the symbols 0 and 1, and the highest symbol ends the block.
func moveToFront(data, recent []byte) (symbols []uint16) {
	run := 0
	endRun := func() {
		for ; run > 0; run = (run - 1) / 2 {
			symbols = append(symbols, uint16((run-1)%2))
		}
	}
	for _, b := range data {
		if b == recent[0] {
			run++
			continue
		}
		endRun()
		place := bytes.IndexByte(recent, b)
		copy(recent[1:], recent[:place])
		recent[0], symbols = b, append(symbols, uint16(place+1))
	}
	endRun()
	return append(symbols, uint16(len(recent)+1))
}

func putSymbols(w *bitWriter, symbols []uint16, kinds int) {
	weights := slices.Repeat([]int{1}, kinds)
	for _, s := range symbols {
		weights[s]++
	}
	lengths := codeLengths(weights)
	// The format wants at least two codes. Every set of symbols chooses the first.
	sets := (len(symbols) + symbolsPerSet - 1) / symbolsPerSet
	w.put(2, 3)
	w.put(uint64(sets), 15)
	for range sets {
		w.put(0, 1)
	}
	for range 2 {
		current := lengths[0]
		w.put(uint64(current), 5)
		for _, length := range lengths {
			for ; current < length; current++ {
				w.put(0b10, 2)
			}
			for ; current > length; current-- {
				w.put(0b11, 2)
			}
			w.put(0, 1)
		}
	}
	codes := make([]uint64, kinds)
	for length, next := 1, uint64(0); length <= maxCodeLength; length, next = length+1, next<<1 {
		for s := range codes {
			if lengths[s] == length {
				codes[s], next = next, next+1
			}
		}
	}
	for _, s := range symbols {
		w.put(codes[s], lengths[s])
	}
}

// codeLengths returns those of a Huffman code, flattening the weights until none is too long.
func codeLengths(weights []int) []int {
	type tree struct {
		weight int
		leaves []int
	}
	for {
		lengths, forest := make([]int, len(weights)), make([]tree, len(weights))
		for s, weight := range weights {
			forest[s], weights[s] = tree{weight, []int{s}}, weight/2+1
		}
		for ; len(forest) > 1; forest = forest[1:] {
			slices.SortStableFunc(forest, func(a, b tree) int { return a.weight - b.weight })
			forest[1] = tree{forest[0].weight + forest[1].weight, append(forest[0].leaves, forest[1].leaves...)}
			for _, s := range forest[1].leaves {
				lengths[s]++
			}
		}
		if slices.Max(lengths) <= maxCodeLength {
			return lengths
		}
	}
}

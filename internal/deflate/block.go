package deflate

import (
	"encoding/binary"
	"slices"
)

// token is a match, or with a distance of zero a literal.
type token struct{ distance, value uint16 }

// blockWriter gathers a block's tokens and writes them in the cheapest form.
type blockWriter struct {
	tokens       []token
	literalUses  [literalCodes]int32
	distanceUses [distanceCodes]int32

	out   []byte
	bits  uint64
	nbits uint
}

func (w *blockWriter) addLiteral(c byte) {
	w.tokens = append(w.tokens, token{0, uint16(c)})
	w.literalUses[c]++
}

func (w *blockWriter) addMatch(length, distance int) {
	w.tokens = append(w.tokens, token{uint16(distance), uint16(length)})
	w.literalUses[matchSymbol(length)]++
	w.distanceUses[distanceSymbol(distance)]++
}

// put writes up to 32 bits.
func (w *blockWriter) put(value int, n uint) {
	w.bits |= uint64(value) << (w.nbits & 63)
	if w.nbits += n; w.nbits >= 32 {
		w.out = binary.LittleEndian.AppendUint32(w.out, uint32(w.bits))
		w.bits, w.nbits = w.bits>>32, w.nbits-32
	}
}

// drain moves every whole byte to the output.
func (w *blockWriter) drain() {
	for ; w.nbits >= 8; w.bits, w.nbits = w.bits>>8, w.nbits-8 {
		w.out = append(w.out, byte(w.bits))
	}
}

func (w *blockWriter) align() {
	w.put(0, -w.nbits%8)
	w.drain()
}

func (w *blockWriter) startBlock(kind int, last bool) {
	if kind <<= 1; last {
		kind |= 1
	}
	w.put(kind, 3)
}

func (w *blockWriter) writeStored(data []byte, last bool) {
	for more := true; more; {
		n := min(len(data), 0xffff)
		more = n < len(data)
		w.startBlock(storedBlock, last && !more)
		w.align()
		w.put(n|(0xffff^n)<<16, 32)
		w.out, data = append(w.out, data[:n]...), data[n:]
	}
}

// code is a prefix code.
type code struct {
	lengths []uint8
	bits    [288]uint16
}

func newCode(lengths []uint8) *code {
	c := &code{lengths: lengths}
	assignCodes(c.bits[:], lengths)
	return c
}

// putSymbol writes a symbol followed by extra bits.
func (w *blockWriter) putSymbol(c *code, symbol, value int, extra uint) {
	n := uint(c.lengths[symbol])
	w.put(int(c.bits[symbol])|value<<n, n+extra)
}

func cost(uses []int32, lengths []uint8) (bits int) {
	for symbol, n := range lengths[:min(len(uses), len(lengths))] {
		bits += int(uses[symbol]) * int(n)
	}
	return bits
}

// writeBlock writes the tokens. plain is the input that they stand for, or nil if it is gone.
func (w *blockWriter) writeBlock(plain []byte, last, fixedOnly bool) {
	w.literalUses[endOfBlock]++
	shared := 3 + 7 // the header, rounding up to bytes, and then the extra bits
	for symbol := endOfBlock + 1; symbol < literalCodes; symbol++ {
		_, extra := matchRange(symbol)
		shared += int(w.literalUses[symbol]) * int(extra)
	}
	for symbol, uses := range w.distanceUses {
		_, extra := distanceRange(symbol)
		shared += int(uses) * int(extra)
	}
	size := func(header int, literals, distances []uint8) int {
		return (shared + header + cost(w.literalUses[:], literals) + cost(w.distanceUses[:], distances)) / 8
	}
	fixedLiterals, fixedDistances := fixedLengths()
	literals, distances := huffmanLengths(w.literalUses[:], maxCodeBits), huffmanLengths(w.distanceUses[:], maxCodeBits)
	header := describe(literals, distances)
	fixed, dynamic := size(0, fixedLiterals[:], fixedDistances[:]), size(header.bits, literals, distances)
	if fixedOnly {
		dynamic = fixed
	}
	switch {
	case plain != nil && len(plain)+4 <= min(fixed, dynamic):
		w.writeStored(plain, last)
	case fixed <= dynamic:
		w.startBlock(fixedBlock, last)
		w.writeTokens(newCode(fixedLiterals[:]), newCode(fixedDistances[:]))
	default:
		w.startBlock(dynamicBlock, last)
		w.put(len(literals)-257|(len(distances)-1)<<5|(header.listed-4)<<10, 14)
		w.writeDescription(header)
		w.writeTokens(newCode(literals), newCode(distances))
	}
	w.tokens = w.tokens[:0]
	clear(w.literalUses[:])
	clear(w.distanceUses[:])
}

func (w *blockWriter) writeTokens(literals, distances *code) {
	for _, t := range w.tokens {
		if t.distance == 0 {
			w.putSymbol(literals, int(t.value), 0, 0)
			continue
		}
		symbol := matchSymbol(int(t.value))
		base, extra := matchRange(symbol)
		w.putSymbol(literals, symbol, int(t.value)-base, extra)
		symbol = distanceSymbol(int(t.distance))
		base, extra = distanceRange(symbol)
		w.putSymbol(distances, symbol, int(t.distance)-base, extra)
	}
	w.putSymbol(literals, endOfBlock, 0, 0)
}

// description is a dynamic block's code lengths, run-length encoded.
type description struct {
	runs    []run
	lengths [lengthCodes]uint8
	listed  int // how many of lengths are written, in lengthCodeOrder
	bits    int
}

type run struct {
	symbol, value int
	extra         uint
}

func describe(codes ...[]uint8) *description {
	d := &description{listed: lengthCodes}
	var uses [lengthCodes]int32
	add := func(symbol, count int) {
		r := run{symbol: symbol}
		if symbol >= 16 {
			base, extra := repeatRange(symbol)
			r.value, r.extra = count-base, extra
		}
		d.runs, d.bits = append(d.runs, r), d.bits+int(r.extra)
		uses[symbol]++
	}
	for _, lengths := range codes {
		for i := 0; i < len(lengths); {
			n, count := lengths[i], 1
			for count < 138 && i+count < len(lengths) && lengths[i+count] == n {
				count++
			}
			switch {
			case count < 3 || n != 0 && (i == 0 || lengths[i-1] != n):
				count = 1
				add(int(n), count)
			case n != 0:
				count = min(count, 6)
				add(16, count)
			case count <= 10:
				add(17, count)
			default:
				add(18, count)
			}
			i += count
		}
	}
	copy(d.lengths[:], huffmanLengths(uses[:], 7))
	for d.listed > 4 && d.lengths[lengthCodeOrder[d.listed-1]] == 0 {
		d.listed--
	}
	d.bits += 14 + 3*d.listed + cost(uses[:], d.lengths[:])
	return d
}

func (w *blockWriter) writeDescription(d *description) {
	for _, symbol := range lengthCodeOrder[:d.listed] {
		w.put(int(d.lengths[symbol]), 3)
	}
	c := newCode(d.lengths[:])
	for _, r := range d.runs {
		w.putSymbol(c, r.symbol, r.value, r.extra)
	}
}

// subtree is a node of a Huffman tree under construction.
type subtree struct {
	rank int64 // the weight, and below it the height to break ties
	id   int
}

type forest []subtree

func (f forest) sink(i int) {
	for child := 2*i + 1; child < len(f); i, child = child, 2*child+1 {
		if child+1 < len(f) && f[child+1].rank <= f[child].rank {
			child++
		}
		if f[i].rank <= f[child].rank {
			return
		}
		f[i], f[child] = f[child], f[i]
	}
}

// huffmanLengths returns code lengths of at most limit bits, up to the last symbol that has one.
func huffmanLengths(uses []int32, limit int) []uint8 {
	heap, last := make(forest, 0, len(uses)), -1
	for symbol, n := range uses {
		if n > 0 {
			heap, last = append(heap, subtree{int64(n) << 8, symbol}), symbol
		}
	}
	for len(heap) < 2 { // a code needs two symbols, used or not
		symbol := 0
		if last < 2 {
			last++
			symbol = last
		}
		heap = append(heap, subtree{1 << 8, symbol})
	}
	for i := len(heap)/2 - 1; i >= 0; i-- {
		heap.sink(i)
	}
	// Pair i of merged makes the node whose id is len(uses)+i.
	merged := make([]int, 0, 2*len(heap))
	for id := len(uses); len(heap) > 1; id++ {
		a := heap[0]
		heap[0], heap = heap[len(heap)-1], heap[:len(heap)-1]
		heap.sink(0)
		b := heap[0]
		heap[0] = subtree{a.rank&^0xff + b.rank&^0xff + max(a.rank&0xff, b.rank&0xff) + 1, id}
		heap.sink(0)
		merged = append(merged, a.id, b.id)
	}
	depths := make([]uint8, len(uses)+len(merged)/2)
	var counts [maxCodeBits + 1]int
	excess := -1 << limit // by how many of the longest codes the code space is exceeded
	for i, id := range slices.Backward(merged) {
		depths[id] = min(depths[len(uses)+i/2]+1, uint8(limit))
		if id < len(uses) {
			counts[depths[id]]++
			excess += 1 << (limit - int(depths[id]))
		}
	}
	if excess > 0 {
		for ; excess > 0; excess-- {
			// Lengthen a code by a bit, and make one of the longest its sibling.
			n := limit - 1
			for counts[n] == 0 {
				n--
			}
			counts[n]--
			counts[n+1] += 2
			counts[limit]--
		}
		n := limit
		for _, id := range merged {
			if id < len(uses) {
				for counts[n] == 0 {
					n--
				}
				depths[id] = uint8(n)
				counts[n]--
			}
		}
	}
	return depths[:last+1]
}

package emit

import "encoding/binary"

// Label names a place in the code. The zero Label names none.
type Label int32

// Form is a kind of instruction that refers to a label, and so cannot be encoded
// until the code is laid out.
type Form struct {
	// Short is its size if the label is less than Reach bytes from its start, and
	// Long is its size otherwise.
	Short, Long, Reach int32
	// Append adds the instruction to code. distance is from its start to the label.
	Append func(code []byte, data uint32, distance int32, long bool) []byte
}

// gap is a place between plain bytes whose content depends on the layout: a
// reference to a label or, if it has no form, padding.
type gap struct {
	form   *Form
	at     int32 // in the plain bytes
	target Label
	data   uint32
	size   int32
	shift  int32 // the size of this gap and all before it
	long   bool
}

type position struct{ at, gaps int32 }

// Buffer collects machine code, and lays out the references in it.
type Buffer struct {
	encoder *encoder
	plain   []byte
	gaps    []gap
	labels  []position
	pool    map[uint64]Label
	pooled  []uint64
	code    []byte
}

func (b *Buffer) reset() {
	b.plain, b.gaps, b.pooled = b.plain[:0], b.gaps[:0], b.pooled[:0]
	b.labels = append(b.labels[:0], position{})
	if clear(b.pool); b.pool == nil {
		b.pool = map[uint64]Label{}
	}
}

// Encode adds an instruction, and returns its bytes, which the caller may amend.
func (b *Buffer) Encode(in Instruction) []byte {
	start := len(b.plain)
	b.plain = append(b.plain, b.encoder.encode(&in)...)
	return b.plain[start:]
}

// NewLabel returns a label that has no place yet.
func (b *Buffer) NewLabel() Label {
	b.labels = append(b.labels, position{at: -1})
	return Label(len(b.labels) - 1)
}

// Bind places l at the end of the code so far.
func (b *Buffer) Bind(l Label) { b.labels[l] = position{int32(len(b.plain)), int32(len(b.gaps))} }

// Refer adds an instruction that refers to target; data is for its form.
func (b *Buffer) Refer(form *Form, data uint32, target Label) {
	b.gaps = append(b.gaps, gap{form: form, at: int32(len(b.plain)), target: target, data: data, size: form.Short})
}

// Align pads to a multiple of n bytes, a power of two.
func (b *Buffer) Align(n uint32) {
	b.gaps = append(b.gaps, gap{at: int32(len(b.plain)), data: n})
}

// KeepWithin pads, if need be, so that the code from here to end, which has no
// padding, neither crosses nor ends at a multiple of n bytes.
func (b *Buffer) KeepWithin(n uint32, end Label) {
	b.gaps = append(b.gaps, gap{at: int32(len(b.plain)), data: n, target: end})
}

// Pooled returns the label of a word of data after the code.
func (b *Buffer) Pooled(word uint64) Label {
	l := b.pool[word]
	if l == 0 {
		l = b.NewLabel()
		b.pool[word], b.pooled = l, append(b.pooled, word)
	}
	return l
}

func (b *Buffer) appendPool() {
	b.Align(8)
	for _, word := range b.pooled {
		b.Bind(b.pool[word])
		b.plain = binary.LittleEndian.AppendUint64(b.plain, word)
	}
}

// offset returns where a label is, once the gaps are sized.
func (b *Buffer) offset(l Label) int32 {
	p := b.labels[l]
	if p.at < 0 {
		panic("a label was never bound")
	}
	if p.gaps == 0 {
		return p.at
	}
	return p.at + b.gaps[p.gaps-1].shift
}

func (g *gap) start() int32 { return g.at + g.shift - g.size }

// maxRounds bounds the rounds of layout; after them every reference is long.
const maxRounds = 10

// link sizes the gaps and returns the code, which is valid until the next reset.
// References start short and only grow.
func (b *Buffer) link(pad func(code []byte, n int) []byte) []byte {
	for round, grew := 1, true; grew; round++ {
		b.sizePadding()
		grew = false
		for i := range b.gaps {
			g := &b.gaps[i]
			if g.form == nil || g.long || g.form.Short == g.form.Long {
				continue
			}
			if d := b.offset(g.target) - g.start(); round >= maxRounds || max(d, -d) >= g.form.Reach {
				g.long, grew = true, true
			}
		}
	}
	code, copied := b.code[:0], int32(0)
	for i := range b.gaps {
		g := &b.gaps[i]
		code, copied = append(code, b.plain[copied:g.at]...), g.at
		if g.form == nil {
			code = pad(code, int(g.size))
		} else {
			code = g.form.Append(code, g.data, b.offset(g.target)-g.start(), g.long)
		}
	}
	b.code = append(code, b.plain[copied:]...)
	return b.code
}

func (g *gap) referenceSize() int32 {
	if g.long {
		return g.form.Long
	}
	return g.form.Short
}

func (b *Buffer) sizePadding() {
	shift := int32(0)
	for i := range b.gaps {
		g := &b.gaps[i]
		room := -(g.at + shift) & int32(g.data-1)
		switch {
		case g.form != nil:
			g.size = g.referenceSize()
		case g.target == 0:
			g.size = room
		default:
			end := b.labels[g.target]
			length := end.at - g.at
			for j := i + 1; j < int(end.gaps); j++ {
				length += b.gaps[j].referenceSize()
			}
			if g.size = 0; length >= room {
				g.size = room
			}
		}
		shift += g.size
		g.shift = shift
	}
}

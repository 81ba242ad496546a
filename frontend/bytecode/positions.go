package bytecode

import (
	"iter"
	"slices"
)

// Position is the source of an instruction. Columns count UTF-8 bytes from zero. An unknown part is -1.
type Position struct{ Line, EndLine, Col, EndCol int }

// NoPosition belongs to instructions that stand for no source.
var NoPosition = Position{-1, -1, -1, -1}

// Span is an entry of the line table: the offsets from Start up to End share a position.
type Span struct {
	Start, End int
	Position
}

// The forms of a line table entry. Those below formOneLine pack the column into the form itself.
const (
	formOneLine   = 10 // and 11, 12: the line advances by 0, 1 or 2
	formNoColumns = 13
	formLong      = 14
	formNone      = 15
)

// Spans yields the entries of the line table in order.
func (c *Code) Spans() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		r := lineReader{c.LineTable}
		line, at := c.FirstLine, 0
		for len(r.rest) > 0 {
			head := r.next()
			s := Span{at, at + 2*(head&7+1), NoPosition}
			switch form := head >> 3 & 15; {
			case form == formNone:
			case form == formLong:
				line += r.signed()
				s.Position = Position{line, line + r.unsigned(), r.unsigned() - 1, r.unsigned() - 1}
			case form == formNoColumns:
				line += r.signed()
				s.Line, s.EndLine = line, line
			case form >= formOneLine:
				line += form - formOneLine
				s.Position = Position{line, line, r.next(), r.next()}
			default:
				b := r.next()
				col := form<<3 | b>>4&7
				s.Position = Position{line, line, col, col + b&15}
			}
			if !yield(s) {
				return
			}
			at = s.End
		}
	}
}

// PositionAt returns the position of the instruction at an offset, in time linear in the offset.
// A negative offset stands for a frame that has not started.
func (c *Code) PositionAt(offset int) Position {
	if offset < 0 {
		return Position{c.FirstLine, c.FirstLine, 0, 0}
	}
	for s := range c.Spans() {
		if offset < s.End {
			return s.Position
		}
	}
	return NoPosition
}

// LineAt returns the line of the instruction at an offset, or -1.
func (c *Code) LineAt(offset int) int { return c.PositionAt(offset).Line }

// lineReader reads zeros once the table is used up.
type lineReader struct{ rest []byte }

func (r *lineReader) next() int {
	if len(r.rest) == 0 {
		return 0
	}
	b := r.rest[0]
	r.rest = r.rest[1:]
	return int(b)
}

func (r *lineReader) unsigned() int {
	var n uint32
	for shift := 0; ; shift += 6 {
		b := r.next()
		n |= uint32(b&63) << shift
		if b&64 == 0 {
			return int(n)
		}
	}
}

func (r *lineReader) signed() int {
	n := r.unsigned()
	if n&1 != 0 {
		return -(n >> 1)
	}
	return n >> 1
}

// LineWriter builds a line table. Line starts as the code's FirstLine.
type LineWriter struct {
	Table []byte
	Line  int
}

// Add gives the next so many code units a position.
func (w *LineWriter) Add(p Position, units int) {
	for ; units > 0; units -= 8 {
		w.entry(p, min(units, 8))
	}
}

func (w *LineWriter) entry(p Position, units int) {
	head := func(form int) byte { return byte(128 | form<<3 | (units - 1)) }
	if p.Line < 0 {
		w.Table = append(w.Table, head(formNone))
		return
	}
	delta := p.Line - w.Line
	w.Line = p.Line
	hasColumns := p.Col >= 0 && p.EndCol >= 0
	oneLine := hasColumns && p.EndLine == p.Line
	switch width := p.EndCol - p.Col; {
	case !hasColumns && (p.EndLine == p.Line || p.EndLine == -1):
		w.Table = append(w.Table, head(formNoColumns))
		w.signed(delta)
	case oneLine && delta == 0 && p.Col < 80 && width >= 0 && width < 16:
		w.Table = append(w.Table, head(p.Col>>3), byte(p.Col&7<<4|width))
	case oneLine && delta >= 0 && delta < 3 && p.Col < 128 && p.EndCol < 128:
		w.Table = append(w.Table, head(formOneLine+delta), byte(p.Col), byte(p.EndCol))
	default:
		w.Table = append(w.Table, head(formLong))
		w.signed(delta)
		w.unsigned(p.EndLine - p.Line)
		w.unsigned(p.Col + 1)
		w.unsigned(p.EndCol + 1)
	}
}

func (w *LineWriter) unsigned(value int) {
	n := uint32(value)
	for ; n >= 64; n >>= 6 {
		w.Table = append(w.Table, byte(n&63|64))
	}
	w.Table = append(w.Table, byte(n))
}

func (w *LineWriter) signed(n int) {
	if n < 0 {
		w.unsigned(-n<<1 | 1)
	} else {
		w.unsigned(n << 1)
	}
}

// WithoutColumns returns a copy of the code, and of all code within it, whose positions have only a line.
func (c *Code) WithoutColumns() *Code {
	lines := LineWriter{Line: c.FirstLine}
	for s := range c.Spans() {
		lines.Add(Position{s.Line, s.Line, -1, -1}, (s.End-s.Start)/2)
	}
	bare := *c
	bare.LineTable, bare.Consts = lines.Table, slices.Clone(c.Consts)
	for i, v := range c.Consts {
		if inner, ok := v.(*Code); ok {
			bare.Consts[i] = inner.WithoutColumns()
		}
	}
	return &bare
}

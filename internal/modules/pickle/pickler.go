package pickle

import (
	"encoding/binary"
	"math"
	"strconv"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
)

// pickler is a Pickler.
type pickler struct {
	object.Header
	protocol   int
	fixImports bool
	fast       bool // nothing is memoized
	ready      bool
	write      object.Value // Nil for dumps
	onBuffer   object.Value // or Nil
	reducers   object.Value // dispatch_table, or Nil
	ownID      object.Value // a persistent_id set on the instance

	// The hooks of the dump that is under way, or Nil.
	persistentID, override object.Value

	memo map[*object.Header]int

	out   []byte
	frame int // where the open frame's header starts in out, or noFrame
}

const (
	noFrame         = -1
	frameHeaderSize = 9
	minFrameSize    = 4
	frameSizeTarget = 64 << 10
)

func initPickler(t *object.Thread, p *pickler, file, protocol object.Value, fixImports bool, onBuffer object.Value) (_ object.Value, err error) {
	*p = pickler{Header: p.Header, protocol: defaultProtocol, reducers: p.reducers, frame: noFrame}
	if !protocol.IsNone() {
		if p.protocol, err = t.AsInt(protocol); err != nil {
			return object.Nil, err
		}
	}
	if p.protocol > highestProtocol {
		return object.Nil, object.ValueError.Errorf("pickle protocol must be <= %d", highestProtocol)
	}
	if p.protocol < 0 {
		p.protocol = highestProtocol
	}
	p.fixImports = fixImports && p.protocol < 3
	if !file.IsNil() {
		if p.write, err = t.OptionalAttr(file, t.Intern("write")); err != nil {
			return object.Nil, err
		} else if p.write.IsNil() {
			return object.Nil, object.TypeError.Exception("file must have a 'write' attribute")
		}
	}
	if !onBuffer.IsNone() {
		if p.onBuffer = onBuffer; p.protocol < 5 {
			return object.Nil, object.ValueError.Exception("buffer_callback needs protocol >= 5")
		}
	}
	if p.reducers.IsNil() {
		p.reducers, err = hook(t, p.Value(), "dispatch_table")
	}
	p.ready = err == nil
	return none(err)
}

func definePickler(d *object.Definition) {
	d.Methods(
		object.Fn2("dump($self, obj, /)", func(t *object.Thread, p *pickler, v object.Value) (object.Value, error) {
			return none(p.dump(t, v))
		}).WithDoc("Write a pickled representation of the given object to the open file."),
		object.Fn1("clear_memo($self, /)", func(_ *object.Thread, p *pickler) (object.Value, error) {
			p.clearMemo()
			return object.None, nil
		}).WithDoc("Forget which objects the pickler has already seen."),
	)
	hookAttribute(d, object.Fn2("persistent_id($self, obj, /)", func(_ *object.Thread, _, _ object.Value) (object.Value, error) {
		return object.None, nil
	}), func(p *pickler) *object.Value { return &p.ownID })
	memoAttribute(d, func(self object.Value) memo { return object.As[pickler](self) })
	object.Field(d, "bin", func(p *pickler) object.Value { return object.Int(min(p.protocol, 1)) })
	d.GetSet("fast", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(object.As[pickler](self).fast).ExactInt(), nil
	}, func(t *object.Thread, self, value object.Value) (err error) {
		object.As[pickler](self).fast, err = t.Truth(value.OrNone())
		return err
	})
	d.GetSet("dispatch_table", func(t *object.Thread, self object.Value) (object.Value, error) {
		if table := object.As[pickler](self).reducers; !table.IsNil() {
			return table, nil
		}
		return object.Nil, t.NoAttribute(self, t.Intern("dispatch_table"))
	}, func(_ *object.Thread, self, value object.Value) error {
		object.As[pickler](self).reducers = value
		return nil
	})
}

func (p *pickler) clearMemo() { p.memo = nil }

func (p *pickler) memoDict(t *object.Thread) (*object.Dict, error) {
	dict := object.NewDict()
	for head, i := range p.memo {
		if err := dict.Set(t, classes.Identity(head.Value()), object.TupleOf(object.Int(i), head.Value())); err != nil {
			return nil, err
		}
	}
	return dict, nil
}

func (p *pickler) restoreMemo(_ *object.Thread, from *object.Dict) error {
	memo := map[*object.Header]int{}
	for _, entry := range from.All() {
		pair := entry.Tuple().Items()
		if len(pair) != 2 || !pair[0].IsInt() {
			return object.TypeError.Exception("'memo' values must be 2-item tuples")
		}
		if i, _ := pair[0].Int64(); pair[1].OnHeap() {
			memo[pair[1].Head()] = int(i)
		}
	}
	p.memo = memo
	return nil
}

func (p *pickler) dump(t *object.Thread, v object.Value) (err error) {
	if !p.ready {
		return picklingError.Exception(uninitialized("Pickler", p.Value()))
	}
	if p.persistentID = p.ownID; p.ownID.IsNil() {
		p.persistentID, err = hook(t, p.Value(), "persistent_id")
	}
	if err == nil {
		p.override, err = hook(t, p.Value(), "reducer_override")
	}
	p.out, p.frame = make([]byte, 0, 128), noFrame
	if p.protocol >= 2 {
		p.emit(opProto, byte(p.protocol))
	}
	if p.openFrame(); err == nil {
		err = p.save(t, v)
	}
	if p.persistentID, p.override = object.Nil, object.Nil; err != nil {
		return err
	}
	p.emit(opStop)
	p.closeFrame()
	return p.flush(t)
}

func (p *pickler) emit(code ...byte) { p.out = append(p.out, code...) }

// emitNumber writes an opcode with an unsigned argument of so many bytes.
func (p *pickler) emitNumber(op byte, n, size int) {
	p.out = binary.LittleEndian.AppendUint64(append(p.out, op), uint64(n))
	p.out = p.out[:len(p.out)-8+size]
}

// emitLine writes an opcode with a textual argument.
func (p *pickler) emitLine(op byte, text string) {
	p.out = append(append(append(p.out, op), text...), '\n')
}

func (p *pickler) openFrame() {
	if p.protocol >= 4 {
		p.frame = len(p.out)
		p.emitNumber(opFrame, 0, 8)
	}
}

func (p *pickler) closeFrame() {
	if p.frame == noFrame {
		return
	}
	if body := p.out[p.frame+frameHeaderSize:]; len(body) < minFrameSize {
		p.out = append(p.out[:p.frame], body...)
	} else {
		binary.LittleEndian.PutUint64(p.out[p.frame+1:], uint64(len(body)))
	}
	p.frame = noFrame
}

// flush hands what is complete to the file, if there is one.
func (p *pickler) flush(t *object.Thread) error {
	if p.write.IsNil() {
		return nil
	}
	chunk := object.NewBytes(p.out)
	p.out = nil
	_, err := t.Call(p.write, chunk)
	return err
}

// boundary follows each object, where a frame may end.
func (p *pickler) boundary(t *object.Thread) error {
	if p.frame == noFrame || len(p.out)-p.frame-frameHeaderSize < frameSizeTarget {
		return nil
	}
	p.closeFrame()
	err := p.flush(t)
	p.openFrame()
	return err
}

// emitSized writes an opcode with a length and that many bytes. Large data goes outside the frames.
func (p *pickler) emitSized(t *object.Thread, op byte, lengthSize int, data string) (err error) {
	large := len(data) >= frameSizeTarget
	if large {
		p.closeFrame()
	}
	p.emitNumber(op, len(data), lengthSize)
	if large && !p.write.IsNil() {
		if err = p.flush(t); err == nil {
			_, err = t.Call(p.write, object.BytesFromString(data))
		}
	} else {
		p.out = append(p.out, data...)
	}
	if large {
		p.openFrame()
	}
	return err
}

// remember notes that v is on top of the unpickler's stack.
func (p *pickler) remember(v object.Value) {
	if p.fast {
		return
	}
	if p.memo == nil {
		p.memo = map[*object.Header]int{}
	}
	i := len(p.memo)
	if p.memo[v.Head()] = i; p.protocol >= 4 {
		p.emit(opMemoize)
	} else {
		p.emitIndex(i, opPut, opBinPut, opLongBinPut)
	}
}

func (p *pickler) remembers(v object.Value) bool {
	_, known := p.memo[v.Head()]
	return known
}

// recall writes a reference to v, if that was saved before.
func (p *pickler) recall(v object.Value) bool {
	i, known := p.memo[v.Head()]
	if known {
		p.emitIndex(i, opGet, opBinGet, opLongBinGet)
	}
	return known
}

func (p *pickler) emitIndex(i int, textual, short, long byte) {
	switch {
	case p.protocol == 0:
		p.emitLine(textual, strconv.Itoa(i))
	case i <= math.MaxUint8:
		p.emit(short, byte(i))
	default:
		p.emitNumber(long, i, 4)
	}
}

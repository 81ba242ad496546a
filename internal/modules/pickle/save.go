package pickle

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// batchSize bounds how many items of a container wait on the unpickler's stack.
const batchSize = 1000

func (p *pickler) save(t *object.Thread, v object.Value) error {
	if !p.persistentID.IsNil() {
		if id, err := t.Call(p.persistentID, v); err != nil {
			return err
		} else if !id.IsNone() {
			return p.savePersistent(t, id)
		}
	}
	return p.saveItself(t, v)
}

func (p *pickler) saveAll(t *object.Thread, values ...object.Value) error {
	for _, v := range values {
		if err := p.save(t, v); err != nil {
			return err
		}
	}
	return nil
}

func (p *pickler) savePersistent(t *object.Thread, id object.Value) error {
	if p.protocol > 0 {
		err := p.saveItself(t, id)
		p.emit(opBinPersID)
		return err
	}
	text, err := t.Str(id)
	if err != nil {
		return err
	}
	if !text.IsASCII() {
		return picklingError.Exception("persistent IDs in protocol 0 must be ASCII strings")
	}
	p.emitLine(opPersID, text.String())
	return nil
}

func (p *pickler) saveItself(t *object.Thread, v object.Value) (err error) {
	if err := p.boundary(t); err != nil {
		return err
	}
	switch v.Exact() {
	case object.KindNone:
		p.emit(opNone)
	case object.KindBool:
		p.saveBool(v == object.True)
	case object.KindInt:
		err = p.saveInt(t, v)
	case object.KindFloat:
		x, _ := v.Float64()
		if p.protocol == 0 {
			p.emitLine(opFloat, string(numfmt.AppendFloatRepr(nil, x)))
		} else {
			p.out = binary.BigEndian.AppendUint64(append(p.out, opBinFloat), math.Float64bits(x))
		}
	default:
		if p.recall(v) {
			return nil
		}
		if err = t.Enter(" while pickling an object"); err == nil {
			err = p.saveObject(t, v)
			t.Leave()
		}
	}
	return err
}

func (p *pickler) saveBool(b bool) {
	switch {
	case p.protocol >= 2 && b:
		p.emit(opNewTrue)
	case p.protocol >= 2:
		p.emit(opNewFalse)
	case b:
		p.emitLine(opInt, "01")
	default:
		p.emitLine(opInt, "00")
	}
}

func (p *pickler) saveInt(t *object.Thread, v object.Value) error {
	i, small := v.Small()
	switch small = small && i == int64(int32(i)); {
	case small && p.protocol == 0:
		p.emitLine(opInt, strconv.FormatInt(i, 10))
	case small && i == int64(uint8(i)):
		p.emit(opBinInt1, byte(i))
	case small && i == int64(uint16(i)):
		p.emitNumber(opBinInt2, int(i), 2)
	case small:
		p.emitNumber(opBinInt, int(i), 4)
	case p.protocol < 2:
		digits, err := t.Repr(v)
		if err != nil {
			return err
		}
		p.emitLine(opLong, digits.String()+"L")
	default:
		data := twosComplement(v.Big())
		if len(data) <= math.MaxUint8 {
			p.emitNumber(opLong1, len(data), 1)
		} else {
			p.emitNumber(opLong4, len(data), 4)
		}
		p.emit(data...)
	}
	return nil
}

// twosComplement returns the shortest little-endian form of x.
func twosComplement(x *big.Int) []byte {
	var flip byte
	if x.Sign() < 0 {
		x, flip = new(big.Int).Not(x), 0xff
	}
	data := x.FillBytes(make([]byte, x.BitLen()/8+1))
	slices.Reverse(data)
	for i := range data {
		data[i] ^= flip
	}
	return data
}

func (p *pickler) saveObject(t *object.Thread, v object.Value) error {
	switch v.Exact() {
	case object.KindStr:
		return p.saveStr(t, v)
	case object.KindBytes:
		return p.saveBytes(t, v, v.Bytes().String())
	case object.KindByteArray:
		return p.saveByteArray(t, v, string(v.ByteArray().Data))
	case object.KindTuple:
		return p.saveTuple(t, v)
	case object.KindList:
		return p.saveList(t, v.List())
	case object.KindDict:
		return p.saveDict(t, v.Dict())
	case object.KindSet, object.KindFrozenSet:
		return p.saveSet(t, v)
	}
	if v.Type() == bufferType {
		return p.saveBuffer(t, v)
	}
	return p.saveReducible(t, v)
}

// saveData writes v as the first of three opcodes, with lengths of 1, 4 and 8 bytes, that fits.
func (p *pickler) saveData(t *object.Thread, v object.Value, data string, mayBeShort bool, short, usual, huge byte) (err error) {
	switch {
	case len(data) <= math.MaxUint8 && mayBeShort:
		err = p.emitSized(t, short, 1, data)
	case len(data) <= math.MaxUint32:
		err = p.emitSized(t, usual, 4, data)
	case p.protocol >= 4:
		err = p.emitSized(t, huge, 8, data)
	default:
		err = object.OverflowError.Errorf("serializing a %s object larger than 4 GiB requires pickle protocol 4 or higher", v.TypeName())
	}
	p.remember(v)
	return err
}

func (p *pickler) saveStr(t *object.Thread, v object.Value) error {
	s := v.Str().String()
	if p.protocol > 0 {
		return p.saveData(t, v, s, p.protocol >= 4, opShortBinUnicode, opBinUnicode, opBinUnicode8)
	}
	for p.emit(opUnicode); s != ""; {
		r, size := wtf8.Decode(s)
		switch s = s[size:]; {
		case r > 0xffff:
			p.out = fmt.Appendf(p.out, `\U%08x`, r)
		case r > 0xff || r == '\\' || r == 0 || r == '\n' || r == '\r' || r == 0x1a:
			p.out = fmt.Appendf(p.out, `\u%04x`, r)
		default:
			p.emit(byte(r))
		}
	}
	p.emit('\n')
	p.remember(v)
	return nil
}

// saveCall writes v as the result of a call.
func (p *pickler) saveCall(t *object.Thread, v, callable object.Value, args ...object.Value) error {
	return p.saveReduction(t, v, []object.Value{callable, object.TupleOf(args...)})
}

func (p *pickler) saveBytes(t *object.Thread, v object.Value, data string) error {
	switch {
	case p.protocol >= 3:
		return p.saveData(t, v, data, true, opShortBinBytes, opBinBytes, opBinBytes8)
	case data == "":
		return p.saveCall(t, v, object.BytesType.Value())
	}
	encode, err := t.ImportFrom("_codecs", "encode")
	if err != nil {
		return err
	}
	return p.saveCall(t, v, encode, object.String(codec.DecodeLatin1(data)), t.Intern("latin1").Value())
}

func (p *pickler) saveByteArray(t *object.Thread, v object.Value, data string) error {
	switch {
	case p.protocol >= 5:
		err := p.emitSized(t, opByteArray8, 8, data)
		p.remember(v)
		return err
	case data == "":
		return p.saveCall(t, v, object.ByteArrayType.Value())
	}
	return p.saveCall(t, v, object.ByteArrayType.Value(), object.BytesFromString(data))
}

func (p *pickler) saveBuffer(t *object.Thread, v object.Value) error {
	if p.protocol < 5 {
		return picklingError.Exception("PickleBuffer can only be pickled with protocol >= 5")
	}
	buffer, err := t.Buffer(v)
	if object.Matches(err, object.BufferError) {
		err = picklingError.Exception("PickleBuffer can not be pickled when pointing to a non-contiguous buffer")
	}
	buffer.Close()
	inBand := true
	if err == nil && !p.onBuffer.IsNil() {
		var answer object.Value
		if answer, err = t.Call(p.onBuffer, v); err == nil {
			inBand, err = t.Truth(answer)
		}
	}
	switch {
	case err != nil:
		return err
	case inBand && buffer.ReadOnly:
		return p.saveBytes(t, v, string(buffer.Data))
	case inBand:
		return p.saveByteArray(t, v, string(buffer.Data))
	case buffer.ReadOnly:
		p.emit(opNextBuffer, opReadOnlyBuffer)
	default:
		p.emit(opNextBuffer)
	}
	return nil
}

func (p *pickler) saveTuple(t *object.Thread, v object.Value) error {
	items := v.Tuple().Items()
	switch {
	case len(items) == 0 && p.protocol == 0:
		p.emit(opMark, opTuple)
		return nil
	case len(items) == 0:
		p.emit(opEmptyTuple)
		return nil
	case len(items) <= 3 && p.protocol >= 2:
		return p.saveImmutable(t, v, items, false, opTuple1+byte(len(items)-1))
	}
	return p.saveImmutable(t, v, items, true, opTuple)
}

// saveImmutable writes a container that is made from all its items at once. If one of those leads
// back to it, it has been made by then, and the items are dropped.
func (p *pickler) saveImmutable(t *object.Thread, v object.Value, items []object.Value, marked bool, op byte) error {
	drops := len(items)
	if marked {
		p.emit(opMark)
		drops++
	}
	if err := p.saveAll(t, items...); err != nil {
		return err
	}
	if !p.remembers(v) {
		p.emit(op)
		p.remember(v)
		return nil
	}
	if marked && p.protocol > 0 {
		p.emit(opPopMark)
	} else {
		p.emit(slices.Repeat([]byte{opPop}, drops)...)
	}
	p.recall(v)
	return nil
}

// startContainer writes an empty list or dict.
func (p *pickler) startContainer(v object.Value, empty, fromMark byte) {
	if p.protocol == 0 {
		p.emit(opMark, fromMark)
	} else {
		p.emit(empty)
	}
	p.remember(v)
}

// batches writes the items of a container. saveNext writes one, and reports false at the end.
// single is the opcode that adds one item, or zero to add them in batches only.
func (p *pickler) batches(t *object.Thread, count int, single, many byte, saveNext func() (bool, error)) error {
	if single != 0 && (p.protocol == 0 || count == 1) {
		for {
			if more, err := saveNext(); !more || err != nil {
				return err
			}
			p.emit(single)
		}
	}
	for more := count > 0; more; count -= batchSize {
		if count <= 0 && many == opAppends {
			break
		}
		err := t.Poll()
		p.emit(opMark)
		for n := 0; n < batchSize && more && err == nil; n++ {
			more, err = saveNext()
		}
		if p.emit(many); err != nil {
			return err
		}
	}
	return nil
}

func (p *pickler) saveList(t *object.Thread, l *object.List) error {
	p.startContainer(l.Value(), opEmptyList, opList)
	i := 0
	return p.batches(t, l.Len(), opAppend, opAppends, func() (bool, error) {
		if i++; i > l.Len() {
			return false, nil
		}
		return true, p.save(t, l.At(i-1))
	})
}

func (p *pickler) saveDict(t *object.Thread, d *object.Dict) error {
	p.startContainer(d.Value(), opEmptyDict, opDict)
	i, size := 0, d.Len()
	return p.batches(t, size, opSetItem, opSetItems, func() (bool, error) {
		if d.Len() != size {
			return false, object.RuntimeError.Exception("dictionary changed size during iteration")
		}
		for entries := d.Entries(); i < len(entries); {
			if i++; !entries[i-1].Key.IsNil() {
				return true, p.saveAll(t, entries[i-1].Key, entries[i-1].Value)
			}
		}
		return false, nil
	})
}

func (p *pickler) saveSet(t *object.Thread, v object.Value) error {
	var keys []object.Value
	for key := range v.Set().All() {
		keys = append(keys, key)
	}
	switch {
	case p.protocol < 4:
		return p.saveCall(t, v, v.Type().Value(), object.ListOf(keys).Value())
	case v.Kind() == object.KindFrozenSet:
		return p.saveImmutable(t, v, keys, true, opFrozenSet)
	}
	p.emit(opEmptySet)
	p.remember(v)
	i := 0
	return p.batches(t, len(keys), 0, opAddItems, func() (bool, error) {
		if v.Set().Len() != len(keys) {
			return false, object.RuntimeError.Exception("set changed size during iteration")
		}
		if i++; i > len(keys) {
			return false, nil
		}
		return true, p.save(t, keys[i-1])
	})
}

// saveIterated adds the items of an iterator to the object on top of the stack.
func (p *pickler) saveIterated(t *object.Thread, it object.Value, single, many byte, saveItem func(object.Value) error) error {
	next, err := t.Next(it)
	for !next.IsNil() {
		first := next
		if next, err = t.Next(it); err != nil {
			return err
		}
		if next.IsNil() || p.protocol == 0 {
			if err := saveItem(first); err != nil {
				return err
			}
			p.emit(single)
			continue
		}
		p.emit(opMark)
		err = saveItem(first)
		for n := 1; n < batchSize && !next.IsNil() && err == nil; n++ {
			if err = saveItem(next); err == nil {
				next, err = t.Next(it)
			}
		}
		if p.emit(many); err != nil {
			return err
		}
	}
	return err
}

package binary

import (
	"math"
	"slices"
	"strings"

	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
)

type itemKind uint8

// Items of the kinds up to characterItem are equal exactly when their bytes are.
const (
	signedItem itemKind = iota
	unsignedItem
	characterItem
	boolItem
	floatItem
)

// itemFormat is a struct format of one native item, on a little-endian 64-bit machine.
type itemFormat struct {
	kind itemKind
	size int
}

func nativeFormat(format string) (itemFormat, bool) {
	const (
		codes = "bhilqnBHILQNPc?efd"
		kinds = "000000111111123444"
		sizes = "124888124888811248"
	)
	if format = strings.TrimPrefix(format, "@"); len(format) == 1 {
		if i := strings.IndexByte(codes, format[0]); i >= 0 {
			return itemFormat{itemKind(kinds[i] - '0'), int(sizes[i] - '0')}, true
		}
	}
	return itemFormat{}, false
}

func (f itemFormat) isByte() bool { return f.size == 1 && f.kind != boolItem }

func (v *view) itemFormat() (itemFormat, error) {
	f, ok := nativeFormat(v.format)
	if !ok || f.size != v.itemSize {
		return f, object.NotImplementedError.Errorf("memoryview: format %s not supported", v.format)
	}
	return f, nil
}

func (f itemFormat) unpack(data []byte) object.Value {
	var bits uint64
	for i, b := range data[:f.size] {
		bits |= uint64(b) << (8 * i)
	}
	switch spare := 64 - 8*f.size; {
	case f.kind == unsignedItem:
		return object.Uint(bits)
	case f.kind == signedItem:
		return object.Int(int64(bits) << spare >> spare)
	case f.kind == characterItem:
		return object.BytesFromString(string(data[:1]))
	case f.kind == boolItem:
		return object.Bool(bits != 0)
	case f.size == 2:
		return object.Float(arith.HalfToFloat(uint16(bits)))
	case f.size == 4:
		return object.Float(float64(math.Float32frombits(uint32(bits))))
	}
	return object.Float(math.Float64frombits(bits))
}

// pack returns the bits of an item. Values out of range give an OverflowError.
func (f itemFormat) pack(t *object.Thread, v object.Value) (bits uint64, err error) {
	var fits bool
	switch spare := 64 - 8*f.size; f.kind {
	case boolItem:
		truth, err := t.Truth(v)
		return object.Bool(truth).Payload(), err
	case characterItem:
		if v.Kind() != object.KindBytes {
			return 0, object.NewException(object.TypeError)
		}
		if fits = len(v.Bytes().String()) == 1; fits {
			bits = uint64(v.Bytes().String()[0])
		}
	case floatItem:
		x, err := t.AsFloat(v)
		if err != nil || f.size == 8 {
			return math.Float64bits(x), err
		}
		if f.size == 4 {
			return uint64(math.Float32bits(float32(x))), nil
		}
		half, ok := arith.FloatToHalf(x)
		bits, fits = uint64(half), ok
	default:
		if v, err = t.Index(v); err != nil {
			return 0, err
		}
		i, small := v.Small()
		_, wide := v.Wide()
		if bits, fits = uint64(i), small && i<<spare>>spare == i; f.kind == unsignedItem {
			fits = (wide || small && i >= 0) && bits<<spare>>spare == bits
		}
	}
	if !fits {
		return 0, object.NewException(object.OverflowError)
	}
	return bits, nil
}

func (v *view) load(offset int) (object.Value, error) {
	f, err := v.itemFormat()
	if err != nil {
		return object.Nil, err
	}
	return f.unpack(v.memory(offset, f.size)), nil
}

func (v *view) store(t *object.Thread, offset int, value object.Value) error {
	f, err := v.itemFormat()
	if err != nil {
		return err
	}
	bits, err := f.pack(t, value)
	switch {
	case object.Matches(err, object.TypeError):
		return object.TypeError.Errorf("memoryview: invalid type for format '%s'", strings.TrimPrefix(v.format, "@"))
	case object.Matches(err, object.OverflowError), object.Matches(err, object.ValueError):
		return object.ValueError.Errorf("memoryview: invalid value for format '%s'", strings.TrimPrefix(v.format, "@"))
	case err != nil:
		return err
	case v.loan == nil:
		return v.usable()
	}
	for i := range f.size {
		v.loan.buffer.Data[offset+i] = byte(bits >> (8 * i))
	}
	return nil
}

// list returns data, which has the given shape, as nested lists.
func (v *view) list(data []byte, shape []int) (object.Value, error) {
	f, err := v.itemFormat()
	if err != nil {
		return object.Nil, err
	}
	if len(shape) == 0 {
		return f.unpack(data), nil
	}
	list := object.NewList()
	for i := range shape[0] {
		size := len(data) / shape[0]
		item, _ := v.list(data[i*size:][:size], shape[1:])
		list.Append(item)
	}
	return list.Value(), nil
}

func viewLen(_ *object.Thread, self object.Value) (int, error) {
	v := object.As[view](self)
	if err := v.usable(); err != nil {
		return 0, err
	}
	if len(v.shape) == 0 {
		return 0, object.TypeError.Errorf("0-dim memory has no length")
	}
	return v.shape[0], nil
}

// locate returns the offset of the item that an index or a tuple of them names.
func (v *view) locate(t *object.Thread, key object.Value) (int, error) {
	indices := []object.Value{key}
	if tuple := key.Tuple(); tuple != nil {
		indices = tuple.Items()
	}
	switch {
	case len(v.shape) == 0 && (len(indices) == 0 || key == object.Ellipsis):
		return v.offset, nil
	case len(v.shape) == 0:
		return 0, object.TypeError.Errorf("invalid indexing of 0-dim memory")
	case len(indices) > 0 && !slices.ContainsFunc(indices, func(i object.Value) bool { return i.Slice() == nil }):
		return 0, object.NotImplementedError.Errorf("multi-dimensional slicing is not implemented")
	case slices.ContainsFunc(indices, func(i object.Value) bool { return i.Type().Index == nil }):
		return 0, object.TypeError.Errorf("memoryview: invalid slice key")
	case len(indices) < len(v.shape):
		return 0, object.NotImplementedError.Errorf("multi-dimensional sub-views are not implemented")
	case len(indices) > len(v.shape):
		return 0, object.TypeError.Errorf("cannot index %d-dimension view with %d-element tuple", len(v.shape), len(indices))
	}
	block, within := 0, 0
	for dimension, extent := range v.shape {
		i, err := t.AsIndex(indices[dimension], object.IndexError)
		if i < 0 {
			i += extent
		}
		switch {
		case err != nil:
			return 0, err
		case uint(i) >= uint(extent):
			return 0, object.IndexError.Errorf("index out of bounds on dimension %d", dimension+1)
		case dimension == 0:
			block = i
		default:
			within = within*extent + i
		}
	}
	return v.offset + block*v.stride + within*v.itemSize, v.usable()
}

func viewItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	v := object.As[view](self)
	if err := v.usable(); err != nil {
		return object.Nil, err
	}
	if len(v.shape) == 0 && key == object.Ellipsis {
		return self, nil
	}
	if slice := key.Slice(); slice != nil && len(v.shape) > 0 {
		d := v.derive(t)
		start, _, step, count, err := slice.Indices(t, d.shape[0])
		if err != nil {
			d.Release()
			return object.Nil, err
		}
		d.offset, d.stride, d.shape[0] = d.offset+start*d.stride, step*d.stride, count
		return d.Value(), nil
	}
	offset, err := v.locate(t, key)
	if err != nil {
		return object.Nil, err
	}
	return v.load(offset)
}

func setViewItem(t *object.Thread, self, key, value object.Value) error {
	v := object.As[view](self)
	switch {
	case v.loan == nil:
		return v.usable()
	case v.readOnly:
		return object.TypeError.Errorf("cannot modify read-only memory")
	case value.IsNil():
		return object.TypeError.Errorf("cannot delete memory")
	case key.Slice() != nil && len(v.shape) == 1:
		return v.assign(t, key.Slice(), value)
	}
	offset, err := v.locate(t, key)
	if err != nil {
		return err
	}
	return v.store(t, offset, value)
}

func (v *view) assign(t *object.Thread, slice *object.Slice, value object.Value) error {
	start, _, step, count, err := slice.Indices(t, v.shape[0])
	if err != nil {
		return err
	}
	source, done, err := borrow(t, value)
	if err != nil {
		return err
	}
	defer done()
	switch offset, stride := v.offset+start*v.stride, step*v.stride; {
	case v.loan == nil:
		return v.usable()
	case strings.TrimPrefix(v.format, "@") != strings.TrimPrefix(source.format, "@") || !slices.Equal(source.shape, []int{count}):
		return object.ValueError.Errorf("memoryview assignment: lvalue and rvalue have different structures")
	case stride == v.itemSize && source.contiguous():
		copy(v.memory(offset, source.size()), source.memory(source.offset, source.size()))
	default:
		for item := range slices.Chunk(source.gather(), v.itemSize) {
			copy(v.memory(offset, v.itemSize), item)
			offset += stride
		}
	}
	return nil
}

type viewIter struct {
	object.Header
	view  *view
	index int
}

var viewIterType = object.NewType[viewIter]("memory_iterator", object.ObjectType, 0)

func init() {
	viewIterType.Iter = object.SelfIter
	viewIterType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[viewIter](self)
		if it.view == nil || it.index == it.view.shape[0] {
			it.view = nil
			return object.Nil, nil
		}
		it.index++
		return viewItem(t, it.view.Value(), object.Int(it.index-1))
	}
}

func iterateView(_ *object.Thread, self object.Value) (object.Value, error) {
	v := object.As[view](self)
	switch {
	case v.loan == nil:
		return object.Nil, v.usable()
	case len(v.shape) == 0:
		return object.Nil, object.TypeError.Errorf("invalid indexing of 0-dim memory")
	case len(v.shape) > 1:
		return object.Nil, object.NotImplementedError.Errorf("multi-dimensional sub-views are not implemented")
	}
	it := object.New[viewIter](viewIterType)
	it.view = v
	return it.Value(), nil
}

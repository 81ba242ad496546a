package binary

import (
	"fmt"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

// MemoryViewType is memoryview.
var MemoryViewType = object.NewType[view]("memoryview", object.ObjectType, object.WeakReferable|object.IsSequence)

// loan is a buffer taken from an object, shared by the views that derive from one another.
type loan struct {
	lender object.Value
	buffer object.Buffer
	views  int
}

// view is a memoryview. Only its first dimension can be sliced, so the others
// are always contiguous: it is a row of equal blocks, stride bytes apart.
type view struct {
	object.Header
	loan     *loan // nil once released
	format   string
	itemSize int
	shape    []int
	offset   int // of the first block
	stride   int
	readOnly bool
	exports  int
	hash     int64
	flat     [1]int // room for the usual shape
}

func init() {
	typ := MemoryViewType
	typ.Doc = "Create a new memoryview object which references the given object."
	typ.New = object.Fn2("memoryview($type, /, object)", func(t *object.Thread, _, source object.Value) (object.Value, error) {
		return NewMemoryView(t, source)
	}).Call
	typ.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		if object.As[view](self).loan == nil {
			return object.String(fmt.Sprintf("<released memory at %#x>", self.Address())), nil
		}
		return object.String(fmt.Sprintf("<memory at %#x>", self.Address())), nil
	}
	typ.Len, typ.GetItem, typ.SetItem, typ.Iter = viewLen, viewItem, setViewItem, iterateView
	typ.Hash, typ.Compare, typ.Buffer = hashView, compareViews, lend
	typ.Del = func(_ *object.Thread, self object.Value) (object.Value, error) {
		object.As[view](self).Release()
		return object.None, nil
	}
	typ.Define(defineView)
}

func defineView(d *object.Definition) {
	alias.Generic(d)
	release := func(t *object.Thread, v *view) (object.Value, error) {
		if t.StillExported(&v.exports) {
			return object.Nil, object.BufferError.Errorf("memoryview has %d exported buffer%s", v.exports, "s"[:min(v.exports-1, 1)])
		}
		v.Release()
		return object.None, nil
	}
	d.Methods(
		object.Fn1("release($self, /)", release),
		object.Fn2("__exit__($self, /, *exc_info)", func(t *object.Thread, v *view, _ []object.Value) (object.Value, error) { return release(t, v) }),
		object.Fn3("_from_flags($type, /, object, flags)", func(t *object.Thread, _, source object.Value, _ int) (object.Value, error) {
			return NewMemoryView(t, source)
		}),
	)
	for _, spec := range []*object.Spec{
		object.Fn1("__enter__($self, /)", object.SelfIter),
		object.Fn2("tobytes($self, /, order=None)", toBytes),
		object.Fn1("tolist($self, /)", func(_ *object.Thread, v *view) (object.Value, error) { return v.list(v.gather(), v.shape) }),
		object.Fn3("hex($self, /, sep=?, bytes_per_sep=1)", func(t *object.Thread, v *view, sep object.Value, group int) (object.Value, error) {
			if err := v.usable(); err != nil {
				return object.Nil, err
			}
			return hexStr(t, v.gather(), sep, group)
		}).WithDoc(hexDoc("memoryview")),
		object.Fn1("toreadonly($self, /)", func(t *object.Thread, v *view) (object.Value, error) {
			derived := v.derive(t)
			derived.readOnly = true
			return derived.Value(), nil
		}),
		object.Fn3("cast($self, /, format, shape=?)", cast),
	} {
		call := spec.Call
		spec.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
			if err := object.As[view](self).usable(); err != nil {
				return object.Nil, err
			}
			return call(t, self, args, kw)
		}
		d.Methods(spec)
	}
	attribute := func(name string, get func(*view) object.Value) {
		d.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
			if err := object.As[view](self).usable(); err != nil {
				return object.Nil, err
			}
			return get(object.As[view](self)), nil
		})
	}
	attribute("obj", func(v *view) object.Value { return v.loan.lender })
	attribute("nbytes", func(v *view) object.Value { return object.Int(v.size()) })
	attribute("readonly", func(v *view) object.Value { return object.Bool(v.readOnly) })
	attribute("itemsize", func(v *view) object.Value { return object.Int(v.itemSize) })
	attribute("format", func(v *view) object.Value { return object.String(v.format) })
	attribute("ndim", func(v *view) object.Value { return object.Int(len(v.shape)) })
	attribute("shape", func(v *view) object.Value { return intTuple(v.shape) })
	attribute("strides", func(v *view) object.Value { return intTuple(v.strides()) })
	attribute("suboffsets", func(*view) object.Value { return object.TupleOf() })
	attribute("contiguous", func(v *view) object.Value { return object.Bool(v.contiguous()) })
	attribute("c_contiguous", func(v *view) object.Value { return object.Bool(v.contiguous()) })
	attribute("f_contiguous", func(v *view) object.Value {
		return object.Bool(v.contiguous() && (len(v.shape) < 2 || slices.Max(v.shape)*v.itemSize >= v.size()))
	})
}

func intTuple(ints []int) object.Value {
	tuple := object.MakeTuple(len(ints))
	for i, n := range ints {
		tuple.Items()[i] = object.Int(n)
	}
	return tuple.Value()
}

// NewMemoryView implements memoryview(source).
func NewMemoryView(t *object.Thread, source object.Value) (object.Value, error) {
	if v := object.Cast[view](source, MemoryViewType); v != nil {
		if err := v.usable(); err != nil {
			return object.Nil, err
		}
		return v.derive(t).Value(), nil
	}
	if source.Type().Buffer == nil {
		return object.Nil, object.TypeError.Errorf("memoryview: a bytes-like object is required, not '%s'", source.TypeName())
	}
	buffer, err := t.Buffer(source)
	if err != nil {
		return object.Nil, err
	}
	if !buffer.Lender.IsNil() {
		source = buffer.Lender
	}
	return ViewOf(t, source, buffer), nil
}

// ViewOf returns a memoryview that takes over a buffer of lender's. lender may be None.
func ViewOf(t *object.Thread, lender object.Value, buffer object.Buffer) object.Value {
	whole := wholeOf(lender, buffer)
	return whole.derive(t).Value()
}

// wholeOf describes all of a buffer. The result is not an object.
func wholeOf(lender object.Value, buffer object.Buffer) view {
	size := max(buffer.ItemSize, 1)
	v := view{loan: &loan{lender: lender, buffer: buffer}, format: buffer.Format, itemSize: size, stride: size, readOnly: buffer.ReadOnly}
	if v.shape = []int{len(buffer.Data) / size}; v.format == "" {
		v.format = "B"
	}
	return v
}

// derive returns a new view of the same memory, with a shape of its own.
func (v *view) derive(t *object.Thread) *view {
	d := object.New[view](MemoryViewType)
	d.loan, d.format, d.itemSize, d.offset, d.stride, d.readOnly = v.loan, v.format, v.itemSize, v.offset, v.stride, v.readOnly
	d.shape = append(d.flat[:0], v.shape...)
	if d.loan.views++; d.loan.buffer.Release != nil {
		t.Engine.Mortal(t, d.Value())
	}
	return d
}

// Release gives up the view's share of the buffer.
func (v *view) Release() {
	if l := v.loan; l != nil {
		v.loan = nil
		if l.views--; l.views == 0 {
			l.buffer.Close()
		}
	}
}

func (v *view) usable() error {
	if v.loan == nil {
		return object.ValueError.Errorf("operation forbidden on released memoryview object")
	}
	return nil
}

// blocks returns the length of the first dimension and the size of each of its elements.
func (v *view) blocks() (count, size int) {
	if len(v.shape) == 0 {
		return 1, v.itemSize
	}
	size = v.itemSize
	for _, n := range v.shape[1:] {
		size *= n
	}
	return v.shape[0], size
}

func (v *view) size() int {
	count, size := v.blocks()
	return count * size
}

func (v *view) strides() []int {
	strides := make([]int, len(v.shape))
	for i, size := len(strides)-1, v.itemSize; i >= 0; i, size = i-1, size*v.shape[i] {
		if strides[i] = size; i == 0 {
			strides[i] = v.stride
		}
	}
	return strides
}

func (v *view) contiguous() bool {
	count, size := v.blocks()
	return v.stride == size || count == 1
}

// memory returns size bytes at offset.
func (v *view) memory(offset, size int) []byte {
	if size == 0 {
		return nil
	}
	return v.loan.buffer.Data[offset : offset+size : offset+size]
}

// gather returns a copy of the view's bytes, in C order.
func (v *view) gather() []byte {
	if v.contiguous() {
		return slices.Clone(v.memory(v.offset, v.size()))
	}
	count, size := v.blocks()
	out := make([]byte, 0, count*size)
	for i := range count {
		out = append(out, v.memory(v.offset+i*v.stride, size)...)
	}
	return out
}

func lend(_ *object.Thread, self object.Value) (object.Buffer, error) {
	v := object.As[view](self)
	if err := v.usable(); err != nil {
		return object.Buffer{}, err
	}
	if !v.contiguous() {
		return object.Buffer{}, object.BufferError.Errorf("memoryview: underlying buffer is not C-contiguous")
	}
	v.exports++
	return object.Buffer{
		Data: v.memory(v.offset, v.size()), ReadOnly: v.readOnly, Format: v.format, ItemSize: v.itemSize,
		Release: func() { v.exports-- },
	}, nil
}

func toBytes(_ *object.Thread, v *view, order *object.Str) (object.Value, error) {
	data := v.gather()
	if order == nil || order.String() == "C" || order.String() == "A" {
		return object.NewBytes(data), nil
	}
	if order.String() != "F" {
		return object.Nil, object.ValueError.Errorf("order must be 'C', 'F' or 'A'")
	}
	out := make([]byte, 0, len(data))
	for n := range len(data) / v.itemSize {
		at := 0
		for _, extent := range v.shape {
			at, n = at*extent+n%extent, n/extent
		}
		out = append(out, data[at*v.itemSize:][:v.itemSize]...)
	}
	return object.NewBytes(out), nil
}

const maxDimensions = 64

func cast(t *object.Thread, v *view, format string, shapeValue object.Value) (object.Value, error) {
	item, native := nativeFormat(format)
	source, _ := nativeFormat(v.format)
	size := v.size()
	switch {
	case !v.contiguous():
		return object.Nil, object.TypeError.Errorf("memoryview: casts are restricted to C-contiguous views")
	case size == 0 && (!shapeValue.IsNil() || len(v.shape) != 1):
		return object.Nil, object.TypeError.Errorf("memoryview: cannot cast view with zeros in shape or strides")
	case !native:
		return object.Nil, object.ValueError.Errorf("memoryview: destination format must be a native single character format prefixed with an optional '@'")
	case !item.isByte() && !source.isByte():
		return object.Nil, object.TypeError.Errorf("memoryview: cannot cast between two non-byte formats")
	case size%item.size != 0:
		return object.Nil, object.TypeError.Errorf("memoryview: length is not a multiple of itemsize")
	}
	shape := []int{size / item.size}
	if !shapeValue.IsNil() {
		var err error
		if shape, err = v.castShape(t, shapeValue, shape[0]); err != nil {
			return object.Nil, err
		}
	}
	d := v.derive(t)
	d.format, d.itemSize, d.shape = format, item.size, shape
	_, d.stride = d.blocks()
	return d.Value(), nil
}

func (v *view) castShape(t *object.Thread, shapeValue object.Value, items int) (shape []int, err error) {
	if k := shapeValue.Kind(); k != object.KindList && k != object.KindTuple {
		return nil, object.TypeError.Errorf("shape must be a list or a tuple")
	}
	extents, err := t.Collect(shapeValue)
	switch {
	case err != nil:
		return nil, err
	case len(extents) > maxDimensions:
		return nil, object.ValueError.Errorf("memoryview: number of dimensions must not exceed %d", maxDimensions)
	case len(v.shape) != 1 && len(extents) != 1:
		return nil, object.TypeError.Errorf("memoryview: cast must be 1D -> ND or ND -> 1D")
	}
	product := 1.0
	for _, extent := range extents {
		if !extent.IsInt() {
			return nil, object.TypeError.Errorf("memoryview.cast(): elements of shape must be integers")
		}
		n, err := t.AsInt(extent)
		if err != nil {
			return nil, err
		}
		if n <= 0 {
			return nil, object.ValueError.Errorf("memoryview.cast(): elements of shape must be integers > 0")
		}
		if shape, product = append(shape, n), product*float64(n); product >= 1<<63 {
			return nil, object.ValueError.Errorf("memoryview.cast(): product(shape) > SSIZE_MAX")
		}
	}
	if product != float64(items) {
		return nil, object.TypeError.Errorf("memoryview: product(shape) * itemsize != buffer size")
	}
	return shape, v.usable()
}

func hashView(t *object.Thread, self object.Value) (int64, error) {
	v := object.As[view](self)
	if v.hash != 0 {
		return v.hash, nil
	}
	switch item, _ := nativeFormat(v.format); {
	case v.loan == nil:
		return 0, v.usable()
	case !v.readOnly:
		return 0, object.ValueError.Errorf("cannot hash writable memoryview object")
	case !item.isByte():
		return 0, object.ValueError.Errorf("memoryview: hashing is restricted to formats 'B', 'b' or 'c'")
	}
	hash := object.HashString(object.View(v.gather()))
	if _, err := t.Hash(v.loan.lender); err != nil {
		return 0, err
	}
	v.hash = hash
	return hash, nil
}

// borrow returns a temporary view of any buffer, and what ends it.
func borrow(t *object.Thread, source object.Value) (*view, func(), error) {
	if v := object.Cast[view](source, MemoryViewType); v != nil {
		return v, func() {}, v.usable()
	}
	buffer, err := t.Buffer(source)
	if err != nil {
		return nil, nil, err
	}
	v := wholeOf(source, buffer)
	return &v, v.loan.buffer.Close, nil
}

func compareViews(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	v := object.As[view](self)
	if op != object.Eq && op != object.Ne {
		return object.NotImplemented, nil
	}
	if w := object.Cast[view](other, MemoryViewType); v.loan == nil || w != nil && w.loan == nil {
		return object.Bool(self == other == (op == object.Eq)), nil
	}
	w, done, err := borrow(t, other)
	if err != nil {
		return object.NotImplemented, nil
	}
	defer done()
	equal, err := v.equals(t, w)
	if err != nil {
		return object.Nil, err
	}
	return object.Bool(equal == (op == object.Eq)), nil
}

func (v *view) equals(t *object.Thread, w *view) (bool, error) {
	if err := v.usable(); err != nil || !slices.Equal(v.shape, w.shape) {
		return false, err
	}
	a, b := v.gather(), w.gather()
	left, leftKnown := nativeFormat(v.format)
	right, rightKnown := nativeFormat(w.format)
	if !leftKnown || !rightKnown {
		return false, nil
	}
	if left == right && left.kind <= characterItem {
		return string(a) == string(b), nil
	}
	for ; len(a) > 0; a, b = a[left.size:], b[right.size:] {
		if equal, err := t.Holds(left.unpack(a), right.unpack(b), object.Eq); !equal {
			return false, err
		}
	}
	return true, nil
}

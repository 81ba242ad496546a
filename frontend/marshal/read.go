package marshal

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"sync"
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/numfmt"
)

// Source gives the next n bytes of input, or fewer if that is all there is.
type Source func(n int) (string, error)

// Load reads the value at the start of data.
func Load(data []byte) (any, error) { return (&reader{rest: string(data)}).load() }

// LoadFrom reads one value, and takes no more from the source than that needs.
func LoadFrom(src Source) (any, error) { return (&reader{src: src}).load() }

type reader struct {
	rest  string
	src   Source
	refs  []reference
	depth int

	// The constants of code are walked as trees, so they may hold nothing mutable or
	// cyclic, and references must not make them immense. These two counters tell.
	irregular int // values so far that are not constants, or references to such
	expanded  int // values so far, counting each reference as all that it stands for
	actual    int
}

type reference struct {
	value    any
	regular  bool
	expanded int
}

const maxExpansion = 1 << 24

// spareRefs spares each of a program's hundreds of imports the growing of a table.
var spareRefs = sync.Pool{New: func() any { return new([]reference) }}

func (r *reader) load() (v any, err error) {
	spare := spareRefs.Get().(*[]reference)
	r.refs = *spare
	defer func() {
		clear(r.refs)
		*spare = r.refs[:0]
		spareRefs.Put(spare)
	}()
	defer diag.Catch(&err)
	return r.item("object"), nil
}

func (r *reader) take(n int, atEnd string) string {
	if r.src != nil && n > 0 {
		var err error
		if r.rest, err = r.src(n); err != nil {
			diag.Abort(err)
		}
	}
	if n > len(r.rest) {
		diag.Abort(&Error{"EOFError", atEnd})
	}
	s := r.rest[:n]
	r.rest = r.rest[n:]
	return s
}

func (r *reader) bytes(n int) string {
	if r.src != nil {
		return r.take(n, "EOF read where not expected")
	}
	return r.take(n, "marshal data too short")
}

func (r *reader) byte() int      { return int(r.take(1, "EOF read where object expected")[0]) }
func (r *reader) int32() int     { return int(int32(binary.LittleEndian.Uint32([]byte(r.bytes(4))))) }
func (r *reader) uint64() uint64 { return binary.LittleEndian.Uint64([]byte(r.bytes(8))) }

func (r *reader) size(of string) int {
	n := r.int32()
	if n < 0 {
		diag.Abort(badData(of + " size out of range"))
	}
	return n
}

func (r *reader) item(within string) any {
	v := r.value()
	if v == nil {
		diag.Abort(&Error{"TypeError", "NULL object in marshal data for " + within})
	}
	return v
}

// items reads n values. A false n costs nothing: the slice grows with the data.
func (r *reader) items(n int, within string) []any {
	list := make([]any, 0, min(n, 1024))
	for range n {
		list = append(list, r.item(within))
	}
	return list
}

// value returns nil for tagNull.
func (r *reader) value() any {
	tag := r.byte()
	if r.depth++; r.depth > MaxDepth {
		diag.Abort(&Error{"ValueError", "recursion limit exceeded"})
	}
	r.expanded++
	r.actual++
	v := r.singleton(tag &^ flagRef)
	switch {
	case v != nil || tag&^flagRef == tagNull:
	case tag&flagRef == 0:
		v = r.compound(tag, -1)
	default:
		slot, irregular, expanded := len(r.refs), r.irregular, r.expanded
		r.refs = append(r.refs, reference{})
		v = r.compound(tag&^flagRef, slot)
		r.refs[slot] = reference{v, r.irregular == irregular, r.expanded - expanded}
	}
	r.depth--
	return v
}

// singleton reads the values that never take a place among the references.
func (r *reader) singleton(tag int) any {
	switch tag {
	case tagNone:
		return constant.None{}
	case tagEllipsis:
		return constant.Ellipsis{}
	case tagFalse, tagTrue:
		return tag == tagTrue
	case tagStopIteration:
		r.irregular++
		return StopIteration{}
	case tagRef:
		i := r.int32()
		if i < 0 || i >= len(r.refs) || r.refs[i].value == nil {
			diag.Abort(badData("invalid reference"))
		}
		if !r.refs[i].regular {
			r.irregular++
		}
		r.expanded = min(r.expanded+r.refs[i].expanded, math.MaxInt/4)
		return r.refs[i].value
	}
	return nil
}

func (r *reader) compound(tag, slot int) any {
	mutable := func(container any) {
		if r.irregular++; slot >= 0 {
			r.refs[slot].value = container
		}
	}
	switch tag {
	case tagInt32:
		return int64(r.int32())
	case tagInt64:
		return int64(r.uint64())
	case tagLong:
		return r.long()
	case tagFloat, tagTextFloat:
		return r.float(tag == tagTextFloat)
	case tagComplex, tagTextComplex:
		return complex(r.float(tag == tagTextComplex), r.float(tag == tagTextComplex))
	case tagBytes:
		return constant.Bytes(r.bytes(r.size("bytes object")))
	case tagShort, tagShortInterned:
		return codec.DecodeLatin1(r.bytes(r.byte()))
	case tagASCII, tagASCIIInterned:
		return codec.DecodeLatin1(r.bytes(r.size("string")))
	case tagUnicode, tagInterned:
		text, _, err := codec.DecodeUTF8(r.bytes(r.size("string")), codec.SurrogatePass, true)
		if err != nil {
			diag.Abort(badData("invalid UTF-8"))
		}
		return text
	case tagSmallTuple:
		return constant.Tuple(r.items(r.byte(), "tuple"))
	case tagTuple:
		return constant.Tuple(r.items(r.size("tuple"), "tuple"))
	case tagFrozenSet:
		return constant.FrozenSet(r.items(r.size("set"), "set"))
	case tagList:
		list := &List{}
		mutable(list)
		list.Items = r.items(r.size("list"), "list")
		return list
	case tagSet:
		set := &Set{}
		mutable(set)
		set.Items = r.items(r.size("set"), "set")
		return set
	case tagDict:
		dict := &Dict{}
		mutable(dict)
		for key := r.value(); key != nil; key = r.value() {
			value := r.value()
			if value == nil {
				break
			}
			dict.Items = append(dict.Items, key, value)
		}
		return dict
	case tagCode:
		return r.code()
	}
	diag.Abort(badData("unknown type code"))
	return nil
}

func (r *reader) float(asText bool) float64 {
	if !asText {
		return math.Float64frombits(r.uint64())
	}
	f, ok := numfmt.ParseFloat(codec.DecodeLatin1(r.bytes(r.byte())))
	if !ok {
		diag.Abort(badData("invalid float"))
	}
	return f
}

func (r *reader) long() any {
	n := r.int32()
	if n == math.MinInt32 {
		diag.Abort(badData("long size out of range"))
	}
	digits := r.bytes(2 * max(n, -n))
	var magnitude []byte
	pending, count := 0, 0
	for i := 0; i < len(digits); i += 2 {
		digit := int(digits[i]) | int(digits[i+1])<<8
		if digit>>digitBits != 0 {
			diag.Abort(badData("digit out of range in long"))
		} else if digit == 0 && i+2 == len(digits) {
			diag.Abort(badData("unnormalized long data"))
		}
		pending |= digit << count
		for count += digitBits; count >= 8; count -= 8 {
			magnitude = append(magnitude, byte(pending))
			pending >>= 8
		}
	}
	magnitude = append(magnitude, byte(pending))
	slices.Reverse(magnitude)
	x := new(big.Int).SetBytes(magnitude)
	if n < 0 {
		x.Neg(x)
	}
	return constant.Int(x)
}

func as[T any](v any) T {
	typed, ok := v.(T)
	if !ok {
		diag.Abort(badData("malformed code object"))
	}
	return typed
}

// blob shares the input's memory, as code is never written to.
func (r *reader) blob() []byte {
	s := string(as[constant.Bytes](r.item("code")))
	return unsafe.Slice(unsafe.StringData(s), len(s))
}

func (r *reader) text() string { return as[string](r.item("code")) }

func (r *reader) names() []string {
	tuple := as[constant.Tuple](r.item("code"))
	names := make([]string, len(tuple))
	for i, name := range tuple {
		names[i] = as[string](name)
	}
	return names
}

func (r *reader) code() *bytecode.Code {
	irregular := r.irregular
	c := &bytecode.Code{
		ArgCount: r.int32(), PosOnlyArgCount: r.int32(), KwOnlyArgCount: r.int32(), StackSize: r.int32(), Flags: bytecode.Flags(r.int32()),
		Code: r.blob(), Consts: as[constant.Tuple](r.item("code")), Names: r.names(),
		LocalsPlusNames: r.names(), LocalsPlusKinds: r.blob(),
		Filename: r.text(), Name: r.text(), QualName: r.text(),
		FirstLine: r.int32(), LineTable: r.blob(), ExceptionTable: r.blob(),
	}
	if r.irregular != irregular || r.expanded > maxExpansion+16*r.actual {
		diag.Abort(badData("unusable constant in code object"))
	}
	if err := c.CheckShape(); err != nil {
		diag.Abort(&Error{"ValueError", err.Error()})
	}
	return c
}

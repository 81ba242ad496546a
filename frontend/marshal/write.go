package marshal

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/internal/wtf8"
)

// The refusals to write.
var (
	ErrUnmarshallable = &Error{"ValueError", "unmarshallable object"}
	ErrTooDeep        = &Error{"ValueError", "object too deeply nested to marshal"}
)

// Append appends the form that v has in a version of the format.
func Append(dst []byte, v any, version int) (out []byte, err error) {
	defer diag.Catch(&err)
	w := writer{out: dst, version: version, refs: map[any]int{}}
	w.value(v)
	return w.out, nil
}

type writer struct {
	out     []byte
	version int
	depth   int
	refs    map[any]int
	flag    byte // for the next tag
}

func (w *writer) tag(t byte) {
	w.out, w.flag = append(w.out, t|w.flag), 0
}

func (w *writer) int32(values ...int) {
	for _, n := range values {
		w.out = binary.LittleEndian.AppendUint32(w.out, uint32(n))
	}
}

// sized writes a tag and a size. The format's fourth version has a short form for some.
func (w *writer) sized(long, short byte, n int) {
	if n > math.MaxInt32 {
		diag.Abort(ErrUnmarshallable)
	}
	if short != 0 && w.version >= 4 && n <= math.MaxUint8 {
		w.tag(short)
		w.out = append(w.out, byte(n))
	} else {
		w.tag(long)
		w.int32(n)
	}
}

// Identity returns a key that is equal for values that are written once and then referred to, or nil.
func Identity(v any) any {
	switch v := v.(type) {
	case constant.Tuple:
		if len(v) > 0 {
			return &v[0]
		}
	case constant.FrozenSet:
		if len(v) > 0 {
			return &v[0]
		}
	case int64, float64, complex128:
		return constant.Identity(v)
	case string, constant.Bytes, *big.Int, *List, *Set, *Dict, *bytecode.Code:
		return v
	}
	return nil
}

func (w *writer) value(v any) {
	if w.depth++; w.depth > MaxDepth {
		diag.Abort(ErrTooDeep)
	}
	defer func() { w.depth-- }()
	if key := Identity(v); key != nil && w.version >= 3 {
		if i, ok := w.refs[key]; ok {
			w.sized(tagRef, 0, i)
			return
		}
		w.refs[key], w.flag = len(w.refs), flagRef
	}
	switch v := v.(type) {
	case constant.None:
		w.tag(tagNone)
	case constant.Ellipsis:
		w.tag(tagEllipsis)
	case StopIteration:
		w.tag(tagStopIteration)
	case bool:
		if v {
			w.tag(tagTrue)
		} else {
			w.tag(tagFalse)
		}
	case int64:
		if v != int64(int32(v)) {
			w.long(big.NewInt(v))
			break
		}
		w.tag(tagInt32)
		w.int32(int(v))
	case *big.Int:
		w.long(v)
	case float64:
		w.floats(tagFloat, tagTextFloat, v)
	case complex128:
		w.floats(tagComplex, tagTextComplex, real(v), imag(v))
	case constant.Bytes:
		w.sized(tagBytes, 0, len(v))
		w.out = append(w.out, v...)
	case string:
		w.text(v)
	case constant.Tuple:
		w.sized(tagTuple, tagSmallTuple, len(v))
		w.values(v...)
	case constant.FrozenSet:
		w.set(tagFrozenSet, v)
	case *Set:
		w.set(tagSet, v.Items)
	case *List:
		w.sized(tagList, 0, len(v.Items))
		w.values(v.Items...)
	case *Dict:
		w.tag(tagDict)
		w.values(v.Items...)
		w.tag(tagNull)
	case *bytecode.Code:
		w.code(v)
	default:
		diag.Abort(ErrUnmarshallable)
	}
}

func (w *writer) values(list ...any) {
	for _, v := range list {
		w.value(v)
	}
}

// text marks as interned the strings that look like names, as the compiler would have made them.
func (w *writer) text(s string) {
	name := !strings.ContainsFunc(s, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	})
	switch {
	case w.version >= 4 && name:
		w.sized(tagASCIIInterned, tagShortInterned, len(s))
	case w.version >= 4 && wtf8.IsASCII(s):
		w.sized(tagASCII, tagShort, len(s))
	case w.version >= 3 && name:
		w.sized(tagInterned, 0, len(s))
	default:
		w.sized(tagUnicode, 0, len(s))
	}
	w.out = append(w.out, s...)
}

func (w *writer) floats(tag, textTag byte, parts ...float64) {
	if w.version < 2 {
		tag = textTag
	}
	w.tag(tag)
	for _, f := range parts {
		if w.version >= 2 {
			w.out = binary.LittleEndian.AppendUint64(w.out, math.Float64bits(f))
			continue
		}
		text := strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'g', 17, 64), "+"))
		w.out = append(append(w.out, byte(len(text))), text...)
	}
}

func (w *writer) long(x *big.Int) {
	digits := (x.BitLen() + digitBits - 1) / digitBits
	w.tag(tagLong)
	w.int32(digits * x.Sign())
	magnitude := x.Bytes()
	pending, count := 0, 0
	for range digits {
		for ; count < digitBits && len(magnitude) > 0; count += 8 {
			pending |= int(magnitude[len(magnitude)-1]) << count
			magnitude = magnitude[:len(magnitude)-1]
		}
		w.out = binary.LittleEndian.AppendUint16(w.out, uint16(pending&(1<<digitBits-1)))
		pending, count = pending>>digitBits, count-digitBits
	}
}

// set writes the items in the order of their own forms, so that the output does not depend on hashes.
func (w *writer) set(tag byte, items []any) {
	w.sized(tag, 0, len(items))
	type entry struct {
		form []byte
		item any
	}
	entries := make([]entry, len(items))
	for i, item := range items {
		alone := writer{version: w.version, depth: w.depth, refs: map[any]int{}}
		alone.value(item)
		entries[i] = entry{alone.out, item}
	}
	slices.SortFunc(entries, func(a, b entry) int { return bytes.Compare(a.form, b.form) })
	for _, e := range entries {
		w.value(e.item)
	}
}

func (w *writer) code(c *bytecode.Code) {
	w.tag(tagCode)
	w.int32(c.ArgCount, c.PosOnlyArgCount, c.KwOnlyArgCount, c.StackSize, int(c.Flags))
	w.values(constant.Bytes(c.Code), constant.Tuple(c.Consts), constant.Strings(c.Names),
		constant.Strings(c.LocalsPlusNames), constant.Bytes(c.LocalsPlusKinds), c.Filename, c.Name, c.QualName)
	w.int32(c.FirstLine)
	w.values(constant.Bytes(c.LineTable), constant.Bytes(c.ExceptionTable))
}

package unparse

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Repr returns repr(v) for a constant of a tree or of a code object.
func Repr(v any) string {
	switch v := v.(type) {
	case constant.None:
		return "None"
	case constant.Ellipsis:
		return "Ellipsis"
	case bool:
		if v {
			return "True"
		}
		return "False"
	case int64:
		return strconv.FormatInt(v, 10)
	case *big.Int:
		return v.String()
	case float64:
		return string(numfmt.AppendFloatRepr(nil, v))
	case complex128:
		return string(numfmt.AppendComplexRepr(nil, v))
	case string:
		return quote(wtf8.Runes(v), ucd.IsPrintable)
	case constant.Bytes:
		codes := make([]rune, len(v))
		for i := range len(v) {
			codes[i] = rune(v[i])
		}
		return "b" + quote(codes, func(r rune) bool { return r >= ' ' && r < 127 })
	case constant.Tuple:
		return tuple(v, Repr)
	case constant.FrozenSet:
		if len(v) == 0 {
			return "frozenset()"
		}
		return "frozenset({" + join(v, Repr) + "})"
	case *bytecode.Code:
		return fmt.Sprintf("<code object %s, line %d>", v.Name, v.FirstLine)
	}
	return "<object>"
}

func tuple[T any](items []T, show func(T) string) string {
	if len(items) == 1 {
		return "(" + show(items[0]) + ",)"
	}
	return "(" + join(items, show) + ")"
}

func join[T any](items []T, show func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = show(item)
	}
	return strings.Join(parts, ", ")
}

func quote(text []rune, printable func(rune) bool) string {
	mark := '\''
	if s := string(text); strings.Contains(s, "'") && !strings.Contains(s, `"`) {
		mark = '"'
	}
	out := []byte{byte(mark)}
	for _, r := range text {
		switch i := strings.IndexRune("\t\n\r", r); {
		case r == mark || r == '\\':
			out = append(out, '\\', byte(r))
		case i >= 0:
			out = append(out, '\\', "tnr"[i])
		case printable(r):
			out = wtf8.Append(out, r)
		case r < 1<<8:
			out = fmt.Appendf(out, `\x%02x`, r)
		case r < 1<<16:
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = fmt.Appendf(out, `\U%08x`, r)
		}
	}
	return string(append(out, byte(mark)))
}

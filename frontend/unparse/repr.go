package unparse

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/internal/numfmt"
	"github.com/krait/krait/internal/strs"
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
		return strs.Repr(v)
	case constant.Bytes:
		return string(strs.AppendBytesRepr(nil, string(v)))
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

package bytecode

import (
	"bytes"
	"slices"

	"github.com/krait/krait/frontend/constant"
)

// Equal is Python's == on code objects, which ignores the file, the qualified name and the stack size.
func (c *Code) Equal(d *Code) bool {
	return c.SameButForConsts(d) && slices.EqualFunc(c.Consts, d.Consts, func(x, y any) bool {
		inner, isCode := x.(*Code)
		if other, alsoCode := y.(*Code); isCode && alsoCode {
			return inner == other || inner.Equal(other)
		}
		return constant.Identity(x) == constant.Identity(y)
	})
}

// SameButForConsts is Equal without the comparison of the constants.
func (c *Code) SameButForConsts(d *Code) bool {
	return c.Name == d.Name && c.FirstLine == d.FirstLine && c.Flags == d.Flags &&
		c.ArgCount == d.ArgCount && c.PosOnlyArgCount == d.PosOnlyArgCount && c.KwOnlyArgCount == d.KwOnlyArgCount &&
		bytes.Equal(c.LineTable, d.LineTable) && bytes.Equal(c.Code, d.Code) && bytes.Equal(c.ExceptionTable, d.ExceptionTable) &&
		slices.Equal(c.Names, d.Names) && slices.Equal(c.LocalsPlusNames, d.LocalsPlusNames)
}

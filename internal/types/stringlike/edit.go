package stringlike

import (
	"math"
	"math/bits"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

// Recaser declares a method that changes case.
func Recaser(name string, casing strs.Casing) *object.Spec {
	return object.Fn1(name+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
		return recase(t, self, casing), nil
	}).WithDirect(func(t *thread, s *str) *str {
		if s.IsASCII() && isCased(s.String(), casing) {
			return s
		}
		return recase(t, s.Value(), casing).Str()
	})
}

// isCased reports whether ASCII text plainly has a casing already.
func isCased(s string, casing strs.Casing) bool {
	return casing == strs.Lower && !strs.HasLetters(s, 'A') || casing == strs.Upper && !strs.HasLetters(s, 'a')
}

func recase(t *object.Thread, self object.Value, casing strs.Casing) object.Value {
	s := Content(self)
	switch {
	case len(s) != Length(self) || len(s) == 1 && isStr(self):
		var room [128]byte
		return t.Strs.FromBytes(strs.Text.AppendCased(room[:0], s, casing)).Value()
	case isCased(s, casing):
		return Part(t, self, s)
	}
	cased, out := Alloc(t, self, len(s), len(s))
	strs.Bytes.AppendCased(out[:0], s, casing)
	return cased
}

func replace(t *object.Thread, self, oldValue, newValue object.Value, limit int) (object.Value, error) {
	old, err := operand(t, self, oldValue, "replace() argument 1 must be str")
	if err != nil {
		return object.Nil, err
	}
	replacement, err := operand(t, self, newValue, "replace() argument 2 must be str")
	if err != nil {
		return object.Nil, err
	}
	s, a := Content(self), alphabet(self)
	n := a.Occurrences(s, old)
	if limit >= 0 {
		n = min(n, limit)
	}
	if n == 0 || old == replacement {
		return Part(t, self, s), nil
	}
	if err := t.CheckSize(n, len(replacement)-len(old)); err != nil {
		return object.Nil, err
	}
	result, out := Alloc(t, self, len(s)+n*(len(replacement)-len(old)), Length(self)+n*(a.Count(replacement)-a.Count(old)))
	a.AppendReplaced(out[:0], s, old, replacement, n)
	return result, nil
}

func fillCharacter(self, fill object.Value, method string) (string, error) {
	switch {
	case fill.IsNil():
		return " ", nil
	case !isStr(self):
		if k := fill.Kind(); k != object.KindBytes && k != object.KindByteArray || Length(fill) != 1 {
			return "", object.TypeError.Errorf("%s() argument 2 must be a byte string of length 1, not %s", method, argumentType(fill))
		}
	case !isStr(fill):
		return "", object.TypeError.Errorf("The fill character must be a unicode character, not %s", fill.TypeName())
	case Length(fill) != 1:
		return "", object.TypeError.Errorf("The fill character must be exactly one character long")
	}
	return Content(fill), nil
}

// pad widens self to width with fill on the given sides, but after its first keep bytes.
func pad(t *object.Thread, self object.Value, width int, fill string, side strs.Side, keep int) (object.Value, error) {
	s := Content(self)
	if width <= Length(self) {
		return Part(t, self, s), nil
	}
	missing := width - Length(self)
	if err := t.CheckSize(missing, len(fill)); err != nil {
		return object.Nil, err
	}
	left := 0
	switch side {
	case strs.Left:
		left = missing
	case strs.Both:
		left = missing/2 + missing&width&1
	}
	padded, out := Alloc(t, self, len(s)+missing*len(fill), width)
	out = strs.AppendRepeated(append(out[:0], s[:keep]...), fill, left)
	strs.AppendRepeated(append(out, s[keep:]...), fill, missing-left)
	return padded, nil
}

func justifier(name, space string, side strs.Side) *object.Spec {
	return object.Fn3(name+"($self, width, fillchar="+space+", /)", func(t *object.Thread, self object.Value, width int, fill object.Value) (object.Value, error) {
		char, err := fillCharacter(self, fill, name)
		if err != nil {
			return object.Nil, err
		}
		return pad(t, self, width, char, side, 0)
	})
}

func zeroFill(t *object.Thread, self object.Value, width int) (object.Value, error) {
	sign := 0
	if s := Content(self); s != "" && (s[0] == '+' || s[0] == '-') {
		sign = 1
	}
	return pad(t, self, width, "0", strs.Left, sign)
}

func expandTabs(t *object.Thread, self object.Value, tabSize int) (object.Value, error) {
	if tabSize > math.MaxInt32 || tabSize < math.MinInt32 {
		return object.Nil, object.OverflowError.Errorf("Python int too large to convert to C int")
	}
	s, a := Content(self), alphabet(self)
	size, stretches := 0, 0
	a.TabStops(s, tabSize, func(text string, spaces int) { size, stretches = size+len(text)+spaces, stretches+1 })
	if stretches == 1 {
		return Part(t, self, s), nil
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	expanded, out := Alloc(t, self, size, Length(self)+size-len(s))
	out = out[:0]
	a.TabStops(s, tabSize, func(text string, spaces int) { out = strs.AppendRepeated(append(out, text...), " ", spaces) })
	return expanded, nil
}

// Repeat is the slot for self * count.
func Repeat(t *object.Thread, self object.Value, count int) (object.Value, error) {
	s := Content(self)
	if count <= 0 || s == "" {
		return Part(t, self, ""), nil
	}
	if count == 1 {
		return Part(t, self, s), nil
	}
	if high, low := bits.Mul(uint(count), uint(Length(self))); (high != 0 || low > math.MaxInt) && self.Kind() != object.KindByteArray {
		if isStr(self) {
			return object.Nil, object.OverflowError.Errorf("repeated string is too long")
		}
		return object.Nil, object.OverflowError.Errorf("repeated bytes are too long")
	}
	if err := t.CheckSize(count, len(s)); err != nil {
		return object.Nil, err
	}
	repeated, out := Alloc(t, self, count*len(s), count*Length(self))
	strs.AppendRepeated(out[:0], s, count)
	return repeated, nil
}

// Len is the slot for len(self).
func Len(_ *object.Thread, self object.Value) (int, error) { return Length(self), nil }

// Slice implements self[slice].
func Slice(t *object.Thread, self object.Value, slice *object.Slice) (object.Value, error) {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return object.Nil, err
	}
	start, _, count := bounds.Fit(Length(self))
	s, content, step := self.Str(), Content(self), bounds.Step
	switch {
	case count == 0:
		return Part(t, self, ""), nil
	case s != nil && (step == 1 || count == 1):
		return t.Strs.Sub(s, start, start+count).Value(), nil
	case step == 1:
		return Part(t, self, content[start:start+count]), nil
	case s != nil && !s.IsASCII():
		out := make([]byte, 0, 2*count)
		for i := range count {
			at := start + i*step
			out = append(out, content[s.Offset(at):s.Offset(at+1)]...)
		}
		return object.StrFromBytes(out).Value(), nil
	}
	picked, out := Alloc(t, self, count, count)
	for i := range out {
		out[i] = content[start+i*step]
	}
	return picked, nil
}

package stringlike

import (
	"math"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

// window is the part of the content that start and end arguments select.
type window struct {
	text  string
	start int  // in characters
	valid bool // false if start is past end, where not even nothing is found
}

func windowOf(t *object.Thread, self, start, end object.Value) (w window, err error) {
	if start.IsNone() && end.IsNone() {
		return window{Content(self), 0, true}, nil
	}
	lo, err := t.SliceIndex(start, 0)
	if err != nil {
		return w, err
	}
	hi, err := t.SliceIndex(end, math.MaxInt)
	n := Length(self)
	if lo < 0 {
		lo = max(lo+n, 0)
	}
	if hi < 0 {
		hi = max(hi+n, 0)
	}
	if hi = min(hi, n); lo > hi {
		return w, err
	}
	if s := self.Str(); s != nil {
		return window{s.String()[s.Offset(lo):s.Offset(hi)], lo, true}, err
	}
	return window{Content(self)[lo:hi], lo, true}, err
}

// Byte converts an int that must be a byte.
func Byte(t *object.Thread, v object.Value) (byte, error) {
	i, err := t.AsIndex(v, nil)
	if err == nil && uint(i) > 0xFF {
		err = object.ValueError.Errorf("byte must be in range(0, 256)")
	}
	return byte(i), err
}

// needle returns what to search for, which in bytes may be given as an int.
func needle(t *object.Thread, self, sub object.Value, complaint string) (string, error) {
	switch {
	case isStr(self) || sub.Type().Buffer != nil:
		return operand(t, self, sub, complaint)
	case sub.Type().Index == nil:
		return "", object.TypeError.Errorf("argument should be integer or bytes-like object, not '%s'", sub.TypeName())
	}
	b, err := Byte(t, sub)
	return string([]byte{b}), err
}

func index(s, sub string, from strs.Side) int {
	if from == strs.Right {
		return strings.LastIndex(s, sub)
	}
	return strings.Index(s, sub)
}

func finder(name string, from strs.Side, mustFind bool) *object.Spec {
	complaint := name + "() argument 1 must be str"
	return object.Fn4(name+"($self, sub, start=None, end=None, /)", func(t *object.Thread, self, sub, start, end object.Value) (object.Value, error) {
		wanted, err := needle(t, self, sub, complaint)
		if err != nil {
			return object.Nil, err
		}
		w, err := windowOf(t, self, start, end)
		switch i := index(w.text, wanted, from); {
		case err != nil:
			return object.Nil, err
		case i >= 0 && w.valid && isStr(self):
			return object.Int(w.start + lengthWithin(self.Str(), w.text[:i])), nil
		case i >= 0 && w.valid:
			return object.Int(w.start + i), nil
		case !mustFind:
			return object.Int(-1), nil
		case isStr(self):
			return object.Nil, object.ValueError.Exception("substring not found")
		}
		return object.Nil, object.ValueError.Exception("subsection not found")
	})
}

func count(t *object.Thread, self, sub, start, end object.Value) (object.Value, error) {
	wanted, err := needle(t, self, sub, "count() argument 1 must be str")
	if err != nil {
		return object.Nil, err
	}
	switch w, err := windowOf(t, self, start, end); {
	case err != nil:
		return object.Nil, err
	case w.valid:
		return object.Int(alphabet(self).Occurrences(w.text, wanted)), nil
	}
	return object.Int(0), nil
}

func cutAffix(s, affix string, side strs.Side) (string, bool) {
	if side == strs.Left {
		return strings.CutPrefix(s, affix)
	}
	return strings.CutSuffix(s, affix)
}

func affixTest(name, param string, side strs.Side) *object.Spec {
	inTuple, alone := "tuple for "+name+" must only contain str", name+" first arg must be str or a tuple of str"
	return object.Fn4(name+"($self, "+param+", start=None, end=None, /)", func(t *object.Thread, self, affix, start, end object.Value) (object.Value, error) {
		w, err := windowOf(t, self, start, end)
		if err != nil {
			return object.Nil, err
		}
		choices, complaint := []object.Value{affix}, alone
		if tuple := affix.Tuple(); tuple != nil {
			choices, complaint = tuple.Items(), inTuple
		} else if !isStr(self) && affix.Type().Buffer == nil {
			return object.Nil, object.TypeError.Errorf("%s first arg must be bytes or a tuple of bytes, not %s", name, affix.TypeName())
		}
		for _, choice := range choices {
			text, err := operand(t, self, choice, complaint)
			if err != nil {
				return object.Nil, err
			}
			if _, found := cutAffix(w.text, text, side); found && w.valid {
				return object.True, nil
			}
		}
		return object.False, nil
	})
}

func affixRemover(name, param string, side strs.Side) *object.Spec {
	complaint := name + "() argument must be str"
	return object.Fn2(name+"($self, "+param+", /)", func(t *object.Thread, self, affix object.Value) (object.Value, error) {
		text, err := operand(t, self, affix, complaint)
		if err != nil {
			return object.Nil, err
		}
		rest, _ := cutAffix(Content(self), text, side)
		return Part(t, self, rest), nil
	})
}

// Package stringlike holds the methods and slots that str, bytes and bytearray
// have in common. Each reads its receiver as a Go string and gives results of
// the receiver's kind.
//
// It is part of the engine's insides and is not offered as an API.
package stringlike

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// Define adds the common methods to a type.
func Define(d *object.Definition) {
	strip, replacing, fill := "chars", "count=-1, /", "?"
	if d.Type == object.StrType {
		replacing, fill = "/, count=-1", "' '"
	} else {
		strip = "bytes"
	}
	d.Methods(
		finder("find", strs.Left, false).WithDirect(directFind...), finder("rfind", strs.Right, false),
		finder("index", strs.Left, true), finder("rindex", strs.Right, true),
		object.Fn4("count($self, sub, start=None, end=None, /)", count),
		affixTest("startswith", "prefix", strs.Left).WithDirect(directStartsWith...), affixTest("endswith", "suffix", strs.Right),
		affixRemover("removeprefix", "prefix", strs.Left), affixRemover("removesuffix", "suffix", strs.Right),
		stripper("strip", strip, strs.Both), stripper("lstrip", strip, strs.Left), stripper("rstrip", strip, strs.Right),
		splitter("split", strs.Left).WithDirect(directSplit...), splitter("rsplit", strs.Right),
		object.Fn2("splitlines($self, /, keepends=False)", splitLines),
		partitioner("partition", strs.Left), partitioner("rpartition", strs.Right),
		object.Fn2("join($self, iterable, /)", join).WithDirect(directJoin...),
		object.Fn4("replace($self, old, new, "+replacing+")", replace).WithDirect(directReplace...),
		justifier("ljust", fill, strs.Right), justifier("rjust", fill, strs.Left), justifier("center", fill, strs.Both),
		object.Fn2("zfill($self, width, /)", zeroFill),
		object.Fn2("expandtabs($self, /, tabsize=8)", expandTabs),
		Recaser("lower", strs.Lower), Recaser("upper", strs.Upper), Recaser("capitalize", strs.Capitalize),
		Recaser("title", strs.Title), Recaser("swapcase", strs.SwapCase),
		ClassTest("isalnum", ucd.Alnum), ClassTest("isalpha", ucd.Alpha), ClassTest("isdigit", ucd.Digit), ClassTest("isspace", ucd.Space),
		Test("islower", func(a strs.Alphabet, s string) bool { return a.HasOnlyCase(s, ucd.Lower) }),
		Test("isupper", func(a strs.Alphabet, s string) bool { return a.HasOnlyCase(s, ucd.Upper) }),
		Test("istitle", strs.Alphabet.IsTitle),
		Test("isascii", func(_ strs.Alphabet, s string) bool { return wtf8.IsASCII(s) }),
	)
}

// Content returns the content of a str, bytes or bytearray. A bytearray's is a
// view, so it is taken after whatever may run Python code.
func Content(self object.Value) string {
	switch self.Kind() {
	case object.KindStr:
		return object.As[object.Str](self).String()
	case object.KindBytes:
		return object.As[object.Bytes](self).String()
	}
	return object.View(object.As[object.ByteArray](self).Data)
}

func isStr(self object.Value) bool { return self.Kind() == object.KindStr }

func alphabet(self object.Value) strs.Alphabet {
	if isStr(self) {
		return strs.Text
	}
	return strs.Bytes
}

// Length returns len(self).
func Length(self object.Value) int {
	if s := self.Str(); s != nil {
		return s.Len()
	}
	return len(Content(self))
}

// Part returns part, which is cut from self's content, as an exact object of self's kind.
func Part(t *object.Thread, self object.Value, part string) object.Value {
	switch self.Kind() {
	case object.KindStr:
		return t.Strs.Part(object.As[object.Str](self), part).Value()
	case object.KindBytes:
		if self.Exact() == object.KindBytes && len(part) == len(Content(self)) {
			return self
		}
		return object.BytesFromString(part)
	}
	return object.NewByteArray([]byte(part)).Value()
}

func lengthWithin(s *object.Str, part string) int {
	if s.IsASCII() {
		return len(part)
	}
	return wtf8.Count(part)
}

// Alloc returns an object of self's kind with size bytes, which the caller
// fills at once. length is the number of characters that they will be.
func Alloc(t *object.Thread, self object.Value, size, length int) (object.Value, []byte) {
	switch {
	case size == 0:
		return Part(t, self, ""), nil
	case isStr(self):
		s, content := t.Strs.Alloc(size, length)
		return s.Value(), content
	}
	content := make([]byte, size)
	if self.Kind() == object.KindBytes {
		return object.NewBytes(content), content
	}
	return object.NewByteArray(content).Value(), content
}

// operand returns the content of an argument that must be of self's sort.
// complaint words the error for str, given the argument's type.
func operand(t *object.Thread, self, v object.Value, complaint string) (string, error) {
	if !isStr(self) {
		data, err := t.BytesOf(v)
		return object.View(data), err
	}
	if s := v.Str(); s != nil {
		return s.String(), nil
	}
	return "", object.TypeError.Errorf("%s, not %s", complaint, argumentType(v))
}

func argumentType(v object.Value) string {
	if v.IsNone() {
		return "None"
	}
	return v.TypeName()
}

// Test declares a method that asks something of the content.
func Test(name string, holds func(strs.Alphabet, string) bool) *object.Spec {
	return object.Fn1(name+"($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(holds(alphabet(self), Content(self))), nil
	})
}

// ClassTest declares a method that asks whether there are characters, all of a class.
func ClassTest(name string, class ucd.Class) *object.Spec {
	return object.Fn1(name+"($self, /)", func(_ *object.Thread, self object.Value) (object.Value, error) {
		s := Content(self)
		return object.Bool(s != "" && alphabet(self).All(s, class)), nil
	}).WithDirect(func(_ *thread, s *str) bool { return s.Len() > 0 && strs.Text.All(s.String(), class) })
}

// Package regex is the module _sre: the objects of the re module, over package sre.
// It is part of the engine's insides and is not offered as an API.
package regex

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/sre"
	"github.com/krait/krait/internal/ucd"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("MAGIC", object.Int(sre.Magic))
	m.Set("CODESIZE", object.Int(4))
	m.Set("MAXREPEAT", object.Int(sre.MaxRepeat))
	m.Set("MAXGROUPS", object.Int(sre.MaxGroups))
	m.Functions(
		object.Fn6("compile(pattern, flags, code, groups, groupindex, indexgroup)", compile),
		object.Fn2("template(pattern, items, /)", newTemplate),
		object.Fn0("getcodesize()", func(*object.Thread) (object.Value, error) { return object.Int(4), nil }),
		ofCharacter("ascii_iscased", func(r rune) object.Value { return object.Bool(sre.IsASCIILetter(r)) }),
		ofCharacter("ascii_tolower", func(r rune) object.Value { return object.Int(sre.LowerASCII(r)) }),
		ofCharacter("unicode_tolower", func(r rune) object.Value { return object.Int(ucd.LowerCase.First(r)) }),
		ofCharacter("unicode_iscased", func(r rune) object.Value {
			return object.Bool(ucd.LowerCase.First(r) != r || ucd.UpperCase.First(r) != r)
		}),
	)
	return nil
}

func ofCharacter(name string, f func(rune) object.Value) *object.Spec {
	return object.Fn1(name+"(character, /)", func(_ *object.Thread, c int) (object.Value, error) { return f(rune(c)), nil })
}

func compile(t *object.Thread, source object.Value, flags int, words *object.List, groups int, byName *object.Dict, names *object.Tuple) (object.Value, error) {
	p := object.New[pattern](patternType)
	p.source, p.flags, p.groups, p.byName, p.names = source, flags, groups, byName, names
	for _, name := range names.Items()[:min(names.Len(), max(groups+1, 0), fewGroups)] {
		if name.Exact() == object.KindStr {
			name = t.InternStr(name.Str()).Value()
		}
		p.fewNames = append(p.fewNames, name)
	}
	p.code = make([]uint32, words.Len())
	for i := range p.code {
		if !words.At(i).IsInt() {
			return object.Nil, object.TypeError.Errorf("an integer is required")
		}
		word, ok := words.At(i).Int64()
		if !ok || uint64(word) > math.MaxUint32 {
			return object.Nil, object.OverflowError.Errorf("regular expression code size limit exceeded")
		}
		p.code[i] = uint32(word)
	}
	if !source.IsNone() {
		if _, err := subjectOf(t, source); err != nil {
			return object.Nil, err
		}
	}
	var err error
	if p.parsed, err = sre.Parse(p.code, groups); err != nil {
		return object.Nil, object.RuntimeError.Exception(err.Error())
	}
	return p.Value(), nil
}

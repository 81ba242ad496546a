package lower

import (
	"reflect"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// directSorts gives the sort of value that each Go type stands for in a direct form: see object.Direct.
var directSorts = map[reflect.Type]sort{
	reflect.TypeFor[int]():           {kinds: ir.Int, tag: intTag},
	reflect.TypeFor[float64]():       {kinds: ir.Float, tag: floatTag},
	reflect.TypeFor[bool]():          {kinds: ir.Bool, tag: boolTag},
	reflect.TypeFor[*object.Str]():   {kinds: ir.Str, typ: object.StrType},
	reflect.TypeFor[*object.Bytes](): {kinds: ir.Bytes, typ: object.BytesType},
	reflect.TypeFor[*object.List]():  {kinds: ir.List, typ: object.ListType},
	reflect.TypeFor[*object.Tuple](): {kinds: ir.Tuple, typ: object.TupleType},
	reflect.TypeFor[*object.Dict]():  {kinds: ir.Dict, typ: object.DictType},
	reflect.TypeFor[*object.Set]():   {kinds: ir.Set, typ: object.SetType},
}

// callDirect ends a Call with the first of a built-in's forms that suits the arguments, if any does.
func (b *builder) callDirect(forms object.Direct, args []val) bool {
	if b.in.Keywords() != nil || b.in.Failures > 0 {
		return false
	}
	i := slices.IndexFunc(forms, func(form any) bool { return b.suits(reflect.TypeOf(form), args) })
	if i < 0 {
		return false
	}
	form := reflect.TypeOf(forms[i])
	var operands []*ssa.Value
	for i, v := range args {
		switch s, typed := directSorts[form.In(i+1)]; {
		case typed && s.tag != nil:
			operands = append(operands, b.expect(v, s).n)
		case typed:
			operands = append(operands, b.real(b.expect(v, s)).p)
		case form.In(i+1).Kind() == reflect.Pointer:
			operands = append(operands, b.real(v).p)
		default:
			operands = append(operands, b.boxAll(v)...)
		}
	}
	if b.dead() {
		return true
	}
	first, second := b.callQuietly(ssa.NewHelper(forms[i]), operands...)
	switch s, typed := directSorts[form.Out(0)]; {
	case s.tag != nil:
		if second != nil {
			b.guard(b.nonZero(second))
		}
		b.give(b.tagged(s.tag, first))
	case typed:
		b.guard(test{ssa.Ne, first, b.null()})
		b.give(b.heap(first, s.typ))
	default:
		b.giveBound(val{p: first, n: second})
	}
	return true
}

func (b *builder) suits(form reflect.Type, args []val) bool {
	if form.NumIn() != 1+len(args) {
		return false
	}
	for i, v := range args {
		if s, typed := directSorts[form.In(i+1)]; typed && !b.kinds(v, b.seen(args, i)).Within(s.kinds) {
			return false
		}
	}
	return true
}

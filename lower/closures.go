package lower

import (
	"slices"
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var (
	functionAnnotations = at(goOnly, aValue, unsafe.Offsetof(object.Function{}.Annotations))
	functionLayout      = newLayout(
		func(*object.Shape, int) *object.Header {
			return &object.New[object.Function](object.FunctionType).Header
		},
		functionCode, functionDefault, functionClosure, functionAnnotations, functionGlobals,
		at(frozen, aValue, unsafe.Offsetof(object.Function{}.Module)), at(frozen, aValue, unsafe.Offsetof(object.Function{}.Builtins)),
		at(frozen, aPointer, unsafe.Offsetof(object.Function{}.Name)), at(frozen, aPointer, unsafe.Offsetof(object.Function{}.QualName)),
	)
	makeFunctionHelper = ssa.NewHelper(ops.MakeFunction)
)

// lowerMakeFunction makes a virtual function like one that it makes now, if all will be alike.
func (b *builder) lowerMakeFunction() {
	p := b.act.program
	known, _ := b.get(b.in.A).value()
	code := object.Cast[object.Code](known, object.CodeType)
	if globals := p.Code.Globals; code != nil && globals != nil && code.Globals == globals {
		inherited := object.Inherited(globals)
		if !inherited[0].Mutable && !inherited[1].Mutable && !inherited[1].Slot.IsNil() {
			b.assume(&p.OwnsGlobals)
			b.assume(inherited[0].Constant())
			b.assume(inherited[1].Constant())
			like, none := b.t.NewFunction(code, globals), b.constant(object.Nil)
			b.give(b.newOf(functionLayout, object.FunctionType, b.constant(known), none, none, none, b.constant(globals.Value()),
				b.constant(like.Module), b.constant(like.Builtins), b.constant(like.Name.Value()), b.constant(like.QualName.Value())))
			return
		}
	}
	operands := append(b.boxAll(b.get(b.in.A)), b.load(b.function(), functionGlobals).p)
	b.give(b.heap(b.callGo(makeFunctionHelper, operands...).p, object.FunctionType))
}

var functionAttributes = map[uint8]field{
	bytecode.FuncDefaults: functionDefault, bytecode.FuncClosure: functionClosure, bytecode.FuncAnnotations: functionAnnotations,
}

func (b *builder) lowerSetFunctionAttr() {
	fn, attr := b.get(b.in.A), b.get(b.in.B)
	f, ok := functionAttributes[b.in.Mode]
	if !ok || fn.obj == nil || fn.obj.layout != functionLayout || b.knownShape(attr) != object.TupleType.InstanceShape() {
		b.general()
		return
	}
	b.store(fn, f, attr)
	b.give(fn)
}

// virtualFunction returns a function with the code of v, if v is a virtual one.
func (b *builder) virtualFunction(v val) *object.Function {
	if v.obj == nil || v.obj.layout != functionLayout || b.load(v, functionCode).tag() == nil {
		return nil
	}
	return &object.Function{Code: object.As[object.Code](b.load(v, functionCode).tag().Value())}
}

func (b *builder) lowerLoadClosure() {
	closure := b.load(b.function(), functionClosure)
	b.guard(b.hasTag(closure, nil).not())
	b.guard(test{ssa.Eq, b.length(closure, ir.Tuple), b.word(int64(len(b.in.List)))})
	cells := make([]val, len(b.in.List))
	for i := range cells {
		if cells[i] = b.item(closure, ir.Tuple, b.word(int64(i))); cells[i].obj == nil {
			cells[i].n = b.word(0)
		}
	}
	b.spread(cells...)
}

// lowerLoadCell takes a function in a constant cell, as a decorator's wrapper has, for a constant.
func (b *builder) lowerLoadCell() {
	cell := b.expectShape(b.get(b.in.A), object.CellType.InstanceShape())
	v := b.load(cell, cellValue)
	if known, ok := cell.value(); ok && !b.dead() && b.in.Failures == 0 {
		if now := object.As[object.Cell](known).V; !now.IsNil() && (now.Kind() == object.KindFunction || now.Kind() == object.KindType) {
			v = b.expectTag(v, now.Head())
		}
	}
	b.giveBound(v)
}

// keywordsLayout is the dict of a **kwargs parameter: the tuple of its names, then its values. It is
// virtual only while it is moved or passed on with **.
var keywordsLayout = &layout{}

func (b *builder) newKeywords(names *object.Tuple, values []val) val {
	return b.newOf(keywordsLayout, object.DictType, append([]val{b.constant(names.Value())}, values...)...)
}

func keywordsDict(items []object.Value) *object.Dict {
	if _, keywords := object.SplitKeywords(items[1:], items[0].Tuple()); keywords != nil {
		return keywords
	}
	return object.NewDict()
}

var keywordsDictHelper = ssa.NewHelper(keywordsDict)

func (b *builder) allocateKeywords(o *virtual) val {
	p, _ := b.callQuietly(keywordsDictHelper, b.inMemory(b.state(o).values)...)
	if b.dead() {
		return b.placeholder(nil)
	}
	b.change(o).real = b.heap(p, object.DictType)
	return b.state(o).real
}

// lowerCallSpread binds f(*args, **kwargs) now, if it passes on the parameters of an inlined call.
func (b *builder) lowerCallSpread() {
	in := b.in
	callee, tuple, keywords := b.get(in.A), b.get(in.B), b.get(in.C)
	fn, _ := callee.value()
	var args []val
	if known, _ := tuple.value(); tuple.obj != nil && tuple.obj.layout == tupleLayout {
		args = slices.Clone(b.state(tuple.obj).values)
	} else if known != object.EmptyTuple.Value() {
		fn = object.Nil
	}
	var kw *object.Tuple
	if keywords.obj != nil && keywords.obj.layout == keywordsLayout && b.state(keywords.obj).values[0].tag() != nil {
		values := b.state(keywords.obj).values
		kw, args = values[0].tag().Value().Tuple(), append(args, values[1:]...)
	} else if !keywords.isNil() {
		fn = object.Nil
	}
	if fn.IsNil() || fn.Kind() != object.KindFunction || !b.callFunction(callee, fn.Function(), args, kw, object.AwaitValue) {
		b.general()
	}
}

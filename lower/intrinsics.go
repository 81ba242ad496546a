package lower

import (
	"math"
	"sync"

	"github.com/krait/krait/internal/libm"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// intrinsic is the inline form of a built-in, for calls with so many positional arguments. It ends
// the instruction, at worst with the general call.
type intrinsic struct {
	least, most int
	lower       func(b *builder, args []val)
}

// intrinsics goes by a built-in's module and name, a method's class and name, or a class's name.
var (
	intrinsics         map[string]intrinsic
	intrinsicsDeclared sync.Once
)

func declareIntrinsics() {
	intrinsics = map[string]intrinsic{
		"builtins.len":        {1, 1, func(b *builder, args []val) { b.giveLength(args[0], b.seen(args, 0)) }},
		"builtins.abs":        {1, 1, func(b *builder, args []val) { b.unary(object.Abs, args[0], b.seen(args, 0)) }},
		"builtins.min":        {1, 8, func(b *builder, args []val) { b.extreme(object.Lt, args) }},
		"builtins.max":        {1, 8, func(b *builder, args []val) { b.extreme(object.Gt, args) }},
		"builtins.divmod":     {2, 2, (*builder).divMod},
		"builtins.ord":        {1, 1, (*builder).ord},
		"builtins.chr":        {1, 1, (*builder).chr},
		"builtins.hasattr":    {2, 2, (*builder).hasAttr},
		"builtins.getattr":    {2, 3, (*builder).getAttr},
		"builtins.isinstance": {2, 2, (*builder).isInstance},
		"type":                {1, 1, (*builder).typeOf},
		"int":                 {1, 1, rounding(ssa.Trunc)},
		"float":               {1, 1, (*builder).newFloat},
		"range":               {1, 3, (*builder).newRange},
		"enumerate":           {1, 2, (*builder).newEnumerate},
		"zip":                 {1, 4, (*builder).newZip},
		"reversed":            {1, 1, (*builder).newReversed},
		"list.append":         {2, 2, func(b *builder, args []val) { b.appendTo(args[0], args[1]) }},
		"object.__setattr__":  {3, 3, (*builder).setAttrPlainly},
		"builtins.next":       {1, 1, (*builder).nextOf},
		"builtins.sum":        {1, 1, func(b *builder, args []val) { b.reduce(sumHelper, args) }},
		"generator.send":      {2, 2, func(b *builder, args []val) { b.resume(args[0], args[1], object.AwaitYield) }},
		"list.pop":            {1, 1, (*builder).popLast},
		"dict.get":            {2, 3, (*builder).dictGet},
		"dict.setdefault":     {2, 3, (*builder).dictSetDefault},
		"dict.keys":           dictView(object.DictKeysType),
		"dict.values":         dictView(object.DictValuesType),
		"dict.items":          dictView(object.DictItemsType),
		"set.add":             {2, 2, func(b *builder, args []val) { b.addToSet(args[0], args[1], b.seen(args, 1)) }},
		"math.floor":          {1, 1, rounding(ssa.Floor)},
		"math.ceil":           {1, 1, rounding(ssa.Ceil)},
		"math.trunc":          {1, 1, rounding(ssa.Trunc)},
		"math.fabs":           {1, 1, floatFunction(func(b *builder, x *ssa.Value) *ssa.Value { return b.op(ssa.FAbs, x, nil) })},
		"math.sqrt": {1, 1, floatFunction(func(b *builder, x *ssa.Value) *ssa.Value {
			b.guard(test{ssa.FGe, x, b.Func.ConstFloat(0)})
			return b.op(ssa.Sqrt, x, nil)
		})},
	}
	declareStrIntrinsics()
	for name, f := range map[string]func(float64) float64{
		"sin": libm.Sin, "cos": libm.Cos, "tan": libm.Tan, "asin": libm.Asin, "acos": libm.Acos, "atan": libm.Atan,
		"exp": libm.Exp, "log": libm.Log, "log2": libm.Log2, "log10": libm.Log10, "tanh": libm.Tanh,
	} {
		helper := ssa.NewHelper(f)
		intrinsics["math."+name] = intrinsic{1, 1, floatFunction(func(b *builder, x *ssa.Value) *ssa.Value {
			result, _ := b.callQuietly(helper, x)
			b.guardFinite(result)
			return result
		})}
	}
}

func (b *builder) callIntrinsic(callee object.Value, args []val) bool {
	var name string
	switch callee.Kind() {
	case object.KindType:
		if class := callee.AsType(); !class.Is(object.HeapType) {
			name = class.FullName()
		}
	case object.KindBuiltin:
		if f := object.As[object.Builtin](callee); f.Spec.Owner == nil {
			name = f.Home() + "." + f.Spec.Name
		}
	default:
		// dict's methods do the same for a subclass.
		spec, shape := object.As[object.MethodDescriptor](callee).Spec, b.knownShape(args[0])
		if spec.Owner == object.ObjectType || shape == spec.Owner.InstanceShape() || shape != nil && shape.Kind == object.KindDict && spec.Owner == object.DictType {
			name = spec.Owner.FullName() + "." + spec.Name
		}
	}
	intrinsicsDeclared.Do(declareIntrinsics)
	known, ok := intrinsics[name]
	if !ok || b.in.Keywords() != nil || len(args) < known.least || len(args) > known.most {
		return false
	}
	known.lower(b, args)
	return true
}

// seen returns the profile of an argument. Those after the second share one.
func (b *builder) seen(args []val, i int) ir.Kinds {
	// A method's self comes before the instruction's arguments.
	if i -= len(args) - len(b.in.List); b.in.Site == nil || i < 0 {
		return 0
	}
	return b.in.Site.Arguments[min(i, 2)]
}

// allOf guards that all arguments have one tag, if that is what they have had.
func (b *builder) allOf(args []val, kind ir.Kinds, tag *object.Header) bool {
	for i, v := range args {
		if b.kinds(v, b.seen(args, i)) != kind {
			return false
		}
	}
	for i, v := range args {
		args[i] = b.expectTag(v, tag)
	}
	return true
}

func (b *builder) extreme(beats object.CompareOp, args []val) {
	if len(args) == 1 {
		b.reduce(extremeHelpers[beats], args)
		return
	}
	if !b.allOf(args, ir.Int, intTag) && !b.allOf(args, ir.Float, floatTag) || b.dead() {
		b.general()
		return
	}
	best := args[0]
	for _, v := range args[1:] {
		best = b.tagged(best.tag(), b.choose(b.compareNumbers(beats, v, best), v.n, best.n))
	}
	b.give(best)
}

func (b *builder) divMod(args []val) {
	if !b.allOf(args, ir.Int, intTag) {
		b.general()
		return
	}
	quotient, remainder := b.divide(args[0].n, args[1].n)
	b.give(b.newTuple(b.int(quotient), b.int(remainder)))
}

func (b *builder) ord(args []val) {
	if b.kinds(args[0], b.seen(args, 0)) != ir.ASCII {
		b.general()
		return
	}
	s := b.expectShape(args[0], object.StrType.InstanceShape())
	b.guard(test{ssa.Eq, b.load(s, strSize).n, b.word(1)})
	b.give(b.int(b.loadRaw(ssa.U8, b.load(s, strData).p, 0)))
}

func (b *builder) chr(args []val) {
	if b.allOf(args, ir.Int, intTag) {
		b.when(test{ssa.LtU, args[0].n, b.word(256)}, func() { b.give(b.char(args[0].n)) })
	}
	b.general()
}

func (b *builder) typeOf(args []val) {
	if shape := b.knownShape(args[0]); shape != nil {
		b.give(b.constant(shape.Type.Value()))
	} else {
		b.give(b.load(b.load(b.real(args[0]), shapeField), shapeType))
	}
}

// rounding returns the intrinsic that makes an int of a float by op.
func rounding(op ssa.Op) func(*builder, []val) {
	return func(b *builder, args []val) {
		b.dispatch(args[0], b.seen(args, 0), numbers, func(v val, kind ir.Kinds) {
			if kind != ir.Float {
				b.give(b.int(v.n))
				return
			}
			b.guardFor(Overflow, test{ssa.FLt, b.op(ssa.FAbs, v.n, nil), b.Func.ConstFloat(math.Ldexp(1, 63))})
			whole := v.n
			if op != ssa.Trunc {
				whole = b.op(op, v.n, nil)
			}
			b.give(b.int(b.op(ssa.FloatToInt, whole, nil)))
		})
	}
}

// newFloat also folds the usual way to write an infinity.
func (b *builder) newFloat(args []val) {
	if text, ok := args[0].value(); ok && text.Exact() == object.KindStr {
		if f, err := b.t.Call(object.FloatType.Value(), text); err == nil && !f.OnHeap() {
			b.give(b.constant(f))
			return
		}
	}
	floatFunction(nil)(b, args)
}

// floatFunction returns the intrinsic that applies f, if any, to a number made a float.
func floatFunction(f func(*builder, *ssa.Value) *ssa.Value) func(*builder, []val) {
	return func(b *builder, args []val) {
		b.dispatch(args[0], b.seen(args, 0), numbers, func(v val, _ ir.Kinds) {
			x := b.toFloat(v)
			if f != nil {
				x = f(b, x)
			}
			b.give(b.float(x))
		})
	}
}

func (b *builder) newRange(args []val) {
	if !b.allOf(args, ir.Int, intTag) || b.dead() {
		b.general()
		return
	}
	zero := b.word(0)
	start, stop, step := zero, args[0].n, b.word(1)
	if len(args) > 1 {
		start, stop = args[0].n, args[1].n
	}
	if len(args) > 2 {
		step = args[2].n
	}
	// With the ends in order, the length is the distance divided by the stride, rounded up.
	down := test{ssa.Lt, step, zero}
	b.guard(test{ssa.Ne, step, zero})
	distance := b.op(ssa.SubChecked, b.choose(down, start, stop), b.choose(down, stop, start))
	distance = b.choose(test{ssa.Gt, distance, zero}, distance, zero)
	stride := b.choose(down, b.op(ssa.SubChecked, zero, step), step)
	if b.dead() {
		return
	}
	length := b.op(ssa.DivU, b.op(ssa.Add, distance, b.opWith(ssa.Sub, stride, 1)), stride)
	b.give(b.newOf(rangeLayout, object.RangeType, b.int(start), b.int(stop), b.int(step), b.int(length)))
}

func (b *builder) newEnumerate(args []val) {
	count := b.int(b.word(0))
	if !b.canIterate(args[0], b.seen(args, 0)) || len(args) > 1 && b.kinds(args[1], b.seen(args, 1)) != ir.Int {
		b.general()
		return
	}
	if len(args) > 1 {
		count = b.expectTag(args[1], intTag)
	}
	source, _ := b.iterator(args[0], b.seen(args, 0))
	b.give(b.newOf(enumerateLayout, object.EnumerateType, source, count))
}

func (b *builder) newZip(args []val) {
	for i, v := range args {
		if !b.canIterate(v, b.seen(args, i)) {
			b.general()
			return
		}
	}
	sources := make([]val, len(args))
	for i, v := range args {
		if sources[i], _ = b.iterator(v, b.seen(args, i)); b.dead() {
			return
		}
	}
	b.give(b.newOf(zipLayout, object.ZipType, b.newTuple(sources...)))
}

func (b *builder) newReversed(args []val) {
	b.dispatch(args[0], b.seen(args, 0), ir.List, func(list val, kind ir.Kinds) {
		b.give(b.newOf(seqIterLayout, object.ReversedListIterType, list, b.int(b.opWith(ssa.Sub, b.length(list, kind), 1))))
	})
}

func (b *builder) popLast(args []val) {
	list := args[0]
	last := b.opWith(ssa.Sub, b.load(list, listLen).n, 1)
	b.guard(test{ssa.Ge, last, b.word(0)})
	v := b.listItem(list, ir.List, last)
	finish := func() {
		b.store(list, listLen, b.int(last))
		b.give(v)
	}
	b.when(test{ssa.Ne, b.load(list, listTag).p, b.null()}, finish)
	if !b.dead() {
		b.storeAt(b.load(list, listData).p, last, boxedElement, b.constant(object.Nil))
		finish()
	}
}

package lower

import (
	"strings"
	"sync"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

var (
	concatHelper       = ssa.NewHelper(func(t *object.Thread, s, tail *object.Str) *object.Str { return t.Strs.Concat(s, tail) })
	charAtHelper       = ssa.NewHelper(func(s *object.Str, i int) *object.Str { return object.Char(s.At(i)) })
	containsTextHelper = textTestHelper(strings.Contains)
	hasPrefixHelper    = textTestHelper(strings.HasPrefix)
	hasSuffixHelper    = textTestHelper(strings.HasSuffix)
)

func textTestHelper(holds func(s, part string) bool) *ssa.Helper {
	return ssa.NewHelper(func(s, part *object.Str) uint64 { return object.Bool(holds(s.String(), part.String())).Payload() })
}

func (b *builder) giveStr(h *ssa.Helper, args ...*ssa.Value) {
	if !b.dead() {
		s, _ := b.callQuietly(h, args...)
		b.give(b.heap(s, object.StrType))
	}
}

func (b *builder) textTest(h *ssa.Helper, s, part val) test {
	holds, _ := b.callQuietly(h, s.p, part.p)
	return b.nonZero(holds)
}

func (b *builder) firstByte(s val) *ssa.Value { return b.loadRaw(ssa.U8, b.load(s, strData).p, 0) }

func (b *builder) isOneByte(s val) test { return test{ssa.Eq, b.load(s, strSize).n, b.word(1)} }

// lowerField leaves a value for the Interpolate to format, once its kind is known to allow that.
func (b *builder) lowerField() {
	b.dispatch(b.get(b.in.A), b.in.Seen[0], b.in.Waiting(), func(v val, _ ir.Kinds) { b.give(v) })
}

// maxQuietConcat is the size from which a concatenation might have to be refused, unless the
// host has set a lower limit.
const maxQuietConcat = 1 << 30

func (b *builder) concatStrs() {
	in := b.in
	b.dispatch(b.get(in.A), in.Seen[0], ir.Str, func(x val, _ ir.Kinds) {
		b.dispatch(b.get(in.B), in.Seen[1], ir.Str, func(y val, _ ir.Kinds) {
			b.guard(test{ssa.LtU, b.op(ssa.Add, b.load(x, strSize).n, b.load(y, strSize).n), b.word(int64(min(maxQuietConcat, b.t.Engine.SizeLimit)))})
			b.giveStr(concatHelper, x.p, y.p)
		})
	})
}

// giveCharAt ends an instruction with item i, which is in range, of a str that may not be ASCII.
func (b *builder) giveCharAt(s val, i *ssa.Value) {
	b.when(test{ssa.Eq, b.load(s, strSize).n, b.load(s, strLen).n}, func() { b.give(b.item(s, ir.ASCII, i)) })
	b.giveStr(charAtHelper, s.p, i)
}

// strContains ends a Contains whose container is a str.
func (b *builder) strContains(s val) {
	b.dispatch(b.get(b.in.B), b.in.Seen[1], ir.Str, func(part val, _ ir.Kinds) {
		if known, ok := s.value(); ok {
			members := new([0x80]bool)
			for c := range members {
				members[c] = strings.IndexByte(known.Str().String(), byte(c)) >= 0
			}
			b.when(b.isOneByte(part), func() {
				b.decide(b.nonZero(b.block.Load(ssa.U8, ssa.Address{Base: pointer(b, members), Index: b.firstByte(part), Scale: 1})))
			})
		}
		if !b.dead() {
			b.decide(b.textTest(containsTextHelper, s, part))
		}
	})
}

// hasText tests whether s begins with a short text, which it has room for only if fits holds.
func (b *builder) hasText(fits test, s val, text string) test {
	difference := b.either(fits, func() []*ssa.Value { return words(b.textDifference(s, text)) }, func() []*ssa.Value { return words(b.word(1)) })
	return test{ssa.Eq, difference[0], b.word(0)}
}

var asciiClasses = sync.OnceValue(func() *[0x80]ucd.Class {
	classes := new([0x80]ucd.Class)
	for c := range classes {
		classes[c] = ucd.Current.Classes(rune(c))
	}
	return classes
})

func declareStrIntrinsics() {
	// method declares a method whose inline form may leave the path open for the plain call.
	method := func(name string, count int, inline func(b *builder, args []val)) {
		intrinsics["str."+name] = intrinsic{count, count, func(b *builder, args []val) {
			if inline(b, args); !b.dead() {
				b.callSpec(object.As[object.MethodDescriptor](object.StrType.Dict().GetString(name)).Spec, args[0], args[1:])
			}
		}}
	}
	for name, class := range map[string]ucd.Class{
		"isalpha": ucd.Alpha, "isalnum": ucd.Alnum, "isdecimal": ucd.Decimal, "isdigit": ucd.Digit, "isnumeric": ucd.Numeric,
		"isspace": ucd.Space, "islower": ucd.Lower, "isupper": ucd.Upper,
	} {
		method(name, 1, func(b *builder, args []val) {
			b.when(b.isOneByte(args[0]), func() {
				classes := b.block.Load(ssa.U16, ssa.Address{Base: pointer(b, asciiClasses()), Index: b.firstByte(args[0]), Scale: 2})
				b.give(b.bool(b.outcome(test{ssa.AnyBits, classes, b.word(int64(class))})))
			})
		})
	}
	for name, helper := range map[string]*ssa.Helper{"startswith": hasPrefixHelper, "endswith": hasSuffixHelper} {
		method(name, 2, func(b *builder, args []val) { b.affixTest(helper, args[0], args[1]) })
	}
	intrinsics["str"] = intrinsic{1, 1, func(b *builder, args []val) {
		b.dispatch(args[0], b.seen(args, 0), ir.Int|ir.Float|ir.Str, func(v val, kind ir.Kinds) {
			if kind&ir.Str != 0 {
				b.give(v)
			} else if !b.callDirect(object.StrType.Direct, []val{v}) {
				b.general()
			}
		})
	}}
}

func (b *builder) affixTest(helper *ssa.Helper, s, affix val) {
	str := object.StrType.InstanceShape()
	b.when(b.hasShape(affix, str), func() {
		if known, ok := affix.value(); ok && helper == hasPrefixHelper && len(known.Str().String()) <= maxInlineText {
			text := known.Str().String()
			b.give(b.bool(b.outcome(b.hasText(test{ssa.Ge, b.load(s, strSize).n, b.word(int64(len(text)))}, s, text))))
		} else {
			b.give(b.bool(b.outcome(b.textTest(helper, s, b.withShape(affix, str)))))
		}
	})
}

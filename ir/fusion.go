package ir

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// In sum(x for x in xs) nothing but sum ever sees the generator. So the expression's function is given
// a twin of its code, which is no generator: where the original yields, the twin does what the consumer
// would have done with the item, and at the end it returns the result. That is an ordinary call, which
// native code can inline. The instructions that the twin runs for the consumer have no handler, and
// leave its frame out of tracebacks.

// The things that a twin can do with its items, as object.Code.Fusion holds them.
const (
	collecting = 1 + iota
	collectingSet
	summing
	seekingTrue
	seekingFalse
	minimizing
	maximizing
)

// Same takes the place of a consumer whose work a twin has done.
var Same = object.NewBuiltin(object.Fn1("same(result, /)", func(_ *thread, v value) (value, error) { return v, nil }), object.Nil)

var builtinFusions = map[string]uint8{"sum": summing, "any": seekingTrue, "all": seekingFalse, "min": minimizing, "max": maximizing}

// Fusion returns what a twin can do for a consumer, or zero, and what must then be called on its
// result. A method comes with its self.
func Fusion(consumer value, isMethod bool) (fusion uint8, then value) {
	switch kind := consumer.Kind(); {
	case kind == object.KindMethodDescriptor && isMethod:
		if spec := object.As[object.MethodDescriptor](consumer).Spec; spec.Owner == object.StrType && spec.Name == "join" {
			return collecting, consumer
		}
	case isMethod:
	case consumer == object.ListType.Value():
		return collecting, Same.Value()
	case consumer == object.SetType.Value():
		return collectingSet, Same.Value()
	case consumer == object.TupleType.Value():
		return collecting, consumer
	case kind == object.KindBuiltin:
		switch f := object.As[object.Builtin](consumer); {
		case f.Home() != "builtins":
		case f.Spec.Name == "sorted":
			return collecting, consumer
		case builtinFusions[f.Spec.Name] != 0:
			return builtinFusions[f.Spec.Name], Same.Value()
		}
	}
	return 0, consumer
}

func evalFuse(t *thread, _ *Instr, consumer, self, fn value) (value, error) {
	const kinds = bytecode.Suspendable | bytecode.IterableCoroutine
	fusion, then := Fusion(consumer, !self.IsNil())
	f := fn.Function()
	if fusion == 0 || t.Tracing.Wanted() || f == nil || f.Code.Flags&kinds != bytecode.Generator || f.Code.Name != "<genexpr>" ||
		!self.IsNil() && self.Kind() != object.KindStr {
		return consumer, nil
	}
	return then, f.Fuse(t, fusion)
}

// fuse prepares for the call that makes a generator expression's generator, if the next instruction
// passes that on as the only argument. It reports whether it did.
func (tr *translator) fuse(call bytecode.Instruction) bool {
	if call.Op != bytecode.Call || call.Arg != 0 || tr.index == 0 || tr.source[tr.index-1].Op != bytecode.GetIter ||
		tr.following() != bytecode.Call || tr.source[tr.index+1].Arg != 1 || len(tr.stack) < 4 || tr.peek(4) == NoOperand {
		return false
	}
	// The consumer's entry is the only one that is to be written, so it gets a register of its own.
	depth, consumer := len(tr.stack)-4, tr.peek(4)
	own := consumer
	if i := tr.temporary(consumer); i < 0 || tr.entries[i] > 1 {
		own = tr.free(depth)
	}
	tr.emit(Fuse, consumer, tr.peek(3), tr.peek(2)).Dst = own
	tr.replace(depth, own)
	return true
}

// The twin's two registers follow the stack's.
func (tr *translator) accumulators() (result, lost Operand) {
	return tr.home(tr.limit), tr.home(tr.limit + 1)
}

func (tr *translator) literal(v value) Operand {
	tr.consts = append(tr.consts, v)
	return NoOperand * Operand(len(tr.consts))
}

// noItem is the least or greatest item of none.
var noItem = object.NewCell(object.Nil).Value()

// inTwin translates an instruction that a twin runs differently, and reports whether this is one.
func (tr *translator) inTwin(in bytecode.Instruction) bool {
	first := len(tr.program.Instrs)
	switch fusion := tr.program.Code.Fusion; {
	case fusion == 0:
		return false
	case in.Op == bytecode.ReturnGenerator:
		tr.startTwin(fusion)
		tr.push(noneOperand)
	case in.Op == bytecode.YieldValue:
		tr.takeItem(fusion, tr.pop())
		tr.push(noneOperand)
	case in.Op == bytecode.ReturnConst:
		tr.endTwin(fusion)
	default:
		return false
	}
	for i := first; i < len(tr.program.Instrs); i++ {
		tr.program.Instrs[i].handler = 0
	}
	tr.blockStart = len(tr.program.Instrs)
	return true
}

func (tr *translator) startTwin(fusion uint8) {
	switch result, lost := tr.accumulators(); fusion {
	case collecting:
		tr.emit(BuildList).Dst = result
	case collectingSet:
		tr.emit(BuildSet).Dst = result
	case summing:
		tr.move(result, tr.literal(object.Int(0)))
		tr.move(lost, tr.literal(object.Int(0)))
	case minimizing, maximizing:
		tr.move(result, tr.literal(noItem))
	}
}

// skipNext makes a test jump over the n instructions that follow it.
func (tr *translator) skipNext(test *Instr, n int32) {
	tr.hops = append(tr.hops, hop{test.PC, test.PC + 1 + n})
}

func (tr *translator) takeItem(fusion uint8, item Operand) {
	switch result, lost := tr.accumulators(); fusion {
	case collecting:
		tr.emit(ListAppend, result, item)
	case collectingSet:
		tr.emit(SetAdd, result, item)
	case summing:
		tr.emit(Accumulate, result, item, lost).List = []Operand{result, lost}
	case seekingTrue, seekingFalse:
		test := tr.emit(Truth, item)
		test.Negate = fusion == seekingTrue
		tr.skipNext(test, 1)
		tr.emit(Return, tr.literal(object.Bool(fusion == seekingTrue)))
	default:
		tr.skipNext(tr.emit(Is, result, tr.literal(noItem)), 1)
		beats := tr.emit(Holds, item, result)
		if beats.Mode, beats.Negate = uint8(object.Lt), true; fusion == maximizing {
			beats.Mode = uint8(object.Gt)
		}
		tr.skipNext(beats, 1)
		tr.move(result, item)
	}
}

func (tr *translator) endTwin(fusion uint8) {
	result, lost := tr.accumulators()
	switch fusion {
	case summing:
		tr.emit(SumUp, result, lost).Dst = result
	case seekingTrue, seekingFalse:
		result = tr.literal(object.Bool(fusion == seekingFalse))
	case minimizing, maximizing:
		some := tr.emit(Is, result, tr.literal(noItem))
		some.Negate = true
		tr.skipNext(some, 1)
		tr.emit(FailEmpty).Mode = fusion
	}
	tr.emit(Return, result)
}

func evalFailEmpty(_ *thread, in *Instr, _, _, _ value) (value, error) {
	if in.Mode == minimizing {
		return object.Nil, containers.NoExtremum("min")
	}
	return object.Nil, containers.NoExtremum("max")
}

// ForConsumer reports whether a twin runs an instruction in the place of its consumer.
func (p *Program) ForConsumer(in *Instr) bool { return p.Code.Fusion != 0 && in.handler == 0 }

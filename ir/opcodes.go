package ir

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// simple lists the opcodes that pop their operands and push one result.
var simple = [256]struct {
	op       Op
	operands uint8
	mode     uint8
}{
	bytecode.BinarySubscr:     {GetItem, 2, 0},
	bytecode.BinarySlice:      {GetSlice, 3, 0},
	bytecode.UnaryNegative:    {Unary, 1, uint8(object.Neg)},
	bytecode.UnaryInvert:      {Unary, 1, uint8(object.Invert)},
	bytecode.GetIter:          {GetIter, 1, 0},
	bytecode.GetAiter:         {GetAIter, 1, 0},
	bytecode.GetYieldFromIter: {YieldFromIter, 1, 0},
	bytecode.MakeFunction:     {MakeFunction, 1, 0},
	bytecode.LoadLocals:       {LoadLocals, 0, 0},
	bytecode.LoadBuildClass:   {LoadBuildClass, 0, 0},
}

var intrinsics = map[int]Op{
	bytecode.IntrinsicPrint: Display, bytecode.IntrinsicImportStar: ImportStar, bytecode.IntrinsicStopIterationError: StopError,
	bytecode.IntrinsicAsyncGenWrap: WrapAsyncYield, bytecode.IntrinsicListToTuple: ListToTuple,
}

func (tr *translator) translate(in bytecode.Instruction) {
	if in.Op == bytecode.BinarySubscr && tr.tryItem() || tr.inTwin(in) {
		return
	}
	if s := simple[in.Op]; s.op != Move {
		tr.apply(s.op, int(s.operands)).Mode = s.mode
		return
	}
	switch in.Op.Info().Arg {
	case bytecode.LocalArg, bytecode.LocalPairArg, bytecode.CellArg:
		tr.variable(in)
	case bytecode.NameArg:
		tr.named(in, tr.names[in.NameIndex()])
	default:
		if !tr.shuffle(in) && !tr.control(in) && !tr.expression(in) && !tr.collection(in) && !tr.exception(in) && !tr.formatting(in) {
			reject("unknown opcode %d", in.Op)
		}
	}
}

func (tr *translator) shuffle(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.Nop, bytecode.Resume:
	case bytecode.PopTop, bytecode.EndFor:
		tr.pop()
	case bytecode.PushNull:
		tr.push(NoOperand)
	case bytecode.LoadConst:
		tr.push(tr.constant(in.Arg))
	case bytecode.LoadAssertionError:
		tr.push(assertionErrorOperand)
	case bytecode.Copy:
		tr.push(tr.peek(in.Arg))
	case bytecode.Swap:
		top, other := tr.peek(1), tr.peek(in.Arg)
		tr.stack[len(tr.stack)-1], tr.stack[len(tr.stack)-in.Arg] = other, top
	case bytecode.EndSend:
		result := tr.pop()
		tr.pop()
		tr.push(result)
	default:
		return false
	}
	return true
}

func (tr *translator) variable(in bytecode.Instruction) {
	high, low := Register(in.Arg>>4), Register(in.Arg&15)
	switch in.Op {
	case bytecode.LoadFastLoadFast:
		tr.push(high)
		tr.push(low)
		return
	case bytecode.StoreFastLoadFast:
		tr.store(high)
		tr.push(low)
		return
	case bytecode.StoreFastStoreFast:
		tr.store(high)
		tr.store(low)
		return
	}
	variable := Register(in.Arg)
	describe := func(added *Instr) {
		if added.Name = tr.variableNames[in.Arg]; in.Arg < len(tr.program.Code.LocalsPlusKinds) {
			added.Mode = tr.program.Code.LocalsPlusKinds[in.Arg] / bytecode.KindFree
		}
	}
	switch in.Op {
	case bytecode.LoadFast:
		tr.push(variable)
	case bytecode.StoreFast:
		tr.store(variable)
	case bytecode.LoadFastCheck:
		describe(tr.emit(CheckBound, variable))
		tr.push(variable)
	case bytecode.LoadFastAndClear, bytecode.DeleteFast:
		if in.Op == bytecode.DeleteFast {
			describe(tr.emit(CheckBound, variable))
		} else {
			tr.push(variable)
		}
		tr.snapshot(len(tr.stack), variable)
		tr.move(variable, NoOperand)
	case bytecode.MakeCell:
		tr.snapshot(len(tr.stack), variable)
		tr.emit(MakeCell, variable).Dst = variable
	case bytecode.LoadDeref:
		describe(tr.compute(LoadCell, variable))
	case bytecode.StoreDeref:
		tr.emit(StoreCell, variable, tr.pop())
	case bytecode.DeleteDeref:
		describe(tr.emit(DelCell, variable))
	case bytecode.LoadFromDictOrDeref:
		describe(tr.compute(LoadCellFrom, tr.pop(), variable))
	default:
		reject("unknown opcode %d", in.Op)
	}
}

func (tr *translator) named(in bytecode.Instruction, name *object.Str) {
	var added *Instr
	switch forCall := in.Arg&1 != 0; in.Op {
	case bytecode.LoadGlobal:
		if added = tr.compute(LoadGlobal); forCall {
			tr.push(NoOperand)
		}
	case bytecode.LoadAttr:
		if forCall && tr.formatMethod(name) {
			return
		}
		if forCall {
			added = tr.spread(tr.consume(LoadMethod, 1), 2)
		} else {
			added = tr.apply(LoadAttr, 1)
		}
	case bytecode.LoadSuperAttr:
		if forCall {
			added = tr.spread(tr.consume(LoadSuperMethod, 3), 2)
		} else {
			added = tr.apply(LoadSuperAttr, 3)
		}
		added.Mode = uint8(in.Arg >> 1 & 1)
	case bytecode.StoreAttr:
		added = tr.emit(StoreAttr, tr.pop(), tr.pop())
	case bytecode.DeleteAttr:
		added = tr.consume(DelAttr, 1)
	case bytecode.StoreGlobal:
		added = tr.consume(StoreGlobal, 1)
	case bytecode.DeleteGlobal:
		added = tr.emit(DelGlobal)
	case bytecode.LoadName:
		added = tr.compute(LoadName)
	case bytecode.StoreName:
		added = tr.consume(StoreName, 1)
	case bytecode.DeleteName:
		added = tr.emit(DelName)
	case bytecode.LoadFromDictOrGlobals:
		added = tr.apply(LoadNameFrom, 1)
	case bytecode.ImportName:
		added = tr.apply(ImportName, 2)
	case bytecode.ImportFrom:
		added = tr.compute(ImportFrom, tr.peek(1))
	default:
		reject("unknown opcode %d", in.Op)
	}
	added.Name = name
}

func (tr *translator) control(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.JumpForward, bytecode.JumpBackwardNoInterrupt:
		tr.settle(len(tr.stack))
		tr.jumpFrom(tr.emit(Jump))
	case bytecode.JumpBackward:
		tr.settle(len(tr.stack))
		tr.jumpFrom(tr.emit(Loop))
	case bytecode.PopJumpIfTrue, bytecode.PopJumpIfFalse:
		tr.branch(Truth, 1, in.Op == bytecode.PopJumpIfFalse)
	case bytecode.PopJumpIfNone, bytecode.PopJumpIfNotNone:
		tr.branch(Is, 1, in.Op == bytecode.PopJumpIfNotNone).B = noneOperand
	case bytecode.ForIter:
		tr.settle(len(tr.stack))
		tr.jumpFrom(tr.compute(ForIter, tr.peek(1)))
	case bytecode.Send:
		tr.peek(2)
		tr.settle(len(tr.stack) - 1)
		tr.jumpFrom(tr.compute(Send, tr.peek(2), tr.pop()))
	case bytecode.ReturnValue:
		tr.consume(Return, 1)
	case bytecode.ReturnConst:
		tr.emit(Return, tr.constant(in.Arg))
	case bytecode.ReturnGenerator:
		if len(tr.stack) > 0 || tr.program.Code.Flags&bytecode.Suspendable == 0 {
			reject("a generator cannot start at offset %d", tr.offset)
		}
		tr.withEntry(tr.emit(ReturnGenerator))
		tr.push(noneOperand)
	case bytecode.YieldValue:
		tr.yield()
	case bytecode.Call, bytecode.CallKw:
		tr.call(in)
	case bytecode.CallFunctionEx:
		keywords := NoOperand
		if in.Arg&1 != 0 {
			keywords = tr.pop()
		}
		args, _, callee := tr.pop(), tr.pop(), tr.pop()
		tr.compute(CallSpread, callee, args, keywords)
	case bytecode.CopyFreeVars:
		if in.Arg > len(tr.variableNames) {
			reject("too many free variables")
		}
		tr.snapshot(len(tr.stack), NoOperand)
		list := tr.newList(in.Arg)
		for i := range list {
			list[i] = Register(len(tr.variableNames) - in.Arg + i)
		}
		tr.emit(LoadClosure).List = list
	default:
		return false
	}
	return true
}

func (tr *translator) withEntry(in *Instr) *Instr {
	in.EnsureSite().Entry.Reset()
	in.Site.Entry.PC = in.PC
	return in
}

func (tr *translator) enterWith(mode uint8) {
	tr.snapshot(max(len(tr.stack)-1, 0), NoOperand)
	tr.spread(tr.consume(LoadWith, 1), 2).Mode = mode
	call := tr.apply(Call, 1)
	call.Arg = int32(call.Dst)
}

func (tr *translator) call(in bytecode.Instruction) {
	keywords := NoOperand
	if in.Op == bytecode.CallKw {
		if keywords = tr.pop(); keywords.IsRegister() || !areKeywords(tr.consts[keywords/NoOperand-1], in.Arg) {
			reject("bad keyword names at offset %d", tr.offset)
		}
	}
	tr.peek(in.Arg + 2)
	tr.snapshot(len(tr.stack)-in.Arg-2, NoOperand) // the callee may write them through f_locals
	if tr.fuse(in) {
		tr.offset = tr.source[tr.index+1].Offset // a twin runs where its consumer would have
	}
	args := tr.popList(in.Arg)
	call := tr.apply(Call, 2)
	call.C, call.List, call.Arg = keywords, args, int32(call.Dst)
	tr.formatCall(call)
}

func areKeywords(v object.Value, arguments int) bool {
	return !v.IsNil() && v.Exact() == object.KindTuple && v.Tuple().Len() > 0 && v.Tuple().Len() <= arguments &&
		!slices.ContainsFunc(v.Tuple().Items(), func(name object.Value) bool { return name.Kind() != object.KindStr })
}

func (tr *translator) yield() {
	if tr.program.Code.Flags&bytecode.Suspendable == 0 {
		reject("a yield outside a generator at offset %d", tr.offset)
	}
	tr.peek(1)
	tr.snapshot(len(tr.stack)-1, NoOperand)
	delegate := NoOperand
	if next := tr.index + 1; tr.following() == bytecode.Resume && tr.source[next].Arg&bytecode.ResumeMask >= bytecode.ResumeAfterYieldFrom {
		delegate = tr.peek(2)
	}
	tr.withEntry(tr.compute(Yield, tr.pop(), delegate)).Arg = tr.points[tr.index].handling
	tr.program.Mortal = tr.program.Mortal || tr.guarded(int32(tr.index), 2)
}

// guarded reports whether an instruction is inside a handler that the source asked for.
func (tr *translator) guarded(i int32, steps int) bool {
	if tr.points[i].handler == 0 {
		return false
	}
	target := tr.flow.index(tr.handlers[tr.points[i].handler-1].Target)
	first := tr.source[target]
	if first.Op == bytecode.CleanupThrow && steps > 0 {
		return tr.guarded(target, steps-1)
	}
	return first.Op != bytecode.CallIntrinsic1 || first.Arg != bytecode.IntrinsicStopIterationError
}

func (tr *translator) expression(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.BinaryOp:
		if in.Arg >= 2*bytecode.NbInplace {
			reject("unknown operator %d", in.Arg)
		}
		if object.BinaryOp(in.Arg) != object.Mod || !tr.percent() {
			tr.apply(Binary+Op(in.Arg/bytecode.NbInplace), 2).Mode = uint8(in.Arg % bytecode.NbInplace)
		}
	case bytecode.CompareOp:
		comparison := in.Arg >> bytecode.CmpShift
		if comparison > bytecode.CmpGe {
			reject("unknown comparison %d", in.Arg)
		} else if in.Arg&bytecode.CmpToBool != 0 {
			tr.test(Holds, 2, false).Mode = uint8(comparison)
		} else {
			tr.apply(Compare, 2).Mode = uint8(comparison)
		}
	case bytecode.ToBool, bytecode.UnaryNot:
		tr.test(Truth, 1, in.Op == bytecode.UnaryNot)
	case bytecode.IsOp:
		tr.test(Is, 2, in.Arg != 0)
	case bytecode.ContainsOp:
		contains := tr.test(Contains, 2, in.Arg != 0)
		contains.A, contains.B = contains.B, contains.A
	case bytecode.StoreSubscr:
		store := tr.consume(SetItem, 3)
		store.A, store.B, store.C = store.B, store.C, store.A
	case bytecode.DeleteSubscr:
		tr.consume(DelItem, 2)
	case bytecode.StoreSlice:
		list := tr.popList(4)
		tr.emit(SetSlice).List = list
	case bytecode.SetFunctionAttribute:
		tr.compute(SetFunctionAttr, tr.pop(), tr.pop()).Mode = uint8(in.Arg)
	case bytecode.SetupAnnotations:
		tr.emit(SetupAnnotations)
	case bytecode.GetAwaitable:
		tr.apply(GetAwaitable, 1).Mode = uint8(in.Arg)
	case bytecode.GetAnext:
		tr.compute(GetANext, tr.peek(1))
	case bytecode.CallIntrinsic1:
		if op, ok := intrinsics[in.Arg]; ok {
			tr.apply(op, 1)
		} else if in.Arg == bytecode.IntrinsicUnaryPositive {
			tr.apply(Unary, 1).Mode = uint8(object.Pos)
		} else {
			tr.apply(TypeIntrinsic1, 1).Mode = uint8(in.Arg)
		}
	case bytecode.CallIntrinsic2:
		if in.Arg == bytecode.IntrinsicPrepReraiseStar {
			tr.apply(PrepareReraise, 2)
		} else {
			tr.apply(TypeIntrinsic2, 2).Mode = uint8(in.Arg)
		}
	default:
		return false
	}
	return true
}

func (tr *translator) collection(in bytecode.Instruction) bool {
	add := func(op Op) *Instr {
		item := tr.pop()
		return tr.emit(op, tr.peek(in.Arg), item)
	}
	switch in.Op {
	case bytecode.BuildTuple:
		tr.gather(BuildTuple, in.Arg)
	case bytecode.BuildList:
		tr.gather(BuildList, in.Arg)
	case bytecode.BuildSet:
		tr.gather(BuildSet, in.Arg)
	case bytecode.BuildMap:
		tr.gather(BuildMap, 2*in.Arg)
	case bytecode.BuildConstKeyMap:
		tr.gather(BuildKeyedMap, in.Arg+1)
	case bytecode.BuildSlice:
		if in.Arg != 2 && in.Arg != 3 {
			reject("a slice of %d parts", in.Arg)
		}
		tr.apply(BuildSlice, in.Arg)
	case bytecode.ListAppend:
		add(ListAppend)
	case bytecode.ListExtend:
		if in.Arg != 1 || !tr.spellOut() {
			add(ListExtend)
		}
	case bytecode.SetAdd:
		add(SetAdd)
	case bytecode.SetUpdate:
		add(SetUpdate)
	case bytecode.DictUpdate:
		if in.Arg != 1 || !tr.addOneByOne() {
			add(DictUpdate)
		}
	case bytecode.DictMerge:
		if in.Arg != 1 || !tr.passKeywordsOn() {
			add(DictMerge).C = tr.peek(in.Arg + 3)
		}
	case bytecode.MapAdd:
		v := tr.pop()
		tr.refuseNil(v)
		add(MapAdd).C = v
	case bytecode.UnpackSequence:
		if n := len(tr.program.Instrs); in.Arg == 2 && n > tr.blockStart && tr.source[tr.index-1].Op == bytecode.ForIter {
			tr.program.Instrs[n-1].Unpacked = tr.program.Instrs[n-1].Op == ForIter
		}
		slices.Reverse(tr.spread(tr.consume(Unpack, 1), in.Arg).List)
	case bytecode.UnpackEx:
		unpack := tr.spread(tr.consume(UnpackStar, 1), in.Arg&0xff+1+in.Arg>>8)
		unpack.Arg = int32(in.Arg & 0xff)
		slices.Reverse(unpack.List)
	case bytecode.GetLen:
		tr.compute(GetLen, tr.peek(1))
	case bytecode.MatchMapping:
		tr.compute(HasTypeFlag, tr.peek(1)).Arg = int32(object.IsMapping)
	case bytecode.MatchSequence:
		tr.compute(HasTypeFlag, tr.peek(1)).Arg = int32(object.IsSequence)
	case bytecode.MatchKeys:
		tr.compute(MatchKeys, tr.peek(2), tr.peek(1))
	case bytecode.MatchClass:
		tr.apply(MatchClass, 3).Arg = int32(in.Arg)
	default:
		return false
	}
	return true
}

func (tr *translator) exception(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.RaiseVarargs:
		if in.Arg > 2 {
			reject("a raise of %d parts", in.Arg)
		}
		tr.consume(Raise, in.Arg)
	case bytecode.Reraise:
		if reraise := tr.consume(Reraise, 1); in.Arg > 0 {
			reraise.B = tr.peek(in.Arg)
		}
	case bytecode.PushExcInfo:
		// The thread keeps the exception that was being handled, so its entry is a placeholder.
		exception := tr.consume(PushHandled, 1).A
		tr.push(noneOperand)
		tr.push(exception)
	case bytecode.PopExcept:
		tr.pop()
		tr.emit(PopHandled)
	case bytecode.CheckExcMatch:
		pattern := tr.pop()
		test := tr.compute(ExceptionMatches, tr.peek(1), pattern)
		if rest := tr.source[tr.index+1:]; len(rest) > 1 && rest[0].Op == bytecode.PopJumpIfFalse && rest[1].Op == bytecode.PopTop {
			test.Mode = 1
		}
	case bytecode.CheckEGMatch:
		tr.spread(tr.consume(MatchGroup, 2), 2)
	case bytecode.BeforeWith:
		tr.enterWith(0)
	case bytecode.BeforeAsyncWith:
		tr.enterWith(1)
	case bytecode.WithExceptStart:
		tr.compute(ExitWith, tr.peek(4), tr.peek(1))
	case bytecode.EndAsyncFor:
		tr.emit(ReraiseUnless, tr.pop(), stopAsyncIterationOperand)
		tr.pop()
	case bytecode.CleanupThrow:
		exception := tr.emit(ReraiseUnless, tr.pop(), stopIterationOperand).A
		tr.popList(2)
		tr.push(noneOperand)
		tr.compute(StopValue, exception)
	default:
		return false
	}
	return true
}

const maxSpeltOut = 16

// spellOut turns an empty list that is about to be extended by a constant tuple into a display.
func (tr *translator) spellOut() bool {
	tuple, n := tr.peek(1), len(tr.program.Instrs)
	if tuple.IsRegister() || tuple == NoOperand || n <= tr.blockStart {
		return false
	}
	items, last := tr.consts[tuple/NoOperand-1], &tr.program.Instrs[n-1]
	if last.Op != BuildList || last.List != nil || last.Dst != tr.peek(2) || items.Exact() != object.KindTuple || items.Tuple().Len() > maxSpeltOut {
		return false
	}
	tr.pop()
	for _, item := range items.Tuple().Items() {
		last.List = append(last.List, tr.literal(item))
	}
	return true
}

// addOneByOne spares {**a, "k": v} the dict of the items with constant keys.
func (tr *translator) addOneByOne() bool {
	n := len(tr.program.Instrs)
	if n <= tr.blockStart || tr.program.Instrs[n-1].Dst != tr.peek(1) || tr.temporary(tr.peek(1)) < 0 || tr.entries[tr.temporary(tr.peek(1))] > 1 {
		return false
	}
	last, constant := tr.program.Instrs[n-1], func(o Operand) value { return tr.consts[o/NoOperand-1] }
	var keys, values []Operand
	switch count := len(last.List); {
	case last.Op == BuildMap && count == 2 && !last.List[0].IsRegister():
		keys, values = last.List[:1], last.List[1:]
	case last.Op == BuildKeyedMap && !last.List[count-1].IsRegister() && constant(last.List[count-1]).Tuple().Len() == count-1:
		for _, key := range constant(last.List[count-1]).Tuple().Items() {
			keys = append(keys, tr.literal(key))
		}
		values = last.List[:count-1]
	}
	if keys == nil || slices.ContainsFunc(keys, func(o Operand) bool { return constant(o).Exact() != object.KindStr }) {
		return false
	}
	tr.pop()
	tr.program.Instrs = tr.program.Instrs[:n-1]
	for i, key := range keys {
		tr.emit(MapAdd, tr.peek(1), key, values[i])
	}
	return true
}

// passKeywordsOn spares f(**mapping) the copy into an empty dict.
func (tr *translator) passKeywordsOn() bool {
	n := len(tr.program.Instrs)
	if n <= tr.blockStart || tr.following() != bytecode.CallFunctionEx || tr.temporary(tr.peek(1)) >= 0 {
		return false
	}
	last := &tr.program.Instrs[n-1]
	if last.Op != BuildMap || last.List != nil || last.Dst != tr.peek(2) {
		return false
	}
	last.Op, last.A = Move, tr.pop()
	return true
}

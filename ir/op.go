package ir

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/internal/types/format"
	"github.com/krait/krait/internal/types/number"
)

// Op is an operation of the register code.
type Op uint8

// The ops. Each reads some of A, B and C, in that order, and writes Dst unless it says otherwise.
const (
	Move            Op = iota
	Jump               // to Target
	Loop               // a Jump that polls, and counts towards compilation
	Return             // A
	ReturnGenerator    // returns a generator that will continue after this instruction
	Yield              // A, inside Arg handlers; B is the iterator of a "yield from". Its profile has the kind of the generator's Skip
	Raise              // A from B; with no A, the exception being handled
	Reraise            // A, which the instruction with the PC B raised first
	ReraiseUnless      // A, unless it is an instance of the class B
	ForIter            // the next item of A, or a jump
	Send               // what A yields when sent B, or a jump with what it returns
	Call               // A, with B first unless it is Nil, then List, of which C names the last

	Truth
	Is
	Holds // the truth of a Compare
	Contains
	ExceptionMatches // Mode is 1 if the clause has no "as"

	Binary  // Mode is an object.BinaryOp
	InPlace // the same
	Unary   // Mode is an object.UnaryOp
	Compare // Mode is an object.CompareOp
	GetItem
	TryItem // a GetItem that jumps if a dict lacks the key and the global Name is KeyError
	SetItem
	DelItem
	GetSlice
	SetSlice // List is the value, the container and the bounds
	GetIter
	GetLen

	LoadAttr
	LoadMethod // spreads the callee and its first argument, which may be Nil
	StoreAttr  // of A, to B
	DelAttr
	LoadSuperAttr   // A(B, C).Name; Mode is 1 if the source has the arguments
	LoadSuperMethod // the same, spread like LoadMethod

	CheckBound // A is not Nil
	LoadGlobal
	StoreGlobal
	DelGlobal
	LoadName
	StoreName
	DelName
	LoadLocals
	LoadNameFrom // the mapping A, or else the globals
	LoadBuildClass
	SetupAnnotations

	MakeCell
	LoadClosure // spreads the function's cells
	LoadCell    // Mode is 1 for a free variable
	StoreCell   // A gets B
	DelCell
	LoadCellFrom // the mapping A, or else the cell B
	MakeFunction
	SetFunctionAttr // attribute Mode of A gets B; gives A
	CallSpread      // A(*B, **C)

	Fuse       // gives the generator expression C its twin, if that suits the consumer A with the self B, and what to call instead of A
	Accumulate // spreads the sum A with the item B added, and what was C: see number.Accumulate
	SumUp      // the sum A, given B
	FailEmpty  // as min or max does

	BuildTuple
	BuildList
	BuildSet
	BuildMap
	BuildKeyedMap // the keys are the last of List
	BuildSlice
	ListAppend
	ListExtend
	ListToTuple
	SetAdd
	SetUpdate
	MapAdd
	DictUpdate
	DictMerge // C is the callee, for errors
	Unpack
	UnpackStar // Arg items come before the star

	Convert     // Mode is the conversion's letter
	Format      // A by the spec B or, without one, by the plan
	Field       // a Format for an Interpolate, which passes on the kinds that are Waiting
	Interpolate // List by the plan
	Percent     // the constant A % B, by the plan

	PushHandled
	PopHandled
	MatchGroup // spreads the rest and the match
	PrepareReraise
	LoadWith  // spreads the bound __exit__ and __enter__ of A; Mode is 1 for "async with"
	ExitWith  // calls A for the exception B
	StopValue // the value of A, a StopIteration
	StopError // A, made a RuntimeError if it must not leave a generator

	GetAwaitable
	GetAIter
	GetANext
	YieldFromIter
	WrapAsyncYield

	MatchClass
	MatchKeys
	HasTypeFlag // Arg
	ImportName
	ImportFrom
	ImportStar
	Display
	TypeIntrinsic1
	TypeIntrinsic2

	NumOps
)

// Property is a fact about an op.
type Property uint8

// The properties.
const (
	// Ends marks an op that never falls through.
	Ends Property = 1 << iota
	// Tests marks an op whose result, a bool, is negated if Negate is set, and decides a jump if there is a Target.
	Tests
	// Iterates marks an op that jumps if its result is Nil.
	Iterates
	// Spreads marks an op whose result is a tuple, with an item for each register of List.
	Spreads
	// Variadic marks an op whose operands are, or include, List.
	Variadic
	// OwnFrame marks an op that looks at the innermost frame's namespaces, so that it cannot be inlined as it is.
	OwnFrame
	// Quiet marks an op that runs no Python code.
	Quiet
)

type (
	value  = object.Value
	thread = object.Thread
)

// Info is an op's row in the table. The ops that move control have no meaning there: each tier has
// its own for them.
type Info struct {
	Name       string
	Properties Property
	// Eval is the op's meaning. It does not look at the instruction's registers.
	Eval func(t *thread, in *Instr, a, b, c value) (value, error)
	// EvalList takes its place for a Variadic op.
	EvalList func(t *thread, in *Instr, items []value) (value, error)
}

// Info returns the op's row.
func (op Op) Info() *Info { return &table[op] }

// Has reports whether the op has any of the properties.
func (op Op) Has(p Property) bool { return table[op].Properties&p != 0 }

func (op Op) String() string { return table[op].Name }

func row(name string, p Property, eval func(t *thread, in *Instr, a, b, c value) (value, error)) Info {
	return Info{Name: name, Properties: p, Eval: eval}
}

func listRow(name string, p Property, eval func(t *thread, in *Instr, items []value) (value, error)) Info {
	return Info{Name: name, Properties: p | Variadic, EvalList: eval}
}

func truth(b bool, err error) (value, error) { return object.Bool(b), err }
func effect(err error) (value, error)        { return object.None, err }

var table = [NumOps]Info{
	Move:            {Name: "Move", Properties: Quiet},
	Jump:            {Name: "Jump", Properties: Ends | Quiet},
	Loop:            {Name: "Loop", Properties: Ends},
	Return:          {Name: "Return", Properties: Ends | Quiet},
	ReturnGenerator: {Name: "ReturnGenerator", Properties: OwnFrame},
	Yield:           {Name: "Yield", Properties: OwnFrame},
	Raise:           {Name: "Raise", Properties: Ends},
	Reraise:         {Name: "Reraise", Properties: Ends},
	ReraiseUnless:   {Name: "ReraiseUnless"},
	Call:            {Name: "Call", Properties: Variadic},
	ForIter:         row("ForIter", Iterates, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return t.Next(a) }),
	Send: row("Send", Iterates, func(t *thread, _ *Instr, a, b, _ value) (value, error) {
		v, done, err := ops.Send(t, a, b)
		if done {
			t.Returned, v = v, object.Nil
		}
		return v, err
	}),

	Truth: row("Truth", Tests, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return truth(t.Truth(a)) }),
	Is:    row("Is", Tests|Quiet, func(_ *thread, _ *Instr, a, b, _ value) (value, error) { return truth(a.Is(b), nil) }),
	Holds: row("Holds", Tests, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		return truth(t.Holds(a, b, object.CompareOp(in.Mode)))
	}),
	Contains: row("Contains", Tests, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return truth(t.Contains(a, b)) }),
	ExceptionMatches: row("ExceptionMatches", Tests, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		matches, err := ops.ExceptionMatches(t, a, b)
		if e := a.Exception(); matches && in.Mode == 1 && e != nil {
			e.Dismiss()
		}
		return truth(matches, err)
	}),

	Binary: row("Binary", 0, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		return ops.Binary(t, object.BinaryOp(in.Mode), a, b)
	}),
	InPlace: row("InPlace", 0, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		return ops.InPlace(t, object.BinaryOp(in.Mode), a, b)
	}),
	Unary: row("Unary", 0, func(t *thread, in *Instr, a, _, _ value) (value, error) { return t.Unary(object.UnaryOp(in.Mode), a) }),
	Compare: row("Compare", 0, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		return t.Compare(a, b, object.CompareOp(in.Mode))
	}),
	GetItem:  row("GetItem", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return t.GetItem(a, b) }),
	TryItem:  row("TryItem", Iterates|OwnFrame, evalTryItem),
	SetItem:  row("SetItem", 0, func(t *thread, _ *Instr, a, b, c value) (value, error) { return effect(t.SetItem(a, b, c)) }),
	DelItem:  row("DelItem", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return effect(t.DelItem(a, b)) }),
	GetSlice: row("GetSlice", 0, func(t *thread, _ *Instr, a, b, c value) (value, error) { return ops.GetSlice(t, a, b, c) }),
	SetSlice: listRow("SetSlice", 0, func(t *thread, _ *Instr, v []value) (value, error) {
		return effect(ops.SetSlice(t, v[1], v[2], v[3], v[0]))
	}),
	GetIter: row("GetIter", 0, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return t.Iter(a) }),
	GetLen: row("GetLen", 0, func(t *thread, _ *Instr, a, _, _ value) (value, error) {
		n, err := t.Len(a)
		return object.Int(n), err
	}),

	LoadAttr: row("LoadAttr", 0, func(t *thread, in *Instr, a, _, _ value) (value, error) { return t.GetAttr(a, in.Name) }),
	LoadMethod: row("LoadMethod", Spreads, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		return t.Pair(t.LoadRule(a.Shape(), in.Name).Method(t, a))
	}),
	StoreAttr: row("StoreAttr", 0, func(t *thread, in *Instr, a, b, _ value) (value, error) { return effect(t.SetAttr(a, in.Name, b)) }),
	DelAttr:   row("DelAttr", 0, func(t *thread, in *Instr, a, _, _ value) (value, error) { return effect(t.DelAttr(a, in.Name)) }),
	LoadSuperAttr: row("LoadSuperAttr", 0, func(t *thread, in *Instr, a, b, c value) (value, error) {
		attr, self, err := ops.SuperAttr(t, a, b, c, in.Name, in.Mode == 1)
		if !self.IsNil() {
			attr = object.Bind(attr, self)
		}
		return attr, err
	}),
	LoadSuperMethod: row("LoadSuperMethod", Spreads, func(t *thread, in *Instr, a, b, c value) (value, error) {
		return t.Pair(ops.SuperAttr(t, a, b, c, in.Name, in.Mode == 1))
	}),

	CheckBound: row("CheckBound", Quiet, func(_ *thread, in *Instr, a, _, _ value) (value, error) { return ops.Bound(a, in.Name, false) }),
	LoadGlobal: row("LoadGlobal", OwnFrame, func(t *thread, in *Instr, _, _, _ value) (value, error) { return ops.LoadGlobal(t, in.Name) }),
	StoreGlobal: row("StoreGlobal", OwnFrame|Quiet, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		t.Top().Func.Globals.SetStr(in.Name, a)
		return effect(nil)
	}),
	DelGlobal: row("DelGlobal", OwnFrame, func(t *thread, in *Instr, _, _, _ value) (value, error) { return effect(ops.DelGlobal(t, in.Name)) }),
	LoadName: row("LoadName", OwnFrame, func(t *thread, in *Instr, _, _, _ value) (value, error) {
		return ops.LoadName(t, ops.Namespace(t.Top()), in.Name)
	}),
	StoreName:  row("StoreName", OwnFrame, func(t *thread, in *Instr, a, _, _ value) (value, error) { return effect(ops.StoreName(t, in.Name, a)) }),
	DelName:    row("DelName", OwnFrame, func(t *thread, in *Instr, _, _, _ value) (value, error) { return effect(ops.DelName(t, in.Name)) }),
	LoadLocals: row("LoadLocals", OwnFrame|Quiet, func(t *thread, _ *Instr, _, _, _ value) (value, error) { return ops.Namespace(t.Top()), nil }),
	LoadNameFrom: row("LoadNameFrom", OwnFrame, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		if v, err := t.OptionalItem(a, in.Name.Value()); !v.IsNil() || err != nil {
			return v, err
		}
		return ops.LoadGlobal(t, in.Name)
	}),
	LoadBuildClass:   row("LoadBuildClass", OwnFrame, func(t *thread, _ *Instr, _, _, _ value) (value, error) { return ops.LoadBuildClass(t) }),
	SetupAnnotations: row("SetupAnnotations", OwnFrame, func(t *thread, _ *Instr, _, _, _ value) (value, error) { return effect(ops.SetupAnnotations(t)) }),

	MakeCell: row("MakeCell", Quiet, func(_ *thread, _ *Instr, a, _, _ value) (value, error) { return object.NewCell(a).Value(), nil }),
	LoadClosure: row("LoadClosure", Spreads|OwnFrame|Quiet, func(t *thread, in *Instr, _, _, _ value) (value, error) {
		return ops.Closure(t.Top().Func, len(in.List))
	}),
	LoadCell: row("LoadCell", Quiet, func(_ *thread, in *Instr, a, _, _ value) (value, error) {
		return ops.LoadCell(a, in.Name, in.Mode == 1)
	}),
	StoreCell: row("StoreCell", Quiet, func(_ *thread, _ *Instr, a, b, _ value) (value, error) { return effect(ops.StoreCell(a, b)) }),
	DelCell: row("DelCell", Quiet, func(_ *thread, in *Instr, a, _, _ value) (value, error) {
		if _, err := ops.LoadCell(a, in.Name, in.Mode == 1); err != nil {
			return effect(err)
		}
		return effect(ops.StoreCell(a, object.Nil))
	}),
	LoadCellFrom: row("LoadCellFrom", 0, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		if v, err := t.OptionalItem(a, in.Name.Value()); !v.IsNil() || err != nil {
			return v, err
		}
		return ops.LoadCell(b, in.Name, in.Mode == 1)
	}),
	MakeFunction: row("MakeFunction", OwnFrame|Quiet, func(t *thread, _ *Instr, a, _, _ value) (value, error) {
		return ops.MakeFunction(t, a, t.Top().Func.Globals)
	}),
	SetFunctionAttr: row("SetFunctionAttr", Quiet, func(_ *thread, in *Instr, a, b, _ value) (value, error) {
		return a, ops.SetFunctionAttr(a, int(in.Mode), b)
	}),
	CallSpread: row("CallSpread", 0, func(t *thread, _ *Instr, a, b, c value) (value, error) {
		args, kw, err := ops.SpreadArguments(t, a, b, c)
		if err != nil {
			return effect(err)
		}
		return t.CallWith(a, object.Nil, args, kw)
	}),

	BuildTuple: listRow("BuildTuple", Quiet, func(_ *thread, _ *Instr, v []value) (value, error) { return object.TupleOf(v...), nil }),
	BuildList:  listRow("BuildList", Quiet, func(_ *thread, _ *Instr, v []value) (value, error) { return object.NewList(v...).Value(), nil }),
	BuildSet:   listRow("BuildSet", 0, func(t *thread, _ *Instr, v []value) (value, error) { return ops.BuildSet(t, v) }),
	BuildMap:   listRow("BuildMap", 0, func(t *thread, _ *Instr, v []value) (value, error) { return ops.BuildMap(t, v) }),
	BuildKeyedMap: listRow("BuildKeyedMap", 0, func(t *thread, _ *Instr, v []value) (value, error) {
		return ops.BuildConstKeyMap(t, v[len(v)-1], v[:len(v)-1])
	}),
	BuildSlice: row("BuildSlice", Quiet, func(_ *thread, _ *Instr, a, b, c value) (value, error) {
		return object.NewSlice(a, b, c.OrNone()).Value(), nil
	}),
	ListAppend:  row("ListAppend", Quiet, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return effect(ops.ListAppend(t, a, b)) }),
	ListExtend:  row("ListExtend", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return effect(ops.ListExtend(t, a, b)) }),
	ListToTuple: row("ListToTuple", 0, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return t.Call(object.TupleType.Value(), a) }),
	SetAdd:      row("SetAdd", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return effect(ops.SetAdd(t, a, b)) }),
	SetUpdate:   row("SetUpdate", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return effect(ops.SetUpdate(t, a, b)) }),
	MapAdd:      row("MapAdd", 0, func(t *thread, _ *Instr, a, b, c value) (value, error) { return effect(t.SetItem(a, b, c)) }),
	DictUpdate:  row("DictUpdate", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return effect(ops.DictUpdate(t, a, b)) }),
	DictMerge:   row("DictMerge", 0, func(t *thread, _ *Instr, a, b, c value) (value, error) { return effect(ops.DictMerge(t, a, b, c)) }),
	Unpack: row("Unpack", Spreads, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		if IteratesAsTuple(a.Shape()) && a.Tuple().Len() == len(in.List) {
			return a, nil
		}
		items := object.MakeTuple(len(in.List))
		return items.Value(), ops.Unpack(t, a, items.Items())
	}),
	UnpackStar: row("UnpackStar", Spreads, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		items := object.MakeTuple(len(in.List))
		return items.Value(), ops.UnpackStar(t, a, int(in.Arg), items.Items())
	}),

	Convert: row("Convert", 0, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		return object.Result(format.Convert(t, a, rune(in.Mode)))
	}),
	Format: row("Format", 0, evalFormat),
	Field:  row("Field", 0, evalField),
	Interpolate: listRow("Interpolate", 0, func(t *thread, in *Instr, v []value) (value, error) {
		return format.Run(t, in.Plan(), v)
	}),
	Percent: row("Percent", 0, evalPercent),

	Fuse: row("Fuse", Quiet, evalFuse),
	Accumulate: row("Accumulate", Spreads, func(t *thread, _ *Instr, a, b, c value) (value, error) {
		return t.Pair(number.Accumulate(t, a, c, b))
	}),
	SumUp:     row("SumUp", Quiet, func(_ *thread, _ *Instr, a, b, _ value) (value, error) { return number.SumUp(a, b), nil }),
	FailEmpty: row("FailEmpty", Quiet, evalFailEmpty),

	PushHandled: row("PushHandled", Quiet, func(t *thread, _ *Instr, a, _, _ value) (value, error) {
		t.Handling = append(t.Handling, a.Exception())
		return effect(nil)
	}),
	PopHandled: row("PopHandled", Quiet, func(t *thread, _ *Instr, _, _, _ value) (value, error) {
		t.PopHandled()
		return effect(nil)
	}),
	MatchGroup: row("MatchGroup", Spreads, func(t *thread, _ *Instr, a, b, _ value) (value, error) {
		rest, match, err := ops.MatchGroup(t, a, b)
		if err == nil && !match.IsNone() && len(t.Handling) > 0 {
			t.Handling[len(t.Handling)-1] = match.Exception()
		}
		return t.Pair(rest, match, err)
	}),
	PrepareReraise: row("PrepareReraise", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return ops.PrepareReraiseStar(t, a, b) }),
	LoadWith: row("LoadWith", Spreads, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		return t.Pair(ops.LoadWith(t, a, in.Mode == 1))
	}),
	ExitWith: row("ExitWith", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return ops.ExitWith(t, a, b) }),
	StopValue: row("StopValue", Quiet, func(_ *thread, _ *Instr, a, _, _ value) (value, error) {
		return a.Exception().Field("value").OrNone(), nil
	}),
	StopError: row("StopError", OwnFrame, func(t *thread, _ *Instr, a, _, _ value) (value, error) {
		return ops.StopIterationError(t, t.Top().Code, a), nil
	}),

	GetAwaitable: row("GetAwaitable", 0, func(t *thread, in *Instr, a, _, _ value) (value, error) { return ops.GetAwaitable(t, a, int(in.Mode)) }),
	GetAIter:     row("GetAIter", 0, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return ops.GetAIter(t, a) }),
	GetANext:     row("GetANext", 0, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return ops.GetANext(t, a) }),
	YieldFromIter: row("YieldFromIter", OwnFrame, func(t *thread, _ *Instr, a, _, _ value) (value, error) {
		return ops.YieldFromIter(t, a, t.Top().Code.Flags&(bytecode.Coroutine|bytecode.IterableCoroutine) != 0)
	}),
	WrapAsyncYield: row("WrapAsyncYield", Quiet, func(_ *thread, _ *Instr, a, _, _ value) (value, error) {
		wrapped := object.New[object.AsyncYield](object.AsyncYieldType)
		wrapped.V = a
		return wrapped.Value(), nil
	}),

	MatchClass: row("MatchClass", 0, func(t *thread, in *Instr, a, b, c value) (value, error) {
		return ops.MatchClass(t, a, b, c, int(in.Arg))
	}),
	MatchKeys: row("MatchKeys", 0, func(t *thread, _ *Instr, a, b, _ value) (value, error) { return ops.MatchKeys(t, a, b) }),
	HasTypeFlag: row("HasTypeFlag", Tests|Quiet, func(_ *thread, in *Instr, a, _, _ value) (value, error) {
		return truth(a.Type().Is(object.TypeFlags(in.Arg)), nil)
	}),
	ImportName: row("ImportName", OwnFrame, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		return ops.ImportName(t, t.Top(), in.Name, b, a)
	}),
	ImportFrom: row("ImportFrom", 0, func(t *thread, in *Instr, a, _, _ value) (value, error) { return ops.ImportFrom(t, a, in.Name) }),
	ImportStar: row("ImportStar", OwnFrame, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return effect(ops.ImportStar(t, t.Top(), a)) }),
	Display:    row("Display", 0, func(t *thread, _ *Instr, a, _, _ value) (value, error) { return effect(ops.Display(t, a)) }),
	TypeIntrinsic1: row("TypeIntrinsic1", OwnFrame, func(t *thread, in *Instr, a, _, _ value) (value, error) {
		return ops.TypeIntrinsic1(t, int(in.Mode), a)
	}),
	TypeIntrinsic2: row("TypeIntrinsic2", OwnFrame, func(t *thread, in *Instr, a, b, _ value) (value, error) {
		return ops.TypeIntrinsic2(t, int(in.Mode), a, b)
	}),
}

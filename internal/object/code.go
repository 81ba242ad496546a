package object

import (
	"math/big"
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
)

// Code is a code object: immutable bytecode, and all that one engine has derived from it.
type Code struct {
	Header
	*bytecode.Code

	// Start is where native callers enter.
	Start EntryPoint
	// Program is the translation that runs, from the first call on.
	Program Program
	// Steps points to the Program's first instruction, which spares calls a type assertion.
	Steps unsafe.Pointer
	// FrameSlots is the size of an interpreted frame.
	FrameSlots int
	// NativeSlots is the size that a generator's frame has needed for native code.
	NativeSlots int
	// Arity is the number of parameters if all are positional, and otherwise -1.
	Arity int

	// Globals and Builtins are the namespaces of all functions with this code, which lets it cache
	// their bindings. They are nil before there is a function, and once two have disagreed.
	Globals, Builtins *Dict `reach:"-"`
	disputed          bool
	// Unswapped holds until a function with this code is given other code or other defaults.
	Unswapped Assumption

	// Fusion is zero unless this is a twin of the generator expression Original: see package ir.
	Fusion   uint8
	Original *Code
	twins    []*Code

	name, qualName       *Str
	spareFrames          *Frame      // of finished generators
	inherited            [2]*Binding // see Inherited
	consts               *Tuple
	names, locals        []*Str
	lastOffset, lastLine int // of Frame.Line; the offset counts from one
}

// EntryPoint is a place where native code may start running a frame.
type EntryPoint struct {
	// Address is that of compiled code, or of a stub that leaves for the interpreter.
	Address uintptr
	// Compiled is the JIT's record of the code at Address, or nil.
	Compiled any
	// Heat counts the interpreter's passes, up from where the JIT set it. From zero on it is hot.
	Heat int32
	// PC is the instruction at which the frame continues.
	PC int32
}

// Program is the runnable form of a Code.
type Program interface {
	// Offset returns the bytecode offset of an instruction.
	Offset(pc int32) int
	// EachLive visits the registers beyond the locals that hold a value at an instruction.
	EachLive(pc int32, visit func(register int))
	// Delegate returns the register with the iterator that a "yield from" or an "await" at pc is
	// waiting on, or -1.
	Delegate(pc int32) int
	// ForgetGlobals drops all that was cached from the code's Globals and Builtins.
	ForgetGlobals()
}

// SpareRegisters is how many registers a frame has beyond its locals and its stack.
const SpareRegisters = 1

// CodeType is the type of code objects.
var CodeType = NewType[Code]("code", ObjectType, WeakReferable)

// NewCode returns a code object. Its bytecode is checked when it first runs.
func NewCode(source *bytecode.Code) *Code {
	c := &Code{Header: Header{CodeType.instances}, Code: source, Arity: source.ArgCount}
	c.Start.Address = interpretStub()
	c.FrameSlots = HeaderSlots + max(len(source.LocalsPlusNames), source.ParamCount()) + max(source.StackSize, 0) + SpareRegisters
	if source.ParamCount() != source.ArgCount {
		c.Arity = -1
	}
	c.name = NewStr(source.Name)
	if c.qualName = c.name; source.QualName != source.Name {
		c.qualName = NewStr(source.QualName)
	}
	return c
}

// NewCodeWithConsts is NewCode for constants that may be any objects. They replace source.Consts,
// which has their number.
func NewCodeWithConsts(source *bytecode.Code, consts *Tuple) *Code {
	c := NewCode(source)
	c.consts = consts
	return c
}

// Constants returns co_consts.
func (c *Code) Constants(t *Thread) (*Tuple, error) {
	if c.consts != nil {
		return c.consts, nil
	}
	consts, err := t.constants(c.Consts)
	c.consts = consts
	return consts, err
}

// NameStrs returns co_names, interned.
func (c *Code) NameStrs(t *Thread) []*Str {
	if c.names == nil {
		c.names = t.internAll(c.Names)
	}
	return c.names
}

// LocalStrs returns the names of the frame's variables, interned.
func (c *Code) LocalStrs(t *Thread) []*Str {
	if c.locals == nil {
		c.locals = t.internAll(c.LocalsPlusNames)
	}
	return c.locals
}

func (t *Thread) internAll(names []string) []*Str {
	strs := make([]*Str, len(names))
	for i, name := range names {
		strs[i] = t.Intern(name)
	}
	return strs
}

// adopt notes the namespaces of a new function with this code.
func (c *Code) adopt(globals *Dict, builtins Value) {
	switch {
	case c.disputed || c.Globals == globals && c.Builtins.Value() == builtins:
	case c.Globals == nil && globals.shape == DictType.instances && builtins.Exact() == KindDict:
		c.Globals, c.Builtins = globals, builtins.Dict()
	default:
		c.Disown()
	}
}

// TwinRegisters is how much more stack a twin has than its original.
const TwinRegisters = 2

// Twin returns the code's twin for a fusion, or nil if it has none yet.
func (c *Code) Twin(fusion uint8) *Code {
	for _, twin := range c.twins {
		if twin.Fusion == fusion {
			return twin
		}
	}
	return nil
}

// Fuse gives the function of a generator expression a twin of its code.
func (fn *Function) Fuse(t *Thread, fusion uint8) error {
	c := fn.Code
	twin := c.Twin(fusion)
	if twin == nil {
		consts, err := c.Constants(t)
		if err != nil {
			return err
		}
		source := *c.Code
		source.Flags, source.StackSize = source.Flags&^bytecode.Generator, source.StackSize+TwinRegisters
		twin = NewCodeWithConsts(&source, consts)
		twin.Fusion, twin.Original, c.twins = fusion, c, append(c.twins, twin)
	}
	twin.adopt(fn.Globals, fn.Builtins)
	fn.Code = twin
	return nil
}

// Disown stops the code from caching the bindings of its globals.
func (c *Code) Disown() {
	c.Globals, c.Builtins, c.disputed = nil, nil, true
	if c.Program != nil {
		c.Program.ForgetGlobals()
	}
}

// Constant returns the object for one of the constants that package constant describes.
func (t *Thread) Constant(c any) (Value, error) {
	switch c := c.(type) {
	case constant.None:
		return None, nil
	case constant.Ellipsis:
		return Ellipsis, nil
	case bool:
		return Bool(c), nil
	case int64:
		return Int(c), nil
	case *big.Int:
		return Big(c), nil
	case float64:
		return Float(c), nil
	case complex128:
		return NewComplex(c), nil
	case string:
		if looksLikeName(c) {
			return t.Intern(c).Value(), nil
		}
		return String(c), nil
	case constant.Bytes:
		return BytesFromString(string(c)), nil
	case *bytecode.Code:
		return NewCode(c).Value(), nil
	case constant.Tuple:
		items, err := t.constants(c)
		return Result(items, err)
	case constant.FrozenSet:
		items, err := t.constants(c)
		if err != nil {
			return Nil, err
		}
		return t.Call(FrozenSetType.Value(), items.Value())
	}
	return Nil, SystemError.Errorf("a code object has a constant of type %T", c)
}

func (t *Thread) constants(plain []any) (*Tuple, error) {
	if err := t.Enter(" while loading constants"); err != nil {
		return nil, err
	}
	defer t.Leave()
	tuple := MakeTuple(len(plain))
	for i, c := range plain {
		v, err := t.Constant(c)
		if err != nil {
			return nil, err
		}
		tuple.Items()[i] = v
	}
	return tuple, nil
}

func looksLikeName(s string) bool {
	for _, c := range ReadOnly(s) {
		if c != '_' && (c|0x20)-'a' >= 26 && c-'0' >= 10 {
			return false
		}
	}
	return true
}

// Result turns a typed result into a Value: return object.Result(t.Repr(v)).
func Result[T interface{ Value() Value }](object T, err error) (Value, error) {
	if err != nil {
		return Nil, err
	}
	return object.Value(), nil
}

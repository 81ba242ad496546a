package compile

import (
	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/symtable"
)

// The instructions for each kind of variable, by ast.Context.
var (
	localOps  = [...]bc.Opcode{bc.LoadFast, bc.StoreFast, bc.DeleteFast}
	cellOps   = [...]bc.Opcode{bc.LoadDeref, bc.StoreDeref, bc.DeleteDeref}
	globalOps = [...]bc.Opcode{bc.LoadGlobal, bc.StoreGlobal, bc.DeleteGlobal}
	nameOps   = [...]bc.Opcode{bc.LoadName, bc.StoreName, bc.DeleteName}
)

// symbol returns what a mangled name means at this point of the unit.
func (u *unit) symbol(name string) symtable.Symbol {
	if s, ok := u.shadowed[name]; ok {
		return s
	}
	return u.block.Lookup(name)
}

func (u *unit) scopeOf(name string) symtable.Scope { return u.symbol(name).Scope }

// cellIndex returns the argument by which instructions name a cell.
func (u *unit) cellIndex(name string, scope symtable.Scope) int {
	first, second := &u.Cells, &u.Frees
	if scope == symtable.Free {
		first, second = second, first
	}
	i, ok := first.Find(name)
	if !ok {
		if i, ok = second.Find(name); !ok {
			diag.Abort(&diag.Error{Class: diag.SystemError, Msg: "no cell for '" + name + "' in " + u.code.Name})
		}
		first = second
	}
	if first == &u.Frees {
		i += len(u.Cells.List)
	}
	return i
}

func (u *unit) load(at ast.Span, name string)  { u.variable(at, name, ast.Load) }
func (u *unit) store(at ast.Span, name string) { u.variable(at, name, ast.Store) }

func checkAssignable(at ast.Span, name string) {
	if name == "__debug__" {
		diag.Fail(at, "cannot assign to __debug__")
	}
}

func (u *unit) variable(at ast.Span, name string, ctx ast.Context) {
	if ctx == ast.Del && name == "__debug__" {
		diag.Fail(at, "cannot delete __debug__")
	} else if ctx == ast.Store {
		checkAssignable(at, name)
	}
	name = u.block.Mangle(name)
	scope, inFunction := u.scopeOf(name), u.block.IsFunction()
	loadClassDict := func() { u.Emit(at, bc.LoadDeref, u.cellIndex("__classdict__", symtable.Free)) }
	switch {
	case scope == symtable.Free || scope == symtable.Cell:
		op := cellOps[ctx]
		if ctx == ast.Load && u.role == classRole && u.inlined == 0 {
			op = bc.LoadFromDictOrDeref
			u.op(at, bc.LoadLocals)
		} else if ctx == ast.Load && u.block.SeesClass {
			op = bc.LoadFromDictOrDeref
			loadClassDict()
		}
		u.Emit(at, op, u.cellIndex(name, scope))
	case scope == symtable.Local && (inFunction || u.hiddenNow[name]):
		u.Emit(at, localOps[ctx], u.Locals.Add(name))
	case scope == symtable.GlobalImplicit && ctx == ast.Load && u.block.SeesClass:
		loadClassDict()
		u.Emit(at, bc.LoadFromDictOrGlobals, u.Names.Add(name))
	case scope == symtable.GlobalExplicit, scope == symtable.GlobalImplicit && inFunction,
		ctx == ast.Load && u.role == classRole && u.inlined > 0:
		index := u.Names.Add(name)
		if ctx == ast.Load {
			index <<= 1
		}
		u.Emit(at, globalOps[ctx], index)
	default:
		u.Emit(at, nameOps[ctx], u.Names.Add(name))
	}
}

// makeFunction emits the creation of a function. The values of the attributes named by the
// bytecode.Func bits in attrs are on the stack already, the lowest bit's deepest.
func (u *unit) makeFunction(at ast.Span, code *bc.Code, attrs int) {
	if frees := code.NamesOfKind(bc.KindFree); len(frees) > 0 {
		for _, name := range frees {
			scope := u.scopeOf(name)
			if u.role == classRole && (name == "__class__" || name == "__classdict__") {
				scope = symtable.Cell
			} else if scope != symtable.Cell {
				scope = symtable.Free
			}
			u.Emit(at, bc.LoadClosure, u.cellIndex(name, scope))
		}
		u.Emit(at, bc.BuildTuple, len(frees))
		attrs |= bc.FuncClosure
	}
	u.constant(at, code)
	u.op(at, bc.MakeFunction)
	for attr := bc.FuncClosure; attr > 0; attr >>= 1 {
		if attrs&attr != 0 {
			u.Emit(at, bc.SetFunctionAttribute, attr)
		}
	}
}

// Package compile translates a syntax tree into the bytecode that CPython 3.13.0 gives for it.
//
// It is part of the engine's insides and is not offered as an API.
package compile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/flow"
	"github.com/krait/krait/frontend/symtable"
)

// Options are the choices that change the code.
type Options struct {
	File          string
	Optimize      int      // 1 drops assertions, 2 also docstrings
	Futures       bc.Flags // those in force, the tree's own among them
	TopLevelAwait bool
	Warn          diag.WarnFunc
}

// stackBudget is how many values a display or a call may pile up before it is built one item at a time.
const stackBudget = 30

var (
	nowhere = flow.Nowhere
	none    = constant.None{}
)

// compiler is what the units of one tree share.
type compiler struct {
	Options
	table         *symtable.Table
	module        *unit
	interactive   bool
	futureImports []*ast.ImportFrom
	// Equal code objects are made one, so that a finally clause, which is compiled
	// several times, adds each of its functions to the constants once.
	codes map[codeKey][]*bc.Code
}

type codeKey struct {
	name string
	line int
	size int
}

// unit is one code object being compiled.
type unit struct {
	*compiler
	flow.Program
	code   *bc.Code
	parent *unit
	block  *symtable.Block
	role   role

	regions     []region                   // the statements that a break or a return would leave
	inlined     int                        // how many inlined comprehensions are open
	shadowed    map[string]symtable.Symbol // the meanings that they give to names
	hiddenNow   map[string]bool            // those that they keep in slots of a module or a class
	selfStores  []string                   // of a class: each x of self.x = ... in its methods
	awaitsAtTop bool
}

type role uint8

const (
	moduleRole role = iota
	classRole
	functionRole
	asyncRole
	comprehensionRole
	typeParamsRole
)

// Compile compiles a tree whose constants have been folded.
// An error is one of Warn's, or a *diag.Error without a file.
func Compile(mod ast.Mod, opts Options) (code *bc.Code, err error) {
	table, err := symtable.Build(mod, opts.Futures&bc.FutureAnnotations != 0)
	if err != nil {
		return nil, err
	}
	defer diag.Catch(&err)
	c := &compiler{Options: opts, table: table, futureImports: futureImports(mod), codes: map[codeKey][]*bc.Code{}}
	u := c.newUnit(nil, table.Top, moduleRole, "<module>", 1)
	c.module = u
	u.Emit(ast.Span{EndLine: 1}, bc.Resume, bc.ResumeAtStart)
	switch m := mod.(type) {
	case *ast.Module:
		if len(m.Body) > 0 {
			u.body(m.Body[0].Pos(), m.Body)
		}
	case *ast.Interactive:
		c.interactive = true
		u.setUpAnnotations(lineStart(1), m.Body)
		u.stmts(m.Body)
	case *ast.Expression:
		u.expr(m.Body)
		u.op(nowhere, bc.ReturnValue)
	default:
		return nil, &diag.Error{Class: diag.SystemError, Msg: "module kind 4 should not be possible"}
	}
	return u.finish(), nil
}

func lineStart(line int32) ast.Span { return ast.Span{Line: line, EndLine: line} }

func (c *compiler) newUnit(parent *unit, block *symtable.Block, r role, name string, line int32) *unit {
	u := &unit{compiler: c, parent: parent, block: block, role: r}
	u.code = &bc.Code{Name: name, QualName: u.qualify(name), Filename: c.File, FirstLine: int(line)}
	for _, param := range block.Params {
		u.Locals.Add(param)
	}
	u.Params = len(block.Params)

	var cells, frees []string
	for _, s := range block.Symbols {
		if s.Scope == symtable.Cell || s.Use&symtable.InlinedCell != 0 {
			cells = append(cells, s.Name)
		}
		if s.Scope == symtable.Free || s.Use&symtable.FreeInClass != 0 {
			frees = append(frees, s.Name)
		}
	}
	slices.Sort(cells)
	slices.Sort(frees)
	if block.NeedsClassCell {
		cells = append(cells, "__class__")
	}
	if block.NeedsClassDict {
		cells = append(cells, "__classdict__")
	}
	for _, name := range cells {
		u.Cells.Add(name)
	}
	for _, name := range frees {
		u.Frees.Add(name)
	}
	return u
}

// nest starts the unit of a block within u.
func (u *unit) nest(node ast.Node, kind symtable.Kind, r role, name string, line int32) *unit {
	inner := u.newUnit(u, u.table.BlockOf(node, kind), r, name, line)
	inner.Emit(lineStart(line), bc.Resume, bc.ResumeAtStart)
	return inner
}

func (u *unit) qualify(name string) string {
	outer := u.parent
	if outer != nil && outer.role == typeParamsRole {
		outer = outer.parent
	}
	if outer == nil || outer.role == moduleRole {
		return name
	}
	if outer.scopeOf(outer.block.Mangle(name)) == symtable.GlobalExplicit && u.role != typeParamsRole {
		return name
	}
	if outer.role == functionRole || outer.role == asyncRole {
		return outer.code.QualName + ".<locals>." + name
	}
	return outer.code.QualName + "." + name
}

// finish ends the unit with a return of None, which is dropped if it cannot be reached.
func (u *unit) finish() *bc.Code {
	u.constant(nowhere, none)
	u.op(nowhere, bc.ReturnValue)
	u.code.Flags = u.flags()
	u.Assemble(u.code)
	key := codeKey{u.code.Name, u.code.FirstLine, len(u.code.Code)}
	twins := u.codes[key]
	// Only the latest few are tried, so that a line of many lambdas takes linear time.
	for _, twin := range twins[max(0, len(twins)-32):] {
		if twin.QualName == u.code.QualName && twin.Equal(u.code) {
			return twin
		}
	}
	u.codes[key] = append(twins, u.code)
	return u.code
}

func (u *unit) flags() bc.Flags {
	flags, b := u.Futures&bc.FutureMask, u.block
	set := func(flag bc.Flags, on bool) {
		if on {
			flags |= flag
		}
	}
	if !b.IsFunction() {
		set(bc.Coroutine, u.awaitsAtTop || u.mayAwaitAtTop() && b.Coroutine)
		return flags
	}
	set(bc.Nested, b.Nested)
	set(bc.Generator, b.Generator && !b.Coroutine)
	set(bc.Coroutine, b.Coroutine && !b.Generator)
	set(bc.AsyncGenerator, b.Generator && b.Coroutine)
	set(bc.VarArgs, b.VarArgs)
	set(bc.VarKeywords, b.VarKeywords)
	return flags | bc.Optimized | bc.NewLocals
}

func (u *unit) mayAwaitAtTop() bool { return u.TopLevelAwait && u.role == moduleRole }

// op emits instructions that take no argument.
func (u *unit) op(at ast.Span, ops ...bc.Opcode) {
	for _, op := range ops {
		u.Emit(at, op, 0)
	}
}

func (u *unit) constant(at ast.Span, v any) { u.Emit(at, bc.LoadConst, u.Const(v)) }

// nameIndex returns the index of an attribute's or a module's name.
func (u *unit) nameIndex(name string) int { return u.Names.Add(u.block.Mangle(name)) }

// here returns a label bound at the next instruction.
func (u *unit) here() flow.Label {
	l := u.NewLabel()
	u.Bind(l)
	return l
}

// forward emits a jump and returns its label, for the caller to bind.
func (u *unit) forward(at ast.Span, op bc.Opcode) flow.Label {
	l := u.NewLabel()
	u.Jump(at, op, l)
	return l
}

func (u *unit) warn(at ast.Span, format string, args ...any) {
	if u.Warn == nil {
		return
	}
	msg := fmt.Sprintf(format, args...)
	err := u.Warn(diag.Warning{Class: diag.SyntaxWarning, Msg: msg, File: u.File, Line: int(at.Line)})
	if errors.Is(err, diag.ErrEscalated) {
		diag.Fail(at, "%s", msg)
	} else if err != nil {
		diag.Abort(err)
	}
}

package compile

import (
	"slices"
	"strings"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
)

func (u *unit) stmts(list []ast.Stmt) {
	for _, s := range list {
		u.stmt(s)
	}
}

func (u *unit) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.FunctionDef:
		u.function(s, functionRole)
	case *ast.AsyncFunctionDef:
		u.function((*ast.FunctionDef)(s), asyncRole)
	case *ast.ClassDef:
		u.class(s)
	case *ast.TypeAlias:
		u.typeAlias(s)
	case *ast.Return:
		u.returnStmt(s)
	case *ast.Break:
		loop, at := u.leaveToLoop(s.Span, "'break' outside loop")
		u.Jump(u.unwind(at, loop, false), bc.Jump, loop.exit)
	case *ast.Continue:
		loop, at := u.leaveToLoop(s.Span, "'continue' not properly in loop")
		u.Jump(at, bc.Jump, loop.start)
	case *ast.Delete:
		u.exprs(s.Targets)
	case *ast.Assign:
		u.expr(s.Value)
		for i, target := range s.Targets {
			if i < len(s.Targets)-1 {
				u.Emit(s.Span, bc.Copy, 1)
			}
			u.expr(target)
		}
	case *ast.AugAssign:
		u.augAssign(s)
	case *ast.AnnAssign:
		u.annAssign(s)
	case *ast.If:
		u.ifStmt(s)
	case *ast.While:
		u.while(s)
	case *ast.For:
		u.forStmt(s)
	case *ast.AsyncFor:
		u.asyncFor(s)
	case *ast.With:
		u.with(s, s.Items, false)
	case *ast.AsyncWith:
		u.requireAsync(s.Span, "async with")
		u.with((*ast.With)(s), s.Items, true)
	case *ast.Try:
		u.try(s, u.tryExcept)
	case *ast.TryStar:
		u.try((*ast.Try)(s), u.tryExceptStar)
	case *ast.Match:
		u.match(s)
	case *ast.Raise:
		u.raise(s)
	case *ast.Assert:
		u.assert(s)
	case *ast.Import:
		u.importStmt(s)
	case *ast.ImportFrom:
		u.importFrom(s)
	case *ast.ExprStmt:
		u.exprStmt(s)
	case *ast.Pass:
		u.op(s.Span, bc.Nop)
	}
}

func (u *unit) exprStmt(s *ast.ExprStmt) {
	shown := u.interactive && u.role == moduleRole
	if _, ok := s.Value.(*ast.Constant); ok && !shown {
		u.op(s.Span, bc.Nop)
		return
	}
	u.expr(s.Value)
	if shown {
		u.Emit(s.Span, bc.CallIntrinsic1, bc.IntrinsicPrint)
	}
	u.op(nowhere, bc.PopTop)
}

func (u *unit) ifStmt(s *ast.If) {
	otherwise := u.NewLabel()
	u.branch(s.Test, false, otherwise)
	u.stmts(s.Body)
	if len(s.Orelse) == 0 {
		u.Bind(otherwise)
		return
	}
	end := u.forward(nowhere, bc.JumpNoInterrupt)
	u.Bind(otherwise)
	u.stmts(s.Orelse)
	u.Bind(end)
}

// while tests the condition once before the loop and again at its foot.
func (u *unit) while(s *ast.While) {
	start, done, end := u.here(), u.NewLabel(), u.NewLabel()
	u.enter(s.Span, region{kind: whileRegion, start: start, exit: end})
	u.branch(s.Test, false, done)
	body := u.here()
	u.stmts(s.Body)
	u.branch(s.Test, true, body)
	u.leave()
	u.Bind(done)
	u.stmts(s.Orelse)
	u.Bind(end)
}

func (u *unit) forStmt(s *ast.For) {
	start, end := u.NewLabel(), u.NewLabel()
	u.enter(s.Span, region{kind: forRegion, start: start, exit: end})
	u.expr(s.Iter)
	u.op(s.Iter.Pos(), bc.GetIter)
	u.Bind(start)
	done := u.forward(s.Iter.Pos(), bc.ForIter)
	u.op(s.Target.Pos(), bc.Nop)
	u.expr(s.Target)
	u.stmts(s.Body)
	u.Jump(nowhere, bc.Jump, start)
	u.Bind(done)
	u.op(nowhere, bc.EndFor, bc.PopTop)
	u.leave()
	u.stmts(s.Orelse)
	u.Bind(end)
}

func (u *unit) requireAsync(at ast.Span, statement string) {
	if u.mayAwaitAtTop() {
		u.awaitsAtTop = true
	} else if u.role != asyncRole {
		diag.Fail(at, "'%s' outside async function", statement)
	}
}

func (u *unit) asyncFor(s *ast.AsyncFor) {
	u.requireAsync(s.Span, "async for")
	u.expr(s.Iter)
	u.op(s.Iter.Pos(), bc.GetAiter)
	start, end := u.here(), u.NewLabel()
	u.enter(s.Span, region{kind: forRegion, start: start, exit: end})
	done := u.awaitNext(s.Span)
	u.expr(s.Target)
	u.stmts(s.Body)
	u.Jump(nowhere, bc.Jump, start)
	u.leave()
	u.Bind(done)
	u.op(s.Iter.Pos(), bc.EndAsyncFor)
	u.stmts(s.Orelse)
	u.Bind(end)
}

func (u *unit) raise(s *ast.Raise) {
	count := 0
	for _, e := range [...]ast.Expr{s.Exc, s.Cause} {
		if e != nil {
			u.expr(e)
			count++
		}
	}
	u.Emit(s.Span, bc.RaiseVarargs, count)
}

func (u *unit) assert(s *ast.Assert) {
	if isNonEmptyTuple(s.Test) {
		u.warn(s.Span, "assertion is always true, perhaps remove parentheses?")
	}
	if u.Optimize > 0 {
		return
	}
	end := u.NewLabel()
	u.branch(s.Test, true, end)
	u.op(s.Span, bc.LoadAssertionError)
	if s.Msg != nil {
		u.expr(s.Msg)
		u.Emit(s.Span, bc.Call, 0)
	}
	u.Emit(s.Test.Pos(), bc.RaiseVarargs, 1)
	u.Bind(end)
}

func (u *unit) importStmt(s *ast.Import) {
	at := s.Span
	for _, alias := range s.Names {
		u.constant(at, int64(0))
		u.constant(at, none)
		u.Emit(at, bc.ImportName, u.nameIndex(alias.Name))
		path := strings.Split(alias.Name, ".")
		if alias.Asname == "" {
			u.store(at, path[0])
			continue
		}
		// The import gave the top package; the name is to mean the last module.
		for i, part := range path[1:] {
			if i > 0 {
				u.Emit(at, bc.Swap, 2)
				u.op(at, bc.PopTop)
			}
			u.Emit(at, bc.ImportFrom, u.Names.Add(part))
		}
		u.store(at, alias.Asname)
		if len(path) > 1 {
			u.op(at, bc.PopTop)
		}
	}
}

func (u *unit) importFrom(s *ast.ImportFrom) {
	at := s.Span
	if isFutureImport(s) && !slices.Contains(u.futureImports, s) {
		diag.Fail(at, "from __future__ imports must occur at the beginning of the file")
	}
	names := make(constant.Tuple, len(s.Names))
	for i, alias := range s.Names {
		names[i] = alias.Name
	}
	u.constant(at, int64(s.Level))
	u.constant(at, names)
	u.Emit(at, bc.ImportName, u.nameIndex(s.Module))
	for _, alias := range s.Names {
		if alias.Name == "*" {
			u.Emit(at, bc.CallIntrinsic1, bc.IntrinsicImportStar)
			u.op(nowhere, bc.PopTop)
			return
		}
		u.Emit(at, bc.ImportFrom, u.nameIndex(alias.Name))
		if alias.Asname != "" {
			u.store(at, alias.Asname)
		} else {
			u.store(at, alias.Name)
		}
	}
	u.op(at, bc.PopTop)
}

// augAssign evaluates the target's operands once, and keeps them under the value for the store.
func (u *unit) augAssign(s *ast.AugAssign) {
	at := s.Target.Pos()
	var operands, storeArg int
	var storeOp bc.Opcode
	keep := func(n int, store bc.Opcode) {
		operands, storeOp = n, store
		for range n {
			u.Emit(at, bc.Copy, n)
		}
	}
	switch target := s.Target.(type) {
	case *ast.Attribute:
		u.expr(target.Value)
		keep(1, bc.StoreAttr)
		at, storeArg = atAttribute(at, target), u.nameIndex(target.Attr)
		u.Emit(at, bc.LoadAttr, storeArg<<1)
	case *ast.Subscript:
		u.expr(target.Value)
		if u.subscriptOperands(target.Slice) {
			keep(3, bc.StoreSlice)
			u.op(at, bc.BinarySlice)
		} else {
			keep(2, bc.StoreSubscr)
			u.op(at, bc.BinarySubscr)
		}
	case *ast.Name:
		u.load(at, target.ID)
	default:
		diag.Abort(&diag.Error{Class: diag.SystemError, Msg: "invalid node type for augmented assignment"})
	}
	u.expr(s.Value)
	u.Emit(s.Span, bc.BinaryOp, binaryOps[s.Op]+bc.NbInplace)
	if name, ok := s.Target.(*ast.Name); ok {
		u.store(at, name.ID)
		return
	}
	u.rotate(at, operands+1)
	u.Emit(at, storeOp, storeArg)
}

// rotate moves the top of the stack down to the given depth.
func (u *unit) rotate(at ast.Span, depth int) {
	for ; depth > 1; depth-- {
		u.Emit(at, bc.Swap, depth)
	}
}

func (u *unit) annAssign(s *ast.AnnAssign) {
	at, recorded := s.Span, u.role == moduleRole || u.role == classRole
	if s.Value != nil {
		u.expr(s.Value)
		u.expr(s.Target)
	}
	switch target := s.Target.(type) {
	case *ast.Name:
		checkAssignable(at, target.ID)
		if s.Simple != 0 && recorded {
			u.annotation(s.Annotation)
			u.Emit(at, bc.LoadName, u.nameIndex("__annotations__"))
			u.constant(at, u.block.Mangle(target.ID))
			u.op(at, bc.StoreSubscr)
		}
	case *ast.Attribute:
		checkAssignable(at, target.Attr)
		if s.Value == nil {
			u.discard(target.Value)
		}
	case *ast.Subscript:
		if s.Value == nil {
			u.discard(target.Value)
			u.discardIndex(target.Slice)
		}
	}
	if s.Simple == 0 && recorded && !u.lazyAnnotations() {
		u.discard(s.Annotation)
	}
}

// discard evaluates the expressions that are not nil, for their effects.
func (u *unit) discard(list ...ast.Expr) {
	for _, e := range list {
		if e != nil {
			u.expr(e)
			u.op(e.Pos(), bc.PopTop)
		}
	}
}

func (u *unit) discardIndex(index ast.Expr) {
	switch e := index.(type) {
	case *ast.Slice:
		u.discard(e.Lower, e.Upper, e.Step)
	case *ast.Tuple:
		for _, item := range e.Elts {
			u.discardIndex(item)
		}
	default:
		u.discard(e)
	}
}

package compile

import (
	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/flow"
)

// beginHandling starts a handler: the exception becomes the current one, and the one
// it replaces goes under it on the stack. The label must be given to endHandling.
func (u *unit) beginHandling(at ast.Span, handler flow.Label) flow.Label {
	u.Bind(handler)
	failed := u.forward(at, bc.SetupCleanup)
	u.op(at, bc.PushExcInfo)
	return failed
}

// endHandling emits what restores the earlier exception when a handler itself raises.
func (u *unit) endHandling(failed flow.Label) {
	u.Bind(failed)
	u.Emit(nowhere, bc.Copy, 3)
	u.op(nowhere, bc.PopExcept)
	u.Emit(nowhere, bc.Reraise, 1)
}

// forget unbinds the name of a caught exception, if it has one, even if the clause already did.
func (u *unit) forget(at ast.Span, name string) {
	if name != "" {
		u.constant(at, none)
		u.store(at, name)
		u.variable(at, name, ast.Del)
	}
}

// try compiles the finally clause, once for each way out, and leaves the other clauses to catching.
func (u *unit) try(s *ast.Try, catching func(*ast.Try)) {
	if len(s.Finalbody) == 0 {
		catching(s)
		return
	}
	handler := u.forward(s.Span, bc.SetupFinally)
	u.enter(s.Span, region{kind: finallyRegion, final: s.Finalbody})
	if len(s.Handlers) > 0 {
		catching(s)
	} else {
		u.stmts(s.Body)
	}
	u.op(nowhere, bc.PopBlock)
	u.leave()
	u.stmts(s.Finalbody)
	end := u.forward(nowhere, bc.JumpNoInterrupt)

	failed := u.beginHandling(nowhere, handler)
	u.within(s.Span, region{kind: unwindingRegion}, s.Finalbody)
	u.Emit(nowhere, bc.Reraise, 0)
	u.endHandling(failed)
	u.Bind(end)
}

func (u *unit) tryBody(s *ast.Try) (handler flow.Label) {
	handler = u.forward(s.Span, bc.SetupFinally)
	u.within(s.Span, region{kind: tryRegion}, s.Body)
	u.op(nowhere, bc.PopBlock)
	return handler
}

func (u *unit) bindCaught(h *ast.ExceptHandler) {
	if h.Name == "" {
		u.op(h.Span, bc.PopTop)
	} else {
		u.store(h.Span, h.Name)
	}
}

func (u *unit) tryExcept(s *ast.Try) {
	handler := u.tryBody(s)
	u.stmts(s.Orelse)
	end := u.forward(nowhere, bc.JumpNoInterrupt)

	failed := u.beginHandling(nowhere, handler)
	u.enter(s.Span, region{kind: plainRegion})
	for i, h := range s.Handlers {
		at, next := h.Span, u.NewLabel()
		if h.Type != nil {
			u.expr(h.Type)
			u.op(at, bc.CheckExcMatch)
			u.Jump(at, bc.PopJumpIfFalse, next)
		} else if i < len(s.Handlers)-1 {
			diag.Fail(at, "default 'except:' must be last")
		}
		u.bindCaught(h)
		var raised flow.Label
		if h.Name != "" {
			raised = u.forward(at, bc.SetupCleanup)
		}
		clause := region{kind: exceptRegion, name: h.Name}
		u.within(at, clause, h.Body)
		u.unwind(nowhere, clause, false)
		u.Jump(nowhere, bc.JumpNoInterrupt, end)
		if h.Name != "" {
			u.Bind(raised)
			u.forget(nowhere, h.Name)
			u.Emit(nowhere, bc.Reraise, 1)
		}
		u.Bind(next)
	}
	u.leave()
	u.Emit(nowhere, bc.Reraise, 0)
	u.endHandling(failed)
	u.Bind(end)
}

// tryExceptStar keeps three values on the stack through the clauses: the original
// exception, a list of those that the clauses raised, and the part not yet matched.
func (u *unit) tryExceptStar(s *ast.Try) {
	handler := u.tryBody(s)
	orelse := u.forward(nowhere, bc.JumpNoInterrupt)

	failed := u.beginHandling(nowhere, handler)
	u.enter(s.Span, region{kind: exceptStarRegion})
	for i, h := range s.Handlers {
		if i == 0 {
			u.Emit(h.Span, bc.BuildList, 0)
			u.Emit(h.Span, bc.Copy, 2)
		}
		u.exceptStarClause(h)
	}
	u.leave()
	u.Emit(nowhere, bc.ListAppend, 1)
	u.Bind(u.forward(nowhere, bc.JumpNoInterrupt))
	u.Emit(nowhere, bc.CallIntrinsic2, bc.IntrinsicPrepReraiseStar)
	u.Emit(nowhere, bc.Copy, 1)
	reraise := u.forward(nowhere, bc.PopJumpIfNotNone)
	u.op(nowhere, bc.PopTop, bc.PopBlock, bc.PopExcept)
	end := u.forward(nowhere, bc.JumpNoInterrupt)

	u.Bind(reraise)
	u.op(nowhere, bc.PopBlock)
	u.Emit(nowhere, bc.Swap, 2)
	u.op(nowhere, bc.PopExcept)
	u.Emit(nowhere, bc.Reraise, 0)
	u.endHandling(failed)
	u.Bind(orelse)
	u.stmts(s.Orelse)
	u.Bind(end)
}

func (u *unit) exceptStarClause(h *ast.ExceptHandler) {
	at, noMatch := h.Span, u.NewLabel()
	if h.Type != nil {
		u.expr(h.Type)
		u.op(at, bc.CheckEGMatch)
		u.Emit(at, bc.Copy, 1)
		u.Jump(at, bc.PopJumpIfNone, noMatch)
	}
	u.bindCaught(h)
	raised := u.forward(at, bc.SetupCleanup)
	u.within(at, region{kind: exceptRegion, name: h.Name}, h.Body)
	u.op(nowhere, bc.PopBlock)
	u.forget(nowhere, h.Name)
	finished := u.forward(nowhere, bc.JumpNoInterrupt)

	u.Bind(raised)
	u.forget(nowhere, h.Name)
	u.Emit(nowhere, bc.ListAppend, 3)
	u.op(nowhere, bc.PopTop)
	next := u.forward(nowhere, bc.JumpNoInterrupt)

	u.Bind(finished)
	u.op(nowhere, bc.Nop)
	u.Jump(nowhere, bc.JumpNoInterrupt, next)

	u.Bind(noMatch)
	u.op(at, bc.PopTop)
	u.Bind(next)
}

// The arguments of GetAwaitable, which word its error.
const (
	awaitingValue = iota
	awaitingEnter
	awaitingExit
)

// with compiles the statement from the first of items on.
func (u *unit) with(s *ast.With, items []*ast.WithItem, async bool) {
	if len(items) == 0 {
		u.stmts(s.Body)
		return
	}
	item := items[0]
	u.expr(item.ContextExpr)
	at, kind, bodyEnd := item.ContextExpr.Pos(), withRegion, nowhere
	if async {
		kind, bodyEnd = asyncWithRegion, at
		u.op(at, bc.BeforeAsyncWith)
		u.await(at, awaitingEnter)
	} else {
		u.op(at, bc.BeforeWith)
	}
	handler := u.forward(at, bc.SetupWith)
	u.enter(at, region{kind: kind, at: at})
	if item.OptionalVars != nil {
		u.expr(item.OptionalVars)
	} else {
		u.op(at, bc.PopTop)
	}
	u.with(s, items[1:], async)
	u.leave()
	u.op(bodyEnd, bc.PopBlock)
	u.exitManager(at, async)
	end := u.forward(at, bc.Jump)

	failed := u.beginHandling(at, handler)
	u.op(at, bc.WithExceptStart)
	if async {
		u.await(at, awaitingExit)
	}
	u.op(nowhere, bc.ToBool)
	suppress := u.forward(nowhere, bc.PopJumpIfTrue)
	u.Emit(nowhere, bc.Reraise, 2)
	u.Bind(suppress)
	u.op(nowhere, bc.PopTop, bc.PopBlock, bc.PopExcept, bc.PopTop, bc.PopTop)
	u.Jump(nowhere, bc.JumpNoInterrupt, end)
	u.endHandling(failed)
	u.Bind(end)
}

// exitManager calls the __exit__ on the stack to say that nothing was raised.
func (u *unit) exitManager(at ast.Span, async bool) {
	for range 3 {
		u.constant(at, none)
	}
	u.Emit(at, bc.Call, 2)
	if async {
		u.await(at, awaitingExit)
	}
	u.op(at, bc.PopTop)
}

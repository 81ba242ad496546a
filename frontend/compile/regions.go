package compile

import (
	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/flow"
)

// region is a part of a statement that break, continue and return must clean up after when they leave it.
type region struct {
	kind        regionKind
	start, exit flow.Label // of a loop
	final       []ast.Stmt // of a finallyRegion
	name        string     // that an exceptRegion binds
	at          ast.Span   // of a with statement's manager
}

type regionKind uint8

const (
	plainRegion regionKind = iota // needs no cleaning, but counts towards maxRegions
	whileRegion
	forRegion       // holds an iterator on the stack
	valueRegion     // holds the value of a return that a finally clause interrupted
	tryRegion       // has a handler installed
	finallyRegion   // has one too, and a clause to run on the way out
	unwindingRegion // a finally clause running because of an exception
	exceptRegion    // the body of an except clause
	exceptStarRegion
	withRegion
	asyncWithRegion
)

const maxRegions = 21

func (u *unit) enter(at ast.Span, r region) {
	if len(u.regions) >= maxRegions {
		diag.Fail(at, "too many statically nested blocks")
	}
	u.regions = append(u.regions, r)
}

func (u *unit) leave() { u.regions = u.regions[:len(u.regions)-1] }

func (u *unit) within(at ast.Span, r region, body []ast.Stmt) {
	u.enter(at, r)
	u.stmts(body)
	u.leave()
}

// unwind emits the cleaning of one region, under the top of the stack if keepTop is set.
// It returns the place for what follows, which has none once user code has run.
func (u *unit) unwind(at ast.Span, r region, keepTop bool) ast.Span {
	expose := func() {
		if keepTop {
			u.Emit(at, bc.Swap, 2)
		}
	}
	switch r.kind {
	case forRegion, valueRegion:
		expose()
		u.op(at, bc.PopTop)
	case tryRegion:
		u.op(at, bc.PopBlock)
	case finallyRegion:
		u.op(at, bc.PopBlock)
		if keepTop {
			u.within(at, region{kind: valueRegion}, r.final)
		} else {
			u.stmts(r.final)
		}
		return nowhere
	case unwindingRegion:
		expose()
		u.op(at, bc.PopTop)
		expose()
		u.op(at, bc.PopBlock, bc.PopExcept)
	case exceptRegion:
		if r.name != "" {
			u.op(at, bc.PopBlock)
		}
		expose()
		u.op(at, bc.PopBlock, bc.PopExcept)
		u.forget(at, r.name)
	case exceptStarRegion:
		diag.Fail(at, "'break', 'continue' and 'return' cannot appear in an except* block")
	case withRegion, asyncWithRegion:
		at = r.at
		u.op(at, bc.PopBlock)
		expose()
		u.exitManager(at, r.kind == asyncWithRegion)
		return nowhere
	}
	return at
}

// unwindAll cleans the regions from the innermost out, up to a loop if toLoop is set, and returns that loop.
func (u *unit) unwindAll(at ast.Span, keepTop, toLoop bool) (*region, ast.Span) {
	all := u.regions
	defer func() { u.regions = all }()
	for i := len(all) - 1; i >= 0; i-- {
		if toLoop && (all[i].kind == whileRegion || all[i].kind == forRegion) {
			return &all[i], at
		}
		u.regions = all[:i:i] // a finally clause is compiled outside its own try
		at = u.unwind(at, all[i], keepTop)
	}
	return nil, at
}

func (u *unit) leaveToLoop(at ast.Span, withoutLoop string) (region, ast.Span) {
	u.op(at, bc.Nop)
	loop, after := u.unwindAll(at, false, true)
	if loop == nil {
		diag.Fail(at, "%s", withoutLoop)
	}
	return *loop, after
}

func (u *unit) returnStmt(s *ast.Return) {
	at := s.Span
	if !u.block.IsFunction() {
		diag.Fail(at, "'return' outside function")
	}
	if s.Value != nil && u.block.Generator && u.block.Coroutine {
		diag.Fail(at, "'return' with value in async generator")
	}
	// A constant is loaded after the cleaning; a Nop stands for it until then.
	var value any = none
	literal, isLiteral := s.Value.(*ast.Constant)
	computed := s.Value != nil && !isLiteral
	sameLine := s.Value != nil && s.Value.Pos().Line == s.Line
	if computed {
		u.expr(s.Value)
	} else if isLiteral {
		value = literal.Value
		if u.op(literal.Span, bc.Nop); sameLine {
			at = literal.Span
		}
	}
	if !sameLine {
		u.op(at, bc.Nop)
	}
	_, at = u.unwindAll(at, computed, false)
	if !computed {
		u.constant(at, value)
	}
	u.op(at, bc.ReturnValue)
}

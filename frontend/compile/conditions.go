package compile

import (
	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/flow"
)

// The outcomes of a comparison, for the low bits of CompareOp's argument.
const (
	unordered = 1 << iota
	less
	greater
	equal
)

var comparisons = [...]struct {
	op  bc.Opcode
	arg int
}{
	ast.Lt:    {bc.CompareOp, bc.CmpLt<<bc.CmpShift | less},
	ast.LtE:   {bc.CompareOp, bc.CmpLe<<bc.CmpShift | less | equal},
	ast.Eq:    {bc.CompareOp, bc.CmpEq<<bc.CmpShift | equal},
	ast.NotEq: {bc.CompareOp, bc.CmpNe<<bc.CmpShift | less | greater | unordered},
	ast.Gt:    {bc.CompareOp, bc.CmpGt<<bc.CmpShift | greater},
	ast.GtE:   {bc.CompareOp, bc.CmpGe<<bc.CmpShift | greater | equal},
	ast.Is:    {bc.IsOp, 0},
	ast.IsNot: {bc.IsOp, 1},
	ast.In:    {bc.ContainsOp, 0},
	ast.NotIn: {bc.ContainsOp, 1},
}

func (u *unit) comparison(at ast.Span, op ast.CmpOperator) {
	u.Emit(at, comparisons[op].op, comparisons[op].arg)
}

// jumpIf pops a value and jumps if its truth is want.
func (u *unit) jumpIf(at ast.Span, want bool, to flow.Label) {
	u.op(at, bc.ToBool)
	if want {
		u.Jump(at, bc.PopJumpIfTrue, to)
	} else {
		u.Jump(at, bc.PopJumpIfFalse, to)
	}
}

// shortCircuit jumps with the value kept if its truth is want, and else drops it.
func (u *unit) shortCircuit(at ast.Span, want bool, to flow.Label) {
	u.Emit(at, bc.Copy, 1)
	u.jumpIf(at, want, to)
	u.op(at, bc.PopTop)
}

func (u *unit) boolOp(e *ast.BoolOp) {
	end, last := u.NewLabel(), len(e.Values)-1
	for _, operand := range e.Values[:last] {
		u.expr(operand)
		u.shortCircuit(e.Span, e.Op == ast.Or, end)
	}
	u.expr(e.Values[last])
	u.Bind(end)
}

// chain compiles a < b < c. After each link but the last, test takes its result;
// the operand shared with the next link is under it.
func (u *unit) chain(e *ast.Compare, test func(ast.Span, bool, flow.Label)) (broken flow.Label) {
	u.checkIdentity(e)
	u.expr(e.Left)
	last := len(e.Ops) - 1
	if last > 0 {
		broken = u.NewLabel()
	}
	for i, op := range e.Ops[:last] {
		u.expr(e.Comparators[i])
		u.Emit(e.Span, bc.Swap, 2)
		u.Emit(e.Span, bc.Copy, 2)
		u.comparison(e.Span, op)
		test(e.Span, false, broken)
	}
	u.expr(e.Comparators[last])
	u.comparison(e.Span, e.Ops[last])
	return broken
}

func (u *unit) compare(e *ast.Compare) {
	if broken := u.chain(e, u.shortCircuit); broken != 0 {
		end := u.forward(nowhere, bc.JumpNoInterrupt)
		u.Bind(broken)
		u.Emit(e.Span, bc.Swap, 2)
		u.op(e.Span, bc.PopTop)
		u.Bind(end)
	}
}

func (u *unit) conditional(e *ast.IfExp, arm func(ast.Expr)) {
	otherwise := u.NewLabel()
	u.branch(e.Test, false, otherwise)
	arm(e.Body)
	end := u.forward(nowhere, bc.JumpNoInterrupt)
	u.Bind(otherwise)
	arm(e.Orelse)
	u.Bind(end)
}

// branch jumps if the truth of an expression is want. It makes no value where jumps can stand for one.
func (u *unit) branch(expr ast.Expr, want bool, to flow.Label) {
	switch e := expr.(type) {
	case *ast.UnaryOp:
		if e.Op == ast.Not {
			u.branch(e.Operand, !want, to)
			return
		}
	case *ast.BoolOp:
		decisive, last, past := e.Op == ast.Or, len(e.Values)-1, u.NewLabel()
		decided := past
		if decisive == want {
			decided = to
		}
		for _, operand := range e.Values[:last] {
			u.branch(operand, decisive, decided)
		}
		u.branch(e.Values[last], want, to)
		u.Bind(past)
		return
	case *ast.IfExp:
		u.conditional(e, func(arm ast.Expr) { u.branch(arm, want, to) })
		return
	case *ast.Compare:
		broken := u.chain(e, u.jumpIf)
		u.jumpIf(e.Span, want, to)
		if broken != 0 {
			end := u.forward(nowhere, bc.JumpNoInterrupt)
			u.Bind(broken)
			u.op(e.Span, bc.PopTop)
			if !want {
				u.Jump(nowhere, bc.JumpNoInterrupt, to)
			}
			u.Bind(end)
		}
		return
	}
	u.expr(expr)
	u.jumpIf(expr.Pos(), want, to)
}

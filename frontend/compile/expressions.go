package compile

import (
	"unicode/utf8"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/flow"
)

var binaryOps = [...]int{
	ast.Add: bc.NbAdd, ast.Sub: bc.NbSubtract, ast.Mult: bc.NbMultiply, ast.MatMult: bc.NbMatrixMultiply,
	ast.Div: bc.NbTrueDivide, ast.Modulo: bc.NbRemainder, ast.Pow: bc.NbPower, ast.LShift: bc.NbLshift,
	ast.RShift: bc.NbRshift, ast.BitOr: bc.NbOr, ast.BitXor: bc.NbXor, ast.BitAnd: bc.NbAnd, ast.FloorDiv: bc.NbFloorDivide,
}

func (u *unit) exprs(list []ast.Expr) {
	for _, e := range list {
		u.expr(e)
	}
}

func (u *unit) exprOrNone(at ast.Span, e ast.Expr) {
	if e == nil {
		u.constant(at, none)
	} else {
		u.expr(e)
	}
}

// expr pushes the value of an expression; if it is a target, it stores the top of the stack there, or deletes.
func (u *unit) expr(expr ast.Expr) {
	switch e := expr.(type) {
	case *ast.Name:
		u.variable(e.Span, e.ID, e.Ctx)
	case *ast.Constant:
		u.constant(e.Span, e.Value)
	case *ast.Attribute:
		u.attribute(e)
	case *ast.Subscript:
		u.subscript(e)
	case *ast.Call:
		u.call(e)
	case *ast.NamedExpr:
		u.expr(e.Value)
		u.Emit(e.Span, bc.Copy, 1)
		u.expr(e.Target)
	case *ast.BoolOp:
		u.boolOp(e)
	case *ast.BinOp:
		u.expr(e.Left)
		u.expr(e.Right)
		u.Emit(e.Span, bc.BinaryOp, binaryOps[e.Op])
	case *ast.UnaryOp:
		u.unaryOp(e)
	case *ast.Compare:
		u.compare(e)
	case *ast.IfExp:
		u.conditional(e, u.expr)
	case *ast.Lambda:
		u.lambda(e)
	case *ast.Dict:
		u.dict(e)
	case *ast.Set:
		u.display(e.Span, setDisplay, 0, e.Elts)
	case *ast.List:
		u.sequence(e.Span, listDisplay, e.Elts, e.Ctx)
	case *ast.Tuple:
		u.sequence(e.Span, tupleDisplay, e.Elts, e.Ctx)
	case *ast.GeneratorExp:
		u.comprehension(e, comprehension{name: "<genexpr>", loops: e.Generators, item: e.Elt})
	case *ast.ListComp:
		u.comprehension(e, comprehension{"<listcomp>", e.Generators, e.Elt, nil, bc.BuildList, bc.ListAppend})
	case *ast.SetComp:
		u.comprehension(e, comprehension{"<setcomp>", e.Generators, e.Elt, nil, bc.BuildSet, bc.SetAdd})
	case *ast.DictComp:
		u.comprehension(e, comprehension{"<dictcomp>", e.Generators, e.Key, e.Value, bc.BuildMap, bc.MapAdd})
	case *ast.Yield:
		u.requireFunction(e.Span, "yield")
		u.exprOrNone(e.Span, e.Value)
		u.yield(e.Span)
	case *ast.YieldFrom:
		u.requireFunction(e.Span, "yield from")
		if u.role == asyncRole {
			diag.Fail(e.Span, "'yield from' inside async function")
		}
		u.expr(e.Value)
		u.op(e.Span, bc.GetYieldFromIter)
		u.delegate(e.Span, bc.ResumeAfterYieldFrom)
	case *ast.Await:
		if !u.mayAwait() {
			u.requireFunction(e.Span, "await")
			diag.Fail(e.Span, "'await' outside async function")
		}
		u.expr(e.Value)
		u.await(e.Span, awaitingValue)
	case *ast.JoinedStr:
		u.joinedStr(e)
	case *ast.FormattedValue:
		u.formattedValue(e)
	case *ast.Slice:
		u.Emit(e.Span, bc.BuildSlice, u.sliceParts(e))
	case *ast.Starred:
		if e.Ctx == ast.Store {
			diag.Fail(e.Span, "starred assignment target must be in a list or tuple")
		}
		diag.Fail(e.Span, "can't use starred expression here")
	}
}

func (u *unit) unaryOp(e *ast.UnaryOp) {
	u.expr(e.Operand)
	switch e.Op {
	case ast.UAdd:
		u.Emit(e.Span, bc.CallIntrinsic1, bc.IntrinsicUnaryPositive)
	case ast.USub:
		u.op(e.Span, bc.UnaryNegative)
	case ast.Invert:
		u.op(e.Span, bc.UnaryInvert)
	case ast.Not:
		u.op(e.Span, bc.ToBool, bc.UnaryNot)
	}
}

// atAttribute narrows a place that spans lines so that it starts at the attribute's name.
// A traceback through a chain of calls then shows the line of the one that failed.
func atAttribute(at ast.Span, e *ast.Attribute) ast.Span {
	if at.Line == e.EndLine {
		return at
	}
	at.Line, at.EndLine = e.EndLine, max(e.EndLine, at.EndLine)
	if at.Col = e.EndCol - int32(utf8.RuneCountInString(e.Attr)); at.Col < 0 {
		at.Col, at.EndCol = -1, -1
	}
	if at.Line == at.EndLine {
		at.EndCol = max(at.Col, at.EndCol)
	}
	return at
}

func (u *unit) attribute(e *ast.Attribute) {
	if e.Ctx == ast.Load {
		u.loadAttribute(e, false)
		return
	}
	u.expr(e.Value)
	at := atAttribute(e.Span, e)
	if e.Ctx == ast.Del {
		u.Emit(at, bc.DeleteAttr, u.nameIndex(e.Attr))
		return
	}
	checkAssignable(at, e.Attr)
	u.Emit(at, bc.StoreAttr, u.nameIndex(e.Attr))
	if owner, ok := e.Value.(*ast.Name); ok && owner.ID == "self" {
		for outer := u.parent; outer != nil; outer = outer.parent {
			if outer.role == classRole {
				outer.selfStores = append(outer.selfStores, e.Attr)
				break
			}
		}
	}
}

func (u *unit) subscript(e *ast.Subscript) {
	if e.Ctx == ast.Load {
		u.checkSubscript(e)
	}
	u.expr(e.Value)
	switch {
	case e.Ctx == ast.Del:
		u.expr(e.Slice)
		u.op(e.Span, bc.DeleteSubscr)
	case u.subscriptOperands(e.Slice):
		u.op(e.Span, [...]bc.Opcode{bc.BinarySlice, bc.StoreSlice}[e.Ctx])
	default:
		u.op(e.Span, [...]bc.Opcode{bc.BinarySubscr, bc.StoreSubscr}[e.Ctx])
	}
}

// subscriptOperands pushes the index, or the two bounds of a slice without a step, and reports which.
func (u *unit) subscriptOperands(index ast.Expr) (bounds bool) {
	if s, ok := index.(*ast.Slice); ok && s.Step == nil {
		u.sliceParts(s)
		return true
	}
	u.expr(index)
	return false
}

func (u *unit) sliceParts(s *ast.Slice) (count int) {
	u.exprOrNone(s.Span, s.Lower)
	u.exprOrNone(s.Span, s.Upper)
	if s.Step == nil {
		return 2
	}
	u.expr(s.Step)
	return 3
}

func (u *unit) joinedStr(e *ast.JoinedStr) {
	at, n := e.Span, len(e.Values)
	switch {
	case n > stackBudget:
		u.constant(at, "")
		u.Emit(at, bc.LoadAttr, u.nameIndex("join")<<1|1)
		u.Emit(at, bc.BuildList, 0)
		for _, part := range e.Values {
			u.expr(part)
			u.Emit(at, bc.ListAppend, 1)
		}
		u.Emit(at, bc.Call, 1)
	case n > 1:
		u.exprs(e.Values)
		u.Emit(at, bc.BuildString, n)
	case n == 1:
		u.expr(e.Values[0])
	default:
		u.constant(at, "")
	}
}

func (u *unit) formattedValue(e *ast.FormattedValue) {
	u.expr(e.Value)
	switch e.Conversion {
	case -1:
	case 's':
		u.Emit(e.Span, bc.ConvertValue, bc.ConvertStr)
	case 'r':
		u.Emit(e.Span, bc.ConvertValue, bc.ConvertRepr)
	case 'a':
		u.Emit(e.Span, bc.ConvertValue, bc.ConvertASCII)
	default:
		diag.Abort(&diag.Error{Class: diag.SystemError, Msg: "Unrecognized conversion character"})
	}
	if e.FormatSpec == nil {
		u.op(e.Span, bc.FormatSimple)
		return
	}
	u.expr(e.FormatSpec)
	u.op(e.Span, bc.FormatWithSpec)
}

func (u *unit) requireFunction(at ast.Span, keyword string) {
	if !u.block.IsFunction() {
		diag.Fail(at, "'%s' outside function", keyword)
	}
}

func (u *unit) mayAwait() bool {
	return u.role == asyncRole || u.role == comprehensionRole || u.mayAwaitAtTop()
}

func (u *unit) yield(at ast.Span) {
	if u.block.Generator && u.block.Coroutine {
		u.Emit(at, bc.CallIntrinsic1, bc.IntrinsicAsyncGenWrap)
	}
	u.Emit(at, bc.YieldValue, 0)
	u.Emit(at, bc.Resume, bc.ResumeAfterYield)
}

func (u *unit) await(at ast.Span, what int) {
	u.Emit(at, bc.GetAwaitable, what)
	u.delegate(at, bc.ResumeAfterAwait)
}

// delegate yields all that the iterator on the stack yields, and leaves its result.
func (u *unit) delegate(at ast.Span, resume int) {
	u.constant(at, none)
	send := u.here()
	done := u.forward(at, bc.Send)
	thrown := u.forward(at, bc.SetupFinally)
	u.Emit(at, bc.YieldValue, 1)
	u.op(nowhere, bc.PopBlock)
	u.Emit(at, bc.Resume, resume)
	u.Jump(at, bc.JumpNoInterrupt, send)
	u.Bind(thrown)
	u.op(at, bc.CleanupThrow)
	u.Bind(done)
	u.op(at, bc.EndSend)
}

// awaitNext pushes the next item of an asynchronous iterator, and returns the handler that ends the loop.
func (u *unit) awaitNext(at ast.Span) flow.Label {
	done := u.forward(at, bc.SetupFinally)
	u.op(at, bc.GetAnext)
	u.delegate(at, bc.ResumeAfterAwait)
	u.op(at, bc.PopBlock)
	return done
}

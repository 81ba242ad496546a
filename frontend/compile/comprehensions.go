package compile

import (
	"maps"
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/flow"
	"github.com/krait/krait/frontend/symtable"
)

// comprehension is any of the four kinds. A generator expression has no instructions to build and add.
type comprehension struct {
	name        string
	loops       []*ast.Comprehension
	item, value ast.Expr
	build, add  bc.Opcode
}

func (u *unit) comprehension(e ast.Expr, c comprehension) {
	at, block := e.Pos(), u.table.BlockOf(e, symtable.Function)
	awaits := block.Coroutine && !block.Generator
	if awaits && !u.mayAwait() {
		diag.Fail(at, "asynchronous comprehension outside of an asynchronous function")
	}
	if block.Inlined {
		u.iterator(c.loops[0])
		u.inline(at, block, func() {
			u.Emit(at, c.build, 0)
			u.Emit(at, bc.Swap, 2)
			u.loop(at, &c, 0, 0)
		})
		return
	}

	f := u.newUnit(u, block, comprehensionRole, c.name, at.Line)
	f.code.ArgCount = 1
	iterate := func() {
		f.Emit(at, bc.LoadFast, 0)
		f.loop(at, &c, 0, 0)
	}
	if block.Generator {
		f.guardStopIteration(iterate)
	} else {
		f.Emit(lineStart(at.Line), bc.Resume, bc.ResumeAtStart)
		f.Emit(at, c.build, 0)
		iterate()
		f.op(at, bc.ReturnValue)
	}
	u.awaitsAtTop = u.awaitsAtTop || block.Coroutine && u.mayAwaitAtTop()
	u.makeFunction(at, f.finish(), 0)
	u.iterator(c.loops[0])
	u.Emit(at, bc.Call, 0)
	if awaits {
		u.await(at, awaitingValue)
	}
}

func (u *unit) iterator(loop *ast.Comprehension) {
	u.expr(loop.Iter)
	if loop.IsAsync != 0 {
		u.op(loop.Iter.Pos(), bc.GetAiter)
	} else {
		u.op(loop.Iter.Pos(), bc.GetIter)
	}
}

// soleItem returns x for the iterable of "for y in [x]", which is an assignment, not a loop.
func soleItem(loop *ast.Comprehension) ast.Expr {
	var items []ast.Expr
	switch e := loop.Iter.(type) {
	case *ast.List:
		items = e.Elts
	case *ast.Tuple:
		items = e.Elts
	}
	if len(items) != 1 || ast.IsStarred(items[0]) || loop.IsAsync != 0 {
		return nil
	}
	return items[0]
}

// loop compiles the clauses from number i on. The first one's iterator is
// on the stack already; depth counts the iterators that lie on the result.
func (u *unit) loop(at ast.Span, c *comprehension, i, depth int) {
	loop, async := c.loops[i], c.loops[i].IsAsync != 0
	var start, done flow.Label
	if item := soleItem(loop); item != nil && i > 0 {
		u.expr(item)
	} else {
		if i > 0 {
			u.iterator(loop)
		}
		depth++
		if start = u.here(); async {
			u.enter(at, region{kind: plainRegion})
			defer u.leave()
			done = u.awaitNext(at)
		} else {
			done = u.forward(loop.Iter.Pos(), bc.ForIter)
		}
	}
	u.expr(loop.Target)
	skip := u.NewLabel()
	for _, test := range loop.Ifs {
		u.branch(test, false, skip)
	}
	itemAt := c.item.Pos()
	if i+1 < len(c.loops) {
		u.loop(at, c, i+1, depth)
	} else {
		itemAt = u.produce(c, depth)
	}
	if u.Bind(skip); start == 0 {
		return
	}
	u.Jump(itemAt, bc.Jump, start)
	if u.Bind(done); async {
		u.op(at, bc.EndAsyncFor)
	} else {
		u.op(nowhere, bc.EndFor, bc.PopTop)
	}
}

// produce adds one item to the result, and returns its place.
func (u *unit) produce(c *comprehension, depth int) ast.Span {
	at := c.item.Pos()
	u.expr(c.item)
	if c.value != nil {
		u.expr(c.value)
		at.EndLine, at.EndCol = c.value.Pos().EndLine, c.value.Pos().EndCol
	}
	if c.add == 0 {
		u.yield(at)
		u.op(at, bc.PopTop)
	} else {
		u.Emit(at, c.add, depth+1)
	}
	return at
}

// inline compiles a comprehension's body in this frame. Its variables borrow the slots of
// those with the same names, whose values wait on the stack, under the iterator, until it ends.
func (u *unit) inline(at ast.Span, comp *symtable.Block, body func()) {
	outerScopes, outerHidden := u.shadowed, u.hiddenNow
	saved := u.borrowSlots(at, comp)
	restore := func() {
		u.Emit(at, bc.Swap, len(saved)+1)
		for _, slot := range slices.Backward(saved) {
			u.Emit(at, bc.StoreFastMaybeNull, slot)
		}
	}
	u.inlined++
	if len(saved) == 0 {
		body()
	} else {
		u.Emit(at, bc.Swap, len(saved)+1)
		failed := u.forward(at, bc.SetupFinally)
		body()
		u.op(nowhere, bc.PopBlock)
		end := u.forward(nowhere, bc.JumpNoInterrupt)
		u.Bind(failed)
		u.Emit(nowhere, bc.Swap, 2)
		u.op(nowhere, bc.PopTop)
		restore()
		u.Emit(nowhere, bc.Reraise, 0)
		u.Bind(end)
		restore()
	}
	u.inlined--
	u.shadowed, u.hiddenNow = outerScopes, outerHidden
}

func (u *unit) borrowSlots(at ast.Span, comp *symtable.Block) (saved []int) {
	scopes, hidden := map[string]symtable.Symbol{}, map[string]bool{}
	maps.Copy(scopes, u.shadowed)
	maps.Copy(hidden, u.hiddenNow)
	inClassBody := u.role == classRole && u.inlined == 0
	for _, s := range comp.Symbols {
		outer := u.scopeOf(s.Name)
		if inClassBody || s.Scope != outer && s.Scope != symtable.Free && (s.Scope != symtable.Cell || outer != symtable.Free) {
			scopes[s.Name] = *s
		}
		own := s.Use&symtable.Assigned != 0 && s.Use&symtable.DeclaredNonlocal == 0
		if !own && (!inClassBody || s.Name == "__class__") {
			continue
		}
		if !u.block.IsFunction() {
			if u.Hidden == nil {
				u.Hidden = map[string]bool{}
			}
			u.Hidden[s.Name], hidden[s.Name] = true, true
		}
		slot := u.Locals.Add(s.Name)
		saved = append(saved, slot)
		u.Emit(at, bc.LoadFastAndClear, slot)
		if s.Scope == symtable.Cell {
			u.Emit(at, bc.MakeCell, u.cellIndex(s.Name, outer))
		}
	}
	u.shadowed, u.hiddenNow = scopes, hidden
	return saved
}

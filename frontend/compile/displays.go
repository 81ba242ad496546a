package compile

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
)

// displayOps are the instructions that make a container at once, and that start, add to and extend a growing one.
type displayOps struct{ whole, start, add, extend bc.Opcode }

var (
	listDisplay  = displayOps{bc.BuildList, bc.BuildList, bc.ListAppend, bc.ListExtend}
	tupleDisplay = displayOps{bc.BuildTuple, bc.BuildList, bc.ListAppend, bc.ListExtend}
	setDisplay   = displayOps{bc.BuildSet, bc.BuildSet, bc.SetAdd, bc.SetUpdate}
)

func (u *unit) sequence(at ast.Span, ops displayOps, items []ast.Expr, ctx ast.Context) {
	switch ctx {
	case ast.Load:
		u.display(at, ops, 0, items)
	case ast.Del:
		u.exprs(items)
	case ast.Store:
		star := slices.IndexFunc(items, ast.IsStarred)
		u.unpack(at, len(items), star, "assignment")
		if star >= 0 && slices.ContainsFunc(items[star+1:], ast.IsStarred) {
			diag.Fail(at, "multiple starred expressions in assignment")
		}
		for _, item := range items {
			if starred, ok := item.(*ast.Starred); ok {
				item = starred.Value
			}
			u.expr(item)
		}
	}
}

// unpack spreads a sequence over count targets, of which the one at star, if any, takes the surplus.
func (u *unit) unpack(at ast.Span, count, star int, what string) {
	switch after := count - star - 1; {
	case star < 0:
		u.Emit(at, bc.UnpackSequence, count)
	case star >= 1<<8 || after >= 1<<23-1:
		diag.Fail(at, "too many expressions in star-unpacking %s", what)
	default:
		u.Emit(at, bc.UnpackEx, after<<8|star)
	}
}

// display builds a container from the pushed values on the stack, followed by the items.
func (u *unit) display(at ast.Span, ops displayOps, pushed int, items []ast.Expr) {
	if values, ok := ast.Constants(items); ok && len(items) > 2 {
		var all any = constant.Tuple(values)
		if ops == tupleDisplay && pushed == 0 {
			u.constant(at, all)
			return
		}
		if ops == setDisplay {
			all = constant.NewFrozenSet(values)
		}
		u.Emit(at, ops.start, pushed)
		u.constant(at, all)
		u.Emit(at, ops.extend, 1)
	} else {
		first := 0 // the items before it are made into the container at once
		if pushed+len(items) <= stackBudget {
			if first = slices.IndexFunc(items, ast.IsStarred); first < 0 {
				u.exprs(items)
				u.Emit(at, ops.whole, pushed+len(items))
				return
			}
		}
		u.exprs(items[:first])
		u.Emit(at, ops.start, pushed+first)
		for _, item := range items[first:] {
			op := ops.add
			if starred, ok := item.(*ast.Starred); ok {
				op, item = ops.extend, starred.Value
			}
			u.expr(item)
			u.Emit(at, op, 1)
		}
	}
	if ops == tupleDisplay {
		u.Emit(at, bc.CallIntrinsic1, bc.IntrinsicListToTuple)
	}
}

func (u *unit) dict(e *ast.Dict) {
	u.mapping(e.Span, e.Span, e.Keys, e.Values, bc.DictUpdate, stackBudget/2+2)
}

// mapping builds a dict from runs of at most maxRun pairs, and from mappings, which have a nil key.
// merge adds each part to the first. A long run is built a pair at a time, by instructions placed at growAt.
func (u *unit) mapping(at, growAt ast.Span, keys, values []ast.Expr, merge bc.Opcode, maxRun int) {
	if len(keys) == 0 || keys[0] == nil {
		u.Emit(at, bc.BuildMap, 0)
	}
	for start, end := 0, 0; start < len(keys); start = end {
		if end++; keys[start] == nil {
			u.expr(values[start])
		} else {
			for end < len(keys) && keys[end] != nil && end-start < maxRun {
				end++
			}
			u.pairs(at, growAt, keys[start:end], values[start:end])
		}
		if start > 0 || keys[0] == nil {
			u.Emit(at, merge, 1)
		}
	}
}

func (u *unit) pairs(at, growAt ast.Span, keys, values []ast.Expr) {
	long := 2*len(keys) > stackBudget
	if literal, ok := ast.Constants(keys); ok && len(keys) > 1 && !long {
		u.exprs(values)
		u.constant(at, constant.Tuple(literal))
		u.Emit(at, bc.BuildConstKeyMap, len(keys))
		return
	}
	if long {
		u.Emit(growAt, bc.BuildMap, 0)
	}
	for i, key := range keys {
		u.expr(key)
		u.expr(values[i])
		if long {
			u.Emit(growAt, bc.MapAdd, 1)
		}
	}
	if !long {
		u.Emit(at, bc.BuildMap, len(keys))
	}
}

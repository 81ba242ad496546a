package compile

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
)

// evidentType returns the name of an expression's type if its form alone gives it, or else "".
func evidentType(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Constant:
		return constant.TypeName(e.Value)
	case *ast.Tuple:
		return "tuple"
	case *ast.List, *ast.ListComp:
		return "list"
	case *ast.Dict, *ast.DictComp:
		return "dict"
	case *ast.Set, *ast.SetComp:
		return "set"
	case *ast.GeneratorExp:
		return "generator"
	case *ast.Lambda:
		return "function"
	case *ast.JoinedStr, *ast.FormattedValue:
		return "str"
	}
	return ""
}

func isNonEmptyTuple(expr ast.Expr) bool {
	switch e := expr.(type) {
	case *ast.Tuple:
		return len(e.Elts) > 0
	case *ast.Constant:
		tuple, _ := e.Value.(constant.Tuple)
		return len(tuple) > 0
	}
	return false
}

func (u *unit) checkCallable(e ast.Expr) {
	if t := evidentType(e); t != "" && t != "function" {
		u.warn(e.Pos(), "'%s' object is not callable; perhaps you missed a comma?", t)
	}
}

func (u *unit) checkSubscript(e *ast.Subscript) {
	switch t := evidentType(e.Value); t {
	case "", "dict":
	case "str", "bytes", "tuple", "list":
		if index := evidentType(e.Slice); index != "" && index != "int" && index != "bool" {
			u.warn(e.Value.Pos(), "%s indices must be integers or slices, not %s; perhaps you missed a comma?", t, index)
		}
	default:
		u.warn(e.Value.Pos(), "'%s' object is not subscriptable; perhaps you missed a comma?", t)
	}
}

// checkIdentity warns of "is" with a literal that has no identity to rely on.
func (u *unit) checkIdentity(e *ast.Compare) {
	left := e.Left
	for i, op := range e.Ops {
		for _, operand := range [...]ast.Expr{left, e.Comparators[i]} {
			literal, ok := operand.(*ast.Constant)
			if !ok || op != ast.Is && op != ast.IsNot {
				continue
			}
			switch t := constant.TypeName(literal.Value); {
			case t == "NoneType" || t == "bool" || t == "ellipsis":
				continue
			case op == ast.Is:
				u.warn(e.Span, `"is" with '%s' literal. Did you mean "=="?`, t)
			default:
				u.warn(e.Span, `"is not" with '%s' literal. Did you mean "!="?`, t)
			}
			return
		}
		left = e.Comparators[i]
	}
}

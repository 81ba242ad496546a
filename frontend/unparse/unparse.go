// Package unparse turns the frontend's data back into text: an expression into
// source, a constant into its repr, and a code object into a listing.
//
// It is part of the engine's insides and is not offered as an API.
package unparse

import (
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
)

// Expr returns the source of an expression, as an annotation that is not evaluated stores it.
func Expr(e ast.Expr) string { return text(e, test) }

// precedence orders the forms of expression, loosest first.
type precedence int

const (
	bareTuple precedence = iota
	test
	or
	and
	not
	comparison
	bitOr
	bitXor
	bitAnd
	shift
	sum
	product
	sign
	power
	await
	atom
)

type operator struct {
	symbol string
	binds  precedence
}

var (
	binaryOps = [...]operator{
		ast.Add: {" + ", sum}, ast.Sub: {" - ", sum}, ast.Mult: {" * ", product}, ast.MatMult: {" @ ", product},
		ast.Div: {" / ", product}, ast.Modulo: {" % ", product}, ast.FloorDiv: {" // ", product}, ast.Pow: {" ** ", power},
		ast.LShift: {" << ", shift}, ast.RShift: {" >> ", shift},
		ast.BitOr: {" | ", bitOr}, ast.BitXor: {" ^ ", bitXor}, ast.BitAnd: {" & ", bitAnd},
	}
	unaryOps    = [...]operator{ast.Invert: {"~", sign}, ast.Not: {"not ", not}, ast.UAdd: {"+", sign}, ast.USub: {"-", sign}}
	boolOps     = [...]operator{ast.And: {" and ", and}, ast.Or: {" or ", or}}
	comparisons = [...]string{
		ast.Eq: " == ", ast.NotEq: " != ", ast.Lt: " < ", ast.LtE: " <= ", ast.Gt: " > ", ast.GtE: " >= ",
		ast.Is: " is ", ast.IsNot: " is not ", ast.In: " in ", ast.NotIn: " not in ",
	}
)

// text returns the source of e, in parentheses if it binds less tightly than its place needs.
func text(e ast.Expr, needs precedence) string {
	s, binds := form(e)
	if binds < needs {
		return "(" + s + ")"
	}
	return s
}

// optional returns the prefix and the expression, or nothing if that is nil.
func optional(prefix string, e ast.Expr) string {
	if e == nil {
		return ""
	}
	return prefix + Expr(e)
}

func form(expr ast.Expr) (string, precedence) {
	switch e := expr.(type) {
	case *ast.BoolOp:
		op, parts := boolOps[e.Op], make([]string, len(e.Values))
		for i, operand := range e.Values {
			parts[i] = text(operand, op.binds+1)
		}
		return strings.Join(parts, op.symbol), op.binds
	case *ast.BinOp:
		op := binaryOps[e.Op]
		left, right := op.binds, op.binds+1
		if e.Op == ast.Pow {
			left, right = right, left
		}
		return text(e.Left, left) + op.symbol + text(e.Right, right), op.binds
	case *ast.UnaryOp:
		op := unaryOps[e.Op]
		return op.symbol + text(e.Operand, op.binds), op.binds
	case *ast.Compare:
		parts := []string{text(e.Left, comparison+1)}
		for i, op := range e.Ops {
			parts = append(parts, comparisons[op], text(e.Comparators[i], comparison+1))
		}
		return strings.Join(parts, ""), comparison
	case *ast.Lambda:
		keyword := "lambda"
		if len(e.Args.Posonlyargs)+len(e.Args.Args) > 0 {
			keyword += " "
		}
		return keyword + parameters(e.Args) + ": " + Expr(e.Body), test
	case *ast.IfExp:
		return text(e.Body, test+1) + " if " + text(e.Test, test+1) + " else " + Expr(e.Orelse), test
	case *ast.NamedExpr:
		return text(e.Target, atom) + " := " + text(e.Value, atom), bareTuple
	case *ast.Await:
		return "await " + text(e.Value, atom), await
	case *ast.Tuple:
		if s := tuple(e.Elts, Expr); len(e.Elts) > 0 {
			return s[1 : len(s)-1], bareTuple
		}
		return "()", atom
	}
	return primary(expr), atom
}

func primary(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.Name:
		return e.ID
	case *ast.Constant:
		return e.Kind + literal(e.Value)
	case *ast.Attribute:
		if c, ok := e.Value.(*ast.Constant); ok && constant.TypeName(c.Value) == "int" {
			return text(e.Value, atom) + " ." + e.Attr
		}
		return text(e.Value, atom) + "." + e.Attr
	case *ast.Subscript:
		return text(e.Value, atom) + "[" + text(e.Slice, bareTuple) + "]"
	case *ast.Slice:
		return optional("", e.Lower) + ":" + optional("", e.Upper) + optional(":", e.Step)
	case *ast.Starred:
		return "*" + text(e.Value, bitOr)
	case *ast.Call:
		return call(e)
	case *ast.List:
		return "[" + join(e.Elts, Expr) + "]"
	case *ast.Set:
		return "{" + join(e.Elts, Expr) + "}"
	case *ast.Dict:
		parts := make([]string, len(e.Keys))
		for i, key := range e.Keys {
			if key == nil {
				parts[i] = "**" + text(e.Values[i], bitOr)
			} else {
				parts[i] = Expr(key) + ": " + Expr(e.Values[i])
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case *ast.GeneratorExp:
		return "(" + Expr(e.Elt) + clauses(e.Generators) + ")"
	case *ast.ListComp:
		return "[" + Expr(e.Elt) + clauses(e.Generators) + "]"
	case *ast.SetComp:
		return "{" + Expr(e.Elt) + clauses(e.Generators) + "}"
	case *ast.DictComp:
		return "{" + Expr(e.Key) + ": " + Expr(e.Value) + clauses(e.Generators) + "}"
	case *ast.Yield:
		return "(yield" + optional(" ", e.Value) + ")"
	case *ast.YieldFrom:
		return "(yield from " + Expr(e.Value) + ")"
	case *ast.JoinedStr:
		return "f" + Repr(template(e))
	}
	return template(expr)
}

func literal(v any) string {
	switch v := v.(type) {
	case constant.Ellipsis:
		return "..."
	case constant.Tuple:
		return tuple(v, literal)
	case float64, complex128:
		return strings.ReplaceAll(Repr(v), "inf", "1e309")
	}
	return Repr(v)
}

func call(e *ast.Call) string {
	var args []string
	for _, arg := range e.Args {
		if _, ok := arg.(*ast.GeneratorExp); ok && len(e.Args) == 1 && len(e.Keywords) == 0 {
			return text(e.Func, atom) + Expr(arg)
		}
		args = append(args, Expr(arg))
	}
	for _, k := range e.Keywords {
		if k.Arg == "" {
			args = append(args, "**"+Expr(k.Value))
		} else {
			args = append(args, k.Arg+"="+Expr(k.Value))
		}
	}
	return text(e.Func, atom) + "(" + strings.Join(args, ", ") + ")"
}

func clauses(loops []*ast.Comprehension) string {
	var parts []string
	for _, loop := range loops {
		if loop.IsAsync != 0 {
			parts = append(parts, " async")
		}
		parts = append(parts, " for ", text(loop.Target, bareTuple), " in ", text(loop.Iter, test+1))
		for _, condition := range loop.Ifs {
			parts = append(parts, " if ", text(condition, test+1))
		}
	}
	return strings.Join(parts, "")
}

func parameters(a *ast.Arguments) string {
	var parts []string
	required := len(a.Posonlyargs) + len(a.Args) - len(a.Defaults)
	for i, arg := range append(a.Posonlyargs[:len(a.Posonlyargs):len(a.Posonlyargs)], a.Args...) {
		if i < required {
			parts = append(parts, arg.Arg)
		} else {
			parts = append(parts, arg.Arg+optional("=", a.Defaults[i-required]))
		}
		if i == len(a.Posonlyargs)-1 {
			parts = append(parts, "/")
		}
	}
	if a.Vararg != nil {
		parts = append(parts, "*"+a.Vararg.Arg)
	} else if len(a.Kwonlyargs) > 0 {
		parts = append(parts, "*")
	}
	for i, arg := range a.Kwonlyargs {
		parts = append(parts, arg.Arg+optional("=", a.KwDefaults[i]))
	}
	if a.Kwarg != nil {
		parts = append(parts, "**"+a.Kwarg.Arg)
	}
	return strings.Join(parts, ", ")
}

// template returns a part of an f-string as it stands between the quotes.
func template(expr ast.Expr) string {
	var s strings.Builder
	switch e := expr.(type) {
	case *ast.Constant:
		plain, _ := e.Value.(string)
		return strings.ReplaceAll(strings.ReplaceAll(plain, "{", "{{"), "}", "}}")
	case *ast.JoinedStr:
		for _, part := range e.Values {
			s.WriteString(template(part))
		}
	case *ast.FormattedValue:
		value := text(e.Value, test+1)
		if s.WriteByte('{'); strings.HasPrefix(value, "{") {
			s.WriteByte(' ')
		}
		if s.WriteString(value); e.Conversion >= 0 {
			s.WriteString("!" + string(rune(e.Conversion)))
		}
		if e.FormatSpec != nil {
			s.WriteString(":" + template(e.FormatSpec))
		}
		s.WriteByte('}')
	}
	return s.String()
}

package astmod

import (
	"math/big"
	"reflect"
	"slices"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/internal/object"
)

func invalid(format string, args ...any) error { return object.ValueError.Errorf(format, args...) }

// validate checks that a node is one that the parser could have made. ctx is the
// context that it must have if it is an expression.
func (s *schema) validate(pointer reflect.Value, ctx ast.Context) error {
	node, body := pointer.Interface(), pointer.Elem()
	class := s.byType[body.Type()]
	if class.positioned {
		if err := checkSpan(node.(ast.Node).Pos()); err != nil {
			return err
		}
	}
	if _, isExpr := node.(ast.Expr); isExpr {
		if generators := body.FieldByName("Generators"); generators.IsValid() && generators.Len() == 0 {
			return invalid("comprehension with no generators")
		}
		if own := body.FieldByName("Ctx"); !own.IsValid() && ctx != ast.Load {
			return invalid("expression which can't be assigned to in %s context", ctx)
		} else if own.IsValid() && own.Interface() != ctx {
			return invalid("expression must have %s context but has %s instead", ctx, own.Interface())
		}
	}
	err := checkShape(node, class.name)
	if err != nil && class.name != "arguments" { // CPython looks at the parameters first.
		return err
	}
	for _, f := range class.fields {
		if err := s.validateField(class, f, body.Field(f.index), childContext(class, f, ctx)); err != nil {
			return err
		}
	}
	return err
}

func childContext(class *class, f field, own ast.Context) ast.Context {
	switch {
	case class.name == "Delete":
		return ast.Del
	case f.name == "target", f.name == "targets", f.name == "optional_vars", class.name == "TypeAlias" && f.name == "name":
		return ast.Store
	case f.name == "elts", class.name == "Starred":
		return own
	}
	return ast.Load
}

func (s *schema) validateField(class *class, f field, v reflect.Value, ctx ast.Context) error {
	of := s.byType[f.typ]
	if of == nil || f.typ.Kind() == reflect.Uint8 {
		return checkEmpty(class, f, v)
	}
	child := func(v reflect.Value) error {
		if v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if _, isStar := v.Interface().(*ast.MatchStar); isStar && class.name != "MatchSequence" {
			return invalid("can't use MatchStar here")
		}
		return s.validate(v, ctx)
	}
	if !f.list {
		if v.IsNil() {
			return nil
		}
		return child(v)
	}
	for i := range v.Len() {
		if !v.Index(i).IsNil() {
			if err := child(v.Index(i)); err != nil {
				return err
			}
		} else if f.name != "kw_defaults" && (class.name != "Dict" || f.name != "keys") {
			what := map[string]string{"expr": "expression", "stmt": "statement"}[of.name]
			if what == "" {
				what = of.name
			}
			return invalid("None disallowed in %s list", what)
		}
	}
	return checkEmpty(class, f, v)
}

func checkEmpty(class *class, f field, v reflect.Value) error {
	if !f.list || v.Len() > 0 || class.root().name == "mod" {
		return nil
	}
	if slices.Contains([]string{"body", "targets", "items", "names", "cases"}, f.name) {
		return invalid("empty %s on %s", f.name, class.name)
	}
	return nil
}

func checkSpan(s ast.Span) error {
	switch {
	case s.Line > s.EndLine:
		return invalid("AST node line range (%d, %d) is not valid", s.Line, s.EndLine)
	case s.Line < 0 && s.EndLine != s.Line, s.Col < 0 && s.Col != s.EndCol:
		return invalid("AST node column range (%d, %d) for line range (%d, %d) is not valid", s.Col, s.EndCol, s.Line, s.EndLine)
	case s.Line == s.EndLine && s.Col > s.EndCol:
		return invalid("line %d, column %d-%d is not a valid range", s.Line, s.Col, s.EndCol)
	}
	return nil
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// unless returns an error with the message if a rule does not hold.
func unless(holds bool, message string) error {
	if holds {
		return nil
	}
	return object.ValueError.Exception(message)
}

func needName(e ast.Expr, message string) error {
	if is[*ast.Name](e) {
		return nil
	}
	return object.TypeError.Exception(message)
}

func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkNames(names ...string) error {
	for _, name := range names {
		if name == "None" || name == "True" || name == "False" {
			return invalid("identifier field can't represent '%s' constant", name)
		}
	}
	return nil
}

// checkShape applies the rules that relate the fields of one node.
func checkShape(node any, class string) error {
	switch n := node.(type) {
	case *ast.Name:
		return checkNames(n.ID)
	case *ast.TypeVar:
		return checkNames(n.Name)
	case *ast.ParamSpec:
		return checkNames(n.Name)
	case *ast.TypeVarTuple:
		return checkNames(n.Name)
	case *ast.BoolOp:
		return unless(len(n.Values) > 1, "BoolOp with less than 2 values")
	case *ast.Dict:
		return unless(len(n.Keys) == len(n.Values), "Dict doesn't have the same number of keys as values")
	case *ast.Compare:
		return first(unless(len(n.Comparators) > 0, "Compare with no comparators"),
			unless(len(n.Comparators) == len(n.Ops), "Compare has a different number of comparators and operands"))
	case *ast.Arguments:
		return first(unless(len(n.Defaults) <= len(n.Posonlyargs)+len(n.Args), "more positional defaults than args on arguments"),
			unless(len(n.KwDefaults) == len(n.Kwonlyargs), "length of kwonlyargs is not the same as kw_defaults on arguments"))
	case *ast.NamedExpr:
		return needName(n.Target, "NamedExpr target must be a Name")
	case *ast.TypeAlias:
		return needName(n.Name, "TypeAlias with non-Name name")
	case *ast.AnnAssign:
		if n.Simple != 0 {
			return needName(n.Target, "AnnAssign with simple non-Name target")
		}
	case *ast.Raise:
		return unless(n.Exc != nil || n.Cause == nil, "Raise with cause but no exception")
	case *ast.ImportFrom:
		return unless(n.Level >= 0, "Negative ImportFrom level")
	case *ast.TryStar:
		return checkShape((*ast.Try)(n), class)
	case *ast.Try:
		if len(n.Handlers) == 0 && len(n.Body) > 0 {
			return first(unless(len(n.Finalbody) > 0, class+" has neither except handlers nor finalbody"),
				unless(len(n.Orelse) == 0, class+" has orelse but no except handlers"))
		}
	case ast.Pattern:
		return checkPattern(n)
	}
	return nil
}

func checkCapture(name string) error {
	return first(unless(name != "_", "can't capture name '_' in patterns"), checkNames(name))
}

func checkPattern(pattern ast.Pattern) error {
	switch n := pattern.(type) {
	case *ast.MatchValue:
		return checkPatternValue(n.Value)
	case *ast.MatchSingleton:
		return unless(isSingleton(n.Value), "MatchSingleton can only contain None, True and False")
	case *ast.MatchMapping:
		errs := []error{unless(len(n.Keys) == len(n.Patterns), "MatchMapping doesn't have the same number of keys as patterns"), checkCapture(n.Rest)}
		for _, key := range n.Keys {
			if c, ok := key.(*ast.Constant); !ok || !isSingleton(c.Value) {
				errs = append(errs, checkPatternValue(key))
			}
		}
		return first(errs...)
	case *ast.MatchClass:
		class := n.Cls
		for is[*ast.Attribute](class) {
			class = class.(*ast.Attribute).Value
		}
		return first(unless(len(n.KwdAttrs) == len(n.KwdPatterns), "MatchClass doesn't have the same number of keyword attributes as patterns"),
			unless(is[*ast.Name](class), "MatchClass cls field can only contain Name or Attribute nodes."), checkNames(n.KwdAttrs...))
	case *ast.MatchStar:
		return checkCapture(n.Name)
	case *ast.MatchAs:
		return first(checkCapture(n.Name), unless(n.Pattern == nil || n.Name != "", "MatchAs must specify a target name if a pattern is given"))
	case *ast.MatchOr:
		return unless(len(n.Patterns) > 1, "MatchOr requires at least 2 patterns")
	}
	return nil
}

func isSingleton(v any) bool { return is[constant.None](v) || is[bool](v) }
func isReal(v any) bool      { return is[int64](v) || is[*big.Int](v) || is[float64](v) }

// signedValue returns the value of a constant, ignoring a minus before it; or nil.
func signedValue(e ast.Expr) any {
	if u, ok := e.(*ast.UnaryOp); ok && u.Op == ast.USub {
		e = u.Operand
	}
	if c, ok := e.(*ast.Constant); ok {
		return c.Value
	}
	return nil
}

func checkPatternValue(e ast.Expr) error {
	v := signedValue(e)
	ok := isReal(v) || is[complex128](v)
	switch e := e.(type) {
	case *ast.Constant:
		return unless(ok || is[string](v) || is[constant.Bytes](v), "unexpected constant inside of a literal pattern")
	case *ast.Attribute, *ast.JoinedStr:
		ok = true
	case *ast.BinOp:
		ok = slices.Contains([]ast.Operator{ast.Add, ast.Sub}, e.Op) && isReal(signedValue(e.Left)) &&
			is[*ast.Constant](e.Right) && is[complex128](signedValue(e.Right))
	}
	return unless(ok, "patterns may only match literals and attribute lookups")
}

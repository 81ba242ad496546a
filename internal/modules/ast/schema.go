// Package astmod is the _ast module: the classes of syntax trees, and the
// conversions between their instances and the frontend's trees. The classes are
// derived from the frontend's types by reflection.
//
// It is part of the engine's insides and is not offered as an API.
package astmod

import (
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/krait/krait/frontend/ast"
)

// class describes a Python class. It is abstract if it has variants.
type class struct {
	index      int
	name       string
	layout     reflect.Type // the Go struct; nil if abstract or an operator
	fields     []field
	base       *class
	variants   []*class
	positioned bool
}

type field struct {
	name           string
	index          int          // in the Go struct
	typ            reflect.Type // of the field, or of its items
	list, optional bool
}

// schema lists the classes, each after its base.
type schema struct {
	classes []*class
	byType  map[reflect.Type]*class // by the Go type of a field or of a node
}

var theSchema = sync.OnceValue(func() *schema {
	s := &schema{byType: map[reflect.Type]*class{}}
	sum[ast.Mod](s, "mod", (*ast.Module)(nil), (*ast.Interactive)(nil), (*ast.Expression)(nil), (*ast.FunctionType)(nil))
	sum[ast.Stmt](s, "stmt",
		(*ast.FunctionDef)(nil), (*ast.AsyncFunctionDef)(nil), (*ast.ClassDef)(nil), (*ast.Return)(nil), (*ast.Delete)(nil),
		(*ast.Assign)(nil), (*ast.TypeAlias)(nil), (*ast.AugAssign)(nil), (*ast.AnnAssign)(nil), (*ast.For)(nil),
		(*ast.AsyncFor)(nil), (*ast.While)(nil), (*ast.If)(nil), (*ast.With)(nil), (*ast.AsyncWith)(nil),
		(*ast.Match)(nil), (*ast.Raise)(nil), (*ast.Try)(nil), (*ast.TryStar)(nil), (*ast.Assert)(nil),
		(*ast.Import)(nil), (*ast.ImportFrom)(nil), (*ast.Global)(nil), (*ast.Nonlocal)(nil), (*ast.ExprStmt)(nil),
		(*ast.Pass)(nil), (*ast.Break)(nil), (*ast.Continue)(nil),
	)
	sum[ast.Expr](s, "expr",
		(*ast.BoolOp)(nil), (*ast.NamedExpr)(nil), (*ast.BinOp)(nil), (*ast.UnaryOp)(nil), (*ast.Lambda)(nil),
		(*ast.IfExp)(nil), (*ast.Dict)(nil), (*ast.Set)(nil), (*ast.ListComp)(nil), (*ast.SetComp)(nil),
		(*ast.DictComp)(nil), (*ast.GeneratorExp)(nil), (*ast.Await)(nil), (*ast.Yield)(nil), (*ast.YieldFrom)(nil),
		(*ast.Compare)(nil), (*ast.Call)(nil), (*ast.FormattedValue)(nil), (*ast.JoinedStr)(nil), (*ast.Constant)(nil),
		(*ast.Attribute)(nil), (*ast.Subscript)(nil), (*ast.Starred)(nil), (*ast.Name)(nil), (*ast.List)(nil),
		(*ast.Tuple)(nil), (*ast.Slice)(nil),
	)
	enumeration(s, "expr_context", ast.Del)
	enumeration(s, "boolop", ast.Or)
	enumeration(s, "operator", ast.FloorDiv)
	enumeration(s, "unaryop", ast.USub)
	enumeration(s, "cmpop", ast.NotIn)
	s.node(nil, "comprehension", (*ast.Comprehension)(nil))
	sum(s, "excepthandler", (*ast.ExceptHandler)(nil))
	s.node(nil, "arguments", (*ast.Arguments)(nil))
	s.node(nil, "arg", (*ast.Arg)(nil))
	s.node(nil, "keyword", (*ast.Keyword)(nil))
	s.node(nil, "alias", (*ast.Alias)(nil))
	s.node(nil, "withitem", (*ast.WithItem)(nil))
	s.node(nil, "match_case", (*ast.MatchCase)(nil))
	sum[ast.Pattern](s, "pattern",
		(*ast.MatchValue)(nil), (*ast.MatchSingleton)(nil), (*ast.MatchSequence)(nil), (*ast.MatchMapping)(nil), (*ast.MatchClass)(nil),
		(*ast.MatchStar)(nil), (*ast.MatchAs)(nil), (*ast.MatchOr)(nil),
	)
	sum(s, "type_ignore", (*ast.TypeIgnore)(nil))
	sum[ast.TypeParam](s, "type_param", (*ast.TypeVar)(nil), (*ast.ParamSpec)(nil), (*ast.TypeVarTuple)(nil))
	return s
})

func (s *schema) add(base *class, name string) *class {
	c := &class{index: len(s.classes), name: name, base: base}
	if s.classes = append(s.classes, c); base != nil {
		base.variants = append(base.variants, c)
	}
	return c
}

func sum[T any](s *schema, name string, nodes ...T) {
	base := s.add(nil, name)
	s.byType[reflect.TypeFor[T]()] = base
	for _, node := range nodes {
		base.positioned = s.node(base, strings.TrimSuffix(reflect.TypeOf(node).Elem().Name(), "Stmt"), node).positioned
	}
}

func enumeration[T interface {
	~uint8
	fmt.Stringer
}](s *schema, name string, last T) {
	base := s.add(nil, name)
	s.byType[reflect.TypeFor[T]()] = base
	for v := T(0); v <= last; v++ {
		s.add(base, v.String())
	}
}

func (s *schema) node(base *class, name string, node any) *class {
	c, pointer := s.add(base, name), reflect.TypeOf(node)
	c.layout = pointer.Elem()
	if s.byType[c.layout] = c; s.byType[pointer] == nil {
		s.byType[pointer] = c
	}
	for i := range c.layout.NumField() {
		goField := c.layout.Field(i)
		if goField.Anonymous {
			c.positioned = true
			continue
		}
		f := field{index: i, typ: goField.Type, list: goField.Type.Kind() == reflect.Slice}
		if f.name, f.optional = strings.CutSuffix(goField.Tag.Get("ast"), ",opt"); f.list {
			f.typ = f.typ.Elem()
		}
		c.fields = append(c.fields, f)
	}
	return c
}

// root returns the class directly below AST that c derives from, or c.
func (c *class) root() *class {
	if c.base != nil {
		return c.base
	}
	return c
}

// hasOptionalEnd reports whether a node may leave out where it ends.
func (c *class) hasOptionalEnd() bool {
	return c.positioned && c.root().name != "pattern" && c.root().name != "type_param"
}

// typeName returns the name of a field's type in Python's abstract grammar.
func (s *schema) typeName(f field) string {
	switch c := s.byType[f.typ]; {
	case c != nil:
		return c.name
	case f.typ.Kind() == reflect.Int:
		return "int"
	case f.typ.Kind() == reflect.Interface:
		return "constant"
	case f.name == "type_comment" || f.name == "kind" || f.name == "tag":
		return "string"
	}
	return "identifier"
}

// signature returns the rule of the abstract grammar that is the docstring of c.
func (s *schema) signature(c *class) string {
	var parts []string
	for _, variant := range c.variants {
		parts = append(parts, s.signature(variant))
	}
	if parts != nil {
		separator := " | "
		if c.variants[0].layout != nil {
			separator = "\n" + strings.Repeat(" ", len(c.name)) + separator
		}
		return c.name + " = " + strings.Join(parts, separator)
	}
	for _, f := range c.fields {
		mark := " "
		if f.list {
			mark = "* "
		} else if f.optional {
			mark = "? "
		}
		parts = append(parts, s.typeName(f)+mark+f.name)
	}
	if parts == nil {
		return c.name
	}
	return c.name + "(" + strings.Join(parts, ", ") + ")"
}

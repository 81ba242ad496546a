package symtable

import (
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/diag"
)

// collector walks the tree and records each block's uses of names.
type collector struct {
	table           *Table
	block           *Block
	lazyAnnotations bool
	depth           diag.Depth
	inIterable      int    // how many comprehensions' iterables enclose the walk
	targetOf        *Block // the comprehension whose loop target is being walked
}

func (c *collector) open(node ast.Node, kind Kind, name string) *Block {
	outer := c.block
	b := &Block{
		Kind: kind, Name: name, Line: int(node.Pos().Line), Nested: outer.Nested || outer.IsFunction(),
		parent: outer, private: outer.private, onlyMangled: outer.onlyMangled,
	}
	if kind != Annotation {
		outer.Children = append(outer.Children, b)
	}
	c.table.blocks[blockKey{node, kind}] = b
	c.block = b
	return b
}

// openAnnotationScope opens a block that, unlike a function, sees the names of a class around it.
func (c *collector) openAnnotationScope(node ast.Node, kind Kind, name string) *Block {
	inClass := c.block.Kind == Class || c.block.SeesClass
	b := c.open(node, kind, name)
	if b.SeesClass = inClass; inClass {
		c.note("__classdict__", Read, node.Pos())
	}
	return b
}

func (c *collector) close() { c.block = c.block.parent }

func (c *collector) note(name string, use Use, at ast.Span) *Symbol {
	return c.noteIn(c.block, name, use, at)
}

func (c *collector) noteIn(b *Block, name string, use Use, at ast.Span) *Symbol {
	if use&TypeParameter != 0 && b.onlyMangled != nil {
		b.onlyMangled[name] = true
	}
	s := b.symbol(c.block.Mangle(name))
	if s.Use&use&Parameter != 0 {
		diag.Fail(at, "duplicate argument '%s' in function definition", name)
	}
	if s.Use&use&TypeParameter != 0 {
		diag.Fail(at, "duplicate type parameter '%s'", name)
	}
	s.Use |= use
	if b == c.targetOf {
		if s.Use&(DeclaredGlobal|DeclaredNonlocal) != 0 {
			diag.Fail(at, "comprehension inner loop cannot rebind assignment expression target '%s'", name)
		}
		s.Use |= LoopTarget
	}
	if use&(DeclaredGlobal|DeclaredNonlocal) != 0 && s.declared == (ast.Span{}) {
		s.declared = at
	}
	if use&Parameter != 0 {
		b.Params = append(b.Params, s.Name)
	} else if use&DeclaredGlobal != 0 {
		c.table.Top.symbol(s.Name).Use |= use
	}
	return s
}

func (c *collector) useOf(b *Block, name string) Use { return b.Lookup(c.block.Mangle(name)).Use }

func (c *collector) module(mod ast.Mod) {
	c.block = &Block{Kind: Module, Name: "top"}
	c.table.Top = c.block
	switch m := mod.(type) {
	case *ast.Module:
		c.stmts(m.Body)
	case *ast.Interactive:
		c.stmts(m.Body)
	case *ast.Expression:
		c.expr(m.Body)
	}
}

func (c *collector) stmts(list []ast.Stmt) {
	for _, s := range list {
		c.depth.Enter()
		c.stmt(s)
		c.depth.Leave()
	}
}

func (c *collector) stmt(stmt ast.Stmt) {
	switch s := stmt.(type) {
	case *ast.FunctionDef:
		c.function(s, false)
	case *ast.AsyncFunctionDef:
		c.function((*ast.FunctionDef)(s), true)
	case *ast.ClassDef:
		c.class(s)
	case *ast.TypeAlias:
		c.typeAlias(s)
	case *ast.Return:
		c.expr(s.Value)
	case *ast.Delete:
		c.exprs(s.Targets...)
	case *ast.Assign:
		c.exprs(s.Targets...)
		c.expr(s.Value)
	case *ast.AnnAssign:
		c.annAssign(s)
	case *ast.AugAssign:
		c.exprs(s.Target, s.Value)
	case *ast.For:
		c.exprs(s.Target, s.Iter)
		c.stmts(s.Body)
		c.stmts(s.Orelse)
	case *ast.AsyncFor:
		c.stmt((*ast.For)(s))
	case *ast.While:
		c.expr(s.Test)
		c.stmts(s.Body)
		c.stmts(s.Orelse)
	case *ast.If:
		c.expr(s.Test)
		c.stmts(s.Body)
		c.stmts(s.Orelse)
	case *ast.With:
		for _, item := range s.Items {
			c.exprs(item.ContextExpr, item.OptionalVars)
		}
		c.stmts(s.Body)
	case *ast.AsyncWith:
		c.stmt((*ast.With)(s))
	case *ast.Match:
		c.expr(s.Subject)
		for _, m := range s.Cases {
			c.patterns(m.Pattern)
			c.expr(m.Guard)
			c.stmts(m.Body)
		}
	case *ast.Raise:
		c.exprs(s.Exc, s.Cause)
	case *ast.Try:
		c.stmts(s.Body)
		for _, h := range s.Handlers {
			c.expr(h.Type)
			c.capture(h.Name, h.Span)
			c.stmts(h.Body)
		}
		c.stmts(s.Orelse)
		c.stmts(s.Finalbody)
	case *ast.TryStar:
		c.stmt((*ast.Try)(s))
	case *ast.Assert:
		c.exprs(s.Test, s.Msg)
	case *ast.Import:
		c.aliases(s.Names)
	case *ast.ImportFrom:
		c.aliases(s.Names)
	case *ast.Global:
		c.declare(s.Names, DeclaredGlobal, "global", s.Span)
	case *ast.Nonlocal:
		c.declare(s.Names, DeclaredNonlocal, "nonlocal", s.Span)
	case *ast.ExprStmt:
		c.expr(s.Value)
	}
}

func (c *collector) capture(name string, at ast.Span) {
	if name != "" {
		c.note(name, Assigned, at)
	}
}

func (c *collector) aliases(list []*ast.Alias) {
	for _, a := range list {
		name := a.Asname
		if name == "" {
			name, _, _ = strings.Cut(a.Name, ".")
		}
		if name != "*" {
			c.note(name, Imported, a.Span)
		} else if c.block.Kind != Module {
			diag.Fail(a.Span, "import * only allowed at module level")
		}
	}
}

func (c *collector) declare(names []string, use Use, keyword string, at ast.Span) {
	for _, name := range names {
		switch earlier := c.useOf(c.block, name); {
		case earlier&Parameter != 0:
			diag.Fail(at, "name '%s' is parameter and %s", name, keyword)
		case earlier&Read != 0:
			diag.Fail(at, "name '%s' is used prior to %s declaration", name, keyword)
		case earlier&Annotated != 0:
			diag.Fail(at, "annotated name '%s' can't be %s", name, keyword)
		case earlier&Assigned != 0:
			diag.Fail(at, "name '%s' is assigned to before %s declaration", name, keyword)
		}
		c.note(name, use, at)
	}
}

func (c *collector) annAssign(s *ast.AnnAssign) {
	switch name, isName := s.Target.(*ast.Name); {
	case isName && s.Simple != 0:
		if earlier := c.useOf(c.block, name.ID); c.block.Kind != Module {
			if earlier&DeclaredGlobal != 0 {
				diag.Fail(s.Span, "annotated name '%s' can't be global", name.ID)
			} else if earlier&DeclaredNonlocal != 0 {
				diag.Fail(s.Span, "annotated name '%s' can't be nonlocal", name.ID)
			}
		}
		c.note(name.ID, Annotated|Assigned, name.Span)
	case !isName || s.Value != nil:
		c.expr(s.Target)
	}
	c.annotation(s.Annotation)
	c.expr(s.Value)
}

func (c *collector) annotation(e ast.Expr) {
	if e != nil && c.lazyAnnotations {
		c.open(e, Annotation, "_annotation")
		defer c.close()
	}
	c.expr(e)
}

func (c *collector) function(s *ast.FunctionDef, async bool) {
	c.note(s.Name, Assigned, s.Span)
	c.exprs(s.Args.Defaults...)
	c.exprs(s.Args.KwDefaults...)
	c.exprs(s.DecoratorList...)
	if len(s.TypeParams) > 0 {
		c.openAnnotationScope(s, TypeParameters, s.Name)
		defer c.close()
		c.note(".defaults", Parameter, s.Span)
		for _, e := range s.Args.KwDefaults {
			if e != nil {
				c.note(".kwdefaults", Parameter, s.Span)
				break
			}
		}
		c.typeParams(s.TypeParams)
	}
	for _, group := range [...][]*ast.Arg{s.Args.Posonlyargs, s.Args.Args, {s.Args.Vararg, s.Args.Kwarg}, s.Args.Kwonlyargs} {
		for _, arg := range group {
			if arg != nil {
				c.annotation(arg.Annotation)
			}
		}
	}
	c.annotation(s.Returns)
	c.open(s, Function, s.Name).Coroutine = async
	c.params(s.Args)
	c.stmts(s.Body)
	c.close()
}

func (c *collector) params(args *ast.Arguments) {
	for _, group := range [...][]*ast.Arg{args.Posonlyargs, args.Args, args.Kwonlyargs, {args.Vararg, args.Kwarg}} {
		for _, arg := range group {
			if arg != nil {
				c.note(arg.Arg, Parameter, arg.Span)
			}
		}
	}
	c.block.VarArgs, c.block.VarKeywords = args.Vararg != nil, args.Kwarg != nil
}

func (c *collector) class(s *ast.ClassDef) {
	c.note(s.Name, Assigned, s.Span)
	c.exprs(s.DecoratorList...)
	generic := len(s.TypeParams) > 0
	if generic {
		b := c.openAnnotationScope(s, TypeParameters, s.Name)
		defer c.close()
		b.private, b.onlyMangled = s.Name, map[string]bool{}
		c.note(".type_params", Assigned|Read, s.Span)
		c.note(".generic_base", Assigned|Read, s.Span)
		c.typeParams(s.TypeParams)
	}
	c.exprs(s.Bases...)
	c.keywords(s.Keywords)
	b := c.open(s, Class, s.Name)
	b.private, b.onlyMangled = s.Name, nil
	if generic {
		c.note("__type_params__", Assigned, s.Span)
		c.note(".type_params", Read, s.Span)
	}
	c.stmts(s.Body)
	c.close()
}

func (c *collector) typeAlias(s *ast.TypeAlias) {
	c.expr(s.Name)
	name := s.Name.(*ast.Name).ID
	if len(s.TypeParams) > 0 {
		c.openAnnotationScope(s, TypeParameters, name)
		defer c.close()
		c.typeParams(s.TypeParams)
	}
	c.openAnnotationScope(s, TypeAlias, name)
	c.expr(s.Value)
	c.close()
}

func (c *collector) typeParams(list []ast.TypeParam) {
	for _, param := range list {
		switch p := param.(type) {
		case *ast.TypeVar:
			c.note(p.Name, TypeParameter|Assigned, p.Span)
			what := "a TypeVar bound"
			if _, ok := p.Bound.(*ast.Tuple); ok {
				what = "a TypeVar constraint"
			}
			c.typeVariable(p.Name, p.Bound, what)
			c.typeVariable(p.Name, p.DefaultValue, "a TypeVar default")
		case *ast.ParamSpec:
			c.note(p.Name, TypeParameter|Assigned, p.Span)
			c.typeVariable(p.Name, p.DefaultValue, "a ParamSpec default")
		case *ast.TypeVarTuple:
			c.note(p.Name, TypeParameter|Assigned, p.Span)
			c.typeVariable(p.Name, p.DefaultValue, "a TypeVarTuple default")
		}
	}
}

func (c *collector) typeVariable(name string, e ast.Expr, what string) {
	if e != nil {
		c.openAnnotationScope(e, TypeVariable, name).what = what
		c.expr(e)
		c.close()
	}
}

func (c *collector) patterns(list ...ast.Pattern) {
	c.depth.Enter()
	for _, pattern := range list {
		switch p := pattern.(type) {
		case *ast.MatchValue:
			c.expr(p.Value)
		case *ast.MatchSequence:
			c.patterns(p.Patterns...)
		case *ast.MatchStar:
			c.capture(p.Name, p.Span)
		case *ast.MatchMapping:
			c.exprs(p.Keys...)
			c.patterns(p.Patterns...)
			c.capture(p.Rest, p.Span)
		case *ast.MatchClass:
			c.expr(p.Cls)
			c.patterns(p.Patterns...)
			c.patterns(p.KwdPatterns...)
		case *ast.MatchAs:
			c.patterns(p.Pattern)
			c.capture(p.Name, p.Span)
		case *ast.MatchOr:
			c.patterns(p.Patterns...)
		}
	}
	c.depth.Leave()
}

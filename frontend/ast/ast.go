// Package ast declares the syntax tree of Python 3.13. Its types and fields
// mirror the classes of Python's ast module one to one, in the same order; each
// field's tag gives its Python name, and "opt" marks one that may be None: a
// nil node or an empty name.
//
// It is part of the engine's insides and is not offered as an API.
package ast

// Span is a range of source text. Lines count from 1; columns are offsets in
// UTF-8 bytes from the start of their line, and the end is exclusive.
type Span struct {
	Line, Col, EndLine, EndCol int32
}

// Pos returns the span, so that each node embedding one is a Node.
func (s Span) Pos() Span { return s }

// Node is a part of the tree that has a position.
type Node interface{ Pos() Span }

// Mod is the root of a tree.
type Mod interface{ mod() }

// Stmt is a statement.
type Stmt interface {
	Node
	stmt()
}

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// Pattern is a pattern of a case clause.
type Pattern interface {
	Node
	pattern()
}

// TypeParam is a type parameter of a function, a class or an alias.
type TypeParam interface {
	Node
	typeParam()
}

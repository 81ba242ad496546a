// Package symtable decides what every name in a syntax tree refers to.
//
// It works in two steps: a walk over the tree records how each block uses each
// name, and a walk over the blocks resolves the names and finds the closures.
//
// It is part of the engine's insides and is not offered as an API.
package symtable

import (
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/diag"
)

// Use is the set of things that a block does with a name. The values are those of the _symtable module.
type Use uint16

// The bits of Use.
const (
	DeclaredGlobal Use = 1 << iota
	Assigned
	Parameter
	DeclaredNonlocal
	Read
	_
	FreeInClass // the class's own name hides a variable that it must pass on to its methods
	Imported
	Annotated
	LoopTarget // of a comprehension
	TypeParameter
	InlinedCell // a cell of a comprehension inlined here

	Bound = Assigned | Parameter | Imported
)

// Scope is where a name lives. The values are those of the _symtable module.
type Scope uint8

// The scopes. Unknown belongs to a name that the block never mentions.
const (
	Unknown Scope = iota
	Local
	GlobalExplicit
	GlobalImplicit
	Free
	Cell
)

// Kind is the construct that opens a block. The values are those of the _symtable module.
type Kind uint8

// The kinds of block.
const (
	Function Kind = iota // lambdas and comprehensions too
	Class
	Module
	Annotation // one that is never evaluated
	TypeAlias
	TypeParameters
	TypeVariable // a bound, constraints or a default
)

// Symbol is a name in one block.
type Symbol struct {
	Name  string // mangled
	Use   Use
	Scope Scope

	borrowed bool     // only an inlined comprehension mentions it
	declared ast.Span // its first global or nonlocal declaration
}

// Block is a region of the program with names of its own.
type Block struct {
	Kind     Kind
	Name     string
	Line     int
	Symbols  []*Symbol // in order of first mention
	Params   []string
	Children []*Block // an inlined comprehension's children stand in its place

	Nested               bool // inside a function
	Generator, Coroutine bool
	VarArgs, VarKeywords bool
	Inlined              bool // a comprehension that runs in its parent's frame
	SeesClass            bool // an annotation scope that reads the names of the class around it
	NeedsClassCell       bool // a class whose methods use __class__
	NeedsClassDict       bool // a class that a SeesClass block looks into

	parent      *Block
	byName      map[string]*Symbol
	private     string          // the name of the class that mangles names here
	onlyMangled map[string]bool // among a class's type parameters, only they are mangled
	what        string          // describes a comprehension or a TypeVariable block in messages
	isComp      bool
}

// Table holds the blocks of one tree.
type Table struct {
	Top    *Block
	blocks map[blockKey]*Block
}

// A generic definition opens two blocks, so the node alone does not name one.
type blockKey struct {
	node ast.Node
	kind Kind
}

// Build makes the table of a tree. With lazyAnnotations, annotations are never evaluated.
// Its errors are of type *diag.Error, without a file.
func Build(mod ast.Mod, lazyAnnotations bool) (table *Table, err error) {
	defer diag.Catch(&err)
	c := collector{table: &Table{blocks: map[blockKey]*Block{}}, lazyAnnotations: lazyAnnotations}
	c.module(mod)
	resolve(c.table.Top, nil)
	return c.table, nil
}

// BlockOf returns the block of the given kind that a node opens. A TypeVariable block's node is its expression.
func (t *Table) BlockOf(node ast.Node, kind Kind) *Block { return t.blocks[blockKey{node, kind}] }

// IsFunction reports whether the block runs as a function, with its locals in slots.
func (b *Block) IsFunction() bool { return b.Kind == Function || b.Kind >= TypeAlias }

// Lookup returns the symbol of a mangled name, which is zero if the block never mentions it.
func (b *Block) Lookup(name string) Symbol {
	if s := b.byName[name]; s != nil {
		return *s
	}
	return Symbol{}
}

// Mangle returns the name under which the block stores an identifier.
func (b *Block) Mangle(name string) string {
	if b.onlyMangled != nil && !b.onlyMangled[name] {
		return name
	}
	return Mangle(b.private, name)
}

// Mangle returns what a name becomes inside a class.
func Mangle(class, name string) string {
	class = strings.TrimLeft(class, "_")
	if class == "" || !strings.HasPrefix(name, "__") || strings.HasSuffix(name, "__") || strings.Contains(name, ".") {
		return name
	}
	return "_" + class + name
}

func (b *Block) symbol(name string) *Symbol {
	s := b.byName[name]
	if s == nil {
		s = &Symbol{Name: name}
		if b.byName == nil {
			b.byName = map[string]*Symbol{}
		}
		b.byName[name] = s
		b.Symbols = append(b.Symbols, s)
	}
	return s
}

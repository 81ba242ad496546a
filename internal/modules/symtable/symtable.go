// Package symtablemod is the _symtable module, a view of frontend/symtable's blocks.
//
// It is part of the engine's insides and is not offered as an API.
package symtablemod

import (
	"fmt"
	"slices"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/frontend/symtable"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/codes"
)

// Python sees a symbol as one int, with the scope above the uses.
const scopeOffset, scopeMask = 12, 15

type entry struct {
	object.Header
	block                       *symtable.Block
	symbols, varnames, children object.Value
}

var entryType = object.NewType[entry]("symtable entry", object.ObjectType, 0)

func init() {
	entryType.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		b := object.As[entry](self).block
		return object.String(fmt.Sprintf("<symtable entry %s(%d), line %d>", b.Name, self.Address(), b.Line)), nil
	}
	entryType.Define(func(d *object.Definition) {
		object.Field(d, "id", func(e *entry) object.Value { return object.Int(int64(e.Value().Address())) })
		object.Field(d, "name", func(e *entry) object.Value { return object.String(e.block.Name) })
		object.Field(d, "type", func(e *entry) object.Value { return object.Int(e.block.Kind) })
		object.Field(d, "lineno", func(e *entry) object.Value { return object.Int(e.block.Line) })
		object.Field(d, "nested", func(e *entry) object.Value { return object.Bool(e.block.Nested).ExactInt() })
		object.Field(d, "symbols", func(e *entry) object.Value { return e.symbols })
		object.Field(d, "varnames", func(e *entry) object.Value { return e.varnames })
		object.Field(d, "children", func(e *entry) object.Value { return e.children })
	})
}

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	for _, c := range [...]struct {
		name  string
		value int
	}{
		{"USE", int(symtable.Read)}, {"DEF_GLOBAL", int(symtable.DeclaredGlobal)}, {"DEF_NONLOCAL", int(symtable.DeclaredNonlocal)},
		{"DEF_LOCAL", int(symtable.Assigned)}, {"DEF_PARAM", int(symtable.Parameter)}, {"DEF_TYPE_PARAM", int(symtable.TypeParameter)},
		{"DEF_FREE", int(symtable.FreeInClass >> 1)}, {"DEF_FREE_CLASS", int(symtable.FreeInClass)}, {"DEF_IMPORT", int(symtable.Imported)},
		{"DEF_BOUND", int(symtable.Bound)}, {"DEF_ANNOT", int(symtable.Annotated)},
		{"DEF_COMP_ITER", int(symtable.LoopTarget)}, {"DEF_COMP_CELL", int(symtable.InlinedCell)},
		{"TYPE_FUNCTION", int(symtable.Function)}, {"TYPE_CLASS", int(symtable.Class)}, {"TYPE_MODULE", int(symtable.Module)},
		{"TYPE_ANNOTATION", int(symtable.Annotation)}, {"TYPE_TYPE_ALIAS", int(symtable.TypeAlias)},
		{"TYPE_TYPE_PARAMETERS", int(symtable.TypeParameters)}, {"TYPE_TYPE_VARIABLE", int(symtable.TypeVariable)},
		{"LOCAL", int(symtable.Local)}, {"GLOBAL_EXPLICIT", int(symtable.GlobalExplicit)}, {"GLOBAL_IMPLICIT", int(symtable.GlobalImplicit)},
		{"FREE", int(symtable.Free)}, {"CELL", int(symtable.Cell)}, {"SCOPE_OFF", scopeOffset}, {"SCOPE_MASK", scopeMask},
	} {
		m.Set(c.name, object.Int(c.value))
	}
	m.Functions(object.Fn3("symtable(source, filename, startstr, /)", build))
	return nil
}

func build(t *object.Thread, source, path object.Value, modeName string) (object.Value, error) {
	file, err := codes.FileName(t, path)
	if err != nil {
		return object.Nil, err
	}
	mode := slices.Index(codes.Modes[:parser.FuncType], modeName)
	if mode < 0 {
		return object.Nil, object.ValueError.Exception("symtable() arg 3 must be 'exec' or 'eval' or 'single'")
	}
	opts := codes.Options(t, file, parser.Mode(mode))
	src, err := codes.SourceText(t, source, &opts, "symtable", "string or bytes")
	if err != nil {
		return object.Nil, err
	}
	tree, err := frontend.Parse(src, opts)
	if err != nil {
		return object.Nil, codes.Raise(t, err)
	}
	table, err := frontend.Symbols(tree, opts)
	if err != nil {
		return object.Nil, codes.Raise(t, err)
	}
	return newEntry(table.Top), nil
}

func newEntry(b *symtable.Block) object.Value {
	symbols, varnames, children := object.NewDict(), object.NewList(), object.NewList()
	for _, s := range b.Symbols {
		symbols.SetString(s.Name, object.Int(int(s.Scope)<<scopeOffset|int(s.Use)))
	}
	for _, name := range b.Params {
		varnames.Append(object.String(name))
	}
	for _, child := range b.Children {
		children.Append(newEntry(child))
	}
	e := object.New[entry](entryType)
	e.block, e.symbols, e.varnames, e.children = b, symbols.Value(), varnames.Value(), children.Value()
	return e.Value()
}

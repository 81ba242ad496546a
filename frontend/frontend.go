// Package frontend compiles Python 3.13 source to the bytecode that CPython 3.13.0 gives.
// Its subpackages are the stages: token and parser, fold, symtable, compile and flow.
//
// Errors are of type *diag.Error, unless they come from one of the caller's own functions.
//
// It is part of the engine's insides and is not offered as an API.
package frontend

import (
	"bytes"
	"errors"
	"os"
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/compile"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/fold"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/frontend/symtable"
)

// Options are the parser's, and the choices of the later stages.
type Options struct {
	parser.Options
	Optimize      int            // 1 drops assertions, 2 also docstrings
	Futures       bytecode.Flags // features in force before any that the source imports
	TopLevelAwait bool
	NoFiles       bool // File is not opened to quote a line in an error
}

// Compile turns source into a code object.
func Compile(src []byte, opts Options) (*bytecode.Code, error) {
	mod, err := Parse(src, opts)
	if err != nil {
		return nil, err
	}
	return CompileTree(mod, opts)
}

// Parse turns source into a tree.
func Parse(src []byte, opts Options) (ast.Mod, error) {
	opts.BarryAsFLUFL = opts.BarryAsFLUFL || opts.Futures&bytecode.FutureBarryAsBDFL != 0
	return parser.Parse(src, opts.Options)
}

// CompileTree turns a valid tree into a code object. It changes the tree.
func CompileTree(mod ast.Mod, opts Options) (*bytecode.Code, error) {
	futures, err := Fold(mod, opts)
	if err != nil {
		return nil, err
	}
	code, err := compile.Compile(mod, compile.Options{
		File: opts.File, Optimize: opts.Optimize, Futures: futures, TopLevelAwait: opts.TopLevelAwait, Warn: opts.Warn,
	})
	return code, locate(err, opts)
}

// Fold evaluates a tree's constant expressions in place, and returns the features in force in it.
func Fold(mod ast.Mod, opts Options) (bytecode.Flags, error) {
	futures, err := compile.Futures(mod)
	if futures |= opts.Futures; err == nil {
		err = fold.Tree(mod, fold.Options{Debug: opts.Optimize == 0, LazyAnnotations: futures&bytecode.FutureAnnotations != 0})
	}
	return futures, locate(err, opts)
}

// Symbols returns the symbol table of a tree.
func Symbols(mod ast.Mod, opts Options) (*symtable.Table, error) {
	futures, err := compile.Futures(mod)
	if err != nil {
		return nil, locate(err, opts)
	}
	table, err := symtable.Build(mod, (futures|opts.Futures)&bytecode.FutureAnnotations != 0)
	return table, locate(err, opts)
}

// locate adds the file to a syntax error found in a tree. A tree has no text, so the line is read from the file, if there is one.
func locate(err error, opts Options) error {
	var e *diag.Error
	if !errors.As(err, &e) || !e.Class.IsSyntax() {
		return err
	}
	if e.File = opts.File; opts.NoFiles {
		return err
	}
	if info, statErr := os.Stat(e.File); statErr != nil || !info.Mode().IsRegular() {
		return err
	}
	src, _ := os.ReadFile(e.File)
	text := string(bytes.TrimPrefix(src, []byte("\ufeff")))
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)) {
		if number++; number == e.Line {
			e.Text = strings.ToValidUTF8(line, "\ufffd")
		}
	}
	return err
}

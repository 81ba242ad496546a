package compile

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
)

func isFutureImport(s *ast.ImportFrom) bool { return s.Level == 0 && s.Module == "__future__" }

// futureImports returns those that open a module, the only place for them.
func futureImports(mod ast.Mod) []*ast.ImportFrom {
	var body []ast.Stmt
	switch m := mod.(type) {
	case *ast.Module:
		body = m.Body
	case *ast.Interactive:
		body = m.Body
	}
	if ast.Docstring(body) != nil {
		body = body[1:]
	}
	var imports []*ast.ImportFrom
	for _, stmt := range body {
		s, ok := stmt.(*ast.ImportFrom)
		if !ok || !isFutureImport(s) {
			break
		}
		imports = append(imports, s)
	}
	return imports
}

var mandatoryFeatures = [...]string{
	"nested_scopes", "generators", "division", "absolute_import",
	"with_statement", "print_function", "unicode_literals", "generator_stop",
}

// Futures returns the features that a tree imports from __future__. An error is a *diag.Error without a file.
func Futures(mod ast.Mod) (flags bc.Flags, err error) {
	for _, s := range futureImports(mod) {
		for _, feature := range s.Names {
			switch name := feature.Name; {
			case name == "annotations":
				flags |= bc.FutureAnnotations
			case name == "barry_as_FLUFL":
				flags |= bc.FutureBarryAsBDFL
			case name == "braces":
				return 0, refuseFuture(s, "not a chance")
			case !slices.Contains(mandatoryFeatures[:], name):
				return 0, refuseFuture(s, "future feature "+name+" is not defined")
			}
		}
	}
	return flags, nil
}

func refuseFuture(s *ast.ImportFrom, msg string) error {
	return &diag.Error{Class: diag.SyntaxError, Msg: msg, Line: int(s.Line), Offset: int(s.Col) + 1, EndLine: int(s.Line), EndOffset: diag.NoOffset}
}

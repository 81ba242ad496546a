package diag

import (
	"fmt"

	"github.com/krait/krait/frontend/ast"
)

// aborted carries an error from deep in a tree walk to the Catch at its start.
type aborted struct{ err error }

// Abort leaves a walk of the syntax tree with an error.
func Abort(err error) { panic(aborted{err}) }

// Fail aborts with a SyntaxError, whose file the caller of the walk fills in.
func Fail(at ast.Span, format string, args ...any) {
	Abort(&Error{
		Class: SyntaxError, Msg: fmt.Sprintf(format, args...),
		Line: int(at.Line), Offset: int(at.Col) + 1, EndLine: int(at.EndLine), EndOffset: int(at.EndCol) + 1,
	})
}

// Catch stores the error of an Abort. It must be deferred.
func Catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case aborted:
		*err = r.err
	default:
		panic(r)
	}
}

// MaxDepth is the deepest syntax tree that compiles.
const MaxDepth = 10000

// Depth counts the nesting of a walk.
type Depth int

// Enter goes one level down, and aborts with a RecursionError past MaxDepth.
func (d *Depth) Enter() {
	if *d++; *d > MaxDepth {
		Abort(&Error{Class: RecursionError, Msg: "maximum recursion depth exceeded during compilation"})
	}
}

// Leave undoes Enter.
func (d *Depth) Leave() { *d-- }

// Package codegen turns a function in SSA form into installed machine code: it
// runs the passes, selects instructions, allocates registers and assembles.
// It is part of the engine's insides and is not offered as an API.
package codegen

import (
	"errors"
	"io"

	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
)

// Options are the switches for looking at and stressing the back end.
type Options struct {
	// DumpSSA receives the function after its passes, and DumpAsm its machine code.
	DumpSSA, DumpAsm io.Writer
	// DumpArch is the architecture that DumpAsm shows: "amd64", "arm64", or "" for
	// the one that runs.
	DumpArch string
	// Verify checks the function before the passes and after each.
	Verify bool
	// Starve leaves the allocator as few registers as it can work with.
	Starve bool
}

// Compiler compiles one engine's functions, reusing its buffers. Its zero value
// is ready to use. It is not safe for concurrent use.
type Compiler struct {
	// Memory holds the code. Its Used method gives the total.
	Memory native.Memory
}

// Compile compiles and installs f, which it consumes. A fault in f or in the back
// end is an error, never a panic.
func (c *Compiler) Compile(f *ssa.Func, o Options) (*Code, error) {
	return nil, errors.New("no back end for this architecture")
}

// Package codegen turns a function in SSA form into installed machine code: it
// runs the passes, selects instructions, allocates registers and assembles.
// It is part of the engine's insides and is not offered as an API.
package codegen

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"unsafe"

	"github.com/krait/krait/amd64"
	"github.com/krait/krait/arm64"
	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/ir/ssa"
	"github.com/krait/krait/lower/emit"
	"github.com/krait/krait/lower/mir"
	"github.com/krait/krait/lower/regalloc"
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

	function  mir.Func
	allocator regalloc.Allocator
	emitters  map[*emit.Arch]*emit.Emitter
}

// Compile compiles and installs f, which it consumes. A fault in f or in the back
// end is an error, never a panic.
func (c *Compiler) Compile(f *ssa.Func, o Options) (code *Code, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			code, err = nil, fmt.Errorf("back end: %v\n%s", fault, debug.Stack())
		}
		c.function.Reset()
	}()
	if err := runPasses(f, o.Verify); err != nil {
		return nil, err
	}
	if o.DumpSSA != nil {
		fmt.Fprintln(o.DumpSSA, f)
	}
	code = new(Code)
	if o.DumpAsm != nil && o.DumpArch != "" && o.DumpArch != runtime.GOARCH {
		if _, err := c.generate(f, o.DumpArch, code, o); err != nil {
			return nil, err
		}
		c.function.Reset()
		o.DumpAsm = nil
	}
	out, err := c.generate(f, runtime.GOARCH, code, o)
	if err != nil {
		return nil, err
	}
	code.describe(&c.function, out)
	if code.Region, err = c.Memory.Install(out.Code); err != nil {
		return nil, err
	}
	code.Entry = code.Region.Address()
	return code, nil
}

func runPasses(f *ssa.Func, verify bool) error {
	check := func(after string) error {
		if !verify {
			return nil
		}
		if err := f.Verify(); err != nil {
			return fmt.Errorf("bad SSA after %s: %w\n%v", after, err, f)
		}
		return nil
	}
	if err := check("building"); err != nil {
		return err
	}
	for _, pass := range ssa.Passes {
		pass.Run(f)
		if err := check(pass.Name); err != nil {
			return err
		}
	}
	return nil
}

func architecture(name string) (*emit.Arch, error) {
	switch name {
	case "amd64":
		return &amd64.Arch, nil
	case "arm64":
		return &arm64.Arch, nil
	}
	return nil, fmt.Errorf("there is no back end for %s", name)
}

// generate leaves the machine IR in c.function, and returns the bytes for code.
func (c *Compiler) generate(f *ssa.Func, archName string, code *Code, o Options) (emit.Output, error) {
	arch, err := architecture(archName)
	if err != nil {
		return emit.Output{}, err
	}
	c.function.Select(f, &arch.Target)
	if err := c.allocator.Allocate(&c.function, o.Starve); err != nil {
		return emit.Output{}, err
	}
	c.function.Layout()

	if c.emitters == nil {
		c.emitters = map[*emit.Arch]*emit.Emitter{}
	}
	if c.emitters[arch] == nil {
		c.emitters[arch] = emit.New(arch)
	}
	e := c.emitters[arch]
	out, err := e.Emit(&c.function, unsafe.Pointer(&code.table))
	if err == nil && o.DumpAsm != nil {
		fmt.Fprintf(o.DumpAsm, "func %s (%s, %d bytes, %d slots)\n", f.Name, archName, len(out.Code), c.function.FrameSize)
		e.Dump(o.DumpAsm, out)
	}
	return out, err
}

package jit

import (
	"fmt"
	"io"
	"strings"
)

// Options holds every switch of the two tiers.
type Options struct {
	Mode   Mode
	Dump   Dump
	DumpTo io.Writer
	Stress Stress
	Record Recording
}

// Mode says when code is compiled.
type Mode uint8

// The modes.
const (
	Auto   Mode = iota // once it is hot
	Off                // never
	Always             // as early as possible
)

var modeNames = []string{"auto", "off", "always"}

func (m Mode) String() string { return modeNames[m] }

// Dump selects the stages to show.
type Dump struct {
	Bytecode, IR, SSA, Asm bool
	// Arch is the architecture of the machine code shown, if not the one that runs.
	Arch string
	// Function limits the dump to code with this name or qualified name.
	Function string
}

// ParseDump reads the value of --dump: stages separated by commas, then perhaps a colon and a
// function's name. The stage asm may be written asm-amd64 or asm-arm64.
func ParseDump(text string) (Dump, error) {
	stages, function, _ := strings.Cut(text, ":")
	d := Dump{Function: function}
	for stage := range strings.SplitSeq(stages, ",") {
		switch stage {
		case "bytecode":
			d.Bytecode = true
		case "ir":
			d.IR = true
		case "ssa":
			d.SSA = true
		case "asm":
			d.Asm = true
		case "asm-amd64", "asm-arm64":
			d.Asm, d.Arch = true, strings.TrimPrefix(stage, "asm-")
		default:
			return Dump{}, fmt.Errorf("unknown stage %q: use bytecode, ir, ssa, asm, asm-amd64 or asm-arm64", stage)
		}
	}
	return d, nil
}

// Stress makes rare paths common, for tests.
type Stress struct {
	// Threshold, if not zero, replaces the counts of calls, passes and exits that lead to compilation.
	Threshold int
	// FailGuards, if not zero, seeds the choice of guards that fail for no reason.
	FailGuards uint64
	// Starve leaves the register allocator as few registers as it can work with.
	Starve bool
	// Verify checks the register code, and the SSA after every pass.
	Verify bool
}

// Stats counts what the JIT has done.
type Stats struct {
	Compiled    int // units of native code
	Entered     int // times that Go has entered native code
	Exits       int // failed guards
	Invalidated int // units thrown away
	// Faults has the errors inside the compiler, each of which left a function interpreted.
	Faults    []error
	CodeBytes int64
}

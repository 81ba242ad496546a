// Package lower turns hot register code into machine-level SSA. It is a partial evaluator: it walks
// the instructions in order with a picture of the frame in which each register is a pair of SSA
// words, a constant, or an object that has not been allocated yet, and emits only what that
// picture leaves open. Speculation, unboxing, inlining, escape analysis, value numbering and the
// removal of loads and guards all fall out of that one walk.
//
//   - Where the picture says too little, the profile picks a case and a guard checks it. A failed
//     guard restores the interpreter's frames from a [Snapshot], and runs the instruction again there.
//   - What has no fast form is a call of the op's meaning in the table of package ir.
//   - Control joins only between instructions: see join.go, and loop.go for loops.
//   - There are no exception edges. An exception deoptimises the frames that it passes.
//
// Packages mir and regalloc below it carry on from SSA towards both architectures.
//
// It is part of the engine's insides and is not offered as an API.
package lower

import (
	"errors"
	"math/rand/v2"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/ir/ssa"
)

// Caution is how little a compilation may assume.
type Caution uint8

// The degrees of caution.
const (
	Bold     Caution = iota // code that has never run is left to the interpreter
	Thorough                // all code is compiled
	Timid                   // and profiles are ignored
)

// Options steer one compilation.
type Options struct {
	Caution Caution
	// FailGuards, if set, chooses instructions that now and then exit for no reason.
	FailGuards *rand.Rand
	// Lines marks the SSA with the source lines of the function being compiled.
	Lines bool
	// GoCalls, if set, gives the counter for the calls into Go that an instruction makes.
	GoCalls func(*object.Code, *ir.Instr) *int64
}

// Unit is the SSA for one entry point.
type Unit struct {
	Func *ssa.Func
	// Assumptions must all hold for as long as the code may run.
	Assumptions []*object.Assumption
	// InlineDepth is how many calls deep the inlining goes.
	InlineDepth int
}

// The limits of what is compiled.
const (
	MaxInstructions = 20000
	MaxRegisters    = 1000
	maxSteps        = 10 * MaxInstructions
)

// ErrTooLarge is the error for code past the limits.
var ErrTooLarge = errors.New("the function is too large to compile")

// builder holds one compilation.
type builder struct {
	Unit
	Options
	t     *object.Thread
	entry *object.EntryPoint

	path                // where code is being added
	act     *activation // the innermost call being compiled
	in      *ir.Instr   // the instruction in hand
	exit    *ssa.State  // that instruction's, once a guard has needed it
	root    *activation
	nowhere *block // takes what ended paths emit

	known    map[expression]fact
	assumed  map[*object.Assumption]bool
	fleeting map[*ssa.Value]bool // see bigs.go
	loops    map[loopKey]*join   // what earlier attempts learnt

	outgoing    int // the slots for arguments that are passed to Go in memory
	inlined     int // instructions
	steps       int
	branching   int // the other arms of the polymorphic sites around the instruction in hand
	callsNative bool
	unguarded   bool // see boxUnguarded
}

// Build lowers the code that runs from an entry point on.
func Build(t *object.Thread, program *ir.Program, entry *object.EntryPoint, o Options) (*Unit, error) {
	if len(program.Instrs) > MaxInstructions || program.Registers > MaxRegisters {
		return nil, ErrTooLarge
	}
	b := &builder{
		Options: o, t: t, entry: entry,
		known: map[expression]fact{}, assumed: map[*object.Assumption]bool{}, loops: map[loopKey]*join{},
		fleeting: map[*ssa.Value]bool{},
	}
	b.Func = ssa.NewFunc(program.Code.QualName)
	b.Func.DescribePointer = describePointer
	if o.Lines {
		b.Func.Line = -1 // what joins instructions belongs to no line
	}
	b.buildRoot(program)
	if b.steps > maxSteps {
		return nil, ErrTooLarge
	}
	b.Func.Line = 0
	b.Func.FirstSpill = program.Code.FrameSlots + b.outgoing
	return &b.Unit, nil
}

func (b *builder) assume(a *object.Assumption) {
	if !b.assumed[a] {
		b.assumed[a] = true
		b.Assumptions = append(b.Assumptions, a)
	}
}

// maxFailures is how often an instruction's guards may cost a compilation before it gets none.
const maxFailures = 2

// guardsFail reports whether the instruction in hand is to do without guards.
func (b *builder) guardsFail() bool { return b.in.Failures >= maxFailures || b.Caution == Timid }

// trustsProfile reports whether the instruction in hand has a profile to go by.
func (b *builder) trustsProfile() bool { return b.in.Runs == ir.Profiled && !b.guardsFail() }

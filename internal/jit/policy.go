package jit

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"

	"github.com/krait/krait/frontend/unparse"
	"github.com/krait/krait/internal/codegen"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/interp"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// A compilation costs about as much as a few thousand interpreted passes, or as many exits.
const (
	hotPasses = 1000
	hotExits  = 200
	// A pass runs only a small part of a large function, but all of it is compiled.
	largeProgram = 150
	// In a program with a flat profile, most of what is warm never repays its compilation. So the
	// threshold grows with each so many units, and with each so many functions that have run at all.
	flatProfile   = 16
	largeLibrary  = 512
	maxReluctance = 40
	// From this reluctance on a new function keeps no profile until it is hot, and then gets as many
	// passes again as it would in a small program.
	watchLateFrom = 4

	// After so many discarded compilations a program is compiled more cautiously, or no more.
	thoroughAfter = 8
	timidAfter    = 16
	giveUpAfter   = 24

	// maxCodeBytes is the code memory at which all code is discarded. What is still hot comes back.
	maxCodeBytes = 32 << 20

	never = math.MinInt32
)

func (j *JIT) threshold(usual int) int {
	if j.options.Stress.Threshold > 0 {
		return j.options.Stress.Threshold
	}
	return usual
}

// cool sets how many passes an entry point waits for its next compilation.
func (j *JIT) cool(p *ir.Program, entry *object.EntryPoint) {
	switch {
	case j.options.Mode == Off || j.unavailable != nil || p.Compilations >= giveUpAfter:
		entry.Heat = never
	case j.options.Mode == Always:
		entry.Heat = -1
	default:
		p.Reluctance = j.reluctance()
		entry.Heat = -int32(j.threshold(hotPasses * max(1, len(p.Instrs)/largeProgram) * p.Reluctance))
	}
}

func (j *JIT) reluctance() int {
	return min(1+j.stats.Compiled/flatProfile+j.translated/largeLibrary, maxReluctance)
}

// Translated implements interp.Tiers.
func (j *JIT) Translated(t *object.Thread, p *ir.Program) {
	if j.translated++; j.recorder != nil {
		j.recorder.meet(t, p)
	}
	j.cool(p, &p.Code.Start)
	p.Watched = p.Code.Start.Heat != never && (p.Reluctance < watchLateFrom || j.options.Stress.Threshold > 0)
	for i := range p.Instrs {
		if site := p.Instrs[i].Site; site != nil {
			j.cool(p, &site.Entry)
		}
	}
	if j.options.Stress.Verify {
		if err := p.Verify(); err != nil {
			j.fault(p, err)
		}
	}
	if d := j.dumpFor(p); d.Bytecode || d.IR {
		if d.Bytecode {
			fmt.Fprintln(j.options.DumpTo, unparse.Disassemble(p.Code.Code))
		}
		if d.IR {
			fmt.Fprintln(j.options.DumpTo, p.Format(t))
		}
	}
}

func (j *JIT) dumpFor(p *ir.Program) Dump {
	if d := j.options.Dump; d.Function == "" || d.Function == p.Code.Name || d.Function == p.Code.QualName {
		return d
	}
	return Dump{}
}

func (j *JIT) fault(p *ir.Program, err error) {
	j.stats.Faults = append(j.stats.Faults, fmt.Errorf("%s (%s:%d): %w", p.Code.QualName, p.Code.Filename, p.Code.FirstLine, err))
}

// Hot implements interp.Tiers.
func (j *JIT) Hot(t *object.Thread, f *object.Frame, entry *object.EntryPoint) (*ir.Instr, *object.Frame) {
	u, _ := entry.Compiled.(*unit)
	if u == nil {
		if u = j.compile(t, ir.Of(f.Code), entry); u == nil {
			return nil, f
		}
	}
	entry.Heat = 0
	if int(f.Depth)+u.inlineDepth > int(t.MaxDepth) {
		return nil, f // the interpreter raises RecursionError at the very call that is too deep
	}
	if f.Flags&object.InGenerator != 0 {
		f.Code.NativeSlots = max(f.Code.NativeSlots, u.code.FrameSize)
	}
	f, err := t.Grow(u.code.FrameSize, f.Code.FrameSlots-object.HeaderSlots)
	if err != nil || entry.PC < 0 && f.Capacity > 0 { // a call's code expects its frame in the stack
		return nil, f
	}
	return &u.enter, f
}

// compile returns the unit for an entry point, or nil if there is none, or none yet.
func (j *JIT) compile(t *object.Thread, p *ir.Program, entry *object.EntryPoint) *unit {
	// A program may have grown since the entry point was told how long to wait.
	early := j.options.Mode == Auto && j.options.Stress.Threshold == 0 && j.reluctance() > 3*p.Reluctance && j.background.pending[entry] == nil
	if j.cool(p, entry); entry.Heat == never || early || j.engine.Traced() {
		return nil
	}
	if !p.Watched {
		interp.Watch(p)
		entry.Heat = -hotPasses
		return nil
	}
	if j.codeBytes() > maxCodeBytes {
		j.discardAll()
	}
	var c *compilation
	switch {
	case j.recorder != nil:
		c = new(compilation)
		c.lowered, c.code, c.err = j.generateRecorded(t, p, entry, j.outputFor(p))
	case j.options.Mode == Auto && j.options.Stress == Stress{} && j.options.Dump == Dump{}:
		c = j.generateAside(t, p, entry)
	default:
		c = new(compilation)
		c.lowered, c.code, c.err = j.generate(t, p, entry, j.outputFor(p))
	}
	switch {
	case c == nil:
		entry.Heat = -passesBetweenLooks
		return nil
	case c.err != nil:
		if entry.Heat = never; !errors.Is(c.err, lower.ErrTooLarge) {
			j.fault(p, c.err)
		}
		return nil
	}
	j.stats.Compiled++
	return j.install(p, entry, c.lowered, c.code)
}

// output is what a compilation gives besides its code.
type output struct {
	lowering lower.Options
	backend  codegen.Options
}

func (j *JIT) outputFor(p *ir.Program) (o output) {
	dump := j.dumpFor(p)
	if o.backend.DumpArch = dump.Arch; dump.SSA {
		o.backend.DumpSSA = j.options.DumpTo
	}
	if dump.Asm {
		o.backend.DumpAsm = j.options.DumpTo
	}
	return o
}

func (j *JIT) generate(t *object.Thread, p *ir.Program, entry *object.EntryPoint, out output) (*lower.Unit, *codegen.Code, error) {
	lowered, err := j.lower(t, p, entry, out.lowering)
	if err != nil {
		return nil, nil, err
	}
	out.backend.Verify, out.backend.Starve = j.options.Stress.Verify, j.options.Stress.Starve
	code, err := j.compiler.Compile(lowered.Func, out.backend)
	return lowered, code, err
}

func (j *JIT) lower(t *object.Thread, p *ir.Program, entry *object.EntryPoint, lowering lower.Options) (lowered *lower.Unit, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v\n%s", r, debug.Stack())
		}
	}()
	if p.Compilations >= timidAfter {
		lowering.Caution = lower.Timid
	} else if p.Compilations >= thoroughAfter || j.options.Mode == Always {
		lowering.Caution = lower.Thorough
	}
	if stress := j.options.Stress; stress.FailGuards != 0 {
		lowering.FailGuards = rand.New(rand.NewPCG(stress.FailGuards, uint64(j.stats.Compiled)))
	}
	return lower.Build(t, p, entry, lowering)
}

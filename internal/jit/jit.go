// Package jit joins the tiers. It is part of the engine's insides and is not offered as an API.
package jit

import (
	"math"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/interp"
	"github.com/krait/krait/ir"
)

// JIT runs an engine's frames.
type JIT struct {
	options Options
	stats   Stats
}

// Attach makes a JIT the engine's Runner.
func Attach(e *object.Engine, o Options) *JIT {
	j := &JIT{options: o}
	e.Runner = j
	return j
}

// Stats returns the counts so far.
func (j *JIT) Stats() Stats { return j.stats }

// Close frees the code memory.
func (j *JIT) Close() {}

// Unavailable returns the reason why code is only interpreted although the mode asks for more.
func (j *JIT) Unavailable() error { return nil }

// Run implements object.Runner.
func (j *JIT) Run(t *object.Thread, f *object.Frame, sent object.Value, throw error) (object.Value, error) {
	var in *ir.Instr
	switch {
	case throw != nil:
		in, f = interp.Throw(t, throw)
	case sent.IsNil():
		in, f = interp.Start(t, f)
	default:
		in, f = interp.Continue(t, f, sent)
	}
	return interp.Loop(in, f, t)
}

// Settle implements object.Runner.
func (j *JIT) Settle(_ *object.Thread, f *object.Frame) *object.Frame { return f }

// Translated implements interp.Tiers.
func (j *JIT) Translated(t *object.Thread, p *ir.Program) {
	if j.options.Dump.IR {
		j.options.DumpTo.Write([]byte(p.Format(t)))
	}
}

// Hot implements interp.Tiers.
func (j *JIT) Hot(_ *object.Thread, _ *object.Frame, entry *object.EntryPoint) *ir.Instr {
	entry.Heat = math.MinInt32
	return nil
}

// Resumer implements interp.Tiers.
func (j *JIT) Resumer() *ir.Instr { return nil }

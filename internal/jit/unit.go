package jit

import (
	"slices"

	"github.com/krait/krait/internal/codegen"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// unit is the native code for one entry point.
type unit struct {
	jit         *JIT
	program     *ir.Program
	entry       *object.EntryPoint
	code        *codegen.Code
	assumptions []*object.Assumption
	inlineDepth int
	enter       ir.Instr // the step that runs it

	exits  int
	failed []*lower.Snapshot
}

// install makes compiled code an entry point's, unless one of its assumptions has fallen already.
func (j *JIT) install(p *ir.Program, entry *object.EntryPoint, lowered *lower.Unit, code *codegen.Code) *unit {
	u := &unit{jit: j, program: p, entry: entry, code: code, assumptions: lowered.Assumptions, inlineDepth: lowered.InlineDepth}
	u.enter.Run = func(_ *ir.Instr, _ *object.Frame, t *object.Thread) (*ir.Instr, *object.Frame) {
		return j.enter(t, code.Entry, t.Transfer)
	}
	code.Owner, entry.Compiled, entry.Address = u, u, code.Entry
	j.units[p] = append(j.units[p], u)
	for _, a := range u.assumptions {
		if a.Watch(u); entry.Compiled == nil {
			return nil
		}
	}
	return u
}

// countExit notes a failed guard. After enough of them the unit makes way for one that goes by
// the profile as the interpreter has since widened it.
func (u *unit) countExit(snapshot *lower.Snapshot) {
	if snapshot.Count++; snapshot.Count == 1 {
		u.failed = append(u.failed, snapshot)
	}
	if u.exits++; u.exits < u.jit.threshold(hotExits)<<min(u.program.Compilations, 6) {
		return
	}
	for _, s := range u.failed {
		if s.Reason != lower.NeverRan && 4*s.Count >= u.exits {
			s.Instr.Failures = min(s.Instr.Failures+1, 100)
		}
	}
	u.retire()
}

// Invalidate implements object.Dependent.
func (u *unit) Invalidate() {
	if r := u.jit.recorder; r != nil && u.entry.Compiled == u {
		r.invalidated(u)
	}
	u.retire()
}

// retire takes the unit out of use.
func (u *unit) retire() {
	if u.entry.Compiled != u {
		return
	}
	u.jit.settle(func(f *object.Frame) bool {
		return f.Code == u.program.Code && u.code.CallAt(f.Resume) != nil
	})
	u.program.Compilations++
	u.jit.stats.Invalidated++
	u.discard()
}

// discard frees a unit in which no frame is waiting.
func (u *unit) discard() {
	j := u.jit
	if j.units[u.program] = slices.DeleteFunc(j.units[u.program], func(other *unit) bool { return other == u }); len(j.units[u.program]) == 0 {
		delete(j.units, u.program)
	}
	for _, a := range u.assumptions {
		a.Forget(u)
	}
	u.entry.Reset()
	j.cool(u.program, u.entry)
	u.code.Region.Free()
}

func (j *JIT) discardAll() {
	j.background.abandon()
	j.settle(func(*object.Frame) bool { return true })
	for _, units := range j.units {
		for _, u := range slices.Clone(units) {
			u.discard()
		}
	}
}

// settle hands the chosen native frames of all threads to the interpreter.
func (j *JIT) settle(chosen func(*object.Frame) bool) {
	for _, t := range j.engine.Threads() {
		if f := t.Top(); f.Resume != 0 && chosen(f) {
			t.Current()
		}
		for f := t.Top(); f.Back != nil; f = f.Back {
			if f.Back.Resume != 0 && chosen(f.Back) {
				t.Caller(f)
			}
		}
	}
}

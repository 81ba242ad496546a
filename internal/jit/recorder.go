package jit

import (
	"strings"
	"time"

	"github.com/krait/krait/internal/codegen"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// Recording says how much is kept for Report.
type Recording uint8

// The degrees of recording.
const (
	RecordNothing  Recording = iota
	RecordFigures            // time, compilations, deoptimisations and calls into Go
	RecordListings           // and the SSA and machine code of each function's latest compilation
)

type recorder struct {
	sampler
	functions map[uintptr]*function // by the address of their code
	calls     map[goCall]*int64
}

// function is what has been recorded of one code object.
type function struct {
	code                         *object.Code
	interpreted, native, inlined time.Duration
	compilations                 int
	compileTime                  time.Duration
	sizes                        map[*object.EntryPoint]int
	ssa, asm                     string
	refusal                      error
	exits                        map[exit]*exitRecord
}

// exit is a place where a function's native code was left or discarded.
type exit struct {
	code   *object.Code // which may be inlined in the function, or have broken an assumption of its
	in     *ir.Instr
	reason lower.Reason
}

// brokenAssumption stands beside the reasons of package lower.
const brokenAssumption = lower.InCall + 1

type exitRecord struct {
	count int
	seen  [3]ir.Kinds // the instruction's profile before the first exit
}

type goCall struct {
	code *object.Code
	in   *ir.Instr
}

func (j *JIT) record() {
	j.recorder = &recorder{functions: map[uintptr]*function{}, calls: map[goCall]*int64{}}
	j.startSampling()
}

func (r *recorder) of(code *object.Code) *function {
	f := r.functions[code.Value().Address()]
	if f == nil {
		f = &function{code: code}
		r.functions[code.Value().Address()] = f
	}
	return f
}

// meet notes a program that is about to run, and the thread that runs it.
func (r *recorder) meet(t *object.Thread, p *ir.Program) {
	r.of(p.Code)
	r.follow(t.Engine)
}

func (r *recorder) counter(code *object.Code, in *ir.Instr) *int64 {
	key := goCall{code, in}
	if r.calls[key] == nil {
		r.calls[key] = new(int64)
	}
	return r.calls[key]
}

// generateRecorded makes code that counts its calls into Go. The size and the
// listings come from a second compilation without the counters, which never runs.
func (j *JIT) generateRecorded(t *object.Thread, p *ir.Program, entry *object.EntryPoint, out output) (*lower.Unit, *codegen.Code, error) {
	r, start := j.recorder, time.Now()
	defer func() { r.skip(time.Since(start)) }()
	f := r.of(p.Code)
	out.lowering.GoCalls = r.counter
	lowered, code, err := j.generate(t, p, entry, out)
	if f.compileTime += time.Since(start); err != nil {
		f.refusal = err
		return nil, nil, err
	}
	var plain output
	var ssa, asm strings.Builder
	if j.options.Record == RecordListings {
		plain.lowering.Lines, plain.backend.DumpSSA, plain.backend.DumpAsm = true, &ssa, &asm
	}
	if f.compilations++; f.sizes == nil {
		f.sizes = map[*object.EntryPoint]int{}
	}
	if _, uncounted, err := j.generate(t, p, entry, plain); err == nil {
		f.sizes[entry], f.ssa, f.asm = uncounted.Size, ssa.String(), asm.String()
		uncounted.Region.Free()
	}
	return lowered, code, nil
}

func (r *recorder) exited(u *unit, s *lower.Snapshot, inner *object.Frame) {
	// Of the planned exits, only those that lead to an exception are the program's doing.
	if op := s.Instr.Op; s.Reason < lower.Planned || op == ir.Raise || op == ir.GetItem || op == ir.TryItem {
		r.of(u.program.Code).count(exit{inner.Code, s.Instr, s.Reason})
	}
}

// recordRaise notes that a call into Go has failed in a native frame.
func (j *JIT) recordRaise(f *object.Frame) {
	if s := j.snapshotAt(f.Code, f.Resume); s != nil {
		j.recorder.of(f.Code).count(exit{s.Code(), s.Instr, lower.Planned})
	}
}

// invalidated blames the instruction that the last sampled thread is at.
func (r *recorder) invalidated(u *unit) {
	e := exit{code: u.program.Code, in: &u.program.Instrs[0], reason: brokenAssumption}
	if f := r.running.Top(); f.Code != nil && f.Code.Program != nil {
		if s := u.jit.snapshotAt(f.Code, f.Resume); s != nil {
			e.code, e.in = s.Code(), s.Instr
		} else if instrs := ir.Of(f.Code).Instrs; int(f.PC) < len(instrs) {
			e.code, e.in = f.Code, &instrs[max(f.PC, 0)]
		}
	}
	r.of(u.program.Code).count(e)
}

func (f *function) count(e exit) {
	if f.exits == nil {
		f.exits = map[exit]*exitRecord{}
	}
	if f.exits[e] == nil {
		f.exits[e] = &exitRecord{seen: e.in.Seen}
	}
	f.exits[e].count++
}

// snapshotAt returns the state of the call at which native code for code resumes, or nil.
func (j *JIT) snapshotAt(code *object.Code, resume uintptr) *lower.Snapshot {
	for _, u := range j.units[ir.Of(code)] {
		if site := u.code.CallAt(resume); site != nil {
			s, _ := site.Info.(*lower.Snapshot)
			return s
		}
	}
	return nil
}

package jit

import (
	"errors"
	"strings"
	"time"

	"github.com/krait/krait/frontend/unparse"
	"github.com/krait/krait/internal/jitreport"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// Report ends the recording that the options asked for, and returns what it
// found. lines gives the source of a file, or nil.
func (j *JIT) Report(lines func(file string) []string) *jitreport.Report {
	r := j.recorder
	close(r.stop)
	sources := sources{read: lines, files: map[string][]string{}}
	report := &jitreport.Report{Version: jitreport.Version, Mode: j.options.Mode.String(), Seconds: time.Since(r.start).Seconds()}
	for _, f := range r.functions {
		if f.interpreted+f.native+f.inlined+f.compileTime > 0 {
			report.Functions = append(report.Functions, j.describe(f, sources))
		}
	}
	for call, count := range r.calls {
		if *count > 0 {
			report.GoCalls = append(report.GoCalls, jitreport.GoCall{
				Place: sources.place(call.code, call.in), Function: call.code.QualName, Expression: strings.Trim(sources.quote(call.code, call.in), "`"), Count: *count,
			})
		}
	}
	report.Summarize()
	return report
}

func (j *JIT) describe(f *function, sources sources) jitreport.Function {
	out := jitreport.Function{
		Name: f.code.QualName, File: f.code.Filename, Line: f.code.FirstLine, Tier: jitreport.Interpreted,
		Seconds: (f.interpreted + f.native + f.inlined).Seconds(), NativeSeconds: (f.native + f.inlined).Seconds(),
		Compilations: f.compilations, CompileSeconds: f.compileTime.Seconds(),
	}
	switch {
	case f.inlined > max(f.native, f.interpreted):
		out.Tier = jitreport.Inlined
	case f.compilations > 0 && f.native >= f.interpreted:
		out.Tier = jitreport.Native
	case f.compilations > 0:
		out.Tier = jitreport.Mixed
	}
	for _, size := range f.sizes {
		out.CodeBytes += size
	}
	switch {
	case errors.Is(f.refusal, lower.ErrTooLarge):
		out.Note = f.refusal.Error()
	case f.refusal != nil:
		out.Note = "the compiler failed on this function, which is a bug in krait"
	case f.code.Program != nil && ir.Of(f.code).Compilations >= giveUpAfter:
		out.Note = "its native code was discarded so often that it is no longer compiled"
	}
	for e, record := range f.exits {
		out.Deoptimizations = append(out.Deoptimizations, jitreport.Deoptimization{
			Place: sources.place(e.code, e.in), Reason: sources.explain(e, record.seen), Count: record.count,
		})
	}
	if j.options.Record == RecordListings {
		out.Listings = &jitreport.Listings{Source: sources.of(f.code), Bytecode: unparse.Disassemble(f.code.Code), SSA: f.ssa, Machine: f.asm}
	}
	return out
}

// sources reads each file once.
type sources struct {
	read  func(file string) []string
	files map[string][]string
}

// line returns a line of the code's file, or "".
func (s sources) line(code *object.Code, n int) string {
	lines, known := s.files[code.Filename]
	if !known {
		lines = s.read(code.Filename)
		s.files[code.Filename] = lines
	}
	if n < 1 || n > len(lines) {
		return ""
	}
	return lines[n-1]
}

func (s sources) place(code *object.Code, in *ir.Instr) jitreport.Place {
	n := code.LineAt(int(in.Offset))
	if n < 1 {
		n = code.FirstLine
	}
	return jitreport.Place{File: code.Filename, Line: n, Source: s.line(code, n)}
}

// of returns the lines of a function, from its first.
func (s sources) of(code *object.Code) []string {
	last := code.FirstLine
	for span := range code.Spans() {
		last = max(last, span.EndLine)
	}
	s.line(code, 1)
	lines := s.files[code.Filename]
	return lines[min(max(code.FirstLine-1, 0), len(lines)):min(max(last, 0), len(lines))]
}

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/krait/krait/internal/jitreport"
)

// Profile is what the JIT did with a script.
type Profile struct {
	CompileSeconds float64    `json:"compile_seconds"`
	CodeBytes      int        `json:"code_bytes"`
	Functions      []Function `json:"functions"`
}

// Function is a hot function. Its times are its share of a profiled run, scaled to the median.
type Function struct {
	Name               string  `json:"name"`
	File               string  `json:"file"`
	Line               int     `json:"line"`
	Tier               string  `json:"tier"`
	InterpretedSeconds float64 `json:"interpreted_seconds"`
	Seconds            float64 `json:"seconds"`
	CompileSeconds     float64 `json:"compile_seconds"`
	Deoptimizations    int     `json:"deoptimizations"`
}

// hotShare is the least share of the time, on either tier, that gets a function a row.
const hotShare = 0.01

// Tiers measures a script interpreted and with the JIT. args are the script and its arguments.
func Tiers(ctx context.Context, o Options, args []string) (*Report, error) {
	if _, err := os.Stat(args[0]); err != nil {
		return nil, err
	}
	s, err := start(ctx, o, "tiers")
	if err != nil {
		return nil, err
	}
	defer s.close()
	// The tiers come first, as the question is what the JIT gains over the interpreter.
	r, others := s.report, len(o.Pythons)
	r.Engines, r.Baseline = slices.Concat(r.Engines[others:], r.Engines[:others]), Interpreter
	b := &Benchmark{Name: filepath.Base(args[0])}
	if err := s.measure(ctx, []job{{Benchmark: b, args: args, expected: new(expectation)}}); err != nil {
		return nil, err
	}
	if b.Results[0].Status != OK || b.Results[1].Status != OK {
		return r, nil
	}
	var profiles [2]jitreport.Report
	for i := range profiles {
		if err := s.profile(ctx, r.Engines[i], args, &profiles[i]); err != nil {
			return nil, err
		}
	}
	r.Profile = joinProfiles(&profiles[0], &profiles[1], b.Results[0].Median, b.Results[1].Median)
	return r, nil
}

// profile makes a run of its own, since profiling takes time.
func (s *session) profile(ctx context.Context, e Engine, args []string, into *jitreport.Report) error {
	file := filepath.Join(s.scratch, e.Name+".json")
	if got := s.run(ctx, slices.Concat(e.Command, []string{"--jit-report=" + file}, args)); got.status != OK {
		return fmt.Errorf("the profiled run on %s %s: %s", e.Name, got.status, got.detail)
	}
	data, err := os.ReadFile(file)
	if os.IsNotExist(err) {
		return nil // the script ended with os._exit
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func joinProfiles(interpreted, compiled *jitreport.Report, interpretedSeconds, seconds float64) *Profile {
	p := &Profile{CompileSeconds: compiled.CompileSeconds, CodeBytes: compiled.CodeBytes}
	row := func(name, file string, line int) *Function {
		i := slices.IndexFunc(p.Functions, func(f Function) bool { return f.Name == name && f.File == file && f.Line == line })
		if i < 0 {
			i, p.Functions = len(p.Functions), append(p.Functions, Function{Name: name, File: file, Line: line})
		}
		return &p.Functions[i]
	}
	for _, f := range interpreted.Functions {
		row(f.Name, f.File, f.Line).InterpretedSeconds += f.Share * interpretedSeconds
	}
	for _, f := range compiled.Functions {
		joined := row(f.Name, f.File, f.Line)
		joined.Tier, joined.Seconds, joined.CompileSeconds = f.Tier, f.Share*seconds, f.CompileSeconds
		for _, d := range f.Deoptimizations {
			joined.Deoptimizations += d.Count
		}
	}
	p.Functions = slices.DeleteFunc(p.Functions, func(f Function) bool {
		return f.InterpretedSeconds < hotShare*interpretedSeconds && f.Seconds < hotShare*seconds
	})
	return p
}

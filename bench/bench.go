// Package bench measures Python programs on krait's tiers and on other Pythons, and writes the
// reports of krait-bench. Every measurement is a process of its own. After a warm-up the engines
// take turns, so that a machine whose speed drifts treats them alike.
//
// It is part of the engine's insides and is not offered as an API.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

// The names of krait's tiers as engines.
const (
	Interpreter = "krait-interp"
	JIT         = "krait"
)

const (
	// DefaultRuns is the fewest timed runs that give a median a 95% confidence interval.
	DefaultRuns = 6
	// LeastRuns is the fewest whose median leaves out one that was disturbed.
	LeastRuns = 3
)

// Options is what all the commands take.
type Options struct {
	Krait   string   // the krait command
	Pythons []string // other interpreters to put beside it
	Timeout time.Duration
	Runs    int // timed ones, after the warm-up
	// Progress, unless it is nil, is told of each run before it starts.
	Progress func(done, total int, label string)
}

// Engine is one way to run Python.
type Engine struct {
	Name    string   `json:"name"`
	Command []string `json:"command"`
}

// session is one command's measuring.
type session struct {
	Options
	report      *Report
	scratch     string
	done, total int
}

// start names the engines: the other Pythons, the first of which is the baseline, and then the tiers.
func start(ctx context.Context, o Options, command string) (*session, error) {
	s := &session{Options: o, report: &Report{
		Version: Version, Command: command, Runs: o.Runs,
		OS: runtime.GOOS, Arch: runtime.GOARCH, CPUs: runtime.NumCPU(),
	}}
	for _, python := range o.Pythons {
		const identify = "import sys; print('%s-%d.%d' % (sys.implementation.name, *sys.version_info[:2]))"
		answer := s.run(ctx, []string{python, "-c", identify})
		name := strings.Fields(string(answer.output.head))
		if answer.status != OK || len(name) != 1 {
			return nil, fmt.Errorf("%s does not run as Python 3: %s", python, cmp.Or(answer.detail, "it did not give its version"))
		}
		if slices.ContainsFunc(s.report.Engines, func(e Engine) bool { return e.Name == name[0] }) {
			name[0] += fmt.Sprintf("#%d", len(s.report.Engines)+1)
		}
		s.report.Engines = append(s.report.Engines, Engine{name[0], []string{python}})
	}
	s.report.Engines = append(s.report.Engines,
		Engine{Interpreter, []string{o.Krait, "--jit=off"}}, Engine{JIT, []string{o.Krait, "--jit=auto"}})
	s.report.Baseline = s.report.Engines[0].Name
	var err error
	s.scratch, err = os.MkdirTemp("", "krait-bench")
	return s, err
}

func (s *session) close() { os.RemoveAll(s.scratch) }

// job is a benchmark that is yet to be measured.
type job struct {
	*Benchmark
	args []string
	// expected is what it must print. If that is not known, the first run to succeed sets it.
	expected *expectation
	// sample, unless it is nil, replaces the time of the whole process with a figure of the job's own.
	sample func(*outcome) error
	// warm says that an earlier job's warm-up serves this one too.
	warm bool
}

type expectation struct {
	output *output
	source string
}

// measure runs each group of jobs turn by turn, and adds them to the report.
func (s *session) measure(ctx context.Context, groups ...[]job) error {
	for _, j := range slices.Concat(groups...) {
		s.total += len(s.report.Engines) * s.Runs
		if !j.warm {
			s.total += len(s.report.Engines)
		}
	}
	for _, group := range groups {
		for _, j := range group {
			for _, e := range s.report.Engines {
				j.Results = append(j.Results, &Result{Engine: e.Name, Status: OK})
			}
			s.report.Benchmarks = append(s.report.Benchmarks, j.Benchmark)
		}
		for round := range 1 + s.Runs {
			for _, j := range group {
				if round == 0 && j.warm {
					continue
				}
				for i, e := range s.report.Engines {
					if s.turn(ctx, j, e, j.Results[i], round > 0); ctx.Err() != nil {
						return ctx.Err()
					}
				}
			}
		}
	}
	s.report.summarise()
	return nil
}

func (s *session) turn(ctx context.Context, j job, e Engine, r *Result, counts bool) {
	if s.Progress != nil {
		s.Progress(s.done, s.total, j.Name+" on "+e.Name)
	}
	if s.done++; r.Status != OK {
		return
	}
	got := s.run(ctx, slices.Concat(e.Command, j.args))
	if got.status == OK && j.sample != nil {
		if err := j.sample(&got); err != nil {
			got.status, got.detail = Failed, err.Error()
		}
	}
	if got.status == OK {
		if j.expected.output == nil {
			*j.expected = expectation{got.output, "the first run of " + j.Name + " on " + e.Name}
		}
		if difference := got.output.differenceFrom(j.expected.output); difference != "" {
			got.status, got.detail = Different, fmt.Sprintf("compared with %s, %s", j.expected.source, difference)
		}
	}
	switch {
	case got.status != OK:
		*r = Result{Engine: e.Name, Status: got.status, Detail: got.detail}
	case counts:
		r.Samples = append(r.Samples, got.seconds)
		r.PeakBytes, r.Allocations = max(r.PeakBytes, got.peakBytes), got.allocations
	}
}

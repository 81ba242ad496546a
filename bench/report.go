package bench

import (
	"cmp"
	"math"
	"slices"

	"golang.org/x/perf/benchmath"
)

// Version is that of the JSON form of a Report. Fields may be added without a new one.
const Version = 1

// Report is all that a command found. docs/bench.md describes the fields.
type Report struct {
	Version    int          `json:"version"`
	Command    string       `json:"command"`
	OS         string       `json:"os"`
	Arch       string       `json:"arch"`
	CPUs       int          `json:"cpus"`
	Runs       int          `json:"runs"`
	Engines    []Engine     `json:"engines"`
	Baseline   string       `json:"baseline"`
	Benchmarks []*Benchmark `json:"benchmarks"`
	Means      []Mean       `json:"means,omitempty"`
	Profile    *Profile     `json:"profile,omitempty"`
}

// Benchmark is a script or a statement, with a result for each of the report's engines.
type Benchmark struct {
	Group       string    `json:"group,omitempty"`
	Name        string    `json:"name"`
	Statement   string    `json:"statement,omitempty"`
	Explanation string    `json:"explanation,omitempty"`
	Results     []*Result `json:"results"`
}

// Status says whether a benchmark ran properly on an engine.
type Status string

// The statuses.
const (
	OK        Status = "ok"
	Failed    Status = "failed"
	TimedOut  Status = "timed out"
	Different Status = "different output"
)

// Result has figures only if its status is OK. Times are in seconds.
type Result struct {
	Engine string `json:"engine"`
	Status Status `json:"status"`
	Detail string `json:"detail,omitempty"`

	Samples     []float64 `json:"samples,omitempty"`
	Median      float64   `json:"median,omitempty"`
	Low         float64   `json:"low,omitempty"`
	High        float64   `json:"high,omitempty"`
	PeakBytes   int64     `json:"peak_bytes,omitempty"`
	Allocations *float64  `json:"allocations,omitempty"`

	// Speedup is over the baseline engine, and WithinNoise says that it may be chance.
	Speedup     float64 `json:"speedup,omitempty"`
	WithinNoise bool    `json:"within_noise,omitempty"`
	// Among a group's statements on one engine, one is Fastest, and NearFastest ones may be as fast.
	Fastest     bool `json:"fastest,omitempty"`
	NearFastest bool `json:"near_fastest,omitempty"`
}

// Mean is the geometric mean of the speed-ups of a group, or of all benchmarks, for each engine.
// It is zero for an engine that lacks any of them.
type Mean struct {
	Group    string    `json:"group"`
	Speedups []float64 `json:"speedups"`
}

func (r *Result) sample() *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(r.Samples), &benchmath.DefaultThresholds)
}

// indistinct reports whether a U test cannot tell two results apart. It never can with three runs,
// so then their ranges must overlap.
func indistinct(a, b *Result) bool {
	if len(a.Samples) <= LeastRuns {
		return a.Low <= b.High && b.Low <= a.High
	}
	c := benchmath.AssumeNothing.Compare(a.sample(), b.sample())
	return c.P > c.Alpha
}

func (r *Report) summarise() {
	baseline := slices.IndexFunc(r.Engines, func(e Engine) bool { return e.Name == r.Baseline })
	for _, b := range r.Benchmarks {
		for _, result := range b.Results {
			if result.Status == OK {
				s := benchmath.AssumeNothing.Summary(result.sample(), 0.95)
				// With few runs the interval is unbounded, and their range stands in for it.
				result.Median, result.Low, result.High = s.Center, max(s.Lo, slices.Min(result.Samples)), min(s.Hi, slices.Max(result.Samples))
			}
		}
		for i, result := range b.Results {
			if base := b.Results[baseline]; result.Status == OK && base.Status == OK {
				result.Speedup, result.WithinNoise = base.Median/result.Median, i != baseline && indistinct(base, result)
			}
		}
	}
}

// groups splits the benchmarks, which come group by group.
func (r *Report) groups() (groups [][]*Benchmark) {
	for i, b := range r.Benchmarks {
		if i == 0 || b.Group != r.Benchmarks[i-1].Group {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], b)
	}
	return groups
}

func (r *Report) markFastest() {
	for _, group := range r.groups() {
		for engine := range r.Engines {
			var rivals []*Result
			for _, b := range group {
				if b.Results[engine].Status == OK {
					rivals = append(rivals, b.Results[engine])
				}
			}
			if len(rivals) < 2 {
				continue
			}
			best := slices.MinFunc(rivals, func(a, b *Result) int { return cmp.Compare(a.Median, b.Median) })
			for _, rival := range rivals {
				rival.Fastest, rival.NearFastest = rival == best, rival != best && indistinct(rival, best)
			}
		}
	}
}

func (r *Report) addMean(group string, benchmarks []*Benchmark) {
	mean := Mean{Group: group}
	for engine := range r.Engines {
		logs := 0.0
		for _, b := range benchmarks {
			logs += math.Log(b.Results[engine].Speedup)
		}
		mean.Speedups = append(mean.Speedups, math.Exp(logs/float64(len(benchmarks))))
	}
	r.Means = append(r.Means, mean)
}

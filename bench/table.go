package bench

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
)

// table is a part of a report as both the terminal and the page show it.
type table struct {
	Title   string
	Columns []column
	Rows    []row
}

type column struct {
	Title   string
	Numeric bool
}

type row struct {
	Cells  []string
	Bar    float64 // the time, as a fraction of the longest that it is compared with
	Series int     // the engine's position, for the colour
	Best   bool
}

// columns makes those whose titles start with > numeric.
func columns(titles ...string) (all []column) {
	for _, title := range titles {
		title, numeric := strings.CutPrefix(title, ">")
		all = append(all, column{title, numeric})
	}
	return all
}

func duration(seconds float64) string {
	for _, unit := range [...]string{"s", "ms", "µs"} {
		if seconds >= 0.9995 {
			return threeDigits(seconds) + " " + unit
		}
		seconds *= 1000
	}
	return threeDigits(seconds) + " ns"
}

func threeDigits(x float64) string {
	places := 0
	for limit := 99.95; x < limit && places < 2; limit /= 10 {
		places++
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

// unlessZero leaves a cell empty for a figure that is not known.
func unlessZero(x float64, show func(float64) string) string {
	if x == 0 {
		return ""
	}
	return show(x)
}

func times(x float64) string { return threeDigits(x) + "x" }

func (r *Result) time(show func(float64) string) (median, spread string) {
	if r.Status != OK {
		return string(r.Status), ""
	}
	return show(r.Median), fmt.Sprintf("±%.0f%%", 100*max(r.High-r.Median, r.Median-r.Low)/r.Median)
}

func (r *Report) tables() (tables []table) {
	for _, group := range r.groups() {
		if r.Command == "format" {
			tables = append(tables, r.statementTable(group))
		} else {
			tables = append(tables, r.scriptTable(group))
		}
	}
	if len(r.Means) > 0 {
		tables = append(tables, r.meanTable())
	}
	if r.Profile != nil && len(r.Profile.Functions) > 0 {
		tables = append(tables, r.Profile.table())
	}
	return tables
}

func (r *Report) scriptTable(group []*Benchmark) table {
	t := table{Title: group[0].Group, Columns: columns("script", "engine", ">time", ">spread", ">speed-up", ">peak memory", "")}
	for _, b := range group {
		longest, name := 0.0, b.Name
		for _, result := range b.Results {
			longest = max(longest, result.Median)
		}
		for i, result := range b.Results {
			median, spread := result.time(duration)
			memory := unlessZero(float64(result.PeakBytes), func(n float64) string { return fmt.Sprintf("%.0f MB", n/(1<<20)) })
			speedup, note := unlessZero(result.Speedup, times), ""
			if result.WithinNoise {
				note = "within the noise"
			}
			t.Rows = append(t.Rows, row{Cells: []string{name, result.Engine, median, spread, speedup, memory, note}, Bar: result.Median / cmp.Or(longest, 1), Series: i})
			name = ""
		}
	}
	return t
}

func (r *Report) statementTable(group []*Benchmark) table {
	t := table{Title: group[0].Group, Columns: columns("engine", "path", ">ns/op", ">spread", ">allocs/op", ">speed-up", "")}
	longest := 0.0
	for _, b := range group {
		for _, result := range b.Results {
			longest = max(longest, result.Median)
		}
	}
	for i, e := range r.Engines {
		engine := e.Name
		for _, b := range group {
			result, name := b.Results[i], b.Name
			if strings.HasPrefix(name, "#") {
				name += fmt.Sprintf(" %.40s", b.Statement)
			}
			median, spread := result.time(func(seconds float64) string { return threeDigits(seconds * 1e9) })
			speedup, allocations, note := unlessZero(result.Speedup, times), "", ""
			if result.Allocations != nil {
				allocations = fmt.Sprintf("%.2f", *result.Allocations)
			}
			if result.WithinNoise {
				speedup = "within the noise"
			}
			if result.Fastest {
				note = "fastest"
			} else if result.NearFastest {
				note = "within the noise of fastest"
			}
			cells := []string{engine, name, median, spread, allocations, speedup, note}
			t.Rows, engine = append(t.Rows, row{cells, result.Median / cmp.Or(longest, 1), i, result.Fastest}), ""
		}
	}
	return t
}

// meanTable compares krait, the last engine, with each other Python or else with its interpreter.
func (r *Report) meanTable() table {
	t := table{Title: "geometric means of krait's speed-ups", Columns: columns("scripts")}
	krait, interpreter := len(r.Engines)-1, len(r.Engines)-2
	var pairs [][2]int
	for i, e := range r.Engines[:max(interpreter, 1)] {
		t.Columns, pairs = append(t.Columns, column{"against " + e.Name, true}), append(pairs, [2]int{krait, i})
	}
	if interpreter > 0 {
		t.Columns, pairs = append(t.Columns, column{"interpreter against " + r.Baseline, true}), append(pairs, [2]int{interpreter, 0})
	}
	for _, mean := range r.Means {
		cells := []string{mean.Group}
		for _, pair := range pairs {
			cell := ""
			if own, other := mean.Speedups[pair[0]], mean.Speedups[pair[1]]; own > 0 && other > 0 {
				cell = times(own / other)
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, row{Cells: cells})
	}
	return t
}

func (p *Profile) table() table {
	t := table{
		Title:   fmt.Sprintf("hot functions (compiling took %s in all, for %d KB of code)", duration(p.CompileSeconds), (p.CodeBytes+1023)/1024),
		Columns: columns("function", "at", "tier", ">interpreted", ">with the JIT", ">compile time", ">deoptimisations"),
	}
	for _, f := range p.Functions {
		t.Rows = append(t.Rows, row{Cells: []string{
			f.Name, fmt.Sprintf("%s:%d", filepath.Base(f.File), f.Line), f.Tier, unlessZero(f.InterpretedSeconds, duration),
			unlessZero(f.Seconds, duration), unlessZero(f.CompileSeconds, duration), strconv.Itoa(f.Deoptimizations),
		}})
	}
	return t
}

// method says how the figures came about.
func (r *Report) method() string {
	spread := "95% confidence intervals"
	if r.Runs < DefaultRuns {
		spread = "ranges"
	}
	return fmt.Sprintf("Medians of %d interleaved runs after a warm-up, with their %s, on %s/%s with %d CPUs. Speed-ups are over %s.",
		r.Runs, spread, r.OS, r.Arch, r.CPUs, r.Baseline)
}

// Problems describes each result that is not OK.
func (r *Report) Problems() (problems []string) {
	for _, b := range r.Benchmarks {
		for _, result := range b.Results {
			if result.Status != OK {
				problems = append(problems, printable(fmt.Sprintf("%s on %s: %s: %s", b.title(), result.Engine, result.Status, result.Detail)))
			}
		}
	}
	return problems
}

func (b *Benchmark) title() string {
	if b.Statement == "" {
		return b.Name
	}
	return b.Group + "/" + b.Name
}

//go:build unix

package bench

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/perf/benchfmt"
)

const runs = DefaultRuns

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// pretend returns options whose krait is a shell script.
func pretend(t *testing.T, script string) Options {
	return Options{Krait: write(t, "krait", "#!/bin/sh\n"+script), Timeout: 10 * time.Second, Runs: runs}
}

func TestMisbehavingScriptsGetNoSpeedup(t *testing.T) {
	for script, want := range map[string]string{
		"echo oops >&2; exit 3": "failed: exit status 3: oops",
		"echo one; echo three":  `different output: compared with the first run of s.py on krait-interp, line 2 is "three\n", not "two\n"`,
		"sleep 60 & true":       "failed: it left a process running, so its output has no end",
		"sleep 60 & sleep 60":   "timed out: still running after 2s",
	} {
		o := pretend(t, `if [ "$1" = --jit=off ]; then echo one; echo two; else `+script+"; fi")
		o.Timeout = 2 * time.Second
		r, err := Tiers(t.Context(), o, []string{write(t, "s.py", "")})
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Problems(); len(got) != 1 || got[0] != "s.py on krait: "+want || r.Benchmarks[0].Results[1].Speedup != 0 {
			t.Errorf("%s: problems %q and result %+v, want %q", script, got, r.Benchmarks[0].Results[1], want)
		}
	}
}

func TestSuiteChecksOutputAndTakesTurns(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	o := pretend(t, fmt.Sprintf(`echo $1 >> %q; case $2 in *nbody*) cat "${2%%.py}.out";; esac`, log))
	r, err := Suite(t.Context(), o, []string{"num_nbody", "obj_trees"})
	if err != nil {
		t.Fatal(err)
	}
	if got := r.Problems(); len(got) != 2 || !strings.HasPrefix(got[0], "obj_trees on krait-interp: different output") {
		t.Errorf("problems: %q", got)
	}
	if num, all := r.Means[0], r.Means[2]; num.Speedups[1] == 0 || all.Speedups[1] != 0 {
		t.Errorf("only the group that ran properly may have a mean: %+v", r.Means)
	}
	if turns, _ := os.ReadFile(log); string(turns) != strings.Repeat("--jit=off\n--jit=auto\n", 1+runs+1) {
		t.Errorf("the order of the runs:\n%s", turns)
	}
}

func madeUp() *Report {
	result := func(engine string, first float64) *Result {
		r := &Result{Engine: engine, Status: OK}
		for i := range runs {
			r.Samples = append(r.Samples, (first+float64(i))*1e-9)
		}
		return r
	}
	r := &Report{Version: Version, Command: "format", Runs: runs, Baseline: Interpreter, Engines: []Engine{{Name: Interpreter}, {Name: JIT}}}
	r.Benchmarks = []*Benchmark{
		{Group: "g", Name: "#1", Statement: "'<script>\x1b[2J'", Results: []*Result{result(Interpreter, 100), result(JIT, 10)}},
		{Group: "g", Name: "join", Statement: "b", Results: []*Result{result(Interpreter, 101), result(JIT, 100)}},
	}
	r.summarise()
	r.markFastest()
	return r
}

func TestDifferencesWithinTheNoiseAreCalledThat(t *testing.T) {
	var text strings.Builder
	if err := madeUp().WriteText(&text, false); err != nil {
		t.Fatal(err)
	}
	want := `g
  engine        path                ns/op  spread  allocs/op          speed-up
  krait-interp  #1 '<script> [2J'    102     ±2%                        1.00x  fastest
                join                  104     ±2%                        1.00x  within the noise of fastest
  krait         #1 '<script> [2J'   12.5    ±20%                        8.20x  fastest
                join                  102     ±2%             within the noise`
	words := func(s string) string { return strings.Join(strings.Fields(s), " ") }
	if !strings.HasPrefix(words(text.String()), words(want)) {
		t.Errorf("got\n%s\nwant\n%s", &text, want)
	}
}

func TestMeansCompareKraitWithEachEngine(t *testing.T) {
	r := &Report{
		Baseline: "cpython", Engines: []Engine{{Name: "cpython"}, {Name: "pypy"}, {Name: Interpreter}, {Name: JIT}},
		Means: []Mean{{"num", []float64{1, 4, 1.5, 12}}, {"all", []float64{1, 0, 1, 3}}},
	}
	want := []row{{Cells: []string{"num", "12.0x", "3.00x", "1.50x"}}, {Cells: []string{"all", "3.00x", "", "1.00x"}}}
	if got := r.meanTable().Rows; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFewRunsHaveTheirRangeForSpread(t *testing.T) {
	base, near, far := &Result{Status: OK, Samples: []float64{2, 1, 5}}, &Result{Status: OK, Samples: []float64{4, 6, 7}}, &Result{Status: OK, Samples: []float64{6, 7, 8}}
	(&Report{Engines: make([]Engine, 3), Benchmarks: []*Benchmark{{Results: []*Result{base, near, far}}}}).summarise()
	if base.Low != 1 || base.Median != 2 || base.High != 5 || !near.WithinNoise || far.WithinNoise {
		t.Errorf("got %+v, %+v and %+v", base, near, far)
	}
}

func TestOtherForms(t *testing.T) {
	r := madeUp()
	var page, data, samples strings.Builder
	for _, err := range []error{r.WriteHTML(&page), r.WriteJSON(&data), r.WriteBenchstat(&samples)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if strings.Contains(page.String(), "<script>") || !strings.Contains(page.String(), "&lt;script&gt;") {
		t.Error("the statement is not in the page as text")
	}
	var back *Report
	if err := json.Unmarshal([]byte(data.String()), &back); err != nil || !reflect.DeepEqual(back, r) {
		t.Errorf("the JSON does not read back (%v):\n%s", err, &data)
	}
	count := 0
	for reader := benchfmt.NewReader(strings.NewReader(samples.String()), ""); reader.Scan(); {
		if _, ok := reader.Result().(*benchfmt.Result); ok {
			count++
		}
	}
	if count != 4*runs {
		t.Errorf("benchstat reads %d samples in\n%s", count, &samples)
	}
}

func TestWithTheRealEngine(t *testing.T) {
	if testing.Short() {
		t.Skip("builds krait")
	}
	o := Options{Krait: filepath.Join(t.TempDir(), "krait"), Timeout: time.Minute, Runs: LeastRuns}
	if out, err := exec.Command("go", "build", "-o", o.Krait, "../cmd/krait").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Run("tiers", func(t *testing.T) {
		script := write(t, "s.py", "import sys\ndef hot(n):\n s = 0\n for i in range(n): s += i % 7\n return s\nprint(hot(int(sys.argv[1])))\n")
		r, err := Tiers(t.Context(), o, []string{script, "2000000"})
		if err != nil || len(r.Problems()) > 0 {
			t.Fatal(err, r)
		}
		if len(r.Profile.Functions) == 0 || r.Profile.Functions[0].Name != "hot" || r.Benchmarks[0].Results[1].PeakBytes == 0 {
			t.Errorf("profile %+v, result %+v", r.Profile, r.Benchmarks[0].Results[1])
		}
	})
	t.Run("format", func(t *testing.T) {
		// The first statement is constant and its result unused, which invites an optimiser to drop it.
		own := Statements{Setup: "n = 5", Statements: []string{"[n, n]", "1 // (n - 5)"}}
		r, err := Format(t.Context(), o, []string{ownGroup}, own, true)
		if err != nil {
			t.Fatal(err)
		}
		if got := r.Problems(); len(got) != 2 || !strings.Contains(got[1], "yours/#2 on krait: failed: exit status 1: ZeroDivisionError") {
			t.Fatalf("problems: %q", got)
		}
		if b := r.Benchmarks[0]; *b.Results[1].Allocations == 0 || !strings.Contains(b.Explanation, "BUILD_LIST") {
			t.Errorf("%v allocations, explained as\n%s", *b.Results[1].Allocations, b.Explanation)
		}
	})
}

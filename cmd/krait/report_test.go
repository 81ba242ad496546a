//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/krait/krait/internal/jitreport"
	"github.com/krait/krait/internal/native"
	"github.com/krait/krait/internal/testenv"
)

const changingScript = `def add(values):
    total = 0
    for v in values:
        total += v
        sorted(values[:2])
    return total
assert add(list(range(5000)) + [0.5] * 5000) == 12500000.0
`

func reportOf(t *testing.T, script, file string) []byte {
	if err := native.Supported(); err != nil {
		testenv.Missing(t, err.Error())
	}
	folder := project(t, map[string]string{"s.py": script})
	out, err := kraitIn(t, folder, "", "--jit-report="+file, "s.py").CombinedOutput()
	if err != nil || len(out) > 0 {
		t.Fatalf("%v: %s", err, out)
	}
	content, err := os.ReadFile(filepath.Join(folder, file))
	check(t, err)
	return content
}

func TestReportExplainsDeoptimization(t *testing.T) {
	var r jitreport.Report
	check(t, json.Unmarshal(reportOf(t, changingScript, "r.json"), &r))
	i := slices.IndexFunc(r.Functions, func(f jitreport.Function) bool { return f.Name == "add" })
	if i < 0 || r.Functions[i].CodeBytes == 0 || !slices.ContainsFunc(r.Functions[i].Deoptimizations, func(d jitreport.Deoptimization) bool {
		return d.Line == 4 && d.Reason == "`total` was int, became float"
	}) {
		t.Errorf("got functions %+v", r.Functions)
	}
	if len(r.GoCalls) == 0 || r.GoCalls[0].Source != "sorted(values[:2])" {
		t.Errorf("got calls %+v", r.GoCalls)
	}
}

func TestReportReasons(t *testing.T) {
	const script = `class B: v = 2
class C: v = 3
SCALE = 2
def run(values, table):
    out = [None]
    for x in values:
        try:
            %s
        except (LookupError, ValueError): pass
run([%s] * 20000 + [%s] * 100, %s)
`
	for _, c := range []struct{ statement, usual, late, table, want string }{
		{"out[0] = x * x", "2", "2**40", "0", "`x * x` outgrew 64 bits"},
		{"out[0] = x - x", "1.0", "1e999", "0", "a NaN arose at `out[0]`"},
		{"x[0]", "'a'", "'é'", "0", "`x` was an ASCII str, became a non-ASCII str"},
		{"x(1)", "lambda a: 1", "lambda b: 2", "0", "`x(1)` called another function than before"},
		{"x.v", "B()", "C()", "0", "`x` was of another class, or had other attributes, than before"},
		{"table[x]", "0", "5", "[1]", "`table[x]` met an error or a rare case, such as an index out of range"},
		{"table[x]", "0", "5", "{0: 1}", "an exception was raised here"},
		{"int(x, 16)", "'a'", "'z'", "0", "an exception was raised here"},
		{"if x: out[0] = -x", "0", "1", "0", "this had not yet run when the function was compiled"},
		{"x.update(SCALE=SCALE + 1)", "{}", "globals()", "0", "this changed a global, class or function that the code took for a constant"},
	} {
		var r jitreport.Report
		check(t, json.Unmarshal(reportOf(t, fmt.Sprintf(script, c.statement, c.usual, c.late, c.table), "r.json"), &r))
		i := slices.IndexFunc(r.Functions, func(f jitreport.Function) bool { return f.Name == "run" && len(f.Deoptimizations) > 0 })
		if i < 0 || r.Functions[i].Deoptimizations[0].Reason != c.want {
			t.Errorf("%s: got %+v, want %q", c.statement, r.Functions, c.want)
		}
	}
}

func TestReportPageLinksStagesByLine(t *testing.T) {
	page := string(reportOf(t, changingScript, "r.html"))
	page = page[strings.Index(page, "<h2>add "):]
	page, _, _ = strings.Cut(page, "</section>")
	panes := strings.Split(page, "<pre>")[1:]
	if len(panes) != 4 || slices.ContainsFunc(panes, func(pane string) bool { return !strings.Contains(pane, `data-line="4"`) }) {
		t.Errorf("line 4 is not in all four panes of:\n%s", page)
	}
}

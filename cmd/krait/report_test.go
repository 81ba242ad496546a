//go:build unix

package main

import (
	"encoding/json"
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
print(add(list(range(5000)) + [0.5] * 5000))
`

func reportOf(t *testing.T, file string) []byte {
	if err := native.Supported(); err != nil {
		testenv.Missing(t, err.Error())
	}
	folder := project(t, map[string]string{"s.py": changingScript})
	out, err := krait(t, folder, "", "--jit-report="+file, "s.py").CombinedOutput()
	if err != nil || string(out) != "12500000.0\n" {
		t.Fatalf("%v: %s", err, out)
	}
	content, err := os.ReadFile(filepath.Join(folder, file))
	check(t, err)
	return content
}

func TestReportExplainsDeoptimization(t *testing.T) {
	var r jitreport.Report
	check(t, json.Unmarshal(reportOf(t, "r.json"), &r))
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

func TestReportPageLinksStagesByLine(t *testing.T) {
	page := string(reportOf(t, "r.html"))
	page = page[strings.Index(page, "<h2>add "):]
	page, _, _ = strings.Cut(page, "</section>")
	panes := strings.Split(page, "<pre>")[1:]
	if len(panes) != 4 || slices.ContainsFunc(panes, func(pane string) bool { return !strings.Contains(pane, `data-line="4"`) }) {
		t.Errorf("line 4 is not in all four panes of:\n%s", page)
	}
}

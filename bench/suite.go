package bench

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// workloads holds ordinary programs, each named GROUP_NAME.py, with what it prints in a .out file.
//
//go:embed workloads
var workloads embed.FS

// Suite measures the workloads whose names start with any of the prefixes, or all of them.
func Suite(ctx context.Context, o Options, prefixes []string) (*Report, error) {
	scripts, err := fs.Glob(workloads, "workloads/*.py")
	if err != nil {
		return nil, err
	}
	for _, prefix := range prefixes {
		if !slices.ContainsFunc(scripts, func(script string) bool { return strings.HasPrefix(path.Base(script), prefix) }) {
			return nil, fmt.Errorf("no workload's name starts with %q: try data, lib, num or obj", prefix)
		}
	}
	s, err := start(ctx, o, "suite")
	if err != nil {
		return nil, err
	}
	defer s.close()
	if err := os.CopyFS(s.scratch, workloads); err != nil {
		return nil, err
	}
	var groups [][]job
	for _, script := range scripts {
		if len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path.Base(script), prefix) }) {
			continue
		}
		stem := strings.TrimSuffix(script, ".py")
		printed, err := workloads.ReadFile(stem + ".out")
		if err != nil {
			return nil, err
		}
		group, _, _ := strings.Cut(path.Base(stem), "_")
		groups = append(groups, []job{{
			Benchmark: &Benchmark{Group: group, Name: path.Base(stem)},
			args:      []string{filepath.Join(s.scratch, script)},
			expected:  &expectation{newOutput(printed), "the right output"},
			// All that a process leaves for the next is cached files, most of which a group shares.
			warm: len(groups) > 0 && groups[len(groups)-1][0].Group == group,
		}})
	}
	if err := s.measure(ctx, groups...); err != nil {
		return nil, err
	}
	for _, group := range s.report.groups() {
		s.report.addMean(group[0].Group, group)
	}
	s.report.addMean("all", s.report.Benchmarks)
	return s.report, nil
}

// Package jitreport holds what --jit-report says about a run, and writes it as
// text, JSON or a page.
//
// It is part of the engine's insides and is not offered as an API.
package jitreport

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
)

// Version numbers the JSON form.
const Version = 1

// The tiers of a function, by where most of its time went.
const (
	Native      = "native"
	Inlined     = "inlined" // in the native code of its callers
	Mixed       = "mixed"   // it was compiled, but ran interpreted for longer
	Interpreted = "interpreted"
)

// Report describes a run.
type Report struct {
	Version        int        `json:"version"`
	Mode           string     `json:"mode"`
	Seconds        float64    `json:"seconds"`
	NativeShare    float64    `json:"native_share"`
	CompileSeconds float64    `json:"compile_seconds"`
	CodeBytes      int        `json:"code_bytes"`
	Functions      []Function `json:"functions"` // the hot ones, hottest first
	GoCalls        []GoCall   `json:"go_calls"`  // the commonest first
}

// Function describes one function. Its time includes the built-ins that it calls,
// but not the Python functions.
type Function struct {
	Name            string           `json:"name"`
	File            string           `json:"file"`
	Line            int              `json:"line"`
	Tier            string           `json:"tier"`
	Seconds         float64          `json:"seconds"`
	NativeSeconds   float64          `json:"native_seconds"`
	Share           float64          `json:"share"`
	Compilations    int              `json:"compilations"`
	CompileSeconds  float64          `json:"compile_seconds"`
	CodeBytes       int              `json:"code_bytes"`
	Note            string           `json:"note,omitempty"` // why it is not compiled
	Deoptimizations []Deoptimization `json:"deoptimizations"`
	Listings        *Listings        `json:"-"`
}

// Place is a line of source.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Source string `json:"source"`
}

func (p Place) compare(q Place) int {
	return cmp.Or(cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
}

// Deoptimization counts the times that native code gave way to the interpreter for one reason.
type Deoptimization struct {
	Place
	Reason string `json:"reason"`
	Count  int    `json:"count"`
}

// GoCall counts the calls that a line's native code made into the runtime.
type GoCall struct {
	Place
	Function   string `json:"function"`
	Expression string `json:"expression"` // the part of the line that made the most
	Count      int64  `json:"count"`
}

// Listings show a function at each stage. A row "line N:" in the SSA or the
// machine code says which source line the rows after it come from.
type Listings struct {
	Source                 []string
	Bytecode, SSA, Machine string
}

// What counts as hot.
const (
	minShare     = 0.005
	maxFunctions = 40
	maxGoCalls   = 15
)

// Summarize fills in the totals and shares, and keeps what is hot, in order.
func (r *Report) Summarize() {
	var sampled, native float64
	for _, f := range r.Functions {
		sampled, native = sampled+f.Seconds, native+f.NativeSeconds
		r.CompileSeconds += f.CompileSeconds
		r.CodeBytes += f.CodeBytes
	}
	hot := []Function{}
	for _, f := range r.Functions {
		if sampled > 0 {
			f.Share, r.NativeShare = f.Seconds/sampled, native/sampled
		}
		if f.Deoptimizations = mergeDeoptimizations(f.Deoptimizations); f.Share >= minShare || len(f.Deoptimizations) > 0 || f.Note != "" {
			hot = append(hot, f)
		}
	}
	slices.SortFunc(hot, func(a, b Function) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	r.Functions = hot[:min(len(hot), maxFunctions)]
	r.GoCalls = mergeGoCalls(r.GoCalls)
}

func mergeDeoptimizations(all []Deoptimization) []Deoptimization {
	merged := []Deoptimization{}
	for _, d := range all {
		d.Source = strings.TrimSpace(d.Source)
		if i := slices.IndexFunc(merged, func(m Deoptimization) bool { return m.Place == d.Place && m.Reason == d.Reason }); i >= 0 {
			merged[i].Count += d.Count
		} else {
			merged = append(merged, d)
		}
	}
	slices.SortFunc(merged, func(a, b Deoptimization) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), a.compare(b.Place), cmp.Compare(a.Reason, b.Reason))
	})
	return merged
}

// mergeGoCalls sums the calls of each line.
func mergeGoCalls(all []GoCall) []GoCall {
	commonest := func(a, b GoCall) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), a.compare(b.Place), cmp.Compare(a.Expression, b.Expression))
	}
	slices.SortFunc(all, commonest)
	merged, index := []GoCall{}, map[Place]int{}
	for _, c := range all {
		c.Source = strings.TrimSpace(c.Source)
		if i, known := index[c.Place]; known {
			merged[i].Count += c.Count
		} else {
			index[c.Place], merged = len(merged), append(merged, c)
		}
	}
	slices.SortFunc(merged, commonest)
	return merged[:min(len(merged), maxGoCalls)]
}

// WriteJSON writes the report as JSON.
func (r *Report) WriteJSON(w io.Writer) error {
	e := json.NewEncoder(w)
	e.SetIndent("", "  ")
	return e.Encode(r)
}

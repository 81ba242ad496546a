package fmtplan

import (
	"strings"
	"testing"
)

func TestBracesAreNumberedThroughNestedSpecs(t *testing.T) {
	plan := ParseBraces("a{{{.x[0]!r:{}}|{:>5}}}")
	first, second := plan.Fields[0], plan.Fields[1]
	if first.Literal != "a{" || first.Arg != 0 || len(first.Path) != 2 || first.Conversion != 'r' ||
		first.Nested.Fields[0].Arg != 1 || second.Arg != 2 || second.Spec.Width != 5 || plan.Tail != "}" {
		t.Errorf("got %+v", plan)
	}
}

func TestMistakesEndThePlan(t *testing.T) {
	for want, plan := range map[string]*Plan{
		"Single '}' encountered in format string": ParseBraces("{}}{}"),
		"unmatched '{' in format spec":            ParseBraces("{}{!r"),
		"incomplete format":                       ParsePercent("%s%-5l", false),
		"incomplete format key":                   ParsePercent("%s%(a(b)s", false),
		"prec too big":                            ParsePercent("%s%.9999999999f%s", true),
	} {
		if len(plan.Fields) != 2 || plan.Fields[1].Mistake != want {
			t.Errorf("got %+v, want %q", plan, want)
		}
	}
}

func checkShape(t *testing.T, plan *Plan, template, special string) {
	for i, f := range plan.Fields {
		if f.Mistake != "" && i != len(plan.Fields)-1 {
			t.Errorf("fields follow the mistake in %q", template)
		}
	}
	if !strings.ContainsAny(template, special) && (plan.Tail != template || plan.Fields != nil) {
		t.Errorf("plain text %q became %+v", template, plan)
	}
}

func FuzzParseBraces(f *testing.F) {
	f.Add("x{0.a[b]!r:>{w}.{p}f}{{")
	f.Fuzz(func(t *testing.T, template string) {
		checkShape(t, ParseBraces(template), template, "{}")
		if plan := ParseBraces(strings.NewReplacer("{", "{{", "}", "}}").Replace(template)); plan.Tail != template {
			t.Errorf("escaped %q became %+v", template, plan)
		}
	})
}

func FuzzParsePercent(f *testing.F) {
	f.Add("x%(a(b))-+ #0*.*ld%%", false)
	f.Fuzz(func(t *testing.T, template string, isBytes bool) {
		checkShape(t, ParsePercent(template, isBytes), template, "%")
		if plan := ParsePercent(strings.ReplaceAll(template, "%", "%%"), isBytes); plan.Tail != template {
			t.Errorf("escaped %q became %+v", template, plan)
		}
	})
}

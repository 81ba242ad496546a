package jitreport

import (
	"io"
	"strings"
	"testing"
)

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "<img src=x>\x1b[2J"
	place := Place{File: hostile, Line: 1, Source: hostile}
	r := &Report{
		Functions: []Function{{
			Name: hostile, File: hostile, Seconds: 1, Deoptimizations: []Deoptimization{{Place: place, Reason: hostile}},
			Listings: &Listings{Source: []string{hostile}, Bytecode: "    " + hostile, SSA: hostile, Machine: hostile},
		}},
		GoCalls: []GoCall{{Place: place, Function: hostile, Count: 1}},
	}
	r.Summarize()
	for forbidden, write := range map[string]func(io.Writer) error{"<img": r.WriteHTML, "\x1b": r.WriteText} {
		var out strings.Builder
		if err := write(&out); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), forbidden) || !strings.Contains(out.String(), "img src=x") {
			t.Errorf("%q is not escaped in:\n%s", forbidden, &out)
		}
	}
}

func TestSummarizeKeepsWhatIsHot(t *testing.T) {
	line := Place{File: "a.py", Line: 3}
	r := &Report{
		Functions: []Function{{Name: "cold", Seconds: 0.001}, {Name: "warm", Seconds: 0.999}, {Name: "hot", Seconds: 3, NativeSeconds: 3}},
		GoCalls:   []GoCall{{Place: line, Expression: "rare", Count: 1}, {Place: line, Expression: "common", Count: 9}},
	}
	r.Summarize()
	if len(r.Functions) != 2 || r.Functions[0].Name != "hot" || r.Functions[0].Share != 0.75 || r.NativeShare != 0.75 {
		t.Errorf("got %+v", r)
	}
	if want := (GoCall{Place: line, Expression: "common", Count: 10}); len(r.GoCalls) != 1 || r.GoCalls[0] != want {
		t.Errorf("got calls %+v", r.GoCalls)
	}
}

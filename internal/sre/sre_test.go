package sre

import (
	"bytes"
	"encoding/json"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func TestRandomPatternsAgreeWithCPython(t *testing.T) {
	out, err := exec.Command(testenv.CPython(t), "-W", "ignore", "testdata/cases.py", "1000").Output()
	if err != nil {
		t.Fatal(err)
	}
	var m Matcher
	for line := range bytes.Lines(out) {
		var c struct {
			Source string
			Bytes  bool
			Code   []uint32
			Groups int
			Trials []struct {
				Query
				Spans []int
			}
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		pattern, err := Parse(c.Code, c.Groups)
		if err != nil {
			t.Fatalf("%s: %v", c.Source, err)
		}
		for _, trial := range c.Trials {
			trial.Bytes = c.Bytes
			found, err := m.Find(pattern, &trial.Query)
			var spans []int
			for group := 0; found && group <= c.Groups; group++ {
				start, end := m.Group(group)
				spans = append(spans, start, end)
			}
			if err != nil || !slices.Equal(spans, trial.Spans) {
				t.Errorf("%s on %+v: got %v, %v", c.Source, trial, spans, err)
			}
		}
	}
}

// explosive is the code of (?:a+)+b.
var explosive = []uint32{
	codeRepeat, 10, 1, MaxRepeat, codeRepeatOne, 6, 1, MaxRepeat, codeLiteral, 'a', codeSuccess, codeMaxUntil,
	codeLiteral, 'b', codeSuccess,
}

func TestPollEndsAnEndlessSearch(t *testing.T) {
	pattern, err := Parse(explosive, 0)
	if err != nil {
		t.Fatal(err)
	}
	stop := errors.New("stop")
	m := Matcher{Poll: func() error { return stop }}
	if found, err := m.Find(pattern, &Query{Subject: strings.Repeat("a", 100)}); found || err != stop {
		t.Errorf("got %v, %v", found, err)
	}
}

func FuzzAnyCodeIsRefusedOrRuns(f *testing.F) {
	var seed []byte
	for _, word := range explosive {
		seed = append(seed, byte(word))
	}
	f.Add(seed, "aab")
	f.Fuzz(func(t *testing.T, words []byte, subject string) {
		code := make([]uint32, len(words))
		for i, word := range words {
			code[i] = uint32(int8(word))
		}
		pattern, err := Parse(code, 2)
		if err != nil {
			return
		}
		m := Matcher{Poll: func() error { return ErrMemory }}
		subject = strings.ToValidUTF8(subject, "é")
		if found, _ := m.Find(pattern, &Query{Subject: subject}); found && m.End > len(subject) {
			t.Errorf("match ends at %d", m.End)
		}
	})
}

package fuzz

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Engine is a command that runs the Python program on its standard input.
type Engine []string

func (e Engine) String() string { return strings.Join(e, " ") }

// driver runs many programs in one process, and prints one line for each. A digest of what
// the program observed keeps the line short; the last observations are a hint to the reader.
const driver = `import math, sys
def run(source):
    names = {"__name__": "__main__", "math": math, "sys": sys}
    end = "ended"
    try:
        exec(source, names)
    except Exception as e:
        end = ascii(e)
    try:
        seen = ascii(names.get("out")).encode()
    except ValueError:
        seen = b"too long"
    print(end, len(seen), int.from_bytes(seen) % (2**61 - 1), seen[-200:].decode(), flush=True)
`

// Script returns a Python script that runs the programs and prints a line for each.
func Script(programs ...string) string {
	var script strings.Builder
	script.WriteString(driver)
	for _, program := range programs {
		fmt.Fprintf(&script, "run(r'''\n%s''')\n", program)
	}
	return script.String()
}

// patience is how long an engine may take over one program before it counts as hung. Emulators are
// slow, and machines busy.
const patience = 15 * time.Second

// watched is an engine's output, each piece of which restarts a timer.
type watched struct {
	text  []byte
	timer *time.Timer
}

func (w *watched) Write(data []byte) (int, error) {
	w.timer.Reset(patience)
	w.text = append(w.text, data...)
	return len(data), nil
}

// Run returns each program's result. One that crashes or hangs the engine has a result that says so.
func (e Engine) Run(programs []string) ([]string, error) {
	var results []string
	for len(results) < len(programs) {
		rest := programs[len(results):]
		ctx, cancel := context.WithCancel(context.Background())
		cmd := exec.CommandContext(ctx, e[0], e[1:]...)
		var stderr bytes.Buffer
		out := &watched{timer: time.AfterFunc(patience, cancel)}
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(Script(rest...)), out, &stderr
		err := cmd.Run()
		out.timer.Stop()
		cancel()
		if cmd.ProcessState == nil {
			return nil, err
		}
		lines := strings.Split(string(out.text), "\n")
		lines = lines[:min(len(lines)-1, len(rest))]
		if len(lines) == len(rest) && err != nil {
			// The engine complained only at its end, so any of the programs may be the cause.
			if lines = nil; len(rest) > 1 {
				half, err := e.Run(rest[:len(rest)/2])
				if err != nil {
					return nil, err
				}
				results = append(results, half...)
				continue
			}
		}
		if results = append(results, lines...); len(lines) < len(rest) {
			complaint, _, _ := strings.Cut(stderr.String(), "\n")
			results = append(results, fmt.Sprintf("%s %v: %s", died, err, complaint))
		}
	}
	return results, nil
}

const died = "DIED"

// Mismatch is a program on which two engines disagree, or that kills one.
type Mismatch struct {
	Seed      uint64
	Program   string
	Reference Engine
	Suspect   Engine
	Want, Got string
}

// Report returns a script that shows the mismatch.
func (m *Mismatch) Report() string {
	return fmt.Sprintf("# seed %d\n# %v: %s\n# %v: %s\n%s", m.Seed, m.Reference, strconv.Quote(m.Want), m.Suspect, strconv.Quote(m.Got), Script(m.Program))
}

// Check runs the programs of count seeds from first on, and compares the other engines with the first.
// It gives at most one mismatch for a program.
func Check(engines []Engine, first uint64, count int) ([]*Mismatch, error) {
	programs := make([]string, count)
	for i := range programs {
		programs[i] = Generate(first + uint64(i))
	}
	var want []string
	found := make([]*Mismatch, count)
	for _, engine := range engines {
		got, err := engine.Run(programs)
		if err != nil {
			return nil, err
		}
		if want == nil {
			want = got
		}
		for i := range programs {
			if found[i] == nil && (got[i] != want[i] || strings.HasPrefix(got[i], died)) {
				found[i] = &Mismatch{first + uint64(i), programs[i], engines[0], engine, want[i], got[i]}
			}
		}
	}
	return slices.DeleteFunc(found, func(m *Mismatch) bool { return m == nil }), nil
}

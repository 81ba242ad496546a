package bench

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"os"
	"os/exec"
	"strings"
	"time"
)

// outcome is how one process went.
type outcome struct {
	status      Status
	detail      string
	output      *output
	errors      []byte // the end of its standard error
	seconds     float64
	peakBytes   int64
	allocations *float64
}

// kept is how much of a stream is held in memory.
const kept = 1 << 20

// output stands for all that a process printed, by its start and a digest.
type output struct {
	head   []byte
	digest hash.Hash
}

func newOutput(text []byte) *output {
	o := &output{digest: sha256.New()}
	_, _ = o.Write(text) // never fails
	return o
}

func (o *output) Write(text []byte) (int, error) {
	o.head = append(o.head, text[:min(len(text), kept-len(o.head))]...)
	return o.digest.Write(text)
}

// differenceFrom describes the first difference, or returns "" if there is none.
func (o *output) differenceFrom(want *output) string {
	if bytes.Equal(o.digest.Sum(nil), want.digest.Sum(nil)) {
		return ""
	}
	got, expected := strings.SplitAfter(string(o.head), "\n"), strings.SplitAfter(string(want.head), "\n")
	for i := range min(len(got), len(expected)) {
		if got[i] != expected[i] {
			return fmt.Sprintf("line %d is %.80q, not %.80q", i+1, got[i], expected[i])
		}
	}
	return "it differs after the first megabyte"
}

// tail keeps the end of a stream.
type tail struct{ text []byte }

func (t *tail) Write(text []byte) (int, error) {
	if t.text = append(t.text, text...); len(t.text) > 2*kept {
		t.text = bytes.Clone(t.text[len(t.text)-kept:])
	}
	return len(text), nil
}

// run runs a command with no input, and ends it and its children at the timeout.
func (s *session) run(ctx context.Context, command []string) outcome {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	got, stderr := outcome{status: OK, output: newOutput(nil)}, new(tail)
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = got.output, stderr, time.Second
	// A fixed seed makes sets of strings print alike in every run. The user's own comes later, and wins.
	cmd.Env = append([]string{"PYTHONHASHSEED=0"}, os.Environ()...)
	cancelWithChildren(cmd)
	began := time.Now()
	err := cmd.Run()
	got.seconds, got.errors = time.Since(began).Seconds(), stderr.text
	switch {
	case err == nil:
		got.peakBytes = peakBytes(cmd.ProcessState)
	case ctx.Err() != nil:
		got.status, got.detail = TimedOut, fmt.Sprintf("still running after %v", s.Timeout)
	case errors.Is(err, exec.ErrWaitDelay):
		got.status, got.detail = Failed, "it left a process running, so its output has no end"
		_ = cmd.Cancel() // that may have ended by now
	default:
		got.status, got.detail = Failed, err.Error()
		if text := bytes.TrimSpace(got.errors); len(text) > 0 {
			got.detail += fmt.Sprintf(": %.200s", text[bytes.LastIndexByte(text, '\n')+1:])
		}
	}
	return got
}

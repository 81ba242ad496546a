//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/krait/krait/internal/testenv"
)

func TestPromptWithoutLibrary(t *testing.T) {
	cmd := kraitIn(t, t.TempDir(), "", "-i", "-q")
	cmd.Stdin = strings.NewReader("def f(x):\n  y = (x,\n\n 1)\n  return y\n\nf(2)\n1 / 0\n'a\nif 1:\n\n_\n")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil || string(stdout) != "(2, 1)\n(2, 1)\n" {
		t.Errorf("%v: %q", err, stdout)
	}
	for _, want := range []string{">>> ... ... ... ... ... >>> ", "\"<stdin>\", line 1, in <module>\n    1 / 0\n    ~~^~~", "unterminated string", "IndentationError"} {
		if !strings.Contains(stderr.String(), want) {
			t.Errorf("no %q in:\n%s", want, &stderr)
		}
	}
}

// typist runs a command in a terminal. Its arguments are keys to type and the text to see before the next prompt, in turn.
const typist = `
import os, pty, signal, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execv(sys.argv[1], sys.argv[1:2])
signal.alarm(60)
for keys, wanted in zip(sys.argv[2::2], sys.argv[3::2]):
    os.write(terminal, keys.encode())
    screen = b""
    while b">>> " not in screen.partition(wanted.encode())[2]:
        screen += os.read(terminal, 4096)
        print(screen[-200:], flush=True)
os.write(terminal, b"exit\r")
try:
    while os.read(terminal, 4096):
        pass
except OSError:
    pass
os.waitpid(pid, 0)
`

func TestEditorInTerminal(t *testing.T) {
	folder := t.TempDir()
	self := kraitIn(t, folder, testenv.Lib(t))
	cmd := exec.Command(testenv.CPython(t), "-c", typist, self.Path,
		"", "Python",
		"divm\t9000, 7)\r", "(1285, 5)", // completion
		"\x1bOA\x7f\x7f11)\r", "(818, 2)", // history
		"\x12divmod(9000, 7\r", "r-search", // a search of the history
		"\r", "(1285, 5)",
		"1 / 0\r", "\x1b[1;35mZeroDivisionError",
	)
	cmd.Env = append(self.Env, "TERM=xterm")
	if screen, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, screen)
	}
	history, err := os.ReadFile(filepath.Join(folder, ".python_history"))
	if err != nil || !strings.Contains(string(history), "divmod(9000, 11)") {
		t.Errorf("%v: history %q", err, history)
	}
}

// Command krait-bench compares krait's tiers, Python's ways to format text, and krait with other
// Pythons. docs/bench.md describes it.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/krait/krait/bench"
)

const usage = `usage: krait-bench tiers  [OPTIONS] SCRIPT [ARGS]
       krait-bench format [OPTIONS] [--only GROUP] [--setup CODE] [--explain] [STATEMENT...]
       krait-bench suite  [OPTIONS] [NAME...]

tiers   runs a script interpreted and with the JIT, and shows its hot functions
format  times %, str.format, f-strings, Template, + and join, and your statements
suite   runs the built-in workloads, or those whose names start with a NAME

  --python PATH   put another Python beside krait; may be repeated
  --runs N        time each N times after a warm-up (default 6, at least 3)
  --timeout TIME  give up on a run after so long, as in 90 or 2m (default 2m)
  --json          print JSON instead of tables
  --benchstat     print Go's benchmark format instead of tables
  --html FILE     also write a page with charts
  --only GROUP    measure only strings, ints, floats, padded, objects or yours; may be repeated
  --setup CODE    run CODE once before each STATEMENT; may be repeated
  --explain       show each statement's bytecode and optimised IR
`

// The exit statuses besides zero.
const (
	statusFailed      = 1
	statusMisuse      = 2
	statusInterrupted = 130
)

type command struct {
	bench.Options
	name                     string
	args, only, setup        []string
	json, benchstat, explain bool
	html                     string
}

func main() {
	c, err := parse(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		os.Stdout.WriteString(usage)
		return
	} else if err != nil {
		fmt.Fprintf(os.Stderr, "krait-bench: %v\n%s", err, usage)
		os.Exit(statusMisuse)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	problems, err := c.run(ctx)
	if ctx.Err() != nil {
		os.Exit(statusInterrupted)
	}
	stop()
	if err != nil {
		problems = append(problems, err.Error())
	}
	for _, problem := range problems {
		fmt.Fprintln(os.Stderr, "krait-bench:", problem)
	}
	if len(problems) > 0 {
		os.Exit(statusFailed)
	}
}

func parse(args []string) (*command, error) {
	if len(args) == 0 {
		return nil, errors.New("name a command")
	}
	c := &command{name: args[0], Options: bench.Options{Timeout: 2 * time.Minute}}
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	adding := func(list *[]string) func(string) error {
		return func(item string) error { *list = append(*list, item); return nil }
	}
	flags.Func("python", "", adding(&c.Pythons))
	flags.Func("timeout", "", c.setTimeout)
	flags.IntVar(&c.Runs, "runs", bench.DefaultRuns, "")
	flags.BoolVar(&c.json, "json", false, "")
	flags.BoolVar(&c.benchstat, "benchstat", false, "")
	flags.StringVar(&c.html, "html", "", "")
	switch c.name {
	case "-h", "--help", "help":
		return nil, flag.ErrHelp
	case "format":
		flags.Func("only", "", adding(&c.only))
		flags.Func("setup", "", adding(&c.setup))
		flags.BoolVar(&c.explain, "explain", false, "")
	case "tiers", "suite":
	default:
		return nil, fmt.Errorf("there is no command %q", c.name)
	}
	// Options may follow a statement or a name, but what follows a script is the script's.
	for args = args[1:]; len(args) > 0; {
		if err := flags.Parse(args); err != nil {
			return nil, err
		}
		taken := min(flags.NArg(), 1)
		if c.name == "tiers" {
			taken = flags.NArg()
		}
		c.args, args = append(c.args, flags.Args()[:taken]...), flags.Args()[taken:]
	}
	switch {
	case c.name == "tiers" && len(c.args) == 0:
		return nil, errors.New("name a script")
	case c.Runs < bench.LeastRuns:
		return nil, fmt.Errorf("it takes at least %d runs to tell a difference from noise", bench.LeastRuns)
	case slices.ContainsFunc(c.only, func(group string) bool { return !slices.Contains(bench.FormatGroups(), group) }):
		return nil, fmt.Errorf("--only takes one of %s", strings.Join(bench.FormatGroups(), ", "))
	case len(c.args) == 0 && (len(c.setup) > 0 || slices.Contains(c.only, "yours")):
		return nil, errors.New("give a statement to time")
	case c.json && c.benchstat:
		return nil, errors.New("choose one of --json and --benchstat")
	}
	return c, nil
}

func (c *command) setTimeout(text string) (err error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	if c.Timeout, err = time.ParseDuration(text); err != nil || c.Timeout <= 0 {
		return errors.New("give a time above zero, such as 90 or 2m")
	}
	return nil
}

// findKrait prefers the krait that was installed with this command.
func findKrait() (string, error) {
	self, _ := os.Executable() // without it, PATH remains
	for _, name := range [...]string{filepath.Join(filepath.Dir(self), "krait"), "krait"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("krait is neither beside krait-bench nor on PATH: `make build` puts both in bin/")
}

func isTerminal(f *os.File) bool {
	info, err := f.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (c *command) measure(ctx context.Context) (*bench.Report, error) {
	if isTerminal(os.Stderr) {
		var clear func()
		c.Progress, clear = bench.ProgressBar(os.Stderr)
		defer clear()
	}
	switch c.name {
	case "tiers":
		return bench.Tiers(ctx, c.Options, c.args)
	case "format":
		return bench.Format(ctx, c.Options, c.only, bench.Statements{Setup: strings.Join(c.setup, "\n"), Statements: c.args}, c.explain)
	}
	return bench.Suite(ctx, c.Options, c.args)
}

func (c *command) run(ctx context.Context) (problems []string, err error) {
	if c.Krait, err = findKrait(); err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Dir(c.html)); err != nil {
		return nil, fmt.Errorf("cannot write the page: %w", err) // said before minutes of measuring
	}
	report, err := c.measure(ctx)
	switch {
	case err != nil:
		return nil, err
	case c.json:
		err = report.WriteJSON(os.Stdout)
	case c.benchstat:
		err = report.WriteBenchstat(os.Stdout)
	default:
		err = report.WriteText(os.Stdout, isTerminal(os.Stdout))
	}
	if err == nil && c.html != "" {
		var page bytes.Buffer
		if err = report.WriteHTML(&page); err == nil {
			err = os.WriteFile(c.html, page.Bytes(), 0o666)
		}
	}
	return report.Problems(), err
}

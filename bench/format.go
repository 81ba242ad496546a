package bench

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed statement.py
var statementTimer []byte

// paths names the ways to format, in the order of a subject's statements.
var paths = [...]string{"%", "str.format", "f-string", "Template", "+", "join"}

// subject is one kind of value, formatted to the same text in each way.
type subject struct {
	name, setup, inputs string
	template            string
	statements          [len(paths)]string
}

var subjects = [...]subject{
	{name: "strings", inputs: "a, b = 'user%d' % i, 'room%d' % (i * 7)", template: "$a is in $b", statements: [...]string{
		`"%s is in %s" % (a, b)`, `"{} is in {}".format(a, b)`, `f"{a} is in {b}"`,
		`template.substitute(a=a, b=b)`, `a + " is in " + b`, `"".join((a, " is in ", b))`,
	}},
	{name: "ints", inputs: "a, b = i * 37, i * 7919 + 1000", template: "$a of $b", statements: [...]string{
		`"%d of %d" % (a, b)`, `"{} of {}".format(a, b)`, `f"{a} of {b}"`,
		`template.substitute(a=a, b=b)`, `str(a) + " of " + str(b)`, `"".join((str(a), " of ", str(b)))`,
	}},
	{name: "floats", inputs: "a, b = i * 1.37, i / 7", template: "$a at $b", statements: [...]string{
		`"%.2f at %.3f" % (a, b)`, `"{:.2f} at {:.3f}".format(a, b)`, `f"{a:.2f} at {b:.3f}"`,
		`template.substitute(a=format(a, ".2f"), b=format(b, ".3f"))`,
		`format(a, ".2f") + " at " + format(b, ".3f")`, `"".join((format(a, ".2f"), " at ", format(b, ".3f")))`,
	}},
	{name: "padded", inputs: "a, b = 'item%d' % i, i * 37", template: "$a|$b", statements: [...]string{
		`"%-12s|%6d" % (a, b)`, `"{:<12}|{:6}".format(a, b)`, `f"{a:<12}|{b:6}"`,
		`template.substitute(a=a.ljust(12), b=str(b).rjust(6))`,
		`a.ljust(12) + "|" + str(b).rjust(6)`, `"".join((a.ljust(12), "|", str(b).rjust(6)))`,
	}},
	{name: "objects", setup: `
class Length:
    def __init__(self, digits): self.digits = digits
    def __format__(self, unit): return self.digits + unit
`, inputs: "a = Length(str(i * 37))", template: "about $a.", statements: [...]string{
		`"about %s." % format(a, "km")`, `"about {:km}.".format(a)`, `f"about {a:km}."`,
		`template.substitute(a=format(a, "km"))`, `"about " + format(a, "km") + "."`, `"".join(("about ", format(a, "km"), "."))`,
	}},
}

// Statements are the user's own, to be timed after the formatting paths.
type Statements struct {
	Setup      string
	Statements []string
}

// ownGroup is the group of the user's statements.
const ownGroup = "yours"

// Format measures each formatting path on each kind of value, and the user's statements. With
// explain it adds each one's bytecode and optimised IR. If only names any groups, the other
// kinds of value are left out.
func Format(ctx context.Context, o Options, only []string, own Statements, explain bool) (*Report, error) {
	chosen := slices.DeleteFunc(slices.Clone(subjects[:]), func(s subject) bool { return len(only) > 0 && !slices.Contains(only, s.name) })
	return measureStatements(ctx, o, chosen, own, explain)
}

// FormatGroups returns the names of the groups that Format can measure.
func FormatGroups() (names []string) {
	for _, s := range subjects {
		names = append(names, s.name)
	}
	return append(names, ownGroup)
}

func measureStatements(ctx context.Context, o Options, subjects []subject, own Statements, explain bool) (*Report, error) {
	s, err := start(ctx, o, "format")
	if err != nil {
		return nil, err
	}
	defer s.close()
	timer, figures := filepath.Join(s.scratch, "statement.py"), filepath.Join(s.scratch, "figures")
	if err := os.WriteFile(timer, statementTimer, 0o600); err != nil {
		return nil, err
	}
	timing := func(b Benchmark, setup, inputs string, expected *expectation) job {
		sample := func(got *outcome) error { return readFigures(figures, got) }
		return job{Benchmark: &b, args: []string{timer, setup, inputs, b.Statement, figures}, expected: expected, sample: sample}
	}
	groups := make([][]job, len(subjects)+1)
	for i, subject := range subjects {
		same := new(expectation)
		for j, statement := range subject.statements {
			setup := subject.setup
			if paths[j] == "Template" {
				setup += fmt.Sprintf("import string; template = string.Template(%q)", subject.template)
			}
			groups[i] = append(groups[i], timing(Benchmark{Group: subject.name, Name: paths[j], Statement: statement}, setup, subject.inputs, same))
		}
	}
	for i, statement := range own.Statements {
		b := Benchmark{Group: ownGroup, Name: fmt.Sprintf("#%d", i+1), Statement: strings.TrimSpace(statement)}
		groups[len(subjects)] = append(groups[len(subjects)], timing(b, own.Setup, "", new(expectation)))
	}
	if err := s.measure(ctx, groups...); err != nil {
		return nil, err
	}
	s.report.markFastest()
	for _, j := range slices.Concat(groups...) {
		if explain && j.Results[len(j.Results)-1].Status == OK {
			dump := s.run(ctx, slices.Concat([]string{o.Krait, "--jit=auto", "--dump=bytecode,ssa:measured"}, j.args))
			j.Explanation = string(dump.errors)
		}
	}
	return s.report, ctx.Err()
}

// readFigures takes what statement.py has written.
func readFigures(file string, got *outcome) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return fmt.Errorf("the statement ended the process")
	}
	var allocations float64
	if n, err := fmt.Sscan(string(text), &got.seconds, &allocations); n == 0 {
		return err
	} else if n == 2 {
		got.allocations = &allocations
	}
	got.peakBytes = 0 // that of the process says nothing about the statement
	return os.Remove(file)
}

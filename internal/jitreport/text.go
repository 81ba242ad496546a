package jitreport

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"
	"unicode"
)

// plain keeps a user's text from steering a terminal or breaking a table.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

func where(file string, line int) string {
	return fmt.Sprintf("%s:%d", plain(filepath.Base(file)), line)
}

func (r *Report) headline() string {
	return fmt.Sprintf("%.2f s with --jit=%s, %.0f%% of it in native code; %s to compile %s",
		r.Seconds, r.Mode, 100*r.NativeShare, milliseconds(r.CompileSeconds), kilobytes(r.CodeBytes))
}

func milliseconds(seconds float64) string { return fmt.Sprintf("%.1f ms", 1000*seconds) }
func kilobytes(n int) string              { return fmt.Sprintf("%.1f kB", float64(n)/1000) }

// cost returns the cells for the number, the time and the size of a function's compilations.
func (f *Function) cost() [3]string {
	if f.Compilations == 0 {
		return [...]string{"-", "-", "-"}
	}
	return [...]string{fmt.Sprint(f.Compilations), milliseconds(f.CompileSeconds), kilobytes(f.CodeBytes)}
}

// WriteText writes the report for a terminal.
func (r *Report) WriteText(w io.Writer) error {
	t := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(t, "JIT report: %s\n\n  time\ttier\tcompiles\tcompile time\tcode\tfunction\n", r.headline())
	for _, f := range r.Functions {
		cost := f.cost()
		fmt.Fprintf(t, "%5.1f%%\t%s\t%s\t%s (%s)\n", 100*f.Share, f.Tier, strings.Join(cost[:], "\t"), plain(f.Name), where(f.File, f.Line))
	}
	for _, f := range r.Functions {
		if f.Note != "" {
			fmt.Fprintf(t, "\n%s: %s\n", plain(f.Name), f.Note)
		}
		if len(f.Deoptimizations) > 0 {
			fmt.Fprintf(t, "\n%s went back to the interpreter:\n", plain(f.Name))
		}
		for _, d := range f.Deoptimizations {
			fmt.Fprintf(t, "%9dx\t%s\t%s\n\t\t  %s\n", d.Count, where(d.File, d.Line), plain(d.Reason), plain(d.Source))
		}
	}
	if len(r.GoCalls) > 0 {
		fmt.Fprint(t, "\nLines whose native code calls into Go most:\n")
	}
	for _, c := range r.GoCalls {
		fmt.Fprintf(t, "%9dx\t%s\t%s\t(%s)\n", c.Count, where(c.File, c.Line), plain(c.Source), plain(c.Expression))
	}
	return t.Flush()
}

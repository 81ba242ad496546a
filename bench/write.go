package bench

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"
)

// printable keeps a user's text from steering the terminal or breaking a row.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}

// bar draws a fraction of width cells, to an eighth of one.
func bar(fraction float64, width int) string {
	eighths := int(math.Ceil(fraction * float64(8*width)))
	return strings.Repeat("█", eighths/8) + strings.TrimSpace(string([]rune(" ▏▎▍▌▋▊▉")[eighths%8]))
}

// ProgressBar returns an Options.Progress that redraws one line of a terminal, and what clears that.
func ProgressBar(terminal io.Writer) (progress func(done, total int, label string), clear func()) {
	const erase = "\r\x1b[K"
	return func(done, total int, label string) {
		fmt.Fprintf(terminal, "%s▕%-24s▏ %d/%d %.40s", erase, bar(float64(done)/float64(total), 24), done, total, printable(label))
	}, func() { fmt.Fprint(terminal, erase) }
}

// WriteText writes tables, with or without bars for the times.
func (r *Report) WriteText(w io.Writer, bars bool) error {
	var out bytes.Buffer
	for _, b := range r.Benchmarks {
		if b.Explanation != "" {
			fmt.Fprintf(&out, "== %s: %s\n", b.title(), printable(b.Statement))
			for line := range strings.Lines(b.Explanation) {
				fmt.Fprintln(&out, strings.TrimRight(printable(line), " "))
			}
		}
	}
	for _, t := range r.tables() {
		t.writeText(&out, bars)
	}
	fmt.Fprintln(&out, r.method())
	_, err := out.WriteTo(w)
	return err
}

func (t *table) writeText(out *bytes.Buffer, bars bool) {
	if t.Title != "" {
		fmt.Fprintln(out, t.Title)
	}
	var head row
	for _, c := range t.Columns {
		head.Cells = append(head.Cells, c.Title)
	}
	rows, widths := append([]row{head}, t.Rows...), make([]int, len(t.Columns))
	for _, r := range rows {
		for i, cell := range r.Cells {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	for _, r := range rows {
		line := ""
		for i, cell := range r.Cells {
			if t.Columns[i].Title == "" && bars { // the bars come before the notes
				line += fmt.Sprintf("  %-16s", bar(r.Bar, 16))
			}
			width := widths[i]
			if !t.Columns[i].Numeric {
				width = -width
			}
			line += fmt.Sprintf("  %*s", width, printable(cell))
		}
		fmt.Fprintln(out, strings.TrimRight(line, " "))
	}
	fmt.Fprintln(out)
}

// WriteJSON writes the whole report.
func (r *Report) WriteJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// WriteBenchstat writes each sample in Go's benchmark format, for benchstat -col /engine.
func (r *Report) WriteBenchstat(w io.Writer) error {
	writer := benchfmt.NewWriter(w)
	config := []benchfmt.Config{{Key: "goos", Value: []byte(r.OS), File: true}, {Key: "goarch", Value: []byte(r.Arch), File: true}}
	// A hyphen and digits at the end of a name would be read as a number of CPUs.
	word := strings.NewReplacer(" ", "_", "-", "_")
	for _, b := range r.Benchmarks {
		for _, result := range b.Results {
			name := strings.ToUpper(r.Command[:1]) + r.Command[1:] + "/" + b.title() + "/engine=" + result.Engine
			name = word.Replace(strings.Join(strings.Fields(printable(name)), " "))
			for _, seconds := range result.Samples {
				values := []benchfmt.Value{{Value: seconds * 1e9, Unit: "ns/op"}}
				if result.PeakBytes > 0 {
					values = append(values, benchfmt.Value{Value: float64(result.PeakBytes), Unit: "peak-RSS-bytes"})
				}
				if result.Allocations != nil {
					values = append(values, benchfmt.Value{Value: *result.Allocations, Unit: "allocs/op"})
				}
				if err := writer.Write(&benchfmt.Result{Config: config, Name: benchfmt.Name(name), Iters: 1, Values: values}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

//go:embed page.html
var page string

// WriteHTML writes one page that needs no other file and no script.
func (r *Report) WriteHTML(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"percent": func(fraction float64) string { return fmt.Sprintf("%.1f", 100*fraction) },
		"colour":  func(series int) int { return series % 5 },
	}).Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, map[string]any{"Report": r, "Method": r.method(), "Tables": r.tables()})
}

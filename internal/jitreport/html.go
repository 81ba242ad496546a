package jitreport

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"io"
	"strconv"
	"strings"
)

// head holds the page's style and script.
//
//go:embed head.html
var head string

// page writes markup. html/template is not used: linking it keeps every exported
// method of the engine in the executable, and costs each start its tables.
type page struct{ *bufio.Writer }

// printf escapes every string among its arguments.
func (p page) printf(format string, args ...any) {
	for i, arg := range args {
		if s, ok := arg.(string); ok {
			args[i] = html.EscapeString(strings.ToValidUTF8(s, "\ufffd"))
		}
	}
	fmt.Fprintf(p, format, args...)
}

// WriteHTML writes the report as one page that needs no other file.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{bufio.NewWriter(w)}
	fmt.Fprint(p, head)
	p.printf("<h1>JIT report</h1><p>%s.</p>\n", r.headline())
	p.printf(`<table><tr><th>Function<th colspan=2>Time<th>Tier<th class=n>Compiles<th class=n>Compile time<th class=n>Code<th class=n>Deoptimisations`)
	for i, f := range r.Functions {
		cost, exits := f.cost(), 0
		for _, d := range f.Deoptimizations {
			exits += d.Count
		}
		p.printf(`<tr><td><a href="#f%d">%s</a> <small>%s</small><td class=n>%.1f%%<td><span class="bar %s" style="width:%.0fpx"></span>`,
			i, f.Name, where(f.File, f.Line), 100*f.Share, f.Tier, 200*f.Share)
		p.printf("<td>%s<td class=n>%s<td class=n>%s<td class=n>%s<td class=n>%d\n", f.Tier, cost[0], cost[1], cost[2], exits)
	}
	p.printf("</table>\n")
	if len(r.GoCalls) > 0 {
		p.printf("<h2>Lines whose native code calls into Go most</h2><table><tr><th class=n>Calls<th>Line<th>Source<th>Mostly for")
		for _, c := range r.GoCalls {
			p.printf("<tr><td class=n>%d<td>%s<td><code>%s</code><td><code>%s</code>\n", c.Count, where(c.File, c.Line), c.Source, c.Expression)
		}
		p.printf("</table>\n")
	}
	for i, f := range r.Functions {
		p.printf(`<section id="f%d"><h2>%s <small>%s:%d, %s, %.1f%%</small></h2>`, i, f.Name, f.File, f.Line, f.Tier, 100*f.Share)
		p.function(&f)
		p.printf("</section>\n")
	}
	return p.Flush()
}

func (p page) function(f *Function) {
	if f.Note != "" {
		p.printf("<p>%s</p>", f.Note)
	}
	left := map[int]bool{}
	for _, d := range f.Deoptimizations {
		left[d.Line] = left[d.Line] || d.File == f.File
		p.printf(`<p class=exit><b>%d×</b> %s: %s <code>%s</code></p>`, d.Count, where(d.File, d.Line), d.Reason, d.Source)
	}
	if f.Listings == nil {
		return
	}
	var source, bytecode []row
	for i, text := range f.Listings.Source {
		source = append(source, row{f.Line + i, fmt.Sprintf("%4d  %s", f.Line+i, text), left[f.Line+i]})
	}
	line := 0
	for text := range strings.Lines(f.Listings.Bytecode) {
		// The first column has the line, where that changes; an instruction's offset ends in column 11.
		if fields := strings.Fields(text[:min(len(text), 11)]); len(fields) == 2 {
			line, _ = strconv.Atoi(fields[0])
		}
		bytecode = append(bytecode, row{line: line, text: strings.Join(strings.Fields(text[min(len(text), 4):]), " ")})
	}
	p.printf("<div class=panes>")
	p.pane("Source", source)
	p.pane("Bytecode", bytecode)
	if f.Listings.SSA != "" {
		p.pane("SSA", markedRows(f.Listings.SSA))
		p.pane("Machine code", markedRows(f.Listings.Machine))
	}
	p.printf("</div>")
}

// row is a row of a listing, with the source line that it comes from, or 0.
type row struct {
	line    int
	text    string
	flagged bool
}

func markedRows(listing string) []row {
	var rows []row
	line := 0
	for text := range strings.Lines(listing) {
		if text = strings.TrimRight(text, "\n"); strings.HasPrefix(text, "line ") {
			line, _ = strconv.Atoi(strings.TrimSuffix(text[len("line "):], ":"))
			continue
		} else if strings.HasPrefix(text, "exit ") || strings.HasPrefix(text, "with barrier") {
			line = 0
		}
		rows = append(rows, row{line: line, text: text})
	}
	return rows
}

func (p page) pane(title string, rows []row) {
	p.printf("<div><h3>%s</h3><pre>", title)
	for _, r := range rows {
		class := ""
		if r.flagged {
			class = "flagged"
		}
		p.printf(`<span data-line="%d" class="%s">%s</span>`, r.line, class, r.text)
	}
	p.printf("</pre></div>")
}

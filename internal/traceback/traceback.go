// Package traceback prints exceptions as CPython does, without its library.
//
// It is part of the engine's insides and is not offered as an API.
package traceback

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

// How much of a report is shown.
const (
	maxGroupWidth = 15
	maxGroupDepth = 10
	maxRepeats    = 3
)

// Format returns the report of an uncaught exception, with those chained to it.
// Errors that arise on the way are noted in the report or dropped.
func Format(t *object.Thread, e *object.Exception) string { return format(t, e, false) }

// FormatForStderr is Format, in colour if sys.stderr and the user's settings call for it.
func FormatForStderr(t *object.Thread, e *object.Exception) string {
	return format(t, e, wantsColor(t))
}

func format(t *object.Thread, e *object.Exception, color palette) string {
	r := &report{t: t, palette: color, seen: map[*object.Exception]bool{}, files: map[string][]string{}}
	r.chain(e)
	return r.out.String()
}

// FormatStack returns the frames of a traceback under their heading, or "" if there are none.
func FormatStack(t *object.Thread, tb *object.Traceback) string {
	r := &report{t: t, files: map[string][]string{}}
	r.stack("Traceback", "| ", tb)
	return r.out.String()
}

type report struct {
	palette
	t     *object.Thread
	out   strings.Builder
	seen  map[*object.Exception]bool
	files map[string][]string
	depth int // of exception groups
}

// write adds lines of text, within the margin of the current group.
func (r *report) write(text string) { r.writeWith("| ", text) }

func (r *report) writeWith(margin, text string) {
	for line := range strings.Lines(text) {
		if r.depth > 0 {
			r.out.WriteString(strings.Repeat("  ", r.depth) + margin)
		}
		r.out.WriteString(line)
	}
}

// chain writes e after its causes, and reports whether it ended with a group's closing rule.
func (r *report) chain(e *object.Exception) (closed bool) {
	type link struct {
		e          *object.Exception
		transition string
	}
	var links []link
	for transition := ""; e != nil; {
		r.seen[e] = true
		links = append(links, link{e, transition})
		switch {
		case e.Cause != nil && !r.seen[e.Cause]:
			e, transition = e.Cause, "\nThe above exception was the direct cause of the following exception:\n\n"
		case e.Context != nil && !e.SuppressContext && !r.seen[e.Context]:
			e, transition = e.Context, "\nDuring handling of the above exception, another exception occurred:\n\n"
		default:
			e = nil
		}
	}
	for _, l := range slices.Backward(links) {
		if members := r.attr(l.e.Value(), "exceptions"); l.e.Class().IsSubtype(object.BaseExceptionGroup) && members.Tuple() != nil {
			closed = r.group(l.e, members.Tuple().Items()) || closed
		} else {
			r.stack("Traceback", "| ", l.e.Traceback)
			r.summary(l.e)
		}
		r.write(l.transition)
	}
	return closed
}

func (r *report) group(e *object.Exception, members []object.Value) (closed bool) {
	if r.depth > maxGroupDepth {
		r.write(fmt.Sprintf("... (max_group_depth is %d)\n", maxGroupDepth))
		return false
	}
	defer func(depth int) { r.depth = depth }(r.depth)
	margin := "| "
	if r.depth == 0 {
		r.depth, margin = 1, "+ "
	}
	r.stack("Exception Group Traceback", margin, e.Traceback)
	r.summary(e)
	for _, member := range members {
		r.seen[member.Exception()] = true
	}
	indent, corner := strings.Repeat("  ", r.depth), "+-"
	rule := func(title any) {
		fmt.Fprintf(&r.out, "%s%s+---------------- %v ----------------\n", indent, corner, title)
		corner = "  "
	}
	r.depth++
	for i, member := range members[:min(len(members), maxGroupWidth)] {
		rule(i + 1)
		closed = r.chain(member.Exception())
	}
	if hidden := len(members) - maxGroupWidth; hidden > 0 {
		rule("...")
		r.write(fmt.Sprintf("and %d more exception%s\n", hidden, plural(hidden)))
		closed = false
	}
	if !closed {
		r.out.WriteString(indent + "  +------------------------------------\n")
	}
	return true
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

func (r *report) stack(heading, margin string, tb *object.Traceback) {
	var entries []*object.Traceback
	for ; tb != nil; tb = tb.Next {
		entries = append(entries, tb)
	}
	if limit := r.t.Engine.Sys.Get("tracebacklimit"); !limit.IsNil() && limit.IsInt() {
		if n, fits := limit.Int64(); limit.Sign() <= 0 {
			entries = nil
		} else if fits && n < int64(len(entries)) {
			entries = entries[len(entries)-int(n):]
		}
	}
	if len(entries) > 0 {
		r.writeWith(margin, heading+" (most recent call last):\n")
	}
	for len(entries) > 0 {
		n := 1
		for n < len(entries) && sameLine(entries[0], entries[n]) {
			n++
		}
		for _, entry := range entries[:min(n, maxRepeats)] {
			r.frame(entry)
		}
		if hidden := n - maxRepeats; hidden > 0 {
			r.write(fmt.Sprintf("  [Previous line repeated %d more time%s]\n", hidden, plural(hidden)))
		}
		entries = entries[n:]
	}
}

func sameLine(a, b *object.Traceback) bool {
	x, y := a.Frame.Code(), b.Frame.Code()
	return a.Line() == b.Line() && x.Filename == y.Filename && x.Name == y.Name
}

func (r *report) frame(tb *object.Traceback) {
	code := tb.Frame.Code()
	at := code.PositionAt(tb.Lasti)
	if at.Line < 0 {
		at.Line = tb.Line()
	}
	file, line := code.Filename, any(at.Line)
	if strings.HasPrefix(file, "<stdin>-") {
		file = "<stdin>"
	}
	if at.Line < 0 {
		line = "None"
	}
	r.write(r.place(file, fmt.Sprint(line)) + ", in " + r.paint(magenta, code.Name) + "\n")
	lines, known := r.files[code.Filename]
	if !known {
		lines = SourceLines(r.t, code.Filename, tb.Frame.Frame().Func.Globals)
		r.files[code.Filename] = lines
	}
	r.write(r.excerpt(lines, at))
}

// summary writes what follows the frames: the class, the message and the notes.
func (r *report) summary(e *object.Exception) {
	name := ClassName(r.t, e.Class())
	if e.Class().IsSubtype(object.SyntaxError) {
		r.syntaxError(name, e.Value())
	} else if message := r.show(r.t.Str, e.Value(), "exception str") + r.hint(e); message != "" {
		r.write(r.paint(boldMagenta, name) + ": " + r.paint(magenta, message) + "\n")
	} else {
		r.write(r.paint(boldMagenta, name) + "\n")
	}
	switch notes, err := r.t.OptionalAttr(e.Value(), r.t.Intern("__notes__")); {
	case err != nil:
		r.write("Ignored error getting __notes__: " + r.show(r.t.Repr, object.AsException(err).Value(), "__notes__ repr") + "\n")
	case notes.Absent():
	case notes.Type().Is(object.IsSequence):
		items, _ := r.t.Collect(notes)
		for _, note := range items {
			r.write(r.show(r.t.Str, note, "note str") + "\n")
		}
	default:
		r.write(r.show(r.t.Repr, notes, "__notes__ repr") + "\n")
	}
}

// ClassName returns the name under which a class of exceptions is reported.
func ClassName(t *object.Thread, class *object.Type) string {
	module, err := t.GetAttrString(class.Value(), "__module__")
	if err != nil || module.Str() == nil {
		return "<unknown>." + class.QualName
	} else if name := module.Str().String(); name != "builtins" && name != "__main__" {
		return name + "." + class.QualName
	}
	return class.QualName
}

func (r *report) show(convert func(object.Value) (*object.Str, error), v object.Value, what string) string {
	s, err := convert(v)
	if err != nil {
		return "<" + what + "() failed>"
	}
	return s.String()
}

// attr returns an attribute, or None if it cannot be had.
func (r *report) attr(v object.Value, name string) object.Value {
	attr, err := r.t.OptionalAttr(v, r.t.Intern(name))
	if err != nil {
		return object.None
	}
	return attr.OrNone()
}

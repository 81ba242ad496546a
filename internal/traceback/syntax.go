package traceback

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// syntaxError writes the place and the message of a SyntaxError.
func (r *report) syntaxError(class string, e object.Value) {
	text := func(name, fallback string) string {
		if v := r.attr(e, name); !v.IsNone() {
			if s := r.show(r.t.Str, v, "exception str"); s != "" {
				return s
			}
		}
		return fallback
	}
	line, suffix := text("lineno", ""), ""
	if line != "" {
		r.write(r.place(text("filename", "<string>"), line) + "\n")
	} else if file := text("filename", ""); file != "" {
		suffix = " (" + file + ")"
	}
	if source := r.attr(e, "text").Str(); source != nil {
		start, _ := r.attr(e, "offset").Int64()
		end, _ := r.attr(e, "end_offset").Int64()
		if line != text("end_lineno", "") {
			end = int64(source.Len()) + 1
		}
		r.write(r.pointAt(source.String(), int(start), int(end)))
	}
	r.write(r.paint(boldMagenta, class) + ": " + r.paint(magenta, text("msg", "<no detail available>")) + suffix + "\n")
}

// pointAt quotes a line with carets under the characters from start up to end, counted from 1.
func (p palette) pointAt(source string, start, end int) string {
	line := strings.TrimRight(source, "\n")
	shown := strings.TrimLeft(line, " \n\f")
	clamp := func(offset int) int {
		if source != "" && offset > wtf8.Count(source) {
			return wtf8.Count(line) + 1
		}
		return min(offset, len(source)+1)
	}
	start, end = clamp(start), clamp(end)
	column := start - 1 - (len(line) - len(shown))
	if column < 0 {
		return "    " + shown + "\n"
	}
	var padding []byte
	for _, c := range wtf8.All(shown[:wtf8.Offset(shown, column)]) {
		if !ucd.IsSpace(c) { // Tabs stay, to keep the carets aligned.
			c = ' '
		}
		padding = wtf8.Append(padding, c)
	}
	width := max(end-start, 1)
	from, to := wtf8.Offset(shown, column), wtf8.Offset(shown, column+width)
	return "    " + shown[:from] + p.paint(boldRed, shown[from:to]) + shown[to:] + "\n    " +
		string(padding) + p.paint(boldRed, strings.Repeat("^", width)) + "\n"
}

package traceback

import (
	"os"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ucd"
	"github.com/krait/krait/internal/wtf8"
)

// palette is true for a report in colour.
type palette bool

// The terminal's codes for the colours.
const (
	red         = "31"
	boldRed     = "1;31"
	magenta     = "35"
	boldMagenta = "1;35"
)

func wantsColor(t *object.Thread) palette {
	if !host.ConfigOf(t).IgnoreEnvironment {
		_, never := os.LookupEnv("NO_COLOR")
		_, always := os.LookupEnv("FORCE_COLOR")
		switch choice := os.Getenv("PYTHON_COLORS"); {
		case choice == "0" || choice == "1":
			return choice == "1"
		case never || always || os.Getenv("TERM") == "dumb":
			return palette(always && !never)
		}
	}
	isTerminal, err := t.CallMethod(t.Engine.Sys.Get("stderr").OrNone(), t.Intern("isatty"))
	return err == nil && isTerminal == object.True
}

func (p palette) paint(color, text string) string {
	if !p {
		return text
	}
	return "\x1b[" + color + "m" + text + "\x1b[0m"
}

func (p palette) place(file, line string) string {
	return "  File " + p.paint(magenta, `"`+file+`"`) + ", line " + p.paint(magenta, line)
}

// highlight colours each run of marks, and the text above it.
func (p palette) highlight(line, marks string) (paintedLine, paintedMarks string) {
	for marks != "" {
		run := marks[:len(marks)-len(strings.TrimLeft(marks, marks[:1]))]
		end := 0
		for columns := 0; columns < len(run) && end < len(line); columns++ {
			c, size := wtf8.Decode(line[end:])
			if end += size; ucd.IsWide(c) {
				columns++
			}
		}
		text := line[:end]
		line, marks = line[end:], marks[len(run):]
		switch run[0] {
		case '^':
			text, run = p.paint(boldRed, text), p.paint(boldRed, run)
		case '~':
			text, run = p.paint(red, text), p.paint(red, run)
		}
		paintedLine, paintedMarks = paintedLine+text, paintedMarks+run
	}
	return paintedLine + line, paintedMarks
}

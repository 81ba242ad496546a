package emit

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"
)

// Dump disassembles the function that was emitted last.
func (e *Emitter) Dump(w io.Writer, out Output) {
	notes := e.notes(out)
	var text strings.Builder
	for pc := 0; pc < out.PoolOffset; {
		for _, note := range notes[pc] {
			fmt.Fprintf(&text, "%s:\n", note)
		}
		instruction, size := e.arch.Disassemble(out.Code[pc:out.PoolOffset], pc)
		fmt.Fprintf(&text, "  %5x  %s\n", pc, instruction)
		pc += size
	}
	for pc := len(out.Code) - 8*len(e.pooled); pc < len(out.Code); pc += 8 {
		word := binary.LittleEndian.Uint64(out.Code[pc:])
		fmt.Fprintf(&text, "  %5x  word %#x (%g)\n", pc, word, math.Float64frombits(word))
	}
	fmt.Fprintln(w, text.String())
}

// lineMark is where the code of a source line starts.
type lineMark struct {
	label Label
	line  int32
}

func (e *Emitter) markLine(line int32) {
	if line != 0 && (len(e.lines) == 0 || e.lines[len(e.lines)-1].line != line) {
		e.lines = append(e.lines, lineMark{e.NewLabel(), line})
		e.Bind(e.lines[len(e.lines)-1].label)
	}
}

// notes names the places in the code.
func (e *Emitter) notes(out Output) map[int][]string {
	notes := map[int][]string{}
	note := func(l Label, text string) {
		at := int(e.offset(l))
		notes[at] = append(notes[at], text)
	}
	for _, call := range out.Calls {
		if h := call.Site.Helper; h != nil {
			note(call.label, fmt.Sprint("after ", h))
		}
	}
	for _, b := range e.Func.Blocks {
		text := b.String()
		if b.Loop != nil {
			text += fmt.Sprintf(" (loop %v)", b.Loop.Header)
		}
		if b.Cold {
			text += " (cold)"
		}
		note(e.blocks[b.ID], text)
	}
	for _, mark := range e.lines {
		note(mark.label, fmt.Sprint("line ", mark.line))
	}
	for _, run := range e.runs {
		note(run.start, "with barrier")
	}
	for i, site := range e.Func.Exits {
		note(e.exits[i], strings.TrimSpace(fmt.Sprintf("exit %d %s", i, site.State.Description())))
	}
	for routine, name := range [...]string{ExitRoutine: "exit routine", CallRoutine: "call routine", FailRoutine: "fail routine"} {
		if l := e.routines[routine]; l != 0 {
			note(l, name)
		}
	}
	return notes
}

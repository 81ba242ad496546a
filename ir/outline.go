package ir

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// Source is a bytecode instruction with its place in the register code. Tracing needs these to
// report the instructions that left no register code of their own.
type Source struct {
	bytecode.Instruction
	Line int
	// StartsLine marks an instruction at which a line event may happen.
	StartsLine bool
	// PC is the first register instruction that runs after all earlier bytecode has.
	PC int32
	// To and Handler are the indices of the instructions that a jump and an exception go to; Handler may be -1.
	To, Handler int32
	// HandlerDepth is how much of the stack an exception leaves, and Lasti whether it adds its origin.
	HandlerDepth int
	Lasti        bool
	// Handling counts the exception handlers under way.
	Handling int
	// Stack says where the entries of the stack are before an instruction that starts a line.
	// It is nil if the instruction is unreachable, or was fused with the one before.
	Stack []Operand
}

// Outline returns the program's bytecode. It translates the code once more to find it, so that
// programs that are never traced keep nothing.
func (p *Program) Outline(t *object.Thread) []Source {
	if p.outline != nil {
		return p.outline
	}
	fl := new(flow)
	fl.analyse(p.Code.Code)
	outline, lines := make([]Source, len(fl.source)), make([]int, 0, len(p.Code.Code.Code)/2)
	for span := range p.Code.Spans() {
		for len(lines) < min(span.End/2, cap(lines)) {
			lines = append(lines, span.Line)
		}
	}
	current, started := -1, false
	for i, in := range fl.source {
		at, s := fl.points[i], &outline[i]
		*s = Source{Instruction: in, Line: -1, To: at.target, Handler: -1, Handling: int(at.handling)}
		if in.Offset/2 < len(lines) {
			s.Line = lines[in.Offset/2]
		}
		if at.handler > 0 && at.depth >= 0 {
			h := fl.handlers[at.handler-1]
			s.Handler, s.HandlerDepth, s.Lasti = fl.index(h.Target), h.Depth, h.Lasti
		}
		switch in.Op {
		case bytecode.Resume:
			started = true
		case bytecode.EndFor, bytecode.EndSend, bytecode.EndAsyncFor:
		default:
			if started {
				s.StartsLine, current = s.Line >= 0 && (s.Line != current || at.label), s.Line
			}
		}
	}
	// The first translation succeeded, so this one does.
	_, _ = translate(t, p.Code, nil, func(tr *translator) {
		s := &outline[tr.index]
		if s.PC = tr.points[tr.index].pc; s.StartsLine {
			s.Stack = append([]Operand{}, tr.stack...)
		}
	})
	// What was fused runs with the instruction before it. What is unreachable must not seem to.
	for i := 1; i < len(outline); i++ {
		outline[i].PC = max(outline[i].PC, outline[i-1].PC)
		if fl.points[i].depth < 0 && fl.points[i-1].depth >= 0 {
			outline[i].PC = nextPC(outline[i+1:], int32(len(p.Instrs)))
		}
	}
	p.outline = outline
	return p.outline
}

// nextPC returns the first PC that the translation noted in the rest of an outline, or else end.
func nextPC(rest []Source, end int32) int32 {
	if i := slices.IndexFunc(rest, func(s Source) bool { return s.PC > 0 }); i >= 0 {
		return rest[i].PC
	}
	return end
}

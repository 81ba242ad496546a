package ir

import (
	"fmt"

	"github.com/krait/krait/frontend/bytecode"
)

// point is what holds on entry to a bytecode instruction, whichever way control comes.
type point struct {
	depth    int32 // of the stack; -1 if the instruction is unreachable
	handling int32 // exception handlers under way
	handler  int32 // one more than the index of the handler that covers it
	target   int32 // the index of the instruction that it jumps to
	pc       int32 // of its first register instruction
	label    bool
}

// malformed is the panic by which a translation gives up.
type malformed string

func reject(format string, args ...any) { panic(malformed(fmt.Sprintf(format, args...))) }

// flow follows the bytecode's stack, and checks that all paths agree on it.
type flow struct {
	source   []bytecode.Instruction
	handlers []bytecode.Handler
	points   []point
	indexAt  []int32 // by code unit: one more than the index of the instruction that starts there
	limit    int
	pending  []int32
}

// analyse fills fl, whose memory it reuses.
func (fl *flow) analyse(code *bytecode.Code) {
	source, err := code.InstructionsIn(fl.source)
	if err != nil {
		reject("%v", err)
	}
	handlers, err := code.Handlers()
	if err != nil {
		reject("%v", err)
	}
	fl.source, fl.handlers, fl.limit, fl.pending = source, handlers, code.StackSize, fl.pending[:0]
	fl.points = append(fl.points[:0], make([]point, len(source))...)
	fl.indexAt = append(fl.indexAt[:0], make([]int32, len(code.Code)/2+1)...)
	covering := 0
	for i, in := range source {
		fl.indexAt[in.Start/2], fl.points[i].depth = int32(i+1), -1
		for covering < len(handlers) && handlers[covering].End <= in.Offset {
			covering++
		}
		if covering < len(handlers) && handlers[covering].Start <= in.Offset {
			fl.points[i].handler = int32(covering + 1)
		}
	}
	fl.reach(0, 0, 0)
	for len(fl.pending) > 0 {
		i := fl.pending[len(fl.pending)-1]
		fl.pending = fl.pending[:len(fl.pending)-1]
		fl.follow(i)
	}
}

func (fl *flow) index(offset int) int32 {
	if offset/2 >= len(fl.indexAt) || fl.indexAt[offset/2] == 0 {
		reject("no instruction starts at offset %d", offset)
	}
	return fl.indexAt[offset/2] - 1
}

func (fl *flow) reach(i int32, depth int, handling int32) {
	switch {
	case int(i) >= len(fl.points):
		reject("control runs off the end")
	case depth < 0 || depth > fl.limit:
		reject("the stack leaves its bounds at offset %d", fl.source[i].Offset)
	case fl.points[i].depth < 0:
		fl.points[i].depth, fl.points[i].handling = int32(depth), handling
		fl.pending = append(fl.pending, i)
	case int(fl.points[i].depth) != depth:
		reject("paths disagree on the stack at offset %d", fl.source[i].Offset)
	}
}

func (fl *flow) follow(i int32) {
	in, at := fl.source[i], &fl.points[i]
	depth, handling := int(at.depth)+in.Op.StackEffect(in.Arg), at.handling
	switch in.Op {
	case bytecode.PushExcInfo:
		handling++
	case bytecode.PopExcept:
		handling--
	}
	if at.handler > 0 {
		h := fl.handlers[at.handler-1]
		if h.Depth > int(at.depth) {
			reject("a handler expects more stack than there is at offset %d", in.Offset)
		}
		entered := h.Depth + 1
		if h.Lasti {
			entered++
		}
		target := fl.index(h.Target)
		fl.reach(target, entered, handling)
		fl.points[target].label = true
	}
	if in.Target >= 0 {
		at.target = fl.index(in.Target)
		if in.Op == bytecode.ForIter {
			// An exhausted iterator is popped at once, and the END_FOR and POP_TOP are skipped.
			at.target += 2
			fl.reach(at.target, depth-2, handling)
		} else {
			fl.reach(at.target, depth, handling)
		}
		fl.points[at.target].label = true
	}
	if !in.Op.Info().Terminates {
		fl.reach(i+1, depth, handling)
	}
}

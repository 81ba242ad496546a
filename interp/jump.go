package interp

import (
	"fmt"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

// A debugger may move a frame to another line if the stack there is a part of the one here.
// A stack is described by one of these letters for each entry, after a mark that it is reachable.
const (
	reachable     = "|"
	anyEntry      = "o"
	nullEntry     = "n"
	iteratorEntry = "i"
	handlingEntry = "x" // an exception, or the place of the one that was being handled
	originEntry   = "l"
)

// stackKinds describes the stack before each instruction.
func stackKinds(outline []ir.Source) []string {
	kinds, todo := make([]string, len(outline)), []int32{0}
	kinds[0] = reachable
	reach := func(i int32, stack string) {
		if int(i) < len(kinds) && kinds[i] == "" {
			kinds[i], todo = stack, append(todo, i)
		}
	}
	for ; len(todo) > 0; todo = todo[1:] {
		i := todo[0]
		s, before := &outline[i], kinds[i]
		if s.Handler >= 0 && s.HandlerDepth < len(before) {
			kept := before[:1+s.HandlerDepth]
			if s.Lasti {
				kept += originEntry
			}
			reach(s.Handler, kept+handlingEntry)
		}
		after := stackAfter(s, before)
		if s.Op == bytecode.ForIter {
			reach(s.To, after[:max(len(after)-2, 1)])
		} else if s.Op.IsJump() {
			reach(s.To, after)
		}
		if !s.Op.Info().Terminates {
			reach(i+1, after)
		}
	}
	return kinds
}

func stackAfter(s *ir.Source, stack string) string {
	top := len(stack) - 1
	size := max(len(stack)+s.Op.StackEffect(s.Arg), 1)
	ending := func(with string) string { return stack[:max(min(size-len(with), len(stack)), 1)] + with }
	switch s.Op {
	case bytecode.GetIter, bytecode.GetAiter:
		return ending(iteratorEntry)
	case bytecode.PushNull:
		return ending(nullEntry)
	case bytecode.PushExcInfo:
		return ending(handlingEntry + handlingEntry)
	case bytecode.Copy:
		return stack + stack[max(len(stack)-s.Arg, 0):][:1]
	case bytecode.Swap:
		swapped, other := []byte(stack), max(len(stack)-s.Arg, 0)
		swapped[top], swapped[other] = swapped[other], swapped[top]
		return string(swapped)
	case bytecode.LoadGlobal, bytecode.LoadAttr, bytecode.LoadSuperAttr:
		if s.Arg&1 != 0 {
			return ending(anyEntry + nullEntry)
		}
		return ending(anyEntry)
	case bytecode.Call, bytecode.CallKw, bytecode.CallFunctionEx:
		return ending(anyEntry)
	}
	return (stack + strings.Repeat(anyEntry, max(size-len(stack), 0)))[:size]
}

// misfit returns why a frame with one stack cannot go where the other is expected, or "".
func misfit(from, to string) string {
	fits := len(to) <= len(from)
	for i := 0; fits && i < len(to); i++ {
		have, want := from[i:i+1], to[i:i+1]
		fits = have == want || want == nullEntry || want == anyEntry && have != nullEntry
	}
	switch top := to[len(to)-1:]; {
	case fits:
		return ""
	case top == handlingEntry:
		return "can't jump into an 'except' block as there's no exception"
	case top == originEntry:
		return "can't jump into a re-raising block as there's no location"
	case top == iteratorEntry:
		return "can't jump into the body of a for loop"
	}
	return "incompatible stacks"
}

// destination picks, of the instructions that start the first line from the given one on, the one that keeps the most stack.
func destination(outline []ir.Source, kinds []string, from string, line int) (int32, error) {
	nearest := -1
	for _, s := range outline {
		if s.Line >= line && (nearest < 0 || s.Line < nearest) {
			nearest = s.Line
		}
	}
	if nearest < 0 {
		return 0, object.ValueError.Errorf("line %d comes after the current code block", line)
	}
	best, problem := -1, "cannot find bytecode for specified line"
	for i, s := range outline {
		if s.Line != nearest || s.Stack == nil || kinds[i] == "" || i > 0 && outline[i-1].Line == nearest && outline[i-1].Op != bytecode.Resume {
			continue
		}
		if why := misfit(from, kinds[i]); why != "" {
			problem = why
		} else if best < 0 || len(kinds[i]) > len(kinds[best]) {
			best = i
		}
	}
	if best < 0 {
		return 0, object.ValueError.Exception(problem)
	}
	return int32(best), nil
}

// jump assigns to the f_lineno of target, during an event of this frame.
func (tf *tracedFrame) jump(target *object.FrameObject, event string, at *ir.Source, line int) error {
	switch {
	case event == "call":
		return object.ValueError.Exception("can't jump from the 'call' trace event of a new frame")
	case event != "line" || target != tf.object || at.Stack == nil:
		return object.ValueError.Exception("can only jump from a 'line' trace event")
	case line < target.Code().FirstLine:
		return object.ValueError.Errorf("line %d comes before the current code block", line)
	}
	if tf.jumpedTo != nil {
		at = &tf.outline[tf.prev]
	}
	kinds, from := stackKinds(tf.outline), ""
	for i := range tf.outline {
		if &tf.outline[i] == at {
			from = kinds[i]
		}
	}
	index, err := destination(tf.outline, kinds, from, line)
	if err == nil {
		err = tf.bindVariables()
	}
	if err != nil {
		return err
	}
	t, f, to := tf.thread, target.Frame(), &tf.outline[index]
	stack := make([]value, len(to.Stack))
	for i := range stack {
		if stack[i] = Current(f).Load(f, at.Stack[i]); kinds[index][1+i:][:1] != nullEntry {
			stack[i] = stack[i].OrNone()
		}
	}
	for i, o := range to.Stack {
		if o.IsRegister() && o.Number() >= ir.Of(f.Code).Variables {
			*o.In(f) = stack[i]
		}
	}
	t.Handling = t.Handling[:max(len(t.Handling)-max(at.Handling-to.Handling, 0), 0)]
	tf.prev, tf.next, tf.jumpedTo = index, index, ir.At(f.Code, to.PC)
	target.Shown = to.Offset + 1
	return nil
}

// bindVariables gives None to unbound variables, since the code that is jumped to may take them for bound.
func (tf *tracedFrame) bindVariables() error {
	variables, unbound := tf.object.Frame().Variables(), 0
	for _, v := range variables {
		if v.IsNil() {
			unbound++
		}
	}
	if unbound == 0 {
		return nil
	}
	message := fmt.Sprintf("assigning None to %d unbound local%s", unbound, "s"[:min(unbound-1, 1)])
	if err := tf.thread.Warn(object.RuntimeWarning, message); err != nil {
		return err
	}
	for i, v := range variables {
		variables[i] = v.OrNone()
	}
	return nil
}

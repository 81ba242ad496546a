package jit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// explain says why native code was left, in a Python programmer's terms. before
// is the instruction's profile at the first exit; the interpreter has widened it since.
func (s sources) explain(e exit, before [3]ir.Kinds) string {
	expression := s.quote(e.code, e.in)
	switch e.reason {
	case brokenAssumption:
		return "this changed a global, class or function that the code took for a constant"
	case lower.NeverRan:
		return "this had not yet run when the function was compiled"
	case lower.Planned:
		return "an exception was raised here"
	case lower.NaN:
		return "a NaN arose at " + expression
	case lower.Overflow:
		return expression + " outgrew 64 bits"
	case lower.CalleeChanged:
		return expression + " called another function than before"
	}
	for i, was := range before {
		if now := e.in.Seen[i] &^ was &^ ir.Negative; now != 0 && was&^ir.Negative != 0 {
			return fmt.Sprintf("%s was %s, became %s", s.subject(e, i), describeKinds(was), describeKinds(now))
		} else if e.in.Seen[i]&^was == ir.Negative {
			return s.subject(e, i) + " was negative for the first time"
		}
	}
	switch op := e.in.Op; {
	case e.reason != lower.TypeChanged:
		return expression + " met an error or a rare case, such as an index out of range"
	case op == ir.LoadAttr || op == ir.LoadMethod || op == ir.StoreAttr:
		return s.subject(e, 0) + " was of another class, or had other attributes, than before"
	}
	return "a value in " + expression + " was of another type than before"
}

// subject names an instruction's first or second operand, or its result, as the profile numbers them.
func (s sources) subject(e exit, slot int) string {
	if slot == 2 {
		return s.quote(e.code, e.in)
	}
	p, operand := ir.Of(e.code), [...]ir.Operand{e.in.A, e.in.B}[slot]
	if operand.IsRegister() && operand.Number() < p.Variables {
		return "`" + p.RegisterName(operand.Number()) + "`"
	}
	for i := range slices.Backward(p.Instrs[:min(int(e.in.PC), len(p.Instrs))]) {
		if maker := &p.Instrs[i]; operand.IsRegister() && maker.Dst == operand {
			if maker.Op == ir.Move { // paths join here, and a move has no source text of its own
				break
			}
			return s.quote(e.code, maker)
		}
	}
	return "a value in " + s.quote(e.code, e.in)
}

// quote returns the source of an instruction's expression, if that is short.
func (s sources) quote(code *object.Code, in *ir.Instr) string {
	const longest = 60
	at := code.PositionAt(int(in.Offset))
	if line := s.line(code, at.Line); at.EndLine == at.Line && 0 <= at.Col && at.Col < at.EndCol && at.EndCol <= min(len(line), at.Col+longest) {
		return "`" + line[at.Col:at.EndCol] + "`"
	}
	if in.Name != nil {
		return "`" + in.Name.String() + "`"
	}
	return "this expression"
}

var kindNames = [...]struct {
	kinds ir.Kinds
	name  string
}{
	{ir.None, "None"}, {ir.Bool, "bool"}, {ir.Int, "int"}, {ir.Wide | ir.Big, "an int beyond 64 bits"}, {ir.Float, "float"},
	{ir.ASCII, "an ASCII str"}, {ir.Unicode, "a non-ASCII str"}, {ir.Bytes, "bytes"}, {ir.ByteArray, "bytearray"}, {ir.Tuple, "tuple"},
	{ir.IntList, "a list of ints"}, {ir.FloatList, "a list of floats"}, {ir.BoolList, "a list of bools"}, {ir.BoxedList, "a list of objects"},
	{ir.Dict, "dict"}, {ir.Set, "set"}, {ir.Range, "range"}, {ir.Function, "a function"}, {ir.Method, "a method"},
	{ir.Builtin, "a built-in function"}, {ir.Generator, "a generator"}, {ir.Instance, "an instance"}, {ir.Absent, "unbound"},
}

func describeKinds(kinds ir.Kinds) string {
	var names []string
	kinds &^= ir.Negative
	for _, k := range kindNames {
		if kinds&k.kinds != 0 {
			names, kinds = append(names, k.name), kinds&^k.kinds
		}
	}
	if kinds != 0 {
		names = append(names, "another type")
	}
	return strings.Join(names, " or ")
}

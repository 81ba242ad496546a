package unparse

import (
	"fmt"
	"strings"

	bc "github.com/krait/krait/frontend/bytecode"
)

// Disassemble lists the instructions and the exception table of one code object, without those nested in it.
func Disassemble(code *bc.Code) string {
	var out strings.Builder
	instructions, err := code.Instructions()
	var lines []int
	for span := range code.Spans() {
		for len(lines) < span.End/2 {
			lines = append(lines, span.Line)
		}
	}
	shown := -1
	for _, in := range instructions {
		label, arg := "", ""
		if unit := in.Offset / 2; unit < len(lines) && lines[unit] != shown && lines[unit] >= 0 {
			shown = lines[unit]
			label = fmt.Sprint(shown)
		}
		if in.Op.HasArg() {
			arg = fmt.Sprint(in.Arg)
		}
		row := fmt.Sprintf("%4s %6d  %-26s %4s  %s", label, in.Start, in.Op, arg, meaning(code, in))
		out.WriteString(strings.TrimRight(row, " ") + "\n")
	}
	if err == nil {
		var handlers []bc.Handler
		handlers, err = code.Handlers()
		for _, h := range handlers {
			fmt.Fprintf(&out, "  try %d..%d -> %d, depth %d", h.Start, h.End, h.Target, h.Depth)
			if h.Lasti {
				out.WriteString(", lasti")
			}
			out.WriteByte('\n')
		}
	}
	if err != nil {
		fmt.Fprintf(&out, "  %v\n", err)
	}
	return out.String()
}

func meaning(code *bc.Code, in bc.Instruction) string {
	switch in.Op.Info().Arg {
	case bc.ConstArg:
		return Repr(code.Consts[in.Arg])
	case bc.NameArg:
		return code.Names[in.NameIndex()]
	case bc.LocalArg, bc.CellArg:
		return code.LocalsPlusNames[in.Arg]
	case bc.LocalPairArg:
		return code.LocalsPlusNames[in.Arg>>4] + ", " + code.LocalsPlusNames[in.Arg&15]
	case bc.JumpArg:
		return fmt.Sprint("to ", in.Target)
	}
	switch {
	case in.Op == bc.BinaryOp && in.Arg < 2*bc.NbInplace:
		return bc.Operators[in.Arg%bc.NbInplace].Symbol + "="[:in.Arg/bc.NbInplace]
	case in.Op == bc.CompareOp && in.Arg>>bc.CmpShift < len(bc.Comparisons):
		return bc.Comparisons[in.Arg>>bc.CmpShift]
	case in.Op == bc.CallIntrinsic1 && in.Arg < len(bc.Intrinsics1):
		return bc.Intrinsics1[in.Arg]
	case in.Op == bc.CallIntrinsic2 && in.Arg < len(bc.Intrinsics2):
		return bc.Intrinsics2[in.Arg]
	}
	return ""
}

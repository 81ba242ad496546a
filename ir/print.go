package ir

import (
	"errors"
	"fmt"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

// Format returns the program as text.
func (p *Program) Format(t *object.Thread) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %d registers\n", p.Code.QualName, p.Registers)
	for i := range p.Instrs {
		in := &p.Instrs[i]
		fmt.Fprintf(&out, "%4d  %s", in.PC, p.formatInstr(t, in))
		if h := p.HandlerOf(in); h != nil && !in.Op.Has(Quiet) {
			fmt.Fprintf(&out, " except %d", h.Target.PC)
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (p *Program) formatInstr(t *object.Thread, in *Instr) string {
	var words, results []string
	for o := range in.Defs {
		if o.Number() != p.Registers-1 || in.Op == Move {
			results = append(results, p.RegisterName(o.Number()))
		}
	}
	if results != nil {
		words = append(words, strings.Join(results, ", "), "=")
	}
	if in.Negate {
		words = append(words, "not")
	}
	words = append(words, in.Op.String())
	switch in.Op {
	case Binary, InPlace:
		words = append(words, strings.TrimSuffix(object.BinaryOp(in.Mode).String(), " or pow()"))
	case Compare, Holds:
		words = append(words, object.CompareOp(in.Mode).String())
	case Unary:
		words = append(words, object.UnaryNames[in.Mode].String())
	}
	operands := []Operand{in.A, in.B, in.C}
	if in.Op.Has(Variadic) {
		operands = append(operands, in.List...)
	}
	for _, o := range operands {
		if o.IsRegister() {
			words = append(words, p.RegisterName(o.Number()))
		} else if code := object.Cast[object.Code](in.Constant(o), object.CodeType); code != nil {
			words = append(words, "<"+code.QualName+">")
		} else if o != NoOperand {
			words = append(words, t.Show(in.Constant(o)))
		}
	}
	if in.Site != nil && in.Site.Plan != nil && in.B == NoOperand {
		words = append(words, "by", strs.Repr(in.Plan().String()))
	}
	if in.Name != nil {
		words = append(words, "."+in.Name.String())
	}
	if in.Target != nil {
		words = append(words, fmt.Sprint("-> ", in.Target.PC))
	}
	return strings.Join(words, " ")
}

// RegisterName returns a variable's name, or t and a number for a stack register.
func (p *Program) RegisterName(r int) string {
	if names := p.Code.LocalsPlusNames; r < len(names) {
		return names[r]
	}
	return fmt.Sprint("t", r-p.Variables)
}

// Verify checks what the translator promises: operands lie within the frame, control stays within
// the program, and no stack register is read before it is written.
func (p *Program) Verify() error {
	if n := len(p.Instrs); n == 0 || !p.Instrs[n-1].Op.Has(Ends) {
		return errors.New("control runs off the end")
	}
	for i := range p.Instrs {
		in := &p.Instrs[i]
		for _, operands := range []func(func(Operand) bool){in.Uses, in.Defs} {
			for o := range operands {
				if o.Number() < 0 || o.Number() >= p.Registers {
					return fmt.Errorf("instruction %d names register %d", i, o.Number())
				}
			}
		}
		if jumps := in.Op == Jump || in.Op == Loop || in.Op.Has(Iterates); jumps != (in.Target != nil) && !in.Op.Has(Tests) {
			return fmt.Errorf("instruction %d has the wrong number of targets", i)
		}
	}
	for r := range p.Liveness().Before(&p.Instrs[0]).All {
		if r >= p.Variables {
			return fmt.Errorf("%s is read before it is written", p.RegisterName(r))
		}
	}
	return nil
}

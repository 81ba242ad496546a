package ir

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/fmtplan"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/format"
)

// An f-string, and % or str.format with a constant template, all become an Interpolate, whose
// plan is parsed here, once. No tuple of arguments is built, and no partial strings.

// Plan returns the plan of an Interpolate, a Percent, a Field or a Format with a constant spec.
func (in *Instr) Plan() *fmtplan.Plan { return in.Site.Plan }

func (in *Instr) setPlan(op Op, plan *fmtplan.Plan) { in.Op, in.EnsureSite().Plan = op, plan }

// Waiting returns the kinds of value that a Field passes on as they are.
func (in *Instr) Waiting() Kinds { return Kinds(in.Arg) }

func evalField(t *thread, in *Instr, a, _, _ value) (value, error) {
	if KindOf(a)&in.Waiting() != 0 {
		return a, nil
	}
	return format.Finished(t, in.Plan(), a)
}

func evalFormat(t *thread, in *Instr, a, b, _ value) (value, error) {
	switch {
	case b.IsNil():
		return format.Field(t, in.Plan(), a)
	case b.Kind() != object.KindStr:
		return object.Nil, object.SystemError.Exception("bad bytecode: a format spec must be a str")
	}
	return object.Result(t.Format(a, b.Str()))
}

// constantText returns the content of an operand that is a constant str.
func (tr *translator) constantText(o Operand) (string, bool) {
	if o.IsRegister() || o == NoOperand || tr.consts[o/NoOperand-1].Exact() != object.KindStr {
		return "", false
	}
	return tr.consts[o/NoOperand-1].Str().String(), true
}

// formatting translates the bytecode of f-strings.
func (tr *translator) formatting(in bytecode.Instruction) bool {
	switch in.Op {
	case bytecode.ConvertValue:
		if in.Arg < bytecode.ConvertStr || in.Arg > bytecode.ConvertASCII {
			reject("unknown conversion %d", in.Arg)
		}
		if conversion := "sra"[in.Arg-bytecode.ConvertStr]; tr.following() == bytecode.FormatSimple {
			tr.index++
			tr.field(rune(conversion), "")
		} else {
			tr.apply(Convert, 1).Mode = conversion
		}
	case bytecode.FormatSimple:
		tr.field(0, "")
	case bytecode.FormatWithSpec:
		if spec, ok := tr.constantText(tr.peek(1)); ok {
			tr.pop()
			tr.field(0, spec)
		} else {
			tr.apply(Format, 2).setPlan(Format, fmtplan.OneField(0, ""))
		}
	case bytecode.BuildString:
		tr.buildString(in.Arg)
	default:
		return false
	}
	return true
}

func (tr *translator) field(conversion rune, spec string) {
	tr.apply(Format, 1).setPlan(Format, fmtplan.OneField(conversion, spec))
}

func (tr *translator) buildString(n int) {
	b := fmtplan.Builder{Syntax: fmtplan.Parts}
	parts := tr.popList(n)
	values := parts[:0]
	for _, part := range slices.Clone(parts) {
		if text, ok := tr.constantText(part); ok {
			b.Text(text)
			continue
		}
		if maker := tr.soleMaker(part); maker != nil && maker.Op == Format && maker.B == NoOperand && !slices.Contains(values, part) {
			f := &maker.Plan().Fields[0]
			maker.Op, maker.Arg = Field, int32(waitingKinds(&f.Shortcut))
			b.Value(len(values), 0, f.SpecText)
		} else {
			b.Value(len(values), 0, "")
		}
		values = append(values, part)
	}
	in := tr.compute(Interpolate)
	in.List = values
	in.setPlan(Interpolate, b.Plan())
}

func waitingKinds(s *fmtplan.Shortcut) (kinds Kinds) {
	if s.Str != fmtplan.ByCall {
		kinds |= Str
	}
	if s.Int != fmtplan.ByCall {
		kinds |= Int
	}
	if s.Float != fmtplan.ByCall {
		kinds |= Float
	}
	return kinds
}

// lookBack bounds the search for a value's maker, which keeps translation linear.
const lookBack = 128

// soleMaker returns the instruction in this block that made a value just popped, if nothing else
// has used the value or still can.
func (tr *translator) soleMaker(o Operand) *Instr {
	if i := tr.temporary(o); i < 0 || tr.entries[i] > 0 {
		return nil
	}
	instrs := tr.program.Instrs
	for pc := len(instrs) - 1; pc >= max(tr.blockStart, len(instrs)-lookBack); pc-- {
		in := &instrs[pc]
		for def := range in.Defs {
			if def == o {
				return in
			}
		}
		for use := range in.Uses {
			if use == o {
				return nil
			}
		}
		if in.Op.Has(Tests|Iterates) && tr.jumpsFrom(in) {
			return nil
		}
	}
	return nil
}

func (tr *translator) jumpsFrom(in *Instr) bool {
	return len(tr.jumps) > 0 && tr.jumps[len(tr.jumps)-1].from >= in.PC
}

// percent translates % if its left operand is a constant str.
func (tr *translator) percent() bool {
	template, ok := tr.constantText(tr.peek(2))
	if !ok {
		return false
	}
	plan, instrs := fmtplan.ParsePercent(template, false), tr.program.Instrs
	right, left := tr.pop(), tr.pop()
	if maker := tr.soleMaker(right); maker == nil || maker != &instrs[len(instrs)-1] || maker.Op != BuildTuple && !tr.pickByName(maker, plan) {
		tr.compute(Percent, left, right).setPlan(Percent, plan)
	} else {
		maker.Dst, maker.Offset, maker.handler = tr.pushResult(), int32(tr.offset), tr.points[tr.index].handler
		maker.setPlan(Interpolate, plan)
	}
	return true
}

// pickByName makes an instruction that builds a dict list the values that a plan names instead, if
// its keys are constant strs and it has them all.
func (tr *translator) pickByName(maker *Instr, plan *fmtplan.Plan) bool {
	items := map[string]Operand{}
	switch n := len(maker.List); {
	case maker.Op == BuildMap:
		for pair := range slices.Chunk(maker.List, 2) {
			key, ok := tr.constantText(pair[0])
			if items[key] = pair[1]; !ok {
				return false
			}
		}
	case maker.Op == BuildKeyedMap && !maker.List[n-1].IsRegister():
		keys := tr.consts[maker.List[n-1]/NoOperand-1].Tuple()
		for i, key := range keys.Items() {
			if key.Exact() != object.KindStr || keys.Len() != n-1 {
				return false
			}
			items[key.Str().String()] = maker.List[i]
		}
	}
	var picked []Operand
	for _, f := range plan.Fields {
		o, ok := items[f.Name]
		if picked = append(picked, o); !ok || f.Arg != fmtplan.ByName || f.StarWidth || f.StarPrecision || f.Mistake != "" {
			return false
		}
	}
	if picked == nil {
		return false
	}
	maker.List = picked
	plan.InOrder()
	return true
}

func evalPercent(t *thread, in *Instr, a, b, _ value) (value, error) {
	if b.Kind() == object.KindStr && b.Exact() != object.KindStr { // its __rmod__ goes first
		return t.Binary(object.Mod, a, b)
	}
	return format.PercentBy(t, in.Plan(), b)
}

// formatMethod translates the loading of the method format from a constant str.
func (tr *translator) formatMethod(name *object.Str) bool {
	if _, ok := tr.constantText(tr.peek(1)); !ok || name.String() != "format" {
		return false
	}
	if tr.strFormat == 0 {
		tr.consts = append(tr.consts, object.StrType.Dict().GetStr(name))
		tr.strFormat = NoOperand * Operand(len(tr.consts))
	}
	template := tr.pop()
	tr.push(tr.strFormat)
	tr.push(template)
	return true
}

// formatCall turns a call of what formatMethod loaded into an Interpolate.
func (tr *translator) formatCall(call *Instr) {
	template, ok := tr.constantText(call.B)
	if !ok || call.A.IsRegister() || call.A != tr.strFormat {
		return
	}
	var names []string
	if call.C != NoOperand {
		for _, name := range tr.consts[call.C/NoOperand-1].Tuple().Items() {
			names = append(names, name.Str().String())
		}
	}
	if plan := fmtplan.ParseBraces(template); plan.Bind(len(call.List)-len(names), names) {
		call.A, call.B, call.C = NoOperand, NoOperand, NoOperand
		call.setPlan(Interpolate, plan)
	}
}

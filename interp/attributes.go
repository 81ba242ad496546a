package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

func ruleFor(in *instr, t *thread, v value) *object.Rule {
	if r := in.Rule; r != nil && r.Shape == v.Shape() && r.Holds() {
		return r
	}
	return in.RuleFor(t, v.Shape())
}

func loadAttr(in *instr, f *frame, t *thread) (*instr, *frame) {
	v := in.Load(f, in.A)
	if r := in.Rule; r != nil && r.Shape == v.Shape() && r.Kind == object.Inline && r.Holds() {
		*in.Dst.In(f) = *v.InlineSlot(r.Index)
		return in.Next(), f
	}
	return loadByRule(in, f, t, v)
}

func loadByRule(in *instr, f *frame, t *thread, v value) (*instr, *frame) {
	r := ruleFor(in, t, v)
	attr := r.Peek(v)
	if attr.IsNil() {
		f.PC = in.PC
		if r.Kind == object.ViaProperty && v.Type().MissingAttr == nil {
			return enter(t, f, object.AwaitValue, r.Value.Function(), v, nil, nil)
		}
		var err error
		if attr, err = r.Load(t, v); err != nil {
			return Throw(t, err)
		}
	}
	*in.Dst.In(f) = attr
	return in.Next(), f
}

func loadMethod(in *instr, f *frame, t *thread) (*instr, *frame) {
	self := in.Load(f, in.A)
	if r := in.Rule; r != nil && r.Shape == self.Shape() && r.Kind == object.Bound && r.Holds() {
		*in.List[0].In(f), *in.List[1].In(f) = r.Value, self
		return in.Next(), f
	}
	return methodByRule(in, f, t, self)
}

func methodByRule(in *instr, f *frame, t *thread, self value) (*instr, *frame) {
	r := ruleFor(in, t, self)
	callee := r.Value
	if r.Kind != object.Bound {
		f.PC = in.PC
		var err error
		if callee, self, err = r.Method(t, self); err != nil {
			return Throw(t, err)
		}
	}
	*in.List[0].In(f), *in.List[1].In(f) = callee, self
	return in.Next(), f
}

func storeAttr(in *instr, f *frame, t *thread) (*instr, *frame) {
	v, attr := in.Load(f, in.A), in.Load(f, in.B)
	switch r := ruleFor(in, t, v); r.Kind {
	case object.AddInline:
		v.SetShape(r.Next)
		fallthrough
	case object.Inline, object.InlineSlot:
		*v.InlineSlot(r.Index) = attr
	default:
		f.PC = in.PC
		if err := r.Store(t, v, attr); err != nil {
			return Throw(t, err)
		}
	}
	return in.Next(), f
}

func loadSuper(in *instr, f *frame, t *thread) (*instr, *frame) {
	in.SeeShape(in.Load(f, in.C))
	in.SeeCallee(in.Load(f, in.B))
	return evaluate(in, f, t)
}

func loadGlobal(in *instr, f *frame, t *thread) (*instr, *frame) {
	if in.Binding != nil {
		v := *in.Binding.Slot
		if v.IsNil() && in.Site != nil {
			v = *in.Site.Builtin.Slot
		}
		if !v.IsNil() {
			*in.Dst.In(f) = v
			return in.Next(), f
		}
	}
	return findGlobal(in, f, t)
}

// findGlobal fills the instruction's caches for the next time.
func findGlobal(in *instr, f *frame, t *thread) (*instr, *frame) {
	if bindGlobal(in, f) && in.Binding.Slot.IsNil() {
		in.EnsureSite().Builtin = f.Code.Builtins.Binding(in.Name)
	}
	return evaluate(in, f, t)
}

func storeGlobal(in *instr, f *frame, t *thread) (*instr, *frame) {
	if (in.Binding != nil || bindGlobal(in, f)) && !in.Binding.Slot.IsNil() {
		if !in.Binding.Mutable {
			in.Binding.Vary()
		}
		*in.Binding.Slot = in.Load(f, in.A)
		return in.Next(), f
	}
	return evaluate(in, f, t)
}

func bindGlobal(in *instr, f *frame) bool {
	if f.Code.Globals != nil {
		in.Binding = f.Code.Globals.Binding(in.Name)
	}
	return in.Binding != nil
}

func loadCell(in *instr, f *frame, t *thread) (*instr, *frame) {
	if cell := *in.A.In(f); cell.Type() == object.CellType {
		if v := object.As[object.Cell](cell).V; !v.IsNil() {
			*in.Dst.In(f) = v
			return in.Next(), f
		}
	}
	return evaluate(in, f, t)
}

func checkBound(in *instr, f *frame, t *thread) (*instr, *frame) {
	if in.A.In(f).IsNil() {
		in.Seen[0] |= ir.Absent
		return evaluate(in, f, t)
	}
	return in.Next(), f
}

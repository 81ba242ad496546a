package mir

import (
	"github.com/krait/krait/internal/arena"
	"github.com/krait/krait/ir/ssa"
)

// selector turns SSA values into instructions. A value's ID is its virtual register.
type selector struct {
	f      *Func
	values []valueFacts
	blocks []*Block // by ID

	lastState  *ssa.State
	lastValues []Operand
}

type valueFacts struct {
	uses     int32
	position int32 // in its block
	constant int32 // its index in Constants, from 1
	folded   bool  // a load that is part of its only user
}

func (s *selector) reset() {
	clear(s.blocks)
	s.lastState = nil
}

// Select fills f with the instructions for source, which has been through its passes.
func (f *Func) Select(source *ssa.Func, t *Target) {
	f.Target, f.Loops, f.FirstSpill, f.NumBlocks = t, source.Loops, source.FirstSpill, source.NumBlocks()
	f.Types = arena.Zeroed(f.Types, source.NumValues())
	s := &f.selector
	s.f = f
	s.values = arena.Zeroed(s.values, source.NumValues())
	s.blocks = arena.Zeroed(s.blocks, source.NumBlocks())
	for _, b := range source.Blocks {
		m := f.blocks.New()
		*m = Block{ID: b.ID, Cold: b.Cold, Loop: b.Loop, Header: b.Loop != nil && b.Loop.Header == b}
		m.Preds, m.Succs = f.edges.Make(len(b.Preds)), f.edges.Make(len(b.Succs))
		s.blocks[b.ID], f.Blocks = m, append(f.Blocks, m)
		if t.TwoAddress {
			s.countUses(b)
		}
	}
	s.lastState = nil
	for _, b := range source.Blocks {
		if t.TwoAddress {
			s.foldLoads(b)
		}
		s.block(b)
	}
}

func (s *selector) countUses(b *ssa.Block) {
	for v := range b.All {
		for _, arg := range v.Args {
			s.values[arg.ID].uses++
		}
		if v.State != nil && v.State != s.lastState {
			s.lastState = v.State
			for _, held := range v.State.Values {
				s.values[held.ID].uses++
			}
		}
	}
}

// foldReach limits how far a load moves down to its user, because its address
// holds registers on the way.
const foldReach = 6

// foldLoads picks the loads that become memory operands.
func (s *selector) foldLoads(b *ssa.Block) {
	position, lastWrite := int32(0), int32(0)
	foldable := func(x *ssa.Value) bool {
		facts := s.values[x.ID]
		return x.Op == ssa.Load && x.Block == b && facts.uses == 1 && facts.position > max(lastWrite, position-foldReach)
	}
	for v := range b.All {
		position++
		s.values[v.ID].position = position
		if v.Op == ssa.Store || v.Op.Is(ssa.Calls) {
			lastWrite = position
		}
		if len(v.Args) != 2 || v.Op == ssa.Phi || v.Op == ssa.Load || lastWrite == position || v.Op == ssa.Leave {
			continue
		}
		x, y := v.Args[0], v.Args[1]
		switch conditional := v.Op.Is(ssa.Conditional); {
		case foldable(y) && y.Width.Size() == 8:
			s.values[y.ID].folded = true
		case !foldable(x):
		case y.IsConst():
			s.values[x.ID].folded = conditional && comparesInPlace(x.Width, v.Cond, y.Bits)
		case x.Width.Size() == 8 && (conditional || v.Op.Is(ssa.Commutative) && s.values[y.ID].uses == 1):
			v.Args[0], v.Args[1], v.Cond = y, x, v.Cond.Swapped()
			s.values[x.ID].folded = true
		}
	}
}

// comparesInPlace reports whether memory can be compared with a constant at its
// own width.
func comparesInPlace(w ssa.Width, c ssa.Cond, constant uint64) bool {
	if w.Size() == 8 {
		return w != ssa.F64
	}
	signedOrder := c >= ssa.Lt && c <= ssa.Gt
	return w.Size() != 2 && constant < 1<<(8*w.Size()-1) && (w.Signed() || !signedOrder)
}

func (s *selector) block(b *ssa.Block) {
	f, m := s.f, s.blocks[b.ID]
	for i, p := range b.Preds {
		m.Preds[i] = s.blocks[p.ID]
		side := 0
		if p.Succs[0] != b {
			side = 1
		}
		m.Preds[i].Succs[side], m.Preds[i].PredIndex[side] = m, int32(i)
	}
	m.Phis = f.phis.Make(len(b.Phis))
	for i, phi := range b.Phis {
		m.Phis[i] = Phi{s.define(phi), s.operands(phi.Args...)}
	}
	m.Insts = f.insts.Make(len(b.Values) + 1)
	n := 0
	for _, v := range b.Values {
		if !s.values[v.ID].folded {
			s.instruction(&m.Insts[n], v)
			m.Insts[n].Line = v.Line
			n++
		}
	}
	s.instruction(&m.Insts[n], b.Control)
	m.Insts[n].Line = b.Control.Line
	m.Insts = m.Insts[:n+1]
}

func (s *selector) instruction(in *Inst, v *ssa.Value) {
	in.Op, in.Cond = v.Op, v.Cond
	if v.Type != ssa.Void {
		in.Dst = s.define(v)
	}
	if v.Op.Is(ssa.Exits|ssa.Calls) || v.Op == ssa.Return || v.Op == ssa.Leave {
		in.Site = s.site(v)
	}
	switch args := v.Args; v.Op {
	case ssa.Result:
		in.Offset = int32(FirstFloat)
		if v.Type != ssa.Float {
			in.Offset = int32(s.f.Target.Words[v.Bits])
		}
	case ssa.Load:
		s.address(in, v)
	case ssa.Store:
		in.Args[0] = s.operand(args[0])
		s.address(in, v)
	case ssa.CallGo:
		if v.Helper.TakesContext {
			args = append(append(make([]*ssa.Value, 0, 16), v.Block.Func.Context), args...)
		}
		in.Site.Helper, in.Site.Args = v.Helper, s.operands(args...)
	case ssa.CallNative, ssa.Return:
		in.Site.Args = s.operands(args[2], args[3], args[0], args[1])
	case ssa.Leave:
		in.Site.Args, in.Offset = s.operands(args...), v.Offset
	default:
		for i, arg := range args {
			if s.values[arg.ID].folded {
				in.Args[i] = Operand{Kind: InMemory, Type: arg.Type}
				s.address(in, arg)
			} else {
				in.Args[i] = s.operand(arg)
			}
		}
	}
}

func (s *selector) address(in *Inst, access *ssa.Value) {
	a := access.Address()
	in.Width, in.Scale, in.Offset = access.Width, a.Scale, a.Offset
	in.Args[Base] = s.operand(a.Base)
	if a.Index != nil {
		in.Args[Index], in.SmallIndex = s.operand(a.Index), a.Index.Op == ssa.FrameSize
	}
}

func (s *selector) site(v *ssa.Value) *Site {
	site := s.f.sites.New()
	if v.State != nil {
		if v.State != s.lastState {
			s.lastState, s.lastValues = v.State, s.operands(v.State.Values...)
		}
		site.State, site.Values = v.State, s.lastValues
	}
	return site
}

func (s *selector) define(v *ssa.Value) Operand {
	s.f.Types[v.ID] = v.Type
	return Operand{Virtual, v.Type, v.ID}
}

func (s *selector) operands(values ...*ssa.Value) []Operand {
	list := s.f.operands.Make(len(values))
	for i, v := range values {
		list[i] = s.operand(v)
	}
	return list
}

func (s *selector) operand(v *ssa.Value) Operand {
	switch v.Op {
	case ssa.Context:
		return Register(s.f.Target.Context, ssa.Ptr)
	case ssa.Frame:
		return Register(s.f.Target.Frame, ssa.Ptr)
	case ssa.Const, ssa.FrameSize:
		index := &s.values[v.ID].constant
		if *index == 0 {
			s.f.Constants = append(s.f.Constants, Const{v.Bits, v.Offset, v.Pointer})
			*index = int32(len(s.f.Constants))
		}
		return Operand{Constant, v.Type, *index - 1}
	}
	return Operand{Virtual, v.Type, v.ID}
}

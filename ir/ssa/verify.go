package ssa

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
)

// Verify checks the edges, types and dominance of the reachable blocks.
func (f *Func) Verify() error {
	if len(f.Entry.Preds) > 0 || len(f.Entry.Phis) > 0 {
		return errors.New("the entry block has predecessors or phis")
	}
	if f.FirstSpill < 1 {
		return errors.New("spills would overwrite the resume address")
	}
	walk := f.depthFirst()
	c := checker{tree: newDominators(f, walk), position: make([]int32, f.values)}
	for _, b := range walk.order {
		at := int32(0)
		for v := range b.All {
			at++
			c.position[v.ID] = at
		}
	}
	for _, b := range walk.order {
		if err := checkEdges(b); err != nil {
			return fmt.Errorf("%v: %w", b, err)
		}
		previous := Invalid
		for v := range b.All {
			if err := c.check(b, v, previous); err != nil {
				return fmt.Errorf("%v: %v (%v): %w", b, v, v.Op, err)
			}
			previous = v.Op
		}
	}
	return nil
}

type checker struct {
	tree     *dominators
	position []int32 // in its block, from 1
}

func checkEdges(b *Block) error {
	if b.Control == nil {
		return errors.New("no terminator")
	}
	want := 0
	switch b.Control.Op {
	case Jump:
		want = 1
	case If, IfInterrupted:
		want = 2
	}
	if len(b.Succs) != want || want == 2 && b.Succs[0] == b.Succs[1] {
		return fmt.Errorf("%v with successors %v", b.Control.Op, b.Succs)
	}
	for _, s := range b.Succs {
		if !slices.Contains(s.Preds, b) {
			return fmt.Errorf("not a predecessor of %v", s)
		}
	}
	for _, p := range b.Preds {
		if !slices.Contains(p.Succs, b) {
			return fmt.Errorf("not a successor of %v", p)
		}
	}
	return nil
}

func (c *checker) check(b *Block, v *Value, previous Op) error {
	switch {
	case v.Block != b || v.Op.Is(Floating) || v.Op.Is(Terminator) != (v == b.Control):
		return errors.New("out of place")
	case v.Op == Copy:
		return nil
	case slices.Contains(v.Args, nil):
		return errors.New("nil operand")
	case v.Op.Is(Exits) && v.State == nil:
		return errors.New("no state")
	case v.Op.Is(Calls) && b == b.Func.Entry:
		return errors.New("call in the entry block")
	case v.Op == Result && !previous.Is(Calls) && previous != Result && previous != Copy && b != b.Func.Entry:
		return errors.New("does not follow a call")
	}
	if err := checkTypes(v); err != nil {
		return err
	}
	if v.Op == Phi {
		for i, arg := range v.Args {
			if p := b.Preds[i]; c.tree.reaches(p) && !c.available(arg, p.Control) {
				return fmt.Errorf("%v does not dominate the end of %v", arg, p)
			}
		}
		return nil
	}
	for used := range v.Uses {
		if !c.available(used, v) {
			return fmt.Errorf("%v does not dominate this use", used)
		}
	}
	if v.State != nil && (slices.Contains(v.State.Values, b.Func.Frame) || slices.Contains(v.State.Values, b.Func.Context)) {
		return errors.New("the state holds Frame or Context")
	}
	return nil
}

func (c *checker) available(v, user *Value) bool {
	v = v.Resolved()
	switch {
	case user == nil || v.Op.Is(Floating):
		return true
	case v.Type == Void || c.position[v.ID] == 0:
		return false
	case v.Block == user.Block:
		return c.position[v.ID] < c.position[user.ID]
	}
	return c.tree.dominates(v.Block, user.Block)
}

func checkTypes(v *Value) error {
	want := make([]Type, 0, 16)
	switch v.Op {
	case Phi:
		for range v.Block.Preds {
			want = append(want, v.Type)
		}
	case CallGo, Poll:
		for _, w := range v.Helper.Params {
			want = append(want, w.Type())
		}
	case Load, Store:
		if v.Op == Store {
			want = append(want, v.Width.Type())
		}
		if want = append(want, Ptr); v.Address().Index != nil {
			want = append(want, Int)
			if bits.OnesCount8(v.Scale) != 1 || v.Scale > 16 {
				return fmt.Errorf("scale %d", v.Scale)
			}
		}
	default:
		for i, t := range ops[v.Op].args {
			switch {
			case t == varies && i < 2:
				want = append(want, v.Args[0].Type)
			case t == varies:
				want = append(want, v.Type)
			case t != Void:
				want = append(want, t)
			}
		}
	}
	if !slices.EqualFunc(v.Args, want, func(arg *Value, t Type) bool { return arg.Type == t }) {
		return fmt.Errorf("operands %v are not of types %v", v.Args, slices.Clone(want))
	}
	if v.Op.Is(Conditional) && v.Cond.IsFloat() != (want[0] == Float) {
		return fmt.Errorf("%v does not compare %vs", v.Cond, want[0])
	}
	if t := ops[v.Op].result; t != varies && t != v.Type {
		return fmt.Errorf("the result is %v, not %v", v.Type, t)
	}
	return nil
}

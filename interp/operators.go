package interp

import (
	"github.com/krait/krait/internal/arith"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ops"
	"github.com/krait/krait/ir"
)

// The steps here take the usual cases themselves, noting them in the profile, and leave the rest to
// observe.

func operatorStep(op object.BinaryOp) ir.Step {
	switch op {
	case object.Add:
		return add
	case object.Sub:
		return subtract
	case object.Mul:
		return multiply
	case object.And:
		return and
	case object.Mod, object.FloorDiv:
		return divide
	}
	return operator
}

func smalls(a, b value) (x, y int64, ok bool) {
	x, first := a.Small()
	y, second := b.Small()
	return x, y, first && second
}

func floats(a, b value) (x, y float64, ok bool) {
	x, first := a.PlainFloat()
	y, second := b.PlainFloat()
	return x, y, first && second
}

func see(in *instr, a, b ir.Kinds) {
	in.Seen[0] |= a
	in.Seen[1] |= b
}

func giveInt(in *instr, f *frame, result int64) (*instr, *frame) {
	see(in, ir.Int, ir.Int)
	*in.Dst.In(f) = object.Int(result)
	return in.Next(), f
}

// giveFloat takes a result that is not a NaN.
func giveFloat(in *instr, f *frame, result float64) (*instr, *frame) {
	see(in, ir.Float, ir.Float)
	*in.Dst.In(f) = object.OrderedFloat(result)
	return in.Next(), f
}

func add(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b := in.Load(f, in.A), in.Load(f, in.B)
	if x, y, ok := smalls(a, b); ok {
		if sum, ok := arith.Add(x, y); ok {
			return giveInt(in, f, sum)
		}
	} else if x, y, ok := floats(a, b); ok {
		if sum := x + y; sum == sum {
			return giveFloat(in, f, sum)
		}
	}
	return arithmetic(in, f, t, a, b)
}

func subtract(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b := in.Load(f, in.A), in.Load(f, in.B)
	if x, y, ok := smalls(a, b); ok {
		if difference, ok := arith.Sub(x, y); ok {
			return giveInt(in, f, difference)
		}
	} else if x, y, ok := floats(a, b); ok {
		if difference := x - y; difference == difference {
			return giveFloat(in, f, difference)
		}
	}
	return arithmetic(in, f, t, a, b)
}

func multiply(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b := in.Load(f, in.A), in.Load(f, in.B)
	if x, y, ok := smalls(a, b); ok {
		if product, ok := arith.Mul(x, y); ok {
			return giveInt(in, f, product)
		}
	} else if x, y, ok := floats(a, b); ok {
		if product := x * y; product == product {
			return giveFloat(in, f, product)
		}
	}
	return arithmetic(in, f, t, a, b)
}

func and(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b := in.Load(f, in.A), in.Load(f, in.B)
	if x, y, ok := smalls(a, b); ok {
		return giveInt(in, f, x&y)
	}
	return arithmetic(in, f, t, a, b)
}

func divide(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b := in.Load(f, in.A), in.Load(f, in.B)
	switch x, y, ok := smalls(a, b); {
	case !ok || y <= 0:
		return arithmetic(in, f, t, a, b)
	case object.BinaryOp(in.Mode) == object.Mod:
		return giveInt(in, f, arith.Mod(x, y))
	default:
		return giveInt(in, f, arith.FloorDiv(x, y))
	}
}

func operator(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b, op := in.Load(f, in.A), in.Load(f, in.B), object.BinaryOp(in.Mode)
	if x, y, ok := smalls(a, b); ok {
		switch {
		case op == object.Or:
			return giveInt(in, f, x|y)
		case op == object.Xor:
			return giveInt(in, f, x^y)
		case op == object.Rshift && y >= 0:
			return giveInt(in, f, x>>y)
		}
	} else if x, y, ok := floats(a, b); ok && op == object.TrueDiv && y != 0 {
		if quotient := x / y; quotient == quotient {
			return giveFloat(in, f, quotient)
		}
	}
	return arithmetic(in, f, t, a, b)
}

// arithmetic goes straight to the method that two built-in operands share.
func arithmetic(in *instr, f *frame, t *thread, a, b value) (*instr, *frame) {
	method := ops.SharedMethod(object.BinaryOp(in.Mode), a, b)
	if method == nil || in.Watched {
		return observe(in, f, t)
	}
	f.PC = in.PC
	v, err := method(t, a, b)
	if err != nil {
		return Throw(t, err)
	}
	*in.Dst.In(f) = v
	return in.Next(), f
}

// compare runs Compare as well as Holds: for these operands, the one is the other without a Target.
func compare(in *instr, f *frame, t *thread) (*instr, *frame) {
	a, b, op := in.Load(f, in.A), in.Load(f, in.B), object.CompareOp(in.Mode)
	if x, y, ok := smalls(a, b); ok {
		see(in, ir.Int, ir.Int)
		return decide(in, f, op.Admits(x < y, x > y)), f
	}
	if x, y, ok := floats(a, b); ok && x == x && y == y {
		see(in, ir.Float, ir.Float)
		return decide(in, f, op.Admits(x < y, x > y)), f
	}
	if a.Exact() == object.KindStr && b.Exact() == object.KindStr {
		see(in, ir.ASCII, ir.ASCII)
		holds, _ := object.QuickCompare(a, b, op)
		return decide(in, f, holds), f
	}
	return observe(in, f, t)
}

func truth(in *instr, f *frame, t *thread) (*instr, *frame) {
	a := in.Load(f, in.A)
	if a.IsBool() {
		in.Seen[0] |= ir.Bool
		return decide(in, f, a.Payload() != 0), f
	}
	if i, ok := a.Small(); ok {
		in.Seen[0] |= ir.Int
		return decide(in, f, i != 0), f
	}
	if a.IsNone() {
		in.Seen[0] |= ir.None
		return decide(in, f, false), f
	}
	if a.Exact() == object.KindList {
		in.Seen[0] |= ir.BoxedList
		return decide(in, f, object.As[object.List](a).Len() > 0), f
	}
	return observe(in, f, t)
}

func is(in *instr, f *frame, _ *thread) (*instr, *frame) {
	return decide(in, f, in.Load(f, in.A).Is(in.Load(f, in.B))), f
}

package ssa

// Address is Base + Index×Scale + Offset. Index may be nil; otherwise Scale is 1,
// 2, 4, 8 or 16.
type Address struct {
	Base, Index *Value
	Scale       uint8
	Offset      int32
}

// At returns the address offset bytes after base.
func At(base *Value, offset int32) Address { return Address{Base: base, Offset: offset} }

// Address returns the address of a Load or a Store.
func (v *Value) Address() Address {
	args := v.Args
	if v.Op == Store {
		args = args[1:]
	}
	if len(args) == 1 {
		return At(args[0], v.Offset)
	}
	return Address{args[0], args[1], v.Scale, v.Offset}
}

func (v *Value) setAddress(a Address) {
	n := 0
	if v.Op == Store {
		n = 1
	}
	v.Args, v.Scale, v.Offset = append(v.Args[:n], a.Base), a.Scale, a.Offset
	if a.Index != nil {
		v.Args = append(v.Args, a.Index)
	}
}

func (b *Block) add(op Op, t Type, args ...*Value) *Value {
	v := b.Func.newValue(op, t, args...)
	v.Block = b
	if b.Values == nil {
		b.Values = b.Func.newList(8)
	}
	b.Values = append(b.Values, v)
	return v
}

func (b *Block) result(t Type, register int) *Value {
	v := b.add(Result, t)
	v.Bits = uint64(register)
	return v
}

// Phi adds a phi. By the time of compilation it must have one argument for each
// of b.Preds, in their order; see [Value.AddArg]. Phis that choose nothing or are
// not used cost nothing.
func (b *Block) Phi(t Type, args ...*Value) *Value {
	v := b.Func.newValue(Phi, t)
	v.Block, v.Args = b, append(b.Func.newList(max(2, len(args))), args...)
	b.Phis = append(b.Phis, v)
	return v
}

// Unary adds an op with one operand, such as [Neg], [Sqrt] or [IntToFloat].
func (b *Block) Unary(op Op, x *Value) *Value { return b.add(op, ops[op].result, x) }

// Binary adds an op with two operands, such as [Add], [FMul] or [AddPtr].
func (b *Block) Binary(op Op, x, y *Value) *Value { return b.add(op, ops[op].result, x, y) }

// Checked adds an [AddChecked], [SubChecked] or [MulChecked], which exits with s
// if the signed result overflows.
func (b *Block) Checked(op Op, x, y *Value, s *State) *Value {
	v := b.add(op, Int, x, y)
	v.State = s
	return v
}

// Compare gives the Int 1 if c holds of x and y, and otherwise 0. Testing the
// result against 0 costs no more than testing x and y.
func (b *Block) Compare(c Cond, x, y *Value) *Value {
	v := b.add(Compare, Int, x, y)
	v.Cond = c
	return v
}

// Select gives yes if c holds of x and y, and otherwise no.
func (b *Block) Select(c Cond, x, y, yes, no *Value) *Value {
	v := b.add(Select, yes.Type, x, y, yes, no)
	v.Cond = c
	return v
}

// Guard continues if c holds of x and y, and otherwise exits with s.
func (b *Block) Guard(c Cond, x, y *Value, s *State) {
	v := b.add(Guard, Void, x, y)
	v.Cond, v.State = c, s
}

// Load reads memory. It is dropped if its result is not used.
func (b *Block) Load(w Width, a Address) *Value {
	v := b.add(Load, w.Type(), a.Base, a.Index)
	v.Width = w
	v.setAddress(a)
	return v
}

// AtMost promises that the Load v gives a number from 0 to n, which is positive,
// and returns v. Checks that depend on a length can then be dropped.
func (v *Value) AtMost(n int64) *Value {
	if v.Op == Load {
		v.Bits = uint64(n)
	}
	return v
}

// Store writes memory. A [Pointer] store gets Go's write barrier; those that are
// close together, with no guard or call between them, share one test of it.
func (b *Block) Store(w Width, a Address, x *Value) {
	v := b.add(Store, Void, x, a.Base, a.Index)
	v.Width = w
	v.setAddress(a)
}

// Poll calls h, on a cold path, if Go wants the goroutine to yield or the
// context's Interrupt is set. Every cycle of jumps or of native calls needs one. h
// takes only the context, and must not be a leaf function: it yields through the
// stack check in its prologue. Otherwise the call is like [Block.CallGo].
func (b *Block) Poll(h *Helper, s *State) {
	v := b.add(Poll, Void)
	v.Helper, v.State = h, s
}

// CallGo calls a Go function with one argument for each of h.Params, and returns
// one value for each of h.Results; the others are nil. It first stores a resume
// address in the frame, by which Go can find s, which may be nil. If h returns an
// error, or the resume address is zero afterwards, native.Run returns.
func (b *Block) CallGo(h *Helper, s *State, args ...*Value) (first, second *Value) {
	v := b.add(CallGo, Void, args...)
	v.Helper, v.State = h, s
	var results [2]*Value
	var taken [2]int // registers: integer, float
	for i, w := range h.Results {
		class := 0
		if w == F64 {
			class = 1
		}
		results[i] = b.result(w.Type(), taken[class])
		taken[class]++
	}
	for i, w := range h.Results {
		results[i] = b.extend(w, results[i])
	}
	return results[0], results[1]
}

// extend defines the upper bits of a narrow result, which Go's ABI does not.
func (b *Block) extend(w Width, x *Value) *Value {
	spare := int64(64 - 8*w.Size())
	switch {
	case spare == 0:
		return x
	case w.Signed():
		return b.Binary(Sar, b.Binary(Shl, x, b.Func.ConstInt(spare)), b.Func.ConstInt(spare))
	}
	return b.Binary(And, x, b.Func.ConstInt(1<<(64-spare)-1))
}

// CallNative stores a resume address in the current frame, makes frame the
// current one, and jumps to address (an Int) with the value (p, n). It gives the
// value with which some Return, CallNative or native.Run later continues the old
// frame at that resume address. Meanwhile Go can find s, which may be nil.
func (b *Block) CallNative(frame, address, p, n *Value, s *State) (resultP, resultN *Value) {
	b.add(CallNative, Void, frame, address, p, n).State = s
	return b.result(Ptr, 0), b.result(Int, 1)
}

func (b *Block) end(op Op, args ...*Value) *Value {
	b.Control = b.Func.newValue(op, Void, args...)
	b.Control.Block = b
	return b.Control
}

func (b *Block) addEdge(to *Block) {
	b.Succs = append(b.Succs, to)
	to.Preds = append(to.Preds, b)
}

// Jump ends the block with a jump.
func (b *Block) Jump(to *Block) {
	b.end(Jump)
	b.addEdge(to)
}

// If ends the block with a branch to yes if c holds of x and y, and otherwise to
// no. Other things being equal, yes is laid out next.
func (b *Block) If(c Cond, x, y *Value, yes, no *Block) {
	b.end(If, x, y).Cond = c
	b.addEdge(yes)
	if yes == no {
		// Passes tell edges apart by their blocks.
		between := b.Func.NewBlock()
		between.Jump(no)
		no = between
	}
	b.addEdge(no)
}

// Exit ends the block like a guard that fails.
func (b *Block) Exit(s *State) { b.end(Exit).State = s }

// Return ends the block: it makes frame the current one, and jumps to address (an
// Int, usually that frame's resume address) with the value (p, n).
func (b *Block) Return(frame, address, p, n *Value) { b.end(Return, frame, address, p, n) }

// Leave ends the block: native.Run returns the code and the value (p, n).
func (b *Block) Leave(code uint16, p, n *Value) { b.end(Leave, p, n).Offset = int32(code) }

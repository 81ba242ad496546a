// Package bytecode describes CPython 3.13's code objects: the opcodes, the
// tables beside the instructions, and how to read them.
//
// Every offset is in bytes, as in f_lasti and the dis module; a code unit is two.
// The decoders accept any bytes: malformed input gives an error or an unknown position.
//
// It is part of the engine's insides and is not offered as an API.
package bytecode

import (
	"errors"
	"math"
)

// Code is a compiled module, class body or function. It is immutable, so engines may share it.
type Code struct {
	Name, QualName, Filename string
	FirstLine                int

	ArgCount        int // positional parameters, the positional-only among them
	PosOnlyArgCount int
	KwOnlyArgCount  int
	StackSize       int
	Flags           Flags

	Code []byte
	// Consts holds bool, int64, *big.Int (only beyond int64), float64, complex128,
	// string (WTF-8), *Code and the types of package constant.
	Consts []any
	Names  []string

	// LocalsPlusNames lists the frame's slots: parameters, other locals, cells, then free variables.
	LocalsPlusNames []string
	LocalsPlusKinds []byte // for each slot, a union of the Kind bits

	LineTable      []byte
	ExceptionTable []byte
}

// Flags is co_flags.
type Flags uint32

// The bits of Flags.
const (
	Optimized         Flags = 0x1
	NewLocals         Flags = 0x2
	VarArgs           Flags = 0x4
	VarKeywords       Flags = 0x8
	Nested            Flags = 0x10
	Generator         Flags = 0x20
	Coroutine         Flags = 0x80
	IterableCoroutine Flags = 0x100
	AsyncGenerator    Flags = 0x200

	FutureBarryAsBDFL Flags = 0x400000
	FutureAnnotations Flags = 0x1000000
	// FutureMask covers every feature of the __future__ module, the mandatory ones too.
	FutureMask Flags = 0x1fe0000

	// Suspendable covers the kinds of code that a call does not run at once.
	Suspendable = Generator | Coroutine | AsyncGenerator
)

// The bits of an entry of LocalsPlusKinds. A captured parameter is both local and cell.
const (
	KindHidden byte = 0x10 // belongs to a comprehension inlined in a module or class body
	KindLocal  byte = 0x20
	KindCell   byte = 0x40
	KindFree   byte = 0x80
)

// NamesOfKind returns the names of the slots with the given bit:
// co_varnames, co_cellvars or co_freevars.
func (c *Code) NamesOfKind(kind byte) []string {
	var names []string
	for i, k := range c.LocalsPlusKinds {
		if k&kind != 0 {
			names = append(names, c.LocalsPlusNames[i])
		}
	}
	return names
}

// CountOfKind returns the number of slots with the given bit.
func (c *Code) CountOfKind(kind byte) int {
	n := 0
	for _, k := range c.LocalsPlusKinds {
		if k&kind != 0 {
			n++
		}
	}
	return n
}

// ParamCount returns the number of slots that a call fills, *args and **kwargs among them.
func (c *Code) ParamCount() int {
	n := c.ArgCount + c.KwOnlyArgCount
	if c.Flags&VarArgs != 0 {
		n++
	}
	if c.Flags&VarKeywords != 0 {
		n++
	}
	return n
}

// CheckShape checks that the counts and the tables of names agree with each other. It does not read the instructions.
func (c *Code) CheckShape() error {
	switch {
	case c.PosOnlyArgCount < 0 || c.ArgCount < c.PosOnlyArgCount || c.KwOnlyArgCount < 0 || c.StackSize < 0 ||
		c.Flags > math.MaxInt32 || len(c.LocalsPlusNames) != len(c.LocalsPlusKinds):
		return errors.New("code: counts are malformed")
	case len(c.Code)%2 != 0:
		return errors.New("code: co_code is malformed")
	case c.CountOfKind(KindLocal) < c.ParamCount():
		return errors.New("code: co_varnames is too small")
	}
	return nil
}

// Package constant gives Python's constants a form in plain Go, shared by the
// syntax tree and the bytecode. A constant is an any holding one of:
//
//	None, Ellipsis, Bytes, Tuple, FrozenSet (declared here)
//	bool, int64, float64, complex128
//	*big.Int, only for an integer that does not fit an int64
//	string, in WTF-8
//
// It is part of the engine's insides and is not offered as an API.
package constant

// None is the type of Python's None: write None{}.
type None struct{}

// Ellipsis is the type of Python's "...": write Ellipsis{}.
type Ellipsis struct{}

// Bytes is a bytes object.
type Bytes string

// Tuple is a tuple of constants.
type Tuple []any

// FrozenSet is a frozenset of distinct constants.
type FrozenSet []any

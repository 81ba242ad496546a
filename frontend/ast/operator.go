package ast

// Context says whether an expression is read, assigned or deleted.
type Context uint8

// The values of Context.
const (
	Load Context = iota
	Store
	Del
)

// String returns the name of the value's class in Python.
func (v Context) String() string {
	return [...]string{"Load", "Store", "Del"}[v]
}

// BoolOperator is the operator of a BoolOp.
type BoolOperator uint8

// The values of BoolOperator.
const (
	And BoolOperator = iota
	Or
)

// String returns the name of the value's class in Python.
func (v BoolOperator) String() string {
	return [...]string{"And", "Or"}[v]
}

// Operator is the operator of a BinOp or an AugAssign.
type Operator uint8

// The values of Operator.
const (
	Add Operator = iota
	Sub
	Mult
	MatMult
	Div
	Modulo
	Pow
	LShift
	RShift
	BitOr
	BitXor
	BitAnd
	FloorDiv
)

// String returns the name of the value's class in Python.
func (v Operator) String() string {
	return [...]string{"Add", "Sub", "Mult", "MatMult", "Div", "Mod", "Pow", "LShift", "RShift", "BitOr", "BitXor", "BitAnd", "FloorDiv"}[v]
}

// UnaryOperator is the operator of a UnaryOp.
type UnaryOperator uint8

// The values of UnaryOperator.
const (
	Invert UnaryOperator = iota
	Not
	UAdd
	USub
)

// String returns the name of the value's class in Python.
func (v UnaryOperator) String() string {
	return [...]string{"Invert", "Not", "UAdd", "USub"}[v]
}

// CmpOperator is one operator of a Compare.
type CmpOperator uint8

// The values of CmpOperator.
const (
	Eq CmpOperator = iota
	NotEq
	Lt
	LtE
	Gt
	GtE
	Is
	IsNot
	In
	NotIn
)

// String returns the name of the value's class in Python.
func (v CmpOperator) String() string {
	return [...]string{"Eq", "NotEq", "Lt", "LtE", "Gt", "GtE", "Is", "IsNot", "In", "NotIn"}[v]
}

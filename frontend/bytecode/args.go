package bytecode

// The arguments of BinaryOp. Adding NbInplace gives the augmented form.
const (
	NbAdd = iota
	NbAnd
	NbFloorDivide
	NbLshift
	NbMatrixMultiply
	NbMultiply
	NbRemainder
	NbOr
	NbPower
	NbRshift
	NbSubtract
	NbTrueDivide
	NbXor
	NbInplace
)

// Operators names the arguments of BinaryOp below NbInplace.
var Operators = [NbInplace]struct{ Name, Symbol string }{
	{"ADD", "+"}, {"AND", "&"}, {"FLOOR_DIVIDE", "//"}, {"LSHIFT", "<<"}, {"MATRIX_MULTIPLY", "@"},
	{"MULTIPLY", "*"}, {"REMAINDER", "%"}, {"OR", "|"}, {"POWER", "**"}, {"RSHIFT", ">>"},
	{"SUBTRACT", "-"}, {"TRUE_DIVIDE", "/"}, {"XOR", "^"},
}

// The argument of CompareOp is one of these shifted left by CmpShift.
const (
	CmpLt = iota
	CmpLe
	CmpEq
	CmpNe
	CmpGt
	CmpGe
)

// The layout of CompareOp's argument. The low four bits restate the comparison as a mask of outcomes.
const (
	CmpShift  = 5
	CmpToBool = 16 // the result is converted to a bool
)

// Comparisons holds the symbols of CmpLt to CmpGe.
var Comparisons = [...]string{"<", "<=", "==", "!=", ">", ">="}

// The arguments of CallIntrinsic1.
const (
	IntrinsicPrint = iota + 1
	IntrinsicImportStar
	IntrinsicStopIterationError
	IntrinsicAsyncGenWrap
	IntrinsicUnaryPositive
	IntrinsicListToTuple
	IntrinsicTypeVar
	IntrinsicParamSpec
	IntrinsicTypeVarTuple
	IntrinsicSubscriptGeneric
	IntrinsicTypeAlias
)

// The arguments of CallIntrinsic2.
const (
	IntrinsicPrepReraiseStar = iota + 1
	IntrinsicTypeVarWithBound
	IntrinsicTypeVarWithConstraints
	IntrinsicSetFunctionTypeParams
	IntrinsicSetTypeParamDefault
)

// The names of the intrinsics, by argument.
var (
	Intrinsics1 = [...]string{
		"INTRINSIC_1_INVALID", "INTRINSIC_PRINT", "INTRINSIC_IMPORT_STAR", "INTRINSIC_STOPITERATION_ERROR",
		"INTRINSIC_ASYNC_GEN_WRAP", "INTRINSIC_UNARY_POSITIVE", "INTRINSIC_LIST_TO_TUPLE", "INTRINSIC_TYPEVAR",
		"INTRINSIC_PARAMSPEC", "INTRINSIC_TYPEVARTUPLE", "INTRINSIC_SUBSCRIPT_GENERIC", "INTRINSIC_TYPEALIAS",
	}
	Intrinsics2 = [...]string{
		"INTRINSIC_2_INVALID", "INTRINSIC_PREP_RERAISE_STAR", "INTRINSIC_TYPEVAR_WITH_BOUND",
		"INTRINSIC_TYPEVAR_WITH_CONSTRAINTS", "INTRINSIC_SET_FUNCTION_TYPE_PARAMS", "INTRINSIC_SET_TYPEPARAM_DEFAULT",
	}
)

// The arguments of SetFunctionAttribute.
const (
	FuncDefaults = 1 << iota
	FuncKwDefaults
	FuncAnnotations
	FuncClosure
)

// The arguments of ConvertValue.
const (
	ConvertStr = iota + 1
	ConvertRepr
	ConvertASCII
)

// The argument of Resume is one of these, perhaps with ResumeDepth1.
const (
	ResumeAtStart = iota
	ResumeAfterYield
	ResumeAfterYieldFrom
	ResumeAfterAwait

	ResumeMask = 3
	// ResumeDepth1 marks a yield that no try or with statement encloses.
	ResumeDepth1 = 4
)

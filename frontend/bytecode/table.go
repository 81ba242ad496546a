package bytecode

// The opcodes of CPython 3.13, without its specialised and instrumented forms.
const (
	Cache                   Opcode = 0
	BeforeAsyncWith         Opcode = 1
	BeforeWith              Opcode = 2
	BinarySlice             Opcode = 4
	BinarySubscr            Opcode = 5
	CheckEGMatch            Opcode = 6
	CheckExcMatch           Opcode = 7
	CleanupThrow            Opcode = 8
	DeleteSubscr            Opcode = 9
	EndAsyncFor             Opcode = 10
	EndFor                  Opcode = 11
	EndSend                 Opcode = 12
	ExitInitCheck           Opcode = 13
	FormatSimple            Opcode = 14
	FormatWithSpec          Opcode = 15
	GetAiter                Opcode = 16
	GetAnext                Opcode = 18
	GetIter                 Opcode = 19
	GetLen                  Opcode = 20
	GetYieldFromIter        Opcode = 21
	InterpreterExit         Opcode = 22
	LoadAssertionError      Opcode = 23
	LoadBuildClass          Opcode = 24
	LoadLocals              Opcode = 25
	MakeFunction            Opcode = 26
	MatchKeys               Opcode = 27
	MatchMapping            Opcode = 28
	MatchSequence           Opcode = 29
	Nop                     Opcode = 30
	PopExcept               Opcode = 31
	PopTop                  Opcode = 32
	PushExcInfo             Opcode = 33
	PushNull                Opcode = 34
	ReturnGenerator         Opcode = 35
	ReturnValue             Opcode = 36
	SetupAnnotations        Opcode = 37
	StoreSlice              Opcode = 38
	StoreSubscr             Opcode = 39
	ToBool                  Opcode = 40
	UnaryInvert             Opcode = 41
	UnaryNegative           Opcode = 42
	UnaryNot                Opcode = 43
	WithExceptStart         Opcode = 44
	BinaryOp                Opcode = 45
	BuildConstKeyMap        Opcode = 46
	BuildList               Opcode = 47
	BuildMap                Opcode = 48
	BuildSet                Opcode = 49
	BuildSlice              Opcode = 50
	BuildString             Opcode = 51
	BuildTuple              Opcode = 52
	Call                    Opcode = 53
	CallFunctionEx          Opcode = 54
	CallIntrinsic1          Opcode = 55
	CallIntrinsic2          Opcode = 56
	CallKw                  Opcode = 57
	CompareOp               Opcode = 58
	ContainsOp              Opcode = 59
	ConvertValue            Opcode = 60
	Copy                    Opcode = 61
	CopyFreeVars            Opcode = 62
	DeleteAttr              Opcode = 63
	DeleteDeref             Opcode = 64
	DeleteFast              Opcode = 65
	DeleteGlobal            Opcode = 66
	DeleteName              Opcode = 67
	DictMerge               Opcode = 68
	DictUpdate              Opcode = 69
	ExtendedArg             Opcode = 71
	ForIter                 Opcode = 72
	GetAwaitable            Opcode = 73
	ImportFrom              Opcode = 74
	ImportName              Opcode = 75
	IsOp                    Opcode = 76
	JumpBackward            Opcode = 77
	JumpBackwardNoInterrupt Opcode = 78
	JumpForward             Opcode = 79
	ListAppend              Opcode = 80
	ListExtend              Opcode = 81
	LoadAttr                Opcode = 82
	LoadConst               Opcode = 83
	LoadDeref               Opcode = 84
	LoadFast                Opcode = 85
	LoadFastAndClear        Opcode = 86
	LoadFastCheck           Opcode = 87
	LoadFastLoadFast        Opcode = 88
	LoadFromDictOrDeref     Opcode = 89
	LoadFromDictOrGlobals   Opcode = 90
	LoadGlobal              Opcode = 91
	LoadName                Opcode = 92
	LoadSuperAttr           Opcode = 93
	MakeCell                Opcode = 94
	MapAdd                  Opcode = 95
	MatchClass              Opcode = 96
	PopJumpIfFalse          Opcode = 97
	PopJumpIfNone           Opcode = 98
	PopJumpIfNotNone        Opcode = 99
	PopJumpIfTrue           Opcode = 100
	RaiseVarargs            Opcode = 101
	Reraise                 Opcode = 102
	ReturnConst             Opcode = 103
	Send                    Opcode = 104
	SetAdd                  Opcode = 105
	SetFunctionAttribute    Opcode = 106
	SetUpdate               Opcode = 107
	StoreAttr               Opcode = 108
	StoreDeref              Opcode = 109
	StoreFast               Opcode = 110
	StoreFastLoadFast       Opcode = 111
	StoreFastStoreFast      Opcode = 112
	StoreGlobal             Opcode = 113
	StoreName               Opcode = 114
	Swap                    Opcode = 115
	UnpackEx                Opcode = 116
	UnpackSequence          Opcode = 117
	YieldValue              Opcode = 118
	Resume                  Opcode = 149

	// Pseudo-instructions exist only inside the compiler. CPython numbers them from 256, in this order.
	Jump                Opcode = 223
	JumpNoInterrupt     Opcode = 224
	LoadClosure         Opcode = 225
	LoadMethod          Opcode = 226
	LoadSuperMethod     Opcode = 227
	LoadZeroSuperAttr   Opcode = 228
	LoadZeroSuperMethod Opcode = 229
	PopBlock            Opcode = 230
	SetupCleanup        Opcode = 231
	SetupFinally        Opcode = 232
	SetupWith           Opcode = 233
	StoreFastMaybeNull  Opcode = 234
)

var table = [256]Info{
	Cache:                   {Name: "CACHE"},
	BeforeAsyncWith:         {Name: "BEFORE_ASYNC_WITH", effect: 1},
	BeforeWith:              {Name: "BEFORE_WITH", effect: 1},
	BinarySlice:             {Name: "BINARY_SLICE", effect: -2},
	BinarySubscr:            {Name: "BINARY_SUBSCR", Caches: 1, effect: -1},
	CheckEGMatch:            {Name: "CHECK_EG_MATCH"},
	CheckExcMatch:           {Name: "CHECK_EXC_MATCH"},
	CleanupThrow:            {Name: "CLEANUP_THROW", effect: -1},
	DeleteSubscr:            {Name: "DELETE_SUBSCR", effect: -2},
	EndAsyncFor:             {Name: "END_ASYNC_FOR", effect: -2},
	EndFor:                  {Name: "END_FOR", effect: -1},
	EndSend:                 {Name: "END_SEND", effect: -1},
	ExitInitCheck:           {Name: "EXIT_INIT_CHECK", effect: -1},
	FormatSimple:            {Name: "FORMAT_SIMPLE"},
	FormatWithSpec:          {Name: "FORMAT_WITH_SPEC", effect: -1},
	GetAiter:                {Name: "GET_AITER"},
	GetAnext:                {Name: "GET_ANEXT", effect: 1},
	GetIter:                 {Name: "GET_ITER"},
	GetLen:                  {Name: "GET_LEN", effect: 1},
	GetYieldFromIter:        {Name: "GET_YIELD_FROM_ITER"},
	InterpreterExit:         {Name: "INTERPRETER_EXIT", effect: -1},
	LoadAssertionError:      {Name: "LOAD_ASSERTION_ERROR", effect: 1},
	LoadBuildClass:          {Name: "LOAD_BUILD_CLASS", effect: 1},
	LoadLocals:              {Name: "LOAD_LOCALS", effect: 1},
	MakeFunction:            {Name: "MAKE_FUNCTION"},
	MatchKeys:               {Name: "MATCH_KEYS", effect: 1},
	MatchMapping:            {Name: "MATCH_MAPPING", effect: 1},
	MatchSequence:           {Name: "MATCH_SEQUENCE", effect: 1},
	Nop:                     {Name: "NOP"},
	PopExcept:               {Name: "POP_EXCEPT", effect: -1},
	PopTop:                  {Name: "POP_TOP", effect: -1},
	PushExcInfo:             {Name: "PUSH_EXC_INFO", effect: 1},
	PushNull:                {Name: "PUSH_NULL", effect: 1},
	ReturnGenerator:         {Name: "RETURN_GENERATOR", effect: 1},
	ReturnValue:             {Name: "RETURN_VALUE", Terminates: true, effect: -1},
	SetupAnnotations:        {Name: "SETUP_ANNOTATIONS"},
	StoreSlice:              {Name: "STORE_SLICE", effect: -4},
	StoreSubscr:             {Name: "STORE_SUBSCR", Caches: 1, effect: -3},
	ToBool:                  {Name: "TO_BOOL", Caches: 3},
	UnaryInvert:             {Name: "UNARY_INVERT"},
	UnaryNegative:           {Name: "UNARY_NEGATIVE"},
	UnaryNot:                {Name: "UNARY_NOT"},
	WithExceptStart:         {Name: "WITH_EXCEPT_START", effect: 1},
	BinaryOp:                {Name: "BINARY_OP", Arg: NumberArg, Caches: 1, effect: -1},
	BuildConstKeyMap:        {Name: "BUILD_CONST_KEY_MAP", Arg: NumberArg, effect: 0, varies: popsArg},
	BuildList:               {Name: "BUILD_LIST", Arg: NumberArg, effect: 1, varies: popsArg},
	BuildMap:                {Name: "BUILD_MAP", Arg: NumberArg, effect: 1, varies: popsPairs},
	BuildSet:                {Name: "BUILD_SET", Arg: NumberArg, effect: 1, varies: popsArg},
	BuildSlice:              {Name: "BUILD_SLICE", Arg: NumberArg, effect: -1, varies: popsStep},
	BuildString:             {Name: "BUILD_STRING", Arg: NumberArg, effect: 1, varies: popsArg},
	BuildTuple:              {Name: "BUILD_TUPLE", Arg: NumberArg, effect: 1, varies: popsArg},
	Call:                    {Name: "CALL", Arg: NumberArg, Caches: 3, effect: -1, varies: popsArg},
	CallFunctionEx:          {Name: "CALL_FUNCTION_EX", Arg: NumberArg, effect: -2, varies: popsLowBit},
	CallIntrinsic1:          {Name: "CALL_INTRINSIC_1", Arg: NumberArg},
	CallIntrinsic2:          {Name: "CALL_INTRINSIC_2", Arg: NumberArg, effect: -1},
	CallKw:                  {Name: "CALL_KW", Arg: NumberArg, effect: -2, varies: popsArg},
	CompareOp:               {Name: "COMPARE_OP", Arg: NumberArg, Caches: 1, effect: -1},
	ContainsOp:              {Name: "CONTAINS_OP", Arg: NumberArg, Caches: 1, effect: -1},
	ConvertValue:            {Name: "CONVERT_VALUE", Arg: NumberArg},
	Copy:                    {Name: "COPY", Arg: NumberArg, effect: 1},
	CopyFreeVars:            {Name: "COPY_FREE_VARS", Arg: NumberArg},
	DeleteAttr:              {Name: "DELETE_ATTR", Arg: NameArg, effect: -1},
	DeleteDeref:             {Name: "DELETE_DEREF", Arg: CellArg},
	DeleteFast:              {Name: "DELETE_FAST", Arg: LocalArg},
	DeleteGlobal:            {Name: "DELETE_GLOBAL", Arg: NameArg},
	DeleteName:              {Name: "DELETE_NAME", Arg: NameArg},
	DictMerge:               {Name: "DICT_MERGE", Arg: NumberArg, effect: -1},
	DictUpdate:              {Name: "DICT_UPDATE", Arg: NumberArg, effect: -1},
	ExtendedArg:             {Name: "EXTENDED_ARG", Arg: NumberArg},
	ForIter:                 {Name: "FOR_ITER", Arg: JumpArg, Caches: 1, Jump: Forward, effect: 1},
	GetAwaitable:            {Name: "GET_AWAITABLE", Arg: NumberArg},
	ImportFrom:              {Name: "IMPORT_FROM", Arg: NameArg, effect: 1},
	ImportName:              {Name: "IMPORT_NAME", Arg: NameArg, effect: -1},
	IsOp:                    {Name: "IS_OP", Arg: NumberArg, effect: -1},
	JumpBackward:            {Name: "JUMP_BACKWARD", Arg: JumpArg, Caches: 1, Jump: Backward, Terminates: true},
	JumpBackwardNoInterrupt: {Name: "JUMP_BACKWARD_NO_INTERRUPT", Arg: JumpArg, Jump: Backward, Terminates: true},
	JumpForward:             {Name: "JUMP_FORWARD", Arg: JumpArg, Jump: Forward, Terminates: true},
	ListAppend:              {Name: "LIST_APPEND", Arg: NumberArg, effect: -1},
	ListExtend:              {Name: "LIST_EXTEND", Arg: NumberArg, effect: -1},
	LoadAttr:                {Name: "LOAD_ATTR", Arg: NameArg, Caches: 9, effect: 0, varies: pushesLowBit},
	LoadConst:               {Name: "LOAD_CONST", Arg: ConstArg, effect: 1},
	LoadDeref:               {Name: "LOAD_DEREF", Arg: CellArg, effect: 1},
	LoadFast:                {Name: "LOAD_FAST", Arg: LocalArg, effect: 1},
	LoadFastAndClear:        {Name: "LOAD_FAST_AND_CLEAR", Arg: LocalArg, effect: 1},
	LoadFastCheck:           {Name: "LOAD_FAST_CHECK", Arg: LocalArg, effect: 1},
	LoadFastLoadFast:        {Name: "LOAD_FAST_LOAD_FAST", Arg: LocalPairArg, effect: 2},
	LoadFromDictOrDeref:     {Name: "LOAD_FROM_DICT_OR_DEREF", Arg: CellArg},
	LoadFromDictOrGlobals:   {Name: "LOAD_FROM_DICT_OR_GLOBALS", Arg: NameArg},
	LoadGlobal:              {Name: "LOAD_GLOBAL", Arg: NameArg, Caches: 4, effect: 1, varies: pushesLowBit},
	LoadName:                {Name: "LOAD_NAME", Arg: NameArg, effect: 1},
	LoadSuperAttr:           {Name: "LOAD_SUPER_ATTR", Arg: NameArg, Caches: 1, effect: -2, varies: pushesLowBit},
	MakeCell:                {Name: "MAKE_CELL", Arg: CellArg},
	MapAdd:                  {Name: "MAP_ADD", Arg: NumberArg, effect: -2},
	MatchClass:              {Name: "MATCH_CLASS", Arg: NumberArg, effect: -2},
	PopJumpIfFalse:          {Name: "POP_JUMP_IF_FALSE", Arg: JumpArg, Caches: 1, Jump: Forward, effect: -1},
	PopJumpIfNone:           {Name: "POP_JUMP_IF_NONE", Arg: JumpArg, Caches: 1, Jump: Forward, effect: -1},
	PopJumpIfNotNone:        {Name: "POP_JUMP_IF_NOT_NONE", Arg: JumpArg, Caches: 1, Jump: Forward, effect: -1},
	PopJumpIfTrue:           {Name: "POP_JUMP_IF_TRUE", Arg: JumpArg, Caches: 1, Jump: Forward, effect: -1},
	RaiseVarargs:            {Name: "RAISE_VARARGS", Arg: NumberArg, Terminates: true, effect: 0, varies: popsArg},
	Reraise:                 {Name: "RERAISE", Arg: NumberArg, Terminates: true, effect: -1},
	ReturnConst:             {Name: "RETURN_CONST", Arg: ConstArg, Terminates: true},
	Send:                    {Name: "SEND", Arg: JumpArg, Caches: 1, Jump: Forward},
	SetAdd:                  {Name: "SET_ADD", Arg: NumberArg, effect: -1},
	SetFunctionAttribute:    {Name: "SET_FUNCTION_ATTRIBUTE", Arg: NumberArg, effect: -1},
	SetUpdate:               {Name: "SET_UPDATE", Arg: NumberArg, effect: -1},
	StoreAttr:               {Name: "STORE_ATTR", Arg: NameArg, Caches: 4, effect: -2},
	StoreDeref:              {Name: "STORE_DEREF", Arg: CellArg, effect: -1},
	StoreFast:               {Name: "STORE_FAST", Arg: LocalArg, effect: -1},
	StoreFastLoadFast:       {Name: "STORE_FAST_LOAD_FAST", Arg: LocalPairArg},
	StoreFastStoreFast:      {Name: "STORE_FAST_STORE_FAST", Arg: LocalPairArg, effect: -2},
	StoreGlobal:             {Name: "STORE_GLOBAL", Arg: NameArg, effect: -1},
	StoreName:               {Name: "STORE_NAME", Arg: NameArg, effect: -1},
	Swap:                    {Name: "SWAP", Arg: NumberArg},
	UnpackEx:                {Name: "UNPACK_EX", Arg: NumberArg, effect: 0, varies: pushesBothBytes},
	UnpackSequence:          {Name: "UNPACK_SEQUENCE", Arg: NumberArg, Caches: 1, effect: -1, varies: pushesArg},
	YieldValue:              {Name: "YIELD_VALUE", Arg: NumberArg},
	Resume:                  {Name: "RESUME", Arg: NumberArg},
	Jump:                    {Name: "JUMP", Arg: JumpArg, Jump: Forward, Terminates: true},
	JumpNoInterrupt:         {Name: "JUMP_NO_INTERRUPT", Arg: JumpArg, Jump: Forward, Terminates: true},
	LoadClosure:             {Name: "LOAD_CLOSURE", Arg: LocalArg, effect: 1},
	LoadMethod:              {Name: "LOAD_METHOD", Arg: NameArg, effect: 1},
	LoadSuperMethod:         {Name: "LOAD_SUPER_METHOD", Arg: NameArg, effect: -1},
	LoadZeroSuperAttr:       {Name: "LOAD_ZERO_SUPER_ATTR", Arg: NameArg, effect: -1},
	LoadZeroSuperMethod:     {Name: "LOAD_ZERO_SUPER_METHOD", Arg: NameArg, effect: -1},
	PopBlock:                {Name: "POP_BLOCK"},
	SetupCleanup:            {Name: "SETUP_CLEANUP", Arg: HandlerArg, effect: 2},
	SetupFinally:            {Name: "SETUP_FINALLY", Arg: HandlerArg, effect: 1},
	SetupWith:               {Name: "SETUP_WITH", Arg: HandlerArg, effect: 1},
	StoreFastMaybeNull:      {Name: "STORE_FAST_MAYBE_NULL", Arg: LocalArg, effect: -1},
}

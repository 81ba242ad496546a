package ast

// BoolOp is a run of operands joined by and, or by or.
type BoolOp struct {
	Span
	Op     BoolOperator `ast:"op"`
	Values []Expr       `ast:"values"`
}

// NamedExpr is target := value.
type NamedExpr struct {
	Span
	Target Expr `ast:"target"`
	Value  Expr `ast:"value"`
}

// BinOp is left op right.
type BinOp struct {
	Span
	Left  Expr     `ast:"left"`
	Op    Operator `ast:"op"`
	Right Expr     `ast:"right"`
}

// UnaryOp is op operand.
type UnaryOp struct {
	Span
	Op      UnaryOperator `ast:"op"`
	Operand Expr          `ast:"operand"`
}

// Lambda is a lambda expression.
type Lambda struct {
	Span
	Args *Arguments `ast:"args"`
	Body Expr       `ast:"body"`
}

// IfExp is body if test else orelse.
type IfExp struct {
	Span
	Test   Expr `ast:"test"`
	Body   Expr `ast:"body"`
	Orelse Expr `ast:"orelse"`
}

// Dict is a dict display. A nil key stands for **value.
type Dict struct {
	Span
	Keys   []Expr `ast:"keys"`
	Values []Expr `ast:"values"`
}

// Set is a set display.
type Set struct {
	Span
	Elts []Expr `ast:"elts"`
}

// ListComp is a list comprehension.
type ListComp struct {
	Span
	Elt        Expr             `ast:"elt"`
	Generators []*Comprehension `ast:"generators"`
}

// SetComp is a set comprehension.
type SetComp struct {
	Span
	Elt        Expr             `ast:"elt"`
	Generators []*Comprehension `ast:"generators"`
}

// DictComp is a dict comprehension.
type DictComp struct {
	Span
	Key        Expr             `ast:"key"`
	Value      Expr             `ast:"value"`
	Generators []*Comprehension `ast:"generators"`
}

// GeneratorExp is a generator expression.
type GeneratorExp struct {
	Span
	Elt        Expr             `ast:"elt"`
	Generators []*Comprehension `ast:"generators"`
}

// Await is await value.
type Await struct {
	Span
	Value Expr `ast:"value"`
}

// Yield is yield value.
type Yield struct {
	Span
	Value Expr `ast:"value,opt"`
}

// YieldFrom is yield from value.
type YieldFrom struct {
	Span
	Value Expr `ast:"value"`
}

// Compare is a chain of comparisons.
type Compare struct {
	Span
	Left        Expr          `ast:"left"`
	Ops         []CmpOperator `ast:"ops"`
	Comparators []Expr        `ast:"comparators"`
}

// Call is a call.
type Call struct {
	Span
	Func     Expr       `ast:"func"`
	Args     []Expr     `ast:"args"`
	Keywords []*Keyword `ast:"keywords"`
}

// FormattedValue is a replacement field of an f-string. Conversion is -1, 's', 'r' or 'a'.
type FormattedValue struct {
	Span
	Value      Expr `ast:"value"`
	Conversion int  `ast:"conversion"`
	FormatSpec Expr `ast:"format_spec,opt"`
}

// JoinedStr is an f-string, or the format specification of one of its fields.
type JoinedStr struct {
	Span
	Values []Expr `ast:"values"`
}

// Constant is a literal. Value has one of the types that package constant lists; Kind is "u" or empty.
type Constant struct {
	Span
	Value any    `ast:"value"`
	Kind  string `ast:"kind,opt"`
}

// Attribute is value.attr.
type Attribute struct {
	Span
	Value Expr    `ast:"value"`
	Attr  string  `ast:"attr"`
	Ctx   Context `ast:"ctx"`
}

// Subscript is value[slice].
type Subscript struct {
	Span
	Value Expr    `ast:"value"`
	Slice Expr    `ast:"slice"`
	Ctx   Context `ast:"ctx"`
}

// Starred is *value.
type Starred struct {
	Span
	Value Expr    `ast:"value"`
	Ctx   Context `ast:"ctx"`
}

// Name is a variable.
type Name struct {
	Span
	ID  string  `ast:"id"`
	Ctx Context `ast:"ctx"`
}

// List is a list display.
type List struct {
	Span
	Elts []Expr  `ast:"elts"`
	Ctx  Context `ast:"ctx"`
}

// Tuple is a tuple display.
type Tuple struct {
	Span
	Elts []Expr  `ast:"elts"`
	Ctx  Context `ast:"ctx"`
}

// Slice is lower:upper:step inside a subscript.
type Slice struct {
	Span
	Lower Expr `ast:"lower,opt"`
	Upper Expr `ast:"upper,opt"`
	Step  Expr `ast:"step,opt"`
}

func (*BoolOp) expr()         {}
func (*NamedExpr) expr()      {}
func (*BinOp) expr()          {}
func (*UnaryOp) expr()        {}
func (*Lambda) expr()         {}
func (*IfExp) expr()          {}
func (*Dict) expr()           {}
func (*Set) expr()            {}
func (*ListComp) expr()       {}
func (*SetComp) expr()        {}
func (*DictComp) expr()       {}
func (*GeneratorExp) expr()   {}
func (*Await) expr()          {}
func (*Yield) expr()          {}
func (*YieldFrom) expr()      {}
func (*Compare) expr()        {}
func (*Call) expr()           {}
func (*FormattedValue) expr() {}
func (*JoinedStr) expr()      {}
func (*Constant) expr()       {}
func (*Attribute) expr()      {}
func (*Subscript) expr()      {}
func (*Starred) expr()        {}
func (*Name) expr()           {}
func (*List) expr()           {}
func (*Tuple) expr()          {}
func (*Slice) expr()          {}

// Comprehension is one for clause of a comprehension with its conditions.
type Comprehension struct {
	Target  Expr   `ast:"target"`
	Iter    Expr   `ast:"iter"`
	Ifs     []Expr `ast:"ifs"`
	IsAsync int    `ast:"is_async"`
}

// Arguments is a parameter list. KwDefaults has a nil for each keyword-only parameter without a default.
type Arguments struct {
	Posonlyargs []*Arg `ast:"posonlyargs"`
	Args        []*Arg `ast:"args"`
	Vararg      *Arg   `ast:"vararg,opt"`
	Kwonlyargs  []*Arg `ast:"kwonlyargs"`
	KwDefaults  []Expr `ast:"kw_defaults"`
	Kwarg       *Arg   `ast:"kwarg,opt"`
	Defaults    []Expr `ast:"defaults"`
}

// Arg is one parameter.
type Arg struct {
	Span
	Arg         string  `ast:"arg"`
	Annotation  Expr    `ast:"annotation,opt"`
	TypeComment *string `ast:"type_comment,opt"`
}

// Keyword is name=value in a call; Arg is empty for **value.
type Keyword struct {
	Span
	Arg   string `ast:"arg,opt"`
	Value Expr   `ast:"value"`
}

package ast

// Module is a whole file, or source compiled in "exec" mode.
type Module struct {
	Body        []Stmt        `ast:"body"`
	TypeIgnores []*TypeIgnore `ast:"type_ignores"`
}

// Interactive is one statement typed at a prompt ("single" mode).
type Interactive struct {
	Body []Stmt `ast:"body"`
}

// Expression is source compiled in "eval" mode.
type Expression struct {
	Body Expr `ast:"body"`
}

// FunctionType is a signature in a type comment ("func_type" mode).
type FunctionType struct {
	Argtypes []Expr `ast:"argtypes"`
	Returns  Expr   `ast:"returns"`
}

func (*Module) mod()       {}
func (*Interactive) mod()  {}
func (*Expression) mod()   {}
func (*FunctionType) mod() {}

// FunctionDef is a def statement. Its span starts at the keyword, after any decorators.
type FunctionDef struct {
	Span
	Name          string      `ast:"name"`
	Args          *Arguments  `ast:"args"`
	Body          []Stmt      `ast:"body"`
	DecoratorList []Expr      `ast:"decorator_list"`
	Returns       Expr        `ast:"returns,opt"`
	TypeComment   *string     `ast:"type_comment,opt"`
	TypeParams    []TypeParam `ast:"type_params"`
}

// AsyncFunctionDef is an async def statement. It converts to *FunctionDef.
type AsyncFunctionDef struct {
	Span
	Name          string      `ast:"name"`
	Args          *Arguments  `ast:"args"`
	Body          []Stmt      `ast:"body"`
	DecoratorList []Expr      `ast:"decorator_list"`
	Returns       Expr        `ast:"returns,opt"`
	TypeComment   *string     `ast:"type_comment,opt"`
	TypeParams    []TypeParam `ast:"type_params"`
}

// ClassDef is a class statement.
type ClassDef struct {
	Span
	Name          string      `ast:"name"`
	Bases         []Expr      `ast:"bases"`
	Keywords      []*Keyword  `ast:"keywords"`
	Body          []Stmt      `ast:"body"`
	DecoratorList []Expr      `ast:"decorator_list"`
	TypeParams    []TypeParam `ast:"type_params"`
}

// Return is a return statement.
type Return struct {
	Span
	Value Expr `ast:"value,opt"`
}

// Delete is a del statement.
type Delete struct {
	Span
	Targets []Expr `ast:"targets"`
}

// Assign is a = b = value.
type Assign struct {
	Span
	Targets     []Expr  `ast:"targets"`
	Value       Expr    `ast:"value"`
	TypeComment *string `ast:"type_comment,opt"`
}

// TypeAlias is type name[params] = value.
type TypeAlias struct {
	Span
	Name       Expr        `ast:"name"`
	TypeParams []TypeParam `ast:"type_params"`
	Value      Expr        `ast:"value"`
}

// AugAssign is target op= value.
type AugAssign struct {
	Span
	Target Expr     `ast:"target"`
	Op     Operator `ast:"op"`
	Value  Expr     `ast:"value"`
}

// AnnAssign is target: annotation = value. Simple is 1 for a name outside parentheses.
type AnnAssign struct {
	Span
	Target     Expr `ast:"target"`
	Annotation Expr `ast:"annotation"`
	Value      Expr `ast:"value,opt"`
	Simple     int  `ast:"simple"`
}

// For is a for loop.
type For struct {
	Span
	Target      Expr    `ast:"target"`
	Iter        Expr    `ast:"iter"`
	Body        []Stmt  `ast:"body"`
	Orelse      []Stmt  `ast:"orelse"`
	TypeComment *string `ast:"type_comment,opt"`
}

// AsyncFor is an async for loop. It converts to *For.
type AsyncFor struct {
	Span
	Target      Expr    `ast:"target"`
	Iter        Expr    `ast:"iter"`
	Body        []Stmt  `ast:"body"`
	Orelse      []Stmt  `ast:"orelse"`
	TypeComment *string `ast:"type_comment,opt"`
}

// While is a while loop.
type While struct {
	Span
	Test   Expr   `ast:"test"`
	Body   []Stmt `ast:"body"`
	Orelse []Stmt `ast:"orelse"`
}

// If is an if statement; an elif is an If alone in Orelse.
type If struct {
	Span
	Test   Expr   `ast:"test"`
	Body   []Stmt `ast:"body"`
	Orelse []Stmt `ast:"orelse"`
}

// With is a with statement.
type With struct {
	Span
	Items       []*WithItem `ast:"items"`
	Body        []Stmt      `ast:"body"`
	TypeComment *string     `ast:"type_comment,opt"`
}

// AsyncWith is an async with statement. It converts to *With.
type AsyncWith struct {
	Span
	Items       []*WithItem `ast:"items"`
	Body        []Stmt      `ast:"body"`
	TypeComment *string     `ast:"type_comment,opt"`
}

// Match is a match statement.
type Match struct {
	Span
	Subject Expr         `ast:"subject"`
	Cases   []*MatchCase `ast:"cases"`
}

// Raise is raise exc from cause.
type Raise struct {
	Span
	Exc   Expr `ast:"exc,opt"`
	Cause Expr `ast:"cause,opt"`
}

// Try is a try statement.
type Try struct {
	Span
	Body      []Stmt           `ast:"body"`
	Handlers  []*ExceptHandler `ast:"handlers"`
	Orelse    []Stmt           `ast:"orelse"`
	Finalbody []Stmt           `ast:"finalbody"`
}

// TryStar is a try statement with except* clauses. It converts to *Try.
type TryStar struct {
	Span
	Body      []Stmt           `ast:"body"`
	Handlers  []*ExceptHandler `ast:"handlers"`
	Orelse    []Stmt           `ast:"orelse"`
	Finalbody []Stmt           `ast:"finalbody"`
}

// Assert is an assert statement.
type Assert struct {
	Span
	Test Expr `ast:"test"`
	Msg  Expr `ast:"msg,opt"`
}

// Import is an import statement.
type Import struct {
	Span
	Names []*Alias `ast:"names"`
}

// ImportFrom is from module import names. Level counts the leading dots.
type ImportFrom struct {
	Span
	Module string   `ast:"module,opt"`
	Names  []*Alias `ast:"names"`
	Level  int      `ast:"level,opt"`
}

// Global is a global statement.
type Global struct {
	Span
	Names []string `ast:"names"`
}

// Nonlocal is a nonlocal statement.
type Nonlocal struct {
	Span
	Names []string `ast:"names"`
}

// ExprStmt is an expression used as a statement: Python's ast.Expr.
type ExprStmt struct {
	Span
	Value Expr `ast:"value"`
}

// Pass is a pass statement.
type Pass struct {
	Span
}

// Break is a break statement.
type Break struct {
	Span
}

// Continue is a continue statement.
type Continue struct {
	Span
}

func (*FunctionDef) stmt()      {}
func (*AsyncFunctionDef) stmt() {}
func (*ClassDef) stmt()         {}
func (*Return) stmt()           {}
func (*Delete) stmt()           {}
func (*Assign) stmt()           {}
func (*TypeAlias) stmt()        {}
func (*AugAssign) stmt()        {}
func (*AnnAssign) stmt()        {}
func (*For) stmt()              {}
func (*AsyncFor) stmt()         {}
func (*While) stmt()            {}
func (*If) stmt()               {}
func (*With) stmt()             {}
func (*AsyncWith) stmt()        {}
func (*Match) stmt()            {}
func (*Raise) stmt()            {}
func (*Try) stmt()              {}
func (*TryStar) stmt()          {}
func (*Assert) stmt()           {}
func (*Import) stmt()           {}
func (*ImportFrom) stmt()       {}
func (*Global) stmt()           {}
func (*Nonlocal) stmt()         {}
func (*ExprStmt) stmt()         {}
func (*Pass) stmt()             {}
func (*Break) stmt()            {}
func (*Continue) stmt()         {}

// ExceptHandler is an except or except* clause.
type ExceptHandler struct {
	Span
	Type Expr   `ast:"type,opt"`
	Name string `ast:"name,opt"`
	Body []Stmt `ast:"body"`
}

// Alias is name as asname in an import.
type Alias struct {
	Span
	Name   string `ast:"name"`
	Asname string `ast:"asname,opt"`
}

// WithItem is one context manager of a with statement.
type WithItem struct {
	ContextExpr  Expr `ast:"context_expr"`
	OptionalVars Expr `ast:"optional_vars,opt"`
}

// MatchCase is one case clause.
type MatchCase struct {
	Pattern Pattern `ast:"pattern"`
	Guard   Expr    `ast:"guard,opt"`
	Body    []Stmt  `ast:"body"`
}

// TypeIgnore is a "type: ignore" comment.
type TypeIgnore struct {
	Lineno int    `ast:"lineno"`
	Tag    string `ast:"tag"`
}

package ast

// MatchValue matches what equals Value.
type MatchValue struct {
	Span
	Value Expr `ast:"value"`
}

// MatchSingleton matches None, True or False by identity.
type MatchSingleton struct {
	Span
	Value any `ast:"value"`
}

// MatchSequence matches a sequence.
type MatchSequence struct {
	Span
	Patterns []Pattern `ast:"patterns"`
}

// MatchMapping matches a mapping; Rest names the **rest capture.
type MatchMapping struct {
	Span
	Keys     []Expr    `ast:"keys"`
	Patterns []Pattern `ast:"patterns"`
	Rest     string    `ast:"rest,opt"`
}

// MatchClass matches an instance and its attributes.
type MatchClass struct {
	Span
	Cls         Expr      `ast:"cls"`
	Patterns    []Pattern `ast:"patterns"`
	KwdAttrs    []string  `ast:"kwd_attrs"`
	KwdPatterns []Pattern `ast:"kwd_patterns"`
}

// MatchStar is *name in a sequence pattern; Name is empty for *_.
type MatchStar struct {
	Span
	Name string `ast:"name,opt"`
}

// MatchAs is pattern as name, a bare capture (no Pattern) or the wildcard (neither).
type MatchAs struct {
	Span
	Pattern Pattern `ast:"pattern,opt"`
	Name    string  `ast:"name,opt"`
}

// MatchOr matches any of its alternatives.
type MatchOr struct {
	Span
	Patterns []Pattern `ast:"patterns"`
}

func (*MatchValue) pattern()     {}
func (*MatchSingleton) pattern() {}
func (*MatchSequence) pattern()  {}
func (*MatchMapping) pattern()   {}
func (*MatchClass) pattern()     {}
func (*MatchStar) pattern()      {}
func (*MatchAs) pattern()        {}
func (*MatchOr) pattern()        {}

// TypeVar is T: bound = default.
type TypeVar struct {
	Span
	Name         string `ast:"name"`
	Bound        Expr   `ast:"bound,opt"`
	DefaultValue Expr   `ast:"default_value,opt"`
}

// ParamSpec is **P = default.
type ParamSpec struct {
	Span
	Name         string `ast:"name"`
	DefaultValue Expr   `ast:"default_value,opt"`
}

// TypeVarTuple is *Ts = default.
type TypeVarTuple struct {
	Span
	Name         string `ast:"name"`
	DefaultValue Expr   `ast:"default_value,opt"`
}

func (*TypeVar) typeParam()      {}
func (*ParamSpec) typeParam()    {}
func (*TypeVarTuple) typeParam() {}

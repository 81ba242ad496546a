package ast

// Docstring returns the string literal that starts a body, or nil.
func Docstring(body []Stmt) *Constant {
	if len(body) == 0 {
		return nil
	}
	if s, ok := body[0].(*ExprStmt); ok {
		if literal, ok := s.Value.(*Constant); ok {
			if _, ok := literal.Value.(string); ok {
				return literal
			}
		}
	}
	return nil
}

// IsStarred reports whether e is *value.
func IsStarred(e Expr) bool {
	_, ok := e.(*Starred)
	return ok
}

// Constants returns the values of the expressions, if all are literals.
func Constants(list []Expr) ([]any, bool) {
	for _, e := range list {
		if _, ok := e.(*Constant); !ok {
			return nil, false
		}
	}
	values := make([]any, len(list))
	for i, e := range list {
		values[i] = e.(*Constant).Value
	}
	return values, true
}

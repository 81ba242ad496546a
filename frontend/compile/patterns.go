package compile

import (
	"slices"

	"github.com/krait/krait/frontend/ast"
	bc "github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/flow"
	"github.com/krait/krait/frontend/unparse"
)

// matcher compiles the pattern of one case, or one alternative within it.
//
// A pattern consumes the subject on top of the stack. What it captures is not
// stored until the whole case has matched: it waits under the working values.
type matcher struct {
	*unit
	captures []string     // the first is nearest the top
	working  int          // values above the captures, apart from the subject in hand
	failures []flow.Label // by the number of values to drop
}

func isWildcard(p ast.Pattern) bool {
	switch p := p.(type) {
	case *ast.MatchAs:
		return p.Name == ""
	case *ast.MatchStar:
		return p.Name == ""
	}
	return false
}

func isStar(p ast.Pattern) bool {
	_, ok := p.(*ast.MatchStar)
	return ok
}

func (u *unit) match(s *ast.Match) {
	u.expr(s.Subject)
	end, tested := u.NewLabel(), s.Cases
	last := s.Cases[len(s.Cases)-1]
	hasDefault := len(s.Cases) > 1 && isWildcard(last.Pattern)
	if hasDefault {
		tested = tested[:len(tested)-1]
	}
	for i, c := range tested {
		at, keepSubject := c.Pattern.Pos(), i < len(tested)-1
		if keepSubject {
			u.Emit(at, bc.Copy, 1)
		}
		m := matcher{unit: u}
		m.pattern(c.Pattern, c.Guard != nil || c == last)
		for _, name := range m.captures {
			u.store(at, name)
		}
		if c.Guard != nil {
			u.branch(c.Guard, false, m.failure(0))
		}
		if keepSubject {
			u.op(at, bc.PopTop)
		}
		u.stmts(c.Body)
		u.Jump(nowhere, bc.Jump, end)
		m.bindFailures(at)
	}
	if hasDefault {
		u.op(last.Pattern.Pos(), bc.Nop)
		if last.Guard != nil {
			u.branch(last.Guard, false, end)
		}
		u.stmts(last.Body)
	}
	u.Bind(end)
}

func (m *matcher) failure(drops int) flow.Label {
	for len(m.failures) <= drops {
		m.failures = append(m.failures, m.NewLabel())
	}
	return m.failures[drops]
}

func (m *matcher) fail(at ast.Span, jump bc.Opcode) {
	m.Jump(at, jump, m.failure(m.working+len(m.captures)))
}

func (m *matcher) bindFailures(at ast.Span) {
	for drops, label := range slices.Backward(m.failures) {
		if m.Bind(label); drops > 0 {
			m.op(at, bc.PopTop)
		}
	}
}

func (m *matcher) record(at ast.Span, name string) {
	if slices.Contains(m.captures, name) {
		diag.Fail(at, "multiple assignments to name '%s' in pattern", name)
	}
	m.captures = append(m.captures, name)
}

func (m *matcher) capture(at ast.Span, name string) {
	if name == "" {
		m.op(at, bc.PopTop)
		return
	}
	checkAssignable(at, name)
	m.record(at, name)
	m.rotate(at, m.working+len(m.captures))
}

// pattern compiles p. Unless mayBeIrrefutable, something follows that it must leave reachable.
func (m *matcher) pattern(pattern ast.Pattern, mayBeIrrefutable bool) {
	at := pattern.Pos()
	switch p := pattern.(type) {
	case *ast.MatchValue:
		if !isLiteralOrDotted(p.Value) {
			diag.Fail(at, "patterns may only match literals and attribute lookups")
		}
		m.expr(p.Value)
		m.comparison(at, ast.Eq)
		m.op(at, bc.ToBool)
		m.fail(at, bc.PopJumpIfFalse)
	case *ast.MatchSingleton:
		m.constant(at, p.Value)
		m.comparison(at, ast.Is)
		m.fail(at, bc.PopJumpIfFalse)
	case *ast.MatchStar:
		m.capture(at, p.Name)
	case *ast.MatchAs:
		switch {
		case p.Pattern != nil:
			m.Emit(at, bc.Copy, 1)
			m.working++
			m.pattern(p.Pattern, mayBeIrrefutable)
			m.working--
		case mayBeIrrefutable:
		case p.Name == "":
			diag.Fail(at, "wildcard makes remaining patterns unreachable")
		default:
			diag.Fail(at, "name capture '%s' makes remaining patterns unreachable", p.Name)
		}
		m.capture(at, p.Name)
	case *ast.MatchSequence:
		m.sequencePattern(p)
	case *ast.MatchMapping:
		m.mappingPattern(p)
	case *ast.MatchClass:
		m.classPattern(p)
	case *ast.MatchOr:
		m.alternatives(p, mayBeIrrefutable)
	}
}

func isLiteralOrDotted(e ast.Expr) bool {
	switch e.(type) {
	case *ast.Constant, *ast.Attribute:
		return true
	}
	return false
}

// each matches the patterns against as many values that were just unpacked.
func (m *matcher) each(patterns []ast.Pattern) {
	m.working += len(patterns)
	for _, p := range patterns {
		m.working--
		m.pattern(p, true)
	}
}

func (m *matcher) requireLength(at ast.Span, op ast.CmpOperator, n int) {
	m.op(at, bc.GetLen)
	m.constant(at, int64(n))
	m.comparison(at, op)
	m.fail(at, bc.PopJumpIfFalse)
}

// unpackUnlessNone spreads the tuple that MatchKeys or MatchClass found, or fails on None.
func (m *matcher) unpackUnlessNone(at ast.Span, count int) {
	m.Emit(at, bc.Copy, 1)
	m.constant(at, none)
	m.comparison(at, ast.IsNot)
	m.working++
	m.fail(at, bc.PopJumpIfFalse)
	m.working--
	m.Emit(at, bc.UnpackSequence, count)
}

func (m *matcher) sequencePattern(p *ast.MatchSequence) {
	at, count, star := p.Span, len(p.Patterns), slices.IndexFunc(p.Patterns, isStar)
	if star >= 0 && slices.ContainsFunc(p.Patterns[star+1:], isStar) {
		diag.Fail(at, "multiple starred names in sequence pattern")
	}
	m.working++
	m.op(at, bc.MatchSequence)
	m.fail(at, bc.PopJumpIfFalse)
	if star < 0 {
		m.requireLength(at, ast.Eq, count)
	} else if count > 1 {
		m.requireLength(at, ast.GtE, count-1)
	}
	looksInside := slices.ContainsFunc(p.Patterns, func(item ast.Pattern) bool { return !isWildcard(item) })
	if looksInside && (star < 0 || !isWildcard(p.Patterns[star])) {
		m.working--
		m.unpack(at, count, star, "sequence pattern")
		m.each(p.Patterns)
		return
	}
	// Nobody wants the items under the star, so the others are fetched by index.
	for i, item := range p.Patterns {
		if isWildcard(item) {
			continue
		}
		m.Emit(at, bc.Copy, 1)
		if i < star {
			m.constant(at, int64(i))
		} else {
			m.op(at, bc.GetLen)
			m.constant(at, int64(count-i))
			m.Emit(at, bc.BinaryOp, bc.NbSubtract)
		}
		m.op(at, bc.BinarySubscr)
		m.pattern(item, true)
	}
	m.working--
	m.op(at, bc.PopTop)
}

func (m *matcher) mappingPattern(p *ast.MatchMapping) {
	at, count := p.Span, len(p.Keys)
	m.working++
	m.op(at, bc.MatchMapping)
	m.fail(at, bc.PopJumpIfFalse)
	if count == 0 && p.Rest == "" {
		m.working--
		m.op(at, bc.PopTop)
		return
	}
	if count > 0 {
		m.requireLength(at, ast.GtE, count)
	}
	seen := map[any]bool{}
	for _, key := range p.Keys {
		if !isLiteralOrDotted(key) {
			diag.Fail(at, "mapping pattern keys may only match literals and attribute lookups")
		}
		if literal, ok := key.(*ast.Constant); ok {
			id := constant.Equality(literal.Value)
			if seen[id] {
				diag.Fail(at, "mapping pattern checks duplicate key (%s)", unparse.Repr(literal.Value))
			}
			seen[id] = true
		}
		m.expr(key)
	}
	m.Emit(at, bc.BuildTuple, count)
	m.op(at, bc.MatchKeys)
	m.working++ // the keys stay, on the subject
	m.unpackUnlessNone(at, count)
	m.each(p.Patterns)
	m.working -= 2
	if p.Rest == "" {
		m.op(at, bc.PopTop, bc.PopTop)
		return
	}
	// The rest is a copy of the subject without the keys.
	m.Emit(at, bc.BuildMap, 0)
	m.Emit(at, bc.Swap, 3)
	m.Emit(at, bc.DictUpdate, 2)
	m.Emit(at, bc.UnpackSequence, count)
	for ; count > 0; count-- {
		m.Emit(at, bc.Copy, count+1)
		m.Emit(at, bc.Swap, 2)
		m.op(at, bc.DeleteSubscr)
	}
	m.capture(at, p.Rest)
}

func (m *matcher) classPattern(p *ast.MatchClass) {
	at := p.Span
	for i, name := range p.KwdAttrs {
		checkAssignable(p.KwdPatterns[i].Pos(), name)
		if slices.Contains(p.KwdAttrs[:i], name) {
			diag.Fail(p.KwdPatterns[i].Pos(), "attribute name repeated in class pattern: %s", name)
		}
	}
	m.expr(p.Cls)
	m.constant(at, constant.Strings(p.KwdAttrs))
	m.Emit(at, bc.MatchClass, len(p.Patterns))
	all := slices.Concat(p.Patterns, p.KwdPatterns)
	m.unpackUnlessNone(at, len(all))
	for i, item := range all {
		if isWildcard(item) {
			all[i] = &ast.MatchAs{Span: at}
		}
	}
	m.each(all)
}

// alternatives tries each on a copy of the subject. All must leave their captures in the order of the first.
func (m *matcher) alternatives(p *ast.MatchOr, mayBeIrrefutable bool) {
	at, matched := p.Span, m.NewLabel()
	var order []string
	for i, choice := range p.Patterns {
		alt := matcher{unit: m.unit}
		m.Emit(choice.Pos(), bc.Copy, 1)
		alt.pattern(choice, mayBeIrrefutable && i == len(p.Patterns)-1)
		if i == 0 {
			order = alt.captures
		} else if !alt.reorder(choice.Pos(), order) {
			diag.Fail(at, "alternative patterns bind different names")
		}
		m.Jump(choice.Pos(), bc.Jump, matched)
		alt.bindFailures(choice.Pos())
	}
	m.op(at, bc.PopTop)
	m.fail(at, bc.Jump)

	m.Bind(matched)
	depth := len(order) + 1 + m.working + len(m.captures)
	for _, name := range order {
		m.rotate(at, depth)
		m.record(at, name)
	}
	m.op(at, bc.PopTop)
}

// reorder brings the captures on the stack into the given order, deepest first. It fails if the names differ.
func (m *matcher) reorder(at ast.Span, order []string) bool {
	if len(order) != len(m.captures) {
		return false
	}
	for i, name := range slices.Backward(order) {
		if !slices.Contains(m.captures, name) {
			return false
		}
		for m.captures[i] != name {
			top := m.captures[0]
			copy(m.captures, m.captures[1:i+1])
			m.captures[i] = top
			m.rotate(at, i+1)
		}
	}
	return true
}

package parser

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

// matchHead reads "match subject:" through the line break. If that fails, the
// word is an ordinary name.
func (p *parser) matchHead() ast.Expr {
	start := p.pos
	p.pos++
	subject := p.tupleOf((*parser).starNamedExpression)
	if subject == nil || isStarred(subject) {
		return nil
	}
	if p.diagnose && p.at(token.Newline) {
		end := p.pos
		if p.pos = start; p.quietly((*parser).starExpressions) != nil && p.pos == end && p.peekNext() != token.Indent {
			return nil
		}
		p.pos = end
	}
	if !p.colon() || !p.accept(token.Newline) {
		return nil
	}
	return subject
}

func (p *parser) match(start int, subject ast.Expr) ast.Stmt {
	if !p.indent(start) {
		return nil
	}
	var cases []*ast.MatchCase
	for !p.accept(token.Dedent) {
		head := p.pos
		if !p.atWord("case") {
			return nil
		}
		p.pos++
		c := &ast.MatchCase{Pattern: p.openPattern()}
		if c.Pattern == nil {
			return nil
		}
		c.Guard = p.after(token.If, (*parser).namedExpression)
		if c.Body = p.clause(head); c.Body == nil {
			return nil
		}
		cases = append(cases, c)
	}
	p.since(10, "Pattern matching is")
	return &ast.Match{Span: p.blockSpan(start), Subject: subject, Cases: cases}
}

// openPattern reads a pattern, or several as a sequence without brackets.
func (p *parser) openPattern() ast.Pattern {
	start := p.pos
	items := p.sequenceItems()
	if items == nil {
		return nil
	} else if len(items) > 1 || p.previous().Kind == token.Comma {
		return &ast.MatchSequence{Span: p.span(start), Patterns: items}
	} else if isStarPattern(items[0]) {
		return nil
	}
	return items[0]
}

func isStarPattern(pattern ast.Pattern) bool {
	_, ok := pattern.(*ast.MatchStar)
	return ok
}

func (p *parser) sequenceItems() []ast.Pattern {
	var items []ast.Pattern
	for more := true; more; more = p.accept(token.Comma) {
		start := p.pos
		var item ast.Pattern
		if !p.accept(token.Star) {
			item = p.pattern()
		} else if p.at(token.Name) {
			name := p.capture()
			item = &ast.MatchStar{Span: p.span(start), Name: name}
		}
		if item == nil {
			p.pos = start
			break
		}
		items = append(items, item)
	}
	return items
}

// capture reads the name that a pattern binds, which is "" for the wildcard.
func (p *parser) capture() string {
	if p.atWord("_") {
		p.pos++
		return ""
	}
	return p.identifier()
}

func (p *parser) pattern() ast.Pattern {
	start := p.pos
	var options []ast.Pattern
	for more := true; more; more = p.accept(token.Bar) {
		option := p.closedPattern()
		if option == nil {
			return nil
		}
		options = append(options, option)
	}
	pattern := options[0]
	if len(options) > 1 {
		pattern = &ast.MatchOr{Span: p.span(start), Patterns: options}
	}
	if !p.accept(token.As) {
		return pattern
	}
	if p.atWord("_") {
		p.reject(p.current(), "cannot use '_' as a target")
	} else if name := p.identifier(); name != "" {
		return &ast.MatchAs{Span: p.span(start), Pattern: pattern, Name: name}
	} else if p.diagnose {
		if e := p.expression(); e != nil {
			p.failAt(e, "invalid pattern target")
		}
	}
	return nil
}

func (p *parser) closedPattern() ast.Pattern {
	start := p.pos
	switch p.peek() {
	case token.None, token.True, token.False:
		value := p.atom().(*ast.Constant).Value
		return &ast.MatchSingleton{Span: p.span(start), Value: value}
	case token.Name:
		if p.atWord("_") || p.peekNext() != token.Dot && p.peekNext() != token.LParen {
			name := p.capture()
			return &ast.MatchAs{Span: p.span(start), Name: name}
		}
		value := p.dottedValue()
		if p.at(token.LParen) {
			return p.classPattern(start, value)
		}
		return &ast.MatchValue{Span: p.span(start), Value: value}
	case token.LParen:
		p.pos++
		items := p.sequenceItems()
		isGroup := len(items) == 1 && p.previous().Kind != token.Comma
		if isGroup && isStarPattern(items[0]) || !p.accept(token.RParen) {
			return nil
		} else if isGroup {
			return items[0]
		}
		return &ast.MatchSequence{Span: p.span(start), Patterns: items}
	case token.LBracket:
		p.pos++
		if items := p.sequenceItems(); p.accept(token.RBracket) {
			return &ast.MatchSequence{Span: p.span(start), Patterns: items}
		}
		return nil
	case token.LBrace:
		return p.mappingPattern()
	}
	if value := p.literalValue(); value != nil {
		return &ast.MatchValue{Span: p.span(start), Value: value}
	}
	return nil
}

func (p *parser) dottedValue() ast.Expr {
	start := p.pos
	var e ast.Expr = p.name(ast.Load)
	for p.at(token.Dot) && p.peekNext() == token.Name {
		p.pos++
		attr := p.identifier()
		e = &ast.Attribute{Span: p.span(start), Value: e, Attr: attr}
	}
	return e
}

// literalValue reads a string, a signed number or a complex number in two parts.
func (p *parser) literalValue() ast.Expr {
	if p.at(token.String) || p.at(token.FStringStart) {
		return p.strings()
	}
	start := p.pos
	negative := p.accept(token.Minus)
	if !p.at(token.Number) {
		return nil
	}
	number := p.literal(p.number(p.current()))
	var e ast.Expr = number
	if negative {
		e = &ast.UnaryOp{Span: p.span(start), Op: ast.USub, Operand: number}
	}
	if !p.accept(token.Plus) && !p.accept(token.Minus) {
		return e
	}
	op := binaryOperators[p.previous().Kind].op
	if _, ok := number.Value.(complex128); ok {
		p.failAt(number, "real number required in complex literal")
	}
	if !p.at(token.Number) {
		return nil
	}
	imaginary := p.literal(p.number(p.current()))
	if _, ok := imaginary.Value.(complex128); !ok {
		p.failAt(imaginary, "imaginary number required in complex literal")
	}
	return &ast.BinOp{Span: p.span(start), Left: e, Op: op, Right: imaginary}
}

func (p *parser) mappingPattern() ast.Pattern {
	start := p.pos
	p.pos++
	m := &ast.MatchMapping{}
	for more := true; more && m.Rest == "" && !p.at(token.RBrace); more = p.accept(token.Comma) {
		var key ast.Expr
		switch p.peek() {
		case token.DoubleStar:
			if p.pos++; p.atWord("_") || !p.at(token.Name) {
				return nil
			}
			m.Rest = p.identifier()
			continue
		case token.None, token.True, token.False:
			key = p.atom()
		case token.Name:
			if attr, ok := p.dottedValue().(*ast.Attribute); ok {
				key = attr
			}
		default:
			key = p.literalValue()
		}
		if key == nil || !p.accept(token.Colon) {
			return nil
		}
		value := p.pattern()
		if value == nil {
			return nil
		}
		m.Keys, m.Patterns = append(m.Keys, key), append(m.Patterns, value)
	}
	if !p.accept(token.RBrace) {
		return nil
	}
	m.Span = p.span(start)
	return m
}

func (p *parser) classPattern(start int, class ast.Expr) ast.Pattern {
	p.pos++
	m := &ast.MatchClass{Cls: class}
	var misplaced []ast.Pattern
	for more := true; more && !p.at(token.RParen); more = p.accept(token.Comma) {
		name := ""
		if p.at(token.Name) && p.peekNext() == token.Equal {
			if misplaced != nil {
				break
			}
			name = p.identifier()
			p.pos++
		} else if m.KwdAttrs != nil && !p.diagnose {
			return nil
		}
		switch pattern := p.pattern(); {
		case pattern == nil:
			return nil
		case name != "":
			m.KwdAttrs, m.KwdPatterns = append(m.KwdAttrs, name), append(m.KwdPatterns, pattern)
		case m.KwdAttrs != nil:
			misplaced = append(misplaced, pattern)
		default:
			m.Patterns = append(m.Patterns, pattern)
		}
	}
	if misplaced != nil {
		p.failRange(misplaced[0], misplaced[len(misplaced)-1], "positional patterns follow keyword patterns")
	}
	if !p.accept(token.RParen) {
		return nil
	}
	m.Span = p.span(start)
	return m
}

package parser

import (
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/token"
)

// strings reads adjacent strings and f-strings as one expression.
func (p *parser) strings() ast.Expr {
	start, base := p.pos, len(p.exprs)
	var hasBytes, hasText, formatted bool
	for p.at(token.String) || p.at(token.FStringStart) {
		t := p.current()
		if t.Kind == token.FStringStart {
			p.pos++
			hasText, formatted = true, true
			if !p.fstringParts(strings.ContainsAny(p.text(t), "rR")) || !p.accept(token.FStringEnd) {
				p.exprs = p.exprs[:base]
				return nil
			}
			continue
		}
		c := p.literal(p.stringValue(t))
		if p.src[t.Start] == 'u' {
			c.Kind = "u"
		}
		_, isBytes := c.Value.(constant.Bytes)
		hasBytes, hasText = hasBytes || isBytes, hasText || !isBytes
		p.exprs = append(p.exprs, c)
	}
	if hasBytes && hasText {
		p.fail("cannot mix bytes and nonbytes literals")
	}
	if formatted {
		return &ast.JoinedStr{Span: p.span(start), Values: p.joinParts(base)}
	}
	c := concatenate(p.exprs[base:])
	p.exprs = p.exprs[:base]
	return c
}

// concatenate joins constants, all str or all bytes, into the first of them.
func concatenate(parts []ast.Expr) *ast.Constant {
	first := parts[0].(*ast.Constant)
	if len(parts) == 1 {
		return first
	}
	var b strings.Builder
	for _, part := range parts {
		switch v := part.(*ast.Constant).Value.(type) {
		case string:
			b.WriteString(v)
		case constant.Bytes:
			b.WriteString(string(v))
		}
	}
	if _, ok := first.Value.(string); ok {
		first.Value = b.String()
	} else {
		first.Value = constant.Bytes(b.String())
	}
	first.Span = join(first.Span, parts[len(parts)-1].Pos())
	return first
}

// joinParts pops the parts of an f-string, joining adjacent text and dropping what is empty.
func (p *parser) joinParts(base int) []ast.Expr {
	var values []ast.Expr
	for parts := p.exprs[base:]; len(parts) > 0; {
		n := 0
		for n < len(parts) && isConstant(parts[n]) {
			n++
		}
		if n == 0 {
			values, n = append(values, parts[0]), 1
		} else if c := concatenate(parts[:n]); c.Value != "" {
			values = append(values, c)
		}
		parts = parts[n:]
	}
	p.exprs = p.exprs[:base]
	return values
}

func isConstant(e ast.Expr) bool {
	_, ok := e.(*ast.Constant)
	return ok
}

// fstringParts pushes the text and the fields of an f-string or a format specification.
func (p *parser) fstringParts(raw bool) bool {
	for {
		switch t := p.current(); t.Kind {
		case token.FStringMiddle:
			if c := p.literal(p.decodeText(t, p.text(t), raw)); c.Value != "" {
				p.exprs = append(p.exprs, c)
			}
		case token.LBrace:
			p.descend(bracketDepth)
			ok := p.field(raw)
			if p.depth -= bracketDepth; !ok {
				return false
			}
		default:
			return true
		}
	}
}

// field pushes a replacement field, after its own text if it has the form {value=}.
func (p *parser) field(raw bool) bool {
	start := p.pos
	p.pos++
	f := &ast.FormattedValue{Value: p.optional((*parser).value), Conversion: -1}
	if f.Value == nil {
		switch p.peek() {
		case token.Equal, token.Exclamation, token.Colon, token.RBrace:
			return p.badField("valid expression required before '" + p.text(p.current()) + "'")
		}
		return p.badField("expecting a valid expression after '{'")
	}
	expected := "'=', or '!', or ':', or '}'"
	debug := p.accept(token.Equal)
	if debug {
		expected = "'!', or ':', or '}'"
		open, next := p.toks[start], p.current()
		span := ast.Span{Line: open.Line, Col: open.Col + 1, EndLine: next.Line, EndCol: next.Col}
		p.exprs = append(p.exprs, &ast.Constant{Span: span, Value: p.textWithoutComments(start, p.pos)})
	}
	var conversion *ast.Name
	if bang := p.current(); p.accept(token.Exclamation) {
		if p.at(token.Colon) || p.at(token.RBrace) {
			return p.badField("missing conversion character")
		} else if !p.at(token.Name) {
			return p.badField("invalid conversion character")
		}
		expected = "':' or '}'"
		if conversion = p.name(ast.Load); conversion.Line != bang.Line || conversion.Col != bang.EndCol {
			p.failRange(bang, conversion, "f-string: conversion type must come right after the exclamanation mark")
		}
	}
	if colon, base := p.pos, len(p.exprs); p.accept(token.Colon) {
		expected = "'}', or format specs"
		if !p.fstringParts(raw) {
			return false
		}
		f.FormatSpec = &ast.JoinedStr{Span: p.span(colon), Values: p.joinParts(base)}
	}
	if !p.accept(token.RBrace) {
		return p.badField("expecting " + expected)
	}
	if conversion != nil {
		if id := conversion.ID; id != "s" && id != "r" && id != "a" {
			p.failAt(conversion, "f-string: invalid conversion character '%s': expected 's', 'r', or 'a'", id)
		}
		f.Conversion = int(conversion.ID[0])
	} else if debug && f.FormatSpec == nil {
		f.Conversion = 'r'
	}
	f.Span = p.span(start)
	p.exprs = append(p.exprs, f)
	return true
}

func (p *parser) badField(msg string) bool { return p.reject(p.current(), "f-string: "+msg) }

// textWithoutComments returns the source between two tokens, given by number.
func (p *parser) textWithoutComments(after, before int) string {
	var b strings.Builder
	for i := after + 1; i <= before; i++ {
		previous, t := p.toks[i-1], p.toks[i]
		for gap := p.src[previous.End:t.Start]; gap != ""; {
			space, comment, _ := strings.Cut(gap, "#")
			b.WriteString(space)
			gap = comment[max(strings.IndexByte(comment, '\n'), 0):]
			if !strings.Contains(gap, "\n") {
				break
			}
		}
		if i < before {
			b.WriteString(p.text(t))
		}
	}
	return b.String()
}

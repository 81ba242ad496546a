package parser

import (
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/token"
)

// definition reads a function or a class, with its decorators.
func (p *parser) definition() ast.Stmt {
	var decorators []ast.Expr
	for p.accept(token.At) {
		e := p.namedExpression()
		if e == nil || !p.accept(token.Newline) {
			return nil
		}
		decorators = append(decorators, e)
	}
	if p.at(token.Class) {
		return p.class(decorators)
	}
	return p.function(decorators)
}

func (p *parser) class(decorators []ast.Expr) ast.Stmt {
	start := p.pos
	p.pos++
	stmt := &ast.ClassDef{Name: p.identifier(), DecoratorList: decorators}
	if stmt.Name == "" {
		return nil
	}
	if stmt.TypeParams = p.typeParams(); p.at(token.LParen) {
		var ok bool
		if stmt.Bases, stmt.Keywords, ok = p.arguments(false); !ok {
			return nil
		}
	}
	if stmt.Body = p.clause(start); stmt.Body == nil {
		return nil
	}
	stmt.Span = p.blockSpan(start)
	return stmt
}

func (p *parser) function(decorators []ast.Expr) ast.Stmt {
	start := p.pos
	async := p.accept(token.Async)
	head := p.pos
	if !p.accept(token.Def) || !p.at(token.Name) {
		return nil
	}
	stmt := &ast.FunctionDef{Name: p.identifier(), TypeParams: p.typeParams(), DecoratorList: decorators}
	if !p.expect(token.LParen, "(") {
		return nil
	}
	if stmt.Args = p.parameters(token.RParen); stmt.Args == nil {
		return nil
	}
	if stmt.Returns = p.after(token.Arrow, (*parser).expression); !p.expect(token.Colon, ":") {
		return nil
	}
	stmt.TypeComment = p.signatureComment()
	if stmt.Body = p.block(head); stmt.Body == nil {
		return nil
	}
	if stmt.Span = p.blockSpan(start); !async {
		return stmt
	}
	p.since(5, "Async functions are")
	return (*ast.AsyncFunctionDef)(stmt)
}

// expect is accept, or require while diagnosing.
func (p *parser) expect(k token.Kind, text string) bool {
	if !p.diagnose {
		return p.accept(k)
	}
	p.require(k, text)
	return true
}

// signatureComment reads a function's type comment: after its colon, or alone on the next line.
func (p *parser) signatureComment() *string {
	if !p.opts.TypeComments {
		return nil
	}
	comment := p.typeComment()
	if p.at(token.Newline) && p.peekNext() == token.TypeComment {
		if p.pos++; comment == nil {
			return p.typeComment()
		}
		if p.pos++; p.accept(token.Newline) && p.at(token.Indent) {
			p.fail("Cannot have two type comments on def")
		}
		p.fail("invalid syntax")
	}
	return comment
}

// typeParams reads a list of type parameters, and stays put if there is no valid one.
func (p *parser) typeParams() []ast.TypeParam {
	start := p.pos
	if !p.accept(token.LBracket) {
		return nil
	}
	if p.diagnose && p.at(token.RBracket) {
		p.failFrom(p.current(), "Type parameter list cannot be empty")
	}
	var params []ast.TypeParam
	for param := p.typeParam(); param != nil; param = p.typeParam() {
		params = append(params, param)
		separated := p.accept(token.Comma)
		if p.accept(token.RBracket) {
			p.since(12, "Type parameter lists are")
			return params
		} else if !separated {
			break
		}
	}
	p.pos = start
	return nil
}

func (p *parser) typeParam() ast.TypeParam {
	start, first := p.pos, p.peek()
	variadic := p.accept(token.Star) || p.accept(token.DoubleStar)
	name := p.identifier()
	if name == "" {
		return nil
	}
	colon := p.current()
	bound := p.after(token.Colon, (*parser).expression)
	if bound != nil && variadic {
		what, class := "bound", "ParamSpec"
		if _, ok := bound.(*ast.Tuple); ok {
			what = "constraints"
		}
		if first == token.Star {
			class = "TypeVarTuple"
		}
		p.failFrom(colon, "cannot use %s with %s", what, class)
	}
	defaultRule := (*parser).expression
	if first == token.Star {
		defaultRule = (*parser).starExpression
	}
	value := p.after(token.Equal, defaultRule)
	if value != nil {
		p.since(13, "Type parameter defaults are")
	}
	switch first {
	case token.Star:
		return &ast.TypeVarTuple{Span: p.span(start), Name: name, DefaultValue: value}
	case token.DoubleStar:
		return &ast.ParamSpec{Span: p.span(start), Name: name, DefaultValue: value}
	}
	return &ast.TypeVar{Span: p.span(start), Name: name, Bound: bound, DefaultValue: value}
}

// signature is a parameter list being read.
type signature struct {
	ast.Arguments
	closer token.Kind // a parenthesis, or a lambda's colon
	star   bool       // keyword-only parameters have begun
}

// parameters reads the parameters of a function or a lambda through closer.
func (p *parser) parameters(closer token.Kind) *ast.Arguments {
	sig := &signature{closer: closer}
	for !p.accept(closer) {
		var ok bool
		switch k := p.peek(); {
		case sig.Kwarg != nil:
			if t := p.current(); k == token.Star || k == token.DoubleStar || k == token.Slash {
				p.reject(t, afterKwarg)
			} else if arg := p.parameter(sig, (*parser).expression); arg != nil {
				p.reject(arg, afterKwarg)
			}
		case k == token.Name:
			ok = p.namedParameter(sig)
		case k == token.Slash:
			ok = p.slash(sig)
		case k == token.Star:
			ok = p.starParameter(sig)
		case k == token.DoubleStar:
			p.pos++
			sig.Kwarg = p.variadicParameter(sig, (*parser).expression, "var-keyword")
			ok = sig.Kwarg != nil
		case k == token.LParen && p.diagnose:
			p.checkParenthesizedParameters(sig)
		}
		if !ok {
			return nil
		}
	}
	return &sig.Arguments
}

const afterKwarg = "arguments cannot follow var-keyword argument"

// reject returns false, or while diagnosing aborts with an error at n.
func (p *parser) reject(n ast.Node, msg string) bool {
	if p.diagnose {
		p.failAt(n, "%s", msg)
	}
	return false
}

// parameter reads a name and, outside a lambda, its annotation.
func (p *parser) parameter(sig *signature, annotation rule) *ast.Arg {
	start := p.pos
	if !p.at(token.Name) {
		return nil
	}
	arg := &ast.Arg{Arg: p.identifier()}
	if sig.closer == token.RParen {
		arg.Annotation = p.after(token.Colon, annotation)
	}
	arg.Span = p.span(start)
	return arg
}

// endParameter reads the comma and the type comment after arg.
func (p *parser) endParameter(sig *signature, arg *ast.Arg) bool {
	separated := p.accept(token.Comma)
	if sig.closer == token.RParen {
		arg.TypeComment = p.typeComment()
	}
	return separated || p.at(sig.closer)
}

func (p *parser) namedParameter(sig *signature) bool {
	arg := p.parameter(sig, (*parser).expression)
	if p.at(token.Equal) && (p.peekNext() == token.RParen || p.peekNext() == token.Comma) {
		return p.reject(p.current(), "expected default value expression")
	}
	value := p.after(token.Equal, (*parser).expression)
	switch {
	case !p.endParameter(sig, arg):
		return false
	case sig.star:
		sig.Kwonlyargs, sig.KwDefaults = append(sig.Kwonlyargs, arg), append(sig.KwDefaults, value)
		return true
	case value != nil:
		sig.Defaults = append(sig.Defaults, value)
	case sig.Defaults != nil:
		return p.reject(arg, "parameter without a default follows parameter with a default")
	}
	sig.Args = append(sig.Args, arg)
	return true
}

func (p *parser) slash(sig *signature) bool {
	slash := p.current()
	switch p.pos++; {
	case sig.star:
		return p.reject(slash, "/ must be ahead of *")
	case sig.Posonlyargs != nil:
		return p.reject(slash, "/ may appear only once")
	case sig.Args == nil:
		if !p.diagnose {
			p.pos--
			return false
		}
		return p.at(token.Comma) && p.reject(slash, "at least one argument must precede /")
	case p.at(token.Star):
		return p.reject(p.current(), "expected comma between / and *")
	}
	sig.Posonlyargs, sig.Args = sig.Args, nil
	p.since(8, "Positional-only parameters are")
	return p.accept(token.Comma) || p.at(sig.closer)
}

func (p *parser) starParameter(sig *signature) bool {
	star := p.current()
	if p.pos++; sig.star {
		return p.diagnose && (p.at(token.Comma) || p.at(token.Name)) && p.reject(star, "* argument may appear only once")
	}
	if sig.star = true; p.at(token.Name) {
		sig.Vararg = p.variadicParameter(sig, (*parser).starExpression, "var-positional")
		return sig.Vararg != nil
	}
	separated := p.accept(token.Comma)
	if p.at(sig.closer) || separated && p.at(token.DoubleStar) {
		if sig.closer == token.Colon {
			star = p.furthest()
		}
		return p.reject(star, "named arguments must follow bare *")
	} else if separated && p.at(token.TypeComment) {
		return p.reject(p.current(), "bare * has associated type comment")
	}
	return separated
}

func (p *parser) variadicParameter(sig *signature, annotation rule, what string) *ast.Arg {
	arg := p.parameter(sig, annotation)
	if arg != nil && p.at(token.Equal) && !isStarred(arg.Annotation) {
		p.reject(p.current(), what+" argument cannot have default value")
	}
	if arg == nil || !p.endParameter(sig, arg) {
		return nil
	}
	return arg
}

// checkParenthesizedParameters looks for Python 2's def f((a, b)).
func (p *parser) checkParenthesizedParameters(sig *signature) {
	if sig.star || sig.Defaults != nil || sig.Posonlyargs != nil {
		return
	}
	start := p.pos
	for p.pos++; p.parameter(sig, (*parser).expression) != nil && p.accept(token.Comma); {
	}
	if p.pos > start+1 && p.accept(token.RParen) {
		if sig.closer == token.Colon {
			p.failAt(p.span(start), "Lambda expression parameters cannot be parenthesized")
		}
		p.failAt(p.span(start), "Function parameters cannot be parenthesized")
	}
}

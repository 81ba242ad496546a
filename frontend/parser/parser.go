// Package parser turns Python 3.13 source into a syntax tree, with CPython's
// positions and error messages.
//
// The parser descends recursively. A rule that does not match returns nil, and
// its caller either fails too or goes back to an earlier token. Targets are read
// as expressions and then converted, so only the heads of with and match
// statements are ever read twice.
//
// When a statement fails, it is read again with the diagnose flag set. Rules then
// look ahead for known mistakes and abort with a message for the one they find.
// If none does, the error is "invalid syntax" at the furthest token that the
// first reading saw, which is why tokens are scanned only on demand.
//
// It is part of the engine's insides and is not offered as an API.
package parser

import (
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/token"
)

// Mode is the kind of source to parse, as in compile().
type Mode uint8

// The modes, with the roots of their trees.
const (
	Exec     Mode = iota // *ast.Module
	Eval                 // *ast.Expression
	Single               // *ast.Interactive
	FuncType             // *ast.FunctionType
)

// Options configure Parse. The zero value parses a module.
type Options struct {
	File string
	Mode Mode
	// Decoded says that the source was a str, so a coding line means nothing.
	// FromFile says that it is a script being run, which changes some messages.
	Decoded, FromFile bool
	// These four are the compile() flags of the same names.
	TypeComments, DontImplyDedent, AllowIncomplete, BarryAsFLUFL bool
	// FeatureVersion, if positive, refuses syntax newer than Python 3.FeatureVersion.
	FeatureVersion int
	// MaxStrDigits, if positive, limits the length of decimal integers.
	MaxStrDigits int
	Warn         diag.WarnFunc
	Decode       token.DecodeFunc
}

// Parse parses src. Its error is a *diag.Error, or one that opts.Warn returned.
func Parse(src []byte, opts Options) (ast.Mod, error) {
	origin := token.FromBytes
	if opts.Decoded {
		origin = token.FromText
	} else if opts.FromFile {
		origin = token.FromFile
	}
	text, err := token.Decode(src, opts.File, origin, opts.Decode)
	if err != nil {
		return nil, err
	}
	if opts.Mode == Exec && text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	p := &parser{opts: opts, src: text, toks: make([]token.Token, 0, min(len(text)/2+2, 256))}
	p.scan = token.NewScanner(text, token.Options{File: opts.File, Warn: opts.Warn, TypeComments: opts.TypeComments})
	tree, err := p.try()
	if tree == nil {
		return nil, p.explain(err)
	}
	if opts.Mode == Single && hasCode(p.scan.Rest()) {
		return nil, p.errorAtToken(diag.SyntaxError, p.furthest(), "multiple statements found while compiling a single statement")
	}
	return tree, nil
}

func hasCode(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimLeft(line, " \t\f\n"); line != "" && line[0] != '#' {
			return true
		}
	}
	return false
}

type parser struct {
	opts Options
	src  string
	scan *token.Scanner

	toks     []token.Token // those scanned since the top-level statement began
	pos      int
	depth    int
	diagnose bool
	started  bool  // in Single mode, a token came since the last implied line break
	warned   int32 // source before this offset has had its warnings
	ignores  []*ast.TypeIgnore

	exprs      []ast.Expr // a stack of the lists being built
	names      slab[ast.Name]
	constants  slab[ast.Constant]
	attributes slab[ast.Attribute]
	calls      slab[ast.Call]
}

// slab hands out the commonest nodes from blocks; a tree dies all at once.
type slab[T any] struct {
	free []T
	size int
}

func (s *slab[T]) new(node T) *T {
	if len(s.free) == 0 {
		s.size = min(2*s.size+2, 128)
		s.free = make([]T, s.size)
	}
	p := &s.free[0]
	*p, s.free = node, s.free[1:]
	return p
}

// try reads from the first token kept to the end. It returns neither a tree nor
// an error if no rule matched.
func (p *parser) try() (tree ast.Mod, err error) {
	defer diag.Catch(&err)
	p.pos, p.depth = 0, 0
	switch p.opts.Mode {
	case Eval:
		if body := p.expressions(); body != nil && p.atEnd() {
			return &ast.Expression{Body: body}, nil
		}
		return nil, nil
	case Single:
		return p.interactive(), nil
	case FuncType:
		return p.functionType(), nil
	}
	return p.module(), nil
}

func (p *parser) module() ast.Mod {
	var body []ast.Stmt
	for !p.at(token.EndMarker) {
		if body = p.statement(body); body == nil || p.diagnose {
			return nil
		}
		p.toks, p.pos = p.toks[:copy(p.toks, p.toks[p.pos:])], 0
	}
	return &ast.Module{Body: body, TypeIgnores: p.ignores}
}

func (p *parser) interactive() ast.Mod {
	if p.accept(token.Newline) {
		return &ast.Interactive{Body: []ast.Stmt{&ast.Pass{Span: p.toks[0].Span}}}
	}
	if stmt, isCompound := p.compoundStatement(); isCompound {
		if stmt == nil || !p.accept(token.Newline) {
			return nil
		}
		return &ast.Interactive{Body: []ast.Stmt{stmt}}
	}
	if body := p.simpleStatements(nil); body != nil {
		return &ast.Interactive{Body: body}
	}
	return nil
}

func (p *parser) functionType() ast.Mod {
	if !p.accept(token.LParen) {
		return nil
	}
	var types []ast.Expr
	for stars := 0; !p.accept(token.RParen); {
		if stars == 2 || len(types) > 0 && !p.accept(token.Comma) {
			return nil
		}
		if stars == 0 && p.accept(token.Star) {
			stars = 1
		} else if p.accept(token.DoubleStar) {
			stars = 2
		} else if stars > 0 {
			return nil
		}
		e := p.expression()
		if e == nil {
			return nil
		}
		types = append(types, e)
	}
	if returns := p.after(token.Arrow, (*parser).expression); returns != nil && p.atEnd() {
		return &ast.FunctionType{Argtypes: types, Returns: returns}
	}
	return nil
}

func (p *parser) atEnd() bool {
	for p.accept(token.Newline) {
	}
	return p.at(token.EndMarker)
}

// fill scans one more token.
func (p *parser) fill() {
	t := p.scan.Next()
	for ; t.Kind == token.TypeIgnore; t = p.scan.Next() {
		p.ignores = append(p.ignores, &ast.TypeIgnore{Lineno: int(t.Line), Tag: p.comment(t)})
	}
	if p.opts.Mode == Single {
		// The end of the input stands for the line breaks that a user would type.
		if t.Kind == token.EndMarker && p.started {
			t.Kind, p.started = token.Newline, false
			if !p.opts.DontImplyDedent {
				p.scan.CloseBlocks()
			}
		} else {
			p.started = true
		}
	}
	p.toks = append(p.toks, t)
	if t.Kind == token.Error {
		_, err := p.scan.Err()
		diag.Abort(err)
	}
}

// peek returns the kind of the current token.
func (p *parser) peek() token.Kind {
	if p.pos == len(p.toks) {
		p.fill()
	}
	return p.toks[p.pos].Kind
}

// peekNext returns the kind of the token after the current one.
func (p *parser) peekNext() token.Kind {
	for p.pos+1 >= len(p.toks) {
		p.fill()
	}
	return p.toks[p.pos+1].Kind
}

func (p *parser) at(k token.Kind) bool { return p.peek() == k }

func (p *parser) accept(k token.Kind) bool {
	if p.peek() != k {
		return false
	}
	p.pos++
	return true
}

// atWord reports whether the current token is the given soft keyword.
func (p *parser) atWord(word string) bool {
	return p.at(token.Name) && p.text(p.toks[p.pos]) == word
}

func (p *parser) current() token.Token {
	p.peek()
	return p.toks[p.pos]
}

func (p *parser) previous() token.Token { return p.toks[p.pos-1] }
func (p *parser) furthest() token.Token { return p.toks[len(p.toks)-1] }

func (p *parser) text(t token.Token) string { return p.src[t.Start:t.End] }

// span returns the range from token number start to the last one passed.
func (p *parser) span(start int) ast.Span {
	return join(p.toks[start].Span, p.toks[p.pos-1].Span)
}

func join(first, last ast.Span) ast.Span {
	return ast.Span{Line: first.Line, Col: first.Col, EndLine: last.EndLine, EndCol: last.EndCol}
}

// rule is a method that reads some kind of expression.
type rule func(*parser) ast.Expr

// after reads a token of kind k and then r; unless both match, it stays put.
func (p *parser) after(k token.Kind, r rule) ast.Expr {
	start := p.pos
	if !p.accept(k) {
		return nil
	}
	e := r(p)
	if e == nil {
		p.pos = start
	}
	return e
}

// optional reads r, and stays put if it does not match.
func (p *parser) optional(r rule) ast.Expr {
	start := p.pos
	e := r(p)
	if e == nil {
		p.pos = start
	}
	return e
}

// commaList reads the items that follow first, and a trailing comma.
func (p *parser) commaList(first ast.Expr, item rule) []ast.Expr {
	base := len(p.exprs)
	for e := first; e != nil; e = p.optional(item) {
		p.exprs = append(p.exprs, e)
		if !p.accept(token.Comma) {
			break
		}
	}
	return p.popExprs(base)
}

// popExprs takes a finished list off the stack.
func (p *parser) popExprs(base int) []ast.Expr {
	if len(p.exprs) == base {
		return nil
	}
	list := make([]ast.Expr, len(p.exprs)-base)
	copy(list, p.exprs[base:])
	p.exprs = p.exprs[:base]
	return list
}

// CPython refuses source that nests its grammar's rules more than maxDepth
// deep. One level of brackets takes about bracketDepth of them.
const (
	maxDepth     = 6000 - 32
	bracketDepth = 24
)

// nested reads r, counting it as the given number of levels.
func (p *parser) nested(levels int, r rule) ast.Expr {
	p.descend(levels)
	e := r(p)
	p.depth -= levels
	return e
}

func (p *parser) descend(levels int) {
	if p.depth += levels; p.depth > maxDepth {
		diag.Abort(&diag.Error{Class: diag.MemoryError, Msg: "Parser stack overflowed - Python source too complex to parse"})
	}
}

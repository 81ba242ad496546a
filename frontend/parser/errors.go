package parser

import (
	"errors"
	"fmt"
	"strings"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/token"
)

// explain chooses the error to report after the first reading failed, with err
// or by matching nothing.
func (p *parser) explain(err error) error {
	if err != nil && syntaxError(err) == nil {
		return err
	}
	last := p.furthest()
	if p.opts.AllowIncomplete && p.scan.Exhausted() {
		return p.errorAtToken(diag.IncompleteInputError, last, "incomplete input")
	}
	if err == nil {
		p.diagnose = true
		_, err = p.try()
	}
	switch {
	case err != nil:
	case last.Kind == token.Indent:
		return p.withLineBreak(p.errorAtToken(diag.IndentationError, p.furthest(), "unexpected indent"))
	case last.Kind == token.Dedent:
		return p.withLineBreak(p.errorAtToken(diag.IndentationError, p.furthest(), "unexpected unindent"))
	default:
		err = p.errorIn(last.Span, "invalid syntax")
	}
	if syntaxError(err) != nil {
		if later := p.laterTokenError(); later != nil {
			err = later
		}
	}
	return p.withLineBreak(err)
}

func syntaxError(err error) *diag.Error {
	if e, ok := err.(*diag.Error); ok && e.Class.IsSyntax() {
		return e
	}
	return nil
}

// withLineBreak gives the quoted line its line break if it came from a file.
func (p *parser) withLineBreak(err error) error {
	fault, scanErr := p.scan.Err()
	if e := syntaxError(err); e != nil && p.opts.FromFile && (err != scanErr || fault != token.BadToken) {
		e.Text = strings.TrimSuffix(e.Text, "\n") + "\n"
	}
	return err
}

// laterTokenError scans the rest of the source for a bad token, or for a
// bracket left open before the error: either is the likelier cause.
func (p *parser) laterTokenError() error {
	last := p.furthest()
	if last.Kind == token.Error || p.scan.Exhausted() {
		return nil
	}
	for k := last.Kind; k != token.Error; k = p.scan.Next().Kind {
		if k == token.EndMarker {
			return nil
		}
	}
	if p.scan.InFString() {
		return nil
	}
	if fault, err := p.scan.Err(); fault == token.BadToken || fault == token.Foreign {
		return err
	}
	if err := p.scan.Unclosed(); err != nil && err.Line < int(last.Line) {
		return err
	}
	return nil
}

func (p *parser) errorIn(s ast.Span, msg string) error {
	return p.scan.ErrorAt(diag.SyntaxError, int(s.Line), int(s.Col)+1, int(s.EndLine), int(s.EndCol)+1, msg)
}

// errorAtToken places an error at t, or where the scanner is if t has no text.
func (p *parser) errorAtToken(class diag.Class, t token.Token, msg string) error {
	if t.Col < 0 || t.Kind == token.Error {
		line, col := p.scan.Position()
		return p.scan.ErrorAt(class, line, col, line, -1, msg)
	}
	return p.scan.ErrorAt(class, int(t.Line), int(t.Col)+1, int(t.EndLine), int(t.EndCol)+1, msg)
}

// fail aborts with an error at the furthest token.
func (p *parser) fail(format string, args ...any) {
	diag.Abort(p.errorAtToken(diag.SyntaxError, p.furthest(), fmt.Sprintf(format, args...)))
}

// failAt aborts with an error that covers n.
func (p *parser) failAt(n ast.Node, format string, args ...any) {
	diag.Abort(p.errorIn(n.Pos(), fmt.Sprintf(format, args...)))
}

// failRange aborts with an error that covers first, last and all between.
func (p *parser) failRange(first, last ast.Node, format string, args ...any) {
	p.failAt(join(first.Pos(), last.Pos()), format, args...)
}

// failFrom aborts with an error that runs from n to where the scanner is.
func (p *parser) failFrom(n ast.Node, format string, args ...any) {
	line, col := p.scan.Position()
	p.failRange(n, ast.Span{EndLine: int32(line), EndCol: int32(col) - 1}, format, args...)
}

// failIndent aborts with an IndentationError at the furthest token.
func (p *parser) failIndent(format string, args ...any) {
	diag.Abort(p.errorAtToken(diag.IndentationError, p.furthest(), fmt.Sprintf(format, args...)))
}

// require passes a token that nothing else could replace.
func (p *parser) require(k token.Kind, text string) {
	if !p.accept(k) {
		p.failAt(p.current(), "expected '%s'", text)
	}
}

// since refuses a feature that is newer than the version asked for.
func (p *parser) since(minor int, subject string) {
	if v := p.opts.FeatureVersion; v > 0 && v < minor {
		p.fail("%s only supported in Python 3.%d and greater", subject, minor)
	}
}

// warn issues a warning about t, once however often t is read.
func (p *parser) warn(t token.Token, msg string) {
	if p.opts.Warn == nil || p.diagnose || t.End <= p.warned {
		return
	}
	p.warned = t.End
	class := diag.SyntaxWarning
	if v := p.opts.FeatureVersion; v > 0 && v < 12 {
		class = diag.DeprecationWarning
	}
	err := p.opts.Warn(diag.Warning{Class: class, Msg: msg, File: p.opts.File, Line: int(t.Line)})
	if errors.Is(err, diag.ErrEscalated) {
		p.failAt(t, "%s", msg)
	} else if err != nil {
		diag.Abort(err)
	}
}

// quietly reads r without diagnosing mistakes inside it.
func (p *parser) quietly(r rule) ast.Expr {
	diagnose := p.diagnose
	p.diagnose, p.warned = false, int32(len(p.src))
	e := r(p)
	p.diagnose = diagnose
	return e
}

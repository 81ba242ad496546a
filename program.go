package krait

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/codes"
)

// Program is compiled source, which any number of engines may run, also at once.
type Program struct {
	code   *bytecode.Code
	source string
}

// Compile compiles statements. The file name appears in tracebacks. A mistake is an *[Error].
func Compile(filename, source string) (*Program, error) {
	e, err := New() // for the codecs and the exceptions
	if err != nil {
		return nil, err
	}
	p := &Program{source: strings.TrimPrefix(source, byteOrderMark)}
	defer e.Close()
	options := codes.Options(e.t, text(filename).Str().String(), parser.Exec)
	options.Decoded = utf8.ValidString(source)
	if p.code, err = frontend.Compile([]byte(p.source), options); err != nil {
		return nil, e.export(codes.Raise(e.t, err))
	}
	return p, nil
}

// Run runs a program.
func (e *Engine) Run(ctx context.Context, p *Program) error {
	c, err := e.enter(ctx)
	if err != nil {
		return err
	}
	if p == nil || p.code == nil {
		return c.leave(errors.New("krait: the program does not come from Compile"))
	}
	traceback.Register(e.t, p.code.Filename, p.source)
	_, err = e.run(e.adopt(p), nil)
	return c.leave(err)
}

func (e *Engine) adopt(p *Program) *object.Code {
	const maxPrograms = 256
	code := e.programs[p]
	if code == nil {
		if e.programs == nil || len(e.programs) == maxPrograms {
			e.programs = map[*Program]*object.Code{}
		}
		code = codes.Adopt(e.t, p.code)
		e.programs[p] = code
	}
	return code
}

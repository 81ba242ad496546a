package codes

import (
	"errors"
	"slices"
	"strings"

	"github.com/krait/krait/frontend"
	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/host"
	astmod "github.com/krait/krait/internal/modules/ast"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// Settings are an engine's choices for the compiler, kept with object.State.
type Settings struct {
	Optimize int // how many times -O was given
}

var (
	nameDecode = object.Name("decode")
	nameEncode = object.Name("encode")
)

// Options returns the engine's options for compiling a file.
func Options(t *object.Thread, file string, mode parser.Mode) frontend.Options {
	decode := func(src []byte, encoding string) (string, error) {
		text, err := t.CallMethod(object.BytesFromString(string(src)), nameDecode, object.String(encoding))
		if err == nil {
			return text.Str().String(), nil
		}
		if message, strErr := t.Str(object.AsException(err).Value()); strErr == nil {
			err = errors.New(message.String())
		}
		return "", err
	}
	return frontend.Options{
		Options:  parser.Options{File: file, Mode: mode, MaxStrDigits: t.Engine.MaxStrDigits, Warn: warnings.ForCompiler(t), Decode: decode},
		Optimize: object.State[Settings](t).Optimize,
		NoFiles:  !host.May(t, host.Files),
	}
}

// Compile turns source into a code object.
func Compile(t *object.Thread, src []byte, opts frontend.Options) (*object.Code, error) {
	code, err := frontend.Compile(src, opts)
	if err != nil {
		return nil, Raise(t, err)
	}
	return Adopt(t, code), nil
}

// Adopt returns the object for bytecode that was just compiled or read.
func Adopt(t *object.Thread, code *bytecode.Code) *object.Code {
	if host.ConfigOf(t).NoDebugRanges {
		code = code.WithoutColumns()
	}
	return object.NewCode(code)
}

var errorClasses = [...]*object.Type{
	object.SyntaxError, object.IndentationError, object.TabError, object.IncompleteInputError, object.RecursionError, object.MemoryError,
	object.OverflowError, object.TypeError, object.ValueError, object.EOFError, object.ImportError,
}

func errorClass(name string) *object.Type {
	for _, class := range errorClasses {
		if class.Name == name {
			return class
		}
	}
	return object.SystemError
}

// Raise returns the exception for an error of the frontend or of its marshal package.
func Raise(t *object.Thread, err error) error {
	switch e := err.(type) {
	case *marshal.Error:
		return t.Raise(errorClass(e.Class), object.String(e.Msg))
	case *diag.Error:
		args := []object.Value{object.String(e.Msg)}
		if e.Class.IsSyntax() && (e.File != "" || e.Line != 0) {
			text, end := object.None, object.None
			if e.EndOffset != diag.NoOffset {
				end = object.Int(e.EndOffset)
			}
			if e.Text != "" {
				text = object.String(e.Text)
			}
			args = append(args, object.TupleOf(object.String(e.File), object.Int(e.Line), object.Int(e.Offset), text, object.Int(e.EndLine), end))
		}
		return t.Raise(errorClass(string(e.Class)), args...)
	}
	return err
}

// SourceText returns the bytes of source given as a str or a bytes-like object, and notes in opts which it was.
// caller and accepted word the error for anything else.
func SourceText(t *object.Thread, source object.Value, opts *frontend.Options, caller, accepted string) ([]byte, error) {
	if s := source.Str(); s != nil {
		if wtf8.IndexSurrogate(s.String()) >= 0 {
			_, err := t.CallMethod(s.Exact().Value(), nameEncode)
			return nil, err
		}
		opts.Decoded = true
		return object.ReadOnly(s.String()), nil
	}
	src, err := t.BytesOf(source)
	if err != nil {
		return nil, object.TypeError.Errorf("%s() arg 1 must be a %s object", caller, accepted)
	}
	return append([]byte(nil), src...), nil
}

// FileName returns the name that a str, a bytes object or a path gives to source.
func FileName(t *object.Thread, path object.Value) (string, error) {
	v, err := host.FSPath(t, path)
	if err != nil {
		return "", err
	}
	if raw := v.Bytes(); raw != nil {
		v = host.Decode(raw.String())
	}
	if strings.Contains(v.Str().String(), "\x00") {
		return "", object.ValueError.Exception("embedded null character")
	}
	return v.Str().String(), nil
}

// Modes names the parser's modes.
var Modes = [...]string{parser.Exec: "exec", parser.Eval: "eval", parser.Single: "single", parser.FuncType: "func_type"}

// The flags of compile, beside those of the __future__ module.
const (
	flagDontImplyDedent = 0x200
	flagOnlyAST         = 0x400
	flagTypeComments    = 0x1000
	flagTopLevelAwait   = 0x2000
	flagAllowIncomplete = 0x4000
	flagOptimizedAST    = 0x8000

	knownFlags = flagDontImplyDedent | flagOnlyAST | flagTypeComments | flagTopLevelAwait | flagAllowIncomplete | flagOptimizedAST |
		int(bytecode.FutureMask|bytecode.Nested)
)

func inheritedFutures(t *object.Thread) bytecode.Flags {
	if f := t.Current(); f != nil {
		return f.Code.Flags & bytecode.FutureMask
	}
	return 0
}

func compile(t *object.Thread, source, path object.Value, modeName string, flags int, dontInherit bool, optimize, featureVersion int) (object.Value, error) {
	file, err := FileName(t, path)
	mode, onlyAST := slices.Index(Modes[:], modeName), flags&flagOnlyAST != 0
	problem := ""
	switch {
	case err != nil:
		return object.Nil, err
	case flags != int(int32(flags)):
		return object.Nil, object.OverflowError.Exception("Python int too large to convert to C int")
	case flags&^knownFlags != 0:
		problem = "compile(): unrecognised flags"
	case optimize < -1 || optimize > 2:
		problem = "compile(): invalid optimize value"
	case mode < 0 && onlyAST:
		problem = "compile() mode must be 'exec', 'eval', 'single' or 'func_type'"
	case mode < 0:
		problem = "compile() mode must be 'exec', 'eval' or 'single'"
	case parser.Mode(mode) == parser.FuncType && !onlyAST:
		problem = "compile() mode 'func_type' requires flag PyCF_ONLY_AST"
	}
	if problem != "" {
		return object.Nil, object.ValueError.Exception(problem)
	}

	opts := Options(t, file, parser.Mode(mode))
	opts.DontImplyDedent, opts.TypeComments = flags&flagDontImplyDedent != 0, flags&flagTypeComments != 0
	opts.AllowIncomplete, opts.TopLevelAwait = flags&flagAllowIncomplete != 0, flags&flagTopLevelAwait != 0
	if opts.Futures = bytecode.Flags(flags) & bytecode.FutureMask; !dontInherit {
		opts.Futures |= inheritedFutures(t)
	}
	if optimize >= 0 {
		opts.Optimize = optimize
	}
	if onlyAST {
		opts.FeatureVersion = featureVersion
	}
	if onlyAST && flags&flagOptimizedAST == 0 && astmod.IsNode(t, source) {
		return source, nil
	}
	tree, err := treeOf(t, source, opts)
	switch {
	case err != nil:
	case !onlyAST:
		var code *bytecode.Code
		if code, err = frontend.CompileTree(tree, opts); err == nil {
			return Adopt(t, code).Value(), nil
		}
	case flags&flagOptimizedAST != 0:
		_, err = frontend.Fold(tree, opts)
	}
	if err != nil {
		return object.Nil, Raise(t, err)
	}
	return astmod.FromGo(t, tree)
}

func treeOf(t *object.Thread, source object.Value, opts frontend.Options) (ast.Mod, error) {
	if astmod.IsNode(t, source) {
		return astmod.ToGo(t, source, opts.Mode)
	}
	src, err := SourceText(t, source, &opts, "compile", "string, bytes or AST")
	if err != nil {
		return nil, err
	}
	return frontend.Parse(src, opts)
}

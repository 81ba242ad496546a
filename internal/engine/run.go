package engine

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/sys"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/codes"
	"github.com/krait/krait/internal/types/exceptions"
)

// RunCommand runs source that is in no file. Like its siblings, it returns what the program did not
// catch, for Report.
func (e *Engine) RunCommand(source string) error {
	const filename = "<string>"
	text := host.Decode(source + "\n")
	if !utf8.ValidString(source) {
		_, err := e.t.CallMethod(text, e.t.Intern("encode"))
		sys.WriteError(e.t, "Unable to decode the command from the command line:\n")
		return err
	}
	traceback.Register(e.t, filename, text.Str().String())
	importer.OnImport(e.t, "linecache", func(t *object.Thread, linecache object.Value) error {
		// The function is private, and not every release or stand-in has it in this form.
		_, _ = t.CallMethod(linecache, t.Intern("_register_code"), object.String(filename), text, object.String(filename))
		return nil
	})
	options := codes.Options(e.t, filename, parser.Exec)
	options.Decoded = true
	return e.run(codes.Compile(e.t, []byte(source+"\n"), options))
}

// RunFile runs the content of a script or a .pyc file.
func (e *Engine) RunFile(path string, content []byte) error {
	name := host.Decode(path)
	e.main.Set("__file__", name)
	e.main.Set("__cached__", object.None)
	if strings.HasSuffix(path, ".pyc") || bytes.HasPrefix(content, []byte(marshal.Magic)) {
		return e.run(compiled(content))
	}
	options := codes.Options(e.t, name.Str().String(), parser.Exec)
	options.FromFile = true
	return e.run(codes.Compile(e.t, content, options))
}

func compiled(pyc []byte) (*object.Code, error) {
	if !bytes.HasPrefix(pyc, []byte(marshal.Magic)) {
		return nil, object.RuntimeError.Exception("Bad magic number in .pyc file")
	}
	code, err := marshal.ReadPyc(pyc)
	if err != nil {
		return nil, object.RuntimeError.Exception("Bad code object in .pyc file")
	}
	return object.NewCode(code), nil
}

func (e *Engine) run(code *object.Code, err error) error {
	if config := host.ConfigOf(e.t); err == nil && (len(config.WarnOptions) > 0 || config.Verbose > 0) {
		err = importer.Boot(e.t) // the options are the library's to read
	}
	if err == nil {
		_, err = e.t.Exec(code, e.main.Dict(), e.main.Dict().Value(), nil)
	}
	return err
}

// RunModule runs a module as the main one. setArgv0 makes its file the first of sys.argv.
func (e *Engine) RunModule(name string, setArgv0 bool) error {
	run, err := e.t.ImportFrom("runpy", "_run_module_as_main")
	if err == nil {
		_, err = e.t.Call(run, host.Decode(name), object.Bool(setArgv0))
	}
	return err
}

// Interrupted is the status of a program that Ctrl-C has stopped.
const Interrupted = -2

// Report shows what a program did not catch, if anything, and returns its exit status.
func (e *Engine) Report(err error) int {
	if err == nil {
		return 0
	}
	e.flush(false)
	if !object.Matches(err, object.SystemExit) {
		interrupted := object.AsException(err).Class() == object.KeyboardInterrupt
		if err = sys.Report(e.t, object.AsException(err)); err == nil && interrupted {
			return Interrupted
		} else if err == nil {
			return 1
		}
	}
	exit := object.AsException(err)
	code, failure := e.t.GetAttrString(exit.Value(), "code")
	if failure != nil {
		code = exceptions.Member(exit, "code").OrNone()
	}
	if code.IsNone() {
		return 0
	}
	if code.IsInt() {
		status, fits := code.Int64()
		if !fits {
			status = -1
		}
		return int(uint8(status))
	}
	if message, err := e.t.Str(code); err == nil {
		sys.WriteError(e.t, message.String()+"\n")
	}
	return 1
}

// ReportForInspection is Report for a program that a prompt may follow, whose SystemExit is shown like any other exception.
func (e *Engine) ReportForInspection(err error) int {
	if !object.Matches(err, object.SystemExit) {
		return e.Report(err)
	}
	e.flush(false)
	_ = sys.Report(e.t, object.AsException(err)) // not even the hook may exit
	return 1
}

// SourceLines returns the lines of a file that the program ran, or nil.
func (e *Engine) SourceLines(file string) []string { return traceback.SourceLines(e.t, file, nil) }

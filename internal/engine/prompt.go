package engine

import (
	"fmt"
	"os"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/sys"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/terminfo"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/codes"
)

// Interact reads statements from standard input and runs them, until that ends. A
// terminal gets the library's line editor; without either, lines are read as they come.
func (e *Engine) Interact() error {
	for name, prompt := range map[string]string{"ps1": ">>> ", "ps2": "... "} {
		if e.t.Engine.Sys.Get(name).IsNil() {
			e.t.Engine.Sys.Set(name, object.String(prompt))
		}
	}
	if host.IsTerminal(0) && e.variable("PYTHON_BASIC_REPL") == "" && os.Getenv("TERM") != "dumb" && importer.Boot(e.t) == nil {
		if editor, err := e.loadEditor(); err != nil {
			sys.WriteError(e.t, fmt.Sprintf("krait: no line editing: %v\n", err))
		} else {
			return e.edit(editor)
		}
	}
	return (&prompt{Engine: e}).run()
}

// Greet is Interact for a session that follows no program: it runs the user's start-up file first.
func (e *Engine) Greet() error {
	if path := e.variable("PYTHONSTARTUP"); path != "" {
		source, err := os.ReadFile(path)
		if err != nil {
			sys.WriteError(e.t, fmt.Sprintf("Could not open PYTHONSTARTUP: %v\n", err))
		} else if err := e.show(e.RunFile(path, source)); err != nil {
			return err
		}
		e.main.Dict().DeleteStr(e.t.Intern("__file__"))
		e.main.Dict().DeleteStr(e.t.Intern("__cached__"))
	}
	return e.Interact()
}

func (e *Engine) variable(name string) string {
	if host.ConfigOf(e.t).IgnoreEnvironment {
		return ""
	}
	return os.Getenv(name)
}

// show reports an error of a statement, unless it ends the session.
func (e *Engine) show(err error) error {
	e.flush(false)
	if err == nil || object.Matches(err, object.SystemExit) {
		return err
	}
	return sys.Report(e.t, object.AsException(err))
}

// loadEditor returns the function that runs a session in the library's editor.
func (e *Engine) loadEditor() (object.Value, error) {
	const curses = "_pyrepl.curses"
	t := e.t
	t.Engine.Modules.SetString(curses, terminfo.Module(curses, os.Getenv("TERM")).Value())
	reason, err := t.ImportFrom("_pyrepl.main", "FAIL_REASON")
	if err != nil {
		return object.Nil, err
	} else if s := reason.Str(); s != nil && s.Len() > 0 {
		return object.Nil, object.RuntimeError.Exception(s.String())
	}
	return t.ImportFrom("_pyrepl.main", "interactive_console")
}

func (e *Engine) edit(editor object.Value) error {
	// A history that cannot be read or written, as on a first run, is no reason to stop.
	history := func(action string) {
		t := e.t
		if site, err := t.Import("site"); err == nil && !host.ConfigOf(t).Isolated {
			file, err := t.CallMethod(site, t.Intern("gethistoryfile"))
			if readline := t.Engine.Modules.GetString("_pyrepl.readline"); err == nil && !readline.IsNil() {
				_, _ = t.CallMethod(readline, t.Intern(action+"_history_file"), file)
			}
		}
	}
	history("read")
	defer history("write")
	_, err := e.t.Call(editor)
	return err
}

// prompt is a session without an editor, which needs no library.
type prompt struct {
	*Engine
	count   int
	futures bytecode.Flags
}

const promptFile = "<stdin>"

func (p *prompt) run() error {
	for {
		source, more, err := p.statement()
		switch {
		case object.Matches(err, object.KeyboardInterrupt):
			sys.WriteError(p.t, "\nKeyboardInterrupt\n")
			continue
		case err != nil:
			return err
		case !more:
			sys.WriteError(p.t, "\n")
		}
		if source != "" {
			err = p.show(p.execute(source))
		}
		if err != nil || !more {
			return err
		}
	}
}

// statement reads lines until they make a statement or a mistake, and reports whether input remains.
func (p *prompt) statement() (source string, more bool, err error) {
	for which := "ps1"; ; which = "ps2" {
		line, err := p.readLine(which)
		if err != nil || line == "" {
			return source, false, err
		}
		if code := strings.TrimSpace(line); source == "" && (code == "" || code[0] == '#') {
			return "", true, nil
		}
		if source += strings.TrimRight(line, "\r\n") + "\n"; !p.isIncomplete(source) {
			return source, true, nil
		}
	}
}

func (p *prompt) readLine(which string) (string, error) {
	t := p.t
	if v := t.Engine.Sys.Get(which); !v.IsNil() {
		if text, err := t.Str(v); err == nil {
			sys.WriteError(t, text.String())
		}
	}
	p.flush(false)
	line, err := t.CallMethod(t.Engine.Sys.Get("__stdin__").OrNone(), t.Intern("readline"))
	if err != nil || line.Str() == nil {
		return "", err
	}
	return line.Str().String(), nil
}

// isIncomplete reports whether more lines could belong to source. A block is open until an empty line.
func (p *prompt) isIncomplete(source string) bool {
	fault := func(text string, o parser.Options) diag.Class {
		o.Mode, o.Decoded, o.BarryAsFLUFL = parser.Single, true, p.futures&bytecode.FutureBarryAsBDFL != 0
		_, err := parser.Parse([]byte(text), o)
		if e, ok := err.(*diag.Error); ok {
			return e.Class
		}
		return ""
	}
	typing := parser.Options{DontImplyDedent: true, AllowIncomplete: true}
	if fault(strings.TrimSuffix(source, "\n"), typing) == "" ||
		strings.HasSuffix(source, "\n\n") && fault(source, parser.Options{}) == diag.IndentationError {
		return false
	}
	class := fault(source, typing)
	return class == "" || class == diag.IncompleteInputError
}

func (p *prompt) execute(source string) error {
	file := fmt.Sprintf("%s-%d", promptFile, p.count)
	p.count++
	options := codes.Options(p.t, file, parser.Single)
	options.Decoded, options.Futures = true, p.futures
	code, err := codes.Compile(p.t, []byte(source), options)
	if e := object.Caught(err, object.SyntaxError); e != nil {
		_ = e.SetField("filename", object.String(promptFile))
	} else if err == nil {
		p.futures |= code.Flags & bytecode.FutureMask
		traceback.Register(p.t, file, source)
	}
	return p.Engine.run(code, err)
}

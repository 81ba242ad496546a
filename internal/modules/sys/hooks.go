package sys

import (
	"os"
	"strings"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/structseq"
)

// ExceptionInfo returns the class, the instance and the traceback of e, which may be nil.
func ExceptionInfo(e *object.Exception) []object.Value {
	if e == nil {
		return []object.Value{object.None, object.None, object.None}
	}
	trace := object.None
	if e.Traceback != nil {
		trace = e.Traceback.Value()
	}
	return []object.Value{e.Class().Value(), e.Value(), trace}
}

// WriteError writes to sys.stderr or, if that fails, to the stream that the engine started with.
func WriteError(t *object.Thread, text string) {
	stream := t.Engine.Sys.Get("stderr")
	if stream.IsNone() {
		return
	}
	if !stream.IsNil() && io.WriteTo(t, stream, object.NewStr(text)) == nil {
		_ = io.Flush(t, stream) // there is nowhere left to report to
		return
	}
	data, _ := codec.EncodeUTF8(text, codec.BackslashReplace)
	if sink := host.ConfigOf(t).Stderr; sink != nil {
		_, _ = sink.Write([]byte(data))
	} else {
		_, _ = host.Write(2, []byte(data))
	}
}

// Report hands an uncaught exception to sys.excepthook. It returns a SystemExit that the hook raises.
func Report(t *object.Thread, e *object.Exception) error {
	sys, info := t.Engine.Sys, ExceptionInfo(e)
	for i, name := range [...]string{"last_type", "last_value", "last_traceback"} {
		sys.Set(name, info[i])
	}
	sys.Set("last_exc", e.Value())
	hook := sys.Get("excepthook")
	if hook.IsNil() {
		WriteError(t, "sys.excepthook is missing\n"+traceback.Format(t, e))
		return nil
	}
	_, err := t.Call(hook, info...)
	if err == nil || object.Matches(err, object.SystemExit) {
		return err
	}
	WriteError(t, "Error in sys.excepthook:\n"+traceback.Format(t, object.AsException(err))+"\nOriginal exception was:\n"+traceback.Format(t, e))
	return nil
}

func exceptHook(t *object.Thread, _, value, trace object.Value) (object.Value, error) {
	e := value.Exception()
	if e == nil {
		WriteError(t, "TypeError: print_exception(): Exception expected for value, "+value.TypeName()+" found\n")
		return object.None, nil
	}
	if e.Traceback == nil {
		e.Traceback = object.Cast[object.Traceback](trace, object.TracebackType)
	}
	WriteError(t, traceback.FormatForStderr(t, e))
	return object.None, nil
}

var unraisableArgs = structseq.Declare("UnraisableHookArgs", 5, "exc_type", "exc_value", "exc_traceback", "err_msg", "object")

// Unraisable is the engine's hook of that name.
func Unraisable(t *object.Thread, err error, context string, culprit object.Value) {
	hook := t.Engine.Sys.Get("unraisablehook")
	args := describeUnraisable(t, err, context, culprit)
	if !hook.Absent() {
		if _, err = t.Call(hook, args); err == nil {
			return
		}
		args = describeUnraisable(t, err, "Exception ignored in sys.unraisablehook", hook)
	}
	_, _ = unraisableHook(t, args) // it fails only for arguments of another type
}

func describeUnraisable(t *object.Thread, err error, context string, culprit object.Value) object.Value {
	e, message := object.AsException(err), object.None
	if context != "" {
		message = object.String(context)
	}
	if f := t.Current(); e.Traceback == nil && f != nil {
		e.Traceback = object.NewTraceback(nil, t.ObjectOf(f), f.Offset(), 0)
	}
	return unraisableArgs.Make(append(ExceptionInfo(e), message, culprit.OrNone())...)
}

func unraisableHook(t *object.Thread, args object.Value) (object.Value, error) {
	if args.Type() != unraisableArgs.Type {
		return object.Nil, object.TypeError.Exception("sys.unraisablehook argument type must be UnraisableHookArgs")
	}
	fields := args.Tuple().Items()
	class, value, trace, message, culprit := fields[0], fields[1], fields[2], fields[3].Str(), fields[4]
	var report strings.Builder
	switch {
	case message != nil && culprit.IsNone():
		report.WriteString(message.String() + ":\n")
	case message != nil:
		report.WriteString(message.String() + ": " + describe(t.Repr(culprit))("<object repr() failed>") + "\n")
	case !culprit.IsNone():
		report.WriteString("Exception ignored in: " + describe(t.Repr(culprit))("<object repr() failed>") + "\n")
	}
	report.WriteString(traceback.FormatStack(t, object.Cast[object.Traceback](trace, object.TracebackType)))
	if class.AsType() != nil {
		report.WriteString(traceback.ClassName(t, class.AsType()))
		if !value.IsNone() {
			report.WriteString(": " + describe(t.Str(value))("<exception str() failed>"))
		}
		report.WriteString("\n")
	}
	WriteError(t, report.String())
	return object.None, nil
}

// describe returns a function that gives the text or, if making that failed, its argument.
func describe(text *object.Str, err error) func(fallback string) string {
	return func(fallback string) string {
		if err != nil {
			return fallback
		}
		return text.String()
	}
}

func displayHook(t *object.Thread, v object.Value) (object.Value, error) {
	if v.IsNone() {
		return object.None, nil
	}
	t.Engine.Builtins.Set("_", object.None)
	stream := t.Engine.Sys.Get("stdout")
	if stream.Absent() {
		return object.Nil, object.RuntimeError.Exception("lost sys.stdout")
	}
	text, err := t.Repr(v)
	if err != nil {
		return object.Nil, err
	}
	if err = io.WriteTo(t, stream, text); object.Matches(err, object.UnicodeEncodeError) {
		err = writeEscaped(t, stream, text)
	}
	if err == nil {
		err = io.WriteTo(t, stream, object.Char('\n'))
	}
	if err == nil {
		t.Engine.Builtins.Set("_", v)
	}
	return object.None, err
}

func writeEscaped(t *object.Thread, stream object.Value, text *object.Str) error {
	encoding, err := t.GetAttrString(stream, "encoding")
	if err != nil {
		return err
	}
	data, err := t.CallMethod(text.Exact().Value(), t.Intern("encode"), encoding, object.String("backslashreplace"))
	if err != nil {
		return err
	}
	escaped, err := t.CallMethod(data, t.Intern("decode"), encoding)
	if err != nil {
		return err
	}
	return io.WriteTo(t, stream, escaped.Str())
}

func breakpointHook(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	target := "pdb.set_trace"
	if chosen := os.Getenv("PYTHONBREAKPOINT"); chosen != "" && !host.ConfigOf(t).IgnoreEnvironment {
		target = host.Decode(chosen).Str().String()
	}
	if target == "0" {
		return object.None, nil
	}
	module, name := "builtins", target
	if dot := strings.LastIndexByte(target, '.'); dot >= 0 {
		module, name = target[:dot], target[dot+1:]
	}
	hook, err := t.ImportFrom(module, name)
	if module == "" || object.Matches(err, object.ImportError) || object.Matches(err, object.AttributeError) {
		return object.None, t.Warn(object.RuntimeWarning, `Ignoring unimportable $PYTHONBREAKPOINT: "`+target+`"`)
	}
	if err != nil {
		return object.Nil, err
	}
	return t.CallWith(hook, object.Nil, args, kw)
}

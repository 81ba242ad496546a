// Package warnings is the _warnings module, and how Go code issues warnings. It
// works alone, and obeys the library's warnings module once that is imported.
//
// It is part of the engine's insides and is not offered as an API.
package warnings

import (
	"slices"
	"strings"

	"github.com/krait/krait/frontend/diag"
	"github.com/krait/krait/internal/object"
)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s := stateOf(t)
	m.Set("filters", s.filters)
	m.Set("_onceregistry", s.once)
	m.Set("_defaultaction", s.defaultAction)
	m.Functions(
		object.Fn5("warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=())", warn).
			WithDoc("Issue a warning, or maybe ignore it or raise an exception."),
		object.Fn8("warn_explicit(message, category, filename, lineno, module=?, registry=None, module_globals=None, source=None)", warnExplicit).
			WithDoc("Issue a warning, or maybe ignore it or raise an exception."),
		object.Fn0("_filters_mutated()", func(*object.Thread) (object.Value, error) {
			s.version++
			return object.None, nil
		}),
	)
	return nil
}

// warning is a warning on its way through the filters.
type warning struct {
	message, category object.Value
	filename          *object.Str
	line              int
	module            object.Value // Nil to derive it from the file name
	registry          *object.Dict // what the module has already shown, or nil
	source            object.Value // the object that was not closed, or None
	lines             []string     // of the file, if its loader gave them
}

// Warn is the engine's Warn hook.
func Warn(t *object.Thread, category *object.Type, message string, stackLevel int) error {
	return WarnAbout(t, category, message, stackLevel, object.None)
}

// WarnAbout is Warn for a warning about an object, as a ResourceWarning is.
func WarnAbout(t *object.Thread, category *object.Type, message string, stackLevel int, source object.Value) error {
	w := warning{message: object.String(message), category: category.Value(), source: source}
	return w.issueFrom(t, blamed(t, stackLevel, nil))
}

// ForCompiler returns the function through which the frontend issues its warnings.
func ForCompiler(t *object.Thread) diag.WarnFunc {
	return func(d diag.Warning) error {
		category := object.SyntaxWarning
		if d.Class == diag.DeprecationWarning {
			category = object.DeprecationWarning
		}
		w := warning{message: object.String(d.Msg), category: category.Value(), filename: object.NewStr(d.File), line: d.Line, source: object.None}
		err := w.issue(t)
		if object.Matches(err, category) {
			return diag.ErrEscalated
		}
		return err
	}
}

func warn(t *object.Thread, message, category object.Value, stackLevel int, source object.Value, skip *object.Tuple) (object.Value, error) {
	if message.HasType(object.Warning) {
		category = message.Type().Value()
	} else if category.IsNone() {
		category = object.UserWarning.Value()
	}
	if ok, err := t.IsSubclass(category, object.Warning.Value()); err != nil || !ok {
		return object.Nil, object.TypeError.Errorf("category must be a Warning subclass, not '%s'", category.TypeName())
	}
	var prefixes []string
	for _, prefix := range skip.Items() {
		if prefix.Str() == nil {
			return object.Nil, object.TypeError.Errorf("Found non-str '%s' in skip_file_prefixes.", prefix.TypeName())
		}
		prefixes, stackLevel = append(prefixes, prefix.Str().String()), max(stackLevel, 2)
	}
	w := warning{message: message, category: category, source: source}
	return object.None, w.issueFrom(t, blamed(t, stackLevel, prefixes))
}

func warnExplicit(t *object.Thread, message, category object.Value, filename *object.Str, line int,
	module, registry, globals, source object.Value) (object.Value, error) {
	var lines []string
	if !globals.IsNone() {
		var err error
		if globals.Dict() == nil {
			return object.Nil, object.TypeError.Errorf("module_globals must be a dict, not '%s'", globals.TypeName())
		} else if lines, err = loaderLines(t, globals.Dict()); err != nil {
			return object.Nil, err
		}
	}
	if !registry.IsNone() && registry.Dict() == nil {
		return object.Nil, errBadRegistry()
	}
	w := warning{message, category, filename, line, module, registry.Dict(), source, lines}
	return object.None, w.issue(t)
}

func errBadRegistry() error { return object.TypeError.Exception("'registry' must be a dict or None") }

// loaderLines asks the loader of the module with the given globals for its source.
func loaderLines(t *object.Thread, globals *object.Dict) ([]string, error) {
	findLoader, err := t.ImportFrom("importlib._bootstrap_external", "_bless_my_loader")
	if err != nil {
		return nil, err
	}
	loader, err := t.Call(findLoader, globals.Value())
	name := globals.GetString("__name__")
	if err != nil || name.IsNil() {
		return nil, err
	}
	getSource, err := t.OptionalAttr(loader, t.Intern("get_source"))
	if err != nil || getSource.IsNil() {
		return nil, err
	}
	source, err := t.Call(getSource, name)
	if err != nil || source.Str() == nil {
		return nil, err
	}
	return strings.Split(source.Str().String(), "\n"), nil
}

// blamed returns the frame that is level frames up, or nil. Frames of the import
// system, and of files with the given prefixes, do not count.
func blamed(t *object.Thread, level int, prefixes []string) *object.Frame {
	isImporter := func(f *object.Frame) bool {
		return strings.Contains(f.Code.Filename, "importlib") && strings.Contains(f.Code.Filename, "_bootstrap")
	}
	f := t.Current()
	countsAll := f != nil && isImporter(f)
	for f != nil && level > 1 {
		if f = t.Caller(f); f == nil {
			break
		}
		skipped := isImporter(f) || slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(f.Code.Filename, p) })
		if countsAll || !skipped {
			level--
		}
	}
	return f
}

// issueFrom issues w against a frame, or against the sys module for nil.
func (w warning) issueFrom(t *object.Thread, f *object.Frame) error {
	globals, filename := t.Engine.Sys.Dict(), "<sys>"
	if f != nil {
		globals, filename, w.line = f.Func.Globals, f.Code.Filename, f.Line()
	}
	w.filename = object.NewStr(filename)
	registry := globals.GetString("__warningregistry__")
	if registry.IsNil() {
		registry = object.NewDict().Value()
		globals.SetString("__warningregistry__", registry)
	}
	if w.registry = registry.Dict(); w.registry == nil && !registry.IsNone() {
		return errBadRegistry()
	}
	if w.module = globals.GetString("__name__"); w.module.IsNil() || w.module.Str() == nil && !w.module.IsNone() {
		w.module = object.String("<string>")
	}
	return w.issue(t)
}

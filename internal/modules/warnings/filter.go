package warnings

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
)

// state holds an engine's settings, as last seen in the library's module.
type state struct {
	filters, once, defaultAction object.Value
	version                      int // of the filters; a registry of another version is stale
}

func stateOf(t *object.Thread) *state {
	s := object.State[state](t)
	if s.filters.IsNil() {
		filter := func(action string, category *object.Type, module object.Value) object.Value {
			return object.TupleOf(object.String(action), object.None, category.Value(), module, object.Int(0))
		}
		s.filters = object.NewList(
			filter("default", object.DeprecationWarning, object.String("__main__")),
			filter("ignore", object.DeprecationWarning, object.None),
			filter("ignore", object.PendingDeprecationWarning, object.None),
			filter("ignore", object.ImportWarning, object.None),
			filter("ignore", object.ResourceWarning, object.None),
		).Value()
		s.once, s.defaultAction = object.NewDict().Value(), object.String("default")
	}
	return s
}

// library returns the warnings module if it is imported, or Nil.
func library(t *object.Thread) object.Value { return t.Engine.Modules.GetString("warnings") }

func libraryAttr(t *object.Thread, name string) (object.Value, error) {
	if module := library(t); !module.IsNil() {
		return t.OptionalAttr(module, t.Intern(name))
	}
	return object.Nil, nil
}

// refresh takes a setting from the library, if that has it.
func refresh(t *object.Thread, setting *object.Value, name string, want *object.Type) error {
	v, err := libraryAttr(t, name)
	if err != nil || v.IsNil() {
		return err
	} else if !v.HasType(want) {
		return object.TypeError.Errorf("_warnings.%s must be a %s, not '%s'", name, want.Name, v.TypeName())
	}
	*setting = v
	return nil
}

func (w warning) issue(t *object.Thread) (err error) {
	if w.module.IsNil() {
		if w.module = object.String(strings.TrimSuffix(w.filename.String(), ".py")); w.filename.Len() == 0 {
			w.module = object.String("<unknown>")
		}
	} else if w.module.IsNone() {
		return nil // The module has been torn down.
	}
	text := w.message
	if w.message.HasType(object.Warning) {
		w.category = w.message.Type().Value()
		text, err = object.Result(t.Str(w.message))
	} else {
		w.message, err = t.Call(w.category, text)
	}
	if err != nil {
		return err
	}
	s := stateOf(t)
	key := object.TupleOf(text, w.category, object.Int(w.line))
	if shown, err := s.wasShown(t, w.registry, key); shown || err != nil {
		return err
	}
	action, filter, err := s.action(t, &w, text)
	switch {
	case err != nil || action == "ignore":
		return err
	case action == "error":
		if e := w.message.Exception(); e != nil {
			return e
		}
		return object.TypeError.Exception("exceptions must derive from BaseException")
	case action == "always":
		return w.show(t, text)
	case action != "default" && action != "module" && action != "once":
		return object.RuntimeError.Errorf("Unrecognized action ('%s') in warnings.filters:\n %s", action, t.Show(filter))
	}
	if err := mark(t, w.registry, key); err != nil {
		return err
	} else if action == "default" {
		return w.show(t, text)
	}
	registry := w.registry
	if key = object.TupleOf(text, w.category); action == "module" {
		key = object.TupleOf(text, w.category, object.Int(0))
	} else if registry == nil {
		if err := refresh(t, &s.once, "onceregistry", object.DictType); err != nil {
			return err
		}
		registry = s.once.Dict()
	}
	if shown, err := s.wasShown(t, registry, key); shown || err != nil {
		return err
	} else if err := mark(t, registry, key); err != nil {
		return err
	}
	return w.show(t, text)
}

func (s *state) wasShown(t *object.Thread, registry *object.Dict, key object.Value) (bool, error) {
	if registry == nil {
		return false, nil
	}
	if version := object.Int(s.version); registry.GetString("version") != version {
		registry.Clear()
		registry.SetString("version", version)
	}
	shown, err := registry.Get(t, key)
	if err != nil || shown.IsNil() {
		return false, err
	}
	return t.Truth(shown)
}

func mark(t *object.Thread, registry *object.Dict, key object.Value) error {
	if registry == nil {
		return nil
	}
	return registry.Set(t, key, object.True)
}

// action returns what the first filter that matches w says to do, and that filter.
func (s *state) action(t *object.Thread, w *warning, text object.Value) (string, object.Value, error) {
	if err := refresh(t, &s.filters, "filters", object.ListType); err != nil {
		return "", object.Nil, err
	}
	for i, filter := range s.filters.List().Snapshot() {
		fields := filter.Tuple().Items()
		if len(fields) != 5 {
			return "", filter, object.ValueError.Errorf("_warnings.filters item %d isn't a 5-tuple", i)
		} else if fields[0].Str() == nil {
			return "", filter, object.TypeError.Errorf("action must be a string, not '%s'", fields[0].TypeName())
		}
		line, err := t.AsInt(fields[4])
		ok := err == nil && (line == 0 || line == w.line)
		if ok {
			ok, err = matches(t, fields[1], text)
		}
		if ok {
			ok, err = matches(t, fields[3], w.module)
		}
		if ok {
			ok, err = t.IsSubclass(w.category, fields[2])
		}
		if ok || err != nil {
			return fields[0].Str().String(), filter, err
		}
	}
	err := refresh(t, &s.defaultAction, "defaultaction", object.StrType)
	return s.defaultAction.Str().String(), object.None, err
}

// matches applies a part of a filter: None, an exact str or a regular expression.
func matches(t *object.Thread, pattern, text object.Value) (bool, error) {
	if pattern.IsNone() {
		return true, nil
	} else if pattern.Exact() == object.KindStr {
		return t.Equal(pattern, text)
	}
	match, err := t.CallMethod(pattern, t.Intern("match"), text)
	if err != nil {
		return false, err
	}
	return t.Truth(match)
}

func (w warning) show(t *object.Thread, text object.Value) error {
	show, err := libraryAttr(t, "_showwarnmsg")
	if err != nil {
		return err
	} else if show.IsNil() {
		w.print(t, text)
		return nil
	}
	class, err := t.GetAttrString(library(t), "WarningMessage")
	if err != nil {
		return err
	}
	record, err := t.Call(class, w.message, w.category, w.filename.Value(), object.Int(w.line), object.None, object.None, w.source)
	if err == nil {
		_, err = t.Call(show, record)
	}
	return err
}

// print writes w to sys.stderr. A warning that cannot be written is lost.
func (w warning) print(t *object.Thread, text object.Value) {
	stderr := t.Engine.Sys.Get("stderr")
	message, err := t.Str(text)
	if err != nil || stderr.Absent() || w.category.AsType() == nil {
		return
	}
	out := fmt.Sprintf("%s:%d: %s: %s\n", w.filename, w.line, w.category.AsType().Name, message)
	if w.lines == nil {
		w.lines = traceback.SourceLines(t, w.filename.String(), nil)
	}
	if 0 < w.line && w.line <= len(w.lines) {
		out += "  " + strings.TrimSpace(w.lines[w.line-1]) + "\n"
	}
	_, _ = t.CallMethod(stderr, t.Intern("write"), object.String(out))
}

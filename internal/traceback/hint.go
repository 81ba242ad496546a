package traceback

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/suggest"
)

// hint returns what to add to the message of an error about a misspelt name.
func (r *report) hint(e *object.Exception) string {
	class, field := e.Class(), "name"
	if class.IsSubtype(object.ImportError) {
		field = "name_from"
	} else if !class.IsSubtype(object.NameError) && !class.IsSubtype(object.AttributeError) {
		return ""
	}
	name := r.attr(e.Value(), field).Str()
	if name == nil {
		return ""
	}
	hint, ask := "", ". Did"
	if meant, ok := r.meant(e, name); ok {
		hint, ask = ". Did you mean: '"+meant+"'?", " Or did"
	}
	if modules := r.t.Engine.Sys.Get("stdlib_module_names"); class.IsSubtype(object.NameError) && !modules.IsNil() {
		if isModule, _ := r.t.Contains(modules, name.Value()); isModule {
			hint += ask + " you forget to import '" + name.String() + "'?"
		}
	}
	return hint
}

func (r *report) meant(e *object.Exception, name *object.Str) (string, bool) {
	var scopes []object.Value
	self := object.Nil
	if tb := e.Traceback; tb != nil {
		for tb.Next != nil {
			tb = tb.Next
		}
		for _, scope := range []string{"f_locals", "f_globals", "f_builtins"} {
			scopes = append(scopes, r.attr(tb.Frame.Value(), scope))
		}
		self, _ = r.t.OptionalItem(scopes[0], object.String("self"))
	}
	if e.Class().IsSubtype(object.NameError) {
		if !self.IsNil() {
			if attr, err := r.t.OptionalAttr(self, name); err == nil && !attr.IsNil() {
				return "self." + name.String(), true
			}
		}
		return suggest.Closest(name.String(), r.names(scopes...))
	}
	owner := r.attr(e.Value(), "obj")
	if e.Class().IsSubtype(object.ImportError) {
		owner, _ = r.t.Engine.Modules.Get(r.t, r.attr(e.Value(), "name"))
	}
	dir := r.t.Engine.Builtins.Get("dir")
	if owner.IsNil() || dir.IsNil() {
		return "", false
	}
	listing, err := r.t.Call(dir, owner)
	if err != nil {
		return "", false
	}
	names, isPrivate := r.names(listing), func(s string) bool { return strings.HasPrefix(s, "_") }
	if !isPrivate(name.String()) && owner != self {
		names = slices.DeleteFunc(names, isPrivate)
	}
	return suggest.Closest(name.String(), names)
}

func (r *report) names(iterables ...object.Value) []string {
	var names []string
	for _, iterable := range iterables {
		items, _ := r.t.Collect(iterable)
		for _, item := range items {
			if s := item.Str(); s != nil {
				names = append(names, s.String())
			}
		}
	}
	return names
}

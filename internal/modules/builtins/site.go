package builtins

import (
	"github.com/krait/krait/internal/object"
)

// helper stands in for one of the built-ins that site adds, until site has run.
type helper struct {
	object.Header
	name string
}

var helperType = object.NewType[helper]("_sitebuiltins._Deferred", object.ObjectType, 0)

func addSiteHelpers(m *object.Module) {
	for _, name := range [...]string{"quit", "exit", "copyright", "credits", "license", "help"} {
		h := object.New[helper](helperType)
		h.name = name
		m.Set(name, h.Value())
	}
}

// quits reports whether the helper is exit or quit, which work without a library.
func (h *helper) quits() bool { return h.name == "exit" || h.name == "quit" }

// real returns what site puts in the helper's place.
func (h *helper) real(t *object.Thread) (object.Value, error) {
	if _, err := t.Import("site"); err != nil {
		return object.Nil, err
	}
	v := t.Engine.Builtins.Get(h.name)
	if v.IsNil() || v.Type() == helperType {
		return object.Nil, object.NameError.Errorf("name '%s' is not defined", h.name)
	}
	return v, nil
}

var quit = object.Fn1("exit(code=None)", func(t *object.Thread, code object.Value) (object.Value, error) {
	return object.Nil, t.Raise(object.SystemExit, code)
})

func init() {
	helperType.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		h := object.As[helper](self)
		if h.quits() {
			return quit.Call(t, self, args, kw)
		}
		v, err := h.real(t)
		if err != nil {
			return object.Nil, err
		}
		return t.CallWith(v, object.Nil, args, kw)
	}
	helperType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		h := object.As[helper](self)
		if h.quits() {
			return object.String("Use " + h.name + "() or Ctrl-D (i.e. EOF) to exit"), nil
		}
		v, err := h.real(t)
		if err != nil {
			return object.Nil, err
		}
		return object.Result(t.Repr(v))
	}
}

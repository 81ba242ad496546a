// Package contextvars is the module _contextvars.
//
// It is part of the engine's insides and is not offered as an API.
package contextvars

import (
	"fmt"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Context Variables"))
	m.Types(contextType, variableType, tokenType)
	m.Functions(object.Fn0("copy_context()", func(t *object.Thread) (object.Value, error) { return Copy(t), nil }).
		WithDoc("Return a copy of the current context."))
	return nil
}

type variable struct {
	object.Header
	name, fallback object.Value // fallback may be Nil
}

type token struct {
	object.Header
	context  *context
	variable *variable
	old      object.Value // Nil if the variable had no value
	used     bool
}

var (
	variableType = object.NewType[variable]("_contextvars.ContextVar", object.ObjectType, 0)
	tokenType    = object.NewType[token]("_contextvars.Token", object.ObjectType, 0)
	missingType  = object.NewType[object.Header]("Token.MISSING", object.ObjectType, 0)
	missing      = object.New[object.Header](missingType).Value()
)

func init() {
	variableType.New = object.Fn3("ContextVar($type, name, /, *, default=?)", newVariable).Call
	variableType.Repr = reprVariable
	variableType.Define(func(d *object.Definition) {
		alias.Generic(d)
		object.Field(d, "name", func(v *variable) object.Value { return v.name })
		d.Methods(
			object.Fn2("get($self, default=?, /)", get).
				WithDoc("Return the value in the current context, or else default, or else the variable's default, or raise LookupError."),
			object.Fn2("set($self, value, /)", set).WithDoc("Set the value in the current context, and return a token for reset."),
			object.Fn2("reset($self, token, /)", reset).WithDoc("Restore the value from before the set that returned the token."),
		)
	})

	missingType.Repr = func(*object.Thread, object.Value) (object.Value, error) { return object.String("<Token.MISSING>"), nil }
	tokenType.New = func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
		return object.Nil, object.RuntimeError.Exception("Tokens can only be created by ContextVars")
	}
	tokenType.Compare = notComparable
	tokenType.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		tok, used := object.As[token](self), ""
		if tok.used {
			used = " used"
		}
		name, err := t.Repr(tok.variable.Value())
		if err != nil {
			return object.Nil, err
		}
		return object.String(fmt.Sprintf("<Token%s var=%s at %#x>", used, name, self.Address())), nil
	}
	tokenType.Define(func(d *object.Definition) {
		alias.Generic(d)
		d.Set("MISSING", missing)
		object.Field(d, "var", func(tok *token) object.Value { return tok.variable.Value() })
		object.Field(d, "old_value", func(tok *token) object.Value {
			if tok.old.IsNil() {
				return missing
			}
			return tok.old
		})
	})
}

// notComparable leaves only identity, and makes a type unhashable.
func notComparable(*object.Thread, object.Value, object.Value, object.CompareOp) (object.Value, error) {
	return object.NotImplemented, nil
}

func newVariable(t *object.Thread, class *object.Type, name, fallback object.Value) (object.Value, error) {
	if name.Str() == nil {
		return object.Nil, object.TypeError.Exception("context variable name must be a str")
	}
	v := object.New[variable](class)
	v.name, v.fallback = name, fallback
	_, err := t.Hash(name)
	return object.Result(v, err)
}

func reprVariable(t *object.Thread, self object.Value) (object.Value, error) {
	v := object.As[variable](self)
	text, err := containers.AppendRepr(t, []byte("<ContextVar name="), v.name)
	if err == nil && !v.fallback.IsNil() {
		text, err = containers.AppendRepr(t, append(text, " default="...), v.fallback)
	}
	return object.Result(object.StrFromBytes(fmt.Appendf(text, " at %#x>", self.Address())), err)
}

func get(t *object.Thread, v *variable, fallback object.Value) (object.Value, error) {
	value, err := current(t).values.Get(t, v.Value())
	switch {
	case !value.IsNil() || err != nil:
		return value, err
	case !fallback.IsNil():
		return fallback, nil
	case !v.fallback.IsNil():
		return v.fallback, nil
	}
	return object.Nil, object.NewException(object.LookupError, v.Value())
}

func set(t *object.Thread, v *variable, value object.Value) (_ object.Value, err error) {
	tok := object.New[token](tokenType)
	tok.context, tok.variable = current(t), v
	if tok.old, err = tok.context.values.Get(t, v.Value()); err == nil {
		err = tok.context.writable().Set(t, v.Value(), value)
	}
	return object.Result(tok, err)
}

func reset(t *object.Thread, v *variable, given object.Value) (_ object.Value, err error) {
	switch tok := object.Cast[token](given, tokenType); {
	case tok == nil:
		err = object.TypeError.Errorf("expected an instance of Token, got %s", t.Show(given))
	case tok.used:
		err = object.RuntimeError.Errorf("%s has already been used once", t.Show(given))
	case tok.variable != v:
		err = object.ValueError.Errorf("%s was created by a different ContextVar", t.Show(given))
	case tok.context != current(t):
		err = object.ValueError.Errorf("%s was created in a different Context", t.Show(given))
	default:
		tok.used = true
		err = object.DictType.SetItem(t, tok.context.writable().Value(), v.Value(), tok.old)
	}
	return containers.Done(err)
}

// NewVariable returns a variable for Go code. It is only a key and never changes, so engines may share it.
func NewVariable(name string) object.Value {
	v := object.New[variable](variableType)
	v.name = object.Name(name).Value()
	return v.Value()
}

// Get returns a variable's value in the current context, or Nil.
func Get(t *object.Thread, v object.Value) object.Value {
	const nearby = 4 // few programs have more variables
	values := current(t).values
	for i, entries := 0, values.Entries(); i < min(len(entries), nearby); i++ {
		if entries[i].Key == v {
			return entries[i].Value
		}
	}
	value, _ := values.Get(t, v) // a variable's hash is its address
	return value
}

// Set sets a variable in the current context.
func Set(t *object.Thread, v, value object.Value) error {
	return current(t).writable().Set(t, v, value)
}

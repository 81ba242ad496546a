package generators

import (
	"fmt"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

func init() {
	typ := object.GeneratorType
	typ.Repr, typ.Del, typ.Iter = repr, finalize, object.SelfIter
	typ.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		return asNext(t.Resume(object.As[object.Generator](self), object.None, nil))
	}
	typ.Define(func(d *object.Definition) {
		defineAttributes(d, "gi_", "yieldfrom")
		defineProtocol(d, object.As[object.Generator])
	})
}

func repr(_ *object.Thread, self object.Value) (object.Value, error) {
	return object.String(fmt.Sprintf("<%s object %s at %#x>", self.TypeName(), object.As[object.Generator](self).QualName, self.Address())), nil
}

func finalize(t *object.Thread, self object.Value) (object.Value, error) {
	return closeGenerator(t, object.As[object.Generator](self))
}

// defineProtocol adds send, throw and close, which act on the generator that of finds.
func defineProtocol(d *object.Definition, of func(self object.Value) *object.Generator) {
	noun := strings.TrimSuffix(d.Type.Name, "_wrapper")
	d.Methods(
		object.Fn2("send($self, value, /)", func(t *object.Thread, self, v object.Value) (object.Value, error) {
			return asMethod(t.Resume(of(self), v, nil))
		}).WithDoc("Send a value into "+noun+", and return what it yields next or raise StopIteration."),
		object.Fn2("throw($self, /, *args)", func(t *object.Thread, self object.Value, args []object.Value) (object.Value, error) {
			if err := checkThrow(t, "throw", args); err != nil {
				return object.Nil, err
			}
			return asMethod(throw(t, of(self), true, args))
		}).WithDoc("Raise an exception in "+noun+", and return what it yields next or raise StopIteration."),
		object.Fn1("close($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			return closeGenerator(t, of(self))
		}).WithDoc("Raise GeneratorExit inside "+noun+"."),
	)
}

// defineAttributes adds the attributes that all three kinds have, each under its own prefix.
func defineAttributes(d *object.Definition, prefix, delegate string) {
	getter := func(name string, get func(*object.Thread, *object.Generator) object.Value) {
		d.Getter(prefix+name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return get(t, object.As[object.Generator](self)), nil
		})
	}
	getter("code", func(_ *object.Thread, g *object.Generator) object.Value { return g.Code.Value() })
	getter(delegate, func(_ *object.Thread, g *object.Generator) object.Value { return g.Delegate().OrNone() })
	getter("suspended", func(_ *object.Thread, g *object.Generator) object.Value {
		return object.Bool(g.State == object.Suspended)
	})
	getter("running", func(_ *object.Thread, g *object.Generator) object.Value {
		if g.Class() == object.AsyncGeneratorType {
			return object.Bool(stateOf(g).stepping)
		}
		return object.Bool(g.State == object.Running)
	})
	getter("frame", func(t *object.Thread, g *object.Generator) object.Value {
		if g.Frame == nil {
			return object.None
		}
		return t.ObjectOf(g.Frame).Value()
	})
	alias.Generic(d)
	defineName(d, "__name__", func(g *object.Generator) **object.Str { return &g.Name })
	defineName(d, "__qualname__", func(g *object.Generator) **object.Str { return &g.QualName })
}

func defineName(d *object.Definition, name string, field func(*object.Generator) **object.Str) {
	d.GetSet(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return (*field(self.Generator())).Value(), nil
	}, func(_ *object.Thread, self, v object.Value) error {
		if v.IsNil() || v.Str() == nil {
			return object.TypeError.Errorf("%s must be set to a string object", name)
		}
		*field(self.Generator()) = v.Str()
		return nil
	})
}

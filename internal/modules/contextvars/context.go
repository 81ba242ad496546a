package contextvars

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// context maps variables to values. An event loop copies one for every callback and seldom changes
// any, so copies share their dict until they are written to.
type context struct {
	object.Header
	values  *object.Dict
	shared  bool
	entered bool
}

var contextType = object.NewType[context]("_contextvars.Context", object.ObjectType, object.WeakReferable)

func newContext(values *object.Dict) *context {
	c := object.New[context](contextType)
	c.values, c.shared = values, true
	return c
}

func current(t *object.Thread) *context {
	if t.Variables.IsNil() {
		t.Variables = newContext(object.NewDict()).Value()
	}
	return object.As[context](t.Variables)
}

// Copy returns a copy of the thread's current context.
func Copy(t *object.Thread) object.Value { return newContext(current(t).share()).Value() }

// share returns the values as they are now, for good.
func (c *context) share() *object.Dict {
	c.shared = true
	return c.values
}

func (c *context) writable() *object.Dict {
	if c.shared {
		c.values, c.shared = c.values.Copy(), false
	}
	return c.values
}

// lookup returns the value of a variable, or Nil.
func (c *context) lookup(t *object.Thread, key object.Value) (object.Value, error) {
	if key.Type() != variableType {
		return object.Nil, object.TypeError.Errorf("a ContextVar key was expected, got %s", t.Show(key))
	}
	return c.values.Get(t, key)
}

func init() {
	typ := contextType
	typ.New = func(_ *object.Thread, _ object.Value, args []object.Value, _ *object.Tuple) (object.Value, error) {
		if len(args) > 0 {
			return object.Nil, object.TypeError.Exception("Context() does not accept any arguments")
		}
		return newContext(object.NewDict()).Value(), nil
	}
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) {
		return object.As[context](self).values.Len(), nil
	}
	typ.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Iter(object.As[context](self).share().Value())
	}
	typ.Contains = func(t *object.Thread, self, key object.Value) (bool, error) {
		v, err := object.As[context](self).lookup(t, key)
		return !v.IsNil(), err
	}
	typ.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		v, err := object.As[context](self).lookup(t, key)
		if v.IsNil() && err == nil {
			err = object.NewKeyError(key)
		}
		return v, err
	}
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		if other.Type() != typ {
			return object.NotImplemented, nil
		}
		return object.DictType.Compare(t, object.As[context](self).share().Value(), object.As[context](other).share().Value(), op)
	}
	typ.Define(defineContext)
}

func defineContext(d *object.Definition) {
	d.Methods(
		object.Raw("run($self, callable, /, *args, **kwargs)", run).WithDoc("Call callable(*args, **kwargs) with this as the current context."),
		object.Fn1("copy($self, /)", func(_ *object.Thread, c *context) (object.Value, error) {
			return newContext(c.share()).Value(), nil
		}).WithDoc("Return a shallow copy of the context."),
		object.Fn3("get($self, key, default=None, /)", func(t *object.Thread, c *context, key, fallback object.Value) (object.Value, error) {
			v, err := c.lookup(t, key)
			if v.IsNil() && err == nil {
				return fallback, nil
			}
			return v, err
		}).WithDoc("Return the value of the variable in this context, or default."),
	)
	for _, view := range []*object.Spec{
		containers.ViewMethod("keys", object.DictKeysType),
		containers.ViewMethod("values", object.DictValuesType),
		containers.ViewMethod("items", object.DictItemsType),
	} {
		d.Methods(object.Fn1(view.Signature, func(t *object.Thread, c *context) (object.Value, error) {
			return view.Call(t, c.share().Value(), nil, nil)
		}).WithDoc("Return the context's " + view.Name + "."))
	}
}

func run(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	c := object.As[context](self)
	switch {
	case len(args) == kw.Len():
		return object.Nil, object.TypeError.Exception("run() missing 1 required positional argument")
	case c.entered:
		return object.Nil, object.RuntimeError.Errorf("cannot enter context: %s is already entered", t.Show(self))
	}
	outer := t.Variables
	defer t.Unpin(t.Pin(outer))
	t.Variables, c.entered = self, true
	result, err := t.CallWith(args[0], object.Nil, args[1:], kw)
	t.Variables, c.entered = outer, false
	return result, err
}

package decimal

import (
	"github.com/krait/krait/internal/modules/contextvars"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

var variable = contextvars.NewVariable("current_context")

// current returns the context of the running thread or task.
func current(t *object.Thread) (*context, error) {
	if v := contextvars.Get(t, variable); !v.IsNil() && v.Type() == contextType {
		return object.As[context](v), nil
	} else if c := object.Cast[context](v, contextType); c != nil {
		return c, nil
	}
	s, err := stateOf(t)
	if err != nil {
		return nil, err
	}
	return s.defaults.install(t)
}

// install makes c the current context, or a copy with no flags if c is a template.
func (c *context) install(t *object.Thread) (*context, error) {
	if s := c.state; c == s.defaults || c == s.basic || c == s.extended {
		c = c.copyAs(contextType)
		c.flags = 0
	}
	return c, contextvars.Set(t, variable, c.Value())
}

// contextOr returns the context that an optional argument gives, or else the current one.
func contextOr(t *object.Thread, v object.Value) (*context, error) {
	if v.IsNone() {
		return current(t)
	}
	if c := object.Cast[context](v, contextType); c != nil {
		return c, nil
	}
	return nil, object.TypeError.Exception("optional argument must be a context")
}

func currentFunctions() []*object.Spec {
	local := object.FnN("localcontext(ctx=None, "+attributeParams+")", localContext).
		WithDoc("Return a context manager that makes current a copy of ctx, with the given attributes changed.")
	local.Signature = "localcontext(ctx=None, **kwargs)" // as it is documented
	return []*object.Spec{
		object.Fn0("getcontext()", func(t *object.Thread) (object.Value, error) { return object.Result(current(t)) }).
			WithDoc("Return the current context."),
		object.Fn1("setcontext(context, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			c := object.Cast[context](v, contextType)
			if c == nil {
				return object.Nil, object.TypeError.Exception("argument must be a context")
			}
			_, err := c.install(t)
			return containers.Done(err)
		}).WithDoc("Make a context the current one."),
		local,
	}
}

// manager is the result of localcontext.
type manager struct {
	object.Header
	inner, outer *context
}

func localContext(t *object.Thread, _ object.Value, args []object.Value) (_ object.Value, err error) {
	m := object.New[manager](managerType)
	if m.outer, err = current(t); err != nil {
		return object.Nil, err
	}
	model, err := contextOr(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	m.inner = model.copyAs(contextType)
	return object.Result(m, m.inner.configure(t, args[1:]))
}

func init() {
	managerType.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn1("__enter__($self, /)", func(t *object.Thread, m *manager) (object.Value, error) {
				return object.Result(m.inner.install(t))
			}),
			object.Raw("__exit__($self, /, *args)", func(t *object.Thread, self object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
				_, err := object.As[manager](self).outer.install(t)
				return containers.Done(err)
			}),
		)
	})
}

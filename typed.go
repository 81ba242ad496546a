package krait

import (
	"context"
	"runtime"

	"github.com/krait/krait/internal/object"
)

// The commonest signatures are called without reflection: those with one or two parameters and a
// result that all have the same scalar type.
type scalar interface {
	int | int64 | float64 | string
}

func fromScalar[T scalar](x T) object.Value {
	switch p := any(&x).(type) {
	case *int:
		return object.Int(*p)
	case *int64:
		return object.Int(*p)
	case *float64:
		return object.Float(*p)
	default:
		return text(*p.(*string))
	}
}

func toScalar[T scalar](e *Engine, t *object.Thread, v object.Value) (x T, err error) {
	var plain bool
	switch p := any(&x).(type) {
	case *int:
		var i int64
		i, plain = v.Small()
		*p = int(i)
	case *int64:
		*p, plain = v.Small()
	case *float64:
		*p, plain = v.PlainFloat()
	case *string:
		if plain = v.Kind() == object.KindStr; plain {
			*p = goString(v.Str())
		}
	}
	if plain {
		return x, nil
	}
	return decodeAs[T](e, t, v, nil)
}

// typedCaller returns nil if f has none of the signatures.
func (e *Engine) typedCaller(name string, f any) caller {
	for _, try := range [...]func(*Engine, string, any) caller{callerOf[int], callerOf[int64], callerOf[float64], callerOf[string]} {
		if call := try(e, name, f); call != nil {
			return call
		}
	}
	return nil
}

func callerOf[T scalar](e *Engine, name string, f any) caller {
	var general func(a, b T) (T, error)
	switch f := f.(type) {
	case func(T) T:
		general = func(a, _ T) (T, error) { return f(a), nil }
	case func(T) (T, error):
		general = func(a, _ T) (T, error) { return f(a) }
	case func(T, T) T:
		general = func(a, b T) (T, error) { return f(a, b), nil }
	case func(T, T) (T, error):
		general = f
	default:
		return nil
	}
	return func(t *object.Thread, args []object.Value) (_ object.Value, err error) {
		var in [2]T
		for i, arg := range args {
			if in[i], err = toScalar[T](e, t, arg); err != nil {
				return object.Nil, err
			}
		}
		var result T
		if err := e.outside(t, name, func() (err error) {
			result, err = general(in[0], in[1])
			return err
		}); err != nil {
			return object.Nil, e.raise(t, err)
		}
		return fromScalar(result), nil
	}
}

// typedFunction reports whether dst points to a function with one of the signatures, and sets it.
func (o *Object) typedFunction(dst any) bool {
	return bind[int](o, dst) || bind[int64](o, dst) || bind[float64](o, dst) || bind[string](o, dst)
}

func bind[T scalar](o *Object, dst any) bool {
	switch dst := dst.(type) {
	case *func(context.Context, T) (T, error):
		*dst = func(ctx context.Context, a T) (T, error) { return callFor[T](ctx, o, fromScalar(a)) }
	case *func(context.Context, T, T) (T, error):
		*dst = func(ctx context.Context, a, b T) (T, error) { return callFor[T](ctx, o, fromScalar(a), fromScalar(b)) }
	default:
		return false
	}
	return true
}

func callFor[T scalar](ctx context.Context, o *Object, args ...object.Value) (result T, err error) {
	e := o.e
	c, err := e.enter(ctx)
	if err != nil {
		return result, err
	}
	v, err := e.t.Call(o.pin.value, args...)
	if err == nil {
		result, err = toScalar[T](e, e.t, v)
	}
	runtime.KeepAlive(o)
	return result, c.leave(err)
}

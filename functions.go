package krait

import (
	"context"
	"reflect"
	"runtime"
	"strings"

	"github.com/krait/krait/internal/object"
)

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
)

// signature is what matters about the type of a function.
type signature struct {
	reflect.Type
	first   int // the number of parameters before Python's: one if there is a context
	results int // without the error
	fails   bool
}

func signatureOf(typ reflect.Type) signature {
	s := signature{Type: typ, results: typ.NumOut()}
	if typ.NumIn() > 0 && typ.In(0) == contextType {
		s.first = 1
	}
	if s.fails = s.results > 0 && typ.Out(s.results-1) == errorType; s.fails {
		s.results--
	}
	return s
}

// parameter returns the type of argument i.
func (s signature) parameter(i int) reflect.Type {
	if last := s.NumIn() - 1; s.IsVariadic() && i >= last {
		return s.In(last).Elem()
	}
	return s.In(i)
}

// caller runs a Go function with arguments of which there are as many as it takes.
type caller func(t *object.Thread, args []object.Value) (object.Value, error)

// hostFunction returns the Python face of a Go function.
func (e *Engine) hostFunction(name string, f reflect.Value) object.Value {
	name, _, _ = strings.Cut(text(name).Str().String(), "(")
	s := signatureOf(f.Type())
	call := e.typedCaller(name, f.Interface())
	if call == nil {
		call = e.reflectiveCaller(name, f, s)
	}
	count, variadic, atLeast := s.NumIn()-s.first, s.IsVariadic(), ""
	if variadic {
		count, atLeast = count-1, "at least "
	}
	return object.NewBuiltin(object.Raw(name, func(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		switch {
		case kw.Len() > 0:
			return object.Nil, object.NoKeywords(name, kw)
		case len(args) < count || len(args) > count && !variadic:
			return object.Nil, object.TypeError.Errorf("%s() takes %s%d argument(s) (%d given)", name, atLeast, count, len(args))
		}
		return call(t, args)
	}), object.Nil).Value()
}

func (e *Engine) reflectiveCaller(name string, f reflect.Value, s signature) caller {
	return func(t *object.Thread, args []object.Value) (object.Value, error) {
		in := make([]reflect.Value, 0, 8)
		if s.first > 0 {
			in = append(in, reflect.ValueOf(e.context(t)))
		}
		for _, arg := range args {
			parameter := reflect.New(s.parameter(len(in))).Elem()
			if err := e.decode(t, arg, parameter); err != nil {
				return object.Nil, err
			}
			in = append(in, parameter)
		}
		var out []reflect.Value
		if err := e.outside(t, name, func() (err error) {
			if out = f.Call(in); s.fails {
				err, _ = out[s.results].Interface().(error)
			}
			return err
		}); err != nil {
			return object.Nil, e.raise(t, err)
		}
		switch s.results {
		case 0:
			return object.None, nil
		case 1:
			return e.encode(t, out[0])
		}
		results := make([]object.Value, s.results)
		for i := range results {
			var err error
			if results[i], err = e.encode(t, out[i]); err != nil {
				return object.Nil, err
			}
		}
		return object.TupleOf(results...), nil
	}
}

// pythonFunction stores in dst a Go function that calls callee.
func (e *Engine) pythonFunction(callee object.Value, dst reflect.Value) error {
	s, o := signatureOf(dst.Type()), e.handle(callee)
	if !s.fails {
		return object.TypeError.Errorf("Go's %s cannot stand for a Python function, as it returns no error", s.Type)
	}
	if o.typedFunction(dst.Addr().Interface()) {
		return nil
	}
	dst.Set(reflect.MakeFunc(s.Type, func(in []reflect.Value) []reflect.Value {
		out := make([]reflect.Value, s.results+1)
		for i := range out {
			out[i] = reflect.New(s.Out(i)).Elem()
		}
		ctx := context.Background()
		if s.first > 0 && !in[0].IsNil() {
			ctx = in[0].Interface().(context.Context)
		}
		c, err := e.enter(ctx)
		if err == nil {
			err = c.leave(e.callReflectively(callee, s, in[s.first:], out[:s.results]))
		}
		if runtime.KeepAlive(o); err != nil {
			for _, result := range out {
				result.SetZero()
			}
			out[s.results].Set(reflect.ValueOf(err))
		}
		return out
	}))
	return nil
}

func (e *Engine) callReflectively(callee object.Value, s signature, in, out []reflect.Value) error {
	t, args := e.t, make([]object.Value, 0, 8)
	if last := len(in) - 1; s.IsVariadic() {
		rest := in[last]
		in = in[:last:last]
		for i := range rest.Len() {
			in = append(in, rest.Index(i))
		}
	}
	for _, arg := range in {
		v, err := e.encode(t, arg)
		if err != nil {
			return err
		}
		args = append(args, v)
	}
	result, err := t.Call(callee, args...)
	switch {
	case err != nil || len(out) == 0:
		return err
	case len(out) == 1:
		return e.decode(t, result, out[0])
	case result.Tuple().Len() != len(out):
		return object.TypeError.Errorf("Go's %s needs a tuple of %d results", s.Type, len(out))
	}
	for i := 0; i < len(out) && err == nil; i++ {
		err = e.decode(t, result.Tuple().Items()[i], out[i])
	}
	return err
}

package krait

import (
	"context"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
	noError     = reflect.Zero(errorType)
)

// signature is what matters about the type of a function.
type signature struct {
	typ      reflect.Type
	in, out  []reflect.Type // without the context and the error; the last of in is an element if variadic
	first    int            // the number of parameters before in: one if there is a context
	variadic bool
	fails    bool
}

func signatureOf(typ reflect.Type) *signature {
	s := &signature{typ: typ, in: slices.Collect(typ.Ins()), out: slices.Collect(typ.Outs()), variadic: typ.IsVariadic()}
	if last := len(s.in) - 1; s.variadic {
		s.in[last] = s.in[last].Elem()
	}
	if typ.NumIn() > 0 && typ.In(0) == contextType {
		s.first, s.in = 1, s.in[1:]
	}
	if last := len(s.out) - 1; last >= 0 && s.out[last] == errorType {
		s.fails, s.out = true, s.out[:last]
	}
	return s
}

// variables returns zeros for a call with so many arguments from Python.
func (s *signature) variables(args int) []reflect.Value {
	in := make([]reflect.Value, 0, s.first+args)
	if s.first > 0 {
		in = append(in, reflect.New(contextType).Elem())
	}
	for i := range args {
		in = append(in, reflect.New(s.in[min(i, len(s.in)-1)]).Elem())
	}
	return in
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
	count, variadic, atLeast := len(s.in), s.variadic, ""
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

func (e *Engine) reflectiveCaller(name string, f reflect.Value, s *signature) caller {
	var spare []reflect.Value // the variables of a call that has ended, which are dear to make
	return func(t *object.Thread, args []object.Value) (object.Value, error) {
		in := spare
		if spare = nil; len(in) != s.first+len(args) {
			in = s.variables(len(args))
		}
		if s.first > 0 {
			*in[0].Addr().Interface().(*context.Context) = e.context(t)
		}
		for i, arg := range args {
			if err := e.decode(t, arg, in[s.first+i], nil); err != nil {
				return object.Nil, err
			}
		}
		var out []reflect.Value
		if err := e.outside(t, name, func() (err error) {
			if out = f.Call(in); s.fails {
				err, _ = out[len(s.out)].Interface().(error)
			}
			return err
		}); err != nil {
			return object.Nil, e.raise(t, err)
		}
		for _, variable := range in {
			variable.SetZero()
		}
		switch spare = in; len(s.out) {
		case 0:
			return object.None, nil
		case 1:
			return e.encode(t, out[0], nil)
		}
		results := make([]object.Value, len(s.out))
		for i := range results {
			var err error
			if results[i], err = e.encode(t, out[i], nil); err != nil {
				return object.Nil, err
			}
		}
		return object.TupleOf(results...), nil
	}
}

// pythonFunction stores in dst a Go function that calls callee.
func (e *Engine) pythonFunction(callee object.Value, dst reflect.Value) error {
	s := signatureOf(dst.Type())
	if !s.fails {
		return object.TypeError.Errorf("Go's %s cannot stand for a Python function, as it returns no error", s.typ)
	}
	o := e.handle(callee)
	if o.typedFunction(dst.Addr().Interface()) {
		return nil
	}
	dst.Set(reflect.MakeFunc(s.typ, func(in []reflect.Value) []reflect.Value {
		out := make([]reflect.Value, len(s.out)+1)
		for i, typ := range s.out {
			out[i] = reflect.New(typ).Elem()
		}
		out[len(s.out)] = noError
		ctx := context.Background()
		if s.first > 0 && !in[0].IsNil() {
			ctx = in[0].Interface().(context.Context)
		}
		c, err := e.enter(ctx)
		if err == nil {
			err = c.leave(e.callReflectively(o.pin.value, s, in[s.first:], out[:len(s.out)]))
		}
		if runtime.KeepAlive(o); err != nil {
			for _, result := range out[:len(s.out)] {
				result.SetZero()
			}
			out[len(s.out)] = reflect.ValueOf(err)
		}
		return out
	}))
	return nil
}

func (e *Engine) callReflectively(callee object.Value, s *signature, in, out []reflect.Value) error {
	t, args := e.t, make([]object.Value, 0, 8)
	if last := len(in) - 1; s.variadic {
		rest := in[last]
		in = in[:last:last]
		for i := range rest.Len() {
			in = append(in, rest.Index(i))
		}
	}
	for _, arg := range in {
		v, err := e.encode(t, arg, nil)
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
		return e.decode(t, result, out[0], nil)
	case result.Tuple().Len() != len(out):
		return object.TypeError.Errorf("Go's %s needs a tuple of %d results", s.typ, len(out))
	}
	for i := 0; i < len(out) && err == nil; i++ {
		err = e.decode(t, result.Tuple().Items()[i], out[i], nil)
	}
	return err
}

package generators

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// asyncState is an asynchronous generator's own state.
type asyncState struct {
	finalizer object.Value // the hook that was set when it was first used, or Nil
	hooked    bool
	closed    bool
	stepping  bool // a step has begun and not ended
}

func stateOf(g *object.Generator) *asyncState {
	state, ok := g.Async.(*asyncState)
	if !ok {
		state = new(asyncState)
		g.Async = state
	}
	return state
}

// step is the awaitable that takes an asynchronous generator to its next yield.
type step struct {
	object.Header
	generator *object.Generator
	method    string         // asend, athrow or aclose
	sent      object.Value   // for asend
	thrown    []object.Value // for the others
	begun     bool
	ended     bool
}

var (
	sendStepType  = object.NewType[step]("async_generator_asend", object.ObjectType, 0)
	throwStepType = object.NewType[step]("async_generator_athrow", object.ObjectType, 0)
)

func init() {
	typ := object.AsyncGeneratorType
	typ.Repr, typ.Del, typ.AIter = repr, finalizeAsync, object.SelfIter
	typ.ANext = func(t *object.Thread, self object.Value) (object.Value, error) {
		return watchedStep(t, self, "asend", object.None, nil)
	}
	typ.Define(func(d *object.Definition) {
		defineAttributes(d, "ag_", "await")
		d.Methods(
			object.Fn2("asend($self, value, /)", func(t *object.Thread, self, v object.Value) (object.Value, error) {
				return watchedStep(t, self, "asend", v, nil)
			}).WithDoc("Return an awaitable that resumes the generator with a value."),
			object.Fn2("athrow($self, /, *args)", func(t *object.Thread, self object.Value, args []object.Value) (object.Value, error) {
				if err := checkThrow(t, "athrow", args); err != nil {
					return object.Nil, err
				}
				return watchedStep(t, self, "athrow", object.Nil, slices.Clone(args))
			}).WithDoc("Return an awaitable that resumes the generator with an exception."),
			object.Fn1("aclose($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				return watchedStep(t, self, "aclose", object.Nil, []object.Value{object.GeneratorExit.Value()})
			}).WithDoc("Return an awaitable that resumes the generator with GeneratorExit."),
		)
	})

	for _, typ := range []*object.Type{sendStepType, throwStepType} {
		typ.Iter, typ.Await, typ.Del = object.SelfIter, object.SelfIter, finalizeStep
		typ.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
			return asMethod(object.As[step](self).send(t, object.None))
		}
		typ.Define(func(d *object.Definition) {
			d.Methods(
				object.Fn2("send($self, value, /)", func(t *object.Thread, s *step, v object.Value) (object.Value, error) {
					return asMethod(s.send(t, v))
				}),
				object.Fn2("throw($self, /, *args)", func(t *object.Thread, s *step, args []object.Value) (object.Value, error) {
					return asMethod(s.throw(t, args))
				}),
				object.Fn1("close($self, /)", closeStep),
			)
		})
	}
}

// NextStep returns the awaitable for a round of "async for", which awaits it at once.
func NextStep(t *object.Thread, g *object.Generator) (object.Value, error) {
	return object.Result(newStep(t, g, "asend", object.None, nil))
}

// watchedStep returns a step that warns if it dies without having been awaited.
func watchedStep(t *object.Thread, self object.Value, method string, sent object.Value, thrown []object.Value) (object.Value, error) {
	s, err := newStep(t, self.Generator(), method, sent, thrown)
	if err != nil {
		return object.Nil, err
	}
	t.Engine.Mortal(t, s.Value())
	return s.Value(), nil
}

func newStep(t *object.Thread, g *object.Generator, method string, sent object.Value, thrown []object.Value) (*step, error) {
	if state := stateOf(g); !state.hooked {
		state.hooked, state.finalizer = true, t.Async.Finalizer
		if first := t.Async.FirstIter; !first.Absent() {
			if _, err := t.Call(first, g.Value()); err != nil {
				return nil, err
			}
		}
	}
	typ := sendStepType
	if thrown != nil {
		typ = throwStepType
	}
	s := object.New[step](typ)
	s.generator, s.method, s.sent, s.thrown = g, method, sent, thrown
	return s, nil
}

// usable refuses a step that has ended, or that would begin while another is under way.
func (s *step) usable() error {
	switch {
	case s.ended && s.thrown == nil:
		return object.RuntimeError.Exception("cannot reuse already awaited __anext__()/asend()")
	case s.ended:
		return object.RuntimeError.Exception("cannot reuse already awaited aclose()/athrow()")
	case s.begun || !stateOf(s.generator).stepping:
		return nil
	}
	s.ended = true
	if s.thrown == nil {
		return object.RuntimeError.Exception("anext(): asynchronous generator is already running")
	}
	return object.RuntimeError.Errorf("%s(): asynchronous generator is already running", s.method)
}

func (s *step) send(t *object.Thread, v object.Value) (object.Value, bool, error) {
	g, state := s.generator, stateOf(s.generator)
	if s.thrown != nil && !s.ended && g.State == object.Finished {
		s.ended = true
		return object.None, true, nil
	}
	if err := s.usable(); err != nil {
		return object.Nil, false, err
	}
	switch {
	case s.begun:
	case s.thrown == nil && v.IsNone():
		v = s.sent
	case s.thrown == nil:
	case state.closed:
		s.ended = true
		return object.Nil, false, object.NewException(object.StopAsyncIteration)
	case !v.IsNone():
		return object.Nil, false, object.RuntimeError.Exception("can't send non-None value to a just-started coroutine")
	default:
		s.begun, state.stepping, state.closed = true, true, s.method == "aclose"
		return s.outcome(throw(t, g, false, s.thrown))
	}
	s.begun, state.stepping = true, true
	return s.outcome(t.Resume(g, v, nil))
}

func (s *step) throw(t *object.Thread, args []object.Value) (object.Value, bool, error) {
	if err := s.usable(); err != nil {
		return object.Nil, false, err
	}
	s.begun, stateOf(s.generator).stepping = true, true
	if err := checkThrow(t, "throw", args); err != nil {
		return s.outcome(object.Nil, false, err)
	}
	return s.outcome(throw(t, s.generator, true, args))
}

// outcome turns what the generator's frame did into what the step does. An await passes through;
// anything else ends the step.
func (s *step) outcome(v object.Value, returned bool, err error) (object.Value, bool, error) {
	if err == nil && !returned && v.Type() != object.AsyncYieldType {
		return v, false, nil
	}
	state := stateOf(s.generator)
	s.ended, state.stepping = true, false
	exhausted := err == nil && returned || object.Matches(err, object.StopAsyncIteration) || object.Matches(err, object.GeneratorExit)
	state.closed = state.closed || exhausted
	switch closing := s.method == "aclose"; {
	case exhausted && closing:
		return object.None, true, nil
	case err != nil:
		return object.Nil, false, err
	case exhausted:
		return object.Nil, false, object.NewException(object.StopAsyncIteration)
	case closing:
		return object.Nil, false, object.RuntimeError.Exception("async generator ignored GeneratorExit")
	}
	return object.As[object.AsyncYield](v).V, true, nil
}

func closeStep(t *object.Thread, s *step) (object.Value, error) {
	if s.ended {
		return object.None, nil
	}
	_, done, err := s.throw(t, []object.Value{object.GeneratorExit.Value()})
	switch {
	case done || object.Matches(err, object.StopIteration) || object.Matches(err, object.StopAsyncIteration) || object.Matches(err, object.GeneratorExit):
		return object.None, nil
	case err != nil:
		return object.Nil, err
	}
	return object.Nil, object.RuntimeError.Exception("coroutine ignored GeneratorExit")
}

func finalizeStep(t *object.Thread, self object.Value) (object.Value, error) {
	s := object.As[step](self)
	if s.begun || s.ended {
		return object.None, nil
	}
	return object.None, t.Warn(object.RuntimeWarning, "coroutine method '"+s.method+"' of '"+s.generator.QualName.String()+"' was never awaited")
}

func finalizeAsync(t *object.Thread, self object.Value) (object.Value, error) {
	g := self.Generator()
	if state := stateOf(g); g.State != object.Finished && !state.closed && !state.finalizer.Absent() {
		return t.Call(state.finalizer, self)
	}
	return closeGenerator(t, g)
}

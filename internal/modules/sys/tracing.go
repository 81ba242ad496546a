package sys

import "github.com/krait/krait/internal/object"

func tracingFunctions() []*object.Spec {
	setTrace := func(t *object.Thread, f object.Value) { t.SetTracing(f, t.Tracing.Profile) }
	setProfile := func(t *object.Thread, f object.Value) { t.SetTracing(t.Tracing.Trace, f) }
	setter := func(name string, allThreads bool, set func(*object.Thread, object.Value)) *object.Spec {
		return object.Fn1(name+"(function, /)", func(t *object.Thread, f object.Value) (object.Value, error) {
			if f.IsNone() {
				f = object.Nil
			}
			for _, other := range t.Engine.Threads() {
				if allThreads || other == t {
					set(other, f)
				}
			}
			return object.None, nil
		})
	}
	return []*object.Spec{
		reading("gettrace", func(t *object.Thread) object.Value { return t.Tracing.Trace.OrNone() }),
		reading("getprofile", func(t *object.Thread) object.Value { return t.Tracing.Profile.OrNone() }),
		setter("settrace", false, setTrace), setter("_settraceallthreads", true, setTrace),
		setter("setprofile", false, setProfile), setter("_setprofileallthreads", true, setProfile),
		object.Fn2("call_tracing(func, args, /)", func(t *object.Thread, f object.Value, args *object.Tuple) (object.Value, error) {
			defer t.Tracing.SetBusy(t.Tracing.SetBusy(false))
			return t.Call(f, args.Items()...)
		}),
	}
}

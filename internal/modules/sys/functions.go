package sys

import (
	"cmp"
	"math"
	"runtime"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/structseq"
)

func functions() []*object.Spec {
	return []*object.Spec{
		object.Fn1("displayhook(object, /)", displayHook),
		object.Fn3("excepthook(exctype, value, traceback, /)", exceptHook),
		object.Fn1("unraisablehook(unraisable, /)", unraisableHook),
		object.Raw("breakpointhook(*args, **kws)", breakpointHook),
		object.Fn1("exit(status=None, /)", exit),
		reading("exception", func(t *object.Thread) object.Value { return handled(t) }),
		reading("exc_info", func(t *object.Thread) object.Value { return object.TupleOf(ExceptionInfo(t.Handled())...) }),
		reading("getdefaultencoding", func(*object.Thread) object.Value { return object.String("utf-8") }),
		reading("getfilesystemencoding", func(*object.Thread) object.Value { return object.String("utf-8") }),
		reading("getfilesystemencodeerrors", func(*object.Thread) object.Value { return object.String("surrogateescape") }),
		reading("is_finalizing", func(t *object.Thread) object.Value { return object.Bool(t.Finalizing()) }),
		reading("_is_gil_enabled", func(*object.Thread) object.Value { return object.True }),
		reading("_allocations", allocations),
		reading("_get_cpu_count_config", cpuCount),
		reading("_clear_type_cache", dropCaches), reading("_clear_internal_caches", dropCaches),
		reading("getrecursionlimit", func(t *object.Thread) object.Value { return object.Int(t.Engine.RecursionLimit()) }),
		object.Fn1("setrecursionlimit(limit, /)", setRecursionLimit),
		reading("getswitchinterval", func(t *object.Thread) object.Value { return object.Float(t.Engine.SwitchInterval().Seconds()) }),
		object.Fn1("setswitchinterval(interval, /)", setSwitchInterval),
		reading("get_int_max_str_digits", func(t *object.Thread) object.Value { return object.Int(t.Engine.MaxStrDigits) }),
		object.Fn1("set_int_max_str_digits(maxdigits)", setMaxStrDigits),
		reading("get_asyncgen_hooks", func(t *object.Thread) object.Value {
			return asyncHooks.Make(t.Async.FirstIter.OrNone(), t.Async.Finalizer.OrNone())
		}),
		object.Fn2("set_asyncgen_hooks(firstiter=?, finalizer=?)", setAsyncHooks),
		reading("get_coroutine_origin_tracking_depth", func(t *object.Thread) object.Value { return object.Int(t.Async.OriginDepth) }),
		object.Fn1("set_coroutine_origin_tracking_depth(depth)", setOriginDepth),
		object.Fn1("_getframe(depth=0, /)", getFrame),
		object.Fn1("_getframemodulename(depth=0)", getFrameModuleName),
		byThread("_current_frames", func(t *object.Thread) object.Value {
			if f := t.Current(); f != nil {
				return t.ObjectOf(f).Value()
			}
			return object.Nil
		}),
		byThread("_current_exceptions", handled),
		object.Fn1("intern(string, /)", intern),
		object.Fn2("getsizeof(object, default=?)", getSizeOf),
		object.Fn1("addaudithook(hook)", addAuditHook),
		object.Fn2("audit(event, /, *args)", func(t *object.Thread, event string, args []object.Value) (object.Value, error) {
			return object.None, host.Audit(t, event, args...)
		}),
	}
}

var asyncHooks = structseq.Declare("asyncgen_hooks", 2, "firstiter", "finalizer")

func reading(name string, get func(*object.Thread) object.Value) *object.Spec {
	return object.Fn0(name+"()", func(t *object.Thread) (object.Value, error) { return get(t), nil })
}

func byThread(name string, get func(*object.Thread) object.Value) *object.Spec {
	return reading(name, func(t *object.Thread) object.Value {
		result := object.NewDict()
		for _, other := range t.Engine.Threads() {
			if v := get(other); !v.IsNil() {
				_ = result.Set(t, object.Int(other.Ident), v) // ints always hash
			}
		}
		return result.Value()
	})
}

func handled(t *object.Thread) object.Value {
	if e := t.Handled(); e != nil {
		return e.Value()
	}
	return object.None
}

func dropCaches(t *object.Thread) object.Value {
	t.Engine.DropCaches()
	return object.None
}

func cpuCount(t *object.Thread) object.Value {
	return object.Int(cmp.Or(host.ConfigOf(t).CPUCount, -1))
}

func exit(t *object.Thread, status object.Value) (object.Value, error) {
	switch {
	case status.IsNone():
		return object.Nil, t.Raise(object.SystemExit)
	case status.Tuple() != nil:
		return object.Nil, t.Raise(object.SystemExit, status.Tuple().Items()...)
	}
	return object.Nil, t.Raise(object.SystemExit, status)
}

func setRecursionLimit(t *object.Thread, v object.Value) (object.Value, error) {
	limit, err := host.CInt(t, v)
	if err != nil {
		return object.Nil, err
	}
	if limit < 1 {
		return object.Nil, object.ValueError.Exception("recursion limit must be greater or equal than 1")
	}
	if f := t.Current(); f != nil && int(f.Depth) >= limit {
		return object.Nil, object.RecursionError.Errorf("cannot set the recursion limit to %d at the recursion depth %d: the limit is too low", limit, f.Depth)
	}
	t.Engine.SetRecursionLimit(int32(limit))
	return object.None, nil
}

func setSwitchInterval(t *object.Thread, seconds float64) (object.Value, error) {
	if !(seconds > 0) {
		return object.Nil, object.ValueError.Exception("switch interval must be strictly positive")
	}
	const longest = 1e6
	t.Engine.SetSwitchInterval(time.Duration(math.Round(min(seconds, longest) * float64(time.Second))))
	return object.None, nil
}

func setMaxStrDigits(t *object.Thread, digits int) (object.Value, error) {
	if digits != 0 && digits < minStrDigits {
		return object.Nil, object.ValueError.Errorf("maxdigits must be 0 or larger than %d", minStrDigits)
	}
	t.Engine.MaxStrDigits = digits
	return object.None, nil
}

func setAsyncHooks(t *object.Thread, firstIter, finalizer object.Value) (object.Value, error) {
	settings := t.Async
	for _, hook := range [...]struct {
		name  string
		given object.Value
		slot  *object.Value
	}{{"finalizer", finalizer, &settings.Finalizer}, {"firstiter", firstIter, &settings.FirstIter}} {
		switch {
		case hook.given.IsNil():
		case hook.given.IsNone():
			*hook.slot = object.Nil
		case object.Callable(hook.given):
			*hook.slot = hook.given
		default:
			return object.Nil, object.TypeError.Errorf("callable %s expected, got %s", hook.name, hook.given.TypeName())
		}
	}
	t.Async = settings
	return object.None, nil
}

func setOriginDepth(t *object.Thread, depth int) (object.Value, error) {
	if depth < 0 {
		return object.Nil, object.ValueError.Exception("depth must be >= 0")
	}
	t.Async.OriginDepth = depth
	return object.None, nil
}

func frameAt(t *object.Thread, depth int) *object.Frame {
	f := t.Current()
	for ; f != nil && depth > 0; depth-- {
		f = t.Caller(f)
	}
	return f
}

func getFrame(t *object.Thread, depth int) (object.Value, error) {
	f := frameAt(t, depth)
	if f == nil {
		return object.Nil, object.ValueError.Exception("call stack is not deep enough")
	}
	return t.ObjectOf(f).Value(), nil
}

func getFrameModuleName(t *object.Thread, depth int) (object.Value, error) {
	if f := frameAt(t, depth); f != nil {
		return f.Func.Module.OrNone(), nil
	}
	return object.None, nil
}

func intern(t *object.Thread, s *object.Str) (object.Value, error) {
	if s.Class() != object.StrType {
		return object.Nil, object.TypeError.Errorf("can't intern subclass of string")
	}
	return t.InternStr(s).Value(), nil
}

var nameSizeOf = object.Name("__sizeof__")

func getSizeOf(t *object.Thread, v, fallback object.Value) (object.Value, error) {
	size, err := t.CallSpecial(v, nameSizeOf)
	switch {
	case err != nil:
	case size.IsNil():
		err = object.TypeError.Errorf("Type %s doesn't define __sizeof__", v.TypeName())
	case !size.IsInt():
		err = object.TypeError.Exception("an integer is required")
	case size.Sign() < 0:
		err = object.ValueError.Exception("__sizeof__() should return >= 0")
	default:
		n, err := t.AsInt(size)
		return object.Int(n), err
	}
	if !fallback.IsNil() && object.Matches(err, object.TypeError) {
		return fallback, nil
	}
	return object.Nil, err
}

func addAuditHook(t *object.Thread, hook object.Value) (object.Value, error) {
	switch err := host.Audit(t, "sys.addaudithook"); {
	case err == nil:
		host.AddAuditHook(t, hook)
	case !object.Matches(err, object.ExceptionType): // an existing hook may veto silently
		return object.Nil, err
	}
	return object.None, nil
}

// allocations counts all that the process has ever allocated on Go's heap, for krait-bench.
func allocations(*object.Thread) object.Value {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return object.Uint(stats.Mallocs)
}

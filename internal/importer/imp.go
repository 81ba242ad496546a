package importer

import (
	"cmp"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// InitImp fills the module _imp, on which importlib stands. krait has no frozen modules.
func InitImp(t *object.Thread, m *object.Module) error {
	notFrozen := func(t *object.Thread, name *object.Str) (object.Value, error) {
		return object.Nil, t.Raise(object.ImportError, object.String("No such frozen object named "+t.Show(name.Value())))
	}
	noExtensions := func(t *object.Thread, _ object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return object.Nil, t.Raise(object.ImportError, object.String("krait cannot load C extensions"))
	}
	always := func(signature string, answer func() object.Value) *object.Spec {
		return object.FnN(signature, func(*object.Thread, object.Value, []object.Value) (object.Value, error) { return answer(), nil })
	}
	none := func() object.Value { return object.None }
	empty := func() object.Value { return object.NewList().Value() }
	m.Set("check_hash_based_pycs", object.String(cmp.Or(host.ConfigOf(t).CheckHashBasedCaches, "default")))
	m.Functions(
		object.Fn0("acquire_lock()", acquireGlobal),
		object.Fn0("release_lock()", releaseGlobal),
		object.Fn0("lock_held()", func(t *object.Thread) (object.Value, error) { return object.Bool(of(t).global.depth > 0), nil }),
		object.Fn1("is_builtin(name, /)", func(t *object.Thread, name string) (object.Value, error) {
			if originalModule(t, name) != nil {
				return object.Int(-1), nil
			}
			return object.Bool(of(t).builtin(name) != nil).ExactInt(), nil
		}),
		object.Fn1("create_builtin(spec, /)", createBuiltin),
		always("exec_builtin(mod, /)", func() object.Value { return object.Int(0) }), // create_builtin has filled it
		always("is_frozen(name, /)", func() object.Value { return object.False }),
		always("find_frozen(name, /, *, withdata=False)", none), always("init_frozen(name, /)", none),
		always("_override_frozen_modules_for_tests(override, /)", none),
		always("_frozen_module_names()", empty), always("extension_suffixes()", empty),
		object.Fn1("get_frozen_object(name, /)", notFrozen), object.Fn1("is_frozen_package(name, /)", notFrozen),
		object.Raw("create_dynamic(spec, file=None, /)", noExtensions), object.Raw("exec_dynamic(mod, /)", noExtensions),
		object.Fn2("_fix_co_filename(code, path, /)", func(_ *object.Thread, code *object.Code, path string) (object.Value, error) {
			rename(code.Code, path)
			return object.None, nil
		}),
		object.Fn2("source_hash(key, source)", func(_ *object.Thread, key int64, source []byte) (object.Value, error) {
			stamp := sourceHash(uint64(key), source)
			return object.NewBytes(stamp[:]), nil
		}),
	)
	return nil
}

func createBuiltin(t *object.Thread, spec object.Value) (object.Value, error) {
	name, err := t.GetAttrString(spec, "name")
	if err != nil {
		return object.Nil, err
	}
	if name.Str() == nil {
		return object.Nil, object.TypeError.Errorf("name must be string, not %s", name.TypeName())
	}
	if m := originalModule(t, name.Str().String()); m != nil {
		return m.Value(), nil
	}
	fill := of(t).builtin(name.Str().String())
	if fill == nil {
		return object.None, nil
	}
	m := object.NewModule(name.Str().String())
	return object.Result(m, fill(t, m))
}

// globalLock is the reentrant lock that guards importlib's table of locks.
type globalLock struct {
	owner    int64
	depth    int
	released chan struct{} // closed with the lock, if anyone waits
}

func acquireGlobal(t *object.Thread) (object.Value, error) {
	l := &of(t).global
	for l.depth > 0 && l.owner != t.Ident && !t.Finalizing() {
		if l.released == nil {
			l.released = make(chan struct{})
		}
		if _, err := t.Wait(l.released, object.Forever); err != nil {
			return object.Nil, err
		}
	}
	l.owner = t.Ident
	l.depth++
	return object.None, nil
}

func releaseGlobal(t *object.Thread) (object.Value, error) {
	l := &of(t).global
	if l.depth == 0 || l.owner != t.Ident {
		return object.Nil, object.RuntimeError.Exception("not holding the import lock")
	}
	if l.depth--; l.depth == 0 && l.released != nil {
		close(l.released)
		l.released = nil
	}
	return object.None, nil
}

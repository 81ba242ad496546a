package pickle

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/object"
)

var (
	nameReduceEx = object.Name("__reduce_ex__")
	nameName     = object.Name("__name__")
	nameQualName = object.Name("__qualname__")
	nameModule   = object.Name("__module__")
	nameClass    = object.Name("__class__")
	nameNew      = object.Name("__new__")
)

// saveReducible writes an object for which there is no opcode.
func (p *pickler) saveReducible(t *object.Thread, v object.Value) error {
	reduced, err := p.reduce(t, v)
	switch {
	case err != nil:
		return err
	case reduced.IsNil():
		for _, singleton := range [...]object.Value{object.None, object.Ellipsis, object.NotImplemented} {
			if v == singleton.Type().Value() {
				return p.saveCall(t, v, object.TypeType.Value(), singleton)
			}
		}
		return p.saveGlobal(t, v, object.Nil)
	case reduced.Kind() == object.KindStr:
		return p.saveGlobal(t, v, reduced)
	case reduced.Kind() != object.KindTuple:
		return picklingError.Exception("__reduce__ must return a string or tuple")
	}
	defer t.Unpin(t.Pin(reduced))
	return p.saveReduction(t, v, reduced.Tuple().Items())
}

// reduce returns what __reduce__ or a stand-in for it gives, or Nil for a class or a function.
func (p *pickler) reduce(t *object.Thread, v object.Value) (reducer object.Value, err error) {
	if !p.override.IsNil() {
		if reduced, err := t.Call(p.override, v); !reduced.IsNotImplemented() {
			return reduced, err
		}
	}
	switch class := v.Type().Value(); {
	case v.Exact() == object.KindType || v.Exact() == object.KindFunction:
		return object.Nil, nil
	case p.reducers.IsNil():
		reducer, err = object.State[registries](t).reducers.Get(t, class)
	default:
		reducer, err = t.OptionalItem(p.reducers, class)
	}
	switch {
	case !reducer.IsNil():
		return t.Call(reducer, v)
	case err != nil || v.Kind() == object.KindType:
		return object.Nil, err
	}
	return t.CallMethod(v, nameReduceEx, object.Int(p.protocol))
}

func checkReduction(parts *[6]object.Value) error {
	callable, args, items, pairs, setter := parts[0], parts[1], parts[3], parts[4], parts[5]
	const of = "element of the tuple returned by __reduce__ must be"
	switch {
	case !object.Callable(callable):
		return picklingError.Exception("first item of the tuple returned by __reduce__ must be callable")
	case args.Kind() != object.KindTuple:
		return picklingError.Exception("second item of the tuple returned by __reduce__ must be a tuple")
	case !items.Absent() && items.Type().Next == nil:
		return picklingError.Errorf("fourth %s an iterator, not %s", of, items.TypeName())
	case !pairs.Absent() && pairs.Type().Next == nil:
		return picklingError.Errorf("fifth %s an iterator, not %s", of, pairs.TypeName())
	case !setter.Absent() && !object.Callable(setter):
		return picklingError.Errorf("sixth %s a function, not %s", of, setter.TypeName())
	}
	return nil
}

// saveReduction writes v, which may be Nil, by the items of a tuple that __reduce__ gave.
func (p *pickler) saveReduction(t *object.Thread, v object.Value, given []object.Value) error {
	var parts [6]object.Value
	if copy(parts[:], given); len(given) < 2 || len(given) > len(parts) {
		return picklingError.Exception("tuple returned by __reduce__ must contain 2 through 6 elements")
	}
	err := checkReduction(&parts)
	if err == nil {
		err = p.saveCreation(t, v, parts[0], parts[1].Tuple())
	}
	switch {
	case err != nil:
		return err
	case v.IsNil():
	case p.remembers(v): // the arguments led back to it
		p.emit(opPop)
		p.recall(v)
	default:
		p.remember(v)
	}
	state, items, pairs, setter := parts[2], parts[3], parts[4], parts[5]
	if !items.Absent() {
		err = p.saveIterated(t, items, opAppend, opAppends, func(item object.Value) error { return p.save(t, item) })
	}
	if !pairs.Absent() && err == nil {
		err = p.saveIterated(t, pairs, opSetItem, opSetItems, func(pair object.Value) error {
			if pair.Tuple().Len() != 2 {
				return object.TypeError.Exception("dict items iterator must return 2-tuples")
			}
			return p.saveAll(t, pair.Tuple().Items()...)
		})
	}
	switch {
	case err != nil || state.Absent():
	case setter.Absent():
		err = p.save(t, state)
		p.emit(opBuild)
	default:
		err = p.saveAll(t, setter, v, state)
		p.emit(opTuple2, opReduce, opPop)
	}
	return err
}

// saveCreation writes the call that makes v. The helpers of copyreg have opcodes of their own.
func (p *pickler) saveCreation(t *object.Thread, v, callable object.Value, args *object.Tuple) error {
	if p.protocol >= 2 {
		name, err := t.OptionalAttr(callable, nameName)
		switch s := name.OrNone().Str(); {
		case err != nil:
			return err
		case s != nil && s.String() == "__newobj__":
			return p.saveNew(t, v, args.Items())
		case s != nil && s.String() == "__newobj_ex__":
			return p.saveNewWithKeywords(t, args.Items())
		}
	}
	err := p.saveAll(t, callable, args.Value())
	p.emit(opReduce)
	return err
}

func (p *pickler) saveNew(t *object.Thread, v object.Value, args []object.Value) error {
	switch {
	case len(args) == 0:
		return picklingError.Exception("__newobj__ arglist is empty")
	case args[0].Kind() != object.KindType:
		return picklingError.Exception("args[0] from __newobj__ args is not a type")
	}
	if class, err := t.OptionalAttr(v, nameClass); err != nil {
		return err
	} else if !class.IsNil() && class != args[0] {
		return picklingError.Exception("args[0] from __newobj__ args has the wrong class")
	}
	err := p.saveAll(t, args[0], object.TupleOf(args[1:]...))
	p.emit(opNewObj)
	return err
}

func (p *pickler) saveNewWithKeywords(t *object.Thread, args []object.Value) error {
	const item = "%s item from NEWOBJ_EX argument tuple must be a %s, not %s"
	switch {
	case len(args) != 3:
		return picklingError.Errorf("length of the NEWOBJ_EX argument tuple must be exactly 3, not %d", len(args))
	case args[0].Kind() != object.KindType:
		return picklingError.Errorf(item, "first", "class", args[0].TypeName())
	case args[1].Kind() != object.KindTuple:
		return picklingError.Errorf(item, "second", "tuple", args[1].TypeName())
	case args[2].Kind() != object.KindDict:
		return picklingError.Errorf(item, "third", "dict", args[2].TypeName())
	case p.protocol >= 4:
		err := p.saveAll(t, args...)
		p.emit(opNewObjEx)
		return err
	}
	allocate, err := t.GetAttr(args[0], nameNew)
	if err != nil {
		return err
	}
	partial, err := t.ImportFrom("functools", "partial")
	if err == nil {
		partial, err = t.CallDict(partial, append([]object.Value{allocate, args[0]}, args[1].Tuple().Items()...), args[2].Dict())
	}
	if err == nil {
		err = p.saveAll(t, partial, object.EmptyTuple.Value())
	}
	p.emit(opReduce)
	return err
}

// follow returns the attribute at the end of a dotted path, or Nil.
func follow(t *object.Thread, v object.Value, path []string) (_ object.Value, err error) {
	for i := 0; i < len(path) && !v.IsNil(); i++ {
		v, err = t.OptionalAttr(v, object.NewStr(path[i]))
	}
	return v, err
}

// moduleOf returns the name of the module that holds v at a path.
func moduleOf(t *object.Thread, v object.Value, path []string) (object.Value, error) {
	if name, err := t.OptionalAttr(v, nameModule); err != nil || !name.Absent() {
		return name, err
	}
	for name, module := range t.Engine.Modules.Copy().All() {
		if s := name.Str(); s == nil || s.String() == "__main__" || s.String() == "__mp_main__" || module.IsNone() {
			continue
		}
		if found, err := follow(t, module, path); found == v || err != nil {
			return name, err
		}
	}
	return object.String("__main__"), nil
}

// locate checks that an import will find v at a path, and returns the name of its module.
func locate(t *object.Thread, v object.Value, path []string) (object.Value, error) {
	name, err := moduleOf(t, v, path)
	if err != nil {
		return object.Nil, err
	}
	var module object.Value
	if name.Kind() == object.KindStr {
		module, _ = t.Import(name.Str().String())
	}
	if module.IsNil() {
		return object.Nil, picklingError.Errorf("Can't pickle %s: import of module %s failed", t.Show(v), t.Show(name))
	}
	switch found, _ := follow(t, module, path); {
	case found.IsNil():
		return object.Nil, picklingError.Errorf("Can't pickle %s: attribute lookup %s on %s failed", t.Show(v), strings.Join(path, "."), name.Str())
	case found != v:
		return object.Nil, picklingError.Errorf("Can't pickle %s: it's not the same object as %s.%s", t.Show(v), name.Str(), strings.Join(path, "."))
	}
	return t.Intern(name.Str().String()).Value(), nil // so that the memo finds it again
}

// saveGlobal writes v by its name, which is its own if that is Nil.
func (p *pickler) saveGlobal(t *object.Thread, v, name object.Value) (err error) {
	if name.IsNil() {
		if name, err = t.OptionalAttr(v, nameQualName); name.IsNil() && err == nil {
			name, err = t.GetAttr(v, nameName)
		}
	}
	if err != nil {
		return err
	}
	if name.Kind() != object.KindStr {
		return picklingError.Errorf("Can't pickle %s: its name is not a string", t.Show(v))
	}
	path := strings.Split(name.Str().String(), ".")
	if slices.Contains(path, "<locals>") {
		return object.AttributeError.Errorf("Can't get local object %s", t.Show(name))
	}
	module, err := locate(t, v, path)
	if err != nil {
		return err
	}
	if registered, err := p.saveExtension(t, v, module, name); registered || err != nil {
		return err
	}
	if p.protocol >= 4 {
		err = p.saveAll(t, module, name)
		p.emit(opStackGlobal)
	} else {
		err = p.saveOldGlobal(t, module.Str().String(), path)
	}
	p.remember(v)
	return err
}

// saveExtension writes the code that copyreg has for a global, if any.
func (p *pickler) saveExtension(t *object.Thread, v, module, name object.Value) (bool, error) {
	codes := object.State[registries](t).codes
	if p.protocol < 2 || codes.Len() == 0 {
		return false, nil
	}
	registered, err := codes.Get(t, object.TupleOf(module, name))
	if registered.IsNil() {
		return false, err
	}
	switch code, err := t.AsInt(registered); {
	case err != nil:
		return false, err
	case code <= 0 || code > math.MaxInt32:
		return false, object.RuntimeError.Errorf("Can't pickle %s: extension code %d is out of range", t.Show(v), code)
	case code <= math.MaxUint8:
		p.emitNumber(opExt1, code, 1)
	case code <= math.MaxUint16:
		p.emitNumber(opExt2, code, 2)
	default:
		p.emitNumber(opExt4, code, 4)
	}
	return true, nil
}

// saveOldGlobal writes a global for the protocols that know no nested names.
func (p *pickler) saveOldGlobal(t *object.Thread, module string, path []string) (err error) {
	if last := len(path) - 1; last > 0 {
		if err = p.save(t, t.Engine.Builtins.Get("getattr").OrNone()); p.protocol < 2 {
			p.emit(opMark)
		}
		if err == nil {
			err = p.saveOldGlobal(t, module, path[:last])
		}
		if err == nil {
			err = p.save(t, object.String(path[last]))
		}
		if p.protocol < 2 {
			p.emit(opTuple, opReduce)
		} else {
			p.emit(opTuple2, opReduce)
		}
		return err
	}
	name := path[0]
	if p.fixImports {
		if module, name, err = translate(t, "REVERSE_", module, name); err != nil {
			return err
		}
	}
	for i, identifier := range [...]string{module, name} {
		if !utf8.ValidString(identifier) || p.protocol < 3 && !object.NewStr(identifier).IsASCII() {
			return picklingError.Errorf("can't pickle %s identifier '%s' using pickle protocol %d", [...]string{"module", "global"}[i], identifier, p.protocol)
		}
	}
	p.emitLine(opGlobal, module+"\n"+name)
	return nil
}

// translate maps a global of Python 2 to that of Python 3 or, with the prefix REVERSE_, back.
func translate(t *object.Thread, prefix, module, name string) (_, _ string, err error) {
	lookup := func(table string, key object.Value) (v object.Value) {
		var dict *object.Dict
		if dict, err = importDict(t, "_compat_pickle", prefix+table); err == nil {
			v, err = dict.Get(t, key)
		}
		return v.OrNone()
	}
	pair := lookup("NAME_MAPPING", object.TupleOf(object.String(module), object.String(name))).Tuple().Items()
	if len(pair) == 2 && pair[0].Str() != nil && pair[1].Str() != nil {
		return pair[0].Str().String(), pair[1].Str().String(), nil
	}
	if renamed := lookup("IMPORT_MAPPING", object.String(module)).Str(); renamed != nil {
		module = renamed.String()
	}
	return module, name, err
}

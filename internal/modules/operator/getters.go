package operator

import (
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// getter is an attrgetter, an itemgetter or a methodcaller.
type getter struct {
	object.Header
	args  []object.Value  // of the constructor
	kw    *object.Tuple   // the names of a methodcaller's last args
	paths [][]*object.Str // an attrgetter's names, split at the dots
}

var (
	attrGetterType   = object.NewType[getter]("operator.attrgetter", object.ObjectType, 0)
	itemGetterType   = object.NewType[getter]("operator.itemgetter", object.ObjectType, 0)
	methodCallerType = object.NewType[getter]("operator.methodcaller", object.ObjectType, 0)
)

func init() {
	defineGetter(attrGetterType, "attrgetter(attr, /, *attrs)\n--\n\nReturn a callable object that fetches the given attribute(s) from its operand.", newAttrGetter, (*getter).attributes)
	defineGetter(itemGetterType, "itemgetter(item, /, *items)\n--\n\nReturn a callable object that fetches the given item(s) from its operand.", newItemGetter, (*getter).items)
	defineGetter(methodCallerType, "methodcaller(name, /, *args, **kwargs)\n--\n\nReturn a callable object that calls the given method on its operand.", newMethodCaller, (*getter).callMethod)
}

func defineGetter(typ *object.Type, doc string, construct object.Func, apply func(*getter, *object.Thread, object.Value) (object.Value, error)) {
	typ.Doc, typ.New = doc, construct
	typ.Call = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		switch {
		case kw.Len() > 0:
			return object.Nil, object.NoKeywords(typ.Name, kw)
		case len(args) != 1:
			return object.Nil, object.TypeError.Errorf("%s expected 1 argument, got %d", typ.Name, len(args))
		}
		return apply(object.As[getter](self), t, args[0])
	}
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if !t.EnterRepr(self) {
			return object.String(typ.FullName() + "(...)"), nil
		}
		defer t.LeaveRepr()
		args, keywords := object.SplitKeywords(object.As[getter](self).args, object.As[getter](self).kw)
		return containers.ReprCallWith(t, typ.FullName(), args, keywords)
	}
	typ.Define(func(d *object.Definition) {
		d.Methods(containers.Reduce(reduceGetter))
		d.Getter("__text_signature__", func(*object.Thread, object.Value) (object.Value, error) { return object.String("(obj, /)"), nil })
	})
}

func newGetter(class object.Value, args []object.Value, kw *object.Tuple) (*getter, error) {
	if err := object.NoKeywords(class.AsType().Name, kw); err != nil {
		return nil, err
	}
	if len(args) == 0 {
		return nil, object.TypeError.Errorf("%s expected 1 argument, got 0", class.AsType().Name)
	}
	g := object.New[getter](class.AsType())
	g.args = slices.Clone(args)
	return g, nil
}

func newItemGetter(_ *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	return object.Result(newGetter(class, args, kw))
}

func newAttrGetter(t *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	g, err := newGetter(class, args, kw)
	if err != nil {
		return object.Nil, err
	}
	for _, dotted := range args {
		if dotted.Str() == nil {
			return object.Nil, object.TypeError.Exception("attribute name must be a string")
		}
		var path []*object.Str
		for name := range strings.SplitSeq(dotted.Str().String(), ".") {
			path = append(path, t.Intern(name))
		}
		g.paths = append(g.paths, path)
	}
	return g.Value(), nil
}

func newMethodCaller(_ *object.Thread, class object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	switch {
	case len(args) == kw.Len():
		return object.Nil, object.TypeError.Exception("methodcaller needs at least one argument, the method name")
	case args[0].Str() == nil:
		return object.Nil, object.TypeError.Exception("method name must be a string")
	}
	g := object.New[getter](class.AsType())
	g.args, g.kw = slices.Clone(args), kw
	return g.Value(), nil
}

// each returns what fetch gives for the getter's one argument, or a tuple for several.
func (g *getter) each(fetch func(i int) (object.Value, error)) (object.Value, error) {
	if len(g.args) == 1 {
		return fetch(0)
	}
	results := object.MakeTuple(len(g.args))
	for i := range g.args {
		var err error
		if results.Items()[i], err = fetch(i); err != nil {
			return object.Nil, err
		}
	}
	return results.Value(), nil
}

func (g *getter) items(t *object.Thread, v object.Value) (object.Value, error) {
	return g.each(func(i int) (object.Value, error) { return t.GetItem(v, g.args[i]) })
}

func (g *getter) attributes(t *object.Thread, v object.Value) (object.Value, error) {
	return g.each(func(i int) (attr object.Value, err error) {
		attr = v
		for _, name := range g.paths[i] {
			if attr, err = t.GetAttr(attr, name); err != nil {
				break
			}
		}
		return attr, err
	})
}

func (g *getter) callMethod(t *object.Thread, v object.Value) (object.Value, error) {
	if g.kw == nil {
		return t.CallMethod(v, g.args[0].Str(), g.args[1:]...)
	}
	method, err := t.GetAttr(v, g.args[0].Str())
	if err != nil {
		return object.Nil, err
	}
	return t.CallWith(method, object.Nil, g.args[1:], g.kw)
}

func reduceGetter(t *object.Thread, g *getter) (object.Value, error) {
	args, keywords := object.SplitKeywords(g.args, g.kw)
	if keywords == nil {
		return object.TupleOf(g.Class().Value(), object.TupleOf(args...)), nil
	}
	// A pickle can only pass positional arguments.
	maker, err := t.ImportFrom("functools", "partial")
	if err == nil {
		maker, err = t.CallDict(maker, []object.Value{g.Class().Value(), args[0]}, keywords)
	}
	if err != nil {
		return object.Nil, err
	}
	return object.TupleOf(maker, object.TupleOf(args[1:]...)), nil
}

package ops

import "github.com/krait/krait/internal/object"

// These read only the function and the namespace of the innermost frame, which native code keeps
// up to date.

var (
	nameBuildClass  = object.Name("__build_class__")
	nameAnnotations = object.Name("__annotations__")
)

// Namespace returns the mapping that holds the names of a module's or a class's body.
func Namespace(f *object.Frame) object.Value {
	if locals := f.Locals(); !locals.IsNil() {
		return locals
	}
	return f.Func.Globals.Value()
}

func undefined(name *object.Str) error {
	return object.NameError.Exception("name '"+name.String()+"' is not defined").SetField("name", name.Value())
}

func loadBuiltin(t *object.Thread, fn *object.Function, name *object.Str) (object.Value, error) {
	v, err := t.OptionalItem(fn.Builtins, name.Value())
	if v.IsNil() && err == nil {
		err = undefined(name)
	}
	return v, err
}

// LoadGlobal looks a name up in the globals, then the builtins.
func LoadGlobal(t *object.Thread, name *object.Str) (object.Value, error) {
	fn := t.Top().Func
	if v, err := t.OptionalItem(fn.Globals.Value(), name.Value()); !v.IsNil() || err != nil {
		return v, err
	}
	return loadBuiltin(t, fn, name)
}

// DelGlobal deletes a global.
func DelGlobal(t *object.Thread, name *object.Str) error {
	if t.Top().Func.Globals.DeleteStr(name).IsNil() {
		return undefined(name)
	}
	return nil
}

// LoadName looks a name up in a namespace, the globals, then the builtins.
func LoadName(t *object.Thread, namespace object.Value, name *object.Str) (object.Value, error) {
	fn := t.Top().Func
	if v, err := t.OptionalItem(namespace, name.Value()); !v.IsNil() || err != nil {
		return v, err
	}
	if v := fn.Globals.GetStr(name); !v.IsNil() {
		return v, nil
	}
	return loadBuiltin(t, fn, name)
}

// StoreName binds a name in the frame's namespace.
func StoreName(t *object.Thread, name *object.Str, v object.Value) error {
	return t.SetItem(Namespace(t.Top()), name.Value(), v)
}

// DelName unbinds a name in the frame's namespace.
func DelName(t *object.Thread, name *object.Str) error {
	if t.DelItem(Namespace(t.Top()), name.Value()) != nil {
		return undefined(name)
	}
	return nil
}

// LoadBuildClass returns builtins.__build_class__.
func LoadBuildClass(t *object.Thread) (object.Value, error) {
	v, err := t.OptionalItem(t.Top().Func.Builtins, nameBuildClass.Value())
	if v.IsNil() && err == nil {
		err = object.NameError.Exception("__build_class__ not found")
	}
	return v, err
}

// SetupAnnotations gives the frame's namespace an __annotations__, if it has none.
func SetupAnnotations(t *object.Thread) error {
	if v, err := t.OptionalItem(Namespace(t.Top()), nameAnnotations.Value()); !v.IsNil() || err != nil {
		return err
	}
	return StoreName(t, nameAnnotations, object.NewDict().Value())
}

// Bound returns the value of a variable, or the error for one that has none.
func Bound(v object.Value, name *object.Str, free bool) (object.Value, error) {
	switch {
	case !v.IsNil():
		return v, nil
	case free:
		message := "cannot access free variable '" + name.String() + "' where it is not associated with a value in enclosing scope"
		return v, object.NameError.Exception(message).SetField("name", name.Value())
	}
	return v, object.UnboundLocalError.Errorf("cannot access local variable '%s' where it is not associated with a value", name)
}

func notCell() error { return object.SystemError.Exception("bad bytecode: a variable holds no cell") }

// LoadCell returns the value of a variable that is in a cell.
func LoadCell(cell object.Value, name *object.Str, free bool) (object.Value, error) {
	if cell.IsNil() || cell.Type() != object.CellType {
		return object.Nil, notCell()
	}
	return Bound(object.As[object.Cell](cell).V, name, free)
}

// StoreCell fills a cell or, given Nil, empties it.
func StoreCell(cell, v object.Value) error {
	if cell.IsNil() || cell.Type() != object.CellType {
		return notCell()
	}
	object.As[object.Cell](cell).V = v
	return nil
}

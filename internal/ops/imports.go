package ops

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

var (
	nameImportFunc  = object.Name("__import__")
	nameModuleName  = object.Name("__name__")
	nameModuleAll   = object.Name("__all__")
	nameModuleDict  = object.Name("__dict__")
	nameDisplayHook = object.Name("displayhook")
)

// ImportName implements IMPORT_NAME: it calls the frame's __import__.
func ImportName(t *object.Thread, f *object.Frame, name *object.Str, fromList, level object.Value) (object.Value, error) {
	importer, err := t.OptionalItem(f.Func.Builtins, nameImportFunc.Value())
	if err != nil {
		return object.Nil, err
	}
	if importer.IsNil() {
		return object.Nil, t.Raise(object.ImportError, object.String("__import__ not found"))
	}
	return t.Call(importer, name.Value(), f.Func.Globals.Value(), f.Locals().OrNone(), fromList, level)
}

// ImportFrom implements IMPORT_FROM.
func ImportFrom(t *object.Thread, module object.Value, name *object.Str) (object.Value, error) {
	if v, err := t.OptionalAttr(module, name); !v.IsNil() || err != nil {
		return v, err
	}
	owner, err := t.OptionalAttr(module, nameModuleName)
	if err != nil {
		return object.Nil, err
	}
	if owner.IsNil() || owner.Str() == nil {
		return object.Nil, cannotImport(t, module, object.Nil, name)
	}
	// In a circular import a submodule is in sys.modules before it is an attribute of its package.
	if v := t.Engine.Modules.GetString(owner.Str().String() + "." + name.String()); !v.IsNil() {
		return v, nil
	}
	return object.Nil, cannotImport(t, module, owner, name)
}

func cannotImport(t *object.Thread, module, owner object.Value, name *object.Str) error {
	from, path := "'<unknown module name>'", object.None
	if !owner.IsNil() {
		from = t.Show(owner)
	}
	where, partial := "unknown location", false
	if m := module.Module(); m != nil {
		if file := m.Get("__file__"); !file.IsNil() && file.Str() != nil {
			path, where = file, file.Str().String()
		}
		partial = t.Initializing(m)
	}
	message := "cannot import name " + t.Show(name.Value()) + " from "
	if partial {
		message += "partially initialized module " + from + " (most likely due to a circular import)"
	} else {
		message += from
	}
	if !partial || !path.IsNone() {
		message += " (" + where + ")"
	}
	text := object.String(message)
	return object.NewException(object.ImportError, text).SetField("msg", text).
		SetField("name", owner.OrNone()).SetField("path", path).SetField("name_from", name.Value())
}

// ImportStar implements "from module import *".
func ImportStar(t *object.Thread, f *object.Frame, module object.Value) error {
	target := f.Locals()
	if target.IsNil() {
		return object.SystemError.Exception("no locals found during 'import *'")
	}
	names, source, err := publicNames(t, module)
	if err != nil {
		return err
	}
	for i := 0; ; i++ {
		name, err := t.GetItem(names, object.Int(i))
		switch {
		case object.Matches(err, object.IndexError):
			return nil
		case err != nil:
			return err
		case name.Str() == nil:
			return badPublicName(t, module, source, name)
		case source == nameModuleDict && strings.HasPrefix(name.Str().String(), "_"):
			continue
		}
		v, err := t.GetAttr(module, name.Str())
		if err != nil {
			return err
		}
		if err := t.SetItem(target, name, v); err != nil {
			return err
		}
	}
}

// publicNames returns the sequence of names that "import *" considers, and the attribute it is from.
func publicNames(t *object.Thread, module object.Value) (object.Value, *object.Str, error) {
	if all, err := t.OptionalAttr(module, nameModuleAll); !all.IsNil() || err != nil {
		return all, nameModuleAll, err
	}
	dict, err := t.OptionalAttr(module, nameModuleDict)
	if err != nil {
		return object.Nil, nil, err
	}
	if dict.IsNil() {
		return object.Nil, nil, t.Raise(object.ImportError, object.String("from-import-* object has no __dict__ and no __all__"))
	}
	keys := object.NewList()
	return keys.Value(), nameModuleDict, t.Extend(keys, dict)
}

func badPublicName(t *object.Thread, module object.Value, source *object.Str, name object.Value) error {
	owner, err := t.GetAttr(module, nameModuleName)
	if err != nil {
		return err
	}
	if owner.Str() == nil {
		return object.TypeError.Errorf("module __name__ must be a string, not %s", owner.TypeName())
	}
	noun := "Item"
	if source == nameModuleDict {
		noun = "Key"
	}
	return object.TypeError.Errorf("%s in %s.%s must be str, not %s", noun, owner.Str(), source, name.TypeName())
}

// Display shows the value of an expression typed at a prompt.
func Display(t *object.Thread, v object.Value) error {
	hook := t.Engine.Sys.Dict().GetStr(nameDisplayHook)
	if hook.IsNil() {
		return object.RuntimeError.Exception("lost sys.displayhook")
	}
	_, err := t.Call(hook, v)
	return err
}

// Package csizes answers "from ctypes import c_long, sizeof", with which pure-Python packages learn
// the platform's word sizes. That needs no foreign calls. Any other import of ctypes fails, so that
// code with a fallback takes it.
//
// It is part of the engine's insides and is not offered as an API.
package csizes

import (
	"runtime"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
)

// sizeOfScalar returns the size of one of ctypes' scalar types, or zero for any other name.
func sizeOfScalar(name string) int {
	switch name {
	case "c_bool", "c_char", "c_byte", "c_ubyte":
		return 1
	case "c_short", "c_ushort":
		return 2
	case "c_int", "c_uint", "c_float":
		return 4
	case "c_long", "c_ulong":
		if runtime.GOOS == "windows" {
			return 4
		}
		return 8
	case "c_longlong", "c_ulonglong", "c_double", "c_size_t", "c_ssize_t", "c_void_p", "c_char_p":
		return 8
	}
	return 0
}

// Covers reports whether an import's list of names has sizeof, and otherwise only scalar types.
func Covers(names *object.Tuple) bool {
	measures := false
	for _, v := range names.Items() {
		switch name := v.Str(); {
		case name != nil && name.String() == "sizeof":
			measures = true
		case name == nil || sizeOfScalar(name.String()) == 0:
			return false
		}
	}
	return measures
}

// Module returns a module with names that Covers has accepted. It is not for sys.modules.
func Module(t *object.Thread, names *object.Tuple) (object.Value, error) {
	m := object.NewModule("ctypes")
	m.Functions(object.Fn1("sizeof(type, /)", sizeOf).WithDoc("Return the size in bytes of a C type."))
	refuse := object.Raw("__new__(*args, **kwargs)", func(*object.Thread, object.Value, []object.Value, *object.Tuple) (object.Value, error) {
		return object.Nil, object.NotImplementedError.Exception("krait has no ctypes: its types can only be given to sizeof")
	})
	for _, v := range names.Items() {
		if name := v.Str().String(); name != "sizeof" {
			namespace := object.NewDict()
			namespace.SetString(refuse.Name, object.NewBuiltin(refuse, object.Nil).Value())
			class, err := classes.NewClass(t, "ctypes", name, namespace, object.ObjectType.Value())
			if err != nil {
				return object.Nil, err
			}
			m.Types(class)
		}
	}
	return m.Value(), nil
}

func sizeOf(_ *object.Thread, v object.Value) (object.Value, error) {
	if class := v.AsType(); class != nil && sizeOfScalar(class.Name) > 0 {
		return object.Int(sizeOfScalar(class.Name)), nil
	}
	return object.Nil, object.TypeError.Exception("this type has no size")
}

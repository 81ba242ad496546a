// Package typing implements the module _typing.
//
// It is part of the engine's insides and is not offered as an API.
package typing

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/typevars"
)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	generic, err := typevars.Generic(t)
	if err != nil {
		return err
	}
	m.Types(generic, typevars.TypeVar, typevars.TypeVarTuple, typevars.ParamSpec, typevars.ParamSpecArgs, typevars.ParamSpecKwargs, typevars.TypeAlias)
	m.Set("NoDefault", typevars.NoDefault)
	m.Functions(object.Fn1("_idfunc(x, /)", func(_ *object.Thread, x object.Value) (object.Value, error) { return x, nil }))
	return nil
}

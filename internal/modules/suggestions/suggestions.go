// Package suggestions is the _suggestions module.
//
// It is part of the engine's insides and is not offered as an API.
package suggestions

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/suggest"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Functions(object.Fn2("_generate_suggestions(candidates, item, /)", generate))
	return nil
}

func generate(_ *object.Thread, candidates object.Value, name string) (object.Value, error) {
	if candidates.Exact() != object.KindList {
		return object.Nil, object.TypeError.Exception("candidates must be a list")
	}
	var names []string
	for _, v := range candidates.List().Snapshot() {
		if v.Str() == nil {
			return object.Nil, object.TypeError.Exception("all elements in 'candidates' must be strings")
		}
		names = append(names, v.Str().String())
	}
	if closest, ok := suggest.Closest(name, names); ok {
		return object.String(closest), nil
	}
	return object.None, nil
}

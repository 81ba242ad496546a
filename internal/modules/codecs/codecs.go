// Package codecs is the module _codecs: the codec registry and the built-in codecs.
// It is part of the engine's insides and is not offered as an API.
package codecs

import (
	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/object"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Functions(
		object.Fn1("register(search_function, /)", register),
		object.Fn1("unregister(search_function, /)", func(t *object.Thread, searcher object.Value) (object.Value, error) {
			encoding.Unregister(t, searcher)
			return object.None, nil
		}),
		object.Fn1("lookup(encoding, /)", encoding.Lookup),
		object.Fn2("register_error(errors, handler, /)", registerError),
		object.Fn1("lookup_error(name, /)", encoding.LookupError),
		byName("encode", encoding.Encoding),
		byName("decode", encoding.Decoding),
		object.Fn3("charmap_encode(str, errors=None, mapping=None, /)", encodeByMap),
		object.Fn3("charmap_decode(data, errors=None, mapping=None, /)", decodeByMap),
		object.Fn1("charmap_build(map, /)", buildMap),
	)
	m.Functions(standardCodecs()...)
	return nil
}

func register(t *object.Thread, searcher object.Value) (object.Value, error) {
	if !object.Callable(searcher) {
		return object.Nil, object.TypeError.Errorf("argument must be callable")
	}
	encoding.Register(t, searcher)
	return object.None, nil
}

func registerError(t *object.Thread, name string, handler object.Value) (object.Value, error) {
	if !object.Callable(handler) {
		return object.Nil, object.TypeError.Errorf("handler must be callable")
	}
	encoding.RegisterError(t, name, handler)
	return object.None, nil
}

func byName(function string, direction encoding.Direction) *object.Spec {
	return object.Fn3(function+"(obj, encoding='utf-8', errors=?)", func(t *object.Thread, v object.Value, name string, errors *object.Str) (object.Value, error) {
		switch info, err := encoding.Lookup(t, name); {
		case err != nil:
			return object.Nil, err
		case errors == nil:
			return direction.Apply(t, info, name, v)
		default:
			return direction.Apply(t, info, name, v, errors.Value())
		}
	})
}

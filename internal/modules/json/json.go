// Package json is the _json module: the scanner and the encoder behind json.
//
// It is part of the engine's insides and is not offered as an API.
package json

import "github.com/krait/krait/internal/object"

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Functions(object.Fn3("scanstring(string, end, strict=True, /)", scanString), encodeASCII, encodeText)
	m.Set("make_scanner", scannerType.Value())
	m.Set("make_encoder", encoderType.Value())
	return nil
}

func needStr(v object.Value) (*object.Str, error) {
	if s := v.Str(); s != nil {
		return s, nil
	}
	return nil, object.TypeError.Errorf("first argument must be a string, not %s", v.TypeName())
}

// Package marshalmod is the marshal module. The format itself is in frontend/marshal.
//
// It is part of the engine's insides and is not offered as an API.
package marshalmod

import (
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/codes"
)

var (
	nameWrite    = object.Name("write")
	nameRead     = object.Name("read")
	nameReadInto = object.Name("readinto")
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("version", object.Int(marshal.Version))
	m.Functions(
		object.Fn3("dumps(value, version=4, /, *, allow_code=True)", dumps),
		object.Fn4("dump(value, file, version=4, /, *, allow_code=True)", dump),
		object.Fn2("loads(bytes, /, *, allow_code=True)", loads),
		object.Fn2("load(file, /, *, allow_code=True)", load),
	)
	return nil
}

func dumps(t *object.Thread, v object.Value, version int, allowCode bool) (object.Value, error) {
	plain, err := (&exporter{t: t, allowCode: allowCode, done: map[object.Value]any{}}).value(v, 1)
	var data []byte
	if err == nil {
		data, err = marshal.Append(nil, plain, version)
	}
	return object.NewBytes(data), codes.Raise(t, err)
}

func dump(t *object.Thread, v, file object.Value, version int, allowCode bool) (object.Value, error) {
	data, err := dumps(t, v, version, allowCode)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(file, nameWrite, data)
}

func loads(t *object.Thread, data []byte, allowCode bool) (object.Value, error) {
	plain, err := marshal.Load(data)
	if err != nil {
		return object.Nil, codes.Raise(t, err)
	}
	return importValue(t, plain, allowCode)
}

func load(t *object.Thread, file object.Value, allowCode bool) (object.Value, error) {
	probe, err := t.CallMethod(file, nameRead, object.Int(0))
	if err != nil {
		return object.Nil, err
	} else if probe.Kind() != object.KindBytes {
		return object.Nil, object.TypeError.Errorf("file.read() returned not bytes but %s", probe.TypeName())
	}
	plain, err := marshal.LoadFrom(func(n int) (string, error) {
		buffer := object.NewByteArray(make([]byte, n)).Value()
		result, err := t.CallMethod(file, nameReadInto, buffer)
		if err != nil {
			return "", err
		}
		count, err := t.AsInt(result)
		if err != nil {
			return "", err
		} else if count > n {
			return "", object.ValueError.Errorf("read() returned too much data: %d bytes requested, %d returned", n, count)
		}
		data, err := t.BytesOf(buffer)
		return string(data[:max(min(count, len(data)), 0)]), err
	})
	if err != nil {
		return object.Nil, codes.Raise(t, err)
	}
	return importValue(t, plain, allowCode)
}

package krait

import (
	"cmp"
	"math/big"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/namespace"
)

var (
	objectType = reflect.TypeFor[*Object]()
	bigIntType = reflect.TypeFor[big.Int]()
)

// text returns a str. Bytes that are not UTF-8 become surrogates, from which goString restores them.
func text(s string) object.Value {
	if utf8.ValidString(s) {
		return object.String(s)
	}
	return host.Decode(s)
}

// named is toPython, but gives a function its name.
func (e *Engine) named(t *object.Thread, name string, value any) (object.Value, error) {
	if f := reflect.ValueOf(value); f.Kind() == reflect.Func && !f.IsNil() {
		return e.hostFunction(name, f), nil
	}
	return e.toPython(t, value)
}

func (e *Engine) toPython(t *object.Thread, value any) (object.Value, error) {
	switch v := value.(type) {
	case nil:
		return object.None, nil
	case bool:
		return object.Bool(v), nil
	case int:
		return object.Int(v), nil
	case int64:
		return object.Int(v), nil
	case float64:
		return object.Float(v), nil
	case string:
		return text(v), nil
	}
	return e.encode(t, reflect.ValueOf(value), nil)
}

func (e *Engine) encode(t *object.Thread, v reflect.Value, outer *trail) (object.Value, error) {
	if err := t.Halted(); err != nil {
		return object.Nil, err
	}
	switch kind := v.Kind(); {
	case v.CanInt():
		return object.Int(v.Int()), nil
	case v.CanUint():
		return object.Uint(v.Uint()), nil
	case v.CanFloat():
		return object.Float(v.Float()), nil
	case v.CanComplex():
		return object.NewComplex(v.Complex()), nil
	case kind == reflect.Bool:
		return object.Bool(v.Bool()), nil
	case kind == reflect.String:
		return text(v.String()), nil
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return object.BytesFromString(string(v.Bytes())), nil
	case (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Func) && v.IsNil():
		return object.None, nil
	case kind == reflect.Interface:
		return e.encode(t, v.Elem(), outer)
	case kind == reflect.Func:
		return e.hostFunction("function", v), nil
	case v.Type() == bigIntType:
		n := v.Interface().(big.Int)
		return object.Big(new(big.Int).Set(&n)), nil
	case v.Type() == objectType:
		o := v.Interface().(*Object)
		if o.e != e {
			return object.Nil, object.ValueError.Exception("the object belongs to another engine")
		}
		return o.pin.value, nil
	}
	return e.encodeComposite(t, v, outer)
}

func (e *Engine) encodeComposite(t *object.Thread, v reflect.Value, outer *trail) (object.Value, error) {
	tr := &trail{place{typ: v.Type()}, outer}
	switch v.Kind() {
	case reflect.Slice:
		tr.address, tr.length = v.Pointer(), v.Len()
	case reflect.Pointer, reflect.Map:
		tr.address = v.Pointer()
	}
	if err := tr.enter(t); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	switch v.Kind() {
	case reflect.Pointer:
		return e.encode(t, v.Elem(), tr)
	case reflect.Slice, reflect.Array:
		return e.encodeList(t, v, tr)
	case reflect.Map:
		return e.encodeDict(t, v, tr)
	case reflect.Struct:
		if !opaque(v.Type()) {
			return e.encodeStruct(t, v, tr)
		}
	}
	return object.Nil, object.TypeError.Errorf("cannot convert Go's %s to Python", v.Type())
}

func (e *Engine) encodeList(t *object.Thread, v reflect.Value, tr *trail) (object.Value, error) {
	list := object.NewList()
	for i := range v.Len() {
		item, err := e.encode(t, v.Index(i), tr)
		if err != nil {
			return object.Nil, err
		}
		list.Append(item)
	}
	return list.Value(), nil
}

// encodeDict puts keys that are strings or ints in order, so that a program's output can be repeated.
func (e *Engine) encodeDict(t *object.Thread, v reflect.Value, tr *trail) (object.Value, error) {
	entries := make([][2]reflect.Value, 0, v.Len())
	for entry := v.MapRange(); entry.Next(); {
		entries = append(entries, [...]reflect.Value{entry.Key(), entry.Value()})
	}
	slices.SortFunc(entries, func(a, b [2]reflect.Value) int {
		switch x, y := a[0], b[0]; {
		case x.Kind() == reflect.String:
			return cmp.Compare(x.String(), y.String())
		case x.CanInt():
			return cmp.Compare(x.Int(), y.Int())
		case x.CanUint():
			return cmp.Compare(x.Uint(), y.Uint())
		}
		return 0
	})
	dict := object.NewDictSized(len(entries))
	for _, entry := range entries {
		key, err := e.encode(t, entry[0], tr)
		if err != nil {
			return object.Nil, err
		}
		value, err := e.encode(t, entry[1], tr)
		if err == nil {
			err = dict.Set(t, frozen(key, entry[0]), value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return dict.Value(), nil
}

// frozen turns the lists that the arrays in a key have become into tuples.
func frozen(key object.Value, source reflect.Value) object.Value {
	if source.Kind() == reflect.Interface {
		source = source.Elem()
	}
	if source.Kind() != reflect.Array {
		return key
	}
	items := key.List().Snapshot()
	for i, item := range items {
		items[i] = frozen(item, source.Index(i))
	}
	return object.TupleOf(items...)
}

func (e *Engine) encodeStruct(t *object.Thread, v reflect.Value, tr *trail) (object.Value, error) {
	result := namespace.New()
	for _, f := range fieldsOf(v.Type()) {
		member, err := v.FieldByIndexErr(f.index)
		if err != nil || !member.CanInterface() { // it is inside a nil pointer, or one that is not exported
			continue
		}
		value, err := e.encode(t, member, tr)
		if err != nil {
			return object.Nil, err
		}
		object.InstanceDict(result).SetStr(t.Intern(f.name), value)
	}
	return result, nil
}

package krait

import (
	"fmt"
	"math"
	"math/big"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/number"
)

// goString is the inverse of text. Any other surrogate becomes U+FFFD.
func goString(s *object.Str) string {
	if s.IsASCII() || utf8.ValidString(s.String()) {
		return s.String()
	}
	if restored, err := codec.EncodeUTF8(s.String(), codec.SurrogateEscape); err == nil {
		return restored
	}
	return strings.ToValidUTF8(s.String(), "\ufffd")
}

// toGo converts to the Go type that suits v.
func (e *Engine) toGo(t *object.Thread, v object.Value, outer *trail) (any, error) {
	switch v.Exact() {
	case object.KindNone:
		return nil, nil
	case object.KindBool:
		return v == object.True, nil
	case object.KindInt:
		if i, ok := v.Int64(); ok {
			return i, nil
		}
		return new(big.Int).Set(v.Big()), nil
	case object.KindFloat:
		x, _ := v.Float64()
		return x, nil
	case object.KindComplex:
		return v.Complex().V, nil
	case object.KindStr:
		return goString(v.Str()), nil
	case object.KindBytes, object.KindByteArray:
		return decodeAs[[]byte](e, t, v, outer)
	case object.KindList, object.KindTuple:
		return decodeAs[[]any](e, t, v, outer)
	case object.KindDict:
		for key := range v.Dict().All() {
			if key.Exact() != object.KindStr {
				return decodeAs[map[any]any](e, t, v, outer)
			}
		}
		return decodeAs[map[string]any](e, t, v, outer)
	}
	return e.handle(v), nil
}

func decodeAs[T any](e *Engine, t *object.Thread, v object.Value, outer *trail) (T, error) {
	result := new(T)
	err := e.decode(t, v, reflect.ValueOf(result).Elem(), outer)
	return *result, err
}

func (e *Engine) decodeTo(v object.Value, dst any) error {
	pointer := reflect.ValueOf(dst)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return fmt.Errorf("krait: the destination must be a pointer that is not nil, not %T", dst)
	}
	return e.decode(e.t, v, pointer.Elem(), nil)
}

func mismatch(v object.Value, typ reflect.Type) error {
	return object.TypeError.Errorf("cannot convert '%s' to Go's %s", v.TypeName(), typ)
}

// decode stores v in dst.
func (e *Engine) decode(t *object.Thread, v object.Value, dst reflect.Value, outer *trail) error {
	if err := t.Halted(); err != nil {
		return err
	}
	switch typ, kind := dst.Type(), dst.Kind(); {
	case dst.CanInt() || dst.CanUint():
		return decodeInt(t, v, dst)
	case dst.CanFloat():
		x, err := t.AsFloat(v)
		if dst.SetFloat(x); err == nil && math.IsInf(dst.Float(), 0) && !math.IsInf(x, 0) {
			return object.OverflowError.Errorf("the float does not fit Go's %s", typ)
		}
		return err
	case dst.CanComplex():
		z, err := number.AsComplex(t, v)
		dst.SetComplex(z)
		return err
	case kind == reflect.Bool && v.IsBool():
		dst.SetBool(v == object.True)
	case kind == reflect.String && v.Kind() == object.KindStr:
		dst.SetString(goString(v.Str()))
	case typ == objectType:
		dst.Set(reflect.ValueOf(e.handle(v)))
	case v.IsNone() && slices.Contains([]reflect.Kind{reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map, reflect.Func}, kind):
		dst.SetZero()
	case typ == bigIntType:
		if !v.IsInt() {
			return mismatch(v, typ)
		}
		dst.Set(reflect.ValueOf(new(big.Int).Set(v.Big())).Elem())
	case kind == reflect.Interface && typ.NumMethod() == 0:
		natural, err := e.toGo(t, v, outer)
		if err != nil {
			return err
		}
		dst.Set(reflect.ValueOf(natural))
	case kind == reflect.Slice && typ.Elem().Kind() == reflect.Uint8 && v.Type().Buffer != nil:
		data, err := t.BytesOf(v)
		dst.SetBytes(append([]byte{}, data...))
		return err
	case kind == reflect.Func && object.Callable(v):
		return e.pythonFunction(v, dst)
	default:
		return e.decodeComposite(t, v, dst, outer)
	}
	return nil
}

func decodeInt(t *object.Thread, v object.Value, dst reflect.Value) error {
	v, err := t.Index(v)
	if err != nil {
		return err
	}
	i, small := v.Small()
	switch u, wide := v.Wide(); {
	case dst.CanInt() && small && !dst.OverflowInt(i):
		dst.SetInt(i)
	case dst.CanUint() && (wide || small && i >= 0) && !dst.OverflowUint(u):
		dst.SetUint(u)
	default:
		return object.OverflowError.Errorf("the int does not fit Go's %s", dst.Type())
	}
	return nil
}

func (e *Engine) decodeComposite(t *object.Thread, v object.Value, dst reflect.Value, outer *trail) error {
	tr := &trail{place{typ: dst.Type()}, outer}
	if v.OnHeap() {
		tr.address = v.Address()
	}
	if err := tr.enter(t); err != nil {
		return err
	}
	defer t.Leave()
	defer t.Unpin(t.Pin(v))
	switch kind := dst.Kind(); {
	case kind == reflect.Pointer:
		target := reflect.New(dst.Type().Elem())
		dst.Set(target)
		return e.decode(t, v, target.Elem(), tr)
	case (kind == reflect.Slice || kind == reflect.Array) && v.Kind() != object.KindStr && v.Kind() != object.KindDict && object.Iterable(v):
		return e.decodeItems(t, v, dst, tr)
	case kind == reflect.Map && v.Kind() == object.KindDict:
		return e.decodeMap(t, v.Dict(), dst, tr)
	case kind == reflect.Struct && !opaque(dst.Type()) && (v.Kind() == object.KindDict || v.Exact() == object.KindOther || v.Kind() == object.KindModule):
		return e.decodeStruct(t, v, dst, tr)
	}
	return mismatch(v, dst.Type())
}

func (e *Engine) decodeItems(t *object.Thread, v object.Value, dst reflect.Value, tr *trail) error {
	items, err := t.Collect(v)
	switch {
	case err != nil:
		return err
	case dst.Kind() == reflect.Slice:
		dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	case len(items) != dst.Len():
		return object.ValueError.Errorf("cannot convert %d items to Go's %s", len(items), dst.Type())
	}
	for i := 0; i < len(items) && err == nil; i++ {
		err = e.decode(t, items[i], dst.Index(i), tr)
	}
	return err
}

func (e *Engine) decodeMap(t *object.Thread, dict *object.Dict, dst reflect.Value, tr *trail) error {
	dst.Set(reflect.MakeMapWithSize(dst.Type(), dict.Len()))
	for k, v := range dict.All() {
		key, value := reflect.New(dst.Type().Key()).Elem(), reflect.New(dst.Type().Elem()).Elem()
		err := e.decode(t, k, key, tr)
		if err == nil {
			err = e.decode(t, v, value, tr)
		}
		switch {
		case err != nil:
			return err
		case key.Comparable():
		case key.Kind() == reflect.Interface: // a tuple or bytes, which a slice cannot stand for here
			key.Set(reflect.ValueOf(e.handle(k)))
		default:
			return mismatch(k, key.Type())
		}
		dst.SetMapIndex(key, value)
	}
	return nil
}

// decodeStruct leaves alone the fields that v lacks, but only a dict may lack them all.
func (e *Engine) decodeStruct(t *object.Thread, v object.Value, dst reflect.Value, tr *trail) (err error) {
	fields := fieldsOf(dst.Type())
	fits := v.Kind() == object.KindDict || len(fields) == 0
	for _, f := range fields {
		var value object.Value
		if v.Kind() == object.KindDict {
			value = v.Dict().GetString(f.name)
		} else if value, err = t.OptionalAttr(v, t.Intern(f.name)); err != nil {
			return err
		}
		if value.IsNil() {
			continue
		}
		fits = true
		if member, ok := f.settable(dst); ok {
			if err := e.decode(t, value, member, tr); err != nil {
				return err
			}
		}
	}
	if !fits {
		return mismatch(v, dst.Type())
	}
	return nil
}

package krait

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// field is a field of a struct that Python sees.
type field struct {
	name  string
	index []int
}

var knownFields sync.Map // from a reflect.Type to its []field, which never change

// fieldsOf promotes the fields of an embedded struct as Go does, unless that has a tag.
func fieldsOf(typ reflect.Type) []field {
	if fields, known := knownFields.Load(typ); known {
		return fields.([]field)
	}
	var fields []field
	var whole []int // the last embedded field that is not taken apart
	for _, f := range reflect.VisibleFields(typ) {
		if whole != nil && len(f.Index) > len(whole) && slices.Equal(f.Index[:len(whole)], whole) {
			continue
		}
		tag, _, _ := strings.Cut(f.Tag.Get("krait"), ",")
		if inner := indirect(f.Type); f.Anonymous && tag == "" && inner.Kind() == reflect.Struct && inner != bigIntType {
			continue
		}
		if whole = f.Index; f.IsExported() && tag != "-" {
			fields = append(fields, field{cmp.Or(tag, f.Name), f.Index})
		}
	}
	knownFields.Store(typ, fields)
	return fields
}

func indirect(typ reflect.Type) reflect.Type {
	if typ.Kind() == reflect.Pointer {
		return typ.Elem()
	}
	return typ
}

// opaque reports whether a struct keeps all of its content from Python, as time.Time does.
func opaque(typ reflect.Type) bool { return typ.NumField() > 0 && len(fieldsOf(typ)) == 0 }

// settable returns the field in a struct, having made the embedded structs on the way to it. It is
// not ok if one of those is nil and not exported.
func (f field) settable(v reflect.Value) (_ reflect.Value, ok bool) {
	for _, i := range f.index {
		if v.Kind() == reflect.Pointer && v.IsNil() {
			if !v.CanSet() {
				return v, false
			}
			v.Set(reflect.New(v.Type().Elem()))
		}
		v = reflect.Indirect(v).Field(i)
	}
	return v, v.CanSet()
}

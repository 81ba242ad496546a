package reach

import (
	"reflect"
	"strings"

	"github.com/krait/krait/internal/object"
)

// A plan lists the places in a Go type that can lead to Python objects.
type plan struct {
	places []place
	size   uintptr
	// unfinished is set while the plan of a recursive type is being made.
	unfinished bool
}

type place struct {
	offset uintptr
	kind   placeKind
	elem   *plan        // of a pointer or a slice
	typ    reflect.Type // of a map or an interface
}

type placeKind uint8

const (
	value placeKind = iota
	objectPointer
	framePointer
	pointer
	slice
	dynamic // a map or an interface
)

// Plans remembers the plans made so far. The zero value is ready for use.
type Plans struct {
	byType map[reflect.Type]*plan
	// recent spares most objects the map.
	recent [64]struct {
		class *object.Type
		plan  *plan
	}
}

func (p *Plans) ofClass(class *object.Type) *plan {
	slot := &p.recent[class.Value().Address()>>6%uintptr(len(p.recent))]
	if slot.class != class {
		slot.class, slot.plan = class, p.of(class.Layout)
	}
	return slot.plan
}

func (p *Plans) of(typ reflect.Type) *plan {
	known := p.byType[typ]
	if known == nil {
		if p.byType == nil {
			p.byType = map[reflect.Type]*plan{}
		}
		known = &plan{size: typ.Size(), unfinished: true}
		p.byType[typ] = known
		p.add(known, typ, 0)
		known.unfinished = false
	}
	return known
}

var headerType = reflect.TypeFor[object.Header]()

func startsWithHeader(typ reflect.Type) bool {
	for typ != headerType && typ.Kind() == reflect.Struct && typ.NumField() > 0 {
		typ = typ.Field(0).Type
	}
	return typ == headerType
}

// opaque reports whether a type is a cache, a root, or none of krait's.
func opaque(typ reflect.Type) bool {
	switch typ {
	case headerType, reflect.TypeFor[object.Thread](), reflect.TypeFor[object.Engine](), reflect.TypeFor[object.Shape](),
		reflect.TypeFor[object.Rule](), reflect.TypeFor[object.Binding](), reflect.TypeFor[object.Assumption](),
		reflect.TypeFor[object.EntryPoint](), reflect.TypeFor[object.Program](), reflect.TypeFor[object.Spec](), reflect.TypeFor[Plans]():
		return true
	}
	internal := strings.TrimSuffix(headerType.PkgPath(), "object")
	path := typ.PkgPath()
	return path != "" && path != "container/list" && !strings.HasPrefix(path, internal) && path+"/internal/" != internal
}

func (p *Plans) add(to *plan, typ reflect.Type, offset uintptr) {
	if opaque(typ) {
		return
	}
	here := place{offset: offset, typ: typ}
	switch typ.Kind() {
	case reflect.Struct:
		if typ == reflect.TypeFor[object.Value]() {
			break
		}
		for i := range typ.NumField() {
			if field := typ.Field(i); field.Tag.Get("reach") != "-" {
				p.add(to, field.Type, offset+field.Offset)
			}
		}
		return
	case reflect.Array:
		for i := 0; i < typ.Len() && p.of(typ.Elem()).matters(); i++ {
			p.add(to, typ.Elem(), offset+uintptr(i)*typ.Elem().Size())
		}
		return
	case reflect.Pointer, reflect.Slice:
		here.kind, here.elem = pointer, p.of(typ.Elem())
		switch {
		case typ.Kind() == reflect.Pointer && startsWithHeader(typ.Elem()):
			here.kind = objectPointer
		case typ == reflect.TypeFor[*object.Frame]():
			here.kind = framePointer
		case !here.elem.matters():
			return
		case typ.Kind() == reflect.Slice:
			here.kind = slice
		}
	case reflect.Map:
		if here.kind = dynamic; !p.of(typ.Key()).matters() && !p.of(typ.Elem()).matters() {
			return
		}
	case reflect.Interface:
		here.kind = dynamic
	default:
		return
	}
	to.places = append(to.places, here)
}

func (p *plan) matters() bool { return p.unfinished || len(p.places) > 0 }

// Forget lets go of the classes that searches have come across.
func (p *Plans) Forget() { clear(p.recent[:]) }

// Package reach finds the Python objects that others refer to.
//
// It reads the Go layouts by reflection, once each, so a built-in type needs no code for it. It
// follows Values, pointers, slices, maps and interfaces, but not what a Go closure has captured,
// nor a field tagged `reach:"-"`, which is how a cache or a weak reference is declared.
//
// It is part of the engine's insides and is not offered as an API.
package reach

import (
	"reflect"
	"unsafe"

	"github.com/krait/krait/internal/object"
)

// Walker visits the referents of objects.
type Walker struct {
	plans *Plans
	visit func(object.Value)

	inner   Marks // the Go memory that is no object and has been read
	pending []region
}

// region is count Go values in a row.
type region struct {
	start unsafe.Pointer
	count int
	plan  *plan
}

// NewWalker returns a Walker that calls visit with each referent, which is never Nil.
func NewWalker(plans *Plans, visit func(object.Value)) *Walker {
	return &Walker{plans: plans, visit: visit}
}

func (w *Walker) value(v object.Value) {
	if !v.IsNil() {
		w.visit(v)
	}
}

func (w *Walker) values(values []object.Value) {
	for _, v := range values {
		w.value(v)
	}
}

// Referents visits what v refers to directly. A built-in type, being immortal, refers to nothing.
func (w *Walker) Referents(v object.Value) {
	class := v.Type()
	if class.Is(object.HeapType) {
		w.visit(class.Value())
	}
	object.EachStored(v, w.value)
	switch v.Kind() {
	case object.KindInstance, object.KindStr, object.KindInt, object.KindFloat, object.KindBool, object.KindNone:
	case object.KindTuple:
		w.values(v.Tuple().Items())
	case object.KindList:
		if v.List().Tag() == nil {
			w.values(v.List().Values())
		}
		fallthrough
	default:
		if typ := v.AsType(); typ == nil || typ.Is(object.HeapType) {
			w.read(unsafe.Pointer(v.Head()), w.plans.ofClass(class))
			w.drain()
		}
	}
}

// State visits what a Go value refers to.
func (w *Walker) State(state any) {
	w.copied(reflect.ValueOf(state))
	w.drain()
}

// Frame visits what an up-to-date frame keeps alive.
func (w *Walker) Frame(f *object.Frame) {
	f.EachValue(w.value)
	if extra := f.Extra; extra != nil {
		if extra.Object != nil {
			w.visit(extra.Object.Value())
		}
		if extra.Generator != nil {
			w.visit(extra.Generator.Value())
		}
	}
}

// Thread visits what a thread keeps alive, and brings its frames up to date.
func (w *Walker) Thread(t *object.Thread) {
	for f := t.Current(); f != nil; f = t.Caller(f) {
		w.Frame(f)
	}
	t.EachHeld(w.value)
}

// Roots visits what an engine keeps alive.
func (w *Walker) Roots(e *object.Engine) {
	for _, t := range e.Threads() {
		w.Thread(t)
	}
	w.values([]object.Value{e.Builtins.Value(), e.Sys.Value(), e.Modules.Value()})
	e.EachState(w.State)
}

func (w *Walker) drain() {
	for n := len(w.pending); n > 0; n = len(w.pending) {
		next := w.pending[n-1]
		w.pending = w.pending[:n-1]
		for i := range next.count {
			w.read(unsafe.Add(next.start, uintptr(i)*next.plan.size), next.plan)
		}
	}
}

func (w *Walker) read(start unsafe.Pointer, p *plan) {
	for i := range p.places {
		place := &p.places[i]
		at := unsafe.Add(start, place.offset)
		target := *(*unsafe.Pointer)(at)
		if target == nil {
			continue
		}
		switch place.kind {
		case value:
			w.visit(*(*object.Value)(at))
		case objectPointer:
			if v := (*object.Header)(target).Value(); v.Shape() != nil {
				w.visit(v)
				break
			}
			fallthrough // the layout of an object, but never made into one
		case pointer:
			if w.inner.add(uintptr(target)) {
				w.pending = append(w.pending, region{target, 1, place.elem})
			}
		case framePointer:
			if f := (*object.Frame)(target); f.Resume == 0 || f.Back == nil { // otherwise its thread has it
				w.Frame(f)
			}
		case slice:
			w.pending = append(w.pending, region{target, len(*(*[]struct{})(at)), place.elem})
		case dynamic:
			w.dynamic(reflect.NewAt(place.typ, at).Elem())
		}
	}
}

func (w *Walker) dynamic(v reflect.Value) {
	if v.Kind() == reflect.Interface {
		w.copied(v.Elem())
	} else if w.inner.add(v.Pointer()) {
		for entry := v.MapRange(); entry.Next(); {
			w.copied(entry.Key())
			w.copied(entry.Value())
		}
	}
}

// copied reads a Go value that has no address.
func (w *Walker) copied(v reflect.Value) {
	if p := w.plans.of(v.Type()); p.matters() {
		addressable := reflect.New(v.Type())
		addressable.Elem().Set(v)
		w.pending = append(w.pending, region{addressable.UnsafePointer(), 1, p})
	}
}

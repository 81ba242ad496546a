package krait

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"github.com/krait/krait/internal/object"
)

// Object is a handle on a Python object, which it keeps alive. It belongs to one engine, and using
// it is using that engine.
type Object struct {
	e   *Engine
	pin *pin
}

// pins is where the search for garbage finds the objects that have handles.
type pins struct {
	held    []*pin
	dropped *atomic.Int64 // how many of them Go has found to be unused
}

type pin struct {
	value   object.Value
	dropped *atomic.Bool
}

func (e *Engine) handle(v object.Value) *Object {
	p := e.pins
	if p.dropped == nil {
		p.dropped = new(atomic.Int64)
	}
	o := &Object{e, &pin{v, new(atomic.Bool)}}
	p.held = append(p.held, o.pin)
	count := p.dropped
	runtime.AddCleanup(o, func(dropped *atomic.Bool) {
		dropped.Store(true)
		count.Add(1)
	}, o.pin.dropped)
	return o
}

// sweep lets go of the objects whose handles are gone, once that is worth a pass.
func (p *pins) sweep() {
	if p.dropped.Load() > int64(len(p.held)/4) {
		p.dropped.Store(0)
		p.held = slices.DeleteFunc(p.held, func(p *pin) bool { return p.dropped.Load() })
	}
}

// release lets go of all objects, whose handles are of no more use.
func (p *pins) release() {
	for _, held := range p.held {
		held.value = object.Nil
	}
	p.held = nil
}

// Call calls the object.
func (o *Object) Call(ctx context.Context, args ...any) (any, error) {
	defer runtime.KeepAlive(o)
	c, err := o.e.enter(ctx)
	if err != nil {
		return nil, err
	}
	return c.result(o.e.call(o.pin.value, args))
}

// Attr returns an attribute. A method is an *Object.
func (o *Object) Attr(ctx context.Context, name string) (any, error) {
	defer runtime.KeepAlive(o)
	c, err := o.e.enter(ctx)
	if err != nil {
		return nil, err
	}
	return c.result(o.e.t.GetAttr(o.pin.value, text(name).Str()))
}

// Decode converts the object to the type that dst points to, and stores it there.
func (o *Object) Decode(ctx context.Context, dst any) error {
	defer runtime.KeepAlive(o)
	c, err := o.e.enter(ctx)
	if err != nil {
		return err
	}
	return c.leave(o.e.decodeTo(o.pin.value, dst))
}

package codes

import (
	"cmp"
	"fmt"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

func init() {
	object.FrameType.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		f := object.As[object.FrameObject](self).Frame()
		return object.String(fmt.Sprintf("<frame at %#x, file %s, line %d, code %s>", self.Address(), strs.Repr(f.Code.Filename), f.Line(), f.Code.Name)), nil
	}
	object.FrameType.Define(defineFrame)

	object.TracebackType.Doc = "Create a new traceback object."
	object.TracebackType.New = object.Fn5("traceback($type, /, tb_next, tb_frame, tb_lasti, tb_lineno)", newTraceback).Call
	object.TracebackType.Define(defineTraceback)
}

func defineFrame(d *object.Definition) {
	type frame = *object.FrameObject
	getter := func(get func(frame) object.Value) object.UnaryFunc {
		return func(_ *object.Thread, self object.Value) (object.Value, error) {
			return get(object.As[object.FrameObject](self)), nil
		}
	}
	d.Getter("f_back", getter(func(o frame) object.Value { return orNone(o.Back()) }))
	d.Getter("f_code", getter(func(o frame) object.Value { return cmp.Or(o.Code().Original, o.Code()).Value() }))
	d.Getter("f_globals", getter(func(o frame) object.Value { return o.Frame().Func.Globals.Value() }))
	d.Getter("f_builtins", getter(func(o frame) object.Value { return o.Frame().Func.Builtins }))
	d.Getter("f_lasti", getter(func(o frame) object.Value { return object.Int(o.Frame().Offset()) }))
	d.Getter("f_locals", getter(func(o frame) object.Value {
		if f := o.Frame(); !keepsVariables(f) {
			return namespace(f)
		}
		return newLocalsProxy(o)
	}))
	d.GetSet("f_lineno", getter(func(o frame) object.Value { return optional(o.Frame().Line()) }), setLine)
	object.MutableField(d, "f_trace", func(o frame) *object.Value { return &o.Trace })

	flag := func(name string, at func(frame) *bool, inverted bool) {
		d.GetSet(name, getter(func(o frame) object.Value { return object.Bool(*at(o) != inverted) }), func(_ *object.Thread, self, v object.Value) error {
			if !v.IsBool() {
				return object.TypeError.Exception("attribute value type must be bool")
			}
			*at(object.As[object.FrameObject](self)) = (v == object.True) != inverted
			return nil
		})
	}
	flag("f_trace_lines", func(o frame) *bool { return &o.NoTraceLines }, true)
	flag("f_trace_opcodes", func(o frame) *bool { return &o.TraceOpcodes }, false)
	d.Methods(object.Fn1("clear($self, /)", clearFrame))
}

func setLine(t *object.Thread, self, v object.Value) error {
	switch {
	case v.IsNil():
		return object.AttributeError.Exception("cannot delete attribute")
	case v.Exact() != object.KindInt:
		return object.ValueError.Exception("lineno must be an integer")
	case t.Tracing.Jump == nil:
		return object.ValueError.Exception("f_lineno can only be set in a trace function")
	}
	line, ok := v.Int64()
	if !ok || line != int64(int32(line)) {
		return object.ValueError.Exception("lineno out of range")
	}
	return t.Tracing.Jump(object.As[object.FrameObject](self), int(line))
}

func clearFrame(t *object.Thread, o *object.FrameObject) (object.Value, error) {
	if o.Running() {
		return object.Nil, object.RuntimeError.Exception("cannot clear an executing frame")
	}
	if g := o.Generator(); g != nil {
		if g.State == object.Suspended {
			return object.Nil, object.RuntimeError.Exception("cannot clear a suspended frame")
		}
		if g.Class() == object.CoroutineType {
			if err := t.Warn(object.RuntimeWarning, "coroutine '"+g.QualName.String()+"' was never awaited"); err != nil {
				t.Engine.Unraisable(t, err, "", g.Value())
			}
		}
		t.Abandon(g)
	}
	clear(o.Frame().Variables())
	o.Trace, o.ExtraLocals = object.Nil, nil
	return object.None, nil
}

// keepsVariables reports whether a frame has variables in its slots: a function's, or those of a running comprehension.
func keepsVariables(f *object.Frame) bool {
	if f.Code.Flags&bytecode.Optimized != 0 {
		return true
	}
	for i, kind := range f.Code.LocalsPlusKinds {
		if kind&bytecode.KindHidden != 0 && !variable(f, i).IsNil() {
			return true
		}
	}
	return false
}

// namespace returns the mapping of a module's or a class's body.
func namespace(f *object.Frame) object.Value {
	if locals := f.Locals(); !locals.IsNil() {
		return locals
	}
	return f.Func.Globals.Value()
}

// variable returns where the value of a frame's variable is: in its slot, or in the cell there.
func variable(f *object.Frame, i int) *object.Value {
	slot := &f.Variables()[i]
	if f.Code.LocalsPlusKinds[i]&(bytecode.KindCell|bytecode.KindFree) != 0 {
		if cell := object.Cast[object.Cell](*slot, object.CellType); cell != nil {
			return &cell.V
		}
	}
	return slot
}

func newTraceback(_ *object.Thread, _, next object.Value, frame *object.FrameObject, lasti, line int) (object.Value, error) {
	tb := object.Cast[object.Traceback](next, object.TracebackType)
	if tb == nil && !next.IsNone() {
		return object.Nil, object.TypeError.Errorf("expected traceback object or None, got '%s'", next.TypeName())
	}
	if line == -1 {
		line = 0
	}
	return object.NewTraceback(tb, frame, lasti, line).Value(), nil
}

func defineTraceback(d *object.Definition) {
	object.Field(d, "tb_frame", func(tb *object.Traceback) object.Value { return tb.Frame.Value() })
	object.Field(d, "tb_lasti", func(tb *object.Traceback) object.Value { return object.Int(tb.Lasti) })
	d.Getter("tb_lineno", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return optional(object.As[object.Traceback](self).Line()), nil
	})
	d.GetSet("tb_next", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return orNone(object.As[object.Traceback](self).Next), nil
	}, setNext)
	d.Methods(object.Fn1("__dir__($self, /)", func(t *object.Thread, _ object.Value) (object.Value, error) {
		return object.NewList(names(t, []string{"tb_frame", "tb_next", "tb_lasti", "tb_lineno"}).Tuple().Items()...).Value(), nil
	}))
}

func setNext(_ *object.Thread, self, v object.Value) error {
	if v.IsNil() {
		return object.TypeError.Exception("can't delete tb_next attribute")
	}
	tb, next := object.As[object.Traceback](self), object.Cast[object.Traceback](v, object.TracebackType)
	if next == nil && !v.IsNone() {
		return object.TypeError.Errorf("expected traceback object, got '%s'", v.TypeName())
	}
	for link := next; link != nil; link = link.Next {
		if link == tb {
			return object.ValueError.Exception("traceback loop detected")
		}
	}
	tb.Next = next
	return nil
}

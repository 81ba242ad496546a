package ops

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
)

// SuperAttr loads super().name, or super(class, self).name if twoArgs. Unless receiver is Nil,
// callee is a function or a built-in method that is yet to be bound to it.
func SuperAttr(t *object.Thread, super, class, self object.Value, name *object.Str, twoArgs bool) (callee, receiver object.Value, err error) {
	if super == classes.SuperType.Value() && class.Kind() == object.KindType && !self.IsNone() {
		typ, err := classes.SuperClass(t, class.AsType(), self)
		if err != nil {
			return object.Nil, object.Nil, err
		}
		if attr := classes.Inherited(class.AsType(), typ, name); !attr.IsNil() {
			if self == typ.Value() {
				self = object.Nil
			} else if object.BindsSelf(attr, self.Type()) {
				return attr, self, nil
			}
			callee, err = t.Describe(attr, self, typ.Value())
			return callee, object.Nil, err
		}
	}
	var proxy object.Value
	if twoArgs {
		proxy, err = t.Call(super, class, self)
	} else {
		proxy, err = t.Call(super)
	}
	if err == nil {
		callee, err = t.GetAttr(proxy, name)
	}
	return callee, object.Nil, err
}

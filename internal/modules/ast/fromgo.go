package astmod

import (
	"reflect"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/internal/object"
)

// converter converts trees in either direction.
type converter struct {
	*classes
	t *object.Thread
}

// FromGo returns the Python form of a tree.
func FromGo(t *object.Thread, tree ast.Mod) (object.Value, error) {
	c, err := classesOf(t)
	if err != nil {
		return object.Nil, err
	}
	return converter{c, t}.exportNode(reflect.ValueOf(tree))
}

func (c converter) exportNode(pointer reflect.Value) (object.Value, error) {
	if err := c.t.Enter(" during ast construction"); err != nil {
		return object.Nil, err
	}
	defer c.t.Leave()
	body := pointer.Elem()
	class := c.byType[body.Type()]
	node := newNode(c.types[class.index])
	for i, f := range class.fields {
		v, err := c.export(body.Field(f.index), f.optional)
		if err == nil {
			err = c.t.SetAttr(node, c.names[class.index][i], v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if class.positioned {
		s := pointer.Interface().(ast.Node).Pos()
		for i, n := range [...]int32{s.Line, s.Col, s.EndLine, s.EndCol} {
			if err := c.t.SetAttr(node, c.positions[i], object.Int(n)); err != nil {
				return object.Nil, err
			}
		}
	}
	return node, nil
}

func (c converter) export(v reflect.Value, optional bool) (object.Value, error) {
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		items := make([]object.Value, v.Len())
		for i := range items {
			var err error
			if items[i], err = c.export(v.Index(i), false); err != nil {
				return object.Nil, err
			}
		}
		return object.ListOf(items).Value(), nil
	case kind == reflect.Uint8:
		return c.operators[c.byType[v.Type()].variants[v.Uint()].index], nil
	case kind == reflect.Int:
		return object.Int(v.Int()), nil
	case kind == reflect.String:
		if optional && v.Len() == 0 {
			return object.None, nil
		}
		return c.t.Constant(v.String())
	case v.IsNil():
		return object.None, nil
	case v.Type() == reflect.TypeFor[any]():
		return c.t.Constant(v.Interface())
	case kind == reflect.Interface, v.Type() == reflect.TypeFor[*string]():
		return c.export(v.Elem(), false)
	}
	return c.exportNode(v)
}

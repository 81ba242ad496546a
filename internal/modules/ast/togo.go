package astmod

import (
	"math/big"
	"reflect"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/object"
)

// ToGo returns the frontend's form of a tree that Python code made, having checked that it can be compiled.
func ToGo(t *object.Thread, v object.Value, mode parser.Mode) (ast.Mod, error) {
	classes, err := classesOf(t)
	if err != nil {
		return nil, err
	}
	c := converter{classes, t}
	want := c.byType[[...]reflect.Type{
		parser.Exec: reflect.TypeFor[ast.Module](), parser.Eval: reflect.TypeFor[ast.Expression](),
		parser.Single: reflect.TypeFor[ast.Interactive](), parser.FuncType: reflect.TypeFor[ast.FunctionType](),
	}[mode]]
	if !v.HasType(c.types[want.index]) {
		return nil, object.TypeError.Errorf("expected %s node, got %s", want.name, v.Type().Name)
	}
	tree, err := c.importNode(v, want)
	if err != nil {
		return nil, err
	}
	return tree.Interface().(ast.Mod), c.validate(tree, ast.Load)
}

func (c converter) importNode(v object.Value, class *class) (reflect.Value, error) {
	pointer := reflect.New(class.layout)
	if err := c.t.Enter(" while traversing '" + class.name + "' node"); err != nil {
		return pointer, err
	}
	defer c.t.Leave()
	body := pointer.Elem()
	if class.positioned {
		if err := c.importSpan(v, class, body.Field(0).Addr().Interface().(*ast.Span)); err != nil {
			return pointer, err
		}
	}
	var unset *field
	for i, f := range class.fields {
		attr, err := c.t.OptionalAttr(v, c.names[class.index][i])
		switch dst := body.Field(f.index); {
		case err != nil, attr.IsNil() && f.list, attr.Absent() && f.optional:
		case attr.IsNil():
			err = missing(f.name, class)
		case f.list:
			err = c.importList(dst, attr, class, f)
		case attr.IsNone() && f.typ.Kind() != reflect.Uint8 && f.typ.Kind() != reflect.Int && f.typ != reflect.TypeFor[any]():
			if unset == nil {
				unset = &f
			}
		default:
			err = c.importValue(dst, attr, f)
		}
		if err != nil {
			return pointer, err
		}
	}
	if unset != nil {
		return pointer, object.ValueError.Errorf("field '%s' is required for %s", unset.name, class.name)
	}
	return pointer, nil
}

func missing(name string, from *class) error {
	return object.TypeError.Errorf(`required field "%s" missing from %s`, name, from.name)
}

func (c converter) importSpan(v object.Value, class *class, s *ast.Span) error {
	parts := [...]*int32{&s.Line, &s.Col, &s.EndLine, &s.EndCol}
	for i, name := range c.positions {
		attr, err := c.t.OptionalAttr(v, name)
		switch {
		case err != nil:
		case i >= 2 && attr.Absent() && class.hasOptionalEnd():
			*parts[i] = *parts[i-2]
		case attr.IsNil():
			err = missing(name.String(), class.root())
		default:
			*parts[i], err = c.importInt(attr)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c converter) importInt(v object.Value) (int32, error) {
	if !v.IsInt() {
		return 0, object.ValueError.Errorf("invalid integer value: %s", c.t.Show(v))
	}
	n, ok := v.Int64()
	if !ok || n != int64(int32(n)) {
		return 0, object.OverflowError.Exception("Python int too large to convert to C int")
	}
	return int32(n), nil
}

func (c converter) importList(dst reflect.Value, v object.Value, class *class, f field) error {
	if v.List() == nil {
		return object.TypeError.Errorf(`%s field "%s" must be a list, not a %s`, class.name, f.name, v.Type().Name)
	}
	items := v.List().Snapshot()
	if len(items) > 0 {
		dst.Set(reflect.MakeSlice(dst.Type(), len(items), len(items)))
	}
	for i, item := range items {
		if item.IsNone() && (f.typ.Kind() == reflect.Interface || f.typ.Kind() == reflect.Pointer) {
			continue // Validation decides whether the list may have a gap.
		} else if err := c.importValue(dst.Index(i), item, f); err != nil {
			return err
		}
	}
	return nil
}

func (c converter) importValue(dst reflect.Value, v object.Value, f field) error {
	switch name := c.typeName(f); name {
	case "int":
		n, err := c.importInt(v)
		dst.SetInt(int64(n))
		return err
	case "constant":
		value, err := c.importConstant(v)
		dst.Set(reflect.ValueOf(&value).Elem())
		return err
	case "identifier", "string":
		if v.Exact() != object.KindStr {
			return object.TypeError.Errorf("AST %s must be of type str", name)
		} else if dst.Kind() == reflect.String {
			dst.SetString(v.Str().String())
		} else {
			dst.Set(reflect.ValueOf(new(v.Str().String())))
		}
		return nil
	}
	class := c.byType[f.typ]
	for i, variant := range class.variants {
		if !v.HasType(c.types[variant.index]) {
			continue
		} else if variant.layout == nil {
			dst.SetUint(uint64(i))
			return nil
		}
		class = variant
		break
	}
	if class.layout == nil {
		return object.TypeError.Errorf("expected some sort of %s, but got %s", class.name, c.t.Show(v))
	}
	node, err := c.importNode(v, class)
	dst.Set(node)
	return err
}

func (c converter) importConstant(v object.Value) (any, error) {
	switch v.Type() {
	case object.NoneType:
		return constant.None{}, nil
	case object.EllipsisType:
		return constant.Ellipsis{}, nil
	case object.BoolType:
		return v == object.True, nil
	case object.IntType:
		if n, ok := v.Int64(); ok {
			return n, nil
		}
		return new(big.Int).Set(v.Big()), nil
	case object.FloatType:
		f, _ := v.Float64()
		return f, nil
	case object.ComplexType:
		return v.Complex().V, nil
	case object.StrType:
		return v.Str().String(), nil
	case object.BytesType:
		return constant.Bytes(v.Bytes().String()), nil
	case object.TupleType:
		items, err := c.importConstants(v)
		return constant.Tuple(items), err
	case object.FrozenSetType:
		items, err := c.importConstants(v)
		return constant.FrozenSet(items), err
	}
	return nil, object.TypeError.Errorf("got an invalid type in Constant: %s", v.Type().Name)
}

func (c converter) importConstants(container object.Value) (items []any, err error) {
	if err := c.t.Enter(" during compilation"); err != nil {
		return nil, err
	}
	defer c.t.Leave()
	err = c.t.Each(container, func(v object.Value) error {
		item, err := c.importConstant(v)
		items = append(items, item)
		return err
	})
	return items, err
}

package astmod

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/krait/krait/frontend/ast"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

var nodeType = object.NewType[object.Instance]("ast.AST", object.ObjectType, object.Subclassable|object.HasDict)

func init() {
	nodeType.New = func(_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
		return newNode(class.AsType()), nil
	}
	nodeType.Init = object.Raw("__init__($self, /, *args, **kwargs)", initNode).Call
	nodeType.Define(func(d *object.Definition) {
		for _, name := range []string{"_fields", "_attributes", "__match_args__"} {
			d.Set(name, object.EmptyTuple.Value())
		}
		d.Methods(object.Fn1("__reduce__($self, /)", reduce))
		d.Getter("__dict__", func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.InstanceDict(self).Value(), nil
		})
	})
}

func newNode(class *object.Type) object.Value { return object.New[object.Instance](class).Value() }

// IsNode reports whether v is an instance of ast.AST.
func IsNode(_ *object.Thread, v object.Value) bool { return v.HasType(nodeType) }

// classes holds an engine's node classes, which Python code may change.
type classes struct {
	*schema
	types     []*object.Type
	names     [][]*object.Str // of each class's fields
	operators []object.Value  // the one instance of each class of operator or context
	positions [4]*object.Str
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	c, err := classesOf(t)
	if err != nil {
		return err
	}
	m.Types(nodeType)
	m.Types(c.types...)
	m.Set("PyCF_ONLY_AST", object.Int(0x400))
	m.Set("PyCF_TYPE_COMMENTS", object.Int(0x1000))
	m.Set("PyCF_ALLOW_TOP_LEVEL_AWAIT", object.Int(0x2000))
	m.Set("PyCF_OPTIMIZED_AST", object.Int(0x8400))
	return nil
}

func classesOf(t *object.Thread) (*classes, error) {
	known := object.State[classes](t)
	if known.schema != nil {
		return known, nil
	}
	c := classes{schema: theSchema()}
	for i, name := range []string{"lineno", "col_offset", "end_lineno", "end_col_offset"} {
		c.positions[i] = t.Intern(name)
	}
	for _, class := range c.classes {
		if err := c.create(t, class); err != nil {
			return nil, err
		}
	}
	for _, class := range c.classes {
		if err := c.annotate(t, class); err != nil {
			return nil, err
		}
	}
	*known = c
	return known, nil
}

func strTuple(names []*object.Str) object.Value {
	tuple := object.MakeTuple(len(names))
	for i, name := range names {
		tuple.Items()[i] = name.Value()
	}
	return tuple.Value()
}

func (c *classes) create(t *object.Thread, class *class) error {
	dict, base := object.NewDict(), nodeType
	var names []*object.Str
	for _, f := range class.fields {
		if names = append(names, t.Intern(f.name)); f.optional {
			dict.SetStr(t.Intern(f.name), object.None)
		}
	}
	fields := strTuple(names)
	dict.SetStr(t.Intern("_fields"), fields)
	dict.SetStr(t.Intern("__match_args__"), fields)
	dict.SetStr(t.Intern("__module__"), t.Intern("ast").Value())
	dict.SetStr(t.Intern("__doc__"), object.String(c.signature(class)))
	if class.base != nil {
		base = c.types[class.base.index]
	} else if class.positioned {
		dict.SetStr(t.Intern("_attributes"), strTuple(c.positions[:]))
		if class.hasOptionalEnd() {
			dict.SetStr(c.positions[2], object.None)
			dict.SetStr(c.positions[3], object.None)
		}
	}
	if class.variants == nil {
		types := object.NewDict().Value()
		dict.SetStr(t.Intern("_field_types"), types)
		dict.SetStr(t.Intern("__annotations__"), types)
	}
	typ, err := t.Call(object.TypeType.Value(), object.String(class.name), object.TupleOf(base.Value()), dict.Value())
	if err != nil {
		return err
	}
	operator := object.Nil
	if class.layout == nil && class.variants == nil {
		operator = newNode(typ.AsType())
	}
	c.types, c.names, c.operators = append(c.types, typ.AsType()), append(c.names, names), append(c.operators, operator)
	return nil
}

// annotate fills _field_types, which can name classes that come later.
func (c *classes) annotate(t *object.Thread, class *class) (err error) {
	for i, f := range class.fields {
		typ := object.StrType.Value()
		if of := c.byType[f.typ]; of != nil {
			typ = c.types[of.index].Value()
		} else if f.typ.Kind() == reflect.Int {
			typ = object.IntType.Value()
		} else if f.typ.Kind() == reflect.Interface {
			typ = object.ObjectType.Value()
		}
		if f.list {
			typ, err = t.GetItem(object.ListType.Value(), typ)
		} else if f.optional {
			typ, err = t.Binary(object.Or, typ, object.None)
		}
		if err != nil {
			return err
		}
		c.types[class.index].Dict().GetString("_field_types").Dict().SetStr(c.names[class.index][i], typ)
	}
	return nil
}

// listed returns the items of a class attribute that is a sequence, if there is one.
func listed(t *object.Thread, node object.Value, name string) ([]object.Value, error) {
	v, err := t.OptionalAttr(node.Type().Value(), t.Intern(name))
	if err != nil || v.IsNil() {
		return nil, err
	}
	return t.Collect(v)
}

func indexOf(names []object.Value, name object.Value) int {
	return slices.IndexFunc(names, func(v object.Value) bool { return v.Str() != nil && v.Str().Equal(name.Str()) })
}

func setField(t *object.Thread, node, name, v object.Value) error {
	if name.Str() == nil {
		return object.TypeError.Errorf("attribute name must be string, not '%s'", name.TypeName())
	}
	return t.SetAttr(node, name.Str(), v)
}

func initNode(t *object.Thread, node object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	fields, err := listed(t, node, "_fields")
	if err != nil {
		return object.Nil, err
	}
	class, positional := node.Type().Name, len(args)-kw.Len()
	if positional > len(fields) {
		plural := "s"
		if len(fields) == 1 {
			plural = ""
		}
		return object.Nil, object.TypeError.Errorf("%s constructor takes at most %d positional argument%s", class, len(fields), plural)
	}
	for i, v := range args {
		var name object.Value
		if i < positional {
			name = fields[i]
		} else if name = kw.Items()[i-positional]; indexOf(fields[:positional], name) >= 0 {
			return object.Nil, object.TypeError.Errorf("%s got multiple values for argument '%s'", class, name.Str())
		} else if indexOf(fields, name) < 0 {
			err = checkAttribute(t, node, name)
		}
		if err == nil {
			err = setField(t, node, name, v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	for _, name := range fields[positional:] {
		if name.Str() != nil && indexOf(kw.Items(), name) < 0 {
			if err := setDefault(t, node, name.Str()); err != nil {
				return object.Nil, err
			}
		}
	}
	return object.None, nil
}

// checkAttribute warns of a keyword that is neither a field nor an attribute.
func checkAttribute(t *object.Thread, node, name object.Value) error {
	attributes, err := listed(t, node, "_attributes")
	if err != nil || indexOf(attributes, name) >= 0 {
		return err
	}
	return t.Warn(object.DeprecationWarning, fmt.Sprintf("%s.__init__ got an unexpected keyword argument '%s'. "+
		"Support for arbitrary keyword arguments is deprecated and will be removed in Python 3.15.", node.TypeName(), name.Str()))
}

// setDefault gives a field that was left out the value that its type implies.
func setDefault(t *object.Thread, node object.Value, name *object.Str) error {
	types, err := t.OptionalAttr(node.Type().Value(), t.Intern("_field_types"))
	if err != nil || types.IsNil() || types.Dict() == nil {
		return err
	}
	c, err := classesOf(t)
	if err != nil {
		return err
	}
	const future = ". This will become an error in Python 3.15."
	contexts := c.byType[reflect.TypeFor[ast.Context]()]
	switch typ := types.Dict().GetStr(name); {
	case typ.IsNil():
		return t.Warn(object.DeprecationWarning, fmt.Sprintf("Field '%s' is missing from %s._field_types"+future, name, node.TypeName()))
	case typ.HasType(object.UnionType):
		return nil // The class has None for it.
	case typ.HasType(alias.Type):
		return t.SetAttr(node, name, object.NewList().Value())
	case typ == c.types[contexts.index].Value():
		return t.SetAttr(node, name, c.operators[contexts.variants[ast.Load].index])
	}
	return t.Warn(object.DeprecationWarning, fmt.Sprintf("%s.__init__ missing 1 required positional argument: '%s'"+future, node.TypeName(), name))
}

// reduce passes None for the leading fields that are set, so that the
// constructor does not warn of them; the state then gives their values.
func reduce(t *object.Thread, node object.Value) (object.Value, error) {
	fields, err := listed(t, node, "_fields")
	if err != nil {
		return object.Nil, err
	}
	state := object.InstanceDict(node)
	var args []object.Value
	for _, name := range fields {
		if name.Str() == nil || state.GetStr(name.Str()).IsNil() {
			break
		}
		args = append(args, object.None)
	}
	return object.TupleOf(node.Type().Value(), object.TupleOf(args...), state.Value()), nil
}

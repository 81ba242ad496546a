package elementtree

import (
	"fmt"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// element is an Element.
type element struct {
	object.Header
	tag, text, tail object.Value // Nil reads as None
	attrib          *object.Dict // nil until there is need of one
	children        []*element
}

func asElement(v object.Value) *element { return object.Cast[element](v, elementType) }

// newElement returns an exact Element, which takes over attrib.
func newElement(tag object.Value, attrib *object.Dict) *element {
	e := object.New[element](elementType)
	e.tag, e.attrib = tag, attrib
	return e
}

func (e *element) attributes() *object.Dict {
	if e.attrib == nil {
		e.attrib = object.NewDict()
	}
	return e.attrib
}

func init() {
	typ := elementType
	typ.Doc = "An XML element: a tag, attributes, text, a tail and a sequence of children."
	typ.New, typ.Init, typ.Repr = blank[element], initElement, reprElement
	typ.Bool = func(t *object.Thread, self object.Value) (bool, error) {
		err := t.Warn(object.DeprecationWarning, "Testing an element's truth value will always return True in future versions.  "+
			"Use specific 'len(elem)' or 'elem is not None' test instead.")
		return len(object.As[element](self).children) > 0, err
	}
	typ.Len = func(_ *object.Thread, self object.Value) (int, error) {
		return len(object.As[element](self).children), nil
	}
	typ.GetItem, typ.SetItem = getChildren, setChildren
	typ.Define(func(d *object.Definition) {
		d.Set("__module__", object.Name(home).Value()) // instances have it too
		defineFields(d)
		defineAttributeMethods(d)
		defineChildMethods(d)
		defineSearches(d)
		defineCopying(d)
	})
}

// checkArgs checks the number of a constructor's positional arguments, of which the last is optional.
func checkArgs(name string, given, most int) error {
	switch {
	case given > most:
		return object.TypeError.Errorf("%s() takes at most %d arguments (%d given)", name, most, given)
	case given < most-1 && most == 2:
		return object.TypeError.Errorf("%s() takes at least 1 argument (%d given)", name, given)
	case given < most-1:
		return object.TypeError.Errorf("%s() takes at least %d arguments (%d given)", name, most-1, given)
	}
	return nil
}

func errNotDict(v object.Value) error {
	return object.TypeError.Errorf("attrib must be dict, not %s", v.TypeName())
}

// gatherAttributes returns a new dict, or nil, from the arguments after the tag, which is at the
// given position: a dict, by position or as attrib, and then the other keywords.
func gatherAttributes(t *object.Thread, name string, args []object.Value, kw *object.Tuple, position int) (attrib *object.Dict, _ error) {
	values := args[len(args)-kw.Len():]
	byName := -1
	if len(args)-kw.Len() > position {
		if attrib = args[position].Dict(); attrib == nil {
			return nil, object.TypeError.Errorf("%s() argument %d must be dict, not %s", name, position+1, shownType(args[position]))
		}
	} else {
		for i, key := range kw.Items() {
			if key.Str().String() != "attrib" {
				continue
			}
			if attrib, byName = values[i].Dict(), i; attrib == nil {
				return nil, errNotDict(values[i])
			}
		}
	}
	switch {
	case attrib != nil && attrib.Len() > 0:
		attrib = attrib.CopyWithRoom(kw.Len())
	case kw.Len() > 0:
		attrib = object.NewDictSized(kw.Len())
	default:
		return nil, nil
	}
	for i, key := range kw.Items() {
		if i == byName {
			continue
		}
		if err := attrib.Set(t, key, values[i]); err != nil {
			return nil, err
		}
	}
	return attrib, nil
}

func errFirstArgument(function string, v object.Value) error {
	return object.TypeError.Errorf("%s() argument 1 must be %s, not %s", function, elementType.FullName(), shownType(v))
}

func shownType(v object.Value) string {
	if v.IsNone() {
		return "None"
	}
	return v.TypeName()
}

func initElement(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if err := checkArgs("Element", len(args)-kw.Len(), 2); err != nil {
		return object.Nil, err
	}
	attrib, err := gatherAttributes(t, "Element", args, kw, 1)
	if err != nil {
		return object.Nil, err
	}
	e := object.As[element](self)
	if e.tag, e.text, e.tail = args[0], object.Nil, object.Nil; attrib != nil {
		e.attrib = attrib
	}
	return object.None, nil
}

func subElement(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	if err := checkArgs("SubElement", len(args)-kw.Len(), 3); err != nil {
		return object.Nil, err
	}
	parent := asElement(args[0])
	if parent == nil {
		return object.Nil, errFirstArgument("SubElement", args[0])
	}
	attrib, err := gatherAttributes(t, "SubElement", args, kw, 2)
	if err != nil {
		return object.Nil, err
	}
	child := newElement(args[1], attrib)
	return object.Result(child, parent.append(t, child))
}

func reprElement(t *object.Thread, self object.Value) (object.Value, error) {
	if !t.EnterRepr(self) {
		return object.Nil, object.RuntimeError.Errorf("reentrant call inside %s.__repr__", self.TypeName())
	}
	defer t.LeaveRepr()
	text, err := containers.AppendRepr(t, []byte("<Element "), object.As[element](self).tag.OrNone())
	return object.Result(object.StrFromBytes(fmt.Appendf(text, " at %#x>", self.Address())), err)
}

func defineFields(d *object.Definition) {
	field := func(name string, get object.UnaryFunc, set func(*element, object.Value) error) {
		d.GetSet(name, get, func(_ *object.Thread, self, v object.Value) error {
			if v.IsNil() {
				return object.AttributeError.Exception("can't delete element attribute")
			}
			return set(object.As[element](self), v)
		})
	}
	plain := func(name string, at func(*element) *object.Value) {
		field(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
			return at(object.As[element](self)).OrNone(), nil
		}, func(e *element, v object.Value) error { *at(e) = v; return nil })
	}
	plain("tag", func(e *element) *object.Value { return &e.tag })
	plain("text", func(e *element) *object.Value { return &e.text })
	plain("tail", func(e *element) *object.Value { return &e.tail })
	field("attrib", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.As[element](self).attributes().Value(), nil
	}, func(e *element, v object.Value) error {
		if v.Dict() == nil {
			return errNotDict(v)
		}
		e.attrib = v.Dict()
		return nil
	})
}

func defineAttributeMethods(d *object.Definition) {
	list := func(name string, item func(key, value object.Value) object.Value) *object.Spec {
		return object.Fn1(name+"($self, /)", func(_ *object.Thread, e *element) (object.Value, error) {
			if e.attrib == nil {
				return object.NewList().Value(), nil
			}
			items := make([]object.Value, 0, e.attrib.Len())
			for key, value := range e.attrib.All() {
				items = append(items, item(key, value))
			}
			return object.ListOf(items).Value(), nil
		})
	}
	d.Methods(
		object.Fn3("get($self, /, key, default=None)", func(t *object.Thread, e *element, key, fallback object.Value) (object.Value, error) {
			if e.attrib != nil {
				if v, err := e.attrib.Get(t, key); !v.IsNil() || err != nil {
					return v, err
				}
			}
			return fallback, nil
		}).WithDoc("Return the value of an attribute, or default."),
		object.Fn3("set($self, key, value, /)", func(t *object.Thread, e *element, key, value object.Value) (object.Value, error) {
			return containers.Done(e.attributes().Set(t, key, value))
		}).WithDoc("Set an attribute."),
		list("keys", func(key, _ object.Value) object.Value { return key }).WithDoc("Return a list of the attributes' names."),
		list("items", func(key, value object.Value) object.Value { return object.TupleOf(key, value) }).
			WithDoc("Return a list of the attributes, as pairs."),
		object.Fn1("clear($self, /)", func(_ *object.Thread, e *element) (object.Value, error) {
			e.text, e.tail, e.attrib, e.children = object.Nil, object.Nil, nil, nil
			return object.None, nil
		}).WithDoc("Remove the children, the attributes, the text and the tail."),
		object.Fn3("makeelement($self, tag, attrib, /)", func(_ *object.Thread, _ *element, tag object.Value, attrib *object.Dict) (object.Value, error) {
			return newElement(tag, attrib.Copy()).Value(), nil
		}).WithDoc("Return a new element."),
		object.Fn1("__sizeof__($self, /)", func(_ *object.Thread, e *element) (object.Value, error) {
			return object.Int(int(unsafe.Sizeof(*e)) + cap(e.children)*childSize), nil
		}),
	)
}

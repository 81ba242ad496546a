package elementtree

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

func defineCopying(d *object.Definition) {
	d.Methods(
		object.Fn1("__copy__($self, /)", func(_ *object.Thread, e *element) (object.Value, error) {
			twin := newElement(e.tag, e.attrib)
			twin.text, twin.tail, twin.children = e.text, e.tail, slices.Clone(e.children)
			return twin.Value(), nil
		}),
		object.Fn2("__deepcopy__($self, memo, /)", func(t *object.Thread, e *element, memo *object.Dict) (object.Value, error) {
			return object.Result((&copier{t: t, memo: memo}).element(e))
		}),
		object.Fn1("__getstate__($self, /)", getState),
		object.Fn2("__setstate__($self, state, /)", setState),
	)
}

// copier makes deep copies. It does the usual parts of a tree itself, and keeps copy.deepcopy's memo
// as that would, so that what is shared stays shared.
type copier struct {
	t        *object.Thread
	memo     *object.Dict
	deepcopy object.Value // Nil until it is needed
}

func idOf(v object.Value) object.Value { return object.Int(int(v.Address())) }

func (c *copier) element(e *element) (twin *element, err error) {
	if err := c.t.Enter(""); err != nil {
		return nil, err
	}
	defer c.t.Leave()
	twin = newElement(object.Nil, nil)
	part := func(v object.Value) (copied object.Value) {
		if err == nil {
			copied, err = c.value(v)
		}
		return copied
	}
	if twin.tag = part(e.tag); e.attrib != nil {
		if attrib := part(e.attrib.Value()); err == nil {
			if twin.attrib = attrib.Dict(); twin.attrib == nil {
				err = errNotDict(attrib)
			}
		}
	}
	twin.text, twin.tail = part(e.text), part(e.tail)
	twin.children = make([]*element, 0, len(e.children))
	for i := 0; i < len(e.children) && err == nil; i++ {
		if v := part(e.children[i].Value()); err == nil {
			var child *element
			child, err = toChild(v)
			twin.children = append(twin.children, child)
		}
	}
	if err == nil {
		err = c.memo.Set(c.t, idOf(e.Value()), twin.Value())
	}
	return twin, err
}

func (c *copier) value(v object.Value) (copied object.Value, err error) {
	if v.Absent() || v.Exact() == object.KindStr {
		return v, nil
	}
	if v.Type() == elementType || v.Exact() == object.KindDict && holdsOnlyStrs(v.Dict()) {
		if copied, err = c.memo.Get(c.t, idOf(v)); !copied.IsNil() || err != nil {
			return copied, err
		}
		if v.Type() == elementType {
			return object.Result(c.element(object.As[element](v)))
		}
		copied = v.Dict().Copy().Value()
		return copied, c.memo.Set(c.t, idOf(v), copied)
	}
	if c.deepcopy.IsNil() {
		if c.deepcopy, err = c.t.ImportFrom("copy", "deepcopy"); err != nil {
			return object.Nil, err
		}
	}
	return c.t.Call(c.deepcopy, v, c.memo.Value())
}

func holdsOnlyStrs(d *object.Dict) bool {
	for key, value := range d.All() {
		if key.Exact() != object.KindStr || value.Exact() != object.KindStr {
			return false
		}
	}
	return true
}

// getState returns what is the __dict__ of the library's own Element, so that either reads the other's pickles.
func getState(t *object.Thread, e *element) (object.Value, error) {
	attrib := e.attrib
	if attrib == nil {
		attrib = object.NewDict()
	}
	state := object.NewDictSized(5)
	state.SetStr(t.Intern("tag"), e.tag.OrNone())
	state.SetStr(t.Intern("_children"), e.childList(0, 1, len(e.children)))
	state.SetStr(t.Intern("attrib"), attrib.Value())
	state.SetStr(t.Intern("text"), e.text.OrNone())
	state.SetStr(t.Intern("tail"), e.tail.OrNone())
	return state.Value(), nil
}

func setState(t *object.Thread, e *element, v object.Value) (_ object.Value, err error) {
	if v.Exact() != object.KindDict {
		return object.Nil, object.TypeError.Errorf("Don't know how to unpickle \"%s\" as an Element", t.Show(v))
	}
	state := v.Dict()
	for key := range state.All() {
		if name := key.Str(); name == nil {
			return object.Nil, object.TypeError.Exception("keywords must be strings")
		} else if !slices.Contains([]string{"tag", "_children", "attrib", "text", "tail"}, name.String()) {
			return object.Nil, object.TypeError.Errorf("this function got an unexpected keyword argument '%s'", name)
		}
	}
	restored := *e
	restored.tag, restored.text, restored.tail = state.GetString("tag"), state.GetString("text"), state.GetString("tail")
	if attrib := state.GetString("attrib"); !attrib.IsNil() {
		if restored.attrib = attrib.Dict(); restored.attrib == nil {
			return object.Nil, errNotDict(attrib)
		}
	}
	switch children := state.GetString("_children"); {
	case restored.tag.IsNil():
		err = object.TypeError.Exception("tag may not be NULL")
	case children.IsNil():
	case children.List() == nil:
		err = object.TypeError.Exception("'_children' is not a list")
	default:
		restored.children, err = toChildren(children.List().Snapshot())
	}
	if err == nil {
		*e = restored
	}
	return containers.Done(err)
}

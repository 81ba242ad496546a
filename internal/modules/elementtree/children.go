package elementtree

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

const childSize = 8

// makeRoom prepares for n more children. Few elements have just one or two.
func (e *element) makeRoom(t *object.Thread, n int) error {
	if len(e.children)+n <= cap(e.children) {
		return nil
	}
	if err := t.CheckSize(len(e.children)+n, childSize); err != nil {
		return err
	}
	e.children = slices.Grow(e.children, max(n, 4))
	return nil
}

func (e *element) append(t *object.Thread, child *element) error {
	err := e.makeRoom(t, 1)
	if err == nil {
		e.children = append(e.children, child)
	}
	return err
}

func toChild(v object.Value) (*element, error) {
	if child := asElement(v); child != nil {
		return child, nil
	}
	return nil, object.TypeError.Errorf("expected an Element, not \"%s\"", v.TypeName())
}

func toChildren(items []object.Value) (children []*element, err error) {
	children = make([]*element, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		children[i], err = toChild(items[i])
	}
	return children, err
}

// collect returns the items of an iterable, or complains that v is none.
func collect(t *object.Thread, v object.Value, complaint string) ([]object.Value, error) {
	if !object.Iterable(v) {
		return nil, object.TypeError.Exception(complaint)
	}
	return t.Collect(v)
}

// position converts a subscript that is no slice. The result may be out of range.
func (e *element) position(t *object.Thread, key object.Value) (int, error) {
	if key.Type().Index == nil {
		return 0, object.TypeError.Exception("element indices must be integers")
	}
	i, err := t.AsIndex(key, object.IndexError)
	if i < 0 {
		i += len(e.children)
	}
	return i, err
}

// pastLastChild ends every loop over an element, which has no __iter__.
var pastLastChild = object.Name("child index out of range")

func getChildren(t *object.Thread, self, key object.Value) (object.Value, error) {
	e := object.As[element](self)
	if i, ok := key.Small(); ok && uint64(i) < uint64(len(e.children)) {
		return e.children[i].Value(), nil
	}
	if slice := key.Slice(); slice != nil {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return object.Nil, err
		}
		start, _, count := bounds.Fit(len(e.children))
		return e.childList(start, bounds.Step, count), nil
	}
	switch i, err := e.position(t, key); {
	case err != nil:
		return object.Nil, err
	case i < 0 || i >= len(e.children):
		return object.Nil, object.NewException(object.IndexError, pastLastChild.Value())
	default:
		return e.children[i].Value(), nil
	}
}

func (e *element) childList(start, step, count int) object.Value {
	items := make([]object.Value, count)
	for i := range items {
		items[i] = e.children[start+i*step].Value()
	}
	return object.ListOf(items).Value()
}

func setChildren(t *object.Thread, self, key, v object.Value) error {
	e := object.As[element](self)
	if slice := key.Slice(); slice != nil {
		bounds, err := slice.Bounds(t)
		if err != nil {
			return err
		} else if v.IsNil() {
			e.deleteSlice(bounds)
			return nil
		}
		return e.assignSlice(t, bounds, v)
	}
	switch i, err := e.position(t, key); {
	case err != nil:
		return err
	case i < 0 || i >= len(e.children):
		return object.IndexError.Exception("child assignment index out of range")
	case v.IsNil():
		e.deleteAt(i)
		return nil
	default:
		child, err := toChild(v)
		if err == nil {
			e.children[i] = child
		}
		return err
	}
}

// deleteAt takes constant time at either end, where a program that streams a document removes.
func (e *element) deleteAt(i int) {
	if i == 0 && len(e.children) > 1 {
		e.children[0], e.children = nil, e.children[1:]
	} else {
		e.children = slices.Delete(e.children, i, i+1)
	}
}

func (e *element) deleteSlice(bounds object.Bounds) {
	start, _, count := bounds.Fit(len(e.children))
	if bounds.Step == 1 {
		e.children = slices.Delete(e.children, start, start+count)
		return
	}
	for i := range count {
		e.children[start+i*bounds.Step] = nil
	}
	e.children = slices.DeleteFunc(e.children, func(child *element) bool { return child == nil })
}

func (e *element) assignSlice(t *object.Thread, bounds object.Bounds, v object.Value) error {
	items, err := collect(t, v, "assignment expects an iterable")
	if err != nil {
		return err
	}
	start, _, count := bounds.Fit(len(e.children))
	if bounds.Step != 1 && len(items) != count {
		return object.ValueError.Errorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), count)
	}
	children, err := toChildren(items)
	if err == nil {
		err = e.makeRoom(t, len(children)-count)
	}
	switch {
	case err != nil:
	case bounds.Step == 1:
		e.children = slices.Replace(e.children, start, start+count, children...)
	default:
		for i, child := range children {
			e.children[start+i*bounds.Step] = child
		}
	}
	return err
}

func defineChildMethods(d *object.Definition) {
	d.Methods(
		object.Fn2("append($self, subelement, /)", func(t *object.Thread, e *element, v object.Value) (object.Value, error) {
			child := asElement(v)
			if child == nil {
				return object.Nil, errFirstArgument("append", v)
			}
			return containers.Done(e.append(t, child))
		}).WithDoc("Add a child at the end."),
		object.Fn2("extend($self, elements, /)", extend).WithDoc("Add children at the end."),
		object.Fn3("insert($self, index, subelement, /)", func(t *object.Thread, e *element, i int, child *element) (object.Value, error) {
			if err := e.makeRoom(t, 1); err != nil {
				return object.Nil, err
			}
			i, _, _ = object.Bounds{Start: i, Step: 1}.Fit(len(e.children))
			e.children = slices.Insert(e.children, i, child)
			return object.None, nil
		}).WithDoc("Add a child before the given position."),
		object.Fn2("remove($self, subelement, /)", remove).WithDoc("Remove a child."),
	)
}

func extend(t *object.Thread, e *element, iterable object.Value) (object.Value, error) {
	items, err := collect(t, iterable, "'elements' must be an iterable")
	for i := 0; i < len(items) && err == nil; i++ {
		var child *element
		if child, err = toChild(items[i]); err == nil {
			err = e.append(t, child)
		}
	}
	return containers.Done(err)
}

func remove(t *object.Thread, e, unwanted *element) (object.Value, error) {
	for i := 0; i < len(e.children); i++ {
		child := e.children[i]
		found := child == unwanted
		if !found && (child.Class() != elementType || unwanted.Class() != elementType) {
			var err error
			if found, err = t.Equal(child.Value(), unwanted.Value()); err != nil {
				return object.Nil, err
			}
		}
		if found {
			if i < len(e.children) { // __eq__ may have removed it
				e.deleteAt(i)
			}
			return object.None, nil
		}
	}
	return object.Nil, object.ValueError.Exception("list.remove(x): x not in list")
}

package elementtree

import (
	"strings"

	"github.com/krait/krait/internal/object"
)

func defineSearches(d *object.Definition) {
	d.Methods(
		object.Fn3("find($self, /, path, namespaces=None)", find).WithDoc("Return the first element that matches a tag or a path, or None."),
		object.Fn4("findtext($self, /, path, default=None, namespaces=None)", findText).
			WithDoc("Return the text of the first element that matches a tag or a path, or default."),
		object.Fn3("findall($self, /, path, namespaces=None)", findAll).WithDoc("Return a list of the elements that match a tag or a path."),
		object.Fn3("iterfind($self, /, path, namespaces=None)", func(t *object.Thread, self, path, namespaces object.Value) (object.Value, error) {
			return followPath(t, "iterfind", self, path, namespaces)
		}).WithDoc("Iterate over the elements that match a tag or a path."),
		object.Fn2("iter($self, /, tag=None)", func(_ *object.Thread, e *element, tag object.Value) (object.Value, error) {
			it := newIterator(e)
			if text, _ := textOf(tag); text != "*" && !tag.IsNone() {
				it.tag = tag
			}
			return it.Value(), nil
		}).WithDoc("Iterate over the element and all below it, in document order, or over those with a tag."),
		object.Fn1("itertext($self, /)", func(_ *object.Thread, e *element) (object.Value, error) {
			it := newIterator(e)
			it.yieldsText = true
			return it.Value(), nil
		}).WithDoc("Iterate over the text inside the element, in document order."),
	)
}

// textOf returns the content of a str or a bytes.
func textOf(v object.Value) (_ string, ok bool) {
	if s := v.Str(); s != nil {
		return s.String(), true
	} else if b := v.Bytes(); b != nil {
		return b.String(), true
	}
	return "", false
}

// isTag reports whether a search is just for children with a tag.
func isTag(path, namespaces object.Value) bool {
	text, ok := textOf(path)
	if !ok || !namespaces.IsNone() || len(text) > 2 && (text[:2] == "{}" || strings.HasPrefix(text, "{*}")) {
		return false
	}
	inURI := false
	for i := range len(text) {
		switch text[i] {
		case '{', '}':
			inURI = text[i] == '{'
		case '/', '*', '[', '@', '.':
			if !inURI {
				return false
			}
		}
	}
	return true
}

// followPath leaves a search to the function of the same name in ElementPath.
func followPath(t *object.Thread, function string, args ...object.Value) (_ object.Value, err error) {
	s := object.State[state](t)
	if s.paths.IsNil() {
		if s.paths, err = t.Import("xml.etree.ElementPath"); err != nil {
			return object.Nil, err
		}
	}
	return t.CallMethod(s.paths, t.Intern(function), args...)
}

func (e *element) hasTag(t *object.Thread, tag object.Value) (bool, error) {
	own := e.tag.OrNone()
	if own.Exact() == object.KindStr && tag.Exact() == object.KindStr {
		return object.As[object.Str](own).String() == object.As[object.Str](tag).String(), nil
	}
	return t.Equal(own, tag)
}

// childWith returns the first child with a tag from position i on, or nil, and where to go on.
func (e *element) childWith(t *object.Thread, tag object.Value, i int) (_ *element, next int, _ error) {
	for ; i < len(e.children); i++ {
		child := e.children[i]
		if matches, err := child.hasTag(t, tag); err != nil {
			return nil, i, err
		} else if matches {
			return child, i + 1, nil
		}
	}
	return nil, i, nil
}

func find(t *object.Thread, e *element, path, namespaces object.Value) (object.Value, error) {
	if !isTag(path, namespaces) {
		return followPath(t, "find", e.Value(), path, namespaces)
	}
	if child, _, err := e.childWith(t, path, 0); child != nil || err != nil {
		return object.Result(child, err)
	}
	return object.None, nil
}

func findText(t *object.Thread, e *element, path, fallback, namespaces object.Value) (object.Value, error) {
	if !isTag(path, namespaces) {
		return followPath(t, "findtext", e.Value(), path, fallback, namespaces)
	}
	switch child, _, err := e.childWith(t, path, 0); {
	case err != nil:
		return object.Nil, err
	case child == nil:
		return fallback, nil
	case child.text.Absent():
		return object.String(""), nil
	default:
		return child.text, nil
	}
}

func findAll(t *object.Thread, e *element, path, namespaces object.Value) (object.Value, error) {
	if !isTag(path, namespaces) {
		return followPath(t, "findall", e.Value(), path, namespaces)
	}
	found := object.NewList()
	for i := 0; ; {
		child, next, err := e.childWith(t, path, i)
		if i = next; child == nil {
			return object.Result(found, err)
		}
		found.Append(child.Value())
	}
}

// iterator walks a tree in document order. It follows changes to what it has not reached yet.
type iterator struct {
	object.Header
	root       *element // until it has been visited
	open       []cursor
	room       [4]cursor    `reach:"-"`
	tag        object.Value // or Nil for all
	yieldsText bool
}

// cursor is an open element, and how many of its children have been visited.
type cursor struct {
	parent  *element
	visited int
}

func newIterator(root *element) *iterator {
	it := object.New[iterator](iteratorType)
	it.root, it.open = root, it.room[:0]
	return it
}

func init() {
	iteratorType.Iter = object.SelfIter
	iteratorType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		it := object.As[iterator](self)
		for {
			e, isEntering := it.step()
			if e == nil {
				return object.Nil, nil
			}
			// An element can be its own descendant, and then the walk never ends.
			if err := t.CheckRoom(len(it.open), 2*childSize); err != nil {
				return object.Nil, err
			}
			if v, err := it.yield(t, e, isEntering); !v.IsNil() || err != nil {
				return v, err
			}
			if err := t.Poll(); err != nil {
				return object.Nil, err
			}
		}
	}
}

// step enters or leaves the next element. It returns nil instead of leaving the root.
func (it *iterator) step() (e *element, isEntering bool) {
	if e, it.root = it.root, nil; e == nil {
		last := len(it.open) - 1
		if last < 0 {
			return nil, false
		}
		top := &it.open[last]
		if top.visited >= len(top.parent.children) {
			if it.open = it.open[:last]; last == 0 {
				return nil, false
			}
			return top.parent, false
		}
		e = top.parent.children[top.visited]
		top.visited++
	}
	it.open = append(it.open, cursor{parent: e})
	return e, true
}

// yield returns the item that a step gives, or Nil.
func (it *iterator) yield(t *object.Thread, e *element, isEntering bool) (v object.Value, err error) {
	wanted := isEntering
	switch v = e.Value(); {
	case it.yieldsText:
		if v = e.tail; isEntering {
			v = e.text
		}
		if wanted = !v.Absent(); wanted {
			wanted, err = t.Truth(v)
		}
	case isEntering && !it.tag.IsNil():
		wanted, err = e.hasTag(t, it.tag)
	}
	if !wanted || err != nil {
		return object.Nil, err
	}
	return v, nil
}

// Package elementtree is the module _elementtree, on the parser of package xmlpush.
//
// It is part of the engine's insides and is not offered as an API.
package elementtree

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/classes"
)

const home = "xml.etree.ElementTree"

var (
	elementType  = object.NewType[element](home+".Element", object.ObjectType, object.Subclassable|object.WeakReferable)
	builderType  = object.NewType[builder](home+".TreeBuilder", object.ObjectType, object.Subclassable)
	parserType   = object.NewType[parser](home+".XMLParser", object.ObjectType, object.Subclassable)
	iteratorType = object.NewType[iterator]("_elementtree._element_iterator", object.ObjectType, 0)
)

// state is an engine's part of the module. Each field is nil until it is set or needed.
type state struct {
	parseError                *object.Type
	paths                     object.Value // the module ElementPath
	commentFactory, piFactory object.Value
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	parseError, err := parseErrorClass(t)
	if err != nil {
		return err
	}
	m.Types(elementType, builderType, parserType, parseError)
	m.Functions(
		object.Raw("SubElement(parent, tag, attrib={}, **extra)", subElement).WithDoc("Return a new element, appended to parent."),
		object.Fn2("_set_factories(comment_factory, pi_factory, /)", setFactories).
			WithDoc("Set how a TreeBuilder makes comments and processing instructions, and return the old factories."),
	)
	return nil
}

func parseErrorClass(t *object.Thread) (_ *object.Type, err error) {
	s := object.State[state](t)
	if s.parseError == nil {
		s.parseError, err = classes.NewClass(t, home, "ParseError", object.NewDict(), object.SyntaxError.Value())
	}
	return s.parseError, err
}

func setFactories(t *object.Thread, comment, pi object.Value) (object.Value, error) {
	switch {
	case !comment.IsNone() && !object.Callable(comment):
		return object.Nil, object.TypeError.Errorf("Comment factory must be callable, not %s", comment.TypeName())
	case !pi.IsNone() && !object.Callable(pi):
		return object.Nil, object.TypeError.Errorf("PI factory must be callable, not %s", pi.TypeName())
	}
	s := object.State[state](t)
	old := object.TupleOf(s.commentFactory.OrNone(), s.piFactory.OrNone())
	s.commentFactory, s.piFactory = comment, pi
	return old, nil
}

// blank is the __new__ of a type whose instances start zeroed, and are set up by __init__.
func blank[T any](_ *object.Thread, class object.Value, _ []object.Value, _ *object.Tuple) (object.Value, error) {
	return any(object.New[T](class.AsType())).(interface{ Value() object.Value }).Value(), nil
}

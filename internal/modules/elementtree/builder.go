package elementtree

import (
	"sync"

	"github.com/krait/krait/internal/object"
)

// builder is a TreeBuilder. With a factory, its nodes need not be Elements.
type builder struct {
	object.Header
	root object.Value
	open []object.Value

	// Text waits until the next markup, and then goes to the last node: as its text if that has
	// just been opened, or else as its tail.
	last     object.Value
	isInside bool
	pieces   []object.Value // from calls of data
	text     []byte         // from a parser, after those

	elementFactory, commentFactory, piFactory object.Value // each may be Absent
	insertsComments, insertsPIs               bool

	report object.Value            // takes the events that a pull parser has asked for
	events [numEvents]object.Value // the name of each of those, or Nil
}

// event is something that a pull parser can ask to be told of.
type event uint8

const (
	startEvent event = iota
	endEvent
	commentEvent
	piEvent
	startNSEvent
	endNSEvent
	numEvents
)

var eventNames = [numEvents]string{"start", "end", "comment", "pi", "start-ns", "end-ns"}

var builderInit = sync.OnceValue(func() *object.Spec {
	return object.Fn6("TreeBuilder($self, /, element_factory=None, *, comment_factory=None, pi_factory=None, insert_comments=False, insert_pis=False)", initBuilder)
})

func initBuilder(t *object.Thread, b *builder, element, comment, pi object.Value, insertsComments, insertsPIs bool) (object.Value, error) {
	s := object.State[state](t)
	if comment.IsNone() {
		comment = s.commentFactory
	}
	if pi.IsNone() {
		pi = s.piFactory
	}
	b.elementFactory, b.commentFactory, b.piFactory = element, comment, pi
	b.insertsComments, b.insertsPIs = insertsComments, insertsPIs
	return object.None, nil
}

func init() {
	typ := builderType
	typ.Doc = "Builds a tree of elements from calls of start, data and end."
	typ.New = blank[builder]
	typ.Init = func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		return builderInit().Call(t, self, args, kw)
	}
	typ.Define(func(d *object.Definition) {
		d.Set("__module__", object.Name(home).Value())
		d.Methods(
			object.Fn3("start($self, tag, attrs, /)", start).WithDoc("Open an element, and return it."),
			object.Fn2("end($self, tag, /)", func(t *object.Thread, b *builder, _ object.Value) (object.Value, error) { return b.end(t) }).
				WithDoc("Close the open element, and return it."),
			object.Fn2("data($self, data, /)", func(_ *object.Thread, b *builder, piece object.Value) (object.Value, error) {
				b.addPiece(piece)
				return object.None, nil
			}).WithDoc("Add text."),
			object.Fn2("comment($self, text, /)", comment).WithDoc("Return a comment, made by the factory."),
			object.Fn3("pi($self, target, text=None, /)", instruction).WithDoc("Return a processing instruction, made by the factory."),
			object.Fn1("close($self, /)", func(_ *object.Thread, b *builder) (object.Value, error) { return b.root.OrNone(), nil }).
				WithDoc("Return the root."),
		)
	})
}

func (b *builder) addText(t *object.Thread, text string) error {
	b.text = append(b.text, text...)
	return t.CheckSize(len(b.text), 1)
}

func (b *builder) addPiece(piece object.Value) {
	if len(b.text) > 0 {
		b.pieces, b.text = append(b.pieces, object.StrFromBytes(b.text).Value()), b.text[:0]
	}
	b.pieces = append(b.pieces, piece)
}

// takeText returns the text that is waiting, or Nil.
func (b *builder) takeText(t *object.Thread) (text object.Value, err error) {
	if len(b.text) > 0 {
		if text, b.text = t.Strs.FromBytes(b.text).Value(), b.text[:0]; len(b.pieces) == 0 {
			return text, nil
		}
		b.pieces = append(b.pieces, text)
	}
	pieces := b.pieces
	switch b.pieces = b.pieces[:0]; len(pieces) {
	case 0:
		return object.Nil, nil
	case 1:
		return pieces[0], nil
	}
	return t.CallMethod(object.String(""), t.Intern("join"), object.TupleOf(pieces...))
}

// flush gives the waiting text to its node. Text before the root has none.
func (b *builder) flush(t *object.Thread) error {
	text, err := b.takeText(t)
	node, name := b.last, "tail"
	if text.IsNil() || node.IsNil() || err != nil {
		return err
	}
	if node.Type() == elementType {
		field := &object.As[element](node).tail
		if b.isInside {
			field = &object.As[element](node).text
		}
		if field.Absent() {
			*field = text
			return nil
		}
	}
	if b.isInside {
		name = "text"
	}
	earlier, err := t.GetAttr(node, t.Intern(name))
	if err == nil && !earlier.IsNone() {
		text, err = t.Binary(object.Add, earlier, text)
	}
	if err != nil {
		return err
	}
	return t.SetAttr(node, t.Intern(name), text)
}

// adopt appends a node to the innermost open one.
func (b *builder) adopt(t *object.Thread, node object.Value) error {
	parent := b.open[len(b.open)-1]
	if parent.Type() != elementType {
		_, err := t.CallMethod(parent, t.Intern("append"), node)
		return err
	}
	child, err := toChild(node)
	if err != nil {
		return err
	}
	return object.As[element](parent).append(t, child)
}

// announce reports an event if it has been asked for, and returns its subject.
func (b *builder) announce(t *object.Thread, e event, subject object.Value) (object.Value, error) {
	if name := b.events[e]; !name.IsNil() {
		if _, err := t.Call(b.report, object.TupleOf(name, subject)); err != nil {
			return object.Nil, err
		}
	}
	return subject, nil
}

// start opens an element, which takes over attrib. That may be nil.
func start(t *object.Thread, b *builder, tag object.Value, attrib *object.Dict) (node object.Value, err error) {
	switch err = b.flush(t); {
	case err != nil:
	case b.elementFactory.Absent():
		node = newElement(tag, attrib).Value()
	case attrib == nil:
		node, err = t.Call(b.elementFactory, tag, object.NewDict().Value())
	default:
		node, err = t.Call(b.elementFactory, tag, attrib.Value())
	}
	switch {
	case err != nil:
	case len(b.open) > 0:
		err = b.adopt(t, node)
	case b.root.IsNil():
		b.root = node
	default:
		err = parseError(t, "multiple elements on top level")
	}
	if err != nil {
		return object.Nil, err
	}
	b.open, b.last, b.isInside = append(b.open, node), node, true
	return b.announce(t, startEvent, node)
}

func (b *builder) end(t *object.Thread) (object.Value, error) {
	if err := b.flush(t); err != nil {
		return object.Nil, err
	}
	depth := len(b.open) - 1
	if depth < 0 {
		return object.Nil, object.IndexError.Exception("pop from empty stack")
	}
	b.last, b.isInside, b.open = b.open[depth], false, b.open[:depth]
	return b.announce(t, endEvent, b.last)
}

func comment(t *object.Thread, b *builder, text object.Value) (object.Value, error) {
	return b.aside(t, commentEvent, b.commentFactory, b.insertsComments, text)
}

func instruction(t *object.Thread, b *builder, target, text object.Value) (object.Value, error) {
	return b.aside(t, piEvent, b.piFactory, b.insertsPIs, target, text)
}

// aside makes a comment or a processing instruction. Without a factory, its parts stand for it.
func (b *builder) aside(t *object.Thread, e event, factory object.Value, inserts bool, parts ...object.Value) (node object.Value, err error) {
	switch err = b.flush(t); {
	case err != nil:
	case !factory.Absent():
		if node, err = t.Call(factory, parts...); err == nil && inserts && len(b.open) > 0 {
			err = b.adopt(t, node)
			b.last, b.isInside = node, false
		}
	case len(parts) == 1:
		node = parts[0]
	default:
		node = object.TupleOf(parts...)
	}
	if err != nil {
		return object.Nil, err
	}
	return b.announce(t, e, node)
}

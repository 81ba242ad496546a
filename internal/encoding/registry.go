package encoding

import (
	"slices"

	"github.com/krait/krait/internal/object"
)

// registry is an engine's codecs and error handlers.
type registry struct {
	started   bool
	searchers []object.Value
	found     map[string]*object.Tuple
	handlers  map[string]object.Value
	// noLibrary is why the encodings package could not be imported, or nil.
	noLibrary error
}

// codecs returns the registry, with the library's own search function first in it.
func codecs(t *object.Thread) *registry {
	r := object.State[registry](t)
	if !r.started {
		r.started, r.found = true, map[string]*object.Tuple{}
		_, r.noLibrary = t.Import("encodings")
	}
	return r
}

// Register adds a search function.
func Register(t *object.Thread, searcher object.Value) {
	r := codecs(t)
	r.searchers = append(r.searchers, searcher)
}

// Unregister removes a search function.
func Unregister(t *object.Thread, searcher object.Value) {
	r := object.State[registry](t)
	if i := slices.Index(r.searchers, searcher); i >= 0 {
		r.searchers = slices.Concat(r.searchers[:i], r.searchers[i+1:])
		clear(r.found)
	}
}

// Lookup returns the CodecInfo of the named codec.
func Lookup(t *object.Thread, name string) (object.Value, error) {
	if err := checkName(name); err != nil {
		return object.Nil, err
	}
	r, key := codecs(t), string(appendNormalized(nil, name))
	if info := r.found[key]; info != nil {
		return info.Value(), nil
	}
	for _, search := range r.searchers {
		switch info, err := t.Call(search, object.String(key)); {
		case err != nil:
			return object.Nil, err
		case info.Tuple().Len() == 4:
			r.found[key] = info.Tuple()
			return info, nil
		case !info.IsNone():
			return object.Nil, object.TypeError.Errorf("codec search functions must return 4-tuples")
		}
	}
	unknown := object.LookupError.Exception("unknown encoding: " + name)
	if r.noLibrary != nil {
		return object.Nil, unknown.From(r.noLibrary)
	}
	return object.Nil, unknown
}

// LookupText is Lookup for a codec between str and bytes. alternative says what takes the others.
func LookupText(t *object.Thread, name, alternative string) (object.Value, error) {
	info, err := Lookup(t, name)
	if err != nil {
		return object.Nil, err
	}
	flag, err := t.OptionalAttr(info, t.Intern("_is_text_encoding"))
	if flag.IsNil() {
		return info, err
	}
	if isText, err := t.Truth(flag); isText || err != nil {
		return info, err
	}
	return object.Nil, object.LookupError.Errorf("'%s' is not a text encoding; use %s to handle arbitrary codecs", name, alternative)
}

// Direction is encoding or decoding. Its value is the function's place in a CodecInfo.
type Direction int

// The directions.
const (
	Encoding Direction = iota
	Decoding
)

func (d Direction) String() string { return [...]string{"encoding", "decoding"}[d] }

// Apply calls a codec's function on an object and perhaps the name of an error handler.
func (d Direction) Apply(t *object.Thread, info object.Value, name string, args ...object.Value) (object.Value, error) {
	result, err := t.Call(info.Tuple().Items()[d], args...)
	if err != nil {
		note := object.String(d.String() + " with '" + name + "' codec failed")
		if _, failure := t.CallMethod(object.AsException(err).Value(), t.Intern("add_note"), note); failure != nil {
			return object.Nil, object.AsException(failure).During(err)
		}
		return object.Nil, err
	}
	if pair := result.Tuple(); pair.Len() == 2 {
		return pair.Items()[0], nil
	}
	return object.Nil, object.TypeError.Exception([...]string{
		"encoder must return a tuple (object, integer)", "decoder must return a tuple (object,integer)",
	}[d])
}

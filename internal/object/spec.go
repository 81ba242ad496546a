package object

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// Spec is a Go function with its Python signature, from which come argument binding, conversion,
// error messages and __text_signature__. A signature reads as in Python:
//
//	split($self, /, sep=None, maxsplit=-1)
//	pop($self, key, default=?, /)
//	print(*args, sep=' ', **kwargs)
//
// A first parameter $self or $type takes the receiver, unchecked. A default is None, True, False, a
// number, a quoted str, b”, () or ?, which leaves the Go parameter zero. The type of each Go
// parameter chooses the conversion:
//
//	Value            any object
//	int, int64       __index__, with OverflowError
//	float64          __float__ or __index__
//	bool             truth
//	string           the content of a str
//	[]byte           the content of a bytes-like object, as BytesOf gives it
//	*T               an instance of the first type declared with the layout T: *Str, *Dict, *Type...;
//	                 nil for None, if that is the default
//	[]Value, *Dict   for *args, which is borrowed, and for **kwargs, which is nil if empty
type Spec struct {
	Name      string
	Signature string
	Doc       string
	Owner     *Type // of a method
	Call      Func
	Direct    Direct

	params     []param // without the receiver
	receiver   receiverKind
	selfMode   mode
	posOnly    int
	positional int  // parameters that can be given by position
	required   int  // of those, the ones with no default
	plain      bool // there is neither *args nor **kwargs, and no required keyword
	gathers    bool // there is *args, and no required keyword
}

// Direct lists forms of a built-in that native code calls with unboxed arguments, keeping all that it
// knows. Each is a Go function of the thread, the receiver if there is one, and positional arguments.
// Parameters and the result are int, float64, bool, Value, or pointers to an exact Str, Bytes, List,
// Tuple, Dict or Set; a receiver may have any layout.
//
// A form runs no Python code, does not poll, and changes no list, dict, set or attribute. It may
// decline before it has done anything, by returning nil, Nil, or false as a second result.
type Direct []any

// WithDirect sets the direct forms.
func (s *Spec) WithDirect(forms ...any) *Spec {
	s.Direct = forms
	return s
}

type receiverKind uint8

const (
	noReceiver receiverKind = iota
	selfReceiver
	typeReceiver
)

type param struct {
	name     string
	fallback Value
	optional bool
	stars    uint8
	mode     mode
	class    *Type // for asObject
}

// mode is how a Value becomes a Go parameter.
type mode uint8

const (
	asValue mode = iota
	asInt
	asFloat
	asBool
	asString
	asBytes
	asObject
	asValues
)

// WithDoc sets the docstring.
func (s *Spec) WithDoc(doc string) *Spec {
	s.Doc = doc
	return s
}

// QualName returns the name, with the class of a method.
func (s *Spec) QualName() string {
	if s.Owner != nil {
		return s.Owner.QualName + "." + s.Name
	}
	return s.Name
}

// Raw declares a function that takes its arguments as they come. Of the signature, only the name
// and the receiver matter to a call.
func Raw(signature string, call Func) *Spec {
	name, params, _ := strings.Cut(signature, "(")
	s := &Spec{Name: name, Signature: signature, Call: call}
	if strings.HasPrefix(params, "$self") {
		s.receiver = selfReceiver
	} else if strings.HasPrefix(params, "$type") {
		s.receiver = typeReceiver
	}
	return s
}

// declare parses a signature. A mistake in one is a bug that any test of the package finds.
func declare(signature string, types ...reflect.Type) *Spec {
	s := Raw(signature, nil)
	s.plain = true
	s.params = make([]param, 0, len(types))
	keywordOnly := false
	for rest := signature[len(s.Name)+1 : len(signature)-1]; rest != ""; {
		var text string
		switch text, rest = cutParam(rest); text {
		case "$self", "$type":
			continue
		case "/":
			s.posOnly = len(s.params)
			continue
		case "*":
			keywordOnly = true
			continue
		}
		name, fallback, optional := strings.Cut(text, "=")
		p := param{name: strings.TrimLeft(name, "*"), optional: optional}
		p.stars = uint8(len(name) - len(p.name))
		if optional {
			p.fallback = parseDefault(fallback)
		}
		if keywordOnly = keywordOnly || p.stars > 0; keywordOnly {
			s.plain, s.gathers = s.plain && optional, p.stars == 1 || s.gathers && (optional || p.stars == 2)
		} else if s.positional++; !optional {
			s.required = s.positional
		}
		s.params = append(s.params, p)
	}
	if types == nil {
		return s
	}
	if s.receiver != noReceiver {
		s.selfMode, types = modeOf(types[0]), types[1:]
	}
	if len(types) != len(s.params) {
		panic("object: the Go function does not match " + signature)
	}
	for i, typ := range types {
		if s.params[i].mode = modeOf(typ); s.params[i].mode == asObject {
			s.params[i].class = classWithLayout(typ.Elem())
		}
	}
	return s
}

// cutParam splits at the first comma that is not quoted.
func cutParam(params string) (first, rest string) {
	quoted := false
	for i := range len(params) {
		if params[i] == '\'' {
			quoted = !quoted
		} else if params[i] == ',' && !quoted {
			return params[:i], strings.TrimLeft(params[i+1:], " ")
		}
	}
	return params, ""
}

func parseDefault(text string) Value {
	switch text {
	case "?":
		return Nil
	case "None":
		return None
	case "True", "False":
		return Bool(text == "True")
	case "()":
		return EmptyTuple.Value()
	case "b''":
		return BytesFromString("")
	}
	if text[0] == '\'' {
		return Name(strings.ReplaceAll(text[1:len(text)-1], `\n`, "\n")).Value()
	}
	if i, err := strconv.ParseInt(text, 0, 64); err == nil {
		return Int(i)
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		panic("object: bad default " + text)
	}
	return Float(f)
}

func modeOf(typ reflect.Type) mode {
	switch typ.Kind() {
	case reflect.Int, reflect.Int64:
		return asInt
	case reflect.Float64:
		return asFloat
	case reflect.Bool:
		return asBool
	case reflect.String:
		return asString
	case reflect.Pointer:
		return asObject
	}
	switch typ {
	case reflect.TypeFor[Value]():
		return asValue
	case reflect.TypeFor[[]byte]():
		return asBytes
	case reflect.TypeFor[[]Value]():
		return asValues
	}
	panic("object: no conversion to " + typ.String())
}

func classWithLayout(layout reflect.Type) *Type {
	for _, typ := range builtinTypes {
		if typ.Layout == layout {
			return typ
		}
	}
	panic("object: no type has the layout " + layout.String())
}

// unpack binds and converts a call's arguments into the Go variables that dst points to.
func (s *Spec) unpack(t *Thread, self Value, args []Value, kw *Tuple, dst ...unsafe.Pointer) error {
	if s.receiver != noReceiver {
		switch s.selfMode {
		case asValue:
			*(*Value)(dst[0]) = self
		case asObject:
			*(**Header)(dst[0]) = self.p
		case asFloat:
			*(*float64)(dst[0]), _ = self.Float64()
		default:
			*(*string)(dst[0]) = As[Str](self).s
		}
		dst = dst[1:]
	}
	if kw != nil || !s.plain || len(args) < s.required || len(args) > s.positional {
		return s.unpackGeneral(t, args, kw, dst)
	}
	for i := range s.params {
		p := &s.params[i]
		v := p.fallback
		if i < len(args) {
			v = args[i]
		}
		if p.mode == asValue {
			*(*Value)(dst[i]) = v
		} else if err := s.convert(t, i, v, dst[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) unpackGeneral(t *Thread, args []Value, kw *Tuple, dst []unsafe.Pointer) error {
	if kw == nil && s.gathers && len(args) >= s.required {
		return s.unpackStarred(t, args, dst)
	}
	var room [16]Value
	bound := append(room[:0], make([]Value, len(s.params))...)
	rest, keywords, err := s.bind(t, args, kw, bound)
	for i := 0; i < len(bound) && err == nil; i++ {
		switch s.params[i].stars {
		case 0:
			err = s.convert(t, i, bound[i], dst[i])
		case 1:
			*(*[]Value)(dst[i]) = rest
		default:
			*(**Dict)(dst[i]) = keywords
		}
	}
	return err
}

func (s *Spec) unpackStarred(t *Thread, args []Value, dst []unsafe.Pointer) (err error) {
	for i := 0; i < len(s.params) && err == nil; i++ {
		switch {
		case i >= len(args) || i > s.positional:
			err = s.convert(t, i, s.params[i].fallback, dst[i])
		case i < s.positional:
			err = s.convert(t, i, args[i], dst[i])
		default:
			*(*[]Value)(dst[i]) = args[i:]
		}
	}
	return err
}

// bind assigns arguments to parameters, and returns those for *args and **kwargs.
func (s *Spec) bind(t *Thread, args []Value, kw *Tuple, bound []Value) (rest []Value, keywords *Dict, err error) {
	given := len(args) - kw.Len()
	last := len(s.params) - 1
	takesKeywords := last >= s.posOnly && (last != s.positional || s.params[last].stars != 1 || s.posOnly < s.positional)
	if kw.Len() > 0 && !takesKeywords {
		return nil, nil, TypeError.Errorf("%s() takes no keyword arguments", s.QualName())
	}
	if n := len(s.params); kw.Len() > 0 && len(args) > n && given <= s.positional && !slices.ContainsFunc(s.params, func(p param) bool { return p.stars > 0 }) {
		kind := ""
		if given == 0 {
			kind = "keyword "
		}
		return nil, nil, TypeError.Errorf("%s() takes at most %d %sargument%s (%d given)", s.Name, n, kind, plural(n), len(args))
	}
	if given > s.positional {
		if s.positional > last || s.params[s.positional].stars != 1 {
			return nil, nil, s.countError(given, takesKeywords)
		}
		rest = args[s.positional:given]
	}
	copy(bound, args[:min(given, s.positional)])
	var stray *Str
	for k, key := range kw.Items() {
		name := As[Str](key)
		i := s.posOnly
		for i <= last && (s.params[i].name != name.s || s.params[i].stars > 0) {
			i++
		}
		switch {
		case i <= last && !bound[i].IsNil():
			return nil, nil, TypeError.Errorf("argument for %s() given by name ('%s') and position (%d)", s.Name, name, i+1)
		case i <= last:
			bound[i] = args[given+k]
		case s.params[last].stars == 2:
			if keywords == nil {
				keywords = NewDict()
			}
			if err := keywords.Set(t, key, args[given+k]); err != nil {
				return nil, nil, err
			}
		case stray == nil:
			stray = name
		}
	}
	for i := range s.params {
		switch p := &s.params[i]; {
		case p.stars > 0 || !bound[i].IsNil():
		case p.optional:
			bound[i] = p.fallback
		case i < s.posOnly:
			return nil, nil, s.countError(given, takesKeywords)
		default:
			return nil, nil, TypeError.Errorf("%s() missing required argument '%s' (pos %d)", s.Name, p.name, i+1)
		}
	}
	if stray != nil {
		var names []string
		for _, p := range s.params[s.posOnly:] {
			names = append(names, p.name)
		}
		return nil, nil, unexpectedKeyword(s.Name, stray, names)
	}
	return rest, keywords, nil
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}

func (s *Spec) countError(given int, takesKeywords bool) error {
	bound, want := "at most ", s.positional
	if given < s.positional {
		bound, want = "at least ", min(s.required, s.posOnly)
	}
	exact := s.required == s.positional && (given > s.positional || s.plain && want == s.positional)
	switch {
	case len(s.params) == 0:
		return TypeError.Errorf("%s() takes no arguments (%d given)", s.QualName(), given)
	case !takesKeywords && exact && want == 1 && (s.Owner != nil || s.receiver == noReceiver):
		return TypeError.Errorf("%s() takes exactly one argument (%d given)", s.QualName(), given)
	case !takesKeywords && exact:
		return TypeError.Errorf("%s expected %d argument%s, got %d", s.Name, want, plural(want), given)
	case !takesKeywords:
		return TypeError.Errorf("%s expected %s%d argument%s, got %d", s.Name, bound, want, plural(want), given)
	case given > len(s.params):
		return TypeError.Errorf("%s() takes at most %d argument%s (%d given)", s.Name, len(s.params), plural(len(s.params)), given)
	case s.positional == 0:
		return TypeError.Errorf("%s() takes no positional arguments", s.Name)
	case exact:
		bound = "exactly "
	}
	return TypeError.Errorf("%s() takes %s%d positional argument%s (%d given)", s.Name, bound, want, plural(want), given)
}

func (s *Spec) convert(t *Thread, i int, v Value, dst unsafe.Pointer) (err error) {
	if v.IsNil() {
		return nil
	}
	switch p := &s.params[i]; p.mode {
	case asValue:
		*(*Value)(dst) = v
	case asInt:
		*(*int)(dst), err = t.AsInt(v)
	case asFloat:
		*(*float64)(dst), err = t.AsFloat(v)
	case asBool:
		*(*bool)(dst), err = t.Truth(v)
	case asBytes:
		*(*[]byte)(dst), err = t.BytesOf(v)
	case asString:
		if v.Kind() != KindStr {
			return s.typeError(i, "str", v)
		}
		*(*string)(dst) = As[Str](v).s
	case asObject:
		switch {
		case v.HasType(p.class):
			*(**Header)(dst) = v.p
		case !p.fallback.IsNone():
			return s.typeError(i, p.class.FullName(), v)
		case !v.IsNone():
			return s.typeError(i, p.class.FullName()+" or None", v)
		}
	}
	return err
}

func (s *Spec) typeError(i int, want string, v Value) error {
	which, got := "argument '"+s.params[i].name+"'", v.TypeName()
	if i < s.posOnly {
		if which = "argument"; len(s.params) > 1 || s.required == 0 {
			which += " " + strconv.Itoa(i+1)
		}
	}
	if v.IsNone() {
		got = "None"
	}
	return TypeError.Errorf("%s() %s must be %s, not %s", s.Name, which, want, got)
}

// NoKeywords refuses keyword arguments, for a Raw function.
func NoKeywords(name string, kw *Tuple) error {
	if kw.Len() > 0 {
		return TypeError.Errorf("%s() takes no keyword arguments", name)
	}
	return nil
}

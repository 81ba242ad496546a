package exceptions

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/object"
)

// extend gives a class its own __init__ and members.
func extend(typ *object.Type, initialize object.Func, members ...string) {
	typ.Flags |= object.OwnFields
	typ.Init = initialize
	typ.Define(func(d *object.Definition) {
		for _, name := range members {
			get := func(_ *object.Thread, self object.Value) (object.Value, error) {
				return Member(self.Exception(), name).OrNone(), nil
			}
			set := func(_ *object.Thread, self, value object.Value) error {
				self.Exception().SetField(name, value.OrNone())
				return nil
			}
			d.Set(name, object.NewGetSet(object.MemberType, typ, name, get, set).Value())
		}
	})
}

// Member returns a member of a built-in exception class, or Nil. Go code makes exceptions without
// __init__, so the member that would hold the one argument falls back on that.
func Member(e *object.Exception, name string) object.Value {
	v := e.Field(name)
	if v.IsNil() && e.Args.Len() == 1 && !e.Class().Is(object.HeapType) && (name == "msg" || name == "code" || name == "value") {
		return e.Args.Items()[0]
	}
	return v
}

// initializer returns an __init__ that takes no keywords, stores args and goes on to call f.
func initializer(f func(*object.Thread, *object.Exception, []object.Value) error) object.Func {
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if _, err := baseInit(t, self, args, kw); err != nil {
			return object.Nil, err
		}
		return none(f(t, self.Exception(), args))
	}
}

// keywordInitializer returns an __init__ whose keyword arguments are members.
func keywordInitializer(class string, members ...string) object.Func {
	keywords := object.FnN(class+"($self, /, *, "+strings.Join(members, "=?, ")+"=?)", func(_ *object.Thread, self object.Value, values []object.Value) (object.Value, error) {
		for i, name := range members {
			self.Exception().SetField(name, values[i])
		}
		return object.None, nil
	})
	return func(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		e, given := self.Exception(), len(args)-kw.Len()
		if setArgs(e, args[:given]); class == "ImportError" {
			if e.SetField("msg", object.None); given == 1 {
				e.SetField("msg", args[0])
			}
		}
		if kw.Len() == 0 && !e.HasFields() {
			return object.None, nil
		}
		return keywords.Call(t, self, args[given:], kw)
	}
}

// stateWith returns e's __dict__ together with those of the members that are set.
func stateWith(e *object.Exception, members ...string) *object.Dict {
	state := object.InstanceDict(e.Value()).Copy()
	for _, name := range members {
		if v := e.Field(name); !v.IsNil() {
			state.SetString(name, v)
		}
	}
	return state
}

func init() {
	object.KeyError.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		if args := self.Exception().Args.Items(); len(args) == 1 {
			return object.Result(t.Repr(args[0]))
		}
		return baseStr(t, self)
	}

	extend(object.StopIteration, initializer(func(_ *object.Thread, e *object.Exception, args []object.Value) error {
		if len(args) > 0 {
			e.SetField("value", args[0])
		} else if e.HasFields() {
			e.SetField("value", object.None)
		}
		return nil
	}), "value")

	extend(object.SystemExit, initializer(func(_ *object.Thread, e *object.Exception, args []object.Value) error {
		if len(args) == 1 {
			e.SetField("code", args[0])
		} else if len(args) > 1 {
			e.SetField("code", e.Args.Value())
		}
		return nil
	}), "code")

	extend(object.NameError, keywordInitializer("NameError", "name"), "name")

	extend(object.AttributeError, keywordInitializer("AttributeError", "name", "obj"), "name", "obj")
	object.AttributeError.Define(func(d *object.Definition) {
		state := func(e *object.Exception) *object.Dict { // without obj, which seldom can be pickled
			state := stateWith(e, "name")
			state.SetString("args", e.Args.Value())
			return state
		}
		d.Methods(
			object.Fn1("__getstate__($self, /)", func(_ *object.Thread, e *object.Exception) (object.Value, error) { return state(e).Value(), nil }),
			object.Fn1("__reduce__($self, /)", func(_ *object.Thread, e *object.Exception) (object.Value, error) {
				return reduction(e, e.Args, state(e)), nil
			}),
		)
	})

	extend(object.ImportError, keywordInitializer("ImportError", "name", "path", "name_from"), "msg", "name", "path", "name_from")
	object.ImportError.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		if message := self.Exception().Field("msg"); message.OrNone().Exact() == object.KindStr {
			return message, nil
		}
		return baseStr(t, self)
	}
	object.ImportError.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__reduce__($self, /)", func(_ *object.Thread, e *object.Exception) (object.Value, error) {
			return reduction(e, e.Args, stateWith(e, "name", "path", "name_from")), nil
		}))
	})

	extend(object.SyntaxError, initializer(syntaxInit), append([]string{"msg", "print_file_and_line"}, syntaxDetails[:]...)...)
	object.SyntaxError.Str = syntaxStr

	unicodeError(object.UnicodeEncodeError, "encode", "encoding", "object", "start", "end", "reason")
	unicodeError(object.UnicodeDecodeError, "decode", "encoding", "object", "start", "end", "reason")
	unicodeError(object.UnicodeTranslateError, "translate", "object", "start", "end", "reason")
}

var syntaxDetails = [...]string{"filename", "lineno", "offset", "text", "end_lineno", "end_offset"}

func syntaxInit(t *object.Thread, e *object.Exception, args []object.Value) error {
	if len(args) > 0 {
		e.SetField("msg", args[0])
	}
	if len(args) != 2 {
		return nil
	}
	details, err := t.Collect(args[1])
	switch n := len(details); {
	case err != nil:
		return err
	case n < 4:
		return object.TypeError.Errorf("function takes at least 4 arguments (%d given)", n)
	case n > len(syntaxDetails):
		return object.TypeError.Errorf("function takes at most 6 arguments (%d given)", n)
	case n == 5:
		return object.TypeError.Exception("end_offset must be provided when end_lineno is provided")
	}
	for i, name := range syntaxDetails {
		if e.SetField(name, object.Nil); i < len(details) {
			e.SetField(name, details[i])
		}
	}
	return nil
}

func syntaxStr(t *object.Thread, self object.Value) (object.Value, error) {
	e, w := self.Exception(), writer{t: t}
	var place []string
	if file := e.Field("filename").OrNone().Str(); file != nil {
		_, base := filepath.Split(file.String())
		place = append(place, base)
	}
	if line := e.Field("lineno").OrNone(); line.Exact() == object.KindInt {
		place = append(place, "line "+line.Big().String())
	}
	message := w.str(Member(e, "msg"))
	if place != nil {
		message += " (" + strings.Join(place, ", ") + ")"
	}
	return w.finish(message)
}

func isPosition(member string) bool { return member == "start" || member == "end" }

// unicodeError completes one of the classes whose arguments are their members.
func unicodeError(typ *object.Type, verb string, members ...string) {
	extend(typ, initializer(func(t *object.Thread, e *object.Exception, args []object.Value) error {
		if len(args) != len(members) {
			return object.TypeError.Errorf("function takes exactly %d arguments (%d given)", len(members), len(args))
		}
		for i, name := range members {
			switch v := args[i]; {
			case isPosition(name):
				position, err := t.AsInt(v)
				if err != nil {
					return err
				}
				e.SetField(name, object.Int(position))
			case name == "object" && verb == "decode" && v.Kind() != object.KindBytes:
				data, err := t.BytesOf(v)
				if err != nil {
					return err
				}
				e.SetField(name, object.BytesFromString(string(data)))
			case (name != "object" || verb != "decode") && v.Kind() != object.KindStr:
				return object.TypeError.Errorf("argument %d must be str, not %s", i+1, v.TypeName())
			default:
				e.SetField(name, v)
			}
		}
		return nil
	}), "encoding", "object", "reason")
	typ.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		return unicodeStr(t, self.Exception(), verb)
	}
	typ.Define(func(d *object.Definition) {
		for _, name := range [...]string{"start", "end"} {
			d.GetSet(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
				return object.Int(position(self.Exception(), name)), nil
			}, func(t *object.Thread, self, value object.Value) error {
				if value.IsNil() {
					return object.TypeError.Exception("can't delete numeric/char attribute")
				}
				if !value.IsInt() {
					return object.TypeError.Exception("an integer is required")
				}
				i, err := t.AsInt(value)
				if err == nil {
					self.Exception().SetField(name, object.Int(i))
				}
				return err
			})
		}
	})
}

func position(e *object.Exception, name string) int {
	i, _ := e.Field(name).Small()
	return int(i)
}

func unicodeStr(t *object.Thread, e *object.Exception, verb string) (object.Value, error) {
	if e.Field("object").IsNil() {
		return object.EmptyStr.Value(), nil
	}
	w := writer{t: t}
	message, reason := "can't "+verb+" ", w.str(e.Field("reason"))
	if verb != "translate" {
		message = "'" + w.str(e.Field("encoding")) + "' codec " + message
	}
	start, end, subject := position(e, "start"), position(e, "end"), e.Field("object")
	single, where := start >= 0 && end == start+1, " in position "+strconv.Itoa(start)
	switch text, data := subject.Str(), subject.Bytes(); {
	case single && data != nil && start < len(data.Data()):
		message += fmt.Sprintf("byte 0x%02x", data.Data()[start]) + where
	case single && text != nil && start < text.Len():
		message += "character '" + escape(text.At(start)) + "'" + where
	case verb == "decode":
		message += "bytes" + where + "-" + strconv.Itoa(end-1)
	default:
		message += "characters" + where + "-" + strconv.Itoa(end-1)
	}
	return w.finish(message + ": " + reason)
}

func escape(r rune) string {
	switch {
	case r <= 0xff:
		return fmt.Sprintf(`\x%02x`, r)
	case r <= 0xffff:
		return fmt.Sprintf(`\u%04x`, r)
	}
	return fmt.Sprintf(`\U%08x`, r)
}

package encoding

import (
	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// Handler returns the named error handler, for one conversion. An unknown name
// is an error only once the handler is needed.
func Handler(t *object.Thread, name string) codec.Handler {
	if policy, ok := codec.PolicyNamed(name); ok {
		return policy
	}
	return &callback{t: t, name: name}
}

// EncodeError turns the error of an encoder in package codec into an exception.
func EncodeError(t *object.Thread, err error) error { return Encoding.exception(t, err) }

// DecodeError turns the error of a decoder in package codec into an exception.
func DecodeError(t *object.Thread, err error) error { return Decoding.exception(t, err) }

func (d Direction) exception(t *object.Thread, err error) error {
	f, ok := err.(*codec.Fault)
	switch {
	case err == codec.ErrEncodesOnly:
		return object.TypeError.Exception(err.Error())
	case !ok:
		return err
	}
	typ, input := object.UnicodeDecodeError, object.BytesFromString
	if d == Encoding {
		typ, input = object.UnicodeEncodeError, object.String
	}
	return t.Raise(typ, object.String(f.Encoding), input(f.Input), object.Int(f.Start), object.Int(f.End), object.String(f.Reason))
}

// RegisterError names an error handler.
func RegisterError(t *object.Thread, name string, handler object.Value) {
	r := object.State[registry](t)
	if r.handlers == nil {
		r.handlers = map[string]object.Value{}
	}
	r.handlers[name] = handler
}

// LookupError returns the named error handler as a callable.
func LookupError(t *object.Thread, name string) (object.Value, error) {
	if handler, ok := object.State[registry](t).handlers[name]; ok {
		return handler, nil
	}
	policy, ok := codec.PolicyNamed(name)
	if !ok {
		return object.Nil, object.LookupError.Errorf("unknown error handler name '%s'", name)
	}
	handler := object.NewBuiltin(policyFunction(policy), object.Nil).Value()
	RegisterError(t, name, handler)
	return handler, nil
}

// callback puts faults to a handler written in Python.
type callback struct {
	t         *object.Thread
	name      string
	exception *object.Exception // reused for each fault, as handlers may expect
}

func (c *callback) ask(d Direction, f *codec.Fault) (replacement object.Value, resume int, err error) {
	handler, err := LookupError(c.t, c.name)
	if err != nil {
		return object.Nil, 0, err
	}
	if c.exception == nil {
		c.exception = object.AsException(d.exception(c.t, f))
	}
	c.exception = c.exception.SetField("start", object.Int(f.Start)).SetField("end", object.Int(f.End)).SetField("reason", object.String(f.Reason))
	result, err := c.t.Call(handler, c.exception.Value())
	if err != nil {
		return object.Nil, 0, err
	}
	if pair := result.Tuple().Items(); len(pair) == 2 && (pair[0].Kind() == object.KindStr || d == Encoding && pair[0].Kind() == object.KindBytes) {
		resume, err = c.t.AsInt(pair[1])
		return pair[0], resume, err
	}
	return object.Nil, 0, object.TypeError.Errorf("%v error handler must return (%s, int) tuple", d, [...]string{"str/bytes", "str"}[d])
}

func patchAt(replacement object.Value, resume, length int) (codec.Patch, error) {
	if resume < 0 {
		resume += length
	}
	if resume < 0 || resume > length {
		return codec.Patch{}, object.IndexError.Errorf("position %d from error handler out of bounds", resume)
	}
	if s := replacement.Str(); s != nil {
		return codec.Patch{Text: s.String(), Resume: resume}, nil
	}
	return codec.Patch{Text: replacement.Bytes().String(), IsBytes: true, Resume: resume}, nil
}

func (c *callback) Unencodable(f *codec.Fault) (codec.Patch, error) {
	replacement, resume, err := c.ask(Encoding, f)
	if err != nil {
		return codec.Patch{}, err
	}
	if resume == f.End {
		return patchAt(replacement, resume, resume) // spares counting the input at each fault
	}
	return patchAt(replacement, resume, wtf8.Count(f.Input))
}

func (c *callback) Undecodable(f *codec.Fault) (codec.Patch, error) {
	replacement, resume, err := c.ask(Decoding, f)
	if err != nil {
		return codec.Patch{}, err
	}
	input, err := inputOf(c.exception, object.BytesType, "bytes")
	if err != nil {
		return codec.Patch{}, err
	}
	f.Input = input.Bytes().String()
	return patchAt(replacement, resume, len(f.Input))
}

func inputOf(e *object.Exception, typ *object.Type, noun string) (object.Value, error) {
	switch input := e.Field("object"); {
	case input.IsNil():
		return object.Nil, object.TypeError.Errorf("object attribute not set")
	case !input.HasType(typ):
		return object.Nil, object.TypeError.Errorf("object attribute must be %s", noun)
	default:
		return input, nil
	}
}

// policyFunction wraps a standard error handler for Python code to call.
func policyFunction(policy codec.Policy) *object.Spec {
	name := policy.String()
	if policy < codec.SurrogateEscape {
		name += "_errors"
	}
	return object.Fn1(name+"(exc, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
		switch e := v.Exception(); {
		case policy == codec.Strict && e != nil:
			return object.Nil, e
		case policy == codec.Strict:
			return object.Nil, object.TypeError.Errorf("codec must pass exception instance")
		case v.HasType(object.UnicodeDecodeError), v.HasType(object.UnicodeEncodeError),
			v.HasType(object.UnicodeTranslateError) && policy <= codec.BackslashReplace:
			return applyPolicy(policy, e)
		}
		return object.Nil, object.TypeError.Errorf("don't know how to handle %s in error callback", v.TypeName())
	})
}

func applyPolicy(policy codec.Policy, e *object.Exception) (object.Value, error) {
	f, err := faultOf(e)
	if err != nil {
		return object.Nil, err
	}
	var patch codec.Patch
	switch {
	case e.Value().HasType(object.UnicodeDecodeError):
		patch, err = policy.Undecodable(f)
	case e.Value().HasType(object.UnicodeTranslateError) && policy == codec.Replace:
		patch.Resume = f.End
		for range wtf8.Count(f.Span) {
			patch.Text += "\uFFFD"
		}
	default:
		patch, err = policy.Unencodable(f)
	}
	switch {
	case err == codec.ErrEncodesOnly:
		return object.Nil, object.TypeError.Exception(err.Error())
	case err != nil:
		return object.Nil, e
	case patch.IsBytes:
		return object.TupleOf(object.BytesFromString(patch.Text), object.Int(patch.Resume)), nil
	}
	return object.TupleOf(object.String(patch.Text), object.Int(patch.Resume)), nil
}

// faultOf reads a Unicode error, whose members Python code may have set to anything.
func faultOf(e *object.Exception) (*codec.Fault, error) {
	typ, noun := object.StrType, "unicode"
	if e.Value().HasType(object.UnicodeDecodeError) {
		typ, noun = object.BytesType, "bytes"
	}
	input, err := inputOf(e, typ, noun)
	if err != nil {
		return nil, err
	}
	f := new(codec.Fault)
	if name := e.Field("encoding").OrNone().Str(); name != nil {
		f.Encoding = name.String()
	}
	start, _ := e.Field("start").OrNone().Int64()
	end, _ := e.Field("end").OrNone().Int64()
	length, offset := 0, func(i int) int { return i }
	if s := input.Str(); s != nil {
		f.Input, length, offset = s.String(), s.Len(), s.Offset
	} else {
		f.Input, length = input.Bytes().String(), len(input.Bytes().String())
	}
	f.Start, f.End = max(min(int(start), length-1), 0), min(max(int(end), 1), length)
	f.Span = f.Input[offset(f.Start):offset(max(f.Start, f.End))]
	return f, nil
}

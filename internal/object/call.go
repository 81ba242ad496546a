package object

import (
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/suggest"
)

// Call calls an object with positional arguments. It allocates nothing for them.
func (t *Thread) Call(callee Value, args ...Value) (Value, error) {
	// A sort key or another callback comes here once for each item.
	if fn := callee.Function(); fn != nil && t.nesting < maxNesting {
		if f := t.pushPlainly(fn, Nil, args); f != nil {
			f.Flags = ReturnsToGo
			t.SetTop(f)
			t.nesting++
			result, err := t.Engine.Runner.Run(t, f, Nil, nil)
			t.nesting--
			return result, err
		}
	}
	if callee.Kind() == KindBuiltin && len(args) == 1 && t.nesting < maxNesting {
		f, mark := As[Builtin](callee), len(t.scratch)
		t.scratch = append(t.scratch, args[0])
		t.nesting++
		result, err := f.Spec.Call(t, f.Self, t.scratch[mark:mark+1:mark+1], nil)
		t.nesting--
		t.scratch = t.scratch[:mark]
		return result, err
	}
	return t.CallWith(callee, Nil, args, nil)
}

// CallWith calls an object. Unless self is Nil it goes before args, whose last items kw names.
func (t *Thread) CallWith(callee, self Value, args []Value, kw *Tuple) (Value, error) {
	if self.IsNil() && callee.Kind() == KindMethod {
		callee, self = As[Method](callee).Func, As[Method](callee).Self
	}
	if err := t.Enter(" while calling a Python object"); err != nil {
		return Nil, err
	}
	var result Value
	var err error
	if callee.Kind() == KindFunction {
		var f *Frame
		if f, err = t.PushCall(As[Function](callee), self, args, kw); err == nil {
			f.Flags |= ReturnsToGo
			result, err = t.Engine.Runner.Run(t, f, Nil, nil)
		}
	} else {
		// Passing args itself through a slot would force every caller's slice onto the heap.
		mark := len(t.scratch)
		if !self.IsNil() {
			t.scratch = append(t.scratch, self)
		}
		t.scratch = append(t.scratch, args...)
		end := len(t.scratch)
		result, err = t.CallSlot(callee, t.scratch[mark:end:end], kw)
		t.scratch = t.scratch[:mark]
	}
	t.Leave()
	return result, err
}

// CallSlot is CallWith for arguments that are on the heap already.
func (t *Thread) CallSlot(callee Value, args []Value, kw *Tuple) (Value, error) {
	call := callee.Type().Call
	if call == nil {
		return Nil, TypeError.Errorf("'%s' object is not callable", callee.TypeName())
	}
	return call(t, callee, args, kw)
}

// CallDict calls an object with keyword arguments from a dict, which may be nil.
func (t *Thread) CallDict(callee Value, args []Value, keywords *Dict) (Value, error) {
	args, kw, err := SpreadKeywords(args, keywords)
	if err != nil {
		return Nil, err
	}
	return t.CallWith(callee, Nil, args, kw)
}

// SpreadKeywords returns arguments in the form that a Func takes.
func SpreadKeywords(args []Value, keywords *Dict) ([]Value, *Tuple, error) {
	if keywords.Len() == 0 {
		return args, nil, nil
	}
	all := append(make([]Value, 0, len(args)+keywords.Len()), args...)
	kw := MakeTuple(keywords.Len())
	for name, v := range keywords.All() {
		if name.Kind() != KindStr {
			return nil, nil, TypeError.Exception("keywords must be strings")
		}
		kw.Items()[len(all)-len(args)] = name
		all = append(all, v)
	}
	return all, kw, nil
}

// SplitKeywords is the inverse of SpreadKeywords. The dict is nil if there are no keywords.
func SplitKeywords(args []Value, kw *Tuple) ([]Value, *Dict) {
	if kw.Len() == 0 {
		return args, nil
	}
	given, keywords := len(args)-kw.Len(), NewDictSized(kw.Len())
	for i, name := range kw.Items() {
		keywords.SetStr(As[Str](name), args[given+i])
	}
	return args[:given], keywords
}

// Callable reports whether v can be called.
func Callable(v Value) bool { return v.Type().Call != nil }

// Exec runs the code of a module or a class, or code given to exec. closure may be nil.
func (t *Thread) Exec(code *Code, globals *Dict, locals Value, closure *Tuple) (Value, error) {
	fn := t.NewFunction(code, globals)
	fn.Closure = closure
	return t.RunBody(fn, locals)
}

// RunBody calls fn with no arguments and with locals as its namespace.
func (t *Thread) RunBody(fn *Function, locals Value) (Value, error) {
	if err := t.Enter(" while calling a Python object"); err != nil {
		return Nil, err
	}
	defer t.Leave()
	f, err := t.PushCall(fn, Nil, nil, nil)
	if err != nil {
		return Nil, err
	}
	if f.Code.Flags&bytecode.Optimized == 0 {
		f.Extra = &FrameExtra{Locals: locals}
		if locals != fn.Globals.Value() {
			f.Code.Disown()
		}
	}
	f.Flags |= ReturnsToGo
	return t.Engine.Runner.Run(t, f, Nil, nil)
}

// PushCall starts a frame for a call of fn, with its parameters bound.
func (t *Thread) PushCall(fn *Function, self Value, args []Value, kw *Tuple) (*Frame, error) {
	if f := t.pushPlainly(fn, self, args); kw == nil && f != nil {
		t.SetTop(f)
		return f, nil
	}
	f, err := t.Push(fn)
	if err != nil {
		return nil, err
	}
	first := 0
	if !self.IsNil() {
		first = 1
	}
	if err := t.bind(f, self, first, args, kw); err != nil {
		t.Pop(f)
		return nil, err
	}
	return f, nil
}

// pushPlainly fills a frame above the innermost one, if there is room and an argument for each parameter.
func (t *Thread) pushPlainly(fn *Function, self Value, args []Value) *Frame {
	back, r := t.Top(), 0
	if !self.IsNil() {
		r = 1
	}
	f := t.Room(back, fn)
	if f == nil || r+len(args) != fn.Code.Arity {
		return nil
	}
	f.Start(back, fn)
	*f.Register(0) = self // there is always a register
	for _, v := range args {
		*f.Register(r) = v
		r++
	}
	for ; r < len(fn.Code.LocalsPlusNames); r++ {
		*f.Register(r) = Nil
	}
	return f
}

// bind fills the parameters of a new frame. first is one if there is a self.
func (t *Thread) bind(f *Frame, self Value, first int, args []Value, kw *Tuple) error {
	fn, code := f.Func, f.Code
	named := code.ArgCount + code.KwOnlyArgCount
	params := f.Registers(0, code.ParamCount())
	given := first + len(args) - kw.Len()
	var rest []Value
	if code.Flags&bytecode.VarArgs != 0 {
		tuple := MakeTuple(max(given-code.ArgCount, 0))
		params[named], rest = tuple.Value(), tuple.Items()
	}
	for i := range given {
		v := self
		if i >= first {
			v = args[i-first]
		}
		if i < code.ArgCount {
			params[i] = v
		} else if rest != nil {
			rest[i-code.ArgCount] = v
		}
	}
	if code.Flags&bytecode.VarKeywords != 0 {
		params[len(params)-1] = NewDict().Value()
	}
	if kw != nil {
		if err := t.bindKeywords(fn, params, kw, args[given-first:]); err != nil {
			return err
		}
	}
	if given > code.ArgCount && rest == nil {
		return tooManyArguments(fn, params, given)
	}
	defaults, missing := fn.Defaults.Items(), false
	for i := min(given, code.ArgCount); i < named; i++ {
		switch at := len(defaults) - (code.ArgCount - i); {
		case !params[i].IsNil():
		case i >= code.ArgCount:
			params[i] = fn.KwDefaults.GetStr(code.LocalStrs(t)[i])
		case at >= 0:
			params[i] = defaults[at]
		}
		missing = missing || params[i].IsNil()
	}
	if missing {
		return missingArguments(fn, params)
	}
	return nil
}

func (t *Thread) bindKeywords(fn *Function, params []Value, kw *Tuple, values []Value) error {
	code := fn.Code
	names := code.LocalStrs(t)[code.PosOnlyArgCount : code.ArgCount+code.KwOnlyArgCount]
	for k, key := range kw.Items() {
		i, err := t.findParameter(names, key)
		switch {
		case err != nil:
			return err
		case i >= 0 && !params[code.PosOnlyArgCount+i].IsNil():
			return TypeError.Errorf("%s() got multiple values for argument '%s'", fn.QualName, key.Str())
		case i >= 0:
			params[code.PosOnlyArgCount+i] = values[k]
		case code.Flags&bytecode.VarKeywords == 0:
			return strayKeyword(fn, kw, key.Str())
		default:
			if err := params[len(params)-1].Dict().Set(t, key, values[k]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Thread) findParameter(names []*Str, key Value) (int, error) {
	if i := slices.Index(names, As[Str](key)); i >= 0 {
		return i, nil
	}
	for i, name := range names {
		if equal, err := t.Equal(key, name.Value()); equal || err != nil {
			return i, err
		}
	}
	return -1, nil
}

func strayKeyword(fn *Function, kw *Tuple, name *Str) error {
	code := fn.Code
	var misplaced []string
	for _, param := range code.LocalsPlusNames[:code.PosOnlyArgCount] {
		if slices.ContainsFunc(kw.Items(), func(key Value) bool { return key.Str().s == param }) {
			misplaced = append(misplaced, param)
		}
	}
	if misplaced != nil {
		return TypeError.Errorf("%s() got some positional-only arguments passed as keyword arguments: '%s'", fn.QualName, strings.Join(misplaced, ", "))
	}
	return unexpectedKeyword(fn.QualName.s, name, code.LocalsPlusNames[code.PosOnlyArgCount:code.ArgCount+code.KwOnlyArgCount])
}

func unexpectedKeyword(function string, name *Str, known []string) error {
	message := function + "() got an unexpected keyword argument '" + name.s + "'"
	if closest, ok := suggest.Closest(name.s, known); ok {
		message += ". Did you mean '" + closest + "'?"
	}
	return TypeError.Exception(message)
}

func tooManyArguments(fn *Function, params []Value, given int) error {
	code := fn.Code
	takes := strconv.Itoa(code.ArgCount) + " positional argument" + plural(code.ArgCount)
	if n := fn.Defaults.Len(); n > 0 {
		takes = "from " + strconv.Itoa(code.ArgCount-n) + " to " + strconv.Itoa(code.ArgCount) + " positional arguments"
	}
	keywords := 0
	for _, v := range params[code.ArgCount : code.ArgCount+code.KwOnlyArgCount] {
		if !v.IsNil() {
			keywords++
		}
	}
	switch {
	case keywords > 0:
		return TypeError.Errorf("%s() takes %s but %d positional argument%s (and %d keyword-only argument%s) were given",
			fn.QualName, takes, given, plural(given), keywords, plural(keywords))
	case given == 1:
		return TypeError.Errorf("%s() takes %s but 1 was given", fn.QualName, takes)
	}
	return TypeError.Errorf("%s() takes %s but %d were given", fn.QualName, takes, given)
}

func missingArguments(fn *Function, params []Value) error {
	code := fn.Code
	unbound := func(lo, hi int) (names []string) {
		for i := lo; i < hi; i++ {
			if params[i].IsNil() {
				names = append(names, "'"+code.LocalsPlusNames[i]+"'")
			}
		}
		return names
	}
	kind, names := "positional", unbound(0, code.ArgCount)
	if names == nil {
		kind, names = "keyword-only", unbound(code.ArgCount, code.ArgCount+code.KwOnlyArgCount)
	}
	n, list := len(names), strings.Join(names, " and ")
	if n > 2 {
		list = strings.Join(names[:n-1], ", ") + ", and " + names[n-1]
	}
	return TypeError.Errorf("%s() missing %d required %s argument%s: %s", fn.QualName, n, kind, plural(n), list)
}

package codes

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/internal/object"
)

// draft is a code object being put together from the parts that Python sees.
type draft struct {
	bytecode.Code
	numLocals, flags     int
	consts               *object.Tuple
	locals, frees, cells []string
}

// part is an attribute of a code object, and so an argument of the constructor and of replace.
type part struct {
	name string
	typ  *object.Type
	get  func(*object.Thread, *object.Code) (object.Value, error)
	set  func(*draft, object.Value) error // the value has the type typ
}

// draftOf returns the parts of a code object, without its constants.
func draftOf(c *bytecode.Code) *draft {
	return &draft{
		Code: *c, numLocals: c.CountOfKind(bytecode.KindLocal), flags: int(c.Flags),
		locals: c.NamesOfKind(bytecode.KindLocal), frees: c.NamesOfKind(bytecode.KindFree), cells: c.NamesOfKind(bytecode.KindCell),
	}
}

// codeParts lists the parts in the order of the constructor's arguments.
var codeParts = sync.OnceValue(func() []part {
	type code = *bytecode.Code
	ofKind := func(kind byte) func(code) []string { return func(c code) []string { return c.NamesOfKind(kind) } }
	return []part{
		intPart("co_argcount", func(c code) int { return c.ArgCount }, func(d *draft) *int { return &d.ArgCount }),
		intPart("co_posonlyargcount", func(c code) int { return c.PosOnlyArgCount }, func(d *draft) *int { return &d.PosOnlyArgCount }),
		intPart("co_kwonlyargcount", func(c code) int { return c.KwOnlyArgCount }, func(d *draft) *int { return &d.KwOnlyArgCount }),
		intPart("co_nlocals", func(c code) int { return c.CountOfKind(bytecode.KindLocal) }, func(d *draft) *int { return &d.numLocals }),
		intPart("co_stacksize", func(c code) int { return c.StackSize }, func(d *draft) *int { return &d.StackSize }),
		intPart("co_flags", func(c code) int { return int(c.Flags) }, func(d *draft) *int { return &d.flags }),
		bytesPart("co_code", func(c code) *[]byte { return &c.Code }),
		{
			"co_consts", object.TupleType,
			func(t *object.Thread, c *object.Code) (object.Value, error) { return object.Result(c.Constants(t)) },
			func(d *draft, v object.Value) error { d.consts = v.Tuple(); return nil },
		},
		namesPart("co_names", func(c code) []string { return c.Names }, func(d *draft) *[]string { return &d.Names }),
		namesPart("co_varnames", ofKind(bytecode.KindLocal), func(d *draft) *[]string { return &d.locals }),
		strPart("co_filename", func(c code) *string { return &c.Filename }),
		strPart("co_name", func(c code) *string { return &c.Name }),
		strPart("co_qualname", func(c code) *string { return &c.QualName }),
		intPart("co_firstlineno", func(c code) int { return c.FirstLine }, func(d *draft) *int { return &d.FirstLine }),
		bytesPart("co_linetable", func(c code) *[]byte { return &c.LineTable }),
		bytesPart("co_exceptiontable", func(c code) *[]byte { return &c.ExceptionTable }),
		namesPart("co_freevars", ofKind(bytecode.KindFree), func(d *draft) *[]string { return &d.frees }),
		namesPart("co_cellvars", ofKind(bytecode.KindCell), func(d *draft) *[]string { return &d.cells }),
	}
})

func intPart(name string, get func(*bytecode.Code) int, at func(*draft) *int) part {
	return part{
		name, object.IntType,
		func(_ *object.Thread, c *object.Code) (object.Value, error) { return object.Int(get(c.Code)), nil },
		func(d *draft, v object.Value) error {
			n, ok := v.Int64()
			if !ok || n > math.MaxInt32 || n < math.MinInt32 {
				return object.OverflowError.Exception("Python int too large to convert to C int")
			} else if n < 0 {
				return object.ValueError.Errorf("%s must be a positive integer", name)
			}
			*at(d) = int(n)
			return nil
		},
	}
}

func strPart(name string, at func(*bytecode.Code) *string) part {
	return part{
		name, object.StrType,
		func(t *object.Thread, c *object.Code) (object.Value, error) {
			return t.Intern(*at(c.Code)).Value(), nil
		},
		func(d *draft, v object.Value) error { *at(&d.Code) = v.Str().String(); return nil },
	}
}

func bytesPart(name string, at func(*bytecode.Code) *[]byte) part {
	return part{
		name, object.BytesType,
		func(_ *object.Thread, c *object.Code) (object.Value, error) { return blob(*at(c.Code)), nil },
		func(d *draft, v object.Value) error { *at(&d.Code) = bytes.Clone(v.Bytes().Data()); return nil },
	}
}

func namesPart(name string, get func(*bytecode.Code) []string, at func(*draft) *[]string) part {
	return part{
		name, object.TupleType,
		func(t *object.Thread, c *object.Code) (object.Value, error) { return names(t, get(c.Code)), nil },
		func(d *draft, v object.Value) error {
			*at(d) = nil
			for _, item := range v.Tuple().Items() {
				if item.Kind() != object.KindStr {
					return object.TypeError.Errorf("name tuples must contain only strings, not '%s'", item.TypeName())
				}
				*at(d) = append(*at(d), item.Str().String())
			}
			return nil
		},
	}
}

func names(t *object.Thread, list []string) object.Value {
	tuple := object.MakeTuple(len(list))
	for i, name := range list {
		tuple.Items()[i] = t.Intern(name).Value()
	}
	return tuple.Value()
}

func replaceSignature(method string) string {
	var s strings.Builder
	for _, p := range codeParts() {
		s.WriteString(", " + p.name + "=?")
	}
	return method + "($self, /, *" + s.String() + ")"
}

func newCode(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	const optionalParts = 2
	switch most := len(codeParts()); {
	case kw.Len() > 0:
		return object.Nil, object.NoKeywords("code", kw)
	case len(args) < most-optionalParts:
		return object.Nil, object.TypeError.Errorf("code expected at least %d arguments, got %d", most-optionalParts, len(args))
	case len(args) > most:
		return object.Nil, object.TypeError.Errorf("code expected at most %d arguments, got %d", most, len(args))
	}
	return new(draft).build(t, args, func(i int) string { return "code() argument " + strconv.Itoa(i+1) })
}

func replace(t *object.Thread, self object.Value, args []object.Value) (_ object.Value, err error) {
	c := object.As[object.Code](self)
	d := draftOf(c.Code)
	if d.consts, err = c.Constants(t); err != nil {
		return object.Nil, err
	}
	return d.build(t, args, func(i int) string { return "replace() argument '" + codeParts()[i].name + "'" })
}

// build sets the parts whose values are not Nil, and makes the code object.
func (d *draft) build(t *object.Thread, values []object.Value, describe func(int) string) (_ object.Value, err error) {
	for i, v := range values {
		p := &codeParts()[i]
		if v.IsNil() {
			continue
		} else if p.typ == object.IntType {
			v, err = t.Index(v)
		} else if !v.HasType(p.typ) {
			err = object.TypeError.Errorf("%s must be %s, not %s", describe(i), p.typ.Name, v.TypeName())
		}
		if err == nil {
			err = p.set(d, v)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if d.numLocals != len(d.locals) {
		return object.Nil, object.ValueError.Exception("code: co_nlocals != len(co_varnames)")
	}
	d.Flags, d.Consts = bytecode.Flags(d.flags), slices.Repeat([]any{constant.None{}}, d.consts.Len())
	d.layOutSlots()
	code := d.Code
	if err := code.CheckShape(); err != nil {
		return object.Nil, object.ValueError.Exception(err.Error())
	}
	return object.NewCodeWithConsts(&code, d.consts).Value(), nil
}

func (d *draft) layOutSlots() {
	d.LocalsPlusNames, d.LocalsPlusKinds = slices.Clone(d.locals), bytes.Repeat([]byte{bytecode.KindLocal}, len(d.locals))
	add := func(name string, kind byte) {
		d.LocalsPlusNames, d.LocalsPlusKinds = append(d.LocalsPlusNames, name), append(d.LocalsPlusKinds, kind)
	}
	for _, name := range d.cells {
		if i := slices.Index(d.locals, name); i >= 0 {
			d.LocalsPlusKinds[i] |= bytecode.KindCell
		} else {
			add(name, bytecode.KindCell)
		}
	}
	for _, name := range d.frees {
		add(name, bytecode.KindFree)
	}
	if d.Flags&bytecode.Optimized == 0 {
		// Which locals belong to inlined comprehensions shows only in the instructions.
		instructions, _ := d.Instructions()
		for _, in := range instructions {
			if in.Op == bytecode.LoadFastAndClear {
				d.LocalsPlusKinds[in.Arg] |= bytecode.KindHidden
			}
		}
	}
}

package pickle

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/krait/krait/internal/codec"
	"github.com/krait/krait/internal/encoding"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
	"github.com/krait/krait/internal/types/number"
)

var (
	nameSetState = object.Name("__setstate__")
	nameDict     = object.Name("__dict__")
)

func (u *unpickler) load(t *object.Thread) (_ object.Value, err error) {
	if !u.ready {
		return object.Nil, unpicklingError.Exception(uninitialized("Unpickler", u.Value()))
	}
	defer func() {
		u.stack, u.marks, u.fence = nil, nil, 0
		switch stop := recover().(type) {
		case nil:
		case failure:
			err = stop.err
		default:
			panic(stop)
		}
	}()
	for u.protocol = 0; ; {
		if u.data == "" {
			if u.fetch(t, u.read, object.Int(1)); u.data == "" {
				return object.Nil, object.EOFError.Exception("Ran out of input")
			}
		}
		op := u.data[0]
		if u.data = u.data[1:]; op == opStop {
			return u.pop(), nil
		}
		if v := u.scalar(t, op); !v.IsNil() {
			u.push(v)
		} else if !u.arrange(t, op) && !u.container(t, op) && !u.construct(t, op) {
			quoted := t.Show(object.BytesFromString(string([]byte{op})))
			refuse("invalid load key, %s.", quoted[1:])
		}
	}
}

func decode(t *object.Thread, data, name, errors string) object.Value {
	return must(encoding.DecodeString(t, strings.Clone(data), name, errors)).Value()
}

func text(t *object.Thread, data, errors string) object.Value {
	if utf8.ValidString(data) {
		return object.StrFromBytes(object.ReadOnly(data)).Value()
	}
	return decode(t, data, "utf-8", errors)
}

// oldString converts a str of Python 2.
func (u *unpickler) oldString(t *object.Thread, data string) object.Value {
	if u.encoding == "bytes" {
		return object.BytesFromString(strings.Clone(data))
	}
	return decode(t, data, u.encoding, u.errors)
}

func parseInt(t *object.Thread, digits string, base int) object.Value {
	return must(t.Call(object.IntType.Value(), text(t, digits, "replace"), object.Int(base)))
}

// scalar returns the value of an opcode that needs only its argument, or Nil for any other.
func (u *unpickler) scalar(t *object.Thread, op byte) object.Value {
	switch op {
	case opNone:
		return object.None
	case opNewTrue, opNewFalse:
		return object.Bool(op == opNewTrue)
	case opBinInt1:
		return object.Uint(u.number(t, 1))
	case opBinInt2:
		return object.Uint(u.number(t, 2))
	case opBinInt:
		return object.Int(int32(u.number(t, 4)))
	case opLong1:
		return number.FromBytes([]byte(u.counted(t, 1)), true, true)
	case opLong4:
		return number.FromBytes([]byte(u.signedCounted(t, "LONG")), true, true)
	case opInt:
		digits := u.word(t)
		if digits == "00" || digits == "01" {
			return object.Bool(digits == "01")
		}
		return parseInt(t, digits, 0)
	case opLong:
		return parseInt(t, strings.TrimSuffix(u.word(t), "L"), 0)
	case opBinFloat:
		return object.Float(math.Float64frombits(bits.ReverseBytes64(u.number(t, 8))))
	case opFloat:
		return must(t.Call(object.FloatType.Value(), text(t, u.word(t), "replace")))
	case opShortBinUnicode:
		return text(t, u.counted(t, 1), "surrogatepass")
	case opBinUnicode:
		return text(t, u.counted(t, 4), "surrogatepass")
	case opBinUnicode8:
		return text(t, u.counted(t, 8), "surrogatepass")
	case opUnicode:
		return decode(t, u.line(t), "raw-unicode-escape", "strict")
	case opShortBinBytes:
		return object.NewBytes([]byte(u.counted(t, 1)))
	case opBinBytes:
		return object.NewBytes([]byte(u.counted(t, 4)))
	case opBinBytes8:
		return object.NewBytes([]byte(u.counted(t, 8)))
	case opByteArray8:
		return object.NewByteArray([]byte(u.counted(t, 8))).Value()
	case opShortBinString:
		return u.oldString(t, u.counted(t, 1))
	case opBinString:
		return u.oldString(t, u.signedCounted(t, "BINSTRING"))
	case opString:
		return u.oldString(t, unquote(u.line(t)))
	case opBinGet:
		return u.get(u.length(t, 1))
	case opLongBinGet:
		return u.get(u.length(t, 4))
	case opGet:
		return u.get(must(t.AsInt(parseInt(t, u.word(t), 10))))
	}
	return object.Nil
}

func unquote(quoted string) string {
	last := len(quoted) - 1
	if last < 1 || quoted[0] != quoted[last] || quoted[0] != '\'' && quoted[0] != '"' {
		refuse("the STRING opcode argument must be quoted")
	}
	data, _, err := codec.DecodeBytesEscape(quoted[1:last], "strict")
	if err != nil {
		check(object.ValueError.Exception(err.Error()))
	}
	return data
}

// arrange runs the opcodes that make no object, and reports whether op is one.
func (u *unpickler) arrange(t *object.Thread, op byte) bool {
	switch op {
	case opMemoize:
		u.put(len(u.memo)+len(u.sparse), u.top())
	case opBinPut:
		u.put(u.length(t, 1), u.top())
	case opLongBinPut:
		u.put(u.length(t, 4), u.top())
	case opPut:
		i := must(t.AsInt(parseInt(t, u.word(t), 10)))
		if i < 0 {
			check(object.ValueError.Exception("negative PUT argument"))
		}
		u.put(i, u.top())
	case opMark:
		u.marks, u.fence = append(u.marks, len(u.stack)), len(u.stack)
		check(t.Poll())
	case opPop:
		if len(u.marks) > 0 && u.fence == len(u.stack) {
			u.popMarked()
		} else {
			u.pop()
		}
	case opPopMark:
		u.popMarked()
	case opDup:
		u.push(u.top())
	case opProto:
		if u.protocol = u.length(t, 1); u.protocol > highestProtocol {
			check(object.ValueError.Errorf("unsupported pickle protocol: %d", u.protocol))
		}
	case opFrame:
		u.need(t, u.length(t, 8))
	default:
		return false
	}
	return true
}

// container runs the opcodes that make and fill containers, and reports whether op is one.
func (u *unpickler) container(t *object.Thread, op byte) bool {
	switch op {
	case opEmptyTuple:
		u.push(object.EmptyTuple.Value())
	case opTuple1, opTuple2, opTuple3:
		u.push(object.TupleOf(u.popSome(int(op-opTuple1) + 1)...))
	case opTuple:
		u.push(object.TupleOf(u.popMarked()...))
	case opEmptyList:
		u.push(object.NewList().Value())
	case opList:
		u.push(object.NewList(u.popMarked()...).Value())
	case opAppend:
		u.extend(t, u.popSome(1))
	case opAppends:
		u.extend(t, u.popMarked())
	case opEmptyDict:
		u.push(object.NewDict().Value())
	case opDict:
		u.push(setItems(t, object.NewDict().Value(), u.popMarked()))
	case opSetItem:
		pair := u.popSome(2)
		setItems(t, u.top(), pair)
	case opSetItems:
		pairs := u.popMarked()
		setItems(t, u.top(), pairs)
	case opEmptySet:
		u.push(object.NewSet().Value())
	case opAddItems:
		keys := u.popMarked()
		for set, i := u.top(), 0; i < len(keys); i++ {
			if set.Kind() == object.KindSet {
				check(set.Set().Add(t, keys[i]))
			} else {
				must(t.CallMethod(set, t.Intern("add"), keys[i]))
			}
		}
	case opFrozenSet:
		u.push(must(t.Call(object.FrozenSetType.Value(), object.TupleOf(u.popMarked()...))))
	default:
		return false
	}
	return true
}

func (u *unpickler) extend(t *object.Thread, items []object.Value) {
	target := u.top()
	if target.Exact() == object.KindList {
		for _, item := range items {
			target.List().Append(item)
		}
		return
	}
	if len(items) == 0 {
		return
	}
	if extend := must(t.OptionalAttr(target, t.Intern("extend"))); !extend.IsNil() {
		must(t.Call(extend, object.NewList(items...).Value()))
		return
	}
	for _, item := range items {
		must(t.CallMethod(target, t.Intern("append"), item))
	}
}

func setItems(t *object.Thread, target object.Value, pairs []object.Value) object.Value {
	if len(pairs)%2 != 0 {
		refuse("odd number of items for SETITEMS")
	}
	for i := 0; i < len(pairs); i += 2 {
		check(t.SetItem(target, pairs[i], pairs[i+1]))
	}
	return target
}

// construct runs the opcodes that involve the user's code, and reports whether op is one.
func (u *unpickler) construct(t *object.Thread, op byte) bool {
	switch op {
	case opGlobal:
		u.push(u.namedGlobal(t))
	case opStackGlobal:
		names := u.popSome(2)
		if names[0].Exact() != object.KindStr || names[1].Exact() != object.KindStr {
			refuse("STACK_GLOBAL requires str")
		}
		u.push(u.global(t, names[0], names[1]))
	case opExt1, opExt2, opExt4:
		u.push(u.extension(t, int32(u.number(t, 1<<(op-opExt1)))))
	case opReduce:
		call := u.popSome(2)
		if call[1].Kind() != object.KindTuple {
			check(object.TypeError.Exception("argument list must be a tuple"))
		}
		defer t.Unpin(t.Pin(call...))
		u.push(must(t.Call(call[0], call[1].Tuple().Items()...)))
	case opNewObj:
		u.push(newObject(t, "NEWOBJ", u.popSome(2)))
	case opNewObjEx:
		u.push(newObject(t, "NEWOBJ_EX", u.popSome(3)))
	case opInst:
		args := slices.Clone(u.popMarked())
		u.push(instantiate(t, u.namedGlobal(t), args))
	case opObj:
		call := u.popMarked()
		if len(call) == 0 {
			u.underflow()
		}
		u.push(instantiate(t, call[0], call[1:]))
	case opBuild:
		state := u.pop()
		build(t, u.top(), state)
	case opPersID:
		id := u.line(t)
		if !object.NewStr(strings.ToValidUTF8(id, "\ufffd")).IsASCII() {
			refuse("persistent IDs in protocol 0 must be ASCII strings")
		}
		u.push(must(t.CallMethod(u.Value(), t.Intern("persistent_load"), text(t, id, "strict"))))
	case opBinPersID:
		u.push(must(t.CallMethod(u.Value(), t.Intern("persistent_load"), u.pop())))
	case opNextBuffer:
		if u.buffers.IsNil() {
			refuse("pickle stream refers to out-of-band data but no *buffers* argument was given")
		}
		buffer := must(t.Next(u.buffers))
		if buffer.IsNil() {
			refuse("not enough out-of-band buffers")
		}
		u.push(buffer)
	case opReadOnlyBuffer:
		u.push(readOnly(t, u.pop()))
	default:
		return false
	}
	return true
}

func readOnly(t *object.Thread, v object.Value) object.Value {
	view := must(binary.NewMemoryView(t, v))
	if must(t.GetAttrString(view, "readonly")) == object.False {
		v = must(t.CallMethod(view, t.Intern("toreadonly")))
	}
	must(t.CallMethod(view, t.Intern("release")))
	return v
}

func (u *unpickler) namedGlobal(t *object.Thread) object.Value {
	module := text(t, u.word(t), "strict")
	return u.global(t, module, text(t, u.word(t), "strict"))
}

func (u *unpickler) global(t *object.Thread, module, name object.Value) object.Value {
	return must(t.CallMethod(u.Value(), t.Intern("find_class"), module, name))
}

func (u *unpickler) extension(t *object.Thread, number int32) object.Value {
	if number <= 0 {
		refuse("EXT specifies code <= 0")
	}
	tables, code := object.State[registries](t), object.Int(number)
	v := must(tables.loaded.Get(t, code))
	if v.IsNil() {
		names := must(tables.extensions.Get(t, code)).OrNone().Tuple().Items()
		if len(names) != 2 {
			check(object.ValueError.Errorf("unregistered extension code %d", number))
		}
		v = u.global(t, names[0], names[1])
		check(tables.loaded.Set(t, code, v))
	}
	return v
}

// newObject calls __new__, given the class, its arguments and perhaps its keywords.
func newObject(t *object.Thread, opcode string, call []object.Value) object.Value {
	class, args := call[0].AsType(), call[1].Tuple()
	var keywords *object.Dict
	switch {
	case class == nil:
		refuse("%s class argument must be a type, not %s", opcode, call[0].TypeName())
	case class.New == nil:
		refuse("%s class argument '%s' doesn't have __new__", opcode, class.FullName())
	case args == nil:
		refuse("%s args argument must be a tuple, not %s", opcode, call[1].TypeName())
	case len(call) > 2:
		if keywords = call[2].Dict(); keywords == nil {
			refuse("%s kwargs argument must be a dict, not %s", opcode, call[2].TypeName())
		}
	}
	all, kw, err := object.SpreadKeywords(args.Items(), keywords)
	check(err)
	return must(t.CallWith(must(t.GetAttr(class.Value(), nameNew)), class.Value(), all, kw))
}

// instantiate makes an instance as Python 2 did, for which no arguments meant no __init__.
func instantiate(t *object.Thread, class object.Value, args []object.Value) object.Value {
	if len(args) == 0 && class.Kind() == object.KindType && must(t.OptionalAttr(class, t.Intern("__getinitargs__"))).IsNil() {
		return must(t.CallMethod(class, nameNew, class))
	}
	return must(t.Call(class, args...))
}

func build(t *object.Thread, instance, state object.Value) {
	if restore := must(t.OptionalAttr(instance, nameSetState)); !restore.IsNil() {
		must(t.Call(restore, state))
		return
	}
	slots := object.None
	if pair := state.Tuple().Items(); len(pair) == 2 {
		state, slots = pair[0], pair[1]
	}
	if !state.IsNone() && state.Kind() != object.KindDict {
		refuse("state is not a dictionary")
	}
	if !slots.IsNone() && slots.Kind() != object.KindDict {
		refuse("slot state is not a dictionary")
	}
	// An instance whose __dict__ is never asked for keeps its attributes inline.
	typ := instance.Type()
	inline := instance.Kind() == object.KindInstance && typ.Is(object.HasDict) && typ.GetAttr == nil && t.Lookup(typ, nameDict).OrNone().Type() == object.GetSetType
	for key, v := range state.Dict().All() {
		if key.Exact() == object.KindStr {
			key = t.InternStr(key.Str()).Value()
		}
		if inline && key.Exact() == object.KindStr {
			instance.SetOwnAttr(key.Str(), v)
		} else {
			check(t.SetItem(must(t.GetAttr(instance, nameDict)), key, v))
		}
	}
	for key, v := range slots.Dict().All() {
		if key.Kind() != object.KindStr {
			check(object.TypeError.Errorf("attribute name must be string, not '%s'", key.TypeName()))
		}
		check(t.SetAttr(instance, key.Str(), v))
	}
}

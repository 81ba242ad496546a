package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

// position returns where a small int subscript falls in a sequence, if it is inside.
func position(in *instr, key value, length int) (int, bool) {
	i, ok := key.Small()
	if ok && i < 0 {
		in.Seen[1] |= ir.Negative
		i += int64(length)
	}
	return int(i), ok && uint64(i) < uint64(length)
}

func getItem(in *instr, f *frame, t *thread) (*instr, *frame) {
	container, key := in.Load(f, in.A), in.Load(f, in.B)
	switch container.Exact() {
	case object.KindList:
		l := object.As[object.List](container)
		if i, ok := position(in, key, l.Len()); ok {
			see(in, ir.KindOfList(l), ir.Int)
			*in.Dst.In(f) = l.At(i)
			return in.Next(), f
		}
	case object.KindTuple:
		items := object.As[object.Tuple](container).Items()
		if i, ok := position(in, key, len(items)); ok {
			see(in, ir.Tuple, ir.Int)
			*in.Dst.In(f) = items[i]
			return in.Next(), f
		}
	case object.KindStr:
		s := object.As[object.Str](container)
		if i, ok := position(in, key, s.Len()); ok && s.IsASCII() {
			see(in, ir.ASCII, ir.Int)
			*in.Dst.In(f) = object.Char(rune(s.String()[i])).Value()
			return in.Next(), f
		}
	case object.KindDict:
		see(in, ir.Dict, ir.KindOf(key))
		f.PC = in.PC
		v, err := object.As[object.Dict](container).Item(t, key)
		if err != nil {
			return Throw(t, err)
		}
		*in.Dst.In(f) = v
		return in.Next(), f
	default:
		position(in, key, 0)
	}
	return observe(in, f, t)
}

func tryItem(in *instr, f *frame, t *thread) (*instr, *frame) {
	if in.Load(f, in.A).Exact() == object.KindDict {
		return observe(in, f, t)
	}
	return getItem(in, f, t)
}

func setItem(in *instr, f *frame, t *thread) (*instr, *frame) {
	container, key, v := in.Load(f, in.A), in.Load(f, in.B), in.Load(f, in.C)
	switch container.Exact() {
	case object.KindList:
		l := object.As[object.List](container)
		if i, ok := position(in, key, l.Len()); ok {
			see(in, ir.KindOfList(l), ir.Int)
			l.Set(i, v)
			return in.Next(), f
		}
	case object.KindDict:
		see(in, ir.Dict, ir.KindOf(key))
		f.PC = in.PC
		if err := object.As[object.Dict](container).Set(t, key, v); err != nil {
			return Throw(t, err)
		}
		return in.Next(), f
	default:
		position(in, key, 0)
	}
	return observe(in, f, t)
}

func unpack(in *instr, f *frame, t *thread) (*instr, *frame) {
	switch a := in.Load(f, in.A); {
	case a.Exact() == object.KindTuple || !in.Watched && ir.IteratesAsTuple(a.Shape()):
		if items := object.As[object.Tuple](a).Items(); len(items) == len(in.List) {
			in.Seen[0] |= ir.Tuple
			for i, o := range in.List {
				*o.In(f) = items[i]
			}
			return in.Next(), f
		}
	case a.Exact() == object.KindList:
		if l := object.As[object.List](a); l.Len() == len(in.List) {
			in.Seen[0] |= ir.KindOfList(l)
			for i, o := range in.List {
				*o.In(f) = l.At(i)
			}
			return in.Next(), f
		}
	}
	return observe(in, f, t)
}

func buildTuple(in *instr, f *frame, _ *thread) (*instr, *frame) {
	tuple := object.MakeTuple(len(in.List))
	for i, items := 0, tuple.Items(); i < len(items); i++ {
		items[i] = in.Load(f, in.List[i])
	}
	*in.Dst.In(f) = tuple.Value()
	return in.Next(), f
}

func listAppend(in *instr, f *frame, t *thread) (*instr, *frame) {
	l := in.Load(f, in.A).List()
	if l == nil || l.CheckRoom(t) != nil {
		return evaluate(in, f, t)
	}
	l.Append(in.Load(f, in.B))
	return in.Next(), f
}

func contains(in *instr, f *frame, t *thread) (*instr, *frame) {
	container, item := in.Load(f, in.A), in.Load(f, in.B)
	slot := container.Type().Contains
	if in.Watched || slot == nil || container.Exact() == object.KindOther {
		return observe(in, f, t)
	}
	f.PC = in.PC
	found, err := slot(t, container, item)
	if err != nil {
		return Throw(t, err)
	}
	return decide(in, f, found), f
}

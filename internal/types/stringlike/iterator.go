package stringlike

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/wtf8"
)

// DefineIterator makes typ, whose layout is SeqIter, an iterator over a str, bytes or bytearray.
func DefineIterator(typ *object.Type) {
	typ.Iter, typ.Next = object.SelfIter, next
	typ.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn1("__length_hint__($self, /)", lengthHint),
			object.Fn1("__reduce__($self, /)", reduce),
			object.Fn2("__setstate__($self, state, /)", setState),
		)
	})
}

func next(_ *object.Thread, self object.Value) (object.Value, error) {
	it := object.As[object.SeqIter](self)
	if it.Seq == nil {
		return object.Nil, nil
	}
	s := Content(it.Seq.Value())
	if it.Index >= len(s) {
		it.Seq = nil
		return object.Nil, nil
	}
	if !isStr(it.Seq.Value()) {
		it.Index++
		return object.Int(s[it.Index-1]), nil
	}
	r, size := wtf8.Decode(s[it.Index:])
	it.Index += size
	return object.Char(r).Value(), nil
}

// position returns how many items the iterator, which has not ended, has given.
func position(it *object.SeqIter) int {
	if s := it.Seq.Value().Str(); s != nil {
		return lengthWithin(s, s.String()[:it.Index])
	}
	return it.Index
}

func lengthHint(_ *object.Thread, it *object.SeqIter) (object.Value, error) {
	if it.Seq == nil {
		return object.Int(0), nil
	}
	return object.Int(max(Length(it.Seq.Value())-position(it), 0)), nil
}

func reduce(t *object.Thread, it *object.SeqIter) (object.Value, error) {
	iter, err := t.GetItem(t.CurrentBuiltins(), object.String("iter"))
	switch {
	case err != nil:
		return object.Nil, err
	case it.Seq != nil:
		return object.TupleOf(iter, object.TupleOf(it.Seq.Value()), object.Int(position(it))), nil
	case it.Class() == object.StrIterType || it.Class() == object.ASCIIIterType:
		return object.TupleOf(iter, object.TupleOf(object.EmptyStr.Value())), nil
	}
	return object.TupleOf(iter, object.TupleOf(object.EmptyTuple.Value())), nil
}

func setState(_ *object.Thread, it *object.SeqIter, index int) (object.Value, error) {
	if it.Seq != nil {
		seq := it.Seq.Value()
		if it.Index = min(max(index, 0), Length(seq)); isStr(seq) {
			it.Index = seq.Str().Offset(it.Index)
		}
	}
	return object.None, nil
}

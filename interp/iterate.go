package interp

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

func watchForIter(in *instr, f *frame, t *thread) (*instr, *frame) {
	it := *in.A.In(f)
	if in.Site == nil || in.Site.Shape != it.Shape() {
		in.SeeShape(it)
	}
	switch it.Type() {
	case object.ListIterType, object.ReversedListIterType:
		in.SeeIterated(it)
	case object.EnumerateType:
		in.SeeSources(object.As[object.Enumerate](it).Source)
	case object.ZipType:
		in.SeeSources(object.As[object.Zip](it).Sources.Items()...)
	case object.GeneratorType:
		in.Seen[1] |= ir.Generator
	}
	return forIter(in, f, t)
}

func forIter(in *instr, f *frame, t *thread) (*instr, *frame) {
	it := *in.A.In(f)
	var item value
	switch it.Type() {
	case object.RangeIterType:
		r := object.As[object.RangeIter](it)
		if r.Remaining <= 0 {
			return in.Target, f
		}
		item = object.Int(r.Next)
		r.Next += r.Step
		r.Remaining--
	case object.ListIterType:
		s := object.As[object.SeqIter](it)
		l := object.As[object.List](s.Seq.Value())
		if l == nil || uint(s.Index) >= uint(l.Len()) {
			s.Seq = nil
			return in.Target, f
		}
		item = l.At(s.Index)
		s.Index++
	case object.GeneratorType:
		if g := object.As[object.Generator](it); g.State <= object.Suspended {
			return resume(in, f, t, g, object.None)
		}
		return nextItem(in, f, t, it)
	case object.EnumerateType:
		return nextEnumerated(in, f, t, object.As[object.Enumerate](it))
	default:
		if it.Kind() == object.KindInstance {
			return nextOfInstance(in, f, t, it)
		}
		return nextItem(in, f, t, it)
	}
	*in.Dst.In(f) = item
	return in.Next(), f
}

// next is Thread.Next without its poll and its count of Go's depth, which a loop of steps does not need.
func next(in *instr, f *frame, t *thread, it value) (value, error) {
	f.PC = in.PC
	slot := it.Type().Next
	if slot == nil {
		return t.Next(it)
	}
	return slot(t, it)
}

// ended continues a loop whose iterator has given no item.
func ended(in *instr, f *frame, t *thread, err error) (*instr, *frame) {
	if err != nil && !object.Matches(err, object.StopIteration) {
		return Throw(t, err)
	}
	return in.Target, f
}

func nextItem(in *instr, f *frame, t *thread, it value) (*instr, *frame) {
	item, err := next(in, f, t, it)
	if item.IsNil() || err != nil {
		return ended(in, f, t, err)
	}
	*in.Dst.In(f) = item
	return in.Next(), f
}

func nextOfInstance(in *instr, f *frame, t *thread, it value) (*instr, *frame) {
	r := ruleFor(in, t, it)
	if r.Kind != object.Bound {
		return nextItem(in, f, t, it)
	}
	f.PC = in.PC
	return enter(t, f, object.AwaitValue, r.Value.Function(), it, nil, nil)
}

// nextEnumerated makes no tuple where the next instruction would only take it apart.
func nextEnumerated(in *instr, f *frame, t *thread, e *object.Enumerate) (*instr, *frame) {
	unpack := in.Next()
	if count, small := e.Count.Small(); !small || count > 1<<62 || !in.Unpacked || unpack.Runs != ir.Profiled {
		return nextItem(in, f, t, e.Value())
	}
	item, err := next(in, f, t, e.Source)
	if item.IsNil() || err != nil {
		return ended(in, f, t, err)
	}
	count, _ := e.Count.Small()
	e.Count = object.Int(count + 1)
	*unpack.List[0].In(f), *unpack.List[1].In(f) = object.Int(count), item
	return unpack.Next(), f
}

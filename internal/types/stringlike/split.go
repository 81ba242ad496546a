package stringlike

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/strs"
)

func stripper(name, param string, side strs.Side) *object.Spec {
	return object.Fn2(name+"($self, "+param+"=None, /)", func(t *object.Thread, self, chars object.Value) (object.Value, error) {
		if chars.IsNone() {
			return Part(t, self, alphabet(self).TrimSpace(Content(self), side)), nil
		}
		if isStr(self) && !isStr(chars) {
			return object.Nil, object.TypeError.Errorf("%s arg must be None or str", name)
		}
		set, err := operand(t, self, chars, "")
		if err != nil {
			return object.Nil, err
		}
		return Part(t, self, alphabet(self).Trim(Content(self), set, side)), nil
	}).WithDirect(directStrip(side)...)
}

// spanRoom holds the parts of most splits without an allocation.
type spanRoom [24]strs.Span

func partList(t *object.Thread, self object.Value, spans []strs.Span) (object.Value, error) {
	if err := t.CheckSize(len(spans), object.ValueSize); err != nil {
		return object.Nil, err
	}
	list, content := object.MakeList(nil, len(spans)), Content(self)
	items := list.Values()
	if s := self.Str(); s != nil && s.IsASCII() && len(spans) > 1 {
		for i, span := range spans {
			items[i] = t.Strs.Cut(content[span.Start:span.End], span.End-span.Start).Value()
		}
		return list.Value(), nil
	}
	for i, span := range spans {
		items[i] = Part(t, self, content[span.Start:span.End])
	}
	return list.Value(), nil
}

func separator(t *object.Thread, self, sep object.Value, complaint string) (string, error) {
	text, err := operand(t, self, sep, complaint)
	if err == nil && text == "" {
		err = object.ValueError.Errorf("empty separator")
	}
	return text, err
}

func splitter(name string, from strs.Side) *object.Spec {
	return object.Fn3(name+"($self, /, sep=None, maxsplit=-1)", func(t *object.Thread, self, sep object.Value, limit int) (object.Value, error) {
		var room spanRoom
		if sep.IsNone() && (from == strs.Left || limit < 0) {
			return partList(t, self, alphabet(self).Fields(room[:0], Content(self), limit))
		} else if sep.IsNone() {
			return partList(t, self, alphabet(self).FieldsFromRight(room[:0], Content(self), limit))
		}
		switch text, err := separator(t, self, sep, "must be str or None"); {
		case err != nil:
			return object.Nil, err
		case from == strs.Left:
			return partList(t, self, strs.Split(room[:0], Content(self), text, limit))
		default:
			return partList(t, self, strs.SplitFromRight(room[:0], Content(self), text, limit))
		}
	})
}

func splitLines(t *object.Thread, self object.Value, keepEnds bool) (object.Value, error) {
	var room spanRoom
	return partList(t, self, alphabet(self).Lines(room[:0], Content(self), keepEnds))
}

func partitioner(name string, from strs.Side) *object.Spec {
	return object.Fn2(name+"($self, sep, /)", func(t *object.Thread, self, sep object.Value) (object.Value, error) {
		text, err := separator(t, self, sep, "must be str")
		if err != nil {
			return object.Nil, err
		}
		s := Content(self)
		i := index(s, text, from)
		if i < 0 {
			if i, text = 0, ""; from == strs.Left {
				i = len(s)
			}
		}
		if text == "" || self.Kind() == object.KindByteArray {
			sep = Part(t, self, text)
		}
		return object.TupleOf(Part(t, self, s[:i]), sep, Part(t, self, s[i+len(text):])), nil
	})
}

func join(t *object.Thread, self, iterable object.Value) (object.Value, error) {
	var items []object.Value
	switch {
	case iterable.Exact() == object.KindList && iterable.List().Tag() == nil:
		items = iterable.List().Values()
	case !object.Iterable(iterable):
		return object.Nil, object.TypeError.Errorf("can only join an iterable")
	default:
		draft, err := t.Gather(iterable)
		if err != nil {
			return object.Nil, err
		}
		defer t.Scrap(draft)
		items = draft.Values()
	}
	if s := self.Str(); s != nil {
		return joinStrs(t, s, items)
	}
	return joinBytes(t, self, items)
}

func joinStrs(t *object.Thread, sep *object.Str, items []object.Value) (object.Value, error) {
	gaps, glue := max(len(items)-1, 0), sep.String()
	size, length := gaps*len(glue), gaps*sep.Len()
	for i, item := range items {
		s := item.Str()
		if s == nil {
			return object.Nil, object.TypeError.Errorf("sequence item %d: expected str instance, %s found", i, item.TypeName())
		}
		size, length = size+len(s.String()), length+s.Len()
	}
	if len(items) == 1 {
		return items[0].Str().Exact().Value(), nil
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	joined, out := Alloc(t, object.EmptyStr.Value(), size, length)
	for i, item := range items {
		if i > 0 {
			out = put(out, glue)
		}
		out = put(out, object.As[object.Str](item).String())
	}
	return joined, nil
}

// put copies s to the start of out and returns the rest of out.
func put(out []byte, s string) []byte {
	if len(s) == 1 {
		out[0] = s[0]
	} else if s != "" {
		object.CopyText(out, s)
	}
	return out[len(s):]
}

func joinBytes(t *object.Thread, self object.Value, items []object.Value) (object.Value, error) {
	if len(items) == 1 && self.Kind() == object.KindBytes && items[0].Exact() == object.KindBytes {
		return items[0], nil
	}
	var room [16][]byte
	parts, glue := room[:0], Content(self)
	size := max(len(items)-1, 0) * len(glue)
	for i, item := range items {
		if item.IsNil() { // a __buffer__ method has shortened the list
			return object.Nil, object.RuntimeError.Errorf("sequence changed size during iteration")
		}
		data, err := t.BytesOf(item)
		if err != nil {
			return object.Nil, object.TypeError.Errorf("sequence item %d: expected a bytes-like object, %s found", i, item.TypeName())
		}
		parts, size = append(parts, data), size+len(data)
	}
	if err := t.CheckSize(size, 1); err != nil {
		return object.Nil, err
	}
	joined, out := Alloc(t, self, size, size)
	for i, part := range parts {
		if i > 0 {
			out = put(out, glue)
		}
		out = put(out, object.View(part))
	}
	return joined, nil
}

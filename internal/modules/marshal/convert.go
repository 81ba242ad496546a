package marshalmod

import (
	"math/big"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/frontend/constant"
	"github.com/krait/krait/frontend/marshal"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/codes"
)

// exporter turns objects into the plain values that frontend/marshal writes.
type exporter struct {
	t         *object.Thread
	allowCode bool
	done      map[object.Value]any // containers, from before their items are converted
}

func (x *exporter) value(v object.Value, depth int) (any, error) {
	if plain, ok := x.done[v]; ok {
		return plain, nil
	} else if depth > marshal.MaxDepth {
		return nil, marshal.ErrTooDeep
	}
	// fill converts a container's items into the slice that its plain form already holds.
	fill := func(plain any, into []any, items []object.Value) (_ any, err error) {
		x.done[v] = plain
		for i := 0; i < len(items) && err == nil; i++ {
			into[i], err = x.value(items[i], depth+1)
		}
		return plain, err
	}
	switch v.Exact() {
	case object.KindNone:
		return constant.None{}, nil
	case object.KindBool:
		return v == object.True, nil
	case object.KindInt:
		return constant.Int(new(big.Int).Set(v.Big())), nil
	case object.KindFloat:
		f, _ := v.Float64()
		return f, nil
	case object.KindComplex:
		return v.Complex().V, nil
	case object.KindStr:
		return v.Str().String(), nil
	case object.KindTuple:
		into := make([]any, v.Tuple().Len())
		return fill(constant.Tuple(into), into, v.Tuple().Items())
	case object.KindList:
		into := make([]any, v.List().Len())
		return fill(&marshal.List{Items: into}, into, v.List().Snapshot())
	case object.KindDict:
		var items []object.Value
		for key, value := range v.Dict().All() {
			items = append(items, key, value)
		}
		into := make([]any, len(items))
		return fill(&marshal.Dict{Items: into}, into, items)
	case object.KindSet, object.KindFrozenSet:
		var items []object.Value
		for key := range v.Set().All() {
			items = append(items, key)
		}
		into := make([]any, len(items))
		if v.Kind() == object.KindSet {
			return fill(&marshal.Set{Items: into}, into, items)
		}
		return fill(constant.FrozenSet(into), into, items)
	}
	switch {
	case v == object.Ellipsis:
		return constant.Ellipsis{}, nil
	case v == object.StopIteration.Value():
		return marshal.StopIteration{}, nil
	case v.Type() == object.CodeType && !x.allowCode:
		return nil, object.ValueError.Exception("marshalling code objects is disallowed")
	case v.Type() == object.CodeType:
		code := object.As[object.Code](v)
		consts, err := code.Constants(x.t)
		if err != nil {
			return nil, err
		}
		plain := *code.Code
		plain.Consts = make([]any, consts.Len())
		return fill(&plain, plain.Consts, consts.Items())
	}
	data, err := x.t.BytesOf(v)
	if err != nil {
		return nil, marshal.ErrUnmarshallable
	}
	return constant.Bytes(data), nil
}

// importer turns the plain values that frontend/marshal reads into objects.
type importer struct {
	t         *object.Thread
	allowCode bool
	done      map[any]object.Value // by identity; Nil while a set is being made
}

func importValue(t *object.Thread, plain any, allowCode bool) (object.Value, error) {
	return (&importer{t, allowCode, map[any]object.Value{}}).value(plain)
}

func (m *importer) value(plain any) (v object.Value, err error) {
	id := marshal.Identity(plain)
	if id == nil {
		return m.make(plain, id)
	}
	if v, ok := m.done[id]; ok {
		if v.IsNil() {
			return v, object.ValueError.Exception("bad marshal data (invalid reference)")
		}
		return v, nil
	}
	if err := m.t.Enter(" while unmarshalling"); err != nil {
		return object.Nil, err
	}
	defer m.t.Leave()
	m.done[id] = object.Nil
	v, err = m.make(plain, id)
	m.done[id] = v
	return v, err
}

func (m *importer) each(items []any, add func(i int, v object.Value) error) error {
	for i, item := range items {
		v, err := m.value(item)
		if err == nil {
			err = add(i, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *importer) make(plain, id any) (object.Value, error) {
	set := func(s *object.Set, items []any) (object.Value, error) {
		return s.Value(), m.each(items, func(_ int, v object.Value) error { return s.Add(m.t, v) })
	}
	switch p := plain.(type) {
	case marshal.StopIteration:
		return object.StopIteration.Value(), nil
	case *bytecode.Code:
		if !m.allowCode {
			return object.Nil, object.ValueError.Exception("unmarshalling code objects is disallowed")
		}
		return codes.Adopt(m.t, p).Value(), nil
	case constant.Tuple:
		items := make([]object.Value, len(p))
		err := m.each(p, func(i int, v object.Value) error { items[i] = v; return nil })
		return object.TupleOf(items...), err
	case constant.FrozenSet:
		return set(object.NewFrozenSet(), p)
	case *marshal.Set:
		return set(object.NewSet(), p.Items)
	case *marshal.List:
		list := object.NewList()
		m.done[id] = list.Value()
		return list.Value(), m.each(p.Items, func(_ int, v object.Value) error { list.Append(v); return nil })
	case *marshal.Dict:
		dict, key := object.NewDict(), object.Nil
		m.done[id] = dict.Value()
		return dict.Value(), m.each(p.Items, func(i int, v object.Value) error {
			if i%2 == 0 {
				key = v
				return nil
			}
			return dict.Set(m.t, key, v)
		})
	}
	return m.t.Constant(plain)
}

// Package gc implements the module gc. Go frees memory, so a collection here is a search for the
// objects to finalise, and the settings for generations are only remembered.
//
// It is part of the engine's insides and is not offered as an API.
package gc

import (
	"slices"

	"github.com/krait/krait/internal/finalize"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/reach"
)

const generations = 3

type state struct {
	disabled, collecting bool
	debug, frozen        int
	thresholds           [generations]int
	stats                [generations]struct{ collections, collected int }
	callbacks            *object.List
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	s := object.State[state](t)
	if s.callbacks == nil {
		s.callbacks, s.thresholds = object.NewList(), [...]int{2000, 10, 10}
	}
	m.Set("callbacks", s.callbacks.Value())
	m.Set("garbage", object.NewList().Value())
	for name, bits := range map[string]int{"STATS": 1, "COLLECTABLE": 2, "UNCOLLECTABLE": 4, "SAVEALL": 32, "LEAK": 38} {
		m.Set("DEBUG_"+name, object.Int(bits))
	}
	query := func(name, doc string, answer func() object.Value) *object.Spec {
		return object.Fn0(name+"()", func(*object.Thread) (object.Value, error) { return answer(), nil }).WithDoc(doc)
	}
	command := func(name, doc string, act func(*object.Thread)) *object.Spec {
		return object.Fn0(name+"()", func(t *object.Thread) (object.Value, error) { act(t); return object.None, nil }).WithDoc(doc)
	}
	triple := func(n [generations]int) object.Value {
		return object.TupleOf(object.Int(n[0]), object.Int(n[1]), object.Int(n[2]))
	}
	m.Functions(
		object.Fn1("collect(generation=2)", s.collect).WithDoc("Finalise the objects that can no longer be reached."),
		command("enable", "Enable automatic garbage collection.", func(*object.Thread) { s.disabled = false }),
		command("disable", "Disable automatic garbage collection.", func(*object.Thread) { s.disabled = true }),
		query("isenabled", "Returns true if automatic garbage collection is enabled.", func() object.Value { return object.Bool(!s.disabled) }),
		command("freeze", "Count the current objects as permanent.", func(t *object.Thread) { s.frozen = len(tracked(t)) }),
		command("unfreeze", "Undo freeze().", func(*object.Thread) { s.frozen = 0 }),
		query("get_freeze_count", "Return the number of objects that freeze() found.", func() object.Value { return object.Int(s.frozen) }),
		query("get_debug", "Get the garbage collection debugging flags.", func() object.Value { return object.Int(s.debug) }),
		object.Fn1("set_debug(flags, /)", func(_ *object.Thread, flags int) (object.Value, error) {
			s.debug = flags
			return object.None, nil
		}).WithDoc("Set the garbage collection debugging flags."),
		query("get_threshold", "Return the current collection thresholds.", func() object.Value { return triple(s.thresholds) }),
		object.FnN("set_threshold(threshold0, threshold1=?, threshold2=?, /)", s.setThresholds).WithDoc("Set the collection thresholds."),
		query("get_count", "Return the allocation counts, which krait does not keep.", func() object.Value { return triple([generations]int{}) }),
		query("get_stats", "Return a list of dictionaries containing per-generation statistics.", s.statistics),
		object.Fn1("get_objects(generation=None)", getObjects).WithDoc("Return a list of the containers that can be reached."),
		object.Fn1("get_referents(*objs)", getReferents).WithDoc("Return the list of objects that are directly referred to by any of 'objs'."),
		object.Fn1("get_referrers(*objs)", getReferrers).WithDoc("Return the list of objects that directly refer to any of 'objs'."),
		object.Fn1("is_tracked(obj, /)", func(_ *object.Thread, v object.Value) (object.Value, error) {
			return object.Bool(isTracked(v)), nil
		}).WithDoc("Returns true if the object can refer to others."),
		object.Fn1("is_finalized(obj, /)", func(t *object.Thread, v object.Value) (object.Value, error) {
			return object.Bool(finalize.IsFinalized(t, v)), nil
		}).WithDoc("Returns true if the object has already been finalized."),
	)
	return nil
}

func counts(names []string, values ...int) object.Value {
	dict := object.NewDict()
	for i, name := range names {
		dict.SetString(name, object.Int(values[i]))
	}
	return dict.Value()
}

func (s *state) collect(t *object.Thread, generation int) (object.Value, error) {
	if generation < 0 || generation >= generations {
		return object.Nil, object.ValueError.Exception("invalid generation")
	}
	if s.collecting {
		return object.Int(0), nil
	}
	announce := func(phase string, collected int) {
		for _, callback := range s.callbacks.Snapshot() {
			info := counts([]string{"generation", "collected", "uncollectable"}, generation, collected, 0)
			if _, err := t.Call(callback, object.String(phase), info); err != nil {
				t.Engine.Unraisable(t, err, "", callback)
			}
		}
	}
	s.collecting = true
	announce("start", 0)
	dead := finalize.Count(t)
	s.stats[generation].collections++
	s.stats[generation].collected += dead
	announce("stop", dead)
	s.collecting = false
	return object.Int(dead), nil
}

func (s *state) setThresholds(t *object.Thread, _ object.Value, given []object.Value) (_ object.Value, err error) {
	thresholds := s.thresholds
	for i, v := range given {
		if !v.IsNil() {
			if thresholds[i], err = t.AsInt(v); err != nil {
				return object.Nil, err
			}
		}
	}
	s.thresholds = thresholds
	return object.None, nil
}

func (s *state) statistics() object.Value {
	list := object.NewList()
	for _, stats := range s.stats {
		list.Append(counts([]string{"collections", "collected", "uncollectable"}, stats.collections, stats.collected, 0))
	}
	return list.Value()
}

func isTracked(v object.Value) bool {
	switch v.Exact() {
	case object.KindNone, object.KindBool, object.KindInt, object.KindFloat, object.KindComplex,
		object.KindStr, object.KindBytes, object.KindByteArray, object.KindRange:
		return false
	case object.KindType:
		return v.AsType().Is(object.HeapType)
	}
	return v.Type() != object.ObjectType && v != object.EmptyTuple.Value() && v != object.Ellipsis && v != object.NotImplemented
}

// tracked returns the containers that can be reached.
func tracked(t *object.Thread) (all []object.Value) {
	search := reach.NewSearch(finalize.Plans(t), nil)
	search.Found = func(v object.Value) {
		if isTracked(v) {
			all = append(all, v)
		}
	}
	search.Roots(t.Engine)
	search.Finish()
	return all
}

// getObjects counts all objects as the oldest generation.
func getObjects(t *object.Thread, which object.Value) (_ object.Value, err error) {
	generation := -1
	if !which.IsNone() {
		generation, err = t.AsInt(which)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case generation >= generations:
		return object.Nil, object.ValueError.Errorf("generation parameter must be less than the number of available generations (%d)", generations)
	case generation < -1:
		return object.Nil, object.ValueError.Exception("generation parameter cannot be negative")
	case generation == -1 || generation == generations-1:
		return object.ListOf(tracked(t)).Value(), nil
	}
	return object.NewList().Value(), nil
}

func eachReferent(t *object.Thread, v object.Value, visit func(object.Value)) {
	if list := v.List(); list != nil && list.Tag() != nil {
		for i := range list.Len() {
			visit(list.At(i))
		}
	}
	reach.NewWalker(finalize.Plans(t), visit).Referents(v)
}

func getReferents(t *object.Thread, objects []object.Value) (object.Value, error) {
	list := object.NewList()
	for _, v := range objects {
		eachReferent(t, v, list.Append)
	}
	return list.Value(), nil
}

func getReferrers(t *object.Thread, objects []object.Value) (object.Value, error) {
	list := object.NewList()
	for _, candidate := range tracked(t) {
		refers := false
		eachReferent(t, candidate, func(v object.Value) { refers = refers || slices.Contains(objects, v) })
		if refers {
			list.Append(candidate)
		}
	}
	return list.Value(), nil
}

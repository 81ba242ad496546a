// Package finalize decides when objects die, for those to which it matters.
//
// Go frees memory, but runs no finalizer on a cycle. So the objects that have work to do at death,
// and those with weak references, are held by a registry. A collection searches from the engine's
// roots, clears the weak references to what it did not reach, and finalises that. It happens on
// request, and at the next poll after the registry has grown in proportion to the heap.
//
// It is part of the engine's insides and is not offered as an API.
package finalize

import (
	"runtime/metrics"
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/reach"
)

// registry is an engine's record of what it must finalise.
type registry struct {
	mortals []mortal `reach:"-"`
	// finalized holds the objects whose Del has run, until they prove not to have revived.
	finalized []object.Value `reach:"-"`

	watched  []*watch                  `reach:"-"`
	byTarget map[*object.Header]*watch `reach:"-"`

	plans      reach.Plans
	collecting bool

	settled   int    // how many of the mortals were there at the last look
	growth    int    // what has been registered since the last collection
	allowance int    // how much more than minGrowth that may be
	liveBytes uint64 // the size of Go's heap at the last collection
}

type mortal struct {
	object.Value
	nesting int32 // the thread's, when it was registered
	young   bool  // no collection has seen it
}

const (
	minGrowth = 2000
	// lookInterval is how many registrations pass between two looks at whether to collect.
	lookInterval = 64
	// minHeapGrowth keeps small heaps from being searched for their size alone.
	minHeapGrowth = 192 << 20
	// newborns is how many of the latest mortals Go code may be holding on its own.
	newborns = 8
	// maxRounds bounds the search for garbage that finalising other garbage has made.
	maxRounds = 4
)

func of(t *object.Thread) *registry { return object.State[registry](t) }

// Plans returns the engine's cache for searches.
func Plans(t *object.Thread) *reach.Plans { return &of(t).plans }

// spent reports whether a mortal is known to have nothing left to do.
func (m mortal) spent() bool {
	g := m.Generator()
	return g != nil && g.State == object.Finished
}

// Mortal is Hooks.Mortal.
func Mortal(t *object.Thread, v object.Value) {
	r := of(t)
	n := len(r.mortals)
	if n > r.settled && r.mortals[n-1].Value == v {
		return
	}
	nesting, _ := t.Nesting()
	r.mortals = append(r.mortals, mortal{v, int32(nesting), true})
	if n-r.settled >= lookInterval {
		r.mortals = r.mortals[:r.settled+len(slices.DeleteFunc(r.mortals[r.settled:], mortal.spent))]
		r.grow(t, len(r.mortals)-r.settled)
		r.settled = len(r.mortals)
	}
}

// Forget drops the mortals that have been registered so far, which will not be finalised.
func Forget(t *object.Thread) {
	r := of(t)
	r.mortals, r.settled = nil, 0
}

func heapBytes() uint64 {
	sample := [...]metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample[:])
	return sample[0].Value.Uint64()
}

// grow notes registrations, and asks for a collection when they are many, or may be holding much.
func (r *registry) grow(t *object.Thread, n int) {
	before := r.growth
	r.growth += n
	if r.growth/lookInterval == before/lookInterval {
		return
	}
	if r.growth >= minGrowth+r.allowance || heapBytes() > 3*r.liveBytes+minHeapGrowth {
		t.Soon(r.collectUnasked)
	}
}

func (r *registry) collectUnasked(t *object.Thread) {
	if r.collecting {
		return
	}
	// Most coroutines run to their end, and forgetting those takes no search.
	before := len(r.mortals)
	r.mortals = slices.DeleteFunc(r.mortals, mortal.spent)
	r.settled, r.growth = len(r.mortals), max(r.growth-(before-len(r.mortals)), 0)
	if r.growth < (minGrowth+r.allowance)/2 && heapBytes() <= 3*r.liveBytes+minHeapGrowth {
		return
	}
	r.collecting = true
	r.collect(t, false)
	r.collecting = false
}

// Collect is Hooks.Collect.
func Collect(t *object.Thread) { Count(t) }

// Count collects, and returns the number of dead objects that it came across.
func Count(t *object.Thread) (dead int) {
	r := of(t)
	if r.collecting {
		return 0
	}
	r.collecting = true
	for range maxRounds {
		n, ranCode := r.collect(t, true)
		if dead += n; !ranCode {
			break
		}
	}
	r.collecting = false
	return dead
}

// IsFinalized reports whether v has outlived its own finalisation.
func IsFinalized(t *object.Thread, v object.Value) bool { return slices.Contains(of(t).finalized, v) }

// collect is one round of a collection.
func (r *registry) collect(t *object.Thread, asked bool) (dead int, ranCode bool) {
	live := reach.NewSearch(&r.plans, nil)
	classes := slices.Clone(object.BuiltinTypes())
	for _, class := range classes {
		live.Add(class.Value())
	}
	live.Found = func(v object.Value) {
		if class := v.AsType(); class != nil {
			classes = append(classes, class)
		}
	}
	live.Roots(t.Engine)
	if !asked {
		r.spareUnpinned(t, live)
	}
	live.Finish()

	doomed := r.takeMortals(live.Has)
	r.finalized = slices.DeleteFunc(r.finalized, func(v object.Value) bool { return !live.Has(v) })
	revivable := reach.NewSearch(&r.plans, &live.Marks)
	for _, v := range doomed {
		revivable.Reach(v)
	}
	revivable.Finish()
	notify, targets := r.clearReferences(&live.Marks, &revivable.Marks)
	if asked {
		for _, class := range classes {
			t.KeepSubclasses(class, func(sub *object.Type) bool { return live.Has(sub.Value()) || revivable.Has(sub.Value()) })
		}
	}
	t.Engine.DropCaches()
	r.plans.Forget()
	r.growth, r.allowance, r.liveBytes = 0, live.Count/2, heapBytes()

	for _, ref := range notify {
		ref.notify(t)
	}
	r.finalize(t, doomed, &live.Marks)
	return revivable.Count + targets, len(notify)+len(doomed) > 0
}

// spareUnpinned marks the mortals that Go code may have made and not yet stored anywhere: the very
// latest, and the recent ones from the calls that led to the running Python code.
func (r *registry) spareUnpinned(t *object.Thread, live *reach.Search) {
	nesting, _ := t.Nesting()
	for i, m := range r.mortals {
		if m.young && (int(m.nesting) < nesting || i >= len(r.mortals)-newborns) {
			live.Reach(m.Value)
		}
	}
}

// takeMortals removes the mortals that are not alive, and returns those with work to do.
func (r *registry) takeMortals(alive func(object.Value) bool) (doomed []object.Value) {
	var seen reach.Marks
	for _, v := range r.finalized {
		seen.Add(v)
	}
	kept := r.mortals[:0]
	for _, m := range r.mortals {
		switch m.young = false; {
		case m.spent() || !seen.Add(m.Value):
		case alive(m.Value):
			kept = append(kept, m)
		default:
			doomed = append(doomed, m.Value)
		}
	}
	clear(r.mortals[len(kept):])
	r.mortals, r.settled = kept, len(kept)
	return doomed
}

// finalize runs the Del of dead objects.
func (r *registry) finalize(t *object.Thread, doomed []object.Value, live *reach.Marks) {
	for _, v := range r.ownersFirst(doomed, live) {
		del := v.Type().Del
		if del == nil {
			continue
		}
		r.finalized = append(r.finalized, v)
		if _, err := del(t, v); err != nil {
			if method := t.Lookup(v.Type(), t.Intern("__del__")); !method.IsNil() && method.Kind() != object.KindMethodDescriptor {
				v = method
			}
			t.Engine.Unraisable(t, err, "", v)
		}
	}
}

// ownersFirst orders dead objects as counting references would: each before those that it refers
// to, and otherwise the oldest first. In a cycle, or far down a chain, Python code goes before
// built-in objects, whose files it may still want to use.
func (r *registry) ownersFirst(doomed []object.Value, live *reach.Marks) (order []object.Value) {
	const maxLayers = 6
	for layer := 0; layer < maxLayers && len(doomed) > 1; layer++ {
		owned := reach.NewSearch(&r.plans, live)
		for _, v := range doomed {
			if g := v.Generator(); g != nil && g.Frame != nil {
				g.Frame.EachValue(func(v object.Value) { owned.Reach(v.OrNone()) }) // the frame also refers back to g
			} else {
				owned.Referents(v)
			}
		}
		owned.Finish()
		before := len(order)
		if order, doomed = partition(order, doomed, owned.Has); len(order) == before {
			break
		}
	}
	order, doomed = partition(order, doomed, func(v object.Value) bool { return !v.Type().Is(object.HeapType) && v.Generator() == nil })
	return append(order, doomed...)
}

// partition moves the values that need not wait from pending to ready.
func partition(ready, pending []object.Value, waits func(object.Value) bool) (_, waiting []object.Value) {
	for _, v := range pending {
		if waits(v) {
			waiting = append(waiting, v)
		} else {
			ready = append(ready, v)
		}
	}
	return ready, waiting
}

// Exit finalises all that is left, but for the standard streams and what other threads are using.
func Exit(t *object.Thread) {
	r := of(t)
	r.collecting = true
	for round := 0; round < maxRounds && len(r.mortals) > 0; round++ {
		// Namespaces lead everywhere, so the searches stop at them.
		var namespaces reach.Marks
		for _, v := range t.Engine.Modules.All() {
			if m := v.Module(); m != nil {
				namespaces.Add(m.Dict().Value())
			}
		}
		streams, busy := reach.NewSearch(&r.plans, &namespaces), reach.NewSearch(&r.plans, &namespaces)
		for _, name := range [...]string{"stdin", "stdout", "stderr", "__stdin__", "__stdout__", "__stderr__"} {
			streams.Reach(t.Engine.Sys.Get(name).OrNone())
		}
		for _, other := range t.Engine.Threads() {
			if other != t {
				busy.Thread(other)
			}
		}
		streams.Finish()
		busy.Finish()
		doomed := r.takeMortals(func(v object.Value) bool { return streams.Has(v) || busy.Has(v) && v.Generator() != nil })
		if len(doomed) == 0 {
			break
		}
		r.finalize(t, doomed, &namespaces)
	}
}

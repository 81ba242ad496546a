package finalize

import (
	"slices"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/reach"
)

// Ref is the layout of a weak reference or a proxy.
type Ref struct {
	object.Header
	Target   object.Value `reach:"-"` // Nil once that has died
	Callback object.Value // or Nil

	Hash   int64
	Hashed bool
}

// watch holds the weak references to one object.
type watch struct {
	target object.Value
	shared []*Ref // those without a callback, of which one of each built-in type serves all
	others []*Ref // the oldest first
}

// Refer returns a weak reference of the given type. callback may be Nil.
func Refer(t *object.Thread, typ *object.Type, target, callback object.Value) (*Ref, error) {
	if !target.Type().Is(object.WeakReferable) {
		return nil, object.TypeError.Errorf("cannot create weak reference to '%s' object", target.TypeName())
	}
	r := of(t)
	w := r.byTarget[target.Head()]
	if w == nil {
		if r.byTarget == nil {
			r.byTarget = map[*object.Header]*watch{}
		}
		w = &watch{target: target}
		r.byTarget[target.Head()], r.watched = w, append(r.watched, w)
	}
	list := &w.others
	if callback.IsNil() && !typ.Is(object.HeapType) {
		list = &w.shared
		if i := slices.IndexFunc(w.shared, func(ref *Ref) bool { return ref.Class() == typ }); i >= 0 {
			return w.shared[i], nil
		}
	}
	ref := object.New[Ref](typ)
	ref.Target, ref.Callback = target, callback
	if *list = append(*list, ref); list == &w.shared && typ.Is(object.Subclassable) {
		slices.Reverse(*list) // a reference goes before a proxy
	}
	r.grow(t, 1)
	return ref, nil
}

// References returns the weak references to v: the shared ones, then the others from the newest.
func References(t *object.Thread, v object.Value) (refs []object.Value) {
	if w := of(t).byTarget[v.Head()]; w != nil {
		for _, ref := range w.shared {
			refs = append(refs, ref.Value())
		}
		for _, ref := range slices.Backward(w.others) {
			refs = append(refs, ref.Value())
		}
	}
	return refs
}

// clearReferences clears the references to dead objects, of which it returns the number, and
// forgets dead references. It also returns the cleared ones whose callbacks are due.
func (r *registry) clearReferences(live, revivable *reach.Marks) (notify []*Ref, dead int) {
	forgotten := func(ref *Ref) bool { return !live.Has(ref.Value()) && !revivable.Has(ref.Value()) }
	r.watched = slices.DeleteFunc(r.watched, func(w *watch) bool {
		if live.Has(w.target) {
			w.shared, w.others = slices.DeleteFunc(w.shared, forgotten), slices.DeleteFunc(w.others, forgotten)
			if len(w.shared)+len(w.others) > 0 {
				return false
			}
		} else if !revivable.Has(w.target) {
			dead++
		}
		for _, ref := range slices.Backward(append(w.shared, w.others...)) {
			if ref.Target = object.Nil; !ref.Callback.IsNil() && live.Has(ref.Value()) {
				notify = append(notify, ref)
			}
		}
		delete(r.byTarget, w.target.Head())
		return true
	})
	return notify, dead
}

func (ref *Ref) notify(t *object.Thread) {
	callback := ref.Callback
	ref.Callback = object.Nil
	if _, err := t.Call(callback, ref.Value()); err != nil {
		t.Engine.Unraisable(t, err, "", callback)
	}
}

package object

// Dependent is a cache or compiled code that relies on an Assumption.
type Dependent interface{ Invalidate() }

// Assumption is a fact that holds until something invalidates it, once and for good.
type Assumption struct {
	broken     bool
	dependents []Dependent
}

// Holds reports whether the fact is still true.
func (a *Assumption) Holds() bool { return !a.broken }

// forever holds for facts about built-in types. All engines share it, so it keeps no dependents.
var forever Assumption

// never is for facts that nothing may rely on.
var never = Assumption{broken: true}

// Watch has d invalidated with a.
func (a *Assumption) Watch(d Dependent) {
	switch {
	case a.broken:
		d.Invalidate()
	case a != &forever:
		a.dependents = append(a.dependents, d)
	}
}

// Forget undoes Watch.
func (a *Assumption) Forget(d Dependent) {
	for i, other := range a.dependents {
		if other == d {
			last := len(a.dependents) - 1
			a.dependents[i], a.dependents[last] = a.dependents[last], nil
			a.dependents = a.dependents[:last]
			return
		}
	}
}

// Invalidate marks the fact false and tells its dependents.
func (a *Assumption) Invalidate() {
	dependents := a.dependents
	a.broken, a.dependents = true, nil
	for _, d := range dependents {
		d.Invalidate()
	}
}

// Binding follows one name in a namespace, so that reading a global takes no look-up.
type Binding struct {
	// Slot is where the value is now. It holds Nil while the name is unbound.
	Slot *Value
	// Mutable is set for good once the name has been given a second value. From then on a bound
	// name may be written through Slot.
	Mutable bool

	constant, placed *Assumption
	unbound          Value
}

// Constant returns the assumption that *Slot keeps its value, for a binding that is not Mutable.
func (b *Binding) Constant() *Assumption {
	if b.constant == nil {
		b.constant = new(Assumption)
	}
	return b.constant
}

// Placed returns the assumption that the name stays bound, and in the same Slot.
func (b *Binding) Placed() *Assumption {
	if b.placed == nil {
		b.placed = new(Assumption)
	}
	return b.placed
}

// Vary makes the binding Mutable.
func (b *Binding) Vary() {
	b.Mutable = true
	b.changed()
}

func (b *Binding) moveTo(slot *Value) {
	placed := b.placed
	if b.Slot, b.placed = slot, nil; placed != nil {
		placed.Invalidate()
	}
}

func (b *Binding) changed() {
	if constant := b.constant; constant != nil {
		b.constant = nil
		constant.Invalidate()
	}
}

// Binding returns the binding of a name, whether or not the dict has it.
func (d *Dict) Binding(name *Str) *Binding {
	b := d.bindings[name.s]
	if b != nil {
		return b
	}
	b = new(Binding)
	b.Slot = &b.unbound
	if i := d.FindStr(name); i >= 0 {
		b.Slot = &d.entries[i].Value
	}
	if d.bindings == nil {
		d.bindings = map[string]*Binding{}
	}
	d.bindings[name.s] = b
	return b
}

func (d *Dict) bindingOf(key Value) *Binding {
	if name := key.Str(); name != nil {
		return d.bindings[name.s]
	}
	return nil
}

// rebound notes that key is getting another value.
func (d *Dict) rebound(key Value) {
	if b := d.bindingOf(key); b != nil {
		b.Vary()
	}
}

// moved notes that key was added at slot or, if that is nil, deleted.
func (d *Dict) moved(key Value, slot *Value) {
	b := d.bindingOf(key)
	if b == nil {
		return
	}
	if slot == nil {
		slot, b.Mutable = &b.unbound, true
	}
	b.moveTo(slot)
	b.changed()
}

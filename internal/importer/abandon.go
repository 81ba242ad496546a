package importer

import "github.com/krait/krait/internal/object"

// Abandon does what importlib would have, had t not been halted before its clean-up was through: it
// forgets half-run modules and frees their locks. t must have no frames left.
func Abandon(t *object.Thread) {
	im := of(t)
	if !im.booted() {
		return
	}
	for name, reference := range im.bootstrap.Get("_module_locks").OrNone().Dict().Copy().All() {
		lock, err := t.Call(reference)
		if err != nil || name.Str() == nil {
			continue
		}
		for owns(t, lock) {
			if m := t.Engine.Modules.GetStr(name.Str()).OrNone().Module(); m != nil && t.Initializing(m) {
				t.Engine.Modules.DeleteStr(name.Str())
			}
			if _, err := t.CallMethod(lock, t.Intern("release")); err != nil {
				break
			}
		}
	}
}

func owns(t *object.Thread, lock object.Value) bool {
	owner, _ := t.OptionalAttr(lock, t.Intern("owner")) // a dead reference has given None
	return owner == object.Int(t.Ident)
}

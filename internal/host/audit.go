package host

import "github.com/krait/krait/internal/object"

type auditors struct{ hooks []object.Value }

// AddAuditHook adds a callable that Audit tells of each event.
func AddAuditHook(t *object.Thread, hook object.Value) {
	a := object.State[auditors](t)
	a.hooks = append(a.hooks, hook)
}

// Audit raises an auditing event.
func Audit(t *object.Thread, event string, args ...object.Value) error {
	for _, hook := range object.State[auditors](t).hooks {
		if _, err := t.Call(hook, object.String(event), object.TupleOf(args...)); err != nil {
			return err
		}
	}
	return nil
}

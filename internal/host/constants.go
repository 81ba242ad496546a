package host

import (
	"maps"
	"slices"

	"github.com/krait/krait/internal/object"
)

// SetConstants adds some of the system's numbers to a module, in the order of their names.
func SetConstants(m *object.Module, constants map[string]int) {
	for _, name := range slices.Sorted(maps.Keys(constants)) {
		m.Set(name, object.Int(constants[name]))
	}
}

// Package modules lists the built-in modules, each of which is a package below it.
//
// It is part of the engine's insides and is not offered as an API.
package modules

import (
	"github.com/krait/krait/internal/object"
)

// Entry is a built-in module.
type Entry struct {
	Name string
	// Init fills a new module, at its first import in each engine.
	Init func(*object.Thread, *object.Module) error
}

// Table lists the built-in modules, sorted by name.
var Table = []Entry{
	// One line for each module.
}

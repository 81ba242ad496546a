// Package selects is the module select.
//
// It is part of the engine's insides and is not offered as an API.
package selects

// Package ops holds the meanings of the bytecode's operations that are more than one call of a
// protocol. The op table of package ir leads both tiers here.
//
// It is part of the engine's insides and is not offered as an API.
package ops

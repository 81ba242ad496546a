// Package posix is the modules posix and _posixsubprocess, on which os and subprocess stand. There is
// no fork: Go's runtime cannot go on in a copy of its process.
//
// It is part of the engine's insides and is not offered as an API.
package posix

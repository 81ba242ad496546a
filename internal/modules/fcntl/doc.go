// Package fcntl is the modules fcntl, termios and resource, which control descriptors, terminals and limits.
//
// It is part of the engine's insides and is not offered as an API.
package fcntl

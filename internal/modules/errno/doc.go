// Package errno is the module errno.
//
// It is part of the engine's insides and is not offered as an API.
package errno

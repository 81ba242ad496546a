// Package arena hands out short-lived slices from memory that is used again and
// again, so that compiling a function allocates little.
// It is part of the engine's insides and is not offered as an API.
package arena

// Arena is a source of slices of T. Its zero value is ready to use.
type Arena[T any] struct {
	chunk []T // its length is the part that has been handed out
}

// Make returns a zeroed slice of n elements, valid until Reset.
func (a *Arena[T]) Make(n int) []T {
	used := len(a.chunk)
	if used+n > cap(a.chunk) {
		a.chunk, used = make([]T, 0, max(n, 2*cap(a.chunk), 64)), 0
	}
	a.chunk = a.chunk[:used+n]
	return a.chunk[used : used+n : used+n]
}

// New returns a zeroed T, valid until Reset.
func (a *Arena[T]) New() *T { return &a.Make(1)[0] }

// Clone returns a copy of s, valid until Reset.
func (a *Arena[T]) Clone(s []T) []T {
	c := a.Make(len(s))
	copy(c, s)
	return c
}

// Reset takes back all that was handed out.
func (a *Arena[T]) Reset() {
	clear(a.chunk)
	a.chunk = a.chunk[:0]
}

// Zeroed returns a zeroed slice of n elements, in the memory of s if it fits.
func Zeroed[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/2)
	}
	s = s[:n]
	clear(s)
	return s
}

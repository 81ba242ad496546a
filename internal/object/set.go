package object

// Set is a set or a frozenset.
type Set struct {
	Header
}

package krait

import (
	"reflect"

	"github.com/krait/krait/internal/object"
)

// trail lists the containers that a conversion is inside, the innermost first.
type trail struct {
	place
	outer *trail
}

// place identifies a container on either side, and the Go type that it has or is to get.
type place struct {
	address uintptr // zero if it cannot be met again
	length  int
	typ     reflect.Type
}

// enter goes into the innermost container. If it succeeds, the caller later calls t.Leave.
func (tr *trail) enter(t *object.Thread) error {
	for outer := tr.outer; outer != nil && tr.address != 0; outer = outer.outer {
		if outer.place == tr.place {
			return object.ValueError.Exception("cannot convert a value that contains itself")
		}
	}
	return t.Enter(" while converting a value")
}

package abc

import (
	"maps"
	"weak"

	"github.com/krait/krait/internal/object"
)

// classSet is a set of classes that does not keep them alive. The zero value is empty.
type classSet struct {
	byAddress map[uintptr]weak.Pointer[object.Type]
	sweepAt   int
}

func (s *classSet) has(class object.Value) bool {
	p, ok := s.byAddress[class.Address()]
	return ok && p.Value() != nil // a living class has its address to itself
}

func (s *classSet) add(class *object.Type) {
	if s.byAddress == nil {
		s.byAddress = map[uintptr]weak.Pointer[object.Type]{}
	}
	if len(s.byAddress) >= s.sweepAt {
		maps.DeleteFunc(s.byAddress, func(_ uintptr, p weak.Pointer[object.Type]) bool { return p.Value() == nil })
		s.sweepAt = 2*len(s.byAddress) + 16
	}
	s.byAddress[class.Value().Address()] = weak.Make(class)
}

func (s *classSet) members() (classes []*object.Type) {
	for _, p := range s.byAddress {
		if class := p.Value(); class != nil {
			classes = append(classes, class)
		}
	}
	return classes
}

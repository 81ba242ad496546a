package object

import "unsafe"

// quick says how a Go parameter gets the arguments that need no conversion, which is nearly all.
type quick struct {
	position int // in args, or -1 for the receiver
	fallback Value
	whole    bool    // any Value will do, or its pointer
	tag      *Header // the payload of a Value with this tag will do
	shape    *Shape  // the pointer of a Value with this shape will do
}

// noTag is a tag that no Value has.
var noTag Header

// shortcuts returns a quick for each Go parameter.
func (s *Spec) shortcuts() []quick {
	quicks := make([]quick, 0, len(s.params)+1)
	if s.receiver != noReceiver {
		quicks = append(quicks, quick{position: -1, whole: s.selfMode == asValue || s.selfMode == asObject, tag: &noTag})
	}
	for i, p := range s.params {
		q := quick{position: i, fallback: p.fallback, whole: p.mode == asValue, tag: &noTag}
		if i >= s.positional {
			q.position = s.positional
		}
		switch p.mode {
		case asInt:
			q.tag = &intTag
		case asFloat:
			q.tag = &floatTag
		case asBool:
			q.tag = &boolTag
		case asObject:
			q.shape = p.class.instances
		}
		quicks = append(quicks, q)
	}
	return quicks
}

// direct reports whether each argument goes to the parameter at its position.
func (s *Spec) direct(args []Value, kw *Tuple) bool {
	return kw == nil && s.plain && len(args) >= s.required && len(args) <= s.positional
}

func (q *quick) pick(self Value, args []Value) Value {
	switch {
	case q.position < 0:
		return self
	case q.position < len(args):
		return args[q.position]
	}
	return q.fallback
}

// shortcut returns v as a Go parameter, if that takes no conversion.
func shortcut[T any](q *quick, v Value) (param T, ok bool) {
	switch {
	case unsafe.Sizeof(param) > unsafe.Sizeof(v):
		return param, false
	case unsafe.Sizeof(param) <= unsafe.Sizeof(v.n) && v.p == q.tag:
		return *(*T)(unsafe.Pointer(&v.n)), true
	}
	return *(*T)(unsafe.Pointer(&v)), q.whole || v.p != nil && v.p.shape == q.shape
}

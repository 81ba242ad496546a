package object

import (
	"reflect"
	"unsafe"
)

// Fn0 to Fn8 declare a function with so many parameters, the receiver among them: see Spec.
func Fn0(signature string, f func(*Thread) (Value, error)) *Spec {
	s := declare(signature)
	s.Call = func(t *Thread, _ Value, args []Value, kw *Tuple) (Value, error) {
		if len(args) > 0 {
			return Nil, s.unpackGeneral(t, args, kw, nil)
		}
		return f(t)
	}
	return s
}

// Fn1 is described at Fn0.
func Fn1[A any](signature string, fn func(*Thread, A) (Value, error)) *Spec {
	s := declare(signature, of[A]())
	q := (*[1]quick)(s.shortcuts())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		if s.direct(args, kw) {
			a, okA := shortcut[A](&q[0], q[0].pick(self, args))
			if okA {
				return fn(t, a)
			}
		}
		var p struct{ a A }
		if err := s.unpack(t, self, args, kw, ptr(&p.a)); err != nil {
			return Nil, err
		}
		return fn(t, p.a)
	}
	return s
}

// Fn2 is described at Fn0.
func Fn2[A, B any](signature string, fn func(*Thread, A, B) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B]())
	q := (*[2]quick)(s.shortcuts())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		if s.direct(args, kw) {
			a, okA := shortcut[A](&q[0], q[0].pick(self, args))
			b, okB := shortcut[B](&q[1], q[1].pick(self, args))
			if okA && okB {
				return fn(t, a, b)
			}
		}
		var p struct {
			a A
			b B
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b)
	}
	return s
}

// Fn3 is described at Fn0.
func Fn3[A, B, C any](signature string, fn func(*Thread, A, B, C) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B](), of[C]())
	q := (*[3]quick)(s.shortcuts())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		if s.direct(args, kw) {
			a, okA := shortcut[A](&q[0], q[0].pick(self, args))
			b, okB := shortcut[B](&q[1], q[1].pick(self, args))
			c, okC := shortcut[C](&q[2], q[2].pick(self, args))
			if okA && okB && okC {
				return fn(t, a, b, c)
			}
		}
		var p struct {
			a A
			b B
			c C
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b), ptr(&p.c)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b, p.c)
	}
	return s
}

// Fn4 is described at Fn0.
func Fn4[A, B, C, D any](signature string, fn func(*Thread, A, B, C, D) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B](), of[C](), of[D]())
	q := (*[4]quick)(s.shortcuts())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		if s.direct(args, kw) {
			a, okA := shortcut[A](&q[0], q[0].pick(self, args))
			b, okB := shortcut[B](&q[1], q[1].pick(self, args))
			c, okC := shortcut[C](&q[2], q[2].pick(self, args))
			d, okD := shortcut[D](&q[3], q[3].pick(self, args))
			if okA && okB && okC && okD {
				return fn(t, a, b, c, d)
			}
		}
		var p struct {
			a A
			b B
			c C
			d D
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b), ptr(&p.c), ptr(&p.d)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b, p.c, p.d)
	}
	return s
}

// Fn5 is described at Fn0.
func Fn5[A, B, C, D, E any](signature string, fn func(*Thread, A, B, C, D, E) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B](), of[C](), of[D](), of[E]())
	q := (*[5]quick)(s.shortcuts())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		if s.direct(args, kw) {
			a, okA := shortcut[A](&q[0], q[0].pick(self, args))
			b, okB := shortcut[B](&q[1], q[1].pick(self, args))
			c, okC := shortcut[C](&q[2], q[2].pick(self, args))
			d, okD := shortcut[D](&q[3], q[3].pick(self, args))
			e, okE := shortcut[E](&q[4], q[4].pick(self, args))
			if okA && okB && okC && okD && okE {
				return fn(t, a, b, c, d, e)
			}
		}
		var p struct {
			a A
			b B
			c C
			d D
			e E
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b), ptr(&p.c), ptr(&p.d), ptr(&p.e)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b, p.c, p.d, p.e)
	}
	return s
}

// Fn6 is described at Fn0.
func Fn6[A, B, C, D, E, F any](signature string, fn func(*Thread, A, B, C, D, E, F) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B](), of[C](), of[D](), of[E](), of[F]())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		var p struct {
			a A
			b B
			c C
			d D
			e E
			f F
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b), ptr(&p.c), ptr(&p.d), ptr(&p.e), ptr(&p.f)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b, p.c, p.d, p.e, p.f)
	}
	return s
}

// Fn7 is described at Fn0.
func Fn7[A, B, C, D, E, F, G any](signature string, fn func(*Thread, A, B, C, D, E, F, G) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B](), of[C](), of[D](), of[E](), of[F](), of[G]())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		var p struct {
			a A
			b B
			c C
			d D
			e E
			f F
			g G
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b), ptr(&p.c), ptr(&p.d), ptr(&p.e), ptr(&p.f), ptr(&p.g)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b, p.c, p.d, p.e, p.f, p.g)
	}
	return s
}

// Fn8 is described at Fn0.
func Fn8[A, B, C, D, E, F, G, H any](signature string, fn func(*Thread, A, B, C, D, E, F, G, H) (Value, error)) *Spec {
	s := declare(signature, of[A](), of[B](), of[C](), of[D](), of[E](), of[F](), of[G](), of[H]())
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		var p struct {
			a A
			b B
			c C
			d D
			e E
			f F
			g G
			h H
		}
		if err := s.unpack(t, self, args, kw, ptr(&p.a), ptr(&p.b), ptr(&p.c), ptr(&p.d), ptr(&p.e), ptr(&p.f), ptr(&p.g), ptr(&p.h)); err != nil {
			return Nil, err
		}
		return fn(t, p.a, p.b, p.c, p.d, p.e, p.f, p.g, p.h)
	}
	return s
}

// FnN declares a function with any number of parameters, none starred. It gets the receiver, and a
// Value for each of the others.
func FnN(signature string, fn func(t *Thread, self Value, params []Value) (Value, error)) *Spec {
	s := declare(signature)
	s.Call = func(t *Thread, self Value, args []Value, kw *Tuple) (Value, error) {
		bound := make([]Value, len(s.params))
		if _, _, err := s.bind(t, args, kw, bound); err != nil {
			return Nil, err
		}
		return fn(t, self, bound)
	}
	return s
}

type ptr = unsafe.Pointer

func of[T any]() reflect.Type { return reflect.TypeFor[T]() }

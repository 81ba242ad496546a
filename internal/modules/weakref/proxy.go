package weakref

import (
	"github.com/krait/krait/internal/finalize"
	"github.com/krait/krait/internal/object"
)

var (
	proxyType         = object.NewType[finalize.Ref]("weakref.ProxyType", object.ObjectType, 0)
	callableProxyType = object.NewType[finalize.Ref]("weakref.CallableProxyType", object.ObjectType, 0)
)

// resolve replaces each proxy among values by what it stands for.
func resolve(values ...*object.Value) error {
	for _, v := range values {
		if typ := v.Type(); typ == proxyType || typ == callableProxyType {
			if *v = targetOf(*v); v.IsNil() {
				return object.ReferenceError.Exception("weakly-referenced object no longer exists")
			}
		}
	}
	return nil
}

// forward returns the slot that applies f to the object behind a proxy.
func forward[R any](f func(*object.Thread, object.Value) (R, error)) func(*object.Thread, object.Value) (R, error) {
	return func(t *object.Thread, self object.Value) (none R, err error) {
		if err := resolve(&self); err != nil {
			return none, err
		}
		return f(t, self)
	}
}

// forwardWith is forward for a slot with an argument.
func forwardWith[A, R any](f func(*object.Thread, object.Value, A) (R, error)) func(*object.Thread, object.Value, A) (R, error) {
	return func(t *object.Thread, self object.Value, arg A) (none R, err error) {
		if err := resolve(&self); err != nil {
			return none, err
		}
		return f(t, self, arg)
	}
}

// forwardStore is forward for a slot that sets or deletes.
func forwardStore[K any](set func(*object.Thread, object.Value, K, object.Value) error, remove func(*object.Thread, object.Value, K) error) func(*object.Thread, object.Value, K, object.Value) error {
	return func(t *object.Thread, self object.Value, key K, value object.Value) error {
		if err := resolve(&self); err != nil {
			return err
		}
		if value.IsNil() {
			return remove(t, self, key)
		}
		return set(t, self, key, value)
	}
}

func forwardOperator(f func(*object.Thread, object.BinaryOp, object.Value, object.Value) (object.Value, error), op object.BinaryOp) object.BinaryFunc {
	return func(t *object.Thread, a, b object.Value) (object.Value, error) {
		if err := resolve(&a, &b); err != nil {
			return object.Nil, err
		}
		return f(t, op, a, b)
	}
}

func conversion(typ *object.Type) object.UnaryFunc {
	return forward(func(t *object.Thread, v object.Value) (object.Value, error) { return t.Call(typ.Value(), v) })
}

func init() {
	type thread = object.Thread
	s := &proxyType.Slots
	s.Repr, s.Str, s.Int, s.Float = repr, conversion(object.StrType), conversion(object.IntType), conversion(object.FloatType)
	s.Bool, s.Len, s.Index, s.Iter = forward((*thread).Truth), forward((*thread).Len), forward((*thread).Index), forward((*thread).Iter)
	s.GetAttr, s.GetItem, s.Contains = forwardWith((*thread).GetAttr), forwardWith((*thread).GetItem), forwardWith((*thread).Contains)
	s.SetAttr, s.SetItem = forwardStore((*thread).SetAttr, (*thread).DelAttr), forwardStore((*thread).SetItem, (*thread).DelItem)
	s.Next = forward(func(t *thread, v object.Value) (object.Value, error) {
		if v.Type().Next == nil {
			return object.Nil, object.TypeError.Errorf("Weakref proxy referenced a non-iterator '%s' object", v.TypeName())
		}
		return t.Next(v)
	})
	s.Compare = func(t *thread, a, b object.Value, op object.CompareOp) (object.Value, error) {
		if err := resolve(&a, &b); err != nil {
			return object.Nil, err
		}
		return t.Compare(a, b, op)
	}
	s.Power = func(t *thread, base, exponent, modulus object.Value) (object.Value, error) {
		if err := resolve(&base, &exponent, &modulus); err != nil {
			return object.Nil, err
		}
		return t.Call(t.Engine.Builtins.Get("pow").OrNone(), base, exponent, modulus)
	}
	for op := range object.NumBinaryOps {
		if s.SetBinary(op, forwardOperator((*thread).Binary, op)); op != object.DivMod {
			s.InPlace[op] = forwardOperator((*thread).InPlace, op)
		}
	}
	for op := range object.NumUnaryOps {
		s.Unary[op] = forward(func(t *thread, v object.Value) (object.Value, error) { return t.Unary(op, v) })
	}
	proxyType.Define(func(d *object.Definition) {
		for _, name := range [...]string{"__bytes__", "__reversed__"} {
			d.Methods(object.Fn1(name+"($self, /)", forward(func(t *thread, v object.Value) (object.Value, error) {
				return t.CallMethod(v, t.Intern(name))
			})))
		}
	})
	callableProxyType.Slots = *s
	callableProxyType.Call = func(t *thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
		if err := resolve(&self); err != nil {
			return object.Nil, err
		}
		return t.CallWith(self, object.Nil, args, kw)
	}
}

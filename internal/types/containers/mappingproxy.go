package containers

import (
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/alias"
)

// proxied returns the mapping behind v, or v if it is no proxy.
func proxied(v object.Value) object.Value {
	if v.Type() == object.MappingProxyType {
		return object.As[object.MappingProxy](v).Mapping
	}
	return v
}

func init() {
	typ := object.MappingProxyType
	typ.Doc = "mappingproxy(mapping)\n--\n\nRead-only proxy of a mapping."
	typ.New = object.Fn2("mappingproxy($type, /, mapping)", func(_ *object.Thread, _, mapping object.Value) (object.Value, error) {
		if mapping.Type().GetItem == nil || mapping.List() != nil || mapping.Tuple() != nil {
			return object.Nil, object.TypeError.Errorf("mappingproxy() argument must be a mapping, not %s", mapping.TypeName())
		}
		if err := checkProxyDepth(mapping); err != nil {
			return object.Nil, err
		}
		return object.NewMappingProxy(mapping), nil
	}).Call
	typ.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return ReprCall(t, "mappingproxy", proxied(self))
	}
	typ.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.Result(t.Str(proxied(self)))
	}
	typ.Hash = func(t *object.Thread, self object.Value) (int64, error) { return t.Hash(proxied(self)) }
	typ.Len = func(t *object.Thread, self object.Value) (int, error) { return t.Len(proxied(self)) }
	typ.Iter = func(t *object.Thread, self object.Value) (object.Value, error) { return t.Iter(proxied(self)) }
	typ.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		return t.GetItem(proxied(self), key)
	}
	typ.Contains = func(t *object.Thread, self, key object.Value) (bool, error) { return t.Contains(proxied(self), key) }
	typ.Compare = func(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		return t.Compare(proxied(self), other, op)
	}
	typ.SetBinary(object.Or, func(t *object.Thread, a, b object.Value) (object.Value, error) {
		return t.Binary(object.Or, proxied(a), proxied(b))
	})
	typ.InPlace[object.Or] = func(_ *object.Thread, self, _ object.Value) (object.Value, error) {
		return object.Nil, object.TypeError.Errorf("'|=' is not supported by %s; use '|' instead", self.TypeName())
	}
	typ.Define(func(d *object.Definition) {
		alias.Generic(d)
		get := object.Name("get")
		d.Methods(object.Fn3("get($self, key, default=None, /)", func(t *object.Thread, self, key, fallback object.Value) (object.Value, error) {
			return t.CallMethod(proxied(self), get, key, fallback)
		}).WithDoc("Return the value for key if key is in the mapping, else default."))
		for _, method := range []string{"keys", "values", "items", "copy", "__reversed__"} {
			name := object.Name(method)
			d.Methods(object.Fn1(method+"($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				return t.CallMethod(proxied(self), name)
			}).WithDoc("Call the mapping's " + method + " method."))
		}
	})
}

// maxProxyDepth bounds proxies of proxies, through which every operation recurses.
const maxProxyDepth = 10000

func checkProxyDepth(mapping object.Value) error {
	for depth := 0; mapping.Type() == object.MappingProxyType; depth++ {
		if mapping = proxied(mapping); depth == maxProxyDepth {
			return object.TooDeep()
		}
	}
	return nil
}

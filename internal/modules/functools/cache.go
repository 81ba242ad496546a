package functools

import (
	"github.com/krait/krait/internal/object"
)

// cache is a function wrapped by lru_cache.
type cache struct {
	object.Header
	function, infoType object.Value
	results            *object.Dict // the least recently used first
	maxSize            int          // negative for no bound
	typed              bool
	hits, misses       int
}

var cacheType = object.NewType[cache]("functools._lru_cache_wrapper", object.ObjectType, object.HasDict|object.WeakReferable)

// keywordMark is an object that no caller passes. In a key it comes before the names of keyword arguments.
var keywordMark = object.New[object.Instance](object.ObjectType)

func init() {
	typ := cacheType
	typ.Doc = "Create a cached callable that wraps another function."
	typ.New = object.Fn5("lru_cache($type, /, user_function, maxsize, typed, cache_info_type)", newCache).Call
	typ.Call = callCached
	typ.Get = func(_ *object.Thread, self, instance, _ object.Value) (object.Value, error) {
		if instance.Absent() {
			return self, nil
		}
		return object.NewMethod(self, instance).Value(), nil
	}
	typ.Define(func(d *object.Definition) {
		d.Methods(
			object.Fn1("cache_info($self, /)", func(t *object.Thread, c *cache) (object.Value, error) {
				maxSize := object.None
				if c.maxSize >= 0 {
					maxSize = object.Int(c.maxSize)
				}
				return t.Call(c.infoType, object.Int(c.hits), object.Int(c.misses), maxSize, object.Int(c.results.Len()))
			}).WithDoc("Report cache statistics"),
			object.Fn1("cache_clear($self, /)", func(_ *object.Thread, c *cache) (object.Value, error) {
				c.results.Clear()
				c.hits, c.misses = 0, 0
				return object.None, nil
			}).WithDoc("Clear the cache and cache statistics"),
			object.Fn1("__reduce__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
				return t.GetAttrString(self, "__qualname__")
			}),
			object.Fn1("__copy__($self, /)", object.SelfIter),
			object.Fn2("__deepcopy__($self, memo, /)", func(_ *object.Thread, self, _ object.Value) (object.Value, error) { return self, nil }),
		)
	})
}

func newCache(t *object.Thread, class *object.Type, function, maxSize object.Value, typed bool, infoType object.Value) (object.Value, error) {
	c := object.New[cache](class)
	c.function, c.typed, c.infoType, c.results, c.maxSize = function, typed, infoType, object.NewDict(), -1
	switch {
	case !object.Callable(function):
		return object.Nil, object.TypeError.Exception("the first argument must be callable")
	case maxSize.IsNone():
		return c.Value(), nil
	case maxSize.Type().Index == nil:
		return object.Nil, object.TypeError.Exception("maxsize should be integer or None")
	}
	n, err := t.AsIndex(maxSize, object.OverflowError)
	c.maxSize = max(n, 0)
	return object.Result(c, err)
}

// keyFor returns what identifies a call in the cache.
func (c *cache) keyFor(args []object.Value, kw *object.Tuple) object.Value {
	if kw == nil && !c.typed {
		if len(args) == 1 && (args[0].Exact() == object.KindInt || args[0].Exact() == object.KindStr) {
			return args[0]
		}
		return object.TupleOf(args...)
	}
	parts := append(make([]object.Value, 0, 16), args...)
	if kw.Len() > 0 {
		parts = append(append(parts, keywordMark.Value()), kw.Items()...)
	}
	for i := 0; c.typed && i < len(args); i++ {
		parts = append(parts, args[i].Type().Value())
	}
	return object.TupleOf(parts...)
}

func callCached(t *object.Thread, self object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	c := object.As[cache](self)
	if c.maxSize == 0 {
		c.misses++
		return t.CallWith(c.function, object.Nil, args, kw)
	}
	key := c.keyFor(args, kw)
	i, hash, err := c.results.Find(t, key)
	if err != nil {
		return object.Nil, err
	}
	if i >= 0 {
		result := c.results.Entries()[i].Value
		if c.hits++; c.maxSize > 0 {
			c.results.MoveToEnd(i)
		}
		return result, nil
	}
	c.misses++
	result, err := t.CallWith(c.function, object.Nil, args, kw)
	if err == nil {
		i, err = c.results.FindHashed(t, key, hash) // a recursive call or another thread may have added it
	}
	if err != nil {
		return object.Nil, err
	}
	if i < 0 {
		if c.results.Len() == c.maxSize {
			c.results.DeleteAt(c.results.First())
		}
		c.results.Add(key, hash, result)
	}
	return result, nil
}

package generators

import (
	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
)

// coroutineIter is what a coroutine's __await__ returns.
type coroutineIter struct {
	object.Header
	coroutine *object.Generator
}

var coroutineIterType = object.NewType[coroutineIter]("coroutine_wrapper", object.ObjectType, 0)

func init() {
	typ := object.CoroutineType
	typ.Repr, typ.Del = repr, finalizeCoroutine
	typ.Await = func(_ *object.Thread, self object.Value) (object.Value, error) {
		it := object.New[coroutineIter](coroutineIterType)
		it.coroutine = self.Generator()
		return it.Value(), nil
	}
	typ.Define(func(d *object.Definition) {
		defineAttributes(d, "cr_", "await")
		defineProtocol(d, object.As[object.Generator])
		object.Field(d, "cr_origin", func(g *object.Generator) object.Value {
			if origin, ok := g.Async.(*object.Tuple); ok {
				return origin.Value()
			}
			return object.None
		})
	})

	wrapped := func(self object.Value) *object.Generator { return object.As[coroutineIter](self).coroutine }
	coroutineIterType.Iter = object.SelfIter
	coroutineIterType.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		return asNext(t.Resume(wrapped(self), object.None, nil))
	}
	coroutineIterType.Define(func(d *object.Definition) { defineProtocol(d, wrapped) })
}

// RecordOrigin fills the cr_origin of a new coroutine whose own frame is still the innermost one.
// It is needed only while the thread's OriginDepth is not zero.
func RecordOrigin(t *object.Thread, g *object.Generator) {
	if g.Class() != object.CoroutineType {
		return
	}
	var origin []object.Value
	for f := t.Caller(t.Top()); f != nil && len(origin) < t.Async.OriginDepth; f = t.Caller(f) {
		origin = append(origin, object.TupleOf(object.String(f.Code.Filename), object.Int(f.Line()), object.String(f.Code.Name)))
	}
	g.Async = object.NewTuple(origin...)
}

func finalizeCoroutine(t *object.Thread, self object.Value) (object.Value, error) {
	g := self.Generator()
	if g.State != object.Created {
		return closeGenerator(t, g)
	}
	// The library's function adds where the coroutine was made, and may have been replaced.
	if warnings := t.Engine.Modules.GetString("warnings"); !warnings.IsNil() {
		if warn, _ := t.OptionalAttr(warnings, t.Intern("_warn_unawaited_coroutine")); !warn.IsNil() {
			_, err := t.Call(warn, self)
			if err == nil || object.Matches(err, object.RuntimeWarning) {
				return object.None, err
			}
			t.Engine.Unraisable(t, err, "", self)
		}
	}
	return object.None, t.Warn(object.RuntimeWarning, "coroutine '"+g.QualName.String()+"' was never awaited")
}

// isCoroutine reports whether v is a coroutine, or a generator marked by types.coroutine.
func isCoroutine(v object.Value) bool {
	g := resumable(v)
	return g != nil && g.Code.Flags&(bytecode.Coroutine|bytecode.IterableCoroutine) != 0
}

// Awaitable returns the iterator or coroutine that "await v" drives.
func Awaitable(t *object.Thread, v object.Value) (object.Value, error) {
	if isCoroutine(v) {
		return v, nil
	}
	await := v.Type().Await
	if await == nil {
		return object.Nil, object.TypeError.Errorf("object %s can't be used in 'await' expression", v.TypeName())
	}
	it, err := await(t, v)
	switch {
	case err != nil:
		return object.Nil, err
	case isCoroutine(it):
		return object.Nil, object.TypeError.Exception("__await__() returned a coroutine")
	case it.Type().Next == nil:
		return object.Nil, object.TypeError.Errorf("__await__() returned non-iterator of type '%s'", it.TypeName())
	}
	return it, nil
}

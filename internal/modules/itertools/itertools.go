// Package itertools is the module itertools.
//
// It is part of the engine's insides and is not offered as an API.
package itertools

import (
	"strings"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/containers"
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("Functional tools for creating and using iterators."))
	m.Types(
		accumulateType, batchedType, chainType, combinationsType, multisetsType, compressType, countType, cycleType,
		dropWhileType, filterFalseType, groupByType, grouperType, isliceType, pairwiseType, permutationsType,
		productType, repeatType, starMapType, takeWhileType, teeType, teeChunkType, zipLongestType,
	)
	m.Functions(object.Fn2("tee(iterable, n=2, /)", tee).WithDoc("Return a tuple of n independent iterators."))
	return nil
}

func newType[T any](name string) *object.Type {
	return object.NewType[T]("itertools."+name, object.ObjectType, object.Subclassable)
}

// define completes an iterator's type.
func define[T any](typ *object.Type, doc string, construct *object.Spec, next func(*object.Thread, *T) (object.Value, error)) {
	if typ.New = construct.Call; strings.HasSuffix(construct.Signature, "/)") || strings.HasSuffix(construct.Signature, "*iterables)") {
		typ.New = containers.Positional(typ, construct)
	}
	if typ.Doc = doc; !strings.Contains(construct.Signature, "=?") {
		signature := strings.Replace(strings.Replace(construct.Signature, "$type, /, ", "", 1), "$type, ", "", 1)
		typ.Doc = signature + "\n--\n\n" + doc
	}
	containers.Iterator(typ, next)
}

// picklable lets an iterator be pickled and copied. save gives the arguments of its constructor and
// a state, or Nil; restore, which may be nil, takes that state.
func picklable[T any](typ *object.Type, save func(*T) (args []object.Value, state object.Value), restore func(*object.Thread, *T, object.Value) error) {
	deprecated := func(t *object.Thread) error {
		return t.Warn(object.DeprecationWarning, "Pickle, copy, and deepcopy support will be removed from itertools in Python 3.14.")
	}
	typ.Define(func(d *object.Definition) {
		d.Methods(object.Fn1("__reduce__($self, /)", func(t *object.Thread, self object.Value) (object.Value, error) {
			if err := deprecated(t); err != nil {
				return object.Nil, err
			}
			args, state := save(object.As[T](self))
			if state.IsNil() {
				return object.TupleOf(self.Type().Value(), object.TupleOf(args...)), nil
			}
			return object.TupleOf(self.Type().Value(), object.TupleOf(args...), state), nil
		}))
		if restore != nil {
			d.Methods(containers.SetState(func(t *object.Thread, it *T, state object.Value) error {
				if err := deprecated(t); err != nil {
					return err
				}
				return restore(t, it, state)
			}))
		}
	})
}

// fields returns the items of a pickled state, which must be a tuple of at least fewest and at most most.
func fields(state object.Value, fewest, most int) ([]object.Value, error) {
	if state.Tuple() == nil {
		return nil, object.TypeError.Exception("state is not a tuple")
	}
	if n := state.Tuple().Len(); n < fewest || n > most {
		return nil, object.TypeError.Errorf("state has %d items", n)
	}
	return state.Tuple().Items(), nil
}

// boxed wraps a value that may be Nil in a tuple, for a pickled state.
func boxed(v object.Value) object.Value {
	if v.IsNil() {
		return object.TupleOf()
	}
	return object.TupleOf(v)
}

// unboxed undoes boxed.
func unboxed(v object.Value) object.Value {
	if v.Tuple().Len() == 0 {
		return object.Nil
	}
	return v.Tuple().Items()[0]
}

// orEmpty returns an iterable with no items in place of an iterator that has been dropped.
func orEmpty(source object.Value) object.Value {
	if source.IsNil() {
		return object.TupleOf()
	}
	return source
}

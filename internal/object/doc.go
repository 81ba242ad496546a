// Package object is Python's object model: values, types, the core containers, attributes,
// calls, frames and threads. It holds layouts and protocols; the methods of the built-in types
// are in internal/types, and the built-in modules in internal/modules.
//
// # Values
//
// A [Value] is two words. Small ints, floats, bools and None carry their payload in it; any other
// object is a Go struct that starts with a [Header], whose Value method gives its Value. [Nil] is
// no object: an absent argument, an unbound name, an exhausted iterator. Accessors such as
// [Value.Str] and [Value.List] accept subclasses and return nil for other types; [Value.Exact]
// tells whether a subclass may have overridden something. Errors are *[Exception]s:
//
//	return object.Nil, object.ValueError.Errorf("bad size %d", n)
//
// # Defining a type
//
//	type counter struct {
//		object.Header
//		next int64
//	}
//
//	var counterType = object.NewType[counter]("itertools.count", object.ObjectType, object.Subclassable)
//
//	func init() {
//		counterType.New = object.Fn2("count($type, /, start=0)", newCounter).Call
//		counterType.Iter = object.SelfIter
//		counterType.Next = func(t *object.Thread, self object.Value) (object.Value, error) { ... }
//		counterType.Define(func(d *object.Definition) { // runs at the first look into the type's dict
//			d.Methods(object.Fn2("skip($self, n=1, /)", skip))
//			d.Getter("step", func(t *object.Thread, self object.Value) (object.Value, error) { ... })
//		})
//	}
//
//	func newCounter(t *object.Thread, cls *object.Type, start int64) (object.Value, error) {
//		c := object.New[counter](cls) // always New: it makes room for a subclass's attributes
//		c.next = start
//		return c.Value(), nil
//	}
//
//	func skip(t *object.Thread, c *counter, n int) (object.Value, error) { ... }
//
// [Slots] left nil are inherited, and each one that is set also appears as a dunder method. Built-in
// types are shared by all engines and never change once one exists. [Spec] describes signatures.
//
// # Defining a module
//
// A module is a function func(*Thread, *Module) error that fills it with [Module.Set] and
// [Module.Functions]. What is mutable belongs to the engine: see [State].
//
// # Rules
//
//   - An args slice is borrowed: copy it to keep it.
//   - Any protocol call may run Python code, which may change the container being walked.
//   - Go code that recurses on a user's data brackets itself with [Thread.Enter] and [Thread.Leave].
//   - A loop that can run long without running Python code calls [Thread.Poll].
//   - A size that comes from the user goes through [Thread.CheckSize] before it is allocated.
//
// It is part of the engine's insides and is not offered as an API.
package object

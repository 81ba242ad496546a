// Package builtins is the module builtins. Most of its functions are with the types they concern, in
// internal/types; here are those that talk to the user.
//
// It is part of the engine's insides and is not offered as an API.
package builtins

import (
	"slices"
	"sync"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/binary"
	"github.com/krait/krait/internal/types/classes"
	"github.com/krait/krait/internal/types/codes"
	"github.com/krait/krait/internal/types/containers"
	"github.com/krait/krait/internal/types/exceptions"
	"github.com/krait/krait/internal/types/generators"
	"github.com/krait/krait/internal/types/number"
	"github.com/krait/krait/internal/types/text"
)

func functions() []*object.Spec {
	return slices.Concat(classes.Builtins(), codes.Builtins(), containers.Builtins(), generators.Builtins(), number.Builtins(), text.Builtins(),
		[]*object.Spec{
			importer.Spec,
			object.Raw(`print(*args, sep=' ', end='\n', file=None, flush=False)`, printCall).WithDoc("Prints the values to a stream, or to sys.stdout by default."),
			object.Fn1("input(prompt=?, /)", input).WithDoc("Read a line from standard input, and return it without its line ending."),
			object.Raw("breakpoint(*args, **kws)", breakpoint).WithDoc("Call sys.breakpointhook(*args, **kws), which by default starts pdb."),
		})
}

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	config := host.ConfigOf(t)
	template().Fill(m)
	m.Set("__debug__", object.Bool(config.Optimize == 0))
	m.Set("open", io.OpenFunction(t, m))
	if !config.NoSite {
		addSiteHelpers(m)
	}
	return nil
}

var template = sync.OnceValue(func() *object.Template { return object.NewTemplate("builtins", 8, fillCommon) })

func fillCommon(m *object.Module) {
	m.Set("__doc__", object.Name("Built-in functions, types, exceptions and other objects.").Value())
	m.Functions(functions()...)
	m.Set("None", object.None)
	m.Set("Ellipsis", object.Ellipsis)
	m.Set("NotImplemented", object.NotImplemented)
	m.Set("False", object.False)
	m.Set("True", object.True)
	m.Set("__debug__", object.True)
	m.Types(object.BoolType, object.IntType, object.FloatType, object.ComplexType, object.StrType, object.BytesType, object.ByteArrayType, binary.MemoryViewType)
	m.Types(containers.Types()...)
	m.Types(classes.Types()...)
	m.Types(exceptions.Types()...)
	m.Set("EnvironmentError", object.OSError.Value())
	m.Set("IOError", object.OSError.Value())
}

func breakpoint(t *object.Thread, _ object.Value, args []object.Value, kw *object.Tuple) (object.Value, error) {
	hook := t.Engine.Sys.Get("breakpointhook")
	if hook.IsNil() {
		return object.Nil, object.RuntimeError.Exception("lost sys.breakpointhook")
	}
	return t.CallWith(hook, object.Nil, args, kw)
}

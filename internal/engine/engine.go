// Package engine wires the parts of krait into an interpreter, and runs a program on it from start to exit.
//
// It is part of the engine's insides and is not offered as an API.
package engine

import (
	"cmp"
	"io/fs"
	"slices"
	"sync"

	"github.com/krait/krait/frontend/parser"
	"github.com/krait/krait/internal/finalize"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/importer"
	"github.com/krait/krait/internal/jit"
	"github.com/krait/krait/internal/modules"
	"github.com/krait/krait/internal/modules/atexit"
	"github.com/krait/krait/internal/modules/builtins"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/modules/signal"
	"github.com/krait/krait/internal/modules/sys"
	"github.com/krait/krait/internal/modules/warnings"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/traceback"
	"github.com/krait/krait/internal/types/codes"
)

// Options is all that can be chosen about an engine.
type Options struct {
	host.Config
	JIT jit.Options
	// MaxStrDigits, unless it is nil, replaces the default limit on the digits of an int.
	MaxStrDigits *int
	// SizeLimit, unless it is zero, lowers the size in bytes past which a single object is refused.
	SizeLimit int
}

// Engine is an interpreter with a module __main__. One goroutine at a time may use it.
type Engine struct {
	JIT  *jit.JIT
	t    *object.Thread
	main *object.Module
}

// Option changes the options, or refuses to. The root package declares them.
type Option = func(*Options) error

// New returns an engine, which the caller must close.
func New(o Options, changes ...Option) (*Engine, error) {
	for _, change := range changes {
		if change == nil {
			continue
		}
		if err := change(&o); err != nil {
			return nil, err
		}
	}
	core := object.NewEngine()
	t := core.Main
	*host.ConfigOf(t) = o.Config
	core.CheckCodecNames, core.WarnOfBytes = o.DevMode, o.BytesWarning > 0
	object.State[codes.Settings](t).Optimize = o.Optimize
	if o.MaxStrDigits != nil {
		core.MaxStrDigits = *o.MaxStrDigits
	}
	if o.SizeLimit > 0 {
		core.SizeLimit = min(o.SizeLimit, core.SizeLimit)
	}
	core.Warn, core.Unraisable, core.Interrupted = warnings.Warn, sys.Unraisable, signal.Serve
	core.Mortal, core.Collect = finalize.Mortal, finalize.Collect
	e := &Engine{JIT: jit.Attach(core, o.JIT), t: t, main: object.NewModule("__main__")}
	signal.Start(t)
	if err := e.start(); err != nil {
		return nil, err
	}
	return e, nil
}

// Thread returns the main thread.
func (e *Engine) Thread() *object.Thread { return e.t }

// Globals returns the namespace of __main__.
func (e *Engine) Globals() *object.Dict { return e.main.Dict() }

func (e *Engine) start() error {
	t, core := e.t, e.t.Engine
	importer.Register(t, core.Sys)
	importer.Register(t, core.Builtins)
	importer.Install(t, builtinModule)
	importer.OnImport(t, "linecache", traceback.ShareRegistered)
	importer.OnImport(t, "multiprocessing.context", preferSpawn)
	if err := builtins.Init(t, core.Builtins); err != nil {
		return err
	}
	if err := sys.Init(t, core.Sys); err != nil {
		return err
	}
	core.Sys.Set("builtin_module_names", builtinNames())
	e.main.Set("__annotations__", object.NewDict().Value())
	e.main.Set("__builtins__", core.Builtins.Value())
	core.Modules.SetString("__main__", e.main.Value())
	err := sys.OpenStreams(t)
	if host.ConfigOf(t).Unbuffered {
		finalize.Forget(t) // the streams have nothing to do at death, and Close is spared a search
	}
	return err
}

var builtinNames = sync.OnceValue(func() object.Value {
	names := make([]object.Value, len(modules.Table))
	for i, entry := range modules.Table {
		names[i] = object.Name(entry.Name).Value()
	}
	slices.SortFunc(names, func(a, b object.Value) int { return cmp.Compare(a.Str().String(), b.Str().String()) })
	return object.TupleOf(names...)
})

// preferSpawn changes multiprocessing's default way to start a process, which is to fork.
func preferSpawn(t *object.Thread, context object.Value) error {
	m := context.Module()
	if m == nil || m.Get("_default_context").IsNil() {
		return nil
	}
	spawn, err := t.CallMethod(m.Get("_default_context"), t.Intern("get_context"), object.String("spawn"))
	if err != nil {
		return err
	}
	return t.SetAttrString(m.Get("_default_context"), "_default_context", spawn)
}

// IsBuiltin reports whether a module is built in.
func IsBuiltin(name string) bool { return builtinModule(name) != nil }

// Imports returns the standard library, and the other entries of sys.path.
func (e *Engine) Imports() (library fs.FS, path []string, err error) {
	lib, err := importer.Library(e.t)
	if err != nil {
		return nil, nil, err
	}
	err = e.t.Each(e.t.Engine.Sys.Get("path").OrNone(), func(entry object.Value) error {
		folder, err := host.Path(e.t, entry)
		if folder != lib.Path {
			path = append(path, folder)
		}
		return err
	})
	return lib.Files, path, err
}

// Decode decodes source in any encoding that the engine knows.
func (e *Engine) Decode(source []byte, encoding string) (string, error) {
	return codes.Options(e.t, "", parser.Exec).Decode(source, encoding)
}

func builtinModule(name string) importer.Builtin {
	for _, entry := range modules.Table {
		if entry.Name == name {
			return guarded(name, entry.Init)
		}
	}
	return nil
}

// Close ends the program: it waits for its threads, runs its exit functions and finalisers, and
// flushes its output. It reports whether all of that was written.
func (e *Engine) Close() (flushed bool) {
	t := e.t
	if threading := t.Engine.Modules.GetString("threading"); !threading.Absent() {
		if _, err := t.CallMethod(threading, t.Intern("_shutdown")); err != nil {
			t.Engine.Unraisable(t, err, "Exception ignored on threading shutdown", object.Nil)
		}
	}
	atexit.Run(t)
	t.KeepLock()
	flushed = e.flush(true)
	host.FlushFiles(t)
	finalize.Exit(t)
	host.FlushFiles(t)
	flushed = e.flush(flushed) && flushed
	if host.IsGuest(t) {
		signal.Stop(t)
	}
	if len(t.Engine.Threads()) == 1 { // a daemon thread may have frames in native code
		e.JIT.Close()
	}
	return flushed
}

// flush flushes the standard streams, and reports whether those in use took their output.
func (e *Engine) flush(complain bool) bool {
	t, flushed := e.t, true
	for _, name := range [...]string{"stdout", "stderr", "__stdout__", "__stderr__"} {
		if err := io.FlushIfOpen(t, t.Engine.Sys.Get(name)); err != nil && name[0] != '_' {
			if flushed = false; complain && name == "stdout" {
				t.Engine.Unraisable(t, err, "Exception ignored on flushing sys.stdout", object.Nil)
			}
		}
	}
	return flushed
}

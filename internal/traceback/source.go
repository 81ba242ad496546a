package traceback

import (
	"strings"

	"github.com/krait/krait/frontend/token"
	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// registry holds the source of code that came from no file, by the code's file name.
type registry struct{ sources map[string]string }

// Register gives reports the source of code that is in no file, such as the argument of -c.
func Register(t *object.Thread, filename, source string) {
	r := object.State[registry](t)
	if r.sources == nil {
		r.sources = map[string]string{}
	}
	r.sources[filename] = source
	share(t, t.Engine.Modules.GetString("linecache"), filename, source)
}

// ShareRegistered gives the linecache module, just imported, what was registered before.
func ShareRegistered(t *object.Thread, linecache object.Value) error {
	for filename, source := range object.State[registry](t).sources {
		share(t, linecache, filename, source)
	}
	return nil
}

func share(t *object.Thread, linecache object.Value, filename, source string) {
	if !linecache.Absent() {
		name := object.String(filename)
		// If a program has replaced the module, its reports only lack these lines.
		_, _ = t.CallMethod(linecache, t.Intern("_register_code"), name, object.String(source), name)
	}
}

// SourceLines returns the lines of a file without their line breaks, or nil.
// globals, which may be nil, is the namespace of the file's module.
func SourceLines(t *object.Thread, filename string, globals *object.Dict) []string {
	source, found := object.State[registry](t).sources[filename]
	if !found {
		source, found = cachedSource(t, filename)
	}
	if !found && !strings.HasPrefix(filename, "<") {
		if source, found = fileSource(t, filename); !found && globals != nil {
			source, found = loaderSource(t, globals)
		}
	}
	if !found {
		return nil
	}
	return strings.Split(source, "\n")
}

// cachedSource finds source that a program has put into the cache of the linecache module.
func cachedSource(t *object.Thread, filename string) (string, bool) {
	module := t.Engine.Modules.GetString("linecache")
	if module.IsNil() || module.Module() == nil {
		return "", false
	}
	cache := module.Module().Get("cache")
	if cache.IsNil() || cache.Dict() == nil {
		return "", false
	}
	// An entry is a size, a time, the lines and a path. One with a time is a file's, and may be stale.
	entry := cache.Dict().GetString(filename).OrNone().Tuple()
	if entry.Len() != 4 || !entry.Items()[1].IsNone() || entry.Items()[2].List() == nil {
		return "", false
	}
	var b strings.Builder
	for _, line := range entry.Items()[2].List().Snapshot() {
		if line.Str() != nil {
			b.WriteString(strings.TrimSuffix(line.Str().String(), "\n") + "\n")
		}
	}
	return b.String(), true
}

func fileSource(t *object.Thread, filename string) (string, bool) {
	// Reading a pipe or a device again could block or never end.
	if info, err := host.ConfigOf(t).Stat(filename); err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	data, err := host.ConfigOf(t).ReadFile(filename)
	if err != nil {
		return "", false
	}
	text, err := token.Decode(data, filename, token.FromFile, func(src []byte, encoding string) (string, error) {
		s, err := t.Call(object.StrType.Value(), object.NewBytes(src), object.String(encoding))
		if err != nil {
			return "", err
		}
		return s.Str().String(), nil
	})
	return text, err == nil
}

// loaderSource asks a module's loader, which knows files in archives.
func loaderSource(t *object.Thread, globals *object.Dict) (string, bool) {
	loader, name := globals.GetString("__loader__"), globals.GetString("__name__")
	if loader.Absent() || name.Absent() {
		return "", false
	}
	source, err := t.CallMethod(loader, t.Intern("get_source"), name)
	if err != nil || source.Str() == nil {
		return "", false
	}
	return source.Str().String(), true
}

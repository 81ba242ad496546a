// Package sysconfig is the module _sysconfigdata, which CPython's build writes, and in which the
// library's sysconfig finds how the interpreter was made.
//
// It is part of the engine's insides and is not offered as an API.
package sysconfig

import (
	"path/filepath"
	"runtime"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// DataName is the name under which sysconfig imports the module.
var DataName = "_sysconfigdata__" + runtime.GOOS + "_" + host.Multiarch

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	prefix, err := t.ImportFrom("sys", "base_prefix")
	if err != nil {
		return err
	}
	root, err := host.Path(t, prefix)
	if err != nil {
		return err
	}
	abi := host.CacheTag + "-" + host.Multiarch
	variables := object.NewDict()
	for _, pair := range [...][2]string{
		{"prefix", root}, {"exec_prefix", root}, {"BINDIR", filepath.Dir(host.ConfigOf(t).Executable)},
		{"LIBDIR", filepath.Join(root, "lib")}, {"LIBDEST", filepath.Join(root, "lib/python3.13")}, {"INCLUDEPY", filepath.Join(root, "include/python3.13")},
		{"VERSION", "3.13"}, {"LDVERSION", "3.13"}, {"ABIFLAGS", ""}, {"EXE", ""}, {"MACHDEP", runtime.GOOS}, {"MULTIARCH", host.Multiarch},
		{"SOABI", abi}, {"EXT_SUFFIX", "." + abi + ".so"}, {"SHLIB_SUFFIX", ".so"}, {"PLATLIBDIR", "lib"}, {"PYTHONFRAMEWORK", ""},
		{"TZPATH", "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo"},
		{"CFLAGS", ""}, {"PY_CFLAGS", ""}, {"PY_CFLAGS_NODIST", ""}, {"CONFIG_ARGS", ""}, {"MACOSX_DEPLOYMENT_TARGET", ""},
	} {
		variables.SetString(pair[0], host.Decode(pair[1]))
	}
	for _, name := range [...]string{"Py_DEBUG", "Py_GIL_DISABLED", "Py_ENABLE_SHARED", "Py_TRACE_REFS", "WITH_PYMALLOC", "WITH_DOC_STRINGS"} {
		variables.SetString(name, object.Int(0))
	}
	for _, name := range [...]string{"SIZEOF_VOID_P", "SIZEOF_LONG", "SIZEOF_SIZE_T"} {
		variables.SetString(name, object.Int(8))
	}
	m.Set("build_time_vars", variables.Value())
	return nil
}

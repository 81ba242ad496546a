// Package sys is the module sys. The importer adds the attributes that depend on where Lib is.
//
// It is part of the engine's insides and is not offered as an API.
package sys

import (
	"cmp"
	"math"
	"runtime"
	"strings"
	"sync"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/io"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/stdlib"
	"github.com/krait/krait/internal/types/namespace"
	"github.com/krait/krait/internal/types/structseq"
)

const hexVersion = 0x030d00f0

// minStrDigits is the lowest limit that may be set on the digits of an int.
const minStrDigits = 640

var (
	versionInfo = structseq.Declare("sys.version_info", 5, "major", "minor", "micro", "releaselevel", "serial").Sealed()
	floatInfo   = structseq.Declare("sys.float_info", 11, "max", "max_exp", "max_10_exp", "min", "min_exp", "min_10_exp", "dig", "mant_dig", "epsilon", "radix", "rounds")
	intInfo     = structseq.Declare("sys.int_info", 4, "bits_per_digit", "sizeof_digit", "default_max_str_digits", "str_digits_check_threshold")
	hashInfo    = structseq.Declare("sys.hash_info", 9, "width", "modulus", "inf", "nan", "imag", "algorithm", "hash_bits", "seed_bits", "cutoff")
	threadInfo  = structseq.Declare("sys.thread_info", 3, "name", "lock", "version")
	flagsInfo   = structseq.Declare("sys.flags", 18, "debug", "inspect", "interactive", "optimize", "dont_write_bytecode", "no_user_site", "no_site",
		"ignore_environment", "verbose", "bytes_warning", "quiet", "hash_randomization", "isolated", "dev_mode", "utf8_mode",
		"warn_default_encoding", "safe_path", "int_max_str_digits", "gil").Sealed()
)

// Init fills the module, but for its streams and the names of the built-in modules.
func Init(t *object.Thread, m *object.Module) error {
	template(t).Fill(m)
	m.Set("modules", t.Engine.Modules.Value())
	for _, hook := range [...]string{"__displayhook__", "__excepthook__", "__breakpointhook__", "__unraisablehook__"} {
		m.Set(hook, m.Get(strings.Trim(hook, "_")))
	}
	implementation := namespace.New()
	fields := object.InstanceDict(implementation)
	fields.SetString("name", object.String("krait"))
	fields.SetString("cache_tag", object.String(host.CacheTag))
	fields.SetString("version", m.Get("version_info"))
	fields.SetString("hexversion", object.Int(hexVersion))
	fields.SetString("_multiarch", object.String(host.Multiarch))
	m.Set("implementation", implementation)
	describeStart(t, m)
	return nil
}

var common struct {
	sync.Once
	*object.Template
}

func template(t *object.Thread) *object.Template {
	const spare = 44 // for the names that depend on the engine
	common.Do(func() {
		common.Template = object.NewTemplate("sys", spare, func(m *object.Module) {
			m.Set("__doc__", constant("What the interpreter uses or maintains, and functions that work closely with it."))
			m.Functions(functions()...)
			m.Functions(tracingFunctions()...)
			describeLanguage(m)
			names := object.NewFrozenSet()
			for _, name := range stdlib.Names() {
				_ = names.Add(t, constant(name)) // strs always hash, and these are few
			}
			_, _ = t.Hash(names.Value()) // now, so that no engine writes to it later
			m.Set("stdlib_module_names", names.Value())
		})
	})
	return common.Template
}

// constant returns a str that engines may share.
func constant(s string) object.Value { return object.Name(s).Value() }

// OpenStreams gives sys its three streams.
func OpenStreams(t *object.Thread) error {
	for fd, name := range io.StandardNames {
		stream, err := io.Standard(t, fd)
		if err != nil {
			return err
		}
		t.Engine.Sys.Set(name, stream)
		t.Engine.Sys.Set("__"+name+"__", stream)
	}
	return nil
}

func describeLanguage(m *object.Module) {
	n, text := object.Int[int], constant
	m.Set("version", text("3.13.0 (krait "+host.Version+") ["+runtime.Version()+"]"))
	m.Set("version_info", versionInfo.Make(n(3), n(13), n(0), text("final"), n(0)))
	m.Set("hexversion", n(hexVersion))
	m.Set("api_version", n(1013))
	m.Set("copyright", text("Copyright (c) the krait authors.\nThe standard library is copyright (c) 2001 Python Software Foundation and others."))
	m.Set("_git", object.TupleOf(text("krait"), text(""), text("")))
	m.Set("_framework", text(""))
	m.Set("abiflags", text(""))
	m.Set("platlibdir", text("lib"))
	m.Set("platform", text(strings.Replace(runtime.GOOS, "windows", "win32", 1)))
	m.Set("byteorder", text("little"))
	m.Set("maxsize", n(math.MaxInt))
	m.Set("maxunicode", n(0x10ffff))
	m.Set("float_repr_style", text("short"))
	m.Set("float_info", floatInfo.Make(object.Float(math.MaxFloat64), n(1024), n(308), object.Float(0x1p-1022), n(-1021), n(-307), n(15), n(53), object.Float(0x1p-52), n(2), n(1)))
	m.Set("int_info", intInfo.Make(n(30), n(4), n(object.DefaultMaxStrDigits), n(minStrDigits)))
	m.Set("hash_info", hashInfo.Make(n(64), n(1<<61-1), n(314159), n(0), n(1000003), text("siphash13"), n(64), n(128), n(0)))
	m.Set("thread_info", threadInfo.Make(text("pthread"), object.None, object.None))
}

func describeStart(t *object.Thread, m *object.Module) {
	c := host.ConfigOf(t)
	m.Set("argv", host.DecodeAll(c.Args).Value())
	m.Set("orig_argv", host.DecodeAll(c.OriginalArgs).Value())
	m.Set("warnoptions", host.DecodeAll(c.WarnOptions).Value())
	m.Set("executable", host.Decode(c.Executable))
	m.Set("_base_executable", host.Decode(cmp.Or(c.BaseExecutable, c.Executable)))
	m.Set("_home", object.None)
	m.Set("dont_write_bytecode", object.Bool(c.DontWriteBytecode))
	if m.Set("pycache_prefix", object.None); c.CachePrefix != "" {
		m.Set("pycache_prefix", host.Decode(c.CachePrefix))
	}
	options := object.NewDict()
	for _, option := range c.XOptions {
		name, text, valued := strings.Cut(option, "=")
		value := object.True
		if valued {
			value = host.Decode(text)
		}
		options.SetStr(host.Decode(name).Str(), value)
	}
	m.Set("_xoptions", options.Value())
	n, bit := object.Int[int], func(b bool) object.Value { return object.Bool(b).ExactInt() }
	m.Set("flags", flagsInfo.Make(n(c.Debug), n(c.Inspect), n(c.Interactive), n(c.Optimize), bit(c.DontWriteBytecode), bit(c.NoUserSite),
		bit(c.NoSite), bit(c.IgnoreEnvironment), n(c.Verbose), n(c.BytesWarning), n(c.Quiet), bit(!c.FixedHashSeed), bit(c.Isolated),
		object.Bool(c.DevMode), bit(c.UTF8Mode), bit(c.WarnDefaultEncoding), object.Bool(c.SafePath), n(t.Engine.MaxStrDigits), n(1)))
}

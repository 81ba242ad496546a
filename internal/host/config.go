// Package host is what an engine knows of the process around it: how it was started, and the calls
// to the operating system that several modules share.
//
// It is part of the engine's insides and is not offered as an API.
package host

import (
	"io"
	"runtime"

	"github.com/krait/krait/internal/object"
)

// Version is krait's own version.
const Version = "0.1.0"

// CacheTag marks the .pyc files that krait writes.
const CacheTag = "krait-313"

// Multiarch names the platform as CPython's extension modules do.
var Multiarch = multiarch()

func multiarch() string {
	switch {
	case runtime.GOOS != "linux":
		return runtime.GOOS
	case runtime.GOARCH == "arm64":
		return "aarch64-linux-gnu"
	}
	return "x86_64-linux-gnu"
}

// Config is how an engine starts. Its strings are in the operating system's encoding.
type Config struct {
	Flags
	Args, OriginalArgs []string
	// Executable is the path by which krait was started, and BaseExecutable the file that it links to.
	Executable, BaseExecutable string

	// MainPath holds the folder that sys.path starts with, if there is one; Path follows it.
	MainPath, Path []string
	// Stdlib is the folder or zip with CPython's Lib. If it is empty, one is searched for.
	Stdlib string
	Mounts []Mount
	// Standalone keeps out all that is installed: site does not run.
	Standalone  bool
	CachePrefix string
	// CheckHashBasedCaches is "always", "never" or, by default, empty.
	CheckHashBasedCaches string

	// A stream left nil is the process's own.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// StreamEncoding is "ENCODING:ERRORS", of which either part may be missing.
	StreamEncoding string
	// EscapeStreams makes surrogateescape the default for ERRORS, as the C locale does.
	EscapeStreams bool
	Unbuffered    bool

	WarnOptions, XOptions []string
	// These follow from -X options or from their variables.
	NoDebugRanges, FaultHandler, ImportTime bool
	// CPUCount, unless it is zero, replaces the number of processors.
	CPUCount int
	// Signals lets the engine handle the process's signals.
	Signals bool
	// Guest is nil if the engine owns its process.
	Guest *Guest
}

// Flags is most of sys.flags.
type Flags struct {
	Debug, Inspect, Interactive, Optimize, Verbose, BytesWarning, Quiet int

	DontWriteBytecode, NoUserSite, NoSite, IgnoreEnvironment, Isolated bool
	FixedHashSeed, DevMode, UTF8Mode, WarnDefaultEncoding, SafePath    bool
}

// ConfigOf returns the configuration of t's engine.
func ConfigOf(t *object.Thread) *Config { return object.State[Config](t) }

// XOption returns the value of the last -X option with a name, and whether there is one.
func (c *Config) XOption(name string) (value string, given bool) {
	for _, option := range c.XOptions {
		if option == name {
			value, given = "", true
		} else if len(option) > len(name) && option[:len(name)+1] == name+"=" {
			value, given = option[len(name)+1:], true
		}
	}
	return value, given
}

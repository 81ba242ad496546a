package host

import (
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/krait/krait/internal/object"
)

// Guest is the standing of an engine that does not own its process.
type Guest struct {
	Granted Access
	Environ []string
}

// Access is a set of things outside an engine.
type Access uint

// The kinds of access.
const (
	Files Access = 1 << iota
	Processes
	Network
	Signals
	// Ownership is needed to end or reconfigure the process. A guest never has it.
	Ownership

	// Descriptors are of use with any of these.
	Descriptors = Files | Processes | Network
)

// IsGuest reports whether the engine is embedded in a process that it does not own.
func IsGuest(t *object.Thread) bool { return ConfigOf(t).Guest != nil }

// May reports whether the engine has any of the kinds of access.
func May(t *object.Thread, wanted Access) bool { return ConfigOf(t).may(wanted) }

func (c *Config) may(wanted Access) bool {
	return c.Guest == nil || c.Guest.Granted&wanted&^Ownership != 0
}

// Require returns a PermissionError unless the engine May. what names the function or the file.
func Require(t *object.Thread, wanted Access, what object.Value) error {
	if May(t, wanted) {
		return nil
	}
	reason := "The engine may not end or reconfigure its host"
	for i, kind := range [...]string{"files", "processes", "the network", "signals"} {
		if wanted&(1<<i) != 0 {
			reason = "The engine has no access to " + kind
			break
		}
	}
	return t.Raise(object.PermissionError, object.Int(int(syscall.EACCES)), object.String(reason), what)
}

// Environ returns the engine's environment.
func Environ(t *object.Thread) []string {
	if guest := ConfigOf(t).Guest; guest != nil {
		return append([]string{}, guest.Environ...)
	}
	return os.Environ()
}

// LookupEnv reads a variable of the engine's environment.
func LookupEnv(t *object.Thread, name string) (value string, found bool) {
	for _, entry := range slices.Backward(Environ(t)) {
		if value, found = strings.CutPrefix(entry, name+"="); found {
			return value, true
		}
	}
	return "", false
}

// Setenv sets a variable of the engine's environment.
func Setenv(t *object.Thread, name, value string) error {
	guest := ConfigOf(t).Guest
	if guest == nil {
		return syscall.Setenv(name, value)
	}
	guest.Environ = append(without(guest.Environ, name), name+"="+value)
	return nil
}

// Unsetenv removes one.
func Unsetenv(t *object.Thread, name string) error {
	guest := ConfigOf(t).Guest
	if guest == nil {
		return syscall.Unsetenv(name)
	}
	guest.Environ = without(guest.Environ, name)
	return nil
}

func without(environ []string, name string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/krait/krait/internal/stdlib"
)

// variable returns one of CPython's environment variables, unless those are ignored.
func (c *command) variable(name string) string {
	if c.IgnoreEnvironment {
		return ""
	}
	return os.Getenv(name)
}

// level reads a variable that counts as so many uses of an option.
func (c *command) level(name string) int {
	text := c.variable(name)
	if n, err := strconv.Atoi(text); text == "" || err == nil && n >= 0 {
		return n
	}
	return 1
}

// setting returns the value of an -X option or else of its variable, and whether either is given.
func (c *command) setting(option, variable string) (string, bool) {
	if text, given := c.XOption(option); given {
		return text, true
	}
	return c.variable(variable), c.variable(variable) != ""
}

// readEnvironment completes the options from the environment and from -X.
func (c *command) readEnvironment() (err error) {
	c.Stdlib = cmp.Or(os.Getenv("KRAIT_STDLIB"), c.libraryOfHome())
	if mode := os.Getenv("KRAIT_JIT"); mode != "" && c.jit == nil {
		if c.jit, err = jitOption(mode); err != nil {
			return fmt.Errorf("KRAIT_JIT: %w", err)
		}
	}
	for name, count := range map[string]*int{"PYTHONDEBUG": &c.Debug, "PYTHONINSPECT": &c.Inspect, "PYTHONOPTIMIZE": &c.Optimize, "PYTHONVERBOSE": &c.Verbose} {
		*count = max(*count, c.level(name))
	}
	for name, on := range map[string]*bool{"PYTHONDONTWRITEBYTECODE": &c.DontWriteBytecode, "PYTHONNOUSERSITE": &c.NoUserSite, "PYTHONUNBUFFERED": &c.Unbuffered} {
		*on = *on || c.level(name) > 0
	}
	c.SafePath = c.SafePath || c.variable("PYTHONSAFEPATH") != ""
	c.Debug, c.Inspect = min(c.Debug, 1), min(c.Inspect, 1)
	if text, given := c.setting("cpu_count", "PYTHON_CPU_COUNT"); given && text != "default" {
		if c.CPUCount, err = strconv.Atoi(text); err != nil || c.CPUCount < 1 {
			return errors.New("-X cpu_count=n option: n is missing or an invalid number, n must be greater than 0")
		}
	}
	_, c.DevMode = c.setting("dev", "PYTHONDEVMODE")
	_, c.FaultHandler = c.setting("faulthandler", "PYTHONFAULTHANDLER")
	c.FaultHandler = c.FaultHandler || c.DevMode
	_, c.ImportTime = c.setting("importtime", "PYTHONPROFILEIMPORTTIME")
	_, c.NoDebugRanges = c.setting("no_debug_ranges", "PYTHONNODEBUGRANGES")
	_, c.WarnDefaultEncoding = c.setting("warn_default_encoding", "PYTHONWARNDEFAULTENCODING")
	c.CachePrefix, _ = c.setting("pycache_prefix", "PYTHONPYCACHEPREFIX")
	for _, entry := range filepath.SplitList(c.variable("PYTHONPATH")) {
		if absolute, err := filepath.Abs(entry); err == nil {
			c.Path = append(c.Path, absolute)
		}
	}
	c.gatherWarnOptions()
	if text, given := c.setting("int_max_str_digits", "PYTHONINTMAXSTRDIGITS"); given {
		digits, err := strconv.Atoi(text)
		if err != nil || digits != 0 && digits < 640 {
			return fmt.Errorf("-X int_max_str_digits, PYTHONINTMAXSTRDIGITS: invalid limit; must be >= 640 or 0 for unlimited")
		}
		c.MaxStrDigits = &digits
	}
	return c.chooseEncodings()
}

// libraryOfHome returns the library under PYTHONHOME, unless that is unset or meant for another Python.
func (c *command) libraryOfHome() string {
	for _, home := range filepath.SplitList(c.variable("PYTHONHOME")) {
		if lib, err := stdlib.Open(filepath.Join(home, "lib", stdlib.FolderName)); err == nil {
			return lib.Path
		}
	}
	return ""
}

// gatherWarnOptions orders the warning filters, of which later ones win.
func (c *command) gatherWarnOptions() {
	var all []string
	if c.DevMode {
		all = append(all, "default")
	}
	all = slices.Concat(all, strings.Split(c.variable("PYTHONWARNINGS"), ","), c.WarnOptions)
	if c.BytesWarning > 0 {
		all = append(all, []string{"default", "error"}[min(c.BytesWarning, 2)-1]+"::BytesWarning")
	}
	c.WarnOptions = nil
	for _, option := range all {
		if option != "" && !slices.Contains(c.WarnOptions, option) {
			c.WarnOptions = append(c.WarnOptions, option)
		}
	}
}

func (c *command) chooseEncodings() error {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"), "C")
	c.UTF8Mode = locale == "C" || locale == "POSIX"
	if text, given := c.setting("utf8", "PYTHONUTF8"); given {
		if text != "" && text != "0" && text != "1" {
			return fmt.Errorf("invalid -X utf8 option or PYTHONUTF8 value %q", text)
		}
		c.UTF8Mode = text != "0"
	}
	c.EscapeStreams = c.UTF8Mode || locale == "C" || locale == "POSIX" || strings.HasPrefix(locale, "C.")
	c.StreamEncoding = c.variable("PYTHONIOENCODING")
	return nil
}

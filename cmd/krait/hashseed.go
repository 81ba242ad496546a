package main

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const (
	seedVariable = "PYTHONHASHSEED"
	// hiddenSeed carries the seed through a restart, so that the program still finds it in os.environ.
	hiddenSeed = "_KRAIT_" + seedVariable
)

// settleHashSeed checks the seed. Strings were hashed with it before any option was read, so if the
// options overrule it the executable self is started again, in the same process, without it.
func (c *command) settleHashSeed(self string) error {
	if seed, restarted := os.LookupEnv(hiddenSeed); restarted {
		return errors.Join(os.Setenv(seedVariable, seed), os.Unsetenv(hiddenSeed))
	}
	text := os.Getenv(seedVariable)
	seed, err := strconv.ParseUint(text, 10, 32)
	switch overruled := c.IgnoreEnvironment || c.randomHashes; {
	case err == nil && overruled:
		others := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, seedVariable+"=") })
		_ = syscall.Exec(self, os.Args, append(others, hiddenSeed+"="+text)) // where that fails, as on Windows, the seed stays
	case err != nil && !overruled && text != "" && text != "random":
		return errors.New(seedVariable + ` must be "random" or an integer in range [0; 4294967295]`)
	}
	c.FixedHashSeed = err == nil && seed == 0
	return nil
}

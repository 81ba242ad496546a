package fuzz

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/krait/krait/internal/engine"
	"github.com/krait/krait/internal/jit"
)

// Tiers names the settings in which Serve can run krait. Those that compile check every pass, and
// the low thresholds compile from a short profile, which later iterations prove wrong.
var Tiers = map[string]jit.Options{
	"off":      {Mode: jit.Off},
	"auto":     {Stress: jit.Stress{Verify: true}},
	"always":   {Mode: jit.Always, Stress: jit.Stress{Verify: true}},
	"eager":    {Stress: jit.Stress{Verify: true, Threshold: 5}},
	"stressed": {Stress: jit.Stress{Verify: true, Threshold: 3, FailGuards: 1, Starve: true}},
}

// Serve makes this process an Engine: it runs standard input in one of the Tiers.
// An error inside the compiler, which krait itself would survive, is an error here.
func Serve(tier string) error {
	options, ok := Tiers[tier]
	if !ok {
		return fmt.Errorf("unknown tier %q", tier)
	}
	script, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	e, err := engine.New(engine.Options{JIT: options})
	if err != nil {
		return err
	}
	defer e.Close()
	return errors.Join(append([]error{e.RunCommand(string(script))}, e.JIT.Stats().Faults...)...)
}

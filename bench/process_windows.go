package bench

import (
	"os"
	"os/exec"
)

// cancelWithChildren leaves the default, which ends only the process itself.
func cancelWithChildren(*exec.Cmd) {}

// peakBytes is not known for a process that has ended.
func peakBytes(*os.ProcessState) int64 { return 0 }

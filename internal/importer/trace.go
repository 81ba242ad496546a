package importer

import (
	"fmt"
	"os"
	"time"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// traceLoaded is -v for the modules that importlib does not load, and so does not report.
func traceLoaded(t *object.Thread, name string, p place) {
	if host.ConfigOf(t).Verbose > 0 {
		fmt.Fprintf(os.Stderr, "import %s # from %s\n", t.Show(object.String(name)), t.Show(p.origin()))
	}
}

// importTimer is -X importtime.
type importTimer struct {
	begun  bool
	depth  int
	nested time.Duration // what the import under way has spent in others
}

// start times an import until the function that it returns is called.
func (timer *importTimer) start(name string) (stop func()) {
	if !timer.begun {
		fmt.Fprintln(os.Stderr, "import time: self [us] | cumulative | imported package")
	}
	began, outer := time.Now(), timer.nested
	timer.begun, timer.depth, timer.nested = true, timer.depth+1, 0
	return func() {
		took := time.Since(began)
		timer.depth--
		fmt.Fprintf(os.Stderr, "import time: %9d | %10d | %*s%s\n", (took - timer.nested).Microseconds(), took.Microseconds(), 2*timer.depth, "", name)
		timer.nested = outer + took
	}
}

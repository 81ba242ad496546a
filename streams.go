package krait

import (
	"cmp"
	"io"
	"strings"
	"sync"

	"github.com/krait/krait/internal/engine"
)

// shieldStreams is the last of an embedded engine's options.
func shieldStreams(o *engine.Options) error {
	mu := new(sync.Mutex)
	o.Stdin = reader{cmp.Or[io.Reader](o.Stdin, strings.NewReader(""))}
	o.Stdout, o.Stderr = writer{cmp.Or(o.Stdout, io.Discard), mu}, writer{cmp.Or(o.Stderr, io.Discard), mu}
	return nil
}

// writer shields the host's stream from Python's threads, and those from its panics.
type writer struct {
	to io.Writer
	mu *sync.Mutex // one for both streams, which may be the same
}

func (w writer) Write(data []byte) (n int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer survive("Write", &err)
	return w.to.Write(data)
}

type reader struct{ from io.Reader }

func (r reader) Read(room []byte) (n int, err error) {
	defer survive("Read", &err)
	return r.from.Read(room)
}

func survive(name string, err *error) {
	if fault := recover(); fault != nil {
		*err = panicked(name, fault)
	}
}

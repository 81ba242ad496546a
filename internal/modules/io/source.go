package io

import (
	"io"

	"github.com/krait/krait/internal/object"
)

// source is a standard input that the host supplies. Nothing can break off a Read, so each runs on a
// goroutine of its own; what it brings after the thread has stopped waiting goes to the next read.
type source struct {
	reader  io.Reader
	pending *delivery
}

type delivery struct {
	done chan struct{}
	data []byte
	err  error
}

func (s *source) read(t *object.Thread, room []byte) (int, error) {
	for len(room) > 0 {
		d := s.pending
		if d == nil {
			d = fetch(s.reader, min(len(room), 8*defaultBufferSize))
			s.pending = d
		}
		if _, err := t.Wait(d.done, object.Forever); err != nil {
			return 0, err
		}
		if s.pending != d { // another thread has taken it
			continue
		}
		n := copy(room, d.data)
		if d.data = d.data[n:]; len(d.data) == 0 {
			s.pending = nil
		}
		if d.err == io.EOF {
			return n, nil
		}
		return n, d.err
	}
	return 0, nil
}

func fetch(reader io.Reader, size int) *delivery {
	d := &delivery{done: make(chan struct{}), data: make([]byte, size)}
	go func() {
		defer close(d.done)
		n, err := io.ReadAtLeast(reader, d.data, 1)
		d.data, d.err = d.data[:n], err
	}()
	return d
}

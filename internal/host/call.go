package host

import (
	"errors"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exceptions"
)

// Call makes a system call while other threads run, again and again while it is interrupted. It
// returns the call's own error, or the exception of a signal handler: see Error.
func Call(t *object.Thread, call func() error) (err error) {
	for {
		t.Blocking(func() { err = call() })
		if err != syscall.EINTR {
			return err
		}
		if err := t.Poll(); err != nil {
			return err
		}
	}
}

// Wait is Call for a system call that may wait without end, which Interrupt can break off.
func Wait(t *object.Thread, call func() error) error {
	if t != t.Engine.Main {
		return Call(t, call)
	}
	main := object.State[MainThread](t)
	if !main.Interruptible {
		return Call(t, call)
	}
	if err := t.Poll(); err != nil {
		return err
	}
	return Call(t, func() error {
		main.waitingOn.Store(pinThread())
		defer unpinThread()
		defer main.waitingOn.Store(0)
		return call()
	})
}

// MainThread tracks the system calls of an engine's main thread. Go asks the kernel to restart
// calls that a signal interrupts, so a handler in Python would not otherwise run until they end.
type MainThread struct {
	Interruptible bool
	waitingOn     atomic.Int64 // the operating system's thread, while in Wait
}

// Interrupt makes t, the main thread, serve its interrupts, even if it is in Wait.
func (m *MainThread) Interrupt(t *object.Thread) {
	if t.Alert(); !m.Interruptible {
		return
	}
	go func() {
		// The thread may be just about to make its call, so one try is not enough.
		for pause := 50 * time.Microsecond; t.Interrupt.Load() != 0; pause = min(2*pause, 20*time.Millisecond) {
			if thread := m.waitingOn.Load(); thread != 0 {
				breakCall(thread)
			}
			time.Sleep(pause)
		}
	}()
}

// Error returns err as an OSError about some files, unless it is nil or an exception already.
func Error(t *object.Thread, err error, files ...object.Value) error {
	if _, raised := err.(*object.Exception); raised || err == nil {
		return err
	}
	return exceptions.FromOS(t, err, files...)
}

// Done is the result of a function that returns None unless it fails: see Error.
func Done(t *object.Thread, err error, files ...object.Value) (object.Value, error) {
	if err != nil {
		return object.Nil, Error(t, err, files...)
	}
	return object.None, nil
}

// Allocate is Wait for a call that makes descriptors. If there are none left, it closes the files
// that have become garbage and tries once more.
func Allocate(t *object.Thread, call func() error) error {
	err := Wait(t, call)
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		collect, failure := t.ImportFrom("gc", "collect")
		if failure == nil {
			_, failure = t.Call(collect)
		}
		if failure != nil {
			return failure
		}
		err = Wait(t, call)
	}
	return err
}

// unwritten holds the files with buffered data. They are in closures, which the search for garbage
// does not look into.
type unwritten struct{ flushes []func(*object.Thread) }

// FlushLater has flush called by the next FlushFiles.
func FlushLater(t *object.Thread, flush func(*object.Thread)) {
	files := object.State[unwritten](t)
	files.flushes = append(files.flushes, flush)
}

// FlushFiles writes out what is buffered for regular files. A program written for reference counts
// expects that of a file it has dropped, so this precedes whatever could observe one.
func FlushFiles(t *object.Thread) {
	for files := object.State[unwritten](t); len(files.flushes) > 0; {
		flushes := files.flushes
		files.flushes = nil
		for _, flush := range flushes {
			flush(t)
		}
	}
}

package jit

import (
	"sync"

	"github.com/krait/krait/internal/codegen"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

// Lowering reads the engine's objects, so it runs on the thread that asked. The back end reads
// only SSA. For a large unit it runs on a goroutine of its own while the interpreter goes on;
// whatever changes meanwhile shows in the unit's assumptions when it is installed.

const (
	// smallUnit is the number of SSA values below which waiting for the code is quicker than
	// interpreting on.
	smallUnit          = 500
	passesBetweenLooks = 50
)

type compilation struct {
	lowered *lower.Unit
	code    *codegen.Code
	err     error
	done    chan struct{}
}

type background struct {
	turn     sync.Mutex
	compiler codegen.Compiler
	pending  map[*object.EntryPoint]*compilation
}

// generateAside starts an entry point's compilation, and returns it once it is done.
func (j *JIT) generateAside(t *object.Thread, p *ir.Program, entry *object.EntryPoint) *compilation {
	bg := &j.background
	if c := bg.pending[entry]; c != nil {
		select {
		case <-c.done:
			delete(bg.pending, entry)
			return c
		default:
			return nil
		}
	}
	c := new(compilation)
	if c.lowered, c.err = j.lower(t, p, entry, lower.Options{}); c.err != nil {
		return c
	}
	if c.lowered.Func.NumValues() < smallUnit {
		c.code, c.err = j.compiler.Compile(c.lowered.Func, codegen.Options{})
		return c
	}
	if bg.pending == nil {
		bg.pending = map[*object.EntryPoint]*compilation{}
	}
	bg.pending[entry], c.done = c, make(chan struct{})
	go func() {
		defer close(c.done)
		bg.turn.Lock()
		defer bg.turn.Unlock()
		c.code, c.err = bg.compiler.Compile(c.lowered.Func, codegen.Options{})
	}()
	return nil
}

// abandon frees the code that nobody has come back for.
func (bg *background) abandon() {
	for _, c := range bg.pending {
		if <-c.done; c.err == nil {
			c.code.Region.Free()
		}
	}
	bg.pending = nil
}

func (j *JIT) codeBytes() int64 {
	return j.compiler.Memory.Used() + j.background.compiler.Memory.Used()
}

package object

// Tracing is a thread's trace and profile functions, which the interpreter calls.
type Tracing struct {
	// On is set while there is such a function and none is running.
	On             bool
	Trace, Profile Value // Nil if there is none; changed only through SetTracing
	// Session counts the times that tracing has been switched on.
	Session int
	// Jump assigns to f_lineno. It is set while a trace function is running.
	Jump func(o *FrameObject, line int) error

	busy bool
}

// Wanted reports whether there is a trace or a profile function.
func (tr *Tracing) Wanted() bool { return !tr.Trace.IsNil() || !tr.Profile.IsNil() }

// SetBusy says whether a trace or profile function is running, and returns what was said before.
func (tr *Tracing) SetBusy(busy bool) (was bool) {
	was, tr.busy = tr.busy, busy
	tr.On = tr.Wanted() && !busy
	return was
}

// SetTracing sets the thread's trace and profile functions. Either may be Nil.
func (t *Thread) SetTracing(trace, profile Value) {
	tr := &t.Tracing
	was := tr.Wanted()
	tr.Trace, tr.Profile = trace, profile
	if tr.SetBusy(tr.busy); tr.Wanted() && !was {
		tr.Session++
		t.Engine.Runner.StartTracing(t)
	}
}

// Traced reports whether any thread has a trace or a profile function.
func (e *Engine) Traced() bool {
	for _, t := range e.threads {
		if t.Tracing.Wanted() {
			return true
		}
	}
	return false
}

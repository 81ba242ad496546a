package object

// A frame that has caught an exception is in its traceback, so at its end it must be copied, and so
// must its caller, and so on. That is spared where no Python code can have kept the exception: Go made
// it, it reached one frame, a clause without "as" took it, and nobody asked what was being handled.

type privacy uint8

const (
	public     privacy = iota
	unthrown           // only the Go code that made it has it
	traversing         // it has passed no handler, and no Go code
	caught             // by its first handler, in a frame that had no FrameObject before
	dismissed
)

func (e *Exception) unseen() *Exception {
	e.privacy = unthrown
	return e
}

// Publish notes that Python code has had the exception in hand.
func (e *Exception) Publish() { e.privacy = public }

// Reach adds f, the innermost frame, to the traceback.
func (e *Exception) Reach(t *Thread, f *Frame) {
	switch {
	case e.privacy == unthrown && e.Traceback == nil && f.Flags&HasObject == 0 && !t.Tracing.On:
		e.privacy = traversing
	default:
		e.privacy = public
	}
	e.Traceback = NewTraceback(e.Traceback, t.ObjectOf(f), f.Offset(), 0)
	e.Traceback.Frame.loose = e.privacy == traversing
}

// Catch notes that a handler has been given the exception.
func (e *Exception) Catch() { e.advance(traversing, caught) }

// Dismiss notes that a clause without "as" has matched.
func (e *Exception) Dismiss() { e.advance(caught, dismissed) }

func (e *Exception) advance(from, to privacy) {
	if e.privacy != from {
		to = public
	}
	e.privacy = to
}

// PopHandled ends the innermost handler.
func (t *Thread) PopHandled() {
	last := len(t.Handling) - 1
	if last < 0 {
		return
	}
	e := t.Handling[last]
	if t.Handling[last], t.Handling = nil, t.Handling[:last]; e == nil || e.privacy != dismissed {
		return
	}
	if o := e.Traceback.Frame; o.loose && o.frame == t.Top() {
		o.frame.Flags &^= HasObject
		e.Traceback, e.privacy = nil, public
	}
}

package interp

import (
	"slices"

	"github.com/krait/krait/frontend/bytecode"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
)

// A traced thread runs the same register code in a second loop. Before each instruction that loop
// replays the bytecode that has been passed since the last one, and reports its events. The
// ordinary loop tests nothing: when tracing starts, the instructions of the frames on the stack are
// given a step that leads into the second loop.

// tracedFrame is how far the replay of one frame has come.
type tracedFrame struct {
	object  *object.FrameObject
	outline []ir.Source
	thread  *thread
	session int

	prev, next int32  // the indices of the bytecode replayed last, and to be replayed next
	last       *instr // the instruction that ran last, until it is known where that led
	iterator   value  // that last stepped
	builtin    value  // that last called
	suspended  bool
	jumpedTo   *instr // by an assignment to f_lineno
}

// StartTracing makes a thread's running frames, none of which is native, enter the tracing loop.
func StartTracing(t *thread) {
	for f := t.Current(); f != nil; f = t.Caller(f) {
		if f.Code.Program == nil {
			continue
		}
		for i := range ir.Of(f.Code).Instrs {
			ir.At(f.Code, int32(i)).Run = trap
		}
		tf := traced(t, f)
		tf.continueFrom(f.PC)
		tf.last, tf.suspended = Current(f), false
	}
}

func trap(in *instr, f *frame, t *thread) (*instr, *frame) {
	switch {
	case t.Tracing.On:
		return traceLoop(in, f, t)
	case t.Engine.Traced():
		return stepPastTrap(in, f, t)
	}
	in.Run = firstRun
	return in, f
}

// stepPastTrap runs an instruction, and keeps the trap that another frame may still need.
func stepPastTrap(in *instr, f *frame, t *thread) (*instr, *frame) {
	trap := in.Run
	next, f := firstRun(in, f, t)
	in.Run = trap
	return next, f
}

func traceLoop(in *instr, f *frame, t *thread) (*instr, *frame) {
	for in != nil && t.Tracing.On {
		tf := traced(t, f)
		err := tf.arrive(in, f)
		switch to := tf.jumpedTo; {
		case err != nil:
			tf.jumpedTo = nil
			in, f = Throw(t, err)
		case to != nil:
			in, tf.jumpedTo = to, nil
		case object.SameFunc[ir.Step](in.Run, trap):
			in, f = stepPastTrap(in, f, t)
		default:
			in, f = in.Run(in, f, t)
		}
	}
	return in, f
}

func traced(t *thread, f *frame) *tracedFrame {
	o := t.ObjectOf(f)
	tf, _ := o.Traced.(*tracedFrame)
	if tf == nil || tf.thread != t || tf.session != t.Tracing.Session {
		tf = &tracedFrame{object: o, outline: ir.Of(f.Code).Outline(t), thread: t, session: t.Tracing.Session}
		if o.Traced = tf; f.Flags&object.InGenerator != 0 {
			tf.continueFrom(f.PC)
			tf.suspended = true
		}
	}
	return tf
}

// continueFrom takes all bytecode up to that of an instruction as replayed.
func (tf *tracedFrame) continueFrom(pc int32) {
	for tf.next = 0; int(tf.next) < len(tf.outline) && tf.outline[tf.next].PC <= pc; tf.next++ {
		tf.prev = tf.next
	}
}

// arrive reports all that comes before an instruction.
func (tf *tracedFrame) arrive(in *instr, f *frame) error {
	t := tf.thread
	f.PC = in.PC
	mark := t.Pin()
	defer t.Unpin(mark)
	for o := range in.Uses {
		t.Pin(*o.In(f))
	}
	err := tf.finishLast(in, f)
	for err == nil && tf.jumpedTo == nil && int(tf.next) < len(tf.outline) && tf.outline[tf.next].PC <= in.PC {
		err = tf.replay()
	}
	if err != nil || tf.jumpedTo != nil {
		return err
	}
	switch tf.last = in; in.Op {
	case ir.Return, ir.Yield:
		tf.suspended = true
		return tf.reportToBoth("return", in.Load(f, in.A))
	case ir.ForIter, ir.Send:
		tf.iterator = in.Load(f, in.A)
	case ir.Call, ir.CallSpread:
		if tf.builtin = builtinCalled(in, f); !tf.builtin.IsNil() {
			return tf.profile("c_call", tf.builtin)
		}
	}
	return nil
}

// builtinCalled returns the built-in function that an instruction calls, or Nil.
func builtinCalled(in *instr, f *frame) value {
	switch callee := in.Load(f, in.A); {
	case callee.Type() == object.BuiltinType:
		return callee
	case callee.Kind() == object.KindMethod && object.As[object.Method](callee).Func.Type() == object.BuiltinType:
		return object.As[object.Method](callee).Func
	case callee.Type() == object.MethodDescriptorType && in.Op == ir.Call:
		self := in.Load(f, in.B)
		if self.IsNil() && len(in.List) > in.Keywords().Len() {
			self = in.Load(f, in.List[0])
		}
		if !self.IsNil() && self.HasType(object.As[object.MethodDescriptor](callee).Spec.Owner) {
			return object.Bind(callee, self)
		}
	}
	return object.Nil
}

// finishLast reports how the last instruction ended, now that it has led to in.
func (tf *tracedFrame) finishLast(in *instr, f *frame) error {
	last, builtin, iterator := tf.last, tf.builtin, tf.iterator
	tf.last, tf.builtin, tf.iterator = nil, object.Nil, object.Nil
	if !builtin.IsNil() {
		return tf.profile("c_return", builtin)
	} else if last == nil || last.Target != in || ir.Of(f.Code).ForConsumer(last) {
		return nil
	}
	from := &tf.outline[tf.prev]
	switch tf.next = from.To; {
	case from.Op == bytecode.JumpBackward && from.Line >= 0 && from.Line == tf.outline[from.To].Line:
		return tf.line(&tf.outline[from.To])
	case iterator.IsNil():
	case last.Op == ir.ForIter && (iterator.Type().Is(object.HeapType) || iterator.Kind() == object.KindGenerator):
		return tf.exception(object.NewStopIteration(object.None))
	case last.Op == ir.Send && iterator.Type().Layout != object.ListIterType.Layout && iterator.Type() != object.RangeIterType:
		return tf.exception(object.NewStopIteration(*last.Dst.In(f)))
	}
	return nil
}

func (tf *tracedFrame) replay() error {
	before, s := &tf.outline[tf.prev], &tf.outline[tf.next]
	tf.prev = tf.next
	tf.next++
	if s.Op == bytecode.Resume {
		tf.suspended = false
		return tf.reportToBoth("call", object.None)
	}
	if s.Op == bytecode.YieldValue && tf.object.Code().Fusion != 0 { // tracing has begun inside a twin
		return tf.reportToBoth("return", object.None)
	}
	if s.StartsLine && (s.Line != before.Line || before.Op == bytecode.Resume) && s != before {
		if err := tf.line(s); err != nil || tf.jumpedTo != nil {
			return err
		}
	}
	if tf.object.TraceOpcodes && !tf.suspended {
		return tf.trace("opcode", object.None, s)
	}
	return nil
}

func (tf *tracedFrame) line(s *ir.Source) error {
	if tf.object.NoTraceLines {
		return nil
	}
	return tf.trace("line", object.None, s)
}

func (tf *tracedFrame) exception(e *object.Exception) error {
	tb := object.None
	if e.Traceback != nil {
		tb = e.Traceback.Value()
	}
	return tf.trace("exception", object.TupleOf(e.Class().Value(), e.Value(), tb), &tf.outline[tf.prev])
}

func (tf *tracedFrame) reportToBoth(event string, arg value) error {
	if err := tf.trace(event, arg, &tf.outline[tf.prev]); err != nil {
		return err
	}
	return tf.profile(event, arg)
}

// trace calls the thread's trace function for a call, and the frame's own for any other event.
func (tf *tracedFrame) trace(event string, arg value, at *ir.Source) error {
	t, o := tf.thread, tf.object
	function := o.Trace
	if event == "call" {
		function = t.Tracing.Trace
	}
	if function.Absent() || t.Tracing.Trace.IsNil() {
		return nil
	}
	outer := t.Tracing.Jump
	t.Tracing.Jump = func(target *object.FrameObject, line int) error { return tf.jump(target, event, at, line) }
	result, err := tf.invoke(function, event, arg, at)
	if t.Tracing.Jump = outer; err != nil {
		t.SetTracing(object.Nil, t.Tracing.Profile)
		o.Trace = object.Nil
	} else if !result.IsNone() {
		o.Trace = result
	}
	return err
}

func (tf *tracedFrame) profile(event string, arg value) error {
	t := tf.thread
	if t.Tracing.Profile.IsNil() {
		return nil
	}
	_, err := tf.invoke(t.Tracing.Profile, event, arg, &tf.outline[tf.prev])
	if err != nil {
		t.SetTracing(t.Tracing.Trace, object.Nil)
	}
	return err
}

func (tf *tracedFrame) invoke(function value, event string, arg value, at *ir.Source) (value, error) {
	t, o := tf.thread, tf.object
	defer t.Tracing.SetBusy(t.Tracing.SetBusy(true))
	o.Shown = at.Offset + 1
	result, err := t.Call(function, o.Value(), t.Intern(event).Value(), arg)
	o.Shown = 0
	return result, err
}

// traceRaise reports that an exception has reached a frame, and returns the one that goes on.
func traceRaise(t *thread, f *frame, e *object.Exception) *object.Exception {
	tf := traced(t, f)
	defer t.Unpin(t.Pin(e.Value()))
	var err error
	if builtin := tf.builtin; !builtin.IsNil() {
		tf.builtin = object.Nil
		err = tf.profile("c_exception", builtin)
	} else if tf.suspended { // it was thrown into a generator
		tf.suspended = false
		err = tf.reportToBoth("call", object.None)
	}
	if err == nil {
		err = tf.exception(e)
	}
	return replaced(e, err)
}

// traceCatch notes that an exception raised by an instruction goes to its handler.
func traceCatch(t *thread, f *frame, in *instr) {
	tf := traced(t, f)
	at, _ := slices.BinarySearchFunc(tf.outline, int(in.Offset), func(s ir.Source, offset int) int { return s.Offset - offset })
	if tf.last, tf.iterator = nil, object.Nil; at < len(tf.outline) && tf.outline[at].Handler >= 0 {
		tf.next = tf.outline[at].Handler
	}
}

// traceUnwind reports that an exception ends a frame, and returns the one that goes on.
func traceUnwind(t *thread, f *frame, e *object.Exception) *object.Exception {
	if f.Code.Program == nil {
		return e
	}
	tf := traced(t, f)
	defer t.Unpin(t.Pin(e.Value()))
	// The frame may have been moved back to where the exception was first raised.
	if int(Current(f).Offset) != tf.outline[tf.prev].Offset {
		tf.continueFrom(f.PC)
	}
	return replaced(e, tf.reportToBoth("return", object.None))
}

func replaced(e *object.Exception, by error) *object.Exception {
	if by == nil {
		return e
	}
	return object.AsException(by)
}

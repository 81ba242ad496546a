// Package queue is the module _queue.
//
// It is part of the engine's insides and is not offered as an API.
package queue

import (
	"math"
	"time"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/ring"
	"github.com/krait/krait/internal/types/alias"
	"github.com/krait/krait/internal/types/containers"
)

type simpleQueue struct {
	object.Header
	items ring.Ring[object.Value]
	// ready wakes one waiting thread, which passes the signal on if it leaves items behind.
	ready chan struct{}
}

var (
	queueType = object.NewType[simpleQueue]("_queue.SimpleQueue", object.ObjectType, object.Subclassable|object.WeakReferable)
	emptyType = object.NewExceptionType("_queue.Empty", object.ExceptionType)
)

// Init fills the module.
func Init(_ *object.Thread, m *object.Module) error {
	m.Set("__doc__", object.String("The built-in part of the module queue."))
	m.Types(queueType, emptyType)
	return nil
}

func init() {
	emptyType.Doc = "Exception raised by Queue.get(block=0)/get_nowait()."
	queueType.Doc = "Simple, unbounded, reentrant FIFO queue."
	queueType.New = func(_ *object.Thread, class object.Value, args []object.Value, _ *object.Tuple) (object.Value, error) {
		if len(args) > 0 && object.SameFunc(class.AsType().Init, queueType.Init) {
			return object.Nil, object.TypeError.Exception("SimpleQueue() takes no arguments")
		}
		q := object.New[simpleQueue](class.AsType())
		q.ready = make(chan struct{}, 1)
		return q.Value(), nil
	}
	queueType.Define(func(d *object.Definition) {
		alias.Generic(d)
		d.Methods(
			object.Fn4("put($self, /, item, block=True, timeout=None)", func(t *object.Thread, q *simpleQueue, item, _, _ object.Value) (object.Value, error) {
				return put(t, q, item)
			}).WithDoc("Put the item on the queue. This never blocks: block and timeout are ignored."),
			object.Fn2("put_nowait($self, /, item)", put).WithDoc("Put the item on the queue."),
			object.Fn3("get($self, /, block=True, timeout=None)", get).
				WithDoc("Remove and return an item, waiting for one if block is true, or raise Empty."),
			object.Fn1("get_nowait($self, /)", func(t *object.Thread, q *simpleQueue) (object.Value, error) {
				return get(t, q, false, object.None)
			}).WithDoc("Remove and return an item if there is one, or raise Empty."),
			object.Fn1("empty($self, /)", func(_ *object.Thread, q *simpleQueue) (object.Value, error) {
				return object.Bool(q.items.Len() == 0), nil
			}).WithDoc("Return True if the queue is empty."),
			object.Fn1("qsize($self, /)", func(_ *object.Thread, q *simpleQueue) (object.Value, error) {
				return containers.Count(q.items.Len(), nil)
			}).WithDoc("Return the number of items in the queue."),
		)
	})
}

func (q *simpleQueue) signal() {
	select {
	case q.ready <- struct{}{}:
	default:
	}
}

func put(t *object.Thread, q *simpleQueue, item object.Value) (object.Value, error) {
	if err := t.CheckRoom(q.items.Len(), object.ValueSize); err != nil {
		return object.Nil, err
	}
	q.items.PushBack(item)
	q.signal()
	return object.None, nil
}

func get(t *object.Thread, q *simpleQueue, block bool, timeout object.Value) (object.Value, error) {
	var deadline time.Time
	if block && !timeout.IsNone() {
		switch seconds, err := t.AsFloat(timeout); {
		case err != nil:
			return object.Nil, err
		case math.IsNaN(seconds):
			return object.Nil, object.ValueError.Exception("Invalid value NaN (not a number)")
		case seconds < 0:
			return object.Nil, object.ValueError.Exception("'timeout' must be a non-negative number")
		case seconds >= time.Duration(math.MaxInt64).Seconds():
			return object.Nil, object.OverflowError.Exception("timeout value is too large")
		default:
			deadline = time.Now().Add(time.Duration(seconds * float64(time.Second)))
		}
	}
	for q.items.Len() == 0 {
		if !block {
			return object.Nil, object.NewException(emptyType)
		}
		patience := object.Forever
		if !deadline.IsZero() {
			patience = max(time.Until(deadline), 0)
		}
		var err error
		if block, err = t.Wait(q.ready, patience); err != nil {
			return object.Nil, err
		}
	}
	if q.items.Len() > 1 {
		q.signal()
	}
	return q.items.PopFront(), nil
}

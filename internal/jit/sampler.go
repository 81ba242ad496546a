package jit

// Time is sampled. A goroutine asks each thread for a sample through its Interrupt
// word, and the thread answers at its next call or loop, on either tier. Go code
// may run for long before that, so the request also notes the innermost frame,
// which is exact whenever Go runs; a late answer charges that frame instead.

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/ir"
	"github.com/krait/krait/lower"
)

const (
	samplePeriod = 500 * time.Microsecond
	// Native code that calls no Go answers sooner than this.
	lateAnswer = 20 * time.Microsecond
)

type sampler struct {
	threads atomic.Pointer[[]*probe]
	stop    chan struct{}
	running *object.Thread
	start   time.Time
	charged time.Time // the time up to here has been given to some function
}

// probe holds the unanswered request to a thread.
type probe struct {
	thread  *object.Thread
	request atomic.Pointer[request]
}

type request struct {
	at           time.Time
	code, resume uintptr
}

func (j *JIT) startSampling() {
	s := &j.recorder.sampler
	s.stop, s.running, s.start, s.charged = make(chan struct{}), j.engine.Main, time.Now(), time.Now()
	s.threads.Store(new([]*probe))
	serve := j.engine.Interrupted
	j.engine.Interrupted = func(t *object.Thread) error {
		j.Sample(t)
		return serve(t)
	}
	go s.ask(s.stop)
}

// follow brings the list of threads up to date.
func (s *sampler) follow(e *object.Engine) {
	known, threads := *s.threads.Load(), e.Threads()
	if len(known) == len(threads) && known[len(known)-1].thread == threads[len(threads)-1] {
		return
	}
	probes := make([]*probe, len(threads))
	for i, t := range threads {
		probes[i] = &probe{thread: t}
	}
	s.threads.Store(&probes)
}

func (s *sampler) ask(stop <-chan struct{}) {
	tick := time.NewTicker(samplePeriod)
	defer tick.Stop()
	for {
		select {
		case <-stop:
			return
		case <-tick.C:
		}
		for _, p := range *s.threads.Load() {
			if p.request.Load() == nil {
				p.request.Store(glimpse(p.thread))
			}
			p.thread.Interrupt.CompareAndSwap(0, lower.SampleRequest)
		}
	}
}

// glimpse reads two words of a running thread's innermost frame. They may be
// stale or torn, so they are only ever looked up, never followed.
//
//go:norace
func glimpse(t *object.Thread) *request {
	f := (*object.Frame)(t.Context.Frame)
	return &request{code: *(*uintptr)(unsafe.Pointer(&f.Code)), resume: f.Resume, at: time.Now()}
}

// skip charges no function for time that the JIT itself took.
func (s *sampler) skip(d time.Duration) { s.charged = s.charged.Add(d) }

// Sample implements lower.Sampler. It charges the time since the last sample.
func (j *JIT) Sample(t *object.Thread) {
	r, now := j.recorder, time.Now()
	r.follow(t.Engine)
	r.running = t
	top := t.Top()
	if top.Code == nil || top.Code.Program == nil {
		return
	}
	f, resume := r.of(top.Code), top.Resume
	for _, p := range *r.threads.Load() {
		if q := p.request.Swap(nil); q != nil && p.thread == t && (resume == 0 || now.Sub(q.at) > lateAnswer) && r.functions[q.code] != nil {
			f, resume = r.functions[q.code], q.resume
		}
	}
	spent := max(now.Sub(r.charged), 0)
	r.charged = now
	// Native code has no resume address before its first call, so only a frame that
	// answers from the interpreter, or has no native code, is known to be interpreted.
	if resume == 0 && (top.Resume == 0 && top.Code == f.code || len(j.units[ir.Of(f.code)]) == 0) {
		f.interpreted += spent
	} else if s := j.snapshotAt(f.code, resume); s != nil && s.Code() != f.code {
		r.of(s.Code()).inlined += spent
	} else {
		f.native += spent
	}
}

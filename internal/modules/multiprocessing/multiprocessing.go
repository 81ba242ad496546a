//go:build unix

package multiprocessing

import (
	"math"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/modules/selects"
	"github.com/krait/krait/internal/object"
)

// semaphore is SemLock. Named semaphores are the C library's, so this one is a counter in a shared file.
type semaphore struct {
	object.Header
	counter *atomic.Int32
	kind    int
	limit   int
	name    object.Value
	held    int // by this process
	owner   int64
}

// recursive is the kind of an RLock.
const recursive = 0

var semaphoreType = object.NewType[semaphore]("_multiprocessing.SemLock", object.ObjectType, object.Subclassable)

// sharedPath returns the file behind a name such as /mp-x.
func sharedPath(name string) string {
	if runtime.GOOS == "linux" {
		return filepath.Join("/dev/shm", filepath.Base(name))
	}
	return filepath.Join(os.TempDir(), filepath.Base(name))
}

func unlinking(signature string) *object.Spec {
	return object.Fn1(signature, func(t *object.Thread, name *object.Str) (object.Value, error) {
		return host.Done(t, unix.Unlink(sharedPath(name.String())), name.Value())
	})
}

// Init fills the module _multiprocessing.
func Init(_ *object.Thread, m *object.Module) error {
	m.Types(semaphoreType)
	m.Set("flags", object.NewDict().Value())
	m.Functions(unlinking("sem_unlink(name, /)"))
	return nil
}

// InitSharedMemory fills the module _posixshmem.
func InitSharedMemory(_ *object.Thread, m *object.Module) error {
	m.Functions(unlinking("shm_unlink(path, /)"),
		object.Fn3("shm_open(path, flags, mode=511)", func(t *object.Thread, name *object.Str, flags, mode int) (object.Value, error) {
			fd, err := unix.Open(sharedPath(name.String()), flags|unix.O_CLOEXEC|unix.O_NOFOLLOW, uint32(mode))
			return object.Int(fd), host.Error(t, err, name.Value())
		}))
	return nil
}

func init() {
	semaphoreType.New = object.Fn6("SemLock($type, /, kind, value, maxvalue, name, unlink)", create).Call
	semaphoreType.Define(func(d *object.Definition) {
		fact := func(name string, get func(*object.Thread, *semaphore) object.Value) *object.Spec {
			return object.Fn1(name+"($self, /)", func(t *object.Thread, s *semaphore) (object.Value, error) { return get(t, s), nil })
		}
		d.Set("SEM_VALUE_MAX", object.Int(math.MaxInt32))
		object.Field(d, "handle", func(s *semaphore) object.Value { return object.Int(int(uintptr(unsafe.Pointer(s.counter)))) })
		object.Field(d, "kind", func(s *semaphore) object.Value { return object.Int(s.kind) })
		object.Field(d, "maxvalue", func(s *semaphore) object.Value { return object.Int(s.limit) })
		object.Field(d, "name", func(s *semaphore) object.Value { return s.name })
		d.Methods(
			object.Fn3("acquire($self, /, block=True, timeout=None)", acquire),
			object.Fn1("release($self, /)", release),
			object.Fn1("__enter__($self, /)", func(t *object.Thread, s *semaphore) (object.Value, error) { return acquire(t, s, true, object.None) }),
			object.Fn2("__exit__($self, /, *args)", func(t *object.Thread, s *semaphore, _ []object.Value) (object.Value, error) { return release(t, s) }),
			fact("_count", func(_ *object.Thread, s *semaphore) object.Value { return object.Int(s.held) }),
			fact("_is_mine", func(t *object.Thread, s *semaphore) object.Value { return object.Bool(s.heldBy(t)) }),
			fact("_get_value", func(_ *object.Thread, s *semaphore) object.Value { return object.Int(s.counter.Load()) }),
			fact("_is_zero", func(_ *object.Thread, s *semaphore) object.Value { return object.Bool(s.counter.Load() == 0) }),
			fact("_after_fork", func(_ *object.Thread, s *semaphore) object.Value { s.held = 0; return object.None }),
			object.Fn5("_rebuild($type, handle, kind, maxvalue, name, /)", func(t *object.Thread, class *object.Type, _ object.Value, kind, limit int, name string) (object.Value, error) {
				return object.Result(attach(t, class, kind, limit, name, 0))
			}),
		)
	})
}

func attach(t *object.Thread, class *object.Type, kind, limit int, name string, flags int) (*semaphore, error) {
	const size = 4
	if err := host.Require(t, host.Files|host.Processes, object.String("SemLock()")); err != nil {
		return nil, err
	}
	fd, err := unix.Open(sharedPath(name), flags|unix.O_RDWR|unix.O_CLOEXEC|unix.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, host.Error(t, err)
	}
	defer unix.Close(fd)
	var memory []byte
	if err = unix.Ftruncate(fd, size); err == nil {
		memory, err = unix.Mmap(fd, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, host.Error(t, err)
	}
	s := object.New[semaphore](class)
	s.counter, s.kind, s.limit, s.name = (*atomic.Int32)(unsafe.Pointer(&memory[0])), kind, limit, object.String(name)
	runtime.AddCleanup(s, func(memory []byte) { _ = unix.Munmap(memory) }, memory)
	return s, nil
}

func create(t *object.Thread, class *object.Type, kind, value, limit int, name string, unlink bool) (object.Value, error) {
	if value < 0 || value > math.MaxInt32 {
		return object.Nil, host.Error(t, unix.EINVAL)
	}
	s, err := attach(t, class, kind, limit, name, unix.O_CREAT|unix.O_EXCL)
	if err != nil {
		return object.Nil, err
	}
	if s.counter.Store(int32(value)); unlink {
		s.name, err = object.None, unix.Unlink(sharedPath(name))
	}
	return s.Value(), host.Error(t, err)
}

func (s *semaphore) heldBy(t *object.Thread) bool { return s.held > 0 && s.owner == t.Ident }

func (s *semaphore) take() bool {
	for n := s.counter.Load(); n > 0; n = s.counter.Load() {
		if s.counter.CompareAndSwap(n, n-1) {
			return true
		}
	}
	return false
}

func acquire(t *object.Thread, s *semaphore, block bool, limit object.Value) (object.Value, error) {
	timeout, err := selects.Timeout(t, limit, time.Second)
	if err != nil {
		return object.Nil, err
	}
	start, pause := time.Now(), 20*time.Microsecond
	for reentering := s.kind == recursive && s.heldBy(t); !reentering && !s.take(); pause = min(2*pause, 5*time.Millisecond) {
		if !block || !limit.IsNone() && time.Since(start) >= timeout {
			return object.False, nil
		}
		if err := t.Sleep(pause); err != nil {
			return object.Nil, err
		}
	}
	s.held, s.owner = s.held+1, t.Ident
	return object.True, nil
}

func release(t *object.Thread, s *semaphore) (object.Value, error) {
	switch {
	case s.kind == recursive && !s.heldBy(t):
		return object.Nil, object.AssertionError.Exception("attempt to release recursive lock not owned by thread")
	case s.kind == recursive && s.held > 1:
	case int(s.counter.Load()) >= s.limit:
		return object.Nil, object.ValueError.Exception("semaphore or lock released too many times")
	default:
		s.counter.Add(1)
	}
	s.held--
	return object.None, nil
}

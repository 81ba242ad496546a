//go:build unix

package errno

import (
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/object"
)

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	const beyondLast = 256
	names := object.NewDict()
	m.Set("errorcode", names.Value())
	for number := 1; number < beyondLast; number++ {
		if name := unix.ErrnoName(syscall.Errno(number)); name != "" {
			m.Set(name, object.Int(number))
			if err := names.Set(t, object.Int(number), object.String(name)); err != nil {
				return err
			}
		}
	}
	// Some numbers have two names.
	m.Set("EWOULDBLOCK", object.Int(int(unix.EWOULDBLOCK)))
	m.Set("ENOTSUP", object.Int(int(unix.ENOTSUP)))
	m.Set("EOPNOTSUPP", object.Int(int(unix.EOPNOTSUPP)))
	m.Set("EDEADLOCK", object.Int(int(unix.EDEADLK)))
	return nil
}

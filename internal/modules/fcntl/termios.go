//go:build unix

package fcntl

import (
	"golang.org/x/sys/unix"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
	"github.com/krait/krait/internal/types/exceptions"
)

var terminalError = object.NewExceptionType("termios.error", object.ExceptionType)

// InitTermios fills the module termios.
func InitTermios(_ *object.Thread, m *object.Module) error {
	m.Types(terminalError)
	host.SetConstants(m, map[string]int{
		"TCSANOW": 0, "TCSADRAIN": 1, "TCSAFLUSH": 2, "NCCS": len(unix.Termios{}.Cc), "TIOCGWINSZ": unix.TIOCGWINSZ, "TIOCSWINSZ": unix.TIOCSWINSZ, "FIONREAD": bytesWaiting,
		"IGNBRK": unix.IGNBRK, "BRKINT": unix.BRKINT, "IGNPAR": unix.IGNPAR, "PARMRK": unix.PARMRK, "INPCK": unix.INPCK, "ISTRIP": unix.ISTRIP,
		"INLCR": unix.INLCR, "IGNCR": unix.IGNCR, "ICRNL": unix.ICRNL, "IXON": unix.IXON, "IXANY": unix.IXANY, "IXOFF": unix.IXOFF,
		"OPOST": unix.OPOST, "ONLCR": unix.ONLCR, "CSIZE": unix.CSIZE, "CS7": unix.CS7, "CS8": unix.CS8, "PARENB": unix.PARENB, "CREAD": unix.CREAD, "CLOCAL": unix.CLOCAL,
		"ISIG": unix.ISIG, "ICANON": unix.ICANON, "ECHO": unix.ECHO, "ECHOE": unix.ECHOE, "ECHOK": unix.ECHOK, "ECHONL": unix.ECHONL,
		"ECHOCTL": unix.ECHOCTL, "NOFLSH": unix.NOFLSH, "TOSTOP": unix.TOSTOP, "IEXTEN": unix.IEXTEN,
		"VINTR": unix.VINTR, "VQUIT": unix.VQUIT, "VERASE": unix.VERASE, "VKILL": unix.VKILL, "VEOF": unix.VEOF, "VEOL": unix.VEOL, "VSUSP": unix.VSUSP, "VMIN": unix.VMIN, "VTIME": unix.VTIME,
		"VSTART": unix.VSTART, "VSTOP": unix.VSTOP, "VLNEXT": unix.VLNEXT, "VWERASE": unix.VWERASE, "VDISCARD": unix.VDISCARD, "VREPRINT": unix.VREPRINT,
		"TCIFLUSH": inputQueue, "TCOFLUSH": outputQueue, "TCIOFLUSH": bothQueues, "TIOCSCTTY": unix.TIOCSCTTY, "TIOCNOTTY": unix.TIOCNOTTY,
	})
	m.Functions(
		object.Fn1("tcgetattr(fd, /)", getAttributes),
		object.Fn3("tcsetattr(fd, when, attributes, /)", setAttributes),
		object.Fn2("tcflush(fd, queue, /)", func(t *object.Thread, file object.Value, queues int) (object.Value, error) {
			return object.None, onTerminal(t, file, func(fd int) error { return flush(fd, queues) })
		}),
		object.Fn1("tcdrain(fd, /)", func(t *object.Thread, file object.Value) (object.Value, error) {
			return object.None, onTerminal(t, file, drain)
		}),
		object.Fn1("tcgetwinsize(fd, /)", func(t *object.Thread, file object.Value) (size object.Value, err error) {
			err = onTerminal(t, file, func(fd int) error {
				w, err := unix.IoctlGetWinsize(fd, unix.TIOCGWINSZ)
				size = object.TupleOf(object.Int(w.Row), object.Int(w.Col))
				return err
			})
			return size, err
		}),
		object.Fn2("tcsetwinsize(fd, winsize, /)", func(t *object.Thread, file, size object.Value) (object.Value, error) {
			pair, err := integers(t, size, 2)
			if err != nil {
				return object.Nil, err
			}
			return object.None, onTerminal(t, file, func(fd int) error {
				return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: uint16(pair[0]), Col: uint16(pair[1])})
			})
		}),
	)
	return nil
}

func onTerminal(t *object.Thread, file object.Value, call func(fd int) error) error {
	fd, err := host.Descriptor(t, file)
	if err == nil {
		err = host.Wait(t, func() error { return call(fd) })
	}
	if errno, ok := err.(unix.Errno); ok {
		return object.NewException(terminalError, object.Int(int(errno)), object.String(exceptions.Strerror(errno)))
	}
	return err
}

func getAttributes(t *object.Thread, file object.Value) (object.Value, error) {
	var mode *unix.Termios
	err := onTerminal(t, file, func(fd int) (err error) {
		mode, err = unix.IoctlGetTermios(fd, getMode)
		return err
	})
	if err != nil {
		return object.Nil, err
	}
	attributes, characters := object.NewList(), object.NewList()
	for _, field := range numericFields(mode) {
		attributes.Append(object.Int(int64(*field)))
	}
	for i, c := range mode.Cc {
		if mode.Lflag&unix.ICANON == 0 && (i == unix.VMIN || i == unix.VTIME) {
			characters.Append(object.Int(c))
		} else {
			characters.Append(object.NewBytes([]byte{c}))
		}
	}
	attributes.Append(characters.Value())
	return attributes.Value(), nil
}

func numericFields(mode *unix.Termios) [6]*modeField {
	return [...]*modeField{&mode.Iflag, &mode.Oflag, &mode.Cflag, &mode.Lflag, &mode.Ispeed, &mode.Ospeed}
}

func setAttributes(t *object.Thread, file object.Value, when int, attributes *object.List) (object.Value, error) {
	var mode unix.Termios
	fields := numericFields(&mode)
	if attributes.Len() != len(fields)+1 || attributes.At(len(fields)).List() == nil || attributes.At(len(fields)).List().Len() != len(mode.Cc) {
		return object.Nil, object.TypeError.Errorf("tcsetattr, arg 3: must be a list of 7, of which the last is a list of %d", len(mode.Cc))
	}
	for i, c := range attributes.At(len(fields)).List().Snapshot() {
		if n, ok := c.Int64(); ok {
			mode.Cc[i] = byte(n)
		} else if b := c.Bytes(); b != nil && len(b.String()) == 1 {
			mode.Cc[i] = b.String()[0]
		} else {
			return object.Nil, object.TypeError.Exception("tcsetattr: elements of attributes must be characters or integers")
		}
	}
	numbers, err := integers(t, attributes.Sub(0, len(fields)).Value(), len(fields))
	if err != nil {
		return object.Nil, err
	}
	for i, field := range fields {
		*field = modeField(numbers[i])
	}
	return object.None, onTerminal(t, file, func(fd int) error {
		if when < 0 || when > 2 {
			return unix.EINVAL
		}
		return unix.IoctlSetTermios(fd, setMode+uint(when), &mode) // the three requests are in a row
	})
}

package io

import (
	"cmp"
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

// StandardNames are the names in sys of the streams with the descriptors 0, 1 and 2.
var StandardNames = [...]string{"stdin", "stdout", "stderr"}

// Standard returns a new stream for one of the standard descriptors, or None if that is closed.
func Standard(t *object.Thread, fd int) (object.Value, error) {
	config := host.ConfigOf(t)
	raw := object.New[file](fileType)
	raw.fd, raw.open, raw.readable, raw.writable = fd, true, fd == 0, fd != 0
	mode := "w"
	switch fd {
	case 0:
		if mode = "r"; config.Stdin != nil {
			raw.source = &source{reader: config.Stdin}
		}
	case 1:
		raw.sink = config.Stdout
	default:
		raw.sink = config.Stderr
	}
	if !raw.supplied() {
		var err error
		if raw.info, err = host.Describe(fd); err != nil {
			return object.None, nil
		}
	}
	object.InstanceDict(raw.Value()).SetStr(nameName, object.String("<"+StandardNames[fd]+">"))

	encoding, errors, _ := strings.Cut(config.StreamEncoding, ":")
	if fd == 2 {
		errors = "backslashreplace"
	} else if errors == "" && encoding == "" && config.EscapeStreams {
		errors = "surrogateescape"
	}
	encoding = cmp.Or(string(plainCodecNamed(cmp.Or(encoding, "utf-8"))), encoding)
	if encoding == string(latin1) {
		encoding = "iso8859-1"
	}
	buffer, lineBuffering := raw.Value(), !config.Unbuffered && (fd == 2 || raw.isTerminal())
	if fd == 0 || !config.Unbuffered {
		var err error
		if buffer, err = addBuffer(t, raw, raw.blockSize()); err != nil {
			return object.Nil, err
		}
	}
	return addText(t, buffer, mode, object.NewStr(encoding), object.NewStr(cmp.Or(errors, "strict")), object.Char('\n'), lineBuffering, config.Unbuffered)
}

// WriteTo writes text to any stream.
func WriteTo(t *object.Thread, stream object.Value, text *object.Str) error {
	if w := PlainText(stream); w != nil {
		return w.Write(t, text.String(), text.IsASCII())
	}
	_, err := t.CallMethod(stream, nameWrite, text.Value())
	return err
}

// Flush flushes any stream.
func Flush(t *object.Thread, stream object.Value) error {
	_, err := t.CallMethod(stream, nameFlush)
	return err
}

// FlushIfOpen flushes what may be a stream, None or Nil.
func FlushIfOpen(t *object.Thread, stream object.Value) error {
	if stream.Absent() {
		return nil
	}
	if closed, _ := isClosed(t, stream); closed { // a stream that cannot tell is worth a try
		return nil
	}
	return Flush(t, stream)
}

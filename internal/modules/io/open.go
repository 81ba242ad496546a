package io

import (
	"strings"

	"github.com/krait/krait/internal/host"
	"github.com/krait/krait/internal/object"
)

var openSpec = object.Fn8("open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)", open).
	WithDoc("Open a file and return a stream. Raise OSError upon failure.")

// OpenFunction returns open, which builtins shares with _io. Either module may be made first.
func OpenFunction(t *object.Thread, m *object.Module) object.Value {
	s := object.State[state](t)
	if s.open.IsNil() {
		function := object.NewBuiltin(openSpec, m.Value())
		function.Module = object.String("_io")
		s.open = function.Value()
	}
	return s.open
}

func checkMode(t *object.Thread, mode string, buffering int, encoding, errors, newline *object.Str) error {
	kinds := 0
	for i, c := range mode {
		if !strings.ContainsRune("xrwa+tb", c) || strings.ContainsRune(mode[:i], c) {
			return object.ValueError.Errorf("invalid mode: '%s'", mode)
		}
		if strings.ContainsRune("xrwa", c) {
			kinds++
		}
	}
	binary := strings.Contains(mode, "b")
	switch {
	case binary && strings.Contains(mode, "t"):
		return object.ValueError.Exception("can't have text and binary mode at once")
	case kinds > 1:
		return object.ValueError.Exception("must have exactly one of create/read/write/append mode")
	case binary && encoding != nil:
		return object.ValueError.Exception("binary mode doesn't take an encoding argument")
	case binary && errors != nil:
		return object.ValueError.Exception("binary mode doesn't take an errors argument")
	case binary && newline != nil:
		return object.ValueError.Exception("binary mode doesn't take a newline argument")
	case binary && buffering == 1:
		return t.Warn(object.RuntimeWarning, "line buffering (buffering=1) isn't supported in binary mode, the default buffer size will be used")
	}
	return nil
}

// create returns a new stream of one of this package's types.
func create[T any](t *object.Thread, typ *object.Type) *T {
	v, _ := allocate[T](t, typ.Value(), nil, nil)
	return object.As[T](v)
}

func open(t *object.Thread, name object.Value, mode string, buffering int, encoding, errors, newline *object.Str, closeFD bool, opener object.Value) (stream object.Value, err error) {
	if name.Type().Index == nil && name.Kind() != object.KindFloat {
		if name, err = host.FSPath(t, name); err != nil {
			return object.Nil, err
		}
	}
	if err := checkMode(t, mode, buffering, encoding, errors, newline); err != nil {
		return object.Nil, err
	}
	raw := create[file](t, fileType)
	defer t.Unpin(t.Pin(raw.Value()))
	if _, err := initFile(t, raw, name, strings.Replace(mode, "t", "", 1), closeFD, opener); err != nil {
		return object.Nil, err
	}
	stream = raw.Value()
	binary := strings.Contains(mode, "b")
	lineBuffering := buffering == 1 || buffering < 0 && raw.isTerminal()
	if buffering == 1 || buffering < 0 {
		buffering = raw.blockSize()
	}
	if buffering == 0 && !binary {
		err = object.ValueError.Exception("can't have unbuffered text I/O")
	} else if buffering > 0 {
		stream, err = addBuffer(t, raw, buffering)
	}
	if err == nil && !binary {
		t.Pin(stream)
		stream, err = addText(t, stream, mode, encoding, errors, newline, lineBuffering, false)
	}
	if err != nil {
		return object.Nil, either(err, raw.release(t))
	}
	return stream, nil
}

func addBuffer(t *object.Thread, raw *file, size int) (object.Value, error) {
	typ := writerType
	if raw.readable && raw.writable {
		typ = randomType
		if err := require(t, raw.Value(), nameSeekable); err != nil {
			return object.Nil, err
		}
	} else if raw.readable {
		typ = readerType
	}
	b := create[buffered](t, typ)
	return b.Value(), b.attach(t, raw.Value(), size)
}

func addText(t *object.Thread, buffer object.Value, mode string, encoding, errors, newline *object.Str, lineBuffering, writeThrough bool) (object.Value, error) {
	w := create[Text](t, textType)
	defer t.Unpin(t.Pin(w.Value()))
	if _, err := initText(t, w, buffer, encoding, errors, newline, lineBuffering, writeThrough); err != nil {
		return object.Nil, err
	}
	object.InstanceDict(w.Value()).SetStr(nameMode, object.String(mode))
	return w.Value(), nil
}

func openCode(t *object.Thread, path *object.Str) (object.Value, error) {
	return open(t, path.Value(), "rb", -1, nil, nil, nil, true, object.None)
}

func textEncoding(t *object.Thread, encoding object.Value, stackLevel int) (object.Value, error) {
	if !encoding.IsNone() {
		return encoding, nil
	}
	config := host.ConfigOf(t)
	if config.WarnDefaultEncoding {
		if err := t.Engine.Warn(t, object.EncodingWarning, "'encoding' argument not specified", stackLevel); err != nil {
			return object.Nil, err
		}
	}
	if config.UTF8Mode {
		return object.String("utf-8"), nil
	}
	return object.String("locale"), nil
}

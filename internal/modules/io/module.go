// Package io is the module _io: raw files, buffers, text streams and their counterparts in memory.
//
// Each layer reaches the one below through its Python methods, once for a buffer's worth of data, so
// any of them can be a user's class. What happens for every line or print stays within one layer.
//
// It is part of the engine's insides and is not offered as an API.
package io

import (
	"syscall"

	"github.com/krait/krait/internal/object"
)

const defaultBufferSize = 8192

// Init fills the module.
func Init(t *object.Thread, m *object.Module) error {
	m.Types(baseType, rawBaseType, bufferedBaseType, textBaseType, fileType, readerType, writerType, randomType,
		pairType, textType, newlineDecoderType, bytesIOType, bytesIOBufferType, stringIOType, object.BlockingIOError)
	m.Set("DEFAULT_BUFFER_SIZE", object.Int(defaultBufferSize))
	m.Set("open", OpenFunction(t, m))
	m.Functions(
		object.Fn1("open_code(path)", openCode),
		object.Fn2("text_encoding(encoding, stacklevel=2, /)", textEncoding),
	)
	class, err := unsupportedClass(t)
	m.Set("UnsupportedOperation", class)
	return err
}

type state struct{ unsupported, open object.Value }

// unsupportedClass returns io.UnsupportedOperation, which has two bases and so is no built-in type.
func unsupportedClass(t *object.Thread) (class object.Value, err error) {
	s := object.State[state](t)
	if s.unsupported.IsNil() {
		namespace := object.NewDict()
		namespace.SetString("__module__", object.String("io"))
		bases := object.TupleOf(object.OSError.Value(), object.ValueError.Value())
		s.unsupported, err = t.Call(object.TypeType.Value(), object.String("UnsupportedOperation"), bases, namespace.Value())
	}
	return s.unsupported, err
}

func unsupported(t *object.Thread, message string) error {
	class, err := unsupportedClass(t)
	if err != nil {
		return err
	}
	return t.Raise(class.AsType(), object.String(message))
}

func errClosed() error { return object.ValueError.Exception("I/O operation on closed file.") }

func errUninitialized() error {
	return object.ValueError.Exception("I/O operation on uninitialized object")
}

// osError returns an OSError that has a message and no errno.
func osError(t *object.Thread, message string) error {
	return t.Raise(object.OSError, object.String(message))
}

// interrupted reports whether err is an OSError for EINTR, after which a call is made again.
func interrupted(err error) bool {
	e := object.Caught(err, object.OSError)
	return e != nil && e.Field("errno") == object.Int(int(syscall.EINTR))
}

// callAgain calls a method until it is not interrupted.
func callAgain(t *object.Thread, v object.Value, name *object.Str, args ...object.Value) (object.Value, error) {
	for {
		if result, err := t.CallMethod(v, name, args...); !interrupted(err) {
			return result, err
		}
	}
}

// ask calls a method for its truth.
func ask(t *object.Thread, v object.Value, name *object.Str) (bool, error) {
	answer, err := t.CallMethod(v, name)
	if err != nil {
		return false, err
	}
	return t.Truth(answer)
}

// either returns the later error with the earlier as its context, or whichever is not nil.
func either(earlier, later error) error {
	if later == nil {
		return earlier
	}
	if earlier != nil && earlier != later {
		return object.AsException(later).During(earlier)
	}
	return later
}

// none is the result of a method that returns None unless it fails.
func none(err error) (object.Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.None, nil
}

// sizeOrAll converts an optional size, for which None means -1.
func sizeOrAll(t *object.Thread, v object.Value) (int, error) {
	if v.Absent() {
		return -1, nil
	}
	if v.Type().Index == nil {
		return 0, object.TypeError.Errorf("argument should be integer or None, not '%s'", v.TypeName())
	}
	return t.AsIndex(v, object.OverflowError)
}

var (
	nameClose       = object.Name("close")
	nameClosed      = object.Name("closed")
	nameDeallocWarn = object.Name("_dealloc_warn")
	nameDecode      = object.Name("decode")
	nameEncode      = object.Name("encode")
	nameFileno      = object.Name("fileno")
	nameFinalizing  = object.Name("_finalizing")
	nameFlush       = object.Name("flush")
	nameGetState    = object.Name("getstate")
	nameIsatty      = object.Name("isatty")
	nameMode        = object.Name("mode")
	nameName        = object.Name("name")
	namePeek        = object.Name("peek")
	nameRead        = object.Name("read")
	nameRead1       = object.Name("read1")
	nameReadable    = object.Name("readable")
	nameReadAll     = object.Name("readall")
	nameReadInto    = object.Name("readinto")
	nameReadLine    = object.Name("readline")
	nameReset       = object.Name("reset")
	nameSeek        = object.Name("seek")
	nameSeekable    = object.Name("seekable")
	nameSetState    = object.Name("setstate")
	nameTell        = object.Name("tell")
	nameTruncate    = object.Name("truncate")
	nameWritable    = object.Name("writable")
	nameWrite       = object.Name("write")
)

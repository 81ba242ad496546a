package marshal

import (
	"encoding/binary"
	"unsafe"

	"github.com/krait/krait/frontend/bytecode"
)

// Magic starts the .pyc files of every release of CPython 3.13.
const Magic = "\xf3\r\r\n"

// HeaderSize is the number of bytes before a .pyc file's code.
const HeaderSize = 16

// The bits of Header.Flags.
const (
	HashBased   = 1
	CheckSource = 2 // a hash-based file is valid only while the source has that hash
)

// Header says which source a .pyc file was made from.
type Header struct {
	Flags uint32
	Stamp [8]byte // the source's hash if HashBased, else its time and size
}

// TimestampHeader returns the header for a source with the given size and time of last change, in seconds.
func TimestampHeader(mtime, size int64) Header {
	var h Header
	binary.LittleEndian.PutUint32(h.Stamp[:], uint32(mtime))
	binary.LittleEndian.PutUint32(h.Stamp[4:], uint32(size))
	return h
}

// ReadHeader reads the header of a .pyc file.
func ReadHeader(pyc []byte) (Header, error) {
	if len(pyc) < len(Magic) || string(pyc[:len(Magic)]) != Magic {
		return Header{}, &Error{"ImportError", "bad magic number in .pyc file"}
	}
	if len(pyc) < HeaderSize {
		return Header{}, &Error{"EOFError", "reached EOF while reading pyc header"}
	}
	h := Header{binary.LittleEndian.Uint32(pyc[4:]), [8]byte(pyc[8:])}
	if h.Flags&^(HashBased|CheckSource) != 0 {
		return Header{}, &Error{"ImportError", "invalid flags in .pyc file"}
	}
	return h, nil
}

// ReadPyc reads the code of a .pyc file. The code's files are those it was compiled from.
// It keeps pyc, which must not be changed afterwards.
func ReadPyc(pyc []byte) (*bytecode.Code, error) {
	if _, err := ReadHeader(pyc); err != nil {
		return nil, err
	}
	v, err := (&reader{rest: unsafe.String(&pyc[0], len(pyc))[HeaderSize:]}).load()
	if err != nil {
		return nil, err
	}
	code, ok := v.(*bytecode.Code)
	if !ok {
		return nil, &Error{"ImportError", "bad code object in .pyc file"}
	}
	return code, nil
}

// WritePyc returns the contents of a .pyc file.
func WritePyc(h Header, code *bytecode.Code) ([]byte, error) {
	pyc := binary.LittleEndian.AppendUint32([]byte(Magic), h.Flags)
	return Append(append(pyc, h.Stamp[:]...), code, Version)
}

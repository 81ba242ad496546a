// Package marshal reads and writes CPython's marshal format and .pyc files.
//
// A value is a constant (see package constant), a *bytecode.Code, or one of the
// types declared here. Reading is safe on any input; it checks the shape of a
// code object, and leaves its instructions to whoever runs them.
//
// It is part of the engine's insides and is not offered as an API.
package marshal

// Version is the newest version of the format.
const Version = 4

// MaxDepth is the deepest nesting that is read or written.
const MaxDepth = 2000

// The values that are not constants. Containers are used by pointer, and may contain themselves.
type (
	List          struct{ Items []any }
	Set           struct{ Items []any }
	Dict          struct{ Items []any } // keys and values in turn
	StopIteration struct{}
)

// Error is a refusal to read or write.
type Error struct {
	Class string // the name of the Python exception
	Msg   string
}

func (e *Error) Error() string { return e.Msg }

func badData(why string) *Error { return &Error{"ValueError", "bad marshal data (" + why + ")"} }

// The first byte of a value.
const (
	tagNull          = '0'
	tagNone          = 'N'
	tagFalse         = 'F'
	tagTrue          = 'T'
	tagStopIteration = 'S'
	tagEllipsis      = '.'
	tagInt32         = 'i'
	tagInt64         = 'I'
	tagLong          = 'l'
	tagTextFloat     = 'f'
	tagFloat         = 'g'
	tagTextComplex   = 'x'
	tagComplex       = 'y'
	tagBytes         = 's'
	tagUnicode       = 'u'
	tagInterned      = 't'
	tagASCII         = 'a'
	tagASCIIInterned = 'A'
	tagShort         = 'z'
	tagShortInterned = 'Z'
	tagTuple         = '('
	tagSmallTuple    = ')'
	tagList          = '['
	tagDict          = '{'
	tagSet           = '<'
	tagFrozenSet     = '>'
	tagCode          = 'c'
	tagRef           = 'r'

	flagRef = 0x80 // later tagRefs may name this value
)

// digitBits is the size of a digit of a tagLong.
const digitBits = 15

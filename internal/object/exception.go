package object

import (
	"fmt"
	"math/bits"
)

// Exception is an instance of BaseException, and the error that Python code raises.
type Exception struct {
	Header
	Args            *Tuple
	Traceback       *Traceback
	Cause, Context  *Exception
	SuppressContext bool
	// Chained is set once raising has given the exception its context. One made by Go code gets
	// that when it first reaches a frame.
	Chained bool
	privacy privacy

	fields []exceptionField
}

// exceptionField is a member that a built-in exception class adds, such as OSError's errno.
type exceptionField struct {
	name  string
	value Value
}

// Field returns a member that a built-in exception class adds, or Nil if it was never set.
func (e *Exception) Field(name string) Value {
	for _, f := range e.fields {
		if f.name == name {
			return f.value
		}
	}
	return Nil
}

// HasFields reports whether any member was ever set.
func (e *Exception) HasFields() bool { return e.fields != nil }

// SetField sets a member, and returns e.
func (e *Exception) SetField(name string, v Value) *Exception {
	for i := range e.fields {
		if e.fields[i].name == name {
			e.fields[i].value = v
			return e
		}
	}
	e.fields = append(e.fields, exceptionField{name, v})
	return e
}

// Error describes the exception without running Python code.
func (e *Exception) Error() string {
	if args := e.Args.Items(); len(args) > 0 && args[0].Kind() == KindStr {
		return e.Class().Name + ": " + args[0].Str().s
	}
	return e.Class().Name
}

// From makes cause the exception's cause and context, as "raise e from cause" in its handler would.
func (e *Exception) From(cause error) *Exception {
	e.Cause, e.SuppressContext = AsException(cause), true
	return e.During(cause)
}

// During makes err the exception's context.
func (e *Exception) During(err error) *Exception {
	e.Context, e.Chained = AsException(err), true
	return e
}

// NewException returns an instance of an exception class, without running its __init__.
func NewException(typ *Type, args ...Value) *Exception {
	e := New[Exception](typ)
	e.Args = NewTuple(args...)
	return e
}

// Exception returns an instance of an exception class with a message, without running its __init__.
func (typ *Type) Exception(message string) *Exception {
	return NewException(typ, String(message)).unseen()
}

// Errorf is Exception with a formatted message.
func (typ *Type) Errorf(format string, args ...any) error {
	return typ.Exception(fmt.Sprintf(format, args...))
}

// Raise calls an exception class and returns the instance, or the error that calling it gave.
func (t *Thread) Raise(typ *Type, args ...Value) error {
	v, err := t.Call(typ.Value(), args...)
	if err != nil {
		return err
	}
	if e := v.Exception(); e != nil {
		return e
	}
	return TypeError.Errorf("calling %s should have returned an instance of BaseException, not %s", t.Show(typ.Value()), v.TypeName())
}

// AsException returns err as an Exception. An error from Go becomes a SystemError.
func AsException(err error) *Exception {
	if e, ok := err.(*Exception); ok || err == nil {
		return e
	}
	return SystemError.Exception(err.Error())
}

// Caught returns err if it is an instance of typ, and otherwise nil.
func Caught(err error, typ *Type) *Exception {
	if e, ok := err.(*Exception); ok && e.Class().IsSubtype(typ) {
		return e
	}
	return nil
}

// Matches reports whether err is an instance of typ.
func Matches(err error, typ *Type) bool { return Caught(err, typ) != nil }

// NewKeyError returns the error for a missing key.
func NewKeyError(key Value) error { return NewException(KeyError, key).unseen() }

// NewStopIteration returns the exception that ends an iteration with a value.
func NewStopIteration(value Value) *Exception {
	if value.Absent() {
		return NewException(StopIteration).unseen()
	}
	return NewException(StopIteration, value).SetField("value", value)
}

// Chain gives a newly raised exception the one being handled as its context.
func (t *Thread) Chain(e *Exception) {
	e.Chained = true
	handled := t.Handled()
	if handled == nil || handled == e {
		return
	}
	// Cut the chain where it would lead back to e. It may hold a cycle already, which slow finds.
	slow := handled
	for link, steps := handled, 0; link.Context != nil; link, steps = link.Context, steps+1 {
		if link.Context == e {
			link.Context = nil
			break
		}
		if steps%2 == 1 {
			slow = slow.Context
		}
		if link.Context == slow {
			break
		}
	}
	e.Context = handled
}

// AddNote implements add_note.
func (t *Thread) AddNote(e *Exception, note Value) error {
	name := t.Intern("__notes__")
	notes, err := t.OptionalAttr(e.Value(), name)
	switch {
	case err != nil:
		return err
	case notes.IsNil():
		return t.SetAttr(e.Value(), name, NewList(note).Value())
	case notes.Kind() != KindList:
		return TypeError.Exception("Cannot add note: __notes__ is not a list")
	}
	notes.List().Append(note)
	return nil
}

// WithNote returns err with a note added, or the error that adding it gave.
func (t *Thread) WithNote(err error, note string) error {
	e := AsException(err)
	if failure := t.AddNote(e, String(note)); failure != nil {
		return AsException(failure).During(e)
	}
	return e
}

// MaxAllocation is the size in bytes past which a single object is refused. Go cannot recover from
// running out of memory.
const MaxAllocation = 1 << 34

// CheckSize refuses to allocate count items of size bytes each if that is past MaxAllocation.
func CheckSize(count, size int) error { return checkSize(count, size, MaxAllocation) }

// CheckSize is the function CheckSize with the engine's own SizeLimit.
func (t *Thread) CheckSize(count, size int) error { return checkSize(count, size, t.Engine.SizeLimit) }

func checkSize(count, size, limit int) error {
	if size <= 0 || count <= 0 {
		return nil
	}
	if high, total := bits.Mul64(uint64(count), uint64(size)); high != 0 || total > uint64(limit) {
		return NewException(MemoryError)
	}
	return nil
}

// NewExceptionType declares a built-in exception class. It is for package-level variables only.
func NewExceptionType(name string, base *Type) *Type {
	return NewType[Exception](name, base, Subclassable)
}

// The built-in exception classes, but for ExceptionGroup, which has two bases.
var (
	BaseException = coreType[Exception]("BaseException", KindException, Subclassable|HasDict)

	BaseExceptionGroup        = NewExceptionType("BaseExceptionGroup", BaseException)
	ExceptionType             = NewExceptionType("Exception", BaseException)
	ArithmeticError           = NewExceptionType("ArithmeticError", ExceptionType)
	FloatingPointError        = NewExceptionType("FloatingPointError", ArithmeticError)
	OverflowError             = NewExceptionType("OverflowError", ArithmeticError)
	ZeroDivisionError         = NewExceptionType("ZeroDivisionError", ArithmeticError)
	AssertionError            = NewExceptionType("AssertionError", ExceptionType)
	AttributeError            = NewExceptionType("AttributeError", ExceptionType)
	BufferError               = NewExceptionType("BufferError", ExceptionType)
	EOFError                  = NewExceptionType("EOFError", ExceptionType)
	ImportError               = NewExceptionType("ImportError", ExceptionType)
	ModuleNotFoundError       = NewExceptionType("ModuleNotFoundError", ImportError)
	LookupError               = NewExceptionType("LookupError", ExceptionType)
	IndexError                = NewExceptionType("IndexError", LookupError)
	KeyError                  = NewExceptionType("KeyError", LookupError)
	MemoryError               = NewExceptionType("MemoryError", ExceptionType)
	NameError                 = NewExceptionType("NameError", ExceptionType)
	UnboundLocalError         = NewExceptionType("UnboundLocalError", NameError)
	OSError                   = NewExceptionType("OSError", ExceptionType)
	BlockingIOError           = NewExceptionType("BlockingIOError", OSError)
	ChildProcessError         = NewExceptionType("ChildProcessError", OSError)
	ConnectionError           = NewExceptionType("ConnectionError", OSError)
	BrokenPipeError           = NewExceptionType("BrokenPipeError", ConnectionError)
	ConnectionAbortedError    = NewExceptionType("ConnectionAbortedError", ConnectionError)
	ConnectionRefusedError    = NewExceptionType("ConnectionRefusedError", ConnectionError)
	ConnectionResetError      = NewExceptionType("ConnectionResetError", ConnectionError)
	FileExistsError           = NewExceptionType("FileExistsError", OSError)
	FileNotFoundError         = NewExceptionType("FileNotFoundError", OSError)
	InterruptedError          = NewExceptionType("InterruptedError", OSError)
	IsADirectoryError         = NewExceptionType("IsADirectoryError", OSError)
	NotADirectoryError        = NewExceptionType("NotADirectoryError", OSError)
	PermissionError           = NewExceptionType("PermissionError", OSError)
	ProcessLookupError        = NewExceptionType("ProcessLookupError", OSError)
	TimeoutError              = NewExceptionType("TimeoutError", OSError)
	ReferenceError            = NewExceptionType("ReferenceError", ExceptionType)
	RuntimeError              = NewExceptionType("RuntimeError", ExceptionType)
	NotImplementedError       = NewExceptionType("NotImplementedError", RuntimeError)
	PythonFinalizationError   = NewExceptionType("PythonFinalizationError", RuntimeError)
	RecursionError            = NewExceptionType("RecursionError", RuntimeError)
	StopAsyncIteration        = NewExceptionType("StopAsyncIteration", ExceptionType)
	StopIteration             = NewExceptionType("StopIteration", ExceptionType)
	SyntaxError               = NewExceptionType("SyntaxError", ExceptionType)
	IndentationError          = NewExceptionType("IndentationError", SyntaxError)
	TabError                  = NewExceptionType("TabError", IndentationError)
	IncompleteInputError      = NewExceptionType("_IncompleteInputError", SyntaxError)
	SystemError               = NewExceptionType("SystemError", ExceptionType)
	TypeError                 = NewExceptionType("TypeError", ExceptionType)
	ValueError                = NewExceptionType("ValueError", ExceptionType)
	UnicodeError              = NewExceptionType("UnicodeError", ValueError)
	UnicodeDecodeError        = NewExceptionType("UnicodeDecodeError", UnicodeError)
	UnicodeEncodeError        = NewExceptionType("UnicodeEncodeError", UnicodeError)
	UnicodeTranslateError     = NewExceptionType("UnicodeTranslateError", UnicodeError)
	Warning                   = NewExceptionType("Warning", ExceptionType)
	BytesWarning              = NewExceptionType("BytesWarning", Warning)
	DeprecationWarning        = NewExceptionType("DeprecationWarning", Warning)
	EncodingWarning           = NewExceptionType("EncodingWarning", Warning)
	FutureWarning             = NewExceptionType("FutureWarning", Warning)
	ImportWarning             = NewExceptionType("ImportWarning", Warning)
	PendingDeprecationWarning = NewExceptionType("PendingDeprecationWarning", Warning)
	ResourceWarning           = NewExceptionType("ResourceWarning", Warning)
	RuntimeWarning            = NewExceptionType("RuntimeWarning", Warning)
	SyntaxWarning             = NewExceptionType("SyntaxWarning", Warning)
	UnicodeWarning            = NewExceptionType("UnicodeWarning", Warning)
	UserWarning               = NewExceptionType("UserWarning", Warning)
	GeneratorExit             = NewExceptionType("GeneratorExit", BaseException)
	KeyboardInterrupt         = NewExceptionType("KeyboardInterrupt", BaseException)
	SystemExit                = NewExceptionType("SystemExit", BaseException)
)

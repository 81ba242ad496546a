package ssa

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/krait/krait/internal/native"
)

// Helper is a Go function that native code can call. It is immutable.
type Helper struct {
	// Name, unless it is empty, stands in dumps for that of the function.
	Name string
	// Closure is the word of the func value. Code that calls it keeps it alive.
	Closure unsafe.Pointer
	// TakesContext says that the context is passed first, without being named.
	TakesContext bool
	// Params and Results have an entry for each register, apart from the context
	// and the error.
	Params, Results []Width
	Signature       native.Signature
}

// NewHelper describes the Go function fn, and panics if native code cannot call it.
//
// If its first parameter points at a native.Context, or at a struct that starts
// with one, it receives the context. Structs, strings, slices and interfaces take
// a word for each of theirs, so a struct{P, N} is two arguments. There may be 9
// integer and pointer words, the context included, and 4 floats. The results are
// at most two words, of which only the first may be a pointer and only one a
// float, and then optionally an error.
func NewHelper(fn any) *Helper {
	t := reflect.TypeOf(fn)
	// A func in an interface is stored directly, after the type.
	h := &Helper{Closure: (*[2]unsafe.Pointer)(unsafe.Pointer(&fn))[1]}
	words := 0
	for i := range t.NumIn() {
		if i == 0 && isContext(t.In(0)) {
			h.TakesContext, words = true, 1
			continue
		}
		h.Params = appendWords(h.Params, t.In(i))
	}
	for i := range t.NumOut() {
		if i == t.NumOut()-1 && t.Out(i) == reflect.TypeFor[error]() {
			h.Signature |= native.Fallible
			continue
		}
		h.Results = appendWords(h.Results, t.Out(i))
	}
	floats, floatResults := countFloats(h.Params), countFloats(h.Results)
	words += len(h.Params) - floats
	if words > native.MaxWordArguments || floats > native.MaxFloatArguments ||
		len(h.Results) > 2 || floatResults > 1 || len(h.Results) == 2 && h.Results[1] == Pointer {
		panic(fmt.Sprintf("ssa: native code cannot call a %v", t))
	}
	h.Signature |= native.Signature(len(h.Results) - floatResults)
	if floatResults > 0 {
		h.Signature |= native.ReturnsFloat
	}
	if slices.Contains(h.Results, Pointer) {
		h.Signature |= native.ReturnsPointer
	}
	return h
}

// Address returns the address of the function's code.
func (h *Helper) Address() uintptr { return *(*uintptr)(h.Closure) }

// String returns the function's name, with the last element of its package's.
func (h *Helper) String() string {
	if h.Name != "" {
		return h.Name
	}
	name := runtime.FuncForPC(h.Address()).Name()
	return name[strings.LastIndexByte(name, '/')+1:]
}

func isContext(t reflect.Type) bool {
	if t.Kind() != reflect.Pointer {
		return false
	}
	for t = t.Elem(); t != reflect.TypeFor[native.Context](); t = t.Field(0).Type {
		if t.Kind() != reflect.Struct || t.NumField() == 0 {
			return false
		}
	}
	return true
}

func countFloats(words []Width) (n int) {
	for _, w := range words {
		if w == F64 {
			n++
		}
	}
	return n
}

// appendWords follows the register assignment of Go's internal ABI.
func appendWords(words []Width, t reflect.Type) []Width {
	switch t.Kind() {
	case reflect.Bool, reflect.Uint8:
		return append(words, U8)
	case reflect.Uint16:
		return append(words, U16)
	case reflect.Uint32:
		return append(words, U32)
	case reflect.Int8:
		return append(words, I8)
	case reflect.Int16:
		return append(words, I16)
	case reflect.Int32:
		return append(words, I32)
	case reflect.Int, reflect.Int64, reflect.Uint, reflect.Uint64, reflect.Uintptr:
		return append(words, I64)
	case reflect.Float64:
		return append(words, F64)
	case reflect.Pointer, reflect.UnsafePointer, reflect.Func, reflect.Map, reflect.Chan:
		return append(words, Pointer)
	case reflect.String:
		return append(words, Pointer, I64)
	case reflect.Slice:
		return append(words, Pointer, I64, I64)
	case reflect.Interface:
		return append(words, Pointer, Pointer)
	case reflect.Struct:
		for i := range t.NumField() {
			words = appendWords(words, t.Field(i).Type)
		}
		return words
	case reflect.Array:
		if t.Len() == 0 {
			return words
		}
	}
	panic(fmt.Sprintf("ssa: native code cannot pass a %v", t))
}

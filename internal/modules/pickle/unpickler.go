package pickle

import (
	"math"
	"slices"
	"strings"

	"github.com/krait/krait/internal/object"
)

// unpickler is an Unpickler.
type unpickler struct {
	object.Header
	ready, fixImports bool
	encoding, errors  string
	read, readLine    object.Value // Nil for loads
	buffers           object.Value // an iterator, or Nil
	ownLoad           object.Value // a persistent_load set on the instance

	protocol int
	data     string // input that is at hand

	stack []object.Value
	marks []int
	fence int // the last mark, below which opcodes cannot reach

	// The memo is usually filled in order, but a pickle may use any numbers.
	memo   []object.Value
	sparse map[int]object.Value
}

// failure carries an error out of the reading of a pickle, in which each step can fail.
type failure struct{ err error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func refuse(format string, args ...any) { check(unpicklingError.Errorf(format, args...)) }

func initUnpickler(t *object.Thread, u *unpickler, file object.Value, fixImports bool, encoding, errors string, buffers object.Value) (_ object.Value, err error) {
	*u = unpickler{Header: u.Header, fixImports: fixImports, encoding: encoding, errors: errors}
	if !file.IsNil() {
		if u.read, err = t.OptionalAttr(file, t.Intern("read")); err == nil {
			u.readLine, err = t.OptionalAttr(file, t.Intern("readline"))
		}
		if err == nil && (u.read.IsNil() || u.readLine.IsNil()) {
			err = object.TypeError.Exception("file must have 'read' and 'readline' attributes")
		}
	}
	if err == nil && !buffers.IsNone() && buffers != object.EmptyTuple.Value() {
		u.buffers, err = t.Iter(buffers)
	}
	u.ready = err == nil
	return none(err)
}

func defineUnpickler(d *object.Definition) {
	d.Methods(
		object.Fn1("load($self, /)", func(t *object.Thread, u *unpickler) (object.Value, error) {
			return u.load(t)
		}).WithDoc("Read a pickled object from the open file, and return it."),
		object.Fn3("find_class($self, module_name, global_name, /)", findClass).WithDoc("Return an object from a specified module."),
	)
	hookAttribute(d, object.Fn2("persistent_load($self, pid, /)", func(_ *object.Thread, _, _ object.Value) (object.Value, error) {
		return object.Nil, unpicklingError.Exception("A load persistent id instruction was encountered, but no persistent_load function was specified.")
	}), func(u *unpickler) *object.Value { return &u.ownLoad })
	memoAttribute(d, func(self object.Value) memo { return object.As[unpickler](self) })
}

func findClass(t *object.Thread, u *unpickler, moduleName, name string) (_ object.Value, err error) {
	if u.protocol < 3 && u.fixImports {
		if moduleName, name, err = translate(t, "", moduleName, name); err != nil {
			return object.Nil, err
		}
	}
	if moduleName == "" {
		return object.Nil, object.ValueError.Exception("Empty module name")
	}
	module, err := t.Import(moduleName)
	if err != nil {
		return object.Nil, err
	}
	path := []string{name}
	if u.protocol >= 4 {
		if path = strings.Split(name, "."); slices.Contains(path, "<locals>") {
			return object.Nil, object.AttributeError.Errorf("Can't get local attribute %s on %s", t.Show(object.String(name)), t.Show(module))
		}
	}
	found, err := follow(t, module, path)
	if found.IsNil() && err == nil {
		err = object.AttributeError.Errorf("Can't get attribute %s on %s", t.Show(object.String(name)), t.Show(module))
	}
	return found, err
}

func (u *unpickler) clearMemo() { u.memo, u.sparse = nil, nil }

func (u *unpickler) memoDict(t *object.Thread) (dict *object.Dict, err error) {
	dict = object.NewDict()
	for i := 0; i < len(u.memo) && err == nil; i++ {
		err = dict.Set(t, object.Int(i), u.memo[i])
	}
	for i, v := range u.sparse {
		if err == nil {
			err = dict.Set(t, object.Int(i), v)
		}
	}
	return dict, err
}

func (u *unpickler) restoreMemo(t *object.Thread, from *object.Dict) error {
	var fresh unpickler
	for key, v := range from.All() {
		if !key.IsInt() {
			return object.TypeError.Exception("memo key must be integers")
		}
		i, err := t.AsInt(key)
		if err != nil {
			return err
		}
		if i < 0 {
			return object.ValueError.Exception("memo key must be positive integers.")
		}
		fresh.put(i, v)
	}
	u.memo, u.sparse = fresh.memo, fresh.sparse
	return nil
}

func (u *unpickler) put(i int, v object.Value) {
	switch {
	case i < len(u.memo):
		u.memo[i] = v
	case i == len(u.memo):
		u.memo = append(u.memo, v)
		delete(u.sparse, i)
	case u.sparse == nil:
		u.sparse = map[int]object.Value{i: v}
	default:
		u.sparse[i] = v
	}
}

func (u *unpickler) get(i int) object.Value {
	if uint(i) < uint(len(u.memo)) {
		return u.memo[i]
	}
	v, ok := u.sparse[i]
	if !ok {
		refuse("Memo value not found at index %d", i)
	}
	return v
}

// fetch adds what a method of the file returns to the input at hand.
func (u *unpickler) fetch(t *object.Thread, method object.Value, args ...object.Value) {
	if method.IsNil() {
		return
	}
	chunk := must(t.Call(method, args...))
	if b := chunk.Bytes(); b != nil {
		u.data += b.String()
	} else {
		u.data += string(must(t.BytesOf(chunk)))
	}
}

// need makes sure that n bytes are at hand. It never reads ahead, so the file stays in step.
func (u *unpickler) need(t *object.Thread, n int) {
	if len(u.data) < n {
		if u.fetch(t, u.read, object.Int(n-len(u.data))); len(u.data) < n {
			refuse("pickle data was truncated")
		}
	}
}

func (u *unpickler) take(t *object.Thread, n int) (data string) {
	u.need(t, n)
	data, u.data = u.data[:n], u.data[n:]
	return data
}

// number reads an unsigned little-endian number of so many bytes.
func (u *unpickler) number(t *object.Thread, size int) (n uint64) {
	data := u.take(t, size)
	for i := range size {
		n |= uint64(data[i]) << (8 * i)
	}
	return n
}

func (u *unpickler) length(t *object.Thread, size int) int {
	n := u.number(t, size)
	if n > math.MaxInt {
		check(object.OverflowError.Errorf("length exceeds system's maximum of %d bytes", math.MaxInt))
	}
	return int(n)
}

// counted reads a length of so many bytes, and then that much data.
func (u *unpickler) counted(t *object.Thread, size int) string { return u.take(t, u.length(t, size)) }

// signedCounted is counted for the opcodes whose length has four bytes and a sign.
func (u *unpickler) signedCounted(t *object.Thread, opcode string) string {
	n := int32(u.number(t, 4))
	if n < 0 {
		refuse("%s pickle has negative byte count", opcode)
	}
	return u.take(t, int(n))
}

// line reads up to a newline, which it drops.
func (u *unpickler) line(t *object.Thread) string {
	if !strings.Contains(u.data, "\n") {
		u.fetch(t, u.readLine)
	}
	line, rest, complete := strings.Cut(u.data, "\n")
	if !complete {
		refuse("pickle data was truncated")
	}
	u.data = rest
	return line
}

// word is line for an argument that cannot be empty.
func (u *unpickler) word(t *object.Thread) string {
	line := u.line(t)
	if line == "" {
		refuse("pickle data was truncated")
	}
	return line
}

func (u *unpickler) push(v object.Value) { u.stack = append(u.stack, v) }

func (u *unpickler) underflow() {
	if len(u.marks) > 0 {
		refuse("unexpected MARK found")
	}
	refuse("unpickling stack underflow")
}

func (u *unpickler) top() object.Value {
	if len(u.stack) <= u.fence {
		u.underflow()
	}
	return u.stack[len(u.stack)-1]
}

// popSome removes n values, which are good until the next push.
func (u *unpickler) popSome(n int) (values []object.Value) {
	kept := len(u.stack) - n
	if kept < u.fence {
		u.underflow()
	}
	u.stack, values = u.stack[:kept], u.stack[kept:]
	return values
}

func (u *unpickler) pop() object.Value { return u.popSome(1)[0] }

// popMarked removes the last mark and the values above it.
func (u *unpickler) popMarked() []object.Value {
	if len(u.marks) == 0 {
		refuse("could not find MARK")
	}
	values := u.popSome(len(u.stack) - u.fence)
	if u.marks, u.fence = u.marks[:len(u.marks)-1], 0; len(u.marks) > 0 {
		u.fence = u.marks[len(u.marks)-1]
	}
	return values
}

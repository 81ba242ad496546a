// Package krait embeds Python 3.13 in a Go program, with a compiler to native code and no cgo.
//
//	e, err := krait.New(krait.WithStdout(os.Stdout))
//	defer e.Close()
//	err = e.Set("greet", func(name string) string { return "Hello, " + name })
//	err = e.Exec(ctx, "def area(r): return 3.14 * r * r")
//	v, err := e.Call(ctx, "area", 2.0) // v is a float64
//
// # Values
//
// Values are copied as they cross.
//
//	Go                                    Python
//	nil                                   None
//	bool                                  bool
//	any integer type, *big.Int            int
//	float32, float64                      float
//	complex64, complex128                 complex
//	string                                str
//	[]byte                                bytes; also from a bytearray
//	any other slice, an array             list; also from a tuple
//	map                                   dict
//	struct                                types.SimpleNamespace; also from a dict or any object
//	pointer                               what it points to, or None
//	func                                  a callable
//	*Object                               the very object
//
// Where Go asks for an any, it gets nil, a bool, an int64 (a *big.Int if that is too small), a
// float64, a complex128, a string, a []byte, an []any, a map[string]any (a map[any]any if a key is
// no str), or else an *[Object].
//
// A struct's exported fields keep their names, unless a tag such as `krait:"name"` gives another,
// or `krait:"-"` leaves the field out.
//
// A function may take a [context.Context] first, and may return an error last. Several results are
// a tuple. A Python callable can become any such function that has the error.
//
// # Limits
//
// An engine has no files, environment, processes, signals or network until options grant them. That
// guards against mistakes. It is no boundary against hostile code.
package krait

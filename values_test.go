package krait

import (
	"math"
	"math/big"
	"reflect"
	"testing"
	"time"
)

type point struct {
	X      int
	Label  string `krait:"label"`
	Secret string `krait:"-"`
	Next   *point
}

type (
	Buyer  struct{ Name string }
	Seller struct{ Shop string }
	Card   struct{ Number string }
	order  struct {
		*Buyer
		Seller `krait:"seller"`
		Card   `krait:"-"`
		N      int `krait:"n,reserved"`
	}
)

func TestValuesThatChangeOnTheWay(t *testing.T) {
	e, shared := newEngine(t, ""), []int{1}
	must(t, e.Set("v", []any{[]int(nil), map[string]int(nil), []byte(nil), (func())(nil), order{}, shared, shared}))
	wantValue(t, e, "repr(v)", "[[], {}, b'', None, namespace(seller=namespace(Shop=''), n=0), [1], [1]]")
	wantValue(t, e, "[(1,)] * 2", []any{[]any{int64(1)}, []any{int64(1)}})
	if v, err := e.Call(background, "abs", math.NaN()); err != nil || !math.IsNaN(v.(float64)) {
		t.Errorf("a NaN came back as %v, %v", v, err)
	}
}

func TestValuesCrossBothWays(t *testing.T) {
	e := newEngine(t, "")
	for _, c := range []struct {
		value any
		repr  string
	}{
		{true, "True"}, {int8(-3), "-3"}, {uint64(1 << 63), "9223372036854775808"}, {1.5, "1.5"}, {2i, "2j"},
		{new(big.Int).Lsh(big.NewInt(1), 70), "1180591620717411303424"},
		{"é\xff", `'é\udcff'`}, {[]byte("b"), "b'b'"}, {[]string{"a"}, "['a']"}, {[2]int{1, 2}, "[1, 2]"},
		{map[string][]int{"b": {1}, "a": {}}, "{'a': [], 'b': [1]}"}, {map[[2]int]bool{{1, 2}: true}, "{(1, 2): True}"},
		{(*point)(nil), "None"}, {math.Inf(-1), "-inf"}, {struct{ N big.Int }{*big.NewInt(-7)}, "namespace(N=-7)"},
		{map[[1][1]int]int{{{1}}: 2}, "{((1,),): 2}"},
		{order{Buyer: &Buyer{"b"}, Seller: Seller{"s"}}, "namespace(Name='b', seller=namespace(Shop='s'), n=0)"},
		{&point{X: 1, Next: &point{Label: "l"}}, "namespace(X=1, label='', Next=namespace(X=0, label='l', Next=None))"},
	} {
		must(t, e.Set("v", c.value))
		wantValue(t, e, "repr(v)", c.repr)
		back := reflect.New(reflect.TypeOf(c.value))
		if must(t, e.Get(background, "v", back.Interface())); !reflect.DeepEqual(back.Elem().Interface(), c.value) {
			t.Errorf("%s came back as %#v", c.repr, back.Elem())
		}
	}
	wantValue(t, e, "[None, 1, (2.5, 's'), bytearray(b'x'), {'k': True}, {1: 2}]",
		[]any{nil, int64(1), []any{2.5, "s"}, []byte("x"), map[string]any{"k": true}, map[any]any{int64(1): int64(2)}})
}

func TestValuesThatCannotCross(t *testing.T) {
	e := newEngine(t, "loop = [0] * 10**6; loop[0] = loop; chain = {}; chain['Next'] = chain; big = 300; huge = 1e300; word = 'w'")
	nest := make([]any, 1e5)
	nest[0] = nest
	ring := &point{}
	ring.Next = ring
	_, err := e.Eval(background, "loop")
	wantException(t, "a cyclic list", err, "ValueError")
	wantException(t, "a cyclic struct", e.Set("v", ring), "ValueError")
	wantException(t, "a time", e.Set("v", time.Now()), "TypeError")
	wantException(t, "a function as a struct", e.Get(background, "len", new(point)), "TypeError")
	wantException(t, "1e300 as a float32", e.Get(background, "huge", new(float32)), "OverflowError")
	wantException(t, "a cyclic dict", e.Get(background, "chain", new(point)), "ValueError")
	wantException(t, "a cyclic slice", e.Set("v", nest), "ValueError")
	wantException(t, "a channel", e.Set("v", make(chan int)), "TypeError")
	wantException(t, "300 as an int8", e.Get(background, "big", new(int8)), "OverflowError")
	wantException(t, "a str as a slice", e.Get(background, "word", new([]string)), "TypeError")
	wantException(t, "a function without an error", e.Get(background, "len", new(func())), "TypeError")
	wantException(t, "a missing global", e.Get(background, "missing", new(int)), "NameError")
	handle, err := e.Eval(background, "object()")
	must(t, err)
	wantException(t, "another engine's object", newEngine(t, "").Set("v", handle), "ValueError")
	if e.Get(background, "big", 0) == nil {
		t.Error("a destination that is no pointer was taken")
	}
}
